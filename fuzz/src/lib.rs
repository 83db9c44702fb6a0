//! Feeds bad input to each parser that Ravelin has, and to the code behind it.
//!
//! `fuzz/run` gives these targets to libFuzzer, and `tests/seeded.rs` to a seeded mutator.

mod a2s;
mod commands;
mod console;
mod content;
mod datagrams;
mod edits;
mod pieces;
mod rcon;
mod replay;
mod rig;
mod snapshots;

pub struct Target {
    pub name: &'static str,
    /// Good inputs, to start from.
    pub seeds: fn() -> Vec<Vec<u8>>,
    /// It panics if a promise is broken, and says whether any of the input was taken as good.
    pub run: fn(&[u8]) -> bool,
}

pub const TARGETS: &[Target] = &[
    datagrams::TARGET,
    commands::TARGET,
    snapshots::TARGET,
    rcon::TARGET,
    a2s::TARGET,
    console::TARGET,
    replay::TARGET,
    content::DEFINITIONS,
    content::MODELS,
];

pub fn named(name: &str) -> Option<&'static Target> {
    TARGETS.iter().find(|target| target.name == name)
}
