//! Fills egui's triangles into the window's pixels. The console's rasterizer has neither the size nor the colours.

use std::ops::Range;

use egui::epaint::{Primitive, Vertex};
use egui::{ClippedPrimitive, Color32, ImageData, TextureId, TexturesDelta};
use glam::{IVec2, Vec2, Vec4};
use rustc_hash::FxHashMap;

use crate::video::Rect;

/// `0RGB`, row by row.
#[derive(Default)]
pub struct Pixels {
    pub size: IVec2,
    pub colors: Vec<u32>,
}

impl Pixels {
    pub fn resize(&mut self, size: IVec2) {
        self.size = size;
        self.colors.resize(size.element_product() as usize, 0);
    }

    pub fn row(&mut self, y: i32, columns: Range<i32>) -> &mut [u32] {
        &mut self.colors[(y * self.size.x + columns.start) as usize..][..columns.len()]
    }

    /// Lightens what is dark, and darkens what is light. It leaves out its last pixel.
    pub fn contrast_line(&mut self, from: Vec2, to: Vec2, clip: Rect) {
        let steps = (to - from).abs().max_element();
        let points = (0..steps as u32).map(|step| (from + (to - from) * (step as f32 / steps)).as_ivec2());
        for at in points.filter(|&at| clip.contains(at)) {
            let pixel = &mut self.row(at.y, at.x..at.x + 1)[0];
            let [_, red, green, blue] = pixel.to_be_bytes().map(u32::from);
            let is_light = 2 * red + 5 * green + blue > 8 * 110;
            *pixel = over(if is_light { [0, 0, 0, 64] } else { [44; 4] }, *pixel);
        }
    }
}

struct Texture {
    size: [usize; 2],
    pixels: Vec<Color32>,
}

#[derive(Default)]
pub struct Painter {
    textures: FxHashMap<TextureId, Texture>,
}

impl Painter {
    pub fn update(&mut self, mut changes: TexturesDelta) {
        changes.free.drain().for_each(|id| _ = self.textures.remove(&id));
        for (id, change) in
            changes.set.drain().flat_map(|(id, changes)| changes.into_iter().map(move |change| (id, change)))
        {
            let ImageData::Color(image) = change.image;
            let (Some([left, top]), Some(texture)) = (change.pos, self.textures.get_mut(&id)) else {
                self.textures.insert(id, Texture { size: image.resolution(), pixels: image.pixels().to_vec() });
                continue;
            };
            for (y, row) in (top..).zip(image.pixels().chunks(image.resolution()[0].max(1))) {
                texture.pixels[y * texture.size[0] + left..][..row.len()].copy_from_slice(row);
            }
        }
    }

    pub fn paint(&self, primitives: &[ClippedPrimitive], pixels: &mut Pixels) {
        for ClippedPrimitive { clip_rect, primitive } in primitives {
            let Primitive::Mesh(mesh) = primitive else { continue };
            let Some(texture) = self.textures.get(&mesh.texture_id) else { continue };
            let clip = [clip_rect.min, clip_rect.max]
                .map(|corner| Vec2::new(corner.x, corner.y).round().clamp(Vec2::ZERO, pixels.size.as_vec2()));
            for indices in mesh.indices.as_chunks::<3>().0 {
                triangle(indices.map(|index| mesh.vertices[index as usize]), texture, clip, pixels);
            }
        }
    }
}

/// Both are premultiplied.
fn over(source: [u8; 4], under: u32) -> u32 {
    let rest = 256 - u32::from(source[3]) - u32::from(source[3] >> 7);
    let [_, red, green, blue] = under.to_be_bytes().map(|channel| ((u32::from(channel) * rest) >> 8) as u8);
    u32::from_be_bytes([
        0,
        red.saturating_add(source[0]),
        green.saturating_add(source[1]),
        blue.saturating_add(source[2]),
    ])
}

fn triangle(mut corners: [Vertex; 3], texture: &Texture, [min, max]: [Vec2; 2], pixels: &mut Pixels) {
    corners.sort_by(|a, b| a.pos.y.total_cmp(&b.pos.y));
    let [a, b, c] = corners.map(|corner| Vec2::new(corner.pos.x, corner.pos.y));
    let area = (b - a).perp_dot(c - a);
    let to_vector = |color: Color32| Vec4::from(color.to_array().map(f32::from));
    let (colors, size) =
        (corners.map(|corner| to_vector(corner.color)), Vec2::new(texture.size[0] as f32, texture.size[1] as f32));
    let uvs = corners.map(|corner| Vec2::new(corner.uv.x, corner.uv.y) * size);
    let shade = |of_b: f32, of_c: f32| {
        let texel = (uvs[0] + (uvs[1] - uvs[0]) * of_b + (uvs[2] - uvs[0]) * of_c).min(size - 1.0).as_usizevec2();
        let color = colors[0] + (colors[1] - colors[0]) * of_b + (colors[2] - colors[0]) * of_c;
        (color * to_vector(texture.pixels[texel.y * texture.size[0] + texel.x]) / 255.0 + 0.5)
            .to_array()
            .map(|part| part as u8)
    };
    let flat = (colors == [colors[0]; 3] && uvs == [uvs[0]; 3]).then(|| shade(0.0, 0.0));
    // A pixel is drawn if its centre is inside, or on a top or left edge.
    let first_after = |edge: f32, least: f32, most: f32| (edge - 0.5).max(least).min(most).ceil() as i32;
    for y in (first_after(a.y, min.y, max.y)..first_after(c.y, min.y, max.y)).filter(|_| area != 0.0) {
        let center = y as f32 + 0.5;
        let cross = |from: Vec2, to: Vec2| from.x + (to.x - from.x) * (center - from.y) / (to.y - from.y);
        let (long, short) = (cross(a, c), if center < b.y { cross(a, b) } else { cross(b, c) });
        let columns = first_after(long.min(short), min.x, max.x)..first_after(long.max(short), min.x, max.x);
        let row = pixels.row(y, columns.clone());
        match flat {
            Some(color @ [.., 255]) => row.fill(over(color, 0)),
            Some(color) => row.iter_mut().for_each(|pixel| *pixel = over(color, *pixel)),
            None => row.iter_mut().zip(columns).for_each(|(pixel, x)| {
                let from_a = Vec2::new(x as f32 + 0.5, center) - a;
                *pixel = over(shade(from_a.perp_dot(c - a) / area, (b - a).perp_dot(from_a) / area), *pixel);
            }),
        }
    }
}
