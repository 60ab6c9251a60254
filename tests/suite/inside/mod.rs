//! Seeing inside a running game. `tests/web/debugger.test.js` has the debugger, and `src/player` the swap.

mod coverage;
mod profile;
mod values;
