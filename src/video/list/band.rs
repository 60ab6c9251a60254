//! Cuts a display list into bands, for threads.

use std::ops::Range;

use super::DisplayList;
use crate::video::command::{Command, Shape};

/// Below this many blended pixels, handing a frame to other threads takes longer than it saves.
const HEAVY_PIXELS: u64 = 3_000_000;

/// A triangle's pixel takes about this many times as long as a blended one.
const TRIANGLE_COST: u64 = 16;

impl DisplayList {
    /// Whether threads would draw it sooner. Opaque sprites do not count: most of them are never drawn.
    pub(in crate::video) fn is_heavy(&self) -> bool {
        let cost = |command: &Command| match command.shape {
            Shape::Triangles { .. } => 0,
            _ if command.is_opaque() => 0,
            _ => command.bounds.rect().area(),
        };
        self.commands.iter().map(cost).sum::<u64>() + TRIANGLE_COST * self.triangles.covered >= HEAVY_PIXELS
    }

    /// Has no commands, but all that the commands of `whole` name, apart from its meshes.
    pub(in crate::video) fn copy_tables_of(&mut self, whole: &Self) {
        (self.screen, self.covered) = (whole.screen, whole.covered);
        self.affine_maps.clone_from(&whole.affine_maps);
        self.triangles.copy(&whole.triangles);
        self.shadings.clone_from(&whole.shadings);
        self.lights.clone_from(&whole.lights);
        self.shadows.clone_from(&whole.shadows);
        self.palettes.copy(&whole.palettes);
        self.images.copy(&whole.images);
        self.fonts.copy(&whole.fonts);
        self.commands.clear();
    }

    /// Becomes a list that draws what `whole` draws on some rows, and nothing else.
    pub(in crate::video) fn copy_rows_of(&mut self, whole: &Self, rows: Range<u16>) {
        self.copy_tables_of(whole);
        for &(mut command) in &whole.commands {
            let bounds = &mut command.bounds;
            let cut = rows.start.saturating_sub(bounds.top);
            (bounds.top, bounds.bottom) = (bounds.top + cut, bounds.bottom.min(rows.end));
            if bounds.top >= bounds.bottom {
                continue;
            }
            match &mut command.shape {
                Shape::Sprite { offset, .. } | Shape::Glyph { offset, .. } => offset[1] += cut,
                Shape::Affine { index, .. } => {
                    let map = &mut self.affine_maps[*index as usize];
                    map.origin += map.down.as_i64vec2() * i64::from(cut);
                }
                _ => {}
            }
            self.commands.push(command);
        }
    }
}
