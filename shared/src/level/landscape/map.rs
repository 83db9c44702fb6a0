//! Reads a height map: a PNG picture, or a square of raw 16-bit numbers with the low byte first.

use std::io::Cursor;

use glam::{UVec2, Vec2};
use png::{BitDepth, Decoder, Reader, Transformations};

use super::blend;
use crate::level::limits::MAX_PIXELS;

pub struct HeightMap {
    size: UVec2,
    /// Row by row, from -Z.
    pixels: Vec<u16>,
}

impl HeightMap {
    /// From its header alone. An error follows the file's name, here and below.
    pub fn size_of(bytes: &[u8]) -> Result<UVec2, String> {
        let side = (bytes.len() / 2).isqrt();
        let size = match open(bytes) {
            Some(png) => png?.info().size().into(),
            None if side * side * 2 == bytes.len() => UVec2::splat(side as u32),
            None => return Err("is not a PNG picture, nor a square of raw 16-bit heights".into()),
        };
        if size.min_element() < 2 || size.max_element() > MAX_PIXELS {
            let UVec2 { x, y } = size;
            return Err(format!("is {x} by {y} pixels, and each side must be 2 to {MAX_PIXELS}"));
        }
        Ok(size)
    }

    /// Of a picture in colour, it takes the red.
    pub fn read(bytes: &[u8]) -> Result<HeightMap, String> {
        let size = HeightMap::size_of(bytes)?;
        let Some(mut png) = open(bytes).transpose()? else {
            let pixels = bytes.as_chunks().0.iter().copied().map(u16::from_le_bytes);
            return Ok(HeightMap { size, pixels: pixels.collect() });
        };
        let mut frame = vec![0; png.output_buffer_size().unwrap_or_default()];
        let facts = png.next_frame(&mut frame).map_err(damaged)?;
        // One byte is used twice, which makes white 65,535.
        let low = usize::from(facts.bit_depth == BitDepth::Sixteen);
        let pixels = frame.chunks_exact(facts.color_type.samples() << low);
        Ok(HeightMap {
            size,
            pixels: pixels.map(|it| u16::from_be_bytes([it[0], it[low]])).collect(),
        })
    }

    /// From 0 for black to 1 for white, at a share of the way across and down.
    pub(super) fn at(&self, share: Vec2) -> f32 {
        let pixel = |it: UVec2| f32::from(self.pixels[(it.y * self.size.x + it.x) as usize]);
        blend(share * (self.size - 1).as_vec2(), self.size - 1, pixel) / f32::from(u16::MAX)
    }
}

/// `None` if it is no PNG.
fn open(bytes: &[u8]) -> Option<Result<Reader<Cursor<&[u8]>>, String>> {
    let mut decoder = Decoder::new(Cursor::new(bytes));
    decoder.set_transformations(Transformations::EXPAND);
    decoder.set_ignore_text_chunk(true);
    decoder.set_ignore_iccp_chunk(true);
    bytes.starts_with(b"\x89PNG").then(|| decoder.read_info().map_err(damaged))
}

fn damaged(error: png::DecodingError) -> String {
    format!("is damaged ({error}). Save it again as a 16-bit grey PNG")
}
