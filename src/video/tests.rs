//! Every instruction set against the reference, and the reference against what its commands should mean.

use std::sync::Arc;

use fastrand::Rng;
use fearless_simd::Level;
use glam::{DAffine2, DVec2, DVec3, DVec4, IVec2};

use super::*;

/// Each instruction set that this processor runs.
pub fn levels() -> Vec<Level> {
    let best = Level::new();
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    let lesser =
        [best.as_sse2().map(Level::Sse2), best.as_sse4_2().map(Level::Sse4_2), best.as_avx2().map(Level::Avx2)];
    #[cfg(not(any(target_arch = "x86", target_arch = "x86_64")))]
    let lesser = [None];
    lesser.into_iter().flatten().chain([best]).collect()
}

/// Each rasterizer is new, so it has nothing from an earlier frame.
pub fn assert_equals_reference(list: &DisplayList, round: usize) {
    let wanted = reference::draw(list);
    for level in levels() {
        let mut rasterizer = Rasterizer::with_level(Some(level));
        let got = rasterizer.draw(list).rgb565();
        let wrong = got.iter().zip(&wanted).position(|(got, wanted)| got != wanted);
        assert_eq!((got.len(), wrong), (wanted.len(), None), "round {round} on {level:?}");
    }
}

pub fn random_image(rng: &mut Rng, translucent: bool) -> Arc<Image> {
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

pub fn random_paint(rng: &mut Rng, opaque: bool) -> Paint {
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

fn any_color(rng: &mut Rng, image: &Image) -> Color {
    let size = image.frames[0].size();
    image.frames[0].texel(IVec2::new(rng.i32(0..size.x), rng.i32(0..size.y))).color
}

pub fn random_finish(rng: &mut Rng, paint: Paint) -> Finish {
    let mut wrap = || rng.choice([Wrap::AsNeeded, Wrap::Repeat, Wrap::Repeat, Wrap::Clamp, Wrap::Mirror]).unwrap();
    Finish {
        wrap: [wrap(), wrap()],
        filter: rng.choice(Filter::NAMES).unwrap().1,
        is_cutout: rng.u8(..4) == 0,
        tests_depth: rng.bool(),
        depth_bias: rng.u8(..12).saturating_sub(9),
        optics: Optics { fog_color: Color(rng.u16(..)), dithers: rng.bool(), ..Optics::FLAT },
        ..Surface::plain(paint).finish
    }
}

/// Small, thin, huge, or partly behind the eye.
fn random_corners(rng: &mut Rng, near: DVec2, texture_size: DVec2) -> [Corner; 3] {
    let mut reach = || rng.choice([0.5, 30.0, 90.0, 90.0, 400.0, 1e5]).unwrap();
    let (reach, repeats) = (DVec2::new(reach(), reach()), rng.choice([1.0, 1.0, -3.0, 900.0]).unwrap());
    let (is_faded, fog, depth) =
        (rng.bool(), rng.choice([0.0, 0.0, 1.0, 500.0]).unwrap(), rng.choice([0.0, 3.0, 1e4]).unwrap());
    [(); 3].map(|()| {
        let at = near + ((DVec2::new(rng.f64(), rng.f64()) - 0.5) * reach * 2.0).round() / 2.0;
        let uv = DVec2::new(rng.f64(), rng.f64()) * texture_size * repeats;
        let color = shares(rng.u32(..1 << 24)).extend(if is_faded { rng.f64() } else { 1.0 });
        Corner { fog: (rng.f64() - 0.3) * fog, ..Corner::flat(at, 1.0 + (rng.f64() - 0.1) * depth, uv, color) }
    })
}

/// Layers of tiles of mixed heights, which the rasterizer draws a band at a time.
fn layered_scene(rng: &mut Rng, size: (u32, u32)) -> DisplayList {
    let images: Vec<_> = (0..6).map(|index| random_image(rng, index % 2 == 0)).collect();
    let mut list = DisplayList::new(size);
    let ground = Arc::new(Image::from_frames(vec![Texture::encode(16, 16, &[[90, 200, 9, 255]; 256])]));
    for cell in Rect::new(0, 0, 21, 16).points().filter(|_| rng.u8(..) != 0) {
        list.sprite(&ground, 0, cell * 16 - 5, Orientation::empty(), Paint::PLAIN);
    }
    for _ in 0..rng.u8(1..12) {
        let (pitch, start) =
            (IVec2::new(rng.i32(20..60), rng.i32(9..50)), IVec2::new(rng.i32(-30..9), rng.i32(-30..60)));
        for cell in Rect::new(0, 0, 12, 12).points() {
            let (image, orientation) = (&images[rng.usize(..6)], Orientation::from_bits_retain(rng.u8(..8)));
            list.sprite(image, 0, start + cell * pitch, orientation, Paint::PLAIN);
        }
    }
    list
}

/// An opaque scene is deep enough to be drawn front to back.
fn random_scene(rng: &mut Rng, size: (u32, u32), opaque: bool) -> DisplayList {
    let images: Vec<_> = (0..6).map(|index| random_image(rng, !opaque && index % 2 == 0)).collect();
    let mut list = DisplayList::new(size);
    let point = |rng: &mut Rng| IVec2::new(rng.i32(-60..size.0 as i32 + 20), rng.i32(-60..size.1 as i32 + 20));
    for _ in 0..if opaque { size.0 * size.1 / 25 } else { 150 } {
        let (at, other, color, paint) = (point(rng), point(rng), Color(rng.u16(..)), random_paint(rng, opaque));
        let image = &images[rng.usize(..images.len())];
        match rng.u8(..if opaque { 9 } else { 22 }) {
            0 => {
                list.set_clip(
                    Some(Rect::new(at.x, at.y, rng.i32(0..400), rng.i32(0..400))).filter(|_| rng.u8(..3) == 0),
                );
                list.camera = IVec2::new(rng.i32(-9..9), rng.i32(-9..9));
                let mut swaps: Vec<Swap> = (0..rng.usize(..2) * 3).map(|_| (any_color(rng, image), color)).collect();
                assert!(opaque && list.palettes.count() > 8 || list.palettes.select(&mut swaps));
            }
            1 => list.rect(Rect::new(at.x, at.y, rng.i32(-5..60), rng.i32(-5..60)), color, paint),
            2..=6 => list.sprite(image, 0, at, Orientation::from_bits_retain(rng.u8(..8)), paint),
            7 | 8 => {
                let mut scale = || [1.0, -1.0, 2.0, 0.001, 900.0, rng.f64() * 3.0, rng.f64()][rng.usize(..7)];
                let scale = DVec2::new(scale(), scale());
                let angle = [0.0, std::f64::consts::FRAC_PI_2, 1e-5, rng.f64() * 7.0][rng.usize(..4)];
                let window = Rect::new(rng.i32(-20..9), rng.i32(-20..9), rng.i32(1..120), rng.i32(1..120));
                let place = at.as_dvec2() + [0.0, 0.5, rng.f64()][rng.usize(..3)];
                list.affine(image, 0, window, DAffine2::from_scale_angle_translation(scale, angle, place), paint);
            }
            9 => list.circle(at, rng.i32(-1..70), Some(rng.i32(0..9)).filter(|_| rng.bool()), color, paint),
            10 => list.line(at, other, color, paint),
            11 => list.line(at, at + (other - at) * rng.i32(0..900), color, paint),
            12..=17 => {
                let surface =
                    Surface { image: Some((image, 0)).filter(|_| rng.u8(..4) != 0), finish: random_finish(rng, paint) };
                let mut run = list.triangles(surface);
                for _ in 0..rng.u8(1..4) {
                    run.add(random_corners(rng, at.as_dvec2(), surface.texture_size().unwrap_or(DVec2::ONE)));
                }
            }
            18 => {
                let (whole, area) =
                    (Rect::new(0, 0, 60, 60), Rect::new(at.x, at.y, rng.i32(-5..200), rng.i32(-5..200)));
                list.nine_slice(image, 0, [whole, Rect::new(rng.i32(0..9), rng.i32(0..9), 5, 1)], area, paint);
            }
            19 => {
                for _ in 0..rng.u8(..4) {
                    list.light(point(rng), rng.i32(-1..300), shares(rng.u32(..1 << 24)) * 2.0);
                    (0..rng.u8(..9)).for_each(|_| list.shadow([point(rng), point(rng)].map(|end| end.as_dvec2()), 3.0));
                }
                list.apply_lights(shares(rng.u32(..1 << 24) | 0x808080));
            }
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
        let size = match seed {
            0..8 => [SCREEN, (320, 240)][seed / 4],
            8..16 => [(640, 360), (320, 180), (160, 144), (1, 1), (639, 3), (3, 479), (17, 15), (16, 16)][seed - 8],
            _ => [(97, 61), (64, 48)][seed / 2 % 2],
        };
        let rng = &mut Rng::with_seed(seed as u64);
        let list = match seed {
            114.. => layered_scene(rng, (320, 240)),
            _ => random_scene(rng, size, seed % 2 == 1 && seed != 3),
        };
        let wanted = reference::draw(&list);
        for (level, rasterizer) in &mut rasterizers {
            let got = rasterizer.draw(&list).rgb565();
            let wrong = got.iter().zip(&wanted).position(|(got, wanted)| got != wanted);
            assert_eq!((got.len(), wrong), (wanted.len(), None), "seed {seed} on {level:?}");
        }
    }
}

#[test]
fn a_clip_may_cut_a_translucent_sprite_anywhere() {
    let image = random_image(&mut Rng::with_seed(4), true);
    for (_, blend) in Blend::NAMES {
        for left in 0..20 {
            let mut list = DisplayList::new((64, 96));
            list.clear(Color::from_hex(0x808080));
            list.set_clip(Some(Rect::new(left, 0, 1 + 2 * left, 96)));
            list.sprite(&image, 0, IVec2::ZERO, Orientation::empty(), Style { blend, ..Style::default() }.into());
            assert_equals_reference(&list, left as usize);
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
        let (mut plain, mut affine) = (DisplayList::new((64, 64)), DisplayList::new((64, 64)));
        plain.sprite(&image, 0, at, orientation, Paint::PLAIN);
        let transform = DAffine2::from_translation(at.as_dvec2()) * orientation.transform(size);
        affine.affine(&image, 0, Rect::new(0, 0, size.x, size.y), transform, Paint::PLAIN);
        assert_eq!(reference::draw(&plain), reference::draw(&affine));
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

pub fn drawn(size: (u32, u32), record: impl FnOnce(&mut DisplayList)) -> Vec<Color> {
    let mut list = DisplayList::new(size);
    record(&mut list);
    Rasterizer::new().draw(&list).rgb565().iter().map(|&pixel| Color(pixel)).collect()
}

#[test]
fn a_mesh_covers_each_pixel_once() {
    let (rng, step) = (&mut Rng::with_seed(1), Color::from_channels([1, 1, 1]));
    let surface = Surface::plain(Style { blend: Blend::Add, ..Style::default() }.into());
    for round in 0..40 {
        // On half pixels many edges go through centres. The outer points are far enough out to be clipped.
        let point = |at: IVec2| {
            let place = |index: i32, jitter: f64| [-1e4, -9.0, 8.0, 24.0, 40.0, 57.0, 1e5][index as usize] + jitter;
            let jitter = DVec2::new(rng.f64(), rng.f64()) * 6.0;
            let jitter = if round % 2 == 0 { jitter.round() / 2.0 } else { jitter };
            let at = DVec2::new(place(at.x, jitter.x), place(at.y, jitter.y));
            Corner::flat(at, 1.0 + rng.f64() * 9.0, DVec2::ZERO, shares(step.to_hex()).extend(1.0))
        };
        let points: Vec<Corner> = Rect::new(0, 0, 7, 7).points().map(point).collect();
        let pixels = drawn((48, 48), |list| {
            for first in Rect::new(0, 0, 6, 6).points().map(|at| (at.y * 7 + at.x) as usize) {
                list.triangle([first, first + 1, first + 8].map(|index| points[index]), &surface);
                list.triangle([first, first + 7, first + 8].map(|index| points[index]), &surface);
            }
        });
        assert_eq!(pixels.iter().position(|&pixel| pixel != step), None, "round {round}");
    }
}

#[test]
fn textures_are_perspective_correct() {
    // Each texel's colour spells out where it is.
    let texel = |at: IVec2| (Color::from_channels([at.x as u16, at.y as u16, 31]).to_hex() << 8 | 255).to_be_bytes();
    let texels: Vec<Rgba> = Rect::new(0, 0, 32, 64).points().map(texel).collect();
    let image = Arc::new(Image::from_frames(vec![Texture::encode(32, 64, &texels)]));
    let (rng, surface) = (&mut Rng::with_seed(2), Surface { image: Some((&image, 0)), ..Surface::plain(Paint::PLAIN) });
    let mut checked = 0;
    for _ in 0..60 {
        let [a, b, c] = [(); 3].map(|()| {
            let at = (DVec2::new(rng.f64(), rng.f64()) * 3200.0).round() / 16.0 - 40.0;
            (at, 0.1 + rng.f64() * rng.f64() * 50.0, DVec2::new(rng.f64(), rng.f64()) * surface.texture_size().unwrap())
        });
        let corners = [a, b, c].map(|(at, distance, uv)| Corner::flat(at, distance, uv, DVec4::ONE));
        let pixels = drawn((128, 128), |list| list.triangle(corners, &surface));
        for (at, pixel) in Rect::new(0, 0, 128, 128).points().zip(pixels).filter(|(_, pixel)| *pixel != Color::BLACK) {
            let center = at.as_dvec2() + 0.5;
            let weights =
                [(a, b, c), (b, c, a), (c, a, b)].map(|(own, p, q)| (p.0 - center).perp_dot(q.0 - center) / own.1);
            let wanted = (a.2 * weights[0] + b.2 * weights[1] + c.2 * weights[2]) / weights.iter().sum::<f64>();
            let got = DVec2::new(pixel.channels()[0].into(), pixel.channels()[1].into()) + 0.5;
            assert!((got - wanted).abs().max_element() < 0.52, "{got} for {wanted}");
            checked += 1;
        }
    }
    assert!(checked > 50_000);
}

#[test]
fn the_nearer_triangle_shows_in_either_order_and_the_first_wins_a_tie() {
    let shown = |layers: [(f64, u32); 2]| {
        drawn((2, 2), |list| {
            for (distance, rgb) in layers {
                let corner = |at: DVec2| Corner::flat(at * 9.0, distance, DVec2::ZERO, shares(rgb).extend(1.0));
                let mut surface = Surface::plain(Paint::PLAIN);
                surface.finish.tests_depth = true;
                list.triangle([DVec2::ZERO, DVec2::X, DVec2::Y].map(corner), &surface);
            }
        })[0]
            .to_hex()
    };
    assert_eq!(shown([(500.0, 0xff0000), (500.1, 0x0000ff)]), 0xff0000);
    assert_eq!(shown([(500.1, 0x0000ff), (500.0, 0xff0000)]), 0xff0000);
    assert_eq!(shown([(7.0, 0x0000ff), (7.0, 0xff0000)]), 0x0000ff);
}

#[test]
fn wild_geometry_is_harmless() {
    let (rng, wild) = (&mut Rng::with_seed(3), [f64::NAN, f64::INFINITY, -1e308, 1e300, 1e9, -1e-300, 0.0, 1.0, 30.0]);
    let image = random_image(rng, true);
    let mut list = DisplayList::new((40, 30));
    for round in 0..4000 {
        let mut any = || rng.choice(&wild[round % 5..]).copied().unwrap();
        let corners = [(); 3].map(|()| Corner {
            position: DVec3::new(any(), any(), any()),
            uv: DVec2::new(any(), any()),
            color: DVec4::new(any(), any(), any(), any()),
            fog: any(),
        });
        let finish = random_finish(&mut Rng::with_seed(round as u64), Paint::PLAIN);
        list.triangle(corners, &Surface { image: Some((&image, 0)), finish });
        list.light(IVec2::new(to_pixel(any()), to_pixel(any())), to_pixel(any()), DVec3::splat(any()));
        list.shadow([DVec2::new(any(), any()), DVec2::new(any(), any())], 8.0);
    }
    list.apply_lights(DVec3::splat(0.5));
    assert!(list.triangles.all.len() > 50 && !list.shadows.is_empty());
    assert_eq!(Rasterizer::new().draw(&list).rgb565(), reference::draw(&list));
}

#[test]
fn a_wall_shadows_only_what_is_behind_it() {
    let rows = picture((7, 5), |list| {
        list.clear(Color::WHITE);
        list.light(IVec2::new(0, 2), 500, DVec3::ONE);
        list.shadow([DVec2::new(3.0, 3.0), DVec2::new(3.0, 1.0)], 0.0);
        list.apply_lights(DVec3::ZERO);
    });
    assert_eq!(rows, ["######.", "####...", "####...", "####...", "######."]);
}

#[test]
fn full_ambient_light_changes_nothing() {
    let mut list = random_scene(&mut Rng::with_seed(5), (64, 48), false);
    let before = reference::draw(&list);
    list.apply_lights(DVec3::ONE);
    assert_eq!(reference::draw(&list), before);
}

#[test]
fn a_nine_slice_has_no_gaps_and_keeps_its_corners() {
    let texels =
        Rect::new(0, 0, 5, 5).points().map(|at| [at.x as u8 * 50, at.y as u8 * 50, 255, 255]).collect::<Vec<_>>();
    let (image, whole) = (Arc::new(Image::from_frames(vec![Texture::encode(5, 5, &texels)])), Rect::new(0, 0, 5, 5));
    for width in [4, 5, 333, 640] {
        let area = Rect::new(0, 0, width, 9);
        let pixels =
            drawn((width as u32, 9), |list| list.nine_slice(&image, 0, [whole, whole.grown(-2)], area, Paint::PLAIN));
        for (at, pixel) in area.points().zip(pixels) {
            let source = IVec2::select(at.cmplt(IVec2::splat(2)), at, (at - area.size() + 5).max(IVec2::splat(2)));
            assert_eq!(pixel, image.frames[0].texel(source).color, "{at} of {width}");
        }
    }
}

#[test]
fn threads_draw_the_same_pixels() {
    let (mut alone, mut together) = (Rasterizer::new(), Rasterizer::new());
    for seed in 0..12 {
        let (rng, size) = (&mut Rng::with_seed(seed), [SCREEN, (320, 240), (97, 20)][seed as usize % 3]);
        let mut list = random_scene(rng, size, seed % 4 == 3);
        list.set_clip(None);
        while !list.is_heavy() {
            list.rect(list.view(), Color::BLACK, Style { blend: Blend::Add, ..Style::default() }.into());
        }
        together.set_threads(2 + seed as usize / 4);
        assert_eq!(together.draw(&list), alone.draw(&list), "seed {seed}");
    }
}
