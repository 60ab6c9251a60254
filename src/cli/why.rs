//! `dreamtick why`.

use std::fmt::Write;

use super::Outcome;
use super::output::print;
use super::selection::Selection;
use super::suite::{announce, run_all, status};
use crate::cart::Cartridge;
use crate::replay::Replay;
use crate::verify::{Case, Detail, Findings};

/// How many changes of input are shown before a failure, and how many of the calls that drew a difference.
const LISTED: usize = 5;

/// Explain in full why tests fail, once for each cause
#[derive(clap::Args)]
#[command(after_help = "Example:\n  dreamtick why my-game/tests/win.replay")]
pub struct Arguments {
    #[command(flatten)]
    selection: Selection,
}

impl Arguments {
    pub fn run(self) -> Outcome {
        let results =
            run_all(&self.selection.items()?, Detail::Pictures, &|case, _| case.verify(false, &|_| ()), &|_| ());
        for (case, entry) in &results {
            match case.as_ref().zip(entry.findings()).filter(|_| entry.leader.is_none()) {
                Some((case, findings)) => print(&explanation(case, findings)),
                None => announce(entry),
            }
        }
        status(results.iter().map(|(_, entry)| entry))
    }
}

fn explanation(case: &Case, findings: &Findings) -> String {
    let (path, first) = (case.path.display(), findings.reasons[0].tick.max(1));
    let mut text = format!("{path} fails from tick {first}.\n\n{findings}\n\nThe input before that:\n");
    text += &inputs(&case.replay, first);
    if let Some(change) = findings.changes.first().filter(|_| !findings.history.is_empty()) {
        _ = writeln!(text, "\n`{}` changed first:\n  {:>8}  {:<22}is", change.name, "tick", "was");
        for (tick, was, is) in &findings.history {
            _ = writeln!(text, "{} {tick:>8}  {was:<22}{is}", if was == is { ' ' } else { '*' });
        }
    }
    if findings.changes.len() > 1 {
        text += "\nThe first change of each value:\n";
        findings.changes.iter().for_each(|change| _ = writeln!(text, "  {change}"));
    }
    for pixels in &findings.pixels {
        _ = writeln!(text, "\nWhat drew the pixels that differ at tick {}:", pixels.tick);
        for (origin, share) in pixels.origins.iter().take(LISTED) {
            _ = writeln!(text, "  {:>3.0}%  {origin}", share * 100.0);
            source_line(&case.cartridge, origin).into_iter().for_each(|line| _ = writeln!(text, "          {line}"));
        }
        if pixels.count.is_none() {
            text += "  This is a guess, because the replay has not passed on this computer.\n";
        }
    }
    let launch = serde_json::Value::from(std::path::absolute(&case.path).unwrap_or_default().to_string_lossy());
    _ = writeln!(text, "\nTo watch it: dreamtick play {path} --tick {first}");
    text + &format!("To debug it, add this to your editor's launch: \"replay\": {launch}, \"tick\": {first}\n\n")
}

fn inputs(replay: &Replay, last: u64) -> String {
    let changes = (1..=last).rev().filter(|&tick| tick == 1 || replay.input_at(tick) != replay.input_at(tick - 1));
    changes.take(LISTED).fold(String::new(), |later, tick| format!("  {tick:>8}  {}\n{later}", replay.input_at(tick)))
}

/// The code at an origin that starts with `file:line`.
fn source_line(cartridge: &Cartridge, origin: &str) -> Option<String> {
    let (file, rest) = origin.split_once(':').filter(|_| !origin.ends_with("build"))?;
    let number: usize = rest.split([' ', ',']).next()?.parse().ok()?;
    let source = String::from_utf8_lossy(cartridge.shared().scripts.get(file)?);
    source.lines().nth(number.checked_sub(1)?).map(|line| line.trim().chars().take(160).collect())
}
