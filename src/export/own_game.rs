//! How an executable comes to have a game of its own: as a cartridge of its name beside it, or appended to it.
//!
//! ```text
//! [ the console's executable ][ the cartridge ][ its length, u64 little-endian ][ MARK ]
//! ```

use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::Path;

use super::Game;
use crate::cart::Cartridge;
use crate::disk::{Replacement, cannot_write};
use crate::error::LoadError;

const MARK: &[u8; 16] = b"dreamtick export";
const TRAILER: usize = 8 + MARK.len();

/// Its text is in each executable that plays a cartridge beside it in a window, and in no other.
const PLAYER_MARK: &str = if cfg!(feature = "desktop") { "dreamtick player, with a window" } else { "" };

pub(super) fn is_in(executable: &[u8]) -> bool {
    executable.ends_with(MARK)
}

pub(super) fn is_player(executable: &[u8]) -> bool {
    // Hidden from the optimizer, which might otherwise keep the text only as pieces of instructions.
    let mark = std::hint::black_box(PLAYER_MARK).as_bytes();
    mark.is_empty() || executable.windows(mark.len()).any(|window| window == mark)
}

/// Writes this executable with a game appended.
pub fn write(path: &Path, game: &Game) -> Result<(), String> {
    append(path, &game.bytes).map_err(|error| cannot_write(path, &error))
}

fn append(path: &Path, cartridge: &[u8]) -> io::Result<()> {
    let console = std::env::current_exe()?;
    let mut new = Replacement::begin(path)?;
    io::copy(&mut File::open(&console)?, &mut new.file)?;
    new.file.write_all(&[cartridge, &(cartridge.len() as u64).to_le_bytes(), MARK].concat())?;
    if new.file.get_ref().metadata()?.is_file() {
        new.file.get_ref().set_permissions(fs::metadata(&console)?.permissions())?;
    }
    new.commit().map(drop)
}

/// `None` if the executable is the plain console.
pub fn find(executable: &Path) -> Option<Result<Cartridge, LoadError>> {
    appended(executable).or_else(|| beside(executable))
}

fn appended(executable: &Path) -> Option<Result<Cartridge, LoadError>> {
    let mut file = File::open(executable).ok()?;
    let end = file.seek(SeekFrom::End(-(TRAILER as i64))).ok()?;
    let mut trailer = [0; TRAILER];
    file.read_exact(&mut trailer).ok()?;
    let length = u64::from_le_bytes(trailer.strip_suffix(MARK)?.try_into().ok()?);
    let mut bytes = Vec::new();
    // What cannot be read is found to be a damaged cartridge.
    _ = file.seek(SeekFrom::Start(end.saturating_sub(length))).and_then(|_| file.take(length).read_to_end(&mut bytes));
    Some(Cartridge::from_bytes(bytes).map_err(|error| error.in_file(executable)))
}

/// Under its own name the console stays the console, whatever lies beside it.
fn beside(executable: &Path) -> Option<Result<Cartridge, LoadError>> {
    let name = executable.file_stem().filter(|name| !name.eq_ignore_ascii_case("dreamtick"))?;
    let file = Path::new(name).with_added_extension("cart");
    let folder = executable.parent()?;
    let in_an_app = folder.with_file_name("Resources").join(&file);
    [folder.join(file), in_an_app].into_iter().find(|path| path.is_file()).map(Cartridge::open)
}
