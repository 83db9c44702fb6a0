use crate::game::*;

#[test]
fn health_is_fractional_and_a_character_dies_once() {
    let mut game = Game::flat();
    let monster = game.spawn("swordsman", Vec3::ZERO);

    game.simulation.damage(monster, 0.25, None);
    assert_eq!(game.report(monster).health, 19.75);
    (0..3).for_each(|_| game.simulation.damage(monster, 50.0, None));
    game.tick();

    assert_eq!(game.report(monster).health, 0.0);
    assert_eq!(
        game.events.iter().filter(|(_, event)| matches!(event, Event::Death { .. })).count(),
        1
    );
}

#[test]
fn armor_absorbs_two_thirds_while_it_lasts() {
    let mut game = Game::flat();
    let player = game.spawn("player", Vec3::ZERO);

    game.simulation.damage(player, 30.0, None);
    assert_near(game.report(player).health, 90.0, 1e-3);
    assert_near(game.report(player).armor, 80.0, 1e-3);

    game.simulation.damage(player, 150.0, None);
    assert_near(game.report(player).health, 20.0, 1e-3);
    assert_eq!(game.report(player).armor, 0.0);
}

#[test]
fn a_long_fall_hurts_in_proportion_to_the_landing_speed() {
    for (height, damage) in [(3.0, 0.0), (9.0, 48.0), (12.25, 72.0)] {
        let mut game = Game::flat();
        let player = game.spawn("player", Vec3::Y * height);

        game.run_for(2.0);

        assert_near(100.0 - game.report(player).health, damage, 2.5);
        assert_eq!(game.report(player).armor, 100.0);
    }
}

#[test]
fn a_hit_knocks_its_victim_away_by_its_damage_and_the_push_halves_each_tick() {
    for (kind, attacker) in [("player", "dummy"), ("swordsman", "swordsman")] {
        let steps = |damage: f32| {
            let mut game = Game::flat();
            let (victim, attacker) =
                (game.spawn(kind, Vec3::ZERO), game.spawn(attacker, Vec3::X * -5.0));
            game.simulation.damage(victim, damage, Some(attacker));
            game.watch(0.05, |game| game.position(victim).x)
        };
        let (light, heavy) = (steps(5.0), steps(10.0));

        assert!(light[0] > 0.0);
        assert_near(light[1] - light[0], light[0] / 2.0, 1e-5);
        assert_near(light[2] - light[1], light[0] / 4.0, 1e-5);
        assert_near(heavy[2], light[2] * 2.0, 1e-5);
    }
}

#[test]
fn a_dummy_is_not_knocked_back() {
    let mut game = Game::flat();
    let (dummy, player) = (game.spawn("dummy", Vec3::ZERO), game.spawn("player", Vec3::X * 5.0));

    game.simulation.damage(dummy, 500.0, Some(player));
    game.run_for(1.0);

    assert_eq!((game.position(dummy), game.report(dummy).health), (Vec3::ZERO, 500.0));
}

#[test]
fn a_killer_gains_the_experience_of_its_victim() {
    let mut game = Game::flat();
    let (player, brute) = (game.spawn("player", Vec3::ZERO), game.spawn("brute", Vec3::X * 50.0));

    game.simulation.damage(brute, 1000.0, Some(player));

    let score = game.report(player).score.unwrap();
    assert_eq!((score.kills, score.experience), (1, 5));
}

#[test]
fn a_dead_player_can_do_nothing_and_respawns_whole() {
    let mut game = Game::flat();
    let player = game.join(Vec3::X * 50.0);
    game.simulation.damage(player, 1000.0, None);
    game.walk(player, Vec2::X, Buttons::FIRE);

    game.run_for(4.9);
    assert_eq!(game.position(player), Vec3::X * 50.0);
    assert_eq!(game.report(player).score.unwrap().shots, 0);

    game.run_for(0.2);
    assert_eq!((game.report(player).health, game.report(player).armor), (100.0, 100.0));
    assert!(game.position(player).length() < 11.0);
}

#[test]
fn walking_off_the_level_kills() {
    let mut game = Game::flat();
    let player = game.join(Vec3::X * 99.0);
    game.walk(player, Vec2::X, Buttons::NONE);

    game.run_for(4.0);

    assert_eq!(game.report(player).score.unwrap().deaths, 1);
}

#[test]
fn a_corpse_goes_and_its_id_is_not_mistaken_for_the_next() {
    let mut game = Game::flat();
    let first = game.spawn("swordsman", Vec3::ZERO);
    game.simulation.damage(first, 20.0, None);
    game.run_for(3.1);

    let second = game.spawn("swordsman", Vec3::ZERO);
    game.simulation.damage(first, 5.0, None);

    assert_eq!(game.simulation.report(first), None);
    assert_eq!(game.report(second).health, 20.0);
}
