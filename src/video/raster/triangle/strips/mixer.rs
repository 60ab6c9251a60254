//! Mixes a value of three vertices, by products of 16-bit pairs. Those cost a quarter of what 32-bit products do.

use fearless_simd::prelude::*;

use crate::video::triangle::WEIGHT_BITS;

#[derive(Clone, Copy)]
pub struct Mixer {
    /// The first vertex's value, at a whole weight.
    origin: i32,
    /// From there to the second vertex and to the third, as far as 16 bits go.
    falls: i32,
    /// What is left of each.
    rests: i32,
}

impl Mixer {
    /// `None` if a fall is more than twice what 16 bits hold.
    #[inline(always)]
    pub fn new([a, b, c]: [i32; 3]) -> Option<Self> {
        let split = |fall: i32| {
            let most = fall.clamp(i16::MIN.into(), i16::MAX.into());
            Some((most as i16, i16::try_from(fall - most).ok()?))
        };
        let (to_b, to_c) = (split(a - b)?, split(a - c)?);
        let (falls, rests) = (bytemuck::cast([to_b.0, to_c.0]), bytemuck::cast([to_b.1, to_c.1]));
        Some(Self { origin: a << WEIGHT_BITS, falls, rests })
    }

    /// Whether it takes a second product.
    #[inline(always)]
    pub fn is_steep(self) -> bool {
        self.rests != 0
    }

    /// By a strip's negated weights, and shifted right by `bits`.
    #[inline(always)]
    pub fn mix<S: Simd, const MAY_BE_STEEP: bool>(self, [of_b, of_c]: [S::i16s; 2], bits: u32) -> S::i16s {
        let (simd, (first, second)) = (of_b.token(), of_b.interleave(of_c));
        let falls = S::i32s::splat(simd, self.falls).bitcast::<S::i16s>();
        let (mut low, mut high) = (first.pairwise_dot_product(falls), second.pairwise_dot_product(falls));
        if MAY_BE_STEEP {
            let rests = S::i32s::splat(simd, self.rests).bitcast::<S::i16s>();
            (low, high) = (low + first.pairwise_dot_product(rests), high + second.pairwise_dot_product(rests));
        }
        ((low + self.origin) >> bits).saturating_narrow((high + self.origin) >> bits)
    }
}
