//! `ravelin-server`: hosts a match, looks after its files, or simulates a script.

mod designing;
mod hosting;
mod inspecting;
mod log;
mod replaying;

use std::fs::File;
use std::io::{self, BufWriter, Read};
use std::net::Ipv4Addr;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};
use ravelin_server::backup::{back_up, restore};
use ravelin_server::baking::{bake, bakery};
use ravelin_server::console;
use ravelin_server::key::Key;
use ravelin_server::level::{open_content, survey_arena};
use ravelin_server::settings::{BadSettings, Flags, Layers, LogFormat};
use ravelin_simulation::{Options, Simulation};

/// A tick makes thousands of small allocations, on which the system's allocator is slow.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

const MAX_SCRIPT_BYTES: usize = 16 << 20;

/// Hosts a Ravelin match. A flag beats its variable, which beats its key in server.toml.
#[derive(Parser)]
#[command(version)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    flags: Flags,
}

#[derive(Subcommand)]
enum Command {
    /// Run console commands with no network, as fast as possible, and print the events
    Simulate {
        /// A file of commands, or - for standard input
        script: PathBuf,
    },
    /// Play back what --record has written, and check that it reaches the same state
    Replay(replaying::Replay),
    /// Load content, and report every fault with its file and line
    Check {
        /// Laid over the default content [default: as for hosting, or else this folder if it has content]
        #[arg(value_name = "DIR")]
        folder: Option<PathBuf>,
    },
    /// Write the default content out, for editing
    Export {
        #[arg(value_name = "DIR")]
        folder: PathBuf,
    },
    /// List the bones, clips, meshes and size of a glTF file, and print a definition to start from
    InspectModel(inspecting::Options),
    /// Copy the key, the settings and the database into a new folder, while the server runs or not
    Backup { folder: PathBuf },
    /// Add a backup's records to the database, with its key and settings if there are none
    Restore { folder: PathBuf },
    /// Make a key file if there is none, and print its fingerprint
    Key { file: PathBuf },
    /// Ask a running server's admin port whether it is healthy
    Health,
    /// Write the navigation meshes of a content folder's levels into it, so that no server bakes them
    Bake {
        /// [default: that of --content]
        #[arg(value_name = "DIR")]
        folder: Option<PathBuf>,
    },
}

fn main() -> ExitCode {
    let outcome = Layers::new(Cli::command()).map_err(|it| BadSettings(it).into()).and_then(run);
    let is_unread = |error: &io::Error| error.kind() == io::ErrorKind::BrokenPipe;
    match outcome {
        Err(error) if !error.downcast_ref().is_some_and(is_unread) => {
            eprintln!("error: {error:#}");
            ExitCode::from(if error.is::<BadSettings>() { 2 } else { 1 })
        }
        _ => ExitCode::SUCCESS,
    }
}

fn parse(layers: &Layers) -> Cli {
    Cli::from_arg_matches(&layers.0.clone().get_matches()).unwrap_or_else(|error| error.exit())
}

/// The flags and variables over `server.toml`. Only a file that was named has to be there.
fn with_file(layers: &Layers) -> Result<Flags> {
    let flags = parse(layers).flags;
    match flags.config_path() {
        path if flags.config.is_none() && !path.exists() => Ok(flags),
        path => Ok(parse(&layers.over_file(&path).map_err(BadSettings)?).flags),
    }
}

fn run(layers: Layers) -> Result<()> {
    let Cli { command, flags } = parse(&layers);
    let Some(command) = command else { return hosting::host(layers) };
    let _log = log::start(LogFormat::Text)?;
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
    match command {
        // It reads no server.toml, so that one script and seed give one output anywhere.
        Command::Simulate { script } => simulate(&script, &flags),
        Command::Replay(replay) => {
            replaying::refuse_rules(&layers.0.get_matches()).map_err(BadSettings)?;
            replay.run(flags.threads.into())
        }
        Command::Check { folder: Some(folder) } => {
            designing::check(Some(&folder), flags.level.as_deref())
        }
        Command::Check { folder: None } => {
            let flags = with_file(&layers)?;
            designing::check(flags.content.as_deref(), flags.level.as_deref())
        }
        Command::InspectModel(options) => inspecting::run(&options, flags.content.as_deref()),
        Command::Export { folder } => designing::export(&folder),
        Command::Backup { folder } => runtime?
            .block_on(back_up(&with_file(&layers)?.storage()?, &folder))
            .map(|it| println!("{it}")),
        Command::Restore { folder } => runtime?
            .block_on(restore(&with_file(&layers)?.storage()?, &folder))
            .map(|it| println!("{it}")),
        Command::Key { file } => {
            Key::load_or_make(&file).map(|key| println!("{}", key.fingerprint))
        }
        Command::Health => check_health(&with_file(&layers)?),
        Command::Bake { folder } => {
            let folder =
                folder.or(with_file(&layers)?.content).context("name a content folder to bake.");
            bake(&folder.map_err(BadSettings)?, io::stdout())
        }
    }
}

fn check_health(flags: &Flags) -> Result<()> {
    let mut admin = flags.admin;
    if admin.ip().is_unspecified() {
        admin.set_ip(Ipv4Addr::LOCALHOST.into());
    }
    let response = minreq::get(format!("http://{admin}/healthz")).with_timeout(5).send();
    let response =
        response.map_err(|why| anyhow::anyhow!("no server answers at {admin} ({why})."))?;
    ensure!(response.status_code == 200, "the server at {admin} has stopped ticking.");
    println!("ok");
    Ok(())
}

fn simulate(script: &Path, flags: &Flags) -> Result<()> {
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

    let (seed, threads) = (flags.seed.unwrap_or(0), flags.threads.into());
    let options = Options { seed, threads, keeps_corpses: true, ..Options::default() };
    let (content, level) = (open_content(flags.content.as_deref())?, flags.level.as_deref());
    let content = flags.rules().apply(content);
    let arena = survey_arena(content, level.unwrap_or("flat"), &bakery(Some(&flags.data)))?;
    arena.check_room().unwrap_or_else(|why| tracing::warn!("{why}"));
    let simulation = Simulation::new(arena.into(), options);
    let (text, ..) = encoding_rs::UTF_8.decode(&bytes);
    console::run_script(simulation, &name, &text, BufWriter::new(io::stdout().lock()))
}
