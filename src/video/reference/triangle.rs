//! The definition of a triangle's pixels.

use std::ops::Range;
use std::rc::Rc;

use glam::{IVec2, Vec3};

use super::{Effect, Ink, Pixel, blended, texel, times};
use crate::video::color::{CHANNEL_MAX, Color, ONE, Texel};
use crate::video::command::{Command, TextureId};
use crate::video::light::DITHER;
use crate::video::mapping::{Footprint, LEAST_DIVISOR, MOST_REPEATS, Mapping};
use crate::video::triangle::{
    COLOR_WEIGHT_BITS, Planes, SUBPIXEL_BITS, SUBTEXEL_BITS, Shading, Triangle, Vertex, WEIGHT_BITS,
};
use crate::video::{Blend, DisplayList, Paint, Rect, Texture, Wrap};

const WHOLE: i32 = 1 << SUBTEXEL_BITS;

/// One triangle, with all that it names.
struct Painter<'a> {
    list: &'a DisplayList,
    triangle: &'a Triangle,
    planes: Planes,
    mapping: Option<&'a Mapping>,
    shading: Shading,
    paint: Paint,
    /// The texture under a palette, which has mipmaps of its own.
    recolored: Option<Rc<Texture>>,
}

fn stored(list: &DisplayList, id: TextureId) -> &Texture {
    &list.images.get(id.image).frames[id.frame as usize]
}

pub(super) fn effects<'a>(
    list: &'a DisplayList,
    command: &Command,
    range: Range<usize>,
    shading: Shading,
) -> Vec<(Rect, Effect<'a>)> {
    let recolored = shading.texture.filter(|_| shading.filter.has_mipmaps()).and_then(|id| {
        let swaps = list.palettes.get(list.images.all()[usize::from(id.image)].1);
        (!swaps.is_empty()).then(|| Rc::new(stored(list, id).recolored(&swaps.into())))
    });
    let effect = |triangle: &'a Triangle| -> (Rect, Effect<'a>) {
        let mapping = triangle.mapping.map(|index| &list.triangles.mappings[index as usize]);
        let painter = Painter {
            list,
            triangle,
            planes: triangle.planes(),
            mapping,
            shading,
            paint: command.paint,
            recolored: recolored.clone(),
        };
        (triangle.pixels().intersection(command.bounds.rect()), Box::new(move |at, pixel| painter.paint(at, pixel)))
    };
    list.triangles.all[range].iter().map(effect).collect()
}

impl Painter<'_> {
    fn covers(&self, at: IVec2) -> bool {
        let [a, b, c] = &self.triangle.vertices;
        let center = (at << SUBPIXEL_BITS) + (1 << SUBPIXEL_BITS) / 2;
        [(a, b), (b, c), (c, a)].into_iter().all(|(from, to)| {
            let edge = (to.at - from.at).as_i64vec2();
            let side = edge.perp_dot((center - from.at).as_i64vec2());
            let is_top_or_left = (edge.y == 0 && edge.x > 0) || edge.y < 0;
            side > 0 || (side == 0 && is_top_or_left)
        })
    }

    fn total(&self, at: IVec2) -> i64 {
        i64::from(self.planes.total.at(at.x, at.y)).max(1)
    }

    /// Of the three vertices, shifted left by `bits`.
    fn mix(&self, at: IVec2, bits: u32, value: impl Fn(&Vertex) -> i64) -> i64 {
        let ([a, b, c], total) = (&self.triangle.vertices, self.total(at));
        let of_b = i64::from(self.planes.parts[0].at(at.x, at.y)).clamp(0, total);
        let of_c = i64::from(self.planes.parts[1].at(at.x, at.y)).clamp(0, total - of_b);
        let [of_b, of_c] = [of_b, of_c].map(|part| (part << bits) / total);
        ((1 << bits) - of_b - of_c) * value(a) + of_b * value(b) + of_c * value(c)
    }

    fn paint(&self, at: IVec2, pixel: &mut Pixel) {
        let (shading, nearness) = (self.shading, self.total(at) >> self.planes.spare_bits);
        if !self.covers(at) || (shading.tests_depth && nearness <= pixel.nearness) {
            return;
        }
        let texel = shading.texture.map_or(Ink::of(Texel::opaque(Color::WHITE)), |texture| self.sample(texture, at));
        let texel = if shading.is_cutout { cut_out(texel) } else { texel };
        let factor = |index: usize| {
            (self.mix(at, COLOR_WEIGHT_BITS, |vertex| vertex.color[index].into()) >> COLOR_WEIGHT_BITS) as u16
        };
        let bias = |rows_down: i32| {
            if shading.dithers { DITHER[(at.y + rows_down) as usize % 4][at.x as usize % 4] } else { ONE / 2 }
        };

        let fog = self.fog(at);
        let channels = [0, 1, 2].map(|index| {
            let lit = (texel.channels[index] * factor(index) + bias(0)) / ONE;
            let haze = times(shading.fog_color.channels()[index], texel.alpha);
            (lit * (ONE - fog) + haze * fog + bias(2)) / ONE
        });
        let alpha = if self.paint.blend == Blend::Alpha { texel.alpha } else { times(texel.alpha, ONE - fog) };
        let ink = Ink { channels, alpha }.times(factor(3)).painted(self.paint);
        pixel.color = blended(ink, pixel.color, self.paint.blend);
        if shading.tests_depth && self.paint.blend == Blend::Alpha && ink.alpha == ONE {
            pixel.nearness = nearness;
        }
    }

    fn fog(&self, at: IVec2) -> u16 {
        let fog = match self.mapping {
            _ if self.triangle.vertices.iter().all(|vertex| vertex.fog <= 0) => 0,
            Some(mapping) => (mapped(mapping, mapping.fog, at) * f32::from(ONE)) as i64,
            None => self.mix(at, WEIGHT_BITS, |vertex| vertex.fog.into()) >> WEIGHT_BITS,
        };
        fog.clamp(0, ONE.into()) as u16
    }

    /// Along one axis of a texture of that `size`, in sixteenths of a texel.
    fn subtexel(&self, at: IVec2, axis: usize, size: i32) -> i32 {
        let Some(mapping) = self.mapping else {
            let shift = WEIGHT_BITS + u32::from(self.triangle.fraction_bits) - SUBTEXEL_BITS;
            let fine = (self.mix(at, WEIGHT_BITS, |vertex| vertex.uv[axis].into()) >> shift) as i32;
            return if self.triangle.repeats[axis] { fine % (size * WHOLE) } else { fine };
        };
        let sizes = mapped(mapping, mapping.uv[axis], at);
        let within = match mapping.wrap[axis] {
            Wrap::Clamp => sizes.clamp(0.0, 1.0),
            Wrap::Mirror => (sizes - (sizes * 0.5 + 0.5).floor() * 2.0).abs(),
            Wrap::Repeat | Wrap::AsNeeded => sizes - sizes.floor(),
        };
        ((within * (size * WHOLE) as f32) as i32).min(size * WHOLE - 1)
    }

    fn sample(&self, id: TextureId, at: IVec2) -> Ink {
        let texture = self.recolored.as_deref().unwrap_or(stored(self.list, id));
        let footprint = || match self.mapping {
            Some(mapping) => Footprint::of_mapping(mapping, texture.size()),
            None => Footprint::of_triangle(self.triangle, &self.planes),
        };
        let level = if self.shading.filter.has_mipmaps() {
            footprint().level(Footprint::patch(self.triangle, at)).min(texture.mipmaps().len() as u32)
        } else {
            0
        };
        let mipmap = level.checked_sub(1).map(|index| &texture.mipmaps()[index as usize]);
        let size = mipmap.map_or(texture.size(), |mipmap| mipmap.size);
        let fetch = |texel_at: IVec2| {
            let within = IVec2::select(
                self.triangle.repeats.into(),
                texel_at.rem_euclid(size),
                texel_at.clamp(IVec2::ZERO, size - 1),
            );
            let Some(mipmap) = mipmap else { return texel(self.list, id, within) };
            let (color, alpha) = mipmap.texels[(within.y * size.x + within.x) as usize];
            Ink { channels: color.channels(), alpha: alpha.into() }
        };

        let fine = IVec2::from([0, 1].map(|axis| self.subtexel(at, axis, texture.size()[axis]))) >> level;
        if self.shading.filter.is_sharp(level) {
            return fetch(fine / WHOLE);
        }
        let (first, past) = ((fine - WHOLE / 2) >> SUBTEXEL_BITS, (fine - WHOLE / 2) & (WHOLE - 1));
        let four = [IVec2::ZERO, IVec2::X, IVec2::Y, IVec2::ONE]
            .map(|step| (fetch(first + step), (WHOLE - (step * WHOLE - past).abs()).element_product() as u16));
        let mean = |value: &dyn Fn(Ink) -> u16| {
            (four.iter().map(|&(ink, weight)| value(ink) * weight).sum::<u16>() + 128) / 256
        };
        Ink { channels: [0, 1, 2].map(|index| mean(&|ink| ink.channels[index])), alpha: mean(&|ink| ink.alpha) }
    }
}

fn mapped(mapping: &Mapping, plane: Vec3, at: IVec2) -> f32 {
    let value = |plane: Vec3| at.x as f32 * plane.x + at.y as f32 * plane.y + plane.z;
    (value(plane) / value(mapping.divisor).max(LEAST_DIVISOR)).clamp(-MOST_REPEATS, MOST_REPEATS)
}

/// A texel that is kept gets back the brightness that premultiplying took, by a parabola that is close to one over its
/// alpha.
fn cut_out(texel: Ink) -> Ink {
    let lack = ONE - texel.alpha;
    if lack > ONE / 2 {
        return Ink::of(Texel::CLEAR);
    }
    let restored = ONE + lack + 2 * lack * lack / ONE;
    Ink { channels: [0, 1, 2].map(|index| times(texel.channels[index], restored).min(CHANNEL_MAX[index])), alpha: ONE }
}
