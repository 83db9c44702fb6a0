//! Makes every mesh lists of triangles, with vertices that agree with their indices and their skin.

use gltf::json::mesh::{Mode, Primitive, Semantic};
use gltf::json::validation::Checked::{self, Valid};
use gltf::json::{Index, Mesh, Root};

use super::limits::{self, MAX_PRIMITIVES, MAX_TRIANGLES, MAX_VERTICES};
use super::store::{Role, Store, count_of};
use super::{Draft, damaged, label};

const POSITIONS: Checked<Semantic> = Valid(Semantic::Positions);
const JOINTS: Checked<Semantic> = Valid(Semantic::Joints(0));
const WEIGHTS: Checked<Semantic> = Valid(Semantic::Weights(0));

/// `None` for an attribute that is not drawn.
fn role(semantic: &Checked<Semantic>) -> Option<Role> {
    Some(match semantic {
        Valid(Semantic::Positions) => Role::Positions,
        Valid(Semantic::Normals) => Role::Floats(3),
        Valid(Semantic::Tangents) => Role::Floats(4),
        Valid(Semantic::Colors(0)) => Role::Colours,
        Valid(Semantic::TexCoords(0 | 1)) => Role::Floats(2),
        Valid(Semantic::Joints(0)) => Role::Joints,
        Valid(Semantic::Weights(0)) => Role::Weights,
        _ => return None,
    })
}

/// Its vertices, and its triangles.
fn size(root: &Root, primitive: &Primitive) -> Result<(usize, usize), String> {
    let Some(positions) = primitive.attributes.get(&POSITIONS) else { return Ok((0, 0)) };
    let corners = count_of(root, primitive.indices.unwrap_or(*positions))?;
    let triangles = match primitive.mode {
        Valid(Mode::Triangles) => corners / 3,
        Valid(Mode::TriangleStrip | Mode::TriangleFan) => corners.saturating_sub(2),
        _ => 0,
    };
    Ok((count_of(root, *positions)?, triangles))
}

/// All that can be done without reading the data.
pub(super) fn mend(Draft { root, changed }: &mut Draft) -> Result<(), String> {
    let mut uses = vec![0; root.meshes.len()];
    for mesh in root.nodes.iter().filter_map(|node| node.mesh) {
        let missing = || damaged(format!("it names mesh {mesh}, which is not there"));
        *uses.get_mut(mesh.value()).ok_or_else(missing)? += 1;
    }
    let mut totals = [0_usize; 3];
    for (index, uses) in uses.into_iter().enumerate() {
        for mut primitive in std::mem::take(&mut root.meshes[index].primitives) {
            let (vertices, triangles) = size(root, &primitive)?;
            if triangles == 0 || uses == 0 {
                *changed = true;
                continue;
            }
            for (total, each) in totals.iter_mut().zip([triangles, vertices, 1]) {
                *total = total.saturating_add(each.saturating_mul(uses));
            }
            let attributes = primitive.attributes.len();
            primitive.attributes.retain(|semantic, _| role(semantic).is_some());
            *changed |= primitive.attributes.len() != attributes;
            root.meshes[index].primitives.push(primitive);
        }
    }
    let [triangles, vertices, primitives] = totals;
    let advice = "Simplify its meshes, or show fewer copies of them";
    limits::check(triangles, MAX_TRIANGLES, "triangles", advice)?;
    limits::check(vertices, MAX_VERTICES, "vertices", advice)?;
    limits::check(primitives, MAX_PRIMITIVES, "pieces of mesh", "Join some of its objects")?;
    *changed |= match_skins(root)?;
    Ok(())
}

fn is_bound(primitive: &Primitive) -> bool {
    [JOINTS, WEIGHTS].iter().all(|it| primitive.attributes.contains_key(it))
}

/// Whether it changed.
fn unbind(mesh: &mut Mesh) -> bool {
    mesh.primitives.iter_mut().fold(false, |changed, Primitive { attributes, .. }| {
        changed | attributes.remove(&JOINTS).is_some() | attributes.remove(&WEIGHTS).is_some()
    })
}

/// Leaves a node a skin just if its mesh has joints, since Bevy can draw neither without the other.
/// Says whether that is a change.
fn match_skins(Root { nodes, meshes, .. }: &mut Root) -> Result<bool, String> {
    let (mut changed, mut skinned) = (false, vec![false; meshes.len()]);
    for node in nodes.iter_mut() {
        let drawn = node.mesh.filter(|mesh| !meshes[mesh.value()].primitives.is_empty());
        let bound = drawn.filter(|mesh| meshes[mesh.value()].primitives.iter().any(is_bound));
        let skin = bound.and(node.skin);
        changed |= (node.mesh, node.skin) != (drawn, skin);
        (node.mesh, node.skin) = (drawn, skin);
        if let Some(index) = skin.and(bound).map(|mesh| mesh.value()) {
            skinned[index] = true;
            if !meshes[index].primitives.iter().all(is_bound) {
                let mesh = label("mesh", &meshes[index].name, index);
                return Err(format!(
                    "binds only a part of {mesh} to its bones. Give every vertex a weight"
                ));
            }
        }
    }
    for node in nodes.iter_mut().filter(|node| node.skin.is_none()) {
        let Some(mut index) = node.mesh else { continue };
        if skinned[index.value()] {
            let copy = meshes[index.value()].clone();
            index = Index::push(meshes, copy);
            node.mesh = Some(index);
        }
        changed |= unbind(&mut meshes[index.value()]);
    }
    Ok(changed)
}

pub(super) fn store(Draft { root, changed }: &mut Draft, store: &mut Store) -> Result<(), String> {
    // For each mesh, the fewest joints of any skin that it is used with.
    let mut joints = vec![usize::MAX; root.meshes.len()];
    for (mesh, skin) in root.nodes.iter().filter_map(|node| node.mesh.zip(node.skin)) {
        let skin = root.get(skin).ok_or_else(|| damaged(format!("it has no skin {skin}")))?;
        joints[mesh.value()] = joints[mesh.value()].min(skin.joints.len());
    }
    for (index, (mesh, joints)) in root.meshes.iter_mut().zip(joints).enumerate() {
        let user = label("mesh", &mesh.name, index);
        for primitive in &mut mesh.primitives {
            *changed |= store_primitive(primitive, store, &user)?;
            check_joints(primitive, joints, store, &user)?;
        }
    }
    for (index, skin) in root.skins.iter_mut().enumerate() {
        let user = label("skin", &skin.name, index);
        if skin.joints.is_empty() {
            return Err(damaged(format!("{user} has no bones")));
        }
        if let Some(matrices) = &mut skin.inverse_bind_matrices
            && store.keep(matrices, Role::Floats(16), &user)? < skin.joints.len()
        {
            return Err(damaged(format!("{user} has fewer matrices than bones")));
        }
    }
    Ok(())
}

/// Whether it changed.
fn store_primitive(
    primitive: &mut Primitive,
    store: &mut Store,
    user: &str,
) -> Result<bool, String> {
    let vertices = store.count(primitive.attributes[&POSITIONS])?;
    for (semantic, accessor) in &mut primitive.attributes {
        if store.count(*accessor)? != vertices {
            return Err(damaged(format!("the attributes of {user} differ in length")));
        }
        store.keep(accessor, role(semantic).expect("the others were dropped"), user)?;
    }
    let mut corners = vertices;
    if let Some(indices) = &mut primitive.indices {
        corners = store.keep(indices, Role::Indices, user)?;
        if store.integers(*indices).any(|index| index as usize >= vertices) {
            return Err(damaged(format!("a triangle of {user} names a vertex that is not there")));
        }
    }
    if primitive.mode == Valid(Mode::Triangles) && corners % 3 == 0 {
        return Ok(false);
    }
    let listed: Vec<u32> = match primitive.indices {
        Some(indices) => store.integers(indices).collect(),
        None => (0..vertices as u32).collect(),
    };
    primitive.indices = Some(store.add_indices(triangles(primitive.mode, &listed).as_flattened())?);
    primitive.mode = Valid(Mode::Triangles);
    Ok(true)
}

/// Anticlockwise from the front.
fn triangles(mode: Checked<Mode>, indices: &[u32]) -> Vec<[u32; 3]> {
    let threes = indices.array_windows();
    match mode {
        Valid(Mode::TriangleStrip) => threes
            .enumerate()
            .map(|(nth, &[a, b, c])| if nth % 2 == 0 { [a, b, c] } else { [a, c, b] })
            .collect(),
        Valid(Mode::TriangleFan) => threes.map(|&[_, b, c]| [indices[0], b, c]).collect(),
        _ => indices.as_chunks().0.to_vec(),
    }
}

/// A joint with no weight may be any number.
fn check_joints(
    primitive: &Primitive,
    joints: usize,
    store: &Store,
    user: &str,
) -> Result<(), String> {
    let attribute = |semantic| primitive.attributes.get(&semantic).copied();
    let Some((named, weights)) = attribute(JOINTS).zip(attribute(WEIGHTS)) else { return Ok(()) };
    let mut pairs = store.integers(named).zip(store.integers(weights));
    if pairs.any(|(joint, weight)| joint as usize >= joints && weight != 0) {
        return Err(damaged(format!("a vertex of {user} follows a bone that its skin lacks")));
    }
    Ok(())
}
