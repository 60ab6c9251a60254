//! The language: its sandbox, its errors, and each way in which stock Lua would show the host.

use crate::common::{Game, assert_has};

fn says(source: &str) -> String {
    Game::new(source).says(1)
}

#[test]
fn pairs_follows_the_defined_order_at_any_size() {
    let source = r#"
        local older, middle, newer = {}, function() return _G end, coroutine.create(print)
        for _, count in ipairs({ 0, 3, 40, 500 }) do
          local keys = { -3, 0, 0.5 }
          for index = 1, count do keys[#keys + 1] = index; keys[#keys + 1] = index % 7 == 0 and index + 0.5 or nil end
          table.move({ 1e10, "", "B", "a", "a\0", "b", false, true, math.sin, older, middle, newer }, 1, 12, #keys + 1, keys)
          for trial = 1, 30 do
            local t, kept = {}, {}
            for _ = 1, #keys * trial // 10 do t[keys[math.random(#keys)]] = true end
            for _, key in ipairs(keys) do kept[#kept + 1] = t[key] and { key } end
            local seen = 0
            for key in pairs(t) do
              seen = seen + 1
              assert(key == kept[seen][1])
              if trial % 2 == 0 then t[key] = nil; local _ = ("x"):rep(2000) end
            end
            assert(seen == #kept and (trial % 2 == 1 or next(t) == nil))
          end
        end
        local t = {}
        for index = 1, 20 do t["k" .. index + 10] = index end
        for _ in pairs(t) do end
        t.k12, t.k115 = nil, 0
        print(next(t, "k11"), next(t, "k115"))"#;
    assert_eq!(says(source), "k115 k13 3");
}

#[test]
fn the_collector_cannot_be_seen() {
    let source = r#"
        local weak, finalized = setmetatable({}, { __mode = "kv" }), false
        weak[{}] = setmetatable({}, { __gc = function() finalized = true end })
        setmetatable({}, { __gc = function() finalized = true end })
        for index = 1, 200000 do local _ = { index } end
        collectgarbage()
        print(next(weak) ~= nil, finalized, collectgarbage("count"), getmetatable(weak).__mode)"#;
    assert_eq!(says(source), "true false 0.0 kv");
}

#[test]
fn the_length_of_a_table_with_holes_does_not_depend_on_garbage() {
    let lengths = |garbage: u32| {
        says(&format!(
            r#"local sum = 0
            for trial = 1, 300 do
              local t = {{}}
              for step = 1, 80 do
                local name, index = "k" .. math.random(6), math.random(12)
                t[name], t[index] = not t[name] or nil, math.random(4) > 1 or nil
                local _ = ("x"):rep({garbage})
                sum = sum * 31 + #t
              end
            end
            print(sum)"#
        ))
    };
    assert_eq!(lengths(0), lengths(9000));
}

#[test]
fn objects_and_nans_are_shown_alike_everywhere() {
    let source = r#"local a, b = {}, {}
        print(tostring(b), tostring(a), tostring(b), ("%p|%12p"):format(print, a), 0/0, -(0/0), ("%5.1f"):format(0/0), ("%a"):format(0.75))
        print(string.pack("d", 0/0) == string.pack("d", -(0/0)), tonumber("0x.8p1"))"#;
    let wanted =
        "table: 0x00000001 table: 0x00000002 table: 0x00000001 0x00000003| 0x00000002 nan nan nan 0x1.8p-1 true 1.0";
    assert_eq!(says(source), wanted);
}

#[test]
fn maths_is_the_libm_crates() {
    let source = "for i = 1, 500 do local x = i / 501 print(math.sin(x), math.cos(x), math.tan(x), math.asin(x), math.acos(x), \
                  math.exp(x), math.log(x), math.log(x, 2), math.log(x, 10), math.atan(x, 3), x ^ 1.37) end";
    let functions =
        [libm::sin, libm::cos, libm::tan, libm::asin, libm::acos, libm::exp, libm::log, libm::log2, libm::log10];
    let row =
        |x: f64| functions.map(|function| function(x)).into_iter().chain([libm::atan2(x, 3.0), libm::pow(x, 1.37)]);
    let got: Vec<f64> = says(source).split(' ').map(|word| word.parse().unwrap()).collect();
    assert_eq!(got, (1..=500).flat_map(|index| row(f64::from(index) / 501.0)).collect::<Vec<_>>());
}

#[test]
fn there_is_no_way_to_the_host() {
    let source =
        r#"print(io, os, debug, package, dofile, loadfile, string.dump, load("return 4")(), load("\27Lua", "x", "b"))"#;
    assert_has(&says(source), &["nil nil nil nil nil nil nil 4 nil attempt to load a binary chunk"]);
    assert_has(&Game::new("require('../secret')").fault(), &["main.lua:1", "no module"]);
}

#[test]
fn require_runs_a_script_once() {
    let game = Game::new("print(require('a.b') == require('a/b'), require('c'), select(2, pcall(require, 'loop')))")
        .with("a/b.lua", "\u{feff}print((...))\r\nreturn {}")
        .with("c/init.lua", "return false")
        .with("loop.lua", "require('loop')");
    assert_has(&game.says(1), &["a.b true false loop.lua:1: require: \"loop\" is still loading"]);
}

#[test]
fn an_error_gives_file_line_and_traceback() {
    let game = Game::new("local parts = require('parts.bad')\nfunction update()\n  parts.go()\nend")
        .with("parts/bad.lua", "return { go = function()\n\n  nope()\nend }");
    assert_has(
        &game.fault(),
        &["at tick 1: parts/bad.lua:3:", "'nope'", "parts/bad.lua:3: in function 'go'\n  main.lua:3:"],
    );
    let through_rust = Game::new("\nrequire('bad')").with("bad.lua", "local function f() error({}) end\nf()");
    assert_has(&through_rust.fault(), &["at start-up: {}", "bad.lua:1: in function 'f'\n  bad.lua:2", "main.lua:2"]);
    assert_has(&Game::new("\n\nx = = 1").fault(), &["main.lua:3: unexpected symbol"]);
}

#[test]
fn a_wrong_call_says_what_would_be_right() {
    for (call, wanted) in [
        ("gfx.rect(1, 2, 3)", "gfx.rect: argument 4 must be a number, not nil"),
        ("gfx.clear(-1)", "a colour from 0x000000 to 0xffffff, not -1"),
        ("gfx.rect(0, 0, 1, 1, 0, { outlien = 1 })", "did you mean \"outline\"?"),
        ("gfx.text('x', 0, 0, 0, { align = 'centre' })", "did you mean \"center\"?"),
        ("input.down('lefft')", "did you mean \"left\"?"),
        ("input.down('a', 5)", "from 1 to 4"),
        ("level.draw()", "call level.load first"),
        ("audio.play('boom')", "there is no sound \"boom\""),
        ("test.watch('f', print)", "not a function"),
        ("local t = {} t.t = t save.set('t', t)", "holds itself"),
    ] {
        assert_has(&Game::new(&format!("\n{call}")).fault(), &["main.lua:2: ", wanted]);
    }
}

#[test]
fn the_interpreters_shortcuts_change_no_result() {
    let main = "local list = setmetatable({ 1, 2, nil, 4 }, { __index = function(_, key) return key == 3 and 'three' or nil end })
        for index, value in ipairs(list) do print(index, value) list[2] = false end
        local record = setmetatable({ a = 1 }, { __newindex = function(_, key) print('new', key) end })
        record.a = nil record.a = 2 print(record.a)";
    assert_eq!(Game::new(main).says(1), "1 1 2 false 3 three 4 4 new a nil");
}

#[test]
fn what_stock_lua_runs_is_run_alike() {
    for (source, wanted) in [
        ("local function f(...t) return t[1], t.n end print(f(7))", "7 1"),
        ("print(('%p|%-8p|'):format(1, true))", "(null)|(null) |"),
        ("print(('%.2a %A %#.0a %010.1a'):format(1.999, 0.75, 1, -3))", "0x2.00p+0 0X1.8P-1 0x1.p+0 -0x01.8p+1"),
        (
            "print(('%#g %.0f %.0e %+.3d %#o %5.2s'):format(999999.5, 2.5, 25, 7, 8, 'abc'))",
            "1.00000e+06 2 2e+01 +007 010 ab",
        ),
        (
            "print(1e15, 1e100, 0.1 + 0.2, -0.0, tonumber(' 5.e1 '), tonumber('1e'))",
            "1e+15 1e+100 0.30000000000000004 -0.0 50.0 nil",
        ),
        ("print(select('#', pairs({})))", "4"),
        ("print(load('return 1', 'x', 'b'))", "nil attempt to load a text chunk (mode is 'b')"),
        ("print(string.packsize('lLT'), #string.pack('s', ''), ('abc'):sub((1 << 32) + 1) == '')", "24 8 true"),
    ] {
        assert_eq!(says(source), wanted, "{source}");
    }
}

#[test]
fn warn_goes_to_the_log_unless_it_is_switched_off() {
    let game = Game::new("warn('low ', 'fuel') warn('@off') warn('unheard') warn('@on') warn('again')");
    let said = game.command("run . --headless --ticks 1", 0);
    assert_has(&said, &["warn  low fuel", "warn  again"]);
    assert!(!said.contains("unheard"));
}

#[test]
fn builtin_functions_keep_their_order_as_keys() {
    let source =
        "local names = { [pairs] = 'pairs', [warn] = 'warn', [next] = 'next', [utf8.len] = 'len', [load] = 'load',
        [ipairs({})] = 'step', [math.abs] = 'abs', [print] = 'print', [coroutine.running()] = 'main' }
        for _, name in pairs(names) do print(name) end";
    assert_eq!(says(source), "next warn abs step main pairs load len print");
}
