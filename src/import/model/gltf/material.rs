//! What the console keeps of a material: its base colour, its picture, and how those are drawn.

use std::collections::HashMap;

use glam::{Affine2, Vec2, Vec4};
use gltf::json::material::AlphaMode;
use gltf::json::texture::{Info, MagFilter, Sampler, WrappingMode};
use gltf::json::validation::Checked;
use gltf::json::{self, Index};

use super::document::Document;
use crate::import::Result;
use crate::import::model::pictures::{Alpha, Recipe, Source};
use crate::video::{Filter, Material, Wrap};

pub struct Look {
    pub material: Material,
    /// Linear, with alpha.
    pub color: Vec4,
    /// Otherwise the alpha of vertices is not used.
    pub is_blended: bool,
    /// Of the recipes.
    pub picture: Option<usize>,
    pub uv_set: u32,
    pub uv_transform: Affine2,
}

pub struct Materials<'a> {
    document: &'a Document<'a>,
    pub recipes: Vec<Recipe>,
    /// By image.
    numbers: HashMap<(usize, Alpha), usize>,
}

impl<'a> Materials<'a> {
    pub fn new(document: &'a Document<'a>) -> Self {
        Self { document, recipes: Vec::new(), numbers: HashMap::new() }
    }

    pub fn look(&mut self, index: Option<Index<json::Material>>) -> Result<Look> {
        let (document, plain) = (self.document, json::Material::default());
        let material = index.map_or(Ok(&plain), |index| document.get(&document.root.materials, index, "material"))?;
        let extensions = material.extensions.as_ref();
        let (color, texture) = match extensions.and_then(|extensions| extensions.pbr_specular_glossiness.as_ref()) {
            Some(older) => (older.diffuse_factor.0, &older.diffuse_texture),
            None => (
                material.pbr_metallic_roughness.base_color_factor.0,
                &material.pbr_metallic_roughness.base_color_texture,
            ),
        };
        let alpha = match document.known(material.alpha_mode, "an alpha mode")? {
            AlphaMode::Opaque => Alpha::Dropped,
            AlphaMode::Mask => {
                Alpha::Cut((material.alpha_cutoff.unwrap_or_default().0 / color[3] * 255.0).ceil() as u16)
            }
            AlphaMode::Blend => Alpha::Kept,
        };
        note_omissions(document, material);

        let mut look = Look {
            material: Material {
                filter: Filter::Mipmap,
                wrap: [Wrap::Repeat; 2],
                is_cutout: matches!(alpha, Alpha::Cut(_)),
                is_double_sided: material.double_sided,
                is_unlit: extensions.is_some_and(|extensions| extensions.unlit.is_some()),
            },
            color: color.into(),
            is_blended: alpha == Alpha::Kept,
            picture: None,
            uv_set: 0,
            uv_transform: Affine2::IDENTITY,
        };
        if let Some(info) = texture {
            self.add_texture(&mut look, info, alpha)?;
        }
        Ok(look)
    }

    fn add_texture(&mut self, look: &mut Look, info: &Info, alpha: Alpha) -> Result<()> {
        let (document, root) = (self.document, &self.document.root);
        let texture = document.get(&root.textures, info.index, "texture")?;
        if let Some(sampler) = texture.sampler {
            let Sampler { mag_filter, wrap_s, wrap_t, .. } = *document.get(&root.samplers, sampler, "sampler")?;
            if mag_filter == Some(Checked::Valid(MagFilter::Nearest)) {
                look.material.filter = Filter::NearestMipmap;
            }
            look.material.wrap = [wrap_s, wrap_t].map(|mode| match mode {
                Checked::Valid(WrappingMode::ClampToEdge) => Wrap::Clamp,
                Checked::Valid(WrappingMode::MirroredRepeat) => Wrap::Mirror,
                _ => Wrap::Repeat,
            });
        }
        look.uv_set = info.tex_coord;
        if let Some(transform) = info.extensions.as_ref().and_then(|extensions| extensions.texture_transform.as_ref()) {
            // Its angle is anticlockwise on a picture whose v goes down.
            let (scale, offset) = (Vec2::from(transform.scale.0), Vec2::from(transform.offset.0));
            look.uv_transform = Affine2::from_scale_angle_translation(scale, -transform.rotation.0, offset);
            look.uv_set = transform.tex_coord.unwrap_or(look.uv_set);
        }
        look.picture = self.recipe(texture.source.value(), alpha)?;
        Ok(())
    }

    /// `None` for a texture that has no image, as Blockbench can write.
    fn recipe(&mut self, index: usize, alpha: Alpha) -> Result<Option<usize>> {
        if let Some(&number) = self.numbers.get(&(index, alpha)) {
            return Ok(Some(number));
        }
        let document = self.document;
        let source = match document.root.images.get(index).map(|image| (&image.uri, image.buffer_view)) {
            Some((_, Some(view))) => Source::Embedded(document.view(view)?.0.to_vec().into()),
            Some((Some(uri), None)) => document.source(uri)?,
            _ => {
                document.omit("textures that have no PNG or JPEG");
                return Ok(None);
            }
        };
        if let Source::Embedded(bytes) = &source {
            document.admit(bytes.len() as u64 / 64)?;
        }
        self.numbers.insert((index, alpha), self.recipes.len());
        self.recipes.push(Recipe { source, alpha });
        Ok(Some(self.recipes.len() - 1))
    }
}

fn note_omissions(document: &Document, material: &json::Material) {
    let features = [
        (material.normal_texture.is_some(), "normal maps"),
        (material.occlusion_texture.is_some(), "occlusion maps"),
        (material.pbr_metallic_roughness.metallic_roughness_texture.is_some(), "maps of metal and roughness"),
        (material.emissive_factor.0 != [0.0; 3], "emissive colours and maps"),
    ];
    features.into_iter().filter(|&(is_used, _)| is_used).for_each(|(_, what)| document.omit(what));
}
