//! What a model may hold. Each limit is tested on the file's description, before its data is read.

use gltf::json::Root;

/// Of the file with its buffers and images, and again of what they unpack to.
pub const MAX_BYTES: usize = 256 << 20;
/// A mesh counts once for each node that shows it.
pub const MAX_TRIANGLES: usize = 4_000_000;
pub const MAX_NODES: usize = 65_536;
/// In one skin. It is the most that Bevy can draw.
pub const MAX_BONES: usize = 256;
/// Of nodes inside nodes. Bevy's loader recurses through them.
pub const MAX_DEPTH: usize = 128;
pub const MAX_CLIPS: usize = 1024;
/// In all the channels of all the clips.
pub const MAX_KEYS: usize = 4_000_000;
/// In pixels.
pub const MAX_TEXTURE_SIDE: usize = 4096;
/// In all the textures together, which then take 512 MiB.
pub const MAX_TEXELS: usize = 8 * MAX_TEXTURE_SIDE * MAX_TEXTURE_SIDE;

/// Counted as triangles are, as is the next.
pub(super) const MAX_VERTICES: usize = 3 * MAX_TRIANGLES;
pub(super) const MAX_PRIMITIVES: usize = 2 * MAX_NODES;
pub(super) const MAX_LIGHTS: usize = 1024;
const MAX_SKINS: usize = 256;
/// Of materials, and of textures.
const MAX_MATERIALS: usize = 4096;
/// In the JSON, where a few bytes of either become hundreds in memory.
pub(super) const MAX_OBJECTS: usize = 500_000;
pub(super) const MAX_VALUES: usize = 4_000_000;
/// Of any number. Products of a few such stay finite.
pub(super) const MAX_NUMBER: f32 = 1e9;

pub(super) fn check(count: usize, most: usize, what: &str, advice: &str) -> Result<(), String> {
    if count > most {
        return Err(format!("has {count} {what}, and the most is {most}. {advice}"));
    }
    Ok(())
}

pub(super) fn check_bytes(bytes: usize) -> Result<(), String> {
    if bytes > MAX_BYTES {
        let (size, most) = (bytes.div_ceil(1 << 20), MAX_BYTES >> 20);
        return Err(format!(
            "comes to {size} MiB, and the most is {most} MiB. Make its meshes or textures smaller"
        ));
    }
    Ok(())
}

pub(super) fn check_lists(root: &Root) -> Result<(), String> {
    let bones = root.skins.iter().map(|skin| skin.joints.len()).max().unwrap_or(0);
    check(bones, MAX_BONES, "bones in a skin", "Export only the bones that deform the mesh")?;
    check(root.nodes.len(), MAX_NODES, "nodes", "Join some of its objects")?;
    check(root.skins.len(), MAX_SKINS, "skins", "Let its meshes share an armature")?;
    check(root.animations.len(), MAX_CLIPS, "clips", "Export only those that it plays")?;
    check(root.materials.len(), MAX_MATERIALS, "materials", "Let its meshes share them")?;
    check(root.textures.len(), MAX_MATERIALS, "textures", "Let its materials share them")
}

pub(super) fn is_sane(number: f32) -> bool {
    number.abs() <= MAX_NUMBER
}
