//! What the rules ask of the author's code.

use glam::DVec2;

use super::{Machine, State};
use crate::error::Result;
use crate::fuel::Fuel;
use crate::map::Object;
use crate::physics::{Contact, EntityRef, Place, Slot};
use crate::space::{self, Strike};

/// The parts of a tick that belong to no entity.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Callback {
    ChangeScene,
    Update,
    SceneUpdate,
    Timers,
    SceneDraw,
    Draw,
    Dialogue,
}

/// A function that a kind or an entity may have.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Hook {
    Spawn,
    Listen,
    Update,
    Collide,
    Bump,
    AnimationEnd,
    Draw,
    Removed,
}

impl Hook {
    pub const NAMES: [(&str, Self); 8] = [
        ("spawn", Self::Spawn),
        ("listen", Self::Listen),
        ("update", Self::Update),
        ("collide", Self::Collide),
        ("bump", Self::Bump),
        ("animation_end", Self::AnimationEnd),
        ("draw", Self::Draw),
        ("removed", Self::Removed),
    ];

    pub fn name(self) -> &'static str {
        Self::NAMES[self as usize].0
    }
}

/// The hooks that something has ever been given. One that is not here needs no look at the script.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Hooks(u8);

impl Hooks {
    #[inline]
    pub fn contains(self, hook: Hook) -> bool {
        self.0 & 1 << hook as u8 != 0
    }

    pub fn insert(&mut self, hook: Hook) {
        self.0 |= 1 << hook as u8;
    }

    #[inline]
    pub fn union(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

/// How two entities have met.
#[derive(Clone, Copy, Debug)]
pub enum Touch {
    InPlane(Contact),
    InSpace(space::Contact),
}

impl Touch {
    /// As the other of the two has it.
    pub fn reversed(self) -> Self {
        match self {
            Self::InPlane(contact) => Self::InPlane(Contact { normal: -contact.normal, ..contact }),
            Self::InSpace(contact) => Self::InSpace(contact.reversed()),
        }
    }
}

/// Something that happens to one entity.
#[derive(Clone, Copy, Debug)]
pub enum Event<'a> {
    Spawn,
    Bump(Contact, Place),
    BumpInSpace(Strike),
    AnimationEnd(&'a str),
    Draw,
    Removed,
}

impl Event<'_> {
    pub fn hook(self) -> Hook {
        match self {
            Self::Spawn => Hook::Spawn,
            Self::Bump(..) | Self::BumpInSpace(_) => Hook::Bump,
            Self::AnimationEnd(_) => Hook::AnimationEnd,
            Self::Draw => Hook::Draw,
            Self::Removed => Hook::Removed,
        }
    }
}

/// The author's code, with the machine that it runs on. In a console it is Lua, and in tests a list of what happened.
pub trait Script {
    fn parts(&mut self) -> (&Fuel, &mut Machine);

    #[inline]
    fn machine(&mut self) -> &mut Machine {
        self.parts().1
    }

    #[inline]
    fn state(&mut self) -> &mut State {
        &mut self.machine().state
    }

    fn run(&mut self, callback: Callback) -> Result<()>;

    /// Gives this tick's input events to each of `roll` that is [active](State::active) when its turn comes.
    fn listen(&mut self, roll: &[EntityRef]) -> Result<()>;

    /// Calls the `update` of each of `roll` that is active when its turn comes.
    fn update(&mut self, roll: &[EntityRef]) -> Result<()>;

    /// Calls an entity's hook. Returns `false` if it has none, or is gone.
    fn notify(&mut self, entity: EntityRef, event: Event) -> Result<bool>;

    /// Calls `collide` on both, even if the first removes the second. The contact's normal points at the first.
    fn collide(&mut self, pair: [EntityRef; 2], touch: Touch) -> Result<()>;

    /// Plays what an entity's `sounds` give for an occasion, if anything.
    fn play_sound(&mut self, slot: Slot, occasion: &str) -> Result<()>;

    /// Gives a new entity its proxy, with the properties of the map's object as fields.
    fn attach_object(&mut self, slot: Slot, object: &Object, layer_offset: DVec2) -> Result<()>;

    /// Parts an entity from its proxy, just before the entity leaves the world.
    fn detach(&mut self, slot: Slot);

    /// Forgets the modules of the level that has been unloaded.
    fn forget_level(&mut self);

    /// Names the work that the console does next, for a profile.
    fn begin_task(&mut self, _name: &'static str) {}

    /// Makes room in main RAM for the maps and entities as they now are.
    fn reserve_ram(&mut self) -> Result<()>;
}
