//! What the tests of space share: numbers, a plain reference for distances, and a world with terrain.

mod sweep_tests;
mod walk_tests;

use std::sync::Arc;

use fastrand::Rng;
use glam::{DAffine3, DVec3, Vec2, Vec3};

use super::*;
use crate::fuel::Fuel;
use crate::physics::{Entity, Slot, World};
use crate::video::{Model, ModelPart, ModelVertex, Rig};

type Corners = [DVec3; 3];

/// Half of all seeds give only quarters, which is where edges line up and contacts tie.
struct Dice {
    rng: Rng,
    is_round: bool,
}

impl Dice {
    fn new(seed: u64) -> Self {
        Self { rng: Rng::with_seed(seed), is_round: seed.is_multiple_of(2) }
    }

    fn between(&mut self, least: f64, most: f64) -> f64 {
        let number = least + self.rng.f64() * (most - least);
        if self.is_round { ((number * 4.0).round() / 4.0).max(least) } else { f64::from(number as f32) }
    }

    fn vector(&mut self, reach: f64) -> DVec3 {
        DVec3::from([(); 3].map(|()| self.between(-reach, reach)))
    }
}

/// The least of a convex function between 0 and 1.
fn least(function: impl Fn(f64) -> f64) -> f64 {
    let (mut from, mut to) = (0.0, 1.0);
    for _ in 0..24 {
        let middle = f64::midpoint(from, to);
        if function(middle - 1e-9) < function(middle + 1e-9) { to = middle } else { from = middle }
    }
    function(from).min(function(to))
}

fn distance_to_triangle(point: DVec3, [a, b, c]: Corners) -> f64 {
    let normal = (b - a).cross(c - a).normalize();
    let DVec3 { x: u, y: v, z: height } = glam::DMat3::from_cols(b - a, c - a, normal).inverse() * (point - a);
    let to_side = |from: DVec3, to: DVec3| {
        point.distance(from.lerp(to, ((point - from).dot(to - from) / from.distance_squared(to)).clamp(0.0, 1.0)))
    };
    if u >= 0.0 && v >= 0.0 && u + v <= 1.0 {
        height.abs()
    } else {
        to_side(a, b).min(to_side(b, c)).min(to_side(c, a))
    }
}

fn gap_to_triangle(capsule: &Capsule, corners: Corners) -> f64 {
    least(|share| distance_to_triangle(capsule.low.lerp(capsule.high(), share), corners)) - capsule.radius
}

fn quad([a, b, c, d]: [[f64; 3]; 4]) -> Vec<Corners> {
    [[a, b, c], [a, c, d]].map(|corners| corners.map(DVec3::from)).into()
}

/// Its faces look outwards.
fn block(min: [f64; 3], max: [f64; 3]) -> Vec<Corners> {
    let face = |axis: usize, is_far: bool| {
        let corner = |[first, second]: [bool; 2]| {
            let mut corner = [0.0; 3];
            for (offset, is_max) in [is_far, first, second].into_iter().enumerate() {
                corner[(axis + offset) % 3] = if is_max { max } else { min }[(axis + offset) % 3];
            }
            corner
        };
        quad([[false, false], [is_far, !is_far], [true, true], [!is_far, is_far]].map(corner))
    };
    (0..3).flat_map(|axis| [face(axis, false), face(axis, true)].concat()).collect()
}

/// Cells of half a unit over x and z from -8 to 8, with each corner where `shape` takes it.
fn sheet(shape: impl Fn(f64, f64) -> [f64; 3]) -> Vec<Corners> {
    let cells = (-16..16).flat_map(|x| (-16..16).map(move |z| [[x, z], [x, z + 1], [x + 1, z + 1], [x + 1, z]]));
    cells.flat_map(|cell| quad(cell.map(|[x, z]| shape(f64::from(x) / 2.0, f64::from(z) / 2.0)))).collect()
}

fn structure(triangles: &[Corners]) -> Structure {
    let vertex = |at: &DVec3| ModelVertex { position: at.as_vec3(), normal: Vec3::ZERO, uv: Vec2::ZERO, color: 0 };
    let part = ModelPart {
        vertices: triangles.as_flattened().iter().map(vertex).collect(),
        triangles: (0..triangles.len() as u32).map(|index| [0, 1, 2].map(|corner| 3 * index + corner)).collect(),
        ..ModelPart::default()
    };
    let model = Arc::new(Model::new(vec![part], Rig::default()));
    let piece = Piece {
        model,
        part: 0,
        place: DAffine3::IDENTITY,
        marks: Marks::default(),
        anchor: DVec3::ZERO,
        name: "".into(),
        object: None,
    };
    let mut structure = Structure::default();
    structure.add(piece, &mut Meshes::default(), &Fuel::unlimited()).unwrap();
    structure
}

impl Placed for Body {
    fn in_space(&self) -> Option<&Body> {
        Some(self)
    }

    fn in_space_mut(&mut self) -> Option<&mut Body> {
        Some(self)
    }
}

#[derive(Default)]
struct Yard {
    world: World<Body>,
    terrain: Structure,
    hits: Vec<Hit>,
    scratch: Scratch,
}

impl Yard {
    fn new(triangles: &[Corners]) -> Self {
        Self { terrain: structure(triangles), ..Self::default() }
    }

    fn add(&mut self, shape: Shape, at: [f64; 3]) -> Slot {
        let mut body = Body { shape: Some(shape), ..Body::default() };
        body.teleport(at.into());
        body.settle();
        self.world.add(Entity { actor: body, ..Entity::default() }).slot
    }

    fn add_walker(&mut self, at: [f64; 3]) -> Slot {
        let slot = self.add(Shape::Capsule { radius: 0.5, height: 2.0 }, at);
        self.body(slot).gravity = 0.01;
        self.body(slot).step = 0.4;
        slot
    }

    fn body(&mut self, slot: Slot) -> &mut Body {
        &mut self.world[slot].actor
    }

    fn at(&self, slot: Slot) -> DVec3 {
        self.world[slot].actor.place.position
    }

    fn touching(&self, slot: Slot) -> Touching {
        touching(&self.world, slot, &self.terrain, false, &Fuel::unlimited())
    }

    fn step(&mut self) {
        step(&mut self.world, &self.terrain, &mut self.hits, &mut self.scratch, &Fuel::unlimited()).unwrap();
    }

    /// One tick at a level velocity, as a game would give it.
    fn drive(&mut self, slot: Slot, x: f64, z: f64) {
        let velocity = &mut self.body(slot).velocity;
        *velocity = DVec3::new(x, velocity.y, z);
        self.step();
    }

    /// It must be on the ground after each tick.
    #[track_caller]
    fn walk(&mut self, slot: Slot, x: f64, z: f64, ticks: u32) -> DVec3 {
        for tick in 0..ticks {
            self.drive(slot, x, z);
            assert!(self.touching(slot).ground, "in the air at {} on tick {tick}, going {x}, {z}", self.at(slot));
        }
        self.at(slot)
    }
}

#[track_caller]
fn assert_near(got: DVec3, wanted: [f64; 3]) {
    assert!(got.abs_diff_eq(wanted.into(), 1e-3), "{got} is not {wanted:?}");
}
