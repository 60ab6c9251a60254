//! The terminal that Windows opens beside a console program.

/// Closes it if it was opened for this program alone, as at a double click. A shell's own terminal is kept.
#[cfg(windows)]
#[expect(unsafe_code)]
pub fn leave_terminal() {
    use std::io::{IsTerminal, stderr, stdin, stdout};

    use windows_sys::Win32::System::Console::{
        FreeConsole, GetConsoleProcessList, STD_ERROR_HANDLE, STD_INPUT_HANDLE, STD_OUTPUT_HANDLE, SetStdHandle,
    };

    let mut processes = [0; 2];
    // SAFETY: it is told how much room there is.
    if unsafe { GetConsoleProcessList(processes.as_mut_ptr(), processes.len() as u32) } != 1 {
        return;
    }
    let streams = [
        (STD_INPUT_HANDLE, stdin().is_terminal()),
        (STD_OUTPUT_HANDLE, stdout().is_terminal()),
        (STD_ERROR_HANDLE, stderr().is_terminal()),
    ];
    // A closed handle's number is used again, and `print` would then write to some file of ours.
    for (stream, _) in streams.into_iter().filter(|&(_, is_terminal)| is_terminal) {
        // SAFETY: Rust asks for the handle at each write, and drops what is written to a null one.
        unsafe { SetStdHandle(stream, std::ptr::null_mut()) };
    }
    // SAFETY: nothing holds a handle of the terminal any more.
    unsafe { FreeConsole() };
}

/// No other system opens one.
#[cfg(not(windows))]
pub fn leave_terminal() {}
