//! Compiles Lua with the console's edits, draws the built-in font, and lists the bundled games.
#![expect(clippy::disallowed_methods, reason = "a host")]

mod bundle;
mod font;
mod lua;
#[cfg(feature = "desktop")]
mod pads;
mod truetype;
mod windows;

use std::path::PathBuf;
use std::{env, fs};

const FONT: &str = "tools/build/font.txt";
const SUPPLEMENT: &str = "tools/build/font-supplement.txt";

fn main() {
    lua::play_part();
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets OUT_DIR"));
    let mut glyphs = font::Glyphs::default();
    for (source, name) in [(FONT, "builtin.ttf"), (SUPPLEMENT, "supplement.ttf")] {
        println!("cargo:rerun-if-changed={source}");
        let art = fs::read_to_string(source).expect("the font's art is in the package");
        fs::write(out.join(name), glyphs.add_font(&art).to_bytes()).expect("OUT_DIR is writable");
    }
    let package = env::current_dir().expect("cargo starts us in the package");
    fs::write(out.join("bundled.rs"), bundle::listing(&package.join("roms"))).expect("OUT_DIR is writable");
    lua::compile(&out);
    #[cfg(feature = "desktop")]
    fs::write(out.join("pads.txt"), pads::table()).expect("OUT_DIR is writable");
    if env::var_os("CARGO_CFG_WINDOWS").is_some() {
        windows::link();
    }
}
