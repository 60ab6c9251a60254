//! Replays, `explore` and `mend`, in space.

use super::{block, empty, game};
use crate::common::{Game, assert_has};

/// The gem is behind a wall, and the camera looks along x.
fn gem_hunt() -> Game {
    let main = r#"local SPEED, gems = 0.125, 0
        local Gem = space.kind("gem", { shape = { radius = 0.5 }, model = "cube", spin = 0.1 })
        function Gem:collide() gems = gems + 1 self:remove() end
        function Hero:spawn() space.camera({ follow = self, yaw = -math.pi / 2 }) end
        function Hero:update()
          local x, z = space.direction()
          self.vx, self.vz = x * SPEED, z * SPEED
        end
        function init() level.load("yard") end
        function update() test.watch("gems", gems) end
        function draw() gfx.view(space.camera()) space.draw() end"#;
    let wall = block("wall", [8.0, 2.0, 0.0], [1.0, 4.0, 16.0]);
    game(&[empty("hero", [0.0; 3]), empty("gem", [16.0, 1.0, 0.0]), wall], main)
        .with("cart.toml", "edition = 2\nscreen = [160, 120]")
}

fn kept_gem_hunt() -> Game {
    let game = gem_hunt().with(".play.replay", "dreamtick replay 1\n10 right\n90 up\n218 left\n298 -\n360 end");
    game.command("keep hunt --from .play.replay", 0);
    assert_has(&game.read("tests/hunt.replay"), &["expect gems"]);
    game
}

#[test]
fn a_replay_checks_the_third_dimension_and_a_snapshot_holds_it() {
    let game = kept_gem_hunt();
    game.command("test --heavy", 0);
    game.edit("main.lua", "spin = 0.1", "spin = 0.1, vz = 0.001");
    assert_has(&game.command("test", 1), &["state", "gem.z"]);
}

#[test]
fn mend_steers_a_slower_hero_to_a_gem_that_has_moved() {
    let game = kept_gem_hunt();
    game.edit("main.lua", "0.125", "0.1");
    game.edit("main.lua", "function Gem:collide()", "function Gem:spawn() self.x = 20 end function Gem:collide()");
    assert_has(&game.command("test --update", 1), &["outcome "]);
    assert_has(&game.command("mend --seconds 200", 0), &["1 mended"]);
    game.command("test --update", 0);
}

#[test]
fn explore_walks_round_a_wall_to_a_goal() {
    let game = gem_hunt();
    game.command("explore . --seconds 200 --goal gems_>=_1 -o tests/found.replay", 0);
    game.command("test --update", 0);
}

#[test]
fn mend_times_a_jump_to_a_lift_that_goes_straight_up() {
    let main = r#"local REST, gems = 60, 0
        local Gem = space.kind("gem", { shape = { radius = 0.5 }, terrain = "ignore" })
        function Gem:collide(other) if other:is(Hero) then gems = gems + 1 self:remove() end end
        local Lift = space.kind("lift", { solid = true })
        function Lift:update()
          local phase = (sys.tick() - REST) % 400
          self.vy = phase < 100 and 0.1 or phase < 200 and -0.1 or 0
          if sys.tick() < REST then self.vy = 0 end
        end
        function Hero:update()
          self.vx = input.direction() * 0.125
          if self.on_ground and input.pressed("a") then self.vy = 0.25 end
        end
        function init() level.load("yard") end
        function update() test.watch("gems", gems) end"#;
    let lift = block("lift", [6.0, -11.5, 0.0], [3.0, 24.0, 3.0]);
    let game = game(&[empty("hero", [0.0; 3]), empty("gem", [6.0, 12.0, 0.0]), lift], main)
        .with("cart.toml", "edition = 2\nscreen = [160, 120]")
        .with(".play.replay", "dreamtick replay 1\n20 right\n40 right a\n41 right\n68 -\n200 end");
    game.command("keep ride --from .play.replay", 0);
    assert_has(&game.read("tests/ride.replay"), &["expect gems"]);
    // It has now left before the hero can get there.
    game.edit("main.lua", "60, 0", "5, 0");
    assert_has(&game.command("test --update", 1), &["outcome "]);
    assert_has(&game.command("mend --seconds 200", 0), &["1 mended", "waits"]);
    game.command("test --update", 0);
}
