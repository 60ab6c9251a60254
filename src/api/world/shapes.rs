//! The `shape` field: `{ radius = 4 }`, `{ w = 8, h = 12 }`, or a list of those.

use std::sync::Arc;

use glam::DVec2;

use crate::error::Result;
use crate::lua::{FromLua, Options, Stack, Table, Value, mismatch};
use crate::physics::{Body, Form, Shape};

const MAX_SHAPES: i64 = 32;

pub fn read(lua: &Stack, value: Value) -> Result<Option<Arc<[Shape]>>> {
    let one = |value| {
        lua.read_options(Some(Table::from_lua(value).map_err(|problem| format!("a shape {problem}"))?), read_one)
    };
    match value {
        Value::Nil | Value::Bool(false) => Ok(None),
        Value::Table(list) if lua.length(list) > MAX_SHAPES => {
            Err(format!("an entity can have {MAX_SHAPES} shapes").into())
        }
        Value::Table(list) if lua.length(list) > 0 => {
            (1..=lua.length(list)).map(|index| one(lua.get(list, index))).collect::<Result<_>>().map(Some)
        }
        _ => Ok(Some([one(value)?].into())),
    }
}

fn read_one(options: &mut Options) -> Result<Shape> {
    let mut number = |name, min: f64| -> Result<Option<f64>> {
        match options.get::<f64>(name)? {
            Some(number) if !(min..=Body::MAX_SPEED).contains(&number) => {
                Err(format!("{name} {}", mismatch(&format!("from {min} to {}", Body::MAX_SPEED), Value::Float(number)))
                    .into())
            }
            number => Ok(number),
        }
    };
    let sizes = (number("radius", Shape::MIN_SIZE)?, number("w", Shape::MIN_SIZE)?, number("h", Shape::MIN_SIZE)?);
    let mut signed = |name| number(name, -Body::MAX_SPEED).map(Option::unwrap_or_default);
    let offset = DVec2::new(signed("x")?, signed("y")?);
    let angle = signed("angle")?;
    let upright = options.get("upright")?.unwrap_or(false);
    options.finish()?;
    match sizes {
        (Some(radius), None, None) => Ok(Shape { form: Form::Circle { radius }, offset }),
        (None, Some(w), Some(h)) => {
            Ok(Shape { form: Form::Box { half: DVec2::new(w, h) / 2.0, angle, upright }, offset })
        }
        _ => Err("a shape has a radius, or else both w and h".into()),
    }
}

/// A copy, which `read` takes back.
pub fn describe<'f>(lua: &Stack<'f>, shapes: &[Shape]) -> Table<'f> {
    let one = |shape: &Shape| {
        let table = lua.new_table();
        lua.set(table, "x", shape.offset.x);
        lua.set(table, "y", shape.offset.y);
        match shape.form {
            Form::Circle { radius } => lua.set(table, "radius", radius),
            Form::Box { half, angle, upright } => {
                lua.set(table, "w", half.x * 2.0);
                lua.set(table, "h", half.y * 2.0);
                lua.set(table, "angle", angle);
                lua.set(table, "upright", upright);
            }
        }
        table
    };
    if let [only] = shapes {
        return one(only);
    }
    let list = lua.new_table();
    (1..).zip(shapes).for_each(|(index, shape)| lua.set(list, index, one(shape)));
    list
}
