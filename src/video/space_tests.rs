//! Meshes on every instruction set against the plain way, and each feature of space against what it should mean.

use std::sync::Arc;

use fastrand::Rng;
use glam::{Affine3, DAffine3, DQuat, DVec2, DVec3, DVec4, IVec2, Quat, Vec2, Vec3};

use super::tests::{drawn, levels, random_finish, random_image, random_paint};
use super::transform::Transformer;
use super::*;
use crate::fuel::Fuel;

fn point(rng: &mut Rng, reach: f64) -> DVec3 {
    let point = (DVec3::new(rng.f64(), rng.f64(), rng.f64()) - 0.5) * 2.0 * reach;
    if rng.u8(..4) == 0 { point.round() } else { point }
}

/// A crumpled strip, which a chain of three joints and a morph target may bend. Some vertices share a place, as at a seam.
fn random_model(rng: &mut Rng) -> Arc<Model> {
    let (count, is_rigged, transparency) = (rng.u32(3..200), rng.bool(), rng.choice([0, 0, 0xff]).unwrap());
    let (step, uv_reach) = (rng.choice([0.2, 1.0, 40.0]).unwrap(), rng.choice([0.5, 0.5, 3.0, 400.0]).unwrap());
    let mut at = DVec3::ZERO;
    let vertex = |_| {
        at += point(rng, step);
        let (normal, uv) =
            (point(rng, 1.0).normalize_or_zero().as_vec3(), point(rng, uv_reach).truncate().as_vec2() + 0.5);
        ModelVertex { position: at.as_vec3(), normal, uv, color: rng.u32(..) & (transparency << 24 | 0xff_ffff) }
    };
    let mut vertices: Vec<_> = (0..count).map(vertex).collect();
    for later in (3..vertices.len()).step_by(3) {
        vertices[later].position = vertices[rng.usize(..later - 2)].position;
    }
    let finish = random_finish(rng, Paint::PLAIN);
    let material = Material {
        filter: finish.filter,
        wrap: finish.wrap,
        is_cutout: finish.is_cutout,
        is_double_sided: rng.bool(),
        is_unlit: rng.u8(..5) == 0,
    };
    let translucent = rng.u8(..4) == 0;
    let image = Some(random_image(rng, translucent)).filter(|_| rng.u8(..4) != 0);
    let triangles = (2..count).map(|last| [last - 2, last - 1, last]).collect();
    let mut part = ModelPart { image, material, vertices, triangles, ..ModelPart::default() };
    if !is_rigged {
        return Arc::new(Model::new(vec![part], Rig::default()));
    }

    let influence = |_| {
        let (weight, joints) = if rng.bool() { (0, [1, 2]) } else { (rng.u16(..), [rng.u16(..3), rng.u16(..3)]) };
        Influence { joints: [joints[0], joints[1], 0, 0], weights: [weight, !weight, 0, 0] }
    };
    part.influences = (0..count).map(influence).collect();
    if rng.bool() {
        part.offsets = (0..count).map(|_| Offset { position: point(rng, 1.0).as_vec3(), normal: Vec3::X }).collect();
    }
    let node = |index: usize| Node {
        name: String::new(),
        parent: index.checked_sub(1),
        rest: Transform { translation: point(rng, 2.0).as_vec3(), rotation: Quat::IDENTITY, scale: Vec3::ONE },
        parts: 0..usize::from(index != 1),
        skin: (index == 0).then_some(0),
        weights: index.min(1)..1,
    };
    let nodes = (0..3).map(node).collect();
    let channel = |(node, property, width): (usize, Property, usize)| {
        let interpolation =
            rng.choice([Interpolation::Step, Interpolation::Linear, Interpolation::CubicSpline]).unwrap();
        let values = (0..2 * width * interpolation.values_per_key()).map(|_| rng.f32() * 4.0 - 2.0).collect();
        Channel { node, property, interpolation, times: vec![0.0, 1.0], values }
    };
    let channels =
        [(0, Property::Weights, 1), (1, Property::Rotation, 4), (1, Property::Scale, 3), (2, Property::Translation, 3)]
            .map(channel)
            .into();
    let skins = vec![Skin((0..3).map(|node| (node, Affine3::from_translation(point(rng, 2.0).as_vec3()))).collect())];
    let model = Model::new(
        vec![part],
        Rig { nodes, weights: vec![0.0], skins, clips: vec![Clip { name: String::new(), seconds: 1.0, channels }] },
    );
    assert!(model.is_valid());
    Arc::new(model)
}

fn posed(rng: &mut Rng, model: &Model) -> Skeleton {
    let (mut skeleton, playing) =
        (Skeleton::default(), model.rig.clips.first().map(|_| Playhead { clip: 0, seconds: rng.f64() }));
    skeleton.pose(&model.rig, Posture { playing, before: None, lingering: (rng.f64() - 0.5).max(0.0) }, |_| false);
    skeleton
}

fn view(eye: DVec3, target: DVec3, list: &DisplayList) -> View {
    View::new(eye, target, DVec3::Y, Field::Angle(1.0), list.clip()).unwrap()
}

fn in_space(view: &View, paint: Paint) -> Surface<'static> {
    Surface { image: None, finish: Finish { tests_depth: true, optics: view.optics, ..Surface::plain(paint).finish } }
}

fn random_space(rng: &mut Rng, size: (u32, u32)) -> DisplayList {
    let (mut list, models) = (DisplayList::new(size), [(); 4].map(|()| random_model(rng)));
    if rng.u8(..3) == 0 {
        list.set_clip(Some(Rect::new(rng.i32(0..20), rng.i32(0..20), rng.i32(1..90), rng.i32(1..60))));
    }
    let field =
        if rng.u8(..4) == 0 { Field::Height(rng.f64() * 30.0 + 1.0) } else { Field::Angle(rng.f64() * 2.0 + 0.2) };
    let mut view = View::new(point(rng, 6.0) + DVec3::Z * 9.0, DVec3::ZERO, DVec3::Y, field, list.clip()).unwrap();
    view.fog = rng.choice([None, Some((5.0, 20.0)), Some((9.0, 9.1))]).unwrap();
    view.optics = Optics { fog_color: Color(rng.u16(..)), dithers: rng.bool(), sorts: rng.bool(), ..view.optics };
    list.set_view_3d(view);
    if rng.bool() {
        Sky { top: DVec3::Z, horizon: DVec3::ONE, bottom: DVec3::Y, yaw: rng.f64() }.draw(
            &mut list,
            &view,
            Surface::plain(Paint::PLAIN),
        );
    }
    for _ in 0..12 {
        let (model, opaque) = (&models[rng.usize(..4)], rng.bool());
        let mut surface = in_space(&view, random_paint(rng, opaque));
        surface.finish.depth_bias = rng.u8(..12).saturating_sub(10);
        match rng.u8(..8) {
            0 => list.rect(Rect::new(rng.i32(0..60), rng.i32(0..40), 9, 9), Color::WHITE, Paint::PLAIN),
            1 => {
                _ = list.lamp(Lamp {
                    reach: Sphere { center: point(rng, 5.0), radius: 12.0 },
                    color: point(rng, 1.0).abs(),
                })
            }
            2 => {
                let board = Billboard {
                    at: point(rng, 5.0),
                    size: DVec2::splat(3.0),
                    pivot: DVec2::Y,
                    angle: rng.f64(),
                    is_upright: rng.bool(),
                    color: DVec4::ONE,
                };
                board.draw(&mut list.triangles(surface), &view, DVec2::ONE);
            }
            _ => {}
        }
        let turn = DQuat::from_scaled_axis(point(rng, 3.0));
        let to_world = DAffine3::from_scale_rotation_translation(point(rng, 2.0), turn, point(rng, 9.0));
        let scroll = rng.bool().then(|| point(rng, 1.0).truncate());
        let placement = Placement { to_world, surface, filter: None, cull: None, is_lit: None, scroll };
        list.model(model, &posed(rng, model), &placement, &Fuel::unlimited()).unwrap();
    }
    list
}

#[test]
fn meshes_become_the_same_triangles_and_pixels_on_every_instruction_set() {
    let mut rasterizers: Vec<_> =
        levels().into_iter().map(|level| (level, Rasterizer::with_level(Some(level)))).collect();
    let (mut plain, mut quick, mut triangle_count) = (Transformer::new(), Transformer::new(), 0);
    for seed in 0..150 {
        let list = random_space(&mut Rng::with_seed(seed), if seed == 0 { (320, 240) } else { (97, 61) });
        let wanted = plain.expand(&list, None);
        let pixels = reference::draw(wanted);
        triangle_count += wanted.triangles.all.len();
        for (level, rasterizer) in &mut rasterizers {
            let got = quick.expand(&list, Some(*level));
            let wrong = got.triangles.all.iter().zip(&wanted.triangles.all).find(|(got, wanted)| got != wanted);
            assert_eq!(
                (got.triangles.all.len(), wrong),
                (wanted.triangles.all.len(), None),
                "seed {seed} on {level:?}"
            );
            assert!(rasterizer.draw(&list).rgb565() == pixels, "seed {seed} on {level:?}");
        }
    }
    assert!(triangle_count > 20_000, "only {triangle_count}");
}

#[test]
fn no_posture_takes_a_vertex_past_the_models_reach() {
    let (rng, mut scratch) = (&mut Rng::with_seed(1), Vec::new());
    for _ in 0..300 {
        let model = random_model(rng);
        let skeleton = posed(rng, &model);
        for instance in model.instances(&skeleton) {
            let joints: Vec<_> =
                instance.skin.into_iter().flat_map(|skin| skeleton.joints(&model.rig.skins[skin])).collect();
            for vertex in model.parts[instance.part].deformed(None, &joints, instance.weights, &mut scratch) {
                let point = instance.place.unwrap_or_default().transform_point3(vertex.position.as_dvec3());
                assert!(point.length() <= model.reach().radius * 1.000_01);
            }
        }
    }
}

#[test]
fn digests_differ_wherever_frames_do() {
    let (mut digester, mut rasterizer) = (Digester::default(), Rasterizer::new());
    let mut both = |list: &DisplayList| (digester.digest(list), rasterizer.draw(list).hash());
    let changes: [fn(&mut DisplayList); 5] = [
        |list| list.scene.meshes.iter_mut().for_each(|mesh| mesh.to_world.translation.x += 1.0),
        |list| list.scene.meshes.iter_mut().for_each(|mesh| mesh.scroll.x += 0.5),
        |list| list.scene.views[0].ambient.x = 0.0,
        |list| list.scene.joints.reverse(),
        |list| list.scene.weights.fill(3.0),
    ];
    for change in changes {
        let differs = |seed: &u64| {
            let mut list = random_space(&mut Rng::with_seed(*seed), (64, 48));
            let before = both(&list);
            assert_eq!(both(&random_space(&mut Rng::with_seed(*seed), (64, 48))), before);
            change(&mut list);
            let after = both(&list);
            assert!(before.0 != after.0 || before.1 == after.1);
            before.1 != after.1
        };
        assert!((0..12).filter(differs).count() > 0);
    }
}

/// Level ground that reaches so far to each side, at 32 texels to the unit, seen from 2 above its middle.
fn ground(reach: f64, image: &Arc<Image>, change: impl Fn(&mut View, &mut Finish)) -> (Vec<Color>, View) {
    let mut list = DisplayList::new((160, 120));
    let mut view = view(DVec3::new(0.3, 2.0, 0.1), DVec3::new(1.0, 0.0, -6.0), &list);
    let mut surface = Surface { image: Some((image, 0)), ..in_space(&view, Paint::PLAIN) };
    change(&mut view, &mut surface.finish);
    let corner =
        |(x, z): (f64, f64)| view.corner(DVec3::new(x, 0.0, z) * reach, DVec2::new(x, z) * reach * 32.0, DVec4::ONE);
    list.triangles(surface).add_quad([(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)].map(corner));
    (Rasterizer::new().draw(&list).rgb565().iter().map(|&pixel| Color(pixel)).collect(), view)
}

/// Where the ray through a pixel meets that ground, and how far away that is.
fn ground_at(view: &View, pixel: IVec2) -> (DVec2, f64) {
    let to_world = view.to_screen.inverse();
    let (eye, ray) = (to_world.translation, to_world.transform_vector3((pixel.as_dvec2() + 0.5).extend(1.0)));
    let distance = -eye.y / ray.y;
    (DVec2::new(eye.x + ray.x * distance, eye.z + ray.z * distance), distance)
}

fn image_of(size: IVec2, texel: impl Fn(IVec2) -> Color) -> Arc<Image> {
    let texels: Vec<Rgba> =
        Rect::new(0, 0, size.x, size.y).points().map(|at| (texel(at).to_hex() << 8 | 255).to_be_bytes()).collect();
    Arc::new(Image::from_frames(vec![Texture::encode(size.x as u32, size.y as u32, &texels)]))
}

#[test]
fn vast_ground_has_its_texels_where_they_belong_however_it_wraps() {
    let image = image_of(IVec2::new(32, 60), |at| Color::from_channels([at.x as u16, at.y as u16, 31]));
    for (reach, wrap) in [
        (1000.0, Wrap::AsNeeded),
        (2000.0, Wrap::Repeat),
        (50_000.0, Wrap::Repeat),
        (30.0, Wrap::Mirror),
        (30.0, Wrap::Clamp),
    ] {
        let (pixels, view) = ground(reach, &image, |_, finish| finish.wrap = [wrap; 2]);
        for at in Rect::new(0, 50, 160, 70).points() {
            let (texel, size) = (ground_at(&view, at).0 * 32.0, DVec2::new(32.0, 60.0));
            let wanted = match wrap {
                Wrap::Clamp => texel.clamp(DVec2::ZERO, size),
                Wrap::Mirror => size - (texel.rem_euclid(2.0 * size) - size).abs(),
                _ => texel,
            };
            let [red, green, _] = pixels[(at.y * 160 + at.x) as usize].channels();
            let error =
                (DVec2::new(red.into(), green.into()) + 0.5 - wanted + size / 2.0).rem_euclid(size) - size / 2.0;
            assert!(error.abs().max_element() < 0.6, "{error} at {at} of {reach} {wrap:?}");
        }
    }
}

#[test]
fn fog_on_vast_ground_goes_by_distance() {
    let white = image_of(IVec2::ONE, |_| Color::WHITE);
    let (pixels, view) = ground(5000.0, &white, |view, _| view.fog = Some((4.0, 14.0)));
    for at in Rect::new(0, 30, 160, 90).points() {
        let wanted = 63.0 * (1.0 - (ground_at(&view, at).1 - 4.0) / 10.0).clamp(0.0, 1.0);
        assert!((f64::from(pixels[(at.y * 160 + at.x) as usize].channels()[1]) - wanted).abs() < 1.5, "at {at}");
    }
}

#[test]
fn mipmaps_leave_near_ground_as_it_is_and_even_out_far_ground() {
    let checks =
        image_of(IVec2::splat(64), |at| if (at / 8).element_sum() % 2 == 0 { Color::WHITE } else { Color::BLACK });
    for reach in [100.0, 5000.0] {
        let [plain, smooth] = [Filter::Bilinear, Filter::Mipmap]
            .map(|filter| ground(reach, &checks, |_, finish| finish.filter = filter).0);
        let range = |pixels: &[Color], rows: std::ops::Range<usize>| {
            let greens = pixels[rows.start * 160..rows.end * 160].iter().map(|pixel| pixel.channels()[1]);
            greens.clone().max().unwrap() - greens.min().unwrap()
        };
        assert!(range(&plain, 30..42) > 60 && range(&smooth, 30..42) <= 1 && range(&smooth, 110..120) > 60, "{reach}");
    }
}

/// One pixel of some squares that face the eye, each at a distance and in a colour.
fn stacked(layers: &[(f64, u32, Style)], change: impl Fn(&mut View)) -> Vec<Color> {
    drawn((8, 8), |list| {
        list.clear(Color::from_hex(0x404040));
        let mut view = view(DVec3::ZERO, DVec3::NEG_Z, list);
        change(&mut view);
        for &(distance, rgb, style) in layers {
            let board = Billboard {
                at: DVec3::NEG_Z * distance,
                size: DVec2::splat(40.0),
                pivot: DVec2::splat(0.5),
                angle: 0.0,
                is_upright: false,
                color: shares(rgb).extend(1.0),
            };
            board.draw(&mut list.triangles(in_space(&view, style.into())), &view, DVec2::ONE);
        }
    })
}

#[test]
fn translucent_things_look_the_same_in_any_order() {
    let glass = Style { alpha: 0.5, ..Style::default() };
    let mut layers = [
        (9.0, 0x00ff00, Style::default()),
        (7.0, 0xff0000, glass),
        (5.0, 0x0000ff, glass),
        (3.0, 0x404000, Style { blend: Blend::Add, ..glass }),
    ];
    let (wanted, rng) = (stacked(&layers, |_| ()), &mut Rng::with_seed(2));
    for _ in 0..20 {
        rng.shuffle(&mut layers);
        assert_eq!(stacked(&layers, |view| view.optics.sorts = true), wanted);
    }
}

#[test]
fn what_adds_or_multiplies_vanishes_in_fog() {
    for (_, blend) in &Blend::NAMES[1..] {
        let pixels = stacked(&[(9.0, 0xc08020, Style { blend: *blend, ..Style::default() })], |view| {
            (view.fog, view.optics.fog_color) = (Some((1.0, 5.0)), Color::from_hex(0x8090a0));
        });
        assert_eq!(pixels, [Color::from_hex(0x404040); 64], "{blend:?}");
    }
}

#[test]
fn a_dither_gives_the_shades_between_the_screens() {
    for blue in 0..=255 {
        let pixels = stacked(&[(5.0, blue, Style::default())], |view| view.optics.dithers = true);
        let mean = pixels.iter().map(|pixel| f64::from(pixel.channels()[2])).sum::<f64>() / 64.0;
        assert!((mean - f64::from(blue) / 255.0 * 31.0).abs() < 0.2, "{mean} for {blue}");
    }
}

#[test]
fn a_decal_shows_whole_on_its_plane_from_any_side_and_through_either_lens() {
    let rng = &mut Rng::with_seed(3);
    for round in 0..100 {
        let (eye, field) =
            (point(rng, 12.0).with_y(rng.f64() * 8.0 + 0.6), [Field::Angle(1.0), Field::Height(9.0)][round % 2]);
        let [alone, on_ground] = [0.0, 30.0].map(|ground| {
            drawn((160, 120), |list| {
                let view = View::new(eye, DVec3::ZERO, DVec3::Y, field, list.clip()).unwrap();
                for (reach, depth_bias, color) in [(ground, 0, DVec4::W), (1.3, 1, DVec4::ONE)] {
                    let mut surface = in_space(&view, Paint::PLAIN);
                    surface.finish.depth_bias = depth_bias;
                    let corner = |way: Vec2| {
                        view.corner(DVec3::new(way.x.into(), 0.0, way.y.into()) * reach, DVec2::ZERO, color)
                    };
                    list.triangles(surface).add_quad([Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y].map(corner));
                }
            })
        });
        assert!(alone == on_ground && alone.contains(&Color::WHITE), "round {round} from {eye}");
    }
}
