//! How high in a stack each solid body is, so that it can move after what it stands on.

use super::Slot;

const UNKNOWN: u32 = 0;

/// Bodies that hold each other up in a ring have no bottom, and move last.
const IN_A_RING: u32 = u32::MAX;

#[derive(Default)]
pub struct Stacks {
    /// By slot. One that stands on no body is 1 high.
    heights: Vec<u32>,
    /// From a body down to the first whose height is known.
    descent: Vec<Slot>,
}

impl Stacks {
    /// Looks at each body once, however tall the stacks are.
    pub fn measure(&mut self, solids: &[Slot], slot_count: usize, support_of: impl Fn(Slot) -> Option<Slot>) {
        self.heights.clear();
        self.heights.resize(if solids.is_empty() { 0 } else { slot_count }, UNKNOWN);
        for &top in solids {
            let mut below = Some(top);
            while let Some(slot) = below.filter(|&slot| self.height(slot) == UNKNOWN) {
                // This stays only if the descent comes back here.
                self.heights[slot as usize] = IN_A_RING;
                self.descent.push(slot);
                below = support_of(slot);
            }
            let mut height = below.map_or(0, |slot| self.height(slot));
            while let Some(slot) = self.descent.pop() {
                height = height.saturating_add(1);
                self.heights[slot as usize] = height;
            }
        }
    }

    pub fn height(&self, slot: Slot) -> u32 {
        self.heights[slot as usize]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn heights_count_from_the_bottom_and_a_ring_has_none() {
        let supports = [Some(1), Some(2), None, Some(1), Some(5), Some(4), Some(4)];
        let mut stacks = Stacks::default();
        stacks.measure(&[0, 1, 2, 3, 4, 5, 6], supports.len(), |slot| supports[slot as usize]);
        assert_eq!(stacks.heights, [3, 2, 1, 3, IN_A_RING, IN_A_RING, IN_A_RING]);
    }
}
