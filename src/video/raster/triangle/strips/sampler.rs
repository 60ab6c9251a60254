//! Finds and reads the texels of strips.

use arrayvec::ArrayVec;
use fearless_simd::{prelude::*, u16x8, u32x4, u64x2};

use super::mixer::Mixer;
use super::{BATCH, Batch};
use crate::video::Filter;
use crate::video::raster::triangle::Quads;
use crate::video::raster::triangle::sampler::{Addresser, WHOLE};
use crate::video::raster::triangle::words::Words;
use crate::video::triangle::{SUBTEXEL_BITS, Triangle, WEIGHT_BITS};

/// A mix of texels has 31 bits, and a strip keeps those above this many.
const DROPPED_BITS: u32 = 16;

/// How a texture lies on a triangle.
pub struct Sampler<'a> {
    texture: &'a Quads,
    filter: Filter,
    repeats: [bool; 2],
    uv: [Mixer; 2],
    /// How many of the bits that are kept are below a sixteenth of a texel.
    fine_bits: u32,
}

/// Where the texels of a batch are.
pub struct Addresses<'a, S: Simd> {
    /// From the start of a level.
    words: &'a [u32],
    strips: ArrayVec<Address<S>, BATCH>,
}

/// Where those of one strip are.
struct Address<S: Simd> {
    /// None is past the last word but one.
    indices: [S::u32s; 2],
    fractions: [S::u16s; 2],
}

/// The quads of one strip.
pub struct StripQuads<'a, S: Simd> {
    words: &'a [u32],
    address: &'a Address<S>,
}

impl<'a> Sampler<'a> {
    /// `None` if the triangle has too many texels for 16 bits, or they take a division to wrap.
    #[inline(always)]
    pub fn new(texture: &'a Quads, filter: Filter, triangle: &Triangle) -> Option<Self> {
        let Triangle { vertices: [a, b, c], repeats, fraction_bits, .. } = triangle;
        let fine_bits = (WEIGHT_BITS + u32::from(*fraction_bits) - SUBTEXEL_BITS).checked_sub(DROPPED_BITS)?;
        let along = |axis: usize| {
            let mixer = Mixer::new([a.uv[axis].into(), b.uv[axis].into(), c.uv[axis].into()]);
            mixer.filter(|_| !texture.divides(axis, repeats[axis]))
        };
        Some(Self { texture, filter, repeats: *repeats, uv: [along(0)?, along(1)?], fine_bits })
    }

    #[inline(always)]
    pub fn address<S: Simd>(&self, batch: &Batch<S>, level: u32, out: &mut Addresses<'a, S>) {
        let addresser = Addresser::new(self.texture, self.filter, self.repeats, level);
        match (self.uv[0].is_steep() || self.uv[1].is_steep(), self.repeats == [true; 2]) {
            (false, true) => self.address_each::<S, false, false>(batch, addresser, out),
            (true, true) => self.address_each::<S, true, false>(batch, addresser, out),
            (_, false) => self.address_each::<S, true, true>(batch, addresser, out),
        }
    }

    /// The steps are those of [`Addresser::address`], in half the bits.
    #[inline(always)]
    fn address_each<S: Simd, const MAY_BE_STEEP: bool, const CLAMPS: bool>(
        &self,
        batch: &Batch<S>,
        Addresser { axes: [across, down], level, offset, stride, start, .. }: Addresser,
        out: &mut Addresses<'a, S>,
    ) {
        out.words = &self.texture.colors[start as usize..];
        out.strips.clear();
        let last = u32::try_from(out.words.len().checked_sub(2).expect("a level has a quad")).unwrap_or(u32::MAX);
        let (shift, [along_u, along_v]) = ((self.fine_bits + level).min(u16::BITS - 1), self.uv);
        let narrow = |limit: i32| limit.min(u16::MAX.into()) as u16;
        for strip in batch {
            let u = along_u.mix::<S, MAY_BE_STEEP>(strip.weights, DROPPED_BITS).cast_unsigned();
            let v = along_v.mix::<S, MAY_BE_STEEP>(strip.weights, DROPPED_BITS).cast_unsigned();
            let mut u = ((u >> shift) & across.mask as u16) + offset as u16;
            let mut v = ((v >> shift) & down.mask as u16) + offset as u16;
            if CLAMPS {
                u = u.max(narrow(across.least)).min(narrow(across.most));
                v = v.max(narrow(down.least)).min(narrow(down.most));
            }
            let steps = S::i32s::splat(u.token(), bytemuck::cast([1, stride as i16])).bitcast::<S::i16s>();
            let (low, high) = (u >> SUBTEXEL_BITS).cast_signed().interleave((v >> SUBTEXEL_BITS).cast_signed());
            let (low, high) = (low.pairwise_dot_product(steps), high.pairwise_dot_product(steps));
            let address = Address {
                indices: [low.cast_unsigned().min(last), high.cast_unsigned().min(last)],
                fractions: [u & (WHOLE - 1) as u16, v & (WHOLE - 1) as u16],
            };
            // `push` would keep a copy for its panic, and in a browser that copy is a tenth of shading.
            assert!(out.strips.try_push(address).is_ok(), "there is room for a whole batch");
        }
    }
}

impl<S: Simd> Default for Addresses<'_, S> {
    #[inline(always)]
    fn default() -> Self {
        Self { words: &[], strips: ArrayVec::new() }
    }
}

impl<S: Simd> Addresses<'_, S> {
    /// `None` if the batch has no texture.
    #[inline(always)]
    pub fn of_strip(&self, index: usize) -> Option<StripQuads<'_, S>> {
        Some(StripQuads { words: self.words, address: self.strips.get(index)? })
    }
}

impl<S: Simd> StripQuads<'_, S> {
    /// Across each quad, and down it.
    #[inline(always)]
    pub fn fractions(&self) -> [S::u16s; 2] {
        self.address.fractions
    }

    #[inline(always)]
    fn quad(&self, lane: usize) -> u64 {
        let index = self.address.indices[lane / S::u32s::LEN].as_slice()[lane % S::u32s::LEN] as usize;
        #[expect(unsafe_code, reason = "a check of each lane is a large part of texturing")]
        // SAFETY: `address_each` has brought each index to the length of `words` less 2, or lower.
        let quad = unsafe { self.words.as_ptr().add(index).cast::<u64>().read_unaligned() };
        quad
    }

    /// The four texels of each lane's quad, column by column.
    #[inline(always)]
    pub fn texels(&self, simd: S) -> [S::u16s; 4] {
        if S::u16s::LEN == 8 {
            return self.texels_by_zipping(simd);
        }
        let half = S::u32s::LEN;
        let (a, b) = (self.every_other_quad(simd, 0), self.every_other_quad(simd, half));
        let (c, d) = (self.every_other_quad(simd, 1), self.every_other_quad(simd, half + 1));
        let [left, right] = Words::<S>::unzipped([a, b, c, d]);
        [left.lows(), left.highs(), right.lows(), right.highs()]
    }

    #[inline(always)]
    fn every_other_quad(&self, simd: S, first: usize) -> S::u32s {
        let quads = S::u64s::from_fn(
            simd,
            #[inline(always)]
            |lane| self.quad(first + 2 * lane),
        );
        quads.bitcast()
    }

    /// In vectors of 128 bits each zip is one instruction, and three rounds of them turn eight quads on their side.
    #[inline(always)]
    fn texels_by_zipping(&self, simd: S) -> [S::u16s; 4] {
        let (a, b) = self.zipped_quads(simd, 0).interleave(self.zipped_quads(simd, 2));
        let (c, d) = self.zipped_quads(simd, 4).interleave(self.zipped_quads(simd, 6));
        let (first, second) = a.bitcast::<u64x2<S>>().interleave(c.bitcast::<u64x2<S>>());
        let (third, fourth) = b.bitcast::<u64x2<S>>().interleave(d.bitcast::<u64x2<S>>());
        let native = S::u16s::block_splat;
        [native(first.bitcast()), native(second.bitcast()), native(third.bitcast()), native(fourth.bitcast())]
    }

    /// Those of a lane and of the next.
    #[inline(always)]
    fn zipped_quads(&self, simd: S, lane: usize) -> u32x4<S> {
        let one = u64x2::load_array(simd, [self.quad(lane), 0]).bitcast::<u16x8<S>>();
        one.zip_low(u64x2::load_array(simd, [self.quad(lane + 1), 0]).bitcast::<u16x8<S>>()).bitcast()
    }
}
