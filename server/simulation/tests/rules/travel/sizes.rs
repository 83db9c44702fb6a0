use ravelin_shared::navigation::SizeClass;

use super::hunt::*;
use crate::game::*;

/// Whether a hunter with some fields goes through an opening in a wall, rather than round the wall.
fn goes_through(width: f32, height: f32, fields: &str) -> bool {
    let solids = [
        block(vec3(-12.0, 0.0, -6.0), vec3(-width / 2.0, 6.0, -5.0)),
        block(vec3(width / 2.0, 0.0, -6.0), vec3(12.0, 6.0, -5.0)),
        block(vec3(-width / 2.0, height, -6.0), vec3(width / 2.0, 6.0, -5.0)),
    ];
    let mut game = hunters_among(&solids, fields);
    let (hunter, quarry) =
        (game.spawn("swordsman", Vec3::ZERO), game.spawn("dummy", Vec3::Z * -11.0));
    set_on(&mut game, hunter, quarry);

    let way = game.watch(20.0, |game| game.position(hunter));

    assert!(game.position(hunter).distance(game.position(quarry)) < 2.0);
    way.iter().all(|at| at.x.abs() < 12.0)
}

#[test]
fn a_wide_kind_goes_round_a_gap_that_a_swordsman_goes_through() {
    let wide = "radius: 1.0, height: 2.1,";

    assert!(goes_through(1.8, 4.0, "") && goes_through(3.0, 4.0, wide));
    assert!(!goes_through(1.8, 4.0, wide));
}

#[test]
fn a_tall_kind_goes_round_an_arch_that_a_swordsman_goes_through() {
    assert!(goes_through(3.0, 2.5, ""));
    assert!(!goes_through(3.0, 2.5, "height: 3.0,"));
}

#[test]
fn a_small_kind_goes_through_a_hole_that_a_swordsman_goes_round() {
    assert!(goes_through(1.5, 1.5, "radius: 0.2, height: 0.6,"));
    assert!(!goes_through(1.5, 1.5, ""));
}

#[test]
fn kinds_up_to_the_brute_and_kinds_that_stand_share_the_standard_mesh() {
    let game = hunters_among(&[], "radius: 3.0, height: 9.0, speed: 0.0,");
    let (arena, content) = (game.simulation.arena(), &game.simulation.arena().content);

    for name in ["swordsman", "slinger", "brute", "player"] {
        let kind = &content[content.character_named(name).unwrap()];
        assert_eq!(SizeClass::of(kind), SizeClass::STANDARD);
        assert!(std::ptr::eq(arena.mesh_for(kind), &arena.mesh));
    }
}
