//! What commands name by index. Holding it here is what keeps a command from dangling.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::video::Color;

/// In one frame.
pub const MAX_PALETTES: usize = 1024;

/// In one palette.
pub const MAX_SWAPS: usize = 256;

/// A colour of the art, and the one that is drawn for it.
pub type Swap = (Color, Color);

/// The palettes that a frame has used. Number 0 swaps nothing.
#[derive(Clone, Debug, Default)]
pub struct Palettes {
    swaps: Vec<Swap>,
    /// Where the swaps of palette 1 end, those of palette 2, and so on.
    ends: Vec<usize>,
    current: u16,
}

impl Palettes {
    #[inline]
    pub fn current(&self) -> u16 {
        self.current
    }

    pub fn count(&self) -> usize {
        self.ends.len()
    }

    /// In order of the first colour.
    pub fn get(&self, number: u16) -> &[Swap] {
        let end = |number: u16| number.checked_sub(1).map_or(0, |index| self.ends[usize::from(index)]);
        &self.swaps[end(number.saturating_sub(1))..end(number)]
    }

    /// Applies to the art that is drawn next. Returns `false`, and does nothing, if this is one palette too many.
    pub fn select(&mut self, swaps: &mut [Swap]) -> bool {
        swaps.sort_unstable();
        let known = (0..=self.count() as u16).find(|&number| self.get(number) == swaps);
        if known.is_none() {
            if self.count() == MAX_PALETTES {
                return false;
            }
            self.swaps.extend_from_slice(swaps);
            self.ends.push(self.swaps.len());
        }
        self.current = known.unwrap_or(self.count() as u16);
        true
    }

    /// Like `clone_from`, but sure to keep its memory.
    pub(super) fn copy(&mut self, other: &Self) {
        self.swaps.clone_from(&other.swaps);
        self.ends.clone_from(&other.ends);
    }

    pub(super) fn clear(&mut self) {
        self.swaps.clear();
        self.ends.clear();
        self.current = 0;
    }
}

/// Images or fonts, each with the number of a palette.
#[derive(Debug)]
pub struct Held<T> {
    items: Vec<(Arc<T>, u16)>,
    by_address: FxHashMap<(usize, u16), u16>,
    latest: u16,
}

impl<T> Held<T> {
    #[inline(always)]
    pub(super) fn hold(&mut self, item: &Arc<T>, palette: u16, if_new: impl FnOnce()) -> Option<u16> {
        let is_same = |latest: &(Arc<T>, u16)| Arc::ptr_eq(&latest.0, item) && latest.1 == palette;
        if !self.items.get(usize::from(self.latest)).is_some_and(is_same) {
            let next = u16::try_from(self.items.len()).ok()?;
            self.latest = *self.by_address.entry((Arc::as_ptr(item).addr(), palette)).or_insert_with(|| {
                self.items.push((item.clone(), palette));
                if_new();
                next
            });
        }
        Some(self.latest)
    }

    #[inline]
    pub fn get(&self, index: u16) -> &T {
        &self.items[usize::from(index)].0
    }

    pub fn all(&self) -> &[(Arc<T>, u16)] {
        &self.items
    }

    /// Enough of another to draw from, but not to record.
    pub(super) fn copy(&mut self, other: &Self) {
        self.items.clone_from(&other.items);
    }

    pub(super) fn clear(&mut self) {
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
