//! The network simulator does what it is asked to.

use std::time::Duration;

use ravelin_net::wire::{Hub, Impaired, Impairment, Route, Wire};

const COUNT: u32 = 20_000;
const GAP: Duration = Duration::from_millis(10);

/// The number of each datagram that arrives, in that order, and how long it took.
fn carry(impairment: Impairment, seed: u64) -> Vec<(u32, Duration)> {
    let hub = Hub::default();
    let (mut near, mut far) = (Impaired::new(hub.plug(), impairment, seed), hub.plug());
    let mut arrivals = Vec::new();
    for step in 0..COUNT + 200 {
        let now = GAP * step;
        match step < COUNT {
            true => near.send(now, Route::to(far.address), &step.to_le_bytes()),
            false => near.receive(now, &mut |_, _| {}),
        }
        far.receive(now, &mut |_, datagram| {
            let number = u32::from_le_bytes(datagram.try_into().unwrap());
            arrivals.push((number, now - GAP * number));
        });
    }
    arrivals
}

#[test]
fn delay_is_half_the_round_trip_give_or_take_the_jitter() {
    let impairment = Impairment { round_trip: GAP * 30, jitter: GAP * 5, ..Impairment::NONE };

    let delays: Vec<_> = carry(impairment, 1).into_iter().map(|it| it.1).collect();

    assert_eq!(delays.len(), COUNT as usize);
    assert!(delays.iter().all(|delay| (GAP * 10..=GAP * 20).contains(delay)));
    assert!(delays.contains(&(GAP * 11)) && delays.contains(&(GAP * 20)));
}

#[test]
fn bursts_bunch_the_same_share_of_losses() {
    let arrivals = carry(Impairment { loss: 0.1, burst: 5.0, ..Impairment::NONE }, 1);

    let lost = COUNT as usize - arrivals.len();
    let runs = arrivals.windows(2).filter(|pair| pair[1].0 > pair[0].0 + 1).count();
    assert!((1700..2300).contains(&lost) && (4 * runs..6 * runs).contains(&lost), "{lost} {runs}");
}

#[test]
fn some_come_twice_and_some_are_overtaken() {
    let twice = carry(Impairment { duplicates: 0.1, ..Impairment::NONE }, 1);
    let mixed = carry(Impairment { reordering: 0.1, ..Impairment::NONE }, 1);

    assert!((1800..2200).contains(&(twice.len() - COUNT as usize)));
    assert!((1500..2200).contains(&mixed.iter().filter(|it| it.1 > GAP).count()));
    assert!(mixed.len() == COUNT as usize && !mixed.is_sorted_by_key(|it| it.0));
}

#[test]
fn a_stall_holds_everything_and_loses_nothing() {
    let arrivals = carry(Impairment { stall: GAP * 50, ..Impairment::NONE }, 1);

    assert!(arrivals.iter().map(|it| it.0).eq(0..COUNT));
    assert!((15..25).contains(&arrivals.iter().filter(|it| it.1 == GAP * 50).count()));
}

#[test]
fn a_seed_decides_it_all() {
    let impairment = Impairment { jitter: GAP, loss: 0.1, duplicates: 0.1, ..Impairment::NONE };

    assert!(carry(impairment, 1) == carry(impairment, 1));
    assert!(carry(impairment, 1) != carry(impairment, 2));
}
