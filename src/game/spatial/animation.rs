//! The clip that an entity's model is playing, and the one that it is fading from.

use crate::video::{Playhead, Posture, Rig};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Playing {
    pub clip: usize,
    pub ticks: f64,
    pub loops: bool,
}

impl Playing {
    fn playhead(self, rig: &Rig) -> Option<Playhead> {
        (self.clip < rig.clips.len()).then(|| Playhead::at(rig, self.clip, self.ticks, self.loops))
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Animator {
    /// `None` is at rest.
    pub now: Option<Playing>,
    pub before: Option<Playing>,
    /// How much of `before` is left, from 0 to 1.
    pub lingering: f64,
    pub speed: f64,
    pub fade_ticks: u32,
    loops: bool,
}

impl Default for Animator {
    fn default() -> Self {
        Self { now: None, before: None, lingering: 0.0, speed: 1.0, fade_ticks: 8, loops: true }
    }
}

impl Animator {
    /// Starts a clip from its beginning, and fades to it.
    pub fn play(&mut self, clip: Option<usize>) {
        let next = clip.map(|clip| Playing { clip, ticks: 0.0, loops: self.loops });
        let old = std::mem::replace(&mut self.now, next);
        let clip_of = |playing: Option<Playing>| playing.map(|playing| playing.clip);
        if self.lingering > 0.0 && clip_of(self.before) == clip && clip_of(old) != clip {
            // Going back to what has not yet faded undoes the fade, so that wavering does not jerk.
            self.now = self.before.filter(|before| before.loops && self.loops).or(next);
            self.before = old;
            self.lingering = 1.0 - self.lingering;
        } else if self.lingering <= 0.5 {
            self.before = old;
            self.lingering = 1.0;
        }
        if self.fade_ticks == 0 {
            self.cut();
        }
    }

    /// Ends the fade.
    pub fn cut(&mut self) {
        self.before = None;
        self.lingering = 0.0;
    }

    /// After a change of model.
    pub fn stop(&mut self) {
        self.now = None;
        self.cut();
    }

    pub fn loops(&self) -> bool {
        self.loops
    }

    /// A clip that is under way takes it up only if it has not been shown, so that the one which is about to be
    /// replaced fades out as it was.
    pub fn set_loops(&mut self, loops: bool) {
        self.loops = loops;
        if let Some(now) = self.now.as_mut().filter(|now| now.ticks == 0.0) {
            now.loops = loops;
        }
    }

    /// Moves on by a tick, and says whether the clip has just played through.
    pub fn advance(&mut self, rig: &Rig) -> bool {
        self.lingering = (self.lingering - 1.0 / f64::from(self.fade_ticks)).max(0.0);
        if let Some(before) = &mut self.before {
            before.ticks += self.speed;
        }
        let Some((now, clip)) = self.now.as_mut().and_then(|now| rig.clips.get(now.clip).map(|clip| (now, clip)))
        else {
            return false;
        };
        now.loops = self.loops;
        let length = clip.ticks().max(1.0);
        let passes = |ticks: f64| if self.loops { (ticks / length).floor() } else { f64::from(ticks >= length) };
        let before = passes(now.ticks);
        now.ticks += self.speed;
        passes(now.ticks) != before
    }

    pub fn posture(&self, rig: &Rig) -> Posture {
        let [playing, before] = [self.now, self.before].map(|playing| playing?.playhead(rig));
        Posture { playing, before, lingering: self.lingering }
    }
}
