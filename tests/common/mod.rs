//! Throwaway games, for tests and benchmarks.
#![allow(dead_code, reason = "each test and benchmark uses its own part")]
#![allow(clippy::disallowed_methods, clippy::disallowed_types, reason = "a host")]

pub mod gltf;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use dreamtick::{Cartridge, Console, Input};
use tempfile::TempDir;

pub type Rgba = [u8; 4];

pub struct Game(TempDir);

impl Game {
    pub fn new(main: &str) -> Self {
        Self(TempDir::new().unwrap()).with("main.lua", main)
    }

    /// A copy of a bundled game, with its tests.
    pub fn bundled(name: &str) -> Self {
        let (game, source) = (Self::new(""), Path::new("roms").join(name));
        let mut paths = vec![source.clone()];
        while let Some(path) = paths.pop() {
            match fs::read_dir(&path) {
                Ok(entries) => paths.extend(entries.map(|entry| entry.unwrap().path())),
                Err(_) => game.write(path.strip_prefix(&source).unwrap().to_str().unwrap(), fs::read(&path).unwrap()),
            }
        }
        game
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// Replaces the first place where a file has some text.
    #[track_caller]
    pub fn edit(&self, name: &str, from: &str, to: &str) {
        let text = self.read(name);
        assert!(text.contains(from), "{name} has no {from:?}");
        self.write(name, text.replacen(from, to, 1));
    }

    pub fn root(&self) -> &Path {
        self.0.path()
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.root().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
    }

    pub fn with(self, name: &str, content: impl AsRef<[u8]>) -> Self {
        self.write(name, content);
        self
    }

    pub fn cartridge(&self) -> Cartridge {
        Cartridge::open(self.root()).unwrap_or_else(|error| panic!("{error}"))
    }

    pub fn console(&self) -> Console {
        Console::new(&self.cartridge(), 0)
    }

    /// A console after some ticks of no input, and all that it printed.
    pub fn play(&self, ticks: u32) -> (Console, String) {
        let (mut console, mut printed) = (self.console(), String::new());
        for _ in 0..ticks {
            let result = console.tick(Input::NONE);
            printed += console.printed();
            result.unwrap_or_else(|fault| panic!("{fault}\nIt printed:\n{printed}"));
        }
        (console, printed)
    }

    /// What it prints, with single spaces between the words.
    pub fn says(&self, ticks: u32) -> String {
        self.play(ticks).1.split_whitespace().collect::<Vec<_>>().join(" ")
    }

    /// The fault that it comes to within ten ticks.
    pub fn fault(&self) -> String {
        let mut console = self.console();
        (0..10).find_map(|_| console.tick(Input::NONE).err()).expect("it should fail").to_string()
    }

    pub fn in_edition_2(self) -> Self {
        self.with("cart.toml", "edition = 2\n")
    }

    /// What a build says.
    pub fn warnings(&self) -> String {
        self.command("build . -o .home/game.cart", 0)
    }

    /// Why it cannot be built.
    pub fn refusal(&self) -> String {
        Cartridge::open(self.root()).expect_err("it should be refused").to_string()
    }

    /// With a home folder of its own. `_` stands for a space inside an argument.
    pub fn dreamtick(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_dreamtick"));
        command.args(arguments.split_whitespace().map(|word| word.replace('_', " "))).current_dir(self.root());
        command.env_remove("DISPLAY").env("DREAMTICK_HOME", self.path(".home"));
        command
    }

    /// Runs `dreamtick` in the game's folder with no display, checks the exit status, and gives all that it said.
    pub fn command(&self, arguments: &str, status: i32) -> String {
        let Output { status: got, stdout, stderr } = self.dreamtick(arguments).output().unwrap();
        let said = String::from_utf8([stdout, stderr].concat()).unwrap();
        assert_eq!(got.code(), Some(status), "dreamtick {arguments}:\n{said}");
        said
    }
}

#[track_caller]
pub fn assert_has(text: &str, parts: &[&str]) {
    assert!(parts.iter().all(|part| text.contains(part)), "wanted {parts:?} in:\n{text}");
}

pub fn rgba(rgb: u32) -> Rgba {
    (rgb << 8 | 255).to_be_bytes()
}

pub fn png(width: u32, height: u32, pixel: impl Fn(u32, u32) -> Rgba) -> Vec<u8> {
    let pixels: Vec<u8> = (0..width * height).flat_map(|index| pixel(index % width, index / width)).collect();
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, width, height);
    encoder.set_color(png::ColorType::Rgba);
    encoder.set_compression(png::Compression::Fastest);
    encoder.write_header().unwrap().write_image_data(&pixels).unwrap();
    file
}

/// The width and the pixels.
pub fn read_png(path: &Path) -> (u32, Vec<Rgba>) {
    let mut decoder = png::Decoder::new(std::io::Cursor::new(fs::read(path).unwrap()));
    decoder.set_transformations(png::Transformations::ALPHA);
    let mut reader = decoder.read_info().unwrap();
    let mut pixels = vec![0; reader.output_buffer_size().unwrap()];
    (reader.next_frame(&mut pixels).unwrap().width, pixels.as_chunks().0.into())
}

/// A 16-bit mono WAV.
pub fn wav(rate: u32, samples: &[i16]) -> Vec<u8> {
    let bytes = samples.len() as u32 * 2;
    let format = [16, 1 | 1 << 16, rate, rate * 2, 2 | 16 << 16].map(u32::to_le_bytes);
    let header: [&[u8]; 6] =
        [b"RIFF", &(bytes + 36).to_le_bytes(), b"WAVEfmt ", format.as_flattened(), b"data", &bytes.to_le_bytes()];
    header.concat().into_iter().chain(samples.iter().flat_map(|sample| sample.to_le_bytes())).collect()
}

/// An orthogonal map whose tiles are cut from `tiles.png`. `tiles` goes inside the tileset.
pub fn tmx((columns, rows): (u32, u32), side: u32, tiles: &str, layers: &str) -> String {
    format!(
        r#"<map orientation="orthogonal" width="{columns}" height="{rows}" tilewidth="{side}" tileheight="{side}">
<tileset firstgid="1" name="t" tilewidth="{side}" tileheight="{side}"><image source="tiles.png"/>{tiles}</tileset>
{layers}</map>"#
    )
}

pub fn csv_layer(attributes: &str, cells: impl IntoIterator<Item = u32>) -> String {
    let cells: Vec<String> = cells.into_iter().map(|cell| cell.to_string()).collect();
    format!(r#"<layer {attributes}><data encoding="csv">{}</data></layer>"#, cells.join(","))
}
