//! Times the editor's frames while a brush is dragged over a map of 1024x1024 cells, at 1280x800.
//!
//!     cargo bench --bench editor

#[path = "../../tests/common/mod.rs"]
mod common;

use common::{Game, csv_layer, png, rgba, tmx};

fn main() {
    let mut rng = fastrand::Rng::with_seed(1);
    let layers: String = (0..3).map(|_| csv_layer("", (0..1024 * 1024).map(|_| rng.u32(0..=31)))).collect();
    let game = Game::new("").with("levels/map.tmx", tmx((1024, 1024), 16, "", &layers));
    game.write("levels/tiles.png", png(16, 31 * 16, |_, y| rgba(y / 16 * 0x08_0402)));
    let mut times = dreamtick::time_painting(&game.path("levels/map.tmx"), 600).unwrap().split_off(3);
    times.sort_by(f64::total_cmp);
    println!(
        "a frame: median {:.1} ms, 99th percentile {:.1} ms",
        times[times.len() / 2],
        times[times.len() * 99 / 100]
    );
}
