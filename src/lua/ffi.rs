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
    pub notify: unsafe extern "C" fn(*mut lua_State, *mut c_void, &RawEvent),
    pub probe: c_int,
    pub fuel: i64,
}

/// C's `DtEvent`.
#[repr(C)]
pub struct RawEvent {
    pub kind: c_int,
    pub line: c_int,
    pub begins_line: c_int,
    pub is_new_call: c_int,
    pub source: *const u8,
    pub source_length: usize,
    pub callee: *const c_void,
}

pub const EVENT_BUILTIN: c_int = 1;
pub const EVENT_RETURN: c_int = 2;
pub const EVENT_SLICE: c_int = 3;
pub const EVENT_ESCAPE: c_int = 4;

/// C's `DtDatum`. This and the next two are in `c/peek.c`.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct RawDatum {
    pub kind: c_int,
    pub integer: i64,
    pub float: f64,
    pub pointer: *const c_void,
    pub length: usize,
}

#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct RawCode {
    pub source: RawDatum,
    pub first_line: c_int,
    pub last_line: c_int,
    pub length: c_int,
    pub inner_count: c_int,
    pub capture_count: c_int,
    pub instructions: *const u32,
    pub inner: *const *const c_void,
}

#[derive(Default)]
#[repr(C)]
pub struct RawCall {
    pub thread: *mut lua_State,
    pub call: *mut c_void,
    pub function: RawDatum,
    pub line: c_int,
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

    pub fn dt_peek(value: *const c_void, out: &mut RawDatum);
    pub fn dt_freeze(state: *mut lua_State, change: c_int);
    pub fn dt_registry(state: *mut lua_State, out: &mut RawDatum);
    pub fn dt_object_bytes(object: *const c_void) -> usize;
    pub fn dt_identity(object: *const c_void) -> u64;
    pub fn dt_find(state: *mut lua_State, identity: u64, out: &mut RawDatum) -> c_int;
    pub fn dt_entry(table: *const c_void, place: &mut usize, key: &mut RawDatum, value: &mut RawDatum) -> c_int;
    pub fn dt_slot(object: *const c_void, index: usize, out: &mut RawDatum) -> c_int;
    pub fn dt_code_of(function: *const c_void) -> *const c_void;
    pub fn dt_code(code: *const c_void, out: &mut RawCode);
    pub fn dt_line_of(code: *const c_void, instruction: c_int) -> c_int;
    pub fn dt_capture(code: *const c_void, index: c_int, name: &mut RawDatum) -> c_int;
    pub fn dt_outer_call(at: &mut RawCall) -> c_int;
    pub fn dt_call_name(at: &RawCall) -> *const c_char;
    pub fn dt_local(at: &RawCall, index: c_int, out: &mut RawDatum) -> *const c_char;
    pub fn dt_is_waiting(thread: *const lua_State) -> c_int;
    pub fn dt_native_of(function: *const c_void) -> *const c_void;
    pub fn dt_library_name(function: &RawDatum, library: &mut *const c_char) -> *const c_char;
    pub fn dt_push_object(state: *mut lua_State, object: &RawDatum);
    pub fn dt_new_cell(state: *mut lua_State) -> *const c_void;
    pub fn dt_new_function(state: *mut lua_State, code: *const c_void, cells: *const *const c_void) -> *const c_void;
    pub fn dt_set_slot(state: *mut lua_State, object: *const c_void, index: usize);
}
