//! `gfx`: models.

use std::sync::Arc;

use arrayvec::ArrayVec;
use glam::{DAffine3, DVec3};

use super::assets::{self, no_such_field};
use super::gfx::drawn;
use super::posture::{self, Stance};
use super::space::{point, view_of};
use super::triangle::{finish, image, scroll};
use super::{Lua, Native};
use crate::error::Result;
use crate::game::{Library, Machine};
use crate::lua::{FromLua, Options, Reply, Stack, Table, Value};
use crate::video::{Cull, Filter, Model, Paint, Placement, Rig, Surface, View};

pub const NATIVES: &[Native] = natives!("gfx.": model, mesh, bounds, node, duration);

const WORK_TO_PLACE: usize = 30;
const MOST_HELD: usize = 8;

fn model(lua: &mut Lua) -> Result<Reply> {
    assets::open::<Arc<Model>>(lua)
}

fn named<'a>(library: &'a Library, value: Value) -> Result<&'a Arc<Model>> {
    Ok(&assets::named::<Arc<Model>>(library, value)?.1)
}

fn list_of<'a>(lua: &Stack, names: impl Iterator<Item = &'a str>) -> Result<Reply> {
    let list = lua.new_table();
    for (index, name) in (1_i64..).zip(names) {
        lua.fuel().spend(8 + name.len() / 16, 1)?;
        lua.set(list, index, name);
    }
    lua.reply(list)
}

pub fn model_field(lua: &mut Lua) -> Result<Reply> {
    let (lua, machine) = lua.split();
    let (name, model) = assets::named::<Arc<Model>>(&machine.state.library, lua.argument(1))?;
    match lua.arg(2)? {
        "name" => lua.reply(name.as_str()),
        "triangles" => {
            lua.charge((model.parts.len() + model.rig.nodes.len()) / 4);
            lua.reply(model.triangle_count() as i64)
        }
        "animations" => list_of(lua, model.rig.clips.iter().map(|clip| clip.name.as_str())),
        "nodes" => list_of(lua, model.rig.nodes.iter().map(|node| node.name.as_str())),
        other => no_such_field::<Arc<Model>>(other, &["name", "triangles", "animations", "nodes"]),
    }
}

/// The models that hang on nodes, in the order of the nodes.
fn held<'a>(
    lua: &Stack,
    table: Table,
    rig: &Rig,
    library: &'a Library,
) -> Result<ArrayVec<(usize, &'a Arc<Model>), MOST_HELD>> {
    let mut entries = ArrayVec::<(Value, Value), { MOST_HELD + 1 }>::new();
    lua.collect(table, &mut entries, |entries, node, model| entries.try_push((node, model)).is_ok());
    let pairs: Option<ArrayVec<_, { MOST_HELD + 1 }>> =
        entries.iter().map(|&(node, model)| Some((<&str>::from_lua(node).ok()?, model))).collect();
    let mut pairs = pairs.filter(|pairs| pairs.len() <= MOST_HELD).ok_or_else(|| {
        format!("option \"hold\" gives a model to each of up to {MOST_HELD} nodes, as in {{ hand = \"sword\" }}")
    })?;
    // The order in which they were found depends on the collector.
    pairs.sort_unstable_by_key(|&(name, _)| name);
    pairs.into_iter().map(|(name, model)| Ok((posture::node_named(lua, rig, name)?, named(library, model)?))).collect()
}

fn placement<'a>(
    lua: &Stack,
    options: &mut Options,
    usual: Surface,
    at: DVec3,
    library: &'a Library,
) -> Result<Placement<'a>> {
    Ok(Placement {
        to_world: posture::transform(options, at)?,
        // These two are taken before `finish` would, since leaving them out means something here.
        filter: options.choice("filter", &Filter::NAMES)?,
        cull: options.choice("cull", &Cull::NAMES)?,
        surface: Surface { image: image(options, library)?, finish: finish(options, usual.finish)? },
        is_lit: options.get("lit")?,
        scroll: scroll(lua, options)?,
    })
}

fn mesh(lua: &mut Lua) -> Result<Reply> {
    let (lua, Machine { state, output, scratch }) = lua.split();
    let (list, library, [skeleton, of_held]) = (&mut output.list, &state.library, &mut scratch.skeletons);
    let (model, at) = (named(library, lua.argument(1))?, point(lua, 2)?);
    let usual = list.view_3d().map_or(Surface::plain(Paint::PLAIN), View::surface);
    let (placement, stance, held) = lua.options(5, |options| {
        let held =
            options.get("hold")?.map(|table| held(lua, table, &model.rig, library)).transpose()?.unwrap_or_default();
        Ok((placement(lua, options, usual, at, library)?, Stance::read(lua, options, &model.rig)?, held))
    })?;
    view_of(list)?;
    lua.charge(WORK_TO_PLACE);
    if held.is_empty() && !list.may_show(model.reach(), placement.to_world) {
        return Ok(Reply::NOTHING);
    }

    stance.pose(lua, &model.rig, skeleton)?;
    list.model(model, skeleton, &placement, lua.fuel())?;
    for (node, model) in held.into_iter().filter(|&(node, _)| !skeleton.is_hidden(node)) {
        let (to_world, surface) =
            (placement.to_world * skeleton.place(node), Surface { image: None, ..placement.surface });
        Stance::default().pose(lua, &model.rig, of_held)?;
        list.model(model, of_held, &Placement { to_world, surface, scroll: None, ..placement }, lua.fuel())?;
    }
    drawn(list)
}

/// Poses the model of argument 1 by the options in another, and returns what they make of its place. It takes all the
/// options of `gfx.mesh`, so that a game can keep one table for both.
fn pose(lua: &Stack, machine: &mut Machine, options: usize) -> Result<DAffine3> {
    let library = &machine.state.library;
    let rig = &named(library, lua.argument(1))?.rig;
    let (transform, stance) = lua.options(options, |options| {
        options.get::<Table>("hold")?;
        let placement = placement(lua, options, Surface::plain(Paint::PLAIN), DVec3::ZERO, library)?;
        Ok((placement.to_world, Stance::read(lua, options, rig)?))
    })?;
    stance.pose(lua, rig, &mut machine.scratch.skeletons[0])?;
    Ok(transform)
}

fn bounds(lua: &mut Lua) -> Result<Reply> {
    let (lua, machine) = lua.split();
    let transform = pose(lua, machine, 2)?;
    let (model, scratch) = (named(&machine.state.library, lua.argument(1))?, &mut machine.scratch);
    let (skeleton, mut least, mut most) = (&scratch.skeletons[0], DVec3::INFINITY, DVec3::NEG_INFINITY);
    for instance in model.instances(skeleton) {
        let (part, skin) = (&model.parts[instance.part], instance.skin.map(|skin| &model.rig.skins[skin]));
        let joint_count = skin.map_or(0, |skin| skin.0.len());
        lua.fuel().spend(
            20 + 6 * joint_count + 2 * part.vertices.len() + part.deforming_work(skin.is_some(), instance.weights),
            1,
        )?;

        scratch.joints.clear();
        scratch.joints.extend(skin.into_iter().flat_map(|skin| skeleton.joints(skin)));
        let to_world = instance.place.map_or(transform, |place| transform * place);
        for vertex in part.deformed(None, &scratch.joints, instance.weights, &mut scratch.vertices) {
            let point = to_world.transform_point3(vertex.position.as_dvec3());
            if point.is_finite() {
                (least, most) = (least.min(point), most.max(point));
            }
        }
    }
    if least.is_finite() {
        lua.reply_all([least.x, least.y, least.z, most.x, most.y, most.z])
    } else {
        lua.reply(None::<f64>)
    }
}

fn node(lua: &mut Lua) -> Result<Reply> {
    let (lua, machine) = lua.split();
    let node = posture::node_named(lua, &named(&machine.state.library, lua.argument(1))?.rig, lua.arg(2)?)?;
    let transform = pose(lua, machine, 3)?;
    lua.reply_all((transform * machine.scratch.skeletons[0].place(node)).translation.to_array())
}

fn duration(lua: &mut Lua) -> Result<Reply> {
    let (lua, machine) = lua.split();
    let rig = &named(&machine.state.library, lua.argument(1))?.rig;
    lua.reply(rig.clips[posture::clip_of(lua, rig, lua.argument(2))?].ticks())
}
