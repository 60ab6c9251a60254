//! Every instruction set against the reference, and the reference against what its commands should mean.

use std::sync::Arc;

use fastrand::Rng;
use fearless_simd::Level;
use glam::{DAffine2, DVec2, IVec2};

use super::*;

/// Each instruction set that this processor runs.
fn levels() -> Vec<Level> {
    let best = Level::new();
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    let lesser =
        [best.as_sse2().map(Level::Sse2), best.as_sse4_2().map(Level::Sse4_2), best.as_avx2().map(Level::Avx2)];
    #[cfg(not(any(target_arch = "x86", target_arch = "x86_64")))]
    let lesser = [None];
    lesser.into_iter().flatten().chain([best]).collect()
}

fn random_image(rng: &mut Rng, translucent: bool) -> Arc<Image> {
    let (width, height) = (rng.u32(1..70), rng.u32(1..90));
    let colors = rng.choice([3, 200, 5000]).unwrap();
    let alphas = if translucent { 3 } else { rng.usize(1..3) };
    let palette: Vec<Rgba> = (0..colors)
        .map(|_| [rng.u8(..), rng.u8(..), rng.u8(..), [255, 0, rng.u8(..)][rng.usize(..alphas)]])
        .chain([[0, 0, 0, 255]])
        .collect();
    let mut pixels: Vec<Rgba> = (0..width * height).map(|_| palette[rng.usize(..palette.len())]).collect();
    if alphas > 1 {
        pixels[..rng.usize(..(width * height) as usize)].fill([0; 4]);
    }
    Arc::new(Image::from_frames(vec![Texture::encode(width, height, &pixels)]))
}

fn random_paint(rng: &mut Rng, opaque: bool) -> Paint {
    let mut style = Style::default();
    if rng.u8(..4) == 0 {
        (style.tint, style.flash, style.flash_color) = (rng.u32(..1 << 24), rng.f64(), rng.u32(..1 << 24));
    }
    if !opaque && rng.bool() {
        style.blend = rng.choice(Blend::NAMES).unwrap().1;
    }
    if !opaque && rng.u8(..3) == 0 {
        style.alpha = rng.f64();
    }
    style.into()
}

/// An opaque scene is deep enough to be drawn front to back.
fn random_scene(rng: &mut Rng, size: (u32, u32), opaque: bool) -> DisplayList {
    let images: Vec<_> = (0..6).map(|index| random_image(rng, !opaque && index % 2 == 0)).collect();
    let mut list = DisplayList::new(size);
    let point = |rng: &mut Rng| IVec2::new(rng.i32(-60..size.0 as i32 + 20), rng.i32(-60..size.1 as i32 + 20));
    for _ in 0..if opaque { size.0 * size.1 / 25 } else { 150 } {
        let (at, other, color, paint) = (point(rng), point(rng), Color(rng.u16(..)), random_paint(rng, opaque));
        let image = &images[rng.usize(..images.len())];
        match rng.u8(..if opaque { 9 } else { 14 }) {
            0 => {
                list.set_clip(
                    Some(Rect::new(at.x, at.y, rng.i32(0..400), rng.i32(0..400))).filter(|_| rng.u8(..3) == 0),
                );
                list.camera = IVec2::new(rng.i32(-9..9), rng.i32(-9..9));
            }
            1 => list.rect(Rect::new(at.x, at.y, rng.i32(-5..60), rng.i32(-5..60)), color, paint),
            2..=6 => list.sprite(image, 0, at, Orientation::from_bits_retain(rng.u8(..8)), paint),
            7 | 8 => {
                let mut scale = || [1.0, -1.0, 2.0, 0.001, 900.0, rng.f64() * 3.0, rng.f64()][rng.usize(..7)];
                let scale = DVec2::new(scale(), scale());
                let angle = [0.0, std::f64::consts::FRAC_PI_2, 1e-5, rng.f64() * 7.0][rng.usize(..4)];
                let window = Rect::new(rng.i32(-20..9), rng.i32(-20..9), rng.i32(1..120), rng.i32(1..120));
                let place = at.as_dvec2() + [0.0, 0.5, rng.f64()][rng.usize(..3)];
                list.warped(image, 0, window, DAffine2::from_scale_angle_translation(scale, angle, place), paint);
            }
            9 => list.circle(at, rng.i32(-1..70), Some(rng.i32(0..9)).filter(|_| rng.bool()), color, paint),
            10 => list.line(at, other, color, paint),
            11 => list.line(at, at + (other - at) * rng.i32(0..900), color, paint),
            _ => {
                let outline = Some((rng.u8(1..3), Color(rng.u16(..)))).filter(|_| rng.bool());
                let style = TextStyle { size: rng.u16(5..40), outline, ..TextStyle::new(Font::builtin().clone()) };
                list.text("Wég, @1\nj", at, color, &style, paint);
            }
        }
    }
    list
}

#[test]
fn every_instruction_set_equals_the_reference() {
    let mut rasterizers: Vec<_> =
        levels().into_iter().map(|level| (level, Rasterizer::with_level(Some(level)))).collect();
    for seed in 0..120 {
        let size = [SCREEN, (320, 240), (97, 61), (64, 48)][if seed < 8 { seed / 4 } else { 2 + seed / 2 % 2 }];
        let list = random_scene(&mut Rng::with_seed(seed as u64), size, seed % 2 == 1 && seed != 3);
        let wanted = reference::draw(&list);
        for (level, rasterizer) in &mut rasterizers {
            let got = rasterizer.draw(&list).rgb565();
            let wrong = got.iter().zip(&wanted).position(|(got, wanted)| got != wanted);
            assert_eq!((got.len(), wrong), (wanted.len(), None), "seed {seed} on {level:?}");
        }
    }
}

/// The rows of a small frame, with `#` for each pixel that is not black.
fn picture(size: (u32, u32), record: impl FnOnce(&mut DisplayList)) -> Vec<String> {
    let mut list = DisplayList::new(size);
    record(&mut list);
    let row = |row: &[u16]| row.iter().map(|&pixel| if pixel == 0 { '.' } else { '#' }).collect();
    Rasterizer::new().draw(&list).rgb565().chunks(size.0 as usize).map(row).collect()
}

#[test]
fn shapes_look_as_they_should() {
    let (white, plain) = (Color::WHITE, Paint::PLAIN);
    let ring = picture((5, 5), |list| list.circle(IVec2::splat(2), 2, Some(1), white, plain));
    assert_eq!(ring, [".###.", "#...#", "#...#", "#...#", ".###."]);
    let frame = picture((5, 3), |list| list.rect_outline(Rect::new(1, 0, 4, 3), 1, white, plain));
    assert_eq!(frame, [".####", ".#..#", ".####"]);
    for (from, to) in [(IVec2::new(0, 1), IVec2::new(5, 0)), (IVec2::new(5, 0), IVec2::new(0, 1))] {
        assert_eq!(picture((6, 2), |list| list.line(from, to, white, plain)), ["...###", "###..."]);
    }
    let far = IVec2::splat(1 << 27);
    assert_eq!(picture((3, 3), |list| list.line(-far, far, white, plain)), ["#..", ".#.", "..#"]);
}

#[test]
fn the_camera_moves_the_world_and_the_clip_stays_on_the_screen() {
    let rows = picture((4, 2), |list| {
        list.camera = IVec2::new(100, 50);
        list.set_clip(Some(Rect::new(0, 0, 3, 9)));
        list.rect(Rect::new(101, 51, 9, 9), Color::WHITE, Paint::PLAIN);
    });
    assert_eq!(rows, ["....", ".##."]);
}

#[test]
fn blends_are_within_rounding_of_their_formulas() {
    let mut rng = Rng::with_seed(1);
    let mut rasterizer = Rasterizer::new();
    for _ in 0..2000 {
        let (under, source, alpha) = (Color(rng.u16(..)), Color(rng.u16(..)), rng.f64());
        let blend = rng.choice(Blend::NAMES).unwrap().1;
        let mut list = DisplayList::new((1, 1));
        list.clear(under);
        list.rect(list.screen(), source, Style { blend, alpha, ..Style::default() }.into());
        let got = Color(rasterizer.draw(&list).rgb565()[0]).channels();
        for (index, max) in [31.0, 63.0, 31.0].into_iter().enumerate() {
            let [d, s] = [under, source].map(|color| f64::from(color.channels()[index]) / max);
            let full = match blend {
                Blend::Alpha => s,
                Blend::Add => d + s,
                Blend::Subtract => d - s,
                Blend::Multiply => d * s,
                Blend::Screen => d + s - d * s,
            };
            let wanted = (d + (full - d) * alpha).clamp(0.0, 1.0) * max;
            assert!((f64::from(got[index]) - wanted).abs() < 1.5, "{blend:?}: {} for {wanted}", got[index]);
        }
    }
}

#[test]
fn an_unturned_warp_equals_a_plain_sprite() {
    let image = random_image(&mut Rng::with_seed(4), true);
    let (size, at) = (image.frames[0].size(), IVec2::new(-3, 5));
    for orientation in (0..8).map(Orientation::from_bits_retain) {
        let (mut plain, mut warped) = (DisplayList::new((64, 64)), DisplayList::new((64, 64)));
        plain.sprite(&image, 0, at, orientation, Paint::PLAIN);
        let transform = DAffine2::from_translation(at.as_dvec2()) * orientation.transform(size);
        warped.warped(&image, 0, Rect::new(0, 0, size.x, size.y), transform, Paint::PLAIN);
        assert_eq!(reference::draw(&plain), reference::draw(&warped));
    }
}

#[test]
fn a_list_keeps_its_images_alive() {
    let image = Arc::new(Image::from_frames(vec![Texture::encode(1, 1, &[[255; 4]])]));
    assert_eq!(
        picture((2, 1), move |list| list.sprite(&image, 0, IVec2::X, Orientation::empty(), Paint::PLAIN)),
        [".#"]
    );
}

#[test]
fn a_list_stops_growing_at_its_limits() {
    let mut list = DisplayList::new(SCREEN);
    for (area, allowed) in [(Rect::new(0, 0, 1, 1), MAX_PRIMITIVES), (list.screen(), 436)] {
        list.reset();
        (0..allowed).for_each(|_| list.rect(area, Color::WHITE, Paint::PLAIN));
        assert!(!list.is_overfull());
        list.rect(area, Color::WHITE, Paint::PLAIN);
        assert!(list.is_overfull() && list.commands.len() == allowed);
    }
}
