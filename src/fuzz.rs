//! The way in for `tools/fuzz`. It exists only in a fuzzing build.

use std::fs;
use std::path::Path;
use std::sync::LazyLock;

use crate::cart::Cartridge;
use crate::cart::{self, Writer};
use crate::console::Console;
use crate::input::Input;
use crate::video::{Font, Markup, TextStyle};
use crate::{import, verify};

/// Uses all that a level offers, so that what a parser lets through is tried too.
const MAIN: &str = r#"
pcall(gfx.sprite, "art", 0, 0)
gfx.view()
pcall(gfx.mesh, "art", 0, 0, 0)
pcall(gfx.mesh, "art", 0, 0, 0, { animation = 1, time = 9, from = {}, fade = 0.5 })
pcall(gfx.bounds, "art")
pcall(gfx.text, "Iaé", 0, 0, 0, { font = "art" })
pcall(sys.data, "art.csv")
pcall(sys.data, "art.json")
world.kind("thing")
if space then space.kind("lift", { solid = true, spin = 1 }) end
if not pcall(level.load, "map") then return end
level.objects()
local mote = world.spawn(world.kind("mote"), { shape = { radius = 4 }, vx = 9, gravity = 3 })
if space then space.camera({ follow = world.spawn(space.kind("ball"), { shape = { radius = 1 }, vx = 9, gravity = 3 }) }) end
function draw()
  level.draw() world.draw()
  if space then gfx.view(space.camera()) space.draw() end
  world.debug()
end
"#;

/// Each uses what the file that is fuzzed beside it may define.
const MODEL: &str = "mtllib art.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 1 1\nusemtl a\nf 1/1 2/1 3/1";
const MAP: &str = r#"<map class="thing" width="1" height="1" tilewidth="8" tileheight="8">
<objectgroup class="thing"><object type="thing"><properties>
<property name="a" type="class" propertytype="thing"/><property name="b" type="int" propertytype="kind" value="3"/>
</properties></object></objectgroup></map>"#;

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

fn lay_out(text: &str) {
    let style = TextStyle { width: Some(text.len() as i32 % 64), ..TextStyle::new(Font::builtin().clone()) };
    style.lay_out(text, drop);
    if let Ok((marked, markup)) = Markup::parse(text, |_, _| Err("there are no pictures".into())) {
        TextStyle { markup, ..style }.lay_out(&marked, drop);
    }
}

/// Gives bytes to the parser that the variable `PARSER` names.
pub fn fuzz(bytes: &[u8]) {
    let folder = FOLDER.path();
    let file = match std::env::var("PARSER").unwrap().as_str() {
        "tiled" => "levels/map.tmx",
        "ldtk" => "levels/map.ldtk",
        "aseprite" => "sprites/art.aseprite",
        "model" => "models/art.obj",
        "gltf" => "models/art.gltf",
        "level" => "levels/map.gltf",
        "material" => "models/art.mtl",
        "project" => "art.tiled-project",
        "world" => "levels/art.world",
        "picture" => "sprites/art.png",
        "sound" => "sounds/art.wav",
        "font" => "fonts/art.ttf",
        "bmfont" => "fonts/art.fnt",
        "csv" => "data/art.csv",
        "json" => "data/art.json",
        "text" => return lay_out(&String::from_utf8_lossy(bytes)),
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
    match file {
        "models/art.mtl" => put(folder, "models/art.obj", MODEL.as_bytes()),
        "art.tiled-project" | "levels/art.world" => put(folder, "levels/map.tmx", MAP.as_bytes()),
        _ => {}
    }
    // Both editions read every file, and its length chooses.
    put(folder, "cart.toml", if bytes.len().is_multiple_of(4) { b"edition = 1" } else { b"edition = 2" });
    put(folder, file, bytes);
    import::open(folder, &()).iter().for_each(play);
}
