//! A game that runs away is stopped, at its own line, whatever it does to carry on.

use crate::common::{Game, assert_has};

fn assert_stopped(reason: &str, bodies: &[&str]) {
    for body in bodies {
        let fault = Game::new(&format!("function update()\npcall(function() {body} end)\nend")).fault();
        assert!(fault.contains("at tick 1: main.lua:2: ") && fault.contains(reason), "{body}\n{fault}");
    }
}

#[test]
fn loops_in_lua_run_out_of_cpu() {
    assert_stopped(
        "CPU ran out",
        &[
            "while true do pcall(function() while true do end end) end",
            "local function f() while true do end end while true do xpcall(f, f) end",
            "local function f(d) for _ = 1, d > 0 and 3 or 0 do coroutine.wrap(f)(d - 1) end end f(40)",
            "local function f(...) while true do select('#', ...) end end f(table.unpack({}, 1, 20000))",
            "world.kind('a', { spawn = function() while true do end end }) while true do pcall(world.spawn, 'a') end",
        ],
    );
}

#[test]
fn loops_inside_library_calls_run_out_of_cpu() {
    assert_stopped(
        "CPU ran out",
        &[
            "string.find(('a'):rep(40), ('a*'):rep(30) .. 'b')",
            "string.find(('('):rep(1000000), '%b()')",
            "local s = ('a'):rep(3000000) while true do s:find('b', 1, true) end",
            "local s = ('a'):rep(3000000) while true do utf8.len(s) end",
            "local a, b = ('x'):rep(2000000), ('x'):rep(2000000) while true do local _ = a < b end",
            "table.move({}, 1, 2000000000, 2)",
            "coroutine.wrap(table.move)({}, 1, 2000000000, 2)",
            "local t = {} for i = 1, 100000 do t[1 + i * 2^-50] = i end",
            "local t = {} for i = 1, 99999 do t[-i] = 1 end for k in pairs(t) do t[k] = nil end while true do next(t) end",
            "local s = ('x'):rep(1000000) while true do gfx.measure(s) end",
        ],
    );
}

#[test]
fn ram_runs_out_in_lua_and_in_rust_alike() {
    assert_stopped(
        "main RAM ran out",
        &[
            "local head while true do head = { head } end",
            "local _ = ('x'):rep(1000000000)",
            "save.set('s', ('x'):rep(99999)) local t = {} while true do t[#t + 1] = save.get('s') end",
            "world.kind('a') while true do world.spawn('a') end",
        ],
    );
}

#[test]
fn garbage_alone_never_fills_ram() {
    let source = "local kept = {} for i = 1, 100 do kept[i] = ('k'):rep(100000) end
        function update() for i = 1, 20 do local _ = ('x'):rep(1000000) .. i end print(#kept) end";
    assert_eq!(Game::new(source).says(2), "100 100");
}

#[test]
fn the_display_list_and_test_never_are_faults() {
    assert_stopped("more than 131072 primitives", &["while true do gfx.pixel(1, 1, 0) end"]);
    assert_stopped("covers more than", &["while true do gfx.clear(0) end"]);
    let huge_and_clipped = "gfx.clip(60, 200, 1, 1) for i = 0, 9999 do \
        gfx.text(utf8.char(65 + i % 26), 0, 0, 0, { size = 512 - i // 26 % 100, outline = 4 }) end";
    assert_stopped("covers more than", &[huge_and_clipped]);
    assert_stopped("\"doom\" happened", &["test.never('doom', 1)"]);
}

#[test]
fn endless_recursion_is_an_ordinary_error() {
    assert_has(
        &Game::new("local function f() return 1 + f() end\nf()").fault(),
        &["main.lua:1: stack overflow", "\n  ..."],
    );
}

#[test]
fn a_heap_of_entities_on_one_spot_is_a_fault() {
    let game =
        Game::new("world.kind('a', { shape = { radius = 9 }, damage = 1 }) for _ = 1, 9000 do world.spawn('a') end");
    assert_has(&game.fault(), &["9000 entities collided"]);
}

#[test]
fn a_full_memory_card_is_an_error_that_changes_nothing() {
    let game = Game::new("save.set('a', 1) print(pcall(save.set, 'a', ('x'):rep(131072))) print(save.get('a'))");
    assert_has(&game.says(1), &["false", "the memory card is full", "128.0 KiB 1"]);
}
