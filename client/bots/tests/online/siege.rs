//! Whole matches, and what players tell each other, through the real protocol.

use ravelin_shared::command::Buttons;
use ravelin_shared::ids::Kind;
use ravelin_shared::pose::Stance;
use ravelin_shared::protocol::post::{Notice, Petition};
use ravelin_shared::standing::{Outcome, Percent};

use crate::table::*;

fn assert_next_match_is_clean(table: &mut Table) {
    table.idle(21.0);
    for session in &table.sessions {
        let (player, content) = (session.player().unwrap(), session.content());
        let standing = player.own.standing.unwrap();
        assert_eq!(
            (standing.round, standing.objective, standing.keep, standing.outcome),
            (1, 0, Percent::WHOLE, None)
        );
        assert_eq!((player.own.open_doors, player.own.score.deaths), (Default::default(), 0));
        assert!(player.own.is_alive() && player.position.length() < 14.0);
        assert_eq!(player.kit.amount(content.item_named("key_copper").unwrap(), content), None);
        assert!(session.actors().all(|actor| actor.stance != Stance::Dead));
    }
}

#[test]
fn bots_win_a_match_through_their_commands_alone_and_the_next_starts_clean() {
    let mut table = Table::siege(4, WINNING_SEED, PERFECT);

    let end = table.play_out(|_, _| {});

    assert_eq!(end.outcome.map(|it| it.0), Some(Outcome::Won), "{end:?}");
    assert_next_match_is_clean(&mut table);
    assert!(table.sessions.iter().all(|it| it.player().unwrap().own.score.experience > 100));
}

/// Not every match is won, as the table in the manual shows.
const WINNING_SEED: u64 = 1;

#[test]
fn an_undefended_keep_loses_a_match_and_the_next_starts_clean() {
    let mut table = Table::siege(1, 1, PERFECT);

    while table
        .game
        .simulation
        .standing()
        .is_some_and(|it| it.outcome.is_none() && it.seconds < 3600)
    {
        table.idle(1.0);
    }

    let end = table.sessions[0].player().unwrap().own.standing.unwrap();
    assert_eq!(
        (table.game.simulation.standing().unwrap().outcome.unwrap().0, end.keep.0 <= 1),
        (Outcome::Lost, true)
    );
    assert_next_match_is_clean(&mut table);
}

#[test]
fn a_late_joiner_sees_doors_pickups_towers_and_objectives_as_they_are() {
    let mut table = Table::siege(1, 1, POOR);
    let (content, first) = (VALLEY.content.clone(), table.id(0));
    let towers =
        table.game.simulation.reports().into_iter().filter(|it| content[it.kind].id == "tower");
    let towers: Vec<_> = towers.map(|it| it.id).collect();
    table.game.simulation.damage(towers[0], 1e6, None);
    table.game.simulation.give(first, content.item_named("key_copper").unwrap());
    let items = table.game.simulation.item_reports();
    let nitro = items
        .iter()
        .find(|it| content[it.item].id == "nitro" && it.position.length() < 15.0)
        .unwrap();
    table.place(0, nitro.position);
    table.place(0, Vec3::new(22.5, 0.0, -14.0));
    table.tick(|_, _, _| Input { buttons: Buttons::INTERACT, ..Input::default() });
    table.idle(5.0);

    table.join(POOR);
    table.idle(3.0);

    let (session, own) = (&table.sessions[1], table.sessions[1].player().unwrap().own);
    assert!(
        own.open_doors == table.game.simulation.solids().open
            && own.open_doors != Default::default()
    );
    assert_eq!(own.standing.unwrap().objective, 1);
    assert_eq!(own.kit.amount(content.item_named("key_copper").unwrap(), &content), Some(1.0));
    let stance_of = |id| session.actors().find(|it| it.id == id).map(|it| it.stance);
    assert_eq!(
        [towers[0], towers[1], nitro.id].map(stance_of),
        [Some(Stance::Dead), Some(Stance::Standing), None]
    );
    assert!(session.actors().filter(|it| matches!(it.kind, Kind::Pickup(_))).count() > 4);
}

#[test]
fn a_cooldown_shows_at_once_and_runs_down_without_a_jump() {
    let mut table = Table::new(&FLAT, 0, 1, POOR);
    let left = |table: &Table| table.sessions[0].player().unwrap().cooldowns.of(0).seconds();

    table.tick(|_, _, _| Input { buttons: Buttons::ABILITIES[0], ..Input::default() });

    assert_eq!(left(&table), 12.0);
    for tick in ticks(12.5) {
        table.tick(|_, _, _| Input::default());
        assert!((left(&table) - (12.0 - tick as f32 / 60.0).max(0.0)).abs() < 0.2, "{tick}");
    }
}

#[test]
fn chat_and_pings_reach_everyone_in_order_over_a_bad_link_and_a_flood_does_not() {
    let mut table = Table::new(&FLAT, 0, 3, ravelin_net::wire::Impairment { loss: 0.3, ..POOR });
    table.idle(3.0);
    table.sessions[0].send(&Petition::Ping(Vec3::ONE));
    (0..20).for_each(|nth| _ = table.sessions[0].send(&Petition::Chat(format!("línea {nth}\n"))));
    table.sessions[2].send(&Petition::Scores);

    table.idle(5.0);

    let name = || "player 0".to_owned();
    let chat = (0..4).map(|nth| Notice::Chat { name: Some(name()), text: format!("línea {nth}") });
    let expected =
        Vec::from_iter([Notice::Ping { name: name(), at: Vec3::ONE }].into_iter().chain(chat));
    assert_eq!(Vec::from_iter(table.sessions[1].take_notices()), expected);
    let refusals =
        table.sessions[0].take_notices().filter(|it| matches!(it, Notice::Chat { name: None, .. }));
    assert_eq!(refusals.count(), 16);
    let scores = table.sessions[2].take_notices().find_map(|it| match it {
        Notice::Scores { players, rows } => {
            Some((players, rows.into_iter().find(|row| row.is_own)?.name))
        }
        _ => None,
    });
    assert_eq!(scores, Some((3, "player 2".into())));
}
