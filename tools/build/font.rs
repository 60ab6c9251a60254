//! Turns the text art of `font.txt` into outlines, one square for each pixel.

use std::collections::BTreeMap;

use crate::truetype::{Font, Glyph};

/// A power of two, so that edges fall exactly on pixels at every multiple of the design size.
const PIXEL: i16 = 64;
const ASCENT: i16 = 13;
const DESCENT: i16 = 3;
const SPACE: i16 = 4;

#[derive(Clone, Default)]
struct Bitmap {
    width: i16,
    /// Bottom left corners, with y up from the baseline.
    pixels: Vec<(i16, i16)>,
}

/// Keeps the glyphs of each font that it has made, so that the next can be made from them.
#[derive(Default)]
pub struct Glyphs(BTreeMap<char, Bitmap>);

impl Glyphs {
    /// A font of the glyphs that no earlier one has, and of the box for a missing one.
    pub fn add_font(&mut self, art: &str) -> Font {
        let earlier = self.0.clone();
        let bitmaps = &mut self.0;
        let mut kerning = Vec::new();
        // Git may have checked it out with Windows' line ends.
        let art = art.replace("\r\n", "\n");
        for paragraph in art.split("\n\n") {
            let lines: Vec<Vec<&str>> = paragraph
                .lines()
                .filter(|line| !line.starts_with("--"))
                .map(|line| line.split(' ').collect())
                .collect();
            for (number, line) in lines.iter().enumerate() {
                match line[..] {
                    ["top", top, characters] => {
                        let top = top.parse().expect("a height");
                        let rows = &lines[number + 1..];
                        bitmaps.extend(characters.chars().enumerate().map(|(column, c)| (c, read(rows, column, top))));
                    }
                    ["accent", accent, letters, results] => {
                        let accent = bitmaps[&accent.parse().expect("one character")].clone();
                        for (letter, result) in letters.chars().zip(results.chars()) {
                            bitmaps.insert(result, accented(&bitmaps[&letter], &accent));
                        }
                    }
                    ["same", original, copies] => {
                        let original = bitmaps[&original.parse().expect("one character")].clone();
                        bitmaps.extend(copies.chars().map(|copy| (copy, original.clone())));
                    }
                    ["join", lefts, rights, results] => {
                        for ((left, right), result) in lefts.chars().zip(rights.chars()).zip(results.chars()) {
                            bitmaps.insert(result, joined(&bitmaps[&left], &bitmaps[&right]));
                        }
                    }
                    ["alike", originals, copies] => {
                        for (original, copy) in originals.chars().zip(copies.chars()) {
                            bitmaps.insert(copy, bitmaps[&original].clone());
                        }
                    }
                    ["kern", lefts, rights, pixels] => {
                        let by = pixels.parse::<i16>().expect("a distance") * PIXEL;
                        kerning
                            .extend(lefts.chars().flat_map(|left| rights.chars().map(move |right| (left, right, by))));
                    }
                    _ => {}
                }
            }
        }
        bitmaps.extend([' ', '\u{a0}'].map(|space| (space, Bitmap { width: SPACE, pixels: Vec::new() })));
        bitmaps.insert('\u{ad}', bitmaps[&'-'].clone());
        bitmaps.insert('\0', bitmaps[&'□'].clone());
        let new = bitmaps.iter().filter(|&(&character, _)| character == '\0' || !earlier.contains_key(&character));
        let glyphs = new.map(|(&character, bitmap)| outline(character, bitmap)).collect();
        Font {
            units_per_em: (ASCENT + DESCENT) * PIXEL,
            ascent: ASCENT * PIXEL,
            descent: DESCENT * PIXEL,
            glyphs,
            kerning,
        }
    }
}

fn read(rows: &[Vec<&str>], column: usize, top: i16) -> Bitmap {
    let width = rows[0][column].len();
    let mut pixels = Vec::new();
    for (row, y) in rows.iter().zip((i16::MIN..top).rev()) {
        assert_eq!(row[column].len(), width, "a ragged glyph in column {column} of {row:?}");
        pixels.extend(row[column].match_indices('#').map(|(x, _)| (x as i16, y)));
    }
    Bitmap { width: width as i16, pixels }
}

/// Centres `accent` one pixel above `letter`, or leaves it where it is if it hangs below the baseline.
fn accented(letter: &Bitmap, accent: &Bitmap) -> Bitmap {
    let letter_top = letter.pixels.iter().map(|&(_, y)| y + 1).max().unwrap_or(0);
    let accent_bottom = accent.pixels.iter().map(|&(_, y)| y).min().unwrap_or(0);
    let lift = if accent_bottom < 0 { 0 } else { letter_top + 1 - accent_bottom };
    let width = letter.width.max(accent.width);
    let place = |part: &Bitmap, lift| -> Vec<_> {
        part.pixels.iter().map(|&(x, y)| (x + (width - part.width) / 2, y + lift)).collect()
    };
    Bitmap { width, pixels: [place(letter, 0), place(accent, lift)].concat() }
}

/// Side by side, a pixel apart.
fn joined(left: &Bitmap, right: &Bitmap) -> Bitmap {
    let moved = right.pixels.iter().map(|&(x, y)| (x + left.width + 1, y));
    Bitmap { width: left.width + 1 + right.width, pixels: left.pixels.iter().copied().chain(moved).collect() }
}

fn outline(character: char, bitmap: &Bitmap) -> Glyph {
    let blocks = bitmap.pixels.iter().map(|&(x, y)| [x, y, x + 1, y + 1].map(|edge| edge * PIXEL)).collect();
    Glyph { character, advance: (bitmap.width + 1) * PIXEL, blocks }
}
