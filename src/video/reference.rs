//! The definition of every command: one pixel at a time, back to front, from the textures as they are stored.
//!
//! It shares no drawing code with `raster/`, which must give the same bytes.

use glam::IVec2;

use super::color::{CHANNEL_MAX, Color, ONE, Texel};
use super::command::{Command, Shape, widen};
use super::warp::FRACTION_BITS;
use super::{Blend, DisplayList, Paint};

/// Premultiplied channels, and alpha out of [`ONE`].
#[derive(Clone, Copy)]
struct Ink {
    channels: [u16; 3],
    alpha: u16,
}

pub fn draw(list: &DisplayList) -> Vec<u16> {
    let screen = list.screen();
    let mut pixels = vec![Color::BLACK.0; screen.area() as usize];
    for command in &list.commands {
        let ink_at = inks(list, command);
        for at in command.bounds.rect().points() {
            let pixel = &mut pixels[(at.y * screen.width() + at.x) as usize];
            if let Some(ink) = ink_at(at) {
                *pixel = blended(ink, Color(*pixel), command.paint.blend).0;
            }
        }
    }
    pixels
}

/// What a command puts on each pixel of its bounds.
fn inks<'a>(list: &'a DisplayList, command: &Command) -> Box<dyn Fn(IVec2) -> Option<Ink> + 'a> {
    let (corner, paint) = (command.bounds.rect().origin(), command.paint);
    let solid = move |color| painted(Texel::opaque(color), paint);
    match command.shape {
        Shape::Fill(color) => Box::new(move |_| Some(solid(color))),
        Shape::Ring { center, radius, hole, color } => Box::new(move |at| {
            let distance_squared = (at - widen(center)).as_i64vec2().length_squared();
            let within = |radius: i64| radius >= 0 && distance_squared <= radius * radius + radius;
            (within(radius.into()) && !within(hole.into())).then(|| solid(color))
        }),
        Shape::Line { from, to, color } => Box::new(move |at| {
            let (whole, part) = ((widen(to) - widen(from)).as_i64vec2(), (at - widen(from)).as_i64vec2());
            let (major, minor) = if whole.y.abs() > whole.x.abs() { (1, 0) } else { (0, 1) };
            let length = whole[major].max(1);
            (part[minor] == (2 * part[major] * whole[minor] + length).div_euclid(2 * length)).then(|| solid(color))
        }),
        Shape::Sprite { texture, orientation, offset } => Box::new(move |at| {
            let texture = list.texture(texture);
            Some(painted(texture.texel(orientation.source(at - corner + widen(offset), texture.size())), paint))
        }),
        Shape::Warped(index) => Box::new(move |at| {
            let warp = &list.warps[index as usize];
            let texel = IVec2::try_from(warp.position(at - corner) >> FRACTION_BITS).ok()?;
            warp.window.contains(texel).then(|| painted(list.texture(warp.texture).texel(texel), paint))
        }),
        Shape::Glyph { glyph, offset, color } => {
            let coverage = list.fonts.get(glyph.font).coverage(glyph.index, glyph.size, glyph.outline);
            Box::new(move |at| {
                let (ink, covered) = (solid(color), coverage.at(at - corner + widen(offset)).into());
                Some(Ink { channels: ink.channels.map(|c| times(c, covered)), alpha: times(ink.alpha, covered) })
            })
        }
    }
}

fn times(value: u16, factor: u16) -> u16 {
    (value * factor + ONE / 2) / ONE
}

fn painted(texel: Texel, paint: Paint) -> Ink {
    let alpha = u16::from(texel.alpha);
    let channel = |index: usize| {
        let premultiplied = times(texel.color.channels()[index], alpha);
        let sum = premultiplied * u16::from(paint.scale[index]) + alpha * u16::from(paint.lift[index]);
        ((sum + ONE / 2) / ONE).min(CHANNEL_MAX[index])
    };
    Ink { channels: [0, 1, 2].map(channel), alpha: times(alpha, paint.opacity.into()) }
}

fn blended(ink: Ink, screen: Color, blend: Blend) -> Color {
    Color::from_channels([0, 1, 2].map(|index| {
        let (source, under, max) = (ink.channels[index], screen.channels()[index], CHANNEL_MAX[index]);
        // Halves round down here and up in `times`, so that a colour blended over itself stays as it is.
        let under_times = |factor: u16| (under * factor + ONE / 2 - 1) / ONE;
        let source_as_factor = (source * (ONE * 64 / max) + 32) / 64;
        let result = match blend {
            Blend::Alpha => source + under_times(ONE - ink.alpha),
            Blend::Add => under + source,
            Blend::Subtract => under.saturating_sub(source),
            Blend::Multiply => under_times((ONE - ink.alpha + source_as_factor).min(ONE)),
            Blend::Screen => source + under_times(ONE - source_as_factor),
        };
        result.min(max)
    }))
}
