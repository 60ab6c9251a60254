//! A mesh's triangles, quickly: clusters out of view are skipped, and each vertex is projected once, with its neighbours.

use fearless_simd::Simd;
use glam::DVec2;

use super::plain::{self, Job};
use super::project::{self, LANES, Outside, Projected};
use crate::video::Wrap;
use crate::video::setup::{Facing, Texels, Triangles};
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
#[inline(always)]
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
fn assemble(
    job: &Job,
    triangles: &[[u32; 3]],
    kept: &[Option<Textured>],
    projected: &[Projected],
    out: &mut Triangles,
) {
    let setup = job.setup;
    for (number, &triangle) in triangles.iter().enumerate() {
        let indices @ [first, second, third] = job.wound(triangle);
        let (a, b, c) = (&projected[first], &projected[second], &projected[third]);
        if (a.outside & b.outside & c.outside).intersects(Outside::VIEW) {
            continue;
        }
        if (a.outside | b.outside | c.outside).intersects(Outside::RANGE) {
            job.add(indices, out);
            continue;
        }
        let Some(Facing { is_anticlockwise, extent, visible }) = setup.facing([a.vertex.at, b.vertex.at, c.vertex.at])
        else {
            continue;
        };
        let Some((Texels { uv, fraction_bits }, repeats)) =
            kept.get(number).copied().unwrap_or_else(|| textured(job, triangle))
        else {
            job.add(indices, out);
            continue;
        };
        let (b, c) = if is_anticlockwise { (c, b) } else { (b, c) };
        let (of_b, of_c) = if is_anticlockwise != job.is_mirrored { (uv[2], uv[1]) } else { (uv[1], uv[2]) };
        let vertices =
            [Vertex { uv: uv[0], ..a.vertex }, Vertex { uv: of_b, ..b.vertex }, Vertex { uv: of_c, ..c.vertex }];
        out.push(Triangle { vertices, extent, repeats, fraction_bits, mapping: None }, visible);
    }
}
