//! `dreamtick export`, and the command line of a game that it has written.

use std::path::{Path, PathBuf};

use clap::{Parser, ValueEnum};

use super::output::{file_of_kind, say, warn};
use super::session::Options;
use super::{Outcome, open_as_built, run};
use crate::export::{Game, System, own_game, page};
use crate::wording::bytes;

/// Write a game as a web page, or for people who do not have the console
///
/// Without --for, it goes by the name of the file: a page for .html, a zip for this system for .zip, and otherwise
/// one executable for this system.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  dreamtick export my-game --for web -o my-game.html")]
pub struct Arguments {
    /// A source folder or a .cart file
    cart: PathBuf,
    /// Where it is to be played
    #[arg(long = "for", value_name = "TARGET", ignore_case = true)]
    target: Option<Target>,
    /// The dreamtick executable of that system, if it is not this one
    #[arg(long, value_name = "FILE", requires = "target")]
    player: Option<PathBuf>,
    /// The file to write [default: the game's name and the system's, in the current folder]
    #[arg(short, long, value_name = "FILE", value_parser = file_of_kind("exe"))]
    output: Option<PathBuf>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Target {
    /// One .html file, or a .zip for itch.io
    Web,
    /// A .zip with the player and the cartridge
    Windows,
    /// A .zip with an .app
    #[value(alias = "mac")]
    Macos,
    /// A .zip with the player and the cartridge
    Linux,
}

impl Target {
    fn system(self) -> Option<System> {
        match self {
            Self::Web => None,
            Self::Windows => Some(System::Windows),
            Self::Macos => Some(System::MacOs),
            Self::Linux => Some(System::Linux),
        }
    }
}

enum Form {
    Page,
    ZippedPage,
    Zip(System),
    Executable,
}

impl Form {
    /// A file is never given a name that promises something else.
    fn of(target: Option<Target>, path: &Path) -> Result<Self, &'static str> {
        let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        match (target.map(Target::system), extension.as_str()) {
            (None | Some(None), "html" | "htm") => Ok(Self::Page),
            (Some(None), "zip") => Ok(Self::ZippedPage),
            (Some(None), _) => Err("a game for the web is an .html file, or a .zip for itch.io. Give it such a name"),
            (Some(Some(system)), "zip") => Ok(Self::Zip(system)),
            (Some(Some(_)), _) => Err("a game for that system is a .zip. Give it such a name"),
            (None, "zip") => System::this().map(Self::Zip).ok_or("say which system the zip is for, with --for"),
            (None, "exe") if !cfg!(windows) => Err("this is not Windows. For that, use --for windows -o FILE.zip"),
            (None, "app" | "dmg") => Err("for an application for macOS, use --for macos -o FILE.zip"),
            (None, _) => Ok(Self::Executable),
        }
    }
}

impl Arguments {
    pub fn run(self) -> Outcome {
        let source = self.cart.canonicalize().unwrap_or_default();
        // A single executable goes by the stem even of a folder, since scripts count on its name.
        let is_whole = source.is_dir() && self.target.is_some();
        let name = if is_whole { source.file_name() } else { source.file_stem() }.unwrap_or_default().to_string_lossy();
        let path = self.output.clone().unwrap_or_else(|| self.usual_output(&name).into());
        let form = Form::of(self.target, &path).map_err(|problem| format!("{}: {problem}", path.display()))?;
        let player = match form {
            Form::Zip(system) => system.player(self.player.as_deref(), warn)?,
            _ if self.player.is_some() => {
                return Err(String::from("a page has its own player. Leave out --player").into());
            }
            _ => Vec::new(),
        };
        let cartridge = open_as_built(&self.cart)?;
        if self.cart.is_dir() {
            crate::import::lint(&cartridge, &self.cart, &super::output::Progress::new())?;
        }
        let game = Game::new(cartridge, &name).map_err(|why| format!("{}: {why}", self.cart.display()))?;
        match form {
            Form::Page => page::write(&path, &game)?,
            Form::ZippedPage => page::write_zip(&path, &game)?,
            Form::Zip(system) => game.write_zip(&path, system, &player)?,
            Form::Executable => own_game::write(&path, &game)?,
        }
        let size = path.metadata().map_or(0, |written| written.len());
        say(&format!("wrote {}, {}", path.display(), bytes(size as usize)));
        Ok(())
    }

    fn usual_output(&self, name: &str) -> String {
        match self.target.map(Target::system) {
            None => format!("{name}-{}{}", std::env::consts::OS, std::env::consts::EXE_SUFFIX),
            Some(None) => format!("{name}.html"),
            Some(Some(system)) => format!("{name}-{}.zip", system.name()),
        }
    }
}

/// A game. Escape opens its menu.
#[derive(Parser)]
struct Exported {
    #[command(flatten)]
    options: Options,
}

/// Plays this executable's own game, if it has one.
pub fn run_own_game() -> Option<Outcome> {
    let path = std::env::current_exe().ok()?;
    let cartridge = own_game::find(&path)?;
    let Exported { options } = Exported::parse();
    Some(cartridge.map_err(Into::into).and_then(|cartridge| run::start(&path, cartridge, &options, false)))
}
