//! What the frozen cartridges decode to. `variants.cart` holds every variant of every stored type. It is kept in each
//! version, and its source lies beside the first.

use std::f64::consts::FRAC_PI_2;

use glam::{DVec2, IVec2, Vec2, Vec3};

use super::v2::{self, Sheets, cbor};
use super::{Bundle, Cartridge};
use crate::audio::Layout;
use crate::edition::Edition;
use crate::map::{Axis, Cell, CellFlags, Content, Fit, Object, Outline, Projection, RenderOrder};
use crate::value::{Properties, Value};
use crate::video::{Animation, Blend, ModelVertex, Playback, Rect, Slice, Style};

/// Version 1, version 2, and what the source builds to today.
fn cartridges() -> [Cartridge; 3] {
    ["1/variants/variants.cart", "2/variants.cart", "1/variants"]
        .map(|path| Cartridge::open(format!("tests/frozen/{path}")).unwrap())
}

fn levels(name: &str) -> [Bundle; 3] {
    cartridges().map(|cartridge| cartridge.bundle(cartridge.level_index(name).unwrap()).unwrap())
}

fn properties<const N: usize>(entries: [(&str, Value); N]) -> Properties {
    entries.into_iter().map(|(name, value)| (name.into(), value)).collect()
}

#[test]
fn each_has_its_own_version_and_edition() {
    assert_eq!(cartridges().map(|cartridge| cartridge.format_version()), [1, 2, 2]);
    assert_eq!(cartridges().map(|cartridge| cartridge.manifest().edition), [Edition::One, Edition::Two, Edition::One]);
}

#[test]
fn a_new_game_is_of_the_latest_edition() {
    assert_eq!(Cartridge::open("roms/starter").unwrap().manifest().edition, Edition::LATEST);
}

/// Down to each texel and sample, which the tests below only pick from.
#[test]
fn all_three_hold_the_same() {
    let [first, others @ ..] = cartridges().map(|cartridge| {
        let mut stored = vec![cbor::encode(&v2::Assets::store(cartridge.shared(), &mut Sheets::forgetful()))];
        stored.extend([0, 1].map(|level| {
            cbor::encode(&v2::Bundle::store(&cartridge.bundle(level).unwrap(), &mut Sheets::forgetful()))
        }));
        stored
    });
    assert!(others.iter().all(|other| *other == first));
}

#[test]
fn the_directory_is_decoded() {
    for cartridge in cartridges() {
        let manifest = cartridge.manifest();
        assert_eq!(
            [&manifest.title, &manifest.author, &manifest.id],
            ["Variants", "The Dreamtick project", "dreamtick.variants"]
        );
        assert_eq!(manifest.screen, (320, 240));
        assert_eq!(Vec::from_iter(cartridge.level_names()), ["grid", "maps"]);
        assert_eq!(Vec::from_iter(cartridge.music_names()), ["duet", "solo"]);
        let duet = cartridge.track("duet").unwrap();
        assert_eq!(duet.layout, Layout { rate: 8000, channels: 2, frames: 17_000, loop_start: 4000, loop_end: 16_800 });
        assert_eq!(duet.page_count(), 2);
    }
}

#[test]
fn images_are_decoded() {
    for cartridge in cartridges() {
        let image = |name| cartridge.shared().images.get(name).unwrap();
        for (name, format, side, bytes) in [
            ("four", "4-bit", 8, 41),
            ("eight", "8-bit", 8, 235),
            ("rgb565", "RGB565", 20, 800),
            ("argb1555", "ARGB1555", 20, 800),
            ("argb4444", "ARGB4444", 20, 800),
        ] {
            let texture = &image(name).frames[0];
            assert_eq!(
                (texture.format_name(), texture.size(), texture.video_bytes()),
                (format, IVec2::splat(side), bytes)
            );
        }
        assert_eq!(image("timed").durations, [70, 130]);
        let four = image("four");
        assert_eq!(four.animations["spin"], Animation::new(vec![(1, 200), (0, 200)], Playback::Loop));
        assert_eq!(four.animations["fall"], Animation::new(vec![(0, 150), (1, 150)], Playback::Once));
        let bare = Slice { from_frame: 0, bounds: Rect::new(0, 1, 2, 3), center: None, pivot: None };
        let boxed = Slice {
            from_frame: 0,
            bounds: Rect::new(1, 2, 6, 5),
            center: Some(Rect::new(1, 1, 3, 2)),
            pivot: Some(IVec2::new(4, -3)),
        };
        assert_eq!([&four.slices["bare"], &four.slices["box"]], [&[bare], &[boxed]]);
    }
}

#[test]
fn scripts_sounds_fonts_and_models_are_decoded() {
    for cartridge in cartridges() {
        let shared = cartridge.shared();
        assert_eq!(shared.scripts.get("main.lua").unwrap(), include_bytes!("../../tests/frozen/1/variants/main.lua"));

        let stereo = shared.sounds.get("stereo").unwrap();
        assert_eq!(stereo.layout, Layout { rate: 44_100, channels: 2, frames: 3000, loop_start: 441, loop_end: 2205 });
        assert_eq!(stereo.samples[..4], [-7000, -7000, -6867, -6800]);

        let font = shared.fonts.get("kerned").unwrap();
        assert_eq!(font.default_size, 11);
        assert_eq!(font.file(), include_bytes!("../../tests/frozen/1/variants/fonts/kerned.otf"));

        let [plain, textured] = &shared.models.get("pair").unwrap().parts[..] else { panic!("it has two parts") };
        let [plain, textured] = if plain.image.is_none() { [plain, textured] } else { [textured, plain] };
        assert_eq!(textured.image.as_ref().unwrap().frames[0].size(), IVec2::splat(2));
        assert_eq!(textured.triangles, [[0, 1, 2]]);
        let corner = ModelVertex { position: Vec3::X, normal: Vec3::Z, uv: Vec2::new(1.0, 0.75), color: 0xffffff };
        assert_eq!(textured.vertices[1], corner);
        assert_eq!((plain.vertices[2].position, plain.vertices[2].color), (Vec3::new(-1.5, 0.0, 0.25), 0xff0000));
    }
}

#[test]
fn areas_are_decoded() {
    for Bundle { assets, level } in levels("maps") {
        assert_eq!(Vec::from_iter(assets.scripts.names()), ["levels/maps/notes.lua"]);
        assert_eq!(Vec::from_iter(assets.images.names().chain(assets.sounds.names())), ["own", "own"]);
        assert_eq!(
            Vec::from_iter(level.areas.iter().map(|area| area.grid.projection)),
            [
                Projection::Orthogonal(RenderOrder { leftwards: false, upwards: false }),
                Projection::Orthogonal(RenderOrder { leftwards: true, upwards: false }),
                Projection::Orthogonal(RenderOrder { leftwards: false, upwards: true }),
                Projection::Isometric { rows: 2 },
                Projection::Staggered { axis: Axis::X, even: true },
                Projection::Staggered { axis: Axis::Y, even: false },
                Projection::Hexagonal { axis: Axis::X, even: false, side: 6 },
                Projection::Hexagonal { axis: Axis::Y, even: true, side: 4 },
            ]
        );
        let area = &level.areas[0];
        assert_eq!([&area.name, &area.class], ["a-plain", "meadow"]);
        assert_eq!(area.grid.cell, IVec2::new(16, 8));
        assert_eq!([area.cells, area.bounds], [Rect::new(0, 0, 3, 2), Rect::new(0, 0, 48, 16)]);
        assert_eq!(area.tile_reach, Rect { left: 0, top: -16, right: 16, bottom: 0 });
        assert_eq!([area.background, level.areas[1].background], [Some(0x203040), None]);
        assert_eq!(area.parallax_origin, DVec2::new(5.0, -6.0));
        assert_eq!(area.tilesets, [(1, 0), (5, 1), (9, 2)]);
        let wanted = properties([
            ("bool", Value::Bool(true)),
            ("integer", Value::Integer(-300)),
            ("float", Value::Float(0.25)),
            ("text", Value::text("héllo")),
            ("table", Value::record(properties([("inner", Value::Integer(2))]))),
        ]);
        assert_eq!(area.properties, wanted);
    }
}

#[test]
fn layers_and_cells_are_decoded() {
    for Bundle { level, .. } in levels("maps") {
        let [ground, sky, dressed, hidden, blended @ .., _] = &level.areas[0].layers[..] else { panic!("too few") };
        let cells = &ground.tiles().unwrap().cells;
        assert_eq!(
            Vec::from_iter(Rect::new(0, 0, 3, 2).points().map(|at| cells.get(at)).map(|cell| (cell.tile, cell.flags))),
            [
                (1, CellFlags::FLIP_X),
                (1, CellFlags::FLIP_Y),
                (1, CellFlags::TRANSPOSE),
                (2, CellFlags::SOLID),
                (3, CellFlags::empty()),
                (0, CellFlags::empty()),
            ]
        );
        assert_eq!(level.areas[6].layers[0].tiles().unwrap().cells.get(IVec2::ZERO).flags, CellFlags::TURN_120);
        assert!(matches!(sky.content, Content::Image(3, DVec2 { x: 66.0, y: 4.0 })));
        assert_eq!([sky.repeat, hidden.repeat], [[true, false], [false, true]]);
        assert_eq!([dressed.path(), dressed.class.clone()], ["outer/inner/dressed", "decor"]);
        assert_eq!([dressed.visible, dressed.front, hidden.visible, hidden.front], [true, true, false, false]);
        assert_eq!([dressed.offset, dressed.parallax], [DVec2::new(60.5, 3.0), DVec2::new(0.5, 0.75)]);
        assert_eq!(dressed.style, Style { alpha: 0.5, tint: 0xff8040, ..Style::default() });
        assert_eq!(dressed.properties, properties([("front", Value::Bool(true))]));
        let blends = Vec::from_iter(blended.iter().map(|layer| layer.style.blend));
        assert_eq!(blends, [Blend::Add, Blend::Subtract, Blend::Multiply, Blend::Screen]);
    }
    for Bundle { level, .. } in levels("grid") {
        let area = &level.areas[0];
        assert_eq!(area.world_position, IVec2::new(-40, 72));
        let [ground, art] = [0, 1].map(|layer| area.layers[layer].tiles().unwrap());
        assert_eq!([0, 1, 2].map(|x| ground.values.get(IVec2::new(x, 0)).tile), [0, 2, 1]);
        assert_eq!(ground.one_way_values, [2]);
        let loose = Vec::from_iter(art.loose.iter().map(|tile| (tile.at, tile.cell, tile.alpha)));
        assert_eq!(loose, [(IVec2::new(3, 1), Cell { tile: 2, flags: CellFlags::FLIP_Y }, 0.5)]);
    }
}

#[test]
fn objects_and_tilesets_are_decoded() {
    let points = |points: &[(f64, f64)]| points.iter().copied().map(DVec2::from).collect();
    for Bundle { level, .. } in levels("maps") {
        let objects = level.areas[0].layers[8].objects();
        let object = |id| objects.iter().find(|object| object.id == id).unwrap();
        let wanted = Object {
            id: 1,
            name: "crate".into(),
            class: "prop".into(),
            center: DVec2::new(7.0, 56.0),
            size: DVec2::new(12.0, 6.0),
            angle: FRAC_PI_2,
            outline: Outline::Box,
            visible: true,
            alpha: 1.0,
            properties: properties([("weight", Value::Integer(3))]),
            ..Object::default()
        };
        assert_eq!(*object(1), wanted);
        assert_eq!((&object(2).outline, object(2).visible), (&Outline::Ellipse, false));
        assert_eq!(object(3).outline, Outline::Point);
        assert_eq!(object(4).outline, Outline::Polygon(points(&[(60.0, 50.0), (70.0, 50.0), (60.0, 58.0)])));
        assert_eq!(object(5).outline, Outline::Polyline(points(&[(80.0, 50.0), (89.0, 57.0)])));
        assert_eq!((object(6).tile, object(6).alpha), (Some(Cell { tile: 4, flags: CellFlags::FLIP_X }), 0.75));

        let fits = [0, 1, 2].map(|index| level.tilesets[index].fit);
        let wanted = [(false, false), (true, false), (true, true)];
        assert_eq!(fits, wanted.map(|(to_cell, keep_aspect)| Fit { to_cell, keep_aspect, keep_size: false }));
        let plain = &level.tilesets[0];
        assert_eq!((plain.name.as_str(), plain.offset, plain.image.frames.len()), ("plain", IVec2::new(1, -2), 4));
        let wall = &plain.tiles[&1];
        assert_eq!((wall.class.as_str(), &wall.properties), ("wall", &properties([("cost", Value::Integer(7))])));
        assert_eq!([wall.shapes[0].center, wall.shapes[0].size], [DVec2::new(4.0, 4.0), DVec2::new(6.0, 4.0)]);
        assert_eq!(plain.tiles[&2].animation.as_ref().unwrap().steps(), [(2, 150), (3, 360)]);
    }
}
