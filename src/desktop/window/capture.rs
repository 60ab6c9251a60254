//! Relative motion, from a hidden pointer that is kept near the middle of the window.

use glam::{IVec2, Vec2};

use super::Native;

pub struct Capture {
    /// Where the pointer last was, in a window of that size.
    last: Vec2,
    window: IVec2,
}

impl Capture {
    pub fn begin(system: &mut impl Native, window: IVec2) -> Self {
        let middle = (window / 2).as_vec2();
        system.move_pointer(middle);
        Self { last: middle, window }
    }

    /// How far the pointer has gone since the last call.
    pub fn motion<N: Native>(&mut self, system: &mut N, pointer: Vec2, window: IVec2) -> Option<Vec2> {
        if window != self.window {
            // It is the window that has moved.
            system.confine_pointer(true);
            *self = Self::begin(system, window);
            return None;
        }
        if N::SENDS_MOTION {
            return None;
        }
        let motion = pointer - std::mem::replace(&mut self.last, pointer);
        // Motion between reading the pointer and moving it is lost, so it is not moved every time.
        let strayed = (pointer.as_ivec2() - window / 2).abs();
        if strayed.cmpgt(window / 8).any() {
            *self = Self::begin(system, window);
        }
        (motion != Vec2::ZERO).then_some(motion)
    }
}
