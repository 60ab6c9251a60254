//! What a save does to the game that is being played: a rerun of its input, or a swap in place.

use glam::DVec2;

use super::{Game, Player, Request};
use crate::cart::Cartridge;
use crate::console::{Swapped, View};
use crate::error::LoadError;
use crate::replay::Deck;
use crate::wording::counted;

/// In pixels. A player who ends up further than this from where they were has lost their place.
const NEAR: f64 = 48.0;

const SWITCH_KEY: &str = "Shift+F10";

#[derive(Default)]
pub struct Edits {
    /// Why the latest cannot be built, or swapped in.
    pub problem: Option<String>,
    /// The tick that a rerun has yet to get back to.
    pub lost_tick: Option<u64>,
    /// The game as it was before a rerun that has not come to the same place.
    left_behind: Option<Deck>,
    /// The latest build, if it is not the one that is running.
    waiting: Option<Cartridge>,
}

impl Edits {
    /// The author has gone on from here.
    pub fn settle(&mut self) {
        self.lost_tick = None;
        self.left_behind = None;
    }
}

/// Where the entity is that the camera follows, or else one that is persistent.
fn player_of(view: View) -> Option<DVec2> {
    view.followed().or_else(|| view.entities().find(|entity| entity.actor.persistent)).map(|it| it.plan().position)
}

fn is_same_place(one: View, other: View) -> bool {
    let is_near = player_of(one).zip(player_of(other)).is_none_or(|(one, other)| one.distance(other) <= NEAR);
    is_near && (one.scene(), one.place()) == (other.scene(), other.place())
}

fn account_of(swapped: &Swapped) -> String {
    let (functions, values) = (counted(swapped.functions, "function"), counted(swapped.values, "value"));
    let left: String = swapped.left.iter().map(|clause| format!("\nNot swapped: {clause}")).collect();
    format!("swapped in {functions}, {values} and the assets{left}")
}

impl<G: Game> Player<G> {
    /// Takes a new build, in the way that the author has chosen.
    pub fn reload(&mut self, build: Result<Cartridge, LoadError>) {
        self.edits.problem = build.as_ref().err().map(ToString::to_string);
        let has_begun = self.game.deck().fault().is_none_or(|fault| fault.tick() > 1) && self.game.deck().tick() > 0;
        match build {
            Err(error) => self.requests.push(Request::Say(format!("error: {error}"))),
            Ok(cartridge) if self.devices.settings.swaps && has_begun && !self.transport.is_watching => {
                self.swap(cartridge)
            }
            Ok(cartridge) => self.rerun(cartridge),
        }
    }

    /// Plays the same input to the same tick.
    fn rerun(&mut self, cartridge: Cartridge) {
        let deck = self.game.deck();
        let tick = self.edits.lost_tick.or(self.transport.target).unwrap_or(deck.tick()).min(deck.replay.end);
        let old = deck.load(cartridge, deck.replay.clone());
        // Until the author plays on, the place to get back to is where they were before the first of several saves.
        if self.edits.lost_tick.is_none() {
            self.edits.left_behind =
                Some(old.without_history()).filter(|old| old.fault().is_none() && old.tick() == tick);
        }
        self.edits.waiting = None;
        self.edits.lost_tick = Some(tick);
        self.transport.target = Some(tick);
        self.game.note_swap(false);
        self.meet_console();
    }

    /// The deck has come to the tick of a rerun, or to a fault on the way.
    pub(super) fn finish_rerun(&mut self, tick: u64) {
        let deck = self.game.deck();
        let has_strayed =
            self.edits.left_behind.as_ref().is_some_and(|old| !is_same_place(old.console.view(), deck.console.view()));
        match deck.fault() {
            Some(fault) => self.requests.push(Request::Say(format!("error: {fault}"))),
            None if has_strayed && !self.transport.is_watching => {
                self.transport.is_paused = true;
                let offer = format!("{SWITCH_KEY} goes back there and swaps the new code in. F5 plays on from here");
                self.tell(&format!("rebuilt, but by tick {tick} your input no longer gets to where you were. {offer}"));
            }
            None => {
                self.edits.settle();
                self.tell(&format!("rebuilt, and replayed to tick {tick}"));
            }
        }
    }

    fn swap(&mut self, cartridge: Cartridge) {
        let deck = self.game.deck();
        let warning =
            if deck.has_swapped() { "" } else { "\nThis play now has a swap in it, so it cannot be kept as a test" };
        // A game that stands still runs its latest tick again, so that the change shows.
        if self.transport.is_paused && deck.tick() > 1 {
            let tick = *self.transport.target.get_or_insert(deck.tick());
            deck.seek(tick - 1, || false);
        }
        match deck.swap(&cartridge) {
            Ok(swapped) => {
                self.edits = Edits::default();
                self.game.note_swap(true);
                self.tell(&(account_of(&swapped) + warning));
            }
            Err(problem) => {
                self.requests.push(Request::Say(format!("error: {problem}")));
                self.edits.problem = Some(format!("{problem}\n\nIt cannot be swapped in. {SWITCH_KEY} tries a rerun."));
                self.edits.waiting = Some(cartridge);
            }
        }
    }

    /// Changes what a save does. If the other way has just failed, this one is tried at once.
    pub(super) fn switch_way_of_reloading(&mut self) {
        let swaps = !self.devices.settings.swaps;
        self.devices.settings.swaps = swaps;
        self.requests.push(Request::ApplySettings);
        self.tell(if swaps { "a save now swaps the code in place" } else { "a save now runs the play again" });
        if let Some(old) = self.edits.left_behind.take().filter(|_| swaps) {
            self.edits.waiting = Some(std::mem::replace(self.game.deck(), old).cartridge);
            self.transport.target = None;
            self.meet_console();
        }
        if let Some(cartridge) = self.edits.waiting.take() {
            self.reload(Ok(cartridge));
        }
    }
}
