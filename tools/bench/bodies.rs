//! Times whole ticks of a game in which 200 scripted bodies walk about on hills.
//!
//!     cargo bench --bench bodies
#![expect(clippy::disallowed_methods, reason = "a host")]

#[path = "../../tests/common/mod.rs"]
mod common;

use std::time::Instant;

use common::Game;
use common::gltf::hills;
use dreamtick::Input;

/// Each walks on a circle of its own, and all are solid to each other.
const WALKERS: &str = r#"
local Walker = space.kind("walker", { shape = { radius = 0.5, h = 2 }, gravity = 0.01, step = 0.4, solid = true, spin = 0.02 })
function Walker:update()
  local x, z = self:forward()
  self.vx, self.vz = x * 0.1, z * 0.1
  test.never("fell through", self.y < -3)
end
function Walker:collide() end
level.load("hills")
for _ = 1, 200 do
  world.spawn(Walker, { x = math.random() * 40 - 20, y = 3, z = math.random() * 40 - 20, yaw = math.random() * 7 })
end
"#;

const TICKS: usize = 600;

fn measure(cells: u32, side: f32) {
    // Without normals it is shaded flat, and three vertices for each triangle do not fit in video RAM.
    let mut level = hills(cells, side);
    let normals = level.floats("VEC3", &[0.0, 1.0, 0.0].repeat((cells as usize + 1).pow(2)));
    let level = level.with("/meshes/0/primitives/0/attributes/NORMAL", normals.into());
    let mut console = Game::new(WALKERS).in_edition_2().with("levels/hills.glb", level.glb()).console();
    let mut timed_tick = || {
        let start = Instant::now();
        console.tick(Input::NONE).unwrap();
        start.elapsed().as_secs_f64() * 1000.0
    };
    let loading = timed_tick();
    let mut times: Vec<f64> = (0..TICKS).map(|_| timed_tick()).collect();
    times.sort_by(f64::total_cmp);
    let cpu = console.meters().cpu;
    println!(
        "{:>6} triangles, {side:>3} units wide: median {:.2} ms, 99th percentile {:.2} ms, {}% of the CPU. Loaded in {loading:.0} ms",
        2 * cells * cells,
        times[TICKS / 2],
        times[TICKS * 99 / 100],
        100 * cpu.used / cpu.limit,
    );
}

fn main() {
    println!("A larger level:");
    [(71, 71.0), (128, 128.0), (224, 224.0)].into_iter().for_each(|(cells, side)| measure(cells, side));
    println!("Finer triangles:");
    [(71, 100.0), (128, 100.0), (224, 100.0)].into_iter().for_each(|(cells, side)| measure(cells, side));
}
