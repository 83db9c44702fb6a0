use std::collections::BTreeSet;

use ravelin_shared::hull::Hull;

use crate::game::*;
use crate::minds::*;

fn seeded(seed: u64) -> Game {
    static FLAT: std::sync::LazyLock<std::sync::Arc<ravelin_simulation::Arena>> =
        std::sync::LazyLock::new(|| Game::flat().simulation.arena().clone());
    Game::new(FLAT.clone(), Options { seed, ..Options::default() })
}

/// Abreast at `z`, facing the origin's side of that.
fn line(game: &mut Game, kind: &str, count: usize, z: f32) -> Vec<ActorId> {
    let places = (0..count).map(|nth| vec3(nth as f32 * 2.0 - count as f32, 0.0, z));
    places.map(|feet| game.spawn_facing(kind, feet, feet.with_z(-z))).collect()
}

fn guns_of(game: &Game, squad: &[ActorId]) -> Vec<usize> {
    let living = squad.iter().filter(|it| game.is_alive(**it));
    let mut guns: Vec<usize> = living.map(|it| game.report(*it).kit.loaded_guns()).collect();
    guns.sort_unstable();
    guns
}

#[test]
fn the_four_examples_of_sharing_hold_for_both_sides() {
    let examples: [(usize, &[usize]); 4] =
        [(10, &[2; 5]), (10, &[1; 10]), (6, &[1, 1, 1, 1, 2]), (1, &[0, 0, 0, 0, 1])];
    for (kind, radius) in [("raider", 0.0), ("raider", 12.0), ("ranger", 12.0)] {
        for (guns, shares) in examples {
            let mut game = seeded(1);
            let squad = line(&mut game, kind, shares.len(), 10.0);
            game.drop_rifles(guns, Vec3::ZERO, radius);

            game.run_for(20.0);

            assert_eq!(guns_of(&game, &squad), shares, "{kind}, {guns} guns within {radius} m");
        }
    }
}

#[test]
fn sharing_is_fair_for_any_numbers_with_deaths_and_newcomers_along_the_way() {
    for seed in 0..40 {
        let (mut game, mut random) = (seeded(seed), fastrand::Rng::with_seed(seed));
        let (mut squad, mut guns) =
            (line(&mut game, "raider", random.usize(1..=12), 4.0), random.usize(..=26));
        game.drop_rifles(guns, Vec3::ZERO, random.f32() * 12.0);
        for tick in 0..1800 {
            match random.u8(..200) {
                _ if tick > 600 => {}
                0 => game.simulation.damage(*random.choice(&squad).unwrap(), 1e3, None),
                1 => squad.push(game.spawn("raider", Vec3::X * random.f32() * 8.0)),
                2 => {
                    game.drop_rifles(1, Vec3::ZERO, 10.0);
                    guns += 1;
                }
                _ => {}
            }
            let held =
                |game: &Game| Vec::from_iter(squad.iter().map(|it| guns_of(game, &[*it]).pop()));
            let before = held(&game);
            game.tick();
            let after = held(&game);
            let took_second = before.iter().zip(&after).any(|it| it == (&Some(1), &Some(2)));
            assert!(
                !(took_second && after.contains(&Some(0))),
                "seed {seed}: {before:?} to {after:?}"
            );
        }
        let shares = guns_of(&game, &squad);
        assert_eq!(shares.iter().sum::<usize>(), guns.min(2 * shares.len()), "seed {seed}");
    }
}

#[test]
fn an_army_that_plans_less_often_still_arms_itself_fairly() {
    let mut game = seeded(1);
    let army = Vec::from_iter(
        (0..6).flat_map(|rank| line(&mut game, "raider", 20, 6.0 + rank as f32 * 2.0)),
    );
    game.drop_rifles(army.len(), Vec3::ZERO, 14.0);

    game.run_until(30.0, |game| guns_of(game, &army) == [1; 120]);
}

#[test]
fn each_takes_the_gun_that_is_the_shorter_walk() {
    let mut game = Game::among(&[wall(-1.0, 3.0, 1.0)]);
    let (nearer, sooner) =
        (game.spawn("raider", Vec3::ZERO), game.spawn("raider", vec3(6.0, 0.0, -12.0)));
    game.drop_rifles(1, Vec3::Z * -3.5, 0.0);

    game.run_for(6.0);

    assert_eq!([nearer, sooner].map(|it| guns_of(&game, &[it])[0]), [0, 1]);
    assert!(game.position(nearer).length() < 0.1);
}

#[test]
fn a_gun_over_thirty_metres_off_or_out_of_reach_is_left() {
    let mut game = Game::among(&[block(vec3(2.0, 0.0, 2.0), vec3(8.0, 3.0, 8.0))]);
    let raider = game.spawn("raider", Vec3::X * -10.0);
    game.drop_rifles(1, Vec3::X * 22.0, 0.0);
    game.drop_rifles(1, vec3(5.0, 3.0, 5.0), 0.0);

    game.run_for(10.0);

    assert_eq!(guns_of(&game, &[raider]), [0]);
    assert!(game.position(raider).distance(Vec3::X * -10.0) < 1.0);
}

#[test]
fn one_whose_gun_runs_dry_puts_it_down_and_fetches_another() {
    let mut game = Game::edited(
        "items/rifle.ron",
        "magazine: 40,\n        magazines: 6",
        "magazine: 3, magazines: 0",
    );
    let (raider, dummy) = (game.spawn("raider", Vec3::ZERO), game.spawn("dummy", Vec3::Z * -4.0));
    game.drop_rifles(3, Vec3::Z * 3.0, 1.0);

    game.run_for(30.0);

    assert_eq!(game.wounds(dummy).iter().filter(|(_, amount)| *amount == 8.0).count(), 9);
    assert_eq!(game.report(raider).kit.guns().count(), 0);
}

#[test]
fn the_two_sides_race_for_the_same_gun() {
    let mut game = Game::flat();
    let rivals = [game.spawn("raider", Vec3::X * 20.0), game.spawn("ranger", Vec3::X * -25.0)];
    game.drop_rifles(1, Vec3::ZERO, 0.0);

    game.run_for(1.0);
    assert!(rivals.iter().all(|it| game.mark(*it, Spot::Gun).is_some()));
    game.run_for(2.5);

    assert_eq!(rivals.map(|it| guns_of(&game, &[it])[0]), [1, 0]);
}

#[test]
fn pairs_are_mutual_and_are_made_again_when_one_dies() {
    let mut game = Game::flat();
    let (raiders, rangers) =
        (line(&mut game, "raider", 3, 80.0), line(&mut game, "ranger", 3, -80.0));
    let partners = |game: &Game| {
        Vec::from_iter(raiders.iter().map(|it| game.whom(*it, Spot::Partner).unwrap()))
    };
    game.run_for(0.3);
    assert_eq!(BTreeSet::from_iter(partners(&game)), BTreeSet::from_iter(rangers.clone()));
    for (raider, ranger) in raiders.iter().zip(partners(&game)) {
        assert_eq!(game.whom(ranger, Spot::Partner), Some(*raider));
    }

    game.simulation.damage(rangers[0], 1e3, None);
    game.run_for(0.3);

    assert_eq!(BTreeSet::from_iter(partners(&game)), BTreeSet::from([rangers[1], rangers[2]]));
}

#[test]
fn it_attacks_its_partner_first_and_otherwise_the_nearest_enemy_in_front() {
    for has_partner in [true, false] {
        let mut game = Game::flat();
        let raider = game.spawn("raider", Vec3::ZERO);
        game.arm(raider);
        let dummies = [vec3(0.0, 0.0, 3.0), vec3(4.0, 0.0, -6.0), vec3(-5.0, 0.0, -10.0)];
        let dummies = dummies.map(|feet| game.spawn("dummy", feet));
        let partner = has_partner.then(|| game.spawn("ranger", Vec3::Z * -20.0));

        game.run_until(3.0, |game| !game.victims_of(raider).is_empty());

        assert_eq!(game.victims_of(raider)[0], partner.unwrap_or(dummies[1]));
    }
}

#[test]
fn five_against_five_arm_themselves_and_fight_to_a_finish_and_each_side_wins_some() {
    let mut wins = [0; 2];
    for seed in 0..50 {
        let mut game = seeded(seed);
        let sides = [line(&mut game, "ranger", 5, 22.0), line(&mut game, "raider", 5, -22.0)];
        game.drop_rifles(10, Vec3::ZERO, 18.0);
        let is_beaten = |game: &Game, side: &Vec<ActorId>| guns_of(game, side).is_empty();

        game.run_until(120.0, |game| sides.iter().any(|side| is_beaten(game, side)));

        let has_armed = |who: &ActorId| {
            game.events
                .iter()
                .any(|(_, it)| matches!(it, Event::Pickup { who: taker, .. } if taker == who))
        };
        assert!(sides.iter().all(|side| side.iter().any(has_armed)), "seed {seed}");
        wins[usize::from(is_beaten(&game, &sides[0]))] += 1;
    }
    assert!(wins.iter().all(|wins| *wins >= 12), "{wins:?}");
}

#[test]
fn with_no_guns_they_fight_with_their_hands() {
    let mut game = Game::flat();
    let sides = [line(&mut game, "ranger", 2, 10.0), line(&mut game, "raider", 2, -10.0)];

    game.run_until(60.0, |game| sides.iter().any(|side| guns_of(game, side).is_empty()));
}

#[test]
fn a_squad_spreads_out_to_fight() {
    let mut game = Game::edited("characters/dummy.ron", "1000.0", "100000.0");
    game.spawn("dummy", Vec3::Z * -15.0);
    let squad: Vec<_> = (0..5).map(|nth| game.spawn("raider", Vec3::Z * nth as f32)).collect();
    squad.iter().for_each(|it| game.arm(*it));

    game.run_for(8.0);

    for (index, a) in squad.iter().enumerate() {
        assert!(squad[..index].iter().all(|b| game.position(*a).distance(game.position(*b)) > 2.5));
        assert!(!game.victims_of(*a).is_empty());
    }
}

#[test]
fn the_cover_that_it_takes_really_blocks_the_shot_and_it_comes_out_to_fire() {
    // The first is nearer, and too low to hide anyone.
    let walls = [(-3.0, 0.8), (5.0, 1.4)]
        .map(|(x, height)| block(vec3(x, 0.0, -1.0), vec3(x + 3.0, height, 0.0)));
    let mut game = Game::edited_among(&walls, "characters/dummy.ron", "1000.0", "100000.0");
    let (raider, dummy) =
        (game.spawn("raider", Vec3::Z * 3.0), game.spawn("dummy", Vec3::Z * -18.0));
    game.arm(raider);

    game.run_until(4.0, |game| game.simulation.own(raider).unwrap().motion.crouched);

    let content = game.simulation.arena().content.clone();
    let body = Hull::of(&content[game.report(raider).kind], game.position(raider), true);
    let eyes = game.position(dummy) + Vec3::Y * 1.62;
    for (x, y) in (-4..=4).flat_map(|x| (0..=12).map(move |y| (x as f32 / 10.0, y as f32 / 10.0))) {
        assert!(!game.simulation.solids().is_clear(eyes, body.feet + vec3(x, y, 0.0)));
    }
    let wounds = game.wounds(dummy).len();
    game.run_until(5.0, |game| game.wounds(dummy).len() > wounds);
}

#[test]
fn a_hide_spot_is_tried_for_cover() {
    let mut game =
        Game::edited("levels/flat.ron", "spawn_radius", "hide_spots: [(3, 0, 4)], spawn_radius");
    let raider = game.spawn("raider", Vec3::ZERO);
    game.spawn("dummy", Vec3::Z * -15.0);
    game.arm(raider);

    game.tick();

    // It stands in the open, so it is no cover from here.
    let (_, scores) = game.simulation.thoughts(raider).unwrap().query.unwrap();
    assert_eq!(scores.len(), 1);
    assert!(
        scores[0].mark.hull.feet == vec3(3.0, 0.0, 4.0)
            && matches!(scores[0].verdict, Verdict::Dropped(_))
    );
}

#[test]
fn what_one_has_seen_its_squad_knows_and_another_squad_does_not() {
    let mut game = Game::flat();
    let (scout, dummy) = (game.spawn("raider", Vec3::ZERO), game.spawn("dummy", Vec3::Z * -30.0));
    let [comrade, stranger] = [20.0, 70.0].map(|z| game.spawn_facing("raider", Vec3::Z * z, FAR));

    game.run_for(0.5);

    assert_eq!(
        (game.whom(scout, Spot::Enemy), game.whom(comrade, Spot::Enemy)),
        (Some(dummy), None)
    );
    assert_eq!(game.mark(comrade, Spot::LastSeen).unwrap().hull.feet, game.position(dummy));
    assert_eq!(game.mark(stranger, Spot::LastSeen), None);
}

#[test]
fn nobody_fires_through_a_comrade() {
    for kind in ["raider", "sentry"] {
        let mut game = Game::with_friendly_fire();
        let dummy = game.spawn("dummy", Vec3::Z * -8.0);
        let file: Vec<_> = (0..6).map(|nth| game.spawn(kind, Vec3::Z * 1.5 * nth as f32)).collect();
        file.iter().for_each(|it| game.arm(*it));

        game.run_until(30.0, |game| !game.is_alive(dummy));

        assert!(file.iter().all(|it| game.wounds(*it).is_empty()), "{kind}");
        assert!(file.iter().filter(|it| !game.victims_of(**it).is_empty()).count() >= 5, "{kind}");
    }
}

#[test]
fn a_ranger_follows_a_player_and_goes_for_what_attacks_it() {
    let mut game = Game::flat();
    let (ranger, player) = (game.spawn("ranger", Vec3::Z * 30.0), game.join(Vec3::ZERO));
    game.arm(ranger);
    game.walk(player, Vec2::X, Buttons::NONE);
    game.run_for(15.0);
    game.hold(player, Command::default());
    game.run_for(3.0);
    assert!(game.position(ranger).distance(game.position(player)) < 8.0);

    let behind = game.position(ranger) + game.report(ranger).yaw.rotation() * Vec3::Z * 5.0;
    let monster = game.spawn("swordsman", behind);

    game.run_until(4.0, |game| !game.is_alive(monster));
}

#[test]
fn those_who_are_armed_step_off_the_pile() {
    for seed in 0..10 {
        let mut game = seeded(seed);
        let squad = line(&mut game, "raider", 16, 10.0);
        game.drop_rifles(16, Vec3::ZERO, 1.0);

        game.run_until(15.0, |game| guns_of(game, &squad) == [1; 16]);
    }
}

#[test]
fn a_brawler_catches_and_strikes_one_who_walks_away() {
    let mut game = Game::flat();
    let player = game.join(Vec3::Z * -3.0);
    game.walk(player, Vec2::NEG_Y * 0.7, Buttons::NONE);
    game.spawn("raider", Vec3::ZERO);

    game.run_for(6.0);

    assert!(game.wounds(player).len() >= 3, "{:?}", game.wounds(player));
}

#[test]
fn a_ranger_finishes_an_errand_nearby_and_comes_all_the_way_back_from_afar() {
    let mut game = Game::flat();
    let (player, ranger) = (game.spawn("player", Vec3::ZERO), game.spawn("ranger", Vec3::Z * -5.0));
    let slinger = game.spawn("slinger", Vec3::Z * -39.0);
    game.run_until(20.0, |game| !game.is_alive(slinger));

    game.teleport(ranger, Vec3::X * 70.0);
    game.drop_rifles(2, Vec3::X * 75.0, 1.0);

    game.run_until(14.0, |game| game.position(ranger).distance(game.position(player)) < 13.0);
}

#[test]
fn it_brings_out_the_gun_that_suits_the_distance() {
    for (z, gun) in [(-20.0, "rifle"), (-6.0, "shotgun")] {
        let mut game = Game::flat();
        let raider = game.spawn("raider", Vec3::ZERO);
        ["shotgun", "rifle"].iter().for_each(|gun| game.give(raider, gun));
        game.spawn("dummy", Vec3::Z * z);

        game.run_for(1.0);

        assert_eq!(game.report(raider).kit.selected(), Some(game.item(gun)));
    }
}
