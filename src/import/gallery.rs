//! Makes the images of one picture share it, so that it takes video RAM once.

use std::hash::BuildHasher;
use std::sync::Arc;

use rustc_hash::{FxBuildHasher, FxHashMap};
use twox_hash::XxHash3_64;

use crate::video::{Frames, Image};

/// The pictures that are loaded together. They are told apart by their texels, so a copy of a file is the same picture.
#[derive(Clone, Default)]
pub struct Gallery {
    by_hash: FxHashMap<u64, Vec<Frames>>,
    pub video_bytes: usize,
}

impl Gallery {
    pub fn hang(&mut self, image: &Arc<Image>) -> Arc<Image> {
        let hashes: Vec<u64> = image.frames.iter().map(|frame| XxHash3_64::oneshot(frame.data())).collect();
        let alike = self.by_hash.entry(FxBuildHasher.hash_one(hashes)).or_default();
        match alike.iter().find(|&frames| *frames == image.frames) {
            Some(frames) => Arc::new(Image { frames: frames.clone(), ..Image::clone(image) }),
            None => {
                alike.push(image.frames.clone());
                self.video_bytes += image.video_bytes();
                image.clone()
            }
        }
    }
}
