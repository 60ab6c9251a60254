//! A mesh's triangles, quickly: clusters out of view are skipped, and each vertex is projected once, with its
//! neighbours.

use fearless_simd::Simd;
use glam::DVec2;

use super::plain::{self, Job};
use super::project::{self, LANES, Outside, Projected};
use crate::video::Wrap;
use crate::video::model::CLUSTER_TRIANGLES;
use crate::video::setup::{Facing, Texels, Triangles, twice_area};
use crate::video::triangle::{Triangle, Vertex};

#[derive(Default)]
pub struct Workspace {
    projected: Vec<[Projected; LANES]>,
    /// For each of those, whether it is of this mesh.
    is_done: Vec<bool>,
}

/// How the vertices of each of a part's triangles hold its texels.
#[derive(Debug)]
pub struct Texturing {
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
    let kept = job.part.survey().texturing.get_or_init(make);
    if kept.key == key { &kept.triangles } else { &[] }
}

#[inline(always)]
pub fn transform<S: Simd>(simd: S, job: &Job, space: &mut Workspace, out: &mut Triangles) {
    let is_empty = job.setup.texture_size.is_some_and(|size| size.min_element() == 0.0);
    if job.mesh.finish.depth_bias > 0 || is_empty {
        return plain::transform(job, out);
    }
    let groups = job.vertices.len().div_ceil(LANES);
    if space.projected.len() < groups {
        space.projected.resize(groups, Default::default());
    }
    space.is_done.clear();
    space.is_done.resize(groups, false);

    let kept = kept_texturing(job);
    let is_rigid = job.mesh.joints.is_empty() && job.mesh.weights.is_empty();
    let frustum = job.view.frustum(job.setup.clip, job.mesh.to_world);
    for cluster in job.part.survey().clusters.iter().filter(|cluster| !is_rigid || frustum.may_show(cluster.bounds)) {
        let mut group = cluster.vertices.start / LANES;
        let end = cluster.vertices.end.div_ceil(LANES);
        while let Some(done) = space.is_done[group..end].iter().position(|&is_done| !is_done) {
            let first = group + done;
            group = first + space.is_done[first..end].iter().take_while(|&&is_done| !is_done).count();
            project::project(simd, job, &job.vertices[first * LANES..], &mut space.projected[first..group]);
            space.is_done[first..group].fill(true);
        }
        let (triangles, kept) = (&job.part.triangles[cluster.triangles.clone()], kept.get(cluster.triangles.clone()));
        assemble(job, triangles, kept.unwrap_or_default(), space.projected.as_flattened(), out);
    }
}

#[inline(always)]
fn corners(projected: &[Projected], [a, b, c]: [u32; 3]) -> [&Projected; 3] {
    [&projected[a as usize], &projected[b as usize], &projected[c as usize]]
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
        let faces_away = twice_area([a.vertex.at, b.vertex.at, c.vertex.at]).wrapping_mul(culled_sign) > 0;
        numbers[count % CLUSTER_TRIANGLES] = number as u8;
        count += usize::from(is_in_view & (!faces_away | is_out_of_range(corners)));
    }
    &numbers[..count]
}

/// It needs no vectors, and on its own it has the registers to itself.
#[inline(never)]
fn assemble(
    job: &Job,
    triangles: &[[u32; 3]],
    kept: &[Option<Textured>],
    projected: &[Projected],
    out: &mut Triangles,
) {
    for &number in sift(job, triangles, projected, &mut [0; CLUSTER_TRIANGLES]) {
        let triangle = triangles[usize::from(number)];
        let corners @ [a, b, c] = corners(projected, triangle);
        let textured = match kept.get(usize::from(number)) {
            Some(kept) => kept,
            None => &textured(job, triangle),
        };
        let (&Some((Texels { uv, fraction_bits }, repeats)), false) = (textured, is_out_of_range(corners)) else {
            job.add(job.wound(triangle), out);
            continue;
        };
        let Some(Facing { is_anticlockwise, extent, visible }) =
            job.setup.facing([a.vertex.at, b.vertex.at, c.vertex.at])
        else {
            continue;
        };
        let (b, c, of_b, of_c) = if is_anticlockwise { (c, b, uv[2], uv[1]) } else { (b, c, uv[1], uv[2]) };
        let vertices =
            [Vertex { uv: uv[0], ..a.vertex }, Vertex { uv: of_b, ..b.vertex }, Vertex { uv: of_c, ..c.vertex }];
        out.push(Triangle { vertices, extent, repeats, fraction_bits, mapping: None }, visible);
    }
}
