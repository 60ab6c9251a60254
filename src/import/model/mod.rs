//! The Wavefront OBJ files of `models/`.

mod material;
mod statements;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use glam::{Vec2, Vec3};
use rustc_hash::FxHashMap;

use self::material::Material;
use self::statements::{Statement, join_lines, statements};
use super::files::{Files, error_in};
use super::{Picture, Result};
use crate::cart::VIDEO_RAM;
use crate::video::{Image, MAX_PRIMITIVES, Model, ModelPart, ModelVertex};
use crate::wording::{shortened, unknown};

const MAX_FACE_CORNERS: usize = 1024;

pub fn read(files: &Files, path: &Path) -> Result<Model> {
    let mut source = files.read_text(path)?;
    join_lines(&mut source);
    let mut reader = Reader::default();
    for line in statements(&source) {
        reader.read(files, path, line)?;
    }
    if reader.triangles == 0 {
        return Err(error_in(path, "this model has no faces. Export it as a mesh"));
    }
    let (mut model, mut picture_bytes) = (Model::default(), 0);
    for (picture, (mut part, _)) in reader.parts {
        if let Some(picture) = picture.filter(|_| picture_bytes <= VIDEO_RAM) {
            let image = Image::from_frames(vec![Picture::read(files, &picture)?.to_texture()]);
            picture_bytes += image.video_bytes();
            part.image = Some(Arc::new(image));
        }
        model.parts.push(part);
    }
    Ok(model)
}

/// The index of each vertex of a part, by its bits.
type Indices = FxHashMap<[u32; 9], u32>;

#[derive(Default)]
struct Reader {
    /// Each with its colour.
    positions: Vec<(Vec3, Option<Vec3>)>,
    uvs: Vec<Vec2>,
    normals: Vec<Vec3>,
    materials: BTreeMap<String, Material>,
    material: Material,
    /// By their picture.
    parts: BTreeMap<Option<PathBuf>, (ModelPart, Indices)>,
    triangles: usize,
}

impl Reader {
    fn read(&mut self, files: &Files, path: &Path, line: Statement) -> Result<()> {
        match line.keyword {
            "v" => {
                let (numbers, count) = line.numbers(3)?;
                self.positions
                    .push((Vec3::from_slice(&numbers), (count >= 6).then(|| Vec3::from_slice(&numbers[3..]))));
            }
            "vt" => {
                let [u, v, ..] = line.numbers(1)?.0;
                self.uvs.push(Vec2::new(u, 1.0 - v));
            }
            "vn" => self.normals.push(Vec3::from_slice(&line.numbers(3)?.0).normalize_or_zero()),
            "f" => self.face(line)?,
            "mtllib" => match files.resolve(path, &|| line.place(), line.rest.trim_matches('"')) {
                Ok(library) => material::read(files, &library, &mut self.materials)?,
                Err(missing) => files.warn(missing, "the model is left white"),
            },
            "usemtl" => {
                let found = self.materials.get(line.rest);
                // Blender writes the last two for a face that has no material.
                if found.is_none() && !self.materials.is_empty() && !matches!(line.rest, "" | "(null)" | "None") {
                    files.warn_lazily(|| line.place(), unknown("material", line.rest, self.materials.keys()));
                }
                self.material = found.cloned().unwrap_or_default();
            }
            "o" | "g" | "s" | "vp" | "mg" => {}
            "l" | "p" | "curv" | "curv2" | "surf" | "cstype" | "deg" | "parm" | "end" => {
                files.warn(path.display(), "lines, points and curves are left out: only faces are drawn");
            }
            other => {
                return Err(
                    line.error(format_args!("\"{}\" is not a word of OBJ. Export the model again", shortened(other)))
                );
            }
        }
        Ok(())
    }

    fn face(&mut self, line: Statement) -> Result<()> {
        let words = line.rest.split_whitespace().take(MAX_FACE_CORNERS + 1);
        let mut corners = words.map(|word| self.corner(line, word)).collect::<Result<Vec<_>>>()?;
        if !(3..=MAX_FACE_CORNERS).contains(&corners.len()) {
            return Err(line.error(format_args!("a face must have 3 to {MAX_FACE_CORNERS} corners")));
        }
        let spoke = |corner: &ModelVertex| corner.position - corners[0].position;
        let normal =
            corners.windows(2).map(|pair| spoke(&pair[0]).cross(spoke(&pair[1]))).sum::<Vec3>().normalize_or_zero();
        corners.iter_mut().filter(|corner| corner.normal == Vec3::ZERO).for_each(|corner| corner.normal = normal);

        let (part, indices) = self.parts.entry(self.material.picture.clone()).or_default();
        for triangle in triangulate(&corners, normal) {
            part.triangles.push(triangle.map(|corner| {
                let vertex @ ModelVertex { position: p, normal: n, uv, color } = corners[corner];
                let bits = [p.x, p.y, p.z, n.x, n.y, n.z, uv.x, uv.y, f32::from_bits(color)].map(f32::to_bits);
                *indices.entry(bits).or_insert_with(|| {
                    part.vertices.push(vertex);
                    part.vertices.len() as u32 - 1
                })
            }));
            self.triangles += 1;
        }
        if self.triangles > MAX_PRIMITIVES {
            return Err(line.error(format_args!("a model can have at most {MAX_PRIMITIVES} triangles. Decimate it")));
        }
        Ok(())
    }

    /// `position/uv/normal`, of which the last two may be left out.
    fn corner(&self, line: Statement, word: &str) -> Result<ModelVertex> {
        let mut parts = word.splitn(3, '/');
        let (position, own_color) = pick(line, "v", &self.positions, parts.next().unwrap_or_default())?;
        let [uv, normal] = [parts.next(), parts.next()].map(|part| part.filter(|part| !part.is_empty()));
        // A material with a picture has a colour only for viewers that do not show the picture.
        let color = own_color.or(self.material.color.filter(|_| self.material.picture.is_none())).unwrap_or(Vec3::ONE);
        let [red, green, blue] = (color * 255.0 + 0.5).to_array().map(|channel| channel as u8);
        Ok(ModelVertex {
            position,
            uv: uv.map_or(Ok(Vec2::ZERO), |index| pick(line, "vt", &self.uvs, index))?,
            normal: normal.map_or(Ok(Vec3::ZERO), |index| pick(line, "vn", &self.normals, index))?,
            color: u32::from_be_bytes([0, red, green, blue]),
        })
    }
}

/// Indices count from 1, or back from -1.
fn pick<T: Copy>(line: Statement, keyword: &str, items: &[T], index: &str) -> Result<T> {
    let from_start =
        |index: isize| if index < 0 { items.len().checked_add_signed(index) } else { (index as usize).checked_sub(1) };
    index.parse().ok().and_then(from_start).and_then(|index| items.get(index).copied()).ok_or_else(|| {
        let (index, count) = (shortened(index), items.len());
        line.error(format_args!(
            "there is no `{keyword}` number \"{index}\": {count} come before this line, counted from 1"
        ))
    })
}

/// Keeps the face's winding, also where it is concave.
fn triangulate(corners: &[ModelVertex], normal: Vec3) -> Vec<[usize; 3]> {
    if corners.len() == 3 || normal == Vec3::ZERO {
        return (2..corners.len()).map(|last| [0, last - 1, last]).collect();
    }
    let (across, up) = normal.any_orthonormal_pair();
    let flat = corners.iter().map(|corner| [across, up].map(|axis| corner.position.as_dvec3().dot(axis.as_dvec3())));
    let mut indices: Vec<usize> = Vec::new();
    earcut::Earcut::new().earcut(flat, &[], &mut indices);
    // The corners of a triangle cut from a polygon go its way round when they are in its order.
    let mut triangles = indices.as_chunks().0.to_vec();
    triangles.iter_mut().for_each(|triangle| triangle.sort_unstable());
    triangles
}
