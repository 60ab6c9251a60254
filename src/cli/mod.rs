//! The `dreamtick` command: arguments, messages and exit status.

mod bench;
mod build;
mod info;
mod map;
mod new;
mod output;
mod run;
mod shot;
mod test;
mod wav;

use std::path::Path;
use std::process::ExitCode;

use clap::Parser;

use self::output::{Progress, say};
use crate::cart::{Cartridge, LoadError};
use crate::console::{Fault, FaultKind};

/// A fantasy console in which any play-through is a test.
///
/// CART is a game's source folder, or a .cart file. The exit status is 0 for success, 1 for a failed test or a fault
/// of the game, and 2 for a bad call or a file that cannot be used.
#[derive(Parser)]
#[command(name = "dreamtick", version)]
enum Command {
    New(new::Arguments),
    Run(run::Arguments),
    Shot(shot::Arguments),
    Test(test::Arguments),
    Build(build::Arguments),
    Info(info::Arguments),
    Map(map::Arguments),
    Bench(bench::Arguments),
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
        Self::Unusable(error.0)
    }
}

impl Failure {
    fn of(fault: &Fault, cartridge: &Path) -> Self {
        match fault.kind {
            FaultKind::Cartridge => Self::Unusable(format!("{}: {fault}", cartridge.display())),
            _ => Self::Game(fault.to_string()),
        }
    }

    /// Says its message now, and keeps only the exit status.
    fn report(self) -> Self {
        let (Self::Game(message) | Self::Unusable(message)) = &self;
        if !message.is_empty() {
            say(&format!("error: {message}"));
        }
        match self {
            Self::Game(_) => Self::Game(String::new()),
            Self::Unusable(_) => Self::Unusable(String::new()),
        }
    }
}

/// Opens a cartridge, with warnings and progress on the terminal.
fn open(path: &Path) -> Result<Cartridge, LoadError> {
    crate::import::open(path, &Progress::new())
}

/// Runs the command in the process's arguments. This is for the `dreamtick` binary, and is not part of the API.
pub fn main() -> ExitCode {
    let outcome = match Command::parse() {
        Command::New(arguments) => arguments.run(),
        Command::Run(arguments) => arguments.run(),
        Command::Shot(arguments) => arguments.run(),
        Command::Test(arguments) => arguments.run(),
        Command::Build(arguments) => arguments.run(),
        Command::Info(arguments) => arguments.run(),
        Command::Map(arguments) => arguments.run(),
        Command::Bench(arguments) => arguments.run(),
    };
    match outcome.map_err(Failure::report) {
        Ok(()) => ExitCode::SUCCESS,
        Err(Failure::Game(_)) => ExitCode::from(1),
        Err(Failure::Unusable(_)) => ExitCode::from(2),
    }
}
