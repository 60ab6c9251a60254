//! What a game has asked of the sound chip in one tick, in words. Replays check these, and not samples.

use std::fmt::Write;

use super::{Effect, Room, Settings};

#[derive(Clone, Default)]
pub struct Cues(String);

impl Cues {
    pub fn clear(&mut self) {
        self.0.clear();
    }

    /// Gives only the settings that differ from those `before`, to three decimals.
    pub fn add(&mut self, verb: &str, name: &str, [before, now]: [Settings; 2], fade: u32) {
        let line = &mut self.0;
        _ = write!(line, "{verb} {name:?}");
        let numbers = [
            ("volume", before.volume, now.volume),
            ("pan", before.pan, now.pan),
            ("pitch", before.pitch, now.pitch),
            ("low_pass", before.cutoff, now.cutoff),
            ("send", before.send, now.send),
        ];
        for (setting, _, now) in numbers.into_iter().filter(|(_, before, now)| before != now) {
            _ = write!(line, " {setting}={}", (now * 1000.0).round() / 1000.0 + 0.0);
        }
        if before.looping != now.looping {
            _ = write!(line, " loop={}", now.looping);
        }
        _ = if fade > 0 { writeln!(line, " fade={fade}") } else { writeln!(line) };
    }

    pub fn add_effect(&mut self, effect: Option<Effect>) {
        let line = &mut self.0;
        let Some(Effect { room, volume, damping }) = effect else { return line.push_str("no effect\n") };
        _ = match room {
            Room::Echo { ticks, feedback } => write!(line, "echo delay={ticks} feedback={feedback:.3}"),
            Room::Reverb { ticks } => write!(line, "reverb length={ticks}"),
        };
        _ = writeln!(line, " volume={volume:.3} damping={damping:.3}");
    }

    /// Sorted, since sounds that start in one tick start together.
    pub fn summary(&self) -> Option<String> {
        let mut lines: Vec<&str> = self.0.lines().collect();
        lines.sort_unstable();
        let counted =
            |same: &[&str]| if same.len() > 1 { format!("{} x{}", same[0], same.len()) } else { same[0].into() };
        (!lines.is_empty()).then(|| lines.chunk_by(|a, b| a == b).map(counted).collect::<Vec<_>>().join("; "))
    }
}
