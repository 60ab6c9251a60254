//! Puts new input into a replay's text. Every line that is not a tick's stays as the author left it.

use super::pilot::Step;
use crate::replay::{Replay, without_comment};

pub fn play_of(old: &Replay, steps: &[Step]) -> Replay {
    let mut play = old.beginning();
    steps.iter().for_each(|step| play.push(step.input));
    play
}

pub fn rewrite(text: &str, old: &Replay, steps: &[Step]) -> String {
    // Goldens and comments go where the new play gets to the moment that they were about.
    let moved =
        |tick: u64| steps.iter().position(|step| step.cursor >= tick).map_or(steps.len(), |index| index + 1) as u64;
    let mut new = play_of(old, steps);
    old.marks().for_each(|tick| _ = new.mark(moved(tick)));

    let (mut lines, mut pending) = (Vec::<(u64, String)>::new(), Vec::new());
    let mut is_head = true;
    for line in text.lines() {
        let bare = without_comment(line.trim());
        let mut words = bare.split_whitespace();
        match words.next().map(|word| (word, word.parse::<u64>())) {
            Some((_, Ok(tick))) => {
                let remark = line.trim()[bare.len()..].trim();
                let place = if std::mem::take(&mut is_head) { 0 } else { moved(tick) };
                lines.extend(pending.drain(..).map(|line| (place, line)));
                lines.extend((!remark.is_empty()).then(|| (moved(tick), remark.into())));
            }
            Some(("dreamtick", _))
                if words.nth(1).and_then(|stated| stated.parse().ok()) < Some(new.version_after(0)) =>
            {
                pending.push(format!("dreamtick replay {}", new.version_after(0)));
            }
            _ => pending.push(line.into()),
        }
    }
    let ticks = format!("{}{} end", new.lines_after(0), new.end);
    let tick_of =
        |line: &str| line.split(' ').next().and_then(|tick| tick.parse().ok()).expect("each starts with its tick");
    lines.extend(ticks.lines().map(|line| (tick_of(line), line.into())));
    lines.sort_by_key(|&(tick, _)| tick);
    lines.into_iter().map(|(_, line)| line).chain(pending).map(|line| line + "\n").collect()
}
