//! Lets a tool follow a run, line by line. `c/probe.c` is the other half.

use std::ffi::c_void;
use std::ops::ControlFlow;

use mlua_sys::lua_State;

use super::ffi::{self, RawEvent};
use super::peek::{Datum, Object};
use super::{Host, Lua};
use crate::error::{Error, Kind};

#[derive(Clone, Copy)]
pub enum Event<'a> {
    /// Of a visit, as the last is.
    Begin,
    Step(Step<'a>),
    /// A function of Rust or C is about to be called.
    Builtin(Object<'a>),
    /// The running function is about to return to Rust or C.
    Return,
    /// The host is about to do some work of its own, which this names.
    Task(&'static str),
    End,
}

/// A line is about to begin, or to go on after a call.
#[derive(Clone, Copy)]
pub struct Step<'a> {
    /// `None` outside the cartridge's own code.
    pub file: Option<&'a str>,
    pub line: u32,
    pub begins_line: bool,
    /// The step before was in another call, or something else has come between.
    pub is_new_call: bool,
}

/// What a probe is told of.
#[derive(Clone, Copy)]
pub enum Interest {
    /// Only the steps that begin a line.
    Lines = 1,
    Everything = 2,
}

/// What it spends is not counted. To break ends the visit in a fault.
pub type Listener<'a, H> = dyn FnMut(&mut Lua<H>, Event) -> ControlFlow<()> + 'a;

pub struct Probe<'a, H> {
    pub interest: Interest,
    pub listener: &'a mut Listener<'a, H>,
}

impl<H: Host> Lua<'_, H> {
    /// Tells the probe, if there is one.
    #[inline]
    pub fn announce(&mut self, event: Event) {
        if !self.session().probe.is_null() {
            self.tell_probe(event);
        }
    }

    #[cold]
    fn tell_probe(&mut self, event: Event) {
        // It is taken meanwhile, since the listener may call Lua.
        let probe = std::mem::take(&mut self.session().probe);
        // SAFETY: `Vm::visit` has put a probe of this type there, which outlives the session, and nobody else has it.
        let listener = unsafe { &mut *(*probe.cast::<Probe<H>>()).listener };
        let told = self.guard(|lua| match lua.scope(|lua| listener(lua, event)) {
            ControlFlow::Continue(()) => Ok(()),
            ControlFlow::Break(()) => Err(Error::fault(Kind::Script, "a tool has stopped the tick")),
        });
        self.session().probe = probe;
        if let Err(Error::Fault(fault)) = told {
            self.stop(*fault);
        }
    }
}

/// # Safety
/// Only `c/` calls this, with the visit's session, and with Rust on top of the stack.
/// `state` is a thread whose calls can be read, and for an event of a probe, the running one.
pub(super) unsafe extern "C" fn notify<H: Host>(state: *mut lua_State, session: *mut c_void, event: &RawEvent) {
    // SAFETY: the caller's promise.
    let mut lua = unsafe { Lua::<H>::new(state, session.cast()) };
    match event.kind {
        ffi::EVENT_SLICE => lua.note_spending(),
        ffi::EVENT_ESCAPE => lua.note_escape(),
        ffi::EVENT_RETURN => lua.announce(Event::Return),
        // SAFETY: the callee is on the stack until after the event.
        ffi::EVENT_BUILTIN => match unsafe { Datum::read(|out| ffi::dt_peek(event.callee, out)).0 } {
            Datum::Object(function) => lua.announce(Event::Builtin(function)),
            _ => unreachable!("a function is an object"),
        },
        _ => {
            // SAFETY: it is the name of the running function's source, which that keeps alive.
            let source = unsafe { std::slice::from_raw_parts(event.source, event.source_length) };
            lua.announce(Event::Step(Step {
                file: source.strip_prefix(b"@").and_then(|file| std::str::from_utf8(file).ok()),
                line: event.line.cast_unsigned(),
                begins_line: event.begins_line != 0,
                is_new_call: event.is_new_call != 0,
            }));
        }
    }
}
