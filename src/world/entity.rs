//! What an entity is made of.

use std::sync::Arc;

use glam::{DVec2, IVec2};

use super::convex::{Aabb, Convex};
use crate::map::Cell;
use crate::video::Style;

/// Counts from 1 in order of spawning.
pub type EntityId = i64;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Entity {
    pub id: EntityId,
    pub body: Body,
    pub life: Life,
    /// Apart, since each pass over the entities is as slow as they are large.
    pub look: Box<Look>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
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
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Shape {
    pub form: Form,
    /// From the entity's position. It turns and flips with the entity.
    pub offset: DVec2,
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
    pub(super) settled: (DVec2, f64),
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
            settled: (DVec2::ZERO, 0.0),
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
        self.settled = (self.position, self.angle);
    }

    pub fn teleport(&mut self, to: DVec2) {
        self.position = to.clamp(DVec2::splat(-Self::MAX_POSITION), DVec2::splat(Self::MAX_POSITION));
        self.support = None;
    }

    pub fn is_solid(&self) -> bool {
        (self.solidity.solid || self.solidity.one_way) && self.shapes.is_some()
    }

    /// Its shapes, turned and flipped, about the origin.
    #[inline]
    pub fn figures(&self) -> impl Iterator<Item = Convex> {
        let mirror = DVec2::from(self.flip.map(|flipped| if flipped { -1.0 } else { 1.0 }));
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

impl Entity {
    #[inline]
    pub fn can_touch(&self, other: &Self) -> bool {
        let (a, b) = (&self.body, &other.body);
        a.groups & b.collides != 0
            && b.groups & a.collides != 0
            && a.parent != other.id
            && b.parent != self.id
            && self.id != other.id
    }
}

/// What the game's rules need of an entity.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Life {
    pub kind: u32,
    /// A bit for each hook that it may have of its own, beside its kind's.
    pub own_hooks: u8,
    /// Ticks until it is removed.
    pub ttl: Option<u32>,
    /// Taken from the health of whatever it touches.
    pub damage: f64,
    pub health: Option<f64>,
    /// Stays when the area changes.
    pub persistent: bool,
    /// Once removed, its map object spawns no other until the level is loaded again.
    pub once: bool,
    /// It has had an animation, and so its look must be aged too.
    pub animated: bool,
    /// Its removal hook is running.
    pub leaving: bool,
    /// The area and the id of the map object that it was spawned from.
    pub origin: Option<(u32, u32)>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Look {
    pub z: f64,
    pub visible: bool,
    /// The bundle that the image is in, and its index there.
    pub image: Option<(u32, u32)>,
    /// Shown when there is no image: the tile of the object that it was spawned from, and its size.
    pub tile: Option<(Cell, IVec2)>,
    /// Counted from 0. An animation overrules it.
    pub frame: u32,
    pub animation: Option<Arc<str>>,
    /// Ticks since the animation began.
    pub clock: u64,
    /// The animation began in this tick, so its first tick is yet to be drawn.
    pub is_starting: bool,
    pub offset: DVec2,
    pub scale: f64,
    pub style: Style,
    /// How far past its image and shapes its draw hook may draw.
    pub margin: f64,
}

impl Look {
    pub fn rewind(&mut self) {
        (self.clock, self.is_starting) = (0, true);
    }
}

impl Default for Look {
    fn default() -> Self {
        Self {
            z: 0.0,
            visible: true,
            image: None,
            tile: None,
            frame: 0,
            animation: None,
            clock: 0,
            is_starting: false,
            offset: DVec2::ZERO,
            scale: 1.0,
            style: Style::default(),
            margin: 64.0,
        }
    }
}
