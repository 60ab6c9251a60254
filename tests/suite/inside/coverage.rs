//! `test --coverage` and `explore --add-tests`.

use crate::common::{Game, assert_has};

const DOORS: &str = "local function open(door)
  print('<' .. door)
end
local step = 0
function update()
  if input.pressed('a') then
    open('a')
  elseif input.pressed('b') then
    step = step + 1
    if step == 3 then
      open('deep')
    end
  end
end";

#[test]
fn lcov_counts_each_line_and_the_report_shows_those_that_none_reaches() {
    let game = Game::new(DOORS)
        .with("unused.lua", "-- Nobody asks.\nreturn 1 < 2")
        .with("tests/a.replay", "dreamtick replay 1\n2 b\n5 end\n");
    game.write("tests/b.test.lua", "test.press('b') test.golden('end')");
    game.command("test --update", 0);
    assert_has(&game.command("test --coverage lcov.info --report report", 0), &["reach 6 of 10 lines"]);
    let lcov = game.read("lcov.info");
    assert_has(
        &lcov,
        &[
            "main.lua\nDA:2,0\nDA:4,2\nDA:5,2\n",
            "DA:7,0\n",
            "DA:9,2\nDA:10,2\nDA:11,0\n",
            "unused.lua\nDA:2,0\nLF:1\nLH:0\nend_of_record",
        ],
    );
    assert_has(&game.read("report/index.html"), &["<span class=is>    2    print(", "&lt;", "    6    if input"]);
}

#[test]
fn explore_writes_the_plays_that_add_most() {
    let game = Game::new(DOORS);
    assert_has(&game.command("explore . --seconds 2 --add-tests 3", 0), &["explored-1.replay adds", "or 100.0%"]);
    assert_has(&game.command("test --coverage lcov.info", 0), &["or 100.0%"]);
}
