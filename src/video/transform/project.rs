//! Lights and projects vertices eight at a time.
//! Each step is the plain one's, in the same order, so the bits are the same.

use bitflags::bitflags;
use fearless_simd::{f64x8, i64x8, mask64x8, prelude::*};
use glam::{DAffine3, DMat3, DVec3, IVec2};

use super::plain::Job;
use crate::video::color::{CHANNEL_MAX, ONE};
use crate::video::setup::{GUARD, THICKEST_FOG};
use crate::video::triangle::{NEARNESS_BITS, SUBPIXEL_BITS, Vertex};
use crate::video::{Lamp, Lens, ModelVertex, NEAREST};

pub const LANES: usize = 8;

/// Each byte over 255. Looking one up is quicker than dividing.
static SHARES: [f64; 256] = {
    let (mut shares, mut byte) = ([0.0; 256], 0);
    while byte < shares.len() {
        shares[byte] = byte as f64 / 255.0;
        byte += 1;
    }
    shares
};

bitflags! {
    #[derive(Clone, Copy, Default)]
    pub struct Outside: u8 {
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

/// Aligned so that finding one by its index takes only a shift.
#[derive(Clone, Copy, Default)]
#[repr(align(32))]
pub struct Projected {
    /// Without its `uv`, which differs from triangle to triangle.
    pub vertex: Vertex,
    pub outside: Outside,
}

#[derive(Clone, Copy)]
struct Vectors<S: Simd> {
    x: f64x8<S>,
    y: f64x8<S>,
    z: f64x8<S>,
}

/// One number from each vertex of a group. `array::map` is not reliably inlined, and would lose the instruction set.
macro_rules! lanes {
    ($simd:expr, $group:expr, |$vertex:ident| $number:expr) => {
        f64x8::from_fn(
            $simd,
            #[inline(always)]
            |lane| {
                let $vertex = &$group[lane];
                f64::from($number)
            },
        )
    };
}

macro_rules! vectors {
    ($simd:expr, $group:expr, $field:ident) => {
        Vectors {
            x: lanes!($simd, $group, |vertex| vertex.$field.x),
            y: lanes!($simd, $group, |vertex| vertex.$field.y),
            z: lanes!($simd, $group, |vertex| vertex.$field.z),
        }
    };
}

impl<S: Simd> Vectors<S> {
    #[inline(always)]
    fn splat(simd: S, vector: DVec3) -> Self {
        Self { x: f64x8::splat(simd, vector.x), y: f64x8::splat(simd, vector.y), z: f64x8::splat(simd, vector.z) }
    }

    #[inline(always)]
    fn turned(self, DMat3 { x_axis: a, y_axis: b, z_axis: c }: DMat3) -> Self {
        let Self { x, y, z } = self;
        Self { x: x * a.x + y * b.x + z * c.x, y: x * a.y + y * b.y + z * c.y, z: x * a.z + y * b.z + z * c.z }
    }

    #[inline(always)]
    fn transformed(self, DAffine3 { matrix3, translation }: DAffine3) -> Self {
        let Self { x, y, z } = self.turned(matrix3);
        Self { x: x + translation.x, y: y + translation.y, z: z + translation.z }
    }

    #[inline(always)]
    fn dot(self, other: Self) -> f64x8<S> {
        self.x * other.x + self.y * other.y + self.z * other.z
    }

    #[inline(always)]
    fn plus(self, color: DVec3, share: f64x8<S>) -> Self {
        Self { x: self.x + share * color.x, y: self.y + share * color.y, z: self.z + share * color.z }
    }
}

/// Of whole numbers that fit 32 bits. Adding this much leaves them in the low bits.
#[inline(always)]
fn integers<S: Simd>(whole: f64x8<S>) -> [i64; LANES] {
    (whole + (3_u64 << 51) as f64).bitcast::<i64x8<S>>().to_array()
}

/// NaN becomes 0.
#[inline(always)]
fn positive_part<S: Simd>(numbers: f64x8<S>) -> f64x8<S> {
    numbers.simd_gt(0.0).select(numbers, f64x8::splat(numbers.token(), 0.0))
}

/// NaN becomes `most`. In a browser `min` takes eight instructions, to keep it.
#[inline(always)]
fn at_most<S: Simd>(numbers: f64x8<S>, most: f64) -> f64x8<S> {
    numbers.simd_lt(most).select(numbers, f64x8::splat(numbers.token(), most))
}

/// Fills `out` from the start of `vertices`, and pads the last group.
#[inline(never)]
pub fn project<S: Simd>(simd: S, job: &Job, vertices: &[ModelVertex], out: &mut [[Projected; LANES]]) {
    simd.vectorize(
        #[inline(always)]
        || {
            for (chunk, out) in vertices.chunks(LANES).zip(out) {
                let mut padded;
                let group = match chunk.first_chunk() {
                    Some(group) => group,
                    None => {
                        padded = [chunk[0]; LANES];
                        padded[..chunk.len()].copy_from_slice(chunk);
                        &padded
                    }
                };
                project_group(simd, job, group, out);
            }
        },
    );
}

#[inline(always)]
fn project_group<S: Simd>(simd: S, job: &Job, group: &[ModelVertex; LANES], out: &mut [Projected; LANES]) {
    let (view, splat) = (job.view, |number: f64| f64x8::splat(simd, number));
    let point = vectors!(simd, group, position).transformed(job.mesh.to_world);
    let Vectors { x, y, z } = point.transformed(view.to_screen);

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
    let is_inside =
        z.simd_ge(view.optics.near) & z.simd_lt(f64::MAX / GUARD) & x.abs().simd_le(guard) & y.abs().simd_le(guard);
    let clip = job.setup.clip.grown(1);
    let (top_left, bottom_right) = (clip.origin().as_dvec2(), clip.end().as_dvec2());
    let outside = flag(x.simd_lt(divisor * top_left.x), Outside::LEFT)
        | flag(x.simd_gt(divisor * bottom_right.x), Outside::RIGHT)
        | flag(y.simd_lt(divisor * top_left.y), Outside::TOP)
        | flag(y.simd_gt(divisor * bottom_right.y), Outside::BOTTOM)
        | flag(z.simd_lt(view.optics.near), Outside::NEAR)
        | flag(!(is_inside & fog.abs().simd_le(THICKEST_FOG)), Outside::RANGE);

    let subpixels = f64::from(1 << SUBPIXEL_BITS);
    let across = integers((x / divisor * subpixels + 0.5).floor());
    let down = integers((y / divisor * subpixels + 0.5).floor());
    let nearness = integers(at_most(nearness.simd_gt(1.0).select(nearness, splat(1.0)), most - 1.0).floor());
    let fog = integers((fog * f64::from(ONE)).trunc());

    let colors = if job.mesh.is_lit || job.setup.rounds_colors() { Some(shaded(job, group, point)) } else { None };

    let outside = outside.to_array();
    for lane in 0..LANES {
        let own = own_factors(group[lane].color);
        let vertex = Vertex {
            at: IVec2::new(across[lane] as i32, down[lane] as i32),
            nearness: nearness[lane] as u32,
            uv: [0; 2],
            color: colors.as_ref().map_or(own, |colors| colors[lane] as u32 | own & 0xff00_0000).to_le_bytes(),
            fog: fog[lane] as i16,
        };
        out[lane] = Projected { vertex, outside: Outside::from_bits_retain(outside[lane] as u8) };
    }
}

/// From `0xTTRRGGBB` to red, green, blue and alpha out of [`ONE`], from the low byte. That is half of each, rounded up.
#[inline(always)]
fn own_factors(color: u32) -> u32 {
    const { assert!(ONE == 128) };
    let bytes = (color ^ 0xff00_0000).rotate_left(8).swap_bytes();
    (bytes >> 1 & 0x7f7f_7f7f) + (bytes & 0x0101_0101)
}

/// The factors of red, green and blue, from the low byte, after any light.
#[inline(always)]
fn shaded<S: Simd>(job: &Job, group: &[ModelVertex; LANES], point: Vectors<S>) -> [i64; LANES] {
    let simd = point.x.token();
    let light = if job.mesh.is_lit {
        light_on(job, point, vectors!(simd, group, normal))
    } else {
        Vectors::splat(simd, DVec3::ONE)
    };
    let mut red = lanes!(simd, group, |vertex| SHARES[usize::from((vertex.color >> 16) as u8)]) * light.x;
    let mut green = lanes!(simd, group, |vertex| SHARES[usize::from((vertex.color >> 8) as u8)]) * light.y;
    let mut blue = lanes!(simd, group, |vertex| SHARES[usize::from(vertex.color as u8)]) * light.z;
    if job.setup.rounds_colors() {
        let [reds, greens, blues] = CHANNEL_MAX;
        red = out_of(red, reds) / f64::from(reds);
        green = out_of(green, greens) / f64::from(greens);
        blue = out_of(blue, blues) / f64::from(blues);
    }
    integers(out_of(red, ONE) + out_of(green, ONE) * 256.0 + out_of(blue, ONE) * 65536.0)
}

#[inline(always)]
fn flag<S: Simd>(holds: mask64x8<S>, flag: Outside) -> i64x8<S> {
    holds.to_vector() & i64::from(flag.bits())
}

#[inline(always)]
fn light_on<S: Simd>(job: &Job, point: Vectors<S>, normal: Vectors<S>) -> Vectors<S> {
    let (simd, view) = (point.x.token(), job.view);
    let (zero, one) = (f64x8::splat(simd, 0.0), f64x8::splat(simd, 1.0));
    let normal = normal.turned(job.for_normals);
    let scale = one / normal.dot(normal).sqrt();
    let has_length = scale.simd_gt(0.0) & scale.simd_lt(f64::INFINITY);
    let normal = Vectors {
        x: has_length.select(normal.x * scale, zero),
        y: has_length.select(normal.y * scale, zero),
        z: has_length.select(normal.z * scale, zero),
    };
    let sun = positive_part(normal.dot(Vectors::splat(simd, view.to_light)));
    let mut light = Vectors::splat(simd, view.ambient).plus(view.light_color, sun);
    for &Lamp { reach, color } in job.lamps {
        let center = Vectors::splat(simd, reach.center);
        let ray = Vectors { x: center.x - point.x, y: center.y - point.y, z: center.z - point.z };
        let squared = ray.dot(ray) + Lamp::CORE;
        let left = positive_part(one - squared / (reach.radius * reach.radius));
        light = light.plus(color, positive_part(normal.dot(ray) / squared.sqrt()) * left * left);
    }
    Vectors { x: at_most(light.x, 1.0), y: at_most(light.y, 1.0), z: at_most(light.z, 1.0) }
}

/// From a share to the nearest whole number out of `most`.
#[inline(always)]
fn out_of<S: Simd>(share: f64x8<S>, most: u16) -> f64x8<S> {
    (share * f64::from(most) + 0.5).floor()
}
