//! The built-in fields of kinds, which live in Rust and so are merged apart from the rest.

use std::collections::BTreeMap;

use super::{Fresh, Swapped};
use crate::api::assets::asset_name;
use crate::api::world::{self, Builtin};
use crate::api::{Lua, data, registry};
use crate::error::Result;
use crate::game::{Hook, KindId, Script, Subject};
use crate::lua::Value;
use crate::value;

type Fields = BTreeMap<Builtin, Option<value::Value>>;

pub struct KindFields {
    by_name: BTreeMap<String, Fields>,
    /// For each entity, its kind's name and the fields in which it differs from that.
    pub spawned: Vec<(String, Fields)>,
}

/// An image or a model is given as its name, which sets it as well.
fn read(lua: &mut Lua, subject: Subject, field: Builtin) -> Result<Option<value::Value>> {
    lua.scope(|lua| {
        let (stack, machine) = lua.split();
        let table = match field.get(stack, &machine.state, subject) {
            Value::Handle(handle, _) => {
                return Ok(asset_name(&machine.state.library, handle).1.map(value::Value::text));
            }
            Value::Table(table) => stack.keep(table),
            scalar => return Ok(data::scalar_from_lua(scalar)),
        };
        data::from_lua(lua, Value::Table(table))
    })
}

fn write(lua: &mut Lua, subject: Subject, field: Builtin, plain: &Option<value::Value>) -> Result<()> {
    lua.scope(|lua| {
        let value = plain.as_ref().map_or(Value::Nil, |plain| data::to_lua(lua, plain));
        let (stack, machine) = lua.split();
        field.set(stack, &mut machine.state, subject, value)
    })
}

fn fields_of(lua: &mut Lua, subject: Subject) -> Result<Fields> {
    let fields: Vec<Builtin> = Builtin::all_of(lua.state().entity(subject)).filter(|it| it.is_of_kinds()).collect();
    fields.into_iter().map(|field| Ok((field, read(lua, subject, field)?))).collect()
}

pub fn read_all(lua: &mut Lua) -> Result<KindFields> {
    let kinds = (0..lua.state().kinds.all().len() as KindId).map(Subject::Kind);
    let entities: Vec<Subject> = lua.state().world.iter().map(|(slot, _)| Subject::Entity(slot)).collect();
    let mut named = |subject| Ok((lua.state().kind_name(subject).to_owned(), fields_of(lua, subject)?));
    let by_name: BTreeMap<String, Fields> = kinds.map(&mut named).collect::<Result<_>>()?;
    let mut spawned: Vec<(String, Fields)> = entities.into_iter().map(named).collect::<Result<_>>()?;
    for (kind, fields) in &mut spawned {
        fields.retain(|field, value| by_name[kind].get(field) != Some(value));
    }
    Ok(KindFields { by_name, spawned })
}

/// A changed field changes in the kind, and in each of its entities that still has the kind's old value.
pub fn swap(lua: &mut Lua, [old, new]: [Fresh; 2], swapped: &mut Swapped) -> Result<()> {
    for definition in new.state.kinds.all() {
        let name = &*definition.name;
        let base = definition.base.and_then(|base| lua.state().kinds.get(&new.state.kinds[base].name));
        let is_in_space = definition.template.actor.spatial.is_some();
        let kind = match lua.state().kinds.get(name) {
            Some(kind) => kind,
            None => lua.scope(|lua| world::define_bare(lua, name, base, is_in_space))?,
        };
        let live = &lua.state().kinds[kind];
        if live.base != base || live.template.actor.spatial.is_some() != is_in_space {
            swapped.left.insert(format!("the kind {name} still extends what it did"));
            continue;
        }
        let before =
            old.started.kinds.by_name.get(name).cloned().map_or_else(|| fields_of(lua, Subject::Kind(kind)), Ok)?;
        let entities = lua.state().world.iter().filter(|(_, entity)| entity.actor.kind == kind);
        let subjects: Vec<Subject> =
            entities.map(|(slot, _)| Subject::Entity(slot)).chain([Subject::Kind(kind)]).collect();
        for (&field, value) in
            new.started.kinds.by_name[name].iter().filter(|(field, value)| before.get(field) != Some(value))
        {
            swapped.values += 1;
            for &subject in &subjects {
                let has_it = Builtin::named(lua.state().entity(subject), field.name()) == Some(field);
                if has_it && Some(&read(lua, subject, field)?) == before.get(&field) {
                    write(lua, subject, field, value)?;
                }
            }
        }
    }
    Ok(())
}

/// The merge writes to the tables of kinds directly, so the world has not heard of any new hook.
pub fn note_hooks(lua: &mut Lua) {
    for kind in 0..lua.state().kinds.all().len() as KindId {
        lua.scope(|lua| {
            let (lua, machine) = lua.split();
            let table = lua.subtable(lua.registry(registry::KINDS), i64::from(kind) + 1);
            let hooks = Hook::NAMES.into_iter().filter(|&(name, _)| lua.get(table, name).is_truthy());
            hooks.for_each(|(_, hook)| machine.state.add_hook(Subject::Kind(kind), hook));
        });
    }
}
