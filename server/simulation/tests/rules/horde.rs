use crate::game::*;

fn valley(horde: u32, seed: u64) -> Game {
    Game::new(VALLEY.clone(), Options { horde, seed, spreads_players: true, ..Options::default() })
}

#[test]
fn wild_monsters_roam_and_keep_their_feet_on_the_ground() {
    let mut game = valley(500, 1);
    let before = game.simulation.reports();

    game.run_for(20.0);

    let roamers = before.iter().filter(|it| it.position.distance(game.position(it.id)) > 2.0);
    assert!(roamers.count() > 475);
    for report in game.simulation.reports() {
        let drop =
            VALLEY.level.geometry.cast_ray(report.position + Vec3::Y * 1.5, Vec3::NEG_Y, 9.0);
        assert_near(drop.unwrap(), 1.5, 0.51);
    }
}

#[test]
fn the_horde_is_kept_at_its_number() {
    let mut game = valley(100, 2);
    for report in &game.simulation.reports()[..40] {
        game.simulation.damage(report.id, 1000.0, None);
    }
    assert_eq!(game.simulation.monster_count(), 60);

    game.tick();

    assert_eq!(game.simulation.monster_count(), 100);
}

#[test]
fn players_start_at_the_spawn_clear_of_monsters_unless_they_are_spread() {
    let mut game = Game::new(VALLEY.clone(), Options { horde: 1500, ..Options::default() });
    let player = game.simulation.add_player().unwrap();
    let start = game.position(player);
    assert!(start.xz().length() < 13.0);
    assert!(
        game.simulation
            .reports()
            .iter()
            .all(|it| it.id == player || it.position.distance(start) > 20.0)
    );

    let mut game = valley(0, 3);
    let players: Vec<_> = (0..20).map(|_| game.simulation.add_player().unwrap()).collect();
    assert!(players.iter().filter(|it| game.position(**it).length() > 60.0).count() > 15);
}

#[test]
fn one_seed_gives_one_match() {
    let play = |seed| {
        let mut game = valley(2000, seed);
        for _ in 0..20 {
            game.simulation.add_player().unwrap();
        }
        game.run_for(4.0);
        (game.simulation.reports(), game.events)
    };
    let first = play(4);

    assert!(!first.1.is_empty());
    assert!(first == play(4) && first != play(5));
}

#[test]
fn nobody_is_spawned_inside_the_ground_or_a_building() {
    let mut game = valley(0, 7);
    for (x, z) in
        (0..12).flat_map(|x| (0..12).map(move |z| (x as f32 * 2.0, z as f32 * 2.0 - 66.0)))
    {
        for kind in ["player", "swordsman"] {
            let actor = game.spawn(kind, vec3(x, 0.0, z));
            game.run_for(0.5);
            let feet = game.position(actor);
            assert!(!VALLEY.level.geometry.buries(feet + Vec3::Y * 0.6), "{kind} at {feet}");
            game.simulation.remove(actor);
        }
    }
}

#[test]
fn a_slinger_whose_throw_is_screened_comes_round() {
    let mut game = Game::among(&[block(vec3(-2.0, 0.0, -5.0), vec3(2.0, 6.0, -4.0))]);
    game.spawn("slinger", Vec3::ZERO);
    let dummy = game.spawn("dummy", Vec3::Z * -9.0);

    game.run_for(8.0);

    assert!(!game.wounds(dummy).is_empty());
}
