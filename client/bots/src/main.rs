//! `ravelin-bots`: loads a server with bots, and says how it held up.

use std::fs::{self, File};
use std::net::SocketAddr;
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use anyhow::{Context, Result};
use clap::{Parser, value_parser};
use ravelin_bots::run::{Plan, run};
use ravelin_client::join::{Address, Identity, KnownServers};
use ravelin_net::wire::Impairment;
use ravelin_shared::protocol::join::Passes;
use ravelin_shared::typed::number;

/// Joins bots to a Ravelin server over the real protocol, plays, and prints a summary.
///
/// It exits with 1 if a bot failed to join or was dropped.
#[derive(Parser)]
#[command(version)]
struct Cli {
    #[arg(value_name = "HOST[:PORT]")]
    server: Address,
    /// How many bots join
    #[arg(long, value_name = "N", default_value_t = 16, value_parser = value_parser!(u16).range(1..=4096))]
    count: u16,
    /// How many of them may be joining at one time
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = value_parser!(u16).range(1..=512))]
    at_once: u16,
    /// How long they play after the last has joined
    #[arg(long, value_name = "S", default_value_t = 30.0, value_parser = number(0.1..=86_400.0))]
    seconds: f32,
    /// Also write the summary to this file
    #[arg(long, value_name = "FILE")]
    json: Option<PathBuf>,
    /// Add this much to the round trip
    #[arg(long, value_name = "MS", default_value_t = 0.0, value_parser = number(0.0..=1000.0))]
    latency: f32,
    /// Make each datagram up to this much early or late
    #[arg(long, value_name = "MS", default_value_t = 0.0, value_parser = number(0.0..=1000.0))]
    jitter: f32,
    /// Lose this share of the datagrams, each way
    #[arg(long, value_name = "PERCENT", default_value_t = 0.0, value_parser = number(0.0..=100.0))]
    loss: f32,
    /// Lose them in runs of this mean length
    #[arg(long, value_name = "N", default_value_t = 1.0, value_parser = number(1.0..=100.0))]
    burst: f32,
    /// Deliver this share of the datagrams twice
    #[arg(long, value_name = "PERCENT", default_value_t = 0.0, value_parser = number(0.0..=100.0))]
    duplicates: f32,
    /// Hold this share of them back by up to 200 ms
    #[arg(long, value_name = "PERCENT", default_value_t = 0.0, value_parser = number(0.0..=100.0))]
    reordering: f32,
    /// Hold everything back for this long, about every ten seconds
    #[arg(long, value_name = "MS", default_value_t = 0.0, value_parser = number(0.0..=8000.0))]
    stall: f32,
    /// Send them all to the level's spawn
    #[arg(long)]
    gather: bool,
    /// The server's admin port. Adds its tick times, and checks drawn positions against its own
    #[arg(long, value_name = "ADDR:PORT")]
    admin: Option<SocketAddr>,
    /// The server's password
    #[arg(long, env = "RAVELIN_PASSWORD", value_name = "TEXT", hide_env_values = true)]
    password: Option<String>,
    /// The server's load-test key. It lets bots past the password and the limits for an address, and nothing is stored about them
    #[arg(long, env = "RAVELIN_LOAD_TEST_KEY", value_name = "TEXT", hide_env_values = true)]
    load_test_key: Option<String>,
    /// Keep the bots' identities and the server's key in this folder [default: for this run only]
    #[arg(long, value_name = "DIR")]
    data: Option<PathBuf>,
    /// Accept a server whose key has changed
    #[arg(long, requires = "data")]
    trust_new_key: bool,
    /// For the bots' choices and the impaired links
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
}

fn main() -> ExitCode {
    match load(Cli::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}

fn load(cli: Cli) -> Result<()> {
    let cannot_write = |path: &PathBuf| format!("cannot write {}", path.display());
    if let Some(path) = &cli.json {
        // Better to hear of a wrong path before the run than after it.
        File::options().create(true).append(true).open(path).with_context(|| cannot_write(path))?;
    }
    let known = cli.data.as_deref().map_or_else(KnownServers::in_memory, KnownServers::in_folder);
    let milliseconds = |count: f32| Duration::from_secs_f32(count / 1e3);
    let plan = Plan {
        server: cli.server,
        known: known.trusting_new_keys(cli.trust_new_key),
        identity: cli
            .data
            .as_deref()
            .map_or_else(|| Ok(Identity::random()), Identity::in_folder)?,
        passes: Passes {
            password: cli.password.unwrap_or_default(),
            load_test_key: cli.load_test_key.unwrap_or_default(),
        },
        admin: cli.admin,
        count: cli.count.into(),
        at_once: cli.at_once.into(),
        length: Duration::from_secs_f32(cli.seconds),
        impairment: Impairment {
            round_trip: milliseconds(cli.latency),
            jitter: milliseconds(cli.jitter),
            loss: cli.loss / 100.0,
            burst: cli.burst,
            duplicates: cli.duplicates / 100.0,
            reordering: cli.reordering / 100.0,
            stall: milliseconds(cli.stall),
        },
        gathers: cli.gather,
        seed: cli.seed,
    };
    let (summary, failure) = run(plan, |count| eprintln!("{count} playing"))?;
    if let Some(path) = &cli.json {
        fs::write(path, serde_json::to_string_pretty(&summary)? + "\n")
            .with_context(|| cannot_write(path))?;
    }
    if summary.joined > 0 {
        println!("{summary}");
    }
    failure.map_or(Ok(()), Err)
}
