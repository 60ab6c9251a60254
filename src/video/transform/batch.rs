//! A mesh's triangles, quickly: clusters out of view are skipped, and each point is projected once, with its neighbours.

use std::ops::Range;
use std::sync::OnceLock;

use fearless_simd::Simd;
use glam::DVec2;

use super::light::{self, Factors};
use super::plain::{self, Job};
use super::points::{Points, Positions};
use super::project::{self, Outside, Projected};
use super::vectors::GROUP;
use crate::video::Wrap;
use crate::video::model::CLUSTER_TRIANGLES;
use crate::video::setup::{Facing, Texels, Triangles, twice_area};
use crate::video::triangle::Triangle;

#[derive(Default)]
pub struct Workspace {
    /// Of a mesh that is deformed.
    positions: Vec<Positions>,
    projected: Groups<Projected>,
    lit: Groups<Factors>,
}

/// What has been worked out for a mesh's points or vertices, as its clusters have asked for them.
#[derive(Default)]
struct Groups<T> {
    items: Vec<[T; GROUP]>,
    /// For each of those, whether it is of this mesh.
    is_done: Vec<bool>,
}

impl<T: Copy + Default> Groups<T> {
    fn begin(&mut self, count: usize) {
        if self.items.len() < count {
            self.items.resize(count, Default::default());
        }
        self.is_done.clear();
        self.is_done.resize(count, false);
    }

    /// `work` is given each run of the wanted groups that is not done yet, with the number of its first.
    #[inline(always)]
    fn ensure(&mut self, wanted: Range<usize>, mut work: impl FnMut(usize, &mut [[T; GROUP]])) -> &[T] {
        let Range { mut start, end } = wanted;
        while let Some(done) = self.is_done[start..end].iter().position(|&is_done| !is_done) {
            let first = start + done;
            start = first + self.is_done[first..end].iter().take_while(|&&is_done| !is_done).count();
            work(first, &mut self.items[first..start]);
            self.is_done[first..start].fill(true);
        }
        self.items.as_flattened()
    }
}

/// What a part keeps from frame to frame. Each is made when a frame first needs it.
#[derive(Debug, Default)]
pub struct Kept {
    points: OnceLock<Points>,
    /// Of each vertex, without light.
    factors: OnceLock<Vec<Factors>>,
    /// For the first texture that it is drawn with, which is nearly always its only one.
    texturing: OnceLock<Texturing>,
}

/// How the vertices of each of a part's triangles hold its texels.
#[derive(Debug)]
struct Texturing {
    /// All that they depend on, beside the part: the texture's size, its wrapping, and the widest span.
    key: (Option<DVec2>, [Wrap; 2], u16),
    triangles: Vec<Option<Textured>>,
}

/// With whether it repeats along each axis.
type Textured = (Texels, [bool; 2]);

/// `None` for a triangle that needs a mapping.
#[inline(never)]
fn textured(job: &Job, [a, b, c]: [u32; 3]) -> Option<Textured> {
    let uv = [job.uv(&job.vertices[a as usize]), job.uv(&job.vertices[b as usize]), job.uv(&job.vertices[c as usize])];
    let wrap = job.setup.wrap_of(uv);
    let texels = job.setup.texels(uv, wrap).filter(|_| (uv[0] + uv[1] + uv[2]).is_finite())?;
    Some((texels, [wrap[0] == Wrap::Repeat, wrap[1] == Wrap::Repeat]))
}

/// What the part has kept, or nothing if that is for another texture.
fn kept_texturing<'a>(job: &Job<'a>) -> &'a [Option<Textured>] {
    if job.mesh.scroll != DVec2::ZERO {
        return &[];
    }
    let key = (job.setup.texture_size, job.setup.finish.wrap, job.setup.finish.optics.widest_span);
    let make =
        || Texturing { key, triangles: job.part.triangles.iter().map(|&triangle| textured(job, triangle)).collect() };
    let kept = job.part.survey().kept.texturing.get_or_init(make);
    if kept.key == key { &kept.triangles } else { &[] }
}

#[inline(always)]
pub fn transform<S: Simd>(simd: S, job: &Job, space: &mut Workspace, out: &mut Triangles) {
    let is_empty = job.setup.texture_size.is_some_and(|size| size.min_element() == 0.0);
    if job.mesh.finish.depth_bias > 0 || is_empty {
        return plain::transform(job, out);
    }
    let (survey, texturing) = (job.part.survey(), kept_texturing(job));
    let points = survey.kept.points.get_or_init(|| Points::of(job.part));
    let is_rigid = job.mesh.joints.is_empty() && job.mesh.weights.is_empty();
    let positions = if is_rigid {
        &points.positions
    } else {
        space.positions.clear();
        space.positions.extend(points.positions_among(job.vertices));
        &space.positions
    };
    let own_factors = (!job.mesh.is_lit && !job.setup.rounds_colors())
        .then(|| survey.kept.factors.get_or_init(|| job.vertices.iter().map(light::own_factors).collect()));
    space.projected.begin(positions.len());
    space.lit.begin(job.vertices.len().div_ceil(GROUP));

    let frustum = job.view.frustum(job.setup.clip, job.mesh.to_world);
    for (cluster, groups) in survey.clusters.iter().zip(&points.clusters) {
        if is_rigid && !frustum.may_show(cluster.bounds) {
            continue;
        }
        let projected =
            space.projected.ensure(groups.clone(), |first, out| project::project(simd, job, &positions[first..], out));
        let factors = match own_factors {
            Some(factors) => factors,
            None => {
                space.lit.ensure(cluster.vertices.start / GROUP..cluster.vertices.end.div_ceil(GROUP), |first, out| {
                    light::light(simd, job, &job.vertices[first * GROUP..], out);
                })
            }
        };
        let cluster = Cluster {
            vertices: &job.part.triangles[cluster.triangles.clone()],
            points: &points.triangles[cluster.triangles.clone()],
            textured: texturing.get(cluster.triangles.clone()).unwrap_or_default(),
        };
        assemble(job, &cluster, projected, factors, out);
    }
}

/// Each has an item for each triangle.
struct Cluster<'a> {
    vertices: &'a [[u32; 3]],
    points: &'a [[u32; 3]],
    /// Or none.
    textured: &'a [Option<Textured>],
}

#[inline(always)]
fn corners<T>(items: &[T], [a, b, c]: [u32; 3]) -> [&T; 3] {
    [&items[a as usize], &items[b as usize], &items[c as usize]]
}

/// Whether its vertices cannot hold it, so that it goes the plain way.
#[inline(always)]
fn is_out_of_range([a, b, c]: [&Projected; 3]) -> bool {
    (a.outside | b.outside | c.outside).intersects(Outside::RANGE)
}

/// Writes down the numbers of a cluster's triangles that may show.
/// Half face away, so this has no branch to guess wrong.
#[inline(always)]
fn sift<'a>(
    job: &Job,
    triangles: &[[u32; 3]],
    projected: &[Projected],
    numbers: &'a mut [u8; CLUSTER_TRIANGLES],
) -> &'a [u8] {
    const { assert!(CLUSTER_TRIANGLES <= 256, "a number is a byte") };
    let culled_sign = job.setup.finish.cull.sign() * if job.is_mirrored { -1 } else { 1 };
    let mut count = 0;
    for (number, &triangle) in triangles.iter().enumerate() {
        let corners @ [a, b, c] = corners(projected, triangle);
        let is_in_view = !(a.outside & b.outside & c.outside).intersects(Outside::VIEW);
        let faces_away = twice_area([a.at(), b.at(), c.at()]).wrapping_mul(culled_sign) > 0;
        numbers[count % CLUSTER_TRIANGLES] = number as u8;
        count += usize::from(is_in_view & (!faces_away | is_out_of_range(corners)));
    }
    &numbers[..count]
}

/// It needs no vectors, and on its own it has the registers to itself.
#[inline(never)]
fn assemble(job: &Job, cluster: &Cluster, projected: &[Projected], factors: &[Factors], out: &mut Triangles) {
    for &number in sift(job, cluster.points, projected, &mut [0; CLUSTER_TRIANGLES]) {
        let number = usize::from(number);
        let (triangle, points @ [a, b, c]) = (cluster.vertices[number], corners(projected, cluster.points[number]));
        let textured = match cluster.textured.get(number) {
            Some(kept) => kept,
            None => &textured(job, triangle),
        };
        let (&Some((Texels { uv, fraction_bits }, repeats)), false) = (textured, is_out_of_range(points)) else {
            job.add(job.wound(triangle), out);
            continue;
        };
        let Some(Facing { is_anticlockwise, extent, visible }) = job.setup.facing([a.at(), b.at(), c.at()]) else {
            continue;
        };
        let colors = corners(factors, triangle);
        let (a, b, c) = (a.vertex(uv[0], *colors[0]), b.vertex(uv[1], *colors[1]), c.vertex(uv[2], *colors[2]));
        let vertices = if is_anticlockwise { [a, c, b] } else { [a, b, c] };
        out.push(Triangle { vertices, extent, repeats, fraction_bits, mapping: None }, visible);
    }
}
