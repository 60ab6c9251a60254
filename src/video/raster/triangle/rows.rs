//! Cuts a large triangle into spans, each of one row and one level of mipmap.

use std::ops::Range;

use glam::IVec2;

use crate::video::Rect;
use crate::video::mapping::Footprint;
use crate::video::triangle::{Plane, SUBPIXEL_BITS, Triangle};

/// Pixels side by side, all inside a triangle.
pub struct Span {
    pub y: i32,
    pub columns: Range<i32>,
    pub level: u32,
}

/// How a triangle's mipmap is chosen.
pub enum Levels {
    Sole(u32),
    Varying(Footprint),
}

/// Where an edge crosses a row, with [`Self::FRACTION_BITS`]. On the left it is negated.
#[derive(Clone, Copy)]
struct Crossing {
    column: i64,
    /// For each row down.
    step: i64,
}

impl Crossing {
    const FRACTION_BITS: u32 = 32;

    /// More than the steps of a whole screen lose by rounding down. It is less than the least fraction that a true
    /// crossing has, so the whole part is always exact.
    const SLACK: i64 = 1 << 10;

    /// It leaves nothing out.
    const NONE: Self = Self { column: i64::MAX / 2, step: 0 };

    fn new(edge: Plane, y: i32) -> Self {
        let divided = |value: i32| (i64::from(value) << Self::FRACTION_BITS).div_euclid(edge.across.abs().into());
        Self { column: divided(edge.at(0, y)) + Self::SLACK, step: divided(edge.down) }
    }

    /// Gives the whole part, and moves down a row.
    #[inline(always)]
    fn next(&mut self) -> i32 {
        let whole = (self.column >> Self::FRACTION_BITS) as i32;
        self.column += self.step;
        whole
    }
}

/// Negative at the pixels that it leaves out.
fn edge(from: IVec2, to: IVec2) -> Plane {
    let along = to - from;
    let is_top_or_left = (along.y < 0) | ((along.y == 0) & (along.x > 0));
    let at_origin = along.as_i64vec2().perp_dot(((1 << SUBPIXEL_BITS) / 2 - from).as_i64vec2());
    // A step is a whole pixel, so the bits that are shifted out never change a sign.
    let origin = ((at_origin - i64::from(!is_top_or_left)) >> SUBPIXEL_BITS) as i32;
    Plane { origin, across: -along.y, down: along.x }
}

/// Yields the spans of a triangle, from the top.
pub struct Spans<'a> {
    triangle: &'a Triangle,
    levels: &'a Levels,
    /// The rows that have not been begun.
    area: Rect,
    lefts: [Crossing; 2],
    rights: [Crossing; 2],
    /// Of the row above those.
    rest: Range<i32>,
}

impl<'a> Spans<'a> {
    pub fn new(triangle: &'a Triangle, mut area: Rect, levels: &'a Levels) -> Self {
        let [a, b, c] = &triangle.vertices;
        let (mut lefts, mut rights) = ([Crossing::NONE; 2], [Crossing::NONE; 2]);
        for edge in [edge(a.at, b.at), edge(b.at, c.at), edge(c.at, a.at)] {
            match edge.across {
                1.. => lefts = [Crossing::new(edge, area.top), lefts[0]],
                ..0 => rights = [Crossing::new(edge, area.top), rights[0]],
                // A level edge is a side of the box, so it can leave out only a row that it runs through.
                0 => area.bottom -= i32::from(edge.at(0, area.bottom - 1) < 0),
            }
        }
        Self { triangle, levels, area, lefts, rights, rest: 0..0 }
    }
}

impl Iterator for Spans<'_> {
    type Item = Span;

    #[inline(always)]
    fn next(&mut self) -> Option<Span> {
        while self.rest.is_empty() {
            if self.area.top >= self.area.bottom {
                return None;
            }
            self.area.top += 1;
            let first = -self.lefts[0].next().min(self.lefts[1].next());
            let last = self.rights[0].next().min(self.rights[1].next());
            self.rest = first.max(self.area.left)..(last + 1).min(self.area.right);
        }
        let (y, start) = (self.area.top - 1, self.rest.start);
        let (level, end) = match self.levels {
            Levels::Sole(level) => (*level, self.rest.end),
            Levels::Varying(footprint) => stretch(footprint, self.triangle, y, &self.rest),
        };
        self.rest.start = end;
        Some(Span { y, columns: start..end, level })
    }
}

/// The level of mipmap at the start of some columns, and how far along them it holds.
#[inline(always)]
fn stretch(footprint: &Footprint, triangle: &Triangle, y: i32, columns: &Range<i32>) -> (u32, i32) {
    let mut patch = Footprint::patch(triangle, IVec2::new(columns.start, y));
    let level = footprint.level(patch);
    loop {
        patch = Rect { left: patch.right, right: patch.right + patch.width(), ..patch };
        if patch.left >= columns.end || footprint.level(patch) != level {
            return (level, patch.left.min(columns.end));
        }
    }
}
