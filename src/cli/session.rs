//! A console that is being played, and all that listens to it.

use std::fs::File;
use std::io::{LineWriter, Write};
use std::path::{Path, PathBuf};

use clap::builder::{PossibleValuesParser, TypedValueParser};

use super::output::{file_of_kind, print, say, warn};
use super::wav::WavFile;
use super::{Failure, Outcome};
use crate::cart::Cartridge;
use crate::disk::cannot_write;
use crate::error::LoadError;
use crate::game::Severity;
use crate::input::Input;
use crate::replay::{Bot, Checks, Deck, MAX_TICKS, Replay};
use crate::verify::{Recorder, plays, read_play};
use crate::wording::{choose, printable};

/// A headless run is far faster than a write for each tick would be, and a full disk is not worth asking so often.
const TICKS_PER_RARE_SAVE: u64 = 600;

#[derive(clap::Args, Default)]
pub struct Options {
    /// Seeds math.random [default: 0 if headless, otherwise a new one each time]
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    /// Go on from the end of a replay or a scripted test, with its seed and its memory card
    #[arg(long, value_name = "FILE", conflicts_with = "seed")]
    from: Option<PathBuf>,
    /// Write the play to this replay file too
    #[arg(long, value_name = "FILE", value_parser = file_of_kind("replay"))]
    record: Option<PathBuf>,
    /// Stop after this many ticks
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..=MAX_TICKS))]
    pub ticks: Option<u64>,
    /// No window, no sound device, no waiting, and an empty memory card
    #[arg(long, requires = "ticks")]
    pub headless: bool,
    /// Let a bot play pad 1, at random
    #[arg(long, value_name = "SEED")]
    pub bot: Option<u64>,
    /// Write the sound to a WAV file
    #[arg(long, value_name = "FILE", value_parser = file_of_kind("wav"))]
    wav: Option<PathBuf>,
    /// Write the game's log to a file
    #[arg(long, value_name = "FILE", value_parser = file_of_kind("log"))]
    log: Option<PathBuf>,
    /// The least level that is logged [default: debug in a file, and warn on the terminal]
    #[arg(long, value_name = "LEVEL", value_parser = severity())]
    log_level: Option<Severity>,
}

impl Options {
    pub fn opening(&self, cartridge: &Cartridge) -> Result<Option<Replay>, LoadError> {
        self.from.as_deref().map(|path| read_play(path, cartridge)).transpose()
    }
}

fn severity() -> impl TypedValueParser<Value = Severity> {
    PossibleValuesParser::new(Severity::NAMES.map(|(name, _)| name))
        .try_map(|name| choose("level", &name, &Severity::NAMES))
}

pub struct Session<'a> {
    pub deck: Deck,
    pub options: &'a Options,
    cart: &'a Path,
    bot: Option<Bot>,
    /// The first writes to the store of plays, and the second to the file of `--record`.
    recorders: [Option<Recorder>; 2],
    has_begun: bool,
    /// Why the latest write of a recording failed. It is tried again now and then.
    unsaved: [Option<String>; 2],
    /// For a window to show.
    pub news: Option<String>,
    wav: Option<WavFile<'a>>,
    log: Option<LineWriter<File>>,
    /// Already reported. A file that cannot be written is given up, so that play in a window can go on.
    failure: Option<Failure>,
}

impl<'a> Session<'a> {
    pub fn begin(cart: &'a Path, options: &'a Options, deck: Deck) -> Result<Self, Failure> {
        let create = |path: &Path| File::create(path).map(LineWriter::new).map_err(|error| cannot_write(path, &error));
        Ok(Self {
            deck,
            options,
            cart,
            bot: options.bot.map(Bot::new),
            recorders: [None, options.record.clone().map(Recorder::new)],
            has_begun: false,
            unsaved: [None, None],
            news: None,
            wav: options.wav.as_deref().map(WavFile::begin).transpose()?,
            log: options.log.as_deref().map(create).transpose()?,
            failure: None,
        })
    }

    /// Runs what the deck holds already, so that play goes on from its end.
    pub fn catch_up(&mut self) {
        while self.deck.tick() < self.deck.replay.end && self.deck.fault().is_none() {
            self.follow();
        }
    }

    pub fn fail(&mut self, failure: impl Into<Failure>) {
        self.failure.get_or_insert(failure.into().report());
    }

    /// The input is saved before its tick runs, so that a crash keeps it.
    pub fn play(&mut self, input: Input) {
        let input = self.bot.as_mut().map_or(input, Bot::next_input);
        if !std::mem::replace(&mut self.has_begun, true) {
            self.deck.replay.outcomes.clear();
            self.deck.replay.checks = Checks::all();
            match plays::begin(self.cart) {
                Ok(path) => (self.recorders[0], self.unsaved[0]) = (Some(Recorder::new(path)), None),
                Err(problem) => self.tell(format!("this play is not being kept: {problem}")),
            }
        }
        if self.deck.record(input) {
            self.recorders.iter_mut().flatten().for_each(Recorder::start_over);
        }
        let saves_each_tick = !self.options.headless && self.unsaved == [None, None];
        if saves_each_tick || self.deck.tick().is_multiple_of(TICKS_PER_RARE_SAVE) {
            self.save();
        }
        self.follow();
    }

    /// Runs the next tick of the recording.
    pub fn follow(&mut self) {
        let result = self.deck.advance();
        print(self.deck.console.printed());
        self.write_log();
        if let Err(fault) = result {
            self.save();
            Failure::of(&fault, self.cart).report();
            let saved = self.recorders.iter().zip(&self.unsaved).filter(|(_, problem)| problem.is_none());
            if let Some(recorder) =
                saved.flat_map(|(recorder, _)| recorder).next_back().filter(|_| !self.deck.has_swapped())
            {
                say(&format!("The play that led here is {}. `dreamtick play` shows it", recorder.path.display()));
            }
        } else if let Some(Err(problem)) = self.wav.as_mut().map(|wav| wav.append(&self.deck.console.samples())) {
            self.wav = None;
            self.fail(problem);
        }
    }

    fn write_log(&mut self) {
        let (console, least) = (&self.deck.console, self.options.log_level);
        let mut written = Ok(());
        for entry in console.view().log() {
            let line = format!("{:>6} {entry}", console.ticks());
            if entry.severity >= least.filter(|_| self.log.is_none()).unwrap_or(Severity::Warn) {
                say(&line);
            }
            if let Some(file) = self.log.as_mut().filter(|_| Some(entry.severity) >= least) {
                written = written.and(writeln!(file, "{}", printable(&line)));
            }
        }
        if let (Err(error), Some(path)) = (written, &self.options.log) {
            self.log = None;
            self.fail(cannot_write(path, &error));
        }
    }

    fn tell(&mut self, news: String) {
        if self.options.headless { warn(&news) } else { self.news = Some(news) }
    }

    fn save(&mut self) {
        for index in 0..self.recorders.len() {
            let Some(recorder) = &mut self.recorders[index] else { continue };
            let (is_in_store, had_failed) = (index == 0, self.unsaved[index].is_some());
            let saved = match recorder.save(&self.deck.replay) {
                Ok(()) if is_in_store && had_failed => plays::mark_saved(&recorder.path),
                Err(problem) if is_in_store => Err(plays::mark_unsaved(&recorder.path, problem)),
                other => other,
            };
            match &saved {
                Err(problem) if !had_failed => self.tell(format!("the recording of this play stops here: {problem}")),
                Ok(()) if had_failed => self.tell("the recording of this play is whole again".into()),
                _ => {}
            }
            self.unsaved[index] = saved.err();
        }
    }

    /// Writes the recording anew, since more than its end has changed. If it is `another`, the store keeps the old.
    #[cfg(feature = "desktop")]
    pub fn rewrite(&mut self, is_another: bool) {
        self.recorders.iter_mut().flatten().for_each(Recorder::start_over);
        if is_another { (self.recorders[0], self.has_begun) = (None, false) } else { self.save() }
    }

    /// A play with a swap in it would not replay, until a rerun makes it one build's again.
    #[cfg(feature = "desktop")]
    pub fn note_swap(&mut self, is_swapped: bool) {
        let marked = self.recorders[0].as_ref().map(|recorder| plays::mark_swapped(&recorder.path, is_swapped));
        if let Some(Err(problem)) = marked {
            self.tell(problem);
        }
    }

    /// A fault counts only if the play has ended on it.
    pub fn end(mut self) -> Outcome {
        self.save();
        if let Some(path) = self.options.record.as_ref().filter(|_| self.deck.has_swapped()) {
            warn(&format!(
                "{} has the input of a play with a swap in it, so it will not play the same",
                path.display()
            ));
        }
        if let Some(news) = self.news.take() {
            warn(&news);
        }
        if let [_, Some(problem)] = std::mem::take(&mut self.unsaved) {
            self.fail(problem);
        }
        self.wav.map(WavFile::finish).transpose()?;
        let fault = self.deck.fault().map(|fault| Failure::of(fault, self.cart).silenced());
        self.failure.or(fault).map_or(Ok(()), Err)
    }
}
