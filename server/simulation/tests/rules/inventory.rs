use crate::game::*;

#[test]
fn a_player_starts_with_health_armor_melee_and_the_rifle_in_hand() {
    let mut game = Game::flat();
    let player = game.spawn("player", Vec3::ZERO);

    assert_eq!((game.report(player).health, game.report(player).armor), (100.0, 100.0));
    assert_eq!(game.carried(player), ["melee", "rifle"]);
    assert_eq!(game.selected(player), "rifle");
}

#[test]
fn selecting_what_you_lack_fails_and_changes_nothing() {
    let mut game = Game::flat();
    let player = game.join(Vec3::ZERO);
    let kit = game.report(player).kit;

    for item in [game.item("shotgun"), game.item("nitro"), ItemId(999)] {
        game.press(player, Command { select: Some(item), ..Command::default() });
    }

    assert_eq!(game.report(player).kit, kit);
    assert_eq!(
        game.events.iter().filter(|(_, event)| matches!(event, Event::Refused { .. })).count(),
        2
    );
}

#[test]
fn selecting_a_weapon_stows_the_one_in_hand_where_others_can_see_it() {
    let mut game = Game::flat();
    let player = game.join(Vec3::ZERO);
    ["shotgun", "lift_belt", "nitro"].into_iter().for_each(|item| game.give(player, item));
    assert_eq!(game.shown(player), ["rifle on grip", "lift_belt on belt", "shotgun on back"]);

    game.select(player, "shotgun");
    assert_eq!(game.shown(player), ["shotgun on grip", "lift_belt on belt", "rifle on back"]);

    game.select(player, "melee");
    assert_eq!(game.shown(player), ["melee on right_hand", "lift_belt on belt", "shotgun on back"]);
}

#[test]
fn power_ups_run_together_and_lose_a_unit_a_second_until_stopped_or_empty() {
    let mut game = Game::flat();
    let player = game.join(Vec3::ZERO);
    for item in ["nitro", "night_vision"] {
        game.give(player, item);
        game.select(player, item);
    }
    game.run_for(10.0);
    game.select(player, "night_vision");
    game.run_for(25.0);

    assert_near(game.amount(player, "night_vision"), 50.0, 0.1);
    assert_eq!(game.amount(player, "nitro"), 0.0);

    game.select(player, "nitro");
    assert!(matches!(game.events.last(), Some((_, Event::Refused { .. }))));
}

#[test]
fn nitro_doubles_speed() {
    let mut game = Game::flat();
    let player = game.join(Vec3::ZERO);
    game.give(player, "nitro");
    game.select(player, "nitro");
    game.walk(player, Vec2::X, Buttons::NONE);

    game.run_for(1.0);

    assert_near(game.simulation.own(player).unwrap().motion.velocity.x, 9.0, 1e-3);
}

#[test]
fn a_lift_belt_climbs_hovers_and_lands_and_its_wearer_falls_when_it_stops() {
    let mut game = Game::flat();
    let player = game.join(Vec3::ZERO);
    game.give(player, "lift_belt");
    game.select(player, "lift_belt");
    let mut height_after = |buttons, seconds| {
        game.walk(player, Vec2::ZERO, buttons);
        game.run_for(seconds);
        game.position(player).y
    };

    assert_near(height_after(Buttons::JUMP, 2.0), 9.0, 0.3);
    assert_eq!(height_after(Buttons::NONE, 1.0), height_after(Buttons::NONE, 1.0));
    assert_near(height_after(Buttons::CROUCH, 3.0), 0.0, 1e-4);
    height_after(Buttons::JUMP, 2.0);
    assert_eq!(game.wounds(player), []);

    game.select(player, "lift_belt");
    game.run_for(2.0);
    assert_eq!(game.wounds(player).len(), 1);
}

#[test]
fn melee_has_five_swings_and_rest_brings_one_back_every_three_seconds() {
    let mut game = Game::flat();
    let player = game.join(Vec3::ZERO);
    game.select(player, "melee");
    game.walk(player, Vec2::ZERO, Buttons::FIRE);

    assert_eq!(game.acts_over(6.0, player).len(), 5);

    game.hold(player, Command::default());
    game.run_for(6.0);
    assert_eq!(game.amount(player, "melee"), 2.0);
}

#[test]
fn a_players_sword_hurts_what_it_passes_through_unless_it_is_put_away() {
    for (switches, expected) in [(false, 110.0), (true, 150.0)] {
        let mut game = Game::edited("characters/brute.ron", "speed: 3.0", "speed: 0.0");
        let (player, brute) = (game.join(Vec3::ZERO), game.spawn("brute", Vec3::Z * -1.7));
        game.select(player, "melee");
        game.run_for(0.5);

        game.press(player, Command { buttons: Buttons::FIRE, ..Command::default() });
        game.select(player, if switches { "rifle" } else { "melee" });
        game.run_for(1.0);

        assert_eq!(game.report(brute).health, expected);
    }
}
