//! What a game can put in a 3D view, besides models from files.

use dreamtick::Input;

use crate::common::{Game, assert_has, png, rgba};

const RED: u16 = 0xf800;
const GREEN: u16 = 0x07e0;
const BLUE: u16 = 0x001f;

const SQUARE: &str = "
    local function square(color)
      local corners = {}
      for index, at in ipairs({ { -1, -1 }, { 1, -1 }, { 1, 1 }, { -1, 1 } }) do
        corners[index] = { x = at[1], y = at[2], z = 0, u = 8 + 8 * at[1], color = color }
      end
      gfx.make_model('square', corners, { indices = { 1, 2, 3, 1, 3, 4 } })
    end
    square()";

fn drawing(body: &str) -> Game {
    Game::new(&format!("{SQUARE} function draw() gfx.clear(0) {body} end"))
        .with("sprites/halves.png", png(16, 16, |x, _| rgba(if x < 8 { 0xff0000 } else { 0x0000ff })))
        .in_edition_2()
}

fn pixels<const N: usize>(body: &str, places: [(usize, usize); N]) -> [u16; N] {
    let mut console = drawing(body).play(2).0;
    places.map(|(x, y)| console.frame().rgb565()[y * 640 + x])
}

#[test]
fn without_perspective_a_thing_is_as_large_at_any_distance() {
    for z in [0, -500] {
        let body = format!("gfx.view({{ ortho = 4 }}) gfx.mesh('square', 0, 0, {z}, {{ lit = false }})");
        assert_eq!(pixels(&body, [199, 200, 439, 440].map(|x| (x, 240))), [0, 0xffff, 0xffff, 0]);
    }
}

#[test]
fn a_lamp_lights_what_it_reaches_and_faces_until_the_next_view() {
    let dark = "gfx.view({ ambient = 0, light_color = 0, dither = false })";
    let lit = |lamp: &str| pixels(&format!("{dark} {lamp} gfx.mesh('square', 0, 0, 0)"), [(320, 240)])[0];
    assert_eq!(lit("gfx.lamp(0, 0, 100, 1e6, 0x00ff00)"), GREEN);
    assert_eq!(lit("gfx.lamp(0, 0, 100, 1e6, 0xff0000) gfx.lamp(0, 0, 100, 1e6, 0x0000ff)"), RED | BLUE);
    assert_eq!([lit("gfx.lamp(0, 0, 100, 99)"), lit("gfx.lamp(0, 0, -100, 1e6)")], [0, 0]);
    assert_eq!(lit(&format!("gfx.lamp(0, 0, 100, 1e6) {dark}")), 0);
    assert_has(&drawing("gfx.view() for _ = 1, 65 do gfx.lamp(0, 0, 0, 1) end").fault(), &["64 lamps"]);
}

#[test]
fn a_sky_fills_the_view_wherever_the_eye_is_and_hides_nothing() {
    let sky = "gfx.sky({ top = 0xff0000, horizon = 0xff0000, bottom = 0x0000ff })";
    let looking = |y: i32| format!("gfx.view({{ eye = {{ 1e6, 0, 0 }}, target = {{ 1e6, {y}, -1 }} }}) {sky}");
    assert_eq!(pixels(&looking(9), [(0, 0), (639, 479)]), [RED; 2]);
    assert_eq!(pixels(&looking(-9), [(0, 0), (639, 479)]), [BLUE; 2]);
    let far = format!("gfx.view() {sky} gfx.mesh('square', 0, 0, -900, {{ scale = 99, lit = false }})");
    assert_eq!(pixels(&far, [(320, 240)]), [0xffff]);
}

#[test]
fn a_billboard_faces_the_eye_from_any_side() {
    for eye in ["0, 0, 5", "5, 0, 0", "0, 3, -4"] {
        let body =
            format!("gfx.view({{ eye = {{ {eye} }}, ortho = 4 }}) gfx.billboard('halves', 0, 0, 0, {{ h = 2 }})");
        assert_eq!(pixels(&body, [(198, 240), (202, 122), (438, 358), (442, 240)]), [0, RED, BLUE, 0], "from {eye}");
    }
}

#[test]
fn a_texture_scrolls_by_its_width() {
    let scrolled = |by: f64| {
        let options = format!("{{ image = 'halves', filter = 'nearest', lit = false, scroll = {{ {by}, 0 }} }}");
        let corners = "{ x = -2, y = -2, z = 0 }, { x = 2, y = -2, z = 0, u = 1 }, { x = 0, y = 2, z = 0 }";
        pixels(
            &format!("gfx.make_model('m', {{ {corners} }}) gfx.view() gfx.mesh('m', 0, 0, 0, {options})"),
            [(320, 300)],
        )[0]
    };
    assert_eq!([0.0, 0.5, -0.5, 1e9].map(scrolled), [RED, BLUE, BLUE, RED]);
}

#[test]
fn particles_in_space_are_hidden_by_what_is_nearer_and_stay_off_the_flat_screen() {
    let spark = "fx.emit_3d(0, 0, 0, { speed = 0, size = 1, color = 0xff0000, end_alpha = 1 }) gfx.view()";
    let wall = |z: i32| format!("{spark} fx.draw_3d() gfx.mesh('square', 0, 0, {z}, {{ lit = false }})");
    assert_eq!([pixels(&wall(-1), [(320, 240)]), pixels(&wall(1), [(320, 240)])], [[RED], [0xffff]]);
    assert_eq!(pixels(&format!("{spark} fx.draw()"), [(0, 0)]), [0]);
}

#[test]
fn a_made_model_is_in_the_snapshot() {
    let game =
        drawing("if sys.tick() == 3 then square(0x0000ff) end gfx.view() gfx.mesh('square', 0, 0, 0, { lit = false })");
    let mut console = game.play(1).0;
    let before = console.snapshot();
    let mut middles = Vec::new();
    for _ in 0..2 {
        console.restore(&before);
        for _ in 0..2 {
            console.tick(Input::NONE).unwrap();
            middles.push(console.frame().rgb565()[240 * 640 + 320]);
        }
    }
    assert_eq!(middles, [0xffff, BLUE, 0xffff, BLUE]);
}

#[test]
fn a_flaw_in_a_made_model_is_told_with_its_place() {
    for (arguments, wanted) in [
        ("{ { x = 0, y = 0, z = 0 }, { x = 0, y = 0 } }", "vertex 2"),
        ("{ { 0, 0, 0 } }", "need names"),
        ("{ { x = 0, y = 0, z = 0 } }", "three vertices"),
        ("{ { x = 0, y = 0, z = 0 } }, { indices = { 1, 1, 0 } }", "index 3"),
    ] {
        assert_has(&Game::new(&format!("gfx.make_model('m', {arguments})")).fault(), &["main.lua:1", wanted]);
    }
}

#[test]
fn a_mesh_out_of_view_costs_the_same_whatever_its_size() {
    let cost = |triangles: u32, z: i32| {
        let corners = "{ x = 0, y = 0, z = 0 }, { x = 1, y = 0, z = 0 }, { x = 0, y = 1, z = 0 }";
        let game = Game::new(&format!(
            "local indices = {{}} for index = 1, 3 * {triangles} do indices[index] = index % 3 + 1 end
             gfx.make_model('m', {{ {corners} }}, {{ indices = indices }})
             function draw() gfx.view() gfx.mesh('m', 0, 0, {z}) end"
        ));
        game.play(3).0.meters().cpu.used
    };
    assert_eq!(cost(1, 50), cost(10_000, 50));
    assert!(cost(10_000, 0) > cost(1, 0));
}
