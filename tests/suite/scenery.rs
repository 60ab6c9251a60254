//! Triangles, models, lights, palettes and particles, from Lua.

use crate::common::{Game, assert_has, csv_layer, tmx};
use crate::drawing::{art, corner};

fn drawing(code: &str) -> Game {
    Game::new(&format!("function draw() {code} end")).with("sprites/s.png", art("rg bw"))
}

#[test]
fn a_palette_swaps_the_art_that_follows_it() {
    let code = "gfx.palette({ [0xff0000] = 0x00ff00, [0x00ff00] = 0xff0000 }) gfx.sprite('s', 0, 0)
        gfx.rect(2, 0, 1, 2, 0xff0000) gfx.palette() gfx.sprite('s', 3, 0)";
    assert_eq!(corner(&drawing(code), 2, (5, 2)), "grrrg bwrbw");
}

#[test]
fn a_batch_takes_a_frame_and_an_orientation_for_each() {
    assert_eq!(corner(&drawing("gfx.batch('s', { 0, 0, 1, 1, 2, 0, 1, 4 })"), 1, (4, 2)), "grrb wbgw");
}

#[test]
fn a_texture_repeats_and_follows_the_camera() {
    let code = "gfx.camera(-1, 0) gfx.triangles({ { x = 0, y = 0, u = -1 }, { x = 4, y = 0, u = 3 },
        { x = 4, y = 2, u = 3, v = 2 }, { x = 0, y = 2, u = -1, v = 2 } }, { image = 's', indices = { 1, 2, 3, 1, 3, 4 } })";
    assert_eq!(corner(&drawing(code), 1, (6, 2)), ".grgr. .wbwb.");
}

/// A square that faces +z, and that the usual view sees in the middle of the screen.
const SQUARE: &str = "mtllib m.mtl\nusemtl art\nv -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\nf 1/1 2/2 3/3 4/4\n";

fn modelled(code: &str, model: impl AsRef<[u8]>) -> Game {
    drawing(code)
        .with("models/m.obj", model)
        .with("models/m.mtl", "newmtl art\nmap_Kd my art.png")
        .with("models/my art.png", art("rg bw"))
}

/// Around the middle of the screen, in reading order.
fn quarters(game: &Game) -> [u32; 4] {
    let mut console = game.play(1).0;
    [(300, 220), (340, 220), (300, 260), (340, 260)].map(|(x, y)| console.frame().pixel(x, y))
}

#[test]
fn a_model_is_upright_culled_lit_fogged_and_clipped() {
    let (red, green, blue, white) = (0xff0000, 0x00ff00, 0x0000ff, 0xffffff);
    for (view, options, wanted) in [
        ("", "lit = false", [red, green, blue, white]),
        ("", "lit = false, roll = math.pi / 2", [blue, red, white, green]),
        ("", "lit = false, scale_x = -1", [green, red, white, blue]),
        ("", "lit = false, yaw = math.pi", [0; 4]),
        ("", "lit = false, yaw = math.pi, cull = 'none'", [green, red, white, blue]),
        ("light = { 0, 0, 9 }, light_color = 0xff0000, ambient = 0x0000ff", "", [red, 0, blue, 0xff00ff]),
        ("light = { 0, 0, -9 }, ambient = 0x0000ff", "", [0, 0, blue, blue]),
        ("fog = { 1, 4 }, fog_color = 0x00ff00", "", [green; 4]),
        ("near = 5", "lit = false, pitch = -0.5", [0, 0, blue, white]),
    ] {
        let game = modelled(&format!("gfx.view({{ {view} }}) gfx.mesh('m', 0, 0, 0, {{ {options} }})"), SQUARE);
        assert_eq!(quarters(&game), wanted, "{view}; {options}");
    }
}

#[test]
fn a_model_reads_alike_however_it_is_saved() {
    let code = "gfx.view() gfx.mesh('m', 0, 0, 0)";
    let backwards = SQUARE.replace("f 1/1 2/2 3/3 4/4", "vn 0 0 2\nf\t-4/-4/1  -3/-3/1 \\\n -2/-2/1 -1/-1/1 # a quad");
    for saved in [format!("\u{feff}{}", SQUARE.replace('\n', "\r\n")), SQUARE.replace("m.mtl", ".\\M.MTL"), backwards] {
        assert_eq!(quarters(&modelled(code, &saved)), quarters(&modelled(code, SQUARE)), "{saved}");
    }
    let concave = "v 0 1 0\nv -1 1 0\nv -1 -1 0\nv 1 -1 0\nv 1 0 0\nv 0 0 0\nf 1 2 3 4 5 6";
    assert_eq!(quarters(&modelled(code, concave)).map(|pixel| pixel != 0), [true, false, true, true]);
}

#[test]
fn a_bad_model_is_refused_with_its_line() {
    for (model, wanted) in [
        ("v 0 0 0\nf 1 1 2", "m.obj:2: there is no `v` number \"2\""),
        ("v 0 \\\n0 0\nv 0,5 0 0\nf 1 2 1", "m.obj:3: \"0,5\" is not a number. Write a decimal point"),
        ("v 0 nan 0\nf 1 1 1", "is not a number"),
        ("v 0 0 0\nf 1 1", "m.obj:2: a face must have"),
        ("v 0 0 0", "has no faces"),
        ("solid cube", "m.obj:1: \"solid\" is not a word of OBJ"),
    ] {
        assert_has(&modelled("", model).refusal(), &[wanted]);
    }
}

#[test]
fn mistakes_say_what_is_wrong() {
    for (code, wanted) in [
        ("gfx.mesh('m', 0, 0, 0)", "Call gfx.view first"),
        ("gfx.view({ fov = 60 })", "radians"),
        ("gfx.view({ eye = { 1, 2 } })", "number 3 must be a finite number"),
        (
            "gfx.triangles({ { x = 1, y = 1 }, { x = 1, y = 1, colour = 1 } })",
            "vertex 2: there is no option \"colour\"; did you mean",
        ),
        ("gfx.triangles({ { x = 1, y = 1 } })", "three vertices"),
        ("gfx.triangles({ { x = 1, y = 1 } }, { indices = { 1, 1, 0 } })", "index 3 must be"),
        ("gfx.batch('s', { 0, 0, 1, 0, 0, 0, 1, 8 })", "the orientation of sprite 2"),
        ("gfx.palette({ red = 1 })", "pairs of colours"),
        ("fx.emit(0, 0, { speed = 'fast' })", "option \"speed\" must be"),
        ("for i = 1, 500 do gfx.light(0, 0, 999) end", "covers more than"),
        ("for i = 1, 140000 do gfx.triangle(0, 0, 2, 0, 0, 2, 1) end", "more than 131072 primitives"),
    ] {
        assert_has(&modelled(code, SQUARE).fault(), &["main.lua:1", wanted]);
    }
}

#[test]
fn solid_tiles_cast_shadows_and_their_seams_do_not() {
    let solid = r#"<tile id="0"><properties><property name="solid" type="bool" value="true"/></properties></tile>"#;
    let wall = csv_layer(r#"name="wall""#, (0..400).map(|cell| u32::from(cell % 20 == 2)));
    let lit = |options: &str| {
        let code = format!(
            "level.load('m') gfx.clear(0xffffff) gfx.light(0, 1, 900, 0xffffff, {{ strength = 2, {options} }}) gfx.apply_lights(0)"
        );
        let game =
            drawing(&code).with("levels/m.tmx", tmx((20, 20), 2, solid, &wall)).with("levels/tiles.png", art("rr rr"));
        corner(&game, 1, (9, 3))
    };
    let shadows = "shadows = true, depth = 0 }) gfx.apply_lights(0) ";
    let again = "gfx.clear(0xffffff) gfx.light(0, 1, 900, 0xffffff, { strength = 2, shadows = true, depth = 0";
    for (change, wanted) in [
        ("level.set_layer('wall', { x = 2 })", "wwwwwww.."),
        ("for row = 0, 19 do level.set_cell('wall', 2, row, 0) end", "wwwwwwwww"),
    ] {
        assert_eq!(lit(&format!("{shadows} {change} {again}")), [wanted; 3].join(" "), "{change}");
    }
    assert_eq!(lit(""), ["wwwwwwwww"; 3].join(" "));
    assert_eq!(lit("shadows = true, depth = 0"), ["wwwww...."; 3].join(" "));
    assert_eq!(lit("shadows = true, depth = 2"), ["wwwwwww.."; 3].join(" "));
}

#[test]
fn a_particle_flies_and_lives_as_long_as_it_is_told() {
    let game =
        Game::new("fx.emit(0.5, 0.5, { angle = 0, speed = 1, life = 3, size = 1, end_alpha = 1 }) draw = fx.draw");
    assert_eq!([1, 3, 4].map(|ticks| corner(&game, ticks, (5, 1))), ["w....", "..w..", "....."]);
}

#[test]
fn effects_leave_the_games_random_numbers_alone_and_are_in_snapshots() {
    let effects = "fx.emit(99, 99, { count = 5000 }) fx.weather('rain') fx.weather('snow') fx.weather('fog')";
    let game = |effects| Game::new(&format!("function update() {effects} print(math.random(1000)) end draw = fx.draw"));
    assert_eq!(game(effects).says(9), game("").says(9));
    let mut console = game(effects).play(3).0;
    let snapshot = console.snapshot();
    let mut next_frame = || {
        console.restore(&snapshot);
        let before = console.frame().hash();
        console.tick(dreamtick::Input::NONE).unwrap();
        (before, console.frame().hash())
    };
    let first = next_frame();
    assert!(first == next_frame() && first.0 != first.1);
}
