//! Finds a model's bytes: in its binary chunk, in data URIs, or in the files beside it.

use std::collections::BTreeMap;
use std::mem::take;

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;
use bytes::Bytes;
use gltf::json::buffer::View;
use gltf::json::{Buffer, Index, Root};
use percent_encoding::percent_decode_str;

use super::{damaged, limits};

pub(super) type Read<'a> = &'a mut dyn FnMut(&str) -> Result<Bytes, String>;

pub(super) struct Sources<'a> {
    /// Each is fetched when it is first needed.
    buffers: Vec<(Buffer, Option<Bytes>)>,
    views: Vec<View>,
    read: Read<'a>,
    files: BTreeMap<String, Bytes>,
    /// The size of the model and of the files that have been read.
    bytes: usize,
    /// All that there is lies in the binary chunk.
    pub is_whole: bool,
}

impl<'a> Sources<'a> {
    /// Takes the buffers and views out of the description.
    pub fn new(
        root: &mut Root,
        (mut binary, bytes): (Option<Bytes>, usize),
        read: Read<'a>,
    ) -> Self {
        let is_whole = match &root.buffers[..] {
            [only] => only.uri.is_none() && binary.is_some(),
            all => all.is_empty(),
        };
        let buffers = take(&mut root.buffers).into_iter().map(|buffer| {
            let data = binary.take().filter(|_| buffer.uri.is_none());
            (buffer, data)
        });
        let (buffers, views) = (buffers.collect(), take(&mut root.buffer_views));
        Sources { buffers, views, read, files: BTreeMap::new(), bytes, is_whole }
    }

    /// A view's bytes, and its stride if it has one.
    pub fn view(&mut self, index: Index<View>) -> Result<(Bytes, Option<usize>), String> {
        let view = self.views.get(index.value());
        let view = view.ok_or_else(|| damaged(format!("it has no buffer view {index}")))?;
        let (start, length) = (view.byte_offset.unwrap_or_default().0, view.byte_length.0);
        let stride = view.byte_stride.map(|it| it.0).filter(|stride| *stride > 0);
        let data = self.buffer(view.buffer.value())?;
        let end = start.checked_add(length).filter(|end| *end <= data.len() as u64);
        let end = end.ok_or_else(|| {
            damaged(format!(
                "buffer view {index} runs past the end of its buffer, which may be cut short"
            ))
        })?;
        Ok((data.slice(start as usize..end as usize), stride))
    }

    fn buffer(&mut self, index: usize) -> Result<Bytes, String> {
        let missing = || damaged(format!("buffer {index} has no data"));
        let (buffer, data) = self.buffers.get_mut(index).ok_or_else(missing)?;
        if let Some(data) = data {
            return Ok(data.clone());
        }
        limits::check_bytes(usize::try_from(buffer.byte_length.0).unwrap_or(usize::MAX))?;
        let uri = buffer.uri.take().ok_or_else(missing)?;
        let data = self.fetch(&uri)?;
        Ok(self.buffers[index].1.insert(data).clone())
    }

    pub fn fetch(&mut self, uri: &str) -> Result<Bytes, String> {
        self.is_whole = false;
        if let Some(rest) = uri.strip_prefix("data:") {
            let (kind, text) = rest.split_once(',').unwrap_or_default();
            let mut data: Vec<u8> = percent_decode_str(text).collect();
            if kind.ends_with(";base64") {
                data.retain(|byte| !byte.is_ascii_whitespace() && *byte != b'=');
                let decoded = STANDARD_NO_PAD.decode(data);
                data = decoded.map_err(|_| damaged("its embedded data is not base64"))?;
            }
            return Ok(data.into());
        }
        let path = percent_decode_str(uri).decode_utf8().unwrap_or(uri.into()).replace('\\', "/");
        if path.starts_with('/') || path.contains(':') {
            return Err(format!(
                "needs {path:.200?}, which is not beside it. Export it as .glb, with everything inside"
            ));
        }
        let path = path.trim_start_matches("./");
        if let Some(known) = self.files.get(path) {
            return Ok(known.clone());
        }
        // An exporter that encodes nothing leaves the `%` of a file's name as it is.
        let data = (self.read)(path).or_else(|why| match uri.contains('%') {
            true => (self.read)(uri).map_err(|_| why),
            false => Err(why),
        });
        let data = data.map_err(|why| format!("needs {path:.200?}, which {why}"))?;
        self.bytes += data.len();
        limits::check_bytes(self.bytes)?;
        self.files.insert(path.to_owned(), data.clone());
        Ok(data)
    }
}
