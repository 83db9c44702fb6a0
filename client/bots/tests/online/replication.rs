use std::collections::BTreeSet;

use ravelin_bots::audit::{Accuracy, Audit};
use ravelin_shared::ids::Kind;

use crate::table::*;

/// Lets the bots play, and holds what they draw against the truth several times a second.
pub fn audit(table: &mut Table, seconds: f32) -> Accuracy {
    let (mut brains, mut accuracy, mut audit) = (table.brains(), Accuracy::default(), None);
    for tick in ticks(seconds) {
        table.tick(|index, session, now| brains[index].think(session, now));
        if tick % 25 == 0 && tick + 25 < ticks(seconds).end {
            audit = Some(Audit::new(table.game.truth()));
        }
        for session in
            table.sessions.iter().filter(|session| session.player().unwrap().own.placings == 0)
        {
            audit.as_mut().unwrap().check(session, &mut accuracy);
        }
    }
    accuracy
}

fn ids_in_view(session: &Session) -> BTreeSet<ActorId> {
    session
        .actors()
        .filter(|actor| matches!(actor.kind, Kind::Character(_)))
        .map(|actor| actor.id)
        .collect()
}

#[test]
fn clients_know_everyone_in_view_and_draw_them_where_they_were() {
    for link in [PERFECT, POOR] {
        let mut table = Table::new(&VALLEY, 4000, 6, link);

        let Accuracy { near, far, known } = audit(&mut table, 10.0);

        assert!(near.all > 2000 && far.all > 10_000);
        assert!(
            [near, far, known].iter().all(|share| share.value() >= Some(0.99)),
            "{near:?} {far:?} {known:?}"
        );
        let news = table.sessions[0].counts().near_news;
        assert!(news.moving > 100 && news.told * 100 >= news.moving * 98, "{news:?}");
    }
}

#[test]
fn snapshots_that_overtake_each_other_are_still_drawn_in_order() {
    let link = ravelin_net::wire::Impairment { loss: 0.0, ..BAD };
    let mut table = Table::new(&VALLEY, 4000, 4, link);

    let Accuracy { near, far, .. } = audit(&mut table, 10.0);

    assert!(table.sessions[0].pulse().missed > 10, "they do overtake");
    assert!(near.value() >= Some(0.99) && far.value() >= Some(0.99), "{near:?} {far:?}");
}

#[test]
fn a_tenth_of_the_snapshots_can_be_lost_and_little_is_drawn_out_of_place() {
    let mut table = Table::new(&VALLEY, 4000, 4, BAD);

    let Accuracy { near, far, known } = audit(&mut table, 10.0);

    let shares = [near, far, known];
    assert!(shares.iter().all(|share| share.value() >= Some(0.97)), "{shares:?}");
}

#[test]
fn snapshots_that_come_again_after_their_moment_leave_the_view_as_if_none_was_lost() {
    let views = [false, true].map(|is_cut| {
        let mut table = Table::new(&VALLEY, 4000, 1, PERFECT);
        table.game.simulation.damage(table.id(0), 1e6, None);
        table.plugs[0].set_cut(is_cut);
        table.idle(0.15);
        table.plugs[0].set_cut(false);
        table.idle(0.6);
        let session = &table.sessions[0];
        assert_eq!(session.pulse().missed > 0, is_cut);
        let moment = (table.game.simulation.now() - Ticks(6)).into();
        Vec::from_iter(session.actors_at(moment).map(|it| (it.slot, it.id, it.position)))
    });

    assert!(views[0].len() > 100 && views[0] == views[1]);
}

#[test]
fn a_crowd_too_large_for_a_datagram_starves_nobody_and_keeps_to_the_budget() {
    let mut table = Table::new(&FLAT, 12_000, 1, PERFECT);
    table.idle(4.0);
    let before = table.sessions[0].counts().traffic.down;

    let Accuracy { near, far, known } = audit(&mut table, 3.0);

    assert!(table.sessions[0].actors().count() > 1000);
    assert!((20_000..26_000).contains(&((table.sessions[0].counts().traffic.down - before) / 3)));
    assert!(
        [near, far, known].iter().all(|share| share.value() >= Some(0.9)),
        "{near:?} {far:?} {known:?}"
    );
}

#[test]
fn a_client_is_told_nothing_of_monsters_beyond_its_view_but_sees_players_further() {
    let mut table = Table::new(&FLAT, 0, 2, PERFECT);
    let near = table.spawn("swordsman", Vec3::X * 60.0, 0.0);
    table.spawn("swordsman", Vec3::X * 70.0, 0.0);
    table.place(0, Vec3::ZERO);
    table.place(1, Vec3::X * -95.0);
    table.game.simulation.teleport(near, Vec3::X * 60.0).unwrap();
    table.idle(0.5);

    assert_eq!(ids_in_view(&table.sessions[0]), BTreeSet::from([near, table.id(1)]));
}

#[test]
fn what_is_gone_leaves_the_screen_whatever_is_lost() {
    let mut table = Table::new(&FLAT, 0, 2, ravelin_net::wire::Impairment { loss: 0.3, ..POOR });
    table.idle(3.0);
    table.place(0, Vec3::ZERO);
    table.place(1, Vec3::X);
    let monsters: Vec<_> =
        (0..200).map(|_| table.spawn("swordsman", Vec3::X * 40.0, 15.0)).collect();
    table.idle(3.0);
    assert_eq!(ids_in_view(&table.sessions[0]).len(), 201);

    monsters[1..].iter().for_each(|monster| table.game.simulation.damage(*monster, 99.0, None));
    table.sessions.pop();
    table.idle(6.0);

    assert_eq!(ids_in_view(&table.sessions[0]), BTreeSet::from([monsters[0]]));
}

#[test]
fn a_client_agrees_with_the_server_soon_after_five_seconds_of_silence() {
    let mut table = Table::new(&VALLEY, 4000, 1, POOR);
    let session = table.sessions.remove(0);
    table.idle(5.0);
    table.sessions.push(session);
    table.idle(2.0);

    let Accuracy { far, known, .. } = audit(&mut table, 2.0);

    assert!(far.value() >= Some(0.99) && known.value() >= Some(0.99), "{far:?} {known:?}");
}
