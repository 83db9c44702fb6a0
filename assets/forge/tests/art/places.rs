//! The lanes, the outposts, the forecourt and the ledge fit what `levels/valley.ron` and the match
//! put in them.

use glam::{Quat, Vec2, Vec3, Vec3Swizzles, vec3};

use crate::landmarks::{cast, compass, near};
use crate::model::{Model, Triangle, bounds, normal, read};

const FORECOURT: Vec3 = vec3(-22.0, 14.721, -160.0);
const STOCKADE: Vec3 = vec3(98.0, 7.4, -78.0);
const FORT: Vec3 = vec3(44.0, 8.305, 138.0);
const CRYPT: Vec3 = vec3(-142.0, 18.685, -92.0);
const LEDGE: Vec3 = vec3(-8.0, 10.0, 46.0);

fn plan() -> String {
    String::from_utf8(read("levels/valley.ron")).unwrap()
}

/// Every `(x, y, z)` in some text.
fn points(text: &str) -> Vec<Vec3> {
    let groups = text.split('(').filter_map(|rest| {
        let numbers = rest.split_once(')')?.0.split(", ").map(|number| number.parse().ok());
        Some(Vec3::from_slice(&numbers.collect::<Option<Vec<_>>>()?))
    });
    groups.collect()
}

/// The place and the yaw of each thing of a kind.
fn things(kind: &str) -> Vec<(Vec3, f32)> {
    let yaw = |line: &str| line.split_once("yaw: ")?.1.trim_end_matches("),").parse().ok();
    let plan = plan();
    let lines = plan.lines().filter(|line| line.contains(&format!("kind: {kind:?}")));
    lines.map(|line| (points(line)[0], yaw(line).unwrap_or(0.0))).collect()
}

fn lanes() -> Vec<Vec<Vec3>> {
    let plan = plan();
    let lanes = plan.split_once("lanes:").unwrap().1.split_once("routes:").unwrap().0;
    lanes.split(']').map(points).filter(|lane| !lane.is_empty()).collect()
}

fn distance_to_lanes(lanes: &[Vec<Vec3>], point: Vec2) -> f32 {
    let legs = lanes.iter().flat_map(|lane| lane.windows(2)).map(|leg| {
        let (from, way) = (leg[0].xz(), (leg[1] - leg[0]).xz());
        point
            .distance(from + way * ((point - from).dot(way) / way.length_squared()).clamp(0.0, 1.0))
    });
    legs.fold(f32::MAX, f32::min)
}

fn is_clear(solids: &[Triangle], feet: Vec3, radius: f32) -> bool {
    let mut rays = compass().flat_map(|out| [0.2, 1.0].map(|y| (feet + Vec3::Y * y, out)));
    rays.all(|(from, out)| cast(solids, from, out).is_none_or(|distance| distance > radius))
}

#[test]
fn nothing_stands_on_a_lane() {
    let lanes = lanes();

    assert_eq!(lanes.len(), 3);
    for corner in Model::load("levels/valley.glb").triangles("solid").as_flattened() {
        assert!(distance_to_lanes(&lanes, corner.xz()) > 3.0, "{corner}");
    }
}

#[test]
fn each_tower_stands_beside_a_lane_in_the_open() {
    assert_eq!(things("tower").len(), 6);
    for (tower, _) in things("tower") {
        assert!((distance_to_lanes(&lanes(), tower.xz()) - 4.0).abs() < 0.3, "{tower}");
        assert_eq!(near("solid", tower, 7.0).len(), 0, "{tower}");
    }
}

#[test]
fn each_place_is_level_and_has_room_where_the_match_needs_it() {
    for (centre, radius) in [(FORECOURT, 24.0), (STOCKADE, 20.0), (FORT, 17.0), (CRYPT, 22.0)] {
        let ground = near("ground", centre, radius);

        assert!(ground.as_flattened().iter().all(|it| (it.y - centre.y).abs() < 0.01), "{centre}");
        assert!(is_clear(&near("solid", centre, 30.0), centre, 3.0), "{centre}");
    }
    for offset in [vec3(8.0, 0.0, 0.0), vec3(-4.0, 0.0, 7.0), vec3(-4.0, 0.0, -7.0)] {
        assert!(is_clear(&near("solid", CRYPT, 30.0), CRYPT + offset, 2.0), "{offset}");
    }
    assert!(is_clear(&near("solid", FORECOURT, 30.0), FORECOURT - Vec3::Z * 12.0, 5.0));
}

#[test]
fn a_door_fills_the_only_gap_in_its_walls_and_faces_the_keep() {
    for (kind, centre) in [("fort_door", FORT), ("crypt_door", CRYPT)] {
        let ((door, yaw), solids) = (things(kind)[0], near("solid", centre, 24.0));
        let turn = Quat::from_rotation_y(yaw.to_radians());
        let forward = turn * Vec3::NEG_Z;

        assert!(forward.abs_diff_eq(-centre.with_y(0.0).normalize(), 1e-3), "{kind}");
        assert!((door.y - centre.y).abs() < 0.01, "{kind}");
        for along in [Vec3::X, Vec3::NEG_X, Vec3::Y] {
            let gap = cast(&solids, door + Vec3::Y * 1.5, turn * along).unwrap();
            assert!((gap - 1.5).abs() < 0.01, "{kind} has {gap} m toward {along}");
        }
        for height in [0.1, 1.6, 2.9, 3.1, 4.9] {
            for out in compass() {
                let at_door = (out * centre.distance(door)).distance(door - centre) < 1.5;
                let wall = cast(&solids, centre + Vec3::Y * height, out);
                assert!(wall.is_some() || at_door && height < 3.0, "{kind}: {out} at {height} m");
            }
        }
    }
}

#[test]
fn the_crypt_is_5_m_high_inside() {
    let solids = near("solid", CRYPT, 24.0);
    for out in compass() {
        assert!((cast(&solids, CRYPT + out * 2.0, Vec3::Y).unwrap() - 5.0).abs() < 0.01);
    }
}

#[test]
fn the_stockade_has_four_ways_in() {
    let solids = near("solid", STOCKADE, 24.0);
    let front = -STOCKADE.with_y(0.0).normalize();
    for out in [front, -front, front.cross(Vec3::Y), -front.cross(Vec3::Y)] {
        assert!(is_clear(&solids, STOCKADE + out * 19.5, 2.5), "{out}");
    }
}

#[test]
fn the_ledge_is_flat_on_top_and_too_steep_to_climb() {
    let solids = near("solid", LEDGE, 7.0);
    for out in compass() {
        let drop = cast(&solids, LEDGE + Vec3::Y + out * 3.0, Vec3::NEG_Y).unwrap();
        assert!((drop - 1.0).abs() < 1e-3);
    }
    let under_turf = solids.iter().filter(|face| face.iter().all(|corner| corner.y < LEDGE.y));
    // The level faces are joints between beds, which the next bed covers.
    assert!(under_turf.map(normal).all(|normal| normal.y < 0.6 || normal.y > 0.9));
}

#[test]
fn an_unseen_upright_wall_stands_higher_than_a_lift_belt_climbs() {
    let model = Model::load("levels/valley.glb");
    let wall = model.triangles("hidden");
    let peak = bounds(model.triangles("ground").as_flattened()).1.y;
    let mesh = model.0.meshes().find(|mesh| mesh.name() == Some("hidden_edge")).unwrap();
    let material = mesh.primitives().next().unwrap().material();

    assert!(wall.iter().all(|face| normal(face).y == 0.0));
    assert!(compass().all(|out| cast(&wall, Vec3::Y * (peak + 280.0), out).is_some()));
    assert_eq!(material.alpha_mode(), gltf::material::AlphaMode::Mask);
    assert_eq!(material.pbr_metallic_roughness().base_color_factor()[3], 0.0);
}
