//! The file that editors read, against what the console has.

use std::collections::BTreeSet;

use crate::common::Game;

const DEFINITIONS: &str = include_str!("../../src/api/dreamtick.lua");

#[test]
fn the_definitions_list_exactly_the_functions_that_exist() {
    let lister = r#"
        local stock = " _G _VERSION assert collectgarbage coroutine error getmetatable ipairs load math next pairs pcall "
          .. "rawequal rawget rawlen rawset select setmetatable string table tonumber tostring type utf8 warn xpcall "
        for name, value in pairs(_G) do
          if stock:find(" " .. name .. " ") then
          elseif type(value) == "table" then for inner in pairs(value) do print(name .. "." .. inner) end
          else print(name) end
        end"#;
    let registered = Game::new(lister).in_edition_2().says(1);
    let defined = DEFINITIONS.lines().filter_map(|line| line.strip_prefix("function ")?.split('(').next());
    let (methods, functions): (BTreeSet<_>, BTreeSet<_>) = defined.partition(|name| name.contains(':'));
    assert_eq!(registered.split(' ').collect::<BTreeSet<_>>(), functions);
    let checks: String = methods.iter().map(|name| format!("print(type({}))", name.replace(':', "."))).collect();
    let spawns = "local Entity, Body = world.spawn(world.kind('e')), world.spawn(space.kind('b'))";
    let types = Game::new(&format!("{spawns} {checks}")).in_edition_2().says(1);
    assert_eq!(types, vec!["function"; methods.len()].join(" "));
}

/// The fields of a class and of those that it extends.
fn fields(class: &str) -> BTreeSet<&'static str> {
    let mut lines = DEFINITIONS.lines().skip_while(|line| line.split([' ', ':']).take(2).ne(["---@class", class]));
    let bases = lines.next().unwrap().split_once(": ").map_or("", |(_, bases)| bases).split_terminator(", ");
    let own = lines.map_while(|line| line.strip_prefix("---@field ")?.split(['?', ' ']).next());
    own.chain(bases.flat_map(fields)).collect()
}

#[test]
fn every_option_in_the_definitions_is_known_to_its_function() {
    for (class, call) in [
        ("SpriteOptions", "gfx.sprite, 's', 0, 0"),
        ("ShapeOptions", "gfx.rect, 0, 0, 1, 1, 0"),
        ("TextOptions", "gfx.text, '', 0, 0, 0"),
        ("NineSliceOptions", "gfx.nine_slice, 's', 0, 0, 9, 9"),
        ("TrianglesOptions", "gfx.triangles, {}"),
        ("ViewOptions", "gfx.view"),
        ("MeshOptions", "gfx.mesh, 'm', 0, 0, 0"),
        ("MeshOptions", "gfx.bounds, 'm'"),
        ("SkyOptions", "gfx.sky"),
        ("BillboardOptions", "gfx.billboard, 's', 0, 0, 0"),
        ("MakeModelOptions", "gfx.make_model, 'made', {}"),
        ("Emit3dOptions", "fx.emit_3d, 0, 0, 0"),
        ("LightOptions", "gfx.light, 0, 0, 9, 0"),
        ("EmitOptions", "fx.emit, 0, 0"),
        ("WeatherOptions", "fx.weather, 'rain'"),
        ("SoundOptions", "audio.set, 1"),
        ("EchoOptions", "audio.echo"),
        ("ReverbOptions", "audio.reverb"),
        ("ZoomOptions", "gfx.camera, 0, 0"),
        ("LineOptions", "gfx.polyline, {}, 0"),
        ("ShapeOptions", "gfx.polygon, {}, 0"),
        ("EllipseOptions", "gfx.ellipse, 0, 0, 1, 1, 0"),
        ("PathOptions", "level.path, 0, 0, 1, 1"),
        ("CameraOptions", "world.camera"),
        ("FilterOptions", "world.all"),
        ("WarpOptions", "world.warp, world.spawn(space.kind('e'))"),
        ("SpaceCameraOptions", "space.camera"),
        ("PlaceOptions", "space.place, 'm', 0, 0, 0"),
        ("PlacedSoundOptions", "space.play, 's', 0, 0, 0"),
    ] {
        let tries: String =
            fields(class).iter().map(|name| format!("print(pcall({call}, {{ {name} = print }}))")).collect();
        let game = Game::new(&format!("gfx.view() {tries}")).with("sprites/s.png", crate::drawing::art("r"));
        let (_, printed) = game.with("models/m.obj", "v 0 0 0\nf 1 1 1").in_edition_2().play(1);
        assert!(printed.lines().count() >= 3 && printed.lines().all(|line| line.contains("must be")), "{printed}");
    }
}
