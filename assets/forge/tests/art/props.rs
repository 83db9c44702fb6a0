//! The props match the sizes that the game's data gives them.

use glam::{Vec3, vec3};

use crate::model::{Model, bounds};

fn corners(name: &str) -> Vec<Vec3> {
    Model::load(&format!("models/{name}.glb")).triangles("").concat()
}

#[test]
fn the_blade_lies_inside_its_hit_box() {
    let blade: Vec<_> = corners("sword").into_iter().filter(|corner| corner.y > 0.16).collect();
    let (low, high) = bounds(&blade);

    assert_eq!(high.y, 1.0);
    assert!(high.max(-low).cmple(vec3(0.03, 1.0, 0.06)).all());
}

#[test]
fn the_barrel_ends_at_the_muzzle() {
    let tip: Vec<_> = corners("rifle").into_iter().filter(|corner| corner.z > 0.69).collect();
    let (low, high) = bounds(&tip);

    assert!(low.midpoint(high).abs_diff_eq(vec3(0.0, 0.08, 0.7), 1e-3));
}

#[test]
fn the_bullet_is_a_glowing_unit_ball() {
    let model = Model::load("models/bullet.glb");

    assert!(corners("bullet").iter().all(|corner| (corner.length() - 1.0).abs() < 1e-3));
    assert!(model.0.materials().all(|material| material.emissive_factor()[0] > 0.5));
}

#[test]
fn the_helmet_surrounds_its_socket() {
    let (low, high) = bounds(&corners("helmet"));

    assert!(low.max_element() < -0.05 && high.min_element() > 0.13);
}
