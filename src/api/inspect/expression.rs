//! Expressions that a tool asks about.
//!
//! A name is a local of the chosen call, or an upvalue of its function, or a global, or else a variable that any of the
//! game's functions has captured. The last is how the `local`s at the top of a file are reached.

use std::collections::BTreeSet;

use crate::api::{Lua, Native};
use crate::error::{Error, Result};
use crate::lua::{Datum, Heap, Reply, Sort, Stack, Table, Value};

/// Its own, so that asking takes nothing from a tick. It is enough to look through every entity.
const FUEL: i64 = 20_000_000;

/// A key of the environment, which no name can be: the set of the names that are in scope, though they may be nil.
const DECLARED: bool = true;

/// Any handle in it must have been made already, as each is that a script holds.
pub fn value_of<'a, 'f: 'a>(lua: &Stack<'f>, datum: Datum<'a>) -> Value<'a> {
    match datum {
        Datum::Nil => Value::Nil,
        Datum::Bool(truth) => Value::Bool(truth),
        Datum::Integer(number) => Value::Integer(number),
        Datum::Float(number) => Value::Float(number),
        Datum::Text(text) => Value::Text(text),
        Datum::Handle(handle) => crate::api::assets::known(lua, handle),
        Datum::Object(object) => lua.value_of(object),
    }
}

/// Gives a list of its results. Of two variables in `scope` that have one name, the later counts.
pub fn evaluate<'f>(lua: &mut Lua<'f>, text: &str, scope: &[(&str, Datum)]) -> std::result::Result<Table<'f>, String> {
    let [environment, metatable, declared] = [(); 3].map(|()| lua.new_table());
    lua.set(environment, "local_of", lua.new_function(&Native { name: "local_of", run: local_of }));
    for &(name, datum) in scope {
        lua.set(environment, name, value_of(lua, datum));
        lua.set(declared, name, true);
    }
    lua.set(environment, DECLARED, declared);
    lua.set(metatable, "__index", lua.new_function(&Native { name: "", run: look_further }));
    lua.set_metatable(environment, metatable);

    lua.fuel().set(FUEL);
    // The first is only for its errors, which then speak of the author's words alone.
    let run = lua.compile("=", format!("return {text}").as_bytes()).and_then(|_| {
        let source = format!("local _ENV = ... return (function(...) return {{ ... }} end)({text}\n)");
        let chunk = lua.compile("=", source.as_bytes())?;
        lua.call(chunk, &[Value::Table(environment)])
    });
    match run {
        Ok(Value::Table(results)) => Ok(results),
        _ if lua.fuel().is_spent() => Err("that has passed a limit of the console, as an endless loop does".into()),
        Ok(_) => Err("that is not an expression".into()),
        Err(error) => Err(lua.message_of(error).trim_start_matches(":1: ").into()),
    }
}

/// Each variable that the game's functions have captured: its file, its name and its value.
fn captured(heap: Heap<'_>) -> impl Iterator<Item = (&str, &str, Datum<'_>)> {
    let functions = heap.objects().into_iter().filter_map(|object| Some((object.code()?.file()?, object)));
    let variables = functions
        .flat_map(|(file, function)| function.captured().map(move |(name, cell)| (file, name, cell.content())));
    variables.filter(|&(_, name, _)| name != "_ENV")
}

fn reply_with_captured(lua: &Lua, wanted: &str, is_its_file: impl Fn(&str) -> bool) -> Result<Reply> {
    let freeze = lua.freeze();
    let all: Vec<_> = captured(freeze.heap()).filter(|&(file, ..)| is_its_file(file)).collect();
    let named = || all.iter().filter(|&&(_, name, _)| name == wanted);
    let Some(&(.., value)) = named().next() else {
        let globals = freeze.heap().globals().object(Sort::Table).into_iter().flat_map(|globals| globals.entries());
        let names: BTreeSet<&str> =
            globals.filter_map(|(key, _)| key.text()).chain(all.iter().map(|it| it.1)).collect();
        return Err(Error::unknown("variable", wanted, names));
    };
    if named().all(|&(.., other)| other == value) {
        return lua.reply(value_of(lua, value));
    }
    let files: Vec<&str> = named().map(|it| it.0).collect::<BTreeSet<_>>().into_iter().collect();
    Err(match files[..] {
        [file] => format!("several functions of {file} each have a {wanted} of their own").into(),
        _ => format!("{} each have a {wanted}. Write local_of({:?}, {wanted:?})", files.join(" and "), files[0]).into(),
    })
}

/// The environment's `__index`.
fn look_further(lua: &mut Lua) -> Result<Reply> {
    let (environment, name): (Table, &str) = (lua.arg(1)?, lua.arg(2)?);
    match lua.get(lua.globals(), name) {
        _ if lua.get(lua.subtable(environment, DECLARED), name).is_truthy() => Ok(Reply::NOTHING),
        Value::Nil => reply_with_captured(lua, name, |_| true),
        global => lua.reply(global),
    }
}

fn local_of(lua: &mut Lua) -> Result<Reply> {
    let wanted: &str = lua.arg(1)?;
    let scripts = || lua.host().state.library.loaded().flat_map(|(_, assets)| assets.scripts.names());
    if scripts().all(|script| script != wanted) {
        return Err(Error::unknown("file", wanted, scripts()));
    }
    reply_with_captured(lua, lua.arg(2)?, |file| file == wanted)
}
