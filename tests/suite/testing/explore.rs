//! The console plays by itself.

use crate::common::{Game, assert_has, csv_layer, png, tmx};

/// Random play would need about 9^9 tries.
const LOCK: &str = r#"local CODE, progress = { "up", "a", "a", "left", "y", "start", "down", "b", "up" }, 0
function update()
  for _, button in ipairs({ "up", "down", "left", "right", "a", "b", "x", "y", "start" }) do
    if input.pressed(button) then progress = button == CODE[progress + 1] and progress + 1 or 0 end
  end
  test.watch("progress", progress)
  test.watch("clock", sys.tick())
  test.never("opened", progress == #CODE)
end"#;

#[test]
fn explore_finds_a_fault_or_a_goal_and_shrinks_it() {
    let game = Game::new(LOCK);
    assert_has(&game.command("explore . --seconds 100 -o found.replay", 1), &["opened"]);
    assert_has(&game.command("shot . --tick 20 --replay found.replay -o x.png", 1), &["opened"]);
    game.command("explore . --seconds 100 --goal progress_>=_4 -o tests/goal.replay", 0);
    assert_has(&game.read("tests/goal.replay"), &["expect progress >= 4\n"]);
    game.command("test --update", 0);
    let kept = game.read("tests/goal.replay");
    assert_has(&game.command("explore . --seconds 100 --goal progress_>=_2 -o tests/goal.replay", 0), &["was a test"]);
    assert_eq!(game.read("tests/goal.replay.before-1"), kept);
    game.write("main.lua", "function update() test.watch('held', input.down('a')) end");
    game.write("opening.replay", "dreamtick replay 1\n3 a\n5 -\n40 end");
    assert_has(&game.command("explore . --from opening.replay --goal held_==_true -o on.replay", 0), &["by 41"]);
    assert_has(&game.read("on.replay"), &["3 a\n5 -\n41 a\n"]);
    assert_has(&game.command("explore . --seconds 1", 0), &["no fault was found"]);
    assert_has(&game.command("explore . --seconds 1 --goal hold_==_true", 1), &["did you mean \"held\""]);
}

#[test]
fn explore_finds_a_hole_that_is_planted_in_glimmerwoods_cave() {
    let game = Game::bundled("glimmerwood");
    let open_cells = r#"<properties><property name="open_cells" value="37,16 37,17 37,18 37,19"/></properties>"#;
    let layer = r#"name="ground" width="84" height="20">"#;
    game.edit("levels/cave/gallery.tmx", layer, &format!("{layer}{open_cells}"));
    game.edit("scenes.lua", "journey_from(1)", "journey_from(3)");
    assert_has(
        &game.command("explore . --seconds 200 -o hole.replay", 1),
        &["wick fell out of a level that has no pits"],
    );
}

/// The way from the top left to the bottom right winds across the whole cave five times.
fn winding_cave() -> Game {
    let is_wall = |x: u32, y: u32| {
        let gap = if y % 8 == 4 { 27..29 } else { 1..3 };
        x == 0 || x == 29 || y == 0 || y == 21 || y.is_multiple_of(4) && y < 20 && !gap.contains(&x)
    };
    let cells = (0..30 * 22).map(|cell| u32::from(is_wall(cell % 30, cell / 30)));
    let solid = r#"<tile id="0"><properties><property name="solid" type="bool" value="true"/></properties></tile>"#;
    let main = r#"local Hero = world.kind("hero", { shape = { radius = 5 }, terrain = "slide" })
function Hero:update()
  local right, down = input.direction()
  self.vx, self.vy = right * 2, down * 2
end
function init() level.load("cave") world.spawn(Hero, { x = 32, y = 32 }) end"#;
    Game::new(main)
        .with("levels/tiles.png", png(16, 16, |_, _| [90, 90, 90, 255]))
        .with("levels/cave.tmx", tmx((30, 22), 16, solid, &csv_layer(r#"name="rock""#, cells)))
}

#[test]
fn explore_finds_its_way_to_a_place_or_says_how_near_it_came() {
    let game = winding_cave();
    game.command("explore . --seconds 100 --goal hero.x_>=_440 --goal hero.y_>=_300 -o tests/cross.replay", 0);
    game.command("test --update", 0);
    let said = game.command("explore . --seconds 1 --goal hero.x_>=_900", 1);
    assert_has(&said, &["At the nearest, `hero.x` was ", "pixels away through the map"]);
}
