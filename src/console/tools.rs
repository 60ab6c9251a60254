//! The ways in for the tools that look inside a game, or change it while it runs.

use std::ops::ControlFlow;

use super::{BOOT_FUEL, Console, Fault};
use crate::api::inspect::{Inspector, Room};
use crate::api::swap::{self, Fresh, Loaded, Started, Swapped};
use crate::cart::Cartridge;
use crate::error::Result;
use crate::game::Machine;
use crate::input::Input;
use crate::lua::{Event, Interest, Lua, Probe};

/// A swap is not on a budget, but it must end.
const SWAP_FUEL: u64 = 10 * BOOT_FUEL;

impl Console {
    /// As [`Self::tick`], with a listener that is told of each step.
    /// Unless that changes something, the run is the same.
    pub(crate) fn tick_probed(
        &mut self,
        input: Input,
        interest: Interest,
        listener: &mut dyn FnMut(&mut Inspector, Event) -> ControlFlow<()>,
    ) -> std::result::Result<(), Fault> {
        let listener = &mut |lua: &mut Lua<Machine>, event: Event| listener(&mut Inspector::new(lua), event);
        self.tick_with(input, Some(&mut Probe { interest, listener }))
    }

    /// Looks at the game between two ticks, and leaves no trace. `None` after a fault, when Lua may be in pieces.
    pub(crate) fn inspect<T>(&mut self, look: impl FnOnce(&mut Inspector) -> T) -> Option<T> {
        let (snapshot, mut seen) = (self.snapshot(), None);
        _ = self.vm.visit(&mut self.machine, BOOT_FUEL, None, |lua| {
            seen = Some(look(&mut Inspector::new(lua)));
            Ok(())
        });
        self.restore(&snapshot);
        seen
    }

    /// An expression's value, written as Lua.
    pub(crate) fn evaluate(&mut self, expression: &str) -> std::result::Result<String, String> {
        self.inspect(|game| game.evaluate(expression, None, Room::PAGE))
            .unwrap_or_else(|| Err("the game has stopped".into()))
    }

    /// Goes on with another build of the game. After an error, nothing has changed.
    pub(crate) fn swap(&mut self, cartridge: &Cartridge) -> std::result::Result<Swapped, String> {
        let heap = self.vm.heap().filter(|_| self.fault.is_none()).ok_or("the game is not running")?;
        let (loaded, running) = (Loaded::of(heap, &self.machine.state), &self.machine.state);
        let start = |cartridge: &Cartridge| {
            let mut console = Self::with_card(cartridge, running.seed, running.card.clone());
            let started = console.run_for(BOOT_FUEL, |lua| swap::start_fresh(lua, &loaded))?;
            std::result::Result::<(Self, Started), String>::Ok((console, started))
        };
        let builds = [start(&running.library.cartridge)?, start(cartridge)?];
        let fresh = builds.each_ref().map(|(console, started)| Fresh {
            heap: console.vm.heap().expect("it has been started"),
            state: &console.machine.state,
            started,
        });
        let snapshot = self.snapshot();
        self.run_for(SWAP_FUEL, |lua| swap::swap(lua, cartridge, fresh)).inspect_err(|_| self.restore(&snapshot))
    }

    fn run_for<T>(
        &mut self,
        fuel: u64,
        body: impl FnOnce(&mut Lua<Machine>) -> Result<T>,
    ) -> std::result::Result<T, String> {
        let mut result = None;
        let visited = self.vm.visit(&mut self.machine, fuel, None, |lua| body(lua).map(|value| result = Some(value)));
        visited.map(|_| result.expect("it has come to its end")).map_err(|failure| failure.diagnostic.text)
    }
}
