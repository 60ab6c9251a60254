//! Things placed freely on a map, and the collision shapes of tiles.

use glam::DVec2;

use super::Cell;
use crate::value::{self, Properties};

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Outline {
    #[default]
    Box,
    Ellipse,
    Point,
    /// The points of these two are where they show: moved, turned and projected already.
    Polygon(Vec<DVec2>),
    Polyline(Vec<DVec2>),
}

impl Outline {
    pub fn name(&self) -> &'static str {
        match self {
            Self::Box => "box",
            Self::Ellipse => "ellipse",
            Self::Point => "point",
            Self::Polygon(_) => "polygon",
            Self::Polyline(_) => "polyline",
        }
    }

    pub fn points(&self) -> &[DVec2] {
        match self {
            Self::Polygon(points) | Self::Polyline(points) => points,
            _ => &[],
        }
    }
}

/// Whatever corner its editor measures from, here it is a box of `size` about `center`, turned by `angle`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Object {
    pub id: u32,
    pub name: String,
    pub class: String,
    /// In the pixels of its layer, or of its tile.
    pub center: DVec2,
    pub size: DVec2,
    /// Radians clockwise.
    pub angle: f64,
    pub outline: Outline,
    /// Stretched over the box.
    pub tile: Option<Cell>,
    pub visible: bool,
    pub alpha: f64,
    pub properties: Properties,
    /// An entity stands for it, so it is neither drawn nor solid.
    pub is_spawned: bool,
}

impl Object {
    pub fn is_drawn(&self) -> bool {
        self.tile.is_some() && self.visible && !self.is_spawned
    }

    pub fn moved(mut self, by: DVec2) -> Self {
        self.center += by;
        if let Outline::Polygon(points) | Outline::Polyline(points) = &mut self.outline {
            points.iter_mut().for_each(|point| *point += by);
        }
        self
    }

    pub fn is_valid(&self) -> bool {
        let near = |point: &DVec2| point.abs().cmple(DVec2::splat(1e9)).all();
        [self.center, self.size].iter().chain(self.outline.points()).all(near) && self.angle.is_finite()
    }

    pub fn ram_bytes(&self) -> usize {
        96 + self.name.len() + self.class.len() + self.outline.points().len() * 16 + value::ram_bytes(&self.properties)
    }
}
