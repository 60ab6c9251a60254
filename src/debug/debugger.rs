//! Stops a play at a line, going forwards or backwards.
//!
//! It never holds a tick still. A stop is a moment: a tick, and the count of the game's steps in it so far. The deck
//! waits before that tick, and each question runs the tick again as far as the moment, and then takes it back. So
//! nothing that is asked can change the play, and going backwards is only a search of earlier ticks.

use std::collections::BTreeMap;
use std::ops::{ControlFlow, Range};

use crate::console::{Event, Fault, Inspector, Interest, Spot, Step};
use crate::replay::Deck;
use crate::wording::shortened;

#[derive(Clone, Debug, PartialEq)]
pub enum Reason {
    Step,
    Pause,
    Breakpoint,
    /// Each of the rest has a sentence.
    Change(String),
    Fault(String),
    /// The start of the play, or its end.
    Edge(&'static str),
}

#[derive(Clone, Debug)]
pub struct Stop {
    pub tick: u64,
    /// `None` if the tick runs none of the game's code.
    step: Option<u64>,
    nesting: Nesting,
    pub reason: Reason,
}

/// Where a step is among the calls that are under way.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Nesting {
    /// How many of them are the game's.
    depth: usize,
    /// As [`Inspector::coroutine`] gives it.
    coroutine: Option<(u64, usize)>,
}

/// What to stop at, beside the breakpoints.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Goal {
    Nothing,
    /// The next line, from some tick on.
    AnyLine(u64),
    /// The start of a line, in a call that is no deeper than this.
    LineWithin(usize),
    /// Any step in such a call.
    StepWithin(usize),
    /// The start of a line, once the outermost call has returned or yielded.
    NextHook,
    /// The start of a line within so many of a coroutine's own calls, however long it waits. Once it ends, any step.
    LineOf {
        coroutine: u64,
        most: usize,
    },
}

#[derive(Default)]
pub struct Breakpoints {
    /// By file and line, each with its condition if it has one.
    pub lines: BTreeMap<String, BTreeMap<u32, Option<String>>>,
    /// Each with its name.
    pub spots: Vec<(String, Spot)>,
}

impl Breakpoints {
    pub fn is_empty(&self) -> bool {
        self.spots.is_empty() && self.lines.values().all(BTreeMap::is_empty)
    }
}

impl Nesting {
    fn is_in(self, coroutine: u64) -> bool {
        self.coroutine.is_some_and(|(identity, _)| identity == coroutine)
    }

    /// Whether this was in a coroutine that the console had resumed, and the next step is neither in that nor under it.
    fn has_yielded(self, next: Self) -> bool {
        let is_outermost = |nesting: Self| nesting.coroutine.is_none_or(|(_, own)| own == nesting.depth);
        self.coroutine.is_some_and(|(identity, _)| !next.is_in(identity)) && is_outermost(self) && is_outermost(next)
    }
}

impl Stop {
    pub fn step_over(&self) -> Goal {
        self.nesting.coroutine.map_or(self.step_back(), |(coroutine, most)| Goal::LineOf { coroutine, most })
    }

    pub fn step_back(&self) -> Goal {
        Goal::LineWithin(self.nesting.depth.max(1))
    }

    /// Out of a hook, that is on to the next one.
    pub fn step_out(&self) -> Goal {
        if self.nesting.depth > 1 { Goal::StepWithin(self.nesting.depth - 1) } else { Goal::NextHook }
    }

    /// The steps of its tick that come after it, or before it.
    pub fn rest(&self, is_backwards: bool) -> Range<u64> {
        match self.step {
            Some(step) if is_backwards => 0..step,
            Some(step) => step + 1..u64::MAX,
            None => 0..0,
        }
    }

    /// Answers a question at this moment.
    pub fn ask<T>(&self, deck: &mut Deck, question: impl FnOnce(&mut Inspector) -> T) -> Option<T> {
        deck.seek(self.tick - 1, || false);
        let Some(wanted) = self.step else { return deck.console.inspect(question) };
        let (mut question, mut answer, mut steps) = (Some(question), None, 0..);
        _ = try_tick(deck, &mut |game, event| match event {
            Event::Step(Step { file: Some(_), .. }) if steps.next() == Some(wanted) => {
                answer = question.take().map(|question| question(game));
                ControlFlow::Break(())
            }
            _ => ControlFlow::Continue(()),
        });
        answer
    }
}

/// Runs the deck's next tick, and takes it back.
fn try_tick(deck: &mut Deck, listener: &mut dyn FnMut(&mut Inspector, Event) -> ControlFlow<()>) -> Result<(), Fault> {
    let (before, input) = (deck.console.snapshot(), deck.replay.input_at(deck.tick() + 1));
    let result = deck.console.tick_probed(input, Interest::Everything, listener);
    deck.console.restore(&before);
    result
}

/// A look through one tick.
pub struct Search<'a> {
    pub breakpoints: &'a Breakpoints,
    pub goal: Goal,
    /// The steps that count.
    pub among: Range<u64>,
    /// Whether the last stop is wanted, and not the first.
    pub is_backwards: bool,
}

/// How far a search has come.
struct Progress {
    tick: u64,
    /// The latest step.
    latest: Option<(u64, Nesting)>,
    /// Whether the console has worked since then.
    has_left_the_game: bool,
    /// Whether an outermost call has returned or yielded, since the step before those that count.
    has_hook_ended: bool,
    /// What each spot held then.
    values: Vec<Option<String>>,
    /// Found before the tick's first step.
    early_change: Option<Reason>,
    found: Option<Stop>,
}

impl Search<'_> {
    /// The deck is before the tick, and stays there.
    pub fn run(&self, deck: &mut Deck) -> Option<Stop> {
        self.follow(deck).found
    }

    /// The last moment of the deck's next tick.
    pub fn last_moment(deck: &mut Deck, reason: Reason) -> Stop {
        let search =
            Search { breakpoints: &Breakpoints::default(), goal: Goal::Nothing, among: 0..0, is_backwards: false };
        let Progress { tick, latest, .. } = search.follow(deck);
        Stop { tick, step: latest.map(|(step, _)| step), nesting: latest.unwrap_or_default().1, reason }
    }

    fn follow(&self, deck: &mut Deck) -> Progress {
        let values = vec![None; self.breakpoints.spots.len()];
        let mut progress = Progress {
            tick: deck.tick() + 1,
            latest: None,
            has_left_the_game: true,
            has_hook_ended: self.among.start == 0,
            values,
            early_change: None,
            found: None,
        };
        _ = try_tick(deck, &mut |game, event| {
            self.note_changes(game, &mut progress);
            match event {
                Event::Step(step @ Step { file: Some(_), .. }) => self.note_step(game, step, &mut progress),
                Event::Return | Event::Task(_) => self.note_leaving(game, event, &mut progress),
                _ => {}
            }
            let is_past = progress.latest.is_some_and(|(step, _)| step >= self.among.end) && self.is_backwards;
            if is_past || progress.found.is_some() && !self.is_backwards {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            }
        });
        progress
    }

    /// Makes the latest step a stop, if it counts.
    fn offer(&self, progress: &mut Progress, reason: Reason) {
        let is_wanted = self.is_backwards || progress.found.is_none();
        if let Some((step, nesting)) = progress.latest.filter(|(step, _)| is_wanted && self.among.contains(step)) {
            progress.found = Some(Stop { tick: progress.tick, step: Some(step), nesting, reason });
        }
    }

    /// A change shows only once it is made, so it is the step before that has made it.
    fn note_changes(&self, game: &mut Inspector, progress: &mut Progress) {
        for (number, (name, spot)) in self.breakpoints.spots.iter().enumerate() {
            let now = game.read(spot, number);
            let before = std::mem::replace(&mut progress.values[number], now.clone());
            let Some((before, now)) = before.zip(now).filter(|(before, now)| before != now) else { continue };
            let change = format!("{name} from {} to {}", shortened(&before), shortened(&now));
            match (progress.latest, progress.has_left_the_game) {
                (None, _) => {
                    progress.early_change = Some(Reason::Change(format!("The console has just changed {change}")))
                }
                (_, true) => {
                    self.offer(progress, Reason::Change(format!("After this line, the console changes {change}")))
                }
                (_, false) => self.offer(progress, Reason::Change(format!("This line changes {change}"))),
            }
        }
    }

    fn note_leaving(&self, game: &mut Inspector, event: Event, progress: &mut Progress) {
        progress.has_left_the_game = true;
        if self.goal == Goal::NextHook && progress.latest.is_some_and(|(step, _)| step + 1 >= self.among.start) {
            // A call that is about to return is still on the stack.
            progress.has_hook_ended |= game.depth() <= usize::from(matches!(event, Event::Return));
        }
    }

    fn note_step(&self, game: &mut Inspector, step: Step, progress: &mut Progress) {
        let number = progress.latest.map_or(0, |(number, _)| number + 1);
        let before = progress.latest.map(|(_, nesting)| nesting);
        let nesting @ Nesting { depth, .. } = before
            .filter(|_| !step.is_new_call)
            .unwrap_or_else(|| Nesting { depth: game.depth(), coroutine: game.coroutine() });
        progress.latest = Some((number, nesting));
        progress.has_left_the_game = false;
        if !self.among.contains(&number) {
            return;
        }
        progress.has_hook_ended |= before.is_some_and(|before| before.has_yielded(nesting));
        let is_goal = match self.goal {
            Goal::Nothing => false,
            Goal::AnyLine(tick) => step.begins_line && progress.tick >= tick,
            Goal::LineWithin(most) => step.begins_line && depth <= most,
            Goal::StepWithin(most) => depth <= most,
            Goal::NextHook => step.begins_line && progress.has_hook_ended,
            Goal::LineOf { coroutine, most } if nesting.is_in(coroutine) => {
                step.begins_line && nesting.coroutine <= Some((coroutine, most))
            }
            // Looking for it is slow, so that is done only where it may have ended.
            // A deeper step is of another that it has resumed.
            Goal::LineOf { coroutine, .. } => {
                before.is_none_or(|before| before.is_in(coroutine) && depth <= before.depth)
                    && !game.coroutines().contains(&coroutine)
            }
        };
        let breakpoint =
            step.file.and_then(|file| self.breakpoints.lines.get(file)?.get(&step.line)).filter(|_| step.begins_line);
        let at_breakpoint =
            breakpoint.and_then(|condition| match condition.as_ref().map(|condition| game.holds(condition)) {
                None | Some(Ok(true)) => Some(Reason::Breakpoint),
                Some(Ok(false)) => None,
                Some(Err(problem)) => Some(Reason::Change(format!("The breakpoint's condition has failed: {problem}"))),
            });
        if let Some(reason) = progress.early_change.take().or(at_breakpoint).or(is_goal.then_some(Reason::Step)) {
            self.offer(progress, reason);
        }
    }
}
