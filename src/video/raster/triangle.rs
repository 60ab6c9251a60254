//! Triangles, in blocks of eight pixels by two.
//!
//! A first pass tests every block of the bounds against the edges and the depth buffer, and queues those that have a
//! pixel to draw. A second shades them. Neither has a branch that depends on the picture.

use bytemuck::{Pod, Zeroable};
use fearless_simd::{f32x16, mask16x16, prelude::*, u16x16};
use glam::IVec2;

use super::canvas::{Canvas, LANES, STRIDE, load_block, store_block};
use super::forms::{Opacity, Row, Texels};
use super::ink::{Ink, each_channel, load, rounded};
use super::sampler::sample;
use super::wide::{Wide, highs, lane_numbers, lows, nearest_whole, widened};
use crate::video::color::ONE;
use crate::video::command::Bounds;
use crate::video::triangle::{COLOR_WEIGHT_BITS, Plane, Planes, SUBPIXEL_BITS, Triangle, WEIGHT_BITS};
use crate::video::{Blend, Color, Paint, SCREEN};

const BLOCK: IVec2 = IVec2::new(8, 2);
const BLOCKS_ACROSS: usize = STRIDE / BLOCK.x as usize;
const QUEUE: usize = 256;

/// The nearness of a block's pixels, in the order of a [`Wide`].
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
struct Depths([i32; LANES]);

/// What triangles need beside the canvas.
pub struct Workspace {
    /// Empty until it is first cleared, since most games never use it.
    depths: Vec<Depths>,
    /// Each block's top left, and a mask of the pixels that have passed.
    queue: Box<([[u16; 2]; QUEUE], [Row; QUEUE])>,
}

impl Workspace {
    pub fn new() -> Self {
        Self { depths: Vec::new(), queue: Box::new(([[0; 2]; QUEUE], [Row::zeroed(); QUEUE])) }
    }

    pub fn clear_depth(&mut self) {
        self.depths.clear();
        self.depths.resize(BLOCKS_ACROSS * (SCREEN.1 / BLOCK.y as u32) as usize, Depths::zeroed());
    }
}

#[inline(always)]
fn block_index(x: i32, y: i32) -> usize {
    y as usize / BLOCK.y as usize * BLOCKS_ACROSS + x as usize / BLOCK.x as usize
}

/// A plane, with what each lane adds to its value at a block's top left.
#[derive(Clone, Copy)]
struct Ramp<S: Simd> {
    plane: Plane,
    lanes: Wide<S>,
}

impl<S: Simd> Ramp<S> {
    #[inline(always)]
    fn new(simd: S, plane: Plane) -> Self {
        let lanes = widened(lane_numbers(simd));
        Self { plane, lanes: (lanes & 7) * plane.across + (lanes >> 3) * plane.down }
    }

    #[inline(always)]
    fn at(&self, x: i32, y: i32) -> Wide<S> {
        self.lanes + self.plane.at(x, y)
    }

    /// From one block to the next on its right.
    #[inline(always)]
    fn step(&self) -> i32 {
        self.plane.across.wrapping_mul(BLOCK.x)
    }
}

/// Negative at the pixels that an edge leaves out.
#[inline(always)]
fn edge(from: IVec2, to: IVec2) -> Plane {
    let along = to - from;
    let is_top_or_left = (along.y < 0) | ((along.y == 0) & (along.x > 0));
    let at_origin = along.as_i64vec2().perp_dot(((1 << SUBPIXEL_BITS) / 2 - from).as_i64vec2());
    // A step is a whole pixel, so the bits that are shifted out never change a sign.
    let origin = ((at_origin - i64::from(!is_top_or_left)) >> SUBPIXEL_BITS) as i32;
    Plane { origin, across: -along.y, down: along.x }
}

#[inline(always)]
pub fn draw<S: Simd>(
    simd: S,
    canvas: &mut Canvas,
    space: &mut Workspace,
    bounds: Bounds,
    triangle: &Triangle,
    texels: Option<&Texels>,
    paint: Paint,
) {
    simd.vectorize(
        #[inline(always)]
        || {
            let ([a, b, c], planes, area) = (&triangle.vertices, triangle.planes(), bounds.rect());
            let (ab, bc, ca) = (edge(a.at, b.at), edge(b.at, c.at), edge(c.at, a.at));
            let (ab, bc, ca) = (Ramp::new(simd, ab), Ramp::new(simd, bc), Ramp::new(simd, ca));
            let total = Ramp::new(simd, planes.total);
            let (left, mut y) = (area.left & !(BLOCK.x - 1), area.top & !(BLOCK.y - 1));
            let columns = ((area.right - left) as usize).div_ceil(BLOCK.x as usize);
            while y < area.bottom {
                let mut queued = 0;
                while y < area.bottom && queued + columns < QUEUE {
                    let (mut sides, mut nearness) =
                        ([ab.at(left, y), bc.at(left, y), ca.at(left, y)], total.at(left, y));
                    for column in 0..columns {
                        let mut outside = sides[0] | sides[1] | sides[2];
                        if triangle.tests_depth {
                            let stored = Wide::load_array_ref(simd, &space.depths[block_index(left, y) + column].0);
                            outside |= (nearness.max(1) >> planes.spare_bits) - stored - 1;
                        }
                        let passed = highs(outside).cast_signed().simd_gt(-1);
                        space.queue.0[queued % QUEUE] = [left as u16 + (column * BLOCK.x as usize) as u16, y as u16];
                        passed.to_vector().cast_unsigned().store_array(&mut space.queue.1[queued % QUEUE].0);
                        queued += usize::from(passed.any_true());
                        sides = [sides[0] + ab.step(), sides[1] + bc.step(), sides[2] + ca.step()];
                        nearness += total.step();
                    }
                    y += BLOCK.y;
                }
                if queued > 0 {
                    Shader::new(simd, triangle, &planes, texels, paint).draw(canvas, space, queued, bounds);
                }
            }
        },
    );
}

/// The weights of the second and third vertices.
#[derive(Clone, Copy)]
struct Weights<S: Simd>(Wide<S>, Wide<S>);

impl<S: Simd> Weights<S> {
    /// Shifted left by `WEIGHT_BITS`.
    #[inline(always)]
    fn mix(self, a: i32, b: i32, c: i32) -> Wide<S> {
        self.0 * (b - a) + self.1 * (c - a) + (a << WEIGHT_BITS)
    }
}

/// `(part << WEIGHT_BITS) / total`, exactly. Vectors cannot divide integers, so floats make a guess that is either
/// right or one too high, and the remainder says which.
#[inline(always)]
fn share<S: Simd>(part: Wide<S>, total: Wide<S>, reciprocal: f32x16<S>) -> Wide<S> {
    let guess = nearest_whole(part.to_float::<f32x16<S>>() * reciprocal);
    guess + (((part << WEIGHT_BITS) - guess * total) >> 31)
}

struct Shader<'a, S: Simd> {
    simd: S,
    triangle: &'a Triangle,
    texels: Option<&'a Texels>,
    paint: Paint,
    total: Ramp<S>,
    parts: [Ramp<S>; 2],
    spare_bits: u32,
    is_fogged: bool,
    is_faded: bool,
}

impl<'a, S: Simd> Shader<'a, S> {
    #[inline(always)]
    fn new(simd: S, triangle: &'a Triangle, planes: &Planes, texels: Option<&'a Texels>, paint: Paint) -> Self {
        let [a, b, c] = &triangle.vertices;
        Self {
            simd,
            triangle,
            texels,
            paint,
            total: Ramp::new(simd, planes.total),
            parts: [Ramp::new(simd, planes.parts[0]), Ramp::new(simd, planes.parts[1])],
            spare_bits: planes.spare_bits,
            is_fogged: a.fog.max(b.fog).max(c.fog) > 0,
            is_faded: u16::from(a.color[3].min(b.color[3]).min(c.color[3])) < ONE,
        }
    }

    #[inline(always)]
    fn draw(&self, canvas: &mut Canvas, space: &mut Workspace, queued: usize, bounds: Bounds) {
        let (simd, paint) = (self.simd, self.paint);
        let is_solid = paint.hides() && !self.is_faded && self.texels.is_none_or(|art| art.opacity == Opacity::Opaque);
        let lanes = lane_numbers(simd);
        let (lane_x, lane_y) = ((lanes & 7) - bounds.left, (lanes >> 3) - bounds.top);
        for (&[x, y], Row(passed)) in space.queue.0[..queued].iter().zip(&space.queue.1) {
            let in_bounds =
                (lane_x + x).simd_le(bounds.width() as u16 - 1) & (lane_y + y).simd_le(bounds.height() as u16 - 1);
            let mut drawn = mask16x16::from_vector(load(simd, passed).cast_signed()) & in_bounds;
            let (x, y) = (i32::from(x), i32::from(y));
            // Lanes outside the triangle are shaded too, and there the total can be 0 or less. It is a divisor.
            let total = self.total.at(x, y).max(1);
            let ink = self.ink(x, y, total).painted(paint);
            let pixels = &mut canvas.row_pairs(x, y as usize)[0];
            let old = load_block(simd, pixels);
            store_block(pixels, drawn.select(if is_solid { ink.color() } else { ink.blended(old, paint.blend) }, old));
            if self.triangle.tests_depth && paint.blend == Blend::Alpha {
                drawn &= ink.alpha.simd_eq(ONE);
                // What has passed is nearer, and 0 never is.
                let nearness = (total >> self.spare_bits) & widened(drawn.to_vector().cast_unsigned());
                let stored = &mut space.depths[block_index(x, y)].0;
                nearness.max(Wide::load_array_ref(simd, stored)).store_array(stored);
            }
        }
    }

    #[inline(always)]
    fn ink(&self, x: i32, y: i32, total: Wide<S>) -> Ink<S> {
        let (simd, [a, b, c]) = (self.simd, &self.triangle.vertices);
        // The planes are rounded, so at an edge a part can stray just below 0, or the two can sum to over the total.
        // Either would take a weight out of range, and wrap a colour or a texel round to its other end.
        let of_b = self.parts[0].at(x, y).max(0).min(total);
        let of_c = self.parts[1].at(x, y).max(0).min(total - of_b);
        let reciprocal = f32x16::splat(simd, (1 << WEIGHT_BITS) as f32) / total.to_float::<f32x16<S>>();
        let weights = Weights(share(of_b, total, reciprocal), share(of_c, total, reciprocal));

        let mut ink = match self.triangle.sampling.zip(self.texels) {
            Some((sampling, texels)) => {
                let u = weights.mix(a.uv[0].into(), b.uv[0].into(), c.uv[0].into());
                sample(texels, sampling, u, weights.mix(a.uv[1].into(), b.uv[1].into(), c.uv[1].into()))
            }
            None => Ink::solid(simd, Color::WHITE, Paint::PLAIN),
        };
        let coarser = WEIGHT_BITS - COLOR_WEIGHT_BITS;
        let coarse = [lows(weights.0) >> coarser, lows(weights.1) >> coarser];
        ink.channels = each_channel!(|index| rounded(ink.channels[index] * self.factor(coarse, index)));
        if self.is_fogged {
            // A corner's fog is not limited, so that it rises evenly with distance. Each pixel's is.
            let fog =
                lows((weights.mix(a.fog.into(), b.fog.into(), c.fog.into()) >> WEIGHT_BITS).max(0).min(i32::from(ONE)));
            let (clear, haze) = (u16x16::splat(simd, ONE) - fog, self.triangle.fog_color.channels());
            ink.channels =
                each_channel!(|index| rounded(ink.channels[index] * clear + rounded(ink.alpha * haze[index]) * fog));
        }
        if self.is_faded { ink.times(self.factor(coarse, 3)) } else { ink }
    }

    /// One channel of the vertices' colours.
    #[inline(always)]
    fn factor(&self, [of_b, of_c]: [u16x16<S>; 2], index: usize) -> u16x16<S> {
        let [a, b, c] = &self.triangle.vertices;
        let (a, b, c) = (u16::from(a.color[index]), u16::from(b.color[index]), u16::from(c.color[index]));
        (of_b * b.wrapping_sub(a) + of_c * c.wrapping_sub(a) + (a << COLOR_WEIGHT_BITS)) >> COLOR_WEIGHT_BITS
    }
}
