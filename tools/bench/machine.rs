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

/// In milliseconds, the least first.
fn times(runs: usize, mut run: impl FnMut()) -> Vec<f64> {
    let timed = |_| {
        let start = Instant::now();
        run();
        start.elapsed().as_secs_f64() * 1000.0
    };
    let mut times: Vec<f64> = (0..runs).map(timed).collect();
    times.sort_by(f64::total_cmp);
    times
}

fn median(runs: usize, run: impl FnMut()) -> f64 {
    times(runs, run)[runs / 2]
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

    verify_glimmerwood();

    for (mixed, count) in [(false, 1000), (false, 10_000), (true, 1000), (true, 10_000)] {
        let mut console = Game::new(&format!("local COUNT, MIXED = {count}, {mixed} {CROWD}")).console();
        let kind = if mixed { "mixed sizes and speeds" } else { "alike" };
        println!("{count:>6} entities, {kind:<22} {:.3} ms", median(120, || tick_and_draw(&mut console, Input::NONE)));
    }

    chase();
    for query in [
        "self.on_ground",
        "world.raycast(self.x, self.y, self.x + 60, self.y + 9)",
        "world.nearest(self.x + 9, self.y)",
    ] {
        let asks = format!("function Mote:update() local _ = {query} end");
        let mut console = Game::new(&format!("local COUNT, MIXED = 1000, false {CROWD} {asks}")).console();
        println!(
            "  1000 entities that ask {query}: {:.3} ms",
            median(120, || tick_and_draw(&mut console, Input::NONE))
        );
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

fn chase() {
    let game = Game::new(include_str!("chasers.lua")).with("sprites/t.png", png(16, 16, |_, _| rgba(0)));
    let (mut console, mut units) = (game.play(1).0, Vec::new());
    let tick = median(1200, || {
        tick_and_draw(&mut console, Input::NONE);
        units.push(console.meters().cpu.used as f64 / console.meters().cpu.limit as f64 * 100.0);
    });
    let (mean, peak) = (units.iter().sum::<f64>() / units.len() as f64, units.iter().copied().fold(0.0, f64::max));
    println!("100 chasers: {tick:.3} ms, {mean:.1}% of the CPU, and at most {peak:.1}%");
}

/// Times the whole command on each replay: from a cartridge, and from the source folder, which it has to build first.
fn verify_glimmerwood() {
    let (source, copy) = (std::path::absolute("roms/glimmerwood").unwrap(), Game::new(""));
    assert!(copy.dreamtick("build -o game.cart").arg(&source).output().unwrap().status.success());
    for name in ["win", "lose"] {
        let replay = format!("tests/{name}.replay");
        let expected = std::fs::read_dir(source.join(format!("tests/{name}.expected"))).unwrap().flatten();
        for file in expected.map(|entry| entry.path()).chain([source.join(&replay)]) {
            copy.write(file.strip_prefix(&source).unwrap().to_str().unwrap(), std::fs::read(&file).unwrap());
        }
        let text = std::fs::read_to_string(source.join(&replay)).unwrap();
        let ticks: f64 = text.lines().find_map(|line| line.strip_suffix(" end")).unwrap().parse().unwrap();
        for (form, game) in [("cartridge", copy.path("game.cart")), ("folder", source.clone())] {
            let mut command = copy.dreamtick(&format!("test --filter {name}"));
            command.arg(game);
            let times = times(21, || assert!(command.output().unwrap().status.success()));
            let [best, median] = [times[0], times[times.len() / 2]].map(|time| ticks * 1000.0 / 60.0 / time);
            println!("Glimmerwood: {replay} from its {form}: {median:.0} times real time, and at best {best:.0}");
        }
    }
}
