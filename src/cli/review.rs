//! `dreamtick review`.

use std::io::{self, BufRead};

use super::Outcome;
use super::output::{say, warn};
use super::selection::Selection;
use super::suite::{advise, announce, run_all, side_by_side, status};
use crate::disk;
use crate::error::LoadError;
use crate::verify::report::{self, Entry};
use crate::verify::{Case, Detail, Verdict};
use crate::wording::counted;

/// How many of the other tests of a cause are named, and have pictures.
const LISTED: usize = 12;

/// Step through the tests that fail, and accept or reject each cause
///
/// Each is shown with a page of its pictures. Answers are read from standard input.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  dreamtick review my-game")]
pub struct Arguments {
    #[command(flatten)]
    selection: Selection,
}

type Failed = (Option<Case>, Entry);

enum Answer {
    Accept,
    Reject,
    OneByOne,
    Quit,
}

fn ask(count: usize) -> Answer {
    loop {
        say(&match count {
            1 => "Accept what it shows now? a accepts, r rejects, q quits".into(),
            _ => format!("Accept what all {count} show now? a accepts, r rejects, o goes one by one, q quits"),
        });
        let Some(Ok(line)) = io::stdin().lock().lines().next() else { return Answer::Quit };
        match line.trim().to_lowercase().as_str() {
            "a" | "accept" | "y" | "yes" => return Answer::Accept,
            "r" | "reject" | "n" | "no" => return Answer::Reject,
            "o" | "one" if count > 1 => return Answer::OneByOne,
            "q" | "quit" => return Answer::Quit,
            _ => {}
        }
    }
}

impl Arguments {
    pub fn run(self) -> Outcome {
        let results = run_all(&self.selection.items()?, Detail::Film, &|case, _| case.verify(false, &|_| ()), &|_| ());
        let mut groups: Vec<Vec<Failed>> = Vec::new();
        for failed in results.into_iter().filter(|(_, entry)| entry.has_failed()) {
            match groups.iter_mut().find(|group| group[0].1.fails_like(&failed.1)) {
                Some(group) => group.push(failed),
                None => groups.push(vec![failed]),
            }
        }
        let causes = groups.len();
        for (number, group) in (1..).zip(&mut groups) {
            let cause = group[0].1.findings().map_or(String::new(), |findings| format!(": {}", findings.cause));
            say(&format!("\n{number} of {causes}{cause}"));
            if !review(group)? {
                break;
            }
        }
        let entries: Vec<&Entry> = groups.iter().flatten().map(|(_, entry)| entry).collect();
        let left = entries.iter().filter(|entry| entry.has_failed()).count();
        say(&match entries.len() {
            0 => "Every replay passes".into(),
            count => format!("{} accepted, {left} still failing", count - left),
        });
        status(entries.into_iter())
    }
}

/// Returns `false` if the author has quit.
fn review(group: &mut [Failed]) -> Result<bool, LoadError> {
    if !show(group)? {
        say("This cannot be accepted: mend the game, or the test");
        advise(&[&group[0].1]);
        return Ok(true);
    }
    match ask(group.len()) {
        Answer::Accept => {
            let accept = |_, (case, entry): &mut Failed| {
                entry.result = case.as_ref().expect("it can be accepted").update(&|_| (), &|_| ());
                announce(entry);
            };
            side_by_side(group.iter_mut().collect(), accept, drop);
        }
        Answer::Reject => {}
        Answer::OneByOne => {
            for one in group.chunks_mut(1) {
                say("");
                if !review(one)? {
                    return Ok(false);
                }
            }
        }
        Answer::Quit => return Ok(false),
    }
    Ok(true)
}

/// Shows the first in full. Returns whether they can be accepted.
fn show(group: &mut [Failed]) -> Result<bool, LoadError> {
    let ((case, entry), others) = group.split_first_mut().expect("a group has a failure");
    entry.leader = None;
    if let (Some(case), Ok(Verdict::Failed(findings))) = (&case, &mut entry.result)
        && findings.film.is_empty()
    {
        case.explain(findings, Detail::Film)?;
    }
    announce(entry);
    let is_listed = |(index, (_, other)): &(usize, &Failed)| *index < LISTED || other.beyond.is_some();
    let listed = others.iter().enumerate().filter(is_listed).inspect(|(_, (_, other))| announce(other)).count();
    if listed < others.len() {
        say(&format!("and {}", counted(others.len() - listed, "more test")));
    }
    let Some(case) = case.as_ref().filter(|_| entry.findings().is_some_and(|findings| findings.can_be_accepted()))
    else {
        return Ok(false);
    };
    let page = std::path::absolute(case.failures().join("index.html")).unwrap_or_default();
    // One line may draw many things, so the others have pictures of their own.
    for (case, other) in others.iter_mut().take(LISTED) {
        other.leader = None;
        if let (Some(case), Ok(Verdict::Failed(findings))) = (case, &mut other.result) {
            case.explain(findings, Detail::Pictures)?;
        }
    }
    disk::write(&page, report::html(group.iter().map(|(_, entry)| entry), &[]).as_bytes()).map_err(LoadError::new)?;
    say(&format!("Look at file://{}", page.display()));
    let cases = group.iter().filter_map(|(case, _)| case.as_ref()).collect();
    side_by_side(cases, |_, case: &Case| case.loses_ground(), |warning| _ = warning.inspect(|warning| warn(warning)));
    Ok(true)
}
