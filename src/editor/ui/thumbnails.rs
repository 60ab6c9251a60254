//! Frames of images as egui's textures, each made when it is first seen.

use std::sync::Arc;

use egui::{Color32, ColorImage, TextureHandle, Ui};

use crate::video::Image;

const MOST_THUMBNAILS: usize = 8192;

#[derive(Default)]
pub struct Thumbnails {
    /// By the image's address and the frame. The image is held, so that no other can take its address.
    textures: rustc_hash::FxHashMap<(usize, usize), (Arc<Image>, TextureHandle)>,
}

impl Thumbnails {
    pub fn draw(&mut self, ui: &Ui, image: &Arc<Image>, frame: usize, room: egui::Rect) {
        let Some(texture) = image.frames.get(frame).filter(|texture| texture.size().min_element() > 0) else { return };
        if self.textures.len() > MOST_THUMBNAILS {
            self.textures.clear();
        }
        let (_, handle) = self.textures.entry((Arc::as_ptr(image).addr(), frame)).or_insert_with(|| {
            let pixels = ColorImage::from_rgba_unmultiplied(
                texture.size().as_usizevec2().into(),
                texture.to_rgba().as_flattened(),
            );
            (image.clone(), ui.ctx().load_texture("", pixels, egui::TextureOptions::NEAREST))
        });
        let size = handle.resolution_vec2() * (room.size() / handle.resolution_vec2()).min_elem();
        let whole = egui::Rect::from_min_max(egui::Pos2::ZERO, egui::pos2(1.0, 1.0));
        ui.painter().image(handle.id(), egui::Rect::from_center_size(room.center(), size), whole, Color32::WHITE);
    }
}
