//! The `dreamtick` command: arguments, messages and exit status.

mod bench;
mod build;
#[cfg(feature = "desktop")]
mod bundled;
mod coverage;
mod debug;
mod edit;
mod eval;
mod explore;
mod export;
mod gif;
mod info;
mod keep;
mod map;
mod mend;
mod new;
mod output;
mod play;
mod profile;
mod review;
mod run;
mod selection;
mod session;
mod shot;
mod suite;
mod test;
mod wav;
mod why;
#[cfg_attr(not(feature = "desktop"), path = "no_window.rs")]
mod window;

use std::path::Path;
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

use self::output::{Progress, print, say};
use crate::cart::Cartridge;
use crate::console::Fault;
use crate::error::Kind;
use crate::error::LoadError;
use crate::import;
use crate::replay::Replay;
use crate::verify::read_play;

/// A fantasy console in which any play-through is a test.
///
/// With no command, it opens a shelf of games. CART is a game's source folder, or a .cart file. The exit status is 0
/// for success, 1 for a failed test or a fault of the game, and 2 for a bad call or a file that cannot be used.
#[derive(Parser)]
#[command(name = "dreamtick", version, after_help = "Example:\n  dreamtick new my-game\n  dreamtick run my-game")]
struct Call {
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    New(new::Arguments),
    Run(run::Arguments),
    Edit(edit::Arguments),
    Keep(keep::Arguments),
    Test(test::Arguments),
    Why(why::Arguments),
    Review(review::Arguments),
    Mend(mend::Arguments),
    Play(play::Arguments),
    Explore(explore::Arguments),
    Shot(shot::Arguments),
    Gif(gif::Arguments),
    Build(build::Arguments),
    Export(export::Arguments),
    Info(info::Arguments),
    Map(map::Arguments),
    Bench(bench::Arguments),
    Profile(profile::Arguments),
    Eval(eval::Arguments),
    Debug(debug::Arguments),
    /// Print a script that completes this command in a shell
    #[command(after_help = "Example:\n  source <(dreamtick completions bash)")]
    Completions {
        shell: clap_complete::Shell,
    },
}

impl Command {
    fn run(self) -> Outcome {
        match self {
            Self::New(arguments) => arguments.run(),
            Self::Run(arguments) => arguments.run(),
            Self::Edit(arguments) => arguments.run(),
            Self::Keep(arguments) => arguments.run(),
            Self::Test(arguments) => arguments.run(),
            Self::Why(arguments) => arguments.run(),
            Self::Review(arguments) => arguments.run(),
            Self::Mend(arguments) => arguments.run(),
            Self::Play(arguments) => arguments.run(),
            Self::Explore(arguments) => arguments.run(),
            Self::Shot(arguments) => arguments.run(),
            Self::Gif(arguments) => arguments.run(),
            Self::Build(arguments) => arguments.run(),
            Self::Export(arguments) => arguments.run(),
            Self::Info(arguments) => arguments.run(),
            Self::Map(arguments) => arguments.run(),
            Self::Bench(arguments) => arguments.run(),
            Self::Profile(arguments) => arguments.run(),
            Self::Eval(arguments) => arguments.run(),
            Self::Debug(arguments) => arguments.run(),
            Self::Completions { shell } => {
                let mut script = Vec::new();
                clap_complete::generate(shell, &mut Call::command(), "dreamtick", &mut script);
                print(&String::from_utf8_lossy(&script));
                Ok(())
            }
        }
    }
}

/// Why a command did not succeed. Its message is empty if it has been said already.
enum Failure {
    /// A test failed, or the game did.
    Game(String),
    /// The call was wrong, or a file cannot be used.
    Unusable(String),
}

type Outcome = Result<(), Failure>;

impl From<String> for Failure {
    fn from(message: String) -> Self {
        Self::Unusable(message)
    }
}

impl From<LoadError> for Failure {
    fn from(error: LoadError) -> Self {
        Self::Unusable(error.to_string())
    }
}

impl Failure {
    fn of(fault: &Fault, cartridge: &Path) -> Self {
        match fault.kind() {
            Kind::File => Self::Unusable(format!("{}: {fault}", cartridge.display())),
            _ => Self::Game(fault.to_string()),
        }
    }

    /// Says its message now, and keeps only the exit status.
    fn report(self) -> Self {
        let (Self::Game(message) | Self::Unusable(message)) = &self;
        if !message.is_empty() {
            say(&format!("error: {message}"));
        }
        self.silenced()
    }

    fn silenced(self) -> Self {
        match self {
            Self::Game(_) => Self::Game(String::new()),
            Self::Unusable(_) => Self::Unusable(String::new()),
        }
    }
}

/// Opens a game to run it, with warnings and progress on the terminal.
fn open(path: &Path) -> Result<Cartridge, LoadError> {
    import::open_to_run(path, &Progress::new())
}

/// The same, as `build` would make it: compressed, and from no cache.
fn open_as_built(path: &Path) -> Result<Cartridge, LoadError> {
    import::open(path, &Progress::new())
}

/// A replay or a scripted test, or else a replay of no ticks.
fn play_or_none(path: Option<&Path>, cartridge: &Cartridge) -> Result<Replay, LoadError> {
    path.map_or_else(|| Ok(Replay::default()), |path| read_play(path, cartridge))
}

/// Runs the command in the process's arguments. This is for the `dreamtick` binary, and is not part of the API.
pub fn main() -> ExitCode {
    let outcome =
        export::run_own_game().unwrap_or_else(|| Call::parse().command.map_or_else(window::shelf, Command::run));
    match outcome.and_then(|()| output::check_printed().map_err(Failure::Unusable)).map_err(Failure::report) {
        Ok(()) => ExitCode::SUCCESS,
        Err(Failure::Game(_)) => ExitCode::from(1),
        Err(Failure::Unusable(_)) => ExitCode::from(2),
    }
}
