//! Tiled's files.

use std::io::Write;
use std::path::Path;

use base64::prelude::{BASE64_STANDARD, Engine};

use crate::common::{Game, assert_has, csv_layer, read_png, tmx};
use crate::drawing::{art, corner};

/// Tiles 1 to 4 are one pixel each: red, green, blue and white.
fn game(main: &str, map: impl AsRef<[u8]>) -> Game {
    Game::new(&format!("level.load('map') function draw() level.draw() end {main}"))
        .with("levels/map.tmx", map)
        .with("levels/tiles.png", art("rgbw"))
}

fn zlib(bytes: &[u8]) -> String {
    let mut encoder = flate2::write::ZlibEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(bytes).unwrap();
    BASE64_STANDARD.encode(encoder.finish().unwrap())
}

/// Each case's README says what it is about. Its picture is Tiled's own.
#[test]
fn awkward_maps_draw_as_tiled_draws_them() {
    let cases: Vec<_> = std::fs::read_dir("tests/cases").unwrap().map(|entry| entry.unwrap().path()).collect();
    assert_eq!(cases.len(), 8);
    for case in cases {
        let (map, scratch) = (
            ["map.tmx", "map.tmj"].map(|name| case.join(name)).into_iter().find(|map| map.exists()).unwrap(),
            Game::new(""),
        );
        let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_dreamtick"));
        assert!(
            command
                .arg("map")
                .arg(map)
                .arg("-o")
                .arg(scratch.path("x.png"))
                .args(["--background", "848284"])
                .status()
                .unwrap()
                .success()
        );
        let ((width, got), (wanted_width, wanted)) =
            (read_png(&scratch.path("x.png")), read_png(&case.join("expected.png")));
        assert_eq!((width, got.len()), (wanted_width, wanted.len()), "{}", case.display());
        for (got, wanted) in got.into_iter().zip(wanted) {
            let wanted = if wanted[3] == 0 { [0x84, 0x82, 0x84, 255] } else { wanted };
            assert!(got.iter().zip(wanted).all(|(got, wanted)| got.abs_diff(wanted) <= 4), "{}", case.display());
        }
    }
}

#[test]
fn class_and_type_are_one_thing() {
    let game = Game::new(
        "level.load('map') print(level.object('a').class, level.object('b').class, level.tile_info(1).class, level.tile_info(2).class)",
    );
    for name in ["map.tmj", "t.tsx", "tiles.png"] {
        game.write(
            &format!("levels/{name}"),
            std::fs::read(Path::new("tests/cases/bom-json-class-and-type").join(name)).unwrap(),
        );
    }
    assert_eq!(game.says(1), "door door wall wall");
}

#[test]
fn every_encoding_and_way_of_saving_gives_the_same_map() {
    let raw: Vec<u8> = [1_u32, 2, 0, 4].iter().flat_map(|gid| gid.to_le_bytes()).collect();
    let mut gzip = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    gzip.write_all(&raw).unwrap();
    let zstd = ruzstd::encoding::compress_to_vec(&raw[..], ruzstd::encoding::CompressionLevel::Fastest);
    let base64 = |compression: &str, digits: String| {
        format!(r#"<data encoding="base64" compression="{compression}">{}{digits} </data>"#, "\n ")
    };
    let xml = [
        r#"<data encoding="csv">1,2,&#10;0,4</data>"#.into(),
        "<data encoding='CSV'>\r\n1, 2\r\n0, 4,\r\n</data>".into(),
        r#"<data><tile gid="1"/><tile gid="2"/><tile/><tile gid="4"/></data>"#.into(),
        base64("", BASE64_STANDARD.encode(&raw)),
        base64("zlib", zlib(&raw)),
        base64("gzip", BASE64_STANDARD.encode(gzip.finish().unwrap())),
        base64("zstd", BASE64_STANDARD.encode(zstd)),
    ];
    let mut maps: Vec<Vec<u8>> =
        xml.iter().map(|data| tmx((2, 2), 1, "", &format!("<layer>{data}</layer>")).into()).collect();
    let json = r#"{ "width": 2, "height": 2.0, "tilewidth": "1", "tileheight": 1, // typed by hand
        "tilesets": [{ "firstgid": 1, "tilewidth": 1, "tileheight": 1, "image": ".\\tiles.png" }],
        "layers": [{ "type": "tilelayer", "data": [1, 2, 0, 4], }] }"#;
    maps.extend([json.into(), format!("\u{feff}{json}").encode_utf16().flat_map(u16::to_le_bytes).collect()]);
    for map in maps {
        assert_eq!(corner(&game("", &map), 1, (2, 2)), "rg .w", "{}", String::from_utf8_lossy(&map));
    }
}

#[test]
fn a_name_in_the_wrong_case_is_found_with_a_warning() {
    let game = game("", tmx((1, 1), 1, "", &csv_layer("", [3])).replace("tiles.png", "..\\LEVELS\\Tiles.PNG"));
    assert_eq!(corner(&game, 1, (1, 1)), "b");
    assert_has(&game.command("info .", 0), &["warning: ./levels/map.tmx:2", "taken to mean ./levels/tiles.png"]);
}

#[test]
fn groups_parallax_repeats_and_animation_are_drawn() {
    let blink = r#"<tile id="0"><animation><frame tileid="0" duration="50"/><frame tileid="2" duration="50"/></animation></tile>"#;
    let layers = [
        r#"<imagelayer name="sky" repeatx="1" parallaxx="0" offsetx="-320"><image source="tiles.png"/></imagelayer>"#
            .into(),
        format!(
            r##"<group name="g" offsety="1" tintcolor="#00ff00">{}</group>"##,
            csv_layer(r#"name="a" offsetx="2""#, [4, 0])
        ),
        r#"<objectgroup><object class="hero"/></objectgroup>"#.into(),
        csv_layer(r#"name="top" offsety="2""#, [0, 1]),
        csv_layer(r#"name="hidden" visible="0""#, [4, 4]),
    ];
    let map = tmx((2, 1), 1, blink, &layers.concat());
    assert_eq!(corner(&game("", &map), 1, (6, 3)), "rgbwrg ..g... .r....");
    assert_eq!(corner(&game("function update() gfx.camera(1, 0) end", &map), 3, (6, 3)), "rgbwrg .g.... b.....");
    assert_eq!(
        corner(&game("function draw() level.draw_front() level.draw('g', 'hidden') end", &map), 1, (3, 3)),
        "ww. ..g .r."
    );
    let changed = "level.set_layer('g/a', { x = 0, tint = 0xff0000 }) level.set_layer('sky', { visible = false })";
    assert_eq!(corner(&game(changed, &map), 1, (3, 2)), "... r..");
}

#[test]
fn objects_have_typed_properties_from_their_tile_template_and_themselves() {
    let tile = r#"<tile id="1" type="chest"><properties><property name="a" value="tile"/><property name="b" value="tile"/></properties></tile>"#;
    let objects = r##"<objectgroup offsetx="100"><object id="7" template="t.tx" x="10" y="20" width="4" height="2"><properties>
        <property name="n" type="int" value="-3"/><property name="f" type="float" value="1"/><property name="on" type="bool" value="true"/>
        <property name="c" type="color" value="#ff102030"/><property name="text">a &amp; b</property>
        <property name="deep" type="class"><properties><property name="to" type="object" value="8"/></properties></property>
        </properties></object><object id="8" x="5" y="5" rotation="90"><polyline points="0,0 2,0"/></object></objectgroup>"##;
    let main = "local o = level.object(7) local p = o.properties
        print(o.class, o.name, o.tile, o.flip_x, o.x, o.y, p.a, p.b, p.n, p.f, p.on, p.c, p.text, p.deep.to)
        local line = level.object(8) print(line.shape, line.points[2].x, line.points[2].y)";
    let game = game(main, r#"<map width="1" height="1" tilewidth="1" tileheight="1"><tileset firstgid="11" source="t.tsx"/>"#.to_owned() + objects + "</map>")
        .with("levels/t.tsx", format!(r#"<tileset tilewidth="1" tileheight="1"><image source="tiles.png"/>{tile}</tileset>"#))
        .with("levels/t.tx", r#"{ "tileset": { "firstgid": 1, "source": "t.tsx" }, "object": { "gid": 2147483650, "name": "gold", "properties": { "b": "template" } } }"#);
    assert_eq!(
        game.says(1),
        "chest gold 12 true 110.0 18.0 tile template -3 1.0 true 1056816 a & b 8 polyline 105.0 7.0"
    );
}

#[test]
fn pixels_and_cells_convert_on_an_isometric_map() {
    let map = r#"<map orientation="isometric" width="4" height="3" tilewidth="64" tileheight="32"><objectgroup><object id="1" x="48" y="16"/></objectgroup></map>"#;
    let main = "print(level.area().w, level.area().h, level.object(1).x, level.object(1).y) print(level.to_pixel(1, 0)) print(level.to_cell(128, 32))";
    assert_eq!(game(main, map).says(1), "224 112 128.0 32.0 128.0 32.0 1 0");
}

#[test]
fn a_bad_map_is_refused_with_its_line() {
    let bomb =
        format!(r#"<layer><data encoding="base64" compression="zlib">{}</data></layer>"#, zlib(&vec![0; 1 << 22]));
    for (layers, wanted) in [
        (csv_layer("", [1, 2, 3]), "data for 3 cells, and its width and height make 4"),
        (r#"<layer><data encoding="csv">1;2;3;4</data></layer>"#.into(), "\"1;2;3;4\" is not a tile number"),
        (csv_layer(r#"opacity="0,5""#, [0; 4]), "opacity is \"0,5\""),
        (csv_layer(r#"width="32000" height="32000""#, [0]), "1024000000 cells"),
        (bomb, "more than the 4 cells"),
        ("<group>".repeat(99), "nested 64 deep"),
        ("<layer>".into(), "bad XML"),
        (r#"<objectgroup><object template="gone.tx"/></objectgroup>"#.into(), "\"gone.tx\" is missing"),
    ] {
        assert_has(&game("", tmx((2, 2), 1, "", &layers)).refusal(), &["map.tmx:3: ", wanted]);
    }
    let cycle = game("", tmx((2, 2), 1, "", r#"<objectgroup><object template="t.tx"/></objectgroup>"#));
    assert_has(
        &cycle.with("levels/t.tx", r#"<template><object template="t.tx"/></template>"#).refusal(),
        &["t.tx:1", "leads back to itself"],
    );
}

#[test]
fn a_missing_picture_is_an_error_only_if_it_is_used() {
    let map = |cell| tmx((1, 1), 1, "", &csv_layer("", [cell])).replace("tiles.png", "tiels.png");
    assert_has(&game("", map(2)).refusal(), &["map.tmx:2", "did you mean \"tiles.png\"?"]);
    assert_has(&game("", map(0)).command("info .", 0), &["warning", "tiels.png", "no cell uses this"]);
}

#[test]
fn a_map_of_4096_by_4096_solid_cells_of_31_tiles_fits_main_ram() {
    let row: Vec<u8> = (0..4096_u32).flat_map(|x| (1 + x % 31).to_le_bytes()).collect();
    let layer = format!(
        r#"<layer name="g"><data encoding="base64" compression="zlib">{}</data></layer>"#,
        zlib(&row.repeat(4096))
    );
    let game = game("", tmx((4096, 4096), 1, "", &layer))
        .with("levels/tiles.png", art(&"w".repeat(31)))
        .with("cart.toml", "levels.map.solid = ['g']");
    game.write("main.lua", "level.load('map') print(level.tile('g', 4095, 4095), level.solid(4095, 4095))");
    let (console, printed) = game.play(1);
    assert_eq!(printed, "4\ttrue\n");
    let for_the_map = console.meters().main_ram.used - Game::new("").play(1).0.meters().main_ram.used;
    assert!((12 << 20..13 << 20).contains(&for_the_map), "six bits a cell, and not {for_the_map} bytes");
}
