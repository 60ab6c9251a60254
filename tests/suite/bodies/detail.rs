//! What is drawn only near the eye, or only far from it.

use serde_json::{Value, json};

use super::{block, empty, game, with_extras};
use crate::common::assert_has;

const RED: u32 = 0xff0000;
const WHITE: u32 = 0xffffff;

/// The colour of a point that is 200 above the origin, from each of some distances in front of it.
fn colors_from(nodes: &[Value], setup: &str, distances: &[f64]) -> Vec<u32> {
    let color_from = |distance: &f64| {
        let main = format!(
            "level.load('yard') {setup}
            function draw()
              gfx.view({{ eye = {{ 0, 200, {distance} }}, target = {{ 0, 200, 0 }}, ambient = 0xffffff }})
              space.draw()
            end"
        );
        game(nodes, &main).play(1).0.frame().pixel(320, 240)
    };
    distances.iter().map(color_from).collect()
}

#[test]
fn of_two_bodies_whose_ranges_meet_exactly_one_is_drawn() {
    let setup = r#"local Rock = space.kind("rock", { model = "cube", y = 200 })
        world.spawn(Rock, { visible_within = 20 })
        world.spawn(Rock, { visible_beyond = 20, visible_within = 40, tint = 0xff0000, scale = 2 })"#;
    assert_eq!(colors_from(&[], setup, &[5.0, 19.999, 20.0, 39.0, 40.0]), [WHITE, WHITE, RED, RED, 0]);
}

#[test]
fn a_placed_model_has_a_range() {
    let setup = "space.place('cube', 0, 200, 0, { visible_beyond = 10, visible_within = 20 })";
    assert_eq!(colors_from(&[], setup, &[9.0, 10.0, 19.0, 20.0]), [0, WHITE, WHITE, 0]);
}

#[test]
fn a_mesh_goes_by_the_origin_of_the_node_that_has_the_range() {
    let child = block("crown", [0.0, 0.0, -30.0], [4.0; 3]);
    let mut parent = with_extras(empty("tree", [0.0, 200.0, 0.0]), json!({ "visible_within": 20 }));
    parent["children"] = json!([0]);
    assert_eq!(colors_from(&[child, parent], "", &[19.0, 20.0]), [WHITE, 0]);
}

#[test]
fn a_child_with_either_property_has_a_range_of_its_own() {
    let far = with_extras(block("far", [0.0; 3], [4.0; 3]), json!({ "visible_beyond": 40 }));
    let mut near = with_extras(block("near", [0.0, 200.0, 0.0], [2.0; 3]), json!({ "visible_within": 20 }));
    near["children"] = json!([0]);
    assert_eq!(colors_from(&[far, near], "", &[19.0, 30.0, 150.0]), [WHITE, 0, WHITE]);
}

#[test]
fn a_mesh_that_goes_with_a_body_keeps_its_range() {
    let child = with_extras(block("trim", [0.0; 3], [4.0; 3]), json!({ "visible_within": 20 }));
    let mut parent = empty("cart", [70.0, 0.0, 0.0]);
    parent["children"] = json!([0]);
    let setup =
        "local Cart = space.kind('cart') level.load('yard') local cart = world.first(Cart) cart.x, cart.y = 0, 200";
    assert_eq!(colors_from(&[child, parent], setup, &[19.0, 20.0]), [WHITE, 0]);
}

#[test]
fn what_is_out_of_range_still_collides_and_has_no_hook_or_shadow() {
    let main = r#"level.load("yard")
        local hero = world.spawn(Hero, { y = 3, shadow = 3, visible_within = 5 })
        function Hero:draw() say("drawn") end
        function draw() gfx.view({ eye = { 0, 20, 20 }, target = { 0, 2, 0 }, ambient = 0xffffff }) space.draw() end
        script(function() world.wait(30) say(hero.y + 0.005, hero.visible_within, hero.visible_beyond == nil) end)"#;
    let dais = with_extras(block("dais", [0.0; 3], [4.0; 3]), json!({ "visible_within": 5 }));
    let (mut console, printed) = game(&[dais], main).play(40);
    assert_eq!(printed, "2\n5\ntrue\n");
    assert_eq!(console.frame().pixel(320, 240), WHITE);
}

#[test]
fn a_range_that_is_no_distance_is_an_error() {
    for flaw in [json!(-1), json!("far"), json!([0, 40])] {
        let node = with_extras(empty("tree.004", [0.0; 3]), json!({ "visible_beyond": flaw }));
        assert_has(&game(&[node], "").refusal(), &["levels/yard.glb", "\"tree.004\"", "visible_beyond", "from 0 up"]);
    }
    let placed = game(&[], "space.place('cube', 0, 0, 0, { visible_within = -1 })");
    assert_has(&placed.fault(), &["main.lua:1", "visible_within", "from 0 up"]);
    let spawned = game(&[], "world.spawn(Hero, { visible_within = -1 })");
    assert_has(&spawned.fault(), &["main.lua:1", "visible_within", "from 0 to"]);
}
