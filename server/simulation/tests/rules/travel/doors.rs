use std::sync::Arc;

use ravelin_shared::angle::{Yaw, lift};
use ravelin_shared::level::{Door, Level, OpenDoors};
use ravelin_shared::navigation::Search;
use ravelin_simulation::Arena;

use super::hunt::*;
use crate::game::*;

/// The valley, with as many doors as it can have standing about at any angle.
fn valley_of_doors() -> Arc<Arena> {
    hunting_ground(4.5, |content| {
        let mut level = Level::from_content(content, "valley").unwrap();
        let (model, mut random) = (level.plan.doors[0].clone(), fastrand::Rng::with_seed(1));
        let door = |_| {
            let feet = VALLEY.mesh.feet_at(VALLEY.mesh.random_place(&mut random));
            Door::new(model.fixture, model.kind.clone(), feet, Yaw(random.u16(..)))
        };
        level.plan.doors = (0..OpenDoors::MAX).map(door).collect();
        level
    })
}

/// From one side of each door to the other.
fn trips_across(arena: &Arena) -> Vec<[Vec3; 2]> {
    let across = |door: &Door| {
        let middle = arena.mesh.locate(door.feet).unwrap();
        [2.5, -2.5]
            .map(|far| arena.mesh.feet_at(arena.mesh.cast(middle, door.yaw.forward() * far).place))
    };
    let is_clear_of =
        |door: &Door, end: &Vec3| door.distance_to(lift(end.xz(), door.centre().y)) > 1.0;
    let doors = arena.level.plan.doors.iter();
    doors
        .filter_map(|door| {
            Some(across(door)).filter(|it| it.iter().all(|end| is_clear_of(door, end)))
        })
        .collect()
}

#[test]
fn a_path_goes_round_a_door_wherever_it_stands_and_only_while_it_is_closed() {
    let arena = valley_of_doors();
    let (closed, mut open) = (arena.level.solids(OpenDoors::default()), OpenDoors::default());
    arena.level.doors().for_each(|(id, _)| open.toggle(id));

    for [from, to] in trips_across(&arena) {
        let path = |solids| arena.mesh.route_between(&mut Search::default(), from, to, solids);
        let (points, is_complete) = path(closed);

        assert!(is_complete && points.windows(2).all(|leg| !closed.bars(leg[0].xz(), leg[1].xz())));
        assert_eq!(path(arena.level.solids(open)).0.len(), 2);
    }
}

#[test]
fn a_walker_gets_round_a_closed_door_that_stands_free() {
    let arena = valley_of_doors();
    let trips = trips_across(&arena);

    assert!(trips.len() > 50);
    assert_eq!(walk_trips(&mut Game::new(arena, Options::default()), &trips, 8.0), []);
}
