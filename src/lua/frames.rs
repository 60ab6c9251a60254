//! The calls that are under way, through any coroutines. Like [`peek`](super::peek), it only reads.

use std::ffi::{CStr, c_char};

use super::ffi::{self, RawCall};
use super::peek::{Datum, Object, Sort};
use super::{Host, Lua, Native};

/// How much to find out about each call.
#[derive(Clone, Copy, PartialEq)]
pub enum Depth {
    Places,
    /// Its name and its locals too.
    Whole,
}

pub struct Frame<'h> {
    pub function: Object<'h>,
    pub thread: Object<'h>,
    /// 0 unless the function is written in Lua.
    pub line: u32,
    /// As its caller wrote it. That is always looked for if the function is the console's own.
    pub name: Option<&'h str>,
    /// Those in scope, in the order that they were declared.
    pub locals: Vec<(&'h str, Datum<'h>)>,
}

impl<'h> Frame<'h> {
    /// `None` unless the function is the cartridge's.
    pub fn file(&self) -> Option<&'h str> {
        self.function.code()?.file()
    }
}

/// # Safety
/// It is null, or a name that ends in NUL and lasts for `'h`.
unsafe fn name_at<'h>(name: *const c_char) -> Option<&'h str> {
    // SAFETY: the caller's promise.
    (!name.is_null()).then(|| unsafe { CStr::from_ptr(name) }.to_str().ok())?
}

impl<H: Host> Lua<'_, H> {
    /// Innermost first. No Lua can run while this borrows `self`, so the calls stay as they are.
    pub fn frames<'a, 'h: 'a>(&'a self, thread: Object<'h>, depth: Depth) -> impl Iterator<Item = Frame<'h>> + 'a {
        assert!(thread.sort() == Sort::Coroutine && self.holds(thread.pointer), "it is a thread of this VM");
        let mut at = RawCall { thread: thread.pointer.cast_mut().cast(), ..RawCall::default() };
        let next = move || {
            // SAFETY: `at` is a call of a live thread, and its function keeps the names alive.
            // Nothing is collected for `'h`.
            unsafe {
                let Datum::Object(function) = (ffi::dt_outer_call(&mut at) != 0).then(|| Datum::of(at.function))?
                else {
                    return None;
                };
                let is_prelude = function.code().is_some_and(|code| code.file().is_none());
                let name = (depth == Depth::Whole || is_prelude).then(|| name_at(ffi::dt_call_name(&at))).flatten();
                let locals = (0..).take_while(|_| depth == Depth::Whole).map_while(|index| {
                    let (value, name) = Datum::read(|out| ffi::dt_local(&at, index, out));
                    Some((name_at(name)?, value))
                });
                Some(Frame {
                    function,
                    thread: Object::new(Sort::Coroutine, at.thread.cast()),
                    line: at.line.max(0).cast_unsigned(),
                    name,
                    // Lua's own have names in brackets.
                    locals: locals.filter(|(name, _)| !name.starts_with('(')).collect(),
                })
            }
        };
        std::iter::from_fn(next).fuse()
    }

    /// Of a function that is written in Rust or in C.
    pub fn builtin_name(&self, function: Object) -> Option<String> {
        let is_ours = function.sort() == Sort::Builtin && self.holds(function.pointer);
        // SAFETY: it is a live C closure of this VM, so any record that it has is from `new_function`.
        let native =
            is_ours.then(|| unsafe { ffi::dt_native_of(function.pointer).cast::<Native<H>>().as_ref() }).flatten();
        native.map(|native| native.name.to_owned()).or_else(|| function.library_name()).filter(|name| !name.is_empty())
    }
}
