//! What Tiled keeps outside a map: classes, enums, worlds and fonts.

use serde_json::json;

use crate::common::{Game, assert_has, csv_layer, tmx};
use crate::drawing::art;

fn project() -> String {
    let member = |name: &str, kind: &str, value| json!({ "name": name, "type": kind, "value": value });
    let typed = |name: &str, kind: &str, custom: &str, value| json!({ "name": name, "type": kind, "propertyType": custom, "value": value });
    json!({ "propertyTypes": [
        { "name": "bat", "type": "class", "useAs": ["object"], "members": [
            member("speed", "int", json!(3)), member("hue", "color", json!("#ff0000ff")),
            typed("mood", "int", "Mood", json!(1)), typed("stats", "class", "stats", json!({ "hp": 5 })),
        ]},
        { "name": "stats", "type": "class", "useAs": ["property"], "members": [
            member("hp", "int", json!(1)), member("reach", "float", json!(2)), typed("moods", "int", "Moods", json!(0)),
        ]},
        { "name": "wall", "type": "class", "useAs": ["tile", "layer", "map"], "members": [member("solid", "bool", json!(true))] },
        { "name": "Mood", "type": "enum", "storageType": "int", "values": ["calm", "cross"] },
        { "name": "Moods", "type": "enum", "storageType": "int", "values": ["calm", "cross", "shy"], "valuesAsFlags": true },
    ]})
    .to_string()
}

fn game(main: &str, map: String) -> Game {
    Game::new(&format!("level.load('a') {main}"))
        .with("levels/a.tmx", map)
        .with("levels/tiles.png", art("rg"))
        .with("my.tiled-project", project())
}

const SHOW_BAT: &str = "local bat = level.object(1).properties print(bat.speed, bat.hue, bat.mood) local stats = bat.stats or {} print(stats.hp, stats.reach, stats.moods)";

#[test]
fn an_object_has_the_defaults_of_its_class_under_its_tiles_and_its_own() {
    let with = |object: &str| {
        let tile =
            r#"<tile id="0" type="bat"><properties><property name="speed" type="int" value="4"/></properties></tile>"#;
        game(SHOW_BAT, tmx((1, 1), 1, tile, &format!("<objectgroup>{object}</objectgroup>")))
    };
    let plain = with(r#"<object id="1" type="bat"/>"#);
    assert_eq!(plain.says(1), "nil nil nil nil nil nil");
    assert_has(&plain.warnings(), &["my.tiled-project: in edition 1"]);
    assert_eq!(plain.in_edition_2().says(1), "3 255 cross 5 2.0");
    let own = r#"<object id="1" gid="1"><properties><property name="mood" type="int" propertytype="Mood" value="0"/></properties></object>"#;
    assert_eq!(with(own).in_edition_2().says(1), "4 255 calm 5 2.0");
}

#[test]
fn members_in_json_have_the_types_that_their_class_declares() {
    let stats =
        json!({ "name": "stats", "type": "class", "propertytype": "stats", "value": { "reach": 7, "moods": 5 } });
    let layer = json!({ "type": "objectgroup", "objects": [{ "id": 1, "type": "bat", "properties": [stats] }] });
    let map = json!({ "width": 1, "height": 1, "tilewidth": 1, "tileheight": 1, "layers": [layer] });
    assert_eq!(game(SHOW_BAT, map.to_string()).in_edition_2().says(1), "3 255 cross 1 7.0 calm,shy");
}

#[test]
fn a_class_counts_only_for_what_it_is_used_as() {
    let layers = csv_layer("", [1, 2]) + r#"<objectgroup><object id="1" type="wall"/></objectgroup>"#;
    let main = "print(level.solid(0, 0), level.solid(1, 0), level.object(1).properties.solid)";
    assert_eq!(
        game(main, tmx((2, 1), 1, r#"<tile id="0" type="wall"/>"#, &layers)).in_edition_2().says(1),
        "true false nil"
    );
}

#[test]
fn a_class_that_holds_itself_is_refused_but_not_in_edition_1() {
    let game = game("print(1)", tmx((1, 1), 1, "", ""));
    game.edit("my.tiled-project", r#""propertyType":"stats""#, r#""propertyType":"bat""#);
    assert_eq!(game.says(1), "1");
    assert_has(&game.in_edition_2().refusal(), &["my.tiled-project:1", "\"bat\" holds itself"]);
}

#[test]
fn a_world_places_maps_by_list_and_by_pattern() {
    let world = json!({
        "maps": [{ "fileName": "east.tmx", "x": 320, "y": -16 }],
        "patterns": [{ "regexp": r"cell_(-?\d+)_(\d+)\.tmx", "multiplierX": 100, "multiplierY": 10, "offsetX": 1 }],
    });
    let game = Game::new("level.load('land') for _, name in ipairs(level.areas()) do print(level.area(name).world_x, level.area(name).world_y) end")
        .with("levels/land/land.world", world.to_string());
    ["cell_-2_3", "east", "spare"]
        .into_iter()
        .for_each(|name| game.write(&format!("levels/land/{name}.tmx"), tmx((1, 1), 1, "", "")));
    assert_eq!(game.says(1), "0 0 0 0 0 0");
    assert_has(&game.warnings(), &["land.world: in edition 1"]);
    assert_eq!(game.in_edition_2().says(1), "-199 30 320 -16 0 0");
}

#[test]
fn a_text_object_looks_as_the_same_words_from_a_script() {
    for (attributes, call) in [
        ("", "10, 20, 0xff8000"),
        (
            r#"wrap="1" halign="center" pixelsize="32""#,
            "10, 20, 0xff8000, { width = 151, align = 'center', size = 32 }",
        ),
        (r#"halign="right" valign="bottom""#, "161, 44, 0xff8000, { align = 'right' }"),
    ] {
        let object = format!(
            r##"<object x="10" y="20" width="151" height="40"><text color="#ff8000" {attributes}>Mind the Жар</text></object>"##
        );
        let map = tmx((1, 1), 1, "", &format!("<objectgroup>{object}</objectgroup>"));
        let frame = |draw: &str| {
            game(&format!("function draw() {draw} end"), map.clone()).in_edition_2().play(1).0.frame().hash()
        };
        assert_eq!(frame("level.draw()"), frame(&format!("gfx.text('Mind the Жар', {call})")), "{attributes}");
    }
}
