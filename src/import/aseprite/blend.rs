//! Aseprite's layer blend modes. Their formulas are those of the W3C's "Compositing and Blending".

use glam::{Vec3, Vec4};

use crate::video::Rgba;

pub const LAST_MODE: u16 = 18;

pub fn blend(under: Rgba, over: Rgba, mode: u16, opacity: f32) -> Rgba {
    if over[3] == 0 || (mode == 0 && over[3] == 255 && opacity == 1.0) {
        return if over[3] == 0 { under } else { over };
    }
    let [under, over] = [under, over].map(|pixel| Vec4::from(pixel.map(f32::from)) / 255.0);
    let (coverage, backdrop) = (over.w * opacity, under.truncate());
    // The mode applies only as far as there is something under it. This weight is Aseprite's own.
    let weight = under.w + (1.0 - under.w) * under.w * coverage;
    let color = over.truncate().lerp(mixed(backdrop, over.truncate(), mode), weight);
    let alpha = coverage + under.w * (1.0 - coverage);
    let result = if alpha > 0.0 { backdrop.lerp(color, coverage / alpha).extend(alpha) } else { Vec4::ZERO };
    (result * 255.0 + 0.5).to_array().map(|channel| channel as u8)
}

fn mixed(backdrop: Vec3, source: Vec3, mode: u16) -> Vec3 {
    let each = |mix: fn(f32, f32) -> f32| Vec3::from([0, 1, 2].map(|index| mix(backdrop[index], source[index])));
    match mode {
        1 => backdrop * source,
        2 => backdrop + source - backdrop * source,
        3 => each(|b, s| hard_light(s, b)),
        4 => backdrop.min(source),
        5 => backdrop.max(source),
        6 => each(|b, s| divide(b, 1.0 - s)),
        7 => each(|b, s| 1.0 - divide(1.0 - b, s)),
        8 => each(hard_light),
        9 => each(soft_light),
        10 => (backdrop - source).abs(),
        11 => backdrop + source - 2.0 * backdrop * source,
        12 => with_luminosity(with_saturation(source, saturation(backdrop)), luminosity(backdrop)),
        13 => with_luminosity(with_saturation(backdrop, saturation(source)), luminosity(backdrop)),
        14 => with_luminosity(source, luminosity(backdrop)),
        15 => with_luminosity(backdrop, luminosity(source)),
        16 => (backdrop + source).min(Vec3::ONE),
        17 => (backdrop - source).max(Vec3::ZERO),
        18 => each(divide),
        _ => source,
    }
}

fn divide(dividend: f32, divisor: f32) -> f32 {
    if dividend == 0.0 { 0.0 } else { (dividend / divisor).min(1.0) }
}

fn hard_light(b: f32, s: f32) -> f32 {
    if s <= 0.5 { 2.0 * b * s } else { 1.0 - 2.0 * (1.0 - b) * (1.0 - s) }
}

fn soft_light(b: f32, s: f32) -> f32 {
    let lightened = if b <= 0.25 { ((16.0 * b - 12.0) * b + 4.0) * b } else { b.sqrt() };
    b + (2.0 * s - 1.0) * if s <= 0.5 { b * (1.0 - b) } else { lightened - b }
}

fn luminosity(color: Vec3) -> f32 {
    color.dot(Vec3::new(0.3, 0.59, 0.11))
}

fn saturation(color: Vec3) -> f32 {
    color.max_element() - color.min_element()
}

fn with_luminosity(color: Vec3, wanted: f32) -> Vec3 {
    let spread = color - luminosity(color);
    let room = (wanted / -spread.min_element()).abs().min(((1.0 - wanted) / spread.max_element()).abs());
    wanted + spread * room.min(1.0)
}

/// Aseprite sorts the channels so that, of two equal ones, one can be picked twice and the other not at all. Its own
/// exports show this, so it is kept.
fn with_saturation(mut color: Vec3, wanted: f32) -> Vec3 {
    let Vec3 { x: red, y: green, z: blue } = color;
    let least = if red < green.min(blue) { 0 } else { 1 + usize::from(green >= blue) };
    let greatest = if red > green.max(blue) { 0 } else { 1 + usize::from(green <= blue) };
    let middle = match (red > green, green > blue) {
        (true, true) | (false, false) => 1,
        (true, false) => 2 * usize::from(red > blue),
        (false, true) => 2 * usize::from(blue > red),
    };
    let range = saturation(color);
    color[middle] = if range > 0.0 { (color[middle] - color[least]) * wanted / range } else { 0.0 };
    color[greatest] = if range > 0.0 { wanted } else { 0.0 };
    color[least] = 0.0;
    color
}
