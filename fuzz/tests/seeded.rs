//! Each target takes its seeds as good, and survives seeded mutations of them.

use fastrand::Rng;

/// What tends to sit on an edge, as bytes and as text.
const EDGES: [&[u8]; 10] =
    [&[0], &[0x7f], &[0x80], &[0xff; 4], &[0, 0, 0xc0, 0x7f], b"0", b"-1", b"1e38", b"NaN", b"\""];

fn mutate(input: &mut Vec<u8>, other: &[u8], random: &mut Rng) {
    let mut span = |length: usize| {
        let start = random.usize(..=length);
        start..(start + random.usize(..8)).min(length)
    };
    let (here, there) = (span(input.len()), span(other.len()));
    let edge = EDGES[random.usize(..EDGES.len())];
    match random.u8(..6) {
        0 => input[here].iter_mut().take(1).for_each(|byte| *byte ^= 1 << random.u8(..8)),
        1 => input[here].fill_with(|| random.u8(..)),
        2 => input[here.start..].iter_mut().zip(edge).for_each(|(byte, new)| *byte = *new),
        3 => drop(input.splice(here, edge.iter().copied())),
        4 => drop(input.splice(here, other[there].iter().copied())),
        _ => input.truncate(here.start.max(input.len() / 2)),
    }
}

fn survives(name: &str, mutations: usize) {
    let (target, mut random) = (ravelin_fuzz::named(name).unwrap(), Rng::with_seed(1));
    let seeds = (target.seeds)();
    for (nth, seed) in seeds.iter().enumerate().step_by(seeds.len().div_ceil(12)) {
        assert!((target.run)(seed), "seed {nth} was refused");
    }
    for _ in 0..mutations {
        let mut input = random.choice(&seeds).unwrap().clone();
        for _ in 0..random.u8(1..5) {
            mutate(&mut input, random.choice(&seeds).unwrap(), &mut random);
        }
        (target.run)(&input);
    }
}

#[test]
fn datagrams() {
    survives("datagrams", 500);
}

#[test]
fn commands() {
    survives("commands", 500);
}

#[test]
fn snapshots() {
    survives("snapshots", 500);
}

#[test]
fn rcon() {
    survives("rcon", 2000);
}

#[test]
fn a2s() {
    survives("a2s", 2000);
}

#[test]
fn console() {
    survives("console", 300);
}

#[test]
fn replay() {
    survives("replay", 300);
}

#[test]
fn content() {
    survives("content", 60);
}

#[test]
fn models() {
    survives("models", 60);
}
