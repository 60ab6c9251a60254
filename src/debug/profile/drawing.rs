//! The rasterizer's time, by the line that drew.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use crate::console::View;
use crate::video::Rasterizer;

pub struct DrawingTimes {
    rasterizer: Rasterizer,
    pub frames: u32,
    /// Of drawing them as the console does.
    pub whole: Duration,
    /// Of drawing each line's commands by themselves, which forgoes the shortcuts that span them.
    pub parts: BTreeMap<String, Duration>,
}

impl Default for DrawingTimes {
    fn default() -> Self {
        Self { rasterizer: Rasterizer::new(), frames: 0, whole: Duration::ZERO, parts: BTreeMap::new() }
    }
}

impl DrawingTimes {
    pub fn add(&mut self, view: View) {
        let start = Instant::now();
        self.rasterizer.draw(view.display_list());
        self.whole += start.elapsed();
        self.frames += 1;

        let origin = |command| {
            view.origin_of_command(command).map_or("the console", |it| it.split(", for ").next().unwrap_or(it))
        };
        let mut lap = Instant::now();
        self.rasterizer.draw_in_parts(view.display_list(), origin, |origin| {
            let time = lap.elapsed();
            origin.into_iter().for_each(|origin| *self.parts.entry(origin.into()).or_default() += time);
            lap = Instant::now();
        });
    }
}
