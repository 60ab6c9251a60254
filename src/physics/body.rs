//! The part of an entity that moves and collides.

use std::sync::Arc;

use glam::DVec2;

use super::EntityId;
use super::convex::{Aabb, Convex};

#[derive(Clone, Debug, PartialEq)]
pub enum Form {
    Circle {
        radius: f64,
    },
    /// An upright box does not turn with its entity.
    Box {
        half: DVec2,
        angle: f64,
        upright: bool,
    },
    /// The corners of a [`Convex`]. Two are a line.
    Polygon(Arc<[DVec2]>),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Shape {
    pub form: Form,
    /// From the entity's position. It turns and flips with the entity.
    pub offset: DVec2,
}

impl Shape {
    /// In pixels, far above the slop of collisions.
    pub const MIN_SIZE: f64 = 0.01;

    /// A figure that is a circle or a level box becomes one, and so reads back as one.
    pub fn of_figure(figure: &Convex) -> Self {
        let Aabb { min, max } = figure.bounds();
        let is_corner = |corner: &DVec2| (corner.cmpeq(min) | corner.cmpeq(max)).all();
        match figure.corners[..] {
            [center] => Self { form: Form::Circle { radius: figure.radius }, offset: center },
            [_, _, _, _] if figure.corners.iter().all(is_corner) => Self {
                form: Form::Box { half: (max - min) / 2.0, angle: 0.0, upright: false },
                offset: (min + max) / 2.0,
            },
            _ => Self { form: Form::Polygon(figure.corners[..].into()), offset: DVec2::ZERO },
        }
    }
}

/// What a body does on meeting terrain or a solid entity.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Response {
    #[default]
    Slide,
    Bounce,
    Stop,
    /// Goes through, and is told.
    Pass,
    Ignore,
}

impl Response {
    pub const NAMES: [(&str, Self); 5] = [
        ("slide", Self::Slide),
        ("bounce", Self::Bounce),
        ("stop", Self::Stop),
        ("pass", Self::Pass),
        ("ignore", Self::Ignore),
    ];

    pub fn is_blocked(self) -> bool {
        !matches!(self, Self::Pass | Self::Ignore)
    }
}

/// Whether others treat a body as terrain.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Solidity {
    pub solid: bool,
    /// Solid, but only from above.
    pub one_way: bool,
}

impl Solidity {
    pub fn is_any(self) -> bool {
        self.solid || self.one_way
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Placement {
    pub position: DVec2,
    pub angle: f64,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Body {
    pub position: DVec2,
    pub velocity: DVec2,
    pub acceleration: DVec2,
    /// Added to the downward acceleration. Above 0 it also makes a sliding body walk: stand on slopes, and follow them.
    pub gravity: f64,
    pub angle: f64,
    pub spin: f64,
    pub flip: [bool; 2],
    pub shapes: Option<Arc<[Shape]>>,
    pub response: Response,
    /// The share of its speed into a surface that a bounce keeps.
    pub bounciness: f64,
    pub solidity: Solidity,
    /// Falls through one-way platforms.
    pub drops: bool,
    /// A bit for each group that it is in, and for each that it collides with.
    pub groups: u64,
    pub collides: u64,
    /// Never collides with it. 0 is none.
    pub parent: EntityId,
    /// Ticks for which it stands still.
    pub pause: u32,
    /// It stood still for its pause in the latest step.
    pub rested: bool,
    /// Whether anything comes of its touching another entity. Pairs of which neither does are not looked for.
    pub reacts: bool,
    /// Where the latest step left it, which shows how far the game has moved it since.
    pub(super) settled: Placement,
    /// It stood on something after the latest step: an entity, or 0 for terrain.
    pub(super) support: Option<EntityId>,
}

impl Default for Body {
    fn default() -> Self {
        Self {
            position: DVec2::ZERO,
            velocity: DVec2::ZERO,
            acceleration: DVec2::ZERO,
            gravity: 0.0,
            angle: 0.0,
            spin: 0.0,
            flip: [false; 2],
            shapes: None,
            response: Response::default(),
            bounciness: 1.0,
            solidity: Solidity::default(),
            drops: false,
            groups: 1,
            collides: u64::MAX,
            parent: 0,
            pause: 0,
            rested: false,
            reacts: false,
            settled: Placement::default(),
            support: None,
        }
    }
}

impl Body {
    /// Positions stay within this of the origin, and speeds and sizes below the next.
    pub const MAX_POSITION: f64 = 1e9;
    pub const MAX_SPEED: f64 = 1e6;

    /// Takes it to be at rest where it is, so that it is left alone until it is moved or turned.
    pub fn settle(&mut self) {
        self.settled = self.placement();
    }

    pub(super) fn placement(&self) -> Placement {
        Placement { position: self.position, angle: self.angle }
    }

    pub fn teleport(&mut self, to: DVec2) {
        self.position = to.clamp(DVec2::splat(-Self::MAX_POSITION), DVec2::splat(Self::MAX_POSITION));
        self.support = None;
    }

    pub fn is_solid(&self) -> bool {
        self.solidity.is_any() && self.shapes.is_some()
    }

    /// -1 along each axis that it is flipped in, and otherwise 1.
    #[inline]
    pub fn mirror(&self) -> DVec2 {
        DVec2::from(self.flip.map(|flipped| if flipped { -1.0 } else { 1.0 }))
    }

    #[inline]
    pub fn shape_count(&self) -> usize {
        self.shapes.as_ref().map_or(0, |shapes| shapes.len())
    }

    /// The CPU that placing its shapes takes. Each may need a sine and a cosine, but a lone one seldom does.
    #[inline]
    pub fn shape_work(&self) -> usize {
        match self.shape_count() {
            1 if self.angle == 0.0 => 2,
            count => 8 * count,
        }
    }

    /// Its shapes, turned and flipped, about the origin.
    #[inline]
    pub fn figures(&self) -> impl Iterator<Item = Convex> {
        let mirror = self.mirror();
        let turn = |angle: f64| if angle == 0.0 { DVec2::X } else { DVec2::from_angle(angle) };
        self.shapes.iter().flat_map(|shapes| shapes.iter()).map(move |shape| match shape.form {
            Form::Circle { radius } if shape.offset == DVec2::ZERO => Convex::circle(DVec2::ZERO, radius),
            Form::Circle { radius } => Convex::circle(turn(self.angle).rotate(shape.offset * mirror), radius),
            Form::Box { half, angle, upright } => {
                let own = if upright { 0.0 } else { self.angle };
                Convex::rectangle(
                    turn(own).rotate(shape.offset * mirror),
                    half,
                    turn(own + angle * mirror.x * mirror.y),
                )
            }
            Form::Polygon(ref corners) => {
                let turn = turn(self.angle);
                Convex::polygon(corners.iter().map(|&corner| turn.rotate((corner + shape.offset) * mirror)))
            }
        })
    }

    /// Its shapes where they are.
    pub fn placed_figures(&self) -> impl Iterator<Item = Convex> {
        self.figures().map(|figure| figure.moved(self.position))
    }

    /// About the origin.
    #[inline]
    pub fn bounds(&self) -> Aabb {
        match self.shapes.as_deref() {
            Some(&[Shape { form: Form::Circle { radius }, offset: DVec2::ZERO }]) => {
                Aabb::around(DVec2::ZERO, DVec2::splat(radius))
            }
            _ => self.figures().fold(Aabb::EMPTY, |bounds, figure| bounds.union(figure.bounds())),
        }
    }
}
