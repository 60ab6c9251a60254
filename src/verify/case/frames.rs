//! Holds each frame of a run to its signature and its golden.

use std::path::{Path, PathBuf};

use super::findings::Strays;
use crate::console::Console;
use crate::import::read_file;
use crate::verify::proofs::Proofs;
use crate::verify::shot::{Shot, Signature};
use crate::verify::timeline::Playhead;
use crate::video::Rect;

/// After this many frames have differed, the test has failed whatever the rest show. So only some of those are drawn.
pub const MOST_COUNTED: usize = 100;
const TICKS_PER_GLANCE: u64 = 30;

const MOST_SAMPLES: usize = 6;

pub struct FrameChecker<'a> {
    masks: &'a [Rect],
    /// `None` if only goldens are checked.
    signatures: Option<Playhead<'a>>,
    pub proofs: Option<Proofs>,
    pub strays: Strays,
    /// One stray in this many becomes a sample.
    stride: usize,
    /// The tick and file of each golden that cannot be read.
    pub missing: Vec<(u64, PathBuf)>,
    pub goldens: Vec<PathBuf>,
}

impl<'a> FrameChecker<'a> {
    pub fn new(masks: &'a [Rect], signatures: Option<Playhead<'a>>, proofs: Option<Proofs>) -> Self {
        Self {
            masks,
            signatures,
            proofs,
            strays: Strays::default(),
            stride: 1,
            missing: Vec::new(),
            goldens: Vec::new(),
        }
    }

    pub fn check(&mut self, console: &mut Console, golden: Option<PathBuf>) {
        let tick = console.ticks();
        let signature = self.signatures.as_mut().and_then(|signatures| Signature::parse(signatures.at(tick)));
        if signature.is_none() && golden.is_none() {
            return;
        }
        let file = golden.as_deref().map(|path| read_file(path).unwrap_or_default());
        let list = console.view().display_list();
        let proofs = self.proofs.as_mut().zip(signature);
        let proof = proofs.map(|(proofs, signature)| proofs.next(list, signature.as_str(), file.as_deref()));

        let is_moot = self.strays.count >= MOST_COUNTED && golden.is_none() && !tick.is_multiple_of(TICKS_PER_GLANCE);
        let has_passed = proof.is_some_and(|proof| proof.is_known)
            || !is_moot && self.draw_and_compare(console, signature, golden.as_deref().zip(file.as_deref()));
        if let Some((proofs, proof)) = self.proofs.as_mut().zip(proof) {
            proofs.settle(proof, has_passed);
        }
        self.goldens.extend(golden);
    }

    fn draw_and_compare(
        &mut self,
        console: &mut Console,
        signature: Option<Signature>,
        golden: Option<(&Path, &[u8])>,
    ) -> bool {
        let (tick, frame) = (console.ticks(), console.frame());
        let copy = (golden.is_some() || !self.masks.is_empty()).then(|| Shot::of(frame, self.masks));
        let mut has_passed =
            signature.is_none_or(|signature| signature.matches(copy.as_ref().map_or(frame, Shot::frame)));
        if !has_passed {
            self.note_stray(tick);
        }
        if let Some((path, file)) = golden {
            let wanted = Shot::from_png(file);
            if wanted != copy {
                let wrongs = if wanted.is_some() { &mut self.strays.goldens } else { &mut self.missing };
                wrongs.push((tick, path.into()));
                has_passed = false;
            }
        }
        has_passed
    }

    fn note_stray(&mut self, tick: u64) {
        let Strays { samples, count, .. } = &mut self.strays;
        if count.is_multiple_of(self.stride) {
            samples.push(tick);
        }
        *count += 1;
        if samples.len() > MOST_SAMPLES {
            *samples = samples.iter().copied().step_by(2).collect();
            self.stride *= 2;
        }
    }
}
