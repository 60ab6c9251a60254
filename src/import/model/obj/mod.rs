//! Wavefront OBJ.

mod library;
mod material;
mod statements;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use glam::{Vec2, Vec3};
use rustc_hash::FxHashMap;

use self::library::Definitions;
use self::material::Material;
use self::statements::{Statement, join_lines, statements};
use super::pictures::{self, Alpha, BareModel, Recipe};
use crate::edition::Edition;
use crate::import::Result;
use crate::import::files::{Files, error_in};
use crate::import::text::Source;
use crate::video::{MAX_PRIMITIVES, Model, ModelPart, ModelVertex, Rig};
use crate::wording::{shortened, unknown};

const MAX_FACE_CORNERS: usize = 1024;

/// The format's words that say nothing about how a face looks here.
const IDLE_KEYWORDS: [&str; 17] = [
    "o",
    "g",
    "s",
    "vp",
    "mg",
    "usemap",
    "maplib",
    "bevel",
    "c_interp",
    "d_interp",
    "lod",
    "shadow_obj",
    "trace_obj",
    "ctech",
    "stech",
    "csh",
    "call",
];
const CURVE_KEYWORDS: [&str; 16] = [
    "l", "p", "curv", "curv2", "surf", "cstype", "deg", "parm", "end", "bmat", "step", "trim", "hole", "scrv", "sp",
    "con",
];

pub fn read(files: &Files, path: &Path) -> Result<BareModel> {
    let mut source = files.read_text(path)?;
    join_lines(&mut source);
    let libraries = library::read_all(files, &source)?;
    let mut libraries = libraries.iter().peekable();
    let mut reader = Reader::new(files, full_color(files, &source));
    for line in statements(&source) {
        // In edition 1, a library counts only from the line that names it.
        let offset =
            if files.edition.reads_materials_as_written() { usize::MAX } else { source.offset_of(line.keyword) };
        while let Some(library) = libraries.next_if(|library| line.keyword == "usemtl" && library.named_at <= offset) {
            reader.definitions.add(library, files.edition);
            reader.materials.clear();
        }
        reader.read(line)?;
    }
    if reader.triangles == 0 {
        return Err(error_in(path, "this model has no faces. Export it as a mesh"));
    }
    let (mut parts, mut recipes, mut pictures) = (Vec::new(), Vec::new(), Vec::new());
    for (picture, (part, _)) in reader.parts {
        parts.push(part);
        pictures.push(picture.is_some().then_some(recipes.len()));
        recipes.extend(picture.map(|path| Recipe { source: pictures::Source::File(path), alpha: Alpha::Kept }));
    }
    Ok(BareModel { model: Arc::new(Model::new(parts, Rig::default())), recipes, pictures })
}

/// What a vertex's colour counts up to. Most tools write fractions, and some write bytes.
fn full_color(files: &Files, source: &Source) -> f32 {
    let vertices =
        statements(source).filter(|line| line.keyword == "v" && line.rest.split_whitespace().nth(5).is_some());
    let mut brightest = 0.0_f32;
    for channel in
        vertices.filter_map(|line| line.numbers(6)).flat_map(|numbers| [3, 4, 5].map(|at| numbers.values[at]))
    {
        if channel.fract() != 0.0 {
            return 1.0;
        }
        brightest = brightest.max(channel);
    }
    let instead = "the colours of vertices go from 0 to 1";
    if brightest > 1.0 && files.follows(Edition::reads_materials_as_written, &source.path, instead) {
        255.0
    } else {
        1.0
    }
}

/// The index of each vertex of a part, by its bits.
type Indices = FxHashMap<[u32; 9], u32>;

/// What a line says, or the line if it is flawed. That only matters once a face uses it.
type Item<'a, T> = std::result::Result<T, Box<Statement<'a>>>;

struct Reader<'a> {
    files: &'a Files<'a>,
    full_color: f32,
    /// Each with its colour.
    positions: Vec<Item<'a, (Vec3, Option<Vec3>)>>,
    uvs: Vec<Item<'a, Vec2>>,
    /// 0 for one that is flawed.
    normals: Vec<Vec3>,
    definitions: Definitions<'a>,
    /// Those that faces have used, by name.
    materials: FxHashMap<&'a str, Rc<Material>>,
    material: Rc<Material>,
    /// A `usemtl` that no face has followed yet.
    next_material: Option<Statement<'a>>,
    /// By their picture.
    parts: BTreeMap<Option<PathBuf>, (ModelPart, Indices)>,
    triangles: usize,
}

impl<'a> Reader<'a> {
    fn new(files: &'a Files<'a>, full_color: f32) -> Self {
        let (positions, uvs, normals, definitions, materials, material, parts) = Default::default();
        Self {
            files,
            full_color,
            positions,
            uvs,
            normals,
            definitions,
            materials,
            material,
            next_material: None,
            parts,
            triangles: 0,
        }
    }

    fn read(&mut self, line: Statement<'a>) -> Result<()> {
        let numbers = |least| line.numbers(least).ok_or_else(|| Box::new(line));
        match line.keyword {
            "v" => self.positions.push(numbers(3).map(|numbers| {
                let color = (numbers.count >= 6).then(|| Vec3::from_slice(&numbers.values[3..]) / self.full_color);
                (Vec3::from_slice(&numbers.values), color)
            })),
            "vt" => self.uvs.push(numbers(1).map(|numbers| Vec2::from_slice(&numbers.values))),
            "vn" => {
                let normal = line.numbers(3).map_or(Vec3::ZERO, |numbers| Vec3::from_slice(&numbers.values));
                self.normals.push(normal.normalize_or_zero());
            }
            "f" => {
                if let Some(usemtl) = self.next_material.take() {
                    self.material = self.find_material(usemtl)?;
                }
                self.face(line)?;
            }
            "usemtl" => self.next_material = Some(line),
            "mtllib" => {}
            idle if IDLE_KEYWORDS.contains(&idle) => {}
            curve if CURVE_KEYWORDS.contains(&curve) => {
                self.files.warn(line.file().display(), "lines, points and curves are left out: only faces are drawn");
            }
            other => {
                let word = shortened(other);
                return Err(line.error(format_args!("\"{word}\" is not a word of OBJ. Export the model again")));
            }
        }
        Ok(())
    }

    fn find_material(&mut self, usemtl: Statement<'a>) -> Result<Rc<Material>> {
        let (files, name) = (self.files, usemtl.name());
        if let Some(known) = self.materials.get(name) {
            return Ok(known.clone());
        }
        if name != usemtl.rest {
            files.follows(Edition::reads_materials_as_written, usemtl.file(), "a material's name ends at \" #\"");
        }
        let definition = self.definitions.find(usemtl, files.edition);
        // Blender writes the last two for a face that has no material.
        if definition.is_none() && self.definitions.library_count > 0 && !matches!(name, "" | "(null)" | "None") {
            files.warn_lazily(|| usemtl.place(), unknown("material", name, self.definitions.names()));
        }
        let material = Rc::new(definition.map_or(Ok(Material::default()), |found| Material::read(files, found))?);
        self.materials.insert(name, material.clone());
        Ok(material)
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
        let position = pick(line, "v", &self.positions, parts.next().unwrap_or_default())?;
        let (position, own_color) = *position.as_ref().map_err(|flawed| flawed.flaw(3))?;
        let [uv, normal] = [parts.next(), parts.next()].map(|part| part.filter(|part| !part.is_empty()));
        let color = own_color.or(self.material.color).unwrap_or(Vec3::ONE);
        let [red, green, blue] = (color * 255.0 + 0.5).to_array().map(|channel| channel as u8);
        Ok(ModelVertex {
            position,
            uv: uv.map_or(Ok(Vec2::ZERO), |index| self.uv(line, index))?,
            normal: normal.map_or(Ok(Vec3::ZERO), |index| pick(line, "vn", &self.normals, index).copied())?,
            color: u32::from_be_bytes([0, red, green, blue]),
        })
    }

    fn uv(&self, face: Statement, index: &str) -> Result<Vec2> {
        if self.material.picture.is_none() && !matches!(item_at(&self.uvs, index), Some(Ok(_))) {
            self.files.warn(face.file().display(), "some faces without a picture have flawed UVs, which are left out");
            return Ok(Vec2::ZERO);
        }
        let uv = pick(face, "vt", &self.uvs, index)?.as_ref().map_err(|flawed| flawed.flaw(1))?;
        Ok(self.material.mapping.apply(*uv))
    }
}

/// Indices count from 1, or back from -1.
fn item_at<'a, T>(items: &'a [T], index: &str) -> Option<&'a T> {
    let index: isize = index.parse().ok()?;
    items.get(if index < 0 { items.len().checked_add_signed(index) } else { (index as usize).checked_sub(1) }?)
}

fn pick<'a, T>(face: Statement, keyword: &str, items: &'a [T], index: &str) -> Result<&'a T> {
    item_at(items, index).ok_or_else(|| {
        let (index, count) = (shortened(index), items.len());
        face.error(format_args!(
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
