//! Loop points in a file's tags. No standard has them, so each engine and editor spells them its own way.

use std::ops::Range;
use std::path::Path;

use super::decode::Tag;
use crate::edition::Edition;
use crate::import::files::Files;
use crate::wording::shortened;

/// In frames. An end that is not given is `u32::MAX`.
pub fn read(files: &Files, path: &Path, tags: &[Tag], rate: u32) -> Option<Range<u32>> {
    let instead = "a loop's tags are LOOPSTART with LOOPLENGTH or LOOPEND, and count samples";
    let follows_edition_2 = || files.follows(Edition::reads_every_loop_tag, path, instead);
    let frames_of = |Tag { name, text }: &Tag| {
        let is_plain = name.bytes().all(|byte| byte.is_ascii_alphabetic()) && text.trim().parse::<u32>().is_ok();
        let frames = frames_in(text.trim(), rate);
        if frames.is_none() {
            let text = shortened(text);
            files.warn(path.display(), format_args!("{name} is \"{text}\". Give samples, or a time such as 1:02.5"));
        }
        frames.filter(|_| is_plain || follows_edition_2())
    };
    let find = |wanted: &str| {
        let is_wanted = |tag: &&Tag| tag.name.replace(['_', '-', ' '], "").eq_ignore_ascii_case(wanted);
        tags.iter().filter(is_wanted).find_map(frames_of)
    };

    let [start, length, end] = ["LOOPSTART", "LOOPLENGTH", "LOOPEND"].map(find);
    let start = start.or_else(|| length.or(end).filter(|_| follows_edition_2()).map(|_| 0))?;
    Some(start..length.map(|length| start.saturating_add(length)).or(end).unwrap_or(u32::MAX))
}

/// A whole number counts samples. Anything else is seconds, perhaps after minutes and hours.
fn frames_in(text: &str, rate: u32) -> Option<u32> {
    if let Ok(samples) = text.parse() {
        return Some(samples);
    }
    let add = |larger: f64, part: &str| {
        Some(60.0 * larger + part.parse().ok().filter(|part: &f64| (0.0..1e6).contains(part))?)
    };
    Some((text.splitn(3, ':').try_fold(0.0, add)? * f64::from(rate)).round() as u32)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_place_is_in_samples_or_is_a_time() {
        let frames =
            ["500", "0.5", "2.", "1:02.25", "01:00:00", "-1", "1:2:3:4", "soon", ""].map(|text| frames_in(text, 100));
        assert_eq!(frames, [Some(500), Some(50), Some(200), Some(6225), Some(360_000), None, None, None, None]);
    }
}
