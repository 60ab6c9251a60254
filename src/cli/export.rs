//! `dreamtick export`, and the executables that it writes.
//!
//! ```text
//! [ the console's executable ][ the cartridge ][ its length, u64 little-endian ][ MARK ]
//! ```

use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use clap::Parser;

use super::output::{file_of_kind, say};
use super::session::Options;
use super::{Outcome, open, run};
use crate::cart::Cartridge;
use crate::disk::{Replacement, cannot_write};
use crate::wording::bytes;

const MARK: &[u8; 16] = b"dreamtick export";
const TRAILER: usize = 8 + MARK.len();

/// Write one executable that plays a game, for this kind of computer
#[derive(clap::Args)]
#[command(after_help = "Example:\n  dreamtick export my-game -o dist/my-game")]
pub struct Arguments {
    /// A source folder or a .cart file
    cart: PathBuf,
    /// The executable to write [default: the game's name and this system's, in the current folder]
    #[arg(short, long, value_name = "FILE", value_parser = file_of_kind("exe"))]
    output: Option<PathBuf>,
}

impl Arguments {
    pub fn run(self) -> Outcome {
        let cartridge = open(&self.cart)?;
        (0..cartridge.level_names().count()).try_for_each(|level| cartridge.bundle(level).map(drop))?;
        let name =
            self.cart.canonicalize().unwrap_or_default().file_stem().unwrap_or_default().to_string_lossy().into_owned();
        let path =
            self.output.unwrap_or(format!("{name}-{}{}", std::env::consts::OS, std::env::consts::EXE_SUFFIX).into());
        let size = write(&path, &cartridge).map_err(|error| cannot_write(&path, &error))?;
        say(&format!("wrote {}, {}", path.display(), bytes(size as usize)));
        Ok(())
    }
}

fn write(path: &Path, cartridge: &Cartridge) -> io::Result<u64> {
    let (console, mut new) = (std::env::current_exe()?, Replacement::begin(path)?);
    let size = io::copy(&mut File::open(&console)?, &mut new.file)? + cartridge.size();
    new.file.write_all(&[&cartridge.to_bytes()?[..], &cartridge.size().to_le_bytes(), MARK].concat())?;
    if new.file.get_ref().metadata()?.is_file() {
        new.file.get_ref().set_permissions(fs::metadata(&console)?.permissions())?;
    }
    new.commit().map(|_| size)
}

/// A game. Escape opens its menu.
#[derive(Parser)]
struct Exported {
    #[command(flatten)]
    options: Options,
}

/// Plays the game that is in this executable, if there is one.
pub fn run_own_game() -> Option<Outcome> {
    let path = std::env::current_exe().ok()?;
    let (mut file, mut trailer) = (File::open(&path).ok()?, [0; TRAILER]);
    let end =
        file.seek(SeekFrom::End(-(TRAILER as i64))).and_then(|end| file.read_exact(&mut trailer).map(|()| end)).ok()?;
    let length = u64::from_le_bytes(trailer.strip_suffix(MARK)?.try_into().ok()?);
    let (Exported { options }, mut bytes) = (Exported::parse(), Vec::new());
    // What cannot be read is found to be a damaged cartridge.
    _ = file.seek(SeekFrom::Start(end.saturating_sub(length))).and_then(|_| file.take(length).read_to_end(&mut bytes));
    let cartridge = Cartridge::from_bytes(bytes).map_err(|error| format!("{}: {error}", path.display()).into());
    Some(cartridge.and_then(|cartridge| run::start(&path, cartridge, &options, false)))
}
