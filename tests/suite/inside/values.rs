//! `eval`, and values by their contents in the log and in a traceback.

use crate::common::{Game, assert_has};

fn eval(game: &Game, expression: &str) -> String {
    let output = game.dreamtick("eval . --tick 3").arg(expression).output().unwrap();
    String::from_utf8([output.stdout, output.stderr].concat()).unwrap().trim().into()
}

#[test]
fn eval_reaches_globals_locals_and_entities() {
    let main = "local SPEED, bag = 2, require('bag') score = 0
      local Hero = world.kind('hero', { shape = { radius = 3 } })
      world.spawn(Hero, { name = 'Ada', vx = 1 })
      function update() score = score + SPEED + #bag() end";
    let game =
        Game::new(main).with("bag.lua", "local SPEED, items = 9, { 'rope' } return function() return items, SPEED end");
    for (expression, value) in [
        ("score, nil, -1", "9, nil, -1"),
        ("items", "{ \"rope\" }"),
        ("world.first('hero')", "<hero 1> { x = 3.0, y = 0.0, vx = 1.0, name = \"Ada\" }"),
        (
            "{ world.get(1), ['a b'] = update, [2.5] = 0/0 }",
            "{ <hero 1>, [2.5] = nan, [\"a b\"] = <function main.lua:4> }",
        ),
        ("local_of('bag.lua', 'SPEED') -- why not", "9"),
    ] {
        assert_eq!(eval(&game, expression), value);
    }
    assert_has(&eval(&game, "SPEED"), &["bag.lua and main.lua each have a SPEED", "local_of("]);
    assert_has(&eval(&game, "scor"), &["did you mean \"score\""]);
    assert_has(&eval(&game, "1 +"), &["in the expression: unexpected symbol"]);
    assert_has(&eval(&game, "('x'):rep(1e9)"), &["has passed a limit"]);
    assert!(eval(&game, "{ a = ('x'):rep(60), b = { c = ('y'):rep(60) } }").ends_with("y\" },\n}"));
}

#[test]
fn print_shows_contents_and_the_game_cannot_tell() {
    let main = "local ring = { 1, 2, x = { y = {} } } ring.self = ring
      print(ring, setmetatable({}, { __tostring = function() return 'own' end })) print(tostring({}))
      local long = {} for i = 1, 2000 do long[i] = i end
      print(long, { table.unpack(long, 1, 99) })";
    let said = Game::new(main).says(1);
    assert!(
        said.starts_with("{ 1, 2, self = { ... }, x = { y = {} } } own table: 0x00000002 { ... } { 1, 2, 3,"),
        "{said}"
    );
    assert!(said.ends_with("39, 40, ... }"), "{said}");
}

#[test]
fn a_traceback_shows_the_locals_of_each_call() {
    let main = "local function hit(foe, damage)
  local left = foe.hp - damage
  return left .. nil
end
function update() for round = 3, 9 do hit({ hp = 5 }, round) end end";
    assert_has(
        &Game::new(main).fault(),
        &["main.lua:3: in function 'hit'\n      foe = { hp = 5 }, damage = 3, left = 2\n", "\n      round = 3"],
    );
    assert_has(&Game::new("function update() local turns = 0 while true do turns = 1 end end").fault(), &["turns = 1"]);
}
