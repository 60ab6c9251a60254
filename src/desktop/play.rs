//! The loop that plays one game in the window.

use std::path::PathBuf;

use super::captures::Captures;
use super::sound::Speakers;
use super::watcher::Watcher;
use super::{Desktop, settings_file, window};
use crate::player::{self, Game, Player, Request};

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
        let (speakers, silence) = Speakers::open();
        if let Some(why) = silence {
            say(&format!("playing without sound: {why}"));
        }
        if let Some(icon) = &game.deck().cartridge.manifest().icon {
            self.window.set_icon(&icon.enlarged());
        }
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
            if let Some(news) = captures.finished(false).or_else(|| speakers.news()) {
                player.tell(&news);
            }
            if !self.serve(&mut player, &mut captures, &say) {
                break;
            }
            let beats = due.min(beats_left);
            beats_left -= beats;
            player.step(beats, &|| self.start.elapsed());
            for tick in player.sound.drain(..) {
                speakers.play(&tick);
            }
            self.window.set_fullscreen(player.is_fullscreen());
            self.window.capture_mouse(player.wants_mouse());
            self.pads.rumble(|device| player.rumble(device));
            let (frame, viewport) = player.picture();
            self.window.show(frame, viewport);
        }
        self.window.set_fullscreen(false);
        self.window.capture_mouse(false);
        self.pads.rumble(|_| 0.0);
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
                    self.follow_scale(player.devices.settings.scale);
                    if let Err(problem) = settings_file::save(&player.devices.settings) {
                        player.tell(&problem);
                    }
                }
            }
        }
        true
    }

    /// Only a change resizes the window, since the user may have dragged it to a size.
    fn follow_scale(&mut self, scale: u8) {
        if std::mem::replace(&mut self.scale, scale) != scale {
            self.window.resize(window::size_at_scale(self.screen, scale));
        }
    }
}
