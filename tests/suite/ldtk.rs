//! LDtk's files.

use serde_json::json;

use crate::common::{Game, assert_has};
use crate::drawing::{art, corner};

/// Two worlds. The level of the first has cells of 2x2 pixels, and that of the second is in a file of its own.
fn game(main: &str) -> Game {
    let layer = |name: &str, kind: &str, more: serde_json::Value| {
        let mut layer = json!({ "__identifier": name, "__type": kind, "__cWid": 3, "__cHei": 1, "__gridSize": 2 });
        layer.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
        layer
    };
    let field = |name: &str, kind: &str, value| json!({ "__identifier": name, "__type": kind, "__value": value });
    let door = json!({ "__identifier": "Door", "iid": "d", "px": [4, 2], "__pivot": [0.5, 1], "width": 2, "height": 2, "fieldInstances": [
        field("to", "EntityRef", json!({ "entityIid": "e" })),
        field("hue", "Color", json!("#0000ff")),
        field("path", "Array<Point>", json!([{ "cx": 1, "cy": 0 }])),
    ]});
    let tiles = json!([{ "px": [0, 0], "src": [0, 0], "f": 1 }, { "px": [0, 0], "src": [2, 0] }, { "px": [3, 0], "src": [2, 0] }]);
    let first = json!({ "identifier": "A", "pxWid": 6, "pxHei": 3, "__bgColor": "#102030", "bgRelPath": "tiles.png",
        "__bgPos": { "topLeftPx": [0, 2], "scale": [2, 1], "cropRect": [0, 0, 2, 1] },
        "layerInstances": [
            layer("Things", "Entities", json!({ "entityInstances": [door] })),
            layer("Art", "Tiles", json!({ "__tilesetDefUid": 1, "gridTiles": tiles })),
            layer("Ground", "IntGrid", json!({ "layerDefUid": 2, "intGridCsv": [0, 2, 1] })),
    ]});
    let values = json!([{ "value": 1, "identifier": "walls", "color": "#ffffff" }, { "value": 2, "identifier": "water", "color": "#0000ff" }]);
    let project = json!({ "jsonVersion": "1.5.3",
        "defs": { "tilesets": [{ "uid": 1, "relPath": "tiles.png", "tileGridSize": 2 }], "layers": [{ "uid": 2, "intGridValues": values }] },
        "worlds": [
            { "identifier": "Up", "levels": [first] },
            { "identifier": "Down", "levels": [{ "identifier": "B", "externalRelPath": "world/B.ldtkl", "layerInstances": null }] },
    ]});
    let exit = json!({ "__identifier": "Exit", "iid": "e", "px": [9, 9] });
    let second = json!({ "identifier": "B", "pxWid": 8, "pxHei": 8, "layerInstances": [layer("Things", "Entities", json!({ "entityInstances": [exit] }))] });
    Game::new(&format!("level.load('world') function draw() level.draw() end {main}"))
        .with("levels/world.ldtk", project.to_string())
        .with("levels/world/B.ldtkl", second.to_string())
        .with("levels/tiles.png", art("rg.. rgr."))
}

#[test]
fn stacked_and_off_grid_tiles_colours_and_the_background_are_drawn() {
    assert_eq!(corner(&game(""), 1, (6, 3)), "grbbww rrbrww rrgg..");
}

#[test]
fn int_grids_give_values_and_solid_cells() {
    let main = "print(level.cell('Ground', 1, 0).value, level.solid(3, 1), level.solid(5, 1), level.area().background)";
    assert_eq!(game(main).says(1), "2 false true 1056816");
    assert_eq!(game(main).with("cart.toml", "levels.world.solid = ['water']").says(1), "2 true false 1056816");
}

#[test]
fn entities_and_their_fields_reach_across_worlds_and_files() {
    let main = "local door = level.objects()[1] local p = door.properties
        print(door.class, door.x, door.y, p.hue, p.path[1].x, p.to.area)
        level.enter(p.to.area) print(level.object(p.to.id).class)";
    assert_eq!(game(main).says(1), "Door 3.0 0.0 255 3.0 Down/B Exit");
}

#[test]
fn a_bad_project_is_refused_with_its_place() {
    assert_has(
        &game("").with("levels/world/B.ldtkl", "{\n\"pxWid\": \"wide\" }").refusal(),
        &["B.ldtkl:2", "expected u32"],
    );
    assert_has(&game("").with("levels/world.ldtk", "{}").refusal(), &["not an LDtk project"]);
}

/// One level of a linear world for each width. The first has an entity of 4x2 pixels whose tile is red and green.
fn linear(main: &str, mode: &str, widths: &[u32]) -> Game {
    let entity = json!({ "__identifier": "Chest", "defUid": 5, "width": 4, "height": 2, "__pivot": [1, 0], "px": [4, 0],
        "__tile": { "tilesetUid": 1, "x": 0, "y": 0, "w": 2, "h": 1 } });
    let layer = json!({ "__identifier": "Things", "__type": "Entities", "__gridSize": 2, "entityInstances": [entity] });
    let level = |width: &u32| json!({ "identifier": format!("L{width}"), "worldX": -1, "worldY": -1, "pxWid": width, "pxHei": 4, "layerInstances": [layer] });
    let project = json!({ "jsonVersion": "1.5.3", "worldLayout": "LinearHorizontal", "levels": widths.iter().map(level).collect::<Vec<_>>(),
        "defs": { "tilesets": [{ "uid": 1, "relPath": "tiles.png", "tileGridSize": 1 }], "entities": [{ "uid": 5, "tileRenderMode": mode }] } });
    Game::new(&format!("{main} level.load('world') function draw() level.draw() world.draw() end"))
        .with("levels/world.ldtk", project.to_string())
        .with("levels/tiles.png", art("rg"))
}

#[test]
fn an_entitys_tile_fills_its_box_as_its_definition_says() {
    let modes = [
        ("FitInside", "rrgg rrgg"),
        ("Stretch", "rrgg rrgg"),
        ("Repeat", "rgrg rgrg"),
        ("FullSizeCropped", "..rg ...."),
        ("FullSizeUncropped", "..rg ...."),
    ];
    for (mode, wanted) in modes {
        for main in ["", "world.kind('Chest')"] {
            assert_eq!(corner(&linear(main, mode, &[8]).in_edition_2(), 1, (4, 2)), wanted, "{mode} {main}");
        }
    }
    assert_eq!(corner(&linear("", "Repeat", &[8]), 1, (4, 1)), "....");
}

#[test]
fn a_linear_world_is_laid_out_and_its_exports_are_no_areas() {
    let main = "function init() for _, name in ipairs(level.areas()) do print(name, level.area(name).world_x) end end";
    let game = linear(main, "Stretch", &[8, 20, 4])
        .with("levels/world/tiled/0001_L8.tmx", crate::common::tmx((1, 1), 1, "", ""));
    assert_has(&game.warnings(), &["-1, -1", "LDtk exports"]);
    assert_eq!(game.in_edition_2().says(1), "L8 0 L20 8 L4 28");
}

#[test]
fn a_name_that_denies_being_solid_is_not() {
    for (name, is_solid) in [("no_collision", "false"), ("NonSolid", "false"), ("volcano_wall", "true")] {
        let game = game("print(level.solid(5, 1))");
        game.edit("levels/world.ldtk", "walls", name);
        assert_eq!(game.says(1), "true");
        assert_eq!(game.in_edition_2().says(1), is_solid);
    }
}
