//! `level`: copies of what the map says, as tables.

use glam::DVec2;

use super::{check_meant, is_meant};
use crate::api::Lua;
use crate::api::arguments::Within;
use crate::api::data::properties_to_lua;
use crate::error::Result;
use crate::game::HeldMap;
use crate::game::Script;
use crate::game::spatial::level::Marker;
use crate::lua::{Reply, Table, ToLua, Value};
use crate::map::{Area, CellFlags, Content, Layer, Object};
use crate::value::Properties;
use crate::video::Blend;

/// Holding the map, and not borrowing it, leaves Lua free to be used.
fn current(lua: &mut Lua) -> Result<HeldMap> {
    Ok(lua.state().library.stage()?.hold_map())
}

fn record<'f>(lua: &mut Lua<'f>, fields: &[(&str, &dyn ToLua)], properties: Option<&Properties>) -> Table<'f> {
    let table = lua.new_table();
    fields.iter().for_each(|&(name, value)| lua.set(table, name, value.to_lua()));
    if let Some(properties) = properties {
        let properties = properties_to_lua(lua, properties);
        lua.set(table, "properties", properties);
    }
    table
}

fn list<'f, T>(
    lua: &mut Lua<'f>,
    items: impl IntoIterator<Item = T>,
    describe: impl for<'s> Fn(&mut Lua<'s>, T) -> Table<'s>,
) -> Table<'f> {
    let table = lua.new_table();
    for (index, item) in (1..).zip(items) {
        if lua.fuel().is_spent() {
            break;
        }
        lua.scope(|lua| {
            let described = describe(lua, item);
            lua.set(table, index, described);
        });
    }
    table
}

pub fn name(lua: &mut Lua) -> Result<Reply> {
    let (lua, machine) = lua.split();
    let names = machine.state.library.stage.as_ref().map(|stage| [&*stage.name, stage.area().name.as_str()]);
    names.map_or(lua.reply(Value::Nil), |names| lua.reply_all(names))
}

pub fn areas(lua: &mut Lua) -> Result<Reply> {
    let map = current(lua)?;
    let names = lua.new_table();
    (1..).zip(&map.level.areas).for_each(|(index, area)| lua.set(names, index, area.name.as_str()));
    lua.reply(names)
}

pub fn area(lua: &mut Lua) -> Result<Reply> {
    let map = current(lua)?;
    let (stack, machine) = lua.split();
    let area = match stack.arg(1)? {
        Some(name) => &map.level.areas[machine.state.library.stage()?.area_index(name, stack.fuel())?],
        None => map.area(),
    };
    let fields: &[(&str, &dyn ToLua)] = &[
        ("name", &area.name),
        ("class", &area.class),
        ("projection", &area.grid.projection_name()),
        ("x", &area.bounds.left),
        ("y", &area.bounds.top),
        ("w", &area.bounds.width()),
        ("h", &area.bounds.height()),
        ("first_column", &area.cells.left),
        ("first_row", &area.cells.top),
        ("columns", &area.cells.width()),
        ("rows", &area.cells.height()),
        ("cell_w", &area.grid.cell.x),
        ("cell_h", &area.grid.cell.y),
        ("world_x", &area.world_position.x),
        ("world_y", &area.world_position.y),
        ("background", &area.background),
    ];
    let table = record(lua, fields, Some(&area.properties));
    lua.reply(table)
}

pub fn layers(lua: &mut Lua) -> Result<Reply> {
    let map = current(lua)?;
    let table = list(lua, &map.area().layers, |lua, layer| {
        let kind = match layer.content {
            Content::Tiles(_) => "tiles",
            Content::Image(..) => "image",
            Content::Objects(_) => "objects",
        };
        let fields: &[(&str, &dyn ToLua)] = &[
            ("name", &layer.name),
            ("path", &layer.path()),
            ("class", &layer.class),
            ("kind", &kind),
            ("visible", &layer.visible),
            ("front", &layer.front),
            ("x", &layer.offset.x),
            ("y", &layer.offset.y),
            ("parallax_x", &layer.parallax.x),
            ("parallax_y", &layer.parallax.y),
            ("repeat_x", &layer.repeat[0]),
            ("repeat_y", &layer.repeat[1]),
            ("alpha", &layer.style.alpha),
            ("tint", &layer.style.tint),
            ("blend", &Blend::NAMES[layer.style.blend as usize].0),
        ];
        record(lua, fields, Some(&layer.properties))
    });
    lua.reply(table)
}

/// `layer` is `None` for a tile's collision shape.
fn describe<'f>(lua: &mut Lua<'f>, (layer, object): (Option<&Layer>, &Object)) -> Table<'f> {
    let offset = layer.map_or(DVec2::ZERO, |layer| layer.offset);
    let corner = object.center + offset - object.size / 2.0;
    let has = |flag| object.tile.map(|cell| cell.flags.contains(flag));
    let fields: &[(&str, &dyn ToLua)] = &[
        ("id", &object.id),
        ("name", &object.name),
        ("class", &object.class),
        ("layer", &layer.map(Layer::path)),
        ("shape", &object.outline.name()),
        ("x", &corner.x),
        ("y", &corner.y),
        ("w", &object.size.x),
        ("h", &object.size.y),
        ("angle", &object.angle),
        ("visible", &object.visible),
        ("tile", &object.tile.map(|cell| cell.tile)),
        ("flip_x", &has(CellFlags::FLIP_X)),
        ("flip_y", &has(CellFlags::FLIP_Y)),
    ];
    let table = record(lua, fields, Some(&object.properties));
    if let Some(Marker { position, angles, .. }) = layer.and(lua.state().space.marker(object.id)) {
        let numbers = [("x", position.x), ("y", position.y), ("z", position.z), ("yaw", angles.x)];
        numbers.into_iter().for_each(|(name, number)| lua.set(table, name, number));
    }
    if !object.outline.points().is_empty() {
        let points = describe_points(lua, object.outline.points(), offset);
        lua.set(table, "points", points);
    }
    table
}

pub fn describe_points<'f>(lua: &mut Lua<'f>, points: &[DVec2], offset: DVec2) -> Table<'f> {
    list(lua, points, |lua, &point| record(lua, &[("x", &(point.x + offset.x)), ("y", &(point.y + offset.y))], None))
}

fn each_object<'a>(area: &'a Area, layer: Option<&'a str>) -> impl Iterator<Item = (Option<&'a Layer>, &'a Object)> {
    let layers = area.layers.iter().filter(move |candidate| layer.is_none_or(|name| is_meant(candidate, name)));
    layers.flat_map(|layer| layer.objects().iter().map(move |object| (Some(layer), object)))
}

pub fn objects(lua: &mut Lua) -> Result<Reply> {
    let map = current(lua)?;
    let layer = lua.arg::<Option<&str>>(1)?;
    lua.charge(map.area().layers.len());
    if let Some(name) = layer {
        check_meant(lua, map.area(), name)?;
    }
    let table = list(lua, each_object(map.area(), layer), describe);
    lua.reply(table)
}

pub fn object(lua: &mut Lua) -> Result<Reply> {
    let map = current(lua)?;
    let (id, name) = match lua.argument(1) {
        Value::Text(_) => (None, Some(lua.arg::<&str>(1)?)),
        _ => (Some(lua.arg::<i64>(1)?), None),
    };
    lua.charge(map.area().layers.len());
    let mut candidates = each_object(map.area(), None).inspect(|_| lua.charge(2));
    let found = candidates.find(|(_, object)| Some(object.id.into()) == id || Some(object.name.as_str()) == name);
    drop(candidates);
    let table = found.map(|found| describe(lua, found));
    lua.reply(table)
}

pub fn tile_info(lua: &mut Lua) -> Result<Reply> {
    let map = current(lua)?;
    let number = lua.arg::<Within<0, { u32::MAX as i64 }>>(1)?.0 as u32;
    let Some((tileset, id)) = map.level.locate(map.area(), number) else { return lua.reply(Value::Nil) };
    let (plain, size) = (Default::default(), tileset.image.frames[id as usize].size());
    let tile = tileset.tiles.get(&id).unwrap_or(&plain);
    let shapes = list(lua, tile.shapes.iter().map(|shape| (None, shape)), describe);
    let fields: &[(&str, &dyn ToLua)] = &[
        ("tileset", &tileset.name),
        ("id", &id),
        ("class", &tile.class),
        ("w", &size.x),
        ("h", &size.y),
        ("shapes", &shapes),
    ];
    let table = record(lua, fields, Some(&tile.properties));
    lua.reply(table)
}
