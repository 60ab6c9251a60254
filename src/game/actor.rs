//! What an entity has beside its body.

use std::sync::Arc;

use glam::{DVec2, IVec2};

use super::spatial::Spatial;
use super::stage::ObjectRef;
use super::{AssetId, Hooks, KindId};
use crate::map::Cell;
use crate::physics;
use crate::video::{Image, Style};

pub type Entity = physics::Entity<Actor>;
pub type World = physics::World<Actor>;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Actor {
    pub kind: KindId,
    /// Beside its kind's.
    pub own_hooks: Hooks,
    /// Ticks until it is removed.
    pub ttl: Option<u32>,
    /// Taken from the health of whatever it touches.
    pub damage: f64,
    pub health: Option<f64>,
    /// It stays when the area changes.
    pub persistent: bool,
    /// Once it is removed, its map object spawns no other until the level is loaded again.
    pub once: bool,
    /// It has had an animation. Without one, a tick need not read its look.
    pub animated: bool,
    /// Its `removed` hook is running.
    pub is_being_removed: bool,
    pub spawned_from: Option<ObjectRef>,
    /// Boxed, since each pass over the entities is as slow as they are large.
    pub look: Box<Look>,
    /// Only an entity in space has it.
    pub spatial: Option<Box<Spatial>>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Look {
    pub z: f64,
    pub visible: bool,
    pub image: Option<AssetId>,
    /// Shown when there is no image.
    pub tile: Option<TileLook>,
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

/// The tile of the map object that an entity was spawned from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TileLook {
    pub cell: Cell,
    pub size: IVec2,
}

impl Look {
    pub fn restart_animation(&mut self) {
        self.clock = 0;
        self.is_starting = true;
    }

    /// The frame of its image that shows, counted from 0.
    pub fn shown_frame(&self, image: &Image) -> u32 {
        let animation = self.animation.as_deref().and_then(|name| image.animations.get(name));
        animation.map_or(self.frame, |animation| animation.frame_at(self.clock))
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
