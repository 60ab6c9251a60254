//! The way in for `tools/fuzz`. It exists only in a fuzzing build.

use std::fs;
use std::path::Path;
use std::sync::LazyLock;

use crate::cart::Cartridge;
use crate::cart::{self, Writer};
use crate::console::Console;
use crate::input::Input;
use crate::{import, verify};

/// Uses all that a level offers, so that what a parser lets through is tried too.
const MAIN: &str = r#"
pcall(gfx.sprite, "art", 0, 0)
if not pcall(level.load, "map") then return end
level.objects()
local mote = world.spawn(world.kind("mote"), { shape = { radius = 4 }, vx = 9, gravity = 3 })
function draw() level.draw() world.draw() world.debug() end
"#;

static FOLDER: LazyLock<tempfile::TempDir> = LazyLock::new(|| {
    let folder = tempfile::tempdir().unwrap();
    for (name, bytes) in
        [("main.lua", MAIN.as_bytes()), ("levels/tiles.png", include_bytes!("../roms/glimmerwood/levels/tiles.png"))]
    {
        put(folder.path(), name, bytes);
    }
    folder
});

fn put(folder: &Path, name: &str, bytes: &[u8]) {
    fs::create_dir_all(folder.join(name).parent().unwrap()).unwrap();
    fs::write(folder.join(name), bytes).unwrap();
}

fn play(cartridge: &Cartridge) {
    let mut console = Console::new(cartridge, 0);
    _ = console.tick(Input::NONE).and_then(|()| console.tick(Input::NONE));
    console.frame();
}

/// Gives bytes to the parser that the variable `PARSER` names.
pub fn fuzz(bytes: &[u8]) {
    let folder = FOLDER.path();
    let file = match std::env::var("PARSER").unwrap().as_str() {
        "tiled" => "levels/map.tmx",
        "ldtk" => "levels/map.ldtk",
        "aseprite" => "sprites/art.aseprite",
        "model" => "models/art.obj",
        "tune" => "sounds/art.tune",
        "config" => "cart.toml",
        "replay" => return verify::fuzz(&String::from_utf8_lossy(bytes)),
        // Past the checksums, which no fuzzer would guess.
        "bundle" => {
            for bundle in cart::bundles_in(bytes) {
                let empty = import::open(folder, &()).unwrap();
                let mut writer = Writer::new(empty.manifest().clone(), empty.shared(), cart::Purpose::Run).unwrap();
                writer.add_level("map", &bundle).unwrap();
                play(&Cartridge::from_bytes(writer.finish().unwrap()).unwrap());
            }
            return;
        }
        other => panic!("there is no parser {other}"),
    };
    put(folder, file, bytes);
    import::open(folder, &()).iter().for_each(play);
}
