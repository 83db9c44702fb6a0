//! Turns anyone's glTF file into the one form that the rest of the game reads.
//!
//! Every error here finishes a sentence that begins with the file's name, and has no last full stop.

mod clips;
mod container;
mod images;
mod limits;
mod meshes;
mod nodes;
mod sources;
mod store;
mod support;

use bytes::Bytes;
use gltf::json::validation::Validate;
use gltf::json::{Path, Root};
use gltf::{Buffer, Gltf};
pub use limits::{
    MAX_BONES, MAX_BYTES, MAX_CLIPS, MAX_DEPTH, MAX_KEYS, MAX_NODES, MAX_TEXELS, MAX_TEXTURE_SIDE,
    MAX_TRIANGLES,
};

use self::sources::Sources;
use self::store::Store;

/// Makes one checked, self-contained binary glTF of a `.gltf` or `.glb` file. A file that is already
/// in that form comes back as it is.
///
/// `read` gives a file by its path from the model's folder. Its error finishes a sentence that
/// begins with that path.
///
/// The result has one buffer, and one scene, which holds every joint of its skins. Its nodes form
/// trees. Its primitives are triangle lists whose indices are in range, its accessors are dense and
/// finite, and its images are 8-bit PNG. It has no cameras or morph targets, and is within the limits.
pub fn pack(
    bytes: Bytes,
    mut read: impl FnMut(&str) -> Result<Bytes, String>,
) -> Result<Bytes, String> {
    pack_with(bytes, &mut read)
}

fn pack_with(bytes: Bytes, read: sources::Read) -> Result<Bytes, String> {
    let (mut draft, binary) = container::open(&bytes)?;
    support::check_extensions(&draft.root)?;
    limits::check_lists(&draft.root)?;
    draft.changed |= first_flaw(&draft.root).is_some();

    support::simplify(&mut draft);
    nodes::mend(&mut draft)?;
    meshes::mend(&mut draft)?;
    clips::mend(&mut draft)?;

    let sources = Sources::new(&mut draft.root, (binary, bytes.len()), read);
    let mut store = Store::new(&mut draft.root, sources);
    meshes::store(&mut draft, &mut store)?;
    clips::store(&mut draft, &mut store)?;
    images::store(&mut draft, &mut store)?;
    let binary = store.finish(&mut draft);

    if !draft.changed {
        return Ok(bytes);
    }
    if let Some(flaw) = first_flaw(&draft.root) {
        return Err(damaged(flaw));
    }
    let packed = container::close(&draft.root, &binary)?;
    // A number too large for 32 bits is written as `null`, which only reading it back shows.
    Gltf::from_slice(&packed).map_err(|_| not_finite("its materials or lights"))?;
    Ok(packed.into())
}

/// A file's description, as it is mended.
struct Draft {
    root: Root,
    /// The original will not do, so the file must be written again.
    changed: bool,
}

/// The first thing that the `gltf` crate would refuse the description for.
fn first_flaw(root: &Root) -> Option<String> {
    // The crate's own check follows these indices before it tests them.
    let primitives = root.meshes.iter().flat_map(|mesh| &mesh.primitives);
    if primitives.flat_map(|it| it.attributes.values()).any(|index| root.get(*index).is_none()) {
        return Some("a mesh names an accessor that is not there".into());
    }
    let mut first = None;
    root.validate(root, Path::new, &mut |path, error| {
        first.get_or_insert_with(|| format!("{}: {}", path(), error.to_string().to_lowercase()));
    });
    first
}

fn damaged(why: impl std::fmt::Display) -> String {
    format!("is damaged: {why}. Export it again")
}

fn not_finite(place: &str) -> String {
    format!("has a number that is not finite, or is huge, in {place}. Mend it and export it again")
}

/// Such as `mesh "Cape"`, or `mesh 3` if it has no name.
fn label(what: &str, name: &Option<String>, index: usize) -> String {
    name.as_ref().map_or(format!("{what} {index}"), |name| format!("{what} {name:.80?}"))
}

/// A file that [`pack`] has made.
pub(crate) struct Model(pub Gltf);

impl Model {
    pub fn parse(bytes: &[u8]) -> Result<Model, String> {
        Gltf::from_slice(bytes).map(Model).map_err(container::not_gltf)
    }

    /// The callback that gltf's readers take.
    pub fn buffers<'a>(&'a self) -> impl Fn(Buffer) -> Option<&'a [u8]> + Clone {
        |_| self.0.blob.as_deref()
    }

    /// For each node, its parent's index.
    pub fn parents(&self) -> Vec<Option<usize>> {
        let mut parents = vec![None; self.0.nodes().len()];
        for node in self.0.nodes() {
            for child in node.children() {
                parents[child.index()] = Some(node.index());
            }
        }
        parents
    }
}

/// A node and its ancestors, nearest first. It ends even if the file's hierarchy has a cycle.
pub(crate) fn lineage(parents: &[Option<usize>], node: usize) -> impl Iterator<Item = usize> {
    std::iter::successors(Some(node), |node| parents[*node]).take(parents.len())
}
