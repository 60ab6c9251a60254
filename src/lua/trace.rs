//! Says where in the cartridge Lua is, and why a limit was passed.
//! It only reads, so it works after RAM or CPU has run out.

use std::collections::BTreeMap;
use std::fmt;

use super::frames::{Depth, Frame};
use super::peek::Object;
use super::{Host, Lua, census, ffi};
use crate::error::Location;
use crate::wording;

/// How many calls are kept: one more than a fault shows, so that it can say that there are more.
const KEPT: usize = 17;

/// How many frames are looked through for them.
const DEEPEST: usize = 256;

/// Of each call. The latest to be declared are the likeliest to matter.
const MOST_LOCALS: usize = 10;

/// A script can catch an error and make another, for ever.
const WORK_PER_BYTE_SHOWN: usize = 4;

#[derive(Clone, Debug, Eq)]
pub struct Call {
    pub location: Location,
    function: String,
    /// As in `count = 3, name = "bat"`.
    locals: String,
}

/// The same bug may come with other values.
impl PartialEq for Call {
    fn eq(&self, other: &Self) -> bool {
        (&self.location, &self.function) == (&other.location, &other.function)
    }
}

impl fmt::Display for Call {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let gap = if self.locals.is_empty() { "" } else { "\n      " };
        write!(out, "{}: in {}{gap}{}", self.location, self.function, self.locals)
    }
}

#[derive(Default)]
pub struct Trace {
    /// Where in the cartridge's own code it went wrong.
    pub location: Option<Location>,
    /// Innermost first.
    pub calls: Vec<Call>,
    pub is_final: bool,
}

/// Where a visit's fuel has gone, as seen at the end of each slice of it.
#[derive(Default)]
pub struct Spending {
    /// What was left at the latest look.
    fuel: i64,
    /// By the place where a function starts. `None` is the console itself.
    units: BTreeMap<Option<(String, u32)>, i64>,
}

impl Spending {
    pub fn new(fuel: i64) -> Self {
        Self { fuel, units: BTreeMap::new() }
    }

    /// A sentence.
    pub fn largest(&self) -> Option<String> {
        let (spender, &units) = self.units.iter().max_by_key(|&(_, units)| units)?;
        let spender = match spender {
            None => "the console, outside the game's functions".into(),
            Some((file, 0)) => format!("the body of {file}"),
            Some((file, line)) => format!("the function that starts at {file}:{line}"),
        };
        let percent = 100.0 * units as f64 / self.units.values().sum::<i64>().max(1) as f64;
        Some(format!("The largest spender, with about {percent:.0}%, is {spender}"))
    }
}

impl<H: Host> Lua<'_, H> {
    fn own_frames<'a, 'h: 'a>(
        &'a self,
        thread: Object<'h>,
        depth: Depth,
    ) -> impl Iterator<Item = (&'h str, Frame<'h>)> + 'a {
        self.frames(thread, depth).take(DEEPEST).filter_map(|frame| Some((frame.file()?, frame)))
    }

    /// The line of the cartridge's code that led to this call, within this coroutine.
    pub fn caller(&self) -> Option<Location> {
        let freeze = self.freeze();
        let thread = freeze.heap().thread();
        let (file, frame) =
            self.own_frames(thread, Depth::Places).next().filter(|(_, frame)| frame.thread == thread)?;
        Some(Location::line(file, frame.line))
    }

    pub(super) fn note_trace(&mut self) {
        let freeze = self.freeze();
        self.note_trace_of(freeze.heap().thread());
    }

    pub(super) fn note_trace_of(&mut self, thread: Object) {
        let frames: Vec<_> = self.own_frames(thread, Depth::Whole).take(KEPT).collect();
        let mut calls = Vec::new();
        for (file, Frame { function, line, name, locals, .. }) in frames {
            let function = match (name, function.code().map_or(0, |code| code.lines()[0])) {
                (_, 0) => "the body of the file".into(),
                (Some(name), _) => format!("function '{name}'"),
                (None, first) => format!("the function that starts on line {first}"),
            };
            let latest = &locals[locals.len().saturating_sub(MOST_LOCALS)..];
            let shown: Vec<String> =
                latest.iter().map(|&(name, value)| format!("{name} = {}", H::glance(self, value))).collect();
            let locals = shown.join(", ");
            self.charge(WORK_PER_BYTE_SHOWN * locals.len());
            calls.push(Call { location: Location::line(file, line), function, locals });
        }
        let location = calls.first().map(|call| call.location.clone());
        self.session().trace = Trace { location, calls, is_final: false };
    }

    /// A slice of fuel has gone.
    pub(super) fn note_spending(&mut self) {
        let (freeze, fuel) = (self.freeze(), self.fuel().left());
        let innermost = self.own_frames(freeze.heap().thread(), Depth::Places).next();
        let spender = innermost.and_then(|(file, frame)| Some((file.into(), frame.function.code()?.lines()[0])));
        self.fuel().set(fuel);
        let spending = &mut self.session().spending;
        *spending.units.entry(spender).or_default() += std::mem::replace(&mut spending.fuel, fuel) - fuel.max(0);
    }

    /// The first escape is the deepest. Later ones only leave the functions that Rust had called on the way there.
    pub(super) fn note_escape(&mut self) {
        if self.session().trace.is_final {
            return;
        }
        self.note_trace();
        self.session().trace.is_final = true;
        // SAFETY: RAM is live.
        if unsafe { (*self.ram.header()).fault } == ffi::OUT_OF_RAM {
            let largest = census::holders(self).into_iter().next();
            self.session().largest_holder = largest
                .map(|(name, bytes)| format!("The largest holder in Lua, with {}, is {name}", wording::bytes(bytes)));
        }
    }
}
