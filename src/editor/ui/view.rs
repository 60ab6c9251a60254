//! Where the view is, and what it is set to show.

use egui::{Event, Pos2};
use glam::{DVec2, IVec2};

use crate::console::TICKS_PER_SECOND;
use crate::editor::document::Preview;
use crate::map::{Area, Layer};
use crate::video::{Rasterizer, Rect, pixel_at};

const ZOOMS: [f64; 8] = [0.25, 0.5, 1.0, 2.0, 3.0, 4.0, 6.0, 8.0];

pub struct View {
    /// The point of the map in the middle.
    pub center: DVec2,
    pub zoom: f64,
    /// It is to be fitted to the map.
    pub is_lost: bool,
    /// The point of the map under the pointer.
    pub pointer: Option<DVec2>,
    pub shows_grid: bool,
    pub shows_solidity: bool,
    pub snaps: bool,
    pub has_parallax: bool,
    pub animates: bool,
    /// Its part of the window.
    pub port: Rect,
    pub tick: u64,
    pub rasterizer: Rasterizer,
}

impl Default for View {
    fn default() -> Self {
        Self {
            center: DVec2::ZERO,
            zoom: 1.0,
            is_lost: true,
            pointer: None,
            shows_grid: true,
            shows_solidity: false,
            snaps: true,
            has_parallax: true,
            animates: true,
            port: Rect::default(),
            tick: 0,
            rasterizer: Rasterizer::new(),
        }
    }
}

impl View {
    pub fn settle(&mut self, port: egui::Rect, preview: Option<&Preview>, time: f64) {
        self.port = Rect::around([port.min, port.max].map(|corner| DVec2::new(corner.x.into(), corner.y.into())));
        self.tick = if self.animates { (time * f64::from(TICKS_PER_SECOND)) as u64 } else { 0 };
        if let Some(bounds) = preview.map(|preview| preview.area().bounds).filter(|_| std::mem::take(&mut self.is_lost))
        {
            let (size, room) = (bounds.size().as_dvec2(), self.port.size().as_dvec2());
            self.zoom = ZOOMS.into_iter().rfind(|&zoom| (size * zoom).cmple(room).all()).unwrap_or(1.0);
            self.center = bounds.origin().as_dvec2() + size / 2.0;
        }
    }

    /// The pixel of the map at the top left.
    fn corner(&self) -> IVec2 {
        pixel_at(self.center - self.port.size().as_dvec2() / 2.0 / self.zoom)
    }

    pub fn seen(&self) -> Rect {
        let (corner, size) = (self.corner(), pixel_at(self.port.size().as_dvec2() / self.zoom) + 1);
        Rect::new(corner.x, corner.y, size.x, size.y)
    }

    pub fn to_world(&self, point: Pos2) -> DVec2 {
        (DVec2::new(point.x.into(), point.y.into()) - self.port.origin().as_dvec2()) / self.zoom
            + self.corner().as_dvec2()
    }

    pub fn to_window(&self, point: DVec2) -> Pos2 {
        (((point - self.corner().as_dvec2()) * self.zoom + self.port.origin().as_dvec2()).as_vec2().to_array()).into()
    }

    pub fn pan(&mut self, by: egui::Vec2) {
        self.center = (self.center + DVec2::new(by.x.into(), by.y.into()) / self.zoom)
            .clamp(DVec2::splat(-1e8), DVec2::splat(1e8));
    }

    pub fn zoom_by(&mut self, steps: isize) {
        let index = ZOOMS.iter().position(|&zoom| zoom >= self.zoom).unwrap_or(0);
        self.zoom = ZOOMS[index.saturating_add_signed(steps).min(ZOOMS.len() - 1)];
    }

    /// The wheel scrolls, with Shift across, and with Ctrl zooms about the pointer.
    pub fn scroll(&mut self, events: &[Event], pointer: Pos2) {
        for event in events {
            let Event::MouseWheel { delta, modifiers, .. } = event else { continue };
            if modifiers.command {
                let before = self.to_world(pointer);
                self.zoom_by(delta.y.signum() as isize);
                self.center += before - self.to_world(pointer);
            } else {
                self.pan(-80.0 * if modifiers.shift { egui::vec2(delta.y, delta.x) } else { *delta });
            }
        }
    }

    /// Where a layer's origin shows, as it would in a game whose camera is in the middle of the view.
    pub fn origin_of(&self, area: &Area, layer: &Layer) -> DVec2 {
        (layer.offset
            + if self.has_parallax {
                (self.center - area.parallax_origin) * (1.0 - layer.parallax)
            } else {
                DVec2::ZERO
            })
        .round()
    }
}
