//! Lua's values, seen from Rust.
//!
//! A table, function or string is held by a slot of the running function's stack, and its lifetime `'f` says for
//! how long. Slots are only ever freed by [`Lua::scope`](super::Lua::scope), and by returning to Lua.
//!
//! Every `unsafe` block here calls Lua's C API on a live state, with slots that `'f` keeps valid, and after making
//! room for what it pushes. None of the calls can jump: see the rule in `mod.rs`.

use std::ffi::c_int;
use std::marker::PhantomData;

use mlua_sys::*;

use super::convert::LONGEST_NAME;
use super::heap::RamView;
use super::raw::{self, Frame, Payload};
use super::{FromLua, MAIN_RAM, ToLua, ffi};
use crate::error;
use crate::fuel::Fuel;

/// A place on the stack that stays filled for `'f`.
#[derive(Clone, Copy, Debug)]
pub struct Slot<'f>(pub(super) c_int, PhantomData<&'f ()>);

#[derive(Clone, Copy, Debug)]
pub struct Table<'f>(pub(super) Slot<'f>);

#[derive(Clone, Copy, Debug)]
pub struct Function<'f>(pub(super) Slot<'f>);

/// The contents of the only kind of userdata that a cartridge can reach. It names something that Rust holds, so it
/// means the same after a restore, and a cartridge cannot forge one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(C)]
pub struct Handle {
    pub kind: u32,
    pub owner: u32,
    pub index: u32,
}

#[derive(Clone, Copy, Debug)]
pub enum Value<'f> {
    Nil,
    Bool(bool),
    Integer(i64),
    Float(f64),
    Text(&'f [u8]),
    Table(Table<'f>),
    Function(Function<'f>),
    Handle(Handle, Slot<'f>),
    Coroutine(Slot<'f>),
}

impl Value<'_> {
    pub fn is_nil(self) -> bool {
        matches!(self, Self::Nil)
    }

    /// Tables and functions never count as the same.
    pub fn is_same_scalar(self, other: Self) -> bool {
        match (self, other) {
            (Self::Nil, Self::Nil) => true,
            (Self::Bool(a), Self::Bool(b)) => a == b,
            (Self::Integer(a), Self::Integer(b)) => a == b,
            (Self::Float(a), Self::Float(b)) => a == b,
            (Self::Text(a), Self::Text(b)) => a == b,
            (Self::Handle(a, _), Self::Handle(b, _)) => a == b,
            _ => false,
        }
    }

    pub fn is_truthy(self) -> bool {
        !matches!(self, Self::Nil | Self::Bool(false))
    }
}

/// Names a table that scripts cannot reach. A host numbers its own from 1.
#[derive(Clone, Copy)]
pub struct Registry(pub u8);

impl Registry {
    /// Single values that this module keeps.
    pub(super) const VM: Self = Self(0);
}

/// How many values a function has left for Lua.
#[must_use]
pub struct Reply(pub(super) c_int);

impl Reply {
    pub const NOTHING: Self = Self(0);
}

/// A value that is always a legal key.
pub trait Key: ToLua {}
impl Key for &str {}
impl Key for &[u8] {}
impl Key for i64 {}
impl Key for bool {}

pub struct Stack<'f> {
    pub(super) state: *mut lua_State,
    pub(super) ram: RamView,
    arguments: c_int,
    _frame: PhantomData<fn(&'f ()) -> &'f ()>,
}

impl<'f> Stack<'f> {
    /// # Safety
    /// `state` is the running thread, Rust is on top of the C stack, and `'f` ends before slots are freed.
    pub(super) unsafe fn new(state: *mut lua_State, ram: RamView, arguments: c_int) -> Self {
        Self { state, ram, arguments, _frame: PhantomData }
    }

    pub fn argument_count(&self) -> usize {
        self.arguments as usize
    }

    /// Counted from 1.
    #[inline]
    pub fn argument(&self, number: usize) -> Value<'f> {
        if (1..=self.argument_count()).contains(&number) { self.value_at(number as c_int) } else { Value::Nil }
    }

    #[inline]
    pub(super) fn frame(&self) -> Frame {
        // SAFETY: the state is live while a `Stack` is.
        unsafe { Frame::of(self.state) }
    }

    #[inline]
    pub(super) fn height(&self) -> c_int {
        self.frame().height()
    }

    #[inline]
    pub(super) fn make_room(&self) {
        if !self.frame().has_room(4) {
            // SAFETY: see the top of this file.
            assert!(unsafe { lua_checkstack(self.state, 32) } != 0, "Rust has filled Lua's stack");
        }
    }

    #[inline]
    pub(super) fn top(&self) -> Slot<'f> {
        Slot(self.height(), PhantomData)
    }

    #[inline(always)]
    pub(super) fn value_at(&self, index: c_int) -> Value<'f> {
        let (state, slot, cell) = (self.state, Slot(index, PhantomData), self.frame().cell(index));
        // SAFETY: see the top of this file. A string does not move, and each userdata was made by `new_handle`.
        unsafe {
            match c_int::from((*cell).tag & raw::TYPE_BITS) {
                LUA_TNUMBER if (*cell).tag == raw::INTEGER => Value::Integer((*cell).payload.integer),
                // The sign and payload of a NaN depend on the processor.
                LUA_TNUMBER if (*cell).payload.float.is_nan() => Value::Float(f64::NAN),
                LUA_TNUMBER => Value::Float((*cell).payload.float),
                LUA_TSTRING => {
                    let mut length = 0;
                    let start = lua_tolstring(state, index, &mut length);
                    // This pays for checking and comparing a name. What reads a longer text pays for that itself.
                    self.charge(length.min(LONGEST_NAME) / 8);
                    Value::Text(std::slice::from_raw_parts(start.cast(), length))
                }
                LUA_TBOOLEAN => Value::Bool((*cell).tag == raw::TRUE),
                LUA_TTABLE => Value::Table(Table(slot)),
                LUA_TFUNCTION => Value::Function(Function(slot)),
                LUA_TUSERDATA => Value::Handle(*lua_touserdata(state, index).cast(), slot),
                LUA_TTHREAD => Value::Coroutine(slot),
                _ => Value::Nil,
            }
        }
    }

    #[inline(always)]
    pub(super) fn push(&self, value: Value) {
        let (frame, none) = (self.frame(), Payload { integer: 0 });
        self.make_room();
        // SAFETY: see the top of this file.
        unsafe {
            match value {
                Value::Nil => frame.push(raw::NIL, none),
                Value::Bool(truth) => frame.push(if truth { raw::TRUE } else { raw::FALSE }, none),
                Value::Integer(integer) => frame.push(raw::INTEGER, Payload { integer }),
                Value::Float(float) => frame.push(raw::FLOAT, Payload { float }),
                Value::Text(bytes) => _ = lua_pushlstring(self.state, bytes.as_ptr().cast(), bytes.len()),
                Value::Table(Table(slot))
                | Value::Function(Function(slot))
                | Value::Handle(_, slot)
                | Value::Coroutine(slot) => frame.push((*frame.cell(slot.0)).tag, (*frame.cell(slot.0)).payload),
            }
        }
    }

    /// Ends a Lua function with one value.
    #[inline]
    pub fn reply(&self, value: impl ToLua) -> error::Result<Reply> {
        self.reply_all([value])
    }

    pub fn reply_all<T: ToLua, const N: usize>(&self, values: [T; N]) -> error::Result<Reply> {
        values.iter().for_each(|value| self.push(value.to_lua()));
        Ok(Reply(N as c_int))
    }

    pub fn new_table(&self) -> Table<'f> {
        self.new_record(0)
    }

    /// A table with room for some named fields.
    pub fn new_record(&self, fields: u8) -> Table<'f> {
        self.make_room();
        // SAFETY: see the top of this file.
        unsafe { lua_createtable(self.state, 0, fields.into()) };
        Table(self.top())
    }

    /// The same table, for as long as this frame lasts.
    pub fn keep(&self, table: Table) -> Table<'f> {
        self.push(Value::Table(table));
        Table(self.top())
    }

    /// A number that no other table has, or will have.
    #[inline]
    pub fn identity(&self, table: Table) -> u64 {
        // SAFETY: see the top of this file.
        unsafe { self.frame().serial(table.0.0) }
    }

    pub fn globals(&self) -> Table<'f> {
        self.make_room();
        // SAFETY: see the top of this file.
        unsafe { lua_rawgeti(self.state, LUA_REGISTRYINDEX, LUA_RIDX_GLOBALS) };
        Table(self.top())
    }

    #[inline]
    pub fn registry(&self, which: Registry) -> Table<'f> {
        let key = LUA_RIDX_LAST + 1 + i64::from(which.0);
        self.make_room();
        // SAFETY: see the top of this file.
        unsafe {
            if lua_rawgeti(self.state, LUA_REGISTRYINDEX, key) != LUA_TTABLE {
                lua_pop(self.state, 1);
                lua_createtable(self.state, 0, 0);
                lua_pushvalue(self.state, -1);
                lua_rawseti(self.state, LUA_REGISTRYINDEX, key);
            }
        }
        Table(self.top())
    }

    /// Without metamethods, like every access from Rust.
    #[inline]
    pub fn get(&self, table: Table, key: impl Key) -> Value<'f> {
        let key = key.to_lua();
        if let Value::Integer(index) = key {
            self.make_room();
            // SAFETY: see the top of this file.
            unsafe { lua_rawgeti(self.state, table.0.0, index) };
        } else {
            self.push(key);
            // SAFETY: see the top of this file.
            unsafe { lua_rawget(self.state, table.0.0) };
        }
        self.value_at(self.height())
    }

    /// Takes no slot, so a loop can call it.
    #[inline]
    pub fn with_item<T: 'static>(&self, table: Table, index: i64, read: impl FnOnce(Value) -> T + Send) -> T {
        let height = self.height();
        let result = read(self.get(table, index));
        // SAFETY: only the slot that `get` has just taken is freed. `read` is `Send`, so it has no `Stack` to take more
        // with, and its result cannot hold the value.
        unsafe { self.frame().truncate(height) };
        result
    }

    /// `None` for anything but a whole number.
    #[inline]
    pub fn integer_at(&self, table: Table, index: i64) -> Option<i64> {
        self.with_item(table, index, |value| i64::from_lua(value).ok())
    }

    #[inline]
    pub fn set(&self, table: Table, key: impl Key, value: impl ToLua) {
        self.set_any(table, key.to_lua(), value.to_lua());
    }

    /// Returns `false`, and does nothing, if the key is nil or NaN.
    pub fn set_any(&self, table: Table, key: Value, value: Value) -> bool {
        let legal = !matches!(key, Value::Nil) && !matches!(key, Value::Float(number) if number.is_nan());
        if legal {
            self.push(key);
            self.push(value);
            // SAFETY: see the top of this file. The key is legal.
            unsafe { lua_rawset(self.state, table.0.0) };
        }
        legal
    }

    /// The table under `key`, which is made if there is none.
    pub fn subtable(&self, outer: Table, key: impl Key + Copy) -> Table<'f> {
        if let Value::Table(inner) = self.get(outer, key) {
            return inner;
        }
        let inner = self.new_table();
        self.set(outer, key, inner);
        inner
    }

    pub fn length(&self, table: Table) -> i64 {
        // SAFETY: see the top of this file.
        unsafe { lua_rawlen(self.state, table.0.0) as i64 }
    }

    /// Gives `visit` the entries of a table, in an order that must not show. Each takes two slots. `visit` returns
    /// whether to go on.
    #[inline]
    pub fn collect<C>(&self, table: Table, into: &mut C, visit: fn(&mut C, Value<'f>, Value<'f>) -> bool)
    where
        C: Send,
    {
        self.push(Value::Nil);
        // SAFETY: see the top of this file. The key is one that `lua_next` gave, and the table has not changed:
        // `into` is `Send`, so it holds no `Stack`.
        while unsafe { lua_next(self.state, table.0.0) } != 0 {
            let (key, value) = (self.value_at(self.height() - 1), self.value_at(self.height()));
            if !key.is_nil() && !visit(into, key, value) {
                return;
            }
            self.make_room();
            // SAFETY: see the top of this file.
            unsafe { lua_pushvalue(self.state, -2) };
        }
    }

    pub fn set_metatable(&self, table: Table, metatable: Table) {
        self.push(Value::Table(metatable));
        // SAFETY: see the top of this file.
        unsafe { lua_setmetatable(self.state, table.0.0) };
    }

    /// Has the interpreter get these keys, of tables with this metatable, straight from
    /// [`Host::quick_number`](super::Host::quick_number), and set them to numbers no greater than `limit`.
    /// The metatable's own `__index` and `__newindex` must do the same.
    pub fn set_quick_numbers(&self, metatable: Table, keys: [&str; 5], limit: f64) {
        (1..).zip(keys).for_each(|(index, key)| self.set(metatable, index, key));
        self.set(self.registry(Registry::VM), "quick", metatable);
        self.push(Value::Table(metatable));
        keys.iter().for_each(|key| self.push(key.to_lua()));
        // SAFETY: see the top of this file. The registry keeps the metatable, and that keeps the keys.
        unsafe { ffi::dt_set_quick_numbers(self.state, limit) };
    }

    /// `metatable` must stay out of the cartridge's reach, by having a `__metatable` field.
    pub fn new_handle(&self, handle: Handle, metatable: Table) -> Value<'f> {
        self.make_room();
        // SAFETY: see the top of this file. Userdata is aligned for any number.
        unsafe {
            lua_newuserdatauv(self.state, size_of::<Handle>(), 0).cast::<Handle>().write(handle);
            lua_pushvalue(self.state, metatable.0.0);
            lua_setmetatable(self.state, -2);
        }
        Value::Handle(handle, self.top())
    }

    /// Whether a function can see its argument `number`, so that making it is worth the while.
    pub fn takes_argument(&self, function: Function, number: u8) -> bool {
        self.push(Value::Function(function));
        // SAFETY: see the top of this file. All zeros is a valid record, and this option pops the function.
        unsafe {
            let mut record: lua_Debug = std::mem::zeroed();
            lua_getinfo(self.state, c">u".as_ptr(), &mut record);
            record.isvararg != 0 || record.nparams >= number
        }
    }

    /// Whether the path of the file that a function was written in starts so.
    pub fn is_from_under(&self, function: Function, folder: &str) -> bool {
        self.push(Value::Function(function));
        // SAFETY: as above. This option always gives a source that ends in a zero, and lives as long as the function.
        let source = unsafe {
            let mut record: lua_Debug = std::mem::zeroed();
            lua_getinfo(self.state, c">S".as_ptr(), &mut record);
            std::ffi::CStr::from_ptr(record.source)
        };
        source.to_bytes().strip_prefix(b"@").is_some_and(|path| path.starts_with(folder.as_bytes()))
    }

    /// The tick's CPU.
    #[inline]
    pub fn fuel(&self) -> &Fuel {
        // SAFETY: the header is that of live RAM, and a `Fuel` is a cell, which C may write too.
        unsafe { &(*self.ram.header()).fuel }
    }

    /// Pays for work that is small, or has its own bound.
    #[inline]
    pub fn charge(&self, units: usize) {
        self.fuel().charge(units);
    }

    #[cfg(test)]
    pub fn ram_used(&self) -> usize {
        self.ram.used()
    }

    /// Has the collector begin a cycle when the heap is `pause` percent of what the last one left, and perhaps now.
    pub(super) fn pace_collector(&self, pause: c_int, now: bool) {
        // SAFETY: see the top of this file.
        unsafe {
            lua_gc(self.state, LUA_GCPARAM, LUA_GCPPAUSE, pause);
            if now {
                lua_gc(self.state, LUA_GCCOLLECT);
            }
        }
    }

    /// Sets how much of main RAM is taken outside Lua.
    /// It is a fault if that and Lua's live objects do not fit together.
    #[inline]
    pub fn reserve(&self, bytes: usize) -> error::Result<()> {
        self.ram.reserve(bytes);
        // SAFETY: see the top of this file.
        let fits = self.ram.used() <= MAIN_RAM || unsafe { ffi::dt_make_room(self.state, 0) } != 0;
        if fits { Ok(()) } else { Err(error::Error::OutOfFuel) }
    }

    /// Has weak tables drop the entries that nothing else holds, in a VM whose weak tables let go.
    pub fn let_weak_tables_go(&self) {
        // SAFETY: see the top of this file.
        unsafe { ffi::dt_let_go(self.state) };
    }
}
