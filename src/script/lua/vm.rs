//! One Lua state, from the outside.

use std::ffi::c_void;
use std::mem::MaybeUninit;
use std::ptr;
use std::sync::Arc;

use mlua_sys::lua_State;

use super::heap::Ram;
use super::session::Session;
use super::trace::Trace;
use super::{Error, Lua, Private, Result, Value, ffi};
use crate::cart::MAIN_RAM;
use crate::console::{FaultKind, Machine};
use crate::wording;

#[derive(Clone, Debug)]
pub struct Failure {
    pub kind: FaultKind,
    pub message: String,
    pub traceback: Vec<String>,
}

/// When garbage is collected.
#[derive(Clone, Copy)]
pub enum Collector {
    Usual,
    /// All the time, and fully before each tick.
    Eager,
    Lazy,
}

pub struct Vm {
    pub collector: Collector,
    ram: Ram,
    /// Null before the first visit.
    state: *mut lua_State,
    seed: u64,
    /// After a failure Lua's state may be in pieces, and only a restore makes it usable again.
    failure: Option<Failure>,
    /// Tells this VM's snapshots from any other's.
    identity: Arc<()>,
}

// SAFETY: a VM owns all that its pointers reach, and C's thread-local is set anew on each visit.
unsafe impl Send for Vm {}

pub struct VmSnapshot {
    ram: Box<[MaybeUninit<u8>]>,
    state: usize,
    failure: Option<Failure>,
    identity: Arc<()>,
}

impl VmSnapshot {
    pub fn bytes(&self) -> usize {
        self.ram.len()
    }
}

impl Vm {
    pub fn new(seed: u64) -> Self {
        Self::with_ram(Ram::new(None), seed)
    }

    /// Its memory starts full of junk, and its objects land at other addresses.
    pub fn littered(seed: u64) -> Self {
        Self::with_ram(Ram::new(Some(0xa5)), seed)
    }

    fn with_ram(ram: Ram, seed: u64) -> Self {
        Self { collector: Collector::Usual, ram, state: ptr::null_mut(), seed, failure: None, identity: Arc::new(()) }
    }

    /// Runs `body` with `fuel` units of work to spend, and returns how many it spent.
    pub fn visit(
        &mut self,
        machine: &mut Machine,
        fuel: u64,
        body: impl FnOnce(&mut Lua) -> Result<()>,
    ) -> std::result::Result<u64, Failure> {
        if let Some(failure) = &self.failure {
            return Err(failure.clone());
        }
        let (ram, header) = (self.ram.view(), self.ram.view().header());
        let mut session =
            Session { machine, ram, trace: Trace::default(), fault: None, rethrowing: false, borrowed: Vec::new() };
        let (session_pointer, mut body, mut error) = (&raw mut session, Some(body), None);
        let mut inside = || {
            // SAFETY: RAM is live and has not failed, no Lua code is running, and the session outlives this closure.
            let mut lua = unsafe {
                if self.state.is_null() {
                    self.state = ffi::dt_open(header, self.seed.cast_signed());
                }
                *ffi::dt_fuel(header) = fuel as i64;
                Lua::new(self.state, session_pointer)
            };
            match self.collector {
                Collector::Usual => {}
                Collector::Eager => lua.pace_collector(105, true),
                Collector::Lazy => lua.pace_collector(1000, false),
            }
            lua.scope(|lua| {
                error = body.take().and_then(|body| body(lua).err()).map(|error| describe(lua, error));
            });
        };
        let mut inside: &mut dyn FnMut() = &mut inside;
        // SAFETY: `run_closure` gets back the pointer to `inside`, and the header is that of live RAM.
        let (fault, left) = unsafe {
            ffi::dt_enter(header, session_pointer.cast(), run_closure, (&raw mut inside).cast());
            (ffi::dt_fault(header), *ffi::dt_fuel(header))
        };
        let at_place = |message: String| match &session.trace.place {
            Some(place) => format!("{place}: {message}"),
            None => message,
        };
        let (kind, message) = match (fault, session.fault.take(), error) {
            (ffi::OUT_OF_CPU, ..) => (FaultKind::Limit, at_place(out_of_cpu(fuel))),
            (ffi::OUT_OF_RAM, ..) => (FaultKind::Limit, at_place(out_of_ram(ram.used()))),
            (_, Some((kind, message)), _) => (kind, at_place(message)),
            (_, _, Some(message)) => (FaultKind::Script, message),
            _ => return Ok((fuel as i64 - left) as u64),
        };
        Err(self.failure.insert(Failure { kind, message, traceback: session.trace.calls }).clone())
    }

    pub fn ram_used(&self) -> usize {
        self.ram.view().used()
    }

    pub fn snapshot(&self) -> VmSnapshot {
        let (ram, state) = (self.ram.copy(), self.state.expose_provenance());
        VmSnapshot { ram, state, failure: self.failure.clone(), identity: self.identity.clone() }
    }

    /// Returns `false`, and does nothing, if the snapshot is another VM's.
    pub fn restore(&mut self, snapshot: &VmSnapshot) -> bool {
        let is_ours = Arc::ptr_eq(&self.identity, &snapshot.identity);
        if is_ours {
            // SAFETY: it is a copy of this RAM, and `snapshot` cannot be called during a visit.
            unsafe { self.ram.overwrite(&snapshot.ram) };
            (self.state, self.failure) = (ptr::with_exposed_provenance_mut(snapshot.state), snapshot.failure.clone());
        }
        is_ours
    }
}

extern "C" fn run_closure(closure: *mut c_void) {
    // SAFETY: `visit` passes a pointer to this type, and keeps it alive.
    unsafe { (*closure.cast::<&mut dyn FnMut()>())() }
}

/// The message of an error that has reached the top.
fn describe(lua: &mut Lua, error: Error) -> String {
    match error {
        Error::Mistake(message) => message,
        Error::Fault(kind, message) => {
            lua.stop(kind, message);
            String::new()
        }
        Error::Thrown => {
            let shown = match (lua.thrown(), lua.get(lua.private(Private::Stock), "tostring")) {
                (text @ Value::Text(_), _) => Ok(text),
                (other, Value::Function(tostring)) => lua.call(tostring, &[other]),
                _ => Err(Error::Thrown),
            };
            match shown {
                Ok(Value::Text(text)) => String::from_utf8_lossy(&text[..text.len().min(4096)]).into_owned(),
                _ => "an error whose value cannot be shown".into(),
            }
        }
    }
}

fn out_of_cpu(fuel: u64) -> String {
    let millions = fuel / 1_000_000;
    format!("the CPU ran out after {millions} million steps. Look for an endless loop, or spread the work over ticks")
}

fn out_of_ram(used: usize) -> String {
    let (used, limit) = (wording::bytes(used), wording::bytes(MAIN_RAM));
    format!("main RAM ran out, with {used} of {limit} in use. Look for a table or string that keeps growing")
}
