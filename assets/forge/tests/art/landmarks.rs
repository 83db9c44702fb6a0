//! The lake and the lava pit hold what the game pours in, and the vault has one way in.

use glam::{Vec2, Vec3, Vec3Swizzles, vec2, vec3};

use crate::model::{Model, Triangle};

/// The centre of the surface, the radius and the depth.
const POOLS: [(Vec3, f32, f32); 2] =
    [(vec3(-55.0, -0.3, 35.0), 24.0, 4.0), (vec3(60.0, 2.7, 25.0), 8.0, 0.6)];
const VAULT: Vec3 = vec3(28.0, 0.0, -14.0);
const DOORWAY: Vec3 = vec3(23.7, 0.0, -14.0);

pub fn near(prefix: &str, centre: Vec3, radius: f32) -> Vec<Triangle> {
    let mut faces = Model::load("levels/valley.glb").triangles(prefix);
    faces.retain(|face| face.iter().any(|corner| corner.xz().distance(centre.xz()) < radius));
    faces
}

/// How far a ray goes before it meets the front of a face.
pub fn cast(faces: &[Triangle], from: Vec3, along: Vec3) -> Option<f32> {
    let distances = faces.iter().filter_map(|&[a, b, c]| {
        let normal = (b - a).cross(c - a).normalize();
        let distance = (a - from).dot(normal) / along.dot(normal);
        let point = from + along * distance;
        let inside = |(p, q): (Vec3, Vec3)| (q - p).cross(point - p).dot(normal) > -1e-4;
        let hit = along.dot(normal) < -1e-4 && [(a, b), (b, c), (c, a)].into_iter().all(inside);
        (hit && distance > 0.0).then_some(distance)
    });
    distances.min_by(f32::total_cmp)
}

pub fn compass() -> impl Iterator<Item = Vec3> {
    let points = (0..360).map(|degrees| Vec2::from_angle((degrees as f32).to_radians()));
    points.map(|point| vec3(point.x, 0.0, point.y))
}

#[test]
fn a_pool_is_as_deep_as_stated_and_its_rim_is_dry() {
    for (centre, radius, depth) in POOLS {
        let ground = near("ground", centre, radius + 3.0);
        let rise = |at: Vec3| 10.0 - cast(&ground, at + Vec3::Y * 10.0, Vec3::NEG_Y).unwrap();

        assert!((rise(centre) + depth).abs() < 0.01);
        for out in compass() {
            assert!(rise(centre + out * radius) > 0.05, "{centre} spills toward {out}");
            assert!(rise(centre + out * radius * 0.75) < 0.0, "{centre} is dry toward {out}");
        }
    }
}

#[test]
fn nothing_grows_in_the_middle_of_a_pool() {
    for (centre, radius, _) in POOLS {
        assert_eq!(near("decor", centre, 0.5 * radius).len(), 0);
    }
}

#[test]
fn the_vault_has_a_level_floor_and_a_roof() {
    let solids = near("solid", VAULT, 20.0);

    assert!(near("ground", VAULT, 6.6).iter().flatten().all(|corner| corner.y == VAULT.y));
    assert_eq!(near("decor", VAULT, 2.0).iter().filter(|it| it[0].y < 3.0).count(), 0);
    for out in compass() {
        let ceiling = cast(&solids, VAULT + out * 3.9, Vec3::Y).unwrap();
        assert!((ceiling - 3.5).abs() < 1e-3);
    }
}

#[test]
fn the_doorway_is_the_only_gap_in_the_walls() {
    let solids = near("solid", VAULT, 7.0);
    for height in [0.1, 1.0, 2.0, 2.9, 3.1, 3.4] {
        for out in compass() {
            let through_door = height < 3.0 && out.z.abs() < -out.x * 1.5 / 4.6;
            let wall = cast(&solids, VAULT + Vec3::Y * height, out);
            assert_eq!(wall.is_none(), through_door, "toward {out} at {height} m");
        }
    }
}

#[test]
fn the_doorway_is_3_m_square_with_6_m_clear_before_it() {
    let solids = near("solid", VAULT, 20.0);
    let before = |corner: &Vec3| {
        (corner.xz() - DOORWAY.xz() + vec2(3.5, 0.0)).abs().cmplt(vec2(3.0, 4.6)).all()
    };

    for along in [Vec3::Y, Vec3::Z, Vec3::NEG_Z] {
        assert!((cast(&solids, DOORWAY + Vec3::Y * 1.5, along).unwrap() - 1.5).abs() < 1e-3);
    }
    assert!(!solids.iter().flatten().any(before));
}
