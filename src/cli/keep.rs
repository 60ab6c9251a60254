//! `dreamtick keep`.

use std::path::{Component, Path, PathBuf};

use super::output::{say, warn};
use super::selection::{game_of, tests_of};
use super::{Outcome, open};
use crate::replay::When;
use crate::verify::{Check, Verdict, keeping, plays};
use crate::wording::counted;

/// Turn the last play into a test
///
/// The scenes, areas and lasting changes of watched values that it reaches are written into it as milestones.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  dreamtick run my-game\n  dreamtick keep first-level")]
pub struct Arguments {
    /// It becomes tests/NAME.replay
    name: String,
    /// The game [default: the one in the current folder, or else the one that was played last]
    cart: Option<PathBuf>,
    /// Keep this replay, and not the last play
    #[arg(long, value_name = "FILE")]
    from: Option<PathBuf>,
    /// Replace a test of that name. Your own lines in it stay
    #[arg(long)]
    force: bool,
}

/// The last play of a game, or of the one here, or of any; and the game that it is of.
pub fn last_play(cart: Option<&Path>) -> Result<(PathBuf, PathBuf), String> {
    let cart = cart.or(Some(Path::new(".")).filter(|here| here.join("main.lua").exists()));
    let play =
        plays::latest(cart)?.and_then(|play| Some((cart.map(Into::into).or_else(|| plays::game_of(&play))?, play)));
    play.ok_or_else(|| {
        format!("there is no play yet. Make one with `dreamtick run {}`", cart.unwrap_or(Path::new("CART")).display())
    })
}

impl Arguments {
    pub fn run(self) -> Outcome {
        let name = self.name.trim_end_matches(".replay");
        let is_plain =
            |part: Component| matches!(part, Component::Normal(part) if !part.to_string_lossy().starts_with('.'));
        let is_reserved = name.ends_with(".test") || name.starts_with("failures/");
        if name.is_empty() || name.ends_with('/') || is_reserved || !Path::new(name).components().all(is_plain) {
            return Err(format!(
                "\"{name}\" cannot name a test. Give a plain name first, as in `dreamtick keep boss my-game`"
            )
            .into());
        }
        let (game, play) = match self.from {
            Some(play) => (self.cart.unwrap_or_else(|| game_of(&play)), play),
            None => last_play(self.cart.as_deref())?,
        };
        let (path, cartridge) = (tests_of(&game).join(format!("{name}.replay")), open(&game)?);
        if path.exists() && !self.force {
            return Err(
                format!("{}: there is such a test already. Pick another name, or add --force", path.display()).into()
            );
        }
        let (case, dropped) = keeping::keep(&path, &play, &cartridge)?;
        for milestone in dropped {
            warn(&format!("the old play reached {milestone}, and this one does not. That is no longer tested"));
        }
        case.warnings().iter().for_each(|warning| warn(warning));
        say(&format!("kept {} as {}", counted(case.replay.end as usize, "tick"), path.display()));
        let milestones = case.replay.outcomes.iter().filter(|outcome| outcome.when == When::Next);
        milestones.for_each(|milestone| say(&format!("  expect {milestone}")));
        if case.replay.outcomes.is_empty() && case.replay.has_input() {
            warn(
                "it has no milestones, so an update would accept it wherever it ends. Give test.watch what counts as progress",
            );
        }
        if let Verdict::Failed(findings) = case.update(&|_| (), &warn)? {
            let remedy = if findings.has(Check::Fault) { "that is mended" } else { "the play or that line is changed" };
            say(&format!(
                "{}\nIt fails until {remedy}. Then accept it with `dreamtick review`",
                findings.reasons[0].text
            ));
        }
        Ok(())
    }
}
