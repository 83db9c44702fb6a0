use ravelin_shared::content::Files;
use ravelin_shared::standing::Outcome;

use crate::game::*;

/// A new kind and a new item that sort first, and so shift every id.
fn shifted() -> Files {
    Files::embedded()
        .with("characters/aa.ron", r#"(extends: "swordsman")"#)
        .with("items/ab.ron", r#"(extends: "nitro")"#)
}

fn kind_of(game: &Game, actor: ActorId) -> String {
    game.simulation.arena().content[game.report(actor).kind].id.clone()
}

#[test]
fn characters_keep_their_place_their_share_of_health_and_their_items() {
    let mut game = Game::flat();
    let (player, monster) = (game.join(Vec3::ZERO), game.spawn("swordsman", Vec3::X * 40.0));
    let shotgun = game.simulation.arena().content.item_named("shotgun").unwrap();
    game.simulation.give(player, shotgun);
    game.simulation.damage(monster, 5.0, None);
    game.run_for(1.0);
    let (carried, place, now) = (game.carried(player), game.position(monster), game.now());

    let tougher =
        shifted().with("characters/swordsman.ron", r#"(extends: "swordsman", hit_points: 200)"#);
    game.simulation.adopt(arena(tougher, "flat", &[]));

    assert_eq!((kind_of(&game, monster), game.report(monster).health), ("swordsman".into(), 150.0));
    assert_eq!((game.carried(player), game.now()), (carried, now));
    assert_near(game.position(monster).distance(place), 0.0, 0.01);

    game.teleport(player, place + Vec3::X * 3.0);
    game.run_for(5.0);
    assert!(!game.wounds(player).is_empty());
}

#[test]
fn a_kind_that_has_gone_takes_its_characters_with_it() {
    let mut game = Game::new(arena(shifted(), "flat", &[]), Options::default());
    let (gone, kept) = (game.spawn("aa", Vec3::ZERO), game.spawn("brute", Vec3::X * 5.0));

    game.simulation.adopt(arena(Files::embedded(), "flat", &[]));
    game.run_for(1.0);

    assert!(game.simulation.report(gone).is_none());
    assert_eq!(kind_of(&game, kept), "brute");
}

#[test]
fn nothing_hurts_a_player_while_it_is_sheltered() {
    let mut game = Game::flat();
    let player = game.join(Vec3::ZERO);
    game.spawn("swordsman", Vec3::X * 2.0);
    let full = game.report(player).health;

    game.simulation.shelter(player, true);
    game.run_for(5.0);
    assert_eq!(game.report(player).health, full);

    game.simulation.shelter(player, false);
    game.run_for(5.0);
    assert!(game.report(player).health < full);
}

#[test]
fn a_match_goes_on_to_a_win_through_changes_at_every_step() {
    let (mut game, arenas) = (Game::siege(1), [arena(shifted(), "valley", &[]), VALLEY.clone()]);
    let player = game.join(Vec3::X * 8.0);
    let (mut last, mut changes) = (None, 0);

    while game.standing().outcome.is_none() {
        assert!(game.now() < 900.0);
        let (before, keep, keys) = (game.standing(), game.named("keep"), game.keys(player));
        if last.replace((before.objective, before.is_key_due))
            != Some((before.objective, before.is_key_due))
        {
            // The helpers of these tests know kinds by the default content's ids.
            arenas.iter().for_each(|arena| game.simulation.adopt(arena.clone()));
            assert_eq!(
                (game.standing(), game.named("keep"), game.keys(player)),
                (before, keep, keys)
            );
            changes += 1;
        }
        game.besiege(player);
    }

    assert_eq!(game.standing().outcome.unwrap().0, Outcome::Won);
    assert!(changes > 4, "{changes}");
}
