//! Says where in the cartridge Lua is. It only reads, so it works after RAM or CPU has run out.

use std::ffi::{CStr, c_char, c_int};
use std::fmt;

use mlua_sys::{lua_Debug, lua_State, lua_getinfo, lua_getstack};

use crate::error::Location;

/// How many calls are kept: one more than a fault shows, so that it can say that there are more.
const KEPT: usize = 17;

/// How many frames are looked through for them. Each look starts again from the top.
const DEEPEST: c_int = 256;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Call {
    pub location: Location,
    function: String,
}

impl fmt::Display for Call {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}: in {}", self.location, self.function)
    }
}

#[derive(Default)]
pub struct Trace {
    /// Where in the cartridge's own code it went wrong.
    pub location: Option<Location>,
    /// Innermost first.
    pub calls: Vec<Call>,
    pub is_final: bool,
}

impl Trace {
    /// # Safety
    /// `state` is a live thread whose calls are whole.
    pub unsafe fn of(state: *mut lua_State) -> Self {
        // SAFETY: the caller's promise.
        let calls: Vec<Call> = unsafe { calls(state) }.take(KEPT).collect();
        Self { location: calls.first().map(|call| call.location.clone()), calls, is_final: false }
    }

    /// # Safety
    /// As for [`Self::of`].
    pub unsafe fn location_in(state: *mut lua_State) -> Option<Location> {
        // SAFETY: the caller's promise.
        unsafe { calls(state) }.next().map(|call| call.location)
    }
}

/// The calls of the cartridge's own functions, innermost first.
///
/// # Safety
/// `state` is a live thread whose calls stay as they are while the iterator is used.
unsafe fn calls(state: *mut lua_State) -> impl Iterator<Item = Call> {
    let levels = (0..DEEPEST).map_while(move |level| {
        // SAFETY: all zeros is a valid record, and these options neither allocate nor push.
        unsafe {
            let mut record: lua_Debug = std::mem::zeroed();
            (lua_getstack(state, level, &mut record) != 0 && lua_getinfo(state, c"Sln".as_ptr(), &mut record) != 0)
                .then_some(record)
        }
    });
    levels.filter_map(|record| {
        // SAFETY: Lua's strings end in NUL, and live as long as the function that is being called.
        let text = |text: *const c_char| (!text.is_null()).then(|| unsafe { CStr::from_ptr(text) }.to_string_lossy());
        let source = text(record.source)?;
        let file = source.strip_prefix('@')?;
        let function = match text(record.name) {
            _ if record.linedefined == 0 => "the body of the file".into(),
            Some(name) => format!("function '{name}'"),
            None => format!("the function that starts on line {}", record.linedefined),
        };
        Some(Call { location: Location::line(file, record.currentline.max(0) as u32), function })
    })
}
