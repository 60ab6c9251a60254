//! The definition of every command: one pixel at a time, back to front, from the textures as they are stored.
//!
//! It shares no drawing code with `raster/`, which must give the same bytes.

mod triangle;

use glam::IVec2;

use super::affine::FRACTION_BITS;
use super::color::{CHANNEL_MAX, Color, ONE, Texel};
use super::command::{Command, Shape, TextureId, widen};
use super::light::{BRIGHTEST, DITHER, Light, Shadow};
use super::{Blend, DisplayList, Paint, Rect};

/// Premultiplied channels, and alpha out of [`ONE`].
#[derive(Clone, Copy)]
struct Ink {
    channels: [u16; 3],
    alpha: u16,
}

impl Ink {
    fn of(texel: Texel) -> Self {
        Self { channels: texel.color.channels().map(|c| times(c, texel.alpha.into())), alpha: texel.alpha.into() }
    }

    fn times(self, factor: u16) -> Self {
        Self { channels: self.channels.map(|channel| times(channel, factor)), alpha: times(self.alpha, factor) }
    }

    fn painted(self, paint: Paint) -> Self {
        let channel = |index: usize| {
            let sum = self.channels[index] * u16::from(paint.scale[index]) + self.alpha * u16::from(paint.lift[index]);
            ((sum + ONE / 2) / ONE).min(CHANNEL_MAX[index])
        };
        Self { channels: [0, 1, 2].map(channel), alpha: times(self.alpha, paint.opacity.into()) }
    }
}

#[derive(Clone, Copy, Default)]
struct Pixel {
    color: Color,
    nearness: i64,
}

pub fn draw(list: &DisplayList) -> Vec<u16> {
    draw_over(list, &vec![Color::BLACK.0; list.screen().area() as usize])
}

pub fn draw_over(list: &DisplayList, under: &[u16]) -> Vec<u16> {
    let screen = list.screen();
    let mut pixels: Vec<Pixel> = under.iter().map(|&color| Pixel { color: Color(color), nearness: 0 }).collect();
    for command in &list.commands {
        for (area, change) in effects(list, command) {
            for at in area.points() {
                change(at, &mut pixels[(at.y * screen.width() + at.x) as usize]);
            }
        }
    }
    pixels.into_iter().map(|pixel| pixel.color.0).collect()
}

/// The index of the last command that changes a pixel's colour, if any does.
pub fn last_to_change(list: &DisplayList, at: IVec2) -> Option<usize> {
    let mut pixel = Pixel::default();
    let touching = list.commands.iter().enumerate().filter(|(_, command)| command.bounds.rect().contains(at));
    touching.fold(None, |last, (index, command)| {
        let before = pixel.color;
        effects(list, command)
            .iter()
            .filter(|(area, _)| area.contains(at))
            .for_each(|(_, change)| change(at, &mut pixel));
        let only_lights = matches!(command.shape, Shape::Lighting { .. }) && last.is_some();
        if pixel.color == before || only_lights { last } else { Some(index) }
    })
}

type Effect<'a> = Box<dyn Fn(IVec2, &mut Pixel) + 'a>;

/// What a command does, in order, each to the pixels of a rectangle.
fn effects<'a>(list: &'a DisplayList, command: &Command) -> Vec<(Rect, Effect<'a>)> {
    match command.shape {
        Shape::Triangles { range: [first, end], shading } => {
            triangle::effects(list, command, first as usize..end as usize, list.shadings[shading as usize])
        }
        _ => vec![(command.bounds.rect(), effect(list, command))],
    }
}

fn effect<'a>(list: &'a DisplayList, command: &Command) -> Effect<'a> {
    fn inked<'a>(paint: Paint, ink_at: impl Fn(IVec2) -> Option<Ink> + 'a) -> Effect<'a> {
        Box::new(move |at, pixel| {
            pixel.color = ink_at(at).map_or(pixel.color, |ink| blended(ink, pixel.color, paint.blend))
        })
    }
    let (corner, paint) = (command.bounds.rect().origin(), command.paint);
    let solid = move |color| Ink::of(Texel::opaque(color)).painted(paint);
    match command.shape {
        Shape::Fill(color) => inked(paint, move |_| Some(solid(color))),
        Shape::Ring { center, radius, hole, color } => inked(paint, move |at| {
            let distance_squared = (at - widen(center)).as_i64vec2().length_squared();
            let within = |radius: i64| radius >= 0 && distance_squared <= radius * radius + radius;
            (within(radius.into()) && !within(hole.into())).then(|| solid(color))
        }),
        Shape::Line { from, to, color } => inked(paint, move |at| {
            let (whole, part) = ((widen(to) - widen(from)).as_i64vec2(), (at - widen(from)).as_i64vec2());
            let (major, minor) = if whole.y.abs() > whole.x.abs() { (1, 0) } else { (0, 1) };
            let length = whole[major].max(1);
            (part[minor] == (2 * part[major] * whole[minor] + length).div_euclid(2 * length)).then(|| solid(color))
        }),
        Shape::Sprite { texture, orientation, offset, .. } => inked(paint, move |at| {
            let source = orientation.source(at - corner + widen(offset), size(list, texture));
            Some(texel(list, texture, source).painted(paint))
        }),
        Shape::Affine { index, .. } => inked(paint, move |at| {
            let map = &list.affine_maps[index as usize];
            let source = IVec2::try_from(map.position(at - corner) >> FRACTION_BITS).ok()?;
            map.window.contains(source).then(|| texel(list, map.texture, source).painted(paint))
        }),
        Shape::Glyph { glyph, offset, color } => {
            let coverage = list.fonts.get(glyph.font).coverage(glyph.index, glyph.size, glyph.outline);
            inked(paint, move |at| Some(solid(color).times(coverage.at(at - corner + widen(offset)).into())))
        }
        Shape::Triangles { .. } => unreachable!("each triangle has an effect of its own"),
        Shape::Mesh(_) => unreachable!("meshes have become triangles"),
        Shape::ClearDepth => Box::new(|_, pixel| pixel.nearness = 0),
        Shape::Lighting { ambient, lights: [first, end] } => Box::new(move |at, pixel| {
            pixel.color = Color::from_channels([0, 1, 2].map(|index| {
                let lights = list.lights[first as usize..end as usize].iter();
                let sum: i64 =
                    lights.map(|light| strength(list, light, at) * i64::from(light.color[index]) / 256).sum();
                let light = (sum + i64::from(ambient[index])).min(BRIGHTEST.into()) as u16;
                let lit = pixel.color.channels()[index] * light + DITHER[at.y as usize % 4][at.x as usize % 4];
                (lit / ONE).min(CHANNEL_MAX[index])
            }));
        }),
    }
}

fn size(list: &DisplayList, texture: TextureId) -> IVec2 {
    list.images.get(texture.image).frames[texture.frame as usize].size()
}

fn texel(list: &DisplayList, texture: TextureId, at: IVec2) -> Ink {
    let (image, palette) = &list.images.all()[usize::from(texture.image)];
    let texel = image.frames[texture.frame as usize].texel(at);
    let swap = list.palettes.get(*palette).iter().find(|swap| swap.0 == texel.color);
    Ink::of(Texel { color: swap.map_or(texel.color, |swap| swap.1), ..texel })
}

/// Out of 256.
fn strength(list: &DisplayList, light: &Light, at: IVec2) -> i64 {
    let ray = (at - light.center).as_i64vec2();
    let is_in = |shadow: &Shadow| {
        let (from, to) = (shadow.from.as_i64vec2(), shadow.to.as_i64vec2());
        from.perp_dot(ray) >= 0 && ray.perp_dot(to) >= 0 && (to - from).perp_dot(ray - from) < 0
    };
    if !light.area().contains(at) || light.shadows.clone().any(|index| is_in(&list.shadows[index as usize])) {
        return 0;
    }
    let left = (255 * 255 - (ray.abs() * i64::from(light.scale()) / 256).length_squared()).max(0) / 256;
    left * left / 256
}

fn times(value: u16, factor: u16) -> u16 {
    (value * factor + ONE / 2) / ONE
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
