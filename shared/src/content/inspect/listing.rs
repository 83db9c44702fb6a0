//! Lists what a model has, in comments.

use glam::Vec3;

use crate::content::rig::{Animation, Rig};

/// To so many decimals, with no needless zeros.
pub fn number(value: f32, decimals: i32) -> String {
    let unit = 10_f32.powi(decimals);
    // Adding zero turns -0 into 0.
    format!("{}", (value * unit).round() / unit + 0.0)
}

pub fn triple(value: Vec3, decimals: i32) -> String {
    format!("({})", value.to_array().map(|it| number(it, decimals)).join(", "))
}

/// Names are quoted as a definition needs them, which also keeps each on its line.
pub fn listing(path: &str, rig: &Rig) -> String {
    let pose = rig.pose(&Animation::default(), 0.0);
    let (low, high) = rig.bounds(&rig.pieces, &pose).unwrap_or_default();
    let [x, y, z] = (high - low).to_array().map(|it| number(it, 3));
    let triangles: usize = rig.pieces.iter().map(|piece| piece.triangles).sum();
    let mut lines = vec![
        format!("{path:?}"),
        format!(
            "Size: {x} wide, {y} tall and {z} deep, from {} to {}",
            triple(low, 3),
            triple(high, 3)
        ),
        format!("Triangles: {triangles}"),
    ];

    let mut children = vec![Vec::new(); rig.root() + 1];
    let is_bone = |node: usize| {
        !rig.pieces.iter().any(|it| it.node == node)
            || (0..rig.root()).any(|it| rig.parent(it) == Some(node))
    };
    let bones: Vec<usize> = (0..rig.root()).filter(|node| is_bone(*node)).collect();
    bones.iter().for_each(|node| children[rig.parent(*node).unwrap_or(rig.root())].push(*node));
    lines.extend([String::new(), format!("Bones: {}", bones.len())]);
    let mut pending: Vec<_> = children[rig.root()].iter().rev().map(|node| (*node, 1)).collect();
    while let Some((node, depth)) = pending.pop() {
        lines.push(format!("{}{:?}", "  ".repeat(depth), rig.names[node]));
        pending.extend(children[node].iter().rev().map(|child| (*child, depth + 1)));
    }

    lines.extend([String::new(), format!("Meshes: {}", rig.pieces.len())]);
    for piece in &rig.pieces {
        let binding = match rig.parent(piece.node).filter(|it| *it != rig.root()) {
            _ if piece.is_skinned => "skinned".into(),
            Some(parent) => format!("rigid, on {:?}", rig.names[parent]),
            None => "rigid".into(),
        };
        let name = format!("{:?}", rig.names[piece.node]);
        lines.push(format!("  {name:<36} {:>6} triangles, {binding}", piece.triangles));
    }

    lines.extend([String::new(), format!("Clips: {}", rig.clips.len())]);
    for (name, clip) in &rig.clips {
        let note = if clip.seconds == 0.0 { ", a pose" } else { "" };
        lines.push(format!("  {:<36} {:>6.3} s{note}", format!("{name:?}"), clip.seconds));
    }
    lines.iter().map(|line| format!("// {line}").trim_end().to_owned() + "\n").collect()
}
