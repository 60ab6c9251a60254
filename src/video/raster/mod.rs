//! Draws a display list with SIMD, 16 pixels at a time.
//!
//! Each kernel is written once, generic over the instruction set, which is picked for each frame outside all loops.
//! Commands are drawn back to front, except that a long run of opaque ones is drawn front to back through a one-bit
//! mask, which skips what would be painted over.

mod canvas;
mod cover;
mod forms;
mod glyph;
mod ink;
mod shape;
mod sprite;
mod warped;

use fearless_simd::{Level, Simd, dispatch};

use self::canvas::Canvas;
use self::cover::Cover;
pub use self::forms::FastForms;
use self::forms::Opacity;
use self::glyph::GlyphCache;
use super::command::{Bounds, Command, Shape};
use super::{Color, DisplayList, Frame, Paint, reference};

/// A run is drawn front to back once it covers the screen this many times. Below that the mask costs more than it saves.
const MASKED_OVERDRAW: usize = 4;

/// Holds the frame, and caches that never change what it shows.
pub struct Rasterizer {
    /// `None` for the plain reference.
    level: Option<Level>,
    canvas: Canvas,
    cover: Cover,
    glyphs: GlyphCache,
}

impl Rasterizer {
    /// Uses the best instruction set of this processor.
    pub fn new() -> Self {
        Self::with_level(Some(Level::new()))
    }

    pub(super) fn with_level(level: Option<Level>) -> Self {
        Self { level, canvas: Canvas::new(), cover: Cover::new(), glyphs: GlyphCache::default() }
    }

    pub fn draw(&mut self, list: &DisplayList) -> Frame<'_> {
        match self.level {
            Some(level) => {
                dispatch!(level, simd => self.draw_list(simd, list));
                self.canvas.finish(list.screen());
            }
            None => self.canvas.replace(list.screen(), &reference::draw(list)),
        }
        self.frame()
    }

    /// What was last drawn.
    pub fn frame(&self) -> Frame<'_> {
        self.canvas.frame()
    }

    #[inline(always)]
    fn draw_list<S: Simd>(&mut self, simd: S, list: &DisplayList) {
        let screen = Bounds::new(list.screen());
        let fills_screen = |command: &Command| {
            command.bounds == screen && command.paint.hides() && matches!(command.shape, Shape::Fill(_))
        };
        if !list.commands.first().is_some_and(fills_screen) {
            shape::fill(simd, &mut self.canvas, screen, Color::BLACK, Paint::PLAIN);
        }
        let worth_a_mask = MASKED_OVERDRAW * screen.width() * screen.height();
        let mut rest = list.commands.as_slice();
        while !rest.is_empty() {
            let (opaque, pixels) = match list.covered_pixels() >= worth_a_mask as u64 {
                true => opaque_run(list, rest),
                false => (rest.len(), 0),
            };
            let run;
            (run, rest) = rest.split_at(opaque.max(1));
            if pixels >= worth_a_mask {
                self.draw_front_to_back(simd, list, run);
            } else {
                self.draw_back_to_front(simd, list, run);
            }
        }
    }

    #[inline(always)]
    fn draw_back_to_front<S: Simd>(&mut self, simd: S, list: &DisplayList, commands: &[Command]) {
        let canvas = &mut self.canvas;
        for &Command { bounds, paint, ref shape } in commands {
            match *shape {
                Shape::Sprite { texture, orientation, offset } => {
                    sprite::draw(simd, canvas, bounds, list.texture(texture).strips(orientation), offset, paint);
                }
                Shape::Glyph { glyph, offset, color } => {
                    let bitmap = self.glyphs.get(list.fonts.get(glyph.font), glyph);
                    glyph::draw(simd, canvas, bounds, bitmap, offset, color, paint);
                }
                Shape::Fill(color) => shape::fill(simd, canvas, bounds, color, paint),
                Shape::Ring { center, radius, hole, color } => {
                    shape::ring(simd, canvas, bounds, center, [radius, hole], color, paint);
                }
                Shape::Line { from, to, color } => shape::line(simd, canvas, bounds, [from, to], color, paint),
                Shape::Warped(index) => {
                    let warp = &list.warps[index as usize];
                    warped::draw(simd, canvas, None, bounds, warp, list.texture(warp.texture).texels(), paint);
                }
            }
        }
    }

    #[inline(always)]
    fn draw_front_to_back<S: Simd>(&mut self, simd: S, list: &DisplayList, commands: &[Command]) {
        let (canvas, cover) = (&mut self.canvas, &mut self.cover);
        cover.clear();
        for &Command { bounds, paint, ref shape } in commands.iter().rev() {
            match *shape {
                Shape::Sprite { texture, orientation, offset } => {
                    let strips = list.texture(texture).strips(orientation);
                    sprite::draw_uncovered(simd, canvas, cover, bounds, strips, offset, paint);
                }
                Shape::Fill(color) => shape::fill_uncovered(simd, canvas, cover, bounds, color, paint),
                Shape::Warped(index) => {
                    let warp = &list.warps[index as usize];
                    warped::draw(simd, canvas, Some(cover), bounds, warp, list.texture(warp.texture).texels(), paint);
                }
                _ => unreachable!("only opaque commands are drawn front to back"),
            }
        }
    }
}

/// How many commands at the start draw only opaque pixels, and how many pixels their bounds hold.
#[inline]
fn opaque_run(list: &DisplayList, commands: &[Command]) -> (usize, usize) {
    let is_opaque = |command: &&Command| {
        let texture = match command.shape {
            Shape::Sprite { texture, .. } => texture,
            Shape::Warped(index) => list.warps[index as usize].texture,
            Shape::Fill(_) => return command.paint.hides(),
            _ => return false,
        };
        command.paint.hides() && list.texture(texture).opacity() != Opacity::Translucent
    };
    let areas = commands.iter().take_while(is_opaque).map(|command| command.bounds.width() * command.bounds.height());
    areas.fold((0, 0), |(count, pixels), area| (count + 1, pixels + area))
}
