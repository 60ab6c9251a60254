//! A game with many of everything that a function might search or copy. Its seed is the index of the call to make.

use std::ops::Range;

use serde_json::json;

use super::calls::Call;
use crate::common::gltf::{Gltf, hills, worm};
use crate::common::{Game, csv_layer, png, rgba, tmx, wav};

const FONT: &[u8] = include_bytes!("../fonts/kerned.otf");
const MANY: Range<u32> = 0..200;

/// Of the hall, in cells, and of a cell, in pixels.
const HALL_SIDE: u32 = 64;
const CELL_SIDE: u32 = 4;

pub fn with_calls(calls: &[Call]) -> Game {
    let game = Game::new(include_str!("main.lua"));
    game.write("cart.toml", settings());
    game.write("setups.lua", include_str!("setups.lua"));
    game.write("broken.lua", format!("{} error()", " ".repeat(100_000)));
    for (index, call) in calls.iter().enumerate() {
        game.write(&format!("calls/{index}.lua"), call.script());
    }
    add_assets(&game);
    add_levels(&game);
    game
}

fn many(make: impl Fn(u32) -> String) -> String {
    MANY.map(make).collect()
}

fn square(side: u32) -> Vec<u8> {
    png(side, side, |x, y| rgba((x + y) % 8 * 0x202020))
}

fn settings() -> String {
    let frames = "1, 2, ".repeat(500);
    let slices = many(|index| format!("slices.slice_{index} = {{ rect = [0, 0, 2, 2] }}\n"));
    format!(
        "edition = 2\n[sprites.sheet]\nframe = [4, 4]\nanimations.long = {{ frames = [{frames}], ticks = 5 }}\n{slices}"
    )
}

fn add_assets(game: &Game) {
    game.write("sprites/sheet.png", square(64));
    game.write("fonts/kerned.otf", FONT);
    game.write("data/rows.csv", format!("a,b\n{}", many(|index| format!("{index},word{index}\n"))));
    game.write("data/long.txt", "a".repeat(100_000));
    game.write("music/theme.wav", wav(8000, &[0; 8000]));
    for index in MANY {
        game.write(&format!("sprites/enemies/walk_{index}.png"), square(1));
        game.write(&format!("sounds/step_{index}.wav"), wav(8000, &[0; 100]));
    }
    let rim = many(|index| format!("v {} {} {}\n", index % 7, index % 5, index % 3));
    let faces = many(|index| format!("f 1 {} {}\n", index + 2, (index + 1) % MANY.end + 2));
    game.write("models/fan.obj", format!("v -9 -9 -9\n{rim}{faces}"));
    game.write("models/worm.gltf", worm(MANY.end, 100, 3).text());
}

fn add_levels(game: &Game) {
    let room = tmx((1, 1), CELL_SIDE, "", &csv_layer(r#"name="floor""#, [1]));
    game.write("levels/closet/room.tmx", &room);
    game.write("levels/closet/tiles.png", square(CELL_SIDE));
    game.write("levels/closet/fonts/own.otf", FONT);
    game.write("levels/closet/sounds/own.wav", wav(8000, &[0; 20_000]));
    game.write("levels/closet/sprites/own.png", square(256));

    game.write("levels/downs.glb", hills(40, 40.0).glb());
    let node = |index| json!({ "name": format!("body.{index}"), "mesh": 0, "extras": { "worth": index } });
    game.write("levels/heap.glb", Gltf::of_cubes(MANY.map(node).collect()).glb());

    game.write("levels/castle/hall.tmx", hall());
    game.write("levels/castle/tiles.png", square(CELL_SIDE));
    for index in 0..100 {
        game.write(&format!("levels/castle/room_{index}.tmx"), &room);
    }
}

/// Walls like a chessboard, which has the most edges, and many layers, objects, points and properties.
fn hall() -> String {
    let cells = 0..HALL_SIDE * HALL_SIDE;
    let chessboard = cells.clone().map(|cell| (cell + cell / HALL_SIDE) % 2);
    let walls = csv_layer(r#"name="walls""#, chessboard);
    let floor = |index| csv_layer(&format!(r#"name="floor_{index}""#), cells.clone().map(|_| 0));
    let floors: String = (0..100).map(floor).collect();

    let properties = many(|index| format!(r#"<property name="note_{index}" value="text"/>"#));
    let boxes = many(|index| format!(r#"<object id="{}" gid="1" x="{index}" y="9" width="4" height="4"/>"#, index + 2));
    let points = many(|index| format!("{index},{} ", index % 2));
    let outline = format!(r#"<object id="1" name="outline"><polyline points="{}"/></object>"#, points.trim_end());
    let sorted = r#"<properties><property name="sorted" type="bool" value="true"/></properties>"#;
    let objects = format!(r#"<objectgroup name="things">{sorted}{outline}{boxes}</objectgroup>"#);

    let solid = r#"<property name="solid" type="bool" value="true"/>"#;
    let tile = format!(r#"<tile id="0"><properties>{solid}</properties></tile>"#);
    let layers =
        format!(r#"<properties>{properties}</properties><group name="floors">{floors}</group>{walls}{objects}"#);
    tmx((HALL_SIDE, HALL_SIDE), CELL_SIDE, &tile, &layers)
}
