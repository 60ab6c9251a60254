//! Shows that the time and memory of a build grow in step with the cells of a map.
//!
//!     cargo bench --bench import
#![expect(clippy::disallowed_methods, reason = "a host")]

#[path = "../../tests/common/mod.rs"]
mod common;

use std::time::Instant;

use common::{Game, csv_layer, png, rgba, tmx};

#[global_allocator]
static MEMORY: peak_alloc::PeakAlloc = peak_alloc::PeakAlloc;

fn main() {
    for side in [1024, 3238] {
        let mut rng = fastrand::Rng::with_seed(1);
        let game = Game::new("")
            .with("levels/map.tmx", tmx((side, side), 8, "", &csv_layer("", (0..side * side).map(|_| rng.u32(1..=31)))))
            .with("levels/tiles.png", png(8, 31 * 8, |_, y| rgba(y / 8 * 0x08_0402)));
        let build = |_| {
            MEMORY.reset_peak_usage();
            let (start, before) = (Instant::now(), MEMORY.current_usage());
            game.cartridge();
            (start.elapsed(), MEMORY.peak_usage() - before)
        };
        let (time, bytes) = (0..5).map(build).min().unwrap();
        println!("{side}x{side}: {:.3} s, and at most {:.1} MiB", time.as_secs_f64(), bytes as f64 / 1_048_576.0);
    }
}
