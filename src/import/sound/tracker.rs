//! Tracker modules, which are played once through when the game is built.

use std::collections::BTreeMap;
use std::panic::catch_unwind;

use xmrs::core::module::Module;
use xmrsplayer::prelude::XmrsPlayer;

use super::decode::Limit;
use crate::audio::{Layout, SAMPLE_RATE, Sound};

pub const KINDS: [&str; 4] = ["mod", "xm", "s3m", "it"];

/// A row can be held for some more rows' time. One that comes more often is a loop by itself.
const MOST_REPEATS: usize = 32;

/// Its loop is from the row that it goes back to. `kind` is one of [`KINDS`], though the file itself says which it is.
pub fn render(bytes: &[u8], kind: &str, limit: Limit) -> Result<Sound, String> {
    let unreadable = |cause: String| {
        format!(
            "this is not a .{kind} module that can be read ({cause}). Save it again from OpenMPT, or export it as Ogg"
        )
    };
    // The crate trusts some of a file's numbers.
    let played = catch_unwind(|| Module::load(bytes).map(|module| play(&module, limit.samples)));
    let sound =
        played.map_err(|_| unreadable("it is damaged".into()))?.map_err(|error| unreadable(error.to_string()))?;
    match sound.samples.len() {
        0 => Err("it has no pattern to play".into()),
        count if count > limit.samples => Err(limit.problem.into()),
        _ => Ok(sound),
    }
}

fn play(module: &Module, most_samples: usize) -> Sound {
    let mut player = XmrsPlayer::new(module, SAMPLE_RATE, 0);
    let mut samples = Vec::new();
    // The frame at which each row began.
    let mut starts = BTreeMap::new();
    let mut row = None;
    let mut loop_start = 0;
    while let Some((left, right)) = player.sample(true).filter(|_| samples.len() <= most_samples) {
        let frame = (samples.len() / 2) as u32;
        let now = player.timeline_index();
        if row.replace(now) != Some(now) || player.get_loop_count() > MOST_REPEATS {
            let first = *starts.entry(now).or_insert(frame);
            if first < frame && player.get_loop_count() > 0 {
                loop_start = first;
                break;
            }
        }
        samples.extend([left, right]);
    }
    let frames = (samples.len() / 2) as u32;
    Sound::new(Layout { rate: SAMPLE_RATE, channels: 2, frames, loop_start, loop_end: frames }, samples)
}
