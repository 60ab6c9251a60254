//! Times whole 3D frames: a tick and its frame, from the script through the vertices to the pixels.
//!
//!     cargo bench --bench space -- [SCENE] [--level avx2] [--for-peer FILE]
//!
//! Each time is the median of a second's frames, and the least of three such. `--for-peer` writes the scene for
//! `space_peer.c`.
#![expect(clippy::disallowed_methods, reason = "a host")]

#[path = "../../tests/common/mod.rs"]
mod common;
mod level;

use std::f32::consts::TAU;
use std::time::{Duration, Instant};

use common::gltf::worm;
use common::{Game, Rgba, png};
use dreamtick::{Console, Input};
use glam::{Vec2, Vec3, vec2, vec3};

const TEXTURE_SIDE: u32 = 128;

/// Triangles over a grid, and the x, y, z and yaw of each place where they are drawn.
struct Mesh {
    /// A position, a normal, and u and v.
    vertices: Vec<(Vec3, Vec3, Vec2)>,
    indices: Vec<u32>,
    places: Vec<[f32; 4]>,
}

struct Scene {
    name: &'static str,
    eye: Vec3,
    target: Vec3,
    meshes: Vec<Mesh>,
}

/// `point` takes the unit square to space.
fn sheet(columns: u32, rows: u32, repeats: f32, point: impl Fn(Vec2) -> Vec3) -> Mesh {
    let vertex = |index: u32| {
        let at = vec2((index % (columns + 1)) as f32 / columns as f32, (index / (columns + 1)) as f32 / rows as f32);
        let slope = |way: Vec2| point(at + way / 500.0) - point(at - way / 500.0);
        (point(at), slope(Vec2::Y).cross(slope(Vec2::X)).normalize(), at * repeats)
    };
    let cell =
        |number: u32| [0, columns + 1, 1, 1, columns + 1, columns + 2].map(|step| number + number / columns + step);
    Mesh {
        vertices: (0..(columns + 1) * (rows + 1)).map(vertex).collect(),
        indices: (0..columns * rows).flat_map(cell).collect(),
        places: vec![[0.0; 4]],
    }
}

fn land(side: f32, cells: u32, height: f32, repeats: f32) -> Mesh {
    let rise = |at: Vec2| height * (23.0 * at.x).sin() * (17.0 * at.y).cos();
    sheet(cells, cells, repeats, |at| vec3((at.x - 0.5) * side, rise(at), (at.y - 0.5) * side))
}

/// Spread evenly through a box, by steps that never repeat.
fn rings(segments: u32, count: u32, least: Vec3, most: Vec3) -> Mesh {
    let torus = |at: Vec2| {
        let (round, tube) = (Vec2::from_angle(-TAU * at.x), 0.4 * Vec2::from_angle(TAU * at.y));
        (round * (1.0 + tube.x)).extend(tube.y)
    };
    let place = |number: u32| {
        let share = (vec3(0.819_172, 0.671_044, 0.549_7) * number as f32).fract();
        (least + share * (most - least)).extend(number as f32).to_array()
    };
    Mesh { places: (1..=count).map(place).collect(), ..sheet(segments, segments / 2, 1.0, torus) }
}

fn scenes() -> [Scene; 3] {
    let floor = vec![land(90.0, 2, 0.0, 6.0)];
    let valley = vec![land(80.0, 100, 1.5, 4.0), rings(20, 75, vec3(-14.0, 1.5, -10.0), vec3(14.0, 5.0, 28.0))];
    let around = vec![rings(16, 450, vec3(-40.0, 1.5, -40.0), vec3(40.0, 5.0, 40.0))];
    [
        Scene { name: "floor", eye: vec3(0.0, 13.0, 7.0), target: vec3(0.0, 0.0, -4.0), meshes: floor },
        Scene { name: "valley", eye: vec3(0.0, 9.0, 38.0), target: vec3(0.0, 0.0, 10.0), meshes: valley },
        Scene { name: "around", eye: vec3(0.0, 3.0, 0.0), target: vec3(0.0, 2.0, -9.0), meshes: around },
    ]
}

fn texel(x: u32, y: u32) -> Rgba {
    let wave = |steps: u32| (150.0 + 90.0 * (TAU * steps as f32 / TEXTURE_SIDE as f32).sin()) as u8;
    [wave(2 * x), wave(3 * y), wave(x + y), 255]
}

/// The eye sways, so that no frame is like the one before.
fn viewing(eye: Vec3, target: Vec3, drawing: &str) -> Game {
    let main = format!(
        "function draw()
           gfx.clear(0x808080)
           gfx.view({{ eye = {{ {} + sys.tick() % 20 / 200, {}, {} }}, target = {{ {}, {}, {} }}, fog = {{ 14, 90 }}, fog_color = 0x808080 }})
           {drawing}
         end",
        eye.x, eye.y, eye.z, target.x, target.y, target.z
    );
    Game::new(&main).with("sprites/art.png", png(TEXTURE_SIDE, TEXTURE_SIDE, texel)).in_edition_2()
}

impl Mesh {
    fn obj(&self) -> String {
        let vertex = |(at, normal, uv): &(Vec3, Vec3, Vec2)| {
            format!(
                "v {} {} {}\nvn {} {} {}\nvt {} {}\n",
                at.x,
                at.y,
                at.z,
                normal.x,
                normal.y,
                normal.z,
                uv.x,
                1.0 - uv.y
            )
        };
        let face =
            |face: &[u32]| format!("f {0}/{0}/{0} {1}/{1}/{1} {2}/{2}/{2}\n", face[0] + 1, face[1] + 1, face[2] + 1);
        self.vertices.iter().map(vertex).chain(self.indices.chunks(3).map(face)).collect()
    }
}

impl Scene {
    fn game(&self, filter: &str) -> Game {
        let calls = self.meshes.iter().enumerate().flat_map(|(number, mesh)| {
            mesh.places.iter().map(move |[x, y, z, yaw]| {
                format!("gfx.mesh('m{number}', {x}, {y}, {z}, {{ yaw = {yaw}, image = 'art', filter = '{filter}' }})\n")
            })
        });
        let game = viewing(self.eye, self.target, &calls.collect::<String>());
        self.meshes
            .iter()
            .enumerate()
            .fold(game, |game, (number, mesh)| game.with(&format!("models/m{number}.obj"), mesh.obj()))
    }

    /// All as `f32`, in the order that `space_peer.c` reads them.
    fn for_peer(&self) -> Vec<f32> {
        let mut numbers = [self.eye.to_array(), self.target.to_array()].concat();
        let texels = (0..TEXTURE_SIDE.pow(2)).flat_map(|index| texel(index % TEXTURE_SIDE, index / TEXTURE_SIDE));
        numbers.extend(texels.map(|channel| f32::from(channel) / 255.0));
        numbers.push(self.meshes.len() as f32);
        for Mesh { vertices, indices, places } in &self.meshes {
            numbers.extend([vertices.len(), indices.len(), places.len()].map(|count| count as f32));
            numbers.extend(
                vertices
                    .iter()
                    .flat_map(|(at, normal, uv)| [uv.x, uv.y, normal.x, normal.y, normal.z, at.x, at.y, at.z]),
            );
            numbers.extend(indices.iter().map(|&index| index as f32));
            numbers.extend(places.as_flattened());
        }
        numbers
    }
}

/// Twenty skinned meshes of 5,000 triangles and 24 joints, or the same with no skin.
fn crowd(is_skinned: bool, z: i32) -> Game {
    let (mut model, mut pose) = (worm(24, 100, 25), "animation = 1, time = (sys.tick() + n) % 12");
    if !is_skinned {
        (model, pose) = (model.with("/nodes/24/skin", serde_json::Value::Null), "");
    }
    let place = format!("n % 10 * 0.7 - 3.1, n // 10 * 2.2 - 2.1, {z}");
    let drawing = format!("for n = 0, 19 do gfx.mesh('worm', {place}, {{ image = 'art', {pose} }}) end");
    viewing(Vec3::Z * 5.0, Vec3::ZERO, &drawing).with("models/worm.glb", model.glb())
}

fn median_ms(console: &mut Console, draws: bool) -> f64 {
    let (mut times, start) = (Vec::new(), Instant::now());
    while start.elapsed() < Duration::from_secs(1) {
        let before = Instant::now();
        console.tick(Input::NONE).unwrap();
        if draws {
            std::hint::black_box(console.frame());
        }
        times.push(before.elapsed());
    }
    times.sort();
    times[times.len() / 2].as_secs_f64() * 1000.0
}

/// The variants take turns, so that a busy moment does not fall on one alone.
fn report(scene: &str, variants: &[(&str, Game, bool)]) {
    let mut runs: Vec<_> =
        variants.iter().map(|(_, game, draws)| (level::as_asked(game.console()), *draws, f64::MAX)).collect();
    for _ in 0..3 {
        for (console, draws, least) in &mut runs {
            *least = median_ms(console, *draws).min(*least);
        }
    }
    for ((variant, ..), (console, _, least)) in variants.iter().zip(runs) {
        println!("{scene} {variant} {least:.3} ms, {} units of CPU", console.meters().cpu.used);
    }
}

fn main() {
    let arguments: Vec<String> = std::env::args().skip(1).filter(|argument| argument != "--bench").collect();
    let is_wanted = |name: &str| arguments.first().is_none_or(|first| first == name || first.starts_with("--"));
    assert!(
        ["floor", "valley", "around", "crowd"].into_iter().any(is_wanted),
        "the scenes are floor, valley, around and crowd"
    );
    for scene in scenes().iter().filter(|scene| is_wanted(scene.name)) {
        if let Some(path) = arguments.iter().skip_while(|argument| *argument != "--for-peer").nth(1) {
            std::fs::write(path, bytemuck::cast_slice(&scene.for_peer())).unwrap();
        }
        report(scene.name, &["bilinear", "mipmap"].map(|filter| (filter, scene.game(filter), true)));
    }
    if is_wanted("crowd") {
        let variants = [
            ("still", crowd(false, 0), true),
            ("animated", crowd(true, 0), true),
            ("behind-the-eye", crowd(true, 50), true),
            ("no-frame", crowd(true, 0), false),
        ];
        report("crowd", &variants);
    }
}
