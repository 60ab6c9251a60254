//! `dreamtick new`.

use std::fs;
use std::hash::{BuildHasher, RandomState};
use std::path::PathBuf;

use super::output::say;
use super::{Failure, Outcome, open};
use crate::api::DEFINITIONS;
use crate::disk;
use crate::verify::{Case, Verdict};

macro_rules! starter {
    ($($name:literal),+) => {
        &[$(($name, include_bytes!(concat!("../../roms/starter/", $name)))),+]
    };
}

const REPLAY: &str = "tests/collect.replay";
const GAME: &[(&str, &[u8])] = starter!(
    "main.lua",
    "sprites/garden.png",
    "sprites/moth.png",
    "sprites/spark.png",
    "sounds/chime.tune",
    "tests/collect.replay"
);
const SETTINGS: &str = include_str!("../../roms/starter/cart.toml");

const EDITOR_SETTINGS: &str = r#"{
  "runtime.version": "Lua 5.5",
  "runtime.builtin": { "io": "disable", "os": "disable", "debug": "disable", "package": "disable" },
  "workspace.library": [".dreamtick"],
  "diagnostics.globals": ["init", "update", "draw"]
}
"#;

/// What the commands write beside a game.
const IGNORED: &str = "/tests/failures\n/report\n*.cart\n/*.gif\n/*.html\n/*.replay\n/*.svg\n/*.zip\n/lcov.info\n";

/// Make a small game to start from, with a passing test and set-up for editors
#[derive(clap::Args)]
#[command(after_help = "Example:\n  dreamtick new my-game")]
pub struct Arguments {
    /// A folder that is empty, or not there yet
    dir: PathBuf,
}

impl Arguments {
    pub fn run(self) -> Outcome {
        let dir = self.dir.display();
        let is_empty = |entries: fs::ReadDir| entries.flatten().all(|entry| entry.file_name() == ".git");
        if self.dir.exists() && !fs::read_dir(&self.dir).is_ok_and(is_empty) {
            return Err(format!("{dir}: there is something here already. Give a new or empty folder").into());
        }
        let whole = std::path::absolute(&self.dir).unwrap_or_default();
        let title = serde_json::Value::from(
            whole.file_name().unwrap_or_default().to_string_lossy().replace(char::is_control, " "),
        );
        let id = format!("{:016x}", RandomState::new().hash_one(()));
        let heading = format!("{title}\nid = \"{id}\" # names the players' saved games, so never change it");
        let settings = SETTINGS.replace("\"Starter\"", &heading);
        let generated = [
            ("cart.toml", settings.as_str()),
            (".luarc.json", EDITOR_SETTINGS),
            (".dreamtick/dreamtick.lua", DEFINITIONS),
            (".vscode/launch.json", include_str!("vscode/launch.json")),
            (".vscode/extensions/dreamtick/package.json", include_str!("vscode/manifest.json")),
            (".vscode/extensions/dreamtick/extension.cjs", include_str!("vscode/extension.cjs")),
            (".gitignore", IGNORED),
        ];
        for (name, bytes) in GAME.iter().copied().chain(generated.map(|(name, text)| (name, text.as_bytes()))) {
            disk::write(&self.dir.join(name), bytes)?;
        }
        if let Verdict::Failed(findings) =
            Case::open(&self.dir.join(REPLAY), &open(&self.dir)?)?.update(&|_| (), &|_| ())?
        {
            return Err(Failure::Game(findings.to_string()));
        }
        say(&format!(
            "Made a game in {dir}. Its code is main.lua.\n  dreamtick run {dir}     play it\n  dreamtick test {dir}    replay its test"
        ));
        Ok(())
    }
}
