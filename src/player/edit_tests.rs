//! Saving while a game runs, and asking about one that stands still.
#![expect(clippy::disallowed_methods, reason = "an author edits files")]

use std::path::Path;
use std::time::Duration;

use glam::IVec2;
use tempfile::TempDir;

use super::*;
use crate::cart::Cartridge;
use crate::input::MouseButton;
use crate::replay::Replay;

const SHIFT: HostKey = HostKey::SHIFTS[0];

/// A game's folder, with the game being played.
struct Author {
    folder: TempDir,
    player: Player<Deck>,
}

impl Author {
    fn new(files: &[(&str, &[u8])], swaps: bool) -> Self {
        let folder = tempfile::tempdir().unwrap();
        files.iter().for_each(|(name, bytes)| crate::disk::write(&folder.path().join(name), bytes).unwrap());
        let deck = Deck::new(Cartridge::open(folder.path()).unwrap(), Replay::default(), 1 << 24);
        let devices = Devices::new(Settings { swaps, ..Settings::default() });
        let mut player = Player::new(deck, devices, Options { audience: Audience::Author, ..Options::default() });
        player.hear(Event::Resized(IVec2::new(640, 480)));
        Self { folder, player }
    }

    fn of(main: &str) -> Self {
        let mut author = Self::new(&[("main.lua", main.as_bytes())], true);
        author.wait(10);
        author
    }

    fn wait(&mut self, beats: u64) {
        self.player.step(beats, &|| Duration::ZERO);
    }

    fn said(&mut self) -> String {
        let said =
            self.player.requests.drain(..).filter_map(|it| if let Request::Say(text) = it { Some(text) } else { None });
        said.collect::<Vec<_>>().join("\n")
    }

    /// Returns what the console says to that.
    fn save(&mut self, name: &str, edits: &[(&str, &str)]) -> String {
        let path = self.folder.path().join(name);
        let text = edits.iter().fold(std::fs::read_to_string(&path).unwrap_or_default(), |text, (from, to)| {
            assert!(text.contains(from), "{from}");
            text.replacen(from, to, 1)
        });
        crate::disk::write(&path, text.as_bytes()).unwrap();
        self.player.reload(Cartridge::open(self.folder.path()));
        self.wait(1);
        self.said()
    }

    fn ask(&mut self, expression: &str) -> String {
        self.player.game.console.evaluate(expression).unwrap()
    }

    fn press(&mut self, keys: &[HostKey]) {
        keys.iter().for_each(|&key| self.player.hear(Event::Key(key, true)));
        keys.iter().for_each(|&key| self.player.hear(Event::Key(key, false)));
    }
}

const GAME: &str = "local SPEED, lives = 1, 3
local FAST <const> = SPEED * 2
local TUNING = { jump = 5, names = { 'a' } }
local steps = 0
local Hero = world.kind('hero', { health = 9, gravity = 0, title = 'page' })
local function step() steps = steps + SPEED end
function Hero:update() step() self.x = self.x + FAST + 0 * TUNING.jump end
function init()
  hero, hurt = world.spawn(Hero), world.spawn(Hero, { health = 2 })
  local ticks = 0
  world.every(1, function() ticks = ticks + 1 clock = ticks end)
  lives = 2
end
function report() return steps, lives end";

#[test]
fn a_swap_changes_functions_constants_and_kinds_and_state_stays() {
    let mut author = Author::of(GAME);
    let edits = [
        ("= 1, 3", "= 100, 5"),
        ("jump = 5, names = { 'a' }", "jump = 6, names = { 'a', { 'b' } }"),
        ("health = 9, gravity = 0, title = 'page'", "health = 12, title = 'knight'"),
        ("ticks = ticks + 1", "ticks = ticks + 1000"),
    ];
    let said = author.save("main.lua", &edits);
    assert_eq!(
        said,
        "swapped in 1 function, 6 values and the assets\nNot swapped: lives keeps the value that the game has given it\n\
         This play now has a swap in it, so it cannot be kept as a test"
    );
    assert_eq!(author.ask("sys.tick(), hero.x, clock, report()"), "11, 220.0, 1010, 220, 2");
    assert_eq!(
        author.ask("hero.health, hurt.health, hero.title, TUNING"),
        "12, 2, \"knight\", { jump = 6, names = { \"a\", { \"b\" } } }"
    );
}

#[test]
fn a_swap_adds_functions_variables_hooks_kinds_scenes_and_modules() {
    let mut author = Author::of(GAME);
    author
        .save("gifts.lua", &[("", "local count = 0 return { give = function() count = count + 1 return count end }")]);
    let more = "local gifts, BONUS = require('gifts'), { 7 }
      local Imp = world.kind('imp', { extends = Hero, vx = 4 })
      local function twice(n) return n > 0 and 2 + twice(n - 1) or 0 end
      function Hero:draw() drawn = twice(BONUS[1]) + gifts.give() + steps end
      world.scene('cave').enter = function() imp = world.spawn(Imp) end
      function update() if sys.tick() == 12 then world.go('cave') end end
      function draw() world.draw() end
      function report";
    assert!(!author.save("main.lua", &[("function report", more)]).contains("Not"));
    assert_eq!(author.ask("drawn"), "40");
    author.wait(2);
    assert_eq!(author.ask("imp.x, imp.health, imp:is('hero')"), "12.0, 9, true");
}

#[test]
fn a_change_goes_to_the_table_that_it_is_of() {
    let modes = "local EASY, HARD = { hp = 1, speed = 1 }, { hp = 9, speed = 1 } mode = EASY local start = EASY
      function init() mode = HARD end function keep() return EASY, HARD, start end";
    let list = "Q, L = { { n = 1 }, { n = 2 } }, { 'a', 'b' } function init() Q[1].hp = 5 L[3] = 'game' end";
    let keyed = "PRICE = { [world.kind('a')] = { gold = 1 } }";
    let timer = "local function go()\n world.every(1, function() s = 'old' end)\n end function init() go() end";
    for (main, edit, question, answer) in [
        (modes, ("speed = 1", "speed = 2"), "EASY.speed, HARD.speed, mode == HARD", "2, 1, true"),
        (modes, ("hp = 1", "hp = 2"), "EASY.hp, HARD.hp", "2, 9"),
        (modes, ("start = EASY", "start = HARD"), "start == HARD, EASY.hp", "true, 1"),
        (list, ("{ { n = 1", "{ { n = 0 }, { n = 1"), "Q", "{ { n = 0 }, { hp = 5, n = 1 }, { n = 2 } }"),
        (list, (", 'b'", ""), "#L, L[2]", "3, \"b\""),
        (keyed, ("= 1", "= 2"), "select(2, next(PRICE))", "{ gold = 2 }"),
        (timer, ("'old' end)", "'new' end)\n world.every(1, function() end)"), "s", "\"new\""),
    ] {
        let mut author = Author::of(main);
        author.save("main.lua", &[edit]);
        assert_eq!(author.ask(question), answer, "{edit:?}");
    }
}

#[test]
fn a_module_that_is_loaded_late_is_swapped_too() {
    let files: [(&str, &[u8]); 3] = [
        ("main.lua", b"function init() hero = { x = 1 } a, b = require('a'), require('b') end"),
        ("a.lua", b"local K = 1 return { get = function() return K end }"),
        ("b.lua", b"local K = hero.x return { get = function() return K end }"),
    ];
    let mut author = Author::new(&files, true);
    author.wait(3);
    assert!(author.save("a.lua", &[("= 1", "= 2 oops()")]).contains("a.lua:1: attempt to call"));
    author.save("a.lua", &[("oops()", "")]);
    assert!(author.save("b.lua", &[("return K", "return -K")]).contains("b.lua needs the game to have begun"));
    assert_eq!(author.ask("a.get(), b.get(), require('a') == a"), "2, -1, true");
}

#[test]
fn what_cannot_be_swapped_is_named() {
    let main = "world.every(50, print) local function noop() end
      function init() local secret, count = 1, 0
        world.every(1, function() count = count + 1 end)
        world.run(function() while true do world.wait(1) noop() end end)
      end";
    let edits = [
        ("50", "60"),
        ("count + 1", "count + secret"),
        ("wait(1)", "wait(2)"),
        ("= 1, 0", "= 2, 0"),
        ("noop() end\n", "noop() end boss = world.spawn(world.kind('b'))\n"),
    ];
    let said = Author::of(main).save("main.lua", &edits);
    for clause in [
        "timers",
        "entities",
        "init has run",
        "main.lua:3 needs `secret`",
        "main.lua:4 in its old code",
        "boss has a new entity",
    ] {
        assert!(said.contains(clause), "{said}");
    }
}

#[test]
fn a_broken_edit_loses_nothing_and_a_fault_is_mended_in_place() {
    let mut author = Author::of(GAME);
    assert!(
        author.save("main.lua", &[("local steps = 0", "local steps = = 0")]).contains("main.lua:4: unexpected symbol")
    );
    assert!(author.save("main.lua", &[("= = 0", "= 0 + nil")]).contains("main.lua:4: attempt to perform arithmetic"));
    assert_eq!(author.ask("sys.tick(), hero.x"), "10, 20.0");
    author.save("main.lua", &[("0 + nil", "0"), ("step() self", "stop() self")]);
    assert!(author.player.game.fault().is_some());
    author.save("main.lua", &[("stop()", "step()")]);
    assert_eq!(author.ask("sys.tick(), hero.x"), "11, 22.0");
}

#[test]
fn a_swap_changes_art_and_maps_and_keeps_what_the_game_has_dug() {
    let [moth, spark] =
        ["moth", "spark"].map(|name| std::fs::read(format!("roms/starter/sprites/{name}.png")).unwrap());
    let map = r#"<map orientation="orthogonal" width="3" height="1" tilewidth="8" tileheight="8">
      <tileset firstgid="1" tilewidth="8" tileheight="8"><image source="../sprites/m.png"/></tileset>
      <layer name="a"><properties><property name="solid" type="bool" value="true"/></properties><data encoding="csv">1,1,0</data></layer></map>"#;
    let main = "art = gfx.image('m') function init()
      level.load('a') level.set_cell('a', 0, 0, 0) it = world.spawn(world.kind('e'), { image = 'm' }) end";
    let mut author =
        Author::new(&[("main.lua", main.as_bytes()), ("sprites/m.png", &moth), ("levels/a.tmx", map.as_bytes())], true);
    author.wait(3);
    for (name, bytes) in [("sprites/a.png", &moth), ("sprites/m.png", &spark)] {
        crate::disk::write(&author.folder.path().join(name), bytes).unwrap();
    }
    author.save("levels/a.tmx", &[("1,1,0", "2,0,3")]);
    assert_eq!(author.ask("art.name, art.width, it.image == art, gfx.image('m') == art"), "\"m\", 48, true, true");
    assert_eq!(author.ask("level.tile('a', 0, 0), level.solid(12, 4), level.solid(20, 4)"), "0, false, true");
    assert!(author.save("cart.toml", &[("", "screen = [9, 9]")]).contains("cannot change while a game runs"));
}

#[test]
fn swapping_in_the_same_game_on_other_lines_changes_no_frame() {
    for (name, replay, ticks) in [
        ("glimmerwood", "win", 400),
        ("saltlight", "win", 500),
        ("sunspear", "win", 500),
        ("bellwether", "win", 200),
        ("showcase", "pages", 1650),
    ] {
        let (root, copy) = (Path::new("roms").join(name), tempfile::tempdir().unwrap());
        for path in crate::import::sources(&root) {
            let above = if path.extension().is_some_and(|kind| kind == "lua") { "-- A line.\n" } else { "" };
            let bytes = [above.as_bytes(), &std::fs::read(&path).unwrap()].concat();
            crate::disk::write(&copy.path().join(path.strip_prefix(&root).unwrap()), &bytes).unwrap();
        }
        let replay =
            Replay::parse(&std::fs::read_to_string(root.join(format!("tests/{replay}.replay"))).unwrap()).unwrap();
        let mut deck = Deck::new(Cartridge::open(&root).unwrap(), replay, 1 << 26);
        let frame_later = |deck: &mut Deck| {
            deck.seek(ticks + 30, || false);
            assert!(deck.fault().is_none(), "{name}: {:?}", deck.fault());
            deck.console.frame().hash()
        };
        let usual = frame_later(&mut deck);
        deck.seek(ticks, || false);
        let swapped = deck.swap(&Cartridge::open(copy.path()).unwrap()).unwrap();
        assert_eq!((swapped.functions, swapped.values, swapped.left.len()), (0, 0, 0), "{name}: {swapped:?}");
        assert_eq!(frame_later(&mut deck), usual, "{name}");
    }
}

#[test]
fn a_rerun_that_loses_the_place_offers_the_swap() {
    let main = "local SPEED = 1 hero = world.spawn(world.kind('hero', { persistent = true })) function update() hero.x = hero.x + SPEED end";
    let mut author = Author::new(&[("main.lua", main.as_bytes())], false);
    author.wait(100);
    assert_eq!(author.save("main.lua", &[("= 1 ", "= 1.25 ")]), "rebuilt, and replayed to tick 100");
    assert!(author.save("main.lua", &[("1.25", "2")]).contains("no longer gets to where you were. Shift+F10"));
    author.press(&[SHIFT, HostKey::F(10)]);
    author.wait(1);
    assert_eq!(author.ask("sys.tick(), hero.x, SPEED"), "100, 125.75, 2");
    assert!(author.player.devices.settings.swaps && author.player.game.has_swapped());
}

#[test]
fn the_prompt_and_a_click_answer_while_paused_and_leave_no_trace() {
    let mut author =
        Author::of("world.spawn(world.kind('imp'), { x = 90, y = 90, vx = 1 }) function draw() world.draw() end");
    author.press(&[HostKey::F(5), HostKey::TAB]);
    "world.first().x, world.first():remove()".chars().for_each(|letter| author.player.hear(Event::Typed(letter)));
    author.press(&[HostKey::ENTER]);
    assert!(author.said().ends_with("remove()\n100.0"));
    author.press(&[HostKey::F(7)]);
    author.wait(1);
    [Event::Pointer(IVec2::new(105, 85)), Event::Click(MouseButton::Left, true)]
        .into_iter()
        .for_each(|it| author.player.hear(it));
    assert_eq!(author.said(), "tick 9> world.get(1)\n<imp 1> { x = 99.0, y = 90.0, vx = 1.0 }");
    author.player.hear(Event::Click(MouseButton::Left, false));
    author.press(&[HostKey::F(5)]);
    author.wait(2);
    assert_eq!(
        (author.ask("world.count()"), author.player.game.replay.lines_after(0).contains("key")),
        ("1".into(), false)
    );
}
