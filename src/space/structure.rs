//! Meshes that stand still together: a level, or the model of a platform.
//!
//! Each part of a model is indexed once, in its own space, however many pieces show it.

use std::sync::Arc;

use glam::{DAffine3, DVec2, DVec3, Vec3};
use rustc_hash::FxHashMap;

use super::figure::Triangle;
use super::{Bounds, Probe, Tree};
use crate::error::Result;
use crate::fuel::Fuel;
use crate::video::{DrawRange, Model, Sphere};

/// What they take of main RAM.
const TRIANGLE_BYTES: usize = 40;
const PIECE_BYTES: usize = 128;

const WORK_PER_PIECE: usize = 40;
const WORK_TO_ENTER: usize = 8;
const WORK_PER_TRIANGLE: usize = 3;

type Mesh = Tree<[Vec3; 3]>;

#[derive(Clone)]
struct KnownMesh {
    mesh: Arc<Mesh>,
    /// This keeps its address from being used again.
    _model: Arc<Model>,
}

/// The parts that have been indexed.
#[derive(Clone, Default)]
pub struct Meshes {
    /// By the model's address and the part's index.
    known: Arc<FxHashMap<[usize; 2], KnownMesh>>,
    pub ram_bytes: usize,
}

impl Meshes {
    fn of(&mut self, model: &Arc<Model>, part: usize, fuel: &Fuel) -> Result<Arc<Mesh>> {
        let key = [Arc::as_ptr(model).addr(), part];
        if let Some(known) = self.known.get(&key) {
            return Ok(known.mesh.clone());
        }
        let part = &model.parts[part];
        fuel.spend(part.triangles.len() + self.known.len() / 8, WORK_PER_TRIANGLE)?;
        let corners =
            part.triangles.iter().map(|triangle| triangle.map(|index| part.vertices[index as usize].position));
        let finite = corners.filter(|corners| corners.iter().all(|corner| corner.is_finite()));
        let entries: Vec<_> = finite.map(|corners| (Bounds::of(corners.map(Vec3::as_dvec3)), corners)).collect();
        let mesh = Arc::new(Mesh::of(&entries, fuel));
        fuel.check()?;
        self.ram_bytes += PIECE_BYTES + TRIANGLE_BYTES * entries.len();
        Arc::make_mut(&mut self.known).insert(key, KnownMesh { mesh: mesh.clone(), _model: model.clone() });
        Ok(mesh)
    }
}

/// What an author can say of a mesh.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Marks {
    pub is_seen: bool,
    pub is_solid: bool,
    /// Solid only from above.
    pub is_one_way: bool,
    pub blocks_camera: bool,
    /// How far its texture moves in a tick.
    pub scroll: Option<DVec2>,
    pub range: DrawRange,
}

impl Default for Marks {
    fn default() -> Self {
        Self {
            is_seen: true,
            is_solid: true,
            is_one_way: false,
            blocks_camera: true,
            scroll: None,
            range: DrawRange::default(),
        }
    }
}

/// One part of a model, in one place.
#[derive(Clone, Debug)]
pub struct Piece {
    pub model: Arc<Model>,
    pub part: usize,
    pub place: DAffine3,
    pub marks: Marks,
    /// The point from which its range is measured. The pieces of one thing share it, and so come and go together.
    pub anchor: DVec3,
    /// Of its node, or of its model.
    pub name: Arc<str>,
    /// The id of its node among the level's objects.
    pub object: Option<u32>,
}

impl Piece {
    pub fn bounds(&self) -> Sphere {
        self.model.parts[self.part].survey().bounds.transformed(self.place)
    }
}

#[derive(Clone, Debug)]
struct SolidPiece {
    piece: u32,
    mesh: Arc<Mesh>,
    bounds: Bounds,
    /// `None` if it is squashed flat.
    to_mesh: Option<DAffine3>,
}

#[derive(Clone, Debug, Default)]
pub struct Structure {
    pieces: Vec<Piece>,
    solid: Vec<SolidPiece>,
    /// Of the first `indexed` of `solid`. The rest are new.
    tree: Tree<u32>,
    indexed: usize,
}

/// No two are alike, which spares comparing their triangles.
impl PartialEq for Structure {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

fn inverse(transform: &DAffine3) -> Option<DAffine3> {
    Some(transform.inverse()).filter(DAffine3::is_finite)
}

impl Structure {
    pub fn pieces(&self) -> &[Piece] {
        &self.pieces
    }

    pub fn is_solid(&self) -> bool {
        !self.solid.is_empty()
    }

    pub fn ram_bytes(&self) -> usize {
        self.pieces.len() * PIECE_BYTES
    }

    /// Of what is solid.
    pub fn bounds(&self) -> Bounds {
        self.solid[self.indexed..].iter().fold(self.tree.bounds(), |bounds, solid| bounds.union(solid.bounds))
    }

    pub fn add(&mut self, piece: Piece, meshes: &mut Meshes, fuel: &Fuel) -> Result<()> {
        fuel.spend(1, WORK_PER_PIECE)?;
        if piece.marks.is_solid {
            let mesh = meshes.of(&piece.model, piece.part, fuel)?;
            let bounds = mesh.bounds().transformed(&piece.place);
            if bounds.min.is_finite() && bounds.max.is_finite() {
                let to_mesh = inverse(&piece.place);
                self.solid.push(SolidPiece { piece: self.pieces.len() as u32, mesh, bounds, to_mesh });
            }
        }
        self.pieces.push(piece);
        // A game may cast a ray for each piece that it places.
        if self.solid.len() - self.indexed > 32 + self.indexed / 8 {
            self.index(fuel);
        }
        Ok(())
    }

    pub fn is_indexed(&self) -> bool {
        self.indexed == self.solid.len()
    }

    /// Searches find new pieces without this, only more slowly.
    pub fn index(&mut self, fuel: &Fuel) {
        let entries: Vec<_> = self.solid.iter().map(|solid| solid.bounds).zip(0..).collect();
        self.tree = Tree::of(&entries, fuel);
        self.indexed = self.solid.len();
    }

    /// Visits the solid triangles whose boxes the probe meets, each with its piece's index. `frame` takes the structure
    /// to where it is, if it moves.
    #[inline]
    pub fn search(&self, frame: Option<&DAffine3>, probe: &Probe, fuel: &Fuel, mut visit: impl FnMut(Triangle, u32)) {
        let within = match frame.map(inverse) {
            Some(Some(to_structure)) => probe.transformed(&to_structure),
            Some(None) => Probe::still(self.bounds()),
            None => *probe,
        };
        let mut enter = |solid: &SolidPiece| {
            if !within.meets(&solid.bounds) {
                return;
            }
            fuel.charge(WORK_TO_ENTER);
            let place = self.pieces[solid.piece as usize].place;
            let to_world = frame.map_or(place, |frame| *frame * place);
            let mirrors = to_world.matrix3.determinant() < 0.0;
            let in_mesh = solid.to_mesh.map_or_else(|| Probe::still(solid.mesh.bounds()), |to| within.transformed(&to));
            solid.mesh.search(&in_mesh, fuel, |corners| {
                let corners = Triangle::corners_under(&to_world, mirrors, corners.map(Vec3::as_dvec3));
                fuel.charge(1);
                if probe.meets(&Bounds::of(corners))
                    && let Some(triangle) = Triangle::new(corners)
                {
                    fuel.charge(WORK_PER_TRIANGLE);
                    visit(triangle, solid.piece);
                }
            });
        };
        self.tree.search(&within, fuel, |&index| enter(&self.solid[index as usize]));
        fuel.charge(self.solid.len() - self.indexed);
        self.solid[self.indexed..].iter().for_each(enter);
    }
}
