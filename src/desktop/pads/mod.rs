//! Gamepads. Having none, or no way to read them, is not an error.

#[cfg(all(target_os = "linux", not(feature = "stock-drivers")))]
#[path = "evdev.rs"]
mod driver;
#[cfg(not(all(target_os = "linux", not(feature = "stock-drivers"))))]
#[path = "gilrs.rs"]
mod driver;

pub use self::driver::Driver as Pads;
