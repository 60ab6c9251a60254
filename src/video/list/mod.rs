//! Records what a frame should show.

mod band;
mod digest;
mod figures;
mod held;
mod lights;
mod meshes;
mod polygon;
mod text;
mod zoom;

use std::sync::Arc;

use glam::{DAffine2, DVec2, IVec2};
use rustc_hash::FxHashSet;

pub use self::digest::Digester;
use self::held::Held;
pub use self::held::{MAX_PALETTES, MAX_SWAPS, Palettes, Swap};
pub use self::meshes::{MAX_LAMPS, Mesh, Placement, Scene};
pub use self::polygon::TriangleRun;
pub use self::zoom::Zoom;
use super::affine::AffineMap;
use super::command::{Bounds, Command, Shape, TextureId};
use super::light::{Light, Shadow};
use super::setup::Triangles;
use super::transform::Transformer;
use super::triangle::Shading;
use super::{Color, Font, Image, Orientation, Paint, Rect, SCREEN, nearest_pixel, to_pixel};

pub const MAX_PRIMITIVES: usize = 131_072;

/// The most that the on-screen bounding boxes of a frame's primitives may add up to: about 437 screens.
pub const MAX_COVERED_PIXELS: u64 = 1 << 27;

/// Lines are cut off, and radii stop growing, this far from the screen.
const REACH: i32 = 16_000;

/// What each texel of an image counts as covering, for each palette that a frame draws it with.
const RECOLORING_COST: u64 = 8;

/// The same for a canvas, which the kernels have to lay out again after each change.
const CANVAS_COST: u64 = 4;

/// The commands of one frame. Recording applies the camera and the clip, and drops what is out of sight.
#[derive(Clone, Debug)]
pub struct DisplayList {
    screen: Rect,
    /// The point of the world at the top left of the screen.
    pub camera: IVec2,
    pub zoom: Option<Zoom>,
    clip: Rect,
    pub(super) scene: Scene,
    /// Whether the depth buffer has been cleared for the latest view.
    has_depth: bool,
    pub(super) commands: Vec<Command>,
    pub(super) affine_maps: Vec<AffineMap>,
    pub(super) triangles: Triangles,
    pub(super) shadings: Vec<Shading>,
    pub(super) lights: Vec<Light>,
    /// The lights before this one have been used.
    next_light: u32,
    pub(super) shadows: Vec<Shadow>,
    pub palettes: Palettes,
    pub(super) images: Held<Image>,
    pub(super) fonts: Held<Font>,
    /// Those that have been paid for.
    glyphs: FxHashSet<u64>,
    /// Both go on counting past their limits, where `commands` stops.
    primitives: usize,
    pub(super) covered: u64,
    /// How many corners of triangles have been tested against a plane. Whoever pays for that takes the count.
    pub corners_clipped: usize,
    /// Of the figure that is being recorded, and of one row of it.
    sides: Vec<[DVec2; 2]>,
    crossings: Vec<(i32, i32)>,
}

impl DisplayList {
    pub fn new((width, height): (u32, u32)) -> Self {
        assert!(width <= SCREEN.0 && height <= SCREEN.1);
        let screen = Rect::new(0, 0, width as i32, height as i32);
        Self {
            screen,
            camera: IVec2::ZERO,
            zoom: None,
            clip: screen,
            scene: Scene::default(),
            has_depth: false,
            commands: Vec::new(),
            affine_maps: Vec::new(),
            triangles: Triangles::default(),
            shadings: Vec::new(),
            lights: Vec::new(),
            next_light: 0,
            shadows: Vec::new(),
            palettes: Palettes::default(),
            images: Held::default(),
            fonts: Held::default(),
            glyphs: FxHashSet::default(),
            primitives: 0,
            covered: 0,
            corners_clipped: 0,
            sides: Vec::new(),
            crossings: Vec::new(),
        }
    }

    /// Starts the next frame, keeping the memory of the last.
    pub fn reset(&mut self) {
        self.camera = IVec2::ZERO;
        self.zoom = None;
        self.clip = self.screen;
        self.scene.clear();
        self.palettes.clear();
        self.forget_commands();
    }

    /// The same, for a canvas of some size.
    pub fn reset_to(&mut self, size: IVec2) {
        assert!(size.x as u32 <= SCREEN.0 && size.y as u32 <= SCREEN.1);
        self.screen = Rect::new(0, 0, size.x, size.y);
        self.reset();
    }

    /// The cameras, the clip and the palette stay as they are.
    pub fn forget_commands(&mut self) {
        self.primitives = 0;
        self.covered = 0;
        self.corners_clipped = 0;
        self.scene.forget_meshes();
        self.has_depth = false;
        self.next_light = 0;
        self.commands.clear();
        self.affine_maps.clear();
        self.triangles.clear();
        self.shadings.clear();
        self.lights.clear();
        self.shadows.clear();
        self.images.clear();
        self.fonts.clear();
        self.glyphs.clear();
    }

    pub fn screen(&self) -> Rect {
        self.screen
    }

    pub fn primitives(&self) -> usize {
        self.primitives
    }

    pub fn command_count(&self) -> usize {
        self.commands.len()
    }

    /// The index of the last command that changes a pixel, if any does.
    pub fn last_to_change(&self, at: IVec2) -> Option<usize> {
        let mut transformer = Transformer::new();
        let command = super::reference::last_to_change(transformer.expand(self, None), at)?;
        Some(transformer.source_of(command))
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
        if self.zoom.is_some() { self.zoomed_view() } else { self.clip.moved(self.camera) }
    }

    /// Names a frame, as the palette in force shows it. `None` if the list holds too many images.
    #[inline]
    fn hold(&mut self, image: &Arc<Image>, frame: u32) -> Option<TextureId> {
        let (palette, covered) = (self.palettes.current(), &mut self.covered);
        let charge = || match image.frames[frame as usize].planes() {
            _ if palette != 0 => *covered += RECOLORING_COST * image.texels(),
            Some(_) => *covered += CANVAS_COST * image.texels(),
            None => {}
        };
        self.images.hold(image, palette, charge).map(|image| TextureId { image, frame })
    }

    /// The part of a rectangle of the world that shows, in screen pixels, if the camera does not zoom.
    #[inline]
    fn visible(&self, area: Rect) -> Option<Rect> {
        self.clipped(area.moved(-self.camera))
    }

    #[inline]
    fn clipped(&self, on_screen: Rect) -> Option<Rect> {
        Some(on_screen.intersection(self.clip)).filter(|visible| !visible.is_empty())
    }

    /// `shape` is `None` when the list holds too many images or fonts to name another.
    #[inline]
    fn push(&mut self, visible: Rect, paint: Paint, shape: Option<Shape>) {
        let pixels = match shape {
            Some(Shape::Line { .. }) => visible.size().max_element() as u64,
            // Its triangles are counted as they are made.
            Some(Shape::Mesh(_)) => 0,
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
        self.without_camera(|list| list.rect(list.clip, color, Paint::PLAIN));
    }

    pub fn rect(&mut self, area: Rect, color: Color, paint: Paint) {
        match self.zoom {
            Some(_) if area.is_empty() => {}
            Some(zoom) if zoom.angle != 0.0 => self.polygon(&area.corners(), color, paint),
            Some(_) => {
                let [top_left, _, bottom_right, _] = area.corners().map(|corner| nearest_pixel(self.place(corner)));
                let area = Rect { left: top_left.x, top: top_left.y, right: bottom_right.x, bottom: bottom_right.y };
                self.without_camera(|list| list.rect(area, color, paint));
            }
            None => {
                if let Some(visible) = self.visible(area) {
                    self.push(visible, paint, Some(Shape::Fill(color)));
                }
            }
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
        if self.zoom.is_some() {
            return self.ellipse(
                center.as_dvec2(),
                DVec2::splat(radius.into()),
                0.0,
                thickness.map(f64::from),
                color,
                paint,
            );
        }
        let radius = radius.min(REACH);
        let Some(visible) = self.visible(Rect::new(center.x, center.y, 1, 1).grown(radius)) else { return };
        let hole = thickness.map_or(-1, |thickness| (radius - thickness).clamp(-1, radius)) as i16;
        let center = (center - self.camera).as_i16vec2().into();
        self.push(visible, paint, Some(Shape::Ring { center, radius: radius as i16, hole, color }));
    }

    pub fn line(&mut self, from: IVec2, to: IVec2, color: Color, paint: Paint) {
        let Some((from, to)) = within_reach(self.place_pixel(from), self.place_pixel(to)) else { return };
        let (min, size) = (from.min(to), (to - from).abs() + 1);
        let Some(visible) = self.clipped(Rect::new(min.x, min.y, size.x, size.y)) else { return };
        let major = usize::from(size.y > size.x);
        let (from, to) = if from[major] <= to[major] { (from, to) } else { (to, from) };
        let shape = Shape::Line { from: from.as_i16vec2().into(), to: to.as_i16vec2().into(), color };
        self.push(visible, paint, Some(shape));
    }

    /// Draws a frame, counted from 0, with the top left of the oriented picture at `at`.
    #[inline]
    pub fn sprite(&mut self, image: &Arc<Image>, frame: u32, at: IVec2, orientation: Orientation, paint: Paint) {
        let texture = &image.frames[frame as usize];
        let size = orientation.size(texture.size());
        let area = Rect::new(at.x, at.y, size.x, size.y);
        if self.zoom.is_some() && !area.is_empty() {
            return self.zoomed_sprite(image, frame, area, orientation, paint);
        }
        let Some(visible) = self.visible(area) else { return };
        let offset = (visible.origin() + self.camera - at).as_u16vec2().into();
        let opacity = texture.opacity();
        let shape = self.hold(image, frame).map(|texture| Shape::Sprite { texture, orientation, offset, opacity });
        self.push(visible, paint, shape);
    }

    /// Draws the texels in `window` of a frame, each where `to_world` takes it.
    pub fn affine(&mut self, image: &Arc<Image>, frame: u32, window: Rect, to_world: DAffine2, paint: Paint) {
        let size = image.frames[frame as usize].size();
        let window = window.intersection(Rect::new(0, 0, size.x, size.y));
        if window.is_empty() || !to_world.is_finite() {
            return;
        }
        let area = Rect::around(window.corners().map(|corner| to_world.transform_point2(corner)));
        let area = if self.zoom.is_some() { self.zoomed_bounds(area) } else { area.moved(-self.camera) };
        let to_screen = self.to_screen() * to_world;
        self.push_affine(image, frame, area, paint, |texture, corner| {
            AffineMap::new(texture, window, to_screen, corner)
        });
    }

    /// Draws `whole` of a frame over `area`. Its corners outside `center` keep their size, unless they do not fit.
    pub fn nine_slice(&mut self, image: &Arc<Image>, frame: u32, [whole, center]: [Rect; 2], area: Rect, paint: Paint) {
        let size = image.frames[frame as usize].size();
        let whole = whole.intersection(Rect::new(0, 0, size.x, size.y));
        let center = center.intersection(whole);
        if center.is_empty() {
            return;
        }
        let (before, after) = (center.origin() - whole.origin(), whole.end() - center.end());
        let borders = before + after;
        let room = area.size().min(borders);
        let squeezed = before * room / borders.max(IVec2::ONE);
        let sources = [whole.origin(), center.origin(), center.end(), whole.end()];
        let targets = [IVec2::ZERO, squeezed, area.size() - (room - squeezed), area.size()];
        for cell in Rect::new(0, 0, 3, 3).points() {
            let (column, row) = (cell.x as usize, cell.y as usize);
            let [window, target] = [sources, targets].map(|cuts| Rect {
                left: cuts[column].x,
                top: cuts[row].y,
                right: cuts[column + 1].x,
                bottom: cuts[row + 1].y,
            });
            let target = target.moved(area.origin());
            if self.zoom.is_some() {
                let scale = target.size().as_dvec2() / window.size().as_dvec2();
                let shift = target.origin().as_dvec2() - window.origin().as_dvec2() * scale;
                self.affine(image, frame, window, DAffine2::from_scale_angle_translation(scale, 0.0, shift), paint);
                continue;
            }
            let on_screen = target.moved(-self.camera);
            self.push_affine(image, frame, on_screen, paint, |texture, corner| {
                AffineMap::stretched(texture, window, on_screen, corner)
            });
        }
    }

    /// `area` is on the screen, and `map` is given the top left of what shows of it.
    fn push_affine(
        &mut self,
        image: &Arc<Image>,
        frame: u32,
        area: Rect,
        paint: Paint,
        map: impl FnOnce(TextureId, IVec2) -> Option<AffineMap>,
    ) {
        let Some(visible) = self.clipped(area) else { return };
        let Some(texture) = self.hold(image, frame) else { return self.push(visible, paint, None) };
        if let Some(map) = map(texture, visible.origin()) {
            let (index, opacity) = (self.affine_maps.len() as u32, image.frames[frame as usize].opacity());
            self.push(visible, paint, Some(Shape::Affine { index, opacity }));
            self.affine_maps.extend(Some(map).filter(|_| !self.is_overfull()));
        }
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
