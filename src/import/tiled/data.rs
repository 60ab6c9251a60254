//! The numbers of a tile layer, in every encoding. They are handed over one at a time, and never all held.

use std::io::{BufReader, Read};

use base64::Engine;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};

use super::tree::Element;
use crate::import::Result;
use crate::map::{Cell, CellFlags};
use crate::wording::shortened;

pub const TILE_MASK: u32 = (1 << 28) - 1;

/// Splits one of Tiled's global tile ids. Only on a hexagonal map does its fourth bit mean anything.
pub fn cell(gid: u32, hexagonal: bool) -> Cell {
    let flags = [CellFlags::FLIP_X, CellFlags::FLIP_Y, CellFlags::TRANSPOSE, CellFlags::TURN_120];
    let set =
        flags.into_iter().zip((28..32).rev()).take(3 + usize::from(hexagonal)).filter(|(_, bit)| gid >> bit & 1 != 0);
    match gid & TILE_MASK {
        0 => Cell::default(),
        tile => Cell { tile, flags: set.map(|(flag, _)| flag).collect() },
    }
}

#[derive(Clone, Copy)]
pub enum Encoding {
    /// CSV, a JSON array, or a `<tile>` for each cell.
    Plain,
    Base64,
    Gzip,
    Zlib,
    Zstd,
}

impl Encoding {
    /// XML states it on the data, and JSON on the layer.
    pub fn of(layer: Element, data: Element) -> Result<Self> {
        let stated = if data.text("encoding").is_some() { data } else { layer };
        let compressions = [("none", Self::Base64), ("gzip", Self::Gzip), ("zlib", Self::Zlib), ("zstd", Self::Zstd)];
        let is_base64 = stated.choice("encoding", &[("csv", false), ("xml", false), ("base64", true)])?;
        if is_base64 { stated.choice("compression", &compressions) } else { Ok(Self::Plain) }
    }
}

/// Calls `visit` with exactly `count` global ids.
pub fn for_each_gid(
    data: Element,
    encoding: Encoding,
    count: u64,
    mut visit: impl FnMut(u32) -> Result<()>,
) -> Result<()> {
    let mut seen = 0;
    let mut counted = |gid| {
        seen += 1;
        if seen > count {
            return Err(data
                .error(format_args!("there is data for more than the {count} cells that its width and height make")));
        }
        visit(gid)
    };
    match encoding {
        Encoding::Plain if data.child("tile").is_some() => {
            data.children("tile").try_for_each(|tile| counted(tile.integer("gid", 0..=u32::MAX)?.unwrap_or(0)))?;
        }
        Encoding::Plain => read_csv(data, &mut counted)?,
        _ => read_base64(data, encoding, &mut counted)?,
    }
    if seen < count {
        return Err(data.error(format_args!("there is data for {seen} cells, and its width and height make {count}")));
    }
    Ok(())
}

/// A line may end in a comma or not. Some programs write ids with the top bit set as negative numbers.
fn read_csv(data: Element, visit: &mut impl FnMut(u32) -> Result<()>) -> Result<()> {
    let lines = data.content().lines().map(|line| line.trim().trim_start_matches(',').trim_end_matches(','));
    lines.filter(|line| !line.is_empty()).flat_map(|line| line.split(',')).map(str::trim).try_for_each(|word| {
        let gid = word
            .parse()
            .ok()
            .or_else(|| word.parse::<i32>().ok().filter(|&gid| gid < -(1 << 20)).map(i32::cast_unsigned));
        let whole = || word.strip_suffix(".0")?.parse().ok();
        let problem = || {
            data.error_at(
                word,
                format_args!("\"{}\" is not a tile number. Separate them by commas, with 0 for none", shortened(word)),
            )
        };
        visit(gid.or_else(whole).ok_or_else(problem)?)
    })
}

fn read_base64(data: Element, encoding: Encoding, visit: &mut impl FnMut(u32) -> Result<()>) -> Result<()> {
    let damaged = |error: &dyn std::fmt::Display| data.error(format_args!("the tile data is damaged: {error}"));
    let config = GeneralPurposeConfig::new().with_decode_padding_mode(DecodePaddingMode::Indifferent);
    let digits: Vec<u8> = data.content().bytes().filter(|byte| !byte.is_ascii_whitespace()).collect();
    let packed =
        GeneralPurpose::new(&base64::alphabet::STANDARD, config).decode(digits).map_err(|error| damaged(&error))?;
    let packed = packed.as_slice();
    let stream: Box<dyn Read> = match encoding {
        Encoding::Gzip => Box::new(flate2::read::GzDecoder::new(packed)),
        Encoding::Zlib => Box::new(flate2::read::ZlibDecoder::new(packed)),
        Encoding::Zstd => Box::new(ruzstd::decoding::StreamingDecoder::new(packed).map_err(|error| damaged(&error))?),
        _ => Box::new(packed),
    };
    let (mut stream, mut block) = (BufReader::new(stream), Vec::new());
    loop {
        block.clear();
        stream.by_ref().take(1 << 16).read_to_end(&mut block).map_err(|error| damaged(&error))?;
        match block.as_chunks() {
            ([], []) => return Ok(()),
            (gids, []) => gids.iter().try_for_each(|&gid| visit(u32::from_le_bytes(gid)))?,
            _ => return Err(damaged(&"it ends in the middle of a cell")),
        }
    }
}
