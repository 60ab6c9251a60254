//! Sixteen pixels with 32 bits each.
//!
//! The first eight lanes are for the low halves of a `u16x16` seen as `u32x8`, and the others for the high halves.
//! Going between the two widths then takes no shuffles.

use fearless_simd::{i32x16, prelude::*, u16x16, u32x8};

pub type Wide<S> = i32x16<S>;

/// 0, 1, 2 and so on.
#[inline(always)]
pub fn lane_numbers<S: Simd>(simd: S) -> u16x16<S> {
    u16x16::load_array(simd, [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15])
}

/// Keeps the sign, so that a mask stays one.
#[inline(always)]
pub fn widened<S: Simd>(narrow: u16x16<S>) -> Wide<S> {
    let pairs = narrow.bitcast::<u32x8<S>>().cast_signed();
    (pairs << 16 >> 16).combine(pairs >> 16)
}

/// The low 16 bits of each lane.
#[inline(always)]
pub fn lows<S: Simd>(wide: Wide<S>) -> u16x16<S> {
    let (first, second) = wide.cast_unsigned().split();
    ((first & 0xffff) | (second << 16)).bitcast()
}

/// The high 16 bits of each lane.
#[inline(always)]
pub fn highs<S: Simd>(wide: Wide<S>) -> u16x16<S> {
    let (first, second) = wide.cast_unsigned().split();
    ((first >> 16) | (second & 0xffff_0000)).bitcast()
}

/// Lanes that are wanted one by one.
/// On x86, reading them back from memory is quicker than taking each out of its vector.
/// Intel's processors stall on a read from the upper half of a fresh store of 64 bytes, so store no such vector just
/// before.
#[inline(always)]
pub fn from_memory<T>(lanes: &T) -> &T {
    if cfg!(target_arch = "x86_64") { std::hint::black_box(lanes) } else { lanes }
}

/// Starts to bring something into the cache, where the processor has a way to ask.
#[inline(always)]
#[cfg_attr(not(target_arch = "x86_64"), expect(unused_variables, reason = "there is no way"))]
pub fn prefetch<T>(wanted: &T) {
    #[cfg(target_arch = "x86_64")]
    #[expect(unsafe_code, reason = "the portable vectors have no prefetch")]
    // SAFETY: every x86-64 processor has SSE, and a prefetch changes nothing.
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(std::ptr::from_ref(wanted).cast());
    }
}

/// An index past the end reads the last word. There must be one.
#[inline(always)]
pub fn gather<S: Simd>(words: &[u32], indices: Wide<S>) -> Wide<S> {
    let simd = indices.token();
    #[cfg(target_arch = "x86_64")]
    if let Some(avx2) = simd.level().as_avx2() {
        let eight = |indices: u32x8<S>| {
            let gathered = x86::gather(avx2, words, u32x8::load_array(avx2, indices.to_array()).into());
            u32x8::load_array(simd, u32x8::simd_from(avx2, gathered).to_array())
        };
        let (first, second) = indices.cast_unsigned().split();
        return eight(first).combine(eight(second)).cast_signed();
    }
    let last = u32::try_from(words.len().checked_sub(1).expect("a texture has a word")).unwrap_or(u32::MAX);
    let (first, second) = indices.cast_unsigned().min(last).split();
    #[expect(unsafe_code, reason = "a check of each lane is a large part of texturing")]
    // SAFETY: each index has been brought within 0..=last, which is inside `words`.
    let word = |index: u32| unsafe { *words.get_unchecked(index as usize) };
    // Spelled out, since a loop that is not unrolled would pass the lanes through memory.
    macro_rules! eight {
        ($indices:expr) => {{
            let [a, b, c, d, e, f, g, h] = $indices.to_array();
            u32x8::load_array(simd, [word(a), word(b), word(c), word(d), word(e), word(f), word(g), word(h)])
        }};
    }
    eight!(first).combine(eight!(second)).cast_signed()
}

#[cfg(target_arch = "x86_64")]
#[expect(unsafe_code, reason = "the portable vectors have no gather, and without one texturing takes twice as long")]
mod x86 {
    use std::arch::x86_64::{__m256i, _mm256_i32gather_epi32, _mm256_min_epu32, _mm256_set1_epi32};

    fearless_simd::kernel!(
        #[inline(always)]
        pub fn gather(avx2: Avx2, words: &[u32], indices: __m256i) -> __m256i {
            let last = i32::try_from(words.len().wrapping_sub(1)).expect("a texture has 1 to 2^28 words");
            // SAFETY: each index is first brought within 0..=last, which is inside `words`.
            unsafe {
                _mm256_i32gather_epi32::<4>(words.as_ptr().cast(), _mm256_min_epu32(indices, _mm256_set1_epi32(last)))
            }
        }
    );
}
