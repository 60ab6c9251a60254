//! Global functions: `print` and `require`.

use super::{Lua, Native, inspect, registry};
use crate::error::{Error, Result};
use crate::game::{Owner, Script, State};
use crate::lua::{Reply, Stack, Table, Value};
use crate::wording::shortened;

pub const NATIVES: &[Native] = natives!("": print, require);

/// Text costs more than other work, which holds a tick's output to about five megabytes.
const WORK_PER_BYTE: usize = 16;
const MAX_LINE: usize = 1 << 20;

const WORK_TO_FIND_MODULE: usize = 32;
const BYTES_COPIED_PER_UNIT: usize = 16;

fn print(lua: &mut Lua) -> Result<Reply> {
    let line = joined(lua, b'\t')?;
    lua.machine().output.printed.extend([&line, "\n"]);
    Ok(Reply::NOTHING)
}

/// All the arguments, as text.
pub fn joined(lua: &mut Lua, separator: u8) -> Result<String> {
    let mut line = Vec::new();
    for number in 1..=lua.argument_count() {
        line.extend((number > 1).then_some(separator));
        // A table is given its number even when that is not shown, since a game can see which number the next one gets.
        let plain = lua.stringify(lua.argument(number))?;
        let contents = inspect::contents(lua, lua.argument(number));
        let text = contents.as_ref().map_or(plain, String::as_bytes);
        if line.len() + text.len() > MAX_LINE {
            return Err("a line can be at most 1 MiB long".into());
        }
        lua.fuel().spend(text.len() + 1, WORK_PER_BYTE)?;
        line.extend(text);
    }
    lua.charge(WORK_PER_BYTE);
    Ok(String::from_utf8_lossy(&line).into())
}

fn require(lua: &mut Lua) -> Result<Reply> {
    let module = require_module(lua, lua.arg(1)?)?;
    lua.reply(module)
}

/// Runs a script of the cartridge once, and returns what it returned.
pub fn require_module<'f>(lua: &mut Lua<'f>, name: &str) -> Result<Value<'f>> {
    let (stack, machine) = lua.split();
    stack.charge(WORK_TO_FIND_MODULE + name.len());
    let stem = name.replace(['.', '\\'], "/");
    let State { library, test, .. } = &machine.state;
    let in_cartridge =
        |path: &str| library.loaded().find_map(|(owner, assets)| Some((owner, assets.scripts.get(path)?.as_slice())));
    let in_tests = |path: &str| Some((Owner::SHARED, test.as_ref()?.script.files.get(path)?.as_bytes()));
    let found = [format!("{stem}.lua"), format!("{stem}/init.lua")]
        .into_iter()
        .find_map(|path| Some((in_cartridge(&path).or_else(|| in_tests(&path))?, path)));
    let Some(((owner, source), path)) = found else {
        let scripts = library.loaded().flat_map(|(_, assets)| assets.scripts.names());
        return Err(Error::unknown(
            "module",
            name,
            scripts.map(|path| path.trim_end_matches(".lua").replace('/', ".")),
        ));
    };
    let modules = modules_of(stack, owner);
    match stack.get(modules, path.as_str()) {
        Value::Nil => {}
        Value::Table(finished) => return Ok(stack.get(finished, 1)),
        _ => return Err(format!("\"{}\" is still loading: it requires itself, or it failed", shortened(name)).into()),
    }
    // The compiler pays for reading it, but only after it has been copied.
    stack.fuel().spend(source.len() / BYTES_COPIED_PER_UNIT, 1)?;
    let source = source.to_vec();
    let chunk = lua.compile(&format!("@{path}"), &source)?;
    lua.set(modules, path.as_str(), false);
    let result = lua.call(chunk, &[Value::Text(name.as_bytes()), Value::Text(path.as_bytes())])?;
    let module = if result.is_nil() { Value::Bool(true) } else { result };
    let finished = lua.new_table();
    lua.set(finished, 1, module);
    lua.set(modules, path.as_str(), finished);
    Ok(module)
}

/// From each script's path to `false` while it runs, and then to a table that holds its result.
fn modules_of<'f>(lua: &Stack<'f>, owner: Owner) -> Table<'f> {
    lua.subtable(lua.registry(registry::MODULES), owner == Owner::SHARED)
}

/// A level's scripts go with it, and run again when it is next loaded.
pub fn forget_level_modules(lua: &Stack) {
    lua.set(lua.registry(registry::MODULES), false, Value::Nil);
}
