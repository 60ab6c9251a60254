//! `dreamtick edit`.

use std::path::PathBuf;

use super::Outcome;

/// Edit a game's levels, or one map
///
/// It reads and writes Tiled's formats, and shows LDtk's. Its menus list its keys.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  dreamtick edit my-game")]
pub struct Arguments {
    /// A source folder, or a map
    #[arg(default_value = ".")]
    cart: PathBuf,
}

impl Arguments {
    #[cfg(feature = "editor")]
    pub fn run(self) -> Outcome {
        Ok(crate::editor::run(&self.cart)?)
    }

    #[cfg(not(feature = "editor"))]
    pub fn run(self) -> Outcome {
        Err(format!("{}: this build has no editor, as its `editor` feature is off", self.cart.display()).into())
    }
}
