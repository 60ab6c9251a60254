//! `profile`, and what a fault says of the CPU and of RAM.

use dreamtick::Input;

use crate::common::{Game, assert_has};

const SLOW: &str = "local history = {}
local function crunch(count)
  local sum = 0
  for i = 1, count do sum = sum + i % 7 end
  return sum
end
local Mote = world.kind('mote', { shape = { radius = 4 }, vx = 1 })
function Mote:draw() gfx.circle(self.x, 200, 150, 0xffffff, { alpha = 0.5 }) end
for _ = 1, 9 do world.spawn(Mote) end
function update()
  crunch(sys.tick() == 7 and 50000 or 5000)
  local list = {} for i = 1, 100 do list[i] = -i end
  table.sort(list)
  history[#history + 1] = list
end
function draw() world.draw() gfx.pixel(0, 0, 1) end";

/// The lines under a heading.
fn section<'a>(report: &'a str, heading: &str) -> Vec<&'a str> {
    report.lines().skip_while(|line| !line.contains(heading)).skip(1).take_while(|line| !line.is_empty()).collect()
}

#[test]
fn a_profile_names_the_function_the_line_the_tick_the_drawing_and_the_ram() {
    let game = Game::new(SLOW);
    let report = game.command("profile . --ticks 30 --flame flame.svg", 0);
    assert_has(section(&report, "Function")[0], &["main.lua:2  crunch"]);
    assert_has(
        &section(&report, "Function").join("\n"),
        &["main.lua:10  update\n", "in table.sort", "in moving and colliding"],
    );
    assert_has(section(&report, "Share  Line")[0], &["main.lua:4  for i = 1, count"]);
    assert_has(section(&report, "The worst ticks")[0], &["tick 7"]);
    assert_has(section(&report, "Drawing:")[0], &["main.lua:8 (gfx.circle)"]);
    assert_has(section(&report, "Main RAM")[0], &["`history`, in main.lua"]);
    assert_has(&game.read("flame.svg"), &["<title>crunch main.lua:2: ", "<title>gfx.circle: "]);
    let again = game.command("profile . --ticks 30", 0);
    assert_eq!(report.split("Drawing:").next(), again.split("Drawing:").next());
}

#[test]
fn a_profile_counts_exactly_what_the_meter_does() {
    for game in [
        Game::new(SLOW),
        Game::new("function update() for _ = 1, 400000 do math.abs(1) end end"),
        Game::bundled("saltlight"),
    ] {
        let mut console = game.console();
        let units: u64 = (0..12).map(|_| console.tick(Input::NONE).map(|()| console.meters().cpu.used).unwrap()).sum();
        let report = game.command("profile . --ticks 12 --rows 999", 0);
        let functions = section(&report, "Function").into_iter().filter(|line| !line.contains("   in "));
        let listed: u64 = functions.map(|line| line.split_whitespace().next().unwrap().parse::<u64>().unwrap()).sum();
        assert_eq!(listed, units, "{report}");
    }
}

#[test]
fn a_cpu_fault_names_the_largest_spender_though_another_runs_out() {
    let main = "local function slow() for _ = 1, 60000000 do end end
local function last() for _ = 1, 60000000 do end end
function update() slow() last() end";
    assert_has(
        &Game::new(main).fault(),
        &["main.lua:2: the CPU ran out", "with about 7", "%, is the function that starts at main.lua:1"],
    );
}

#[test]
fn a_ram_fault_may_fall_between_a_coroutine_and_its_stack() {
    for padding in (0..1200).step_by(200) {
        let main = format!(
            "padding, all = ('x'):rep({padding}), {{}} for i = 1, 65536 do all[i] = false end
            function update() for i = 1, 65536 do all[i] = coroutine.create(print) end end"
        );
        assert_has(&Game::new(&main).fault(), &["main RAM ran out", "The largest holder"]);
    }
}

#[test]
fn a_ram_fault_names_the_largest_holder() {
    let fill = "for i = 1, 1e9 do PLACE[i] = { i } end";
    for (setup, place, name) in [
        ("local cache = { rooms = {} }", "cache.rooms", "`cache.rooms`, in main.lua"),
        ("log_of_all = {}", "log_of_all", "`log_of_all`, a global"),
        ("world.spawn(world.kind('e'), { trail = {} })", "world.get(1).trail", "`entities[1].trail`, in the console"),
    ] {
        let main = format!("{setup} function update() {} end", fill.replace("PLACE", place));
        assert_has(&Game::new(&main).fault(), &["main RAM ran out", "The largest holder", name]);
    }
}
