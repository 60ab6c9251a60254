//! From a 3D scene to the screen. Space is right-handed, with y up.

use glam::dcamera::rh::{proj, view};
use glam::{DAffine3, DMat3, DMat4, DVec2, DVec3, DVec4};

use super::color::shares;
use super::list::{Corner, Surface};
use super::{Color, DisplayList, Model, Rect};

/// A camera, with the light and the fog that it sees by.
#[derive(Clone, Copy, Debug)]
pub struct View {
    /// Takes a point to a [`Corner::position`].
    to_screen: DAffine3,
    pub near: f64,
    /// Where the light comes from, of length 1.
    pub to_light: DVec3,
    pub light_color: DVec3,
    pub ambient: DVec3,
    /// The distances at which fog begins, and hides all.
    pub fog: Option<(f64, f64)>,
    pub fog_color: Color,
}

impl View {
    /// `fov` is the angle from the top of `port` to its bottom. `None` if it cannot be told which way is which.
    pub fn new(eye: DVec3, target: DVec3, up: DVec3, fov: f64, port: Rect) -> Option<Self> {
        let (forward, up) = ((target - eye).try_normalize()?, up.try_normalize()?);
        // Straight down, the top of the picture is towards -z.
        let up = [up, DVec3::NEG_Z, DVec3::Y].into_iter().find(|up| up.cross(forward).length_squared() > 1e-12)?;
        let half = port.size().as_dvec2().max(DVec2::ONE) / 2.0;
        let middle = port.origin().as_dvec2() + half;
        // Depth comes from w, so the two distances here do not matter.
        let lens = proj::directx::perspective(fov, half.x / half.y, 1.0, 2.0);
        let to_port =
            DMat4::from_cols(DVec4::X * half.x, DVec4::Y * -half.y, DVec4::ZERO, middle.extend(1.0).extend(0.0));
        Some(Self {
            to_screen: DAffine3::from_mat4(to_port * lens * view::look_to_mat4(eye, forward, up)),
            near: 0.1,
            to_light: DVec3::new(1.0, 3.0, 2.0).normalize(),
            light_color: DVec3::splat(0.6),
            ambient: DVec3::splat(0.4),
            fog: None,
            fog_color: Color::BLACK,
        })
    }

    pub fn corner(&self, point: DVec3, uv: DVec2, color: DVec4) -> Corner {
        let position = self.to_screen.transform_point3(point);
        Corner { position, uv, color, fog: self.fog.map_or(0.0, |(start, end)| (position.z - start) / (end - start)) }
    }

    fn light_on(&self, normal: DVec3) -> DVec3 {
        (self.ambient + self.light_color * normal.normalize_or_zero().dot(self.to_light).max(0.0)).min(DVec3::ONE)
    }
}

/// How one mesh is drawn.
pub struct Placement<'a> {
    pub to_world: DAffine3,
    pub is_lit: bool,
    /// Its image, if it has one, stands in for the model's own.
    pub surface: Surface<'a>,
}

impl Model {
    /// `corners` is memory to work in.
    pub fn draw(&self, list: &mut DisplayList, view: &View, placement: &Placement, corners: &mut Vec<Corner>) {
        let DMat3 { x_axis: x, y_axis: y, z_axis: z } = placement.to_world.matrix3;
        let is_mirrored = x.cross(y).dot(z) < 0.0;
        // Unlike the inverse, this exists for a model that is squashed flat.
        let for_normals = DMat3::from_cols(y.cross(z), z.cross(x), x.cross(y)) * if is_mirrored { -1.0 } else { 1.0 };
        for part in &self.parts {
            let image = placement.surface.image.or(part.image.as_ref().map(|image| (image, 0)));
            let surface = Surface { image, ..placement.surface }.seen_in(view);
            corners.clear();
            corners.extend(part.vertices.iter().map(|vertex| {
                let light =
                    if placement.is_lit { view.light_on(for_normals * vertex.normal.as_dvec3()) } else { DVec3::ONE };
                let point = placement.to_world.transform_point3(vertex.position.as_dvec3());
                view.corner(
                    point,
                    vertex.uv.as_dvec2() * surface.texture_size(),
                    (shares(vertex.color) * light).extend(1.0),
                )
            }));
            for &[a, b, c] in &part.triangles {
                let order = if is_mirrored { [a, c, b] } else { [a, b, c] };
                list.triangle(order.map(|index| corners[index as usize]), &surface);
            }
        }
    }
}
