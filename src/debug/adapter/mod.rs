//! The debugger, as editors speak to it: the Debug Adapter Protocol.
//!
//! A host calls [`Adapter::attend`] often, and [`Adapter::run_tick`] for each tick that it wants run, so the same
//! adapter serves a window and a play without one.

mod breakpoints;
mod views;
mod wire;

use std::ops::Range;
use std::path::PathBuf;

use serde::Deserialize;
use serde_json::{Value, json};

use self::views::Views;
use self::wire::Request;
pub use self::wire::Wire;
use super::Scripts;
use super::debugger::{Breakpoints, Goal, Reason, Search, Stop};
use crate::replay::Deck;
use crate::wording::shortened;

/// The editor knows what is running as one thread, and each coroutine that waits as another.
const RUNNING_THREAD: u64 = 1;

/// Going backwards, it looks for requests after so many ticks.
const TICKS_PER_STRIDE: usize = 30;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Launch {
    pub cart: PathBuf,
    pub replay: Option<PathBuf>,
    #[serde(default)]
    pub headless: bool,
    /// To stop at the first line of.
    tick: Option<u64>,
    #[serde(default)]
    stop_on_entry: bool,
}

enum Motion {
    /// The editor is yet to send its breakpoints.
    Configuring,
    Stopped(Stop),
    /// Through some steps of the deck's next tick, and then on.
    Forwards(Range<u64>),
    /// Through some steps of a tick, and then on to those before it.
    Backwards(u64, Range<u64>),
}

pub struct Adapter {
    pub wire: Wire,
    /// The game's folder.
    root: PathBuf,
    scripts: Scripts,
    breakpoints: Breakpoints,
    goal: Goal,
    motion: Motion,
    is_pausing: bool,
    views: Views,
    /// The ticks up to this one have shown what they print.
    shown: u64,
}

fn capabilities() -> Value {
    json!({
        "supportsConfigurationDoneRequest": true,
        "supportsConditionalBreakpoints": true,
        "supportsDataBreakpoints": true,
        "supportsEvaluateForHovers": true,
        "supportsStepBack": true,
        "supportsTerminateRequest": true,
    })
}

fn arguments<'a, T: Deserialize<'a>>(request: &'a Request) -> Result<T, String> {
    T::deserialize(&request.arguments)
        .map_err(|error| format!("the arguments of {} are wrong: {error}", request.command))
}

impl Adapter {
    /// Answers the editor until it has launched a game that `open` can open. `None` if it leaves first.
    pub fn launch(wire: &mut Wire, open: impl Fn(&Launch) -> Result<Deck, String>) -> Option<(Launch, Deck, Scripts)> {
        loop {
            let request = wire.receive(true)?;
            match request.command.as_str() {
                "initialize" => wire.respond(&request, Ok(capabilities())),
                "launch" => {
                    let opened = arguments(&request).and_then(|launch| {
                        let deck = open(&launch)?;
                        Ok((Scripts::of(&deck.cartridge).map_err(|error| error.to_string())?, deck, launch))
                    });
                    wire.respond(&request, opened.as_ref().map(|_| json!({})).map_err(Clone::clone));
                    if let Ok((scripts, deck, launch)) = opened {
                        wire.announce("initialized", json!({}));
                        return Some((launch, deck, scripts));
                    }
                }
                "disconnect" => {
                    wire.is_closed = true;
                    wire.respond(&request, Ok(json!({})));
                }
                _ => wire.respond(&request, Err("no game has been launched".into())),
            }
        }
    }

    pub fn new(wire: Wire, launch: &Launch, scripts: Scripts) -> Self {
        Self {
            wire,
            root: std::path::absolute(&launch.cart).unwrap_or_default(),
            scripts,
            breakpoints: Breakpoints::default(),
            goal: launch.tick.or(launch.stop_on_entry.then_some(0)).map_or(Goal::Nothing, Goal::AnyLine),
            motion: Motion::Configuring,
            is_pausing: false,
            views: Views::default(),
            shown: 0,
        }
    }

    /// Whether the host should run ticks.
    pub fn is_running(&self) -> bool {
        matches!(self.motion, Motion::Forwards(_))
    }

    /// Answers the requests that have come, and goes some way backwards if it is doing so.
    /// While the game is stopped, it `waits` for a request.
    pub fn attend(&mut self, deck: &mut Deck, waits: bool) {
        while let Some(request) =
            self.wire.receive(waits && matches!(self.motion, Motion::Configuring | Motion::Stopped(_)))
        {
            let result = self.answer(deck, &request);
            self.wire.respond(&request, result);
            if request.command == "terminate" {
                self.end();
            }
        }
        (0..TICKS_PER_STRIDE).for_each(|_| self.go_back(deck));
    }

    fn answer(&mut self, deck: &mut Deck, request: &Request) -> Result<Value, String> {
        match request.command.as_str() {
            "setBreakpoints" => return self.set_breakpoints(arguments(request)?),
            "setDataBreakpoints" => return self.set_data_breakpoints(arguments(request)?),
            "setExceptionBreakpoints" | "terminate" => {}
            "configurationDone" if matches!(self.motion, Motion::Configuring) => {
                self.motion = Motion::Forwards(0..u64::MAX)
            }
            "disconnect" => self.wire.is_closed = true,
            "pause" if self.is_running() || matches!(self.motion, Motion::Backwards(..)) => {
                self.goal = Goal::AnyLine(0);
                self.is_pausing = true;
            }
            "pause" => {}
            "threads" if !matches!(self.motion, Motion::Stopped(_)) => return Ok(views::threads(&[])),
            command => {
                let Motion::Stopped(stop) = &self.motion else {
                    return Err(format!("{} needs the game to be stopped", shortened(command)));
                };
                return self.answer_at(stop.clone(), deck, request);
            }
        }
        Ok(json!({}))
    }

    fn answer_at(&mut self, stop: Stop, deck: &mut Deck, request: &Request) -> Result<Value, String> {
        let (goal, is_backwards) = match request.command.as_str() {
            "continue" => (Goal::Nothing, false),
            "next" => (stop.step_over(), false),
            "stepIn" => (Goal::AnyLine(0), false),
            "stepOut" => (stop.step_out(), false),
            "stepBack" => (stop.step_back(), true),
            "reverseContinue" => (Goal::Nothing, true),
            _ => return self.views.answer(request, &stop, deck, (&self.root, &self.scripts)),
        };
        deck.seek(stop.tick - 1, || false);
        self.goal = goal;
        self.motion = if is_backwards {
            Motion::Backwards(stop.tick, stop.rest(true))
        } else {
            Motion::Forwards(stop.rest(false))
        };
        Ok(json!({ "allThreadsContinued": true }))
    }

    fn search(&self, deck: &mut Deck, among: Range<u64>, is_backwards: bool) -> Option<Stop> {
        let has_goal =
            self.goal != Goal::Nothing && !matches!(self.goal, Goal::AnyLine(tick) if tick > deck.tick() + 1);
        let search = Search { breakpoints: &self.breakpoints, goal: self.goal, among, is_backwards };
        let found = (has_goal || !self.breakpoints.is_empty()).then(|| search.run(deck)).flatten();
        // A game may run no line at all for a long time.
        found.or_else(|| self.is_pausing.then(|| Search::last_moment(deck, Reason::Pause)))
    }

    /// Runs the deck's next tick, whose input it has already, unless there is a stop in it.
    pub fn run_tick(&mut self, deck: &mut Deck) {
        let Motion::Forwards(among) = &mut self.motion else { return };
        let among = std::mem::replace(among, 0..u64::MAX);
        if let Some(stop) = self.search(deck, among, false) {
            return self.stop(stop);
        }
        let (before, result) = (deck.tick(), deck.advance());
        if deck.tick() > self.shown {
            self.shown = deck.tick();
            self.wire.show("stdout", deck.console.printed());
            self.wire.show("console", &deck.console.view().log().map(|entry| format!("{entry}\n")).collect::<String>());
        }
        if let Err(fault) = result {
            self.wire.show("stderr", &format!("{fault}\n"));
            deck.seek(before, || false);
            self.stop(Search::last_moment(deck, Reason::Fault(fault.message().into())));
        }
    }

    fn go_back(&mut self, deck: &mut Deck) {
        let Motion::Backwards(tick, among) = &self.motion else { return };
        let (tick, among) = (*tick, among.clone());
        deck.seek(tick - 1, || false);
        match self.search(deck, among, true) {
            Some(stop) => self.stop(stop),
            None if tick > 1 => self.motion = Motion::Backwards(tick - 1, 0..u64::MAX),
            None => {
                let first = Search {
                    breakpoints: &Breakpoints::default(),
                    goal: Goal::AnyLine(0),
                    among: 0..1,
                    is_backwards: false,
                };
                let mut stop = first.run(deck).unwrap_or_else(|| Search::last_moment(deck, Reason::Step));
                stop.reason = Reason::Edge("This is the start of the play");
                self.stop(stop);
            }
        }
    }

    /// The play has no more ticks. With a breakpoint to go back to, it waits at its last line.
    pub fn reach_end(&mut self, deck: &mut Deck) {
        if self.breakpoints.is_empty() && self.goal == Goal::Nothing || deck.tick() == 0 {
            return self.end();
        }
        deck.seek(deck.tick() - 1, || false);
        self.stop(Search::last_moment(deck, Reason::Edge("This is the end of the play")));
    }

    pub fn end(&mut self) {
        if !self.wire.is_closed {
            self.motion = Motion::Configuring;
            self.wire.announce("terminated", json!({}));
        }
    }

    fn stop(&mut self, stop: Stop) {
        let (reason, text) = match &stop.reason {
            Reason::Step if self.is_pausing => ("pause", None),
            Reason::Step => ("step", None),
            Reason::Pause => ("pause", None),
            Reason::Breakpoint => ("breakpoint", None),
            Reason::Change(text) => ("data breakpoint", Some(text.as_str())),
            Reason::Fault(text) => ("exception", Some(text.as_str())),
            Reason::Edge(text) => ("pause", Some(*text)),
        };
        let description = format!("Tick {}{}", stop.tick, text.map_or(String::new(), |text| format!(": {text}")));
        if text.is_some() {
            self.wire.show("console", &format!("{description}\n"));
        }
        let body = json!({ "reason": reason, "description": description, "threadId": RUNNING_THREAD, "allThreadsStopped": true });
        self.wire.announce("stopped", body);
        self.views = Views::default();
        self.is_pausing = false;
        self.motion = Motion::Stopped(stop);
    }
}
