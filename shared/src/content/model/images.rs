//! Makes every texture an 8-bit PNG that is known to decode, which is all that the game draws.

use std::collections::BTreeMap;
use std::io::Cursor;
use std::mem::take;

use bytes::Bytes;
use gltf::json::image::MimeType;
use gltf::json::{Image, Index};
use png::{BitDepth, ColorType, Compression, Transformations};
use zune_jpeg::JpegDecoder;
use zune_jpeg::zune_core::colorspace::ColorSpace;
use zune_jpeg::zune_core::options::DecoderOptions;

use super::limits::{self, MAX_TEXELS, MAX_TEXTURE_SIDE};
use super::store::Store;
use super::{Draft, damaged, label};

const PNG: &str = "image/png";

type Failure = Box<dyn std::error::Error>;

pub(super) fn store(Draft { root, changed }: &mut Draft, store: &mut Store) -> Result<(), String> {
    let given = take(&mut root.images);
    let mut used: BTreeMap<usize, (String, Bytes, usize)> = BTreeMap::new();
    // Bevy decodes an image once for each texture that shows it.
    let mut texels = 0;
    for (place, texture) in root.textures.iter().enumerate() {
        let index = texture.source.value();
        let image = given.get(index).ok_or_else(|| {
            format!("has no PNG or JPEG image for texture {place}. Export it with those")
        })?;
        if let std::collections::btree_map::Entry::Vacant(entry) = used.entry(index) {
            entry.insert(measure(image, index, store)?);
        }
        texels += used[&index].2;
    }
    limits::check(texels, MAX_TEXELS, "pixels of texture", "Use fewer or smaller textures")?;

    let mut kept = BTreeMap::new();
    for (index, (name, bytes, _)) in used {
        let recoded = recode(&bytes).map_err(|why| unreadable(&name, why))?;
        let is_png = given[index].mime_type.as_ref().is_some_and(|kind| kind.0 == PNG);
        *changed |= recoded.is_some() || !is_png;
        let image = Image {
            buffer_view: Some(store.add_view(recoded.as_deref().unwrap_or(&bytes))?),
            mime_type: Some(MimeType(PNG.into())),
            name: given[index].name.clone(),
            uri: None,
            extensions: None,
            extras: None,
        };
        kept.insert(index, Index::push(&mut root.images, image));
    }
    for texture in &mut root.textures {
        texture.source = kept[&texture.source.value()];
    }
    Ok(())
}

fn unreadable(name: &str, why: Failure) -> String {
    let why = why.to_string();
    let why = why.trim().trim_end_matches('.');
    format!("has {name}, which cannot be read ({why}). Save it as PNG or JPEG")
}

/// An image's name for messages, its bytes, and its pixels.
fn measure(
    image: &Image,
    index: usize,
    store: &mut Store,
) -> Result<(String, Bytes, usize), String> {
    let file = image.uri.clone().filter(|uri| !uri.starts_with("data:"));
    let name = label("image", &file.or(image.name.clone()), index);
    let bytes = match (image.buffer_view, &image.uri) {
        (Some(view), _) => store.sources.view(view)?.0,
        (None, Some(uri)) => store.sources.fetch(uri)?,
        (None, None) => return Err(damaged(format!("{name} has no data"))),
    };
    let (width, height) = size(&bytes).map_err(|why| unreadable(&name, why))?;
    let what = format!("pixels along a side of {name}");
    limits::check(width.max(height), MAX_TEXTURE_SIDE, &what, "Scale it down")?;
    Ok((name, bytes, width * height))
}

fn is_jpeg(bytes: &[u8]) -> bool {
    bytes.starts_with(&[0xFF, 0xD8])
}

fn jpeg(bytes: &[u8]) -> JpegDecoder<Cursor<&[u8]>> {
    let options = DecoderOptions::default().jpeg_set_out_colorspace(ColorSpace::RGB);
    let options = options.set_max_width(usize::MAX).set_max_height(usize::MAX);
    JpegDecoder::new_with_options(Cursor::new(bytes), options)
}

/// From the header alone.
fn size(bytes: &[u8]) -> Result<(usize, usize), Failure> {
    if is_jpeg(bytes) {
        let mut decoder = jpeg(bytes);
        decoder.decode_headers()?;
        let info = decoder.info().ok_or("it has no size")?;
        return Ok((info.width.into(), info.height.into()));
    }
    let (width, height) = png::Decoder::new(Cursor::new(bytes)).read_header_info()?.size();
    Ok((width as usize, height as usize))
}

/// `None` if it will do as it is.
fn recode(bytes: &[u8]) -> Result<Option<Vec<u8>>, Failure> {
    let (pixels, colours) = if is_jpeg(bytes) {
        (jpeg(bytes).decode()?, ColorType::Rgb)
    } else {
        let mut decoder = png::Decoder::new(Cursor::new(bytes));
        decoder.set_transformations(Transformations::normalize_to_color8());
        let mut reader = decoder.read_info()?;
        let mut pixels = vec![0; reader.output_buffer_size().ok_or("it is too large")?];
        let frame = reader.next_frame(&mut pixels)?;
        if reader.info().bit_depth != BitDepth::Sixteen {
            return Ok(None);
        }
        (pixels, frame.color_type)
    };
    let ((width, height), mut file) = (size(bytes)?, Vec::new());
    let mut encoder = png::Encoder::new(&mut file, width as u32, height as u32);
    encoder.set_color(colours);
    encoder.set_compression(Compression::Fast);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(&pixels)?;
    writer.finish()?;
    Ok(Some(file))
}
