//! Fonts, and all that is particular to TrueType and OpenType.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;

use allsorts::binary::read::ReadScope;
use allsorts::font_data::FontData;
use allsorts::tables::Fixed;
use ttf_parser::{Face, Tag, name_id};
use unicode_normalization::UnicodeNormalization;

use super::config::{Entry, FontSettings};
use super::files::{Files, error_in, extension};
use super::folder::Folder;
use super::{Result, bitmap_font};
use crate::edition::Edition;
use crate::video::{Font, MAX_TEXT_SIZE};

const DEFAULT_SIZE: u16 = 16;
const REGULAR: u16 = 400;

/// Loading a font flattens every glyph that it maps, at a few kilobytes each. One with more than this many, such as
/// a Japanese font, keeps only the characters that the game's files hold.
const WHOLE_FONT_GLYPHS: u16 = 4096;

pub fn read(files: &Files, folder: &Folder, path: &Path, entry: Option<Entry<FontSettings>>) -> Result<Arc<Font>> {
    let size = entry.as_ref().and_then(|entry| entry.settings.size);
    if let Some(entry) = entry.as_ref().filter(|_| size.is_some_and(|size| !(1..=MAX_TEXT_SIZE).contains(&size))) {
        return Err(entry.error(format_args!("a font's size is from 1 to {MAX_TEXT_SIZE}")));
    }
    let grid = entry.as_ref().and_then(|entry| Some((entry, entry.settings.frame?)));
    let bitmaps = match (extension(path).as_str(), grid) {
        ("png", Some((entry, cell))) => bitmap_font::read_grid(files, path, entry, cell)?,
        (_, Some((entry, _))) => return Err(entry.error("only a font that is a PNG has a `frame`")),
        ("fnt", _) => bitmap_font::read_bmfont(files, path)?,
        _ => return read_outlines(files, folder, path, entry, size.unwrap_or(DEFAULT_SIZE)),
    };
    let size = size.unwrap_or(bitmaps.size.min(MAX_TEXT_SIZE));
    Ok(Arc::new(Font::of_bitmaps(bitmaps, size)))
}

fn read_outlines(
    files: &Files,
    folder: &Folder,
    path: &Path,
    entry: Option<Entry<FontSettings>>,
    size: u16,
) -> Result<Arc<Font>> {
    let unreadable = |problem: &dyn std::fmt::Display| {
        error_in(path, format_args!("this is not a TTF or OTF font that can be read ({problem})"))
    };
    let mut file = at_weight(files, path, entry.as_ref())?;
    let face = Face::parse(&file, 0).map_err(|error| unreadable(&error))?;
    if face.tables().glyf.is_none() && face.tables().cff.is_none() {
        return Err(unreadable(&"it has no outlines, or is cut short"));
    }
    if face.number_of_glyphs() > WHOLE_FONT_GLYPHS {
        let mut wanted: BTreeSet<char> = (' '..='ÿ').collect();
        wanted.extend(entry.iter().flat_map(|entry| entry.settings.characters.chars()));
        for source in &folder.texts {
            let text = files.read_text(source)?.text;
            wanted.extend(text.chars().filter(|character| !character.is_ascii()).chain(escaped_characters(&text)));
            if files.edition.text_follows_unicode() && !text.is_ascii() {
                wanted.extend(text.nfc());
            }
        }
        let kept: Vec<_> =
            wanted.into_iter().filter_map(|character| Some((character, face.glyph_index(character)?.0))).collect();
        if entry.is_none_or(|entry| entry.settings.characters.is_empty()) {
            let count = kept.len();
            files.warn(path.display(), format_args!(
                "of this large font, only the {count} characters in Latin-1 and the game's files are kept. List others under `characters` in cart.toml"
            ));
        }
        replace_character_map(&mut file, &kept)
            .ok_or_else(|| unreadable(&"it is a collection, or maps no characters"))?;
    }
    Font::new(file, size).map(Arc::new).map_err(|problem| unreadable(&problem))
}

/// The game's font of a family, as a map names it.
pub fn of_family(files: &Files, map: &Path, family: &str) -> Result<Option<Arc<Font>>> {
    let mut fonts = files.of_game(map, "fonts");
    fonts.retain(|path| matches!(extension(path).as_str(), "ttf" | "otf"));
    let mut found = None;
    for path in fonts {
        let file = files.read(&path)?;
        let Ok(face) = Face::parse(&file, 0) else { continue };
        let families = face
            .names()
            .into_iter()
            .filter(|name| matches!(name.name_id, name_id::FAMILY | name_id::TYPOGRAPHIC_FAMILY));
        let is_named = families.filter_map(|name| name.to_string()).any(|name| name.eq_ignore_ascii_case(family));
        if is_named && (found.is_none() || face.is_regular()) {
            found = Some(path);
        }
    }
    let load =
        |path: &Path| Font::new(at_weight(files, path, None)?, DEFAULT_SIZE).map_err(|problem| error_in(path, problem));
    found.map(|path| load(&path).map(Arc::new)).transpose()
}

/// A font's file. Of a variable font, it is the plain font that one weight of it is.
fn at_weight(files: &Files, path: &Path, entry: Option<&Entry<FontSettings>>) -> Result<Vec<u8>> {
    let file = files.read(path)?;
    let Ok(face) = Face::parse(&file, 0) else { return Ok(file) };
    let is_weight = |axis: &ttf_parser::VariationAxis| axis.tag == Tag::from_bytes(b"wght");
    let axis = face.variation_axes().into_iter().find(is_weight);

    let weight = match (axis, entry.and_then(|entry| Some((entry, f32::from(entry.settings.weight?))))) {
        (None, None) => return Ok(file),
        (None, Some((entry, _))) => return Err(entry.error("this font has only one weight. Take `weight` out")),
        (Some(axis), Some((_, weight))) if (axis.min_value..=axis.max_value).contains(&weight) => weight,
        (Some(axis), Some((entry, _))) => {
            return Err(
                entry.error(format_args!("this font's weight is from {} to {}", axis.min_value, axis.max_value))
            );
        }
        (Some(axis), None) => {
            let regular = f32::from(REGULAR).max(axis.min_value).min(axis.max_value);
            let instead = format_args!("this variable font has the weight {}, and not {regular}", axis.def_value);
            let differs =
                regular != axis.def_value && files.follows(Edition::variable_fonts_are_regular, path, instead);
            if differs { regular } else { axis.def_value }
        }
    };
    if axis.is_some_and(|axis| axis.def_value == weight) && face.tables().glyf.is_some() {
        return Ok(file);
    }
    let place = face
        .variation_axes()
        .into_iter()
        .map(|axis| Fixed::from(if is_weight(&axis) { weight } else { axis.def_value }));
    instance(&file, &place.collect::<Vec<_>>()).map_err(|problem| {
        error_in(path, format_args!("this variable font cannot be set to a weight ({problem}). Use a static one"))
    })
}

fn instance(file: &[u8], place: &[Fixed]) -> std::result::Result<Vec<u8>, Box<dyn std::error::Error>> {
    let tables = ReadScope::new(file).read::<FontData>()?.table_provider(0)?;
    Ok(allsorts::variations::instance(&tables, place)?.0)
}

/// Those that are spelled out as Lua, JSON or XML would have them.
fn escaped_characters(text: &str) -> impl Iterator<Item = char> {
    let after = move |start| text.split(start).skip(1);
    let number = |digits: &str, radix| char::from_u32(u32::from_str_radix(digits, radix).ok()?);
    let lua = after("\\u{").filter_map(move |rest| number(rest.split_once('}')?.0, 16));
    let json = after("\\u").filter_map(|rest| u16::from_str_radix(rest.get(..4)?, 16).ok());
    let xml = after("&#").filter_map(move |rest| {
        let digits = rest.split_once(';')?.0;
        digits.strip_prefix('x').map_or_else(|| number(digits, 10), |digits| number(digits, 16))
    });
    lua.chain(char::decode_utf16(json).flatten()).chain(xml)
}

/// Appends a `cmap` of format 12, and points the font's directory at it.
fn replace_character_map(file: &mut Vec<u8>, kept: &[(char, u16)]) -> Option<()> {
    let tables = usize::from(u16::from_be_bytes(*file.get(4..)?.first_chunk()?));
    let record =
        12 + 16 * file.get(12..)?.chunks_exact(16).take(tables).position(|record| record.starts_with(b"cmap"))?;
    let count = kept.len() as u32;
    let groups = kept.iter().flat_map(|&(character, glyph)| [character.into(), character.into(), glyph.into()]);
    let table: Vec<u8> =
        [1, 4, 12, 12 << 16, 16 + 12 * count, 0, count].into_iter().chain(groups).flat_map(u32::to_be_bytes).collect();
    let place = [file.len() as u32, table.len() as u32].map(u32::to_be_bytes);
    file[record + 8..record + 16].copy_from_slice(place.as_flattened());
    file.extend(table);
    Some(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn escapes_count_as_characters() {
        let text = r"\u{3A9} \u0416 \ud83d\ude00 &#8594; &#x65e5; \uzzzz &#;";
        assert_eq!(escaped_characters(text).collect::<String>(), "ΩЖ😀→日");
    }

    #[test]
    fn a_replaced_map_keeps_only_the_given_characters() {
        let mut file = Font::builtin().file().to_vec();
        let glyph = Face::parse(&file, 0).unwrap().glyph_index('é').unwrap();
        replace_character_map(&mut file, &[('é', glyph.0)]).unwrap();
        let face = Face::parse(&file, 0).unwrap();
        assert_eq!((face.glyph_index('é'), face.glyph_index('e')), (Some(glyph), None));
    }
}
