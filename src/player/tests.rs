use std::time::Duration;

use glam::{IVec2, Vec2};

use super::*;
use crate::cart::Cartridge;
use crate::replay::Replay;

impl Game for Deck {
    fn deck(&mut self) -> &mut Deck {
        self
    }

    fn run_tick(&mut self, input: Option<Input>) {
        if let Some(input) = input {
            self.record(input);
        }
        _ = self.advance();
    }

    fn mark_golden(&mut self) -> String {
        String::new()
    }

    fn restart(&mut self) {
        self.load(self.cartridge.clone(), Replay::default());
    }
}

fn player(audience: Audience) -> Player<Deck> {
    player_of(Cartridge::open("roms/starter").unwrap(), audience)
}

fn player_of_source(main: &str, config: &str) -> Player<Deck> {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in [("main.lua", main), ("cart.toml", config)] {
        crate::disk::write(&folder.path().join(name), text.as_bytes()).unwrap();
    }
    player_of(Cartridge::open(folder.path()).unwrap(), Audience::Owner)
}

fn player_of(cartridge: Cartridge, audience: Audience) -> Player<Deck> {
    let deck = Deck::new(cartridge, Replay::default(), 1 << 20);
    let mut player = Player::new(deck, Devices::default(), Options { audience, ..Options::default() });
    player.hear(Event::Resized(IVec2::new(1280, 1000)));
    player
}

impl Player<Deck> {
    fn tap(&mut self, keys: &[HostKey]) {
        for &key in keys {
            self.hear(Event::Key(key, true));
            self.hear(Event::Key(key, false));
        }
    }

    fn wait(&mut self, beats: u64) {
        self.step(beats, &|| Duration::ZERO);
    }
}

#[test]
fn the_menu_stops_time_and_its_keys_never_reach_the_game() {
    let mut player = player(Audience::Owner);
    player.hear(Event::Pointer(IVec2::new(100, 40)));
    player.tap(&[HostKey::LEFT]);
    player.wait(3);
    let plain = player.picture().0.hash();

    player.tap(&[HostKey::ESCAPE]);
    player.wait(10);
    assert_ne!(player.picture().0.hash(), plain);
    player.tap(&[HostKey::ENTER]);
    player.wait(1);
    assert_eq!(player.game.replay.lines_after(0), "1 left key:left mouse=50,10\n2 -\n");
    assert_eq!((player.game.replay.end, player.sound.len()), (4, 4));

    player.tap(&[HostKey::ESCAPE, HostKey::UP, HostKey::ENTER]);
    assert_eq!(player.requests, [Request::Quit]);
}

#[test]
fn only_an_author_can_rewind() {
    for (audience, beats, tick) in [(Audience::Author, 10, 30), (Audience::Owner, 5, 55)] {
        let mut player = player(audience);
        player.wait(50);
        player.hear(Event::Key(HostKey::F(7), true));
        player.wait(beats);
        assert_eq!(player.game.tick(), tick);
    }
}

#[test]
fn fullscreen_starts_as_the_author_says_and_the_users_choice_is_kept() {
    let mut player = player_of_source("", "id = 'mine'\nfullscreen = true");
    assert!(player.is_fullscreen());
    player.hear(Event::Key(HostKey::ALTS[0], true));
    player.tap(&[HostKey::ENTER]);
    player.wait(1);
    assert!(!player.is_fullscreen() && player.devices.settings.to_string().ends_with("\"mine\" = false\n"));
    assert_eq!(player.game.replay.lines_after(0), "1 key:left_alt\n");
    player.tap(&[HostKey::F(11)]);
    assert!(player.is_fullscreen() && player.devices.settings == Settings::default());
}

#[test]
fn motion_is_recorded_only_while_the_game_holds_the_mouse_and_no_fraction_is_lost() {
    let mut player = player_of_source("function update() input.capture_mouse() end", "");
    for _ in 0..3 {
        player.hear(Event::Motion(Vec2::new(2.5, -1.0)));
        player.wait(1);
    }
    assert_eq!(player.game.replay.lines_after(0), "2 motion=2,-1\n3 motion=3,-1\n");
    assert!(player.wants_mouse());
    player.tap(&[HostKey::ESCAPE]);
    assert!(!player.wants_mouse());
}

#[test]
fn only_the_pad_in_that_seat_rumbles_and_not_in_the_menu() {
    let mut player =
        player_of_source("function update() if input.pressed('a', 2) then input.rumble(0.5, 2, 2) end end", "");
    for device in [8, 3] {
        player.hear(Event::Pad(device, PadEvent::Button(PadButton::A, true)));
    }
    player.wait(2);
    assert_eq!([8, 3].map(|device| player.rumble(device)), [0.0, 0.5]);
    player.tap(&[HostKey::ESCAPE]);
    assert_eq!(player.rumble(3), 0.0);
    player.tap(&[HostKey::ESCAPE]);
    player.wait(1);
    assert_eq!(player.rumble(3), 0.0);
}

#[test]
fn a_game_that_quits_runs_no_further_tick() {
    let mut player = player_of_source("function update() if sys.tick() == 2 then sys.quit() end end", "");
    player.wait(5);
    assert_eq!(player.game.replay.end, 2);
    assert_eq!(player.requests, [Request::Quit]);
}

#[test]
fn the_menu_fits_over_a_screen_of_any_size() {
    for screen in ["640x360", "320x180", "160x144", "1x1", "639x1", "333x479"] {
        let mut player = player_of_source("", &format!("screen = '{screen}'"));
        player.tap(&[HostKey::ESCAPE]);
        player.wait(1);
        let (frame, _) = player.picture();
        assert!(frame.width() >= 480 && frame.height() >= 360, "{screen}");
    }
}
