//! Calls from Rust into Lua, and the errors that come back.

use std::ffi::{CString, c_int, c_void};
use std::marker::PhantomData;
use std::ops::Deref;

use mlua_sys::{LUA_OK, lua_State};

use super::heap::RamView;
use super::raw::Frame;
use super::trace::{Spending, Trace};
use super::{Function, Host, Registry, Sort, Stack, Value, ffi};
use crate::error::{Diagnostic, Error, Location, Result};

/// A key of [`Registry::VM`]: the error value on its way through Rust.
const THROWN: &str = "thrown";

/// A key of [`Registry::VM`]: `tostring` as it was before a script could replace it.
pub(super) const TOSTRING: &str = "tostring";

/// What lasts for one visit to the VM. It is outside RAM, and so not in snapshots.
pub(super) struct Session {
    /// The VM's own type of [`Host`].
    pub host: *mut c_void,
    pub ram: RamView,
    /// Where the latest error or fault began.
    pub trace: Trace,
    pub fault: Option<Diagnostic>,
    /// An error is passing through Rust, so the trace already taken is the one to keep.
    pub rethrowing: bool,
    /// Memory lent to Lua after it has run out.
    pub borrowed: Vec<Box<[u64]>>,
    /// A [`Probe`](super::Probe) of the VM's type of host, or null.
    pub probe: *mut c_void,
    pub spending: Spending,
    /// A sentence, once RAM has run out.
    pub largest_holder: Option<String>,
}

/// A running Lua function's view of Lua and of the host.
pub struct Lua<'f, H> {
    stack: Stack<'f>,
    session: *mut Session,
    _host: PhantomData<*mut H>,
}

impl<'f, H> Deref for Lua<'f, H> {
    type Target = Stack<'f>;

    fn deref(&self) -> &Stack<'f> {
        &self.stack
    }
}

impl<'f, H: Host> Lua<'f, H> {
    /// # Safety
    /// As for [`Stack::new`]. `session` outlives `'f`, and its host is an `H`.
    pub(super) unsafe fn new(state: *mut lua_State, session: *mut Session) -> Self {
        // SAFETY: the caller's promise.
        let stack = unsafe { Stack::new(state, (*session).ram, Frame::of(state).height()) };
        Self { stack, session, _host: PhantomData }
    }

    /// The host, and the stack beside it.
    #[inline]
    pub fn split(&mut self) -> (&Stack<'f>, &mut H) {
        // SAFETY: the session holds the host exclusively. Another `Lua` can only come about inside `call` or
        // `scope`, which also borrow `self` mutably.
        (&self.stack, unsafe { &mut *(*self.session).host.cast() })
    }

    pub fn host(&self) -> &H {
        // SAFETY: as in `split`, which cannot be called while this borrows `self`.
        unsafe { &*(*self.session).host.cast() }
    }

    /// Frees the slots that `body` uses, as a loop over many values must.
    #[inline]
    pub fn scope<T>(&mut self, body: impl for<'s> FnOnce(&mut Lua<'s, H>) -> T) -> T {
        let height = self.height();
        // SAFETY: no value of the inner lifetime can leave `body`, and `self` can make none meanwhile.
        unsafe {
            let stack = Stack::new(self.state, self.ram, self.argument_count() as c_int);
            let result = body(&mut Lua { stack, session: self.session, _host: PhantomData });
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
            _ => Err(self.keep_thrown(self.value_at(self.height()))),
        }
    }

    /// Compiles source text. `name` starts with `@` for a cartridge's file, and with `=` for the console's own Lua.
    pub fn compile(&mut self, name: &str, source: &[u8]) -> Result<Function<'f>> {
        let c_name = CString::new(name.replace('\0', "")).expect("there is no NUL");
        self.make_room();
        // SAFETY: there is room, the text and the name outlive the call, and every jump lands inside it.
        if unsafe { ffi::dt_compile(self.state, source.as_ptr().cast(), source.len(), c_name.as_ptr()) } == ffi::ESCAPED
        {
            return Err(Error::Thrown);
        }
        let message = match self.value_at(self.height()) {
            Value::Function(function) => return Ok(function),
            message => message,
        };
        self.note_trace();
        // SAFETY: RAM is live.
        let line = unsafe { (*self.ram.header()).syntax_error_line };
        if line > 0 {
            self.session().trace.location = Some(Location::line(name.trim_start_matches(['@', '=']), line as u32));
        }
        Err(self.keep_thrown(message))
    }

    /// A value as `tostring` gives it.
    pub fn stringify(&mut self, value: Value<'f>) -> Result<&'f [u8]> {
        let shown = match (value, self.get(self.registry(Registry::VM), TOSTRING)) {
            (Value::Text(_), _) => value,
            (_, Value::Function(tostring)) => self.call(tostring, &[value])?,
            _ => unreachable!("tostring is kept when the VM opens"),
        };
        let Value::Text(text) = shown else { unreachable!("tostring gives a string or an error") };
        Ok(text)
    }

    /// Raises the error that ended a coroutine, with the calls that led to it in there.
    pub fn rethrow(&mut self, coroutine: Value, error: Value) -> Error {
        let freeze = self.freeze();
        // Lua leaves a failed one's calls in place.
        if let Some(thread) = freeze.heap().peek(self, coroutine).object(Sort::Coroutine) {
            self.note_trace_of(thread);
        }
        self.keep_thrown(error)
    }

    /// What an error that has reached Rust says.
    pub fn message_of(&mut self, error: Error) -> String {
        /// An error's value is shown up to this many bytes.
        const LONGEST: usize = 4096;
        match error {
            Error::Mistake(mistake) => mistake.message,
            Error::Fault(diagnostic) => diagnostic.text,
            Error::OutOfFuel => "the CPU ran out".into(),
            Error::Thrown => match self.stringify(self.thrown()) {
                Ok(text) if text.starts_with(b"table: 0x") && matches!(self.thrown(), Value::Table(_)) => {
                    let freeze = self.freeze();
                    H::glance(self, freeze.heap().peek(self, self.thrown()))
                }
                Ok(text) => String::from_utf8_lossy(&text[..text.len().min(LONGEST)]).into_owned(),
                Err(_) => "an error whose value cannot be shown".into(),
            },
        }
    }

    fn keep_thrown(&self, error: Value) -> Error {
        self.set(self.registry(Registry::VM), THROWN, error);
        Error::Thrown
    }

    /// The value of the error behind [`Error::Thrown`].
    pub(super) fn thrown(&self) -> Value<'f> {
        self.get(self.registry(Registry::VM), THROWN)
    }

    pub(super) fn session(&mut self) -> &mut Session {
        // SAFETY: it outlives `'f`, and other references to it last no longer than one call from C or one like this.
        unsafe { &mut *self.session }
    }

    /// Ends the visit as soon as C has control. The first fault is the one that is told.
    pub(super) fn stop(&mut self, fault: Diagnostic) {
        self.session().fault.get_or_insert(fault);
        // SAFETY: RAM is live.
        unsafe { ffi::dt_stop(self.ram.header(), ffi::STOPPED_BY_HOST) };
    }
}
