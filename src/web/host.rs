//! What the page does for the module. `page/console.js` has the other end.
//!
//! The page copies what it is shown before it returns, and never calls back in meanwhile.
#![expect(unsafe_code)]

use crate::video::Rect;
use crate::wording::printable;

/// What lasts between visits.
#[derive(Clone, Copy)]
#[repr(u32)]
pub enum Stored {
    Card,
    Settings,
}

mod imports {
    use super::Stored;

    // SAFETY: these have the types of `page/console.js`. They only read, and a read outside the memory throws.
    #[link(wasm_import_module = "host")]
    unsafe extern "C" {
        pub safe fn print(text: *const u8, length: usize);
        pub safe fn warn(text: *const u8, length: usize);
        pub safe fn fail(text: *const u8, length: usize);
        pub safe fn keep(what: Stored, text: *const u8, length: usize) -> u32;
        pub safe fn set_aside(what: Stored, why: *const u8, length: usize);
        pub safe fn play(frames: *const [i16; 2], count: usize);
        pub safe fn show(pixels: *const u32, width: u32, height: u32, x: i32, y: i32, across: i32, down: i32);
        pub safe fn new_seed() -> u32;
        pub safe fn save_replay();
        pub safe fn quit();
    }
}

pub use self::imports::{quit, save_replay};

pub fn print(text: &str) {
    let text = printable(text);
    imports::print(text.as_ptr(), text.len());
}

pub fn warn(text: &str) {
    let text = printable(text);
    imports::warn(text.as_ptr(), text.len());
}

/// Says why the page cannot go on.
pub fn fail(why: &str) {
    imports::fail(why.as_ptr(), why.len());
}

/// Returns whether the browser has taken it.
pub fn keep(what: Stored, text: &str) -> bool {
    imports::keep(what, text.as_ptr(), text.len()) != 0
}

/// Moves what cannot be read to where it is never overwritten.
pub fn set_aside(what: Stored, why: &str) {
    imports::set_aside(what, why.as_ptr(), why.len());
}

pub fn play(frames: &[[i16; 2]]) {
    imports::play(frames.as_ptr(), frames.len());
}

/// `place` is in the monitor's own pixels.
pub fn show(pixels: &[u32], width: u32, place: Rect) {
    let height = pixels.len() as u32 / width;
    imports::show(pixels.as_ptr(), width, height, place.left, place.top, place.width(), place.height());
}

pub fn new_seed() -> u64 {
    imports::new_seed().into()
}
