//! Gives a model's textures their smaller copies, without which they glitter from afar. glTF files
//! carry none, and Bevy makes none.

use bevy::image::{ImageFilterMode, ImageSampler};
use bevy::prelude::*;
use bevy::render::render_resource::TextureFormat;

pub fn add_mipmaps(image: &mut Image) {
    let (mut size, about) = (image.size(), &mut image.texture_descriptor);
    let is_plain = about.format.remove_srgb_suffix() == TextureFormat::Rgba8Unorm;
    let Some(data) = image.data.as_mut().filter(|_| is_plain && about.mip_level_count == 1) else {
        return;
    };
    let mut start = 0;
    while size != UVec2::ONE {
        let half = halved(data[start..].as_chunks().0, size, about.format.is_srgb());
        (start, size) = (data.len(), (size / 2).max(UVec2::ONE));
        data.extend(half.as_flattened());
        about.mip_level_count += 1;
    }
    if let ImageSampler::Descriptor(sampler) = &mut image.sampler {
        (sampler.min_filter, sampler.mipmap_filter) =
            (ImageFilterMode::Linear, ImageFilterMode::Linear);
    }
}

fn halved(pixels: &[[u8; 4]], size: UVec2, is_srgb: bool) -> Vec<[u8; 4]> {
    let half = (size / 2).max(UVec2::ONE);
    let places = (0..half.y).flat_map(|y| (0..half.x).map(move |x| uvec2(x, y)));
    let each = places.map(|place| {
        let four = [UVec2::ZERO, UVec2::X, UVec2::Y, UVec2::ONE].map(|step| {
            let at = (place * 2 + step).min(size - 1);
            UVec4::from(pixels[(at.y * size.x + at.x) as usize].map(u32::from)).as_vec4()
        });
        let mut mean = four.iter().sum::<Vec4>() / 4.0;
        // A square is near enough the light that an sRGB value stands for.
        if is_srgb {
            mean =
                (four.iter().map(|it| it * it).sum::<Vec4>() / 4.0).map(f32::sqrt).with_w(mean.w);
        }
        mean.to_array().map(|value| (value + 0.5) as u8)
    });
    each.collect()
}

#[cfg(test)]
mod tests {
    use bevy::render::render_resource::{Extent3d, TextureDimension};

    use super::*;

    #[test]
    fn stripes_of_any_size_fade_to_their_mean_light() {
        let size = Extent3d { width: 5, height: 2, depth_or_array_layers: 1 };
        let stripes = [[255; 20], [0; 20]].concat();
        let format = TextureFormat::Rgba8UnormSrgb;
        let mut image = Image::new(size, TextureDimension::D2, stripes, format, default());

        add_mipmaps(&mut image);

        assert_eq!(image.texture_descriptor.mip_level_count, 3);
        assert_eq!(image.data.unwrap()[40..], [180, 180, 180, 128].repeat(3));
    }
}
