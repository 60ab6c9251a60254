//! The points that a path can go through. On all four projections, the centres of cells are a lattice with two axes.

use std::sync::Arc;

use arrayvec::ArrayVec;
use glam::{DAffine2, DMat2, DVec2, IVec2};
use rustc_hash::FxHashMap;

use super::Walker;
use crate::fuel::Fuel;
use crate::map::{Area, Axis, Projection, Tile};
use crate::physics::sweep::sweep;
use crate::physics::{Aabb, Convex, Ground};
use crate::video::{Rect, pixel_at};

/// To each neighbour. The opposite of one is four further on.
pub const STEPS: [IVec2; 8] = [
    IVec2::new(1, 0),
    IVec2::new(1, 1),
    IVec2::new(0, 1),
    IVec2::new(-1, 1),
    IVec2::new(-1, 0),
    IVec2::new(-1, -1),
    IVec2::new(0, -1),
    IVec2::new(1, -1),
];

/// In pixels. The body is taken to be this much smaller, so that one which touches a wall can leave it.
const PLAY: f64 = 0.004;

const WORK_PER_SWEEP: usize = 12;
const WORK_PER_POINT: usize = 12;

#[derive(Clone, Copy)]
pub struct Point {
    /// A bit for each of [`STEPS`] that the body can take from here.
    pub open: u8,
    /// For each pixel of the way.
    pub cost: f32,
}

#[derive(Clone)]
pub struct Lattice {
    pub walker: Walker,
    to_pixels: DAffine2,
    from_pixels: DAffine2,
    /// Of each of [`STEPS`], in pixels.
    pub lengths: [f32; 8],
    /// No point costs less.
    pub least_cost: f32,
    has_costs: bool,
    points: Arc<FxHashMap<IVec2, Point>>,
}

/// From the centre of a cell to those of two neighbours.
fn axes_of(area: &Area) -> DMat2 {
    let center = |at: IVec2| area.grid.cell_center(at);
    match area.grid.projection {
        Projection::Orthogonal(_) | Projection::Isometric { .. } => {
            let [across, down] = [IVec2::X, IVec2::Y].map(|step| (center(2 * step) - center(IVec2::ZERO)) / 2.0);
            DMat2::from_cols(across, down)
        }
        Projection::Staggered { axis, .. } | Projection::Hexagonal { axis, .. } => {
            let (outwards, along) = if axis == Axis::Y { (IVec2::Y, IVec2::X) } else { (IVec2::X, IVec2::Y) };
            let [outwards, along] = [2 * outwards, along].map(|step| (center(step) - center(IVec2::ZERO)) / 2.0);
            DMat2::from_cols(outwards + along, outwards - along)
        }
    }
}

impl Lattice {
    pub fn new(ground: Ground, walker: Walker, fuel: &Fuel) -> Self {
        let area = ground.map.area;
        let axes = axes_of(area);
        let mut origin = area.grid.cell_center(IVec2::ZERO);
        let cell = area.grid.cell.as_dvec2();
        let has_odd_layer = area
            .layers
            .iter()
            .any(|layer| layer.tiles().is_some_and(|tiles| tiles.grid != area.grid || layer.offset != DVec2::ZERO));
        let is_plain = matches!(area.grid.projection, Projection::Orthogonal(_))
            && ground.terrain.is_only_cells()
            && !has_odd_layer;
        if is_plain {
            // Between whole cells, the middle of the narrowest gap that it fits is a centre, or else it is an edge.
            origin += (1.0 - (2.0 * (walker.half - PLAY) / cell).ceil().max(DVec2::ONE) % 2.0) * cell / 2.0;
        }
        let to_pixels = DAffine2::from_mat2_translation(axes * if is_plain { 1.0 } else { 0.5 }, origin);

        let tiles = || ground.map.level.tilesets.iter().flat_map(|tileset| tileset.tiles.values());
        fuel.charge(area.layers.len() + 8 * tiles().count());
        let costs = || tiles().filter_map(|tile| cost_of(tile, &walker));
        Self {
            to_pixels,
            from_pixels: to_pixels.inverse(),
            lengths: STEPS.map(|step| to_pixels.transform_vector2(step.as_dvec2()).length() as f32),
            least_cost: costs().fold(1.0, f32::min),
            has_costs: costs().next().is_some(),
            walker,
            points: Arc::default(),
        }
    }

    pub fn known(&self) -> usize {
        self.points.len()
    }

    #[inline]
    pub fn place(&self, at: IVec2) -> DVec2 {
        self.to_pixels.transform_point2(at.as_dvec2())
    }

    /// Holds the body wherever one step takes it.
    fn surroundings(&self) -> DVec2 {
        self.to_pixels.matrix2.abs() * DVec2::ONE + self.walker.half
    }

    pub fn forget(&mut self, region: &Aabb, fuel: &Fuel) {
        let half = self.surroundings();
        let [min, max] = [region.min - half, region.max + half];
        let corners = [min, min.with_x(max.x), max, max.with_x(min.x)];
        let near = Rect::around(corners.map(|corner| self.from_pixels.transform_point2(corner))).grown(1);
        fuel.charge((near.area() as usize).min(self.points.len()));
        if near.area() >= self.points.len() as u64 {
            Arc::make_mut(&mut self.points).retain(|&at, _| !near.contains(at));
        } else {
            near.points().for_each(|at| _ = Arc::make_mut(&mut self.points).remove(&at));
        }
    }

    fn body(&self, at: DVec2) -> Convex {
        let half = (self.walker.half - PLAY).max(DVec2::splat(PLAY));
        if self.walker.is_round { Convex::circle(at, half.x) } else { Convex::rectangle(at, half, DVec2::X) }
    }

    #[inline]
    pub fn point(&mut self, ground: Ground, at: IVec2, fuel: &Fuel) -> Point {
        if let Some(&known) = self.points.get(&at) {
            return known;
        }
        let point = self.survey(ground, self.place(at), fuel);
        Arc::make_mut(&mut self.points).insert(at, point);
        point
    }

    pub fn cost(&mut self, ground: Ground, at: IVec2, fuel: &Fuel) -> f32 {
        self.point(ground, at, fuel).cost
    }

    fn survey(&self, ground: Ground, place: DVec2, fuel: &Fuel) -> Point {
        fuel.charge(WORK_PER_POINT);
        let area = ground.map.area;
        let is_inside = Aabb::from(area.bounds).meets(&Aabb::around(place, DVec2::ZERO))
            && area.cells.contains(area.grid.cell_at(place));
        let cost = if is_inside { self.cost_at(ground, place, fuel) } else { f32::INFINITY };
        let mut open = if cost.is_finite() { u8::MAX } else { 0 };
        let body = self.body(place);
        ground.for_each_piece(&Aabb::around(place, self.surroundings()), fuel, |piece| {
            let bounds = piece.figure.bounds();
            for (index, step) in STEPS.into_iter().enumerate().filter(|_| !piece.one_way) {
                let by = self.to_pixels.transform_vector2(step.as_dvec2());
                fuel.charge(3);
                if open >> index & 1 == 1
                    && body.bounds().swept(by).meets(&bounds)
                    && blocks(&piece.figure, &body, by, fuel)
                {
                    open &= !(1 << index);
                }
            }
        });
        Point { open, cost }
    }

    /// That of the uppermost tile there which has one.
    fn cost_at(&self, ground: Ground, place: DVec2, fuel: &Fuel) -> f32 {
        let layers = if self.has_costs { &ground.map.area.layers[..] } else { &[] };
        fuel.charge(8 * layers.len());
        let cost = layers.iter().rev().find_map(|layer| {
            let tiles = layer.tiles()?;
            let cell = tiles.cells.get(tiles.grid.cell_at(place - layer.offset));
            cost_of(ground.map.level.tile(ground.map.area, cell.tile)?, &self.walker)
        });
        cost.unwrap_or(1.0)
    }

    /// Whether the body can go straight between two places that are near each other.
    pub fn is_clear(&self, ground: Ground, [from, to]: [DVec2; 2], fuel: &Fuel) -> bool {
        is_clear(ground, &self.body(from), to - from, fuel)
    }

    /// The nearest point that a body at a place can go straight to. Failing that, one that can be seen from there: a
    /// body may be sent to a target that is smaller than it is, and nearer to a wall than it can get.
    pub fn entrance(&mut self, ground: Ground, place: DVec2, fuel: &Fuel) -> Option<IVec2> {
        let area = ground.map.area;
        if !Aabb::from(area.bounds).meets(&Aabb::around(place, DVec2::ZERO)) {
            return None;
        }
        let corner = pixel_at(self.from_pixels.transform_point2(place));
        let reach = (self.walker.half.max_element() / f64::from(self.lengths[0].min(self.lengths[2]))).ceil() as i32;
        let around = Rect::new(corner.x, corner.y, 2, 2).grown(reach.clamp(1, 3));
        fuel.charge(2 * around.area() as usize);
        let mut near: ArrayVec<(f64, IVec2), 64> =
            around.points().map(|at| (self.place(at).distance_squared(place), at)).collect();
        near.sort_by(|a, b| a.0.total_cmp(&b.0));
        [self.body(place), Convex::circle(place, PLAY)].into_iter().find_map(|figure| {
            let is_way_in = |at: &IVec2| {
                self.point(ground, *at, fuel).open != 0 && is_clear(ground, &figure, self.place(*at) - place, fuel)
            };
            near.iter().map(|&(_, at)| at).find(is_way_in)
        })
    }

    /// Whether the line between two points crosses only squares of the lattice that are wholly open, and all of one
    /// cost.
    pub fn sees(&mut self, ground: Ground, [from, to]: [IVec2; 2], fuel: &Fuel) -> bool {
        let whole = to - from;
        let sign = IVec2::select(whole.cmplt(IVec2::ZERO), IVec2::NEG_ONE, IVec2::ONE);
        let bit = |step: IVec2| STEPS.iter().position(|&other| other == step).map_or(0, |index| 1 << index);
        let (across, down) = (sign.with_y(0), sign.with_x(0));
        let corners = [
            (IVec2::ZERO, bit(across) | bit(down) | bit(sign)),
            (sign, bit(-across) | bit(-down)),
            (across, bit(down - across)),
        ];
        let cost = self.cost(ground, from, fuel);
        let (length, mut gone) = (whole.abs().as_i64vec2(), IVec2::ZERO);
        while gone.abs().as_i64vec2().cmplt(length.max(glam::I64Vec2::ONE)).all() {
            fuel.charge(4);
            let mut is_open = |&(offset, needed): &(IVec2, u8)| {
                let point = self.point(ground, from + gone + offset, fuel);
                point.open & needed == needed && point.cost == cost
            };
            if !corners.iter().all(&mut is_open) || fuel.is_spent() {
                return false;
            }
            // The line leaves the square by the side that it comes to first.
            let next = gone.abs().as_i64vec2() + 1;
            let lead = next.x * length.y - next.y * length.x;
            gone += across * i32::from(lead <= 0) + down * i32::from(lead >= 0);
        }
        true
    }
}

/// A cost that is not above 0 closes its tile.
fn cost_of(tile: &Tile, walker: &Walker) -> Option<f32> {
    let cost = tile.properties.get(&*walker.cost_property)?.as_number()? as f32;
    Some(if cost > 0.0 { cost } else { f32::INFINITY })
}

fn blocks(wall: &Convex, body: &Convex, by: DVec2, fuel: &Fuel) -> bool {
    fuel.charge(WORK_PER_SWEEP);
    sweep(body, by, wall).is_some()
}

fn is_clear(ground: Ground, body: &Convex, by: DVec2, fuel: &Fuel) -> bool {
    let mut is_clear = true;
    ground.for_each_piece(&body.bounds().swept(by), fuel, |piece| {
        is_clear = is_clear && (piece.one_way || !blocks(&piece.figure, body, by, fuel));
    });
    is_clear
}
