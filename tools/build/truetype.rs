//! Writes a TrueType font whose glyphs are made of rectangles.

/// Left, bottom, right and top, in font units.
pub type Block = [i16; 4];

pub struct Glyph {
    pub character: char,
    pub advance: i16,
    pub blocks: Vec<Block>,
}

pub struct Font {
    pub units_per_em: i16,
    pub ascent: i16,
    pub descent: i16,
    /// The first stands in for missing characters. The rest are in the order of their characters.
    pub glyphs: Vec<Glyph>,
    pub kerning: Vec<(char, char, i16)>,
}

impl Font {
    pub fn to_bytes(&self) -> Vec<u8> {
        let count = self.glyphs.len() as i16;
        let (mut outlines, mut offsets) = (Vec::new(), vec![0; 4]);
        for glyph in &self.glyphs {
            outlines.extend(outline(&glyph.blocks));
            offsets.extend((outlines.len() as u32).to_be_bytes());
        }
        let em = self.units_per_em;
        let head = [vec![1, 0, 0, 0, 0, 0, 0x5f0f, 0x3cf5, 0, em], vec![0; 8], vec![0, 0, em, em, 0, 8, 2, 1, 0]];
        let header = [vec![1, 0, self.ascent, -self.descent], vec![0; 13], vec![count]];
        let metrics: Vec<i16> =
            self.glyphs.iter().flat_map(|glyph| [glyph.advance, bounds(&glyph.blocks)[0]]).collect();
        assemble(&[
            (b"cmap", self.character_map()),
            (b"glyf", outlines),
            (b"head", words(&head.concat())),
            (b"hhea", words(&header.concat())),
            (b"hmtx", words(&metrics)),
            (b"kern", self.kerning_table()),
            (b"loca", offsets),
            (b"maxp", words(&[0, 0x5000, count])),
        ])
    }

    fn character_map(&self) -> Vec<u8> {
        let groups = self.glyphs.len() as u32 - 1;
        let mut longs = vec![1, 4, 12, 12 << 16, 16 + 12 * groups, 0, groups];
        for (index, glyph) in self.glyphs.iter().enumerate().skip(1) {
            longs.extend([glyph.character.into(), glyph.character.into(), index as u32]);
        }
        longs.into_iter().flat_map(u32::to_be_bytes).collect()
    }

    fn kerning_table(&self) -> Vec<u8> {
        let index = |c| self.glyphs.iter().position(|glyph| glyph.character == c).expect("kerned glyphs exist") as i16;
        let mut pairs: Vec<[i16; 3]> = self.kerning.iter().map(|&(a, b, by)| [index(a), index(b), by]).collect();
        pairs.sort_unstable();
        let count = pairs.len() as i16;
        words(&[vec![0, 1, 0, 14 + 6 * count, 1, count, 0, 0, 0], pairs.concat()].concat())
    }
}

fn bounds(blocks: &[Block]) -> Block {
    let union = |a: Block, b: Block| [a[0].min(b[0]), a[1].min(b[1]), a[2].max(b[2]), a[3].max(b[3])];
    blocks.iter().copied().reduce(union).unwrap_or_default()
}

fn outline(blocks: &[Block]) -> Vec<u8> {
    const ON_CURVE: u8 = 1;
    if blocks.is_empty() {
        return Vec::new();
    }
    let points: Vec<[i16; 2]> = blocks.iter().flat_map(|&[l, b, r, t]| [[l, b], [l, t], [r, t], [r, b]]).collect();
    let contour_ends: Vec<i16> = (0..blocks.len() as i16).map(|block| block * 4 + 3).collect();
    let mut bytes = words(&[&[blocks.len() as i16], bounds(blocks).as_slice(), &contour_ends, &[0]].concat());
    bytes.extend(points.iter().map(|_| ON_CURVE));
    for axis in 0..2 {
        let steps = points.iter().scan(0, |last, point| Some(point[axis] - std::mem::replace(last, point[axis])));
        bytes.extend(steps.flat_map(i16::to_be_bytes));
    }
    bytes
}

fn assemble(tables: &[(&[u8; 4], Vec<u8>)]) -> Vec<u8> {
    let mut directory = words(&[1, 0, tables.len() as i16, 0, 0, 0]);
    let mut body = Vec::new();
    for (tag, table) in tables {
        let offset = 12 + 16 * tables.len() + body.len();
        directory.extend(*tag);
        directory.extend([0, offset as u32, table.len() as u32].into_iter().flat_map(u32::to_be_bytes));
        body.extend(table);
        body.resize(body.len().next_multiple_of(4), 0);
    }
    [directory, body].concat()
}

fn words(values: &[i16]) -> Vec<u8> {
    values.iter().flat_map(|value| value.to_be_bytes()).collect()
}
