//! Makes ten changes to each bundled game, one at a time, and has `dreamtick mend` repair the replays that each breaks.
//! A repair counts if the whole command took no longer than its limit, and `test` then finds the outcomes met.
//!
//!     cargo bench --bench mend [-- GAME]

#[path = "../../../tests/common/mod.rs"]
mod common;

use std::time::Instant;

use common::Game;

const SECONDS: f64 = 20.0;

#[derive(Default)]
struct Tally {
    broken: usize,
    /// How long each repair took.
    times: Vec<f64>,
}

fn main() {
    let wanted = std::env::args().skip(1).find(|argument| !argument.starts_with('-')).unwrap_or_default();
    let mut rows = Vec::new();
    for part in include_str!("changes.txt").split("\n@ ").skip(1) {
        let mut lines = part.lines().filter(|line| !line.is_empty());
        let name = lines.next().unwrap();
        if name.contains(&wanted) {
            let mut tally = Tally::default();
            lines.for_each(|change| try_change(name, change, &mut tally));
            rows.push((name, tally));
        }
    }
    println!("\n| Game | Broken | Mended | Median, s | Longest, s |\n|---|---|---|---|---|");
    for (name, Tally { broken, mut times }) in rows {
        times.sort_by(f64::total_cmp);
        let [median, longest] =
            [times.get(times.len() / 2), times.last()].map(|time| time.copied().unwrap_or(f64::NAN));
        println!("| {name} | {broken} | {} | {median:.1} | {longest:.1} |", times.len());
    }
}

#[expect(clippy::disallowed_methods, reason = "a host")]
fn try_change(name: &str, change: &str, tally: &mut Tally) {
    let game = Game::bundled(name);
    let fields: Vec<&str> = change.split(" | ").collect();
    fields[1..].as_chunks().0.iter().for_each(|[file, from, to]| game.edit(file, from, to));

    let files = std::fs::read_dir(game.path("tests")).unwrap().map(|entry| entry.unwrap().file_name());
    let mut replays: Vec<String> =
        files.map(|file| format!("tests/{}", file.display())).filter(|file| file.ends_with(".replay")).collect();
    replays.sort();
    for replay in replays {
        let (before, start) = (game.read(&replay), Instant::now());
        let status = game.dreamtick(&format!("mend {replay} --seconds {SECONDS}")).output().unwrap().status;
        let time = start.elapsed().as_secs_f64();
        if status.success() && game.read(&replay) == before {
            continue;
        }
        game.write(&replay, game.read(&replay) + "checks outcomes\n");
        let is_mended = time <= SECONDS && game.dreamtick(&format!("test {replay}")).output().unwrap().status.success();
        println!("{name}, {}, {replay}: {} in {time:.1} s", fields[0], if is_mended { "mended" } else { "NOT mended" });
        tally.broken += 1;
        tally.times.extend(is_mended.then_some(time));
    }
}
