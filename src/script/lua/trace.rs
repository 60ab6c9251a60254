//! Says where in the cartridge Lua is. It only reads, so it works after RAM or CPU has run out.

use std::ffi::{CStr, c_char, c_int};

use mlua_sys::{lua_Debug, lua_State, lua_getinfo, lua_getstack};

/// How many calls are listed. Endless recursion has thousands.
const LISTED: usize = 16;

#[derive(Default)]
pub struct Trace {
    /// The innermost `file:line` of the cartridge's own code.
    pub place: Option<String>,
    /// Innermost first.
    pub calls: Vec<String>,
    pub is_final: bool,
}

struct Call {
    place: String,
    function: String,
}

impl Trace {
    /// # Safety
    /// `state` is a live thread whose calls are whole.
    pub unsafe fn of(state: *mut lua_State) -> Self {
        // SAFETY: the caller's promise.
        let calls: Vec<Call> = unsafe { calls(state) }.take(LISTED + 1).collect();
        let mut lines: Vec<String> = calls.iter().map(|call| format!("{}: in {}", call.place, call.function)).collect();
        if let Some(last) = lines.get_mut(LISTED) {
            *last = "...".into();
        }
        Self { place: calls.into_iter().next().map(|call| call.place), calls: lines, is_final: false }
    }

    /// # Safety
    /// As for [`Self::of`].
    pub unsafe fn place_in(state: *mut lua_State) -> Option<String> {
        // SAFETY: the caller's promise.
        unsafe { calls(state) }.next().map(|call| call.place)
    }
}

/// The calls of the cartridge's own functions, innermost first.
///
/// # Safety
/// `state` is a live thread whose calls stay as they are while the iterator is used.
unsafe fn calls(state: *mut lua_State) -> impl Iterator<Item = Call> {
    let levels = (0..256 as c_int).map_while(move |level| {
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
        Some(Call { place: format!("{file}:{}", record.currentline), function })
    })
}
