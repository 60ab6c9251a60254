//! How a body walks, and rides.

use std::f64::consts::{FRAC_PI_2, TAU};

use glam::DVec2;

use super::*;
use crate::physics::Response;

const SPEEDS: [f64; 6] = [0.02, 0.05, 0.1, 0.125, 0.25, 0.5];

fn floor() -> Vec<Corners> {
    quad([[-50.0, 0.0, -50.0], [-50.0, 0.0, 50.0], [50.0, 0.0, 50.0], [50.0, 0.0, -50.0]])
}

fn walker_on(triangles: &[Corners], at: [f64; 3]) -> (Yard, Slot) {
    let mut yard = Yard::new(triangles);
    let slot = yard.add_walker(at);
    (0..40).for_each(|_| yard.drive(slot, 0.0, 0.0));
    (yard, slot)
}

#[test]
fn seams_in_floors_slopes_and_walls_take_no_speed() {
    for (seed, slope) in (0..40).zip([0.0, 0.25, 1.0, 1.25].into_iter().cycle()) {
        let mut dice = Dice::new(seed / 4);
        let (mut yard, slot) = walker_on(&sheet(|x, z| [x, x * slope, z]), [0.0, 1.0, 0.0]);
        let (start, way) = (yard.at(slot), dice.vector(1.0) / 8.0);
        let rise = way.x * slope;
        assert_near(yard.walk(slot, way.x, way.z, 48), (start + way.with_y(rise) * 48.0).into());
        assert!(!yard.touching(slot).wall);
    }
    for speed in SPEEDS {
        let (mut yard, slot) = walker_on(&[floor(), sheet(|x, y| [x, y, -0.5])].concat(), [-6.0, 0.0, 0.0]);
        assert_near(yard.walk(slot, speed, -speed, 24), [24.0 * speed - 6.0, 0.0, 0.0]);
        assert!(yard.touching(slot).wall);
    }
}

#[test]
fn a_walker_follows_hills_and_stands_still_on_them() {
    let hills = sheet(|x, z| [x, 0.6 * libm::sin(x * 1.3) + 0.5 * libm::cos(z), z]);
    for seed in 0..24 {
        let way = DVec2::from_angle(TAU * f64::from(seed) / 24.0) * SPEEDS[seed as usize % 6];
        let (mut yard, slot) = walker_on(&hills, [0.0, 1.0, 0.0]);
        let (start, ticks) = (yard.at(slot), (6.0 / way.length()) as u32);
        let end = yard.walk(slot, way.x, way.y, ticks);
        assert_near((end - start).with_y(0.0), [way.x * f64::from(ticks), 0.0, way.y * f64::from(ticks)]);
        assert_eq!(yard.walk(slot, 0.0, 0.0, 20), end);
    }
}

/// Six of them, from x = 1, and a landing.
fn stairs(rise: f64, tread: f64) -> Vec<Corners> {
    let stair = |number: f64| block([1.0 + tread * number, 0.0, -20.0], [40.0, rise * (number + 1.0), 20.0]);
    (0..6).map(f64::from).flat_map(stair).chain(floor()).collect()
}

#[test]
fn stairs_are_climbed_and_descended_without_leaving_the_ground() {
    for (rise, tread, radius) in
        [(0.25, 0.5, 0.5), (0.4, 0.5, 0.5), (0.3, 0.3, 0.5), (0.375, 1.0, 0.25), (0.3, 0.25, 0.25)]
    {
        for (speed, sideways) in SPEEDS.into_iter().flat_map(|speed| [(speed, 0.0), (speed, speed)]) {
            let (mut yard, slot) = walker_on(&stairs(rise, tread), [0.0; 3]);
            yard.body(slot).shape = Some(Shape::Capsule { radius, height: 2.0 });
            let ticks = (10.0 / speed) as u32;
            let top = yard.walk(slot, speed, sideways, ticks);
            assert!(top.x > 9.0 && (top.y - 6.0 * rise).abs() < 1e-3, "{rise} by {tread} at {speed}: {top}");
            let bottom = yard.walk(slot, -speed, -sideways, ticks);
            assert!(bottom.x < 0.1 && bottom.y.abs() < 1e-3, "{rise} by {tread} at {speed}: {bottom}");
        }
    }
}

#[test]
fn stairs_are_climbed_along_a_wall_and_a_walker_can_rest_on_an_edge() {
    let walled = [stairs(0.3, 0.5), block([-9.0, 0.0, 0.5], [40.0, 9.0, 1.0])].concat();
    let (mut yard, slot) = walker_on(&walled, [0.0; 3]);
    let on_edge = yard.walk(slot, 0.1, 0.1, 6);
    assert!(on_edge.y > 0.05 && on_edge.y < 0.25, "{on_edge}");
    assert_eq!(yard.walk(slot, 0.0, 0.0, 10), on_edge);
    assert_near(yard.walk(slot, 0.1, 0.1, 54), [6.0, 1.8, 0.0]);
}

#[test]
fn a_ledge_above_the_step_and_a_slope_past_the_limit_are_walls() {
    for speed in SPEEDS {
        for height in [0.42, 0.5, 0.55, 0.75, 1.0] {
            let (mut yard, slot) = walker_on(&stairs(height, 4.0), [0.0; 3]);
            let end = yard.walk(slot, speed, 0.0, 100);
            assert!(end.x < 0.51 && end.y.abs() < 1e-3 && yard.touching(slot).wall, "{height} at {speed}: {end}");
        }
        let (mut yard, slot) = walker_on(&[floor(), sheet(|x, z| [x, 1.5 * (x - 1.0), z])].concat(), [0.0; 3]);
        assert!(yard.walk(slot, speed, 0.0, 100).y.abs() < 1e-3);
        // Nor does jumping at it help.
        yard.body(slot).velocity.y = 0.2;
        (0..120).for_each(|_| yard.drive(slot, speed, 0.0));
        assert!(yard.at(slot).y.abs() < 1e-3, "{speed}: {}", yard.at(slot));
    }
}

#[test]
fn a_walker_falls_off_a_cliff_and_is_held_by_a_trough() {
    let (mut yard, slot) = walker_on(&[floor(), block([-2.0, 0.0, -2.0], [0.0, 3.0, 2.0])].concat(), [-1.0, 3.0, 0.0]);
    yard.walk(slot, 0.05, 0.0, 26);
    (0..4).for_each(|_| yard.drive(slot, 0.05, 0.0));
    assert!(!yard.touching(slot).ground && yard.at(slot).y > 2.5);

    let (mut yard, slot) = walker_on(&sheet(|x, z| [x, 2.0 * x.abs() + z / 4.0, z]), [0.25, 2.0, 0.0]);
    let start = yard.walk(slot, 0.0, 0.0, 5);
    assert_near(yard.walk(slot, 0.0, -0.1, 30), (start + DVec3::new(0.0, -0.75, -3.0)).into());
}

#[test]
fn an_inner_corner_of_any_angle_holds_a_walker_still_and_lets_it_go() {
    for spread in [0.125, 0.5, 1.0, 4.0] {
        let wall =
            |side: f64| quad([[5.0, 0.0, 0.0], [5.0, 4.0, 0.0], [-5.0, 4.0, 10.0 * side], [-5.0, 0.0, 10.0 * side]]);
        let (mut yard, slot) = walker_on(&[floor(), wall(spread), wall(-spread)].concat(), [-2.0, 0.0, 0.25]);
        let corner = yard.walk(slot, 0.2, 0.0, 200);
        assert_near(corner, [5.0 - 0.5 * libm::hypot(1.0, spread) / spread, 0.0, 0.0]);
        assert!(yard.walk(slot, 0.2, 0.01, 10).abs_diff_eq(corner, 1e-9));
        assert_near(yard.walk(slot, -0.2, 0.0, 5), (corner - DVec3::X).into());
    }
}

#[test]
fn a_ramp_under_a_low_ceiling_stops_a_walker_and_a_jump_ends_at_the_ceiling() {
    let (mut yard, slot) =
        walker_on(&[sheet(|x, z| [x, x / 2.0, z]), sheet(|x, z| [x, 4.0, z])].concat(), [0.0, 0.5, 0.0]);
    let end = yard.walk(slot, 0.1, 0.05, 80);
    assert!((end.y - 2.0).abs() < 1e-3 && (end.z - 4.0).abs() < 1e-3 && yard.touching(slot).ceiling, "{end}");
    yard.walk(slot, -0.1, 0.0, 20);
    yard.body(slot).velocity.y = 5.0;
    yard.drive(slot, 0.0, 0.0);
    assert!((yard.at(slot).y - 2.0).abs() < 1e-9 && yard.body(slot).velocity.y == 0.0);
}

fn add_platform(yard: &mut Yard, is_mesh: bool, at: [f64; 3]) -> Slot {
    let mesh = Shape::Mesh(Arc::new(structure(&block([-3.0, -0.5, -3.0], [3.0, 0.5, 3.0]))));
    let slot = yard.add(if is_mesh { mesh } else { Shape::Box { half: DVec3::new(3.0, 0.5, 3.0) } }, at);
    yard.world[slot].body.solidity.solid = true;
    slot
}

#[test]
fn a_rider_goes_with_a_platform_that_moves_is_put_somewhere_or_turns() {
    for is_mesh in [false, true] {
        let mut yard = Yard::default();
        let rider = yard.add_walker([2.0, 0.0, 0.0]);
        let platform = add_platform(&mut yard, is_mesh, [0.0, -0.5, 0.0]);
        yard.walk(rider, 0.0, 0.0, 1);
        for way in [DVec3::new(0.1, 0.2, 0.0), DVec3::new(0.0, -3.0, 1.0), DVec3::Y * 50.0] {
            let start = yard.at(rider);
            yard.body(platform).velocity = way;
            assert_near(yard.walk(rider, 0.0, 0.0, 10), (start + way * 10.0).into());
        }
        yard.body(platform).velocity = DVec3::ZERO;
        yard.body(platform).teleport(DVec3::new(0.0, -0.5, 0.0));
        assert_near(yard.walk(rider, 0.0, 0.0, 1), [2.0, 0.0, 0.0]);

        yard.body(platform).spin = FRAC_PI_2 / 30.0;
        assert_near(yard.walk(rider, 0.0, 0.0, 30), [0.0, 0.0, 2.0]);
        assert_near(yard.body(rider).forward(), [-1.0, 0.0, 0.0]);
    }
}

#[test]
fn a_fast_platform_pushes_a_body_and_never_through_a_wall() {
    for is_mesh in [false, true] {
        let (mut yard, slot) = walker_on(&[floor(), sheet(|y, z| [30.0, y, z])].concat(), [0.0; 3]);
        let platform = add_platform(&mut yard, is_mesh, [-10.0, 1.0, 0.0]);
        yard.body(platform).velocity.x = 20.0;
        assert_near(yard.walk(slot, 0.0, 0.0, 1), [13.5, 0.0, 0.0]);
        yard.body(platform).velocity.x = 0.25;
        for _ in 0..120 {
            yard.drive(slot, 0.0, 0.0);
            assert!(yard.at(slot).x < 29.501 && yard.at(slot).y > -0.001, "{}", yard.at(slot));
        }
    }
}

#[test]
fn a_one_way_platform_is_jumped_through_stood_on_and_dropped_from() {
    for is_mesh in [false, true] {
        let (mut yard, slot) = walker_on(&floor(), [0.0; 3]);
        let platform = add_platform(&mut yard, is_mesh, [0.0, 2.5, 0.0]);
        yard.world[platform].body.solidity.one_way = true;
        yard.body(slot).velocity.y = 0.3;
        (0..60).for_each(|_| yard.step());
        assert_near(yard.walk(slot, 0.0, 0.0, 5), [0.0, 3.0, 0.0]);
        yard.world[slot].body.drops = true;
        (0..60).for_each(|_| yard.step());
        assert_near(yard.at(slot), [0.0; 3]);
    }
}

#[test]
fn solid_bodies_stop_each_other_and_crates_stack() {
    let mut yard = Yard::new(&floor());
    let walkers = [-3.0, 3.0].map(|x| yard.add_walker([x, 0.0, 0.0]));
    let crates = [6.0, 3.0, 1.0].map(|y| yard.add(Shape::Box { half: DVec3::splat(0.5) }, [0.0, y, 9.0]));
    for slot in walkers.into_iter().chain(crates) {
        yard.world[slot].body.solidity.solid = true;
        yard.body(slot).gravity = 0.01;
    }
    for _ in 0..60 {
        yard.body(walkers[1]).velocity.x = -40.0;
        yard.drive(walkers[0], 40.0, 0.0);
        assert!((yard.at(walkers[1]).x - yard.at(walkers[0]).x - 1.0).abs() < 1e-3);
    }
    for (slot, y) in crates.into_iter().zip([2.5, 1.5, 0.5]) {
        assert_near(yard.at(slot), [0.0, y, 9.0]);
    }
}

#[test]
fn a_ball_bounces_lower_each_time_and_comes_to_rest() {
    let mut yard = Yard::new(&floor());
    let ball = yard.add(Shape::Sphere { radius: 0.5 }, [0.0, 4.5, 0.0]);
    yard.body(ball).gravity = 0.01;
    yard.world[ball].body.response = Response::Bounce;
    yard.world[ball].body.bounciness = 0.5;
    let heights: Vec<f64> = (0..200).map(|_| (yard.step(), yard.at(ball).y - 0.5).1).collect();
    let peaks: Vec<f64> = heights.windows(3).filter(|it| it[0] < it[1] && it[1] >= it[2]).map(|it| it[1]).collect();
    assert!((peaks[0] - 1.0).abs() < 0.15 && peaks.is_sorted_by(|a, b| a > b), "{peaks:?}");
    assert!(heights[199].abs() < 1e-9 && yard.body(ball).velocity == DVec3::ZERO && yard.touching(ball).ground);
}
