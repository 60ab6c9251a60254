//! glTF files, and the poses of what they hold.

use serde_json::json;

use crate::common::gltf::{BYTE, Gltf, SHORT, worm};
use crate::common::{Game, assert_has, png, rgba};

const RED: u16 = 0xf800;
const BLUE: u16 = 0x001f;
const WHITE: u16 = 0xffff;

fn game(gltf: &Gltf, main: &str) -> Game {
    Game::new(main).with("models/m.glb", gltf.glb()).in_edition_2()
}

fn showing(gltf: &Gltf, options: &str) -> Game {
    let view = "gfx.view({ ortho = 2, dither = false })";
    game(gltf, &format!("function draw() {view} gfx.mesh('m', 0, 0, 0, {{ lit = false, {options} }}) end"))
}

/// At the middle of each quarter of the square's width.
fn colors(game: &Game) -> [u16; 4] {
    let mut console = game.play(1).0;
    [140, 260, 380, 500].map(|x| console.frame().rgb565()[240 * 640 + x])
}

/// What Lua's `values` come to, each to two places.
fn numbers(gltf: &Gltf, values: &str) -> String {
    game(gltf, &format!("for _, n in ipairs({{ {values} }}) do print(('%g'):format((n * 100 + 0.5) // 1 / 100)) end"))
        .says(1)
}

fn halves(sampler: serde_json::Value) -> Gltf {
    Gltf::square().painted(&png(16, 16, |x, _| rgba(if x < 8 { 0xff0000 } else { 0x0000ff })), sampler)
}

fn sliding(interpolation: &str, values: &[f32]) -> Gltf {
    Gltf::square().animated("slide", &[0], "translation", interpolation, values)
}

#[test]
fn both_containers_show_the_same_and_edition_1_says_why_it_shows_neither() {
    let gltf = halves(json!({}));
    assert_eq!(colors(&showing(&gltf, "")), [RED, RED, BLUE, BLUE]);
    let as_text = showing(&Gltf::square(), "").with("models/t.gltf", format!("\u{feff}{}", gltf.text()));
    as_text.edit("main.lua", "'m'", "'t'");
    assert_eq!(colors(&as_text), [RED, RED, BLUE, BLUE]);
    assert_has(&Game::new("").with("models/m.glb", gltf.glb()).warnings(), &["m.glb", "edition"]);
}

#[test]
fn a_picture_is_transformed_and_wraps_as_its_sampler_says() {
    for (mode, wanted) in
        [(10497, [RED, BLUE, RED, BLUE]), (33071, [RED, BLUE, BLUE, BLUE]), (33648, [RED, BLUE, BLUE, RED])]
    {
        let twice = json!({ "KHR_texture_transform": { "scale": [2, 1] } });
        let gltf = halves(json!({ "wrapS": mode }))
            .with("/materials/0/pbrMetallicRoughness/baseColorTexture/extensions", twice);
        assert_eq!(colors(&showing(&gltf, "")), wanted, "mode {mode}");
    }
}

#[test]
fn a_base_colour_is_turned_to_srgb() {
    // A linear 0.216 is half of full in sRGB.
    let gltf = Gltf::square().with("/materials/0/pbrMetallicRoughness", json!({ "baseColorFactor": [1, 0.216, 0, 1] }));
    let color = colors(&showing(&gltf, ""))[0];
    assert!(color & (RED | BLUE) == RED && (31..=32).contains(&(color >> 5 & 63)), "{color:04x}");
}

#[test]
fn alpha_counts_as_its_mode_says() {
    let veil = png(16, 16, |x, _| [255, 0, 0, if x < 8 { 64 } else { 192 }]);
    let reds = |mode: &str| {
        let gltf = Gltf::square().painted(&veil, json!({})).with("/materials/0/alphaMode", json!(mode));
        let [left, .., right] = colors(&showing(&gltf, ""));
        [left >> 11, right >> 11]
    };
    assert_eq!([reds("OPAQUE"), reds("MASK"), reds("BLEND")], [[31, 31], [0, 31], [8, 23]]);
}

#[test]
fn only_a_double_sided_material_shows_its_back() {
    assert_eq!(colors(&showing(&Gltf::square(), "yaw = math.pi")), [0; 4]);
    assert_eq!(
        colors(&showing(&Gltf::square().with("/materials/0/doubleSided", json!(true)), "yaw = math.pi")),
        [WHITE; 4]
    );
}

#[test]
fn strips_and_fans_face_the_front() {
    for (mode, order) in [(5, [0, 1, 3, 2]), (6, [0, 1, 2, 3])] {
        let mut gltf = Gltf::square();
        let indices = gltf.accessor("SCALAR", BYTE, &order);
        let gltf = gltf
            .with("/meshes/0/primitives/0/mode", json!(mode))
            .with("/meshes/0/primitives/0/indices", json!(indices));
        assert_eq!(colors(&showing(&gltf, "")), [WHITE; 4]);
    }
}

#[test]
fn accessors_may_be_quantized_and_sparse() {
    let mut gltf = Gltf::square();
    let shorts = |numbers: &[u16]| bytemuck::cast_slice(numbers).to_vec();
    let positions = gltf.accessor("VEC3", SHORT, &shorts(&[0, 0, 0, 300, 0, 0, 300, 200, 0, 0, 200, 0]));
    let (which, what) = (gltf.view(&[2]), gltf.view(&shorts(&[400, 200, 7])));
    let sparse = json!({ "count": 1, "indices": { "bufferView": which, "componentType": BYTE }, "values": { "bufferView": what } });
    let gltf = gltf.with("/meshes/0/primitives/0/attributes/POSITION", json!(positions));
    assert_eq!(numbers(&gltf, "gfx.bounds('m')"), "0 0 0 300 200 0");
    assert_eq!(
        numbers(&gltf.with(&format!("/accessors/{positions}/sparse"), sparse), "gfx.bounds('m')"),
        "0 0 0 400 200 7"
    );
}

#[test]
fn each_interpolation_has_its_own_curve() {
    let at_a_quarter = |gltf| numbers(&gltf, "(gfx.node('m', 'square', { animation = 1, time = 15 }))");
    assert_eq!(at_a_quarter(sliding("STEP", &[0., 0., 0., 64., 0., 0.])), "0");
    assert_eq!(at_a_quarter(sliding("LINEAR", &[0., 0., 0., 64., 0., 0.])), "16");
    let mut eased = [0.; 18];
    eased[12] = 64.;
    assert_eq!(at_a_quarter(sliding("CUBICSPLINE", &eased)), "10");
}

#[test]
fn a_clip_loops_stops_and_fades_into_another() {
    let gltf = sliding("LINEAR", &[0., 0., 0., 60., 0., 0.]).animated("far", &[0], "translation", "STEP", &[100.; 6]);
    let x = |options: &str| numbers(&gltf, &format!("(gfx.node('m', 'square', {{ {options} }}))"));
    assert_eq!(
        [x("animation = 'slide', time = 60"), x("animation = 1, time = 70"), x("animation = 1, time = -10")],
        ["60", "10", "50"]
    );
    assert_eq!(x("animation = 'slide', time = 70, loop = false"), "60");
    assert_eq!(x("animation = 'far', from = { animation = 'slide', time = 20 }, fade = 0.25"), "40");
    assert_eq!(numbers(&gltf, "gfx.duration('m', 'far'), #gfx.model('m').animations"), "60 2");
    assert_has(&game(&gltf, "gfx.bounds('m', { animation = 'slid' })").fault(), &["main.lua:1", "slid", "slide"]);
}

#[test]
fn a_morph_target_moves_vertices_by_its_weight() {
    let mut gltf = Gltf::square();
    let bulge = gltf.floats("VEC3", &[0., 0., 0., 0., 0., 0., 4., 0., 8., 0., 0., 0.]);
    let gltf = gltf.with("/meshes/0/primitives/0/targets", json!([{ "POSITION": bulge }]));
    let gltf = gltf.animated("swell", &[0], "weights", "LINEAR", &[0., 1.]);
    assert_eq!(numbers(&gltf, "gfx.bounds('m', { animation = 1, time = 30 })"), "-1 -1 0 3 1 4");
}

#[test]
fn a_skin_follows_its_joints() {
    // One joint lays the whole tube on its side. Two turn by an eighth each.
    assert_eq!(numbers(&worm(1, 1, 4), "gfx.bounds('m', { animation = 1, time = 60 })"), "-2 -0.25 -0.25 0 0.25 0.25");
    assert_eq!(numbers(&worm(2, 1, 4), "gfx.node('m', 'joint_1', { animation = 1, time = 60 })"), "-0.71 0.71 0");
    assert_eq!(
        numbers(&worm(2, 1, 4), "gfx.bounds('m', { animation = 1, time = 60 })"),
        "-1.71 -0.18 -0.25 0.18 0.96 0.25"
    );
}

#[test]
fn a_skin_that_lacks_a_joint_and_a_mesh_that_lacks_its_uvs_are_told_of() {
    let cut = worm(3, 2, 4).with("/skins/0/joints", json!([0, 1]));
    assert_has(&game(&cut, "").refusal(), &["m.glb", "joint 2, and its skin has 2"]);
    let unmapped = halves(json!({})).with("/materials/0/pbrMetallicRoughness/baseColorTexture/texCoord", json!(1));
    assert_has(&game(&unmapped, "").warnings(), &["m.glb", "lack their UVs"]);
}

#[test]
fn one_table_serves_to_draw_and_to_measure_and_a_slip_in_it_is_named() {
    let options = "{ scale = 2, lit = false, tint = 0, hold = { square = 'm' } }";
    assert_eq!(numbers(&Gltf::square(), &format!("gfx.bounds('m', {options})")), "-2 -2 0 2 2 0");
    for (options, wanted) in [("hide = { square = true }", "a list of names"), ("animation = 1", "has none")] {
        assert_has(&showing(&Gltf::square(), options).fault(), &["main.lua:1", wanted]);
    }
}

#[test]
fn a_node_carries_its_children_and_what_it_holds_and_hides_them() {
    let nodes = json!([
        { "name": "arm", "translation": [1, 0, 0], "children": [1, 2] },
        { "name": "square", "mesh": 0, "translation": [-0.25, 0, 0], "scale": [0.2, 1, 1] },
        { "name": "hand", "translation": [-1.75, 0, 0], "scale": [0.2, 1, 1] },
    ]);
    let shown = |options: &str| {
        let game = showing(&Gltf::square().with("/nodes", nodes.clone()), options);
        colors(&game.with("models/held.glb", Gltf::square().glb())).map(|color| color == WHITE)
    };
    assert_eq!(shown(""), [false, false, false, true]);
    assert_eq!(shown("hold = { hand = 'held' }"), [true, false, false, true]);
    assert_eq!(shown("hold = { hand = 'held' }, hide = { 'square' }"), [true, false, false, false]);
    assert_eq!(shown("hold = { hand = 'held' }, hide = { 'arm' }"), [false; 4]);
}

#[test]
fn what_cannot_be_shown_is_named_once_and_is_not_stored() {
    let mut gltf = halves(json!({}));
    let unreadable = gltf.view(b"no picture");
    gltf.push("images", json!({ "bufferView": unreadable, "mimeType": "image/png" }));
    gltf.push("textures", json!({ "source": 1 }));
    let gltf = gltf.with("/materials/0/normalTexture", json!({ "index": 1 }));
    assert_eq!(game(&gltf, "").with("models/twin.glb", gltf.glb()).warnings().matches("normal maps").count(), 1);
}

#[test]
fn settings_shrink_pictures_and_pick_clips() {
    let stripes = png(64, 64, |x, _| rgba(if x % 2 == 0 { 0xff0000 } else { 0x0000ff }));
    let gltf = Gltf::square().painted(&stripes, json!({ "magFilter": 9728 }));
    let game = showing(&gltf.animated("idle", &[0], "scale", "STEP", &[1.; 6]), "");
    assert!(colors(&game).iter().all(|color| [RED, BLUE].contains(color)));
    game.write("cart.toml", "edition = 2\nmodels.m = { max_picture = 32, animations = [] }");
    assert!(colors(&game).iter().all(|color| color & RED != 0 && color & BLUE != 0));
    game.write("main.lua", "print(#gfx.model('m').animations)");
    assert_eq!(game.says(1), "0");
    game.write("cart.toml", "edition = 2\nmodels.m.animations = ['idel']");
    assert_has(&game.refusal(), &["cart.toml:2", "idel", "idle"]);
}

#[test]
fn a_file_that_cannot_be_honoured_is_refused_with_its_cause() {
    for (pointer, value, cause) in [
        ("/extensionsRequired", json!(["KHR_draco_mesh_compression"]), "KHR_draco_mesh_compression"),
        ("/asset/version", json!("1.0"), "not glTF 2.0"),
        ("/nodes/0/children", json!([0]), "damaged"),
        ("/nodes/0/mesh", json!(7), "no mesh 7"),
        ("/accessors/0/count", json!(4_000_000_000_u32), "m.glb"),
        ("/accessors/0/count", json!(3), "damaged"),
        ("/bufferViews/0/byteOffset", json!(9000), "past the end"),
    ] {
        assert_has(&game(&Gltf::square().with(pointer, value), "").refusal(), &["m.glb", cause]);
    }
    let whole = Gltf::square().glb();
    for length in [4, 11, 20, whole.len() - 1] {
        assert_has(
            &game(&Gltf::square(), "").with("models/m.glb", &whole[..length]).refusal(),
            &["m.glb", "Export it again"],
        );
    }
}
