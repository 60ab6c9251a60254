//! Tells display lists apart without drawing them.

use std::hash::{Hash, Hasher};
use std::sync::{Arc, Weak};

use rustc_hash::FxHashMap;
use twox_hash::XxHash3_64;

use super::DisplayList;
use crate::video::{Image, Model};

/// Two lists with one digest make one frame, whichever cartridge or process they are from, in one build of the console.
#[derive(Default)]
pub struct Digester {
    images: Known<Image>,
    models: Known<Model>,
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
            shadings,
            scene,
            lights,
            shadows,
            palettes,
            images,
            fonts,
            camera: _,
            zoom: _,
            clip: _,
            has_depth: _,
            next_light: _,
            glyphs: _,
            primitives: _,
            covered: _,
            corners_clipped: _,
            sides: _,
            crossings: _,
        } = list;
        self.bytes.0.clear();
        (screen, commands, affine_maps, triangles, shadings, scene, lights, shadows).hash(&mut self.bytes);
        (images.all().len(), fonts.all().len()).hash(&mut self.bytes);
        for (image, palette) in images.all() {
            (self.images.digest(image, hash_frames), palettes.get(*palette)).hash(&mut self.bytes);
        }
        for (model, _) in scene.models.all() {
            self.models.digest(model, Model::hash_parts).hash(&mut self.bytes);
        }
        for (font, _) in fonts.all() {
            font.id().hash(&mut self.bytes);
        }
        self.bytes.finish()
    }
}

fn hash_frames(image: &Image, bytes: &mut Bytes) {
    for frame in image.frames.iter() {
        (frame.size(), frame.format(), XxHash3_64::oneshot(frame.data()), frame.planes()).hash(bytes);
    }
}

/// Digests by address. While the `Weak` is here, nothing else can have that address.
struct Known<T>(FxHashMap<usize, (Weak<T>, u64)>);

impl<T> Default for Known<T> {
    fn default() -> Self {
        Self(FxHashMap::default())
    }
}

impl<T> Known<T> {
    fn digest(&mut self, asset: &Arc<T>, hash: fn(&T, &mut Bytes)) -> u64 {
        let address = Arc::as_ptr(asset).addr();
        if let Some(&(_, digest)) = self.0.get(&address) {
            return digest;
        }
        if self.0.len() == self.0.capacity() {
            self.0.retain(|_, (asset, _)| asset.strong_count() > 0);
        }
        let mut bytes = Bytes::default();
        hash(asset, &mut bytes);
        let digest = bytes.finish();
        self.0.insert(address, (Arc::downgrade(asset), digest));
        digest
    }
}
