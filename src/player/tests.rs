use std::time::Duration;

use glam::IVec2;

use super::*;
use crate::replay::Replay;

impl Game for Deck {
    fn deck(&mut self) -> &mut Deck {
        self
    }

    fn run_tick(&mut self, input: Option<Input>) {
        if let Some(input) = input {
            self.record(input);
        }
        self.advance().unwrap();
    }

    fn mark_golden(&mut self) -> String {
        String::new()
    }

    fn restart(&mut self) {
        self.load(self.cartridge.clone(), Replay::default());
    }
}

fn player(has_tools: bool) -> Player<Deck> {
    let deck = Deck::new(Cartridge::open("roms/starter").unwrap(), Replay::default(), 1 << 20);
    let mut player = Player::new(deck, Devices::default(), Options { has_tools, ..Options::default() });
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
    let mut player = player(false);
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
    for (has_tools, tick) in [(true, 30), (false, 55)] {
        let mut player = player(has_tools);
        player.wait(50);
        player.hear(Event::Key(HostKey::F(7), true));
        player.wait(if has_tools { 10 } else { 5 });
        assert_eq!(player.game.tick(), tick);
    }
}
