//! The camera, what is drawn, and what is heard.

use dreamtick::{Button, Input};

use super::{block, game};
use crate::common::{png, rgba, wav};

const FOLLOW: &str = r#"level.load("yard")
local hero = world.spawn(Hero)
space.camera({ follow = hero, pitch = 0, distance = 10 })
function eye() local eye = space.camera().eye at({ x = eye[1], y = eye[2], z = eye[3] }) end"#;

#[test]
fn the_camera_comes_in_at_once_for_a_wall_and_goes_out_slowly() {
    let main = format!(
        r#"{FOLLOW} eye()
        script(function()
          space.place("cube", 0, 2, 5) world.wait(2) eye()
          space.clear() world.wait(2) say(space.camera().eye[3] < 6)
          world.wait(200) eye()
          space.place("cube", 0, 2, 5, {{ blocks_camera = false }}) world.wait(2) eye()
        end)"#
    );
    assert_eq!(game(&[], &main).says(210), "0 1.5 10 0 1.5 3.75 true 0 1.5 10 0 1.5 10");
}

#[test]
fn the_right_stick_and_a_captured_mouse_turn_the_camera_and_up_is_away_from_it() {
    let main = format!(
        "{FOLLOW} input.capture_mouse() function draw() if input.down('up') then eye() say(space.direction()) end end"
    );
    for turning in ["1 right_stick=127,0\n11 up\n", "1 motion=125,0\n2 -\n11 up\n"] {
        let game = game(&[], &main).with("turn.replay", format!("dreamtick replay 2\n{turning}11 end"));
        let said = game.command("shot . --tick 11 --replay turn.replay -o x.png", 0);
        assert!(said.starts_with("-4.79\n1.5\n8.78\n0.47\n-0.88\n"), "{said}");
    }
}

#[test]
fn a_shadow_lies_on_what_is_beneath_and_a_billboard_stands_on_its_feet() {
    let main = r#"level.load("yard")
        world.spawn(Hero, { x = -3, y = 3, gravity = 0, image = "red", scale = 2 })
        world.spawn(Hero, { x = 3, y = 3, gravity = 0, image = "red", shadow = false })
        function draw()
          gfx.view({ eye = { 0, 20, 20 }, target = { 0, 0, 0 }, ortho = 16 })
          space.draw()
          for _, point in ipairs({ { -3, 1 }, { 3, 0 }, { -3, 4.9 }, { 3, 3.9 }, { 3, 4.3 } }) do
            local x, y = gfx.project(point[1], point[2], 0)
            print(math.floor(x), math.floor(y))
          end
        end"#;
    let game = game(&[block("dais", [-3.0, 0.0, 0.0], [3.0, 2.0, 3.0])], main);
    let (mut console, printed) = game.with("sprites/red.png", png(4, 4, |_, _| rgba(0xff0000))).play(1);
    let places: Vec<u32> = printed.split_whitespace().map(|word| word.parse().unwrap()).collect();
    let colors: Vec<u32> = places.chunks(2).map(|place| console.frame().pixel(place[0], place[1])).collect();
    let [shaded, bare, first, second, above] = colors[..] else { panic!("{printed}") };
    assert!((shaded & 255) * 3 < (bare & 255) * 2, "{shaded:06x} against {bare:06x}");
    assert!(first == 0xff0000 && second == 0xff0000 && above & 255 > 100, "{colors:x?}");
}

#[test]
fn bodies_out_of_view_are_not_drawn_and_a_draw_hook_takes_the_place_of_the_look() {
    let main = r#"local Thing = space.kind("thing", { model = "cube", margin = 1 })
        function Thing:draw() say(self.z) end
        for _, z in ipairs({ -5, 50, -20, 0 }) do world.spawn(Thing, { z = z }) end
        world.spawn(Thing, { x = 90 })
        function draw() gfx.view() space.draw() end"#;
    let (mut console, printed) = game(&[], main).play(1);
    assert_eq!(printed, "-20\n-5\n0\n");
    assert_eq!(console.frame().pixel(320, 240), 0);
}

#[test]
fn a_sound_fades_and_pans_with_its_place_and_a_loop_ends_with_its_body() {
    let main = r#"space.camera({ eye = { 0, 0, 0 }, target = { 0, 0, -1 } })
        local bee = world.spawn(space.kind("bee"), { z = -5 })
        bee:play("hum", { loop = true })
        local moves = { { 5, 0 }, { -5, 0 }, { 0, -25 }, { 0, -41 }, { 0, -5 } }
        function update()
          if not input.pressed("a") then return end
          local move = table.remove(moves, 1)
          if move then bee.x, bee.z = move[1], move[2] else bee:remove() end
        end"#;
    let mut console = game(&[], main).with("sounds/hum.wav", wav(48_000, &[10_000; 4800])).console();
    let mut hear = |input| {
        [input].into_iter().chain([Input::NONE; 12]).for_each(|input| console.tick(input).unwrap());
        console.samples()[100].map(|side| (f64::from(side) / 100.0).round() as i32)
    };
    assert_eq!(hear(Input::NONE), [100, 100]);
    let heard = [(); 6].map(|()| hear(Input::NONE.with(1, Button::A)));
    assert_eq!(heard, [[20, 100], [100, 20], [25, 25], [0, 0], [100, 100], [0, 0]]);
}

#[test]
fn the_outlines_show_what_is_only_solid() {
    let main = r#"level.load("yard") world.spawn(Hero)
        function draw() gfx.view(space.camera()) world.debug() end"#;
    let (mut console, _) = game(&[block("fence-solid", [3.0, 1.0, 0.0], [1.0; 3])], main).play(1);
    let frame = console.frame();
    let count = |is_wanted: fn([u8; 4]) -> bool| {
        (0..640 * 480).filter(|index| is_wanted(frame.pixel(index % 640, index / 640).to_be_bytes())).count()
    };
    assert!(count(|[_, red, _, blue]| blue > 240 && red < 99) > 200);
    assert!(count(|[_, red, green, _]| green > 240 && red < 99) > 200);
}
