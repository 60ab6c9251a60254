//! Pause, step, slow motion, fast forward and rewind: what time does on each beat of the clock.

use super::HostKey;
use crate::console::TICKS_PER_SECOND;

const REWIND_SPEED: u64 = 2;
const FAST_SPEED: u64 = 4;
const SLOWNESS: u64 = 4;

#[derive(Debug, PartialEq)]
pub enum Motion {
    /// Run this many ticks.
    Run(u64),
    Seek(u64),
}

#[derive(Default)]
pub struct Transport {
    pub is_paused: bool,
    is_slow: bool,
    /// It follows a recording, and not the player.
    pub is_watching: bool,
    /// A tick that it is on its way to.
    pub target: Option<u64>,
    steps: u64,
    beats: u64,
}

impl Transport {
    pub fn new(is_watching: bool) -> Self {
        Self { is_watching, ..Self::default() }
    }

    /// `now` is the deck's tick.
    pub fn press(&mut self, key: HostKey, is_repeat: bool, now: u64) {
        let (from, leap) =
            (self.target.unwrap_or(now), if self.is_paused { 1 } else { 2 * u64::from(TICKS_PER_SECOND) });
        match (key, self.is_watching) {
            (HostKey::F(6), _) => (self.is_paused, self.steps) = (true, self.steps + 1),
            (HostKey::F(7), _) if self.is_paused => self.target = Some(from.saturating_sub(1).max(1)),
            (HostKey::LEFT, true) => self.target = Some(from.saturating_sub(leap).max(1)),
            (HostKey::RIGHT, true) => self.target = Some(from.saturating_add(leap)),
            _ if is_repeat => {}
            (HostKey::F(5), _) | (HostKey::SPACE, true) => self.is_paused ^= true,
            (HostKey::F(9), _) => self.is_slow ^= true,
            (HostKey::HOME, true) => self.target = Some(1),
            (HostKey::END, true) => self.target = Some(u64::MAX),
            _ => {}
        }
    }

    pub fn beat(&mut self, held: &[HostKey], now: u64) -> Motion {
        self.beats += 1;
        if held.contains(&HostKey::F(7)) && !self.is_paused && self.target.is_none() {
            self.target = Some(now.saturating_sub(if self.is_slow { 1 } else { REWIND_SPEED }).max(1));
        }
        match self.target {
            Some(target) => Motion::Seek(target),
            None if held.contains(&HostKey::F(8)) => Motion::Run(FAST_SPEED),
            None if self.is_paused => Motion::Run(std::mem::take(&mut self.steps)),
            None => Motion::Run((!self.is_slow || self.beats.is_multiple_of(SLOWNESS)).into()),
        }
    }

    /// `None` while time passes as usual.
    pub fn state(&self, held: &[HostKey]) -> Option<&'static str> {
        let states = [
            (held.contains(&HostKey::F(7)), "Rewinding"),
            (self.target.is_some(), "Winding"),
            (held.contains(&HostKey::F(8)), "Fast"),
            (self.is_paused, "Paused"),
            (self.is_slow, "Slow"),
        ];
        states.into_iter().find(|&(holds, _)| holds).map(|(_, name)| name)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_key_bends_time_its_own_way() {
        let mut transport = Transport::new(false);
        assert_eq!([&[][..], &[HostKey::F(8)]].map(|held| transport.beat(held, 50)), [Motion::Run(1), Motion::Run(4)]);
        transport.press(HostKey::F(9), false, 50);
        assert_eq!((0..8).filter(|_| transport.beat(&[], 50) == Motion::Run(1)).count(), 2);
        [HostKey::F(6), HostKey::F(6), HostKey::LEFT].into_iter().for_each(|key| transport.press(key, false, 50));
        assert_eq!([(); 2].map(|()| transport.beat(&[], 50)), [Motion::Run(2), Motion::Run(0)]);
        [HostKey::F(5), HostKey::F(9)].into_iter().for_each(|key| transport.press(key, false, 50));
        assert_eq!(transport.beat(&[HostKey::F(7)], 50), Motion::Seek(48));
    }
}
