//! Bots play whole matches on virtual time, and this prints how each went.
//!
//! The arguments are the first and the last seed, and then each number of bots.

// The tests use the rest of it.
#[allow(dead_code, unused_imports)]
#[path = "../tests/online/table.rs"]
mod table;

use std::time::Instant;

use ravelin_simulation::Event;
use table::{PERFECT, Table};

fn main() {
    let given: Vec<u64> = std::env::args().filter_map(|word| word.parse().ok()).collect();
    let (first, last, teams) = match &given[..] {
        [first, last, teams @ ..] => (*first.max(&1), *last, teams),
        _ => (1, 10, &[1, 4, 32][..]),
    };
    println!("Bots  Seed  Result  Minutes  Keep  Deaths  Speed  Objectives met at");
    for (bots, seed) in teams.iter().flat_map(|bots| (first..=last).map(move |seed| (*bots, seed)))
    {
        let (mut table, began, mut marks) =
            (Table::siege(bots, seed, PERFECT), Instant::now(), Vec::new());
        let end = table.play_out(|table, event| {
            if let (Event::Objective(_), Some(now)) = (event, table.game.simulation.standing()) {
                marks.push(format!("{:.1} ({}%)", now.seconds as f32 / 60.0, now.keep.0));
            }
        });
        let result =
            end.outcome.map_or("none".into(), |(outcome, _)| format!("{outcome:?}").to_lowercase());
        let (minutes, speed) =
            (end.seconds as f32 / 60.0, end.seconds as f32 / began.elapsed().as_secs_f32());
        let (keep, deaths, marks) =
            (end.keep.0, table.game.census().player_deaths, marks.join(", "));
        println!(
            "{bots:4}  {seed:4}  {result:6}  {minutes:7.1}  {keep:3}%  {deaths:6}  {speed:4.0}x  {marks}"
        );
    }
}
