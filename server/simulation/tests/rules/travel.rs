use ravelin_shared::level::{DoorId, OpenDoors};
use ravelin_shared::navigation::Search;

use crate::game::*;

#[test]
fn any_two_places_in_the_valley_are_joined_by_a_path_that_can_be_walked() {
    let (mesh, mut random, mut search) =
        (&VALLEY.mesh, fastrand::Rng::with_seed(6), Search::default());
    let mut open = OpenDoors::default();
    open.toggle(DoorId(0));
    for _ in 0..100 {
        let (mut place, goal) = (mesh.random_place(&mut random), mesh.random_place(&mut random));
        let path = mesh.path(&mut search, place, goal, usize::MAX, VALLEY.level.solids(open));
        assert!(path.complete);
        for point in path.points {
            place = mesh.slide(place, point - place.point);
        }
        assert_near(place.point.distance(goal.point), 0.0, 0.01);
    }
}

#[test]
fn a_path_to_where_nobody_can_walk_says_that_it_is_partial() {
    let game = Game::among(&[block(vec3(-3.0, 0.0, -16.0), vec3(3.0, 2.0, -10.0))]);

    let (points, is_complete) = game.simulation.arena().mesh.route_between(
        &mut Search::default(),
        Vec3::ZERO,
        vec3(0.0, 2.0, -12.0),
        game.simulation.solids(),
    );

    assert!(!is_complete);
    assert_near(points.last().unwrap().z, -9.4, 0.4);
}

#[test]
fn a_crowd_round_its_target_keeps_apart_and_does_not_shove_a_dummy() {
    let mut game = Game::edited("characters/dummy.ron", "1000.0", "100000.0");
    let dummy = game.spawn("dummy", Vec3::ZERO);
    let places =
        (0..300).map(|nth| vec3(2.0 + (nth % 15) as f32 * 0.7, 0.0, (nth / 15) as f32 * 0.7 - 7.0));
    let crowd: Vec<_> = places.map(|feet| game.spawn("swordsman", feet)).collect();

    game.run_for(15.0);

    assert_eq!(game.position(dummy), Vec3::ZERO);
    for (index, a) in crowd.iter().enumerate() {
        for b in &crowd[..index] {
            assert!(game.position(*a).distance(game.position(*b)) > 0.3);
        }
    }
}
