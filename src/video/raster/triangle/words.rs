//! As many pixels of the queue as the processor's own vectors hold at 16 bits each.
//!
//! With 32 bits each they fill two vectors. The first is for the even lanes of the narrow one, and the second for its
//! odd lanes. Going between the two widths then takes no shuffles.

use fearless_simd::prelude::*;

#[derive(Clone, Copy)]
pub struct Words<S: Simd>([S::u32s; 2]);

impl<S: Simd> Words<S> {
    pub const LEN: usize = S::u16s::LEN;

    /// From the start of `numbers`.
    #[inline(always)]
    pub fn load(simd: S, numbers: &[i32]) -> Self {
        let (first, second) = bytemuck::cast_slice(&numbers[..Self::LEN]).split_at(Self::LEN / 2);
        Self([S::u32s::from_slice(simd, first), S::u32s::from_slice(simd, second)])
    }

    /// The first of each pair, and the second.
    #[inline(always)]
    pub fn unzip(simd: S, pairs: &[[i32; 2]]) -> [Self; 2] {
        let numbers = pairs[..Self::LEN].as_flattened();
        let (Self([a, b]), Self([c, d])) = (Self::load(simd, numbers), Self::load(simd, &numbers[Self::LEN..]));
        Self::unzipped([a, b, c, d])
    }

    /// The same, of pairs that are in vectors already: those for the even lanes, and then those for the odd ones.
    #[inline(always)]
    pub fn unzipped([a, b, c, d]: [S::u32s; 4]) -> [Self; 2] {
        [Self([a.unzip_low(b), c.unzip_low(d)]), Self([a.unzip_high(b), c.unzip_high(d)])]
    }

    #[inline(always)]
    pub fn store(self, numbers: &mut [i32]) {
        let (first, second) = bytemuck::cast_slice_mut(&mut numbers[..Self::LEN]).split_at_mut(Self::LEN / 2);
        self.0[0].store_slice(first);
        self.0[1].store_slice(second);
    }

    /// The high halves mean nothing.
    #[inline(always)]
    pub fn of_lows(lows: S::u16s) -> Self {
        let pairs = lows.bitcast::<S::u32s>();
        Self([pairs, pairs >> 16])
    }

    /// Zero where `mask` is not set.
    #[inline(always)]
    pub fn only(self, mask: S::mask16s) -> Self {
        let (Self([first, second]), pairs) = (self, mask.to_vector().bitcast::<S::i32s>());
        Self([first & (pairs << 16 >> 16).cast_unsigned(), second & (pairs >> 16).cast_unsigned()])
    }

    #[inline(always)]
    pub fn lows(self) -> S::u16s {
        let Self([first, second]) = self;
        ((first & 0xffff) | (second << 16)).bitcast()
    }

    #[inline(always)]
    pub fn highs(self) -> S::u16s {
        let Self([first, second]) = self;
        ((first >> 16) | (second & 0xffff_0000)).bitcast()
    }
}
