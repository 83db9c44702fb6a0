//! Reads a file's description, from text or from a binary container, and writes the container.

use std::borrow::Cow;
use std::fmt::Display;

use bytes::Bytes;
use gltf::json::Root;
use serde_json::Value;

use super::limits::{self, MAX_OBJECTS, MAX_VALUES};
use super::{Draft, damaged};

/// In bytes: the magic, the version and the length.
const HEADER: usize = 12;
/// In bytes: a chunk's length and type.
const CHUNK_HEADER: usize = 8;

pub(super) fn not_gltf(why: impl Display) -> String {
    format!("is not glTF ({why}). Export it as glTF 2.0, .glb or .gltf")
}

/// The description, and the binary chunk if there is one.
pub(super) fn open(bytes: &Bytes) -> Result<(Draft, Option<Bytes>), String> {
    limits::check_bytes(bytes.len())?;
    let (json, binary, is_exact) =
        if bytes.starts_with(b"glTF") { split(bytes)? } else { (bytes.clone(), None, false) };
    let (decoded, ..) = encoding_rs::UTF_8.decode(&json);
    let text = decoded.trim_end_matches('\0');
    if text.starts_with("version https://git-lfs") {
        return Err("is only a Git LFS pointer. Fetch the model with `git lfs pull`".into());
    }
    if !text.trim_start().starts_with('{') {
        return Err(not_gltf("it begins like another kind of file"));
    }
    let count = |mark: u8| text.bytes().filter(|byte| *byte == mark).count();
    let advice = "Export fewer objects or clips";
    limits::check(count(b'{'), MAX_OBJECTS, "objects in its description", advice)?;
    limits::check(count(b',') + count(b'['), MAX_VALUES, "values in its description", advice)?;

    let is_exact = is_exact && text.as_bytes() == &json[..];
    let draft = match serde_json::from_str(text) {
        Ok(root) => Draft { root, changed: !is_exact },
        Err(_) => Draft { root: parse_leniently(text)?, changed: true },
    };
    check_version(&draft.root.asset.version)?;
    Ok((draft, binary))
}

/// The JSON chunk, the binary one, and whether the file is just those two.
fn split(bytes: &Bytes) -> Result<(Bytes, Option<Bytes>, bool), String> {
    let cut_short = || "is cut short. Copy or export it again".to_owned();
    let word = |at: usize| Some(u32::from_le_bytes(*bytes.get(at..)?.first_chunk()?) as usize);
    let chunk = |at: usize| {
        let (start, length) = (at + CHUNK_HEADER, word(at)?);
        Some((bytes.get(at + 4..start)?, bytes.get(start..)?.get(..length)?))
    };
    check_version(&word(4).ok_or_else(cut_short)?.to_string())?;
    let (kind, json) = chunk(HEADER).ok_or_else(cut_short)?;
    if kind != b"JSON" {
        return Err(damaged("its first chunk is not JSON"));
    }
    let mut end = HEADER + CHUNK_HEADER + json.len();
    let mut binary = None;
    if bytes.get(end + 4..end + CHUNK_HEADER) == Some(b"BIN\0") {
        let (_, data) = chunk(end).ok_or_else(cut_short)?;
        end += CHUNK_HEADER + data.len();
        binary = Some(bytes.slice_ref(data));
    }
    Ok((bytes.slice_ref(json), binary, end == bytes.len() && word(8) == Some(end)))
}

fn check_version(version: &str) -> Result<(), String> {
    match version.split('.').next() {
        Some("2") => Ok(()),
        _ => Err(format!("is glTF {version:.8}. Export it as glTF 2.0")),
    }
}

/// For what exporters write and the `gltf` crate cannot read.
fn parse_leniently(text: &str) -> Result<Root, String> {
    let mut document: Value = serde_json::from_str(text).map_err(not_gltf)?;
    if let Some(version) = document.pointer("/asset/version").and_then(Value::as_str) {
        check_version(version)?;
    }
    tidy(&mut document);
    for (list, needed) in
        [("scenes", "nodes"), ("animations", "channels"), ("animations", "samplers")]
    {
        for entry in entries(&mut document, list).filter_map(Value::as_object_mut) {
            entry.entry(needed).or_insert(Value::Array(Vec::new()));
        }
    }
    // A channel with no node belongs to an extension.
    for clip in entries(&mut document, "animations") {
        if let Some(Value::Array(channels)) = clip.get_mut("channels") {
            channels.retain(|channel| channel.pointer("/target/node").is_some());
        }
    }
    serde_json::from_value(document).map_err(not_gltf)
}

fn entries<'a>(document: &'a mut Value, list: &str) -> impl Iterator<Item = &'a mut Value> {
    document.get_mut(list).and_then(Value::as_array_mut).into_iter().flatten()
}

/// Drops fields that are `null`, and makes `3.0` an integer. The parser bounds the depth.
fn tidy(value: &mut Value) {
    match value {
        Value::Object(fields) => {
            fields.retain(|_, field| !field.is_null());
            fields.values_mut().for_each(tidy);
        }
        Value::Array(items) => items.iter_mut().for_each(tidy),
        Value::Number(number) => {
            if let Some(whole) = number.as_f64().filter(|it| f64::from(*it as u32) == *it) {
                *value = (whole as u32).into();
            }
        }
        _ => {}
    }
}

pub(super) fn close(root: &Root, binary: &[u8]) -> Result<Vec<u8>, String> {
    let json = serde_json::to_vec(root).map_err(damaged)?;
    limits::check_bytes(HEADER + 2 * (CHUNK_HEADER + 3) + json.len() + binary.len())?;
    let file = gltf::Glb {
        // The writer works the length out.
        header: gltf::binary::Header { magic: *b"glTF", version: 2, length: 0 },
        json: json.into(),
        bin: (!binary.is_empty()).then_some(Cow::Borrowed(binary)),
    };
    file.to_vec().map_err(damaged)
}
