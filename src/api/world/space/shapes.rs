//! The `shape` field in space: `{ radius = 1 }`, `{ radius = 0.5, h = 2 }`, `{ w = 2, h = 1, d = 2 }` or `"model"`.

use glam::DVec3;

use crate::error::Result;
use crate::lua::{Options, Stack, Value, mismatch};
use crate::space::{Body, Shape};

pub const OF_MODEL: &str = "model";

/// A shape, and its offset.
pub fn read(lua: &Stack, value: Value) -> Result<(Option<Shape>, DVec3)> {
    match value {
        Value::Nil | Value::Bool(false) => Ok((None, DVec3::ZERO)),
        Value::Table(table) if lua.length(table) > 0 => {
            Err("an entity in space has one shape. For more, give it a model, and the shape \"model\"".into())
        }
        Value::Table(table) => lua.read_options(Some(table), read_one),
        _ => Err(format!("a shape {}", mismatch("a table, or \"model\"", value)).into()),
    }
}

fn read_one(options: &mut Options) -> Result<(Option<Shape>, DVec3)> {
    let mut number = |name, least: f64| -> Result<Option<f64>> {
        match options.get::<f64>(name)? {
            Some(number) if !(least..=Body::LIMIT).contains(&number) => {
                Err(format!("{name} {}", mismatch(&format!("from {least} to {}", Body::LIMIT), Value::Float(number)))
                    .into())
            }
            number => Ok(number),
        }
    };
    let mut size = |name| number(name, Shape::MIN_SIZE);
    let sizes = (size("radius")?, size("w")?, size("h")?, size("d")?);
    let mut signed = |name| number(name, -Body::LIMIT).map(Option::unwrap_or_default);
    let offset = DVec3::new(signed("x")?, signed("y")?, signed("z")?);
    options.finish()?;
    let shape = match sizes {
        (Some(radius), None, None, None) => Shape::Sphere { radius },
        (Some(radius), None, Some(height), None) if height >= 2.0 * radius => Shape::Capsule { radius, height },
        (Some(radius), None, Some(height), None) => {
            return Err(format!(
                "h is the whole height of a capsule, so it must be {} or more, not {height}",
                2.0 * radius
            )
            .into());
        }
        (None, Some(w), Some(h), Some(d)) => Shape::Box { half: DVec3::new(w, h, d) / 2.0 },
        _ => return Err("a sphere has a radius, a capsule a radius and h, and a box w, h and d".into()),
    };
    Ok((Some(shape), offset))
}

/// A copy, which `read` takes back.
pub fn describe<'f>(lua: &Stack<'f>, body: &Body) -> Value<'f> {
    let sizes: &[(&str, f64)] = match body.shape {
        None => return Value::Nil,
        Some(Shape::Mesh(_)) => return Value::Text(OF_MODEL.as_bytes()),
        Some(Shape::Sphere { radius }) => &[("radius", radius)],
        Some(Shape::Capsule { radius, height }) => &[("radius", radius), ("h", height)],
        Some(Shape::Box { half }) => &[("w", 2.0 * half.x), ("h", 2.0 * half.y), ("d", 2.0 * half.z)],
    };
    let table = lua.new_record(6);
    let offset = ["x", "y", "z"].into_iter().zip(body.shape_offset.to_array());
    sizes.iter().copied().chain(offset).for_each(|(name, number)| lua.set(table, name, number));
    Value::Table(table)
}
