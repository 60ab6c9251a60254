//! Sets triangles up for the rasterizer: clips them, and turns their floats into whole numbers.

use arrayvec::ArrayVec;
use glam::{DVec2, DVec3, DVec4, IVec2};

use super::color::{CHANNEL_MAX, ONE};
use super::mapping::Mapping;
use super::triangle::{NEARNESS_BITS, SUBPIXEL_BITS, Triangle, Vertex, pixels_around};
use super::{Corner, Finish, Rect, Wrap, cut, to_pixel};

/// Triangles are cut off this many pixels from the screen's top left, which keeps their sums within 32 bits.
pub const GUARD: f64 = 2048.0;

/// The most fog that a vertex holds, as a multiple of what hides all.
pub const THICKEST_FOG: f64 = 128.0;

/// Each of five planes can add a corner, and rounding a few more.
type Polygon = ArrayVec<Corner, 16>;

/// Triangles that have been set up.
#[derive(Clone, Debug, Default, Hash)]
pub struct Triangles {
    pub all: Vec<Triangle>,
    pub mappings: Vec<Mapping>,
    /// The sum of their boxes, as far as those show.
    pub covered: u64,
}

impl Triangles {
    /// `visible` is not empty.
    #[inline(always)]
    pub fn push(&mut self, triangle: Triangle, visible: Rect) {
        self.all.push(triangle);
        self.covered += (visible.end() - visible.origin()).element_product() as u64;
    }

    pub fn clear(&mut self) {
        self.all.clear();
        self.mappings.clear();
        self.covered = 0;
    }

    /// Like `clone_from`, but sure to keep its memory.
    pub fn copy(&mut self, other: &Self) {
        self.all.clone_from(&other.all);
        self.mappings.clone_from(&other.mappings);
        self.covered = other.covered;
    }
}

#[derive(Clone, Copy)]
pub struct Setup {
    pub finish: Finish,
    pub texture_size: Option<DVec2>,
    pub clip: Rect,
}

/// The texels at a triangle's corners, as its vertices hold them.
#[derive(Clone, Copy, Debug, Default)]
pub struct Texels {
    pub uv: [[u16; 2]; 3],
    pub fraction_bits: u8,
}

pub struct Facing {
    pub is_anticlockwise: bool,
    pub extent: [i16; 4],
    /// The part of that which is within the clip.
    pub visible: Rect,
}

impl Setup {
    /// Adds what shows of a triangle. One with a number that is not finite shows nothing. Returns how many corners it
    /// has tested against a plane, which is what clipping costs.
    pub fn add(&self, corners: [Corner; 3], out: &mut Triangles) -> usize {
        let is_finite = corners.iter().all(|corner| corner.position.is_finite() && corner.uv.is_finite());
        if !is_finite || self.texture_size.is_some_and(|size| size.min_element() == 0.0) || self.is_aside(&corners) {
            return 0;
        }
        let (lens, near) = (self.finish.optics.lens, self.finish.optics.near);
        let is_inside =
            |&Corner { position: DVec3 { x, y, z }, .. }| z >= near && x.abs().max(y.abs()) <= GUARD * lens.divisor(z);
        if corners.iter().all(is_inside) {
            self.add_piece(corners, &corners, out);
            return 0;
        }
        let (mut polygon, mut tested) = (Polygon::new(), corners.len());
        polygon.extend(corners);
        cut(&mut polygon, |corner| corner.position.z - near, crossing);
        for side in [DVec2::X, DVec2::NEG_X, DVec2::Y, DVec2::NEG_Y] {
            tested += polygon.len();
            cut(&mut polygon, |corner| lens.homogeneous(corner.position).dot(side.extend(GUARD)), crossing);
        }
        for pair in polygon.windows(2).skip(1) {
            self.add_piece([polygon[0], pair[0], pair[1]], &corners, out);
        }
        tested
    }

    /// Whether it is all past one side of the clip, as most of a sky is. A pixel more than covers the snapping.
    fn is_aside(&self, [a, b, c]: &[Corner; 3]) -> bool {
        let clip = self.clip.grown(1);
        let sides_passed = |corner: &Corner| {
            let (point, divisor) = (corner.position.truncate(), self.finish.optics.lens.divisor(corner.position.z));
            let (before, after) = (clip.origin().as_dvec2() * divisor, clip.end().as_dvec2() * divisor);
            point.cmplt(before).bitmask() | point.cmpgt(after).bitmask() << 2
        };
        sides_passed(a) & sides_passed(b) & sides_passed(c) != 0
    }

    /// `None` if a triangle covers no pixel's centre.
    #[inline(always)]
    pub fn facing(&self, points: [IVec2; 3]) -> Option<Facing> {
        let area = twice_area(points);
        let pixels @ Rect { left, top, right, bottom } = pixels_around(points);
        let (visible, extent) =
            (pixels.intersection(self.clip), [left as i16, top as i16, right as i16, bottom as i16]);
        (area != 0 && !visible.is_empty()).then_some(Facing { is_anticlockwise: area < 0, extent, visible })
    }

    /// `corners` are inside the guard band, and are all or a part of `whole`.
    fn add_piece(&self, mut corners: [Corner; 3], whole: &[Corner; 3], out: &mut Triangles) {
        let lens = self.finish.optics.lens;
        let mut points = corners.each_ref().map(|corner| snapped(lens.homogeneous(corner.position)));
        if twice_area(points).signum() == self.finish.cull.sign() {
            return;
        }
        let Some(Facing { is_anticlockwise, extent, visible }) = self.facing(points) else { return };
        if is_anticlockwise {
            corners.swap(1, 2);
            points.swap(1, 2);
        }

        let wrap = self.wrap_of(whole.map(|corner| corner.uv));
        let is_fog_lost = corners.iter().any(|corner| corner.fog.abs() > THICKEST_FOG)
            && corners.iter().any(|corner| corner.fog < 1.0)
            && corners.iter().any(|corner| corner.fog > 0.0);
        let texels = self.texels(corners.map(|corner| corner.uv), wrap).filter(|_| !is_fog_lost);
        let mapping = if texels.is_some() { None } else { self.mapping(whole, &corners, wrap) };
        let Texels { uv, fraction_bits } = texels.unwrap_or_default();

        let nearness = self.biased(corners.map(|corner| lens.nearness(corner.position.z)), points);
        let vertices = std::array::from_fn(|index| Vertex {
            at: points[index],
            nearness: (nearness[index] as u32).clamp(1, (1 << NEARNESS_BITS) - 1),
            uv: uv[index],
            color: factors(corners[index].color, self.rounds_colors()),
            fog: (corners[index].fog.clamp(-THICKEST_FOG, THICKEST_FOG) * f64::from(ONE)) as i16,
        });
        let repeats = wrap.map(|wrap| wrap == Wrap::Repeat);
        let triangle =
            Triangle { vertices, extent, repeats, fraction_bits, mapping: mapping.map(|_| out.mappings.len() as u32) };
        out.push(triangle, visible);
        out.mappings.extend(mapping);
    }

    /// Without a texture or a dither, a colour is first rounded to the screen's, so that it matches a rectangle of that
    /// colour.
    pub fn rounds_colors(&self) -> bool {
        self.texture_size.is_none() && !self.finish.optics.dithers
    }

    /// Never [`Wrap::AsNeeded`].
    #[inline(always)]
    pub fn wrap_of(&self, [a, b, c]: [DVec2; 3]) -> [Wrap; 2] {
        let size = self.texture_size.unwrap_or(DVec2::ONE);
        let reaches_out = a.min(b).min(c).cmplt(DVec2::ZERO).any() | a.max(b).max(c).cmpgt(size).any();
        let settled = |wrap| match wrap {
            Wrap::AsNeeded if reaches_out => Wrap::Repeat,
            Wrap::AsNeeded | Wrap::Mirror if !reaches_out => Wrap::Clamp,
            other => other,
        };
        [settled(self.finish.wrap[0]), settled(self.finish.wrap[1])]
    }

    /// `None` if vertices cannot hold them well.
    #[inline(always)]
    pub fn texels(&self, [a, b, c]: [DVec2; 3], wrap: [Wrap; 2]) -> Option<Texels> {
        let Some(size) = self.texture_size else { return Some(Texels::default()) };
        let least = a.min(b).min(c);
        let mut whole_repeats = DVec2::ZERO;
        for axis in 0..2 {
            match wrap[axis] {
                Wrap::Repeat => whole_repeats[axis] = floor(least[axis] / size[axis]) * size[axis],
                // Clipping may leave a corner a hair outside.
                Wrap::Clamp if least[axis] > -1.0 / 64.0 => {}
                _ => return None,
            }
        }
        let most = a.max(b).max(c);
        let greatest = (most - whole_repeats).max_element();
        if !((most - least).max_element() <= f64::from(self.finish.optics.widest_span)
            && greatest < f64::from(u16::MAX))
        {
            return None;
        }
        let fraction_bits = (greatest as u16 + 1).leading_zeros().min(8) as u8;
        let fixed = |uv: DVec2| {
            let DVec2 { x, y } = (uv - whole_repeats) * f64::from(1 << fraction_bits) + 0.5;
            [x as u16, y as u16]
        };
        Some(Texels { uv: [fixed(a), fixed(b), fixed(c)], fraction_bits })
    }

    fn mapping(&self, corners: &[Corner; 3], piece: &[Corner; 3], wrap: [Wrap; 2]) -> Option<Mapping> {
        let size = self.texture_size.unwrap_or(DVec2::INFINITY);
        let nearest = piece.iter().min_by(|a, b| a.position.z.total_cmp(&b.position.z))?.uv / size;
        let along = |axis: usize| {
            let sizes = DVec3::from(corners.map(|corner| corner.uv[axis] / size[axis]));
            // A float is finest near 0, so that is put near the eye.
            // Two repeats are also a whole one of a mirrored texture.
            if wrap[axis] == Wrap::Clamp { sizes } else { sizes - floor(nearest[axis] / 2.0) * 2.0 }
        };
        let positions = corners.map(|corner| self.finish.optics.lens.homogeneous(corner.position));
        Mapping::new(positions, [along(0), along(1)], corners.map(|corner| corner.fog).into(), wrap)
    }

    /// Each step of bias is more than snapping the corners can move a plane's depth: an eighth of a pixel along its
    /// slope.
    fn biased(&self, nearness: [f64; 3], points: [IVec2; 3]) -> [f64; 3] {
        if self.finish.depth_bias == 0 {
            return nearness;
        }
        let ([a, b, c], ab, ac) = (nearness, (points[1] - points[0]).as_dvec2(), (points[2] - points[0]).as_dvec2());
        let slopes = (ac * (b - a) - ab * (c - a)).abs() / ab.perp_dot(ac).abs();
        // The rest is for the rounding of the planes, which adds up over the screen.
        let step =
            (2.0 * slopes.element_sum()).min(a.min(b).min(c) / 16.0) + a.max(b).max(c) / f64::from(1 << 18) + 2.0;
        nearness.map(|nearness| nearness + step * f64::from(self.finish.depth_bias))
    }
}

/// Positive for points that go clockwise on the screen. Those of a vertex that is out of range give any number.
#[inline(always)]
pub fn twice_area([a, b, c]: [IVec2; 3]) -> i64 {
    b.wrapping_sub(a).as_i64vec2().perp_dot(c.wrapping_sub(a).as_i64vec2())
}

/// Without SSE 4.1, `f64::floor` is a call.
#[inline(always)]
fn floor(number: f64) -> f64 {
    let whole = number as i64 as f64;
    if number.abs() >= 1e15 {
        number
    } else if whole > number {
        whole - 1.0
    } else {
        whole
    }
}

/// Always from the inside out, so that two triangles cut the edge that they share at the same point.
fn crossing(from: (Corner, f64), to: (Corner, f64)) -> Corner {
    let ((inside, above), (outside, below)) = if from.1 >= 0.0 { (from, to) } else { (to, from) };
    inside.towards(outside, above / (above - below))
}

fn snapped(position: DVec3) -> IVec2 {
    let fine = position.truncate() / position.z * f64::from(1 << SUBPIXEL_BITS) + 0.5;
    let limit = IVec2::splat((GUARD as i32) << SUBPIXEL_BITS);
    IVec2::new(to_pixel(fine.x), to_pixel(fine.y)).clamp(-limit, limit)
}

fn factors(color: DVec4, is_rounded: bool) -> [u8; 4] {
    let mut shares = color.to_array();
    for (share, max) in shares.iter_mut().zip(CHANNEL_MAX).filter(|_| is_rounded) {
        *share = f64::from((*share * f64::from(max) + 0.5) as u8) / f64::from(max);
    }
    shares.map(|share| ((share * f64::from(ONE) + 0.5) as u8).min(ONE as u8))
}
