//! The props match the sizes that the game's data gives them.

use std::collections::HashMap;

use glam::{Vec3, vec3};

use crate::model::{Figure, Model, bounds};

const GUNS: [&str; 3] = ["rifle", "shotgun", "grenade_launcher"];
const SUPPLIES: [&str; 7] =
    ["health", "armor", "ammo", "nitro", "key_copper", "key_silver", "key_gold"];
const EQUIPMENT: [&str; 7] =
    ["shotgun", "grenade_launcher", "grenade", "lift_belt", "night_vision", "wrench", "war_banner"];
const WEAPONS: [&str; 4] = ["axe", "glaive", "greatsword", "maul"];
const STANDING: [&str; 5] = ["door", "buggy", "flower_closed", "flower_open", "frog"];

pub fn corners(name: &str) -> Vec<Vec3> {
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
fn every_barrel_ends_at_the_same_muzzle() {
    for gun in GUNS {
        let tip: Vec<_> = corners(gun).into_iter().filter(|corner| corner.z > 0.69).collect();
        let (low, high) = bounds(&tip);

        assert!(low.midpoint(high).abs_diff_eq(vec3(0.0, 0.08, 0.7), 1e-3), "{gun}");
        assert!((bounds(&corners(gun)).0.z + 0.29).abs() < 0.02, "{gun}");
    }
}

#[test]
fn a_slung_gun_lies_flat_across_the_back() {
    for figure in Figure::both() {
        let back =
            figure.joint("chest", "idle", 0.0).inverse() * figure.socket("back", "idle", 0.0);
        for gun in GUNS {
            let slung: Vec<_> =
                corners(gun).into_iter().map(|corner| back.transform_point3(corner)).collect();
            let (low, high) = bounds(&slung);

            assert!(low.z > -0.4 && high.z < -0.2, "{gun}");
            assert!(low.x < -0.2 && high.x > 0.2, "{gun}");
        }
        assert!(back.transform_vector3(Vec3::Z).y > 0.5);
    }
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

#[test]
fn the_grenade_is_a_unit_ball() {
    assert!(corners("grenade").iter().all(|corner| (corner.length() - 1.0).abs() < 1e-3));
}

#[test]
fn supplies_are_of_one_size_and_spin_about_their_centre() {
    for name in SUPPLIES {
        let (low, high) = bounds(&corners(name));

        assert!((0.4..0.501).contains(&(high - low).max_element()), "{name}");
        assert!(low.midpoint(high).length() < 0.01, "{name}");
    }
}

#[test]
fn props_are_closed_solids_of_few_triangles() {
    for name in SUPPLIES.into_iter().chain(EQUIPMENT).chain(STANDING).chain(WEAPONS) {
        let budget = if STANDING.contains(&name) { 900 } else { 600 };
        let corners = corners(name);
        let faces: &[[Vec3; 3]] = corners.as_chunks().0;
        // In closed, consistently wound solids, every edge is run once in each direction.
        let mut runs: HashMap<_, i32> = HashMap::new();
        for face in faces {
            let [a, b, c] = face.map(|corner| (corner * 1e4).round().as_ivec3());
            for (from, to) in [(a, b), (b, c), (c, a)] {
                *runs.entry((from, to)).or_default() += 1;
                *runs.entry((to, from)).or_default() -= 1;
            }
        }

        assert!(faces.len() <= budget, "{name} has {} triangles", faces.len());
        assert!(runs.values().all(|&balance| balance == 0), "{name}");
        assert!(faces.iter().map(|&[a, b, c]| a.dot(b.cross(c))).sum::<f32>() > 0.0, "{name}");
    }
}

#[test]
fn the_door_fills_the_doorway() {
    let (low, high) = bounds(&corners("door"));

    assert!(low.abs_diff_eq(vec3(-1.5, 0.0, -0.15), 1e-5), "{low}");
    assert!(high.abs_diff_eq(vec3(1.5, 3.0, 0.15), 1e-5), "{high}");
}

#[test]
fn standing_props_are_life_size_and_on_the_ground() {
    let sizes = [
        ("buggy", Vec3::X, 1.6),
        ("buggy", Vec3::Z, 2.4),
        ("flower_closed", Vec3::Y, 0.7),
        ("flower_open", Vec3::Y, 0.7),
        ("frog", Vec3::Z, 0.35),
    ];
    for (name, axis, size) in sizes {
        let (low, high) = bounds(&corners(name));

        assert!(low.y.abs() < 0.01, "{name} starts at {low}");
        assert!(((high - low).dot(axis) - size).abs() < 0.03, "{name} spans {low} to {high}");
    }
}

#[test]
fn the_belt_and_the_goggles_go_round_the_soldier() {
    let [soldier, _] = Figure::both();
    for (name, socket) in [("lift_belt", "belt"), ("night_vision", "eyes")] {
        let into_socket = soldier.socket(socket, "idle", 0.0).inverse();
        let skin =
            soldier.skin("idle", 0.0).into_iter().map(|point| into_socket.transform_point3(point));
        // The arms and the helmet's brim lie outside this slice.
        let slice: Vec<_> = skin
            .filter(|point| (-0.08..0.015).contains(&point.y) && point.x.abs() < 0.19)
            .collect();
        let (inner_low, inner_high) = bounds(&slice);
        let (low, high) = bounds(&corners(name));

        assert!(low.x < inner_low.x && high.x > inner_high.x, "{name}");
        assert!(low.z < inner_low.z && high.z > inner_high.z, "{name}");
    }
}
