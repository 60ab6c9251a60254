//! `cart.toml`.

use std::collections::BTreeMap;
use std::num::NonZeroU32;
use std::path::PathBuf;

use serde::{Deserialize, Deserializer, de};
use toml::Spanned;
use toml::de::DeTable;
use unicode_normalization::UnicodeNormalization;

use super::Result;
use super::files::{Files, folded};
use super::folder::{AssetSources, Folder, Named, file_named};
use super::keys;
use super::picture::Picture;
use super::text::Source;
use crate::cart::{Icon, Manifest};
use crate::edition::Edition;
use crate::error::LoadError;
use crate::video::SCREEN;
use crate::wording::unknown;

/// Of this file's own format. A file that gives none is version 1.
const FORMAT: u64 = 1;

type Section<T> = BTreeMap<String, Spanned<T>>;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Settings {
    /// This and the next are read first, on their own.
    #[serde(rename = "format")]
    _format: u32,
    #[serde(rename = "edition")]
    _edition: de::IgnoredAny,
    title: String,
    author: String,
    id: String,
    screen: Option<Spanned<Size>>,
    fullscreen: bool,
    icon: Option<Spanned<String>>,
    sprites: Section<SpriteSettings>,
    sounds: Section<SoundSettings>,
    /// For the sounds that do not say.
    sound_format: Option<SoundFormat>,
    music: Section<SoundSettings>,
    fonts: Section<FontSettings>,
    models: Section<ModelSettings>,
    /// For the models that do not say.
    max_model_picture: Option<NonZeroU32>,
    levels: Section<LevelSettings>,
}

/// `[16, 24]`, `"16x24"`, or `16` for a square.
#[derive(Clone, Copy, Debug)]
pub struct Size(pub u32, pub u32);

impl<'de> Deserialize<'de> for Size {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> std::result::Result<Self, D::Error> {
        let side = |value: &toml::Value| u32::try_from(value.as_integer()?).ok();
        let size = match &toml::Value::deserialize(deserializer)? {
            toml::Value::Array(sides) if sides.len() == 2 => side(&sides[0]).zip(side(&sides[1])),
            toml::Value::String(text) => text
                .split_once(['x', 'X', '×'])
                .and_then(|(width, height)| width.trim().parse().ok().zip(height.trim().parse().ok())),
            other => side(other).map(|side| (side, side)),
        };
        let size = size.filter(|&(width, height)| width.min(height) > 0);
        size.map(|(width, height)| Self(width, height)).ok_or_else(|| de::Error::custom("a size is written [16, 24]"))
    }
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct SpriteSettings {
    pub frame: Option<Size>,
    pub margin: u16,
    pub spacing: u16,
    /// `0xRRGGBB`.
    pub transparent: Option<u32>,
    /// Of an Aseprite file, in place of those that are visible.
    pub layers: Option<Vec<String>>,
    pub animations: BTreeMap<String, AnimationSettings>,
    pub slices: BTreeMap<String, SliceSettings>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct AnimationSettings {
    /// Counted from 1. Left out, they are those of the Aseprite tag of the same name.
    pub frames: Option<Vec<u32>>,
    /// How long each frame shows.
    pub ticks: Option<u16>,
    #[serde(default)]
    pub mode: Mode,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Mode {
    #[default]
    Loop,
    Once,
    #[serde(alias = "ping-pong", alias = "pingpong")]
    PingPong,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SliceSettings {
    pub rect: Option<[u16; 4]>,
    pub center: Option<[u16; 4]>,
    pub pivot: Option<[i16; 2]>,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum SoundFormat {
    Adpcm,
    Pcm,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct SoundSettings {
    /// In seconds, like the next.
    pub loop_start: Option<f64>,
    pub loop_end: Option<f64>,
    pub format: Option<SoundFormat>,
    /// Whether the silence at its end is left out of sound RAM.
    pub trim: Option<bool>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct FontSettings {
    pub size: Option<u16>,
    /// Of a variable font: 400 is Regular, and 700 is Bold.
    pub weight: Option<u16>,
    /// Kept in a large font, beside those that the game's files hold. Of a picture, those of its cells in turn.
    pub characters: String,
    /// The rest are for a picture.
    pub frame: Option<Size>,
    pub monospace: bool,
    pub spacing: Option<i8>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ModelSettings {
    /// Its pictures are halved until no side is longer.
    max_picture: Option<NonZeroU32>,
    /// Those to keep, in place of all.
    pub animations: Option<Vec<String>>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct LevelSettings {
    solid: Option<Vec<String>>,
}

/// One asset's settings, which can point at their own line.
pub struct Entry<'a, T> {
    pub settings: &'a T,
    source: &'a Source,
    offset: usize,
}

impl<T> Entry<'_, T> {
    pub fn error(&self, message: impl std::fmt::Display) -> LoadError {
        self.source.error(self.offset, message)
    }
}

pub struct Config {
    source: Source,
    settings: Settings,
    pub edition: Edition,
}

impl Config {
    pub fn read(files: &Files) -> Result<Self> {
        let nothing = Source { path: PathBuf::new(), text: String::new() };
        let source = file_named(files.root, "cart.toml").map_or(Ok(nothing), |path| files.read_text(&path))?;
        let syntax_error =
            |error: toml::de::Error| source.syntax_error(error.span().map_or(0, |span| span.start), error.message());
        let document = DeTable::parse(&source.text).map_err(syntax_error)?;
        // A later release has settings that this one does not know, so these two come before the rest.
        check_format(&source, document.get_ref())?;
        let edition = read_edition(&source, document.get_ref())?;
        check_keys(&source, document.get_ref())?;
        let settings = Settings::deserialize(toml::Deserializer::from(document)).map_err(syntax_error)?;
        Ok(Self { source, settings, edition })
    }

    pub fn manifest(&self, files: &Files) -> Result<Manifest> {
        Ok(Manifest {
            title: self.settings.title.clone(),
            author: self.settings.author.clone(),
            id: self.settings.id.clone(),
            screen: self.screen()?,
            edition: self.edition,
            fullscreen: self.settings.fullscreen,
            icon: self.settings.icon.as_ref().map(|file| self.icon(files, file)).transpose()?,
        })
    }

    fn screen(&self) -> Result<(u32, u32)> {
        let Some(screen) = &self.settings.screen else { return Ok(SCREEN) };
        let Size(width, height) = *screen.get_ref();
        if !Manifest::can_have_screen((width, height)) {
            return Err(self.source.error(screen.span().start, "the screen is at most [640, 480]"));
        }
        Ok((width, height))
    }

    fn icon(&self, files: &Files, file: &Spanned<String>) -> Result<Icon> {
        let path = files.resolve(&self.source.path, &|| self.source.place(file.span().start), file.get_ref())?;
        let picture = Picture::read(files, &path)?;
        Ok(Icon::of_picture(picture.bounds().size(), |at| picture.at(at)))
    }

    fn entry<'a, T>(&'a self, section: &'a Section<T>, name: &str) -> Option<Entry<'a, T>> {
        let (_, settings) = section.iter().find(|(key, _)| means(key, name))?;
        Some(Entry { settings: settings.get_ref(), source: &self.source, offset: settings.span().start })
    }

    pub fn sprite(&self, name: &str) -> Option<Entry<'_, SpriteSettings>> {
        self.entry(&self.settings.sprites, name)
    }

    pub fn sound(&self, name: &str) -> Option<Entry<'_, SoundSettings>> {
        self.entry(&self.settings.sounds, name)
    }

    pub fn sound_format(&self) -> Option<SoundFormat> {
        self.settings.sound_format
    }

    pub fn music(&self, name: &str) -> Option<Entry<'_, SoundSettings>> {
        self.entry(&self.settings.music, name)
    }

    pub fn font(&self, name: &str) -> Option<Entry<'_, FontSettings>> {
        self.entry(&self.settings.fonts, name)
    }

    pub fn model(&self, name: &str) -> Option<Entry<'_, ModelSettings>> {
        self.entry(&self.settings.models, name)
    }

    pub fn longest_side_in_model(&self, name: &str) -> Option<u32> {
        self.model(name)
            .and_then(|entry| entry.settings.max_picture)
            .or(self.settings.max_model_picture)
            .map(NonZeroU32::get)
    }

    pub fn solid_in(&self, level: &str) -> Option<&[String]> {
        self.entry(&self.settings.levels, level)?.settings.solid.as_deref()
    }

    pub fn warn_of_unused(&self, files: &Files, folder: &Folder) {
        let names =
            |shelf: fn(&AssetSources) -> &Named| folder.all_assets().flat_map(|own| shelf(own).keys()).collect();
        self.warn_about(files, "sprite", &self.settings.sprites, names(|own| &own.sprites));
        self.warn_about(files, "sound", &self.settings.sounds, names(|own| &own.sounds));
        self.warn_about(files, "font", &self.settings.fonts, names(|own| &own.fonts));
        self.warn_about(files, "model", &self.settings.models, names(|own| &own.models));
        self.warn_about(files, "music", &self.settings.music, folder.music.keys().collect());
        self.warn_about(files, "level", &self.settings.levels, folder.levels.keys().collect());
    }

    fn warn_about<T>(&self, files: &Files, noun: &str, section: &Section<T>, names: Vec<&String>) {
        for (key, settings) in section {
            let place = self.source.place(settings.span().start);
            match names.iter().find(|name| means(key, name)) {
                None => files.warn(place, format_args!("these settings are not used: {}", unknown(noun, key, &names))),
                Some(name)
                    if !key.replace('\\', "/").nfc().collect::<String>().starts_with(&name.nfc().to_string()) =>
                {
                    files.warn(place, format_args!("\"{key}\" was taken to mean \"{name}\". Name it exactly"));
                }
                Some(_) => {}
            }
        }
    }
}

/// A key may be written as the file's name: with an extension, backslashes or another letter case.
fn means(key: &str, name: &str) -> bool {
    let (key, name) = (folded(&key.replace('\\', "/")), folded(name));
    let extensions = "png jpg jpeg ase aseprite wav ogg mp3 flac mod xm s3m it ttf otf fnt obj glb gltf tmx tmj ldtk";
    let is_extension = |rest: &str| extensions.split(' ').any(|extension| rest.strip_prefix('.') == Some(extension));
    key.strip_prefix(&name).is_some_and(|rest| rest.is_empty() || is_extension(rest))
}

fn check_format(source: &Source, root: &DeTable) -> Result<()> {
    match root.get("format") {
        Some(format) if keys::whole_number(format.get_ref()).is_some_and(|number| number > FORMAT) => {
            Err(source.error(format.span().start, "this format is from a later release. Use a newer Dreamtick"))
        }
        _ => Ok(()),
    }
}

fn read_edition(source: &Source, root: &DeTable) -> Result<Edition> {
    let Some(value) = root.get("edition") else { return Ok(Edition::default()) };
    let latest = Edition::LATEST.number();
    let number = keys::whole_number(value.get_ref());
    number.and_then(Edition::from_number).ok_or_else(|| {
        let cause = match number {
            Some(number) if Edition::is_from_a_later_release(number) => {
                format!("this is edition {number}, and this release runs up to {latest}. Use a newer Dreamtick")
            }
            _ => format!("the edition is a whole number from 1 to {latest}, as in `edition = {latest}`"),
        };
        source.error(value.span().start, cause)
    })
}

fn check_keys(source: &Source, root: &DeTable) -> Result<()> {
    keys::check::<Settings>(source, root)?;
    keys::check_each::<SpriteSettings>(source, root, "sprites")?;
    for sprite in keys::tables_under(root, "sprites") {
        keys::check_each::<AnimationSettings>(source, sprite, "animations")?;
        keys::check_each::<SliceSettings>(source, sprite, "slices")?;
    }
    keys::check_each::<SoundSettings>(source, root, "sounds")?;
    keys::check_each::<SoundSettings>(source, root, "music")?;
    keys::check_each::<FontSettings>(source, root, "fonts")?;
    keys::check_each::<ModelSettings>(source, root, "models")?;
    keys::check_each::<LevelSettings>(source, root, "levels")
}
