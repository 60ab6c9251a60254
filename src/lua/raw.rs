//! Lua's stack as memory. Reading an argument through the C API takes three calls, which was most of the cost of a
//! small Lua function. `c/shortcuts.c` asserts each offset and tag that this file relies on.

use std::ffi::c_int;

use mlua_sys::lua_State;

pub const NIL: u8 = 0;
pub const FALSE: u8 = 1;
pub const TRUE: u8 = 17;
pub const INTEGER: u8 = 3;
pub const FLOAT: u8 = 19;

/// The bits of a tag that give the type as the C API knows it.
pub const TYPE_BITS: u8 = 15;

const SERIAL_SHIFT: u32 = 24;

#[derive(Clone, Copy)]
#[repr(C)]
pub union Payload {
    pub integer: i64,
    pub float: f64,
    object: *const u64,
}

/// Lua keeps something else in the padding, so only ever write the two fields.
#[repr(C)]
pub struct Cell {
    pub payload: Payload,
    pub tag: u8,
}

#[repr(C)]
struct Call {
    function: *mut Cell,
    /// The end of the room that the running function has been given.
    limit: *mut Cell,
}

#[repr(C)]
struct Thread {
    _header: [usize; 2],
    top: *mut Cell,
    _globals: usize,
    call: *mut Call,
}

/// The running function's part of a live thread's stack. Any call of the C API may move the cells.
#[derive(Clone, Copy)]
pub struct Frame(*mut Thread);

impl Frame {
    /// # Safety
    /// `state` is a live thread for as long as the result is used.
    pub unsafe fn of(state: *mut lua_State) -> Self {
        Self(state.cast())
    }

    /// Counted from 1.
    #[inline]
    pub fn cell(self, index: c_int) -> *mut Cell {
        // SAFETY: a live thread always has a current call.
        unsafe { (*(*self.0).call).function.wrapping_offset(index as isize) }
    }

    #[inline]
    pub fn height(self) -> c_int {
        // SAFETY: both point into the thread's stack.
        unsafe { (*self.0).top.offset_from(self.cell(1)) as c_int }
    }

    #[inline]
    pub fn has_room(self, cells: usize) -> bool {
        // SAFETY: as in `cell`.
        unsafe { (*self.0).top.wrapping_add(cells) <= (*(*self.0).call).limit }
    }

    /// # Safety
    /// There is room, and the payload is what the tag says.
    #[inline]
    pub unsafe fn push(self, tag: u8, payload: Payload) {
        // SAFETY: the caller's promise.
        unsafe {
            let top = (*self.0).top;
            ((*top).tag, (*top).payload, (*self.0).top) = (tag, payload, top.add(1));
        }
    }

    /// # Safety
    /// `height` is no more than the present one, and no cell above it is to be closed.
    #[inline]
    pub unsafe fn truncate(self, height: c_int) {
        // SAFETY: the caller's promise.
        unsafe { (*self.0).top = self.cell(height + 1) }
    }

    /// The number that the allocator gave a table: see `c/machine.h`.
    ///
    /// # Safety
    /// The cell holds a table.
    #[inline]
    pub unsafe fn serial(self, index: c_int) -> u64 {
        // SAFETY: every allocation has a stamp before it.
        unsafe { (*self.cell(index)).payload.object.sub(1).read() >> SERIAL_SHIFT }
    }
}
