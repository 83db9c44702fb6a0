use ravelin_shared::angle::Yaw;

use crate::game::*;

#[test]
fn a_placed_monster_stands_while_no_enemy_is_in_its_sphere() {
    let tower = block(vec3(-1.0, 0.0, -11.0), vec3(1.0, 12.0, -9.0));
    let mut game = Game::among(&[tower]);
    game.spawn("dummy", Vec3::X * 15.2);
    game.spawn("dummy", vec3(0.0, 12.0, -10.0));
    game.spawn("swordsman", Vec3::X * -3.0);
    let monster = game.spawn("swordsman", Vec3::ZERO);

    assert_eq!(game.acts_over(3.0, monster), []);
    assert_eq!(game.position(monster), Vec3::ZERO);
}

#[test]
fn a_monster_turns_to_an_enemy_behind_it_and_closes_in_at_its_speed() {
    let mut game = Game::flat();
    game.spawn("dummy", Vec3::Z * 14.8);
    let monster = game.spawn("swordsman", Vec3::ZERO);

    game.run_for(3.0);
    assert_near(game.position(monster).z, 6.0, 0.05);
    assert_eq!(game.report(monster).yaw, Yaw::towards(Vec2::Y));

    game.run_for(7.0);
    assert_near(14.8 - game.position(monster).z - 0.8, 0.58, 0.03);
}

#[test]
fn a_monster_taunts_once_on_first_sight() {
    let mut game = Game::flat();
    let (dummy, monster) =
        (game.spawn("dummy", Vec3::X * 14.0), game.spawn("swordsman", Vec3::ZERO));

    assert_eq!(game.acts_over(2.0, monster), [(Act::Taunt, TICK_SECONDS)]);
    game.teleport(dummy, Vec3::X * 60.0);
    game.run_for(1.0);
    game.teleport(dummy, Vec3::X * 14.0);
    assert_eq!(game.acts_over(2.0, monster), []);
}

#[test]
fn a_monster_stops_when_its_enemy_has_gone() {
    let mut game = Game::flat();
    let (dummy, monster) =
        (game.spawn("dummy", Vec3::X * 14.0), game.spawn("swordsman", Vec3::ZERO));
    game.run_for(1.0);

    game.teleport(dummy, Vec3::X * 60.0);
    game.run_for(3.0);

    assert_near(game.position(monster).x, 2.1, 0.15);
}

#[test]
fn being_hurt_from_afar_provokes_a_monster() {
    let mut game = Game::flat();
    let (player, monster) =
        (game.spawn("player", Vec3::X * 40.0), game.spawn("swordsman", Vec3::ZERO));

    game.simulation.damage(monster, 1.0, Some(player));
    game.run_for(22.0);

    assert!(!game.wounds(player).is_empty());
}

#[test]
fn a_rested_monster_attacks_at_once_and_then_once_per_timeout() {
    let mut game = Game::flat();
    game.spawn("dummy", Vec3::X * 1.3);
    let monster = game.spawn("swordsman", Vec3::ZERO);

    let swings = game.acts_over(4.0, monster);

    assert_eq!(swings, [1.0, 91.0, 181.0].map(|tick| (Act::Swing, tick * TICK_SECONDS)));
}

#[test]
fn stepping_out_and_back_in_does_not_shorten_the_timeout() {
    let mut game = Game::flat();
    let (dummy, monster) =
        (game.spawn("dummy", Vec3::X * 1.3), game.spawn("swordsman", Vec3::ZERO));
    game.run_for(0.8);
    game.teleport(dummy, Vec3::X * 60.0);
    game.run_for(0.3);

    game.teleport(dummy, Vec3::X * 1.3);

    assert_eq!(game.acts_over(1.0, monster), [(Act::Swing, 91.0 * TICK_SECONDS)]);
}

#[test]
fn a_monster_finds_its_way_round_a_wall() {
    let mut game = Game::among(&[wall(-2.0, 3.0, 1.0)]);
    let (dummy, monster) =
        (game.spawn("dummy", Vec3::Z * -6.0), game.spawn("swordsman", Vec3::ZERO));

    let way = game.watch(12.0, |game| game.position(monster));

    assert!(way.iter().all(|at| at.x.abs() > 8.0 || !(-3.2..-1.8).contains(&at.z)));
    assert!(!game.wounds(dummy).is_empty());
}

#[test]
fn a_monster_takes_the_stairs_to_an_enemy_above() {
    let mut solids = vec![block(vec3(-3.0, 0.0, -9.0), vec3(3.0, 3.0, -3.0))];
    let stair =
        |step: f32| block(vec3(3.0, 0.0, -8.0), vec3(3.0 + 0.5 * (10.0 - step), 0.3 * step, -4.0));
    solids.extend((1..10).map(|step| stair(step as f32)));
    let mut game = Game::among(&solids);
    let (dummy, monster) =
        (game.spawn("dummy", vec3(0.0, 3.0, -6.0)), game.spawn("stalker", Vec3::ZERO));

    game.run_for(6.0);

    assert_near(game.position(monster).y, 3.0, 1e-3);
    assert!(!game.wounds(dummy).is_empty());
}
