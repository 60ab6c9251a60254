//! The world's part of a tick. `docs/world.md` gives this order to authors, and it must not change.

use super::entities::{destroy, wound};
use super::fields::image_of;
use super::hooks::{self, Hook, inherited, may_have, table_of};
use super::{areas, camera};
use crate::console::{FaultKind, Machine};
use crate::input::{Button, MouseButton, Switch};
use crate::script::lua::{Error, Lua, Private, Reply, Result, Stack, Table, ToLua, Value};
use crate::world::{Contact, Entity, EntityId, Hit, Overworked, Party, Place, Slot};

type Who = (EntityId, Slot);

pub fn step(lua: &mut Lua) -> Result<()> {
    if !lua.machine().cast.is_frozen {
        step_entities(lua)?;
    }
    areas::take_warp(lua)?;
    lua.machine().cast.world.iter_mut().for_each(|entity| entity.look.is_starting = false);
    camera::advance(lua.machine());
    Ok(())
}

pub fn freeze(lua: &mut Lua) -> Result<Reply> {
    lua.machine().cast.is_frozen = lua.arg(1)?;
    Ok(Reply::NOTHING)
}

fn step_entities(lua: &mut Lua) -> Result<()> {
    // Entities that hooks spawn move in this tick, and get their own first update in the next.
    let mut present = std::mem::take(&mut lua.machine().cast.present);
    present.clear();
    present.extend(lua.machine().cast.world.roll());
    if lua.machine().cast.hooks_in_use & Hook::Listen.bit() != 0 {
        lua.scope(|lua| listen(lua, &present))?;
    }
    lua.scope(|lua| update(lua, &present))?;
    move_bodies(lua)?;
    for index in 0..lua.machine().cast.world.hits.len() {
        let hit = lua.machine().cast.world.hits[index];
        lua.scope(|lua| deliver(lua, hit))?;
    }
    for &who in &present {
        age(lua, who)?;
    }
    lua.machine().cast.present = present;
    Ok(())
}

fn is_active(machine: &Machine, who: Who) -> bool {
    machine.cast.world.living(who).is_some_and(|entity| entity.body.pause == 0)
}

/// A kind's `update` is looked up once a tick.
fn update(lua: &mut Lua, present: &[Who]) -> Result<()> {
    let (tables, mut of_kinds) = (lua.private(Private::Entities), [None; 64]);
    for &who in present {
        let (stack, Machine { cast, .. }) = lua.split();
        let Some(Entity { life, .. }) = cast.world.living(who).filter(|entity| entity.body.pause == 0) else {
            continue;
        };
        let Some(of_kind) = of_kinds.get_mut(life.kind as usize).filter(|_| life.own_hooks & Hook::Update.bit() == 0)
        else {
            hooks::call(lua, who, Hook::Update, &[])?;
            continue;
        };
        if let Value::Function(function) = *of_kind.get_or_insert_with(|| inherited(stack, cast, life.kind, "update")) {
            lua.scope(|lua| {
                let table = lua.get(tables, i64::from(who.1) + 1);
                if let Value::Table(table) = table {
                    lua.machine().cast.running = Some((lua.identity(table), who));
                }
                lua.call(function, &[table]).map(drop)
            })?;
        }
    }
    Ok(())
}

fn listen(lua: &mut Lua, present: &[Who]) -> Result<()> {
    let mut events = None;
    for &who in present {
        if may_have(&lua.machine().cast, who, Hook::Listen) && is_active(lua.machine(), who) {
            for &event in events.get_or_insert_with(|| input_events(lua)).iter() {
                hooks::call(lua, who, Hook::Listen, &[Value::Table(event)])?;
            }
        }
    }
    Ok(())
}

/// Pads, then the mouse, then keys, and then the wheel and typing.
fn input_events<'f>(lua: &mut Lua<'f>) -> Vec<Table<'f>> {
    // A hook that listens may want any button, and `explore` presses only those that are asked about.
    Button::NAMES.into_iter().for_each(|(_, button)| lua.machine().controls.asked.set(Switch::Pad(0, button), true));
    let (mut controls, mut events) = (lua.machine().controls.clone(), Vec::new());
    let mut event = |kind: &str| {
        events.push(lua.new_table());
        lua.set(events[events.len() - 1], "type", kind);
        events[events.len() - 1]
    };
    for switch in Switch::all() {
        if !controls.pressed(switch) && !controls.released(switch) {
            continue;
        }
        let table = event(if controls.down(switch) { "pressed" } else { "released" });
        match switch {
            Switch::Pad(pad, button) => {
                lua.set(table, "button", Button::NAMES[button as usize].0);
                lua.set(table, "player", i32::from(pad) + 1);
            }
            Switch::Mouse(button) => lua.set(table, "mouse", MouseButton::NAMES[button as usize].0),
            Switch::Key(key) => lua.set(table, "key", key.name()),
        }
    }
    if controls.now.wheel != 0 {
        lua.set(event("wheel"), "notches", i32::from(controls.now.wheel));
    }
    if let Some(character) = controls.now.typed {
        lua.set(event("typed"), "text", String::from(character));
    }
    events
}

fn move_bodies(lua: &mut Lua) -> Result<()> {
    let (lua, Machine { cast, library, tick, .. }) = lua.split();
    if std::mem::take(&mut cast.kinds_have_changed) {
        cast.note_who_reacts(None, Hook::Collide.bit());
    }
    let ground = library.stage.as_ref().map(|stage| stage.ground(*tick));
    let work = cast.world.step(ground, &mut cast.scratch, lua.work_left()).map_err(|Overworked| {
        let remedy = "Look for a heap of them on one spot, or for huge shapes or speeds. Groups keep pairs apart";
        Error::Fault(
            FaultKind::Limit,
            format!("the CPU ran out while {} entities collided. {remedy}", cast.world.count()),
        )
    })?;
    lua.charge(work);
    Ok(())
}

pub fn describe_contact<'f>(lua: &Stack<'f>, contact: Contact) -> Table<'f> {
    let (table, Contact { time, point, normal, .. }) = (lua.new_record(8), contact);
    // Adding zero turns -0.0 into 0.0.
    for (name, value) in
        [("time", time), ("x", point.x), ("y", point.y), ("nx", normal.x + 0.0), ("ny", normal.y + 0.0)]
    {
        lua.set(table, name, value);
    }
    table
}

/// Says in a hit's table what was hit.
pub fn describe_place(lua: &Stack, machine: &Machine, table: Table, place: Place) {
    let layer_path = |layer: u32| {
        machine.library.stage.as_ref().and_then(|stage| Some(stage.area().layers.get(layer as usize)?.path()))
    };
    match place {
        Place::Cell { layer, at, tile } => {
            lua.set(table, "layer", layer_path(layer));
            lua.set(table, "column", at.x);
            lua.set(table, "row", at.y);
            lua.set(table, "tile", tile);
        }
        Place::Object { layer, id } => {
            lua.set(table, "layer", layer_path(layer));
            lua.set(table, "object", id);
        }
        Place::Entity(id) => lua.set(table, "entity", machine.cast.world.slot_of(id).map(|slot| table_of(lua, slot))),
    }
}

/// A hit counts only if both sides are still there. Then both hear of it, even if the first removes the second.
fn deliver(lua: &mut Lua, Hit { entity: first, other, contact }: Hit) -> Result<()> {
    let (stack, machine) = lua.split();
    let second = match other {
        Party::Entity(id, slot) => (id, slot),
        Party::Terrain(place) if may_have(&machine.cast, first, Hook::Bump) => {
            let table = describe_contact(stack, contact);
            describe_place(stack, machine, table, place);
            return hooks::call(lua, first, Hook::Bump, &[Value::Table(table)]).map(drop);
        }
        Party::Terrain(_) => return Ok(()),
    };
    let world = &mut machine.cast.world;
    let (Some(a), Some(b)) = (world.living(first), world.living(second)) else { return Ok(()) };
    let damage = [b.life.damage, a.life.damage];
    let fatal = [wound(&mut world[first.1], damage[0]), wound(&mut world[second.1], damage[1])];
    let tables = [first, second].map(|who| Value::Table(table_of(stack, who.1)));
    let functions = [first, second].map(|who| hooks::find(stack, &machine.cast, who, Hook::Collide));
    for (side, normal) in [contact.normal, -contact.normal].into_iter().enumerate() {
        if let Some((function, _)) = functions[side] {
            let hit = lua.takes_argument(function, 3).then(|| describe_contact(lua, Contact { normal, ..contact }));
            lua.call(function, &[tables[side], tables[1 - side], hit.to_lua()])?;
        }
    }
    for (who, _) in [first, second].into_iter().zip(fatal).filter(|&(_, fatal)| fatal) {
        // A hook may have healed it.
        if lua
            .machine()
            .cast
            .world
            .living(who)
            .is_some_and(|entity| entity.life.health.is_some_and(|health| health <= 0.0))
        {
            destroy(lua, who)?;
        }
    }
    Ok(())
}

/// Counts down an entity's pause, or else runs its animation and its time to live.
#[inline]
fn age(lua: &mut Lua, who: Who) -> Result<()> {
    let Machine { cast, library, .. } = lua.machine();
    let Some(entity) = cast.world.living_mut(who) else { return Ok(()) };
    if std::mem::take(&mut entity.body.rested) {
        entity.body.pause = entity.body.pause.saturating_sub(1);
        return Ok(());
    }
    let (look, ttl) = (&mut entity.look, &mut entity.life.ttl);
    *ttl = ttl.map(|ticks| ticks.saturating_sub(1));
    let has_expired = *ttl == Some(0);
    if entity.life.animated
        && !look.is_starting
        && let Some(name) = &look.animation
    {
        let animation = image_of(library, look)?.and_then(|(_, image)| image.animations.get(&**name));
        let has_ended =
            animation.is_some_and(|animation| animation.passes(look.clock + 1) > animation.passes(look.clock));
        let ended = has_ended.then(|| name.clone());
        look.clock += 1;
        ended.map(|name| hooks::call(lua, who, Hook::AnimationEnd, &[Value::Text(name.as_bytes())])).transpose()?;
    }
    if has_expired { destroy(lua, who) } else { Ok(()) }
}
