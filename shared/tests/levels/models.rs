use glam::{Vec3, vec3};
use serde_json::json;

use super::build::*;
use super::*;

#[test]
fn the_default_levels_have_no_faults() {
    assert_eq!(faults(Files::embedded()), "");
}

#[test]
fn a_bare_file_is_peopled_like_the_default_level() {
    let Loaded { content, level, .. } = load(yard().with_plan("()"));
    let (plan, usual) = (&level.plan, &content.levels["valley"]);

    assert_eq!((&plan.horde.kinds, plan.monsters_per_hectare), (&usual.horde.kinds, 12.0));
    assert_eq!((&plan.armory, &plan.strewn), (&usual.armory, &usual.strewn));
    assert!(plan.hosts.is_none() && plan.doors.is_empty() && plan.pools.is_empty());
    assert!(content.levels["flat"].armory.is_empty());
}

#[test]
fn the_plan_scales_turns_and_moves_the_model_and_its_markers() {
    let upright =
        quad([vec3(0.0, 0.0, 0.0), vec3(8.0, 0.0, 0.0), vec3(8.0, 4.0, 0.0), vec3(0.0, 4.0, 0.0)]);
    let model = Model::default().mesh("Plane", upright).empty("spawn", vec3(1.0, 1.0, 0.0));
    let it = load(model.with_plan("(scale: 5, rotation: (-90, 0, 0), offset: (100, 2, 0))"));
    let (low, high) = it.level.geometry.bounds();

    assert!(low.distance(vec3(100.0, 2.0, -20.0)) + high.distance(vec3(140.0, 2.0, 0.0)) < 0.01);
    assert!(it.level.plan.spawns[0].distance(vec3(105.0, 2.0, -5.0)) < 0.01);
    assert_near(Some(it.mesh.area()), 39.0 * 19.0, 40.0);
}

#[test]
fn decor_is_only_drawn_and_the_invisible_is_only_solid() {
    let crate_at = |x: f32| block(vec3(x, 0.0, 0.0), vec3(x + 2.0, 2.0, 2.0));
    let model = yard().mesh("Decor.001", crate_at(0.0)).mesh("invisible wall", crate_at(4.0));
    let it = load(model.mesh("spawn", crate_at(8.0)).with_plan("()"));
    let drawn = gltf::Gltf::from_slice(it.level.drawing().unwrap()).unwrap();
    let shown = drawn.nodes().filter(|node| node.mesh().is_some()).filter_map(|node| node.name());

    assert_eq!([1.0, 5.0, 9.0].map(|x| it.height(x, 1.0).unwrap().round()), [0.0, 2.0, 0.0]);
    assert_eq!(Vec::from_iter(shown), ["Plane", "Decor.001"]);
}

#[test]
fn a_single_triangle_is_solid_and_check_says_why_it_cannot_be_played() {
    let model = Model::default().mesh("", vec![[Vec3::ZERO, Vec3::X, Vec3::Y]]);
    let it = load(model.with_plan("()"));

    assert_eq!(it.level.geometry.cast_ray(vec3(0.2, 0.2, 3.0), Vec3::NEG_Z, 9.0), Some(3.0));
    assert!(it.mesh.is_empty());
    assert_says(
        &faults(model.with_plan("()")),
        &["levels/mine.glb:1", "1.0 m by 0.0 m", "`scale`"],
    );
}

#[test]
fn the_game_is_played_indoors_and_not_on_the_larger_roof() {
    let walls = [-20.0, 19.0].into_iter().flat_map(|it| {
        let along_z = block(vec3(it, 0.0, -20.0), vec3(it + 1.0, 4.0, 20.0));
        [along_z, block(vec3(-20.0, 0.0, it), vec3(20.0, 4.0, it + 1.0))].concat()
    });
    let walls: Triangles = walls.collect();
    for roof in [floor(Vec3::Y * 4.0, 44.0), block(vec3(-22.0, 4.0, -22.0), vec3(22.0, 5.0, 22.0))]
    {
        let hall = yard().mesh("Walls", walls.clone()).mesh("Roof", roof);

        assert!(load(hall.with_plan("()")).places().iter().all(|it| it.y == 0.0));
        assert!(load(hall.with_plan("(spawn: (0, 6, 0))")).places().iter().all(|it| it.y >= 4.0));
    }
}

#[test]
fn nobody_is_put_inside_a_slab_or_a_building_or_under_a_hill() {
    let slab = block(vec3(-20.0, -5.0, -20.0), vec3(20.0, 0.0, 20.0));
    let building = block(vec3(-15.0, 0.0, -15.0), vec3(15.0, 6.0, 15.0));
    let it = load(Model::default().mesh("a", slab).mesh("b", building).with_plan("()"));
    assert!(it.places().iter().all(|it| it.y == 0.0 && it.abs().max_element() > 15.0));

    let hill = terrain(20.0, 20, |x, z| 4.0 - 0.5 * x.hypot(z));
    let it = load(yard().mesh("hill", hill).with_plan("()"));
    it.places().iter().for_each(|feet| assert_near(it.height(feet.x, feet.z), feet.y, 0.5));
    assert!(it.places().iter().any(|it| it.y > 2.0));
}

#[test]
fn a_level_past_a_limit_is_refused_with_a_way_out() {
    let of = |triangles: Triangles| faults(Model::default().mesh("a", triangles).with_plan("()"));
    let sliver = [Vec3::ZERO, vec3(1000.0, 0.0, 1000.0), vec3(1000.0, 0.0, 999.9)];
    let copies = (0..1300).map(|_| json!({"mesh": 0}));
    let many = copies.fold(Model::default().mesh("a", vec![sliver; 2000]), Model::node);

    assert_says(&of(floor(Vec3::ZERO, 5000.0)), &["5000 m across", "`scale`"]);
    assert_says(&of(floor(Vec3::X * 9000.0, 50.0)), &["(-9000, 0, 0)", "`offset`"]);
    assert_says(&of(vec![floor(Vec3::ZERO, 1000.0); 5].concat()), &["5.0 km²"]);
    assert_says(&of(vec![sliver; 6000]), &["12000 km long"]);
    assert_says(&faults(many.with_plan("()")), &["2602000 solid triangles", "`decor`"]);
}

#[test]
fn a_level_needs_ground() {
    let decor = Model::default().mesh("decor", floor(Vec3::ZERO, 40.0));

    assert_says(&faults(decor.with_plan("()")), &["has no solid triangles"]);
    assert_says(
        &faults(Files::embedded().with("levels/mine.ron", "()")),
        &["Put mine.glb beside it"],
    );
}

#[test]
fn each_point_that_lacks_ground_is_reported_with_its_line() {
    let model = yard()
        .mesh("Island", floor(Vec3::X * 40.0, 10.0))
        .mesh("Pillar", block(vec3(9.0, 0.0, 9.0), vec3(10.0, 9.0, 10.0)))
        .empty("pickup_rifle", Vec3::Z * 70.0);
    let plan = "(\nspawn: (0, 0, -30),\nmonster_spawns: [(9.5, 9, 9.5)],\nlanes: [[(0, 0, 0), (40, 0, 0)]],\n)";

    assert_says(
        &faults(model.with_plan(plan)),
        &[
            "mine.ron:2: the spawn at (0.0, 0.0, -30.0) has no ground under it",
            "mine.ron:3: the monster spawn at (9.5, 9.0, 9.5) is not on walkable ground",
            "mine.ron:4: the point of the lanes at (40.0, 0.0, 0.0) cannot be reached",
            "mine.glb:1: the node \"pickup_rifle\" at (0.0, 0.0, 70.0) has no ground",
        ],
    );
}
