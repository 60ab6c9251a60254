//! Compiles a script without running it.

use super::{Host, Lua, Native, Reply, Settings, Vm};
use crate::error::Result;

const FUEL: u64 = 1 << 30;

/// It has no functions.
struct Nobody;

impl Host for Nobody {
    fn run(lua: &mut Lua<Self>, native: &Native<Self>) -> Result<Reply> {
        (native.run)(lua)
    }

    fn quick_number(&mut self, _table: u64, _key: usize) -> Option<&mut f64> {
        None
    }
}

/// The message starts with the name and the line.
pub fn syntax_error(name: &str, source: &[u8]) -> Option<String> {
    let mut vm = Vm::new(Settings { seed: 0, weak_tables_let_go: false });
    let compiled = vm.visit(&mut Nobody, FUEL, |lua| lua.compile(&format!("@{name}"), source).map(drop));
    compiled.err().map(|failure| failure.diagnostic.text)
}
