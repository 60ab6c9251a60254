//! `world`, as a game uses it.

use dreamtick::Input;

use crate::common::{Game, assert_has, csv_layer, tmx, wav};
use crate::drawing::{art, corner};

/// A room of 4x4 cells of 16 pixels, whose bottom row is solid.
fn room(objects: &str) -> String {
    let solid = r#"<tile id="0"><properties><property name="solid" type="bool" value="true"/></properties></tile>"#;
    tmx(
        (4, 4),
        16,
        solid,
        &(csv_layer(r#"name="ground""#, (0..16).map(|at| u32::from(at >= 12)))
            + "<objectgroup>"
            + objects
            + "</objectgroup>"),
    )
}

fn in_room(main: &str, objects: &str) -> Game {
    Game::new(main)
        .with("levels/room.tmx", room(objects))
        .with("levels/tiles.png", art(&["wwwwwwwwwwwwwwww"; 16].join(" ")))
}

#[test]
fn a_tick_has_a_fixed_order_and_ties_go_by_id() {
    let mut console = Game::new(
        "local K = world.kind('k', { shape = { radius = 1 }, ttl = 1 })
         for _, hook in ipairs({ 'spawn', 'update', 'collide', 'removed' }) do K[hook] = function(self) print(hook .. self.id) end end
         function K:listen(event) print(event.type .. event.button .. self.id) end
         function init() world.spawn(K) world.spawn(K) world.after(1, function() print('timer') end) end
         function update() print('update') end
         function draw() print('draw') end",
    )
    .console();
    console.tick("a".parse().unwrap()).unwrap();
    let wanted =
        "spawn1 spawn2 update timer presseda1 presseda2 update1 update2 collide1 collide2 removed1 removed2 draw ";
    assert_eq!(console.printed().replace('\n', " "), wanted);
}

#[test]
fn a_kind_extends_another() {
    let main = "local Base = world.kind('base', { vx = 2, mood = 'calm' })
        function Base:speak() return self.kind .. self.mood end
        local Sub = world.kind('sub', { extends = 'base', mood = 'wild' })
        function Sub:update() print(Base.speak(self), self.x, self:is(Base), world.count('base')) end
        Sub.vy = 3
        local e = world.spawn('sub', { x = 1 })
        function draw() print(e.y) e.update = function() print('own') end end";
    assert_eq!(Game::new(main).says(2), "subwild 1.0 true 1 3.0 own 6.0");
}

#[test]
fn hits_arrive_in_time_order_with_point_and_normal_and_stop_at_removal() {
    let main = "local Bullet = world.kind('bullet', { shape = { radius = 1 }, damage = 2, left = 2 })
        world.kind('rock', { shape = { w = 2, h = 8 }, health = 3 })
        function Bullet:collide(other, hit)
          print(other.id, other.health, hit.time, hit.x, hit.y, hit.nx, hit.ny)
          self.left = self.left - 1
          if self.left == 0 then self:remove() end
        end
        local gun = world.spawn('rock')
        for _, x in ipairs({ 770, 258, 514 }) do world.spawn('rock', { x = x }) end
        world.spawn('rock', { x = 99, group = 'ghosts' })
        world.spawn(Bullet, { vx = 1024, parent = gun, collides = 'default' })";
    assert_eq!(Game::new(main).says(1), "3 1 0.25 257.0 0.0 -1.0 0.0 4 1 0.5 513.0 0.0 -1.0 0.0");
}

#[test]
fn a_stale_reference_is_safe_even_after_its_slot_is_reused() {
    let main = "local K = world.kind('k', { gravity = 1 })
        function K:update() self:remove() self:remove() self.x = 7 world.spawn(K, { x = 50 }) print(self.x, self.y, self.gravity) end
        local old = world.spawn(K, { y = 3, name = 'old' })
        local child = world.spawn(world.kind('child'), { parent = old })
        function draw() print(old.alive, old.name, old.id, old:is(K), child.parent, world.get(1), world.first(K).x) old:hurt(1) end";
    assert_eq!(Game::new(main).says(1), "7 3.0 1.0 false old 1 true nil nil 50.0");
}

#[test]
fn pause_time_to_live_and_damage_count_ticks() {
    let main = "local K = world.kind('k', { vx = 1, ttl = 3, sounds = { removed = 'pop' } })
        function K:removed() print('gone', sys.tick(), self.x) end
        world.spawn(K, { pause = 2 })
        world.spawn(K, { ttl = 9, health = 2, shape = { radius = 1 } })
        world.spawn(world.kind('fire'), { damage = 1, shape = { radius = 9 } })";
    let (console, printed) = Game::new(main).with("sounds/pop.wav", wav(8000, &[1; 999])).play(5);
    assert_eq!((printed.as_str(), console.meters().voices.used), ("gone\t2\t2.0\ngone\t5\t3.0\n", 2));
}

#[test]
fn a_bad_field_is_an_error_at_the_authors_line() {
    for (line, wanted) in [
        ("e.x = 0/0", "k.x must be a number from"),
        ("e.vy = 'fast'", "k.vy must be a number"),
        ("e.shape = { radius = -1 }", "radius must be from 0.01"),
        ("e.shape = { raduis = 1 }", "did you mean \"radius\"?"),
        ("e.id = 4", "can only be read"),
        ("e.terrain = 'slid'", "did you mean \"slide\"?"),
        ("e.animation = 'run'", "no image yet"),
        ("e.update = 3", "is a hook"),
        ("e.remove()", "with a colon"),
        ("e.sounds = { removed = 'zz' } e:remove()", "k.sounds.removed: there is no sound"),
        ("e.sounds = 'zz' e:remove()", "k.sounds must be a table"),
        ("world.camera({ lag = 2 })", "from 0 to 1"),
        ("world.spawn('kk')", "did you mean \"k\"?"),
        ("world.spawn('k', { y = 1/0 })", "k.y must be"),
        ("world.kind('k', { extends = 'k' })", "cannot extend itself"),
        ("world.after(0, print)", "1 or more"),
        ("world.wait(1)", "world.run"),
        ("world.go('nowhere')", "no scene \"nowhere\""),
        ("world.warp(e, { level = 'moon' })", "no level \"moon\""),
    ] {
        assert_has(
            &Game::new(&format!("local e = world.spawn(world.kind('k'))\n{line}")).fault(),
            &["main.lua:2: ", wanted],
        );
    }
}

#[test]
fn each_response_to_terrain_is_reported() {
    let main = "local K = world.kind('k', { shape = { w = 4, h = 4 }, y = 42, vx = 2, vy = 8, collides = {} })
        function K:bump(hit) print(self.terrain, self.x, self.y, self.on_ground, hit.time, hit.ny, hit.layer, hit.row) end
        level.load('room')
        for _, response in ipairs({ 'slide', 'bounce', 'stop', 'pass', 'ignore' }) do world.spawn(K, { x = 8, terrain = response }) end";
    let wanted = ["slide 10.0 46.0 true", "bounce 10.0 42.0 false", "stop 9.0 46.0 true", "pass 10.0 50.0"];
    let (_, printed) = in_room(main, "").play(1);
    assert_eq!(printed.lines().count(), 4);
    for (line, wanted) in printed.replace('\t', " ").lines().zip(wanted) {
        assert!(line.starts_with(wanted) && line.ends_with("0.5 -1.0 ground 3"), "{line}");
    }
}

#[test]
fn queries_see_entities_cells_and_drawn_shapes() {
    let ramp = r#"<object id="5" x="32" y="48"><properties><property name="solid" type="bool" value="true"/></properties><polygon points="0,0 32,-32 32,0"/></object>"#;
    let main = "level.load('room')
        world.kind('a', { shape = { radius = 2 } })
        local near, far = world.spawn('a', { x = 16, y = 10 }), world.spawn('a', { x = 16, y = 30 })
        local down, ground, ramp = world.raycast(16, 0, 16, 64), world.raycast(16, 0, 16, 64, { entities = false }), world.raycast(48, 0, 48, 64)
        print(down.entity == near, math.floor(down.y + 0.5), ground.y, ground.ny, ramp.object, math.floor(ramp.y + 0.5), world.raycast(0, 0, 9, 0))
        print(#world.in_rect(0, 0, 20, 29), #world.in_circle(16, 20, 7.9), world.nearest(16, 12, { kind = 'a', ignore = near }) == far)";
    assert_eq!(in_room(main, ramp).says(1), "true 8 48.0 -1.0 5 32 nil 2 0 true");
}

#[test]
fn objects_become_entities_and_warps_lead_between_areas_and_levels() {
    let warp = |x: u32, to: &str| {
        format!(
            r#"<object id="9" name="door" class="warp" x="{x}" y="0" width="4" height="9"><properties>{to}<property name="to" value="door"/></properties></object>"#
        )
    };
    let start = r#"<object id="1" class="Hero" x="20" y="4"/><object id="2" class="coin" x="24" y="2" width="4" height="4"><properties><property name="worth" type="int" value="5"/></properties></object>"#;
    let main = "local Hero = world.kind('hero', { shape = { radius = 1 }, vx = 4, persistent = true, warps = true })
        function Hero:collide(other) if other.kind == 'coin' then print(other.worth) other:remove() end end
        world.kind('coin', { once = true })
        level.load('town', 'a')
        local last
        function draw()
          local place = table.concat({ level.name() }, '/')
          if place ~= last then print(place, world.count(Hero), world.count('coin'), world.first(Hero).x) end
          last = place
        end";
    let game = in_room(main, &warp(0, ""))
        .with("levels/town/tiles.png", art(&["wwwwwwwwwwwwwwww"; 16].join(" ")))
        .with("levels/town/a.tmx", room(&(warp(40, r#"<property name="area" value="b"/>"#) + start)))
        .with(
            "levels/town/b.tmx",
            room(
                &(warp(8, r#"<property name="area" value="a"/>"#)
                    + &warp(30, r#"<property name="level" value="room"/>"#).replace("\"9\" name=\"door\"", "\"10\"")
                    + r#"<object class="hero"/>"#),
            ),
        );
    assert_eq!(game.says(20), "5 town/a 1 0 24.0 town/b 1 0 10.0 room/room 1 0 2.0");
}

#[test]
fn entities_are_drawn_by_z_and_only_in_view() {
    let main = "local K = world.kind('k', { image = 's', y = 0 })
        world.spawn(K, { x = 1, z = 1, tint = 0xff0000 }) world.spawn(K, { x = 2, tint = 0x00ff00 }) world.spawn(K, { x = 3 })
        world.spawn(K, { x = -500, draw = error }) world.spawn(K, { x = 5, visible = false })
        function draw() world.draw() end";
    assert_eq!(corner(&Game::new(main).with("sprites/s.png", art("ww")), 1, (5, 1)), "rrww.");
}

#[test]
fn entities_pass_behind_and_in_front_of_tall_tiles() {
    let map = r#"<map width="1" height="3" tilewidth="1" tileheight="1"><tileset tilewidth="1" tileheight="3"><image source="tree.png"/></tileset>
        <layer><properties><property name="sorted" type="bool" value="true"/></properties><data encoding="csv">0,0,1</data></layer></map>"#;
    for (y, wanted) in [(2, "g g g ."), (3, "g r r r")] {
        let main = format!(
            "level.load('map') world.spawn(world.kind('k'), {{ image = 's', y = {y}, offset_y = -1 }}) function draw() level.draw() world.draw() end"
        );
        let game = Game::new(&main)
            .with("levels/map.tmx", map)
            .with("levels/tree.png", art("g g g"))
            .with("sprites/s.png", art("r r r"));
        assert_eq!(corner(&game, 1, (1, 4)), wanted);
    }
}

#[test]
fn an_animation_that_plays_once_ends_once() {
    let main = "local K = world.kind('k', { image = 's', animation = 'pop' })
        function K:animation_end(name) print(name, sys.tick(), self.frame) if sys.tick() < 6 then self:animate(name) end end
        world.spawn(K)";
    let settings = "[sprites.s]\nframe = 1\nanimations.pop = { frames = [1, 2], ticks = 2, mode = 'once' }";
    assert_eq!(
        Game::new(main).with("sprites/s.png", art("rg")).with("cart.toml", settings).says(20),
        "pop 5 2 pop 9 2"
    );
}

#[test]
fn the_camera_follows_within_the_area_and_a_shake_dies_away() {
    let main = "level.load('big')
        local e = world.spawn(world.kind('k'), { x = 100, y = 500, vx = 400 })
        print(world.camera({ follow = e }))
        function draw() print(world.camera()) if sys.tick() == 3 then world.shake(50, 1) end end";
    let said = Game::new(main).with("levels/big.tmx", tmx((100, 100), 10, "", "")).says(5);
    assert!(
        said.starts_with("0 260 180 260 360 260 360 260 ")
            && said.ends_with(" 360 260")
            && said.matches("360 260").count() == 3,
        "{said}"
    );
}

#[test]
fn scenes_own_their_entities_and_timers() {
    let main = "world.scene('play', {
          enter = function(_, word)
            local e = world.spawn(world.kind('k'))
            e:every(2, function() print(word, sys.tick()) end)
            world.run(function() world.wait(5) e:remove() world.wait(3) world.go('over') world.wait() print('never') end)
          end,
          leave = function() print('left') end })
        world.scene('over', { draw = function() print(world.scene(), sys.tick()) end })
        world.after(1, error):cancel()
        world.go('play', 'beat')";
    assert_eq!(Game::new(main).says(10), "beat 3 beat 5 left over 10");
}

#[test]
fn debug_outlines_shapes_and_contacts() {
    let main = "level.load('room') world.spawn(world.kind('k'), { shape = { w = 8, h = 8 }, x = 24, y = 44, vy = 1 }) function draw() world.debug() end";
    let mut console = in_room(main, "").console();
    console.tick(Input::NONE).unwrap();
    let frame = console.frame();
    assert_eq!(
        [(20, 42), (56, 48), (24, 38), (22, 44)].map(|(x, y)| frame.pixel(x, y)),
        [0x42ff63, 0x42a2ff, 0xff3031, 0]
    );
}

#[test]
fn a_lift_raises_a_stack_of_crates_in_any_order_of_spawning() {
    for (terrain, order) in [("ignore", "1, 2, 3"), ("ignore", "3, 2, 1"), ("slide", "1, 2, 3"), ("slide", "2, 3, 1")] {
        let main = format!(
            "local Crate = world.kind('crate', {{ shape = {{ w = 16, h = 16 }}, solid = true, gravity = 0.3 }})
             local stack = {{ {{ y = 100, vy = -1, gravity = 0, terrain = '{terrain}' }}, {{ y = 84 }}, {{ y = 68 }} }}
             for _, at in ipairs({{ {order} }}) do stack[at] = world.spawn(Crate, stack[at]) end
             world.after(31, function() print(('%.2f %.2f %.2f'):format(stack[1].y, stack[2].y, stack[3].y)) end)"
        );
        assert_eq!(Game::new(&main).says(31), "70.00 54.00 38.00", "{terrain}, {order}");
    }
}

#[test]
fn a_one_way_platform_that_is_set_higher_catches_what_falls() {
    let main = "local K = world.kind('k', { shape = { w = 8, h = 8 } })
        local hero, lift = world.spawn(K, { gravity = 0.3 }), world.spawn(K, { y = 30, one_way = true })
        function update() lift.y = lift.y - 1 end
        world.after(40, function() print(('%.2f'):format(lift.y + 1 - hero.y), hero.on_ground) end)";
    assert_has(&Game::new(main).says(40), &["8.00"]);
}

#[test]
fn a_shot_from_inside_a_wall_has_hit_it() {
    let main = "level.load('room')
        local shot = world.spawn(world.kind('k'), { shape = { radius = 2 }, x = 24, y = 52, vy = -8, terrain = 'stop' })
        function shot:bump() print('bump', self.vy) end";
    assert_eq!(in_room(main, "").says(3), "bump 0.0");
}

#[test]
fn an_error_in_a_coroutine_has_its_traceback() {
    let main = "local function inner(x) return x.y end\nworld.run(function()\n world.wait(2)\n inner(nil)\n end)";
    assert_has(&Game::new(main).fault(), &["main.lua:1: in function 'inner'", "main.lua:4: in the function"]);
}

#[test]
fn an_animation_shows_each_frame_for_its_time_wherever_it_is_started() {
    let settings = "[sprites.s]\nframe = 1\nanimations.pop = { frames = [1, 2], ticks = 2, mode = 'once' }";
    for start in [
        "e = world.spawn(K)",
        "world.after(1, function() e = world.spawn(K) end)",
        "world.spawn(world.kind('egg', { update = function(self) e = world.spawn(K) self:remove() end }))",
    ] {
        let main = format!(
            "local K = world.kind('k', {{ image = 's', animation = 'pop' }}) {start}
             function K:animation_end(name) self:animate(name) end
             function draw() print(e.frame) end"
        );
        let game = Game::new(&main).with("sprites/s.png", art("rg")).with("cart.toml", settings);
        assert_eq!(game.says(8), "1 1 2 2 1 1 2 2", "{start}");
    }
}

#[test]
fn a_frozen_world_stands_still_until_it_is_thawed_or_the_scene_changes() {
    let main = "local K = world.kind('k', { vx = 1 }) local e = world.spawn(K)
        world.scene('next', { enter = function() e = world.spawn(K, { x = 10 }) end })
        world.run(function() world.wait(2) world.freeze(true) world.wait(2) world.freeze(false)
            world.wait() world.freeze(true) world.go('next') end)
        function draw() print(math.floor(e.x)) end";
    assert_eq!(Game::new(main).says(7), "1 1 1 2 2 11 12");
}
