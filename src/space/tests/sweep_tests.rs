//! Sweeps, rays and the index, against references that take small steps or look at everything.

use glam::DVec2;

use super::*;
use crate::physics::Response;
use crate::space::figure::Triangle;

const STEPS: u32 = 128;

fn times() -> impl Iterator<Item = f64> {
    (0..=STEPS).map(|step| f64::from(step) / f64::from(STEPS))
}

/// A contact must be where the gap is 0, with none before it. Without one, the gap must never close.
#[track_caller]
fn check_first_contact(seed: u64, contact: Option<Contact>, gap_at: impl Fn(f64) -> f64) {
    let end = contact.map_or(1.0, |contact| contact.time);
    for time in times().map(|share| share * end) {
        assert!(gap_at(time) >= -1.1 * SLOP, "seed {seed}: {} deep at {time}, before {contact:?}", gap_at(time));
    }
    assert!(contact.is_none() || gap_at(end).abs() < 1e-6, "seed {seed}: {contact:?} is {} away", gap_at(end));
}

fn some_capsule(dice: &mut Dice) -> Capsule {
    Capsule { low: dice.vector(3.0), length: dice.between(-1.0, 2.0).max(0.0), radius: dice.between(0.25, 1.0) }
}

#[test]
fn a_capsule_stops_where_it_first_touches_a_triangle() {
    let mut contacts = 0;
    for seed in 0..1200 {
        let mut dice = Dice::new(seed);
        let mut corners = [(); 3].map(|()| dice.vector(2.0));
        // Floors and walls are the usual case, and the one in which an end of the line and its side tie.
        if let axis @ 0..3 = dice.rng.usize(..6) {
            corners.iter_mut().for_each(|corner| corner[axis] = 0.5);
        }
        let capsule = some_capsule(&mut dice);
        let by = (dice.vector(1.0) - capsule.low) * dice.between(0.5, 3.0);
        let Some(triangle) = Triangle::new(corners).filter(|_| gap_to_triangle(&capsule, corners) >= 0.0) else {
            continue;
        };
        let contact = Figure::Triangle(triangle).sweep(&capsule, by, 1.0, f64::INFINITY);
        check_first_contact(seed, contact, |time| gap_to_triangle(&capsule.moved(by * time), corners));
        if let Some(Contact { time, point, normal }) = contact {
            let away = gap_to_triangle(&capsule.moved(by * time + normal * 0.01), corners);
            assert!((away - 0.01).abs() < 1e-5, "seed {seed}: the normal is not the way out");
            assert!(normal.y == 0.0 || distance_to_triangle(point, corners) < 1e-6, "seed {seed}");
            contacts += 1;
        }
    }
    assert!(contacts > 400, "{contacts}");
}

#[test]
fn two_bodies_that_both_move_meet_when_their_shapes_first_do() {
    let mut contacts = 0;
    for seed in 0..400 {
        let mut dice = Dice::new(seed);
        let Capsule { low, length, radius } = some_capsule(&mut dice);
        let half = dice.vector(1.0).abs() + 0.25;
        let yaw = if dice.is_round { 0.0 } else { dice.between(0.0, 6.0) };
        let mut yard = Yard::default();
        let round = yard.add(Shape::Capsule { radius, height: length + 2.0 * radius }, (low * 20.0).into());
        let square = yard.add(Shape::Box { half }, dice.vector(40.0).into());
        yard.body(square).place.angles.x = yaw;
        yard.world[round].body.reacts = true;
        let starts = [round, square].map(|slot| yard.at(slot));
        let ways = starts.map(|start| (dice.vector(1.0) - start) * 2.0);
        for (slot, way) in [round, square].into_iter().zip(ways) {
            yard.body(slot).velocity = way;
        }
        yard.step();

        let gap_at = |time: f64| {
            let foot = starts[0] - starts[1] + (ways[0] - ways[1]) * time;
            let level = DVec2::from_angle(-yaw).rotate(DVec2::new(foot.x, foot.z));
            let from_box = |y: f64| (DVec3::new(level.x, y, level.y).abs() - half).max(DVec3::ZERO).length();
            least(|share| from_box(foot.y + radius + length * share)) - radius
        };
        check_first_contact(seed, yard.hits.first().map(|hit| hit.strike.contact), gap_at);
        assert_eq!(yard.hits.is_empty(), least(gap_at) > -SLOP, "seed {seed}");
        contacts += yard.hits.len();
    }
    assert!(contacts > 150, "{contacts}");
}

#[test]
fn boxes_meet_by_their_turned_sides() {
    let mut yard = Yard::default();
    let [moving, still] = [[-100.0, 0.0, 0.0], [0.0; 3]].map(|at| yard.add(Shape::Box { half: DVec3::ONE }, at));
    yard.world[moving].body.reacts = true;
    yard.body(moving).velocity.x = 200.0;
    yard.body(still).place.angles.x = std::f64::consts::FRAC_PI_4;
    yard.step();
    let contact = yard.hits[0].strike.contact;
    assert!((contact.time * 200.0 - (99.0 - std::f64::consts::SQRT_2)).abs() < 1e-9);
    assert_near(contact.normal, [-1.0, 0.0, 0.0]);
}

#[test]
fn the_index_changes_no_sweep_and_no_ray() {
    let fuel = Fuel::unlimited();
    for seed in 0..20 {
        let mut dice = Dice::new(seed);
        let mut triangle = || {
            let (center, size) = (dice.vector(10.0), dice.between(0.5, 3.0));
            [(); 3].map(|()| (center + dice.vector(size)).as_vec3().as_dvec3())
        };
        let triangles: Vec<Corners> = (0..300).map(|_| triangle()).collect();
        let terrain = structure(&triangles);
        let obstacles = Obstacles::new(Some(&terrain), &[], &fuel);
        let figures = || triangles.iter().copied().filter_map(Triangle::new).map(Figure::Triangle);
        let first = |contacts: Vec<Contact>| contacts.into_iter().map(|contact| contact.time).reduce(f64::min);
        for _ in 0..30 {
            let capsule = some_capsule(&mut dice).moved(dice.vector(10.0));
            let by = dice.vector(20.0);
            let swept = figures().filter_map(|figure| figure.sweep(&capsule, by, 1.0, f64::INFINITY)).collect();
            assert_eq!(obstacles.sweep(&capsule, by).map(|strike| strike.contact.time), first(swept), "seed {seed}");
            let cast = figures().filter_map(|figure| figure.cast(capsule.low, by)).collect();
            assert_eq!(obstacles.cast(capsule.low, by).map(|strike| strike.contact.time), first(cast), "seed {seed}");
        }
    }
}

#[test]
fn no_ray_slips_between_two_triangles() {
    let terrain = structure(&sheet(|x, z| [x, (x * z) / 8.0, z]));
    let fuel = Fuel::unlimited();
    for seed in 0..2000 {
        let mut dice = Dice::new(2 * seed);
        let (x, z) = (dice.between(-7.0, 7.0), dice.between(-7.0, 7.0));
        let from = DVec3::new(x, x * z / 8.0, z) + dice.vector(1.0).with_y(9.0);
        let by = (DVec3::new(x, x * z / 8.0, z) - from) * 2.0;
        assert!(Obstacles::new(Some(&terrain), &[], &fuel).cast(from, by).is_some(), "seed {seed}");
    }
}

/// A closed room with blocks, ramps and loose triangles in it, which cross each other.
fn cluttered_room(dice: &mut Dice) -> Vec<Corners> {
    let mut triangles: Vec<Corners> =
        block([-5.0, 0.0, -5.0], [5.0, 9.0, 5.0]).into_iter().map(|[a, b, c]| [a, c, b]).collect();
    for _ in 0..4 {
        let [x, _, z] = dice.vector(4.0).to_array();
        let [w, h, d] = [2.0, 1.5, 2.0].map(|most| dice.between(0.25, most));
        triangles.extend(block([x, 0.0, z], [x + w, h, z + d]));
        triangles.extend(quad([[-x, 0.0, z], [-x, 0.0, z + d], [w - x, 2.0 * h, z + d], [w - x, 2.0 * h, z]]));
        triangles.push([(); 3].map(|()| dice.vector(5.0).with_y(dice.between(0.0, 4.0))));
    }
    let stored = triangles.into_iter().map(|corners| corners.map(|corner| corner.as_vec3().as_dvec3()));
    stored.filter(|&corners| Triangle::new(corners).is_some()).collect()
}

#[test]
fn no_body_ends_inside_terrain_or_stuck_at_any_speed() {
    for seed in 0..80 {
        let mut dice = Dice::new(seed);
        let triangles = cluttered_room(&mut dice);
        let mut yard = Yard::new(&triangles);
        let slot = yard.add_walker([0.0, 6.0, 0.0]);
        let radius = dice.between(0.25, 0.75);
        yard.body(slot).shape = Some(Shape::Capsule { radius, height: 2.0 * radius + dice.between(0.0, 1.0) });
        yard.body(slot).step = dice.between(0.0, 0.75);
        let walks = seed % 8 < 6;
        yard.world[slot].body.response = if walks { Response::Slide } else { Response::Bounce };

        for leg in 0..12 {
            let speed = [0.125, 0.25, 1.0, 64.0][dice.rng.usize(..4)];
            let way = dice.vector(1.0) * speed;
            yard.body(slot).velocity.y = if dice.rng.bool() { way.y } else { 0.0 };
            let mut stalls = 0;
            for _ in 0..20 {
                let before = yard.at(slot);
                yard.drive(slot, way.x, way.z);
                let capsule = yard.body(slot).capsule().unwrap().moved(yard.at(slot));
                let place = format!("seed {seed}, leg {leg}: at {}", yard.at(slot));
                assert!(Bounds::of(triangles[..12].as_flattened().iter().copied()).holds(&capsule.core()), "{place}");
                for &corners in triangles.iter().filter(|&&corners| Bounds::of(corners).meets(&capsule.bounds())) {
                    assert!(gap_to_triangle(&capsule, corners) > -3.0 * SLOP, "{place} it is inside {corners:?}");
                }
                let is_falling = yard.body(slot).velocity.y < -0.02 && walks;
                stalls = if is_falling && yard.at(slot) == before { stalls + 1 } else { 0 };
                assert!(stalls < 3, "{place} it hangs in the air");
            }
            assert!(!walks || can_leave(&yard, slot), "seed {seed}, leg {leg}: stuck at {}", yard.at(slot));
        }
    }
}

/// Whether some way of walking or jumping gets it anywhere.
fn can_leave(yard: &Yard, slot: Slot) -> bool {
    (0..32).any(|choice| {
        let mut copy = Yard { world: yard.world.clone(), terrain: yard.terrain.clone(), ..Yard::default() };
        let way = DVec2::from_angle(f64::from(choice) * std::f64::consts::TAU / 16.0) * 0.05;
        copy.body(slot).velocity.y = if choice < 16 { 0.0 } else { 0.2 };
        (0..4).for_each(|_| copy.drive(slot, way.x, way.y));
        copy.at(slot).distance(yard.at(slot)) > 0.02
    })
}

#[test]
fn a_body_that_is_put_inside_terrain_leaves_it_by_the_nearest_way() {
    let corner = [sheet(|x, z| [x, 0.0, z]), block([2.0, 0.0, -8.0], [6.0, 5.0, 8.0])].concat();
    for (from, to) in [([0.0, -0.3, 0.0], [0.0; 3]), ([0.0, -1.0, 0.0], [0.0; 3]), ([1.9, -0.2, 1.0], [1.5, 0.0, 1.0])]
    {
        let mut yard = Yard::new(&corner);
        let slot = yard.add_walker(from);
        (0..12).for_each(|_| yard.step());
        assert_near(yard.at(slot), to);
    }
}
