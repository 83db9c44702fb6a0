//! The level can be walked, cannot be left, and has nothing floating in it.

use std::collections::HashMap;
use std::sync::LazyLock;

use glam::{IVec3, Vec3, Vec3Swizzles, vec2};

use crate::model::{Model, Triangle, bounds, normal, read};

const PATH: &str = "levels/valley.glb";
/// In degrees.
const WALKABLE: f32 = 35.0;

static GROUND: LazyLock<Vec<Triangle>> = LazyLock::new(|| Model::load(PATH).triangles("ground"));

fn slope(triangle: &Triangle) -> f32 {
    normal(triangle).y.min(1.0).acos().to_degrees()
}

fn centre(&[a, b, c]: &Triangle) -> Vec3 {
    (a + b + c) / 3.0
}

fn key(point: Vec3) -> IVec3 {
    (point * 1000.0).round().as_ivec3()
}

/// Marks what can be reached from the meadow by steps that `allowed(from, edge, to)` accepts,
/// where `edge` is the middle of the edge crossed.
fn flood(allowed: impl Fn(&Triangle, Vec3, &Triangle) -> bool) -> Vec<bool> {
    let edges = |&[a, b, c]: &Triangle| [(a + b) / 2.0, (b + c) / 2.0, (c + a) / 2.0];
    let mut sharing: HashMap<_, Vec<_>> = HashMap::new();
    for (index, triangle) in GROUND.iter().enumerate() {
        for edge in edges(triangle) {
            sharing.entry(key(edge)).or_default().push(index);
        }
    }
    let mut reached = vec![false; GROUND.len()];
    let mut open = vec![GROUND.iter().position(|face| centre(face).length() < 2.0).unwrap()];
    while let Some(from) = open.pop() {
        for edge in edges(&GROUND[from]) {
            for &to in &sharing[&key(edge)] {
                if !reached[to] && allowed(&GROUND[from], edge, &GROUND[to]) {
                    reached[to] = true;
                    open.push(to);
                }
            }
        }
    }
    reached
}

/// Steep ground can be crossed only downhill.
fn can_walk(from: &Triangle, edge: Vec3, to: &Triangle) -> bool {
    (slope(from) < WALKABLE || edge.y < centre(from).y)
        && (slope(to) < WALKABLE || centre(to).y < edge.y)
}

#[test]
fn the_level_is_512_m_square_in_64_chunks_and_under_8_mb() {
    let model = Model::load(PATH);
    let chunks = model.0.nodes().filter(|node| node.name().unwrap().starts_with("ground"));
    let (low, high) = bounds(GROUND.as_flattened());

    assert_eq!(chunks.count(), 64);
    assert_eq!((low.x, low.z, high.x, high.z), (-256.0, -256.0, 256.0, 256.0));
    assert!(GROUND.iter().all(|face| normal(face).y > 0.0));
    assert!(read(PATH).len() < 8_000_000);
}

#[test]
fn the_meadow_is_level_and_clear_but_for_the_curtain_wall() {
    let in_meadow = |face: &Triangle| face.iter().any(|corner| corner.xz().length() <= 25.0);

    assert!(GROUND.iter().filter(|face| in_meadow(face)).flatten().all(|corner| corner.y == 0.0));
    for corner in Model::load(PATH).triangles("solid").into_iter().filter(in_meadow).flatten() {
        let before_vault = corner.x > 5.0 && (corner.z + 14.0).abs() < 5.0;
        let by_buggy = corner.xz().distance(vec2(-16.0, -14.0)) < 12.0;
        assert!((16.0..20.0).contains(&corner.xz().length()), "{corner}");
        assert!(!before_vault && !by_buggy, "{corner}");
    }
}

#[test]
fn most_of_the_valley_can_be_walked_to() {
    let reached = flood(|_, _, to| slope(to) < WALKABLE);
    let inner = GROUND.iter().filter(|face| centre(face).xz().abs().max_element() < 235.0);

    let share = reached.iter().filter(|&&reached| reached).count() as f32 / inner.count() as f32;

    println!("{share} of the inner 470 m can be walked to");
    assert!(share >= 0.85);
}

#[test]
fn there_is_a_way_back_from_everywhere() {
    let there = flood(can_walk);
    let back = flood(|from, edge, to| can_walk(to, edge, from));

    let traps = (0..GROUND.len()).filter(|&index| there[index] && !back[index]);
    let traps: Vec<_> = traps.map(|index| centre(&GROUND[index])).collect();
    assert_eq!(traps, []);
}

#[test]
fn a_12_m_cliff_stands_between_the_valley_and_its_edge() {
    let climbable = flood(|_, _, to| slope(to) <= 55.0);
    let mut heights = HashMap::new();
    for corner in GROUND.iter().flatten() {
        heights.insert(corner.xz().as_ivec2(), corner.y);
    }

    for (face, _) in GROUND.iter().zip(climbable).filter(|&(_, reached)| reached) {
        let foot = face[0];
        assert!(foot.xz().abs().max_element() < 250.0, "{foot} can be climbed to");
        if foot.xz().abs().max_element() > 225.0 {
            let outward = (foot.xz() / foot.xz().abs().max_element()).trunc().as_ivec2() * 2;
            let beyond =
                (1..).map_while(|step| heights.get(&(foot.xz().as_ivec2() + outward * step)));
            assert!(beyond.copied().any(|height| height > foot.y + 12.0), "low rim at {foot}");
        }
    }
}

#[test]
fn solids_face_outward() {
    let solids = Model::load(PATH).triangles("solid");
    // In closed, consistently wound solids, every edge is run once in each direction.
    let mut runs: HashMap<_, i32> = HashMap::new();
    for [a, b, c] in solids.iter().map(|face| face.map(key)) {
        for (from, to) in [(a, b), (b, c), (c, a)] {
            *runs.entry((from, to)).or_default() += 1;
            *runs.entry((to, from)).or_default() -= 1;
        }
    }
    let volume = solids.iter().map(|face| face.map(Vec3::as_dvec3));

    assert!(runs.values().all(|&balance| balance == 0));
    assert!(volume.map(|[a, b, c]| a.dot(b.cross(c))).sum::<f64>() > 0.0);
}

#[test]
fn no_underside_shows_just_above_the_ground() {
    let mut cells: HashMap<_, Vec<_>> = HashMap::new();
    let cell = |point: Vec3| (point.xz() / 2.0).floor().as_ivec2();
    GROUND.iter().for_each(|face| cells.entry(cell(centre(face))).or_default().push(face));
    let clearance = |point: Vec3| {
        let distance = |face: &Triangle| centre(face).xz().distance(point.xz());
        let faces = cells[&cell(point)].iter();
        let face = faces.min_by(|a, b| distance(a).total_cmp(&distance(b))).unwrap();
        (point - face[0]).dot(normal(face)) / normal(face).y
    };

    for face in Model::load(PATH).triangles("solid").iter().filter(|face| normal(face).y < -0.8) {
        // A base that is partly buried must be wholly buried.
        let buried = face.map(|corner| clearance(corner) < 0.0);
        assert!(buried == [true; 3] || buried == [false; 3], "gap under {}", centre(face));
    }
}
