//! Changes what [`peek`](super::peek) has found: the means of swapping code in a running game.

use std::ffi::c_void;

use super::peek::{Code, Heap, Object, Sort};
use super::{Handle, Stack, Value, ffi};

impl<'f> Stack<'f> {
    /// Whether an address is in this VM's RAM.
    pub(super) fn holds(&self, address: *const c_void) -> bool {
        self.ram.holds(address.addr())
    }

    fn own(&self, object: Object, sorts: &[Sort]) -> *const c_void {
        assert!(sorts.contains(&object.sort()) && self.holds(object.pointer), "{object:?} is not for this");
        object.pointer
    }

    /// # Panics
    /// If it is of another VM, or is a cell or a code. So do the others here.
    pub fn value_of(&self, object: Object) -> Value<'f> {
        if object.sort() != Sort::Primitive {
            self.own(object, &[Sort::Table, Sort::Function, Sort::Builtin, Sort::Coroutine]);
        }
        self.make_room();
        // SAFETY: there is room, and the object is alive and may be a value here.
        unsafe { ffi::dt_push_object(self.state, &object.to_raw()) };
        self.value_at(self.height())
    }

    pub fn new_table_in<'h>(&self, heap: Heap<'h>) -> Object<'h> {
        let height = self.height();
        let table = heap.peek_object(self, self.new_table().0.0);
        // SAFETY: only the slot that has just been taken is freed, and the frozen heap keeps the table.
        unsafe { self.frame().truncate(height) };
        table.object(Sort::Table).expect("it is a table")
    }

    /// It holds nil.
    pub fn new_cell<'h>(&self, heap: Heap<'h>) -> Object<'h> {
        assert!(self.holds(heap.state.cast()), "the heap is this VM's");
        // SAFETY: allocation cannot fail while Rust runs, and the frozen heap keeps the cell.
        Object::new(Sort::Cell, unsafe { ffi::dt_new_cell(self.state) })
    }

    /// `cells` has one for each of the code's captures.
    pub fn new_closure<'h>(&self, code: Code<'h>, cells: &[Object<'h>]) -> Object<'h> {
        assert_eq!(cells.len(), code.captures().count());
        let cells: Vec<_> = cells.iter().map(|&cell| self.own(cell, &[Sort::Cell])).collect();
        let code = self.own(code.0, &[Sort::Code]);
        // SAFETY: all are alive and this VM's, there are enough cells, and the frozen heap keeps the function.
        Object::new(Sort::Function, unsafe { ffi::dt_new_function(self.state, code, cells.as_ptr()) })
    }

    /// Sets a cell's value, or a slot of a coroutine's stack. A function that is in the middle of a call stays.
    ///
    /// # Panics
    /// Also if it is the running thread, whose slots Rust's values are.
    pub fn set_slot(&self, object: Object, index: usize, value: Value) {
        let object = self.own(object, &[Sort::Cell, Sort::Coroutine]);
        assert!(object != self.state.cast(), "the thread is not running");
        self.push(value);
        // SAFETY: the object is alive, C checks the index, and the value is on top.
        unsafe { ffi::dt_set_slot(self.state, object, index) };
    }

    /// Has a handle name something else, for all who hold it.
    pub fn redirect(&self, handle: Value, to: Handle) {
        if let Value::Handle(_, slot) = handle {
            // SAFETY: the slot holds userdata from `new_handle`, and no reference points into that.
            unsafe { mlua_sys::lua_touserdata(self.state, slot.0).cast::<Handle>().write(to) };
        }
    }
}
