//! Paints models into small pictures, with no help from the graphics card.

use bevy::asset::RenderAssetUsages;
use bevy::prelude::*;
use bevy::render::render_resource::{Extent3d, TextureDimension, TextureFormat};

use super::swatches::Swatches;

/// Samples along each side of a pixel.
const FINENESS: u32 = 2;

#[derive(Clone, Copy)]
pub struct Facet {
    pub corners: [Vec3; 3],
    pub colour: LinearRgba,
}

/// Its x runs rightwards and its y downwards, in pixels. What has the greater z is in front.
pub struct Canvas {
    size: UVec2,
    depths: Vec<f32>,
    colours: Vec<[u8; 4]>,
}

impl Facet {
    pub fn normal(&self) -> Vec3 {
        let [a, b, c] = self.corners;
        (b - a).cross(c - a).normalize_or_zero()
    }

    pub fn shaded(self, light: f32) -> Facet {
        Facet { colour: (self.colour * light).with_alpha(1.0), ..self }
    }

    pub fn moved(self, place: impl Fn(Vec3) -> Vec3) -> Facet {
        Facet { corners: self.corners.map(place), ..self }
    }
}

/// The triangles of a binary glTF file, at rest, in the colours of its vertices, materials and
/// textures.
pub fn facets(file: &[u8]) -> Vec<Facet> {
    let Ok(model) = gltf::Gltf::from_slice(file) else { return Vec::new() };
    let scene = model.default_scene().or(model.scenes().next());
    let mut due: Vec<_> =
        scene.iter().flat_map(|it| it.nodes()).map(|it| (it, Mat4::IDENTITY)).collect();
    let (mut facets, mut swatches) = (Vec::new(), Swatches::default());
    // A file whose nodes go round in a circle runs out of turns.
    for _ in 0..model.nodes().len() {
        let Some((node, above)) = due.pop() else { break };
        let place = above * Mat4::from_cols_array_2d(&node.transform().matrix());
        due.extend(node.children().map(|child| (child, place)));
        let parts = node.mesh().into_iter().flat_map(|mesh| mesh.primitives());
        for part in parts.filter(|part| part.mode() == gltf::mesh::Mode::Triangles) {
            let reader = part.reader(|_| model.blob.as_deref());
            let points = reader.read_positions().into_iter().flatten();
            let points: Vec<Vec3> = points.map(|it| place.transform_point3(it.into())).collect();
            let tints: Vec<_> =
                reader.read_colors(0).into_iter().flat_map(|it| it.into_rgb_f32()).collect();
            let base =
                Vec4::from(part.material().pbr_metallic_roughness().base_color_factor()).xyz();
            let skin = swatches.skin(&model, &part);
            let order: Vec<u32> = match reader.read_indices() {
                Some(indices) => indices.into_u32().collect(),
                None => (0..points.len() as u32).collect(),
            };
            facets.extend(order.as_chunks().0.iter().filter_map(|corners: &[u32; 3]| {
                let [a, b, c] = corners.map(|it| points.get(it as usize).copied());
                let tint =
                    |it: &u32| tints.get(*it as usize).map_or(Vec3::ONE, |it| Vec3::from(*it));
                let texture = skin.as_ref().map_or(Vec3::ONE, |it| it.colour(*corners));
                let colour = LinearRgba::from_vec3(
                    corners.iter().map(tint).sum::<Vec3>() / 3.0 * base * texture,
                );
                Some(Facet { corners: [a?, b?, c?], colour })
            }));
        }
    }
    facets
}

impl Canvas {
    pub fn new(pixels: UVec2) -> Canvas {
        let size = pixels * FINENESS;
        let count = size.element_product() as usize;
        Canvas { size, depths: vec![f32::MIN; count], colours: vec![[0; 4]; count] }
    }

    pub fn paint(&mut self, facet: Facet) {
        let [a, b, c] = facet.corners.map(|it| it.xy() * FINENESS as f32);
        let (area, depths) = ((b - a).perp_dot(c - a), Vec3::from(facet.corners.map(|it| it.z)));
        let low = a.min(b).min(c).round().as_uvec2();
        let high = a.max(b).max(c).round().as_uvec2().min(self.size);
        if !area.is_normal() || low.cmpge(high).any() {
            return;
        }
        let colour = Srgba::from(facet.colour).to_u8_array();
        for y in low.y..high.y {
            // A long, thin facet covers little of its rectangle.
            let middle = y as f32 + 0.5;
            let sides = [(a, b), (b, c), (c, a)].into_iter();
            let sides = sides.filter(|(p, q)| p.y.min(q.y) <= middle && middle < p.y.max(q.y));
            let ends = sides.map(|(p, q)| p.x.lerp(q.x, (middle - p.y) / (q.y - p.y)));
            let (left, right) = ends.fold((f32::MAX, 0.0_f32), |it, x| (it.0.min(x), it.1.max(x)));
            for x in low.x.max((left - 1.0) as u32)..high.x.min((right + 1.0) as u32) {
                let point = Vec2::new(x as f32 + 0.5, y as f32 + 0.5);
                let (a, b, c) = (a - point, b - point, c - point);
                let shares = Vec3::new(b.perp_dot(c), c.perp_dot(a), a.perp_dot(b)) / area;
                let (depth, index) = (shares.dot(depths), (y * self.size.x + x) as usize);
                if shares.min_element() >= -1e-4 && depth >= self.depths[index] {
                    (self.depths[index], self.colours[index]) = (depth, colour);
                }
            }
        }
    }

    /// Darkens what a light from the top left would miss. It falls by `slope` for each pixel.
    pub fn cast_shadows(&mut self, slope: f32) {
        let (width, fall) = (self.size.x as usize, slope * 2f32.sqrt() / FINENESS as f32);
        let mut shade = self.depths.clone();
        for index in (width..shade.len()).filter(|index| index % width > 0) {
            let cast = shade[index - width - 1] - fall;
            if cast > shade[index] {
                shade[index] = cast;
                let [r, g, b, a] = self.colours[index];
                self.colours[index] = [r / 4 * 3, g / 4 * 3, b / 8 * 7, a];
            }
        }
    }

    pub fn into_image(self) -> Image {
        let pixels = self.size / FINENESS;
        let mut bytes = Vec::with_capacity(4 * pixels.element_product() as usize);
        for (x, y) in (0..pixels.y).flat_map(|y| (0..pixels.x).map(move |x| (x, y))) {
            let samples = (0..FINENESS * FINENESS).map(|nth| {
                let index =
                    (y * FINENESS + nth / FINENESS) * self.size.x + x * FINENESS + nth % FINENESS;
                UVec4::from(self.colours[index as usize].map(u32::from))
            });
            let sum: UVec4 = samples.sum();
            let colour = (sum.xyz() * 255 / sum.w.max(1)).extend(sum.w / (FINENESS * FINENESS));
            bytes.extend(colour.to_array().map(|it| it as u8));
        }
        let extent = Extent3d { width: pixels.x, height: pixels.y, depth_or_array_layers: 1 };
        let format = TextureFormat::Rgba8UnormSrgb;
        Image::new(extent, TextureDimension::D2, bytes, format, RenderAssetUsages::default())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_nearer_facet_shows_and_the_rest_stays_clear() {
        let corner = |side: f32, z, colour| Facet {
            corners: [Vec2::ZERO, Vec2::X, Vec2::Y].map(|it| (it * side).extend(z)),
            colour,
        };
        let mut canvas = Canvas::new(UVec2::splat(8));
        canvas.paint(corner(3.0, 1.0, LinearRgba::RED));
        canvas.paint(corner(8.0, 0.0, LinearRgba::BLUE));
        canvas.paint(corner(f32::NAN, 2.0, LinearRgba::GREEN));
        let image = canvas.into_image();
        let at = |x, y| image.get_color_at(x, y).unwrap().to_srgba().to_u8_array();

        assert_eq!([at(0, 0), at(4, 1), at(7, 7)], [[255, 0, 0, 255], [0, 0, 255, 255], [0; 4]]);
    }
}
