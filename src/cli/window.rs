//! The commands that open a window.

use std::hash::{BuildHasher, RandomState};
use std::path::Path;

use super::output::{say, warn};
use super::session::{Options, Session};
use super::{Outcome, bundled};
use crate::cart::Cartridge;
use crate::debug::adapter::Adapter;
use crate::desktop::{CardFile, Desktop, PlayOptions, Shelf, leave_terminal};
use crate::disk;
use crate::input::Input;
use crate::player::{self, Audience, Game, Verdict};
use crate::replay::{Deck, Replay};
use crate::video::SCREEN;

/// What the snapshots for rewinding may take.
const REWIND_BYTES: usize = 96 << 20;

struct Play<'a> {
    session: Session<'a>,
    /// `None` if the play is not the player's own progress.
    card: Option<CardFile>,
}

fn title(cart: &Path, cartridge: &Cartridge) -> String {
    or_file_name(cartridge.title(), cart)
}

fn or_file_name(name: &str, cart: &Path) -> String {
    if name.is_empty() {
        return cart.canonicalize().unwrap_or_default().file_stem().unwrap_or_default().to_string_lossy().into();
    }
    name.into()
}

fn open_desktop(title: &str, screen: (u32, u32), remedy: &str) -> Result<Desktop, String> {
    Desktop::open(title, screen, warn).map_err(|problem| format!("{problem}\n{remedy}"))
}

fn new_seed(options: &Options) -> u64 {
    options.seed.unwrap_or_else(|| RandomState::new().hash_one(()) % 1_000_000_000)
}

pub fn run(cart: &Path, cartridge: Cartridge, options: &Options, has_tools: bool) -> Outcome {
    let title = title(cart, &cartridge) + if has_tools { " - Dreamtick" } else { "" };
    let mut desktop =
        open_desktop(&title, cartridge.manifest().screen, "To run without one, add --headless --ticks N")?;
    // Not before the window is open, or there would be nowhere to say why it is not.
    if !has_tools {
        leave_terminal();
    }
    let audience = if has_tools { Audience::Author } else { Audience::Owner };
    let how = PlayOptions {
        beats: options.ticks,
        player: player::Options { audience, ..player::Options::default() },
        source: has_tools.then(|| cart.into()),
        ..PlayOptions::default()
    };
    play_on(&mut desktop, cart, cartridge, options, how)
}

fn play_on(
    desktop: &mut Desktop,
    cart: &Path,
    cartridge: Cartridge,
    options: &Options,
    mut how: PlayOptions,
) -> Outcome {
    let (mut file, card) = CardFile::open(&or_file_name(cartridge.manifest().key(), cart))?;
    if let Some(problem) = file.news.pop() {
        warn(&problem);
        how.notice = Some("the saved game could not be read, and has been set aside".into());
    }
    let opening = options.opening(&cartridge)?;
    let is_own_progress = options.bot.is_none() && opening.is_none();
    let replay = opening.unwrap_or_else(|| Replay::new(new_seed(options), card));
    let deck = Deck::new(cartridge, replay, if how.player.audience == Audience::Author { REWIND_BYTES } else { 0 });
    let mut play = Play { session: Session::begin(cart, options, deck)?, card: is_own_progress.then_some(file) };
    play.session.catch_up();
    let Play { mut session, card } = desktop.play(play, how, say);
    if let Some(Err(problem)) = card.map(CardFile::close) {
        session.fail(problem);
    }
    session.end()
}

pub fn watch(cart: &Path, cartridge: Cartridge, replay: Replay, tick: Option<u64>) -> Outcome {
    let (title, options) = (format!("{} - Dreamtick replay", title(cart, &cartridge)), Options::default());
    let mut desktop =
        open_desktop(&title, cartridge.manifest().screen, "`dreamtick shot` and `dreamtick gif` need none")?;
    let session = Session::begin(cart, &options, Deck::new(cartridge, replay, REWIND_BYTES))?;
    let player = player::Options {
        is_watching: true,
        paused_at: tick,
        audience: Audience::Author,
        ..player::Options::default()
    };
    let how = PlayOptions { player, source: Some(cart.into()), ..PlayOptions::default() };
    desktop.play(Play { session, card: None }, how, say).session.end()
}

pub fn shelf() -> Outcome {
    let mut desktop = open_desktop("Dreamtick", SCREEN, "`dreamtick --help` lists the commands that need none")?;
    let (own, mut games) = (disk::data_folder("carts"), bundled::unpack()?);
    for folder in own.iter().map(|own| own.as_path()).chain([Path::new(".")]) {
        let mut paths: Vec<_> =
            std::fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path()).collect();
        paths.sort();
        paths.insert(0, folder.canonicalize().unwrap_or_default());
        paths.retain(|path| path.join("main.lua").is_file() || path.extension().is_some_and(|kind| kind == "cart"));
        games.extend(paths);
    }
    let place = own.map_or(String::new(), |own| format!(", or in {}", own.display()));
    let mut shelf = Shelf::new(games, format!("Games in the current folder{place} are here too."));
    while let Some((cart, cartridge)) = shelf.choose(&mut desktop) {
        desktop.retitle(&format!("{} - Dreamtick", title(&cart, &cartridge)));
        let player = player::Options { audience: Audience::Author, ..player::Options::default() };
        let how = PlayOptions { player, ..PlayOptions::default() };
        _ = play_on(&mut desktop, &cart, cartridge, &Options::default(), how).map_err(super::Failure::report);
    }
    Ok(())
}

impl Game for Play<'_> {
    fn deck(&mut self) -> &mut Deck {
        &mut self.session.deck
    }

    fn run_tick(&mut self, input: Option<Input>) {
        let Some(input) = input else { return self.session.follow() };
        let before = self.session.deck.console.card().clone();
        self.session.play(input);
        let deck = &self.session.deck;
        // A tick that faults may have left the card half written.
        if let Some(file) = self.card.as_mut().filter(|_| deck.fault().is_none()) {
            file.follow(&before, deck.console.card());
        }
    }

    fn take_news(&mut self) -> Vec<String> {
        let of_card = self.card.iter_mut().flat_map(|file| file.news.drain(..));
        of_card.chain(self.session.news.take()).collect()
    }

    fn mark_golden(&mut self) -> String {
        let tick = self.session.deck.tick();
        if !self.session.deck.replay.mark(tick) {
            return "no more frames can be marked".into();
        }
        self.session.rewrite(false);
        format!("tick {tick} is marked as a golden frame")
    }

    fn note_swap(&mut self, is_swapped: bool) {
        self.session.note_swap(is_swapped);
    }

    fn restart(&mut self) {
        let card = match self.card.as_mut().map(CardFile::restart) {
            Some(Ok(card)) => card,
            Some(Err(problem)) => return self.session.news = Some(format!("the game cannot be restarted: {problem}")),
            None => self.session.deck.replay.card.clone(),
        };
        let Session { deck, options, .. } = &mut self.session;
        let replay =
            options.opening(&deck.cartridge).ok().flatten().unwrap_or_else(|| Replay::new(new_seed(options), card));
        deck.load(deck.cartridge.clone(), replay);
        self.session.rewrite(true);
        self.session.note_swap(false);
        self.session.catch_up();
    }
}

/// A game that an editor debugs. It has an empty memory card, unless its replay has one.
struct Debugged {
    adapter: Adapter,
    deck: Deck,
    /// Up to this tick it follows its recording, as after going backwards.
    recorded: u64,
}

/// Plays until the window or the editor closes.
pub fn debug(mut adapter: Adapter, deck: Deck) -> (Adapter, Deck) {
    let title = format!("{} - Dreamtick debugger", deck.cartridge.title());
    match open_desktop(&title, deck.cartridge.manifest().screen, "To debug without one, launch with \"headless\": true")
    {
        Ok(mut desktop) => {
            let player = player::Options { audience: Audience::Author, ..player::Options::default() };
            let game = Debugged { adapter, recorded: deck.replay.end, deck };
            let Debugged { adapter, deck, .. } =
                desktop.play(game, PlayOptions { player, ..PlayOptions::default() }, say);
            (adapter, deck)
        }
        Err(problem) => {
            adapter.wire.show("stderr", &format!("{problem}\n"));
            (adapter, deck)
        }
    }
}

impl Game for Debugged {
    fn deck(&mut self) -> &mut Deck {
        &mut self.deck
    }

    fn attend(&mut self) -> Verdict {
        self.adapter.attend(&mut self.deck, false);
        match self.adapter.is_running() {
            _ if self.adapter.wire.is_closed => Verdict::Quit,
            true => Verdict::Run,
            false => {
                self.recorded = self.deck.replay.end;
                Verdict::Hold
            }
        }
    }

    fn run_tick(&mut self, input: Option<Input>) {
        if self.adapter.is_running() && self.deck.tick() >= self.recorded {
            self.deck.record(input.unwrap_or(Input::NONE));
        }
        self.adapter.run_tick(&mut self.deck);
    }

    fn mark_golden(&mut self) -> String {
        "a play that is debugged is not kept".into()
    }

    fn restart(&mut self) {
        self.deck.load(self.deck.cartridge.clone(), self.deck.replay.beginning());
        self.recorded = 0;
    }
}
