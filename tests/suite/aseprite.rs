//! Aseprite's files, written here chunk by chunk.

use std::io::Write;

use crate::common::{Game, assert_has, rgba};
use crate::drawing::corner;

fn words(values: &[i16]) -> Vec<u8> {
    values.iter().flat_map(|value| value.to_le_bytes()).collect()
}

fn longs(values: &[u32]) -> Vec<u8> {
    values.iter().flat_map(|value| value.to_le_bytes()).collect()
}

fn string(text: &str) -> Vec<u8> {
    [words(&[text.len() as i16]), text.into()].concat()
}

fn sized(parts: &[Vec<u8>]) -> Vec<u8> {
    [longs(&[parts.concat().len() as u32 + 4]), parts.concat()].concat()
}

fn packed(values: impl Iterator<Item = [u8; 4]>) -> Vec<u8> {
    let mut encoder = flate2::write::ZlibEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(&values.flatten().collect::<Vec<_>>()).unwrap();
    encoder.finish().unwrap()
}

fn layer(name: &str, visible: bool, kind: i16, blend: i16) -> Vec<u8> {
    sized(&[words(&[0x2004, visible.into(), kind, 0, 0, 0, blend, 255, 0]), string(name), longs(&[0])])
}

fn cel_header(layer: i16, kind: i16, z_index: i16) -> Vec<u8> {
    [words(&[0x2005, layer, 0, 0]), vec![255], words(&[kind, z_index]), vec![0; 5]].concat()
}

/// One row of pixels.
fn cel(layer: i16, z_index: i16, row: &[u32]) -> Vec<u8> {
    sized(&[cel_header(layer, 2, z_index), words(&[row.len() as i16, 1]), packed(row.iter().copied().map(rgba))])
}

/// A canvas of 2x2, with frames of 50 ms.
fn file(frames: &[Vec<Vec<u8>>]) -> Vec<u8> {
    let mut header = words(&[0, 0, 0xa5e0_u16.cast_signed(), frames.len() as i16, 2, 2, 32, 1]);
    header.resize(128, 0);
    let frame = |chunks: &Vec<Vec<u8>>| {
        sized(&[words(&[0xf1fa_u16.cast_signed(), chunks.len() as i16, 50, 0, 0, 0]), chunks.concat()])
    };
    header.into_iter().chain(frames.iter().flat_map(frame)).collect()
}

fn shown(frames: &[Vec<Vec<u8>>], settings: &str) -> String {
    let game = Game::new("function draw() gfx.sprite('s', 0, 0) end").with("sprites/s.aseprite", file(frames));
    corner(&game.with("cart.toml", settings), 1, (2, 2))
}

#[test]
fn layers_follow_their_blend_modes_visibility_and_z_index() {
    let frame = |blend, z_index| {
        let layers = [layer("a", true, 0, 0), layer("b", true, 0, blend), layer("c", false, 0, 0)];
        [layers
            .into_iter()
            .chain([cel(0, z_index, &[0xffff00]), cel(1, 0, &[0x00ffff, 0xff0000]), cel(2, 0, &[0x0000ff])])
            .collect()]
    };
    assert_eq!(shown(&frame(1, 0), ""), "gr ..");
    assert_eq!(shown(&frame(2, 0), ""), "wr ..");
    assert_eq!(shown(&frame(17, 0), ""), "rr ..");
    assert_eq!(shown(&frame(1, 1), ""), "?r ..");
    assert_eq!(shown(&frame(1, 0), "sprites.s.layers = ['c']"), "b. ..");
}

#[test]
fn a_tilemap_flips_its_tiles() {
    let pixels = packed([0xff0000, 0x00ff00, 0x0000ff, 0xffffff].into_iter().map(rgba));
    let tileset =
        sized(&[words(&[0x2023]), longs(&[0, 2, 1]), words(&[2, 2]), vec![0; 16], string(""), longs(&[0]), pixels]);
    for (flags, wanted) in [(0, "rg bw"), (1 << 31, "gr wb"), (1 << 29, "rb gw"), (5_u32 << 29, "br wg")] {
        let masks = longs(&[(1 << 29) - 1, 1 << 31, 1 << 30, 1 << 29]);
        let cel = sized(&[
            cel_header(0, 3, 0),
            words(&[1, 1, 32]),
            masks,
            vec![0; 10],
            packed([flags.to_le_bytes()].into_iter()),
        ]);
        assert_eq!(shown(&[vec![tileset.clone(), layer("map", true, 2, 0), cel]], ""), wanted);
    }
}

#[test]
fn tags_play_in_their_direction_and_slices_are_found() {
    let tag = |name: &str, direction: u8, repeats| {
        [words(&[0, 2]), vec![direction], words(&[repeats]), vec![0; 10], string(name)].concat()
    };
    let tags = [tag("on", 0, 0), tag("back", 1, 0), tag("swing", 2, 0), tag("sway", 3, 0), tag("twice", 2, 2)];
    let slice = sized(&[words(&[0x2022]), longs(&[1, 2, 0]), string("hand"), longs(&[0, 1, 0, 1, 2, 3, 4])]);
    let first = vec![layer("a", true, 0, 0), sized(&[words(&[0x2018, 5, 0, 0, 0, 0]), tags.concat()]), slice];
    let main = "local names, seen = { 'on', 'back', 'swing', 'sway', 'twice' }, {}
        for index, name in ipairs(names) do seen[index] = world.spawn(world.kind(name), { image = 's', animation = name, log = '' }) end
        function draw() for _, e in ipairs(seen) do
          if sys.tick() % 3 == 1 then e.log = e.log .. e.frame end
          if sys.tick() == 19 then print(e.log) end
        end end
        local hand = gfx.slice('s', 'hand') print(hand.x, hand.h, hand.pivot_y)";
    let game = Game::new(main).with("sprites/s.ase", file(&[first, vec![], vec![]]));
    assert_eq!(game.says(19), "1 2 4 1231231 3213213 1232123 3212321 1232111");
}

#[test]
fn a_file_that_is_cut_short_is_refused() {
    let whole = file(&[vec![layer("a", true, 0, 0), cel(0, 0, &[1])]]);
    for length in [0, 100, 140, whole.len() - 1] {
        assert_has(&Game::new("").with("sprites/s.ase", &whole[..length]).refusal(), &["s.ase: "]);
    }
}

#[test]
fn a_z_index_counts_siblings_and_a_frame_without_a_duration_takes_the_files() {
    let mut inner = layer("inner", true, 0, 0);
    inner[10] = 1;
    let layers = [layer("group", true, 1, 0), inner, layer("top", true, 0, 0)];
    let mut bytes = file(&[layers.into_iter().chain([cel(1, 0, &[0xff0000]), cel(2, -1, &[0x0000ff])]).collect()]);
    let (flags, speed, duration) = (14, 18, 136);
    (bytes[flags], bytes[speed], bytes[duration]) = (3, 200, 0);
    let game = Game::new("function draw() gfx.sprite('s', 0, 0) end").with("sprites/s.aseprite", bytes);
    assert_eq!(corner(&game, 1, (1, 1)), "b");
    assert_has(&game.warnings(), &["z-index", "without a duration"]);
    assert_eq!(corner(&game.in_edition_2(), 1, (1, 1)), "r");
}
