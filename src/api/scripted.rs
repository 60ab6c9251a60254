//! The part of `test` that scripted tests call. It is written in Lua, since it waits.

use super::{Lua, Native, registry, ui, world};
use crate::error::{Diagnostic, Error, Kind, Location, Result};
use crate::game::{Script, ScriptedTest};
use crate::lua::{Reply, Value};

const SOURCE: &str = include_str!("scripted.lua");
const RESUME: &str = "resume_test";

/// To read a byte of input's notation, which may be a key's name to look for.
const WORK_PER_BYTE: usize = 64;

/// To copy the names of the goldens so far, after a snapshot.
const WORK_PER_GOLDEN: usize = 5000;

pub fn install(lua: &mut Lua) -> Result<()> {
    const OWN: &[Native] = &[
        Native { name: "", run: press },
        Native { name: "", run: hold },
        Native { name: "", run: golden },
        Native { name: "", run: is_of_a_test },
    ];
    let chunk = lua.compile("=dreamtick", SOURCE.as_bytes())?;
    let natives = [&ui::REFUSE, &world::RETHROW].into_iter().chain(OWN);
    let mut arguments: Vec<Value> = natives.map(|native| Value::Function(lua.new_function(native))).collect();
    arguments.push(lua.get(lua.registry(registry::PRELUDE), "is_any_task_unfinished"));
    let resume = lua.call(chunk, &arguments)?;
    lua.set(lua.registry(registry::PRELUDE), RESUME, resume);
    Ok(())
}

/// Runs the test until it next waits. The tick has been drawn by now, so the test sees what a player would.
pub fn resume(lua: &mut Lua) -> Result<()> {
    let Some(test) = lua.state().test.as_ref().filter(|test| test.wanted.is_some()) else { return Ok(()) };
    let script = test.script.clone();
    let body = match lua.state().tick {
        1 => Value::Function(lua.compile(&format!("@{}", script.path), script.files[&script.path].as_bytes())?),
        _ => Value::Nil,
    };
    let Value::Function(resume) = lua.get(lua.registry(registry::PRELUDE), RESUME) else {
        unreachable!("the console's own Lua defines it")
    };
    match lua.call(resume, &[body])? {
        Value::Bool(false) => {}
        Value::Bool(true) => running(lua).wanted = None,
        _ => {
            let cause = "it returns its tests, and nothing runs those. The file is the test: call them in it";
            return Err(Error::Fault(Box::new(Diagnostic::new(Kind::Script, cause).at(Location::file(&script.path)))));
        }
    }
    Ok(())
}

fn running<'a>(lua: &'a mut Lua) -> &'a mut ScriptedTest {
    lua.state().test.as_mut().expect("only the test's own coroutine comes here")
}

fn words<'f>(lua: &Lua<'f>) -> Result<&'f str> {
    let words: &str = lua.arg(1)?;
    lua.fuel().spend(1 + words.len(), WORK_PER_BYTE)?;
    Ok(words)
}

fn is_of_a_test(lua: &mut Lua) -> Result<Reply> {
    let is = matches!(lua.argument(1), Value::Function(function) if lua.is_from_under(function, "tests/"));
    lua.reply(is)
}

fn press(lua: &mut Lua) -> Result<Reply> {
    let words = words(lua)?;
    let now = lua.state().controls.now;
    let has_pressed = running(lua).press(words, now).map_err(|why| format!("test.press: {why}"))?;
    lua.reply(has_pressed)
}

fn hold(lua: &mut Lua) -> Result<Reply> {
    let words = words(lua)?;
    running(lua).hold(words).map_err(|why| format!("test.hold: {why}"))?;
    Ok(Reply::NOTHING)
}

fn golden(lua: &mut Lua) -> Result<Reply> {
    let name: &str = lua.arg(1).map_err(|error| error.reworded(|why| format!("test.golden: {why}")))?;
    lua.fuel().spend(1, WORK_PER_GOLDEN)?;
    if lua.machine().output.golden.is_some() {
        return Err("test.golden: a tick has one picture, and this one's is taken. Call test.wait() first".into());
    }
    running(lua).add_golden(name).map_err(|why| format!("test.golden: {why}"))?;
    lua.machine().output.golden = Some(name.into());
    Ok(Reply::NOTHING)
}
