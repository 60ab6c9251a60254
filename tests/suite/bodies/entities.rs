//! Fields, hooks and queries.

use super::{block, game};
use crate::common::assert_has;

#[test]
fn hooks_groups_health_and_timers_are_as_in_the_plane() {
    let main = r#"level.load("yard")
        local Shot = space.kind("shot", { shape = { radius = 0.1 }, damage = 1, y = 1, vx = 500, terrain = "stop", ttl = 3 })
        function Shot:bump(hit) say("bump", hit.name, hit.x + 0.005, hit.nx) end
        function Hero:collide(other, hit) say(other.kind, self.health, hit.nx) end
        function Hero:removed() say("removed") end
        world.spawn(Hero, { x = 5, health = 2 }):after(2, function() world.spawn(Shot) end)
        world.spawn(Hero, { x = 3, health = 1, collides = "nothing" })
        world.spawn(Hero, { x = 30, health = 1 })
        world.spawn(Shot)
        world.after(9, function() say(world.count(Hero), world.count(Shot)) end)"#;
    let said = game(&[block("wall", [20.0, 1.0, 0.0], [0.01, 9.0, 9.0])], main).says(12);
    assert_eq!(said, "shot 1 1 bump wall 20 -1 shot 0 1 removed bump wall 20 -1 2 0");
}

#[test]
fn a_bad_field_is_an_error_at_its_line() {
    for (field, parts) in [
        ("z = 'up'", &["z must be a number"][..]),
        ("vz = 0/0", &["vz must be"]),
        ("step = -1", &["step must be a number from 0"]),
        ("angle = 1", &["yaw, pitch and roll"]),
        ("model = 'wurm'", &["\"wurm\"", "did you mean \"worm\""]),
        ("animation = 'curly'", &["\"curly\"", "curl"]),
        ("shape = { radius = 1, h = 1 }", &["whole height", "2 or more"]),
        ("shape = { w = 1, h = 1 }", &["a box w, h and d"]),
        ("shape = { raduis = 1 }", &["raduis", "radius"]),
        ("on_ground = true", &["on_ground"]),
        ("scroll = { 1 }", &["scroll"]),
    ] {
        let fault = game(&[], &format!("local hero = world.spawn(Hero, {{ model = 'worm' }})\nhero.{field}")).fault();
        assert_has(&fault, &["main.lua:2:"]);
        assert_has(&fault, parts);
    }
}

#[test]
fn what_a_body_touches_is_known_before_any_step_and_after_a_move() {
    let main = r#"level.load("yard")
        local hero = world.spawn(Hero)
        local function touches() say(hero.on_ground, hero.on_wall, hero.on_ceiling) end
        touches()
        hero.x = 3.5 touches()
        hero.y = 1 space.place("cube", 3, 4, 0) touches()"#;
    let said = game(&[block("wall", [5.0, 1.0, 0.0], [2.0, 9.0, 9.0])], main).says(1);
    assert_eq!(said, "true false false true true false false true true");
}

#[test]
fn rays_and_overlaps_find_bodies_where_they_are_now() {
    let main = r#"level.load("yard")
        local Ball = space.kind("ball", { shape = { radius = 1 }, y = 1 })
        for x = 1, 200 do world.spawn(Ball, { x = 4 * x }) end
        local hit = space.raycast(0, 1, 0, 900, 1, 0)
        say(hit.entity.id, hit.x + 0.005, hit.nx)
        world.get(200).x = 2
        say(space.raycast(0, 1, 0, 900, 1, 0).entity.id, space.raycast(2, 9, 0, 2, -9, 0, { entities = false }).name)
        world.get(2):remove()
        say(#space.in_sphere(8, 1, 0, 3.5), #space.in_sphere(8, 1, 0, 2.9), #space.in_box(400, 0, 0, 40, 1, 1))
        local nearest, distance = space.nearest(8, 1, 3, Ball)
        say(nearest.id, distance, #world.in_circle(0, 0, 999))"#;
    assert_eq!(game(&[], main).says(1), "1 3 -1 200 floor 2 0 11 1 5 0");
}

#[test]
fn a_body_turns_the_short_way_round_and_says_when_it_is_there() {
    let main = r#"local hero = world.spawn(Hero, { yaw = 3 })
        say(hero:turn_to(1, -1, 0.5), hero.yaw, hero:turn_to(1, -1, 0.5), hero.yaw)
        say(hero:forward())"#;
    assert_eq!(game(&[], main).says(1), "false 3.5 true 3.92 0.7 -0.71");
}

#[test]
fn an_animation_fades_from_the_last_and_tells_of_its_end() {
    let main = r#"local worm = world.spawn(space.kind("worm", { model = "worm", animation = "rise", animation_fade = 10 }))
        local function height() say((select(2, gfx.node("worm", "joint_0", worm:pose()))) + 0.005) end
        function worm:animation_end(name) say(name, sys.tick()) end
        script(function()
          world.wait(32) height()
          worm.animation = "rise" height()
          worm.animation_loop = false
          worm.animation = "curl" height()
          world.wait(6) height()
          world.wait(6) height()
        end)"#;
    assert_eq!(game(&[], main).says(200), "3 3 3 1.75 0 curl 92");
}
