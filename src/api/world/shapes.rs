//! The `shape` field: `{ radius = 4 }`, `{ w = 8, h = 12 }`, `{ points = { 0, 0, 8, 0, 0, 8 } }`, or a list of those.

use std::sync::Arc;

use glam::DVec2;

use crate::error::Result;
use crate::lua::{FromLua, Options, Stack, Table, Value, mismatch};
use crate::physics::{Body, Form, Shape, decompose};

const MAX_SHAPES: usize = 32;
const MAX_POINTS: i64 = 32;
const WORK_PER_POINT: usize = 64;

pub fn read(lua: &Stack, value: Value) -> Result<Option<Arc<[Shape]>>> {
    let mut shapes = Vec::new();
    let mut add = |value| -> Result<()> {
        let table = Table::from_lua(value).map_err(|problem| format!("a shape {problem}"))?;
        lua.read_options(Some(table), |options| read_one(lua, options, &mut shapes))?;
        if shapes.len() > MAX_SHAPES {
            return Err(format!("an entity can have {MAX_SHAPES} shapes, and a polygon may be cut into several").into());
        }
        Ok(())
    };
    match value {
        Value::Nil | Value::Bool(false) => return Ok(None),
        Value::Table(list) if lua.length(list) > 0 => {
            (1..=lua.length(list)).try_for_each(|index| add(lua.get(list, index)))?
        }
        _ => add(value)?,
    }
    Ok(Some(shapes.into()))
}

/// The convex pieces of a polygon, from its x and y in turn.
fn read_polygon(lua: &Stack, list: Table) -> Result<Vec<Form>> {
    let count = lua.length(list) / 2;
    if lua.length(list) % 2 == 1 || !(2..=MAX_POINTS).contains(&count) {
        return Err(
            format!("points must be the x and y of 2 to {MAX_POINTS} corners, as in {{ 0, 0, 8, 0, 0, 8 }}").into()
        );
    }
    lua.fuel().spend(count as usize, WORK_PER_POINT)?;
    let coordinate = |index: i64| {
        let value = lua.get(list, index);
        let number = f64::from_lua(value).ok().filter(|number| number.abs() <= Body::MAX_SPEED);
        number.ok_or_else(|| {
            format!("points[{index}] {}", mismatch(&format!("a number within {} of 0", Body::MAX_SPEED), value))
        })
    };
    let point = |corner: i64| Ok(DVec2::new(coordinate(2 * corner - 1)?, coordinate(2 * corner)?));
    let points = (1..=count).map(point).collect::<Result<Vec<_>>>()?;
    let pieces = decompose(&points).into_iter().filter(|piece| piece.corners.len() > 1);
    let forms: Vec<Form> = pieces.map(|piece| Form::Polygon(piece.corners[..].into())).collect();
    if forms.is_empty() { Err("these points enclose nothing".into()) } else { Ok(forms) }
}

fn read_one(lua: &Stack, options: &mut Options, shapes: &mut Vec<Shape>) -> Result<()> {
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
    let points: Option<Table> = options.get("points")?;
    options.finish()?;
    match (sizes, points) {
        ((Some(radius), None, None), None) => shapes.push(Shape { form: Form::Circle { radius }, offset }),
        ((None, Some(w), Some(h)), None) => {
            shapes.push(Shape { form: Form::Box { half: DVec2::new(w, h) / 2.0, angle, upright }, offset });
        }
        ((None, None, None), Some(_)) if angle != 0.0 || upright => {
            return Err("only a box takes angle and upright".into());
        }
        ((None, None, None), Some(points)) => {
            shapes.extend(read_polygon(lua, points)?.into_iter().map(|form| Shape { form, offset }))
        }
        _ => return Err("a shape has a radius, or else both w and h, or else points".into()),
    }
    Ok(())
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
            Form::Polygon(ref corners) => {
                let points = lua.new_table();
                for (index, coordinate) in (1_i64..).zip(corners.iter().flat_map(|corner| corner.to_array())) {
                    lua.set(points, index, coordinate);
                }
                lua.set(table, "points", points);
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
