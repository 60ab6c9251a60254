//! Textures, lights, fogs and draws strips.

use fearless_simd::prelude::*;

use super::mixer::Mixer;
use super::sampler::{Addresses, Sampler};
use super::{Batch, Strip};
use crate::video::color::ONE;
use crate::video::raster::ink::{Ink, each_channel};
use crate::video::raster::triangle::Run;
use crate::video::raster::triangle::sampler::filtered;
use crate::video::raster::triangle::shade::{Dither, fogged, lit};
use crate::video::triangle::{COLOR_WEIGHT_BITS, Triangle, Vertex, WEIGHT_BITS};
use crate::video::{Color, Paint};

/// What gives the pixels of one triangle their colours.
pub struct Shader<'a> {
    run: &'a Run<'a>,
    /// Each of these is `None` where it would change nothing.
    sampler: Option<Sampler<'a>>,
    light: Option<&'a [Vertex; 3]>,
    fog: Option<Mixer>,
}

impl<'a> Shader<'a> {
    /// `None` if the triangle has a mapping, if its fog needs more than 16 bits, or if [`Sampler::new`] refuses it.
    #[inline(always)]
    pub fn new(run: &'a Run, triangle: &'a Triangle) -> Option<Self> {
        if triangle.mapping.is_some() {
            return None;
        }
        let vertices @ [a, b, c] = &triangle.vertices;
        let sampler = match run.texture {
            Some(texture) => Some(Sampler::new(texture, run.shading.filter, triangle)?),
            None => None,
        };
        let fog = Mixer::new([a.fog.into(), b.fog.into(), c.fog.into()]).filter(|fog| !fog.is_steep())?;
        let is_white = [a.color, b.color, c.color] == [[ONE as u8; 4]; 3];
        let has_fog = a.fog.max(b.fog).max(c.fog) > 0;
        Some(Self { run, sampler, light: (!is_white).then_some(vertices), fog: has_fog.then_some(fog) })
    }

    /// Draws a batch, and leaves it empty.
    #[inline(never)]
    pub fn shade<S: Simd>(&self, simd: S, batch: &mut Batch<S>, level: u32, screen: &mut [u16]) {
        simd.vectorize(
            #[inline(always)]
            || {
                let mut addresses = Addresses::default();
                if let Some(sampler) = &self.sampler {
                    sampler.address(batch, level, &mut addresses);
                }
                let (shading, paint, fog) = (self.run.shading, self.run.paint, self.fog);
                let light = self.light.map(
                    #[inline(always)]
                    |vertices| Light::new(simd, vertices),
                );
                let haze = Ink::<S::u16s>::solid(simd, shading.fog_color, Paint::PLAIN).channels;
                for (index, strip) in batch.iter().enumerate() {
                    let mut ink = Ink::<S::u16s>::solid(simd, Color::WHITE, Paint::PLAIN);
                    if let Some(quads) = addresses.of_strip(index) {
                        ink.channels = filtered::<S>(quads.texels(simd), shading.filter, quads.fractions());
                    }
                    let Strip { passed, weights, dither, offset } = *strip;
                    let dither = Dither::<S>::new(dither, shading.dithers);
                    if let Some(light) = &light {
                        ink.channels = lit(ink.channels, light.at(weights), dither);
                    }
                    if let Some(fog) = fog {
                        let fog = fog.mix::<S, false>(weights, WEIGHT_BITS).max(0).min(ONE as i16);
                        ink.channels = fogged(ink.channels, haze, fog.cast_unsigned(), dither);
                    }
                    let pixels = &mut screen[offset..offset + S::u16s::LEN];
                    let (old, passed) = (S::u16s::from_slice(simd, pixels), passed.cast_unsigned());
                    ((ink.painted(paint).color() & passed) | (old & !passed)).store_slice(pixels);
                }
                batch.clear();
            },
        );
    }
}

/// The factors of red, green and blue across a triangle. The sums wrap, but their results fit.
struct Light<S: Simd> {
    /// The first vertex's, at a whole weight.
    origins: [S::u16s; 3],
    /// From there to the second vertex, and to the third.
    rises: [[S::u16s; 3]; 2],
}

impl<S: Simd> Light<S> {
    #[inline(always)]
    fn new(simd: S, [a, b, c]: &[Vertex; 3]) -> Self {
        let a = each_channel!(|index| S::u16s::splat(simd, a.color[index].into()));
        let to_b = each_channel!(|index| S::u16s::splat(simd, b.color[index].into()) - a[index]);
        let to_c = each_channel!(|index| S::u16s::splat(simd, c.color[index].into()) - a[index]);
        Self { origins: each_channel!(|index| a[index] << COLOR_WEIGHT_BITS), rises: [to_b, to_c] }
    }

    /// By a strip's negated weights.
    #[inline(always)]
    fn at(&self, [of_b, of_c]: [S::i16s; 2]) -> [S::u16s; 3] {
        let Self { origins, rises: [to_b, to_c] } = self;
        let of_b = (-of_b).cast_unsigned() >> (WEIGHT_BITS - COLOR_WEIGHT_BITS);
        let of_c = (-of_c).cast_unsigned() >> (WEIGHT_BITS - COLOR_WEIGHT_BITS);
        each_channel!(|index| (of_b * to_b[index] + of_c * to_c[index] + origins[index]) >> COLOR_WEIGHT_BITS)
    }
}
