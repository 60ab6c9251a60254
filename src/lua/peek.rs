//! Lua's objects as they lie in RAM, for tools.
//! Looking allocates nothing and runs no Lua, so it leaves no trace, and it works after a fault.
//!
//! Every `unsafe` block here passes `c/peek.c` an object of the kind that it takes.
//! `'h` keeps that object alive: it borrows either a VM that is not running, or a [`Freeze`].

use std::cmp::Ordering;
use std::ffi::{CStr, c_int, c_void};
use std::hash::{Hash, Hasher};
use std::marker::PhantomData;
use std::ptr;

use mlua_sys::{LUA_RIDX_GLOBALS, LUA_RIDX_LAST, lua_State};
use rustc_hash::FxHasher;

use super::ffi::{self, RawCode, RawDatum};
use super::{Handle, Registry, Stack, Value};

/// A value, or a part of Lua that no script can hold.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Datum<'h> {
    Nil,
    Bool(bool),
    Integer(i64),
    Float(f64),
    Text(&'h [u8]),
    Handle(Handle),
    Object(Object<'h>),
}

/// In the order of `c/peek.c`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Sort {
    Table,
    /// Written in Lua.
    Function,
    /// A C function with no upvalues, which is the same in every VM.
    Primitive,
    /// Any other function of Rust or C.
    Builtin,
    Coroutine,
    /// A variable that functions have captured.
    Cell,
    /// What the functions share that one piece of source makes.
    Code,
}

const SORTS: [Sort; 7] =
    [Sort::Table, Sort::Function, Sort::Primitive, Sort::Builtin, Sort::Coroutine, Sort::Cell, Sort::Code];
const FIRST_SORT: c_int = 7;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Object<'h> {
    sort: Sort,
    pub(super) pointer: *const c_void,
    _heap: PhantomData<&'h ()>,
}

impl<'h> Datum<'h> {
    /// # Safety
    /// C has filled `raw` from a heap that stays for `'h`.
    pub(super) unsafe fn of(raw: RawDatum) -> Self {
        match raw.kind {
            1 | 2 => Self::Bool(raw.kind == 2),
            3 => Self::Integer(raw.integer),
            4 => Self::Float(raw.float),
            // SAFETY: a string does not move or change.
            5 => Self::Text(unsafe { std::slice::from_raw_parts(raw.pointer.cast(), raw.length) }),
            // SAFETY: the only other userdata is Lua's own string buffer, which is of another size.
            6 if raw.length == size_of::<Handle>() => Self::Handle(unsafe { *raw.pointer.cast() }),
            FIRST_SORT.. => Self::Object(Object::new(SORTS[(raw.kind - FIRST_SORT) as usize], raw.pointer)),
            _ => Self::Nil,
        }
    }

    /// # Safety
    /// As for [`Self::of`], of what `fill` writes.
    pub(super) unsafe fn read<T>(fill: impl FnOnce(&mut RawDatum) -> T) -> (Self, T) {
        let mut raw = RawDatum::default();
        let result = fill(&mut raw);
        // SAFETY: the caller's promise.
        (unsafe { Self::of(raw) }, result)
    }

    pub fn object(self, sort: Sort) -> Option<Object<'h>> {
        if let Self::Object(object) = self { Some(object).filter(|object| object.sort == sort) } else { None }
    }

    pub fn text(self) -> Option<&'h str> {
        if let Self::Text(text) = self { std::str::from_utf8(text).ok() } else { None }
    }

    /// Of keys, as `pairs` gives them.
    pub fn order(self, other: Self) -> Ordering {
        let rank = |datum| match datum {
            Self::Integer(number) => (0, number as f64, &[][..], 0),
            Self::Float(number) => (0, number, &[][..], 0),
            Self::Text(text) => (1, 0.0, text, 0),
            Self::Bool(truth) => (2, 0.0, &[][..], truth.into()),
            Self::Handle(handle) => {
                (3, handle.kind.into(), &[][..], u64::from(handle.owner) << 32 | u64::from(handle.index))
            }
            Self::Object(object) => (4, 0.0, &[][..], object.identity()),
            Self::Nil => (5, 0.0, &[][..], 0),
        };
        rank(self).partial_cmp(&rank(other)).unwrap_or(Ordering::Equal)
    }
}

impl<'h> Object<'h> {
    pub(super) fn new(sort: Sort, pointer: *const c_void) -> Self {
        Self { sort, pointer, _heap: PhantomData }
    }

    pub(super) fn to_raw(self) -> RawDatum {
        RawDatum { kind: FIRST_SORT + self.sort as c_int, pointer: self.pointer, ..RawDatum::default() }
    }

    pub fn sort(self) -> Sort {
        self.sort
    }

    /// As [`Stack::identity`]. It is 0 for what has none.
    pub fn identity(self) -> u64 {
        // SAFETY: see the top of this file.
        if self.sort == Sort::Primitive { 0 } else { unsafe { ffi::dt_identity(self.pointer) } }
    }

    /// Without what it refers to.
    pub fn bytes(self) -> usize {
        // SAFETY: see the top of this file.
        if self.sort == Sort::Primitive { 0 } else { unsafe { ffi::dt_object_bytes(self.pointer) } }
    }

    /// A table's keys and values, in an order that must not show.
    pub fn entries(self) -> impl Iterator<Item = (Datum<'h>, Datum<'h>)> {
        let mut place = 0;
        std::iter::from_fn(move || {
            let (mut key, mut value) = Default::default();
            // SAFETY: see the top of this file. C checks the place against the table as it now is.
            unsafe {
                let has_more =
                    self.sort == Sort::Table && ffi::dt_entry(self.pointer, &mut place, &mut key, &mut value) != 0;
                has_more.then(|| (Datum::of(key), Datum::of(value)))
            }
        })
    }

    /// It looks through the whole table.
    pub fn get(self, key: Datum) -> Datum<'h> {
        self.entries().find(|&(other, _)| other == key).map_or(Datum::Nil, |(_, value)| value)
    }

    pub fn field(self, name: &str) -> Datum<'h> {
        self.get(Datum::Text(name.as_bytes()))
    }

    /// What it holds beside entries: a table's metatable, a cell's value, a function's cells, a builtin's upvalues, a
    /// coroutine's stack, or a code's constants.
    pub fn slots(self) -> impl Iterator<Item = Datum<'h>> {
        (0..).take_while(move |_| self.sort != Sort::Primitive).map_while(move |index| {
            // SAFETY: see the top of this file. C checks the index.
            let (datum, is_there) = unsafe { Datum::read(|out| ffi::dt_slot(self.pointer, index, out)) };
            (is_there != 0).then_some(datum)
        })
    }

    /// A cell's value, or a table's metatable.
    pub fn content(self) -> Datum<'h> {
        self.slots().next().unwrap_or(Datum::Nil)
    }

    /// Of a function that is written in Lua.
    pub fn code(self) -> Option<Code<'h>> {
        // SAFETY: see the top of this file.
        (self.sort == Sort::Function).then(|| Code(Self::new(Sort::Code, unsafe { ffi::dt_code_of(self.pointer) })))
    }

    /// A function's upvalues: each one's name, and its cell.
    pub fn captured(self) -> impl Iterator<Item = (&'h str, Self)> {
        let names = self.code().into_iter().flat_map(Code::captures).map(|capture| capture.name);
        names.zip(self.slots()).filter_map(|(name, cell)| Some((name, cell.object(Sort::Cell)?)))
    }

    /// Whether it is a coroutine that has yielded.
    pub fn is_waiting(self) -> bool {
        // SAFETY: see the top of this file.
        self.sort == Sort::Coroutine && unsafe { ffi::dt_is_waiting(self.pointer.cast()) } != 0
    }

    /// As in `table.sort`, if it is one of Lua's own functions.
    pub(super) fn library_name(self) -> Option<String> {
        let mut library = ptr::null();
        // SAFETY: see the top of this file. C gives names that are static and end in NUL.
        unsafe {
            let is_c = matches!(self.sort, Sort::Primitive | Sort::Builtin);
            let name =
                is_c.then(|| ffi::dt_library_name(&self.to_raw(), &mut library)).filter(|name| !name.is_null())?;
            Some([library, name].map(|part| CStr::from_ptr(part).to_string_lossy()).concat())
        }
    }
}

/// A compiled function.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Code<'h>(pub(super) Object<'h>);

#[derive(Clone, Copy)]
pub struct Capture<'h> {
    pub name: &'h str,
    /// Which capture it is of the function around. `None` if it is a local of that one.
    pub outer: Option<usize>,
}

impl<'h> Code<'h> {
    fn raw(self) -> RawCode {
        let mut raw = RawCode::default();
        // SAFETY: see the top of this file.
        unsafe { ffi::dt_code(self.0.pointer, &mut raw) };
        raw
    }

    /// `None` for the console's own Lua, and for what `load` has made.
    pub fn file(self) -> Option<&'h str> {
        // SAFETY: see the top of this file.
        unsafe { Datum::of(self.raw().source) }.text()?.strip_prefix('@')
    }

    /// Its first and its last. Both are 0 for the body of a file.
    pub fn lines(self) -> [u32; 2] {
        let raw = self.raw();
        [raw.first_line, raw.last_line].map(c_int::cast_unsigned)
    }

    /// The line of each instruction.
    pub fn lines_of_instructions(self) -> impl Iterator<Item = u32> {
        // SAFETY: see the top of this file. The index is of one of its instructions.
        (0..self.raw().length).map(move |index| unsafe { ffi::dt_line_of(self.0.pointer, index) }.cast_unsigned())
    }

    /// The functions that are written directly inside it.
    pub fn inner(self) -> impl Iterator<Item = Self> {
        let raw = self.raw();
        // SAFETY: a code has so many, and keeps them alive.
        (0..raw.inner_count as usize).map(move |index| Self(Object::new(Sort::Code, unsafe { *raw.inner.add(index) })))
    }

    pub fn captures(self) -> impl Iterator<Item = Capture<'h>> {
        (0..self.raw().capture_count).map(move |index| {
            // SAFETY: see the top of this file. The index is of one of its upvalues.
            let (name, outer) = unsafe { Datum::read(|name| ffi::dt_capture(self.0.pointer, index, name)) };
            Capture { name: name.text().unwrap_or_default(), outer: outer.try_into().ok() }
        })
    }

    /// Of what it does, whatever lines it is on, and whatever the functions inside it do.
    pub fn hash(self) -> u64 {
        let (raw, mut hasher) = (self.raw(), FxHasher::default());
        // SAFETY: a code has so many instructions, and they do not change.
        unsafe { std::slice::from_raw_parts(raw.instructions, raw.length as usize) }.hash(&mut hasher);
        self.captures().for_each(|capture| capture.name.hash(&mut hasher));
        self.0.slots().for_each(|constant| format!("{constant:?}").hash(&mut hasher));
        hasher.finish()
    }
}

/// The objects of one VM.
#[derive(Clone, Copy)]
pub struct Heap<'h> {
    pub(super) state: *mut lua_State,
    _life: PhantomData<&'h ()>,
}

impl<'h> Heap<'h> {
    /// # Safety
    /// `state` is a live thread, and nothing of its VM is collected for `'h`.
    pub(super) unsafe fn of(state: *mut lua_State) -> Self {
        Self { state, _life: PhantomData }
    }

    /// The table from which all else can be reached.
    pub fn root(self) -> Object<'h> {
        // SAFETY: see the top of this file.
        let (root, ()) = unsafe { Datum::read(|out| ffi::dt_registry(self.state, out)) };
        root.object(Sort::Table).expect("the registry is a table")
    }

    pub fn globals(self) -> Datum<'h> {
        self.root().get(Datum::Integer(LUA_RIDX_GLOBALS))
    }

    /// Nil until it has been used.
    pub fn registry(self, which: Registry) -> Datum<'h> {
        self.root().get(Datum::Integer(LUA_RIDX_LAST + 1 + i64::from(which.0)))
    }

    /// The thread that is running, or else the main one.
    pub fn thread(self) -> Object<'h> {
        Object::new(Sort::Coroutine, self.state.cast())
    }

    /// The table or function of an identity: `None` if it is yet to be made, and nil if it has gone.
    pub fn find(self, identity: u64) -> Option<Datum<'h>> {
        // SAFETY: see the top of this file.
        let (found, is_born) = unsafe { Datum::read(|out| ffi::dt_find(self.state, identity, out)) };
        (is_born != 0).then_some(found)
    }

    /// Each object that can be reached, once.
    pub fn objects(self) -> Vec<Object<'h>> {
        let mut found = vec![self.root(), self.thread()];
        let mut seen: rustc_hash::FxHashSet<Object> = found.iter().copied().collect();
        let mut next = 0;
        while let Some(&object) = found.get(next) {
            next += 1;
            let held = object.entries().flat_map(<[Datum; 2]>::from).chain(object.slots());
            found.extend(held.filter_map(|datum| match datum {
                Datum::Object(object) if seen.insert(object) => Some(object),
                _ => None,
            }));
        }
        found
    }

    /// # Panics
    /// If the stack is another VM's.
    pub fn peek(self, lua: &Stack, value: Value<'h>) -> Datum<'h> {
        match value {
            Value::Nil => Datum::Nil,
            Value::Bool(truth) => Datum::Bool(truth),
            Value::Integer(number) => Datum::Integer(number),
            Value::Float(number) => Datum::Float(number),
            Value::Text(text) => Datum::Text(text),
            Value::Handle(handle, _) => Datum::Handle(handle),
            Value::Table(super::Table(slot)) | Value::Function(super::Function(slot)) | Value::Coroutine(slot) => {
                self.peek_object(lua, slot.0)
            }
        }
    }

    pub(super) fn peek_object(self, lua: &Stack, slot: c_int) -> Datum<'h> {
        assert!(lua.holds(self.state.cast()), "the value is of this heap");
        // SAFETY: the slot is filled, with an object of this heap.
        unsafe { Datum::read(|out| ffi::dt_peek(lua.frame().cell(slot).cast(), out)).0 }
    }
}

/// While it lasts, a running VM collects nothing.
pub struct Freeze<'f>(*mut lua_State, PhantomData<&'f ()>);

impl<'f> Stack<'f> {
    pub fn freeze(&self) -> Freeze<'f> {
        // SAFETY: the state is live for `'f`.
        unsafe { ffi::dt_freeze(self.state, 1) };
        Freeze(self.state, PhantomData)
    }
}

impl Freeze<'_> {
    pub fn heap(&self) -> Heap<'_> {
        // SAFETY: it is frozen until `self` is dropped.
        unsafe { Heap::of(self.0) }
    }
}

impl Drop for Freeze<'_> {
    fn drop(&mut self) {
        // SAFETY: as in `freeze`.
        unsafe { ffi::dt_freeze(self.0, -1) };
    }
}
