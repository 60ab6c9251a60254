//! The part of an entity that moves and collides in space.

use std::sync::Arc;

use glam::{DAffine3, DQuat, DVec2, DVec3, EulerRot};

use super::touch::Footing;
use super::{Capsule, Form, Structure, Touching, Upright};

/// The game's part of an entity, which has a body in space or does not.
pub trait Placed {
    fn in_space(&self) -> Option<&Body>;
    fn in_space_mut(&mut self) -> Option<&mut Body>;
}

#[derive(Clone, Debug, PartialEq)]
pub enum Shape {
    /// About the position.
    Sphere { radius: f64 },
    /// It stands on the position. The height is of all of it, and so at least twice the radius.
    Capsule { radius: f64, height: f64 },
    /// About the position. It turns with the yaw.
    Box { half: DVec3 },
    /// It turns and scales as the entity's model does.
    Mesh(Arc<Structure>),
}

impl Shape {
    /// Far above the slop of collisions.
    pub const MIN_SIZE: f64 = 0.01;
}

/// Yaw, pitch and roll each turn clockwise, seen from the positive end of their axis.
pub fn orientation(angles: DVec3) -> DQuat {
    DQuat::from_euler(EulerRot::YXZ, -angles.x, -angles.y, -angles.z)
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Placement {
    pub position: DVec3,
    /// Yaw, pitch and roll. With no yaw, it faces +z.
    pub angles: DVec3,
    pub scale: f64,
}

impl Placement {
    pub fn frame(&self) -> DAffine3 {
        DAffine3::from_scale_rotation_translation(DVec3::splat(self.scale), orientation(self.angles), self.position)
    }

    /// The x and z of its own x axis.
    #[inline]
    pub fn heading(&self) -> DVec2 {
        if self.angles.x == 0.0 { DVec2::X } else { DVec2::from_angle(self.angles.x) }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Body {
    pub place: Placement,
    pub velocity: DVec3,
    pub acceleration: DVec3,
    /// Taken from the upward speed. Above 0 it also makes a sliding body walk.
    pub gravity: f64,
    /// Added to the yaw.
    pub spin: f64,
    /// The highest ledge that it walks up, or follows down.
    pub step: f64,
    pub shape: Option<Shape>,
    /// From the position to the shape. It turns with the yaw.
    pub shape_offset: DVec3,
    /// Where the latest step left it, which shows how far the game has moved it since.
    pub(super) settled: Placement,
    /// What it touched there, if that is known.
    pub(super) touching: Option<Touching>,
    pub(super) footing: Option<Footing>,
}

impl Default for Body {
    fn default() -> Self {
        let place = Placement { position: DVec3::ZERO, angles: DVec3::ZERO, scale: 1.0 };
        Self {
            place,
            velocity: DVec3::ZERO,
            acceleration: DVec3::ZERO,
            gravity: 0.0,
            spin: 0.0,
            step: 0.0,
            shape: None,
            shape_offset: DVec3::ZERO,
            settled: place,
            touching: None,
            footing: None,
        }
    }
}

impl Body {
    /// Of positions, speeds and sizes. Here a number is still exact to a millionth of the slop.
    pub const LIMIT: f64 = 1e6;

    /// Whether its latest step has left it standing.
    pub fn has_footing(&self) -> bool {
        self.footing.is_some()
    }

    /// Takes it to be at rest where it is, so that it is left alone until it is moved.
    pub fn settle(&mut self) {
        self.settled = self.place;
    }

    /// After a change to it or to what is around it.
    pub fn forget_contacts(&mut self) {
        self.touching = None;
        self.footing = None;
    }

    pub fn teleport(&mut self, to: DVec3) {
        self.place.position = to.clamp(DVec3::splat(-Self::LIMIT), DVec3::splat(Self::LIMIT));
        self.forget_contacts();
    }

    /// Level, and of length 1.
    pub fn forward(&self) -> DVec3 {
        let heading = self.place.heading();
        DVec3::new(-heading.y, 0.0, heading.x)
    }

    /// Its shape where it is.
    #[inline]
    pub fn form(&self) -> Option<Form> {
        let upright = match *self.shape.as_ref()? {
            Shape::Mesh(ref structure) => {
                return Some(Form::Mesh { structure: structure.clone(), frame: self.place.frame() });
            }
            Shape::Box { half } => Upright { center: DVec3::ZERO, half, heading: self.place.heading(), radius: 0.0 },
            Shape::Sphere { .. } | Shape::Capsule { .. } => self.bare_capsule()?.into(),
        };
        Some(Form::Upright(upright.moved(self.turned_offset() + self.place.position)))
    }

    /// What it meets terrain with, about its position. For a box or a mesh, that is the widest capsule in its box.
    #[inline]
    pub fn capsule(&self) -> Option<Capsule> {
        Some(self.bare_capsule()?.moved(self.turned_offset()))
    }

    #[inline]
    fn bare_capsule(&self) -> Option<Capsule> {
        let within = |center: DVec3, half: DVec3| {
            let radius = half.min_element().max(Shape::MIN_SIZE);
            let rise = (half.y - radius).max(0.0);
            Capsule { low: center - DVec3::Y * rise, length: 2.0 * rise, radius }
        };
        Some(match *self.shape.as_ref()? {
            Shape::Sphere { radius } => Capsule::sphere(DVec3::ZERO, radius),
            Shape::Capsule { radius, height } => {
                Capsule { low: DVec3::Y * radius, length: height - 2.0 * radius, radius }
            }
            Shape::Box { half } => within(DVec3::ZERO, half),
            Shape::Mesh(ref structure) => {
                let bounds = structure.bounds().transformed(&Placement { position: DVec3::ZERO, ..self.place }.frame());
                within(bounds.center(), bounds.half())
            }
        })
    }

    #[inline]
    fn turned_offset(&self) -> DVec3 {
        let DVec3 { x, y, z } = self.shape_offset;
        if x == 0.0 && z == 0.0 {
            return self.shape_offset;
        }
        let level = self.place.heading().rotate(DVec2::new(x, z));
        DVec3::new(level.x, y, level.y)
    }

    pub fn is_round(&self) -> bool {
        matches!(self.shape, Some(Shape::Sphere { .. } | Shape::Capsule { .. }))
    }
}
