//! `dreamtick keep`.

use std::path::{Component, Path, PathBuf};

use super::output::say;
use super::suite::{tests_of, warn_if_idle};
use super::{Outcome, open};
use crate::disk;
use crate::verify::read_replay;
use crate::verify::{Case, Verdict, plays};
use crate::wording::counted;

/// Turn the last play into a test
#[derive(clap::Args)]
#[command(after_help = "Example:\n  dreamtick run my-game\n  dreamtick keep first-level")]
pub struct Arguments {
    /// It becomes tests/NAME.replay
    name: String,
    /// The game [default: the one in the current folder, or else the one that was played last]
    cart: Option<PathBuf>,
    /// Replace a test of that name
    #[arg(long)]
    force: bool,
}

/// The last play of a game, or of the one here, or of any; and the game that it is of.
pub fn last_play(cart: Option<&Path>) -> Result<(PathBuf, PathBuf), String> {
    let cart = cart.or(Some(Path::new(".")).filter(|here| here.join("main.lua").exists()));
    let play =
        plays::latest(cart).and_then(|play| Some((cart.map(Into::into).or_else(|| plays::game_of(&play))?, play)));
    play.ok_or_else(|| {
        format!("there is no play yet. Make one with `dreamtick run {}`", cart.unwrap_or(Path::new("CART")).display())
    })
}

impl Arguments {
    pub fn run(self) -> Outcome {
        let name = self.name.trim_end_matches(".replay");
        let is_plain =
            |part: Component| matches!(part, Component::Normal(part) if !part.to_string_lossy().starts_with('.'));
        if name.is_empty() || name.ends_with('/') || !Path::new(name).components().all(is_plain) {
            return Err(format!(
                "\"{name}\" cannot name a test. Give a plain name first, as in `dreamtick keep boss my-game`"
            )
            .into());
        }
        let (game, play) = last_play(self.cart.as_deref())?;
        let (path, replay, cartridge) =
            (tests_of(&game).join(format!("{name}.replay")), read_replay(&play)?, open(&game)?);
        if path.exists() && !self.force {
            return Err(
                format!("{}: there is such a test already. Pick another name, or add --force", path.display()).into()
            );
        }
        disk::write(&path, replay.to_string().as_bytes())?;
        let case = Case { path, replay, cartridge };
        warn_if_idle(&case);
        say(&format!("kept {} as {}", counted(case.replay.end as usize, "tick"), case.path.display()));
        if let Verdict::Failed(findings) = case.update(&|_| ())? {
            say(&format!(
                "{}\nIt fails until that is mended. Then accept it with `dreamtick review`",
                findings.reasons[0].text
            ));
        }
        Ok(())
    }
}
