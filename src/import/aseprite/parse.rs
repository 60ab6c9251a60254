//! The chunks of an Aseprite file.

use std::io::Read;
use std::rc::Rc;

use flate2::read::ZlibDecoder;
use glam::IVec2;

use super::{Cel, Frame, Layer, Outcome, Sprite, Tag, Tileset};
use crate::import::picture::check_size;
use crate::video::{Rect, Slice};

const MAX_WORK: u64 = 1 << 30;
const MAX_GROUP_DEPTH: usize = 16;
const MAX_TAGS: usize = 1024;

/// Little-endian fields, one after another.
struct Fields<'a>(&'a [u8]);

impl<'a> Fields<'a> {
    fn bytes(&mut self, count: usize) -> Outcome<&'a [u8]> {
        self.0
            .split_off(..count)
            .ok_or_else(|| "the file is damaged or cut short. Save it again, or restore a backup".into())
    }

    fn array<const N: usize>(&mut self) -> Outcome<[u8; N]> {
        Ok(self.bytes(N)?.try_into().expect("N bytes were taken"))
    }

    fn byte(&mut self) -> Outcome<u8> {
        self.array().map(u8::from_le_bytes)
    }

    fn word(&mut self) -> Outcome<u16> {
        self.array().map(u16::from_le_bytes)
    }

    fn dword(&mut self) -> Outcome<u32> {
        self.array().map(u32::from_le_bytes)
    }

    fn size(&mut self) -> Outcome<IVec2> {
        Ok(IVec2::new(self.word()?.into(), self.word()?.into()))
    }

    fn long_point(&mut self) -> Outcome<IVec2> {
        let limit = IVec2::splat(1 << 20);
        Ok(IVec2::new(self.dword()?.cast_signed(), self.dword()?.cast_signed()).clamp(-limit, limit))
    }

    fn rect(&mut self) -> Outcome<Rect> {
        let (at, size) = (self.long_point()?, self.long_point()?);
        Ok(Rect::new(at.x, at.y, size.x, size.y))
    }

    fn string(&mut self) -> Outcome<String> {
        let length = self.word()?;
        Ok(String::from_utf8_lossy(self.bytes(length.into())?).into())
    }

    /// A part that starts with its own size.
    fn sized(&mut self) -> Outcome<Self> {
        let size = self.dword()?;
        self.bytes((size as usize).saturating_sub(4)).map(Fields)
    }
}

pub fn parse(file: &[u8], warn: &dyn Fn(&str)) -> Outcome<Sprite> {
    if file.get(4..6) != Some(&[0xe0, 0xa5]) {
        return Err("this is not an Aseprite file".into());
    }
    let mut file = Fields(file);
    let mut header = Fields(&file.bytes(128)?[6..]);
    let (frames, size, depth, flags) = (header.word()?, header.size()?, header.word()?, header.dword()?);
    let usual_milliseconds = header.word()?;
    header.bytes(8)?;
    let transparent_index = header.byte()?;
    header.bytes(5)?;
    let [pixel_width, pixel_height] = header.array()?;
    if pixel_width != pixel_height && pixel_width.min(pixel_height) > 0 {
        warn("its pixels are not square, and are drawn as if they were. Use scale_x or scale_y");
    }
    if frames == 0 || size.min_element() == 0 || !matches!(depth, 8 | 16 | 32) {
        return Err("the file is damaged: its header makes no sense".into());
    }
    check_size(size.x as u32, size.y as u32)?;
    let pixel_bytes = usize::from(depth / 8);
    let mut sprite = Sprite {
        size,
        pixel_bytes,
        transparent_index,
        usual_milliseconds,
        composes_groups: flags & 2 != 0,
        ..Sprite::default()
    };
    sprite.spend(u64::from(frames) * size.as_u64vec2().element_product())?;
    let mut has_new_palette = false;
    for _ in 0..frames {
        let mut frame = file.sized()?;
        let (magic, old_count, milliseconds, _, count) =
            (frame.word()?, frame.word()?, frame.word()?, frame.word()?, frame.dword()?);
        if magic != 0xf1fa {
            return Err(format!("the file is damaged: frame {} has no header", sprite.frames.len() + 1));
        }
        let palette =
            sprite.frames.last().map_or_else(|| Rc::new(vec![[0, 0, 0, 255]; 256]), |last| last.palette.clone());
        sprite.frames.push(Frame { milliseconds, palette, cels: Default::default() });
        for _ in 0..if count == 0 { old_count.into() } else { count } {
            let mut chunk = frame.sized()?;
            match chunk.word()? {
                kind @ (0x0004 | 0x0011) if !has_new_palette => sprite.old_palette(chunk, kind == 0x0011)?,
                0x2019 => (has_new_palette, ()) = (true, sprite.palette(chunk)?),
                0x2004 => sprite.layer(chunk, flags & 1 != 0)?,
                0x2005 => sprite.cel(chunk)?,
                0x2018 => sprite.tags(chunk, frames, warn)?,
                0x2022 => sprite.slice(chunk)?,
                0x2023 => sprite.tileset(chunk)?,
                0x2007 if chunk.word()? == 2 => warn("its colour profile is not applied. Convert it to sRGB"),
                0x2020 if chunk.dword()? & 0b101 != 0 => warn("its user data is not imported"),
                _ => {}
            }
        }
    }
    Ok(sprite)
}

impl Sprite {
    pub(super) fn spend(&self, work: u64) -> Outcome<()> {
        self.work.set(self.work.get().saturating_add(work));
        if self.work.get() > MAX_WORK {
            return Err(format!(
                "its frames and layers come to more than {MAX_WORK} pixels. Use fewer, or a smaller canvas"
            ));
        }
        Ok(())
    }

    /// Exactly `pixels` of `each` bytes.
    pub(super) fn unpack(&self, packed: &[u8], pixels: u64, each: usize) -> Outcome<Vec<u8>> {
        if pixels > crate::import::picture::MAX_PIXELS {
            return Err(format!("a cel or tileset has {pixels} pixels, which is too many"));
        }
        self.spend(pixels)?;
        let (mut bytes, size) = (Vec::new(), pixels * each as u64);
        match ZlibDecoder::new(packed).take(size).read_to_end(&mut bytes) {
            Ok(count) if count as u64 == size => Ok(bytes),
            _ => Err("the file is damaged: its pixels cannot be unpacked".into()),
        }
    }

    fn set_color(&mut self, index: usize, color: [u8; 4]) {
        let palette = &mut self.frames.last_mut().expect("chunks are inside a frame").palette;
        Rc::make_mut(palette).get_mut(index).into_iter().for_each(|entry| *entry = color);
    }

    fn old_palette(&mut self, mut chunk: Fields, six_bits: bool) -> Outcome<()> {
        let mut index = 0;
        for _ in 0..chunk.word()? {
            index += usize::from(chunk.byte()?);
            // A count of 0 means 256.
            for _ in 0..=chunk.byte()?.wrapping_sub(1) {
                let [red, green, blue] =
                    chunk.array()?.map(|level| if six_bits { level << 2 | level >> 4 } else { level });
                self.set_color(index, [red, green, blue, 255]);
                index += 1;
            }
        }
        Ok(())
    }

    fn palette(&mut self, mut chunk: Fields) -> Outcome<()> {
        let (_, first, last, _) = (chunk.dword()?, chunk.dword()?, chunk.dword()?, chunk.bytes(8)?);
        for index in first..=last {
            let (flags, color) = (chunk.word()?, chunk.array()?);
            self.set_color(index as usize, color);
            if flags & 1 != 0 {
                chunk.string()?;
            }
        }
        Ok(())
    }

    fn layer(&mut self, mut chunk: Fields, has_opacity: bool) -> Outcome<()> {
        const VISIBLE: u16 = 1;
        const BACKGROUND: u16 = 8;
        const REFERENCE: u16 = 64;
        let (flags, kind, depth, _) = (chunk.word()?, chunk.word()?, usize::from(chunk.word()?), chunk.size()?);
        let (blend, opacity, _, name) = (chunk.word()?, chunk.byte()?, chunk.bytes(3)?, chunk.string()?);
        if blend > super::blend::LAST_MODE || kind > 2 {
            return Err(format!("the layer \"{name}\" is of a kind, or has a blend mode, from a later Aseprite"));
        }
        let last = self.layers.len().checked_sub(1);
        let mut ancestors: Vec<usize> = std::iter::successors(last, |&index| self.layers[index].parent).collect();
        ancestors.reverse();
        let parent = depth
            .checked_sub(1)
            .map(|level| ancestors.get(level).copied().filter(|&index| self.layers[index].is_group));
        if parent == Some(None) || depth > MAX_GROUP_DEPTH || self.layers.len() > u16::MAX.into() {
            return Err(format!("the layer \"{name}\" is in no group, or groups nest over {MAX_GROUP_DEPTH} deep"));
        }
        self.layers.push(Layer {
            name,
            visible: flags & (VISIBLE | REFERENCE) == VISIBLE,
            is_group: kind == 1,
            is_background: flags & BACKGROUND != 0,
            parent: parent.flatten(),
            blend,
            opacity: if has_opacity { opacity } else { 255 },
            tileset: (kind == 2).then(|| chunk.dword()).transpose()?,
        });
        Ok(())
    }

    fn cel(&mut self, mut chunk: Fields) -> Outcome<()> {
        let layer = usize::from(chunk.word()?);
        let at = IVec2::new(chunk.word()?.cast_signed().into(), chunk.word()?.cast_signed().into());
        let (opacity, kind, z_index, _) = (chunk.byte()?, chunk.word()?, chunk.word()?.cast_signed(), chunk.bytes(5)?);
        let cel = match kind {
            1 => {
                let original = self.frames.get(usize::from(chunk.word()?)).and_then(|frame| frame.cels.get(&layer));
                Cel {
                    at,
                    opacity,
                    z_index,
                    ..original.ok_or("the file is damaged: a cel links to one that is missing")?.clone()
                }
            }
            0 | 2 | 3 => {
                let size = chunk.size()?;
                let mut tile_format = None;
                if kind == 3 {
                    let bytes = usize::from(chunk.word()? / 8).clamp(1, 4);
                    tile_format = Some((bytes, [chunk.dword()?, chunk.dword()?, chunk.dword()?, chunk.dword()?]));
                    chunk.bytes(10)?;
                }
                Cel { at, opacity, z_index, size, data: chunk.0.into(), is_compressed: kind != 0, tile_format }
            }
            _ => return Err("it has a kind of cel from a later Aseprite".into()),
        };
        if layer >= self.layers.len() {
            return Err("the file is damaged: a cel is on a layer that is missing".into());
        }
        self.frames.last_mut().expect("chunks are inside a frame").cels.insert(layer, cel);
        Ok(())
    }

    fn tags(&mut self, mut chunk: Fields, frames: u16, warn: &dyn Fn(&str)) -> Outcome<()> {
        let (count, _) = (chunk.word()?, chunk.bytes(8)?);
        for _ in 0..count {
            let (from, to, direction, repeats, _) =
                (chunk.word()?, chunk.word()?, chunk.byte()?, chunk.word()?, chunk.bytes(10)?);
            let (name, to) = (chunk.string()?, to.min(frames - 1));
            if from > to || self.tags.len() == MAX_TAGS || self.tags.iter().any(|tag| tag.name == name) {
                warn(&format!(
                    "the tag \"{name}\" is left out: it has no frames, or its name is taken, or there are too many"
                ));
                continue;
            }
            let frames = from.into()..=to.into();
            self.tags.push(Tag { name, frames, reversed: direction & 1 != 0, ping_pong: direction & 2 != 0, repeats });
        }
        Ok(())
    }

    fn slice(&mut self, mut chunk: Fields) -> Outcome<()> {
        let (count, flags, _, name) = (chunk.dword()?, chunk.dword()?, chunk.dword()?, chunk.string()?);
        let key = |_| {
            let (from_frame, bounds) = (chunk.dword()?, chunk.rect()?);
            let center = (flags & 1 != 0).then(|| chunk.rect()).transpose()?;
            Ok(Slice { from_frame, bounds, center, pivot: (flags & 2 != 0).then(|| chunk.long_point()).transpose()? })
        };
        self.slices.insert(name, (0..count).map(key).collect::<Outcome<_>>()?);
        Ok(())
    }

    fn tileset(&mut self, mut chunk: Fields) -> Outcome<()> {
        let (id, flags, count, tile_size) = (chunk.dword()?, chunk.dword()?, chunk.dword()?, chunk.size()?);
        let (_, name) = (chunk.bytes(16)?, chunk.string()?);
        if flags & 2 == 0 {
            return Err(format!("the tileset \"{name}\" is in another file. Embed it"));
        }
        chunk.bytes(if flags & 1 == 0 { 4 } else { 12 })?;
        let pixels = u64::from(count) * tile_size.as_u64vec2().element_product();
        // Unlike a cel, it stays in memory.
        self.spend(pixels.saturating_mul(16))?;
        let pixels = self.unpack(chunk.0, pixels, self.pixel_bytes)?;
        self.tilesets.insert(id, Tileset { tile_size, pixels });
        Ok(())
    }
}
