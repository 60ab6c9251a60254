//! Images that a game draws on.

use dreamtick::Input;

use super::game;
use crate::common::assert_has;
use crate::drawing::{art, corner};

#[test]
fn a_canvas_is_drawn_on_erased_written_and_read() {
    for (code, wanted) in [
        ("", "bbbb bbbb"),
        ("gfx.rect(1, 0, 2, 1, 0xff0000)", "brrb bbbb"),
        ("gfx.clear(0x00ff00) gfx.clip(0, 1, 2, 1) gfx.clear()", "gggg bbgg"),
        ("gfx.clear(0x00ff00) gfx.target(c, { erase = true }) gfx.sprite('s', 1, 0)", "gbgb gggg"),
        ("gfx.clear(0) gfx.camera(-1, -1) gfx.sprite('s', 0, 0)", ".... .r.g"),
        ("gfx.write(c, 1, 0, { 0xff0000, false, 0xffffff, 0 }, { w = 2 })", "brbb bw.b"),
        ("gfx.pixel(0, 0, 0xff0000) gfx.target(c) gfx.sprite(c, 1, 0) gfx.target(c) gfx.sprite(c, 2, 1)", "rrbb bbrr"),
        ("gfx.pixel(3, 1, (gfx.read('s', 2, 0))) gfx.pixel(0, 0, (gfx.read(c, 3, 1)))", "gbbb bbbg"),
    ] {
        let main = format!(
            "local c = gfx.canvas(4, 2) gfx.target(c) {code} gfx.target() function draw() gfx.clear(0xff) gfx.sprite(c, 0, 0) end"
        );
        assert_eq!(corner(&game(&main).with("sprites/s.png", art("r.g")), 2, (4, 2)), wanted, "{code}");
    }
}

#[test]
fn drawing_through_a_canvas_gives_what_drawing_straight_does() {
    let scene = "gfx.clear(0x405060) gfx.sprite('s', 9, 9, { scale = 9, angle = 1, alpha = 0.5 }) gfx.text('Aé', 3, 3)
        gfx.circle(30, 30, 20, 0x80ff40, { blend = 'add' }) gfx.light(9, 9, 50) gfx.apply_lights(0x404040)";
    let hashes =
        [format!("gfx.clip(0, 0, 64, 64) {scene}"), format!("gfx.target(c) {scene} gfx.target() gfx.sprite(c, 0, 0)")]
            .map(|code| {
                game(&format!("local c = gfx.canvas(64, 64) function draw() {code} end"))
                    .with("sprites/s.png", art("r.g bwb"))
            })
            .map(|game| game.play(1).0.frame().hash());
    assert_eq!(hashes[0], hashes[1]);
}

#[test]
fn alpha_adds_up() {
    let said = game(
        "local c = gfx.canvas(1, 1) gfx.target(c)
         for _ = 1, 2 do gfx.pixel(0, 0, 0xffffff, { alpha = 0.5 }) print(('%.1f'):format(select(2, gfx.read(c, 0, 0)) + 0.01)) end
         print(gfx.read(c, 1, 0))",
    );
    assert_eq!(said.says(1), "0.5 0.8 nil 0.0");
}

#[test]
fn what_has_been_drawn_keeps_the_canvas_as_it_was_and_so_does_a_snapshot() {
    let game = game(
        "local c = gfx.canvas(1, 1)
         function draw() gfx.sprite(c, 0, 0) gfx.write(c, 0, 0, 0xff << 8 * (sys.tick() % 3)) gfx.sprite(c, 1, 0) end",
    );
    let mut console = game.play(1).0;
    let snapshot = console.snapshot();
    for _ in 0..2 {
        console.tick(Input::NONE).unwrap();
        assert_eq!([0, 1].map(|x| console.frame().pixel(x, 0)), [0x00ff00, 0xff0000]);
        console.restore(&snapshot);
    }
}

#[test]
fn a_canvas_holds_video_ram_until_it_is_freed() {
    let console = game("gfx.canvas(100, 100) gfx.free(gfx.canvas(640, 480))").play(1).0;
    assert_eq!(console.meters().video_ram.used, 40_000);
    assert_has(&game("for _ = 1, 9 do gfx.canvas(640, 480) end").fault(), &["video RAM", "gfx.free"]);
    assert_has(&game("local c = gfx.canvas(1, 1) gfx.free(c) gfx.sprite(c, 0, 0)").fault(), &["freed"]);
    assert_has(&game("gfx.target('s')").with("sprites/s.png", art("r")).fault(), &["only a canvas"]);
}
