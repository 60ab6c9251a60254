//! Entities in space, as a game has them. The geometry has its own tests, in `src/space`.

mod detail;
mod entities;
mod levels;
mod senses;
mod tools;

use serde_json::{Value, json};

use crate::common::Game;
use crate::common::gltf::{Gltf, worm};

const PRELUDE: &str = r#"
Hero = space.kind("hero", { shape = { radius = 0.5, h = 2 }, gravity = 0.01, step = 0.4 })
function say(...)
  for _, value in ipairs({ ... }) do print(math.type(value) == "float" and ("%g"):format(value // 0.01 / 100 + 0) or value) end
end
function at(body) say(body.x + 0.005, body.y + 0.005, body.z + 0.005) end
function script(body) world.run(body) end
"#;

/// A node with a box for its mesh.
fn block(name: &str, center: [f64; 3], size: [f64; 3]) -> Value {
    json!({ "name": name, "mesh": 0, "translation": center, "scale": size.map(|side| side / 2.0) })
}

fn empty(name: &str, at: [f64; 3]) -> Value {
    json!({ "name": name, "translation": at })
}

fn with_extras(mut node: Value, extras: Value) -> Value {
    node["extras"] = extras;
    node
}

/// A floor at y = 0, and these nodes.
fn yard(nodes: &[Value]) -> Vec<u8> {
    let floor = block("floor", [0.0, -1.0, 0.0], [100.0, 2.0, 100.0]);
    Gltf::of_cubes(nodes.iter().cloned().chain([floor]).collect()).glb()
}

/// With the kind `Hero`, the level "yard", and the models "cube" and "worm".
fn game(nodes: &[Value], main: &str) -> Game {
    let worm = worm(2, 2, 4).animated("rise", &[0], "translation", "LINEAR", &[0., 0., 0., 0., 6., 0.]);
    Game::new(&format!("require('prelude') {main}"))
        .in_edition_2()
        .with("prelude.lua", PRELUDE)
        .with("levels/yard.glb", yard(nodes))
        .with("models/cube.glb", Gltf::of_cubes(json!([{ "mesh": 0 }])).glb())
        .with("models/worm.glb", worm.glb())
}
