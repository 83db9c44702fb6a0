//! A server that has run for months.

use ravelin_client::Lost;
use ravelin_shared::protocol::farewell::Farewell;
use ravelin_shared::time::Tick;

use crate::replication::audit;
use crate::table::*;

/// With no players yet, so many seconds before its level has to start afresh.
fn aged(monsters: u32, seconds_left: f32) -> Table {
    let mut table = Table::new(&VALLEY, monsters, 0, PERFECT);
    let age = Tick::HORIZON.0 - table.game.simulation.now().0 - ticks(seconds_left).end;
    table.game.simulation.skip(Ticks(age));
    table.now += TICK * age;
    table.game.doze(table.now);
    table
}

#[test]
fn after_two_hundred_days_clients_draw_and_hit_as_well_as_on_the_first() {
    let mut table = aged(4000, 60.0);
    (0..6).for_each(|_| table.join(POOR));
    table.idle(2.0);

    let accuracy = audit(&mut table, 10.0);

    let shares = [accuracy.near, accuracy.far, accuracy.known];
    assert!(shares.iter().all(|it| it.all > 2000 && it.value() >= Some(0.99)), "{accuracy:?}");
    let scores = table.sessions.iter().map(|it| it.player().unwrap().own.score);
    let (shots, hits) = scores.fold((0, 0), |sum, it| (sum.0 + it.shots, sum.1 + it.hits));
    assert!(shots > 50 && hits * 10 >= shots * 7, "{hits} of {shots}");
}

#[test]
fn a_level_starts_afresh_before_its_ticks_could_wrap_and_players_are_told_to_come_again() {
    let mut table = aged(0, 3.0);
    table.join(POOR);
    table.idle(2.0);

    let old = table.sessions.remove(0);

    assert_eq!(table.end_of(old), Some(Lost::Dismissed(Farewell::NextLevel)));
    table.join(POOR);
    table.idle(2.0);
    assert!((60..240).contains(&table.sessions[0].moment().tick.0));
}

#[test]
fn players_who_come_and_go_leave_nothing_behind() {
    let mut table = Table::new(&FLAT, 0, 0, PERFECT);
    table.game.terms.max_players = 4;
    let mut visit = |first: usize| {
        let mut most = 0;
        for round in 0..8 {
            for nth in 0..4 {
                let session = table.connect(table.applicant(first + round * 4 + nth), PERFECT);
                table.sessions.push(session);
            }
            // Some stop in the middle of the handshake, and none says goodbye.
            table.idle(if round == 0 { 0.05 } else { 0.5 });
            table.plugs.iter().for_each(|plug| plug.set_cut(true));
            table.sessions.clear();
            table.idle(10.5);
            most = most.max(table.game.simulation.reports().len());
        }
        table.idle(400.0);
        let census = table.game.census();
        (most, census.links, census.entities)
    };

    let (first, second) = (visit(0), visit(100));

    assert_eq!((first, first.0, first.1), (second, 4, 0));
}
