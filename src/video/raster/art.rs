//! The images of a display list, with their palettes applied.

use std::sync::Arc;

use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::video::command::TextureId;
use crate::video::{DisplayList, Image, Swap, Texture};

/// The cache starts again when it holds this many texels, or images, and the frame needs one that it lacks.
const CACHE_TEXELS: u64 = 1 << 23;
const CACHE_IMAGES: usize = 4096;

struct Recolored {
    /// Held so that no other image can take its address.
    _source: Arc<Image>,
    swaps: Arc<[Swap]>,
    image: Arc<Image>,
}

#[derive(Default)]
pub struct Art {
    /// By their index in the list.
    images: Vec<Arc<Image>>,
    /// By the address of the source, and a hash of the swaps.
    cache: FxHashMap<(usize, u64), Recolored>,
    cached_texels: u64,
}

impl Art {
    pub fn prepare(&mut self, list: &DisplayList) {
        self.images.clear();
        for (image, palette) in list.images.all() {
            let image = if *palette == 0 { image.clone() } else { self.recolored(image, list.palettes.get(*palette)) };
            self.images.push(image);
        }
    }

    #[inline(always)]
    pub fn texture(&self, id: TextureId) -> &Texture {
        &self.images[usize::from(id.image)].frames[id.frame as usize]
    }

    fn recolored(&mut self, source: &Arc<Image>, swaps: &[Swap]) -> Arc<Image> {
        let key = (Arc::as_ptr(source).addr(), std::hash::BuildHasher::hash_one(&FxBuildHasher, swaps));
        if let Some(known) = self.cache.get(&key).filter(|known| *known.swaps == *swaps) {
            return known.image.clone();
        }
        if self.cached_texels >= CACHE_TEXELS || self.cache.len() >= CACHE_IMAGES {
            self.cache.clear();
            self.cached_texels = 0;
        }
        let swaps: Arc<[Swap]> = swaps.into();
        let image = Arc::new(Image::from_frames(source.frames.iter().map(|frame| frame.recolored(&swaps)).collect()));
        self.cached_texels += image.texels();
        self.cache.insert(key, Recolored { _source: source.clone(), swaps, image: image.clone() });
        image
    }
}
