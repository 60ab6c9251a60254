//! Times whole ticks, snapshots and maps, through the same calls that a game's host makes.
//!
//!     cargo bench --bench machine
#![expect(clippy::disallowed_methods, reason = "a host")]

#[path = "../../tests/common/mod.rs"]
mod common;

use std::hint::black_box;
use std::time::Instant;

use common::{Game, csv_layer, png, rgba, tmx};
use dreamtick::{Button, Cartridge, Console, Input};

/// The same density whatever the count.
const CROWD: &str = r#"
local side, touches = math.sqrt(COUNT) * 24, 0
local Mote = world.kind("mote", { shape = { radius = 3 } })
function Mote:update()
  if self.x < 0 or self.x > side then self.vx = -self.vx end
  if self.y < 0 or self.y > side then self.vy = -self.vy end
end
function Mote:collide() touches = touches + 1 end
for index = 1, COUNT do
  local speed = MIXED and index % 10 == 0 and 300 or 4
  local mote = world.spawn(Mote, { x = math.random() * side, y = math.random() * side })
  mote.vx, mote.vy = (math.random() - 0.5) * speed, (math.random() - 0.5) * speed
  if MIXED and index % 500 == 1 then mote.shape = { w = 200, h = 60 } end
end
"#;

/// In milliseconds.
fn median(runs: usize, mut run: impl FnMut()) -> f64 {
    let timed = |_| {
        let start = Instant::now();
        run();
        start.elapsed().as_secs_f64() * 1000.0
    };
    let mut times: Vec<f64> = (0..runs).map(timed).collect();
    *times.select_nth_unstable_by(runs / 2, f64::total_cmp).1
}

fn tick_and_draw(console: &mut Console, input: Input) {
    console.tick(input).unwrap();
    black_box(console.frame().hash());
}

fn main() {
    let mut console = Console::new(&Cartridge::open("roms/glimmerwood").unwrap(), 0);
    console.tick(Input::NONE.with(1, Button::A)).unwrap();
    let tick = median(200, || tick_and_draw(&mut console, Input::NONE.with(1, Button::Right)));
    println!("Glimmerwood: tick, frame and hash   {tick:.3} ms");
    let snapshot = console.snapshot();
    println!("Glimmerwood: snapshot               {:.3} ms", median(200, || drop(black_box(console.snapshot()))));
    println!("Glimmerwood: restore                {:.3} ms", median(200, || console.restore(&snapshot)));

    let game = Game::new("");
    for replay in
        ["win", "lose"].map(|name| std::path::absolute(format!("roms/glimmerwood/tests/{name}.replay")).unwrap())
    {
        let text = std::fs::read_to_string(&replay).unwrap();
        let ticks: f64 = text.lines().find_map(|line| line.strip_suffix(" end")).unwrap().parse().unwrap();
        let time = median(5, || assert!(game.dreamtick("test").arg(&replay).output().unwrap().status.success()));
        println!(
            "`dreamtick test` of {ticks} ticks of it: {time:.0} ms, or {:.0} times real time",
            ticks * 1000.0 / 60.0 / time
        );
    }

    for (mixed, count) in [(false, 1000), (false, 10_000), (true, 1000), (true, 10_000)] {
        let mut console = Game::new(&format!("local COUNT, MIXED = {count}, {mixed} {CROWD}")).console();
        let kind = if mixed { "mixed sizes and speeds" } else { "alike" };
        println!("{count:>6} entities, {kind:<22} {:.3} ms", median(120, || tick_and_draw(&mut console, Input::NONE)));
    }

    for side in [64, 4096] {
        let mut rng = fastrand::Rng::with_seed(1);
        let layer = csv_layer("", (0..side * side).map(|_| rng.u32(1..=31)));
        let game = Game::new("level.load('map') function draw() gfx.camera(sys.tick(), sys.tick()) level.draw() end")
            .with("levels/map.tmx", tmx((side, side), 16, "", &layer))
            .with("levels/tiles.png", png(16, 31 * 16, |_, y| rgba(y / 16 * 0x08_0402)));
        let mut console = game.console();
        let tick = median(300, || tick_and_draw(&mut console, Input::NONE));
        println!(
            "{side}x{side} map: {tick:.3} ms, with {:.1} MiB of main RAM",
            console.meters().main_ram.used as f64 / 1_048_576.0
        );
    }
}
