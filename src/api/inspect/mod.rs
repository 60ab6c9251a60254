//! What a tool can see of a game's Lua, at any moment of a tick or between two.

mod expression;
mod show;
mod variables;

pub use self::expression::value_of;
pub use self::show::Room;
use self::variables::viewer;
pub use self::variables::{Branch, Root, Spot, Variable};
use super::Lua;
use crate::game::Script;
use crate::lua::{self, Datum, Depth, Frame, Heap, Object, Sort, Value};

/// Endless recursion has thousands.
const MOST_CALLS: usize = 200;

/// Reading leaves no trace.
/// A method that takes an expression, a branch or a spot may, so restore the console afterwards.
pub struct Inspector<'a, 'f>(pub(super) &'a mut Lua<'f>);

/// One of the calls that are under way.
#[derive(Clone, Copy, Debug, Default)]
pub struct CallId {
    /// The identity of a coroutine that waits, or 0 for what is running.
    pub thread: u64,
    /// From the innermost.
    pub level: usize,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Site {
    /// `function` is the line that it starts on, or 0 for the body of the file.
    Line { file: String, function: u32, line: u32 },
    /// A function of the console's.
    Builtin(String),
}

impl<'a, 'f> Inspector<'a, 'f> {
    pub fn new(lua: &'a mut Lua<'f>) -> Self {
        Self(lua)
    }

    /// 0 at start-up.
    pub fn tick(&mut self) -> u64 {
        self.0.state().tick
    }

    pub fn fuel_left(&self) -> i64 {
        self.0.fuel().left()
    }

    fn frames<'h>(&self, heap: Heap<'h>, thread: u64, depth: Depth) -> Vec<(Site, Frame<'h>)> {
        let is_it = |object: &Object| object.is_waiting() && object.identity() == thread;
        let thread = if thread == 0 { Some(heap.thread()) } else { heap.objects().into_iter().find(is_it) };
        let frames: Vec<Frame> = thread.into_iter().flat_map(|it| self.0.frames(it, depth)).take(MOST_CALLS).collect();
        let callers = frames.iter().skip(1).map(|caller| caller.file().is_some()).chain([false]);
        let sites: Vec<_> = frames
            .iter()
            .zip(callers)
            .map(|(frame, is_called_by_game)| self.site_of(frame, is_called_by_game))
            .collect();
        sites.into_iter().zip(frames).filter_map(|(site, frame)| Some((site?, frame))).collect()
    }

    /// What the console's functions call of their own is left out.
    fn site_of(&self, frame: &Frame, is_called_by_game: bool) -> Option<Site> {
        match frame.function.code().zip(frame.file()) {
            Some((code, file)) => Some(Site::Line { file: file.into(), function: code.lines()[0], line: frame.line }),
            None if is_called_by_game => {
                self.0.builtin_name(frame.function).or(frame.name.map(Into::into)).map(Site::Builtin)
            }
            None => None,
        }
    }

    fn frame<'h>(&self, heap: Heap<'h>, call: CallId) -> Option<Frame<'h>> {
        self.frames(heap, call.thread, Depth::Whole).into_iter().nth(call.level).map(|(_, frame)| frame)
    }

    /// Innermost first. `thread` is as in [`CallId`].
    pub fn calls(&self, thread: u64) -> Vec<Site> {
        let freeze = self.0.freeze();
        self.frames(freeze.heap(), thread, Depth::Places).into_iter().map(|(site, _)| site).collect()
    }

    /// How many calls of the game's own functions are under way.
    pub fn depth(&self) -> usize {
        let freeze = self.0.freeze();
        self.0.frames(freeze.heap().thread(), Depth::Places).take(MOST_CALLS).filter(|it| it.file().is_some()).count()
    }

    /// The identity of the coroutine that is running, if one is, and how many of the calls under way are its own.
    pub fn coroutine(&self) -> Option<(u64, usize)> {
        let freeze = self.0.freeze();
        let thread = freeze.heap().thread();
        let (own, others): (Vec<Frame>, _) =
            self.0.frames(thread, Depth::Places).take(MOST_CALLS).partition(|frame| frame.thread == thread);
        (!others.is_empty()).then(|| (thread.identity(), own.iter().filter(|frame| frame.file().is_some()).count()))
    }

    pub fn name_of(&self, builtin: Object) -> Option<String> {
        self.0.builtin_name(builtin)
    }

    /// The identities of the coroutines that wait, the oldest first.
    pub fn coroutines(&self) -> Vec<u64> {
        let freeze = self.0.freeze();
        let mut waiting: Vec<u64> =
            freeze.heap().objects().into_iter().filter(|it| it.is_waiting()).map(Object::identity).collect();
        waiting.sort_unstable();
        waiting
    }

    /// The variables that hold main RAM, with their bytes, the largest first.
    pub fn holders(&self) -> Vec<(String, usize)> {
        lua::holders(self.0)
    }
}

pub fn glance(lua: &Lua, value: Datum) -> String {
    let freeze = lua.freeze();
    viewer(lua, freeze.heap()).show(value, Room::GLANCE).to_string()
}

/// For the log: a table by its contents, unless it has a `__tostring`.
pub fn contents(lua: &Lua, value: Value) -> Option<String> {
    let freeze = lua.freeze();
    let table = freeze.heap().peek(lua, value).object(Sort::Table)?;
    let metatable = table.content().object(Sort::Table);
    lua.charge(metatable.map_or(0, |metatable| metatable.bytes() / 16));
    let shows_itself = metatable.is_some_and(|metatable| metatable.field("__tostring") != Datum::Nil);
    (!shows_itself).then(|| viewer(lua, freeze.heap()).show(Datum::Object(table), Room::LINE).to_string())
}
