//! Calls in both directions between Lua and Rust, and the errors that travel with them.

use std::ffi::{c_int, c_void};
use std::ops::Deref;

use mlua_sys::{LUA_OK, lua_State, lua_rawequal, lua_tothread};

use super::heap::RamView;
use super::raw::Frame;
use super::trace::Trace;
use super::{Function, Private, Reply, Stack, Value, ffi};
use crate::console::{FaultKind, Machine};

pub type Result<T> = std::result::Result<T, Error>;

/// A key of [`Private::Stock`]: the error value on its way through Rust.
const THROWN: &str = "thrown";

pub enum Error {
    /// A mistake in a call. It becomes an ordinary Lua error at the caller's line.
    Mistake(String),
    /// Stops the console. `pcall` cannot catch it.
    Fault(FaultKind, String),
    /// Lua code that Rust called has failed, and the failure goes on up.
    Thrown,
}

impl From<String> for Error {
    fn from(message: String) -> Self {
        Self::Mistake(message)
    }
}

impl From<&str> for Error {
    fn from(message: &str) -> Self {
        Self::Mistake(message.into())
    }
}

/// A Lua function written in Rust.
pub struct Native {
    /// With its module, as in `gfx.rect`. If it is not empty, mistakes are reported under it.
    pub name: &'static str,
    pub run: fn(&mut Lua) -> Result<Reply>,
}

/// What lasts for one visit to the VM. It is outside RAM, and so not in snapshots.
pub(super) struct Session {
    pub machine: *mut Machine,
    pub ram: RamView,
    /// Where the latest error or fault began.
    pub trace: Trace,
    pub fault: Option<(FaultKind, String)>,
    /// An error is passing through Rust, so the trace already taken is the one to keep.
    pub rethrowing: bool,
    /// Memory lent to Lua after it has run out.
    pub borrowed: Vec<Box<[u64]>>,
}

/// A running Lua function's view of Lua and of the machine.
pub struct Lua<'f> {
    stack: Stack<'f>,
    session: *mut Session,
}

impl<'f> Deref for Lua<'f> {
    type Target = Stack<'f>;

    fn deref(&self) -> &Stack<'f> {
        &self.stack
    }
}

impl<'f> Lua<'f> {
    /// # Safety
    /// As for [`Stack::new`], and `session` outlives `'f`.
    pub(super) unsafe fn new(state: *mut lua_State, session: *mut Session) -> Self {
        // SAFETY: the caller's promise.
        Self { stack: unsafe { Stack::new(state, (*session).ram, Frame::of(state).height()) }, session }
    }

    /// The machine, and the stack beside it.
    #[inline]
    pub fn split(&mut self) -> (&Stack<'f>, &mut Machine) {
        // SAFETY: the session holds the machine exclusively. Another `Lua` can only come about inside `call` or
        // `scope`, which also borrow `self` mutably.
        (&self.stack, unsafe { &mut *(*self.session).machine })
    }

    #[inline]
    pub fn machine(&mut self) -> &mut Machine {
        self.split().1
    }

    /// Frees the slots that `body` uses, as a loop over many values must.
    #[inline]
    pub fn scope<T>(&mut self, body: impl for<'s> FnOnce(&mut Lua<'s>) -> T) -> T {
        let height = self.height();
        // SAFETY: no value of the inner lifetime can leave `body`, and `self` can make none meanwhile.
        unsafe {
            let stack = Stack::new(self.state, self.ram, self.argument_count() as c_int);
            let result = body(&mut Lua { stack, session: self.session });
            self.frame().truncate(height);
            result
        }
    }

    /// Calls a function, and returns its first result.
    #[inline]
    pub fn call(&mut self, function: Function, arguments: &[Value]) -> Result<Value<'f>> {
        self.make_room();
        // SAFETY: there is room, and it only pushes a C function.
        unsafe { ffi::dt_push_handler(self.state) };
        let handler = self.height();
        self.push(Value::Function(function));
        arguments.iter().for_each(|&argument| self.push(argument));
        // SAFETY: the handler, the function and its arguments are on the stack, and every jump lands inside the call.
        match unsafe { ffi::dt_call(self.state, arguments.len() as c_int, 1, handler) } {
            LUA_OK => Ok(self.value_at(self.height())),
            ffi::ESCAPED => Err(Error::Thrown),
            _ => {
                let thrown = self.value_at(self.height());
                self.set(self.private(Private::Stock), THROWN, thrown);
                Err(Error::Thrown)
            }
        }
    }

    /// The value of the error behind [`Error::Thrown`].
    pub(super) fn thrown(&self) -> Value<'f> {
        self.get(self.private(Private::Stock), THROWN)
    }

    /// The `file:line` of the cartridge's code that led to this call.
    pub fn caller(&self) -> Option<String> {
        // SAFETY: the state is the running thread.
        unsafe { Trace::place_in(self.state) }
    }

    /// Raises an error whose message already says where it is.
    pub fn throw(&mut self, message: &str) -> Error {
        self.set(self.private(Private::Stock), THROWN, message);
        self.note_trace();
        Error::Thrown
    }

    /// Raises the error that ended a coroutine, with the calls that led to it in there.
    pub fn rethrow(&mut self, coroutine: Value, error: Value) -> Error {
        self.set(self.private(Private::Stock), THROWN, error);
        if let Value::Coroutine(slot) = coroutine {
            // SAFETY: the slot holds a thread and keeps it alive. Lua leaves a failed one's calls in place.
            self.session().trace = unsafe { Trace::of(lua_tothread(self.state, slot.0)) };
        }
        Error::Thrown
    }

    fn session(&mut self) -> &mut Session {
        // SAFETY: it outlives `'f`, and other references to it last no longer than one call from C or one like this.
        unsafe { &mut *self.session }
    }

    fn note_trace(&mut self) {
        // SAFETY: the state is the running thread.
        self.session().trace = unsafe { Trace::of(self.state) };
    }

    pub(super) fn stop(&mut self, kind: FaultKind, message: String) {
        self.session().fault.get_or_insert((kind, message));
        // SAFETY: RAM is live.
        unsafe { ffi::dt_stop(self.ram.header(), ffi::STOPPED_BY_HOST) };
    }

    /// Leaves the error's value on the stack for C to raise, and returns what tells C to do so.
    #[cold]
    fn raise(&mut self, error: Error, name: &str) -> c_int {
        match error {
            Error::Mistake(message) => {
                let place = self.caller();
                let parts = [place.as_deref().unwrap_or(""), name, &message];
                let parts: Vec<&str> = parts.into_iter().filter(|part| !part.is_empty()).collect();
                self.push(Value::Text(parts.join(": ").as_bytes()));
            }
            Error::Fault(kind, message) => self.stop(kind, message),
            Error::Thrown => {
                self.session().rethrowing = true;
                self.thrown();
            }
        }
        -1
    }
}

/// Runs where an error begins, while the calls that led to it are still on the stack.
fn handle_error(lua: &mut Lua) -> Result<Reply> {
    lua.thrown();
    // SAFETY: the error is argument 1, and the earlier one is on top.
    let same = unsafe { lua_rawequal(lua.state, 1, -1) } != 0;
    if !(std::mem::take(&mut lua.session().rethrowing) && same) {
        lua.note_trace();
    }
    lua.reply(lua.argument(1))
}

#[cold]
fn run_traced(lua: &mut Lua, native: &Native) -> Result<Reply> {
    let place = lua.caller().unwrap_or_else(|| "the console".into());
    let origin = if native.name.is_empty() { place } else { format!("{place} ({})", native.name) };
    let Machine { origins, list, .. } = lua.machine();
    origins.as_mut().expect("it is traced").enter(list.command_count(), origin);
    let result = (native.run)(lua);
    let Machine { origins, list, .. } = lua.machine();
    origins.as_mut().expect("it is traced").leave(list.command_count());
    result
}

/// Returns the number of results, or -1 to raise the value on top of the stack.
///
/// # Safety
/// Only `run_native` in `host.c` calls this, with the pointers that it was given. No native means the message handler.
#[unsafe(no_mangle)]
unsafe extern "C" fn dreamtick_run_native(
    state: *mut lua_State,
    session: *mut Session,
    native: Option<&Native>,
) -> c_int {
    let native = native.unwrap_or(&Native { name: "", run: handle_error });
    // SAFETY: C has put Rust on top of the stack, and frees the slots after we return.
    let mut lua = unsafe { Lua::new(state, session) };
    let result = if lua.machine().origins.is_some() { run_traced(&mut lua, native) } else { (native.run)(&mut lua) };
    match result {
        Ok(Reply(0)) => 0,
        Ok(Reply(count)) => count.min(lua.height()),
        Err(error) => lua.raise(error, native.name),
    }
}

/// # Safety
/// `state` is the running thread, at a point where its calls can be read.
#[unsafe(no_mangle)]
unsafe extern "C" fn dreamtick_note_escape(state: *mut lua_State, session: &mut Session) {
    // The first escape is the deepest. Later ones only leave the functions that Rust had called on the way there.
    if !session.trace.is_final {
        // SAFETY: the caller's promise.
        session.trace = Trace { is_final: true, ..unsafe { Trace::of(state) } };
    }
}

// SAFETY: the `dreamtick_` prefix keeps the symbol from clashing with another.
#[unsafe(no_mangle)]
extern "C" fn dreamtick_borrow_memory(session: &mut Session, size: usize) -> *mut c_void {
    session.borrowed.push(vec![0; size.div_ceil(8)].into());
    session.borrowed.last_mut().expect("one was pushed").as_mut_ptr().cast()
}

/// Null if the table is not a living entity's.
///
/// # Safety
/// Lua code is running, so no Rust code is using the machine. C uses the pointer at once.
#[unsafe(no_mangle)]
unsafe extern "C" fn dreamtick_quick_number(session: &mut Session, table: u64, key: c_int) -> Option<&mut f64> {
    // SAFETY: the caller's promise.
    unsafe { (*session.machine).cast.quick_number(table, key as usize) }
}
