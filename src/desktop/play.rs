//! The loop that plays one game in the window.

use std::path::PathBuf;

use super::captures::Captures;
use super::sound::Speakers;
use super::watcher::Watcher;
use super::window::Window;
use super::{Desktop, settings_file};
use crate::player::{self, Event, Game, Player, Request};

#[derive(Default)]
pub struct PlayOptions {
    /// Stops after this many beats of the clock.
    pub beats: Option<u64>,
    /// Built again when it changes.
    pub source: Option<PathBuf>,
    /// Shown at the start.
    pub notice: Option<String>,
    pub player: player::Options,
}

impl Desktop {
    /// Plays until the user quits. `say` writes to the terminal.
    pub fn play<G: Game>(&mut self, mut game: G, options: PlayOptions, say: impl Fn(&str)) -> G {
        let speakers = Speakers::open().inspect_err(|why| say(&format!("playing without sound: {why}"))).ok();
        let watcher = options.source.map(Watcher::new);
        let mut captures = Captures::default();
        let mut beats_left = options.beats.unwrap_or(u64::MAX);
        let threads = std::thread::available_parallelism().map_or(1, usize::from);
        self.screen = game.deck().screen();
        let devices = std::mem::take(&mut self.devices);
        let mut player = Player::new(game, devices, player::Options { threads, ..options.player });
        if let Some(notice) = &options.notice {
            player.notify(notice);
        }

        self.restart_clock();
        while beats_left > 0
            && let Some((events, due)) = self.wait()
        {
            for event in events {
                player.hear(event);
            }
            if let Some(build) = watcher.as_ref().and_then(Watcher::latest) {
                player.reload(build);
            }
            if let Some(news) = captures.finished(false) {
                player.tell(&news);
            }
            if !self.serve(&mut player, &mut captures, &say) {
                break;
            }
            let beats = due.min(beats_left);
            beats_left -= beats;
            player.step(beats, &|| self.start.elapsed());
            for tick in player.sound.drain(..) {
                if let Some(speakers) = &speakers {
                    speakers.play(&tick);
                }
            }
            let (frame, viewport) = player.picture();
            self.window.show(frame, viewport);
        }
        if let Some(news) = captures.finished(true) {
            say(&news);
        }
        self.devices = player.devices;
        player.game
    }

    /// Carries out the player's requests. Returns `false` to quit.
    fn serve(&mut self, player: &mut Player<impl Game>, captures: &mut Captures, say: &impl Fn(&str)) -> bool {
        // Serving one may make another.
        while !player.requests.is_empty() {
            match player.requests.remove(0) {
                Request::Quit => return false,
                Request::Say(message) => say(&message),
                Request::Gif => {
                    let news = captures.begin_gif(player.game.deck());
                    player.notify(&news);
                }
                Request::SaveReplay => {
                    let news = Captures::replay(player.game.deck());
                    player.tell(&news);
                }
                Request::Screenshot => {
                    let news = Captures::screenshot(player.game.deck());
                    player.tell(&news);
                }
                Request::ApplySettings => {
                    let followed = self.follow_scale(player);
                    if let Err(problem) = followed.and(settings_file::save(&player.devices.settings)) {
                        player.tell(&problem);
                    }
                }
            }
        }
        true
    }

    /// A window cannot be given a new size, so this opens another.
    fn follow_scale(&mut self, player: &mut Player<impl Game>) -> Result<(), String> {
        let scale = player.devices.settings.scale;
        if scale != self.scale {
            self.window = Window::open(&self.title, self.screen, scale)?;
            self.scale = scale;
            player.hear(Event::FocusLost);
        }
        Ok(())
    }
}
