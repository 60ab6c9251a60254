//! Bodies on whole and half pixels, where corners meet exactly. Random numbers never land there.

use glam::{DVec2, IVec2};

use super::body::Solidity;
use super::tests::{MARGIN, Room, body, crate_of};
use super::*;
use crate::map::Grid;
use crate::video::Orientation;

fn forms() -> Vec<Form> {
    let polygon = |corners: &[(f64, f64)]| Form::Polygon(corners.iter().copied().map(DVec2::from).collect());
    vec![
        Form::Box { half: DVec2::new(5.0, 7.0), angle: 0.0, upright: false },
        crate_of(16.0),
        crate_of(9.0),
        Form::Circle { radius: 5.0 },
        Form::Circle { radius: 8.0 },
        polygon(&[(0.0, -6.0), (6.0, 0.0), (0.0, 6.0), (-6.0, 0.0)]),
        polygon(&[(0.0, -6.0), (6.0, 6.0), (-6.0, 6.0)]),
    ]
}

/// Ground that rises, falls or stays level in each column, from a height of 0. It is mirrored by a `way`.
fn hills(steps: &[i32], way: Orientation) -> Room {
    let (mut cells, mut row) = (Vec::new(), 0);
    for (column, &step) in (-2..).zip([0, 0].iter().chain(steps).chain(&[0; 8])) {
        let solid_from = row + i32::from(step < 0);
        if step != 0 {
            cells.push((IVec2::new(column, solid_from - 1), 2, step < 0));
        }
        cells.extend((solid_from..solid_from + 2).map(|row| (IVec2::new(column, row), 1, false)));
        row -= step;
    }
    let mirrored = |(at, tile, falls): (IVec2, u32, bool)| {
        let flips = [Orientation::FLIP_X, Orientation::FLIP_Y].map(|flip| way.contains(flip));
        let at = IVec2::select(flips.into(), -1 - at, at);
        (at, tile, Orientation::from_flips(falls != flips[0], flips[1]))
    };
    Room::new(Grid::orthogonal(IVec2::splat(16)), cells.into_iter().map(mirrored))
}

/// Each pair of a rise, a level stretch and a fall, and so each inner and outer corner.
fn profiles() -> impl Iterator<Item = [i32; 3]> {
    (0..9).map(|number| [number / 3 - 1, number % 3 - 1, number % 3 - 1])
}

#[test]
fn a_walker_keeps_its_pace_through_every_corner() {
    for (steps, form) in profiles().flat_map(|steps| forms().into_iter().map(move |form| (steps, form))) {
        for (pace, gravity) in [(0.5, 0.25), (0.5, 1.0), (1.0, 0.5), (1.0, 1.0), (-1.0, 0.5), (2.0, 4.0), (-4.0, 0.5)] {
            for start in [16.0, 16.5] {
                let mut room = hills(&steps, Orientation::from_flips(pace < 0.0, false));
                let mut walker = Body { gravity, ..body(&form, DVec2::ZERO) };
                walker.position = DVec2::new(-start * f64::signum(pace), -walker.bounds().max.y);
                let slot = room.add(walker);
                for _ in 0..(90.0 / f64::abs(pace)) as u32 {
                    let before = room.world[slot].body.position;
                    room.world[slot].body.velocity.x = pace;
                    let after = room.step(slot).0.position;
                    let case = format_args!("{form:?} on {steps:?} at {pace} with gravity {gravity}, from {before}");
                    assert!((after.x - before.x - pace).abs() < MARGIN, "{case} to {after}");
                }
            }
        }
    }
}

#[test]
fn a_body_that_is_pressed_along_a_wall_slides_through_every_corner() {
    for (steps, form) in profiles().flat_map(|steps| forms().into_iter().map(move |form| (steps, form))) {
        for (flip_x, flip_y) in [(false, false), (true, false), (false, true), (true, true)] {
            for push in [DVec2::new(1.0, 0.5), DVec2::new(2.0, 0.0), DVec2::new(4.0, 3.0)] {
                let mut room = hills(&steps, Orientation::from_flips(flip_x, flip_y));
                let mut slider = Body { flip: [flip_x, flip_y], ..body(&form, DVec2::ZERO) };
                let mirror = slider.mirror();
                slider.position = DVec2::new(-16.0, -body(&form, DVec2::ZERO).bounds().max.y) * mirror;
                let slot = room.add(slider);
                while room.world[slot].body.position.x * mirror.x < 60.0 {
                    let before = room.world[slot].body.position;
                    room.world[slot].body.velocity = push * mirror;
                    let gone = (room.step(slot).0.position - before) * mirror;
                    assert!(gone.x > 0.2, "{form:?} on {steps:?} by {}, from {before} goes {gone}", push * mirror);
                }
            }
        }
    }
}

#[test]
fn a_stack_of_any_height_rides_a_platform() {
    let (mut room, solidity) = (Room::drawn(&[]), Solidity { solid: true, one_way: false });
    let crate_at =
        |height: i32| Body { solidity, gravity: 0.5, ..body(&crate_of(8.0), DVec2::Y * f64::from(-8 * height)) };
    let top_first: Vec<Slot> = (1..=40).rev().map(|height| room.add(crate_at(height))).collect();
    let platform = room.add(Body { solidity, ..body(&crate_of(8.0), DVec2::ZERO) });
    for velocity in [(0.0, 0.0), (2.0, 0.0), (0.0, 3.0), (-1.5, -2.0)].into_iter().flat_map(|velocity| [velocity; 8]) {
        room.world[platform].body.velocity = velocity.into();
        let base = room.step(platform).0.position;
        for (&slot, height) in top_first.iter().rev().zip(1..) {
            let wanted = base + crate_at(height).position;
            assert!(room.world[slot].body.position.abs_diff_eq(wanted, MARGIN), "crate {height} at {velocity:?}");
        }
    }
}
