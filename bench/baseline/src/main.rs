//! The yardstick for Ravelin's server: a horde sent by stock lightyear entity replication.
//!
//! It follows lightyear's documentation and examples, and leaves every setting at its default
//! unless the scenario needs another. Whatever departs from that says why.

mod bots;
mod level;
mod protocol;
mod server;

use std::process::ExitCode;

use bevy::log::{Level, LogPlugin};
use bevy::prelude::*;
use clap::Parser;

/// Stock lightyear entity replication on loopback, to measure Ravelin's server against.
#[derive(Parser)]
enum Cli {
    /// Serve walking monsters. Prints `ready` once listening.
    Server(server::Options),
    /// Join clients that roam. Prints `playing` once the last has joined.
    Bots(bots::Options),
}

fn main() -> anyhow::Result<ExitCode> {
    let cli = Cli::parse();
    // The logger belongs to the process, which may hold many Apps.
    App::new().add_plugins(LogPlugin { level: Level::WARN, ..default() });
    match cli {
        Cli::Server(options) => server::run(&options),
        Cli::Bots(options) => bots::run(&options),
    }
}
