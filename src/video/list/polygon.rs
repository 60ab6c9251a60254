//! Records triangles.

use super::DisplayList;
use crate::video::command::{Bounds, Command, Shape, TextureId};
use crate::video::setup::Setup;
use crate::video::triangle::Shading;
use crate::video::{Blend, Color, Corner, Paint, Rect, Surface};

/// Takes the triangles of one call, which become one command.
pub struct TriangleRun<'a> {
    pub list: &'a mut DisplayList,
    surface: Surface<'a>,
    setup: Setup,
    has_begun: bool,
}

impl DisplayList {
    /// In screen pixels.
    pub fn clip(&self) -> Rect {
        self.clip
    }

    /// The camera does not move them.
    pub fn triangles<'a>(&'a mut self, surface: Surface<'a>) -> TriangleRun<'a> {
        let setup = Setup { finish: surface.finish, texture_size: surface.texture_size(), clip: self.clip };
        TriangleRun { list: self, surface, setup, has_begun: false }
    }

    pub fn triangle(&mut self, corners: [Corner; 3], surface: &Surface) {
        self.triangles(*surface).add(corners);
    }

    /// Readies the depth buffer for a surface, and returns the index of its shading.
    /// `None` if the list holds too many images.
    pub(super) fn begin_surface(&mut self, surface: &Surface) -> Option<u32> {
        let texture: Option<TextureId> = match surface.image {
            Some((image, frame)) => Some(self.hold(image, frame)?),
            None => None,
        };
        let Surface { finish, .. } = *surface;
        if finish.tests_depth && !std::mem::replace(&mut self.has_depth, true) {
            self.push(self.screen, Paint::PLAIN, Some(Shape::ClearDepth));
        }
        let is_translucent = surface.is_translucent();
        let shading = Shading {
            texture,
            filter: finish.filter,
            is_cutout: finish.is_cutout,
            tests_depth: finish.tests_depth,
            dithers: finish.optics.dithers,
            // What is added to the screen or multiplies it fades away in fog, and does not take its colour.
            fog_color: if finish.paint.blend == Blend::Alpha { finish.optics.fog_color } else { Color::BLACK },
            is_translucent,
            is_sorted: finish.optics.sorts && finish.tests_depth && is_translucent,
            is_backdrop: false,
        };
        if self.shadings.last() != Some(&shading) {
            self.shadings.push(shading);
        }
        Some(self.shadings.len() as u32 - 1)
    }
}

impl TriangleRun<'_> {
    pub fn add(&mut self, corners: [Corner; 3]) {
        let (list, paint) = (&mut *self.list, self.surface.finish.paint);
        if list.is_overfull() {
            return;
        }
        let first = list.triangles.all.len();
        list.corners_clipped += self.setup.add(corners, &mut list.triangles);
        for index in first..list.triangles.all.len() {
            let visible = list.triangles.all[index].pixels().intersection(list.clip);
            match list.commands.last_mut().filter(|_| self.has_begun) {
                Some(Command { bounds, shape: Shape::Triangles { range: [_, end], .. }, .. }) => {
                    (*bounds, *end) = (Bounds::new(bounds.rect().union(visible)), index as u32 + 1);
                    list.primitives += 1;
                    list.covered += visible.area();
                }
                _ => {
                    let range = [index as u32, index as u32 + 1];
                    let shape = list.begin_surface(&self.surface).map(|shading| Shape::Triangles { range, shading });
                    list.push(visible, paint, shape);
                    self.has_begun = !list.is_overfull();
                }
            }
        }
    }

    /// In order round it.
    pub fn add_quad(&mut self, [a, b, c, d]: [Corner; 4]) {
        self.add([a, b, c]);
        self.add([a, c, d]);
    }
}
