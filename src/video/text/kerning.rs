//! Pair kerning from a font's GPOS table, which fontdue does not read.

use ttf_parser::gpos::{PairAdjustment, PositioningSubtable};
use ttf_parser::opentype_layout::LayoutTable;
use ttf_parser::{Face, GlyphId, Tag};

/// Real fonts have a handful of each. The bounds keep a damaged one from making text slow.
const MAX_LOOKUPS: usize = 16;
const MAX_SUBTABLES: usize = 64;

pub struct Kerning<'a> {
    table: LayoutTable<'a>,
    lookups: [u16; MAX_LOOKUPS],
    count: usize,
}

impl<'a> Kerning<'a> {
    /// `None` if the font has no `kern` feature.
    pub fn new(file: &'a [u8]) -> Option<Self> {
        let table = Face::parse(file, 0).ok()?.tables().gpos?;
        let mut kerning = Self { table, lookups: [0; MAX_LOOKUPS], count: 0 };
        // Each script and language lists the feature again, mostly with the same lookups.
        let features = table.features.into_iter().filter(|feature| feature.tag == Tag::from_bytes(b"kern"));
        for lookup in features.flat_map(|feature| feature.lookup_indices).take(1024) {
            if kerning.count < MAX_LOOKUPS && !kerning.lookups[..kerning.count].contains(&lookup) {
                kerning.lookups[kerning.count] = lookup;
                kerning.count += 1;
            }
        }
        (kerning.count > 0).then_some(kerning)
    }

    /// In font units. Lookups add up, and within one the first subtable that knows the pair decides.
    pub fn between(&self, left: u16, right: u16) -> i32 {
        let lookups = self.lookups[..self.count].iter().filter_map(|&index| self.table.lookups.get(index));
        let adjustments = lookups.filter_map(|lookup| {
            lookup.subtables.into_iter().take(MAX_SUBTABLES).find_map(|subtable| match subtable {
                PositioningSubtable::Pair(pairs) => advance(&pairs, GlyphId(left), GlyphId(right)),
                _ => None,
            })
        });
        adjustments.map(i32::from).sum()
    }
}

fn advance(pairs: &PairAdjustment, left: GlyphId, right: GlyphId) -> Option<i16> {
    let index = pairs.coverage().get(left)?;
    let (first, _) = match pairs {
        PairAdjustment::Format1 { sets, .. } => sets.get(index)?.get(right)?,
        PairAdjustment::Format2 { classes, matrix, .. } => matrix.get((classes.0.get(left), classes.1.get(right)))?,
    };
    Some(first.x_advance)
}
