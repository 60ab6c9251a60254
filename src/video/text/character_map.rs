//! The size of a font's `cmap`. Loading walks every character in it, and one damaged range can hold billions.

use ttf_parser::{Face, Tag};

/// All of Unicode, in each of a few subtables.
const MOST_CHARACTERS: u64 = 4 * 0x11_0000;

/// The formats of subtable whose ranges have 32 bits.
const WIDE_FORMATS: [u32; 2] = [12, 13];

fn word(bytes: &[u8], at: usize) -> Option<u32> {
    Some(u32::from_be_bytes(*bytes.get(at..)?.first_chunk()?))
}

fn width_of_ranges(subtable: &[u8]) -> Option<u64> {
    let count =
        word(subtable, 12).filter(|_| word(subtable, 0).is_some_and(|it| WIDE_FORMATS.contains(&(it >> 16))))?;
    let ranges = subtable.get(16..)?.get(..(count as usize).checked_mul(12)?)?.chunks(12);
    Some(ranges.filter_map(|range| word(range, 4)?.checked_sub(word(range, 0)?)).map(|last| u64::from(last) + 1).sum())
}

/// Counted once for each subtable that has them. `None` if they are more than any whole font has.
pub fn mapped_characters(face: &Face) -> Option<u64> {
    let table = face.raw_face().table(Tag::from_bytes(b"cmap")).unwrap_or_default();
    let mut characters = 0;
    for (index, subtable) in face.tables().cmap.iter().flat_map(|cmap| cmap.subtables).enumerate() {
        let bytes = table.get(word(table, 8 + 8 * index)? as usize..).unwrap_or_default();
        match width_of_ranges(bytes) {
            Some(width) => characters += width,
            None => subtable.codepoints(|_| characters += 1),
        }
        if characters > MOST_CHARACTERS {
            return None;
        }
    }
    Some(characters)
}
