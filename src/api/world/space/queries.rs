//! Finding entities in space, and casting rays.

use glam::DVec3;

use super::point;
use crate::api::Lua;
use crate::api::arguments::Finite;
use crate::api::world::proxies::table_of;
use crate::api::world::queries::{Filter, SMALLEST_REGION, reply_with_list};
use crate::error::Result;
use crate::game::{Entity, Machine, State};
use crate::lua::{Reply, Stack, Table, Value};
use crate::space::{Body, Bounds, Capsule, Contact, Form, Obstacles, Placed, Probe, Source, Strike};

pub fn describe_contact<'f>(lua: &Stack<'f>, Contact { time, point, normal }: Contact) -> Table<'f> {
    let table = lua.new_record(10);
    // Adding zero turns -0.0 into 0.0.
    let numbers = [time].into_iter().chain(point.to_array()).chain((normal + 0.0).to_array());
    for (name, number) in ["time", "x", "y", "z", "nx", "ny", "nz"].into_iter().zip(numbers) {
        lua.set(table, name, number);
    }
    table
}

/// A contact, and what it was with.
pub fn describe_strike<'f>(lua: &Stack<'f>, state: &State, Strike { contact, source }: Strike) -> Table<'f> {
    let table = describe_contact(lua, contact);
    match source {
        Source::Piece(index) => {
            let piece = &state.space.terrain().pieces()[index as usize];
            lua.set(table, "name", &*piece.name);
            lua.set(table, "object", piece.object);
        }
        Source::Entity(entity) => lua.set(table, "entity", table_of(lua, entity.slot)),
    }
    table
}

pub fn raycast(lua: &mut Lua) -> Result<Reply> {
    let (lua, Machine { state, scratch, .. }) = lua.split();
    let from = point(lua, 1)?;
    let by = point(lua, 4)? - from;
    let filter = Filter::read(lua, state, 7)?;
    let has_shape = |entity: &Entity| entity.actor.in_space().is_some_and(|body| body.shape.is_some());
    let colliders = if filter.entities {
        scratch.census.update(state, lua.fuel());
        scratch.census.search(state, &Probe::ray(from, by), lua.fuel(), |entity| {
            has_shape(entity) && filter.admits(state, entity)
        })
    } else {
        &[]
    };
    let strike = Obstacles::new(filter.terrain.then(|| state.space.terrain()), colliders, lua.fuel()).cast(from, by);
    lua.fuel().check()?;
    lua.reply(strike.map(|strike| describe_strike(lua, state, strike)))
}

fn overlapping(lua: &mut Lua, region: &Form, filter_argument: usize) -> Result<Reply> {
    let (stack, Machine { state, scratch, .. }) = lua.split();
    let fuel = stack.fuel();
    let filter = Filter::read(stack, state, filter_argument)?;
    scratch.census.update(state, fuel);
    let near =
        scratch.census.search(state, &Probe::still(region.bounds()), fuel, |entity| filter.admits(state, entity));
    let inside = near.iter().filter(|collider| region.meet(DVec3::ZERO, DVec3::ZERO, &collider.form, fuel).is_some());
    let slots = inside.map(|collider| collider.entity.slot).collect();
    fuel.check()?;
    reply_with_list(lua, slots)
}

pub fn in_sphere(lua: &mut Lua) -> Result<Reply> {
    let center = point(lua, 1)?;
    let radius = lua.arg::<Finite>(4)?.0.clamp(SMALLEST_REGION, 8.0 * Body::LIMIT);
    overlapping(lua, &Form::Upright(Capsule::sphere(center, radius).into()), 5)
}

pub fn in_box(lua: &mut Lua) -> Result<Reply> {
    let center = point(lua, 1)?;
    let half = (point(lua, 4)?.abs() / 2.0).max(DVec3::splat(SMALLEST_REGION));
    overlapping(lua, &Form::Upright(Bounds::around(center, half).into()), 7)
}

pub fn nearest(lua: &mut Lua) -> Result<Reply> {
    let (lua, Machine { state, .. }) = lua.split();
    let from = point(lua, 1)?;
    let filter = Filter::read(lua, state, 4)?;
    let nearest = filter.with_sort(state, |sort| {
        let admitted = state.world.select(sort, None, lua.fuel()).filter(|(_, entity)| filter.allows(entity));
        let distances = admitted
            .filter_map(|(slot, entity)| Some((slot, entity.actor.in_space()?.place.position.distance_squared(from))));
        distances.min_by(|a, b| a.1.total_cmp(&b.1))
    });
    match nearest {
        Some((slot, squared)) => lua.reply_all([Value::Table(table_of(lua, slot)), Value::Float(squared.sqrt())]),
        None => lua.reply(Value::Nil),
    }
}
