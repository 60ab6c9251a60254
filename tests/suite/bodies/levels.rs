//! Levels that are models, and terrain that is placed from Lua.

use std::f64::consts::FRAC_1_SQRT_2;

use serde_json::json;

use super::{block, empty, game, with_extras, yard};
use crate::common::gltf::Gltf;
use crate::common::{Game, assert_has};

#[test]
fn a_node_that_is_named_for_a_kind_spawns_one_with_its_properties() {
    let turned =
        json!({ "name": "Coin.002", "translation": [3, 1, 0], "rotation": [0, -FRAC_1_SQRT_2, 0, FRAC_1_SQRT_2] });
    let nodes = [
        with_extras(empty("coin.001", [1.0, 2.0, 3.0]), json!({ "worth": 5, "lamp": 4, "tags": ["a", "b"] })),
        turned,
        with_extras(empty("Empty", [9.0, 0.0, 0.0]), json!({ "kind": "coin" })),
        empty("coins", [0.0; 3]),
    ];
    let main = r#"space.kind("coin", { worth = 1 }) level.load("yard")
        for _, coin in ipairs(world.all("coin")) do at(coin) say(coin.worth, coin.yaw, coin.object.name) end
        say(world.first("coin").lamp, world.first("coin").tags[2], level.object("coins").z)"#;
    assert_eq!(game(&nodes, main).says(1), "1 2 3 5 0 coin.001 3 1 0 1 1.57 Coin.002 9 0 0 1 0 Empty 4 b 0");
}

#[test]
fn a_mesh_can_be_only_seen_or_only_solid_and_its_children_follow_it() {
    let wall = |name: &str, x: f64| block(name, [x, 1.0, 0.0], [1.0, 2.0, 1.0]);
    let nodes = [
        wall("bush-seen.001", -3.0),
        wall("fence-solid", -1.0),
        with_extras(wall("mist", 1.0), json!({ "solid": 0 })),
        with_extras(json!({ "name": "decor", "children": [4] }), json!({ "solid": false })),
        wall("flag", 3.0),
    ];
    let main = r#"level.load("yard")
        for x = -3, 3, 2 do say(space.raycast(x, 9, 0, x, -9, 0).name) end
        function draw() gfx.view({ eye = { 0, 1, 20 }, target = { 0, 1, 0 }, ortho = 12 }) space.draw() end"#;
    let (mut console, printed) = game(&nodes, main).play(1);
    assert_eq!(printed, "floor\nfence-solid\nfloor\nfloor\n");
    let is_drawn = [200, 280, 360, 440].map(|x| console.frame().pixel(x, 240) != 0);
    assert_eq!(is_drawn, [true, false, true, true]);
}

#[test]
fn a_solid_kind_takes_its_nodes_mesh_along_and_carries_a_rider() {
    let nodes = [block("lift", [5.0, 1.0, 0.0], [4.0, 1.0, 4.0]), empty("hero", [5.0, 1.5, 1.0])];
    let main = r#"space.kind("lift", { solid = true, vy = 0.1, vx = 0.05 }) level.load("yard")
        script(function()
          world.wait(21)
          at(world.first("lift")) at(world.first(Hero)) say(world.first(Hero).on_ground)
          say(space.raycast(5, 1, 0, 5, -1, 0).name, world.first("lift").shape)
        end)"#;
    assert_eq!(game(&nodes, main).says(22), "6 3 0 6 3.5 1 true floor model");
}

#[test]
fn a_scaled_empty_is_a_box_that_triggers() {
    let zone = json!({ "name": "zone", "translation": [10, 1, 0], "scale": [1, 2, 3] });
    let main = r#"local Zone = space.kind("zone")
        function Zone:collide(other, hit) say(other.kind, hit.x + 0.005, hit.nx) self:remove() end
        level.load("yard")
        local shape = world.first(Zone).shape
        say(shape.w, shape.h, shape.d)
        world.spawn(Hero, { vx = 40 })"#;
    assert_eq!(game(&[zone], main).says(2), "2 4 6 hero 9 1");
}

#[test]
fn a_warp_takes_a_body_to_a_node_of_another_level() {
    let door = json!({ "name": "warp", "translation": [4, 1, 0], "extras": { "level": "cave", "to": "door" } });
    let main = r#"level.load("yard")
        local hero = world.spawn(Hero, { warps = true, persistent = true, vx = 0.5 })
        function update() if level.name() == "cave" and hero.vx > 0 then hero.vx = 0 at(hero) say(hero.yaw) end end"#;
    let arrival =
        json!({ "name": "door", "translation": [7, 0, 8], "rotation": [0, -FRAC_1_SQRT_2, 0, FRAC_1_SQRT_2] });
    assert_eq!(game(&[door], main).with("levels/cave.glb", yard(&[arrival])).says(20), "7 0 8 1.57");
}

#[test]
fn a_level_is_put_together_from_pieces_until_the_scene_changes() {
    let main = r#"local function height(x) local hit = space.raycast(x, 50, 0, x, -50, 0) say(hit and hit.y + 0.005 or "none") end
        for x = 0, 200, 2 do space.place("cube", x, x / 8, 0) end
        space.place("cube", 0, 9, 0, { solid = false })
        space.place("cube", -9, 0, 0, { scale_y = 3, visible = false })
        height(0) height(200) height(-9)
        local hero = world.spawn(Hero, { y = 1, vx = 0.25 })
        function Hero:update() self.vx = 0.25 end
        world.scene("next", { enter = function() height(0) end })
        script(function() world.wait(65) at(hero) world.go("next") end)"#;
    assert_eq!(game(&[], main).says(70), "1 26 3 16 3 0 none");
}

#[test]
fn a_flaw_in_a_level_names_its_node() {
    let with = |extras| game(&[with_extras(empty("hero.001", [0.0; 3]), extras)], "level.load('yard')");
    assert_has(&with(json!({ "solid": "maybe" })).refusal(), &["levels/yard.glb", "\"hero.001\"", "true or false"]);
    assert_has(&with(json!({ "gravity": "much" })).fault(), &["hero.001", "gravity", "number"]);
    let flat = game(&[empty("bat", [0.0; 3])], "world.kind('bat') level.load('yard')");
    assert_has(&flat.fault(), &["\"bat\" is flat", "space.kind"]);
}

#[test]
fn a_level_is_a_bundle_with_assets_of_its_own() {
    let own = Gltf::of_cubes(json!([{ "mesh": 0 }, { "mesh": 0 }])).glb();
    let main = r#"level.load("keep") say(level.name()) say(gfx.model("cube").triangles)
        level.enter("vault") say(space.raycast(0, 9, 0, 0, -9, 0).y)
        level.load("yard") say(gfx.model("cube").triangles)"#;
    let game = game(&[], main)
        .with("levels/keep/hall.glb", yard(&[]))
        .with("levels/keep/vault.glb", yard(&[block("dais", [0.0; 3], [4.0; 3])]))
        .with("levels/keep/models/cube.glb", own);
    assert_eq!(game.says(1), "keep hall 24 2 12");
    game.command("build . -o .home/game.cart", 0);
    assert_has(&game.command("info .home/game.cart", 0), &["keep", "vault"]);
}

#[test]
fn a_game_of_edition_1_has_no_space_and_keeps_those_names() {
    let main = r#"local hero = world.spawn(world.kind("hero", { model = 7, step = "x", yaw = {} }))
        print(space, hero.model, hero.step, hero.vz, hero.turn_to)"#;
    let game = Game::new(main).with("levels/yard.glb", yard(&[]));
    assert_eq!(game.says(1), "nil 7 x nil nil");
    assert_has(&game.warnings(), &["yard.glb", "edition"]);
}
