//! Tells display lists apart without drawing them.

use std::hash::{Hash, Hasher};
use std::sync::{Arc, Weak};

use rustc_hash::FxHashMap;
use twox_hash::XxHash3_64;

use super::DisplayList;
use crate::video::Image;

/// Two lists with one digest make one frame, whichever cartridge or process they are from, in one build of the console.
#[derive(Default)]
pub struct Digester {
    /// By address. While the `Weak` is here, no other image can have that address.
    images: FxHashMap<usize, (Weak<Image>, u64)>,
    bytes: Bytes,
}

/// Gathers what `Hash` gives, since XXH3 is quick only on long runs.
#[derive(Default)]
struct Bytes(Vec<u8>);

impl Hasher for Bytes {
    #[inline(always)]
    fn write(&mut self, bytes: &[u8]) {
        self.0.extend_from_slice(bytes);
    }

    fn finish(&self) -> u64 {
        XxHash3_64::oneshot(&self.0)
    }
}

impl Digester {
    pub fn digest(&mut self, list: &DisplayList) -> u64 {
        // Every field is named, so that a new one cannot be forgotten. Those left out serve only while recording.
        let DisplayList {
            screen,
            commands,
            affine_maps,
            triangles,
            lights,
            shadows,
            palettes,
            images,
            fonts,
            camera: _,
            clip: _,
            view_3d: _,
            has_depth: _,
            next_light: _,
            glyphs: _,
            primitives: _,
            covered: _,
            corners_clipped: _,
        } = list;
        self.bytes.0.clear();
        (screen, commands, affine_maps, triangles, lights, shadows).hash(&mut self.bytes);
        (images.all().len(), fonts.all().len()).hash(&mut self.bytes);
        for (image, palette) in images.all() {
            (self.of_image(image), palettes.get(*palette)).hash(&mut self.bytes);
        }
        for (font, _) in fonts.all() {
            font.id().hash(&mut self.bytes);
        }
        self.bytes.finish()
    }

    fn of_image(&mut self, image: &Arc<Image>) -> u64 {
        let address = Arc::as_ptr(image).addr();
        if let Some(&(_, digest)) = self.images.get(&address) {
            return digest;
        }
        if self.images.len() == self.images.capacity() {
            self.images.retain(|_, (image, _)| image.strong_count() > 0);
        }
        let mut bytes = Bytes::default();
        for frame in image.frames.iter() {
            (frame.size(), frame.format(), XxHash3_64::oneshot(frame.data())).hash(&mut bytes);
        }
        let digest = bytes.finish();
        self.images.insert(address, (Arc::downgrade(image), digest));
        digest
    }
}
