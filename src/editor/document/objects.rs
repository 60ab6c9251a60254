//! Edits of entities and other objects.

use glam::DVec2;

use super::{Edited, GONE, Place, State};
use crate::import::draft::gid;
use crate::map::{Cell, Grid, Object, Projection};

/// Where an object shows, in its layer's pixels.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pose {
    pub center: DVec2,
    pub size: DVec2,
    pub angle: f64,
}

impl Pose {
    pub fn of(object: &Object) -> Self {
        Self { center: object.center, size: object.size, angle: object.angle }
    }
}

pub enum Newcomer<'a> {
    /// An empty class makes a plain rectangle.
    Kind(&'a str),
    Tile(Cell),
    Point,
    /// It is to be given points.
    Bare,
}

/// From Tiled's coordinates for an object to pixels. On an isometric map they run along the diamonds.
fn to_pixels(grid: &Grid, point: DVec2) -> DVec2 {
    let (Projection::Isometric { rows }, cell) = (grid.projection, grid.cell.as_dvec2()) else { return point };
    DVec2::new((point.x - point.y) / cell.y + f64::from(rows), (point.x + point.y) / cell.y) * cell / 2.0
}

fn from_pixels(grid: &Grid, pixel: DVec2) -> DVec2 {
    let (Projection::Isometric { rows }, cell) = (grid.projection, grid.cell.as_dvec2()) else { return pixel };
    let halves = pixel / cell * 2.0 - DVec2::new(rows.into(), 0.0);
    DVec2::new(halves.y + halves.x, halves.y - halves.x) * cell.y / 2.0
}

impl State {
    pub fn add_object(
        &mut self,
        layer: &Place,
        grid: &Grid,
        newcomer: Newcomer,
        center: DVec2,
        size: DVec2,
    ) -> Edited<Place> {
        let (id, is_isometric) = (self.next_id(layer, true)?, matches!(grid.projection, Projection::Isometric { .. }));
        let objects = Some(self.unlocked(layer)?)
            .filter(|layer| layer.tag == "objectgroup")
            .ok_or("choose an object layer to place it on. Layer > New object layer makes one")?;
        let (index, object) = (objects.children.len(), objects.push(objects.fresh("object")));
        object.set_number("id", id);
        let (corner, size) = match newcomer {
            Newcomer::Kind(class) => {
                object.set_text("type", class);
                let size = if is_isometric { DVec2::splat(size.min_element().min(grid.cell.y.into())) } else { size };
                (from_pixels(grid, center) - size / 2.0, size)
            }
            Newcomer::Point => {
                object.set_form("point");
                (from_pixels(grid, center), DVec2::ZERO)
            }
            Newcomer::Bare => (from_pixels(grid, center), DVec2::ZERO),
            Newcomer::Tile(cell) => {
                object.set_number("gid", gid(cell).into());
                (from_pixels(grid, center + size * DVec2::new(if is_isometric { 0.0 } else { -0.5 }, 0.5)), size)
            }
        };
        for (name, number) in ["x", "y", "width", "height"].into_iter().zip([corner.x, corner.y, size.x, size.y]) {
            object.set_number(name, number);
        }
        Ok(layer.child(index))
    }

    /// Moves, turns and resizes about the centre, though Tiled does so about a corner.
    pub fn pose(&mut self, object: &Place, grid: &Grid, from: Pose, to: Pose) -> Edited {
        if from == to {
            return Ok(());
        }
        let item = self.unlocked(object)?;
        let origin = to_pixels(grid, DVec2::from(["x", "y"].map(|name| item.number(name).unwrap_or(0.0))));
        let growth = DVec2::select(from.size.cmpeq(DVec2::ZERO), DVec2::ONE, to.size / from.size);
        let to_center = DVec2::from_angle(-from.angle).rotate(from.center - origin) * growth;
        let origin = from_pixels(grid, to.center - DVec2::from_angle(to.angle).rotate(to_center));
        item.set_number("x", origin.x);
        item.set_number("y", origin.y);
        if to.angle != from.angle {
            item.set_number(
                "rotation",
                (item.number("rotation").unwrap_or(0.0) + (to.angle - from.angle).to_degrees()) % 360.0,
            );
        }
        for (axis, name) in ["width", "height"].into_iter().enumerate().filter(|_| to.size != from.size) {
            item.set_number(
                name,
                item.number(name).filter(|&side| side != 0.0).unwrap_or(from.size[axis]) * growth[axis],
            );
        }
        Ok(())
    }

    /// Makes an object a polygon or a polyline through some points of its layer.
    pub fn set_points(&mut self, object: &Place, grid: &Grid, is_closed: bool, points: &[DVec2]) -> Edited {
        let item = self.unlocked(object)?;
        let position = DVec2::from(["x", "y"].map(|name| item.number(name).unwrap_or(0.0)));
        let (origin, unturn) =
            (to_pixels(grid, position), DVec2::from_angle(-item.number("rotation").unwrap_or(0.0).to_radians()));
        let own = |&point: &DVec2| from_pixels(grid, origin + unturn.rotate(point - origin)) - position;
        item.set_points(is_closed, &points.iter().map(own).collect::<Vec<_>>());
        Ok(())
    }

    pub fn duplicate(&mut self, object: &Place) -> Edited<Place> {
        let (id, (layer, _)) = (self.next_id(object, true)?, object.parent().ok_or(GONE)?);
        let copy = self.item(object).ok_or(GONE)?.clone();
        let objects = self.unlocked(&layer)?;
        objects.push(copy).set_number("id", id);
        Ok(layer.child(objects.children.len() - 1))
    }
}
