//! `ravelin`: joins or hosts a match, and plays it in first person.

mod actors;
mod convert;
mod failure;
mod hud;
mod landscape;
mod link;
mod loading;
mod models;
mod palette;
mod player;
mod quality;
mod screenshot;
mod settings;
mod sketch;
mod sound;
mod tracers;
mod window;

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use bevy::prelude::{App, AppExit, TaskPoolOptions};
use clap::{Args, Parser, value_parser};
use ravelin_client::join::{Address, KnownServers, default_data_folder};
use ravelin_shared::level::DEFAULT_LEVEL;

use crate::failure::Failure;
use crate::link::{Joining, Venue};
use crate::quality::Quality;
use crate::screenshot::Destination;
use crate::settings::Settings;

/// Plays Ravelin: on a server, or alone if none is given.
#[derive(Parser)]
#[command(version, after_help = hud::CONTROLS)]
struct Cli {
    /// The server to join
    #[arg(value_name = "HOST[:PORT]", conflicts_with_all = ["solo", "level", "monsters", "seed"])]
    server: Option<Address>,
    /// Host a private match in this process, and join it
    #[arg(long)]
    solo: bool,
    /// What the server calls you
    #[arg(long, value_name = "TEXT", default_value = "Player")]
    name: String,
    /// Where the keys of known servers live
    #[arg(long, value_name = "DIR", default_value_os_t = default_data_folder())]
    data: PathBuf,
    /// Join even if the server's key has changed, and remember the new one
    #[arg(long)]
    trust_new_key: bool,
    /// How much the graphics may cost
    #[arg(long, value_enum, default_value_t = Quality::Medium)]
    quality: Quality,
    /// Save a PNG picture once the world is drawn, and exit
    #[arg(long, value_name = "FILE")]
    screenshot: Option<PathBuf>,
    #[command(flatten, next_help_heading = "Solo play")]
    hosting: Hosting,
}

#[derive(Args)]
struct Hosting {
    /// A level in the content, or a binary glTF file
    #[arg(long, value_name = "ID|FILE", default_value = DEFAULT_LEVEL)]
    level: String,
    /// Keep this many monsters alive, and start anywhere on the level
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(..=100_000))]
    monsters: Option<u32>,
    /// The same seed gives the same start [default: random]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
}

fn main() -> ExitCode {
    match play(Cli::parse()) {
        Ok(AppExit::Success) => ExitCode::SUCCESS,
        Ok(AppExit::Error(code)) => code.get().into(),
        Err(error) => {
            eprintln!("error: {}", format!("{error:#}").replace('\n', " "));
            ExitCode::FAILURE
        }
    }
}

fn play(cli: Cli) -> Result<AppExit> {
    let destination = cli.screenshot.map(Destination::check).transpose()?;
    // The pools are process-wide, and a server or a session would size them for itself alone.
    TaskPoolOptions::default().create_default_pools();

    let Hosting { level, monsters, seed } = cli.hosting;
    let known = KnownServers::in_folder(&cli.data).trusting_new_keys(cli.trust_new_key);
    let venue = match cli.server {
        Some(address) => Venue::Server(address, known),
        None => Venue::Solo { level, monsters, seed },
    };

    let (mut app, failure) = (App::new(), Failure::default());
    app.insert_resource(failure.clone())
        .insert_resource(Settings { quality: cli.quality, ..Settings::default() });
    models::serve(&mut app);
    window::open(&mut app)?;
    app.add_plugins((
        link::plugin,
        models::plugin,
        loading::plugin,
        landscape::plugin,
        player::plugin,
        actors::plugin,
        tracers::plugin,
        hud::plugin,
        sound::plugin,
        sketch::plugin,
    ));
    app.insert_resource(Joining::start(venue, cli.name));
    if let Some(destination) = destination {
        app.insert_resource(destination).add_plugins(screenshot::plugin);
    }
    let exit = app.run();
    failure.check().map(|()| exit)
}
