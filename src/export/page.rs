//! One HTML file that holds the console, its scripts and a cartridge.

use std::path::Path;

use base64::prelude::{BASE64_STANDARD, Engine};
use quick_xml::escape::escape;

use super::archive::{self, Entry};
use super::{Game, icon};
use crate::{disk, wording};

const MODULE: &[u8] = include_bytes!("../web/console.wasm.gz");

/// As large as a tab ever shows it.
const ICON_SIDE: u32 = 64;

/// As text this stays within the 200 MB that itch.io allows a file.
const MAX_CARTRIDGE_BYTES: usize = 128 << 20;

/// Joins modules of `web/page` into one, since a page that is opened from a file cannot import any. So each comes
/// after those that it imports, and no two have the same name at their top level.
macro_rules! joined {
    ($($name:literal),+) => {
        without_imports(concat!($(include_str!(concat!("../web/page/", $name, ".js"))),+))
    };
}

fn without_imports(source: &str) -> String {
    source.lines().filter(|line| !line.starts_with("import ")).flat_map(|line| [line, "\n"]).collect()
}

/// ASCII that would not come through a page whole: markup, white space, and what ends a file or steers a terminal.
const UNSAFE: &[u8] = b"<\t\n\x0b\x0c\r \x1a\x1b";

/// Seven characters for six bytes, where base64 would make the page a seventh larger. The digits are the rest of ASCII,
/// from 1. `takeEmbedded` in the page reads them.
fn as_text(bytes: &[u8]) -> String {
    let digits: Vec<u8> = (1..128).filter(|code| !UNSAFE.contains(code)).collect();
    let base = digits.len() as u64;
    let mut text = String::with_capacity(bytes.len() / 6 * 7 + 7);
    for group in bytes.chunks(6) {
        let mut number = group.iter().rev().fold(0, |number, &byte| number << 8 | u64::from(byte));
        // The lowest digit comes first, so a short last group can leave out the digits that are 0.
        for _ in 0..=group.len() {
            text.push(digits[(number % base) as usize].into());
            number /= base;
        }
    }
    text
}

fn html(game: &Game) -> Result<String, String> {
    if game.bytes.len() > MAX_CARTRIDGE_BYTES {
        let [size, limit] = [game.bytes.len(), MAX_CARTRIDGE_BYTES].map(wording::bytes);
        return Err(format!("the cartridge is {size}, and a page holds {limit}. `dreamtick info` shows what is large"));
    }
    let manifest = game.cartridge.manifest();
    Ok(format!(
        include_str!("../web/page/index.html"),
        title = escape(&game.title),
        author = escape(wording::one_line(&manifest.author)),
        key = escape(if manifest.key().is_empty() { &game.title } else { manifest.key() }),
        icon = BASE64_STANDARD.encode(icon::png(&icon::own_or_portrait(&game.cartridge).shrunk_to(ICON_SIDE))),
        style = include_str!("../web/page/style.css"),
        module = as_text(MODULE),
        cartridge = as_text(&game.bytes),
        worklet = joined!("queue", "worklet"),
        old_browser = joined!("old-browser"),
        script = joined!(
            "console",
            "elements",
            "storage",
            "queue",
            "speakers",
            "display",
            "keyboard-mouse",
            "gamepads",
            "touch",
            "main"
        ),
    ))
}

pub fn write(path: &Path, game: &Game) -> Result<(), String> {
    disk::write(path, html(game)?.as_bytes())
}

/// As itch.io takes it.
pub fn write_zip(path: &Path, game: &Game) -> Result<(), String> {
    archive::write(path, &[Entry::file("index.html".into(), html(game)?.as_bytes())])
}
