//! The keep, the gate and the totem: their size and their clips.

use crate::model::{Figure, bounds};
use crate::tower::furthest_apart;

/// Each with the radius and the height of its capsule.
const STRUCTURES: [(&str, f32, f32); 3] =
    [("keep", 3.5, 10.0), ("gate", 3.0, 9.0), ("totem", 0.6, 3.0)];

#[test]
fn a_structure_fills_its_capsule_and_has_a_light_in_it() {
    for (name, radius, height) in STRUCTURES {
        let model = Figure::load(name).model;
        let (low, high) = bounds(model.triangles("").as_flattened());
        // Nothing aims at the keep's spire.
        let tallest = if name == "keep" { 1.8 } else { 1.2 };

        assert!(low.y < -0.3 && (1.0..=tallest).contains(&(high.y / height)), "{name}: {high}");
        assert!((1.0..1.4).contains(&(high.x / radius)), "{name}: {high}");
        assert!(model.0.materials().any(|material| material.emissive_factor()[0] > 0.5), "{name}");
    }
}

#[test]
fn a_standing_structure_comes_back_to_rest() {
    for (name, ..) in STRUCTURES {
        let structure = Figure::load(name);
        let rest = structure.skin("idle", 0.0);
        for clip in ["idle", "hurt"] {
            let strays = |time| furthest_apart(&rest, &structure.skin(clip, time));

            assert!(strays(0.0) < 1e-3 && strays(structure.seconds(clip)) < 1e-3, "{name} {clip}");
            assert!(strays(0.125) > 0.02, "{name} {clip}");
        }
    }
}

#[test]
fn a_dead_structure_settles_into_a_low_ruin() {
    for (name, _, height) in STRUCTURES {
        let structure = Figure::load(name);
        let end = structure.seconds("dead");
        let ruin = structure.skin("dead", end);

        assert!(bounds(&ruin).1.y < 0.55 * height, "{name}: {}", bounds(&ruin).1);
        assert!(furthest_apart(&ruin, &structure.skin("dead", end - 0.05)) < 1e-3, "{name}");
    }
}
