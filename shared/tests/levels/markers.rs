use glam::{Vec3, vec3};
use ravelin_shared::level::Liquid;
use serde_json::json;

use super::build::*;
use super::*;

fn cube(at: Vec3) -> Triangles {
    block(at - vec3(0.5, 0.0, 0.5), at + vec3(0.5, 1.0, 0.5))
}

fn empties(names: &[&str]) -> Model {
    (0..).zip(names).fold(yard(), |model, (x, name)| model.empty(name, Vec3::X * x as f32))
}

fn along_x(points: &[Vec3]) -> Vec<u8> {
    points.iter().map(|it| it.x as u8).collect()
}

#[test]
fn names_are_read_however_they_are_spelt() {
    let spawns = ["spawn", "Spawn.001", "spawn_2", "PlayerStart", "spawn player north"];
    let others = ["monster_spawn.003", "Spawn-Monster", "hide", "HideSpot 7"];
    let things = ["Pickup_Grenade_Launcher.002", "fixture buggy", "character_tower", "spawn_brute"];
    let model =
        empties(&[&spawns[..], &others, &things, &["door_fort", "door_crypt_door"]].concat());
    let Loaded { content, level: Level { plan, .. }, .. } =
        load(model.with_plan("(hide_spots: [(19, 0, 0)])"));

    assert_eq!(along_x(&plan.spawns), [0, 1, 2, 3, 4]);
    assert_eq!(
        (along_x(&plan.monster_spawns), along_x(&plan.hide_spots)),
        (vec![5, 6], vec![19, 7, 8])
    );
    assert_eq!(content[plan.placed_pickups[0].0].id, "grenade_launcher");
    assert_eq!(content[plan.placed_fixtures[0].0].id, "buggy");
    assert_eq!(
        Vec::from_iter(plan.placed_characters.iter().map(|it| &content[it.0].id)),
        ["tower", "brute"]
    );
    assert_eq!(
        Vec::from_iter(plan.doors.iter().map(|it| &content[it.fixture].id)),
        ["fort_door", "crypt_door"]
    );
    assert!(plan.armory.is_empty(), "it places pickups of its own");
}

#[test]
fn a_line_goes_by_its_numbers_its_copies_or_its_group() {
    let names = [
        "lane_a_10",
        "lane_a_2",
        "lane_b.002",
        "lane_b",
        "lane_b.001",
        "route1.001",
        "route1",
        "route2",
        "route2.001",
        "Empty.001",
        "Empty",
    ];
    let model = empties(&names).node(json!({"name": "Lane west", "children": [10, 11]}));
    let plan = load(model.with_plan("()")).level.plan;
    let all = |lines: &[Vec<Vec3>]| Vec::from_iter(lines.iter().map(|it| along_x(it)));

    assert_eq!(all(&plan.lanes), [vec![10, 9], vec![1, 0], vec![3, 4, 2]]);
    assert_eq!(all(&plan.routes), [[6, 5], [7, 8]]);
    assert_says(&faults(empties(&["lane_a"]).with_plan("()")), &["only point of its line"]);
}

#[test]
fn a_door_stands_on_the_floor_and_across_its_mesh() {
    let it = load(
        yard().mesh("door_vault", block(vec3(4.9, 1.0, -1.5), vec3(5.1, 4.0, 1.5))).with_plan("()"),
    );
    let door = &it.level.plan.doors[0];

    assert!(door.feet.distance(Vec3::X * 5.0) < 0.01 && door.yaw.forward().x.abs() > 0.99);
    assert_near(it.height(5.0, 0.0), 0.0, 0.01);
}

#[test]
fn a_pool_has_its_meshs_outline_and_monsters_keep_out_of_lava() {
    let bend = [(10.0, 10.0), (14.0, 10.0), (14.0, 14.0)].map(|(x, z)| floor(vec3(x, 0.0, z), 4.0));
    let tank = block(vec3(-9.0, 5.0, -9.0), vec3(-3.0, 8.0, -3.0));
    let it = load(yard().mesh("Lava.001", bend.concat()).mesh("Water", tank).with_plan("()"));
    let is_in = |liquid, x, y, z| it.level.depth_in(liquid, vec3(x, y, z)).is_some();

    assert!(is_in(Liquid::Lava, 14.0, 0.0, 14.0) && !is_in(Liquid::Lava, 10.0, 0.0, 14.0));
    assert!(is_in(Liquid::Water, -4.0, 6.0, -4.0) && !is_in(Liquid::Water, -4.0, 0.0, -4.0));
    assert!(
        !it.mesh.bears(vec3(14.0, 0.0, 14.0), 1.0) && it.mesh.bears(vec3(10.0, 0.0, 14.0), 1.0)
    );
}

#[test]
fn a_misspelt_marker_is_a_fault_with_a_suggestion() {
    let model = empties(&["spwan.001", "pickup_rifel", "spawn_monstr", "pickup_cheese", "door"])
        .mesh("pikup_ammo", cube(Vec3::ZERO))
        .mesh("door_valut", cube(Vec3::ZERO))
        .mesh("Wtaer", floor(Vec3::ZERO, 4.0));
    let faults = faults(model.with_plan("()"));

    assert_eq!(faults.lines().count(), 8, "{faults}");
    for meant in ["spawn", "rifle", "monster", "pickup_ammo", "vault", "water"] {
        assert_says(&faults, &[&format!("Closest: {meant:?}")]);
    }
    assert!(load(model.with_plan("(markers: false)")).level.plan.claims.is_empty());
}

#[test]
fn scenery_that_starts_like_a_marker_is_scenery() {
    let names = [
        "Door",
        "door_frame",
        "Doorway",
        "Pickup_Truck",
        "water_tower",
        "Watermill",
        "Lava_Rock.002",
        "spawn_room_floor",
        "Pawn",
        "Plane",
        "Wafer",
        "Lane",
        "Line_01",
        "Hideout",
        "Router",
        "Lamp",
    ];
    let model = names.iter().fold(yard(), |model, name| model.mesh(name, cube(Vec3::ZERO)));
    let model = model.node(json!({"name": "Spawn", "children": [1, 2]})).empty("Line", Vec3::ZERO);
    let it = load(model.mesh("Lane_Marking_01", floor(Vec3::ZERO, 1.0)).with_plan("()"));

    assert!(it.level.plan.claims.is_empty() && it.level.plan.pools.is_empty());
    assert_eq!(it.level.geometry.triangles().count(), 2 + 12 * names.len() + 2);
}
