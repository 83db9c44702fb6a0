//! The colour that a texture gives each triangle, for pictures that have one colour to a facet.

use std::collections::HashMap;
use std::rc::Rc;

use bevy::image::{CompressedImageFormats, ImageType};
use bevy::prelude::*;
use gltf::image::Source;
use gltf::{Gltf, Primitive};

/// Along each side of a swatch.
const SIDE: u32 = 64;
/// The weights of a triangle's corners at each place where it is sampled.
const SPOTS: [[f32; 3]; 4] =
    [[0.34, 0.33, 0.33], [0.71, 0.12, 0.17], [0.19, 0.68, 0.13], [0.11, 0.16, 0.73]];

/// A small copy of each image of one file, made when it is first needed.
#[derive(Default)]
pub struct Swatches(HashMap<usize, Option<Rc<[Vec3]>>>);

/// A primitive's texture, and where each vertex is on it.
pub struct Skin {
    swatch: Rc<[Vec3]>,
    places: Vec<Vec2>,
}

impl Swatches {
    pub fn skin(&mut self, model: &Gltf, part: &Primitive) -> Option<Skin> {
        let info = part.material().pbr_metallic_roughness().base_color_texture()?;
        let image = info.texture().source();
        let swatch = self.0.entry(image.index()).or_insert_with(|| shrink(model, image.source()));
        let places = part.reader(|_| model.blob.as_deref()).read_tex_coords(info.tex_coord())?;
        Some(Skin { swatch: swatch.clone()?, places: places.into_f32().map(Vec2::from).collect() })
    }
}

impl Skin {
    /// Linear.
    pub fn colour(&self, corners: [u32; 3]) -> Vec3 {
        let [a, b, c] = corners.map(|it| self.places.get(it as usize).copied().unwrap_or_default());
        let samples = SPOTS.map(|[u, v, w]| {
            let texel = ((a * u + b * v + c * w).fract_gl() * SIDE as f32).as_uvec2() % SIDE;
            self.swatch[(texel.y * SIDE + texel.x) as usize]
        });
        samples.iter().sum::<Vec3>() / SPOTS.len() as f32
    }
}

fn shrink(model: &Gltf, source: Source) -> Option<Rc<[Vec3]>> {
    let Source::View { view, mime_type } = source else { return None };
    let bytes = model.blob.as_ref()?.get(view.offset()..)?.get(..view.length())?;
    let (format, compression) = (ImageType::MimeType(mime_type), CompressedImageFormats::NONE);
    let image = Image::from_buffer(bytes, format, compression, true, default(), default()).ok()?;
    let texels = (0..SIDE * SIDE).map(|nth| {
        let texel = (2 * UVec2::new(nth % SIDE, nth / SIDE) + 1) * image.size() / (2 * SIDE);
        Some(image.get_color_at(texel.x, texel.y).ok()?.to_linear().to_vec3())
    });
    texels.collect()
}
