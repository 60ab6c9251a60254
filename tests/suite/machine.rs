//! `Console` as a value: copied, restored, and run many at once.

use dreamtick::{Button, Cartridge, Console, Input, MemoryCard};

use crate::common::{Game, csv_layer, png, rgba, tmx, wav};

/// Has a little of every kind of state.
fn busy_game() -> Game {
    let main = r#"
        local Ball = world.kind("ball", { shape = { radius = 3 }, terrain = "bounce", gravity = 0.1, ttl = 50 })
        function Ball:collide(other) other.hits = (other.hits or 0) + 1; world.shake(3) end
        function Ball:draw() gfx.circle(self.x, self.y, 3 + (self.hits or 0) % 3, 0xffffff) end
        level.load("map")
        local seen = {}
        world.run(function()
          while true do
            seen[world.spawn(Ball, { x = math.random(60), y = 8, vx = math.random() - 0.5 })] = tostring({})
            audio.play("hum", { pitch = 0.5 + math.random() })
            world.wait(math.random(4))
          end
        end)
        function update()
          if input.pressed("a") then level.set_cell("ground", math.random(0, 3), 2, math.random(0, 2), { turns = 1 }) end
          save.set("ticks", save.get("ticks", 0) + 1)
          if sys.tick() == 30 then audio.music("hum", { fade = 9 }) end
        end
        function draw()
          level.draw()
          world.draw()
          for ball, name in pairs(seen) do gfx.text(name .. save.get("ticks"), 90, ball.id * 9 + ball.y) end
        end"#;
    let hum = wav(8000, &(0..3000).map(|at| at % 90 * 50).collect::<Vec<_>>());
    let ground = csv_layer(r#"name="ground""#, (0..16).map(|at| u32::from(at >= 12)));
    Game::new(main)
        .with("levels/map.tmx", tmx((4, 4), 16, "", &ground))
        .with("cart.toml", "levels.map.solid = ['ground']")
        .with("levels/tiles.png", png(32, 16, |x, y| rgba(x * 0x70000 + y * 0x900)))
        .with("sounds/hum.wav", &hum)
        .with("music/hum.wav", &hum)
}

fn run(console: &mut Console, ticks: u64) -> Vec<(u64, Vec<[i16; 2]>)> {
    let tick = |_| {
        console
            .tick(if console.ticks().is_multiple_of(7) { Input::NONE.with(1, Button::A) } else { Input::NONE })
            .unwrap();
        (console.frame().hash(), console.samples().to_vec())
    };
    (0..ticks).map(tick).collect()
}

#[test]
fn a_restored_snapshot_reruns_to_the_same_frames_and_samples() {
    let mut console = busy_game().console();
    let mut snapshots = Vec::new();
    let history: Vec<_> = (0..8).flat_map(|_| (snapshots.push(console.snapshot()), run(&mut console, 13)).1).collect();
    assert!(history.windows(2).all(|pair| pair[0].0 != pair[1].0 && pair[0].1 != pair[1].1));
    for index in [5, 0, 7, 2, 2, 6] {
        console.restore(&snapshots[index]);
        assert!(index == 0 || console.frame().hash() == history[index * 13 - 1].0);
        assert!(run(&mut console, 104 - index as u64 * 13) == history[index * 13..], "from snapshot {index}");
    }
}

#[test]
fn eight_consoles_on_eight_threads_agree() {
    let cartridge = busy_game().cartridge();
    let wanted = run(&mut Console::new(&cartridge, 5), 60);
    let threads = [(); 8].map(|()| {
        let mut console = Console::new(&cartridge, 5);
        std::thread::spawn(move || run(&mut console, 60))
    });
    assert!(threads.into_iter().all(|thread| thread.join().unwrap() == wanted));
    assert!(run(&mut Console::new(&cartridge, 6), 60) != wanted);
}

#[test]
fn a_fault_stays_until_a_restore() {
    let mut console =
        Game::new("function update() local t = {} while input.down('b') do t = { t } end print(sys.tick()) end")
            .console();
    console.tick(Input::NONE).unwrap();
    let before = console.snapshot();
    let fault = console.tick(Input::NONE.with(1, Button::B)).unwrap_err();
    assert_eq!((fault.tick(), console.tick(Input::NONE)), (2, Err(fault)));
    console.restore(&before);
    assert_eq!((console.tick(Input::NONE), console.printed()), (Ok(()), "2\n"));
}

#[test]
#[should_panic(expected = "the console that it came from")]
fn a_snapshot_cannot_go_into_another_console() {
    let game = Game::new("");
    game.console().restore(&game.console().snapshot());
}

#[test]
fn every_part_of_the_input_reaches_lua() {
    let mut console = Game::new(
        "function update() print(input.down('a', 2), input.pressed('a', 2), input.released('a', 2), input.key_pressed('space'),
           input.mouse_down('right'), input.wheel(), input.typed(), (input.stick(3)), (input.triggers()), input.mouse()) end",
    )
    .console();
    let mut tick = |words: &str| {
        console.tick(words.parse().unwrap()).map(|()| console.printed().trim().replace('\t', " ")).unwrap()
    };
    let all = "2:a key:space mouse:right wheel=-2 type=U+00E9 3:stick=-127,0 triggers=255,0 mouse=4,5";
    assert_eq!(tick(all), "true true false true true -2 é -1.0 1.0 4 5");
    assert_eq!(tick("2:a"), "true false false false false 0  0.0 0.0 0 0");
    assert_eq!(tick("-"), "false false true false false 0  0.0 0.0 0 0");
}

#[test]
fn a_memory_card_carries_values_to_the_next_run() {
    let game = Game::new(
        "local old = save.get('run', { n = 0 }) save.set('run', { n = old.n + 1, [2.5] = { '\\xff' } }) test.watch('old', old)",
    );
    let card = MemoryCard::from_bytes(&game.play(1).0.card().to_bytes()).unwrap();
    let mut console = Console::with_card(&game.cartridge(), 0, card);
    console.tick(Input::NONE).unwrap();
    assert_eq!((console.watched("old.n"), console.watched("old.2.5.1")), (Some("1"), Some("\"\\xff\"")));
}

#[test]
fn meters_show_what_a_tick_used() {
    let (console, _) = busy_game().play(5);
    let meters = console.meters();
    assert_eq!((meters.sound_ram.used, meters.video_ram.limit, meters.memory_card.limit), (6000, 8 << 20, 128 << 10));
    let moving = [meters.cpu, meters.main_ram, meters.video_ram, meters.primitives, meters.voices, meters.memory_card];
    assert!(moving.iter().all(|meter| meter.share() > 0.0 && meter.share() < 0.1), "{meters:?}");
}

#[test]
fn a_changing_score_costs_no_memory_over_time() {
    let mut console =
        Game::new("function draw() gfx.text('Score ' .. sys.tick() * 7919, 0, 0) local _ = tostring({}) end").console();
    let mut peak = || {
        (0..4000).map(|_| console.tick(Input::NONE).map(|()| console.meters().main_ram.used).unwrap()).max().unwrap()
    };
    let (early, late) = (peak().max(peak()), (0..5).map(|_| peak()).max().unwrap());
    assert!(late < early + early / 4, "{early} bytes grew to {late}");
}

#[test]
fn the_games_pass_their_replays() {
    let paths = std::fs::read_dir("roms").unwrap().map(|entry| entry.unwrap().path());
    let games: Vec<_> = paths.filter(|path| path.is_dir()).collect();
    assert!(games.iter().all(|game| Cartridge::open(game).is_ok()) && games.len() >= 2);
    let output = std::process::Command::new(env!("CARGO_BIN_EXE_dreamtick")).arg("test").args(games).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
}
