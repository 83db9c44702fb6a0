//! `ravelin-bots`: loads a server with bots, and says how it held up.

use std::fs::{self, File};
use std::io::{self, Write};
use std::net::{SocketAddr, ToSocketAddrs};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use clap::{Parser, value_parser};
use ravelin_bots::progress::Progress;
use ravelin_bots::run::{Cast, Plan, run};
use ravelin_bots::thresholds::Thresholds;
use ravelin_client::join::{Address, Identity, KnownServers};
use ravelin_net::wire::Impairment;
use ravelin_shared::protocol::join::Passes;
use ravelin_shared::typed::number;
use signal_hook::consts::{SIGINT, SIGTERM};

/// As many as a server can seat.
const MAX_BOTS: u16 = 4096;

/// Joins bots to a Ravelin server over the real protocol, plays, and prints a summary.
///
/// It exits with 1 if a bot failed to join or was dropped, or a threshold was not met. A ramp exits
/// with 1 if no step held. Ctrl-C ends the run early, and it still reports.
#[derive(Parser)]
#[command(version)]
struct Cli {
    #[arg(value_name = "HOST[:PORT]")]
    server: Address,
    /// How many bots join [default: 16, and in a ramp up to 4096]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=MAX_BOTS.into()))]
    count: Option<u16>,
    /// How many of them may be joining at one time
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = value_parser!(u16).range(1..=512))]
    at_once: u16,
    /// How long they play after the last has joined [default: 30, and in a ramp 10 for each step]
    #[arg(long, value_name = "S", value_parser = number(0.1..=86_400.0))]
    seconds: Option<f32>,
    /// Play for this long first, unmeasured [default: 0, and in a ramp 3 before each step]
    #[arg(long, value_name = "S", value_parser = number(0.0..=3600.0))]
    warm_up: Option<f32>,
    /// Find the most players that the server holds within the thresholds
    #[arg(long)]
    ramp: bool,
    /// The bots of a ramp's first step, and the fewest that a step adds
    #[arg(long, value_name = "N", default_value_t = 32, requires = "ramp", value_parser = value_parser!(u16).range(1..=MAX_BOTS.into()))]
    step: u16,
    /// Send them all to the level's spawn. A server with --monsters keeps scattering them
    #[arg(long)]
    gather: bool,
    /// Share the bots out among this many threads
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = value_parser!(u16).range(1..=256))]
    threads: u16,
    /// The server's admin port. Adds its tick times, and checks drawn positions against its own
    #[arg(long, value_name = "HOST:PORT", value_parser = admin_address)]
    admin: Option<SocketAddr>,
    /// Also write the summary to this file, with the figures of each second
    #[arg(long, value_name = "FILE")]
    json: Option<PathBuf>,
    /// Also write a report with plots to this file
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Show no live progress
    #[arg(long)]
    quiet: bool,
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
    #[command(flatten)]
    thresholds: Thresholds,
    #[command(flatten, next_help_heading = "Impaired links")]
    link: Link,
}

#[derive(clap::Args)]
struct Link {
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
}

impl From<Link> for Impairment {
    fn from(link: Link) -> Impairment {
        let milliseconds = |count: f32| Duration::from_secs_f32(count / 1e3);
        Impairment {
            round_trip: milliseconds(link.latency),
            jitter: milliseconds(link.jitter),
            loss: link.loss / 100.0,
            burst: link.burst,
            duplicates: link.duplicates / 100.0,
            reordering: link.reordering / 100.0,
            stall: milliseconds(link.stall),
        }
    }
}

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    let failures = load(Cli::parse()).unwrap_or_else(|error| vec![format!("{error:#}")]);
    failures.iter().for_each(|failure| _ = writeln!(io::stderr(), "error: {failure}"));
    if failures.is_empty() { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

/// The admin port listens on IPv4 unless it is told otherwise.
fn admin_address(text: &str) -> Result<SocketAddr, &'static str> {
    let found =
        text.trim().to_socket_addrs().ok().and_then(|all| all.min_by_key(|it| it.is_ipv6()));
    found.ok_or("write a known host and a port, as in localhost:27501")
}

fn cannot_write(path: &Path) -> String {
    format!("cannot write {}", path.display())
}

/// Better to hear of a wrong path before the run than after it. It leaves the place as it was, and
/// returns the file's one true path.
fn check_output(path: &PathBuf) -> Result<PathBuf> {
    let is_new = fs::symlink_metadata(path).is_err();
    File::options().create(true).append(true).open(path).with_context(|| cannot_write(path))?;
    let true_path = path.canonicalize().unwrap_or_else(|_| path.clone());
    if is_new {
        fs::remove_file(path).with_context(|| cannot_write(path))?;
    }
    Ok(true_path)
}

/// The first signal sets the flag. A second one, in case that seems to do nothing, ends the program.
fn watch_signals() -> io::Result<Arc<AtomicBool>> {
    let interrupt = Arc::<AtomicBool>::default();
    signal_hook::flag::register_conditional_shutdown(SIGINT, 1, interrupt.clone())?;
    for signal in [SIGINT, SIGTERM] {
        signal_hook::flag::register(signal, interrupt.clone())?;
    }
    Ok(interrupt)
}

/// Each bot has a socket, and the usual soft limit is 1,024. If it stays, a bot that meets it says so.
#[cfg(unix)]
fn allow_more_sockets() {
    use rustix::process::{Resource, getrlimit, setrlimit};
    let (mut limit, wanted) = (getrlimit(Resource::Nofile), u64::from(MAX_BOTS) * 2);
    limit.current = limit.current.map(|it| it.max(wanted).min(limit.maximum.unwrap_or(u64::MAX)));
    setrlimit(Resource::Nofile, limit).ok();
}

/// Returns the reasons why the run has failed, if it has.
fn load(cli: Cli) -> Result<Vec<String>> {
    let [json, html] = [&cli.json, &cli.html].map(|it| it.as_ref().map(check_output).transpose());
    let (json, html) = (json?, html?);
    ensure!(json.is_none() || json != html, "--json and --html need a file each.");
    #[cfg(unix)]
    allow_more_sockets();

    let known = cli.data.as_deref().map_or_else(KnownServers::in_memory, KnownServers::in_folder);
    let cast = Cast {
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
        impairment: cli.link.into(),
        at_once: cli.at_once.into(),
        gathers: cli.gather,
        seed: cli.seed,
    };
    let (count, warm_up, seconds) = if cli.ramp { (MAX_BOTS, 3.0, 10.0) } else { (16, 0.0, 30.0) };
    let plan = Plan {
        admin: cli.admin,
        threads: cli.threads.into(),
        count: cli.count.unwrap_or(count).into(),
        warm_up: Duration::from_secs_f32(cli.warm_up.unwrap_or(warm_up)),
        length: Duration::from_secs_f32(cli.seconds.unwrap_or(seconds)),
        ramp: cli.ramp.then_some(cli.step.into()),
        thresholds: cli.thresholds,
    };
    let report = run(cast, &plan, Progress::new(cli.quiet), watch_signals()?)?;

    // One output that fails must not take the others with it.
    if report.summary.joined > 0 {
        write!(io::stdout(), "{report}").ok();
    }
    let mut failures = report.failures.clone();
    let json = cli.json.map(|path| {
        (path, serde_json::to_string_pretty(&report).expect("every key is a string") + "\n")
    });
    for (path, text) in json.into_iter().chain(cli.html.map(|path| (path, report.page()))) {
        let written = fs::write(&path, text);
        failures.extend(written.err().map(|why| format!("{}: {why}", cannot_write(&path))));
    }
    Ok(failures)
}
