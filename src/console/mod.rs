//! The whole machine behind one door, with no host in it: no files, no clock, no environment.
//!
//! ```text
//! Input ─► Console::tick ─► Vm (Lua's RAM) ⇄ Machine ─► Output ─► frame(), samples(), printed(), view()
//! ```

mod fault;
mod meters;
mod plan;
mod tools;
mod view;

use std::fmt;
use std::sync::Arc;

pub use self::fault::Fault;
pub use self::meters::{Meter, Meters};
pub use self::plan::PIXELS_PER_UNIT;
pub use self::view::View;
use crate::api;
pub use crate::api::inspect::{Branch, CallId, Inspector, Root, Site, Spot, Variable};
pub use crate::api::swap::Swapped;
use crate::audio::FRAMES_PER_TICK;
use crate::cart::{Cartridge, MemoryCard};
use crate::error::{Diagnostic, Kind};
use crate::game::{Machine, Output, ScriptedTest, Start, State, TestScript};
use crate::input::Input;
use crate::lua::{Collector, Failure, Probe, Settings, Vm, VmSnapshot};
pub use crate::lua::{Event, Interest, Step};
use crate::video::{Frame, Rasterizer};

pub const TICKS_PER_SECOND: u32 = 60;

/// The work that the CPU meter shows as 100%. A unit is about one Lua instruction.
const CPU_PER_TICK: u64 = 4_000_000;

/// The work after which a tick, or the start-up before the first, is a fault.
const TICK_FUEL: u64 = 20 * CPU_PER_TICK;
const BOOT_FUEL: u64 = 50 * CPU_PER_TICK;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Strain {
    EagerCollector,
    LazyCollector,
    LitteredHeap,
    PlainRasterizer,
}

/// One running game.
///
/// A run is a function of the cartridge, the seed, the memory card and the input: given those, every console on
/// every machine makes the same pixels and samples. Consoles share nothing, so each can have a thread of its own.
pub struct Console {
    vm: Vm<Machine>,
    machine: Machine,
    fault: Option<Fault>,
    rasterizer: Rasterizer,
    /// Whether the rasterizer holds the latest tick's frame.
    is_drawn: bool,
}

/// A copy of a whole [`Console`] between two ticks, coroutines and playing sounds included.
///
/// It can only go back into the console that it came from. What goes to disk is a replay.
pub struct Snapshot {
    vm: VmSnapshot,
    state: State,
    output: Output,
    fault: Option<Fault>,
}

impl Console {
    /// Switches a console on, with an empty memory card. `seed` seeds `math.random`.
    pub fn new(cartridge: &Cartridge, seed: u64) -> Self {
        Self::with_card(cartridge, seed, MemoryCard::default())
    }

    /// Switches a console on, with a memory card in it.
    pub fn with_card(cartridge: &Cartridge, seed: u64, card: MemoryCard) -> Self {
        let settings = Settings { seed, weak_tables_let_go: cartridge.manifest().edition.weak_tables_let_go() };
        let machine = Machine::new(cartridge.clone(), seed, card);
        Self { vm: Vm::new(settings), machine, fault: None, rasterizer: Rasterizer::new(), is_drawn: false }
    }

    /// Runs a sixtieth of a second. The first tick also runs `main.lua` and `init`. After `sys.quit`, a tick only
    /// moves the clock on.
    ///
    /// # Errors
    /// If the game fails or passes a limit. Every later tick then gives the same fault, until a restore.
    pub fn tick(&mut self, input: Input) -> Result<(), Fault> {
        self.tick_with(input, None)
    }

    fn tick_with(&mut self, input: Input, probe: Option<&mut Probe<Machine>>) -> Result<(), Fault> {
        self.machine.output.clear_messages();
        if self.fault.is_none() {
            self.is_drawn = false;
            self.fault = self.run_tick(input, probe).err().map(|failure| Fault::new(self.ticks(), failure));
            self.machine.drop_target();
        }
        self.fault.clone().map_or(Ok(()), Err)
    }

    fn run_tick(&mut self, input: Input, mut probe: Option<&mut Probe<Machine>>) -> Result<(), Failure> {
        let Self { vm, machine, .. } = self;
        if machine.state.tick == 0 {
            vm.visit(machine, BOOT_FUEL, probe.as_deref_mut(), api::boot)?;
        }
        if machine.state.has_quit {
            machine.state.tick += 1;
            return Ok(());
        }
        machine.begin_tick(input);
        machine.output.work = vm.visit(machine, TICK_FUEL, probe, api::tick)?;
        let fetched = machine.state.mixer.fetch_music();
        fetched.map_err(|cause| Failure {
            diagnostic: Diagnostic::new(Kind::File, cause),
            calls: Vec::new(),
            culprit: None,
        })
    }

    /// How many ticks have begun.
    pub fn ticks(&self) -> u64 {
        self.machine.state.tick
    }

    /// The latest tick's picture. It is only drawn when it is asked for, so ticks that nobody looks at are cheap.
    pub fn frame(&mut self) -> Frame<'_> {
        if !std::mem::replace(&mut self.is_drawn, true) {
            self.rasterizer.draw(&self.machine.output.list);
        }
        self.rasterizer.frame()
    }

    /// Lets [`Self::frame`] draw heavy frames on up to this many threads, the calling one included. The pixels are
    /// the same. The default is 1.
    pub fn set_threads(&mut self, threads: usize) {
        self.rasterizer.set_threads(threads);
    }

    /// For benchmarks, which also time processors with less than this one. `None` if it has no such set.
    #[doc(hidden)]
    #[cfg(target_arch = "x86_64")]
    pub fn held_to(self, instruction_set: &str) -> Option<Self> {
        Some(Self { rasterizer: Rasterizer::held_to(instruction_set)?, is_drawn: false, ..self })
    }

    /// The latest tick's sound: 800 pairs of left and right at 48 kHz. Like the frame, it is made on request.
    pub fn samples(&self) -> [[i16; 2]; FRAMES_PER_TICK] {
        let is_silent = self.fault.is_some() || self.machine.state.has_quit;
        if is_silent { [[0; 2]; FRAMES_PER_TICK] } else { self.machine.state.mixer.mix() }
    }

    /// What the game printed during the latest tick.
    pub fn printed(&self) -> &str {
        &self.machine.output.printed
    }

    /// The value that the game last gave `test.watch` under a name, written as Lua would: `30`, `true`, `"cave"`.
    pub fn watched(&self, name: &str) -> Option<&str> {
        self.machine.state.watches.get(name)
    }

    /// A console whose frame can stand for the game: what it shows by itself after a second and a half.
    #[cfg(not(target_family = "wasm"))]
    pub(crate) fn for_cover(cartridge: &Cartridge) -> Self {
        let mut console = Self::new(cartridge, 0);
        // A game that fails still has a frame.
        _ = (0..TICKS_PER_SECOND * 3 / 2).try_for_each(|_| console.tick(Input::NONE));
        console
    }

    /// What tools may know of it.
    pub(crate) fn view(&self) -> View<'_> {
        View { state: &self.machine.state, output: &self.machine.output }
    }

    pub(crate) fn fault(&self) -> Option<&Fault> {
        self.fault.as_ref()
    }

    pub(crate) fn start_at(&mut self, start: Option<Start>) {
        self.machine.state.start = start;
    }

    /// Only before the first tick.
    pub(crate) fn run_script(&mut self, script: Option<Arc<TestScript>>) {
        self.machine.state.test = script.map(ScriptedTest::new);
    }

    /// The author's own plain fields of each kind, its bases' included.
    #[cfg(feature = "editor")]
    pub(crate) fn kind_fields(&mut self) -> Vec<crate::value::Properties> {
        let mut fields = Vec::new();
        _ = self.vm.visit(&mut self.machine, BOOT_FUEL, None, |lua| {
            fields = api::kind_fields(lua);
            Ok(())
        });
        fields
    }

    /// Whether the ticks from now on note which line draws each command.
    pub(crate) fn trace_drawing(&mut self, traces: bool) {
        self.machine.output.origins = traces.then(Box::default);
    }

    /// Runs differently in a way that no game should be able to tell. Only before the first tick.
    pub(crate) fn strain(&mut self, strain: Strain) {
        match strain {
            Strain::PlainRasterizer => {
                self.rasterizer = Rasterizer::plain();
                self.machine.scratch.easel.rasterizer = Some(Box::new(Rasterizer::plain()));
            }
            Strain::EagerCollector => self.vm.collector = Collector::Eager,
            Strain::LazyCollector => self.vm.collector = Collector::Lazy,
            Strain::LitteredHeap => self.vm.litter(),
        }
    }

    /// The memory card as the game has left it.
    pub fn card(&self) -> &MemoryCard {
        &self.machine.state.card
    }

    /// How much of the hardware the latest tick used. Games cannot see this, as it may differ between releases.
    pub fn meters(&self) -> Meters {
        Meters::of(&self.machine, self.vm.ram_used())
    }

    /// Copies the console.
    pub fn snapshot(&self) -> Snapshot {
        Snapshot {
            vm: self.vm.snapshot(),
            state: self.machine.state.clone(),
            output: self.machine.output.clone(),
            fault: self.fault.clone(),
        }
    }

    /// Goes back, or forward, to a snapshot.
    ///
    /// # Panics
    /// If the snapshot is of another console.
    pub fn restore(&mut self, snapshot: &Snapshot) {
        assert!(self.vm.restore(&snapshot.vm), "a snapshot can only be restored into the console that it came from");
        self.machine.state.clone_from(&snapshot.state);
        self.machine.output.clone_from(&snapshot.output);
        self.fault.clone_from(&snapshot.fault);
        self.is_drawn = false;
    }
}

impl Snapshot {
    /// About how much of the host's memory it takes, leaving out what it shares.
    pub(crate) fn bytes(&self) -> usize {
        const PER_ENTITY: usize = 1024;
        const PER_PRIMITIVE: usize = 96;
        const PER_PARTICLE: usize = 24;
        // A canvas counts, since it may have changed.
        self.vm.bytes()
            + self.state.library.made.canvases.video_bytes
            + PER_ENTITY * self.state.world.count()
            + PER_PRIMITIVE * self.output.list.primitives()
            + PER_PARTICLE * self.state.effects.particles.count()
    }
}

impl fmt::Debug for Console {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_struct("Console").field("ticks", &self.ticks()).finish_non_exhaustive()
    }
}

impl fmt::Debug for Snapshot {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_struct("Snapshot").field("ticks", &self.state.tick).finish_non_exhaustive()
    }
}
