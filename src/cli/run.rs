//! `dreamtick run`.

use std::path::{Path, PathBuf};

use super::output::print;
use super::wav::WavFile;
use super::{Failure, Outcome, open};
use crate::cart::Cartridge;
use crate::console::{Console, Fault, MemoryCard};
use crate::input::Input;
use crate::replay::{Bot, MAX_TICKS, Recorder};

/// A headless run is far faster than a write for each tick would be.
const HEADLESS_TICKS_PER_SAVE: u64 = 600;

/// Play a game, in a window or without one
///
/// Pad 1 is the arrows, X (a), C (b), S (x), D (y) and Enter (start). While recording, F2 marks a golden frame.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  dreamtick run my-game --record my-game/tests/first-level.replay")]
pub struct Arguments {
    /// A source folder or a .cart file
    cart: PathBuf,
    /// Seeds math.random [default: 0 if headless, otherwise a new one each time]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Write the play to a replay file
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
    /// Stop after this many ticks
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..=MAX_TICKS))]
    ticks: Option<u64>,
    /// No window, no sound device, no waiting, and an empty memory card
    #[arg(long, requires = "ticks")]
    headless: bool,
    /// Let a bot play pad 1, at random
    #[arg(long, value_name = "SEED")]
    bot: Option<u64>,
    /// Write the sound to a WAV file
    #[arg(long, value_name = "FILE")]
    wav: Option<PathBuf>,
}

impl Arguments {
    pub fn run(self) -> Outcome {
        let cartridge = open(&self.cart)?;
        if !self.headless {
            return window::run(&self, &cartridge);
        }
        let mut session = Session::begin(&self, &cartridge, self.seed.unwrap_or(0), MemoryCard::default())?;
        session.ticks_per_save = HEADLESS_TICKS_PER_SAVE;
        while Some(session.console.ticks()) < self.ticks && session.failure.is_none() {
            _ = session.tick(Input::NONE);
        }
        session.end()
    }
}

/// A console, and all that listens to it.
struct Session<'a> {
    console: Console,
    cart: &'a Path,
    bot: Option<Bot>,
    recorder: Option<Recorder>,
    ticks_per_save: u64,
    wav: Option<WavFile<'a>>,
    /// Already reported. A file that cannot be written is given up, so that play in a window can go on.
    failure: Option<Failure>,
}

impl<'a> Session<'a> {
    fn begin(arguments: &'a Arguments, cartridge: &Cartridge, seed: u64, card: MemoryCard) -> Result<Self, Failure> {
        Ok(Self {
            recorder: arguments.record.as_ref().map(|path| Recorder::new(path, seed, &card)),
            console: Console::with_card(cartridge, seed, card),
            cart: &arguments.cart,
            bot: arguments.bot.map(Bot::new),
            ticks_per_save: 1,
            wav: arguments.wav.as_deref().map(WavFile::begin).transpose()?,
            failure: None,
        })
    }

    fn fail(&mut self, failure: impl Into<Failure>) {
        self.failure.get_or_insert(failure.into().report());
    }

    fn tick(&mut self, input: Input) -> Result<(), Fault> {
        let input = self.bot.as_mut().map_or(input, Bot::next_input);
        self.recorder.iter_mut().for_each(|recorder| recorder.record(input));
        if self.console.ticks().is_multiple_of(self.ticks_per_save) {
            self.save_replay();
        }
        let result = self.console.tick(input);
        print(self.console.printed());
        if let Err(fault) = &result {
            self.fail(Failure::of(fault, self.cart));
        } else if let Some(Err(problem)) = self.wav.as_mut().map(|wav| wav.append(&self.console.samples())) {
            self.wav = None;
            self.fail(problem);
        }
        result
    }

    fn save_replay(&mut self) {
        if let Some(Err(problem)) = self.recorder.as_mut().map(Recorder::save) {
            self.recorder = None;
            self.fail(problem);
        }
    }

    fn end(mut self) -> Outcome {
        self.save_replay();
        self.wav.map(WavFile::finish).transpose()?;
        self.failure.map_or(Ok(()), Err)
    }
}

#[cfg(feature = "desktop")]
mod window {
    use std::hash::{BuildHasher, RandomState};

    use super::{Arguments, Cartridge, Console, Fault, Input, Outcome, Session};
    use crate::cli::output::{say, warn};
    use crate::desktop::{CardFile, Desktop, Game};

    struct Play<'a> {
        session: Session<'a>,
        card: CardFile,
        card_has_failed: bool,
    }

    pub fn run(arguments: &Arguments, cartridge: &Cartridge) -> Outcome {
        let path = arguments.cart.canonicalize().unwrap_or_default();
        let (manifest, file_name) = (cartridge.manifest(), path.file_stem().unwrap_or_default().to_string_lossy());
        let title = if manifest.title.is_empty() { &*file_name } else { &manifest.title };
        let mut desktop = Desktop::open(&format!("{title} - Dreamtick"), manifest.screen)?;
        let card = CardFile::open(if manifest.id.is_empty() { title } else { &manifest.id }, warn)?;
        let seed = arguments.seed.unwrap_or_else(|| RandomState::new().hash_one(()) % 1_000_000_000);
        let session = Session::begin(arguments, cartridge, seed, card.card().clone())?;
        let mut play = Play { session, card, card_has_failed: false };
        desktop.play(&mut play, arguments.ticks);
        play.session.end()
    }

    impl Game for Play<'_> {
        fn console(&mut self) -> &mut Console {
            &mut self.session.console
        }

        fn tick(&mut self, input: Input) -> Result<(), Fault> {
            self.session.tick(input)?;
            // A bot's play is not the player's progress.
            if self.session.bot.is_none()
                && let Err(problem) = self.card.save(self.session.console.card())
                && !std::mem::replace(&mut self.card_has_failed, true)
            {
                self.session.fail(problem);
            }
            Ok(())
        }

        fn mark_golden(&mut self) {
            match &mut self.session.recorder {
                Some(recorder) => {
                    recorder.mark();
                    say(&format!("tick {} is marked as a golden frame", self.session.console.ticks()));
                }
                None => warn("F2 marks a golden frame only with --record"),
            }
        }

        fn notify(&mut self, message: &str) {
            say(message);
        }
    }
}

#[cfg(not(feature = "desktop"))]
mod window {
    pub fn run(_: &super::Arguments, _: &super::Cartridge) -> super::Outcome {
        Err(String::from("this build has no window, as its `desktop` feature is off. Add --headless --ticks N").into())
    }
}
