//! What the C in `c/` offers.

use std::ffi::{c_char, c_int, c_void};

use mlua_sys::lua_State;

use crate::fuel::Fuel;

/// C's `DtStatus`, which starts its `DtMachine` and so RAM itself. `c/machine.h` describes the fields.
#[repr(C)]
pub struct Header {
    pub fuel: Fuel,
    pub fault: c_int,
    pub syntax_error_line: c_int,
    pub used_at_fault: usize,
    pub weakly_held: usize,
}

/// C's `DtVisit`: how C reaches Rust during one visit.
#[repr(C)]
pub struct Visit {
    pub session: *mut c_void,
    pub host: *mut c_void,
    pub run_native: unsafe extern "C" fn(*mut lua_State, *mut c_void, *const c_void) -> c_int,
    pub quick_number: unsafe extern "C" fn(*mut c_void, u64, c_int) -> *mut f64,
    pub fuel: i64,
}

pub const OUT_OF_CPU: c_int = 1;
pub const OUT_OF_RAM: c_int = 2;
pub const STOPPED_BY_HOST: c_int = 3;

/// What `dt_call` returns after a fault.
pub const ESCAPED: c_int = -1;

unsafe extern "C" {
    pub safe fn dt_machine_size() -> usize;
    pub fn dt_init(header: *mut Header, heap: *mut c_void);
    pub fn dt_open(header: *mut Header, seed: i64, weak_tables_let_go: c_int) -> *mut lua_State;
    pub fn dt_enter(header: *mut Header, visit: &Visit, body: extern "C" fn(*mut c_void), data: *mut c_void);
    pub fn dt_make_room(state: *mut lua_State, bytes: usize) -> c_int;
    pub fn dt_let_go(state: *mut lua_State);
    pub fn dt_set_warning_function(state: *mut lua_State);
    pub fn dt_compile(state: *mut lua_State, text: *const c_char, size: usize, name: *const c_char) -> c_int;
    pub fn dt_stop(header: *mut Header, fault: c_int);
    pub fn dt_set_quick_numbers(state: *mut lua_State, limit: f64);
    pub fn dt_push_handler(state: *mut lua_State);
    pub fn dt_push_native(state: *mut lua_State, native: *const c_void);
    pub fn dt_call(state: *mut lua_State, arguments: c_int, results: c_int, handler: c_int) -> c_int;
}
