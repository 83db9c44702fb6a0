//! Makes sure that the nodes form trees, with usable transforms, in one scene.

use std::collections::BTreeSet;

use glam::{Mat4, Quat, Vec4};
use gltf::json::scene::UnitQuaternion;
use gltf::json::{Index, Node, Root, Scene};

use super::limits::{self, MAX_DEPTH, MAX_LIGHTS, is_sane};
use super::{Draft, damaged, label, not_finite};

pub(super) fn mend(Draft { root, changed }: &mut Draft) -> Result<(), String> {
    if root.nodes.is_empty() {
        return Err("is empty: it has no objects. Select them all, and export it again".into());
    }
    for (index, node) in root.nodes.iter_mut().enumerate() {
        *changed |= mend_transform(node).ok_or_else(|| not_finite(&name(node, index)))?;
    }
    let extensions = root.nodes.iter().flat_map(|node| &node.extensions);
    let lights = extensions.filter(|it| it.khr_lights_punctual.is_some()).count();
    limits::check(lights, MAX_LIGHTS, "lights", "Remove some")?;
    let tops = tops(root)?;
    *changed |= settle_scene(root, &tops)?;
    Ok(())
}

fn name(node: &Node, index: usize) -> String {
    label("node", &node.name, index)
}

fn missing(index: Index<Node>) -> String {
    damaged(format!("it names node {index}, which is not there"))
}

/// Whether it changed, or `None` if it is past mending.
fn mend_transform(node: &mut Node) -> Option<bool> {
    let vectors = node.translation.iter().chain(&node.scale).flatten();
    let rotation = node.rotation.iter().flat_map(|it| &it.0);
    if !vectors.chain(rotation).chain(node.matrix.iter().flatten()).all(|it| is_sane(*it)) {
        return None;
    }
    // No rotation can be read from a matrix that flattens.
    if let Some(matrix) = node.matrix.as_ref().map(Mat4::from_cols_array)
        && matrix.determinant() == 0.0
    {
        let axes = [matrix.x_axis, matrix.y_axis, matrix.z_axis];
        (node.matrix, node.rotation) = (None, None);
        node.scale = Some(axes.map(Vec4::length));
        node.translation = Some(matrix.w_axis.truncate().into());
        return Some(true);
    }
    if let Some(UnitQuaternion(rotation)) = &mut node.rotation
        && (Vec4::from(*rotation).length() - 1.0).abs() > 1e-3
    {
        *rotation = Vec4::from(*rotation).normalize_or(Vec4::W).into();
        return Some(true);
    }
    Some(false)
}

fn transform(node: &Node) -> Mat4 {
    node.matrix.as_ref().map(Mat4::from_cols_array).unwrap_or_else(|| {
        Mat4::from_scale_rotation_translation(
            node.scale.unwrap_or([1.0; 3]).into(),
            Quat::from_array(node.rotation.unwrap_or_default().0),
            node.translation.unwrap_or_default().into(),
        )
    })
}

/// For each node, the root of its tree.
fn tops(root: &Root) -> Result<Vec<usize>, String> {
    let nodes = &root.nodes;
    let mut has_parent = vec![false; nodes.len()];
    for child in nodes.iter().flat_map(|node| node.children.iter().flatten()) {
        let seen = has_parent.get_mut(child.value()).ok_or_else(|| missing(*child))?;
        if std::mem::replace(seen, true) {
            let child = name(&nodes[child.value()], child.value());
            return Err(damaged(format!("{child} has two parents, or is in a cycle")));
        }
    }
    let roots = (0..nodes.len()).filter(|node| !has_parent[*node]);
    let mut pending: Vec<_> = roots.map(|top| (top, top, 1, Mat4::IDENTITY)).collect();
    let (mut tops, mut deepest, mut overflowed) = (vec![None; nodes.len()], 0, None);
    while let Some((index, top, depth, above)) = pending.pop() {
        let place = above * transform(&nodes[index]);
        if !place.to_cols_array().into_iter().all(is_sane) {
            overflowed.get_or_insert(index);
        }
        (tops[index], deepest) = (Some(top), deepest.max(depth));
        let children = nodes[index].children.iter().flatten();
        pending.extend(children.map(|child| (child.value(), top, depth + 1, place)));
    }
    limits::check(deepest, MAX_DEPTH, "levels of nested nodes", "Flatten its hierarchy")?;
    if let Some(index) = overflowed {
        return Err(not_finite(&name(&nodes[index], index)));
    }
    let in_cycle =
        |index| damaged(format!("{} is in a cycle of nodes", name(&nodes[index], index)));
    tops.into_iter().enumerate().map(|(index, top)| top.ok_or_else(|| in_cycle(index))).collect()
}

/// Leaves one scene: the default, or the first with anything in it, or else all the nodes.
/// Says whether that is a change.
fn settle_scene(root: &mut Root, tops: &[usize]) -> Result<bool, String> {
    let named = root.scene.and_then(|index| root.get(index));
    let chosen = named.into_iter().chain(&root.scenes).find(|scene| !scene.nodes.is_empty());
    let top_of = |node: &Index<Node>| tops.get(node.value()).copied().ok_or_else(|| missing(*node));
    let listed: Vec<usize> = match chosen {
        Some(scene) => scene.nodes.iter().map(top_of).collect::<Result<_, _>>()?,
        None => tops.to_vec(),
    };
    // Bevy looks for a skin's joints in the scene.
    let joints = root.skins.iter().flat_map(|skin| &skin.joints).map(top_of);
    let joints: Vec<usize> = joints.collect::<Result<_, _>>()?;
    let mut seen = BTreeSet::new();
    let roots = listed.into_iter().chain(joints).filter(|top| seen.insert(*top));
    let nodes: Vec<_> = roots.map(|top| Index::new(top as u32)).collect();

    if matches!((named, &root.scenes[..]), (Some(_), [only]) if only.nodes == nodes) {
        return Ok(false);
    }
    let (name, extras) = chosen.map(|it| (it.name.clone(), it.extras.clone())).unwrap_or_default();
    root.scenes = vec![Scene { extensions: None, extras, name, nodes }];
    root.scene = Some(Index::new(0));
    Ok(true)
}
