//! `dreamtick review`.

use std::io::{self, BufRead};

use super::Outcome;
use super::output::say;
use super::suite::{Selection, run_all};
use super::test::{announce, status};
use crate::disk;
use crate::verify::{Depth, report};

/// Step through the replays that fail, and accept or reject each
///
/// Each is shown with a page of its pictures. Answers are read from standard input.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  dreamtick review my-game")]
pub struct Arguments {
    #[command(flatten)]
    selection: Selection,
}

enum Answer {
    Accept,
    Reject,
    Quit,
}

fn ask() -> Answer {
    loop {
        say("Accept what it shows now? a accepts, r rejects, q quits");
        let Some(Ok(line)) = io::stdin().lock().lines().next() else { return Answer::Quit };
        match line.trim().to_lowercase().as_str() {
            "a" | "accept" | "y" | "yes" => return Answer::Accept,
            "r" | "reject" | "n" | "no" => return Answer::Reject,
            "q" | "quit" => return Answer::Quit,
            _ => {}
        }
    }
}

impl Arguments {
    pub fn run(self) -> Outcome {
        let depth = Depth { film: true, ..Depth::default() };
        let mut results = run_all(&self.selection.items()?, &|case, _| case.verify(depth, &|_| ()), &|_| ());
        results.retain(|(_, entry)| entry.has_failed());
        let count = results.len();
        for (number, (case, entry)) in (1..).zip(&mut results) {
            say(&format!("\n{number} of {count}"));
            announce(entry);
            let Some(case) =
                case.as_ref().filter(|_| entry.findings().is_some_and(|findings| findings.can_be_accepted()))
            else {
                say("This cannot be accepted: mend the game, or the replay");
                continue;
            };
            let page = std::path::absolute(case.failures().join("index.html")).unwrap_or_default();
            disk::write(&page, report::html(std::slice::from_ref(entry)).as_bytes())?;
            say(&format!("Look at file://{}", page.display()));
            match ask() {
                Answer::Accept => {
                    entry.result = case.update(&|_| ());
                    announce(entry);
                }
                Answer::Reject => {}
                Answer::Quit => break,
            }
        }
        let left = results.iter().filter(|(_, entry)| entry.has_failed()).count();
        say(&if count == 0 {
            "Every replay passes".into()
        } else {
            format!("{} accepted, {left} still failing", count - left)
        });
        status(results.iter().map(|(_, entry)| entry))
    }
}
