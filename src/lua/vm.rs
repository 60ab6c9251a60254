//! One Lua state, from the outside.

use std::ffi::c_void;
use std::marker::PhantomData;
use std::mem::MaybeUninit;
use std::ptr;
use std::sync::Arc;

use mlua_sys::lua_State;

use super::call::{Session, TOSTRING};
use super::heap::Ram;
use super::trace::{Call, Spending, Trace};
use super::{Event, Heap, Host, Lua, MAIN_RAM, Probe, Registry, ffi, native, probe};
use crate::error::{Diagnostic, Error, Kind, Result};
use crate::wording;

#[derive(Clone, Debug)]
pub struct Failure {
    pub diagnostic: Diagnostic,
    /// Innermost first.
    pub calls: Vec<Call>,
    /// A sentence on who has taken most of the CPU or RAM that ran out.
    pub culprit: Option<String>,
}

/// When garbage is collected.
#[derive(Clone, Copy)]
pub enum Collector {
    Usual,
    /// All the time, and fully before each tick.
    Eager,
    Lazy,
}

#[derive(Clone, Copy)]
pub struct Settings {
    /// Of `math.random`.
    pub seed: u64,
    pub weak_tables_let_go: bool,
}

pub struct Vm<H> {
    pub collector: Collector,
    ram: Ram,
    /// Null before the first visit.
    state: *mut lua_State,
    settings: Settings,
    /// After a failure Lua's state may be in pieces, and only a restore makes it usable again.
    failure: Option<Failure>,
    /// Tells this VM's snapshots from any other's.
    identity: Arc<()>,
    _host: PhantomData<fn(&mut H)>,
}

// SAFETY: a VM owns all that its pointers reach, and C's thread-local is set anew on each visit.
unsafe impl<H> Send for Vm<H> {}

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

impl<H: Host> Vm<H> {
    pub fn new(settings: Settings) -> Self {
        Self {
            collector: Collector::Usual,
            ram: Ram::new(None),
            state: ptr::null_mut(),
            settings,
            failure: None,
            identity: Arc::new(()),
            _host: PhantomData,
        }
    }

    /// Starts again with a memory full of junk, in which objects land at other addresses.
    pub fn litter(&mut self) {
        *self = Self { ram: Ram::new(Some(0xa5)), ..Self::new(self.settings) };
    }

    /// Runs `body` with `fuel` units of work to spend, and returns how many it spent.
    pub fn visit(
        &mut self,
        host: &mut H,
        fuel: u64,
        probe: Option<&mut Probe<H>>,
        body: impl FnOnce(&mut Lua<H>) -> Result<()>,
    ) -> std::result::Result<u64, Failure> {
        if let Some(failure) = &self.failure {
            return Err(failure.clone());
        }
        let ram = self.ram.view();
        let host = ptr::from_mut(host).cast();
        let interest = probe.as_ref().map_or(0, |probe| probe.interest as _);
        let mut session = Session {
            host,
            ram,
            trace: Trace::default(),
            fault: None,
            rethrowing: false,
            borrowed: Vec::new(),
            probe: probe.map_or(ptr::null_mut(), |probe| ptr::from_mut(probe).cast()),
            spending: Spending::new(fuel as i64),
            largest_holder: None,
        };
        let visit = ffi::Visit {
            session: (&raw mut session).cast(),
            host,
            run_native: native::run_native::<H>,
            quick_number: native::quick_number::<H>,
            notify: probe::notify::<H>,
            probe: interest,
            fuel: fuel as i64,
        };
        let mut body = Some(body);
        let mut inside = || {
            // SAFETY: RAM is live and has not failed, no Lua code is running, and the session outlives this closure.
            let mut lua = unsafe { self.lua(visit.session.cast()) };
            lua.scope(|lua| {
                lua.announce(Event::Begin);
                match lua.guard(body.take().expect("it is run once")) {
                    Ok(()) => lua.announce(Event::End),
                    Err(error) => stop_for(lua, error),
                }
            });
        };
        let mut inside: &mut dyn FnMut() = &mut inside;
        // SAFETY: `run_closure` gets back the pointer to `inside`. The header is that of live RAM, which nothing
        // writes to after the visit.
        let header = unsafe {
            ffi::dt_enter(ram.header(), &visit, run_closure, (&raw mut inside).cast());
            &*ram.header()
        };
        let diagnostic = match (header.fault, session.fault) {
            (ffi::OUT_OF_CPU, _) => out_of_cpu(fuel),
            (ffi::OUT_OF_RAM, _) => out_of_ram(header, ram.reserved()),
            (_, Some(diagnostic)) => diagnostic,
            (_, None) => return Ok((visit.fuel - header.fuel.left()) as u64),
        };
        let culprit = if diagnostic.kind == Kind::Cpu { session.spending.largest() } else { session.largest_holder };
        let Trace { location, calls, is_final } = session.trace;
        // A trace that no escape has taken may be that of an error which the script caught long ago.
        let is_ours = is_final || diagnostic.location.is_some() && diagnostic.location == location;
        let failure = if is_ours {
            Failure { diagnostic: diagnostic.at(location), calls, culprit }
        } else {
            Failure { diagnostic, calls: Vec::new(), culprit }
        };
        Err(self.failure.insert(failure).clone())
    }

    /// Opens Lua if this is the first visit.
    ///
    /// # Safety
    /// It is called inside `dt_enter`, with that visit's session.
    unsafe fn lua<'f>(&mut self, session: *mut Session) -> Lua<'f, H> {
        let is_new = self.state.is_null();
        let Settings { seed, weak_tables_let_go } = self.settings;
        // SAFETY: the caller's promise.
        let mut lua = unsafe {
            if is_new {
                self.state = ffi::dt_open(self.ram.view().header(), seed.cast_signed(), weak_tables_let_go.into());
            }
            Lua::new(self.state, session)
        };
        if is_new {
            lua.scope(|lua| lua.set(lua.registry(Registry::VM), TOSTRING, lua.get(lua.globals(), TOSTRING)));
        }
        match self.collector {
            Collector::Usual => {}
            Collector::Eager => lua.pace_collector(105, true),
            Collector::Lazy => lua.pace_collector(1000, false),
        }
        lua
    }

    /// `None` before the first visit.
    pub fn heap(&self) -> Option<Heap<'_>> {
        // SAFETY: the main thread lives as long as RAM, and no Lua runs while `self` is borrowed.
        (!self.state.is_null()).then(|| unsafe { Heap::of(self.state) })
    }

    pub fn ram_used(&self) -> usize {
        self.ram.view().used()
    }

    pub fn snapshot(&self) -> VmSnapshot {
        VmSnapshot {
            ram: self.ram.copy(),
            state: self.state.expose_provenance(),
            failure: self.failure.clone(),
            identity: self.identity.clone(),
        }
    }

    /// Returns `false`, and does nothing, if the snapshot is another VM's.
    pub fn restore(&mut self, snapshot: &VmSnapshot) -> bool {
        let is_ours = Arc::ptr_eq(&self.identity, &snapshot.identity);
        if is_ours {
            // SAFETY: it is a copy of this RAM, and `snapshot` cannot be called during a visit.
            unsafe { self.ram.overwrite(&snapshot.ram) };
            self.state = ptr::with_exposed_provenance_mut(snapshot.state);
            self.failure.clone_from(&snapshot.failure);
        }
        is_ours
    }
}

extern "C" fn run_closure(closure: *mut c_void) {
    // SAFETY: `visit` passes a pointer to this type, and keeps it alive.
    unsafe { (*closure.cast::<&mut dyn FnMut()>())() }
}

/// Makes a fault of an error that has reached the top.
fn stop_for<H: Host>(lua: &mut Lua<H>, error: Error) {
    let diagnostic = match error {
        Error::Mistake(mistake) => Diagnostic::new(Kind::Script, mistake.message),
        Error::Fault(diagnostic) => *diagnostic,
        // SAFETY: RAM is live.
        Error::OutOfFuel => return unsafe { ffi::dt_stop(lua.ram.header(), ffi::OUT_OF_CPU) },
        Error::Thrown => {
            let location = lua.session().trace.location.clone();
            // Lua has put the place in the text already, if the script wanted it there.
            let text = lua.message_of(Error::Thrown);
            Diagnostic { kind: Kind::Script, location, text }
        }
    };
    lua.stop(diagnostic);
}

fn out_of_cpu(fuel: u64) -> Diagnostic {
    let millions = fuel / 1_000_000;
    let advice = "Look for an endless loop, or spread the work over ticks";
    Diagnostic::new(Kind::Cpu, format!("the CPU ran out after {millions} million steps. {advice}"))
}

fn out_of_ram(header: &ffi::Header, reserved: usize) -> Diagnostic {
    /// What takes less is not worth a mention.
    const MUCH: usize = MAIN_RAM / 16;
    let [used, limit, weakly_held, outside_lua] =
        [header.used_at_fault, MAIN_RAM, header.weakly_held, reserved].map(wording::bytes);
    let advice = if header.weakly_held >= MUCH {
        let remedy = "With `edition = 2` in cart.toml they let go";
        format!("Weak tables hold {weakly_held} of it, since in edition 1 they keep their entries. {remedy}")
    } else if reserved >= MUCH {
        format!("Maps and entities take {outside_lua}, and Lua the rest. Look for what keeps growing")
    } else {
        "Look for a table or string that keeps growing".into()
    };
    Diagnostic::new(Kind::Ram, format!("main RAM ran out, with {used} of {limit} in use. {advice}"))
}
