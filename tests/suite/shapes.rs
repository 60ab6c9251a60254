//! Objects and entities collide in the shapes that a map gives them.

use crate::common::{Game, assert_has, png, rgba, tmx};

/// Tile 1 is 32 pixels a side, and collides in a trunk at its bottom left.
fn game(main: &str, objects: &str) -> Game {
    let trunk = r#"<tile id="0"><objectgroup><object x="4" y="20" width="8" height="12"/></objectgroup></tile>"#;
    let helpers = "world.kind('thing') level.load('a')
        local function from_left(y) local hit = world.raycast(-500, y, 500, y) print(hit and hit.x or 'none') end
        local function at(x, y) print(#world.in_circle(x, y, 0.5)) end ";
    Game::new(&format!("{helpers}{main}"))
        .with("levels/a.tmx", tmx((9, 9), 32, trunk, &format!("<objectgroup>{objects}</objectgroup>")))
        .with("levels/tiles.png", png(32, 32, |_, _| rgba(0xff00)))
}

#[test]
fn a_tile_object_collides_in_its_tiles_shapes_however_it_is_placed() {
    let says = |attributes: &str, main| {
        game(main, &format!(r#"<object id="1" x="100" y="100" {attributes}/>"#)).in_edition_2().says(1)
    };
    assert_eq!(says(r#"gid="1""#, "from_left(80) from_left(95)"), "none 104.0");
    assert_eq!(says(r#"gid="2147483649""#, "from_left(95)"), "120.0");
    assert_eq!(says(r#"gid="1" width="64" height="64""#, "from_left(70) from_left(80)"), "none 108.0");
    assert_eq!(says(r#"gid="1" rotation="90""#, "at(106, 102) from_left(102) from_left(114)"), "0 none none");
    let entity = "at(124, 95) at(108, 95) print(world.first('thing').shape.w)";
    assert_eq!(says(r#"gid="2147483649" type="thing""#, entity), "1 0 8.0");

    let old = game("from_left(95)", r#"<object id="1" gid="1" x="100" y="100"/>"#);
    assert_eq!(old.says(1), "none");
    assert_has(&old.warnings(), &["a.tmx: in edition 1, a tile object"]);
}

#[test]
fn an_entity_has_the_outline_of_its_object() {
    let concave = r#"<object id="1" type="thing"><polygon points="0,0 60,0 60,60 30,10 0,60"/></object>"#;
    let main = "at(5, 30) at(30, 40) local thing = world.first('thing') thing.shape = thing.shape thing.flip_y = true at(30, 55) at(30, 20)";
    assert_eq!(game(main, concave).says(1), "1 1 1 1");
    assert_eq!(game(main, concave).in_edition_2().says(1), "1 0 1 0");
    let ellipse = r#"<object id="1" type="thing" width="100" height="10"><ellipse/></object>"#;
    assert_eq!(game("at(10, 5) at(2, 0)", ellipse).in_edition_2().says(1), "1 0");
}

#[test]
fn a_script_can_give_a_polygon() {
    let with = |shape: &str| {
        game(&format!("world.spawn('thing', {{ x = 50, y = 0, shape = {shape} }}) at(52, 2) at(58, 8)"), "")
    };
    assert_eq!(with("{ points = { 0, 0, 10, 0, 0, 10 } }").says(1), "1 0");
    assert_has(&with("{ points = { 0, 0, 10 } }").fault(), &["x and y of 2 to 32 corners"]);
    assert_has(&with("{ points = { 0, 0, 10, 0 / 0 } }").fault(), &["points[4]"]);
    assert_has(&with("{ points = { 1, 1, 1, 1, 1, 1 } }").fault(), &["enclose nothing"]);
}

#[test]
fn an_isometric_tilesets_shapes_lie_on_the_diamond_at_the_foot_of_the_tile() {
    let map = r#"<map orientation="isometric" width="1" height="1" tilewidth="32" tileheight="16">
        <tileset firstgid="1" tilewidth="32" tileheight="32"><grid orientation="isometric" width="32" height="16"/>
        <image source="tiles.png"/><tile id="0"><objectgroup><object width="16" height="16"/></objectgroup></tile></tileset>
        <layer><data encoding="csv">1</data></layer></map>"#;
    let game = game("from_left(-8) from_left(4) from_left(12)", "").with("levels/a.tmx", map);
    assert_eq!(game.says(1), "0.0 none none");
    let rounded: Vec<String> = game
        .in_edition_2()
        .says(1)
        .split(' ')
        .map(|x| x.parse().map_or(x.into(), |x: f64| format!("{x:.2}")))
        .collect();
    assert_eq!(rounded, ["none", "8.00", "8.00"]);
}
