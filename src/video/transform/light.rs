//! Lights vertices a vector at a time. Each step is the plain one's, in the same order, so the bits are the same.

use fearless_simd::prelude::*;
use glam::DVec3;

use super::plain::Job;
use super::vectors::{GROUP, Vectors, at_least, at_most, integers, lanes};
use crate::video::color::{CHANNEL_MAX, ONE};
use crate::video::{Lamp, ModelVertex};

/// What a [`Vertex`](crate::video::triangle::Vertex) holds as its colour.
pub type Factors = [u8; 4];

/// Each byte over 255. Looking one up is quicker than dividing.
static SHARES: [f64; 256] = {
    let (mut shares, mut byte) = ([0.0; 256], 0);
    while byte < shares.len() {
        shares[byte] = byte as f64 / 255.0;
        byte += 1;
    }
    shares
};

macro_rules! vectors {
    ($simd:expr, $vertices:expr, $field:ident) => {
        Vectors::<S> {
            x: lanes!($simd, $vertices, |vertex| vertex.$field.x),
            y: lanes!($simd, $vertices, |vertex| vertex.$field.y),
            z: lanes!($simd, $vertices, |vertex| vertex.$field.z),
        }
    };
}

/// Of a vertex that is neither lit nor rounded: half of each byte of its colour, rounded up.
#[inline(always)]
pub fn own_factors(vertex: &ModelVertex) -> Factors {
    const { assert!(ONE == 128) };
    let bytes = (vertex.color ^ 0xff00_0000).rotate_left(8).swap_bytes();
    ((bytes >> 1 & 0x7f7f_7f7f) + (bytes & 0x0101_0101)).to_le_bytes()
}

/// Fills `out` from the start of `vertices`, and pads the last group.
#[inline(never)]
pub fn light<S: Simd>(simd: S, job: &Job, vertices: &[ModelVertex], out: &mut [[Factors; GROUP]]) {
    simd.vectorize(
        #[inline(always)]
        || {
            let width = S::f64s::LEN;
            for (chunk, out) in vertices.chunks(width).zip(out.as_flattened_mut().chunks_exact_mut(width)) {
                let mut padded;
                let vertices = if chunk.len() == width {
                    chunk
                } else {
                    padded = [chunk[0]; GROUP];
                    padded[..chunk.len()].copy_from_slice(chunk);
                    &padded[..width]
                };
                let colors = shaded(simd, job, vertices);
                for lane in 0..width {
                    let alpha = u32::from_le_bytes(own_factors(&vertices[lane])) & 0xff00_0000;
                    out[lane] = (colors[lane] as u32 | alpha).to_le_bytes();
                }
            }
        },
    );
}

/// The factors of red, green and blue, from the low byte, after any light.
#[inline(always)]
fn shaded<S: Simd>(simd: S, job: &Job, vertices: &[ModelVertex]) -> S::u64s {
    let light = if job.mesh.is_lit { light_on(simd, job, vertices) } else { Vectors::splat(simd, DVec3::ONE) };
    let mut red = lanes!(simd, vertices, |vertex| SHARES[usize::from((vertex.color >> 16) as u8)]) * light.x;
    let mut green = lanes!(simd, vertices, |vertex| SHARES[usize::from((vertex.color >> 8) as u8)]) * light.y;
    let mut blue = lanes!(simd, vertices, |vertex| SHARES[usize::from(vertex.color as u8)]) * light.z;
    if job.setup.rounds_colors() {
        let [reds, greens, blues] = CHANNEL_MAX;
        red = out_of::<S>(red, reds) / f64::from(reds);
        green = out_of::<S>(green, greens) / f64::from(greens);
        blue = out_of::<S>(blue, blues) / f64::from(blues);
    }
    integers::<S>(out_of::<S>(red, ONE) + out_of::<S>(green, ONE) * 256.0 + out_of::<S>(blue, ONE) * 65536.0)
}

#[inline(always)]
fn light_on<S: Simd>(simd: S, job: &Job, vertices: &[ModelVertex]) -> Vectors<S> {
    let (view, zero, one) = (job.view, S::f64s::splat(simd, 0.0), S::f64s::splat(simd, 1.0));
    let normal = vectors!(simd, vertices, normal).turned(job.for_normals);
    let scale = one / normal.dot(normal).sqrt();
    let has_length = scale.simd_gt(0.0) & scale.simd_lt(f64::INFINITY);
    let normal = Vectors::<S> {
        x: has_length.select(normal.x * scale, zero),
        y: has_length.select(normal.y * scale, zero),
        z: has_length.select(normal.z * scale, zero),
    };
    let sun = at_least::<S>(normal.dot(Vectors::splat(simd, view.to_light)), 0.0);
    let mut light = Vectors::splat(simd, view.ambient).plus(view.light_color, sun);
    if !job.lamps.is_empty() {
        let point = vectors!(simd, vertices, position).transformed(job.mesh.to_world);
        for &Lamp { reach, color } in job.lamps {
            let center = Vectors::splat(simd, reach.center);
            let ray = Vectors::<S> { x: center.x - point.x, y: center.y - point.y, z: center.z - point.z };
            let squared = ray.dot(ray) + Lamp::CORE;
            let left = at_least::<S>(one - squared / (reach.radius * reach.radius), 0.0);
            light = light.plus(color, at_least::<S>(normal.dot(ray) / squared.sqrt(), 0.0) * left * left);
        }
    }
    Vectors { x: at_most::<S>(light.x, 1.0), y: at_most::<S>(light.y, 1.0), z: at_most::<S>(light.z, 1.0) }
}

/// From a share to the nearest whole number out of `most`.
#[inline(always)]
fn out_of<S: Simd>(share: S::f64s, most: u16) -> S::f64s {
    (share * f64::from(most) + 0.5).floor()
}
