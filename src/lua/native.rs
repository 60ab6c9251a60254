//! Calls from Lua into Rust.

use std::ffi::{c_int, c_void};
use std::panic::{self, AssertUnwindSafe};

use mlua_sys::{lua_State, lua_rawequal};

use super::call::Session;
use super::{Datum, Function, Lua, Registry, Reply, Value, ffi};
use crate::error::{Error, Kind, Result};

/// To write a message, find its line, and unwind.
const WORK_PER_MISTAKE: usize = 200;

/// What a VM's functions work on.
pub trait Host: Sized + 'static {
    /// Its tables that may hold much of a script's RAM, with what to call them.
    const HOLDINGS: &[(Registry, &str)];

    /// A value in a few words, for a traceback. It must not allocate in Lua.
    fn glance(lua: &Lua<Self>, value: Datum) -> String;

    /// Runs each function, so that a host can watch them.
    fn run(lua: &mut Lua<Self>, native: &Native<Self>) -> Result<Reply>;

    /// See [`Stack::set_quick_numbers`](super::Stack::set_quick_numbers). `table` is the table's identity.
    fn quick_number(&mut self, table: u64, key: usize) -> Option<&mut f64>;
}

/// A Lua function written in Rust.
pub struct Native<H> {
    /// With its module, as in `gfx.rect`. If it is not empty, mistakes are reported under it.
    pub name: &'static str,
    pub run: fn(&mut Lua<H>) -> Result<Reply>,
}

impl<'f, H: Host> Lua<'f, H> {
    pub fn new_function(&self, native: &'static Native<H>) -> Function<'f> {
        self.make_room();
        // SAFETY: there is room. `run_native` gets the pointer back in this same VM, and it is `'static`.
        unsafe { ffi::dt_push_native(self.state, std::ptr::from_ref(native).cast()) };
        Function(self.top())
    }

    /// Has Lua's `warn` give its text to a function.
    pub fn send_warnings_to(&self, function: Function) {
        self.push(Value::Function(function));
        // SAFETY: the function is on top, and the registry has no metatable to raise an error.
        unsafe { ffi::dt_set_warning_function(self.state) };
    }

    /// Runs Rust that C has called. A panic must not unwind into C, so it becomes a fault here.
    #[inline]
    pub(super) fn guard<T>(&mut self, body: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        // What the panic leaves half done is never run again: only a restore clears a fault.
        panic::catch_unwind(AssertUnwindSafe(|| body(self))).unwrap_or_else(|payload| {
            let text = payload.downcast_ref::<String>().map(String::as_str).or(payload.downcast_ref().copied());
            let advice = "This is a bug in Dreamtick, not in the game. Please report it, with the replay";
            Err(Error::fault(Kind::Panic, format!("the console has failed: {}. {advice}", text.unwrap_or("no reason"))))
        })
    }

    /// Leaves the error's value on the stack for C to raise, or has C stop the machine.
    #[cold]
    fn raise(&mut self, error: Error, name: &str) {
        match error {
            Error::Mistake(mistake) => {
                self.fuel().charge(WORK_PER_MISTAKE + mistake.work);
                let place = self.caller().map_or_else(String::new, |location| format!("{location}: "));
                let separator = if name.is_empty() { "" } else { ": " };
                self.push(Value::Text(format!("{place}{name}{separator}{}", mistake.message).as_bytes()));
            }
            Error::Fault(fault) => self.stop(*fault),
            // C sees that for itself.
            Error::OutOfFuel => {}
            Error::Thrown => {
                self.session().rethrowing = true;
                self.thrown();
            }
        }
    }
}

/// Runs where an error begins, while the calls that led to it are still on the stack.
fn handle_error<H: Host>(lua: &mut Lua<H>) -> Result<Reply> {
    lua.thrown();
    // SAFETY: the error is argument 1, and the earlier one is on top.
    let is_same = unsafe { lua_rawequal(lua.state, 1, -1) } != 0;
    if !(std::mem::take(&mut lua.session().rethrowing) && is_same) {
        lua.note_trace();
    }
    lua.reply(lua.argument(1))
}

/// Returns the number of results, or -1 to raise the value on top of the stack.
///
/// # Safety
/// Only `calls.c` calls this, with the pointers that this VM gave it. A null `native` means the message handler.
pub(super) unsafe extern "C" fn run_native<H: Host>(
    state: *mut lua_State,
    session: *mut c_void,
    native: *const c_void,
) -> c_int {
    let handler = Native { name: "", run: handle_error };
    // SAFETY: the pointer is null, or from `new_function`.
    let native = unsafe { native.cast::<Native<H>>().as_ref() }.unwrap_or(&handler);
    // SAFETY: C has put Rust on top of the stack, and frees the slots after we return.
    let mut lua = unsafe { Lua::new(state, session.cast()) };
    match lua.guard(|lua| H::run(lua, native)) {
        Ok(Reply(count)) => count,
        Err(error) => {
            lua.raise(error, native.name);
            -1
        }
    }
}

/// Null if the host has no such number.
///
/// # Safety
/// Lua code is running, so no Rust code is using the host. C uses the pointer at once.
pub(super) unsafe extern "C" fn quick_number<H: Host>(host: *mut c_void, table: u64, key: c_int) -> *mut f64 {
    // SAFETY: the caller's promise.
    let host = unsafe { &mut *host.cast::<H>() };
    host.quick_number(table, key as usize).map_or(std::ptr::null_mut(), std::ptr::from_mut)
}

// SAFETY: the `dreamtick_` prefix keeps the symbol from clashing with another.
#[unsafe(no_mangle)]
extern "C" fn dreamtick_borrow_memory(session: &mut Session, size: usize) -> *mut c_void {
    session.borrowed.push(vec![0; size.div_ceil(8)].into());
    session.borrowed.last_mut().expect("one was pushed").as_mut_ptr().cast()
}
