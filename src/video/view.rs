//! From a 3D scene to the screen. Space is right-handed, with y up.

use std::f64::consts::FRAC_PI_3;
use std::hash::{Hash, Hasher};

use glam::dcamera::rh::{proj, view};
use glam::{DAffine3, DMat3, DMat4, DVec2, DVec3, DVec4};

use super::{Corner, Finish, Lens, Optics, Paint, Rect, Surface};

/// How much of space a camera takes in, from the top of its picture to the bottom.
#[derive(Clone, Copy)]
pub enum Field {
    Angle(f64),
    Height(f64),
}

/// A camera, with the sun and the fog that it sees by.
#[derive(Clone, Copy, Debug)]
pub struct View {
    /// Takes a point to a [`Corner::position`].
    pub(super) to_screen: DAffine3,
    /// The same for a direction, and in perspective whatever the lens.
    pub(super) to_sky: DMat3,
    eye: DVec3,
    /// Where the picture's right and its top are in space.
    pub(super) right: DVec3,
    pub(super) up: DVec3,
    pub optics: Optics,
    /// Where the light comes from, of length 1.
    pub to_light: DVec3,
    pub light_color: DVec3,
    pub ambient: DVec3,
    /// The distances at which fog begins, and hides all.
    pub fog: Option<(f64, f64)>,
}

/// A point of light, which fades to nothing at its radius.
#[derive(Clone, Copy, Debug)]
pub struct Lamp {
    pub reach: Sphere,
    pub color: DVec3,
}

/// The distances from the eye at which a thing is drawn. Two things whose ranges meet are levels of detail.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct DrawRange {
    pub within: Option<f64>,
    /// At this very distance it is drawn, and what is drawn only within it is not.
    pub beyond: Option<f64>,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Sphere {
    pub center: DVec3,
    pub radius: f64,
}

impl View {
    /// `None` if it cannot be told which way is which.
    pub fn new(eye: DVec3, target: DVec3, up: DVec3, field: Field, port: Rect) -> Option<Self> {
        let (forward, up) = ((target - eye).try_normalize()?, up.try_normalize()?);
        // Straight down, the top of the picture is towards -z.
        let up = [up, DVec3::NEG_Z, DVec3::Y].into_iter().find(|up| up.cross(forward).length_squared() > 1e-12)?;
        let half = port.size().as_dvec2().max(DVec2::ONE) / 2.0;
        let middle = port.origin().as_dvec2() + half;
        let to_eye = view::look_to_mat4(eye, forward, up);

        let in_perspective = |angle: f64| {
            // Depth comes from w, so the two distances here do not matter.
            let lens = proj::directx::perspective(angle, half.x / half.y, 1.0, 2.0);
            let to_port =
                DMat4::from_cols(DVec4::X * half.x, DVec4::Y * -half.y, DVec4::ZERO, middle.extend(1.0).extend(0.0));
            DAffine3::from_mat4(to_port * lens * to_eye)
        };
        let (lens, to_screen, to_sky) = match field {
            Field::Angle(angle) => {
                let to_screen = in_perspective(angle);
                (Lens::Perspective, to_screen, to_screen.matrix3)
            }
            Field::Height(height) => {
                let pixels = 2.0 * half.y / height;
                let to_port = DAffine3::from_translation(middle.extend(0.0))
                    * DAffine3::from_scale(DVec3::new(pixels, -pixels, -1.0));
                (
                    Lens::Orthographic { height },
                    to_port * DAffine3::from_mat4(to_eye),
                    in_perspective(FRAC_PI_3).matrix3,
                )
            }
        };
        Some(Self {
            to_screen,
            to_sky,
            eye,
            right: to_eye.row(0).truncate(),
            up: to_eye.row(1).truncate(),
            optics: Optics { lens, near: 0.1, ..Optics::FLAT },
            to_light: DVec3::new(1.0, 3.0, 2.0).normalize(),
            light_color: DVec3::splat(0.6),
            ambient: DVec3::splat(0.4),
            fog: None,
        })
    }

    pub fn corner(&self, point: DVec3, uv: DVec2, color: DVec4) -> Corner {
        let position = self.to_screen.transform_point3(point);
        Corner { position, uv, color, fog: self.fog.map_or(0.0, |(start, end)| (position.z - start) / (end - start)) }
    }

    /// x and y on the screen, and the distance. `None` if it is behind the eye.
    pub fn project(&self, point: DVec3) -> Option<DVec3> {
        let DVec3 { x, y, z } = self.to_screen.transform_point3(point);
        let divisor = self.optics.lens.divisor(z);
        (z >= self.optics.near).then(|| DVec3::new(x / divisor, y / divisor, z))
    }

    /// The ends of the part of a line that is before the eye, on the screen.
    pub fn project_line(&self, ends: [DVec3; 2]) -> Option<[DVec2; 2]> {
        let [from, to] = ends.map(|end| self.to_screen.transform_point3(end));
        let near = self.optics.near;
        let on_screen = |end: DVec3| {
            let end = if end.z >= near { end } else { from.lerp(to, (near - from.z) / (to.z - from.z)) };
            end.truncate() / self.optics.lens.divisor(end.z)
        };
        (from.z.max(to.z) >= near).then(|| [from, to].map(on_screen))
    }

    /// How far before the eye a point is.
    pub fn distance(&self, point: DVec3) -> f64 {
        self.to_screen.transform_point3(point).z
    }

    /// It goes by a straight line from the eye, so that nothing comes or goes as the camera turns.
    pub fn is_in_range(&self, point: DVec3, range: DrawRange) -> bool {
        let is_within = |distance: f64| self.eye.distance_squared(point) < distance * distance;
        range.within.is_none_or(is_within) && !range.beyond.is_some_and(is_within)
    }

    /// How triangles in space are drawn unless a game says otherwise.
    pub fn surface<'a>(&self) -> Surface<'a> {
        let plain = Surface::plain(Paint::PLAIN);
        Surface { finish: Finish { tests_depth: true, optics: self.optics, ..plain.finish }, ..plain }
    }

    pub(super) fn light_on(&self, point: DVec3, normal: DVec3, lamps: &[Lamp]) -> DVec3 {
        let normal = normal.normalize_or_zero();
        let mut light = self.ambient + self.light_color * normal.dot(self.to_light).max(0.0);
        for Lamp { reach, color } in lamps {
            let ray = reach.center - point;
            let squared = ray.length_squared() + Lamp::CORE;
            let left = (1.0 - squared / (reach.radius * reach.radius)).max(0.0);
            light += *color * ((normal.dot(ray) / squared.sqrt()).max(0.0) * left * left);
        }
        light.min(DVec3::ONE)
    }

    /// What can be seen through a rectangle of the screen, in the space that `to_world` starts from.
    pub(super) fn frustum(&self, clip: Rect, to_world: DAffine3) -> Frustum {
        let rows = DMat4::from(self.to_screen * to_world).transpose();
        let divisor = if self.optics.lens == Lens::Perspective { rows.z_axis } else { DVec4::W };
        // A pixel more than covers the rounding here, and the snapping of corners.
        let [top_left, _, bottom_right, _] = clip.grown(1).corners();
        let planes = [
            rows.x_axis - divisor * top_left.x,
            divisor * bottom_right.x - rows.x_axis,
            rows.y_axis - divisor * top_left.y,
            divisor * bottom_right.y - rows.y_axis,
            rows.z_axis - DVec4::W * (self.optics.near / 2.0),
        ];
        Frustum(planes)
    }
}

/// Planes whose normals point inwards, and have any length.
pub struct Frustum([DVec4; 5]);

impl Frustum {
    /// It compares squares, which takes no root and no division. A plane that is NaN leaves nothing out.
    pub fn may_show(&self, sphere: Sphere) -> bool {
        !self.0.iter().any(|plane| {
            let height = plane.dot(sphere.center.extend(1.0));
            height < 0.0 && height * height > (plane.truncate() * sphere.radius).length_squared()
        })
    }
}

impl Lamp {
    /// Added to a squared distance, so that a vertex right at the lamp divides by no 0.
    pub(super) const CORE: f64 = 1e-12;
}

impl Sphere {
    /// About the middle of their box.
    pub fn around(points: impl Iterator<Item = DVec3> + Clone) -> Self {
        let (least, most) =
            points.clone().fold((DVec3::MAX, DVec3::MIN), |(least, most), point| (least.min(point), most.max(point)));
        let center = least / 2.0 + most / 2.0;
        Self { center, radius: points.map(|point| point.distance_squared(center)).fold(0.0, f64::max).sqrt() }
    }

    /// Holds all that the sphere becomes, and perhaps more.
    pub fn transformed(self, transform: DAffine3) -> Self {
        let DMat3 { x_axis, y_axis, z_axis } = transform.matrix3.transpose() * transform.matrix3;
        let stretch = (x_axis.abs() + y_axis.abs() + z_axis.abs()).max_element().sqrt();
        Self { center: transform.transform_point3(self.center), radius: self.radius * stretch }
    }

    pub fn meets(self, other: Self) -> bool {
        self.center.distance(other.center) < self.radius + other.radius
    }
}

pub(super) fn hash_floats(numbers: &[f64], state: &mut impl Hasher) {
    numbers.iter().for_each(|number| number.to_bits().hash(state));
}

impl Hash for View {
    fn hash<H: Hasher>(&self, state: &mut H) {
        // Those that are left out serve only while recording.
        let Self { to_screen, optics, to_light, light_color, ambient, fog, to_sky: _, eye: _, right: _, up: _ } = *self;
        hash_floats(&to_screen.to_cols_array(), state);
        hash_floats(&DMat3::from_cols(to_light, light_color, ambient).to_cols_array(), state);
        (optics, fog.map(|(start, end)| [start, end].map(f64::to_bits))).hash(state);
    }
}

impl Hash for Lamp {
    fn hash<H: Hasher>(&self, state: &mut H) {
        let Self { reach: Sphere { center, radius }, color } = *self;
        hash_floats(&DMat3::from_cols(center, color, DVec3::splat(radius)).to_cols_array(), state);
    }
}
