//! Rain, snow and fog.
//!
//! A drop is a function of its number and of how far the wind has blown, and it wraps around the screen. So weather
//! is everywhere at once, wherever the camera goes, and takes no room in a snapshot.

use std::sync::{Arc, LazyLock};

use glam::{DVec2, IVec2};

use crate::random::Random;
use crate::video::{Color, DisplayList, Image, Orientation, Paint, Rect, Style, Texture, pixel_at};

/// Drops go round in a box this much larger than the screen on each side, so that none pops in.
const MARGIN: f64 = 32.0;

/// At a strength of 1.
const PIXELS_PER_DROP: f64 = 420.0;

const CLOUD_SIDE: i32 = 256;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WeatherKind {
    Fog,
    Rain,
    Snow,
}

impl WeatherKind {
    pub const NAMES: [(&str, Self); 3] = [("rain", Self::Rain), ("snow", Self::Snow), ("fog", Self::Fog)];
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Weather {
    /// From 0, which is none, to 1.
    pub strength: f64,
    /// Pixels a tick to the right.
    pub wind: f64,
    pub color: u32,
    pub layer: i64,
}

impl Weather {
    pub fn usual(kind: WeatherKind) -> Self {
        let (wind, color) = match kind {
            WeatherKind::Fog => (0.3, 0xc8d0dc),
            WeatherKind::Rain => (-1.5, 0xb0c8f0),
            WeatherKind::Snow => (0.2, 0xffffff),
        };
        Self { strength: 0.5, wind, color, layer: 1 }
    }
}

#[derive(Clone)]
pub struct Sky {
    seed: u64,
    ticks: f64,
    /// By kind, each with how far its wind has blown.
    weathers: [(Weather, f64); 3],
}

impl Sky {
    pub fn new(seed: u64) -> Self {
        Self { seed, ticks: 0.0, weathers: Default::default() }
    }

    pub fn set(&mut self, kind: WeatherKind, weather: Weather) {
        self.weathers[kind as usize].0 = weather;
    }

    pub fn clear(&mut self) {
        self.weathers = Default::default();
    }

    pub fn advance(&mut self) {
        self.ticks += 1.0;
        self.weathers.iter_mut().for_each(|(weather, blown)| *blown += weather.wind);
    }

    /// Returns how many drops it looked at.
    pub fn draw(&self, list: &mut DisplayList, layer: i64) -> usize {
        let camera = list.camera;
        list.without_camera(|list| self.draw_on_screen(list, layer, camera))
    }

    fn draw_on_screen(&self, list: &mut DisplayList, layer: i64, camera: IVec2) -> usize {
        let mut work = 0;
        for kind in [WeatherKind::Fog, WeatherKind::Rain, WeatherKind::Snow] {
            match self.weathers[kind as usize] {
                (weather, _) if weather.strength <= 0.0 || weather.layer != layer => {}
                (weather, blown) if kind == WeatherKind::Fog => fog(list, weather, blown, camera.as_dvec2()),
                _ => work += self.drops(list, kind, camera.as_dvec2()),
            }
        }
        work
    }

    fn drops(&self, list: &mut DisplayList, kind: WeatherKind, camera: DVec2) -> usize {
        let ((weather, blown), room) = (self.weathers[kind as usize], list.screen().size().as_dvec2() + 2.0 * MARGIN);
        let (mut random, color) = (Random::new(self.seed ^ kind as u64), Color::from_hex(weather.color));
        // Sizes and speeds are for the large screen.
        let zoom = (f64::from(list.screen().height()) / 480.0).sqrt();
        let count = (weather.strength * room.element_product() / PIXELS_PER_DROP / zoom) as usize;
        for _ in 0..count {
            let (start, nearness, phase) =
                (DVec2::new(random.share(), random.share()) * room, random.between([0.5, 1.2]), random.share());
            let (fall, sway) = match kind {
                WeatherKind::Rain => (11.0 * zoom, 0.0),
                _ => (1.1 * zoom, 9.0 * zoom * libm::sin(self.ticks * (0.02 + 0.02 * phase) + 40.0 * phase)),
            };
            let moved = (DVec2::new(blown + sway, fall * self.ticks) - camera) * nearness;
            let at = (start + moved).rem_euclid(room) - MARGIN;
            let paint = |alpha: f64| Paint::from(Style { alpha: alpha * nearness, ..Style::default() });
            match kind {
                WeatherKind::Rain => {
                    list.line(
                        pixel_at(at),
                        pixel_at(at - DVec2::new(weather.wind, fall) * nearness * 1.4),
                        color,
                        paint(0.45),
                    );
                }
                _ => {
                    let (corner, side) = (pixel_at(at), (nearness * nearness * 2.4 * zoom + 0.7) as i32);
                    list.rect(Rect::new(corner.x, corner.y, side, side), color, paint(0.85));
                }
            }
        }
        count
    }
}

/// Two sheets of cloud that slide over each other.
fn fog(list: &mut DisplayList, weather: Weather, blown: f64, camera: DVec2) {
    let paint = Style { alpha: weather.strength * 0.8, tint: weather.color, ..Style::default() }.into();
    for (nearness, orientation) in [(0.6, Orientation::empty()), (1.15, Orientation::FLIP_X | Orientation::FLIP_Y)] {
        let first =
            pixel_at(((DVec2::new(blown, 0.0) - camera) * nearness).rem_euclid(DVec2::splat(CLOUD_SIDE.into())))
                - CLOUD_SIDE;
        for tile in Rect::new(0, 0, 4, 3).points() {
            list.sprite(&CLOUD, 0, first + tile * CLOUD_SIDE, orientation, paint);
        }
    }
}

/// White, with an alpha of value noise that wraps around.
static CLOUD: LazyLock<Arc<Image>> = LazyLock::new(|| {
    let noise = |at: IVec2, cell: IVec2| {
        let corner = |step: IVec2| {
            let lattice = (at / cell + step) % (CLOUD_SIDE / cell);
            Random::new((lattice.x << 20 | lattice.y << 10 | cell.x) as u64).share()
        };
        let past = (at % cell).as_dvec2() / cell.as_dvec2();
        let eased = past * past * (3.0 - 2.0 * past);
        let row = |y: i32| corner(IVec2::new(0, y)) * (1.0 - eased.x) + corner(IVec2::new(1, y)) * eased.x;
        row(0) * (1.0 - eased.y) + row(1) * eased.y
    };
    let texel = |at: IVec2| {
        // The finest octave is grain, which hides bands.
        let octaves = [(128, 64, 150.0), (64, 16, 55.0), (16, 8, 16.0), (1, 1, 8.0)];
        let alpha: f64 =
            octaves.iter().map(|&(width, height, share)| noise(at, IVec2::new(width, height)) * share).sum();
        [255, 255, 255, alpha as u8]
    };
    let texels: Vec<_> = Rect::new(0, 0, CLOUD_SIDE, CLOUD_SIDE).points().map(texel).collect();
    Arc::new(Image::from_frames(vec![Texture::encode(CLOUD_SIDE as u32, CLOUD_SIDE as u32, &texels)]))
});
