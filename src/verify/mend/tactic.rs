//! The ways to play on from a snapshot.

use glam::IVec2;

use crate::input::Switch;

/// The longest that any one wait lasts, in ticks.
pub const LONGEST_WAIT: u64 = 1200;

#[derive(Clone, Copy, Default)]
pub struct Tactic<'a> {
    pub style: Style,
    /// Each press waits until the game asks about it.
    pub is_patient: bool,
    /// It follows the course for `delay` ticks first.
    pub detour: Option<Detour<'a>>,
    pub delay: u64,
    /// What it does at a gate that does not open, once it has gone `overrun` ticks past, and for how long.
    pub stall: Stall,
    pub overrun: u64,
    pub patience: u64,
}

/// How the recorded input is followed.
#[derive(Clone, Copy, Default)]
pub struct Style {
    /// It holds or drops ticks, so that each input comes at the place where it did.
    pub paces: bool,
    pub steering: Option<Steering>,
    /// It dodges hazards, to stay this many pixels clear of them.
    pub wariness: Option<f64>,
}

#[derive(Clone, Copy)]
pub struct Steering {
    /// In pixels from the old path.
    pub slack: f64,
    /// How many ticks ahead it looks, which stops a player with inertia from overshooting.
    pub foresight: f64,
}

#[derive(Clone, Copy)]
pub enum Detour<'a> {
    Wait(u64),
    /// Goes on holding what is held.
    Linger(u64),
    /// For some ticks of the old play, waits wherever one of a kind has yet to come to where it was.
    Await {
        kind: &'a str,
        ticks: u64,
    },
    /// Stands and watches a kind of platform, to learn how long a [`Detour::Wait`] here would put the play in step with
    /// it. Awaiting is no use to a player who has jumped before the platform gets there.
    /// It is only for space. In the plane it has cost more tries than it saved.
    Scout(&'a str),
    /// Moves the cursor by some ticks.
    Shift(i64),
    Tap {
        switch: Switch,
        times: u64,
        period: u64,
    },
    /// Follows the course with one switch the other way.
    Flip(Switch, u64),
    /// Follows the course with one track's direction overruled.
    Push {
        track: usize,
        direction: IVec2,
        ticks: u64,
    },
    /// Follows the course for some ticks, but lined up as by [`Stall::Hunt`].
    Hunt(u64),
    Wander,
    /// Walks round walls to where the old play was some ticks on.
    Rejoin(u64),
    /// Walks to where the next gate's landmark is now, and plays the last ticks before the gate there.
    Seek {
        lead: u64,
        rank: usize,
    },
    /// Walks to an entity, and perhaps presses something.
    Visit {
        rank: usize,
        press: Option<Switch>,
    },
    /// Takes one track's player to something that it can touch, and that is no hazard.
    Fetch {
        track: usize,
        rank: usize,
    },
}

#[derive(Clone, Copy, Default)]
pub enum Stall {
    #[default]
    Hold,
    Idle,
    /// Lines each player up with the nearest thing that has health, and keeps the trigger down.
    Hunt,
    Tap(Switch),
    /// Plays the last ticks before the gate again and again.
    Repeat(u64),
    Wander,
    GiveUp,
}

impl<'a> Tactic<'a> {
    pub const FAITHFUL: Self = Self {
        style: Style { paces: false, steering: None, wariness: None },
        is_patient: false,
        detour: None,
        delay: 0,
        stall: Stall::Hold,
        overrun: 0,
        patience: 30,
    };

    pub fn taking(self, detour: Detour<'a>) -> Self {
        Self { detour: Some(detour), ..self }
    }

    pub fn stalling(self, stall: Stall) -> Self {
        Self { stall, patience: LONGEST_WAIT, ..self }
    }
}
