//! Fonts that are pictures: a grid of letters, or AngelCode's BMFont in its text or XML form.

use std::collections::BTreeMap;
use std::path::Path;

use glam::IVec2;
use regex_lite::Regex;

use super::Result;
use super::config::{Entry, FontSettings, Size};
use super::files::{Files, error_in};
use super::picture::Picture;
use super::text::Source;
use crate::video::{Bitmaps, Glyph, Rect, Texture};

/// Of all glyphs together. More would not fit video RAM.
const MOST_PIXELS: u64 = 1 << 24;

const TOO_LARGE: &str = "a font can have 65,534 glyphs of up to 512 pixels a side, and 16 million pixels in all";

/// Makes the ground of an opaque picture clear, and letters of one colour white, so that they take any colour.
fn inked(mut picture: Picture, ground: [u8; 4]) -> Picture {
    if picture.pixels.iter().all(|pixel| pixel[3] == 255) {
        picture.key_out(u32::from_be_bytes(ground) >> 8);
    }
    let mut inks = picture.pixels.iter().filter(|pixel| pixel[3] > 0).map(|pixel| &pixel[..3]);
    if inks.next().is_some_and(|first| inks.all(|ink| ink == first)) {
        picture.pixels.iter_mut().for_each(|pixel| pixel[..3].fill(255));
    }
    picture
}

fn commonest(picture: &Picture) -> [u8; 4] {
    let mut counts = BTreeMap::<[u8; 4], usize>::new();
    picture.pixels.iter().for_each(|&pixel| *counts.entry(pixel).or_default() += 1);
    counts.into_iter().max_by_key(|&(_, count)| count).map_or([0; 4], |(color, _)| color)
}

fn read_picture(files: &Files, path: &Path) -> Result<Picture> {
    let picture = Picture::read(files, path)?;
    let ground = commonest(&picture);
    Ok(inked(picture, ground))
}

/// The cells hold the `characters` of its settings in turn, or else those from the space on.
pub fn read_grid(
    files: &Files,
    path: &Path,
    entry: &Entry<FontSettings>,
    Size(width, height): Size,
) -> Result<Bitmaps> {
    let FontSettings { characters, monospace, spacing, .. } = entry.settings;
    let picture = read_picture(files, path)?;
    let (cells, _) = picture.cells((width, height), 0, 0);
    let listed: Vec<char> = characters.chars().filter(|&character| character != '\n').collect();
    if cells.len() < listed.len().max(1) || width.max(height) > Bitmaps::LONGEST_SIDE as u32 {
        let (file, count) = (path.display(), cells.len());
        return Err(entry.error(format_args!(
            "{file} has {count} cells of {width}x{height}, for {} characters. A side can be 512",
            listed.len()
        )));
    }
    let characters = if listed.is_empty() { (' '..='ÿ').collect() } else { listed };
    let spacing = spacing.map_or(i16::from(!monospace), i16::from);
    let space = |character| Glyph {
        character,
        offset: [0; 2],
        advance: if *monospace { width as i16 + spacing } else { width as i16 / 2 },
    };

    let mut letters = Vec::new();
    let mut bottoms = BTreeMap::<i32, usize>::new();
    for (character, cell) in characters.into_iter().zip(cells) {
        let dots = cell.points().filter(|&at| picture.at(at)[3] > 0);
        let ink = dots.fold(Rect::default(), |ink, at| ink.union(Rect::new(at.x, at.y, 1, 1)));
        if ink.is_empty() {
            continue;
        }
        *bottoms.entry(ink.bottom - cell.top).or_default() += 1;
        let (left, advance) = if *monospace { (ink.left - cell.left, cell.width()) } else { (0, ink.width()) };
        let glyph =
            Glyph { character, offset: [left as i16, (ink.top - cell.top) as i16], advance: advance as i16 + spacing };
        letters.push((glyph, picture.crop(ink).to_texture()));
    }
    letters.push((space(' '), Texture::empty()));
    // Most letters stand on the baseline.
    let ascent = bottoms.into_iter().max_by_key(|&(_, count)| count).map_or(height as i32, |(bottom, _)| bottom);
    Bitmaps::new(letters, height as u16, ascent as i16, height as i16).ok_or_else(|| error_in(path, TOO_LARGE))
}

/// A line of the text form, or an element of the XML.
struct Statement<'a> {
    tag: &'a str,
    fields: BTreeMap<&'a str, &'a str>,
    source: &'a Source,
}

impl Statement<'_> {
    fn error(&self, message: impl std::fmt::Display) -> crate::error::LoadError {
        self.source.error(self.source.offset_of(self.tag), message)
    }

    fn number<T: std::str::FromStr>(&self, name: &str) -> Result<T> {
        let number = self.fields.get(name).and_then(|text| text.parse().ok());
        number.ok_or_else(|| {
            self.error(format_args!("this {} needs a whole number of a sensible size for {name}", self.tag))
        })
    }

    /// `None` for -1, which some tools give the glyph for missing characters.
    fn character(&self, name: &str) -> Result<Option<char>> {
        Ok(u32::try_from(self.number::<i64>(name)?).ok().and_then(char::from_u32))
    }
}

fn statements(source: &Source) -> Vec<Statement<'_>> {
    let statement =
        Regex::new(r#"(?m)(?:^[ \t]*|<)([a-z]+)((?:[ \t]+\w+=(?:"[^"\n]*"+|[^\s"]*))+)"#).expect("it is well formed");
    let field = Regex::new(r#"(\w+)=(?:"([^"\n]*)"|([^\s"]*))"#).expect("it is well formed");
    let read = |found: regex_lite::Captures<'_>| {
        let (tag, rest) = (found.get(1)?.range(), found.get(2)?.range());
        let fields = field
            .captures_iter(&source.text[rest])
            .filter_map(|it| Some((it.get(1)?.as_str(), it.get(2).or(it.get(3))?.as_str())));
        Some(Statement { tag: &source.text[tag], fields: fields.collect(), source })
    };
    statement.captures_iter(&source.text).filter_map(read).collect()
}

pub fn read_bmfont(files: &Files, path: &Path) -> Result<Bitmaps> {
    if files.read(path)?.starts_with(b"BMF") {
        return Err(error_in(path, "this is BMFont's binary form. Export it as text or XML"));
    }
    let source = files.read_text(path)?;
    let statements = statements(&source);
    let all = |tag: &'static str| statements.iter().filter(move |statement| statement.tag == tag);
    let common =
        all("common").next().ok_or_else(|| error_in(path, "this is not a BMFont file: it has no `common` line"))?;
    if common.fields.get("packed") == Some(&"1") {
        return Err(common.error("its glyphs are packed into separate channels. Export it without that"));
    }
    let mut pages = BTreeMap::new();
    for page in all("page").take(256) {
        let file = page.fields.get("file").ok_or_else(|| page.error("this page names no file"))?;
        let file = files.resolve(path, &|| source.place(source.offset_of(page.tag)), file)?;
        pages.insert(page.number::<u8>("id")?, read_picture(files, &file)?);
    }

    let (mut letters, mut pixels) = (Vec::new(), 0);
    for letter in all("char") {
        let Some(character) = letter.character("id")? else { continue };
        let page = if letter.fields.contains_key("page") { letter.number("page")? } else { 0 };
        let picture = pages.get(&page).ok_or_else(|| letter.error(format_args!("there is no page {page}")))?;
        let [x, y, width, height] = ["x", "y", "width", "height"].map(|name| letter.number::<u16>(name).map(i32::from));
        let part = Rect::new(x?, y?, width?, height?);
        if !part.is_empty() && part.end().cmpgt(picture.bounds().size()).any() {
            return Err(letter.error("this glyph lies outside its picture. Export the two together again"));
        }
        pixels += part.area();
        if pixels > MOST_PIXELS {
            return Err(letter.error(TOO_LARGE));
        }
        let glyph = Glyph {
            character,
            offset: [letter.number("xoffset")?, letter.number("yoffset")?],
            advance: letter.number("xadvance")?,
        };
        letters.push((
            glyph,
            if part.size().cmpgt(IVec2::ZERO).all() { picture.crop(part).to_texture() } else { Texture::empty() },
        ));
    }
    let line_height: i16 = common.number("lineHeight")?;
    // A negative size means that it is of the letters, and not of their cells.
    let stated = all("info").find_map(|info| info.number::<i16>("size").ok()).filter(|&size| size != 0);
    let size = stated.unwrap_or(line_height).unsigned_abs();
    let mut bitmaps =
        Bitmaps::new(letters, size, common.number("base")?, line_height).ok_or_else(|| error_in(path, TOO_LARGE))?;
    for pair in all("kerning") {
        if let Some((first, second)) = pair.character("first")?.zip(pair.character("second")?) {
            bitmaps
                .kerning
                .insert([first, second].map(|character| bitmaps.glyph_for(character)), pair.number("amount")?);
        }
    }
    Ok(bitmaps)
}
