//! Takes SDL's mappings of gamepads on Linux out of the header that holds them.

use std::fs;
use std::path::Path;

/// A line for each, as in GameControllerDB.
pub fn table() -> String {
    let header = Path::new(sdl3_src::SOURCE_DIR).join("src/joystick/SDL_gamepad_db.h");
    let text = fs::read_to_string(header).expect("SDL's mappings are where they were");
    let lines = text.lines().skip_while(|line| !line.starts_with("#if defined(SDL_JOYSTICK_LINUX)"));
    let strings = lines.take_while(|line| !line.starts_with("#endif")).filter_map(|line| line.split('"').nth(1));
    strings.flat_map(|mapping| [mapping, "\n"]).collect()
}
