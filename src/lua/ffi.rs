//! What `c/host.c` offers.

use std::ffi::{c_int, c_void};

use mlua_sys::lua_State;

/// C's `DtMachine`, at the start of RAM. Its first field is the fuel.
#[repr(C)]
pub struct Header {
    _opaque: [u8; 0],
}

/// C's `DtVisit`: how C reaches Rust during one visit.
#[repr(C)]
pub struct Visit {
    pub session: *mut c_void,
    pub host: *mut c_void,
    pub run_native: unsafe extern "C" fn(*mut lua_State, *mut c_void, *const c_void) -> c_int,
    pub quick_number: unsafe extern "C" fn(*mut c_void, u64, c_int) -> *mut f64,
}

pub const OUT_OF_CPU: c_int = 1;
pub const OUT_OF_RAM: c_int = 2;
pub const STOPPED_BY_HOST: c_int = 3;

/// What `dt_call` returns after a fault.
pub const ESCAPED: c_int = -1;

unsafe extern "C" {
    pub safe fn dt_machine_size() -> usize;
    pub fn dt_init(header: *mut Header, heap: *mut c_void);
    pub fn dt_open(header: *mut Header, seed: i64) -> *mut lua_State;
    pub fn dt_enter(header: *mut Header, visit: &Visit, body: extern "C" fn(*mut c_void), data: *mut c_void);
    pub fn dt_fault(header: *const Header) -> c_int;
    pub fn dt_stop(header: *mut Header, fault: c_int);
    pub fn dt_set_quick_numbers(state: *mut lua_State, limit: f64);
    pub fn dt_push_handler(state: *mut lua_State);
    pub fn dt_push_native(state: *mut lua_State, native: *const c_void);
    pub fn dt_call(state: *mut lua_State, arguments: c_int, results: c_int, handler: c_int) -> c_int;
}
