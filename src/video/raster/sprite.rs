//! Sprites and tiles that keep their size.

use fearless_simd::{prelude::*, u16x16};

use super::art::Art;
use super::canvas::{Canvas, LANES, STRIDE, lanes_between, vectors_across};
use super::cover::{Cover, block};
use super::forms::{Opacity, Row, Strips};
use super::ink::{Ink, added, lane_mask, load, over, update};
use super::wide::prefetch;
use crate::video::color::ONE;
use crate::video::command::{Bounds, Command, Shape, TextureId};
use crate::video::{Blend, Orientation, Paint};

/// Tall pictures are drawn this many rows at a time, so that neighbouring strips find their cache lines still there.
const BAND: usize = 64;

/// A store that misses the cache holds up every later one. So an opaque tile asks for the pixels this far to its right,
/// where its neighbours will go.
const PREFETCH_LEAD: usize = 3 * LANES;

/// A plain copy of one strip, or part of one. Tiles and small sprites are these, and are so quick to draw that the
/// set-up of [`draw`] would take as long again.
#[derive(Clone, Copy)]
pub struct Piece {
    texture: TextureId,
    orientation: Orientation,
    offset: [u16; 2],
    is_keyed: bool,
}

impl Piece {
    #[inline(always)]
    pub fn of(command: &Command) -> Option<Self> {
        let Shape::Sprite { texture, orientation, offset, opacity } = command.shape else { return None };
        let fits = usize::from(offset[0]) + command.bounds.width() <= LANES;
        let is_copy = (command.paint == Paint::PLAIN) & (opacity != Opacity::Translucent);
        (fits & is_copy).then_some(Self { texture, orientation, offset, is_keyed: opacity == Opacity::Keyed })
    }
}

/// Draws the commands at the start that are pieces, and returns how many that is.
#[inline(always)]
pub fn copy_run<S: Simd>(simd: S, canvas: &mut Canvas, art: &Art, commands: &[Command]) -> usize {
    simd.vectorize(
        #[inline(always)]
        || {
            for (drawn, command) in commands.iter().enumerate() {
                let (Some(piece), bounds) = (Piece::of(command), command.bounds) else { return drawn };
                let strips = art.texture(piece.texture).strips(piece.orientation);
                let rows = &strips.colors[piece.offset[1].into()..][..bounds.height()];
                let (key, skipped) = (piece.is_keyed.then_some(strips.key), piece.offset[0]);
                let (x, y) = (i32::from(bounds.left) - i32::from(skipped), usize::from(bounds.top));
                match (<&[Row; LANES]>::try_from(rows), bounds.width()) {
                    (Ok(rows), LANES) => {
                        let screen = canvas.from(x, y).as_chunks_mut::<STRIDE>().0.first_chunk_mut::<LANES>();
                        let screen = screen.expect("it is on the screen");
                        if key.is_none() {
                            screen.iter().for_each(|row| prefetch(&row[PREFETCH_LEAD]));
                        }
                        copy(simd, screen.iter_mut().map(|row| &mut row.as_chunks_mut().0[0]), rows, key, u16::MAX);
                    }
                    _ => copy(
                        simd,
                        canvas.column(x, y),
                        rows,
                        key,
                        lanes_between(x, bounds.left.into(), bounds.right.into()),
                    ),
                }
            }
            commands.len()
        },
    )
}

#[inline(always)]
pub fn draw<S: Simd>(simd: S, canvas: &mut Canvas, bounds: Bounds, strips: &Strips, offset: [u16; 2], paint: Paint) {
    let [u, v] = offset.map(usize::from);
    for band in (0..bounds.height()).step_by(BAND) {
        let (first, last) = (v + band, v + bounds.height().min(band + BAND));
        for (strip, (x, lanes)) in (u / LANES..).zip(vectors_across(bounds, u % LANES)) {
            let start = strip * usize::from(strips.height);
            if paint == Paint::PLAIN && strips.opacity == Opacity::Opaque {
                let screen = canvas.column(x, usize::from(bounds.top) + band);
                copy(simd, screen, &strips.colors[start + first..start + last], None, lanes);
                continue;
            }
            let used = &strips.transparency.used_rows[strip];
            let (first, last) = (first.max(used.start.into()), last.min(used.end.into()));
            if first >= last {
                continue;
            }
            let screen = canvas.column(x, usize::from(bounds.top) + first - v);
            let rows = start + first..start + last;
            if paint == Paint::PLAIN && strips.opacity == Opacity::Keyed {
                copy(simd, screen, &strips.colors[rows], Some(strips.key), lanes);
            } else {
                simd.vectorize(
                    #[inline(always)]
                    || blend(simd, screen, strips, rows, lanes, paint),
                );
            }
        }
    }
}

#[inline(always)]
fn copy<'a, S: Simd>(
    simd: S,
    screen: impl Iterator<Item = &'a mut [u16; LANES]>,
    colors: &[Row],
    key: Option<u16>,
    lanes: u16,
) {
    let (rows, inside) = (screen.zip(colors), lane_mask(simd, lanes));
    if let (Some(key), u16::MAX) = (key, lanes) {
        for (pixels, Row(colors)) in rows {
            let colors = load(simd, colors);
            colors.simd_eq(key).select(load(simd, pixels), colors).store_array(pixels);
        }
    } else if let Some(key) = key {
        for (pixels, Row(colors)) in rows {
            let colors = load(simd, colors);
            (colors.simd_eq(key) | !inside).select(load(simd, pixels), colors).store_array(pixels);
        }
    } else if lanes == u16::MAX {
        for (pixels, Row(colors)) in rows {
            load(simd, colors).store_array(pixels);
        }
    } else {
        for (pixels, Row(colors)) in rows {
            inside.select(load(simd, colors), load(simd, pixels)).store_array(pixels);
        }
    }
}

#[inline(always)]
fn blend<'a, S: Simd>(
    simd: S,
    screen: impl Iterator<Item = &'a mut [u16; LANES]>,
    strips: &Strips,
    rows: std::ops::Range<usize>,
    lanes: u16,
    paint: Paint,
) {
    let (inside, one) = (lane_mask(simd, lanes), u16x16::splat(simd, ONE));
    let colors = screen.zip(&strips.colors[rows.clone()]);
    if strips.opacity != Opacity::Translucent {
        for ((pixels, Row(colors)), &mask) in colors.zip(&strips.transparency.masks[rows]) {
            let (ink, old) = (Ink::new(load(simd, colors), one).painted(paint), load(simd, pixels));
            lane_mask(simd, mask & lanes).select(ink.blended(old, paint.blend), old).store_array(pixels);
        }
        return;
    }
    // A clear texel changes nothing, so one stands in for each that is outside the bounds.
    let (outside, keeps_colors) = (!inside.to_vector().cast_unsigned(), paint.keeps_colors());
    if keeps_colors && paint.blend == Blend::Add {
        for (pixels, Row(colors)) in colors {
            added(load(simd, colors) & !outside, load(simd, pixels)).store_array(pixels);
        }
        return;
    }
    let texels = colors.zip(&strips.transparency.transparencies[rows]);
    if keeps_colors && paint.blend == Blend::Alpha {
        let least_transparency = one & outside;
        for ((pixels, Row(colors)), Row(transparency)) in texels {
            let transparency = load(simd, transparency).max(least_transparency);
            over(load(simd, colors) & !outside, transparency, load(simd, pixels)).store_array(pixels);
        }
        return;
    }
    for ((pixels, Row(colors)), Row(transparency)) in texels {
        let ink = Ink::new(load(simd, colors), one - load(simd, transparency)).painted(paint);
        let old = load(simd, pixels);
        inside.select(ink.blended(old, paint.blend), old).store_array(pixels);
    }
}

/// Draws an opaque or keyed picture wherever nothing has been drawn yet.
#[inline(always)]
pub fn draw_uncovered<S: Simd>(
    simd: S,
    canvas: &mut Canvas,
    cover: &mut Cover,
    bounds: Bounds,
    strips: &Strips,
    offset: [u16; 2],
    paint: Paint,
) {
    let [u, v] = offset.map(usize::from);
    for (strip, (x, lanes)) in (u / LANES..).zip(vectors_across(bounds, u % LANES)) {
        for band in (0..bounds.height()).step_by(LANES) {
            let (y, start) = (usize::from(bounds.top) + band, strip * usize::from(strips.height) + v + band);
            let masks = u16x16::from_slice(simd, &strips.transparency.masks[start..start + LANES]);
            cover.claim(
                x,
                y,
                masks & block(simd, lanes, bounds.height() - band),
                #[inline(always)]
                |row, gained| {
                    let mut colors = load(simd, &strips.colors[start + row].0);
                    if paint != Paint::PLAIN {
                        colors = Ink::new(colors, u16x16::splat(simd, ONE)).painted(paint).color();
                    }
                    update(simd, canvas.vector(x, y + row), lane_mask(simd, gained), |_| colors);
                },
            );
        }
    }
}
