//! Projects points a vector at a time. Each step is the plain one's, in the same order, so the bits are the same.

use bitflags::bitflags;
use bytemuck::{Pod, Zeroable};
use fearless_simd::prelude::*;
use glam::IVec2;

use super::plain::Job;
use super::points::Positions;
use super::vectors::{GROUP, Vectors, at_least, at_most, integers, lanes};
use crate::video::color::ONE;
use crate::video::setup::{GUARD, THICKEST_FOG};
use crate::video::triangle::{NEARNESS_BITS, SUBPIXEL_BITS, Vertex};
use crate::video::{Lens, NEAREST};

#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(transparent)]
pub struct Outside(u16);

bitflags! {
    impl Outside: u16 {
        const LEFT = 1;
        const RIGHT = 2;
        const TOP = 4;
        const BOTTOM = 8;
        const NEAR = 16;
        /// A triangle whose corners all have one of these cannot be seen.
        const VIEW = 31;
        /// Of what a [`Vertex`] holds. Its triangles go the plain way.
        const RANGE = 32;
    }
}

/// What the vertices at a point share. It is written as two little-endian halves.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C, align(16))]
pub struct Projected {
    at: [i32; 2],
    nearness: u32,
    fog: i16,
    pub outside: Outside,
}

impl Projected {
    #[inline(always)]
    pub fn at(&self) -> IVec2 {
        self.at.into()
    }

    #[inline(always)]
    pub fn vertex(&self, uv: [u16; 2], color: [u8; 4]) -> Vertex {
        Vertex { at: self.at(), nearness: self.nearness, uv, color, fog: self.fog }
    }
}

#[inline(never)]
pub fn project<S: Simd>(simd: S, job: &Job, positions: &[Positions], out: &mut [[Projected; GROUP]]) {
    simd.vectorize(
        #[inline(always)]
        || {
            let (width, view, to_world) = (S::f64s::LEN, *job.view, job.mesh.to_world);
            let clip = job.setup.clip.grown(1);
            let (top_left, bottom_right) = (clip.origin().as_dvec2(), clip.end().as_dvec2());
            let splat = |number: f64| S::f64s::splat(simd, number);
            for ([x, y, z], out) in positions.iter().zip(out) {
                for vector in 0..GROUP / width {
                    let first = vector * width;
                    let point = Vectors::<S> {
                        x: lanes!(simd, x[first..], |x| *x),
                        y: lanes!(simd, y[first..], |y| *y),
                        z: lanes!(simd, z[first..], |z| *z),
                    };
                    let Vectors { x, y, z } = point.transformed(to_world).transformed(view.to_screen);

                    let most = f64::from(1 << NEARNESS_BITS);
                    let (divisor, nearness) = match view.optics.lens {
                        Lens::Perspective => (z, splat(most * NEAREST) / z),
                        Lens::Orthographic { height } => (splat(1.0), splat(most) - z / height * (most / 256.0)),
                    };
                    let fog = match view.fog {
                        Some((start, end)) => (z - start) / (end - start),
                        None => splat(0.0),
                    };
                    let guard = divisor * GUARD;
                    let is_inside = z.simd_ge(view.optics.near)
                        & z.simd_lt(f64::MAX / GUARD)
                        & x.abs().simd_le(guard)
                        & y.abs().simd_le(guard);
                    let outside = flag::<S>(x.simd_lt(divisor * top_left.x), Outside::LEFT)
                        | flag::<S>(x.simd_gt(divisor * bottom_right.x), Outside::RIGHT)
                        | flag::<S>(y.simd_lt(divisor * top_left.y), Outside::TOP)
                        | flag::<S>(y.simd_gt(divisor * bottom_right.y), Outside::BOTTOM)
                        | flag::<S>(z.simd_lt(view.optics.near), Outside::NEAR)
                        | flag::<S>(!(is_inside & fog.abs().simd_le(THICKEST_FOG)), Outside::RANGE);

                    let subpixels = f64::from(1 << SUBPIXEL_BITS);
                    let across = integers::<S>((x / divisor * subpixels + 0.5).floor());
                    let down = integers::<S>((y / divisor * subpixels + 0.5).floor());
                    let nearness = integers::<S>(at_most::<S>(at_least::<S>(nearness, 1.0), most - 1.0).floor());
                    let fog = integers::<S>((fog * f64::from(ONE)).trunc());

                    let at = (across & 0xffff_ffff) | (down << 32);
                    let rest = (nearness & 0xffff_ffff) | ((fog & 0xffff) << 32) | outside;
                    let (low, high) = at.interleave(rest);
                    let halves = bytemuck::cast_slice_mut::<_, u64>(&mut out[first..first + width]).split_at_mut(width);
                    low.store_slice(halves.0);
                    high.store_slice(halves.1);
                }
            }
        },
    );
}

/// Where it goes in the second half of a [`Projected`].
#[inline(always)]
fn flag<S: Simd>(holds: S::mask64s, flag: Outside) -> S::u64s {
    holds.to_vector().cast_unsigned() & (u64::from(flag.bits()) << 48)
}
