use ravelin_shared::level::Level;

use super::hunt::*;
use crate::game::*;

fn valley(speed: f32) -> Game {
    let arena = hunting_ground(speed, |content| Level::from_content(content, "valley").unwrap());
    Game::new(arena, Options::default())
}

/// The two ends of a trip across the whole valley.
fn crossing(game: &Game) -> [Vec3; 2] {
    let trips = random_trips(game.simulation.arena(), 200, 1).into_iter();
    trips.max_by_key(|[from, to]| from.distance(*to) as u32).unwrap()
}

#[test]
fn random_trips_across_the_valley_are_walked_to_the_end() {
    let mut game = valley(7.0);
    let trips = random_trips(game.simulation.arena(), 200, 2);

    assert_eq!(walk_trips(&mut game, &trips, 150.0), []);
}

#[test]
fn a_maze_is_walked_at_any_speed() {
    let baffle = |nth: i32| {
        let (x, z) = (if nth % 2 == 0 { -30.0 } else { -27.5 }, nth as f32 * -2.5);
        block(vec3(x, 0.0, z - 0.2), vec3(x + 57.5, 3.0, z))
    };
    let maze: Vec<_> = (1..7).map(baffle).collect();
    for speed in [2.0, 4.5, 7.0] {
        let mut game = hunters_among(&maze, &format!("speed: {speed:?},"));

        assert_eq!(walk_trips(&mut game, &[[Vec3::ZERO, Vec3::Z * -18.0]], 370.0 / speed), []);
    }
}

#[test]
fn a_walker_goes_round_by_the_ramp_to_a_goal_just_overhead() {
    let deck = block(vec3(-8.0, 2.3, -20.0), vec3(8.0, 2.45, -10.0));
    let mut game = hunters_among(&[ramp(0.0, 13.8), deck], "speed: 5.0,");

    let trip = [vec3(0.0, 0.0, -18.0), vec3(0.0, 2.45, -16.0)];

    assert_eq!(walk_trips(&mut game, &[trip], 15.0), []);
}

#[test]
fn a_path_is_not_searched_again_while_it_holds() {
    let mut game = valley(4.0);
    let trip = crossing(&game);
    walk_trips(&mut game, &[trip], 2.0);
    let work = game.simulation.search_work();

    game.run_for(60.0);

    // A walker that cuts a corner too fine may ask for a few steps round it.
    assert!(game.simulation.search_work() - work < 100);
}

#[test]
fn a_lane_of_walkers_shares_one_long_search() {
    let work_for = |count| {
        let mut game = valley(4.0);
        let [from, to] = crossing(&game);
        let quarry = game.spawn("dummy", to);
        for nth in 0..count {
            let hunter = game.spawn(
                "swordsman",
                from + vec3((nth % 18) as f32, 0.0, (nth / 18) as f32) * -from.signum(),
            );
            set_on(&mut game, hunter, quarry);
        }
        game.run_for(3.0);
        game.simulation.search_work()
    };

    assert!(work_for(300) < 20 * work_for(1));
}

#[test]
fn many_long_searches_keep_to_the_budget_and_hold_up_no_short_one() {
    let mut game = valley(7.0);
    let trips = random_trips(game.simulation.arena(), 400, 3);
    walk_trips(&mut game, &trips, 0.5);

    let work = game.watch(0.5, |game| game.simulation.search_work());
    assert!(work.windows(2).all(|it| (2000..4000).contains(&(it[1] - it[0]))));

    let round_the_vault = [vec3(28.0, 0.0, -7.0), vec3(28.0, 0.0, -21.0)];
    assert_eq!(walk_trips(&mut game, &[round_the_vault], 3.5), []);
}
