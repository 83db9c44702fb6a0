//! Bots play over bad links, which now and then fail altogether.

use ravelin_net::wire::Impairment;

use crate::table::*;
use crate::witness::{Differences, Witness};

/// What is wrong two seconds after an outage, or at the end of a calm.
struct Check {
    differences: Differences,
    /// The actors that are wrong at that moment, however briefly.
    passing: usize,
    drawn: usize,
}

/// Every link is cut for each of some lengths in turn, with so many seconds of play before each.
/// Returns a check from just before each, and one from two seconds after it.
fn weather(table: &mut Table, calm: f32, outages: impl Iterator<Item = f32>) -> Vec<[Check; 2]> {
    let mut brains = table.brains();
    let mut play = |table: &mut Table, seconds: f32, mut witness: Option<&mut Witness>| {
        for _ in ticks(seconds) {
            table.tick(|nth, session, now| brains[nth].think(session, now));
            witness.iter_mut().for_each(|witness| witness.watch(table));
        }
    };
    let rounds = outages.map(|outage| {
        let checks = [(calm - 2.0, false), (outage, true)].map(|(seconds, is_cut)| {
            table.plugs.iter().for_each(|plug| plug.set_cut(is_cut));
            play(table, seconds, None);
            table.plugs.iter().for_each(|plug| plug.set_cut(false));
            let mut witness = Witness::default();
            play(table, 1.7, Some(&mut witness));
            witness.differences(table);
            play(table, 0.3, Some(&mut witness));
            let (differences, drawn) = witness.differences(table);
            assert!(drawn > 20 * table.sessions.len());
            Check { differences, passing: witness.suspects(), drawn }
        });
        for (when, Check { differences, passing, drawn }) in ["before", "after"].iter().zip(&checks)
        {
            println!(
                "{when:6} {outage:.1} s: {differences:?} and {passing} in passing, among {drawn}"
            );
        }
        checks
    });
    rounds.collect()
}

#[test]
fn two_seconds_after_an_outage_every_client_agrees_with_the_server() {
    let mut table = Table::new(&VALLEY, 2000, 6, BAD);

    let checks = weather(&mut table, 2.0, [5.0, 0.3, 1.0, 3.2].into_iter());

    assert!(checks.iter().all(|[_, after]| after.differences == Differences::default()));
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

    let checks = weather(&mut table, 15.25, outages);

    let census = table.game.census();
    println!("{} ticks, {} players, {} kills", census.tick, census.players, census.monster_deaths);
    assert!(census.tick >= 36_000 && census.disconnects.is_empty());
    // With a tenth of all datagrams lost, now and then a snapshot and its repeats all are, outage or
    // not. That leaves one client wrong for a moment about the few dozen actors that it told of.
    let (mut all_wrong, mut all_drawn) = (0, 0);
    for [_, Check { differences, passing, drawn }] in checks {
        let Differences { missing, ghosts, misplaced, behind, astray } = differences;
        assert!(behind + astray == 0 && passing * 300 < drawn);
        (all_wrong, all_drawn) = (all_wrong + missing + ghosts + misplaced, all_drawn + drawn);
    }
    assert!(all_wrong * 10_000 < all_drawn);
}
