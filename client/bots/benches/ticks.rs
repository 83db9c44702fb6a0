//! Times each step of the server's tick while bots play in the same process, on virtual time. The
//! game is the same on every run and on any machine, however slow, so two builds can be compared.
//!
//! The arguments are the bots, the monsters and the seconds.

// The tests use the rest of it.
#[allow(dead_code, unused_imports)]
#[path = "../tests/online/table.rs"]
mod table;

use std::sync::{Arc, Mutex};
use std::time::Instant;

use ravelin_bots::audit::{Accuracy, Audit};
use ravelin_client::Counts;
use ravelin_simulation::Laps;
use table::*;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// For views to fill, and monsters to find the players.
const WARM_UP: f32 = 5.0;
const AUDITED: usize = 24;

/// The milliseconds of each step, on each tick.
struct Stopwatch {
    last: Instant,
    steps: Vec<(&'static str, Vec<f32>)>,
}

impl Stopwatch {
    fn end(&mut self, step: &'static str) {
        let took = std::mem::replace(&mut self.last, Instant::now()).elapsed().as_secs_f32() * 1e3;
        match self.steps.iter_mut().find(|(name, _)| *name == step) {
            Some((_, times)) => times.push(took),
            None => self.steps.push((step, vec![took])),
        }
    }
}

fn main() {
    let given: Vec<u32> = std::env::args().filter_map(|word| word.parse().ok()).collect();
    let [bots, monsters, seconds] = given.try_into().unwrap_or([512, 20_000, 10]);
    let mut table = Table::empty(&VALLEY, (Some(monsters), 1));
    (0..bots).for_each(|_| table.join(PERFECT));
    let (mut brains, mut accuracy, mut audit) = (table.brains(), Accuracy::default(), None);
    for _ in ticks(WARM_UP) {
        table.tick(|nth, session, now| brains[nth].think(session, now));
    }

    let watch = Arc::new(Mutex::new(Stopwatch { last: Instant::now(), steps: Vec::new() }));
    let heard = watch.clone();
    table.game.report_steps_to(Laps::new(move |step| heard.lock().unwrap().end(step)));
    let before = Vec::from_iter(table.sessions.iter().map(Session::counts));
    for tick in ticks(seconds as f32) {
        watch.lock().unwrap().last = Instant::now();
        table.play(|nth, session, now| brains[nth].think(session, now));
        watch.lock().unwrap().end("(bots)");
        table.game.tick(table.now);
        if tick % 61 == 0 {
            audit = Some(Audit::new(table.game.truth()));
        }
        let settled = table.sessions.iter().filter(|it| it.player().unwrap().own.placings == 0);
        for session in settled.take(AUDITED) {
            audit.as_mut().unwrap().check(session, &mut accuracy);
        }
    }

    let steps = std::mem::take(&mut watch.lock().unwrap().steps);
    let mut totals = vec![0.0; steps[0].1.len()];
    for (name, times) in &steps {
        let mean = times.iter().sum::<f32>() / times.len() as f32;
        if mean >= 0.05 {
            println!("{name:12}{mean:6.2} ms");
        }
        if *name != "(bots)" {
            totals.iter_mut().zip(times).for_each(|(total, time)| *total += time);
        }
    }
    totals.sort_by(f32::total_cmp);
    let (mean, share) = (totals.iter().sum::<f32>() / totals.len() as f32, totals.len() / 100);
    println!("{:12}{mean:6.2} ms, p99 {:.2}", "Tick", totals[totals.len() - 1 - share]);

    let rate = |count: fn(&Counts) -> u64| {
        let gains =
            table.sessions.iter().zip(&before).map(|(it, was)| count(&it.counts()) - count(was));
        gains.sum::<u64>() as f64 / f64::from(bots * seconds)
    };
    let (bytes, updates) = (rate(|it| it.traffic.down), rate(|it| it.updates));
    let in_view =
        table.sessions.iter().map(|it| it.actors().count()).sum::<usize>() / bots as usize;
    println!("{bytes:.0} bytes and {updates:.0} updates a second, of {in_view} actors in view");
    println!("{:.0} of those updates are confirmations", rate(|it| it.confirmations));
    let [near, far, known] = [accuracy.near, accuracy.far, accuracy.known]
        .map(|share| share.value().unwrap_or_default() * 100.0);
    println!("{near:.2}% drawn in place nearby, {far:.2}% beyond, {known:.2}% known");
    let scores = table.sessions.iter().map(|it| it.player().unwrap().own.score);
    let (hits, shots) = scores.fold((0, 0), |sum, it| (sum.0 + it.hits, sum.1 + it.shots));
    println!("{hits} of {shots} shots hit, {} kills", table.game.census().monster_deaths);
}
