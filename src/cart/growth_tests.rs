//! Cartridges as a later release, or a stranger, might write them; and what loading a level costs.

use ciborium::{Value as Cbor, cbor};
use flate2::Compression;

use super::container::{Packer, Section, read_header};
use super::v2::{self, cbor};
use super::version::Version;
use super::{Cartridge, cost};
use crate::error::{Error, LoadError};
use crate::fuel::Fuel;
use crate::value::MAX_DEPTH;

const FROZEN: &[u8] = include_bytes!("../../tests/frozen/2/variants.cart");

/// The index of the level "maps".
const MAPS: usize = 1;

/// The sections of the frozen cartridge that are CBOR, to be changed and packed again.
struct Draft {
    directory: Cbor,
    shared: Cbor,
    maps: Cbor,
}

impl Draft {
    fn new() -> Self {
        let file = FROZEN.to_vec();
        let read = |section: &Section| cbor::decode(&section.read(&file, "it").unwrap()).unwrap();
        let cartridge = Cartridge::from_bytes(file.clone()).unwrap();
        let directory = &cartridge.0.directory;
        Self {
            directory: read(&read_header(&file).unwrap().directory),
            shared: read(&directory.shared),
            maps: read(&directory.levels.at(MAPS).1),
        }
    }

    /// Only the shared assets and "maps" can be read from the result.
    fn open(mut self) -> Result<Cartridge, LoadError> {
        let mut packer = Packer::new();
        let mut append = |value: &Cbor| {
            packer.append(&super::container::Packed::new(&cbor::encode(value), Compression::fast()).unwrap())
        };
        for (path, value) in [("shared", &self.shared), ("levels/maps", &self.maps)] {
            *at(&mut self.directory, path) = Cbor::serialized(&v2::Section::from(&append(value))).unwrap();
        }
        let directory = append(&self.directory);
        Cartridge::from_bytes(packer.finish(Version::Two, directory))
    }
}

/// Follows keys and indices, and adds a key that is not there.
fn at<'a>(root: &'a mut Cbor, path: &str) -> &'a mut Cbor {
    path.split('/').fold(root, |parent, step| match parent {
        Cbor::Array(items) => &mut items[step.parse::<usize>().unwrap()],
        Cbor::Map(entries) => {
            let index = entries.iter().position(|(key, _)| key.as_text() == Some(step)).unwrap_or(entries.len());
            if index == entries.len() {
                entries.push((step.into(), Cbor::Null));
            }
            &mut entries[index].1
        }
        _ => panic!("{path} has no {step}"),
    })
}

fn contents(cartridge: &Cartridge) -> [Vec<u8>; 2] {
    let maps = cartridge.bundle(MAPS).unwrap();
    [
        cbor::encode(&v2::Assets::store(cartridge.shared(), &mut v2::Sheets::default())),
        cbor::encode(&v2::Bundle::store(&maps, &mut v2::Sheets::default())),
    ]
}

#[test]
fn unknown_fields_and_kinds_of_asset_are_passed_over() {
    let long = Cbor::Bytes(vec![7; 9000]);
    let tagged = Cbor::Tag(1, Box::new(5.into()));
    let novelty = cbor!({ "intro" => { "frames" => [1, -2.5, null, long, tagged], 3 => true } }).unwrap();
    let mut draft = Draft::new();
    for path in ["rating", "levels/grid/cipher", "music/duet/tempo", "music/duet/layout/bits"] {
        *at(&mut draft.directory, path) = novelty.clone();
    }
    for path in ["videos", "scripts/main.lua/map", "images/four/frames/0/mipmaps", "models/pair/parts/0/bones"] {
        *at(&mut draft.shared, path) = novelty.clone();
    }
    for path in [
        "weather",
        "assets/videos",
        "tilesets/0/terrains",
        "areas/0/grid/projection/orthogonal/skew",
        "areas/0/layers/0/content/tiles/cells/chunks/0/light",
        "areas/0/layers/1/content/image/crop",
        "areas/0/layers/8/content/objects/0/text",
    ] {
        *at(&mut draft.maps, path) = novelty.clone();
    }
    assert!(contents(&draft.open().unwrap()) == contents(&Draft::new().open().unwrap()));
}

#[test]
fn an_unknown_need_or_edition_is_named_even_when_the_rest_would_not_decode() {
    for (field, value, cause) in [("needs", cbor!(["shaders"]), "\"shaders\""), ("edition", cbor!(3), "edition 3")] {
        let mut draft = Draft::new();
        *at(&mut draft.directory, "screen") = "wide".into();
        *at(&mut draft.directory, field) = value.unwrap();
        let message = draft.open().unwrap_err().to_string();
        assert!(message.starts_with("this cartridge needs a newer Dreamtick") && message.contains(cause), "{message}");
    }
}

#[test]
fn absent_fields_have_their_defaults() {
    let mut draft = Draft::new();
    draft.directory =
        cbor!({ "screen" => [640, 480], "levels" => { "grid" => at(&mut draft.directory, "shared") } }).unwrap();
    let object = cbor!({ "center" => [1.0, 2.0], "size" => [3.0, 4.0] }).unwrap();
    *at(&mut draft.maps, "areas/0/layers") =
        cbor!([{ "name" => "a", "content" => { "objects" => [object] } }]).unwrap();
    let cartridge = draft.open().unwrap();
    assert_eq!((cartridge.title(), cartridge.manifest().edition.number()), ("", 1));

    let level = cartridge.bundle(MAPS).unwrap().level;
    let layer = &level.areas[0].layers[0];
    assert!(layer.visible && !layer.front);
    assert_eq!((layer.parallax.to_array(), layer.style), ([1.0; 2], Default::default()));
    let object = &layer.objects()[0];
    assert_eq!((object.visible, object.alpha, object.outline.name()), (true, 1.0, "box"));
}

#[test]
fn a_level_that_makes_no_sense_is_damaged() {
    let nested =
        |depth| (0..depth).fold(Cbor::Bool(true), |inner, _| Cbor::Array(vec![Cbor::Array(vec![1.into(), inner])]));
    let load = |path, value| {
        let mut draft = Draft::new();
        *at(&mut draft.maps, path) = value;
        draft.open().unwrap().bundle(MAPS)
    };
    assert!(load("areas/0/properties/deep", nested(MAX_DEPTH)).is_ok());
    for (path, value) in [
        ("areas/0/properties/deep", nested(MAX_DEPTH + 1)),
        ("areas/0/properties/deep", nested(200)),
        ("areas", Cbor::Array(Vec::new())),
        ("areas/0/grid/cell/0", 0.into()),
        ("areas/0/layers/0/blend", "dodge".into()),
        ("areas/0/layers/0/content/tiles/cells/chunks/0/cells", Cbor::Bytes(vec![0])),
        ("areas/0/layers/0/content/tiles/cells/chunks/0/at/0", i32::MAX.into()),
        ("areas/0/layers/0/content/tiles/loose", Cbor::Bytes(vec![0])),
        ("areas/0/layers/1/content/image/tileset", 99.into()),
        ("tilesets/0/image/frames/0/size/0", u16::MAX.into()),
        ("assets/images/own/frames", Cbor::Array(Vec::new())),
        ("assets/sounds/own/samples", Cbor::Bytes(vec![0; 1 << 20])),
        ("assets/sounds/own/adpcm", Cbor::Bytes(vec![0; 3])),
    ] {
        assert!(load(path, value).is_err_and(|error| error.to_string().contains("damaged")), "{path}");
    }
}

fn price(draft: Draft) -> i64 {
    let fuel = Fuel::new(1 << 30);
    draft.open().unwrap().load_bundle(MAPS, &fuel).unwrap();
    (1 << 30) - fuel.left()
}

#[test]
fn a_level_costs_more_for_each_thing_in_it() {
    let plain = price(Draft::new());
    let font = at(&mut Draft::new().shared, "fonts").clone();
    let object = cbor!({ "center" => [0.0, 0.0], "size" => [0.0, 0.0] }).unwrap();
    let texture = cbor!({ "size" => [1000, 1000], "format" => "paletted4", "texels" => Cbor::Bytes(vec![0; 500_000]) });
    for (path, value, least) in [
        ("assets/scripts/a", cbor!({ "source" => Cbor::Bytes(vec![b' '; 100_000]) }).unwrap(), 50_000),
        ("assets/fonts", font, 4000),
        ("assets/images/own/frames/0", texture.unwrap(), 1_000_000),
        ("areas/0/layers/8/content/objects", Cbor::Array(vec![object; 1000]), 90_000),
        ("unknown", Cbor::Array(vec![Cbor::Null; 10_000]), 60_000),
    ] {
        let mut draft = Draft::new();
        *at(&mut draft.maps, path) = value;
        let extra = price(draft) - plain;
        assert!(extra >= least, "{path} costs {extra}");
    }
}

#[test]
fn each_stage_is_paid_for_before_it_starts() {
    // Only decoding finds the first flaw, and only loading finds the second. Short of fuel, neither is found.
    for (path, flaw) in [("areas", Cbor::Null), ("areas/0/grid/cell/0", 0.into())] {
        let mut draft = Draft::new();
        *at(&mut draft.maps, path) = flaw;
        let cartridge = draft.open().unwrap();
        let fuel = Fuel::new(1 << 30);
        assert!(matches!(cartridge.load_bundle(MAPS, &fuel), Err(Error::Fault(_))));
        let spent = (1 << 30) - fuel.left() as u64;
        assert!(spent > cost::of_unpacking(&cartridge.0.directory.levels.at(MAPS).1) as u64);
        assert!(matches!(cartridge.load_bundle(MAPS, &Fuel::new(spent - 1)), Err(Error::OutOfFuel)));
    }
}
