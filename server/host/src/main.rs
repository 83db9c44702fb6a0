//! `ravelin-server`: hosts a match, or simulates a script.

use std::fs::{self, File};
use std::io::{self, BufWriter, IsTerminal, Read};
use std::net::SocketAddr;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use clap::{Args, Parser, Subcommand, value_parser};
use ravelin_server::game::Setup;
use ravelin_server::level::open_arena;
use ravelin_server::{Running, Settings, console};
use ravelin_shared::content::{Content, Ground};
use ravelin_shared::level::{DEFAULT_LEVEL, Level};
use ravelin_shared::navigation::Baked;
use ravelin_simulation::{Options, Simulation};
use tracing::info;

/// A tick makes thousands of small allocations, on which the system's allocator is slow.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

const MAX_SCRIPT_BYTES: usize = 16 << 20;

/// Hosts a Ravelin match.
#[derive(Parser)]
#[command(version)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    hosting: Hosting,
    /// A level in the content, or a binary glTF file [default: valley, or flat for `simulate`]
    #[arg(long, env = "RAVELIN_LEVEL", global = true, value_name = "ID|FILE")]
    level: Option<String>,
    /// The same seed gives the same start [default: random, or 0 for `simulate`]
    #[arg(long, env = "RAVELIN_SEED", global = true, value_name = "N")]
    seed: Option<u64>,
    /// How many threads share a tick. The result is the same for any number
    #[arg(long, env = "RAVELIN_THREADS", global = true, value_name = "N", default_value_t = 1)]
    #[arg(value_parser = value_parser!(u16).range(1..=256))]
    threads: u16,
}

#[derive(Args)]
struct Hosting {
    /// Where players reach the server: TCP to join and UDP to play
    #[arg(long, env = "RAVELIN_BIND", value_name = "ADDR:PORT", default_value = "0.0.0.0:27500")]
    bind: SocketAddr,
    /// Where /status is served, over plain HTTP with no password
    #[arg(
        long,
        env = "RAVELIN_ADMIN",
        value_name = "ADDR:PORT",
        default_value = "127.0.0.1:27501"
    )]
    admin: SocketAddr,
    /// Where the server's key lives. Made on first run
    #[arg(long, env = "RAVELIN_DATA", value_name = "DIR", global = true)]
    #[arg(default_value_os_t = dirs::data_dir().unwrap_or_default().join("ravelin-server"))]
    data: PathBuf,
    /// What the server calls itself
    #[arg(long, env = "RAVELIN_NAME", value_name = "TEXT", default_value = "Ravelin")]
    name: String,
    /// Keep this many monsters alive, and spread them and the players over the level
    #[arg(long, env = "RAVELIN_MONSTERS", value_name = "N", value_parser = value_parser!(u32).range(..=100_000))]
    monsters: Option<u32>,
    /// How many can play at once
    #[arg(long, env = "RAVELIN_MAX_PLAYERS", value_name = "N", default_value_t = 512)]
    #[arg(value_parser = value_parser!(u32).range(1..=4096))]
    max_players: u32,
}

#[derive(Subcommand)]
enum Command {
    /// Run console commands with no network, as fast as possible, and print the events
    Simulate {
        /// A file of commands, or - for standard input
        script: PathBuf,
    },
    /// Write the navigation meshes of the built-in levels into a content folder
    Bake { folder: PathBuf },
}

fn main() -> ExitCode {
    let Cli { command, hosting, level, seed, threads } = Cli::parse();
    let filter = format!("info,{}", ravelin_net::LOG_FILTER);
    let logs = tracing_subscriber::fmt().with_env_filter(filter).with_target(false);
    logs.with_writer(io::stderr).with_ansi(io::stderr().is_terminal()).init();

    let threads = threads.into();
    let outcome = match command {
        None => host(hosting, level, seed.unwrap_or_else(|| fastrand::u64(..)), threads),
        Some(Command::Simulate { script }) => {
            let options = Options {
                seed: seed.unwrap_or(0),
                threads,
                keeps_corpses: true,
                ..Options::default()
            };
            simulate(&script, level.as_deref().unwrap_or("flat"), options)
        }
        Some(Command::Bake { folder }) => bake(&folder),
    };
    let is_unread = |error: &io::Error| error.kind() == io::ErrorKind::BrokenPipe;
    match outcome {
        Err(error) if !error.downcast_ref().is_some_and(is_unread) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
        _ => ExitCode::SUCCESS,
    }
}

fn host(hosting: Hosting, level: Option<String>, seed: u64, threads: usize) -> Result<()> {
    let Hosting { bind, admin, data, name, monsters, max_players } = hosting;
    let level = level.unwrap_or(DEFAULT_LEVEL.into());
    let setup = Setup { monsters, max_players, seed, threads };
    let running = ravelin_server::start(Settings {
        name,
        bind,
        admin: Some(admin),
        data,
        level: level.clone(),
        setup,
    })?;

    let (address, port) = (running.address, running.address.port());
    let host = if address.ip().is_unspecified() {
        format!("THIS-HOST:{port}")
    } else {
        address.to_string()
    };
    info!("Ready on {address} (TCP and UDP), with level {level} and seed {seed}");
    info!("Players join with: ravelin {host}");
    info!("The server's key is {}", running.fingerprint);
    info!("Status is at http://{}/status", running.admin.unwrap_or(admin));
    tokio::runtime::Builder::new_current_thread()
        .enable_all()
        .build()?
        .block_on(until_stopped(&running))
}

async fn until_stopped(running: &Running) -> Result<()> {
    #[cfg(unix)]
    let mut terminate = tokio::signal::unix::signal(tokio::signal::unix::SignalKind::terminate())?;
    #[cfg(windows)]
    let mut terminate = tokio::signal::windows::ctrl_close()?;
    let fails = async {
        while running.is_ticking() {
            tokio::time::sleep(Duration::from_millis(250)).await;
        }
    };
    tokio::select! {
        _ = tokio::signal::ctrl_c() => {}
        _ = terminate.recv() => {}
        () = fails => bail!("the simulation has stopped, for the reason given above."),
    }
    info!("Stopping");
    Ok(())
}

fn simulate(script: &Path, level: &str, options: Options) -> Result<()> {
    let (name, source): (String, io::Result<Box<dyn Read>>) = match script.to_str() {
        Some("-") => ("stdin".into(), Ok(Box::new(io::stdin()))),
        _ => (script.display().to_string(), File::open(script).map(|file| Box::new(file) as _)),
    };
    let mut bytes = Vec::new();
    source
        .and_then(|source| source.take(MAX_SCRIPT_BYTES as u64 + 1).read_to_end(&mut bytes))
        .with_context(|| format!("cannot read {name}"))?;
    ensure!(
        bytes.len() <= MAX_SCRIPT_BYTES,
        "{name} is over {} MB, which is the most.",
        MAX_SCRIPT_BYTES >> 20
    );

    let simulation = Simulation::new(open_arena(Content::embedded()?, level)?, options);
    let (text, ..) = encoding_rs::UTF_8.decode(&bytes);
    console::run_script(simulation, &name, &text, BufWriter::new(io::stdout().lock()))
}

fn bake(folder: &Path) -> Result<()> {
    let content = Content::embedded()?;
    for (id, _) in content.levels.iter().filter(|(_, plan)| matches!(plan.ground, Ground::Model(_)))
    {
        let level = Level::from_content(&content, id)?;
        let path = folder.join(Baked::path_for(&level));
        fs::write(&path, Baked::file_for(&content, &level)?)
            .with_context(|| format!("cannot write {}", path.display()))?;
        println!("{}", path.display());
    }
    Ok(())
}
