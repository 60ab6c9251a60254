//! The cartridge's Lua, as the rules of the game call it.

use glam::DVec2;

use super::world::{self, hooks};
use super::{Lua, base, registry, ui};
use crate::error::Result;
use crate::fuel::Fuel;
use crate::game::{Callback, Event, Machine, Script, Touch};
use crate::lua::{Value, mismatch};
use crate::map::Object;
use crate::physics::{EntityRef, Slot};

impl Script for Lua<'_> {
    #[inline]
    fn parts(&mut self) -> (&Fuel, &mut Machine) {
        let (stack, machine) = self.split();
        (stack.fuel(), machine)
    }

    fn run(&mut self, callback: Callback) -> Result<()> {
        self.scope(|lua| match callback {
            Callback::ChangeScene => change_scene(lua),
            Callback::Update => call_global(lua, "update"),
            Callback::SceneUpdate => call_prelude(lua, "update").map(drop),
            Callback::Timers => call_prelude(lua, "run_tasks").map(drop),
            Callback::SceneDraw => call_prelude(lua, "draw").map(drop),
            Callback::Draw => call_global(lua, "draw"),
            Callback::Dialogue => {
                lua.state().has_dialogue = call_prelude(lua, ui::END_TICK)?.is_truthy();
                Ok(())
            }
        })
    }

    fn listen(&mut self, roll: &[EntityRef]) -> Result<()> {
        self.scope(|lua| world::listen(lua, roll))
    }

    fn update(&mut self, roll: &[EntityRef]) -> Result<()> {
        self.scope(|lua| hooks::update(lua, roll))
    }

    #[inline]
    fn notify(&mut self, entity: EntityRef, event: Event) -> Result<bool> {
        if !self.state().may_have(entity, event.hook()) {
            return Ok(false);
        }
        self.scope(|lua| hooks::notify(lua, entity, event))
    }

    fn collide(&mut self, pair: [EntityRef; 2], touch: Touch) -> Result<()> {
        self.scope(|lua| hooks::collide(lua, pair, touch))
    }

    fn play_sound(&mut self, slot: Slot, occasion: &str) -> Result<()> {
        self.scope(|lua| world::play_own_sound(lua, slot, occasion))
    }

    fn attach_object(&mut self, slot: Slot, object: &Object, layer_offset: DVec2) -> Result<()> {
        self.scope(|lua| world::attach_object(lua, slot, object, layer_offset))
    }

    fn detach(&mut self, slot: Slot) {
        self.scope(|lua| world::detach(lua, slot));
    }

    fn forget_level(&mut self) {
        self.scope(|lua| base::forget_level_modules(lua));
    }

    #[inline]
    fn begin_task(&mut self, name: &'static str) {
        self.announce(crate::lua::Event::Task(name));
    }

    fn reserve_ram(&mut self) -> Result<()> {
        let bytes = self.state().ram_bytes();
        self.reserve(bytes)
    }
}

/// A game need not define it.
pub fn call_global(lua: &mut Lua, name: &str) -> Result<()> {
    match lua.get(lua.globals(), name) {
        Value::Nil => Ok(()),
        Value::Function(function) => lua.call(function, &[]).map(drop),
        other => Err(format!("the global \"{name}\" {}", mismatch("a function", other)).into()),
    }
}

fn change_scene(lua: &mut Lua) -> Result<()> {
    /// Tools show the name, and a game may make one of any length.
    const LONGEST: usize = 256;
    if let Value::Text(name) = call_prelude(lua, "change_scene")? {
        lua.state().scene = Some(String::from_utf8_lossy(&name[..name.len().min(LONGEST)]).into());
    }
    Ok(())
}

fn call_prelude<'f>(lua: &mut Lua<'f>, name: &str) -> Result<Value<'f>> {
    let Value::Function(function) = lua.get(lua.registry(registry::PRELUDE), name) else {
        unreachable!("the console's own Lua defines it")
    };
    lua.call(function, &[])
}
