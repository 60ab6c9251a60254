//! The round shadow under a body. It is laid on the ground's own triangles, so it bends over slopes and stairs.

use std::sync::{Arc, LazyLock};

use arrayvec::ArrayVec;
use glam::{DVec2, DVec3, DVec4, Vec3Swizzles};

use super::Spatial;
use super::draw::shown;
use crate::error::Result;
use crate::fuel::Fuel;
use crate::game::{Entity, Machine};
use crate::space::{Bounds, Figure, Obstacles, Placed, Probe};
use crate::video::{Filter, Finish, Frustum, Image, Sphere, Surface, Texture, TriangleRun, View, Wrap, cut};

/// It fades to nothing as its body rises this high.
const HIGHEST: f64 = 24.0;

/// Further from the eye than this many of its radii, it would be a few pixels.
const FURTHEST: f64 = 120.0;

/// The least `y` of a normal that takes a shadow.
const FLATTEST: f64 = 0.3;

const DARKNESS: f64 = 0.55;
const TEXELS: u32 = 32;

const WORK_PER_SHADOW: usize = 40;
const WORK_PER_TRIANGLE: usize = 100;

/// Black, and clear at its rim.
static BLOB: LazyLock<Arc<Image>> = LazyLock::new(|| {
    let texel = |index: u32| {
        let from_middle =
            DVec2::new(f64::from(index % TEXELS), f64::from(index / TEXELS)) / f64::from(TEXELS - 1) * 2.0 - 1.0;
        [0, 0, 0, (((1.0 - from_middle.length_squared()) * 2.0).clamp(0.0, 1.0) * 255.0) as u8]
    };
    let texels: Vec<_> = (0..TEXELS * TEXELS).map(texel).collect();
    Arc::new(Image::from_frames(vec![Texture::encode(TEXELS, TEXELS, &texels)]))
});

/// A triangle that has been cut by the four sides of a square.
type Polygon = ArrayVec<DVec3, 8>;

fn radius_of(entity: &Entity, spatial: &Spatial) -> Option<f64> {
    let has_look = spatial.model.is_some() || entity.actor.look.image.is_some() || spatial.pieces.is_some();
    let usual = || Some(spatial.body.capsule().filter(|_| has_look && spatial.body.is_round())?.radius * 1.25);
    spatial.shadow.or_else(usual).filter(|&radius| radius > 0.0)
}

pub(super) fn draw_all(machine: &mut Machine, view: &View, frustum: &Frustum, fuel: &Fuel) -> Result<()> {
    let Machine { state, output, scratch } = machine;
    scratch.census.update(state, fuel);
    let plain = view.surface().finish;
    let finish = Finish { filter: Filter::Bilinear, wrap: [Wrap::Clamp; 2], is_faded: true, depth_bias: 2, ..plain };
    for (_, entity, spatial) in shown(state, view) {
        let Some(radius) = radius_of(entity, spatial) else { continue };
        fuel.spend(1, 8)?;
        let body = &spatial.body;
        let from = body.place.position + body.capsule().map_or(DVec3::Y * radius, |capsule| capsule.low);
        let down = DVec3::NEG_Y * HIGHEST;
        let column = Sphere { center: from + down / 2.0, radius: HIGHEST / 2.0 + radius };
        if view.distance(from) > FURTHEST * radius + HIGHEST || !frustum.may_show(column) {
            continue;
        }
        fuel.spend(1, WORK_PER_SHADOW)?;
        let is_ground = |other: &Entity| {
            let is_angular = other.actor.in_space().is_some_and(|body| body.shape.is_some() && !body.is_round());
            is_angular && other.body.solidity.is_any() && other.id != entity.id
        };
        let beneath = Probe::new(Bounds::around(from, DVec3::splat(radius)), down);
        let platforms = scratch.census.search(state, &beneath, fuel, is_ground);
        let obstacles = Obstacles::new(Some(state.space.terrain()), platforms, fuel);
        let Some(ground) = obstacles.cast(from, down).map(|strike| strike.contact) else { continue };

        let alpha = DARKNESS * (1.0 - ground.time) * entity.actor.look.style.alpha.clamp(0.0, 1.0);
        let shadow = Shadow { center: ground.point, radius, alpha, view };
        let mut run = output.list.triangles(Surface { image: Some((&BLOB, 0)), finish });
        // It falls on each floor from the one beneath its middle up to the body, as on the edge of a roof.
        let around = Bounds::around(ground.point, DVec3::splat(radius));
        let region = Bounds { max: around.max.with_y(from.y), ..around };
        obstacles.search(&Probe::still(region), |obstacle| {
            if fuel.spend(1, WORK_PER_TRIANGLE).is_ok() {
                shadow.lay_on(&obstacle.figure, &mut run);
            }
        });
    }
    fuel.check()
}

struct Shadow<'a> {
    center: DVec3,
    radius: f64,
    alpha: f64,
    view: &'a View,
}

impl Shadow<'_> {
    fn lay_on(&self, figure: &Figure, run: &mut TriangleRun) {
        let mut polygon: Polygon = match figure {
            Figure::Triangle(triangle) if triangle.normal.y >= FLATTEST => triangle.corners.into_iter().collect(),
            Figure::Triangle(_) => return,
            Figure::Upright(block) => {
                let corner = |[x, z]: [f64; 2]| block.center + block.outwards(block.half * DVec3::new(x, 1.0, z));
                [[-1.0, -1.0], [-1.0, 1.0], [1.0, 1.0], [1.0, -1.0]].map(corner).into_iter().collect()
            }
        };
        for outwards in [DVec2::X, DVec2::NEG_X, DVec2::Y, DVec2::NEG_Y] {
            let room = |corner: &DVec3| self.radius - (*corner - self.center).xz().dot(outwards);
            cut(&mut polygon, room, |(from, here), (to, there)| from.lerp(to, here / (here - there)));
        }
        let corner = |point: DVec3| {
            let uv = ((point - self.center).xz() / self.radius + 1.0) / 2.0 * f64::from(TEXELS);
            self.view.corner(point, uv, DVec4::ONE.with_w(self.alpha))
        };
        for pair in polygon.get(1..).unwrap_or_default().windows(2) {
            run.add([polygon[0], pair[0], pair[1]].map(corner));
        }
    }
}
