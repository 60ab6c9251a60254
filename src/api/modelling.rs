//! `gfx`: models that a game makes from its own vertices.

use std::sync::Arc;

use glam::{Vec2, Vec3};

use super::arguments::Rgb;
use super::assets;
use super::{Lua, Native};
use crate::error::Result;
use crate::game::Script;
use crate::lua::{FromLua, Options, Reply, Table};
use crate::video::{Filter, MAX_PRIMITIVES, Material, Model, ModelPart, ModelVertex, Rig};

pub const NATIVES: &[Native] = natives!("gfx.": make_model);

const WORK_PER_VERTEX: usize = 60;
const WORK_PER_INDEX: usize = 8;
const LONGEST_NAME: usize = 64;

/// Its normal is 0 unless it gives one.
fn vertex(fields: &mut Options, texture_size: Vec2) -> Result<ModelVertex> {
    let mut three = |names: [&'static str; 3]| -> Result<[Option<f32>; 3]> {
        let mut get = |index: usize| fields.finite(names[index]).map(|number| number.map(|number| number as f32));
        Ok([get(0)?, get(1)?, get(2)?])
    };
    let (position, normal, [u, v, alpha]) =
        (three(["x", "y", "z"])?, three(["nx", "ny", "nz"])?, three(["u", "v", "alpha"])?);
    let rgb = fields.get::<Rgb>("color")?.map_or(0xffffff, u32::from);
    fields.finish()?;
    let [Some(x), Some(y), Some(z)] = position else { return Err("it needs an x, a y and a z".into()) };
    Ok(ModelVertex {
        position: Vec3::new(x, y, z),
        normal: Vec3::from(normal.map(Option::unwrap_or_default)).normalize_or_zero(),
        uv: Vec2::new(u.unwrap_or(0.0), v.unwrap_or(0.0)) / texture_size,
        color: u32::from(!((alpha.unwrap_or(1.0) * 255.0 + 0.5) as u8)) << 24 | rgb,
    })
}

fn read_vertices(lua: &mut Lua, list: Table, texture_size: Vec2) -> Result<Vec<ModelVertex>> {
    let count = lua.length(list);
    lua.fuel().spend(usize::try_from(count).unwrap_or(usize::MAX), WORK_PER_VERTEX)?;
    let read = |number: i64| {
        let vertex = lua.scope(|lua| {
            let table = Table::from_lua(lua.get(list, number)).map_err(|problem| format!("it {problem}"))?;
            if lua.length(table) > 0 {
                return Err("its numbers need names, as in { x = 0, y = 1, z = 0 }".into());
            }
            lua.read_options(Some(table), |fields| vertex(fields, texture_size))
        });
        vertex.map_err(|error| error.reworded(|message| format!("vertex {number}: {message}")))
    };
    (1..=count).map(read).collect()
}

fn read_triangles(lua: &Lua, indices: Option<Table>, vertex_count: usize) -> Result<Vec<[u32; 3]>> {
    let count = indices.map_or(vertex_count, |indices| usize::try_from(lua.length(indices)).unwrap_or(usize::MAX));
    if !count.is_multiple_of(3) || count / 3 > MAX_PRIMITIVES {
        let what = if indices.is_some() { "indices" } else { "vertices" };
        return Err(
            format!("each of up to {MAX_PRIMITIVES} triangles takes three {what}, and there are {count}").into()
        );
    }
    lua.fuel().spend(count, WORK_PER_INDEX)?;
    let index = |place: usize| -> Result<u32> {
        let number = indices.map_or(Some(place as i64), |indices| lua.integer_at(indices, place as i64));
        let index = number.filter(|number| (1..=vertex_count as i64).contains(number)).map(|number| number as u32 - 1);
        Ok(index.ok_or_else(|| format!("index {place} must be the number of a vertex, from 1 to {vertex_count}"))?)
    };
    (1..=count).step_by(3).map(|first| Ok([index(first)?, index(first + 1)?, index(first + 2)?])).collect()
}

/// A vertex that has none takes the mean of its triangles', by their area.
fn add_normals(vertices: &mut [ModelVertex], triangles: &[[u32; 3]]) {
    let mut sums = vec![Vec3::ZERO; vertices.len()];
    for triangle in triangles {
        let [a, b, c] = triangle.map(|index| vertices[index as usize].position);
        triangle.iter().for_each(|&index| sums[index as usize] += (b - a).cross(c - a));
    }
    for (vertex, sum) in vertices.iter_mut().zip(sums).filter(|(vertex, _)| vertex.normal == Vec3::ZERO) {
        vertex.normal = sum.normalize_or_zero();
    }
}

fn make_model(lua: &mut Lua) -> Result<Reply> {
    let (name, list): (&str, Table) = (lua.arg(1)?, lua.arg(2)?);
    if name.len() > LONGEST_NAME {
        return Err(format!("a model's name can have {LONGEST_NAME} bytes").into());
    }
    let (stack, machine) = lua.split();
    let (image, filter, indices) = stack.options(3, |options| {
        let image = options.get("image")?.map(|image| assets::image(&machine.state.library, image)).transpose()?;
        Ok((image.map(|(_, image)| image.clone()), options.choice("filter", &Filter::NAMES)?, options.get("indices")?))
    })?;
    let texture_size = image.as_ref().map_or(Vec2::ONE, |image| image.frames[0].size().as_vec2().max(Vec2::ONE));
    let mut vertices = read_vertices(lua, list, texture_size)?;
    let triangles = read_triangles(lua, indices, vertices.len())?;
    add_normals(&mut vertices, &triangles);

    let material = Material { filter: filter.unwrap_or(Filter::Mipmap), ..Material::default() };
    let part = ModelPart { image, material, vertices, triangles, ..ModelPart::default() };
    lua.charge(300);
    let id = lua.state().library.made.add_model(name, Model::new(vec![part], Rig::default()))?;
    lua.reserve_ram()?;
    lua.reply(assets::to_lua::<Arc<Model>>(lua, id))
}
