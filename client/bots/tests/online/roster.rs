//! Seats: coming back, being sent away, and what a visit adds up to.

use ravelin_client::Lost;
use ravelin_net::wire::Impairment;
use ravelin_server::game::Applicant;
use ravelin_server::store::Visit;
use ravelin_shared::protocol::farewell::Farewell;
use ravelin_shared::protocol::identity::PlayerId;
use ravelin_shared::protocol::join::Refusal;

use crate::table::*;

#[test]
fn a_player_who_rejoins_replaces_their_connection_and_has_their_character_back() {
    let mut table = Table::new(&FLAT, 0, 1, PERFECT);
    table.game.terms.max_players = 1;
    table.place(0, Vec3::new(40.0, 0.0, 40.0));
    table.game.simulation.damage(table.id(0), 30.0, None);
    table.idle(0.5);
    let old = table.sessions.remove(0);
    let before = old.player().unwrap().own;

    table.join(PERFECT);

    assert_eq!(table.end_of(old), Some(Lost::Dismissed(Farewell::Replaced)));
    table.idle(3.0);
    let after = table.sessions[0].player().unwrap().own;
    assert_eq!(
        (after.id, after.health, after.motion.position),
        (before.id, before.health, before.motion.position)
    );
    assert_eq!(table.game.census().players, 1);
}

#[test]
fn a_character_waits_a_minute_for_a_player_whose_connection_has_failed() {
    for (wait, is_same) in [(60.0, true), (75.0, false)] {
        let mut table = Table::new(&FLAT, 0, 1, PERFECT);
        let (before, _silent) = (table.id(0), table.sessions.pop());
        table.idle(wait);
        assert_eq!(table.game.census().players, 0);

        table.join(PERFECT);
        table.idle(1.0);

        assert_eq!(table.id(0) == before, is_same);
        assert_eq!(table.game.simulation.report(before).is_some(), is_same);
    }
}

#[test]
fn a_farewell_gets_through_a_bad_link() {
    let mut table = Table::new(&FLAT, 0, 8, Impairment { loss: 0.2, ..POOR });
    table.idle(2.0);

    while let Some(session) = table.sessions.pop() {
        table.game.dismiss(PlayerId(table.sessions.len() as u128), &Farewell::Idle);
        assert_eq!(table.end_of(session), Some(Lost::Dismissed(Farewell::Idle)));
    }
    table.idle(3.0);
    assert!(table.game.is_empty());
}

#[test]
fn an_address_has_only_so_many_seats_unless_it_is_loopback_or_a_load_test() {
    let mut table = Table::new(&FLAT, 0, 0, PERFECT);
    table.game.terms.max_per_address = 2;
    let mut admit = |number, address: &str, is_load_test: bool| {
        let (guest, address) = (table.applicant(number), address.parse().unwrap());
        let visit = (!is_load_test).then(|| Visit::begin(guest.id));
        table.game.admit(Applicant { address, visit, ..guest }).err()
    };

    assert_eq!([1, 2, 2].map(|it| admit(it, "2001:db8::1", false)), [None, None, None]);
    assert_eq!(admit(3, "2001:db8::2", false), Some(Refusal::Crowded(2)));
    assert_eq!([admit(3, "2001:db8::2", true), admit(4, "2001:db8:0:1::1", false)], [None, None]);
    assert_eq!([5, 6, 7].map(|it| admit(it, "127.0.0.1", false)), [None, None, None]);
}

#[test]
fn a_seat_for_the_last_level_is_sent_on_to_the_new_one() {
    let mut table = Table::new(&FLAT, 0, 0, PERFECT);
    let session = table.connect(table.applicant(0), PERFECT);

    table.game.change_level(VALLEY.clone());

    assert_eq!(table.end_of(session), Some(Lost::Dismissed(Farewell::NextLevel)));
}

#[test]
fn a_visit_adds_up_over_matches_and_leaves_out_what_was_brought() {
    let mut table = Table::siege(0, 1, PERFECT);
    let guest = table.applicant(0);
    let session = table.connect(
        Applicant { experience: 500, visit: Some(Visit::begin(guest.id)), ..guest },
        PERFECT,
    );
    table.sessions.push(session);
    table.idle(1.0);

    for _ in 0..2 {
        let prey = table.spawn("brute", table.position(table.id(0)), 5.0);
        table.game.simulation.damage(prey, 1e6, Some(table.id(0)));
        table.game.simulation.start_match().unwrap();
        table.idle(0.5);
    }

    let (figures, score) =
        (table.game.take_visits()[0].figures, table.sessions[0].player().unwrap().own.score);
    assert_eq!((figures.kills, score.kills), (2, 0));
    assert!(figures.experience > 0 && u64::from(score.experience) == 500 + figures.experience);
}
