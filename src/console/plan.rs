//! The world as the searches of `explore` and `mend` see it: flat, and in pixels.
//!
//! An entity in space is seen from above, as in a game whose player walks about a map.
//! Its x and z are the plan's x and y.

use glam::{DVec2, DVec3, Vec3Swizzles};

use super::View;
use super::view::TOOL_FUEL;
use crate::fuel::Fuel;
use crate::game::Entity;
use crate::physics::{Aabb, Convex, EntityId};
use crate::space::{Bounds, Figure, GROUND, Placed, Probe};

/// A person in space is about a unit wide, and one in the plane about a tile.
pub const PIXELS_PER_UNIT: f64 = 16.0;

#[derive(Clone, Copy)]
pub struct Plan {
    pub position: DVec2,
    pub velocity: DVec2,
    /// Down the plan, and so none in space.
    pub gravity: f64,
    /// Only in space.
    pub height: Option<f64>,
    /// Whether it is in space, and falls with nothing under it.
    pub is_aloft: bool,
}

fn flat(point: DVec3) -> DVec2 {
    point.xz() * PIXELS_PER_UNIT
}

fn flat_box(bounds: Bounds) -> Aabb {
    Aabb { min: flat(bounds.min), max: flat(bounds.max) }
}

impl Entity {
    pub fn plan(&self) -> Plan {
        match self.actor.in_space() {
            Some(body) => {
                let position = body.place.position;
                Plan {
                    position: flat(position),
                    velocity: flat(body.velocity),
                    gravity: 0.0,
                    height: Some(position.y * PIXELS_PER_UNIT),
                    is_aloft: body.gravity > 0.0 && !body.has_footing(),
                }
            }
            None => Plan {
                position: self.body.position,
                velocity: self.body.velocity,
                gravity: self.body.gravity,
                height: None,
                is_aloft: false,
            },
        }
    }

    /// The place and the velocity of a point that shows how far along its round it is. z is the height in space.
    /// That is its own position, but for a platform that turns.
    pub fn marker(&self) -> (DVec3, DVec3) {
        /// In units from the axis of such a platform.
        const ARM: f64 = 4.0;
        let Some(body) = self.actor.in_space() else {
            return (self.body.position.extend(0.0), self.body.velocity.extend(0.0));
        };
        let (mut place, mut velocity) = (body.place.position.xzy(), body.velocity.xzy());
        if self.is_solid() && body.spin != 0.0 {
            let arm = body.place.heading() * ARM;
            place += arm.extend(0.0);
            velocity += (arm.perp() * body.spin).extend(0.0);
        }
        (place * PIXELS_PER_UNIT, velocity * PIXELS_PER_UNIT)
    }

    pub fn has_shape(&self) -> bool {
        self.actor.in_space().map_or(self.body.shapes.is_some(), |body| body.shape.is_some())
    }

    pub fn is_solid(&self) -> bool {
        self.has_shape() && self.body.solidity.is_any()
    }

    /// Of its shape on the plan, about its position.
    pub fn extent(&self) -> Aabb {
        let in_space = self.actor.in_space().and_then(|body| Some(body.form()?.bounds().moved(-body.place.position)));
        in_space.map_or_else(|| self.body.bounds(), flat_box)
    }
}

impl View<'_> {
    /// Of the terrain, or else of the screen.
    pub fn extent(self) -> Aabb {
        match self.state.space.terrain() {
            terrain if terrain.is_solid() => flat_box(terrain.bounds()),
            _ => self.area().map_or(self.display_list().screen(), |area| area.bounds).into(),
        }
    }

    /// Which way on the plan a pad's right is.
    pub fn right(self) -> DVec2 {
        self.state.space.camera.right()
    }

    /// Visits the terrain and the solid entities near a region, but for `walker` itself and one-way platforms.
    pub fn for_each_obstacle(self, region: &Aabb, walker: EntityId, mut visit: impl FnMut(Convex)) {
        let fuel = Fuel::new(TOOL_FUEL);
        let is_obstacle =
            |entity: &&Entity| entity.id != walker && entity.body.solidity.solid && !entity.body.solidity.one_way;
        let obstacles = self.entities().filter(is_obstacle);
        let Some(walker) = self.entity(walker).and_then(|entity| entity.actor.in_space()) else {
            if let Some(ground) = self.state.ground() {
                ground.for_each_piece(region, &fuel, |piece| {
                    if !piece.one_way {
                        visit(piece.figure);
                    }
                });
            }
            return obstacles.flat_map(|entity| entity.body.placed_figures()).for_each(visit);
        };

        // Whatever is steep, and too tall to step over, is a wall at any height.
        let mut visit_if_wall = |figure: Figure| match figure {
            _ if 2.0 * figure.bounds().half().y <= walker.step + 1e-3 => {}
            Figure::Triangle(triangle) if triangle.normal.y.abs() >= GROUND => {}
            Figure::Triangle(triangle) => {
                for (start, side) in triangle.sides().into_iter().filter(|(_, side)| side.xz().length() > 1e-3) {
                    visit(Convex::polygon([flat(start), flat(start + side)]));
                }
            }
            Figure::Upright(block) => {
                let half = (block.half.xz() + block.radius) * PIXELS_PER_UNIT;
                visit(Convex::rectangle(flat(block.center), half, block.heading));
            }
        };
        let corner = |point: DVec2, y: f64| DVec3::new(point.x, y, point.y) / PIXELS_PER_UNIT;
        let probe = Probe::still(Bounds { min: corner(region.min, -1e9), max: corner(region.max, 1e9) });
        self.state.space.terrain().search(None, &probe, &fuel, |triangle, _| visit_if_wall(Figure::Triangle(triangle)));
        for form in obstacles.filter_map(|entity| entity.actor.in_space()?.form()) {
            form.search(&probe, &fuel, &mut visit_if_wall);
        }
    }
}
