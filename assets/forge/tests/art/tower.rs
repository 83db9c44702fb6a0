//! The tower's build and its clips.

use glam::{Quat, Vec3, vec3};

use crate::model::{Figure, bounds};

pub fn furthest_apart(a: &[Vec3], b: &[Vec3]) -> f32 {
    a.iter().zip(b).map(|(a, b)| a.distance(*b)).fold(0.0, f32::max)
}

/// The corners of everything under the bolt thrower's turntable.
fn walls(tower: &Figure) -> Vec<Vec3> {
    tower.model.triangles("").concat().into_iter().filter(|corner| corner.y < 2.79).collect()
}

#[test]
fn the_tower_fills_its_capsule_and_reaches_into_a_slope() {
    let tower = Figure::load("tower");
    let (low, high) = bounds(&tower.skin("idle", 0.0));

    assert!((low.y + 0.6).abs() < 1e-3 && (high.y - 4.5).abs() < 0.2, "{low} to {high}");
    assert!(walls(&tower).iter().all(|corner| corner.with_y(0.0).length() < 1.2));
    assert!(tower.model.triangles("").len() <= 2200);
}

#[test]
fn the_walls_are_alike_from_six_sides() {
    let walls = walls(&Figure::load("tower"));
    for corner in &walls {
        let turned = Quat::from_rotation_y(60_f32.to_radians()) * *corner;
        assert!(walls.iter().any(|other| other.distance(turned) < 0.04), "{corner}");
    }
}

#[test]
fn the_bolt_leaves_the_tip_straight_ahead_at_full_draw() {
    let tower = Figure::load("tower");
    let release = tower.number("throw", "Release");
    let muzzle = tower.socket("muzzle", "throw", release);
    let nock = |time| tower.joint("nock", "throw", time).w_axis.z;

    assert!(muzzle.w_axis.truncate().abs_diff_eq(vec3(0.0, 4.0, 1.2), 1e-3));
    assert!(muzzle.transform_vector3(Vec3::Z).abs_diff_eq(Vec3::Z, 1e-3));
    assert!((bounds(&tower.skin("idle", 0.0)).1.z - 1.2).abs() < 1e-3);
    assert!(nock(release) < nock(0.0) - 0.4 && nock(release + 0.05) > nock(release) + 0.25);
}

#[test]
fn a_living_tower_moves_and_comes_back_to_rest() {
    let tower = Figure::load("tower");
    let rest = tower.skin("idle", 0.0);
    for clip in ["idle", "throw", "hurt"] {
        let strays = |time| furthest_apart(&rest, &tower.skin(clip, time));

        assert!(strays(0.0) < 1e-3 && strays(tower.seconds(clip)) < 1e-3, "{clip}");
        assert!(strays(0.125) > 0.05, "{clip}");
    }
}

#[test]
fn every_clip_drives_every_joint() {
    let gltf = Figure::load("tower").model.0;
    let joints = gltf.skins().next().unwrap().joints().count();

    assert!(gltf.animations().all(|clip| clip.channels().count() == 2 * joints));
}

#[test]
fn a_dead_tower_settles_into_a_low_ruin() {
    let tower = Figure::load("tower");
    let end = tower.seconds("dead");
    let ruin = tower.skin("dead", end);

    assert!(bounds(&ruin).1.y < 1.5, "{}", bounds(&ruin).1);
    assert!(ruin.iter().all(|corner| corner.with_y(0.0).length() < 2.5));
    assert!(furthest_apart(&ruin, &tower.skin("dead", end - 0.05)) < 1e-3);
}
