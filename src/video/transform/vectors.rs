//! Points and directions, as many at a time as the processor's own vectors hold.

use fearless_simd::prelude::*;
use glam::{DAffine3, DMat3, DVec3};

/// Points and vertices are worked on in groups of this many, which is a whole number of any processor's vectors.
pub const GROUP: usize = 8;

#[derive(Clone, Copy)]
pub struct Vectors<S: Simd> {
    pub x: S::f64s,
    pub y: S::f64s,
    pub z: S::f64s,
}

/// One number from each of the first items. `array::map` is not reliably inlined, and would lose the instruction set.
macro_rules! lanes {
    ($simd:expr, $items:expr, |$item:ident| $number:expr) => {
        S::f64s::from_fn(
            $simd,
            #[inline(always)]
            |lane| {
                let $item = &$items[lane];
                f64::from($number)
            },
        )
    };
}
pub(super) use lanes;

impl<S: Simd> Vectors<S> {
    #[inline(always)]
    pub fn splat(simd: S, DVec3 { x, y, z }: DVec3) -> Self {
        Self { x: S::f64s::splat(simd, x), y: S::f64s::splat(simd, y), z: S::f64s::splat(simd, z) }
    }

    #[inline(always)]
    pub fn turned(self, DMat3 { x_axis: a, y_axis: b, z_axis: c }: DMat3) -> Self {
        let Self { x, y, z } = self;
        Self { x: x * a.x + y * b.x + z * c.x, y: x * a.y + y * b.y + z * c.y, z: x * a.z + y * b.z + z * c.z }
    }

    #[inline(always)]
    pub fn transformed(self, DAffine3 { matrix3, translation }: DAffine3) -> Self {
        let Self { x, y, z } = self.turned(matrix3);
        Self { x: x + translation.x, y: y + translation.y, z: z + translation.z }
    }

    #[inline(always)]
    pub fn dot(self, other: Self) -> S::f64s {
        self.x * other.x + self.y * other.y + self.z * other.z
    }

    #[inline(always)]
    pub fn plus(self, color: DVec3, share: S::f64s) -> Self {
        Self { x: self.x + share * color.x, y: self.y + share * color.y, z: self.z + share * color.z }
    }
}

/// Of whole numbers that fit 32 bits. Adding this much leaves them in the low half, under bits that mean nothing.
#[inline(always)]
pub fn integers<S: Simd>(whole: S::f64s) -> S::u64s {
    (whole + (3_u64 << 51) as f64).bitcast()
}

/// NaN becomes `least`. In a browser `max` takes eight instructions, to keep it.
#[inline(always)]
pub fn at_least<S: Simd>(numbers: S::f64s, least: f64) -> S::f64s {
    numbers.simd_gt(least).select(numbers, S::f64s::splat(numbers.token(), least))
}

/// NaN becomes `most`.
#[inline(always)]
pub fn at_most<S: Simd>(numbers: S::f64s, most: f64) -> S::f64s {
    numbers.simd_lt(most).select(numbers, S::f64s::splat(numbers.token(), most))
}
