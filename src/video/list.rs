//! Records what a frame should show.

use std::sync::Arc;

use glam::{DAffine2, DVec2, IVec2};
use rustc_hash::FxHashMap;

use super::command::{Bounds, Command, GlyphId, Shape, TextureId};
use super::warp::Warp;
use super::{Color, Font, Image, Orientation, Paint, Rect, SCREEN, TextStyle, Texture, to_pixel};

pub const MAX_PRIMITIVES: usize = 131_072;

/// The most that the on-screen bounding boxes of a frame's primitives may add up to: about 437 screens.
pub const MAX_COVERED_PIXELS: u64 = 1 << 27;

/// Lines are cut off, and radii stop growing, this far from the screen.
const REACH: i32 = 16_000;

/// Shared things that commands name by index. Holding them here is what keeps a command from dangling.
#[derive(Debug)]
pub(super) struct Held<T> {
    items: Vec<Arc<T>>,
    by_address: FxHashMap<usize, u16>,
    latest: u16,
}

impl<T> Held<T> {
    #[inline]
    fn hold(&mut self, item: &Arc<T>) -> Option<u16> {
        if !self.items.get(usize::from(self.latest)).is_some_and(|latest| Arc::ptr_eq(latest, item)) {
            let next = u16::try_from(self.items.len()).ok()?;
            self.latest = *self.by_address.entry(Arc::as_ptr(item).addr()).or_insert_with(|| {
                self.items.push(item.clone());
                next
            });
        }
        Some(self.latest)
    }

    #[inline]
    pub fn get(&self, index: u16) -> &T {
        &self.items[usize::from(index)]
    }

    fn clear(&mut self) {
        self.items.clear();
        self.by_address.clear();
    }
}

impl<T> Default for Held<T> {
    fn default() -> Self {
        Self { items: Vec::new(), by_address: FxHashMap::default(), latest: 0 }
    }
}

impl<T> Clone for Held<T> {
    fn clone(&self) -> Self {
        Self { items: self.items.clone(), by_address: self.by_address.clone(), latest: self.latest }
    }
}

/// The commands of one frame. Recording applies the camera and the clip, and drops what is out of sight.
#[derive(Clone, Debug)]
pub struct DisplayList {
    screen: Rect,
    /// The point of the world at the top left of the screen.
    pub camera: IVec2,
    clip: Rect,
    pub(super) commands: Vec<Command>,
    pub(super) warps: Vec<Warp>,
    pub(super) images: Held<Image>,
    pub(super) fonts: Held<Font>,
    /// Both go on counting past their limits, where `commands` stops.
    primitives: usize,
    covered: u64,
}

impl DisplayList {
    pub fn new((width, height): (u32, u32)) -> Self {
        assert!(width <= SCREEN.0 && height <= SCREEN.1);
        let screen = Rect::new(0, 0, width as i32, height as i32);
        Self {
            screen,
            camera: IVec2::ZERO,
            clip: screen,
            commands: Vec::new(),
            warps: Vec::new(),
            images: Held::default(),
            fonts: Held::default(),
            primitives: 0,
            covered: 0,
        }
    }

    /// Starts the next frame, keeping the memory of the last.
    pub fn reset(&mut self) {
        (self.camera, self.clip, self.primitives, self.covered) = (IVec2::ZERO, self.screen, 0, 0);
        self.commands.clear();
        self.warps.clear();
        self.images.clear();
        self.fonts.clear();
    }

    pub fn screen(&self) -> Rect {
        self.screen
    }

    pub fn primitives(&self) -> usize {
        self.primitives
    }

    pub fn covered_pixels(&self) -> u64 {
        self.covered
    }

    #[inline]
    pub fn is_overfull(&self) -> bool {
        self.primitives > MAX_PRIMITIVES || self.covered > MAX_COVERED_PIXELS
    }

    /// In screen pixels.
    pub fn set_clip(&mut self, clip: Option<Rect>) {
        self.clip = clip.map_or(self.screen, |clip| clip.intersection(self.screen));
    }

    /// The part of the world that can be drawn on.
    pub fn view(&self) -> Rect {
        self.clip.moved(self.camera)
    }

    #[inline]
    pub(super) fn texture(&self, id: TextureId) -> &Texture {
        &self.images.get(id.image).frames[id.frame as usize]
    }

    /// The part of a rectangle of the world that shows, in screen pixels.
    #[inline]
    fn visible(&self, area: Rect) -> Option<Rect> {
        Some(area.moved(-self.camera).intersection(self.clip)).filter(|visible| !visible.is_empty())
    }

    /// `shape` is `None` when the list holds too many images or fonts to name another.
    #[inline]
    fn push(&mut self, visible: Rect, paint: Paint, shape: Option<Shape>) {
        let pixels = match shape {
            Some(Shape::Line { .. }) => visible.size().max_element() as u64,
            _ => visible.area(),
        };
        self.primitives += if shape.is_some() { 1 } else { MAX_PRIMITIVES };
        self.covered += pixels;
        if let Some(shape) = shape.filter(|_| !self.is_overfull()) {
            self.commands.push(Command { bounds: Bounds::new(visible), paint, shape });
        }
    }

    /// Fills the clip rectangle, wherever the camera is.
    pub fn clear(&mut self, color: Color) {
        self.rect(self.view(), color, Paint::PLAIN);
    }

    pub fn rect(&mut self, area: Rect, color: Color, paint: Paint) {
        if let Some(visible) = self.visible(area) {
            self.push(visible, paint, Some(Shape::Fill(color)));
        }
    }

    /// A border inside `area`, with no pixel drawn twice.
    pub fn rect_outline(&mut self, area: Rect, thickness: i32, color: Color, paint: Paint) {
        let inner = area.grown(-thickness);
        if inner.is_empty() {
            return self.rect(area, color, paint);
        }
        let between = Rect { top: inner.top, bottom: inner.bottom, ..area };
        let (top, bottom) = (Rect { bottom: inner.top, ..area }, Rect { top: inner.bottom, ..area });
        for side in [top, Rect { right: inner.left, ..between }, Rect { left: inner.right, ..between }, bottom] {
            self.rect(side, color, paint);
        }
    }

    /// `2 * radius + 1` pixels across, and filled unless it has a `thickness`.
    pub fn circle(&mut self, center: IVec2, radius: i32, thickness: Option<i32>, color: Color, paint: Paint) {
        let radius = radius.min(REACH);
        let Some(visible) = self.visible(Rect::new(center.x, center.y, 1, 1).grown(radius)) else { return };
        let hole = thickness.map_or(-1, |thickness| (radius - thickness).clamp(-1, radius)) as i16;
        let center = (center - self.camera).as_i16vec2().into();
        self.push(visible, paint, Some(Shape::Ring { center, radius: radius as i16, hole, color }));
    }

    pub fn line(&mut self, from: IVec2, to: IVec2, color: Color, paint: Paint) {
        let Some((from, to)) = within_reach(from - self.camera, to - self.camera) else { return };
        let (min, size) = (from.min(to) + self.camera, (to - from).abs() + 1);
        let Some(visible) = self.visible(Rect::new(min.x, min.y, size.x, size.y)) else { return };
        let major = usize::from(size.y > size.x);
        let (from, to) = if from[major] <= to[major] { (from, to) } else { (to, from) };
        let shape = Shape::Line { from: from.as_i16vec2().into(), to: to.as_i16vec2().into(), color };
        self.push(visible, paint, Some(shape));
    }

    /// Draws a frame, counted from 0, with the top left of the oriented picture at `at`.
    #[inline]
    pub fn sprite(&mut self, image: &Arc<Image>, frame: u32, at: IVec2, orientation: Orientation, paint: Paint) {
        let size = orientation.size(image.frames[frame as usize].size());
        let Some(visible) = self.visible(Rect::new(at.x, at.y, size.x, size.y)) else { return };
        let offset = (visible.origin() + self.camera - at).as_u16vec2().into();
        let texture = self.images.hold(image).map(|image| TextureId { image, frame });
        self.push(visible, paint, texture.map(|texture| Shape::Sprite { texture, orientation, offset }));
    }

    /// Draws the texels in `window` of a frame, each where `to_world` takes it.
    pub fn warped(&mut self, image: &Arc<Image>, frame: u32, window: Rect, to_world: DAffine2, paint: Paint) {
        let size = image.frames[frame as usize].size();
        let window = window.intersection(Rect::new(0, 0, size.x, size.y));
        if window.is_empty() || !to_world.is_finite() {
            return;
        }
        let area = Rect::around(window.corners().map(|corner| to_world.transform_point2(corner)));
        let Some(visible) = self.visible(area) else { return };
        let Some(image) = self.images.hold(image) else { return self.push(visible, paint, None) };
        let to_screen = DAffine2::from_translation(-self.camera.as_dvec2()) * to_world;
        if let Some(warp) = Warp::new(TextureId { image, frame }, window, to_screen, visible.origin()) {
            self.push(visible, paint, Some(Shape::Warped(self.warps.len() as u32)));
            self.warps.extend(Some(warp).filter(|_| !self.is_overfull()));
        }
    }

    /// Draws text with the top of its first line at `at`, and returns its size.
    pub fn text(&mut self, text: &str, at: IVec2, color: Color, style: &TextStyle, paint: Paint) -> IVec2 {
        // All outlines go first, so that none covers the letter before it.
        let layers = style.outline.into_iter().chain([(0, color)]);
        let mut size = IVec2::ZERO;
        for (outline, color) in layers {
            size = style.lay_out(text, |index, area| {
                let area = area.grown(outline.into()).moved(at);
                let Some(visible) = self.visible(area) else { return };
                let offset = (visible.origin() + self.camera - area.origin()).as_u16vec2().into();
                let glyph = self.fonts.hold(&style.font).map(|font| GlyphId { font, index, size: style.size, outline });
                self.push(visible, paint, glyph.map(|glyph| Shape::Glyph { glyph, offset, color }));
            });
        }
        size
    }
}

/// The part of a line that 16-bit coordinates can hold.
fn within_reach(from: IVec2, to: IVec2) -> Option<(IVec2, IVec2)> {
    if from.abs().max(to.abs()).max_element() <= REACH {
        return Some((from, to));
    }
    let (start, step) = (from.as_dvec2(), (to - from).as_dvec2());
    let (one_edge, other_edge) = ((f64::from(-REACH) - start) / step, (f64::from(REACH) - start) / step);
    let enter = one_edge.min(other_edge).max_element().max(0.0);
    let leave = one_edge.max(other_edge).min_element().min(1.0);
    let point = |time: f64| {
        let DVec2 { x, y } = start + step * time + 0.5;
        IVec2::new(to_pixel(x), to_pixel(y)).clamp(IVec2::splat(-REACH), IVec2::splat(REACH))
    };
    (enter <= leave).then(|| (point(enter), point(leave)))
}
