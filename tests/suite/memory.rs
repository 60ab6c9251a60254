//! Only live data fills RAM, and weak tables let go at moments that depend on the run alone.

use dreamtick::{Cartridge, Console, Input};

use crate::common::{Game, assert_has};

/// About 9 MB that stay alive. That is over half of RAM, so the collector never starts by itself.
const BALLAST: &str = "kept = {} for i = 1, 100 do kept[i] = table.create(10000) end\n";

fn edition_2(main: &str) -> Game {
    Game::new(main).with("cart.toml", "edition = 2")
}

#[test]
fn no_kind_of_garbage_fills_ram() {
    for garbage in [
        "local function deep(n) return n > 0 and 1 + deep(n - 1) or 0 end for n = 20, 90 do coroutine.wrap(deep)(n * 9) end",
        "for _ = 1, 300 do world.run(function() world.spawn('a', { 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, ttl = 1 }) end) end",
        "for _ = 1, 9 do coroutine.resume(coroutine.create(string.gsub), ('x'):rep(50000) .. 'y', '.', { y = {} }) end",
        "for _ = 1, 9 do local t = {} for i = 1, 2000 do t[-i] = i end next(t, -9) end",
        "for _ = 1, 9 do select('#', table.unpack({}, 1, 20000)) coroutine.wrap(table.unpack)({}, 1, 20000) end",
    ] {
        let (console, _) = Game::new(&format!("{BALLAST} world.kind('a') function update() {garbage} end")).play(60);
        assert_eq!(console.ticks(), 60);
    }
}

#[test]
fn gaps_between_live_objects_do_not_fill_ram() {
    let main = "local pins = {} for i = 1, 3000 do pins[i] = { ('x'):rep(5000), {} } end
        for i = 1, 3000 do pins[i] = pins[i][2] end
        print(#('y'):rep(12000000))";
    assert_eq!(Game::new(main).says(1), "12000000");
}

#[test]
fn a_slow_leak_among_garbage_is_a_fault_of_ram_and_not_of_cpu() {
    for garbage in 3..6 {
        let body = format!("while true do head = {{ head }} for _ = 1, {garbage} do local _ = {{}} end end");
        assert_has(&Game::new(&format!("function update() {body} end")).fault(), &["main RAM ran out"]);
    }
}

#[test]
fn endless_recursion_through_the_api_is_still_a_stack_overflow() {
    for width in 0..8 {
        let locals = "local _ = 0 ".repeat(width);
        let options =
            "{ size = 16, align = 'left', width = 9, line_height = 9, outline = 0, alpha = 1, blend = 'add' }";
        let main = format!(
            "local options = {options} local function f() {locals} gfx.measure('', options) return 1 + f() end f()"
        );
        assert_has(&Game::new(&main).fault(), &["main.lua:1: ", "stack overflow"]);
    }
}

#[test]
fn weak_tables_let_go_once_a_second_in_edition_2() {
    let main = "local keys, values = setmetatable({}, { __mode = 'k' }), setmetatable({}, {})
        getmetatable(values).__mode = 'v'
        local held = {}
        keys[held], values.held = 1, held
        function update()
          local key = {}
          keys[key], values[key] = { key }, {}
          for _ = 1, 3000 do local _ = {} end
          if sys.tick() % 60 > 1 and sys.tick() % 60 < 59 then return end
          for _, weak in ipairs({ keys, values }) do
            local count = 0
            for _ in pairs(weak) do count = count + 1 end
            print(count)
          end
          assert(keys[held] and values.held == held)
        end";
    // The values' keys are strong until their entries have gone, so the first table lets go a second later.
    assert_eq!(edition_2(main).says(120), "2 2 60 60 61 2 62 3 120 61 62 2");
    assert_eq!(Game::new(main).says(61), "2 2 60 60 61 61 62 62");
}

#[test]
fn collectgarbage_has_weak_tables_let_go_in_edition_2() {
    let main = "local weak = setmetatable({ {} }, { __mode = 'v' }) collectgarbage('step') print(#weak) collectgarbage() print(#weak)";
    assert_eq!([edition_2(main).says(1), Game::new(main).says(1)], ["1 0", "1 1"]);
}

#[test]
fn weak_tables_fill_ram_only_in_edition_1_and_the_fault_says_so() {
    let main = "local cache = setmetatable({}, { __mode = 'v' })
        function update() for _ = 1, 40 do cache[#cache + 1] = table.create(10000) end end";
    assert_eq!(edition_2(main).play(70).0.ticks(), 70);
    assert_has(&Game::new(main).fault(), &["main RAM ran out", "Weak tables hold 15.", "edition = 2"]);
    let strong = "setmetatable({}, { __mode = 'k' }) while true do head = { head } end";
    assert!(!Game::new(strong).fault().contains("Weak"));
}

#[test]
fn a_long_chain_of_weak_keys_is_counted() {
    let main = "weak, keys = setmetatable({}, { __mode = 'k' }), {}
        for i = 1, 60000 do keys[i] = {} local j = math.random(i) keys[i], keys[j] = keys[j], keys[i] end
        for i = 2, #keys do weak[keys[i - 1]] = keys[i] end
        first, keys = keys[1], nil
        function update() collectgarbage() end";
    assert_has(&edition_2(main).fault(), &["main.lua:5: the CPU ran out"]);
}

#[test]
fn two_consoles_spend_equal_units_on_each_game() {
    let keyed_by_objects = Game::new(
        "local set = { [print] = 1, [math.sin] = 1 }
         function update() for i = 1, 20 do set[{}], set[coroutine.create(print)], set['k' .. i] = i, i, nil end end",
    );
    let games = std::fs::read_dir("roms").unwrap().map(|entry| entry.unwrap().path()).filter(|path| path.is_dir());
    for game in games.chain([keyed_by_objects.root().into()]) {
        // Each has a cartridge of its own, and lies at another address.
        let mut consoles = [(); 2].map(|()| Console::new(&Cartridge::open(&game).unwrap(), 7));
        for tick in 0..240 {
            let input: Input = ["right a", "right", "start down", "up x"][tick / 15 % 4].parse().unwrap();
            let [one, other] = consoles.each_mut().map(|console| (console.tick(input), console.meters()));
            assert!(one.0.is_ok() && one.1.cpu.used > 0, "{}: {one:?}", game.display());
            assert_eq!(one, other, "{} at tick {tick}", game.display());
        }
    }
}

#[test]
fn strings_that_have_been_shown_as_pointers_do_not_fill_ram() {
    let source = "local function shown(i) return ('%p'):format(('x'):rep(100000) .. i) end
        function update() for i = 1, 20 do shown(sys.tick() * 100 + i) end end
        print(('%p %p'):format('a', {}), shown(1) == shown(1), shown(1) == shown(2))";
    assert_eq!(Game::new(source).says(20), "0x00000001 0x00000002 true false");
}
