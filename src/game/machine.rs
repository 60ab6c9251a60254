//! All of the console that is outside Lua, in three parts by how long each matters.

use std::sync::Arc;

use glam::IVec2;

use super::camera::Camera;
use super::canvases::{Easel, Target};
use super::draw_order::Drawable;
use super::log::Log;
use super::proxies::Proxies;
use super::spatial::{self, Census, Space};
use super::{Entity, Groups, Hook, Kinds, Library, Origins, ScriptedTest, Start, Subject, Warp, Watches, World};
use crate::audio::{Cues, Mixer};
use crate::cart::{Cartridge, MemoryCard};
use crate::effects::Effects;
use crate::input::{Controls, Input};
use crate::physics::{self, EntityRef, Ground};
use crate::space;
use crate::video::{Corner, DisplayList, Joint, ModelVertex, Skeleton, Zoom};

pub struct Machine {
    pub state: State,
    pub output: Output,
    pub scratch: Scratch,
}

/// What one tick leaves to the next. It holds no pointer into Lua, so a clone of it is its snapshot.
#[derive(Clone)]
pub struct State {
    /// 0 while `main.lua` and `init` run.
    pub tick: u64,
    pub seed: u64,
    pub library: Library,
    pub kinds: Kinds,
    pub groups: Groups,
    pub world: World,
    pub proxies: Proxies,
    pub camera: Camera,
    pub space: Space,
    /// `world.freeze` has stopped the entities.
    pub is_frozen: bool,
    /// Asked for, and taken at the next step 7.
    pub warp: Option<Warp>,
    /// Becomes a warp as soon as there is a player.
    pub start: Option<Start>,
    pub effects: Effects,
    pub controls: Controls,
    pub mixer: Mixer,
    pub card: MemoryCard,
    pub watches: Watches,
    /// How many sections of the log are open.
    pub log_depth: usize,
    /// `sys.quit` has been called, so later ticks do nothing.
    pub has_quit: bool,
    /// This and the next are copies, for tools. Lua has the scenes and the dialogues themselves.
    pub scene: Option<Arc<str>>,
    pub has_dialogue: bool,
    pub test: Option<ScriptedTest>,
}

/// What the latest tick made for the host. No later tick reads it. A snapshot keeps it, so that a restored console
/// shows its frame.
#[derive(Clone)]
pub struct Output {
    /// Of the target. Between ticks, that is the screen.
    pub list: DisplayList,
    pub target: Option<Box<Target>>,
    /// The camera that the world was last drawn with.
    pub drawn_from: (IVec2, Option<Zoom>),
    /// Only kept when a test wants to know.
    pub origins: Option<Box<Origins>>,
    pub printed: String,
    pub log: Log,
    pub cues: Cues,
    /// The name under which a scripted test wants the frame kept.
    pub golden: Option<String>,
    /// The CPU that the tick took.
    pub work: u64,
}

/// Buffers that keep their capacity, so that a steady tick allocates nothing. Their contents mean nothing between
/// uses, and no snapshot has them.
#[derive(Default)]
pub struct Scratch {
    pub physics: physics::Scratch,
    pub space: space::Scratch,
    pub census: Census,
    pub easel: Easel,
    pub roll: Vec<EntityRef>,
    pub drawables: Vec<Drawable>,
    pub drawables_in_space: Vec<spatial::draw::Drawable>,
    pub corners: Vec<Corner>,
    /// Of a model, and of one that it holds.
    pub skeletons: [Skeleton; 2],
    pub joints: Vec<Joint>,
    pub vertices: Vec<ModelVertex>,
    pub text: String,
}

impl Machine {
    pub fn new(cartridge: Cartridge, seed: u64, card: MemoryCard) -> Self {
        let output = Output {
            list: DisplayList::new(cartridge.manifest().screen),
            target: None,
            drawn_from: (IVec2::ZERO, None),
            origins: None,
            printed: String::new(),
            log: Log::default(),
            cues: Cues::default(),
            golden: None,
            work: 0,
        };
        let state = State {
            tick: 0,
            seed,
            library: Library::new(cartridge),
            kinds: Kinds::default(),
            groups: Groups::default(),
            world: World::default(),
            proxies: Proxies::default(),
            camera: Camera::default(),
            space: Space::default(),
            is_frozen: false,
            warp: None,
            start: None,
            effects: Effects::new(seed),
            controls: Controls::default(),
            mixer: Mixer::default(),
            card,
            watches: Watches::default(),
            log_depth: 0,
            has_quit: false,
            scene: None,
            has_dialogue: false,
            test: None,
        };
        Self { state, output, scratch: Scratch::default() }
    }

    /// Moves the clock on, and starts an empty frame.
    pub fn begin_tick(&mut self, input: Input) {
        // Sounds that start-up began have yet to be heard from their first sample.
        if self.state.tick > 0 {
            self.state.mixer.advance();
        }
        self.state.tick += 1;
        self.state.controls.advance(input);
        self.state.space.forget_census();
        self.state.world.forget_indexes();
        if let Some(test) = &mut self.state.test {
            test.begin_tick(input);
        }
        self.output.list.reset();
        if let Some(origins) = &mut self.output.origins {
            **origins = Origins::default();
        }
    }

    /// Who is there now, by id. The buffer goes back to `scratch.roll` afterwards.
    pub(super) fn take_roll(&mut self) -> Vec<EntityRef> {
        let mut roll = std::mem::take(&mut self.scratch.roll);
        roll.clear();
        roll.extend(self.state.world.roll());
        roll
    }
}

impl Output {
    /// Says what the commands since `first` were drawn for, if that is being traced.
    pub fn name_commands(&mut self, first: usize, subject: impl FnOnce() -> String) {
        if let Some(origins) = self.origins.as_mut().filter(|_| self.target.is_none()) {
            origins.name(first..self.list.command_count(), &subject());
        }
    }

    /// Start-up and the first tick share these, so they are cleared apart from the frame.
    pub fn clear_messages(&mut self) {
        self.printed.clear();
        self.log.clear();
        self.cues.clear();
        self.golden = None;
    }
}

impl State {
    /// What it takes of main RAM, beside Lua.
    pub fn ram_bytes(&self) -> usize {
        self.ram_holders().iter().map(|&(_, bytes)| bytes).sum()
    }

    #[inline]
    pub fn ram_holders(&self) -> [(&'static str, usize); 5] {
        let [maps, paths] =
            self.library.stage.as_ref().map_or([0; 2], |stage| [stage.ram_bytes, stage.paths.ram_bytes()]);
        [
            ("the maps", maps),
            ("what level.path has found", paths),
            ("made models", self.library.made.ram_bytes),
            ("the bodies of entities and kinds", self.world.ram_bytes() + self.kinds.ram_bytes()),
            ("terrain in space", self.space.ram_bytes()),
        ]
    }

    pub fn ground(&self) -> Option<Ground<'_>> {
        self.library.ground(self.tick)
    }

    /// The entity, if it is there and not paused.
    #[inline]
    pub fn active(&self, entity: EntityRef) -> Option<&Entity> {
        self.world.get(entity).filter(|entity| entity.body.pause == 0)
    }

    /// Whether an entity is there and may have a hook.
    #[inline]
    pub fn may_have(&self, entity: EntityRef, hook: Hook) -> bool {
        self.world.get(entity).is_some_and(|entity| self.kinds.hooks_of(entity).contains(hook))
    }

    /// An entity, or the template of a kind.
    #[inline]
    pub fn entity(&self, subject: Subject) -> &Entity {
        match subject {
            Subject::Entity(slot) => &self.world[slot],
            Subject::Kind(kind) => &self.kinds[kind].template,
        }
    }

    #[inline]
    pub fn entity_mut(&mut self, subject: Subject) -> &mut Entity {
        subject.entity_mut(&mut self.world, &mut self.kinds)
    }

    pub fn kind_name(&self, subject: Subject) -> &str {
        &self.kinds[self.entity(subject).actor.kind].name
    }

    /// Notes that the script has given a hook to an entity or a kind.
    pub fn add_hook(&mut self, subject: Subject, hook: Hook) {
        self.entity_mut(subject).actor.own_hooks.insert(hook);
        self.kinds.hooks_in_use.insert(hook);
        match subject {
            Subject::Entity(slot) => self.kinds.note_reaction(&mut self.world[slot]),
            Subject::Kind(_) => self.kinds.note_hooks_changed(),
        }
    }
}
