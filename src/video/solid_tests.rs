//! Opaque triangles, for which the rasterizer has its shortcuts, on every instruction set against the reference.

use std::sync::Arc;

use fastrand::Rng;
use glam::{DVec2, DVec4};

use super::setup::THICKEST_FOG;
use super::tests::{assert_equals_reference, random_finish, random_paint};
use super::*;

/// Most have sides that are powers of two, since only those wrap without a division.
fn opaque_image(rng: &mut Rng) -> Arc<Image> {
    let mut side = || rng.choice([1, 8, 64, 64, 256, 48]).unwrap();
    let (width, height) = (side(), side());
    let texels: Vec<Rgba> = (0..width * height).map(|_| [rng.u8(..), rng.u8(..), rng.u8(..), 255]).collect();
    Arc::new(Image::from_frames(vec![Texture::encode(width, height, &texels)]))
}

/// From face on to nearly edge on, and from a corner of one texel to many copies of the texture.
fn broad_corners(rng: &mut Rng, screen: DVec2, texture_size: DVec2) -> [Corner; 3] {
    let repeats = rng.choice([0.01, 1.0, 1.0, 1.99, -3.0, 20.0]).unwrap();
    let (fog, depth) =
        (rng.choice([0.0, 1.0, 3.0, THICKEST_FOG]).unwrap(), rng.choice([0.0, 3.0, 100.0, 1e4]).unwrap());
    let (is_white, is_round) = (rng.u8(..3) == 0, rng.bool());
    [(); 3].map(|()| {
        let at = (DVec2::new(rng.f64(), rng.f64()) * 1.4 - 0.2) * screen;
        let uv = DVec2::new(rng.f64(), rng.f64());
        let (at, uv) = if is_round { ((at / 8.0).round() * 8.0 + 0.5, uv.round()) } else { (at, uv) };
        let color = if is_white { DVec4::ONE } else { shares(rng.u32(..1 << 24)).extend(1.0) };
        let fog = fog * if is_round { f64::from(rng.i8(-1..=1)) } else { rng.f64() - 0.3 };
        Corner { fog, ..Corner::flat(at, 1.0 + rng.f64() * depth, uv * texture_size * repeats, color) }
    })
}

#[test]
fn broad_triangles_equal_the_reference() {
    let rng = &mut Rng::with_seed(1);
    let images = [(); 8].map(|()| opaque_image(rng));
    for round in 0..300 {
        let mut list = DisplayList::new(if round < 4 { SCREEN } else { (203, 40) });
        let screen = list.screen().size().as_dvec2();
        for _ in 0..4 {
            let paint = random_paint(rng, true);
            let image = rng.choice(&images).map(|image| (image, 0)).filter(|_| rng.u8(..5) != 0);
            let surface = Surface { image, finish: random_finish(rng, paint) };
            let mut run = list.triangles(surface);
            for _ in 0..2 {
                run.add(broad_corners(rng, screen, surface.texture_size().unwrap_or(DVec2::ONE)));
            }
        }
        assert_equals_reference(&list, round);
    }
}

/// Each is drawn again a hair nearer and a hair farther, where only the rounding of its plane says what shows.
#[test]
fn a_triangle_that_is_nearly_hidden_equals_the_reference() {
    let rng = &mut Rng::with_seed(2);
    let mut surface = Surface::plain(Paint::PLAIN);
    surface.finish.tests_depth = true;
    for round in 0..300 {
        let mut list = DisplayList::new(if round % 10 == 0 { SCREEN } else { (90, 50) });
        let (screen, distance) = (list.screen().size().as_dvec2(), rng.choice([0.2, 1.0, 64.0, 900.0]).unwrap());
        let wall = [DVec2::splat(-1.0), DVec2::new(3.0, -1.0), DVec2::new(-1.0, 3.0)];
        list.triangle(wall.map(|at| Corner::flat(at * screen, distance, DVec2::ZERO, DVec4::ONE)), &surface);
        for _ in 0..12 {
            let (middle, color) = (DVec2::new(rng.f64(), rng.f64()), shares(rng.u32(..1 << 24)).extend(1.0));
            let (reach, hair) = (rng.choice([0.05, 0.3, 2.0]).unwrap(), rng.choice([1e-7, 1e-6, 1e-5, 1e-2]).unwrap());
            let corner = |()| {
                let at = (middle + (DVec2::new(rng.f64(), rng.f64()) - 0.5) * reach) * screen;
                Corner::flat(at, distance * (1.0 + f64::from(rng.i8(-1..4)) * hair), DVec2::ZERO, color)
            };
            list.triangle([(); 3].map(corner), &surface);
        }
        assert_equals_reference(&list, round);
    }
}
