//! Compiles a script without running it.

use std::collections::BTreeSet;

use super::{Code, Datum, Host, Lua, Native, Registry, Reply, Settings, Sort, Value, Vm};
use crate::error::Result;

const FUEL: u64 = 1 << 30;

/// It has no functions.
struct Nobody;

impl Host for Nobody {
    const HOLDINGS: &[(Registry, &str)] = &[];

    fn glance(_: &Lua<Self>, _: Datum) -> String {
        String::new()
    }

    fn run(lua: &mut Lua<Self>, native: &Native<Self>) -> Result<Reply> {
        (native.run)(lua)
    }

    fn quick_number(&mut self, _table: u64, _key: usize) -> Option<&mut f64> {
        None
    }
}

/// The message of an error starts with the name and the line.
fn compile<T>(name: &str, source: &[u8], read: impl FnOnce(Code) -> T) -> std::result::Result<Option<T>, String> {
    let (mut vm, mut result) = (Vm::new(Settings { seed: 0, weak_tables_let_go: false }), None);
    let visited = vm.visit(&mut Nobody, FUEL, None, |lua| {
        let (body, freeze) = (Value::Function(lua.compile(&format!("@{name}"), source)?), lua.freeze());
        result = freeze.heap().peek(lua, body).object(Sort::Function).and_then(|body| body.code()).map(read);
        Ok(())
    });
    visited.map(|_| result).map_err(|failure| failure.diagnostic.text)
}

pub fn syntax_error(name: &str, source: &[u8]) -> Option<String> {
    compile(name, source, |_| ()).err()
}

/// The lines that do something. There are none if the syntax is wrong.
pub fn lines_of_code(source: &[u8]) -> BTreeSet<u32> {
    fn gather(code: Code) -> Vec<u32> {
        // The last is a return that Lua adds, and the first of a file is never told to a probe.
        let mut lines: Vec<u32> = code.lines_of_instructions().skip(usize::from(code.lines()[0] == 0)).collect();
        lines.pop();
        lines.into_iter().chain(code.inner().flat_map(gather)).collect()
    }
    let text = String::from_utf8_lossy(source);
    let text: Vec<&str> = text.lines().collect();
    // Lua puts the making of a function on its last line.
    let only_closes =
        |line: &str| line.split([' ', '\t', ')', '}', ',', ';']).all(|word| matches!(word, "" | "end" | "else"));
    let lines = compile("", source, gather).ok().flatten().unwrap_or_default().into_iter();
    lines.filter(|&line| text.get(line as usize - 1).is_some_and(|line| !only_closes(line))).collect()
}
