//! The geometry against brute force and small steps. None of the references uses the code that it checks.

use std::collections::BTreeSet;
use std::sync::Arc;

use fastrand::Rng;
use glam::{DVec2, IVec2};

use super::broad::BoxIndex;
use super::sweep::sweep;
use super::*;
use crate::edition::Edition;
use crate::fuel::Fuel;
use crate::map::{
    Area, Cell, CellFlags, Content, Grid, Layer, Level, MapView, Object, Outline, Projection, Tile, Tiles, Tileset,
};
use crate::value::Value;
use crate::video::{Image, Orientation, Rect, Texture};

/// The references take figures this much smaller or larger, which is far more than the slop.
pub const MARGIN: f64 = 1e-3;

fn between(rng: &mut Rng, low: f64, high: f64) -> f64 {
    low + rng.f64() * (high - low)
}

fn point(rng: &mut Rng, reach: f64) -> DVec2 {
    DVec2::new(between(rng, -reach, reach), between(rng, -reach, reach))
}

fn random_form(rng: &mut Rng, largest: f64) -> Form {
    let half = DVec2::new(between(rng, 0.5, largest), between(rng, 0.5, largest));
    match rng.u8(..4) {
        0 => Form::Circle { radius: half.x },
        1 => Form::Box { half, angle: 0.0, upright: false },
        2 => Form::Box { half: half.ceil(), angle: 0.0, upright: false },
        _ => Form::Box { half, angle: between(rng, 0.0, 7.0), upright: false },
    }
}

pub fn body(form: &Form, position: DVec2) -> Body {
    Body {
        shapes: Some([Shape { form: form.clone(), offset: DVec2::ZERO }].into()),
        position,
        reacts: true,
        ..Body::default()
    }
}

fn figure(form: &Form, center: DVec2, grown: f64) -> Convex {
    match *form {
        Form::Circle { radius } => Convex::circle(center, radius + grown),
        Form::Box { half, angle, .. } => Convex::rectangle(center, half + grown, DVec2::from_angle(angle)),
        Form::Polygon(_) => unreachable!("no random form is a polygon"),
    }
}

/// Two outlines overlap if sides cross or come within the radii, or if one holds a corner of the other.
fn overlap(a: (&[DVec2], f64), b: (&[DVec2], f64)) -> bool {
    fn sides(corners: &[DVec2]) -> impl Iterator<Item = (DVec2, DVec2)> {
        corners.iter().copied().zip(corners.iter().copied().cycle().skip(1))
    }
    let holds = |corners: &[DVec2], at: DVec2| {
        sides(corners)
            .filter(|(p, q)| (p.y > at.y) != (q.y > at.y) && at.x < p.x + (at.y - p.y) / (q.y - p.y) * (q.x - p.x))
            .count()
            % 2
            == 1
    };
    let near = |at: DVec2, (p, q): (DVec2, DVec2)| {
        let along = if p == q { 0.0 } else { ((at - p).dot(q - p) / p.distance_squared(q)).clamp(0.0, 1.0) };
        at.distance(p.lerp(q, along)) < a.1 + b.1
    };
    let splits =
        |(p, q): (DVec2, DVec2), (r, s): (DVec2, DVec2)| (q - p).perp_dot(r - p) * (q - p).perp_dot(s - p) < 0.0;
    let meet = |one: (DVec2, DVec2), other: (DVec2, DVec2)| {
        splits(one, other) && splits(other, one) || near(one.0, other) || near(other.0, one)
    };
    holds(a.0, b.0[0]) || holds(b.0, a.0[0]) || sides(a.0).any(|one| sides(b.0).any(|other| meet(one, other)))
}

fn figures_overlap(a: &Convex, b: &Convex) -> bool {
    overlap((&a.corners, a.radius), (&b.corners, b.radius))
}

#[test]
fn a_sweep_finds_the_first_contact() {
    let (mut rng, mut hits) = (Rng::with_seed(1), 0);
    for _ in 0..3000 {
        let (form, start) = (random_form(&mut rng, 6.0), point(&mut rng, 30.0));
        let by = point(&mut rng, 20.0) - start * between(&mut rng, 0.0, 3.0);
        let still = match rng.usize(..5) {
            corners @ (2 | 3) => Convex::polygon((0..corners).map(|_| point(&mut rng, 10.0))),
            _ => figure(&random_form(&mut rng, 8.0), DVec2::ZERO, 0.0),
        };
        let overlaps_at = |time: f64, grown| figures_overlap(&figure(&form, start + by * time, grown), &still);
        let first_step = (0..=400).map(|step| f64::from(step) / 400.0).find(|&time| overlaps_at(time, -MARGIN));
        let Some(contact) = sweep(&figure(&form, start, 0.0), by, &still) else {
            assert_eq!(first_step, None, "{form:?} from {start} by {by} misses {still:?}");
            continue;
        };
        hits += 1;
        assert!(
            first_step.is_none_or(|time| contact.time <= time) && overlaps_at(contact.time, MARGIN),
            "{contact:?} for {first_step:?}"
        );
        if !contact.began_inside() {
            let spot = Convex::circle(contact.point, 10.0 * MARGIN);
            let backed_off = figure(&form, start + by * contact.time + contact.normal * 3.0 * MARGIN, MARGIN);
            assert!(
                figures_overlap(&spot, &still)
                    && figures_overlap(&spot, &figure(&form, start + by * contact.time, 0.0))
            );
            assert!(
                contact.normal.dot(by) < 0.0 && contact.normal.is_normalized() && !figures_overlap(&backed_off, &still)
            );
        }
    }
    assert!(hits > 1000, "only {hits} hits");
}

#[test]
fn the_broad_phase_finds_each_pair_once() {
    let (mut rng, mut index) = (Rng::with_seed(2), BoxIndex::default());
    for count in [0, 1, 2, 5, 40, 300, 900] {
        let mut random_box = || {
            let largest = [1.0, 8.0, 8.0, 60.0, 2000.0][rng.usize(..if count > 50 { 4 } else { 5 })];
            Aabb::around(point(&mut rng, 400.0).round(), point(&mut rng, largest).abs().round())
        };
        let (boxes, region): (Vec<Aabb>, _) = ((0..count).map(|_| random_box()).collect(), random_box().grown(50.0));
        boxes.iter().enumerate().for_each(|(number, &bounds)| index.add(bounds, number));
        index.build();
        let meet = |a: &Aabb, b: &Aabb| a.min.cmple(b.max).all() && b.min.cmple(a.max).all();
        let (mut pairs, mut found) = (Vec::new(), Vec::new());
        index.pairs(&Fuel::unlimited(), |a, b| pairs.push((a.min(b), a.max(b))));
        index.query(&region, &Fuel::unlimited(), |number| found.push(number));
        pairs.sort_unstable();
        found.sort_unstable();
        let all = (0..count).flat_map(|a| (a + 1..count).map(move |b| (a, b)));
        assert_eq!(pairs, all.filter(|&(a, b)| meet(&boxes[a], &boxes[b])).collect::<Vec<_>>());
        assert_eq!(found, (0..count).filter(|&number| meet(&boxes[number], &region)).collect::<Vec<_>>());
    }
}

#[test]
fn a_step_reports_every_pair_that_meets_in_order_of_time() {
    let (mut rng, mut world, mut movers) = (Rng::with_seed(3), World::<()>::default(), Vec::new());
    for _ in 0..400 {
        let (largest, speed) = ([4.0, 4.0, 60.0][rng.usize(..3)], [0.0, 3.0, 900.0][rng.usize(..3)]);
        let (form, position, velocity) =
            (random_form(&mut rng, largest), point(&mut rng, 600.0), point(&mut rng, speed));
        world.add(Entity { body: Body { velocity, ..body(&form, position) }, ..Entity::default() });
        movers.push((figure(&form, position, 0.0), velocity));
    }
    world.step(None, &mut Scratch::default(), &Fuel::unlimited()).unwrap();
    let pair = |hit: &Hit| {
        if let Party::Entity(other) = hit.other {
            (hit.entity.id as usize - 1, other.id as usize - 1)
        } else {
            panic!()
        }
    };
    let all = (0..400).flat_map(|a| (a + 1..400).map(move |b| (a, b)));
    let wanted: BTreeSet<_> =
        all.filter(|&(a, b)| sweep(&movers[a].0, movers[a].1 - movers[b].1, &movers[b].0).is_some()).collect();
    assert!(wanted.len() > 300 && world.hits.len() == wanted.len());
    assert_eq!(world.hits.iter().map(pair).collect::<BTreeSet<_>>(), wanted);
    assert!(world.hits.is_sorted_by_key(|hit| hit.contact.time));
}

/// The outlines of tiles 1 to 5: a block, a slope, a gentle slope, a slab and a concave step. Tile 6 is one-way.
const OUTLINES: [&[(i32, i32)]; 5] = [
    &[(0, 0), (16, 0), (16, 16), (0, 16)],
    &[(0, 16), (16, 0), (16, 16)],
    &[(0, 16), (16, 8), (16, 16)],
    &[(0, 10), (16, 10), (16, 16), (0, 16)],
    &[(0, 8), (8, 8), (8, 0), (16, 0), (16, 16), (0, 16)],
];

pub struct Room {
    level: Level,
    terrain: Terrain,
    pub world: World<()>,
}

impl Room {
    pub fn new(grid: Grid, cells: impl IntoIterator<Item = (IVec2, u32, Orientation)>) -> Self {
        let shaped = |outline: &[(i32, i32)]| {
            let outline = Outline::Polygon(outline.iter().map(|&corner| IVec2::from(corner).as_dvec2()).collect());
            Tile { shapes: vec![Object { outline, ..Object::default() }], ..Tile::default() }
        };
        let one_way = Tile { properties: [("one_way".into(), Value::Bool(true))].into(), ..Tile::default() };
        let image = Arc::new(Image::from_frames((0..6).map(|_| Texture::encode(16, 16, &[[0; 4]; 256])).collect()));
        let tileset = Tileset {
            image,
            tiles: (1..).zip(OUTLINES[1..].iter().copied().map(shaped).chain([one_way])).collect(),
            ..Tileset::default()
        };
        let mut tiles = Tiles::new(grid);
        cells.into_iter().for_each(|(at, tile, way)| {
            tiles.cells.set(at, Cell { tile, flags: CellFlags::from(way) | CellFlags::SOLID })
        });
        let area = Area {
            name: String::new(),
            class: String::new(),
            grid,
            cells: Rect::default(),
            bounds: Rect::default(),
            world_position: IVec2::ZERO,
            background: None,
            parallax_origin: DVec2::ZERO,
            tilesets: vec![(1, 0)],
            tile_reach: Rect::new(0, -16, 16, 16),
            model: None,
            layers: vec![Layer::new("", Content::Tiles(Arc::new(tiles)))],
            properties: Default::default(),
        };
        let level = Level { areas: vec![Arc::new(area)], tilesets: [tileset].into() };
        Self {
            terrain: Terrain::new(&level, &level.areas[0], Edition::LATEST, &Fuel::unlimited()).unwrap(),
            level,
            world: World::default(),
        }
    }

    /// `#` is a block, `/` and `\` are slopes, and `-` is a one-way platform.
    pub fn drawn(rows: &[&str]) -> Self {
        let cells = (0..)
            .zip(rows)
            .flat_map(|(y, row)| (0..).zip(row.chars()).map(move |(x, letter)| (IVec2::new(x, y), letter)));
        let tile = |(at, letter)| {
            Some((at, [1, 2, 2, 6]["#/\\-".find(letter)?], Orientation::from_flips(letter == '\\', false)))
        };
        Self::new(Grid::orthogonal(IVec2::splat(16)), cells.filter_map(tile))
    }

    pub fn add(&mut self, body: Body) -> Slot {
        self.world.add(Entity { body, ..Entity::default() }).slot
    }

    /// Steps, and gives a body and what it touches.
    pub fn step(&mut self, slot: Slot) -> (Body, Touching) {
        let map = MapView { level: &self.level, area: &self.level.areas[0], tick: 0, parallax: false };
        let ground = Some(Ground { map, terrain: &self.terrain });
        self.world.step(ground, &mut Scratch::default(), &Fuel::unlimited()).unwrap();
        (self.world[slot].body.clone(), self.world.touching(slot, ground, &Fuel::unlimited()))
    }
}

pub fn crate_of(side: f64) -> Form {
    Form::Box { half: DVec2::splat(side / 2.0), angle: 0.0, upright: false }
}

#[test]
fn no_body_ends_inside_terrain_or_leaves_a_closed_room() {
    let mut rng = Rng::with_seed(4);
    let (room, free) = (Rect::new(-6, -6, 12, 12), Rect::new(-1, -1, 2, 2));
    for trial in 0..300 {
        let mut cell = |at: IVec2| match room.grown(-1).contains(at) {
            true => (rng.u8(..3) == 0 && !free.contains(at))
                .then(|| (at, rng.u32(1..=5), Orientation::from_bits_retain(rng.u8(..8)))),
            false => Some((at, 1, Orientation::empty())),
        };
        let cells: Vec<_> = room.points().filter_map(&mut cell).collect();
        let outline = |&(at, tile, way): &(IVec2, u32, Orientation)| {
            let corner = |&(x, y): &(i32, i32)| {
                let (x, y) = if way.contains(Orientation::TRANSPOSE) { (y, x) } else { (x, y) };
                let flipped = |along: i32, flag| if way.contains(flag) { 16 - along } else { along };
                (at * 16 + IVec2::new(flipped(x, Orientation::FLIP_X), flipped(y, Orientation::FLIP_Y))).as_dvec2()
            };
            OUTLINES[tile as usize - 1].iter().map(corner).collect::<Vec<_>>()
        };
        let outlines: Vec<_> = cells.iter().map(outline).collect();
        let (mut room, form) = (Room::new(Grid::orthogonal(IVec2::splat(16)), cells), random_form(&mut rng, 9.0));
        let response = [Response::Slide, Response::Bounce, Response::Stop][trial % 3];
        let slot = room.add(Body { response, gravity: [0.0, 0.4][trial % 2], ..body(&form, DVec2::ZERO) });
        for tick in 0..120 {
            if tick % 8 == 0 {
                let speed = [2.0, 12.0, 500.0][rng.usize(..3)];
                room.world[slot].body.velocity =
                    if rng.bool() { point(&mut rng, speed) } else { point(&mut rng, speed).round() };
            }
            let position = room.step(slot).0.position;
            let shrunk = figure(&form, position, -MARGIN);
            let is_inside = outlines.iter().any(|outline| overlap((&shrunk.corners, shrunk.radius), (outline, 0.0)));
            assert!(
                !is_inside && position.abs().max_element() < 80.0,
                "trial {trial}, tick {tick}: {form:?} at {position}"
            );
        }
    }
}

#[test]
fn nothing_snags_on_the_seams_of_a_floor_or_a_wall() {
    let mut rng = Rng::with_seed(5);
    for trial in 0..200 {
        let (along, into) = if trial % 2 == 0 { (DVec2::X, DVec2::Y) } else { (DVec2::Y, DVec2::X) };
        let cells = (-4..200).map(|index| (along.as_ivec2() * index, 1, Orientation::empty()));
        let (mut room, form) = (Room::new(Grid::orthogonal(IVec2::splat(16)), cells), random_form(&mut rng, 8.0));
        let velocity = along * [0.25, 1.0, 4.0, 16.0, between(&mut rng, 0.1, 20.0)][rng.usize(..5)]
            + into * [0.25, 1.0, 16.0][rng.usize(..3)];
        let slot = room.add(body(&form, into * -16.0));
        for tick in 1..100 {
            room.world[slot].body.velocity = velocity;
            let travelled = room.step(slot).0.position.dot(along);
            assert!(
                (travelled - velocity.dot(along) * f64::from(tick)).abs() < MARGIN,
                "{form:?} at {velocity} on tick {tick}"
            );
        }
    }
}

#[test]
fn a_walker_keeps_its_pace_and_the_ground_over_a_hill_and_rests_on_it() {
    for form in [crate_of(10.0), Form::Circle { radius: 5.0 }] {
        let mut room = Room::drawn(&["    /##\\   #", "   /####\\  #", "############"]);
        let slot = room.add(Body { gravity: 0.3, ..body(&form, DVec2::new(10.0, 27.0)) });
        for tick in 0..140 {
            let (before, pace) = (room.world[slot].body.position, if (30..50).contains(&tick) { 0.0 } else { 1.5 });
            room.world[slot].body.velocity.x = pace;
            let (body, touching) = room.step(slot);
            assert!(touching.ground && !touching.ceiling, "{form:?} on tick {tick} at {}", body.position);
            assert!((body.position.x - (before.x + pace).min(171.0)).abs() < MARGIN, "{form:?} on tick {tick}");
        }
        for _ in 0..5 {
            let (body, touching) = room.step(slot);
            assert_eq!((body.position, body.velocity, touching.wall_side()), (DVec2::new(171.0, 27.0), DVec2::ZERO, 1));
        }
    }
}

#[test]
fn a_one_way_platform_holds_only_from_above() {
    let mut room = Room::drawn(&["", "-", "", "", "#"]);
    let slot =
        room.add(Body { gravity: 0.5, velocity: DVec2::new(0.0, -8.5), ..body(&crate_of(8.0), DVec2::new(8.0, 60.0)) });
    let rest = |room: &mut Room| {
        (0..60).map(|_| room.step(slot)).last().map(|(body, touching)| (body.position.y, touching.ground))
    };
    assert_eq!(rest(&mut room), Some((12.0, true)));
    room.world[slot].body.drops = true;
    assert_eq!(rest(&mut room), Some((60.0, true)));
}

#[test]
fn a_bounce_mirrors_the_move_and_a_dying_one_comes_to_rest() {
    let mut room = Room::drawn(&["", "####"]);
    let ball = Body { response: Response::Bounce, ..body(&Form::Circle { radius: 2.0 }, DVec2::new(14.0, 10.0)) };
    let slot = room.add(Body { velocity: DVec2::new(4.0, 8.0), ..ball.clone() });
    let (body, _) = room.step(slot);
    assert_eq!((body.position, body.velocity), (DVec2::new(18.0, 10.0), DVec2::new(4.0, -8.0)));
    assert!((room.world.hits[0].contact.time - 0.5).abs() < 1e-12);
    let slot = room.add(Body { gravity: 0.3, bounciness: 0.7, ..ball });
    assert!(
        (0..200).map(|_| room.step(slot)).skip(150).all(|(body, touching)| body.position.y == 14.0 && touching.ground)
    );
}

#[test]
fn a_rider_goes_with_its_platform_and_a_pusher_never_presses_it_into_a_wall() {
    for one_way in [false, true] {
        let mut room = Room::drawn(&[]);
        let rider = room.add(Body { gravity: 0.3, ..body(&crate_of(8.0), DVec2::new(3.0, -24.0)) });
        let solidity = body::Solidity { solid: true, one_way };
        let platform = room.add(Body { solidity, ..body(&crate_of(40.0), DVec2::ZERO) });
        room.step(rider);
        for velocity in
            [(3.0, 0.0), (0.0, 7.0), (-2.5, -9.0), (30.0, 30.0)].into_iter().flat_map(|velocity| [velocity; 5])
        {
            room.world[platform].body.velocity = velocity.into();
            let (body, touching) = room.step(rider);
            assert!(
                touching.ground
                    && body.position.abs_diff_eq(room.world[platform].body.position + DVec2::new(3.0, -24.0), MARGIN)
            );
        }
    }
    let mut room = Room::drawn(&["    #"]);
    let pushed = room.add(body(&crate_of(8.0), DVec2::new(30.0, 8.0)));
    let solidity = body::Solidity { solid: true, one_way: false };
    room.add(Body {
        solidity,
        velocity: DVec2::X * 3.0,
        response: Response::Ignore,
        ..body(&crate_of(16.0), DVec2::new(0.0, 8.0))
    });
    let places: Vec<f64> = (0..18).map(|_| room.step(pushed).0.position.x).collect();
    assert_eq!([places[5], places[9], places[17]], [30.0, 42.0, 60.0]);
}

#[test]
fn a_circle_slides_along_the_edges_of_diamonds() {
    let grid = Grid { projection: Projection::Isometric { rows: 0 }, cell: IVec2::new(64, 32), rounds_as_tiled: false };
    let mut room = Room::new(grid, (-5..30).map(|x| (IVec2::new(x, 0), 1, Orientation::empty())));
    let slot = room.add(body(&Form::Circle { radius: 6.0 }, DVec2::new(0.0, -8.0)));
    for tick in 0..200 {
        let before = std::mem::replace(&mut room.world[slot].body.velocity, DVec2::new(0.0, 5.0));
        let velocity = room.step(slot).0.velocity;
        assert!(
            tick == 0 || velocity.abs_diff_eq(DVec2::new(2.0, 1.0), MARGIN) && velocity.abs_diff_eq(before, MARGIN),
            "{velocity}"
        );
    }
    assert!(room.world[slot].body.position.x > 395.0);
}

#[test]
fn a_body_that_is_turned_or_put_into_terrain_comes_out() {
    let mut room = Room::drawn(&["", "#####", "#####"]);
    let slot = room.add(Body { spin: 0.1, ..body(&crate_of(10.0), DVec2::new(32.0, 11.0)) });
    for tick in 0..40 {
        room.world[slot].body.position.y += if tick == 20 { 12.0 } else { 0.0 };
        let (body, _) = room.step(slot);
        assert!(body.bounds().max.y + body.position.y < 16.0 + MARGIN, "tick {tick} at {}", body.position);
    }
}
