//! Triangles, in three stages. Each is a tight loop over one queue of pixels.
//!
//! 1. `scan` tests a triangle against its edges and the depth buffer, and queues the pixels that pass, with no gaps.
//! 2. `interpolate` works out the texel, the light and the fog of each.
//! 3. `shade` reads the texture, and draws. It waits until many triangles have been through the first two.
//!
//! Each takes vectors as wide as the processor has. Most triangles of a mesh have a dozen pixels, and drawn in blocks
//! those would leave three lanes in four idle. A broad, opaque one does fill them, and goes by `strips` instead.

mod interpolate;
mod pixels;
mod quads;
mod rows;
mod sampler;
mod scan;
mod shade;
mod strips;
mod weights;
mod words;

use bytemuck::Zeroable;
use fearless_simd::prelude::*;

use self::interpolate::Interpolator;
pub use self::quads::Quads;
use self::rows::{Levels, Span, Spans};
use self::sampler::{Addresser, Fetched};
use self::scan::{DepthTest, is_hidden};
use self::strips::{Striper, WIDEST, is_broad};
use super::canvas::{Canvas, LANES, STRIDE};
use super::forms::Opacity;
use crate::video::command::Bounds;
use crate::video::mapping::{Footprint, Mapping};
use crate::video::triangle::{Plane, Planes, SMALL_SIDE, Shading, Slopes, Triangle};
use crate::video::{Paint, Rect, SCREEN};

const LANE_NUMBERS: [i32; LANES] = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15];

/// The queue is shaded once it has this many pixels, while they are still in the cache.
const BATCH: usize = 512;

/// Holds a batch and then a small triangle, or a row of a large one. As a power of two it spares checks of indices.
const ROOM: usize = 2048;
const _: () = assert!(BATCH + (SMALL_SIDE * SMALL_SIDE) as usize <= ROOM && BATCH + STRIDE <= ROOM);

/// Up to this size, the products of a triangle's edges fit in few bits.
const MODEST_SIDE: i32 = 128;

/// With the lanes past the last pixel. It is no multiple of a page, so the queue's arrays do not vie for the cache.
const CAPACITY: usize = ROOM + 7 * LANES;

/// Pixels on their way to the screen, in the order of drawing.
#[derive(Zeroable)]
#[repr(C, align(64))]
struct Queue {
    /// x, with y in the high half.
    places: [i32; CAPACITY],
    /// Of the second and third vertices. The first stage leaves a large triangle's [`Planes::parts`] here.
    weights: [[i32; CAPACITY]; 2],
    /// Of the texture's quads.
    indices: [i32; CAPACITY],
    /// From the low byte: how far across its quad it is, how far down, and its fog.
    fractions: [i32; CAPACITY],
    /// From the low byte: red, green, blue and alpha.
    factors: [i32; CAPACITY],
    /// For pixels whose alpha decides whether they hide what is behind. The first stage leaves a large triangle's
    /// [`Planes::total`] here.
    nearness: [i32; CAPACITY],
    quads: Fetched,
    /// Into the canvas.
    offsets: [i32; CAPACITY],
    /// In the low half: the screen's, and then what takes its place.
    colors: [i32; CAPACITY],
}

/// What triangles need beside the canvas. It is empty until the first, since most games draw none.
#[derive(Default)]
pub struct Workspace {
    /// The nearness of each pixel, laid out as the canvas is.
    depths: Vec<i32>,
    queue: Option<Box<Queue>>,
}

impl Workspace {
    pub fn clear_depth(&mut self) {
        self.depths.clear();
        self.depths.resize(STRIDE * SCREEN.1 as usize + WIDEST, 0);
    }
}

/// The triangles of one command, with all that they share.
pub struct Run<'a> {
    pub triangles: &'a [Triangle],
    pub mappings: &'a [Mapping],
    pub shading: Shading,
    pub texture: Option<&'a Quads>,
    pub paint: Paint,
    pub bounds: Bounds,
}

struct Pipeline<'a, S> {
    simd: S,
    run: &'a Run<'a>,
    canvas: &'a mut Canvas,
    depths: &'a mut [i32],
    queue: &'a mut Queue,
    /// How many pixels of the queue have been through the first stage, and the second.
    scanned: usize,
    interpolated: usize,
    /// Whether those are all opaque. Otherwise they are of one triangle, and go to the depth buffer as they are shaded.
    are_solid: bool,
    /// The latest, which mostly serves the next triangle too.
    addresser: Option<Addresser>,
}

#[inline(never)]
pub fn draw<S: Simd>(simd: S, canvas: &mut Canvas, workspace: &mut Workspace, run: &Run) {
    if workspace.depths.is_empty() {
        workspace.clear_depth();
    }
    let Workspace { depths, queue } = workspace;
    let queue = queue.get_or_insert_with(bytemuck::zeroed_box);
    let is_opaque = run.paint.hides() && run.texture.is_none_or(|texture| texture.opacity == Opacity::Opaque);
    let reads_depth = run.shading.tests_depth || run.shading.is_backdrop;
    simd.vectorize(
        #[inline(always)]
        || {
            let mut pipeline = Pipeline {
                simd,
                run,
                canvas,
                depths,
                queue,
                scanned: 0,
                interpolated: 0,
                are_solid: true,
                addresser: None,
            };
            for triangle in run.triangles {
                let area = triangle.pixels().intersection(run.bounds.rect());
                if area.is_empty() || (reads_depth && is_hidden(simd, &run.shading, triangle, area, pipeline.depths)) {
                    continue;
                }
                let is_solid = is_opaque && !triangle.is_faded();
                if !(is_solid && pipeline.are_solid) || pipeline.scanned >= BATCH {
                    pipeline.shade();
                    pipeline.are_solid = is_solid;
                }
                pipeline.add(triangle, area);
            }
            pipeline.shade();
        },
    );
}

impl<S: Simd> Pipeline<'_, S> {
    #[inline(always)]
    fn depth_test(&self, total: Plane, spare_bits: u32) -> DepthTest {
        DepthTest::new(&self.run.shading, self.are_solid, total, spare_bits)
    }

    #[inline(always)]
    fn add(&mut self, triangle: &Triangle, area: Rect) {
        let mut level = None;
        if !triangle.is_small() {
            level = level_throughout(self.run, triangle);
            let prefers_strips = self.are_solid && is_broad::<S>(triangle);
            // A row takes long to start, so a modest triangle goes as a small one does, unless its mipmap varies.
            let is_modest =
                triangle.pixels().size().max_element() <= MODEST_SIDE && area.area() <= (ROOM - BATCH) as u64;
            if prefers_strips || !is_modest || level.is_none() {
                return self.add_large(triangle, area, level, prefers_strips);
            }
        }
        self.add_small(triangle, area, level);
    }

    /// Without a `level`, it takes that of the triangle's middle.
    #[inline(always)]
    fn add_small(&mut self, triangle: &Triangle, area: Rect, level: Option<u32>) {
        let slopes = Slopes::of(triangle);
        let total = slopes.total();
        let test = self.depth_test(total, slopes.spare_bits);
        self.scanned = test.scan_small(self.simd, triangle, area, self.depths, &mut self.queue.places, self.scanned);
        if self.scanned > self.interpolated {
            let planes = Planes { total, parts: slopes.parts(), spare_bits: slopes.spare_bits };
            let level = match level {
                Some(level) => level,
                None => self.footprint(triangle, &planes).map_or(0, |footprint| footprint.level(triangle.pixels())),
            };
            self.interpolate::<false>(triangle, &planes, level);
        }
    }

    /// Goes along each row. Without a `sole_level`, it goes a level of mipmap at a time.
    #[inline(never)]
    fn add_large(&mut self, triangle: &Triangle, area: Rect, sole_level: Option<u32>, prefers_strips: bool) {
        self.simd.vectorize(
            #[inline(always)]
            || {
                let planes = triangle.planes();
                let test = self.depth_test(planes.total, planes.spare_bits);
                let levels = match (sole_level, self.footprint(triangle, &planes)) {
                    (None, Some(footprint)) => Levels::Varying(footprint),
                    _ => Levels::Sole(sole_level.unwrap_or(0)),
                };
                let spans = Spans::new(triangle, area, &levels);
                if prefers_strips && let Some(striper) = Striper::new(self.run, triangle, &planes, test) {
                    // What is queued is behind it, or beside it, and so must be drawn first.
                    self.shade();
                    return striper.draw(self.simd, spans, self.canvas.from(0, 0), self.depths);
                }
                let mut level = 0;
                for Span { y, columns, level: wanted } in spans {
                    if (wanted != level && self.scanned > self.interpolated) || self.scanned >= BATCH {
                        self.interpolate::<true>(triangle, &planes, level);
                    }
                    level = wanted;
                    if self.scanned >= BATCH {
                        self.shade();
                    }
                    self.scanned =
                        test.scan_row(self.simd, planes.parts, (y, columns), self.depths, self.queue, self.scanned);
                }
                self.interpolate::<true>(triangle, &planes, level);
            },
        );
    }

    /// `None` if there are no mipmaps to choose from.
    #[inline(always)]
    fn footprint(&self, triangle: &Triangle, planes: &Planes) -> Option<Footprint> {
        let texture = self.run.texture.filter(|_| self.run.shading.filter.has_mipmaps())?;
        Some(match triangle.mapping {
            Some(index) => Footprint::of_mapping(&self.run.mappings[index as usize], texture.size()),
            None => Footprint::of_triangle(triangle, planes),
        })
    }

    #[inline(always)]
    fn interpolate<const LARGE: bool>(&mut self, triangle: &Triangle, planes: &Planes, level: u32) {
        let pixels = std::mem::replace(&mut self.interpolated, self.scanned)..self.scanned;
        if let Some(texture) = self.run.texture
            && self.addresser.is_none_or(|addresser| addresser.key != (triangle.repeats, level))
        {
            self.addresser = Some(Addresser::new(texture, self.run.shading.filter, triangle.repeats, level));
        }
        let mapping = triangle.mapping.map(|index| &self.run.mappings[index as usize]);
        Interpolator { triangle, planes, mapping, addresser: self.addresser.as_ref(), is_solid: self.are_solid }
            .interpolate::<S, LARGE>(self.simd, self.queue, pixels);
    }

    #[inline(always)]
    fn shade(&mut self) {
        match (self.scanned, self.are_solid) {
            (0, _) => return,
            (count, true) => shade::shade::<S, true>(self.simd, self.run, self.canvas, self.depths, self.queue, count),
            (count, false) => {
                shade::shade::<S, false>(self.simd, self.run, self.canvas, self.depths, self.queue, count)
            }
        }
        (self.scanned, self.interpolated) = (0, 0);
    }
}

/// The level of mipmap of all of a triangle, if that is plainly one.
#[inline(never)]
fn level_throughout(run: &Run, triangle: &Triangle) -> Option<u32> {
    let Some(texture) = run.texture.filter(|_| run.shading.filter.has_mipmaps()) else { return Some(0) };
    let footprint = triangle.mapping.is_none().then(|| Footprint::of_triangle(triangle, &triangle.planes()))?;
    footprint.level_throughout(triangle, texture.levels.len() as u32 - 1)
}
