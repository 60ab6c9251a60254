//! What the author of a 2D game reaches for.

mod canvases;
mod data;
mod figures;
mod lettering;
mod paths;
mod queries;
mod spectra;
mod tweens;
mod widgets;

use crate::common::Game;

fn game(main: &str) -> Game {
    Game::new(main).in_edition_2()
}
