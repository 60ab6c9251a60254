//! How much of a pixel is due to each vertex.

use fearless_simd::prelude::*;

use crate::video::triangle::WEIGHT_BITS;

/// Mends the values of a triangle's [`Planes`](crate::video::triangle::Planes): its total, and the two parts.
///
/// The planes are rounded, so at an edge the total, which is a divisor, can stray to 0. A part can stray below 0, or the
/// two can sum to over the total. Either would wrap a colour or a texel round to its other end.
#[inline(always)]
pub fn clamped<S: Simd>([total, of_b, of_c]: [S::i32s; 3]) -> [S::i32s; 3] {
    let total = total.max(1);
    let of_b = of_b.max(0).min(total);
    [total, of_b, of_c.max(0).min(total - of_b)]
}

/// Whether [`clamped`] would change them.
#[inline(always)]
pub fn have_strayed([total, of_b, of_c]: [i32; 3]) -> bool {
    (total < 1)
        | (of_b < 0)
        | (of_c < 0)
        | (of_b.cast_unsigned().wrapping_add(of_c.cast_unsigned()) > total.cast_unsigned())
}

/// From those values to the weights of the second and third vertices.
/// They are negated, since only then does a whole weight fit 16 bits.
#[inline(always)]
pub fn negated_weights<S: Simd>([total, of_b, of_c]: [S::i32s; 3]) -> [S::i32s; 2] {
    let reciprocal = S::f32s::splat(total.token(), (1 << WEIGHT_BITS) as f32) / total.to_float::<S::f32s>();
    [negated_share::<S>(of_b, total, reciprocal), negated_share::<S>(of_c, total, reciprocal)]
}

/// `-((part << WEIGHT_BITS) / total)`, exactly. Vectors cannot divide integers, so floats make a guess that is either
/// right or one too far, and the remainder says which.
#[inline(always)]
fn negated_share<S: Simd>(part: S::i32s, total: S::i32s, reciprocal: S::f32s) -> S::i32s {
    // Adding 2^23 leaves no bits for a fraction. A true conversion takes seven instructions in a browser.
    const SHIFTER: f32 = (1 << 23) as f32;
    let shifted = (part.to_float::<S::f32s>() * reciprocal + SHIFTER).bitcast::<S::i32s>();
    let guess = S::i32s::splat(part.token(), SHIFTER.to_bits().cast_signed()) - shifted;
    guess - (((part << WEIGHT_BITS) + guess * total) >> 31)
}
