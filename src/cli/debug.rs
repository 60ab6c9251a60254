//! `dreamtick debug`.

use super::{Outcome, open, play_or_none, window};
use crate::debug::adapter::{Adapter, Launch, Wire};
use crate::input::Input;
use crate::replay::{Deck, MAX_TICKS};

/// What the snapshots for going backwards may take.
const SNAPSHOT_BYTES: usize = 256 << 20;

/// Be an editor's debugger, by the Debug Adapter Protocol on the standard streams
///
/// An editor starts this itself. Its launch takes `cart`, and perhaps `replay`, `tick` and `headless`.
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  dreamtick debug    the command to give an editor. `dreamtick new` sets that up for VS Code"
)]
pub struct Arguments {}

fn load(launch: &Launch) -> Result<Deck, String> {
    let loaded =
        open(&launch.cart).and_then(|cartridge| Ok((play_or_none(launch.replay.as_deref(), &cartridge)?, cartridge)));
    loaded.map(|(replay, cartridge)| Deck::new(cartridge, replay, SNAPSHOT_BYTES)).map_err(|error| error.to_string())
}

impl Arguments {
    pub fn run(self) -> Outcome {
        let mut wire = Wire::on_standard_streams();
        if let Some((launch, deck, scripts)) = Adapter::launch(&mut wire, load) {
            let adapter = Adapter::new(wire, &launch, scripts);
            let (mut adapter, mut deck) =
                if launch.headless { run_headless(adapter, deck, &launch) } else { window::debug(adapter, deck) };
            adapter.end();
            while !adapter.wire.is_closed {
                adapter.attend(&mut deck, true);
            }
            wire = adapter.wire;
        }
        wire.problem.map_or(Ok(()), |problem| Err(format!("{problem}. This command is for an editor to start").into()))
    }
}

/// With no replay, it runs with nothing pressed.
fn run_headless(mut adapter: Adapter, mut deck: Deck, launch: &Launch) -> (Adapter, Deck) {
    while !adapter.wire.is_closed {
        adapter.attend(&mut deck, true);
        let is_at_the_end = deck.tick() >= deck.replay.end;
        if !adapter.is_running() {
            continue;
        }
        if deck.is_over() || is_at_the_end && (launch.replay.is_some() || deck.tick() == MAX_TICKS) {
            adapter.reach_end(&mut deck);
            continue;
        }
        if is_at_the_end {
            deck.record(Input::NONE);
        }
        adapter.run_tick(&mut deck);
    }
    (adapter, deck)
}
