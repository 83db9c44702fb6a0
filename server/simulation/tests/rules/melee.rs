use ravelin_shared::content::BladePose;

use crate::game::*;

/// A monster at the origin, and a dummy just in its range ahead.
fn duel(mut game: Game, kind: &str) -> (Game, ActorId, ActorId) {
    let (monster, dummy) = (game.spawn(kind, Vec3::ZERO), game.spawn("dummy", Vec3::Z * -1.39));
    (game, monster, dummy)
}

#[test]
fn a_sword_hurts_once_between_its_swing_and_rest_events_with_both_damages() {
    let (mut game, _, dummy) = duel(Game::flat(), "swordsman");

    game.run_for(1.4);

    let [(time, amount)] = game.wounds(dummy)[..] else { panic!("{:?}", game.events) };
    assert!((0.45..=0.68).contains(&(time - TICK_SECONDS)), "{time}");
    assert_eq!(amount, 2.0);
    assert_eq!(game.position(dummy), Vec3::Z * -1.39);
}

#[test]
fn a_blade_is_harmless_outside_its_events() {
    let early =
        Game::edited("bodies/fiend.ron", "Swing: 0.45, Rest: 0.68", "Swing: 0.0, Rest: 0.2");
    let (mut game, _, dummy) = duel(early, "swordsman");

    game.run_for(1.4);

    assert_eq!(game.wounds(dummy), []);
}

#[test]
fn a_blade_hurts_all_that_it_passes_through_and_nothing_else() {
    let (mut game, _, ahead) = duel(Game::flat(), "swordsman");
    game.teleport(ahead, Vec3::Z * -1.0);
    let others = [Vec3::Z * -1.9, Vec3::Z * -2.8, vec3(-0.9, 0.0, -1.0), Vec3::Z * 1.3];
    let [further, beyond, beside, behind] = others.map(|feet| game.spawn("dummy", feet));

    game.run_for(1.4);

    assert_eq!(
        [ahead, further, beyond, beside, behind].map(|it| game.wounds(it).len()),
        [1, 1, 0, 0, 0]
    );
}

#[test]
fn a_player_who_steps_back_during_the_wind_up_is_missed() {
    let mut game = Game::flat();
    let (monster, player) = (game.spawn("swordsman", Vec3::ZERO), game.join(Vec3::Z * -1.3));
    game.run_for(0.05);
    assert_eq!(game.report(monster).action.unwrap().act, Act::Swing);

    game.walk(player, Vec2::NEG_Y, Buttons::NONE);
    game.run_for(1.0);

    assert_eq!(game.wounds(player), []);
}

#[test]
fn a_blade_that_moves_metres_in_a_tick_still_hits() {
    let mut game =
        Game::edited("characters/swordsman.ron", "ai: (", "scale: 8.0, ai: (attack_range: 12.0, ");
    let content = game.simulation.arena().content.clone();
    let poses =
        &content[content.character_named("swordsman").unwrap()].blade.as_ref().unwrap().poses;
    let ticks = poses.chunk_by(|a, b| a.age == b.age);
    let travel = |tick: &[BladePose]| tick[0].centre.distance(tick[tick.len() - 1].centre);
    let fastest = ticks.max_by(|a, b| travel(a).total_cmp(&travel(b))).unwrap();
    assert!(travel(fastest) > 2.0);
    // The victim is in mid-air, where the blade is halfway through that tick, and only then.
    let (feet, age) = (fastest[fastest.len() / 2].centre - Vec3::Y * 0.9, fastest[0].age);

    game.spawn("swordsman", Vec3::ZERO);
    let dummy = game.spawn("dummy", Vec3::Z * -5.0);
    game.run_for(age.seconds());
    game.teleport(dummy, feet);
    game.tick();

    assert_eq!(game.wounds(dummy).first().map(|(_, amount)| *amount), Some(2.0));
}

#[test]
fn a_blade_passes_through_allies_unless_friendly_fire_is_on_and_never_hurts_its_holder() {
    for (game, is_hurt) in [(Game::flat(), false), (Game::with_friendly_fire(), true)] {
        let (mut game, monster, dummy) = duel(game, "swordsman");
        game.teleport(dummy, Vec3::Z * -1.0);
        let ally = game.spawn("slinger", Vec3::Z * -1.9);

        game.run_for(1.0);

        assert_eq!(!game.wounds(ally).is_empty(), is_hurt);
        assert_eq!(game.wounds(monster), []);
    }
}

#[test]
fn a_monster_with_no_weapon_strikes_with_its_hand() {
    let (mut game, monster, dummy) = duel(Game::flat(), "stalker");

    assert_eq!(game.acts_over(0.9, monster), [(Act::Strike, TICK_SECONDS)]);
    assert_eq!(game.wounds(dummy).first().map(|(_, amount)| *amount), Some(12.0));
}

#[test]
fn a_monster_that_dies_in_its_wind_up_hurts_nobody() {
    let (mut game, monster, dummy) = duel(Game::flat(), "swordsman");
    game.run_for(0.3);

    game.simulation.damage(monster, 20.0, None);
    game.run_for(1.0);

    assert_eq!(game.wounds(dummy), []);
}
