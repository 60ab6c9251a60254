//! Draws a display list with SIMD.
//!
//! Each kernel is written once, generic over the instruction set, which is picked for each frame outside all loops.
//! Commands are drawn back to front, except that a long run of opaque ones is drawn front to back through a one-bit
//! mask, which skips what would be painted over.

mod affine;
mod art;
mod canvas;
mod cover;
mod forms;
mod glyph;
mod ink;
mod lighting;
mod offscreen;
mod order;
mod shape;
mod sprite;
mod triangle;
mod wide;
mod workers;

use std::ops::Range;

use fearless_simd::{Level, Simd, dispatch};

use self::art::Art;
use self::canvas::Canvas;
use self::cover::Cover;
pub use self::forms::{FastForms, Opacity};
use self::glyph::GlyphCache;
use self::order::{Batches, deep_opaque_run, paved_rows};
use self::sprite::Piece;
use self::workers::Workers;
use super::command::{Bounds, Command, Shape};
use super::transform::Transformer;
use super::{Color, DisplayList, Frame, Paint, reference};

/// A run is drawn front to back once it covers the screen this many times.
/// Below that the mask costs more than it saves.
const MASKED_OVERDRAW: usize = 4;

/// Holds the frame, and caches that never change what it shows.
pub struct Rasterizer {
    /// `None` for the plain reference.
    level: Option<Level>,
    canvas: Canvas,
    cover: Cover,
    art: Art,
    glyphs: GlyphCache,
    triangles: triangle::Workspace,
    /// `None` until the first frame, and during each.
    transformer: Option<Box<Transformer>>,
    workers: Option<Box<Workers>>,
}

impl Rasterizer {
    /// Uses the best instruction set of this processor.
    pub fn new() -> Self {
        Self::with_level(Some(Level::new()))
    }

    /// `None` if this processor has no instruction set of that name.
    #[cfg(target_arch = "x86_64")]
    pub fn held_to(instruction_set: &str) -> Option<Self> {
        let level = match instruction_set {
            "sse2" => Level::Sse2(Level::new().as_sse2()?),
            "sse4.2" => Level::Sse4_2(Level::new().as_sse4_2()?),
            "avx2" => Level::Avx2(Level::new().as_avx2()?),
            _ => return None,
        };
        Some(Self::with_level(Some(level)))
    }

    /// Draws with `reference/`, which is far slower.
    pub fn plain() -> Self {
        Self::with_level(None)
    }

    pub(super) fn with_level(level: Option<Level>) -> Self {
        Self {
            level,
            canvas: Canvas::new(),
            cover: Cover::new(),
            art: Art::default(),
            glyphs: GlyphCache::new(),
            triangles: triangle::Workspace::default(),
            transformer: None,
            workers: None,
        }
    }

    /// Draws heavy frames on up to this many threads, the calling one included.
    pub fn set_threads(&mut self, threads: usize) {
        self.workers = self.level.and_then(|level| Workers::new(level, threads)).map(Box::new);
    }

    pub fn draw(&mut self, list: &DisplayList) -> Frame<'_> {
        let mut transformer = self.transformer.take().unwrap_or_else(|| Box::new(Transformer::new()));
        self.draw_expanded(transformer.expand(list, self.level));
        self.transformer = Some(transformer);
        self.frame()
    }

    fn draw_expanded(&mut self, list: &DisplayList) {
        let Some(level) = self.level else { return self.canvas.replace(list.screen(), &reference::draw(list)) };
        match self.workers.take_if(|_| list.is_heavy()) {
            Some(mut workers) => {
                workers.draw(level, list, self);
                self.workers = Some(workers);
            }
            None => self.draw_rows(level, list, 0..list.screen().height() as u16),
        }
        self.canvas.finish(list.screen());
    }

    /// Does the work of a frame a part at a time, so that each can be timed, and leaves no picture to speak of.
    /// `part_of` takes a command's index. `done` is told whose work has just been done, if it was anyone's.
    #[cfg(not(target_family = "wasm"))]
    pub fn draw_in_parts<P: PartialEq>(
        &mut self,
        list: &DisplayList,
        part_of: impl Fn(usize) -> P,
        mut done: impl FnMut(Option<P>),
    ) {
        let mut transformer = self.transformer.take().unwrap_or_else(|| Box::new(Transformer::new()));
        let (list, sources) = transformer.expand_telling(list, self.level, |mesh| done(Some(part_of(mesh))));
        let source_of = |command: usize| sources.get(command).copied().unwrap_or(command);
        let indices: Vec<usize> = (0..list.commands.len()).collect();
        let runs: Vec<&[usize]> =
            indices.chunk_by(|&one, &other| part_of(source_of(one)) == part_of(source_of(other))).collect();
        self.art.prepare(list);
        self.glyphs.begin_frame();
        done(None);
        for run in runs {
            dispatch!(Level::new(), simd => self.draw_batch(simd, list, &list.commands[run[0]..][..run.len()]));
            done(Some(part_of(source_of(run[0]))));
        }
        self.canvas.finish(list.screen());
        self.transformer = Some(transformer);
    }

    /// Starts from black with a picture on it. `place` is a whole multiple of that picture's size.
    #[cfg(any(feature = "desktop", target_family = "wasm"))]
    pub fn draw_over(&mut self, under: Frame, place: super::Rect, list: &DisplayList) -> Frame<'_> {
        let width = under.width() as usize;
        let scale = place.width() as usize / width;
        for y in 0..list.screen().height() {
            let row = &mut self.canvas.from(0, y as usize)[..list.screen().width() as usize];
            row.fill(Color::BLACK.0);
            if (place.top..place.bottom).contains(&y) {
                let source = &under.rgb565()[(y - place.top) as usize / scale * width..][..width];
                for (run, &pixel) in row[place.left as usize..].chunks_mut(scale).zip(source) {
                    run.fill(pixel);
                }
            }
        }
        self.art.prepare(list);
        self.glyphs.begin_frame();
        dispatch!(Level::new(), simd => self.draw_batch(simd, list, &list.commands));
        self.canvas.finish(list.screen());
        self.frame()
    }

    /// The list's commands must all be within `rows`.
    fn draw_rows(&mut self, level: Level, list: &DisplayList, rows: Range<u16>) {
        let screen = Bounds { top: rows.start, bottom: rows.end, ..Bounds::new(list.screen()) };
        if !rows.is_empty() {
            dispatch!(level, simd => self.draw_list(simd, list, screen));
        }
    }

    /// What was last drawn.
    pub fn frame(&self) -> Frame<'_> {
        self.canvas.frame()
    }

    #[inline(always)]
    fn draw_list<S: Simd>(&mut self, simd: S, list: &DisplayList, screen: Bounds) {
        self.art.prepare(list);
        self.glyphs.begin_frame();
        let (background, mut rest) = match *list.commands.as_slice() {
            [Command { bounds, paint: Paint::PLAIN, shape: Shape::Fill(color) }, ref rest @ ..] if bounds == screen => {
                (color, rest)
            }
            ref all => (Color::BLACK, all),
        };
        // Rows are cleared just before they are first drawn on, while they are in the cache anyway.
        let mut bare = Bounds { top: paved_rows(rest, screen), ..screen };
        let mut clear_above = |canvas: &mut Canvas, row: u16| {
            let bottom = row.clamp(bare.top, bare.bottom);
            shape::fill(simd, canvas, Bounds { bottom, ..bare }, background, Paint::PLAIN);
            bare.top = bottom;
        };
        let worth_a_mask = MASKED_OVERDRAW * screen.width() * screen.height();
        loop {
            let deep = match list.covered_pixels() >= worth_a_mask as u64 {
                true => deep_opaque_run(rest, worth_a_mask),
                false => rest.len()..rest.len(),
            };
            for (batch, bottom) in Batches::new(&rest[..deep.start]) {
                clear_above(&mut self.canvas, bottom);
                self.draw_batch(simd, list, batch);
            }
            clear_above(&mut self.canvas, screen.bottom);
            if deep.is_empty() {
                return;
            }
            self.draw_front_to_back(simd, list, screen, &rest[deep.clone()]);
            rest = &rest[deep.end..];
        }
    }

    /// Not inlined, as it holds every kernel.
    #[inline(never)]
    fn draw_batch<S: Simd>(&mut self, simd: S, list: &DisplayList, commands: &[Command]) {
        simd.vectorize(
            #[inline(always)]
            || self.draw_back_to_front(simd, list, commands),
        );
    }

    #[inline(always)]
    fn draw_back_to_front<S: Simd>(&mut self, simd: S, list: &DisplayList, mut commands: &[Command]) {
        let (canvas, art) = (&mut self.canvas, &self.art);
        while let Some(&Command { bounds, paint, ref shape }) = commands.first() {
            if Piece::of(&commands[0]).is_some() {
                commands = &commands[sprite::copy_run(simd, canvas, art, commands)..];
                continue;
            }
            commands = &commands[1..];
            match *shape {
                Shape::Sprite { texture, orientation, offset, .. } => {
                    sprite::draw(simd, canvas, bounds, art.texture(texture).strips(orientation), offset, paint);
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
                Shape::Affine { index, .. } => {
                    let map = &list.affine_maps[index as usize];
                    affine::draw(simd, canvas, bounds, map, art.texture(map.texture).texels(), paint);
                }
                Shape::Triangles { range: [first, end], shading } => {
                    let (triangles, shading) =
                        (&list.triangles.all[first as usize..end as usize], list.shadings[shading as usize]);
                    let texture =
                        shading.texture.map(|texture| art.texture(texture).quads(shading.filter.has_mipmaps()));
                    let run = triangle::Run {
                        triangles,
                        mappings: &list.triangles.mappings,
                        shading,
                        texture,
                        paint,
                        bounds,
                    };
                    triangle::draw(simd, canvas, &mut self.triangles, &run);
                }
                Shape::Mesh(_) => unreachable!("meshes have become triangles"),
                Shape::ClearDepth => self.triangles.clear_depth(),
                Shape::Lighting { ambient, lights: [first, end] } => {
                    let lights = &list.lights[first as usize..end as usize];
                    lighting::draw(simd, canvas, bounds, ambient, lights, &list.shadows);
                }
            }
        }
    }

    #[inline(always)]
    fn draw_front_to_back<S: Simd>(&mut self, simd: S, list: &DisplayList, screen: Bounds, commands: &[Command]) {
        let (canvas, cover, art) = (&mut self.canvas, &mut self.cover, &self.art);
        cover.clear(screen);
        let mut pixels_since_survey = 0;
        for &Command { bounds, paint, ref shape } in commands.iter().rev() {
            if !cover.may_show(bounds) {
                continue;
            }
            match *shape {
                Shape::Sprite { texture, orientation, offset, .. } => {
                    let strips = art.texture(texture).strips(orientation);
                    sprite::draw_uncovered(simd, canvas, cover, bounds, strips, offset, paint);
                }
                Shape::Fill(color) => shape::fill_uncovered(simd, canvas, cover, bounds, color, paint),
                Shape::Affine { index, .. } => {
                    let map = &list.affine_maps[index as usize];
                    affine::draw_uncovered(simd, canvas, cover, bounds, map, art.texture(map.texture).texels(), paint);
                }
                _ => unreachable!("only opaque commands are drawn front to back"),
            }
            pixels_since_survey += bounds.width() * bounds.height();
            if pixels_since_survey >= screen.width() * screen.height() / 2 {
                pixels_since_survey = 0;
                if !cover.survey(simd) {
                    return;
                }
            }
        }
    }
}
