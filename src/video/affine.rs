//! The fixed-point mapping of a turned or scaled sprite.

use glam::{DAffine2, DVec2, I64Vec2, IVec2};

use super::Rect;
use super::command::TextureId;

pub const FRACTION_BITS: u32 = 16;

/// A sprite shrunk more than this many times draws nothing, so that a vector's worth of steps fits 32 bits.
const MAX_SHRINK: f64 = 2048.0;

/// The pixel `(x, y)` from the top left of the command's bounds shows the texel at `origin + x * across + y * down`,
/// if that is inside `window`.
#[derive(Clone, Copy, Debug, PartialEq, Hash)]
pub struct AffineMap {
    pub texture: TextureId,
    pub window: Rect,
    pub origin: I64Vec2,
    pub across: IVec2,
    pub down: IVec2,
}

impl AffineMap {
    /// `to_screen` takes texels to pixels, and `corner` is the top left of the command's bounds.
    pub fn new(texture: TextureId, window: Rect, to_screen: DAffine2, corner: IVec2) -> Option<Self> {
        let to_texture = to_screen.inverse();
        let (across, down) = (to_texture.matrix2.x_axis, to_texture.matrix2.y_axis);
        if !to_texture.is_finite() || across.abs().max(down.abs()).max_element() > MAX_SHRINK {
            return None;
        }
        let fixed = |vector: DVec2| (vector * f64::from(1 << FRACTION_BITS)).round().as_i64vec2();
        let (across, down) = (fixed(across), fixed(down));
        // Stepping from the middle of the art gives the same pixels however the sprite is clipped.
        let middle = to_screen.transform_point2((window.corners()[0] + window.corners()[2]) / 2.0);
        let anchor = middle.clamp(DVec2::splat(-2048.0), DVec2::splat(2048.0)).floor();
        let steps = corner.as_i64vec2() - anchor.as_i64vec2();
        let at_anchor = to_texture.transform_point2(anchor + 0.5).clamp(DVec2::splat(-1e9), DVec2::splat(1e9));
        let origin = fixed(at_anchor) + across * steps.x + down * steps.y;
        Some(Self { texture, window, origin, across: across.as_ivec2(), down: down.as_ivec2() })
    }

    /// Stretches `window` over `area`. Steps round down, so that no pixel of the area falls outside the window.
    pub fn stretched(texture: TextureId, window: Rect, area: Rect, corner: IVec2) -> Option<Self> {
        let step = (window.size() << FRACTION_BITS) / area.size();
        let skipped = (corner - area.origin()).as_i64vec2() * step.as_i64vec2();
        let origin = ((window.origin() << FRACTION_BITS) + step / 2).as_i64vec2() + skipped;
        let fits = f64::from(step.max_element() >> FRACTION_BITS) < MAX_SHRINK;
        fits.then_some(Self { texture, window, origin, across: step.with_y(0), down: step.with_x(0) })
    }

    pub fn position(&self, pixel: IVec2) -> I64Vec2 {
        self.origin + self.across.as_i64vec2() * i64::from(pixel.x) + self.down.as_i64vec2() * i64::from(pixel.y)
    }
}
