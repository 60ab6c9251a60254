//! Times the rasterizer on the scenes of `scenes.md`.
//!
//!     cargo bench --bench raster -- [SCENE] [--count N] [--threads N] [--level avx2] [--ppm DIR]
//!
//! Each scene is a real game, drawn from Lua. The time is that of `Console::frame`, from the display list to pixels,
//! and is the least of many frames.
#![expect(clippy::disallowed_methods, reason = "a host")]

#[path = "../../tests/common/mod.rs"]
mod common;
mod level;
#[path = "../build/truetype.rs"]
mod truetype;

use std::fmt::Write;
use std::time::{Duration, Instant};

use common::{Game, Rgba, csv_layer, png, rgba, tmx};
use dreamtick::Input;

type Scene = fn(&mut Random, Option<u32>) -> Game;

/// Each with its number in the seed.
const SCENES: [(&str, u32, Scene); 6] = [
    ("tiles", 0, tiles),
    ("sprites", 1, sprites),
    ("blend", 2, blend),
    ("affine", 3, affine),
    ("tris", 4, tris),
    ("text", 5, text),
];

struct Random(u32);

impl Random {
    fn below(&mut self, bound: u32) -> u32 {
        self.0 ^= self.0 << 13;
        self.0 ^= self.0 >> 17;
        self.0 ^= self.0 << 5;
        (self.0 >> 8) % bound
    }
}

fn palette(bank: u32, shade: u32) -> u32 {
    let (red, green) = ((2 * shade + 1) * (1 + bank % 4) / 4, (4 * shade + 3) * (1 + bank / 4) / 4);
    let blue = 1 + (shade + 5 * bank) % 31;
    (red << 3 | red >> 2) << 16 | (green << 2 | green >> 4) << 8 | (blue << 3 | blue >> 2)
}

fn pattern(number: u32, x: u32, y: u32) -> Rgba {
    rgba(palette(number % 16, 1 + (x / 2 + y / 4 * 3 + number) % 15))
}

/// Squared, and in half pixels, from the middle of a square picture.
fn distance(side: u32, x: u32, y: u32) -> u32 {
    (2 * x).abs_diff(side - 1).pow(2) + (2 * y).abs_diff(side - 1).pow(2)
}

/// A game that runs `call` for each `item`, a list of numbers.
fn drawing(call: &str, count: u32, mut item: impl FnMut(u32) -> String) -> Game {
    let items = (0..count).fold(String::new(), |mut items, index| {
        _ = writeln!(items, "{{{}}},", item(index));
        items
    });
    Game::new(&format!(
        "local items = {{{items}}} function draw() gfx.clear(0x101431) for _, item in ipairs(items) do {call} end end"
    ))
}

fn with_discs(game: Game) -> Game {
    let disc = |x, y| if distance(32, x, y % 32) <= 1024 { pattern(y / 32, x, y % 32) } else { [0; 4] };
    game.with("sprites/art.png", png(32, 16 * 32, disc)).with("cart.toml", "sprites.art.frame = 32")
}

fn tiles(random: &mut Random, _: Option<u32>) -> Game {
    let layer = |layer: u32| {
        let cells = (0..64 * 64).map(|_| {
            let (sort, tile, is_flipped, way) =
                (random.below(4), random.below(128), random.below(4) == 0, 1 + random.below(7));
            let flags = if is_flipped { way.reverse_bits() } else { 0 };
            [0, 0, (1 + tile) | flags, (129 + tile) | flags][if layer == 0 { 2 } else { sort as usize }]
        });
        csv_layer(&format!(r#"offsetx="-{}" offsety="-{}""#, 37 * (layer + 1), 21 * (layer + 1)), cells)
    };
    let texel = |u: u32, y: u32| {
        let (tile, v) = (y / 16, y % 16);
        if tile < 128 || (u * (1 + tile % 2) + v + tile) % 20 < 12 { pattern(tile, u, v) } else { [0; 4] }
    };
    Game::new("level.load('map') function draw() level.draw() end")
        .with("levels/map.tmx", tmx((64, 64), 16, "", &(0..4).map(layer).collect::<String>()))
        .with("levels/tiles.png", png(16, 256 * 16, texel))
}

fn sprites(random: &mut Random, count: Option<u32>) -> Game {
    let item =
        |_| format!("{} - 16, {} - 16, {{ frame = {} }}", random.below(640), random.below(480), 1 + random.below(16));
    with_discs(drawing("gfx.sprite('art', item[1], item[2], item[3])", count.unwrap_or(10_000), item))
}

fn blend(random: &mut Random, count: Option<u32>) -> Game {
    let item = |index: u32| {
        let (x, y, frame, blend) =
            (random.below(640), random.below(480), 1 + random.below(4), ["alpha", "add"][index as usize % 2]);
        format!("{x} - 32, {y} - 32, {{ frame = {frame}, blend = '{blend}' }}")
    };
    let glow = |x: u32, y: u32| {
        let (number, y) = (y / 64, y % 64);
        let ramp = |bit: u32, along: u32| if number & bit == 0 { 1 } else { 4 + along / 8 };
        [ramp(1, x), ramp(2, y), 7 - 2 * number, 15_u32.saturating_sub(distance(64, x, y) * 15 / 4096)]
            .map(|level| level as u8 * 17)
    };
    drawing("gfx.sprite('art', item[1], item[2], item[3])", count.unwrap_or(2000), item)
        .with("sprites/art.png", png(64, 4 * 64, glow))
        .with("cart.toml", "sprites.art.frame = 64")
}

fn affine(random: &mut Random, count: Option<u32>) -> Game {
    let item = |_| {
        let [x, y, frame, angle, scale] = [640, 480, 16, 256, 385].map(|bound| random.below(bound));
        format!(
            "{x} - 16, {y} - 16, {{ frame = {frame} + 1, angle = {angle} * math.pi / 128, scale = (128 + {scale}) / 256 }}"
        )
    };
    with_discs(drawing("gfx.sprite('art', item[1], item[2], item[3])", count.unwrap_or(2000), item))
}

fn tris(random: &mut Random, count: Option<u32>) -> Game {
    let item = |_| {
        let [x, y, angle, distance, u, v] = [10_240, 7680, 256, 768, 232, 232].map(|bound| random.below(bound));
        let vertex = |corner: u32| {
            let [radius, further, red, green, blue] = [80, 128, 128, 128, 128].map(|bound| random.below(bound));
            let turn = f64::from(angle + 85 * corner) * std::f64::consts::PI / 128.0;
            let [x, y] = [(x, turn.cos()), (y, turn.sin())].map(|(center, share)| {
                f64::from(center as i32 + (160 + radius as i32) * (16384.0 * share).round() as i32 / 16384) / 16.0
            });
            let (u, v) = (u + 24 * u32::from(corner == 1), v + 24 * u32::from(corner == 2));
            let (distance, color) = (256 + distance + further, 0x808080 | red << 16 | green << 8 | blue);
            format!("{{ x = {x}, y = {y}, distance = {distance}, u = {u}, v = {v}, color = {color} }}")
        };
        [0, 1, 2].map(vertex).join(",")
    };
    drawing("gfx.triangles(item, { image = 'art', depth = true })", count.unwrap_or(10_000), item)
        .with("sprites/art.png", png(256, 256, |x, y| pattern(y / 16 * 16 + x / 16, x % 16, y % 16)))
}

fn text(random: &mut Random, count: Option<u32>) -> Game {
    const RUN: u32 = 20;
    let character = |number: u32| char::from_u32(0x100 + number).unwrap();
    // A font unit is a quarter of a pixel.
    let glyph = |number: u32| {
        let cells = (number + 1).wrapping_mul(2_654_435_761) >> 17;
        let block = |cell: i16| [2 + cell % 3 * 9, 43 - cell / 3 * 10, 11 + cell % 3 * 9, 53 - cell / 3 * 10];
        truetype::Glyph {
            character: character(number),
            advance: 32,
            blocks: (0..15).filter(|cell| cells >> cell & 1 != 0).map(block).collect(),
        }
    };
    let glyphs = [0].into_iter().chain(0..96).map(glyph).collect();
    let font = truetype::Font { units_per_em: 64, ascent: 56, descent: 0, glyphs, kerning: Vec::new() };
    let item = |run: u32| {
        let (words, first): (String, _) = ((0..RUN).map(|_| character(random.below(96))).collect(), run * RUN);
        format!("'{words}', {}, {}, {}", first % 80 * 8, first / 80 % 50 * 466 / 49, palette(run % 16, 15))
    };
    drawing("gfx.text(item[1], item[2], item[3], item[4], { font = 'blocks' })", count.unwrap_or(4000) / RUN, item)
        .with("fonts/blocks.ttf", font.to_bytes())
}

fn main() {
    let arguments: Vec<String> = std::env::args().skip(1).filter(|argument| argument != "--bench").collect();
    let option = |name: &str| arguments.iter().skip_while(|argument| *argument != name).nth(1);
    let wanted = arguments.first().filter(|first| !first.starts_with("--") && *first != "all");
    let scenes: Vec<_> = SCENES.into_iter().filter(|(name, ..)| wanted.is_none_or(|wanted| wanted == name)).collect();
    assert!(!scenes.is_empty(), "the scenes are {:?}", SCENES.map(|(name, ..)| name));
    for (name, number, scene) in scenes {
        let count = option("--count").map(|count| count.parse().expect("--count takes a number"));
        let mut console = level::as_asked(scene(&mut Random(0x9e37_79b9 + number), count).console());
        console
            .set_threads(option("--threads").map_or(1, |threads| threads.parse().expect("--threads takes a number")));
        let (mut best, start) = (Duration::MAX, Instant::now());
        while start.elapsed() < Duration::from_secs(3) {
            console.tick(Input::NONE).unwrap();
            let before = Instant::now();
            std::hint::black_box(console.frame());
            best = best.min(before.elapsed());
        }
        println!("{name} dreamtick {:.4}", best.as_secs_f64() * 1000.0);
        if let Some(folder) = option("--ppm") {
            let frame = console.frame();
            let pixels = (0..640 * 480)
                .flat_map(|index| frame.pixel(index % 640, index / 640).to_be_bytes().into_iter().skip(1));
            let file: Vec<u8> = b"P6\n640 480\n255\n".iter().copied().chain(pixels).collect();
            std::fs::write(format!("{folder}/{name}.dreamtick.ppm"), file).unwrap();
        }
    }
}
