//! Polygons, ellipses, thick lines, and the camera that zooms.

use super::game;
use crate::common::{png, rgba};
use crate::drawing::{art, corner};

#[test]
fn each_figure_covers_its_pixels() {
    for (code, wanted) in [
        ("gfx.polygon({ 0, 0, 5, 0, 5, 3, 4, 3, 4, 1, 1, 1, 1, 3, 0, 3 }, 0xff0000)", "rrrrr r...r r...r"),
        (
            "gfx.polygon({ { x = 1, y = 1 }, { x = 3, y = 1 }, { x = 3, y = 2 }, { x = 1, y = 2 } }, 0xff)",
            "..... .bb.. .....",
        ),
        ("gfx.polygon({ 0, 0, 0/0, 1, 1e300, 3 }, 0xff) gfx.polygon({}, 0xff)", "..... ..... ....."),
        ("gfx.line(2, -9, 2, 9, 0xff0000, { width = 3 })", ".rrr. .rrr. .rrr."),
        ("gfx.ellipse(2, 1, 2, 0, 0xff0000)", "..... rrrrr ....."),
        ("gfx.ellipse(2, 1, 2, 0, 0xff0000, { angle = math.pi / 2 })", "..r.. ..r.. ..r.."),
        ("gfx.sprite('s', 1, 1, { source = { 1, 0, 2, 9 } })", "..... .gb.. ....."),
        ("gfx.camera(-160, -120, { zoom = 2 }) gfx.sprite('s', 0, 0)", "rrggb rrggb ....."),
    ] {
        let game = game(&format!("function draw() {code} end")).with("sprites/s.png", art("rgb"));
        assert_eq!(corner(&game, 1, (5, 3)), wanted, "{code}");
    }
}

#[test]
fn a_translucent_line_is_drawn_once_where_it_bends_and_crosses() {
    let main =
        "function draw() gfx.polyline({ 9, 9, 90, 90, 9, 90, 90, 9 }, 0xffffff, { width = 12, alpha = 0.5 }) end";
    let mut console = game(main).play(1).0;
    let colors: std::collections::BTreeSet<u16> = console.frame().rgb565().iter().copied().collect();
    assert_eq!(colors.len(), 2);
}

#[test]
fn tiles_have_no_seam_at_any_zoom_or_angle() {
    // Each pixel is added to once, so a gap is black and an overlap is too bright.
    let main = "level.make('a', 400, 400, { tileset = 't' }) level.set_layer('tiles', { blend = 'add' })
        for row = 130, 270 do for column = 130, 270 do level.set_cell('tiles', column, row, 1, { turns = row }) end end
        function draw()
          local round = sys.tick() % 2 == 0
          world.camera({ x = 3200 + math.random() * 9, y = 3200.5, zoom = round and sys.tick() / 4 or 0.5 + math.random() * 3,
            angle = round and math.pi / 4 * (sys.tick() // 2) or math.random() * 7 })
          level.draw()
        end";
    let mut console = game(main).with("sprites/t.png", png(16, 16, |_, _| rgba(0x404040))).console();
    for tick in 1..=20 {
        console.tick(dreamtick::Input::NONE).unwrap();
        let pixels = console.frame().rgb565();
        assert!(pixels[0] != 0 && pixels.iter().all(|&pixel| pixel == pixels[0]), "tick {tick}");
    }
}

#[test]
fn a_point_goes_through_the_camera_and_back() {
    let main = "world.camera({ x = 100, y = 50, zoom = 2, angle = math.pi / 2 })
        function draw() print(('%.0f %.0f'):format(world.to_screen(110, 50)), ('%.0f %.0f'):format(world.from_screen(320, 220))) end";
    assert_eq!(game(main).says(1), "320 220 110 50");
}
