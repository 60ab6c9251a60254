//! Gives bytes to the parser that the variable `PARSER` names. `tools/fuzz/run` runs each in turn.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| dreamtick::fuzz(bytes));
