//! The `.cart` file, bundles and `cart.toml`.

use std::fs;

use dreamtick::{Cartridge, Console, Input};

use crate::common::{Game, assert_has, csv_layer, png, tmx, wav};
use crate::drawing::{art, corner};

fn two_levels(main: &str) -> Game {
    let map = tmx((1, 1), 1, "", &csv_layer(r#"name="ground""#, [1]));
    Game::new(main)
        .with("sprites/key.png", art("w"))
        .with("music/song.wav", wav(8000, &[5; 99]))
        .with("levels/cave.tmx", &map)
        .with("levels/tiles.png", art("bw"))
        .with("levels/town/square.tmx", &map)
        .with("levels/town/inn.tmx", &map)
        .with("levels/town/tiles.png", art("gr"))
        .with("levels/town/sprites/key.png", art("r"))
        .with("levels/town/gossip.lua", "print('psst')")
}

#[test]
fn a_levels_own_assets_come_and_go_with_it() {
    let game = two_levels(
        "level.load('town', 'square') require('levels.town.gossip') require('levels.town.gossip')
         local key = gfx.image('key')
         print(level.name(), table.concat(level.areas(), ','))
         function draw()
           gfx.sprite(key, 1, 0)
           level.load('cave') level.draw() gfx.sprite('key', 2, 0)
           print(select(2, pcall(gfx.sprite, key, 0, 0)), (pcall(require, 'levels.town.gossip')))
           level.load('town') require('levels.town.gossip')
         end",
    );
    assert_eq!(corner(&game, 1, (3, 1)), "brw");
    assert_has(
        &game.says(1),
        &["psst town inn,square", "belongs to the level \"town\", which is no longer loaded false psst"],
    );
}

#[test]
fn changed_cells_last_until_the_level_is_loaded_again() {
    let game = two_levels(
        "level.load('town', 'inn') level.set_cell('ground', -40, 3, 2, { turns = 1, solid = true })
         level.enter('square') print(level.tile('ground', -40, 3))
         level.enter('inn') local cell = level.cell('ground', -40, 3)
         print(cell.tile, cell.flip_x, cell.flip_y, cell.transpose, level.solid(-39.5, 3), level.tile('ground', 0, 0))
         level.load('town', 'inn') print(level.tile('ground', -40, 3))",
    );
    assert_eq!(game.says(1), "0 2 true false true true 1 0");
}

#[test]
fn a_build_is_reproducible_and_holds_no_path() {
    let [one, other] = [(); 2].map(|()| two_levels("").with("cart.toml", "title = 'T'"));
    other.write("levels/town/gossip.lua", "\u{feff}print('psst')");
    let [first, second] =
        [&one, &other].map(|game| (game.command("build . -o x.cart", 0), fs::read(game.path("x.cart")).unwrap()).1);
    assert_eq!(first, second);
    assert_has(
        &one.command("info x.cart", 0),
        &["level cave", "level town", "1 bit a cell", "video RAM", "music song"],
    );
}

#[test]
fn damage_to_any_byte_is_noticed_when_that_part_is_read() {
    let game = two_levels("level.load('cave') level.load('town') audio.music('song')");
    game.command("build . -o x.cart", 0);
    let whole = fs::read(game.path("x.cart")).unwrap();
    let mut noticed_late = 0;
    for at in 0..whole.len() {
        let mut damaged = whole.clone();
        damaged[at] ^= 4;
        assert!(Cartridge::from_bytes(whole[..at].into()).is_err());
        if let Ok(cartridge) = Cartridge::from_bytes(damaged) {
            assert_has(Console::new(&cartridge, 0).tick(Input::NONE).unwrap_err().message(), &["damaged"]);
            noticed_late += 1;
        }
    }
    assert!(noticed_late > 100, "levels and music are read only when they are needed");
}

#[test]
fn a_newer_cartridge_is_refused_as_such() {
    let mut file = fs::read("tests/frozen/1/game.cart").unwrap();
    file[8] = 99;
    let checksum = twox_hash::XxHash3_64::oneshot(&file[..48]);
    file[48..56].copy_from_slice(&checksum.to_le_bytes());
    assert_has(&Cartridge::from_bytes(file).unwrap_err().to_string(), &["version 99", "newer Dreamtick"]);
}

#[test]
fn a_budget_that_is_passed_names_the_largest_assets_and_keeps_the_old_file() {
    let noise = |width| png(width, 1100, |x, y| [(x * 8) as u8, (y * 4) as u8, (x / 4) as u8, 255]);
    let game = two_levels("").with("sprites/hills.png", noise(2048));
    game.command("build . -o x.cart", 0);
    let before = fs::read(game.path("x.cart")).unwrap();
    game.write("levels/town/sprites/roofs.png", noise(2047));
    assert_has(
        &game.command("build . -o x.cart", 2),
        &["the level \"town\"", "video RAM", "image hills", "image roofs"],
    );
    assert_eq!(fs::read(game.path("x.cart")).unwrap(), before);
}

#[test]
fn a_mistake_in_cart_toml_gives_its_line_and_cause() {
    for (settings, wanted) in [
        ("titel = 'x'", "did you mean \"title\"?"),
        ("title = “x”", "U+201C"),
        ("screen = [800, 600]", "at most [640, 480]"),
        ("icon = 'icno.png'", "\"icno.png\" is missing"),
        ("sprites.key = { frame = [8, 8] }", "0 frames of 8x8"),
        ("sprites.key = { animations.a.frames = [0] }", "frames count from 1"),
        ("format = 2\nnew_thing = 1", "newer Dreamtick"),
        ("edition = 3\na_new_thing = 1", "edition 3, and this release runs up to 2. Use a newer Dreamtick"),
        ("edition = 0", "a whole number from 1 to 2"),
        ("edition = -1", "a whole number from 1 to 2"),
        ("edition = '2'", "a whole number from 1 to 2"),
        ("edition = 1.5", "a whole number from 1 to 2"),
        ("editon = 2", "there is no setting \"editon\"; did you mean \"edition\"?"),
        ("sprites.key.margn = 1", "did you mean \"margin\"?"),
        ("sprites.key.animations.a = { tick = 1 }", "did you mean \"ticks\"?"),
        ("sprites.key.slices.a.pivto = [0, 0]", "did you mean \"pivot\"?"),
        ("sounds.a.loop_ned = 1", "did you mean \"loop_end\"?"),
        ("music.song.'a`b' = 1", "there is no setting \"a`b\"; the choices are \"loop_start\", \"loop_end\""),
        ("fonts.a.sise = 1", "did you mean \"size\"?"),
        ("levels.cave.solids = []", "did you mean \"solid\"?"),
    ] {
        assert_has(
            &two_levels("").with("cart.toml", format!("# mine\r\n{settings}")).refusal(),
            &["cart.toml:2: ", wanted],
        );
    }
}

#[test]
fn what_is_left_out_is_named() {
    let game =
        two_levels("").with("cart.toml", "[sprites.kye]").with("sprites/photo.bmp", "").with("music/song.ogg", "");
    assert_has(
        &game.command("build . -o x.cart", 0),
        &["did you mean \"key\"", "photo.bmp: this is left out", "song.ogg: this is left out"],
    );
    let mut bomb = art("w");
    bomb[16..24].copy_from_slice(&[0, 0, 0x40, 0, 0, 0, 0x40, 0]);
    let mut checksum = flate2::Crc::new();
    checksum.update(&bomb[12..29]);
    bomb[29..33].copy_from_slice(&checksum.sum().to_be_bytes());
    assert_has(&game.with("sprites/bomb.png", bomb).refusal(), &["bomb.png", "16384x16384"]);
}

#[test]
fn files_that_are_cut_short_absent_or_too_much_say_so() {
    let layers = r#"<layer width="8192" height="8192"/>"#.repeat(5);
    for (name, content, wanted) in [
        ("levels/cut.json", r#"{ "height": 2, "layers": [{ "data": [1, "#.into(), "cut.json:1: bad JSON"),
        ("levels/cut.tmx", r#"<map width="2"#.into(), "cut.tmx:1: bad XML: the file ends in the middle of a tag"),
        ("sprites/far.png", "version https://git-lfs.github.com/spec/v1\n".into(), "git lfs pull"),
        ("levels/many.tmx", "<a>".repeat(3 << 20), "at most 2097152 elements"),
        ("levels/many.tmj", "{".repeat(3 << 20), "at most 2097152 elements"),
        (
            "levels/five.tmx",
            format!(r#"<map width="1" height="1" tilewidth="8" tileheight="8">{layers}</map>"#),
            "cells in all",
        ),
    ] {
        assert_has(&Game::new("").with(name, content).refusal(), &[wanted]);
    }
}
