//! Picks an order for commands that gives the same picture for less work.

use std::ops::Range;

use arrayvec::ArrayVec;

use super::Opacity;
use crate::video::command::{Bounds, Command, Shape};

/// Layers advance this many rows at a time, which fit in the fastest cache.
const BAND: u16 = 16;

/// Fewer commands than this are not worth treating as a layer.
const LEAST_LAYER: usize = 48;

const MOST_LAYERS: usize = 8;

/// The first run of commands that draw only opaque pixels, and whose bounds hold at least `pixels`. If there is none,
/// an empty one at the end.
pub fn deep_opaque_run(commands: &[Command], pixels: usize) -> Range<usize> {
    let (mut start, mut sum) = (0, 0);
    for (index, command) in commands.iter().enumerate() {
        if command.is_opaque() {
            sum += command.bounds.width() * command.bounds.height();
        } else if sum >= pixels {
            return start..index;
        } else {
            (start, sum) = (index + 1, 0);
        }
    }
    if sum >= pixels { start..commands.len() } else { commands.len()..commands.len() }
}

/// How far down `screen` the first commands pave with opaque pictures, as a background or a layer of ground does.
pub fn paved_rows(commands: &[Command], screen: Bounds) -> u16 {
    // The row of pictures under way is paved as far as `right` and `bottom`.
    let (mut paved, mut right, mut bottom) = (screen.top, 0, u16::MAX);
    for &Command { bounds, paint, shape } in commands {
        let is_opaque = matches!(shape, Shape::Sprite { opacity: Opacity::Opaque, .. }) && paint.hides();
        if !is_opaque || bounds.left != right || bounds.top != paved {
            break;
        }
        (right, bottom) = (bounds.right, bottom.min(bounds.bottom));
        if right == screen.right {
            (paved, right, bottom) = (bottom, 0, u16::MAX);
        }
    }
    paved
}

/// Yields every command once, in batches, each with the row above which it stays.
///
/// A layer is a run of commands that moves down the screen, as tiles do. Drawn one after another, each layer would
/// pull the whole screen through the cache. So layers advance together, each kept behind the one below it.
pub struct Batches<'a> {
    /// What is left of each.
    layers: ArrayVec<&'a [Command], MOST_LAYERS>,
    rest: &'a [Command],
    /// The layer whose turn it is, and the row that it must stay above.
    turn: usize,
    limit: u16,
    /// That of the first layer.
    front: u16,
}

impl<'a> Batches<'a> {
    pub fn new(commands: &'a [Command]) -> Self {
        Self { layers: ArrayVec::new(), rest: commands, turn: 0, limit: 0, front: 0 }
    }

    fn find_layers(&mut self) {
        self.layers.clear();
        while !self.layers.is_full() {
            let mut descents = self.rest.chunk_by(|a, b| a.bounds.top <= b.bounds.top);
            let Some(layer) = descents.next().filter(|layer| layer.len() >= LEAST_LAYER) else { break };
            self.layers.push(layer);
            self.rest = &self.rest[layer.len()..];
        }
        self.front = 0;
    }
}

impl<'a> Iterator for Batches<'a> {
    type Item = (&'a [Command], u16);

    fn next(&mut self) -> Option<Self::Item> {
        if self.turn == self.layers.len() {
            if self.layers.iter().all(|layer| layer.is_empty()) {
                self.find_layers();
            }
            self.front += BAND;
            (self.turn, self.limit) = (0, self.front);
        }
        let Some(layer) = self.layers.get_mut(self.turn) else {
            let batch = self.rest.split_off(..self.rest.len().min(LEAST_LAYER))?;
            return (!batch.is_empty()).then_some((batch, u16::MAX));
        };
        let batch =
            layer.split_off(..layer.iter().take_while(|command| command.bounds.bottom <= self.limit).count())?;
        self.limit = layer.first().map_or(self.limit, |next| next.bounds.top.min(self.limit));
        self.turn += 1;
        Some((batch, self.front))
    }
}
