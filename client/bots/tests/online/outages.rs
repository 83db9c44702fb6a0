//! Bots play over bad links, which now and then fail altogether.

use ravelin_net::wire::Impairment;

use crate::table::*;
use crate::witness::{Differences, Witness};

/// Every link is cut for each of some lengths in turn, with so many seconds of play before each.
/// Returns how the clients differ from the server two seconds after each.
fn weather(table: &mut Table, calm: f32, outages: impl Iterator<Item = f32>) -> Vec<Differences> {
    let (mut brains, mut found) = (table.brains(), Vec::new());
    let mut play =
        |table: &mut Table| table.tick(|nth, session, now| brains[nth].think(session, now));
    for outage in outages {
        for (seconds, is_cut) in [(calm, false), (outage, true)] {
            table.plugs.iter().for_each(|plug| plug.set_cut(is_cut));
            ticks(seconds).for_each(|_| drop(play(table)));
        }
        table.plugs.iter().for_each(|plug| plug.set_cut(false));
        let mut witness = Witness::default();
        for _ in ticks(2.0) {
            play(table);
            witness.watch(table);
        }
        let (differences, checked) = witness.differences(table);
        println!("{outage:.1} s: {differences:?} among {checked} drawn actors");
        assert!(checked > 20 * table.sessions.len());
        found.push(differences);
    }
    assert_eq!(table.game.census().players, table.sessions.len());
    found
}

fn assert_all_agree(found: &[Differences]) {
    assert!(found.iter().all(|it| *it == Differences::default()), "{found:?}");
}

#[test]
fn two_seconds_after_an_outage_every_client_agrees_with_the_server() {
    let mut table = Table::new(&VALLEY, 2000, 6, BAD);

    assert_all_agree(&weather(&mut table, 2.0, [5.0, 0.3, 1.0, 3.2].into_iter()));
}

#[test]
fn bursts_duplicates_reordering_and_stalls_drop_nobody() {
    let link = Impairment { stall: TICK * 120, ..AWFUL };
    let mut table = Table::new(&VALLEY, 1000, 6, link);
    let mut brains = table.brains();

    for _ in ticks(40.0) {
        table.tick(|nth, session, now| brains[nth].think(session, now));
    }

    assert_eq!(table.game.census().players, 6);
    assert!(table.sessions.iter().all(|it| it.player().unwrap().own.score.kills > 0));
}

#[test]
#[ignore = "it takes minutes"]
fn sixty_four_bots_play_for_ten_minutes_on_a_bad_link() {
    let mut table = Table::new(&VALLEY, 5000, 64, BAD);
    let outages = (0..30).map(|nth| 0.5 * (nth % 10 + 1) as f32);

    let found = weather(&mut table, 15.25, outages);

    let census = table.game.census();
    println!("{} ticks, {} players, {} kills", census.tick, census.players, census.monster_deaths);
    assert!(census.tick >= 36_000 && census.disconnects.is_empty());
    assert_all_agree(&found);
}
