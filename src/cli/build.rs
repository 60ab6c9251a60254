//! `dreamtick build`.

use std::path::PathBuf;

use super::Outcome;
use super::output::{Progress, file_of_kind, say};
use crate::cart::Cartridge;
use crate::{disk, import, wording};

/// Pack a source folder into one .cart file, and prove that it fits the console
///
/// It also checks each script's syntax and each warp's target, and names the files that it leaves out.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  dreamtick build my-game -o my-game.cart")]
pub struct Arguments {
    /// The folder that holds main.lua
    dir: PathBuf,
    /// The cartridge to write
    #[arg(short, long, value_name = "FILE.cart", value_parser = file_of_kind("cart"))]
    output: PathBuf,
}

impl Arguments {
    pub fn run(self) -> Outcome {
        let progress = Progress::new();
        let bytes = import::build(&self.dir, &progress)?;
        import::lint(&Cartridge::from_bytes(bytes.clone())?, &self.dir, &progress)?;
        drop(progress);
        disk::write(&self.output, &bytes)?;
        say(&format!("built {}, {}", self.output.display(), wording::bytes(bytes.len())));
        Ok(())
    }
}
