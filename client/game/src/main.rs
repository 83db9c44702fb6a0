//! `ravelin`: the game. It opens the menu, or goes straight into a match.

mod actors;
mod benchmark;
mod convert;
mod effects;
mod entry;
mod failure;
mod frugal;
mod gallery;
mod hud;
mod landscape;
mod link;
mod loading;
mod menus;
mod mipmaps;
mod models;
mod palette;
mod player;
mod preview;
mod quality;
mod screenshot;
mod settings;
mod sketch;
mod sound;
mod window;

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use bevy::prelude::{App, AppExit, TaskPoolOptions};
use clap::{Args, Parser, value_parser};
use ravelin_client::join::{Address, default_data_folder};
use ravelin_shared::level::DEFAULT_LEVEL;

use crate::failure::Failure;
use crate::link::{Joining, Remote, Solo, Venue};
use crate::menus::{Backdrop, Menu, Screen};
use crate::quality::Quality;
use crate::screenshot::Destination;
use crate::settings::{Flags, Settings, Store};

/// Plays Ravelin. With no server and no flag for solo play, it opens the menu.
#[derive(Parser)]
#[command(
    version,
    after_help = "The controls are under Settings in the menu, which Esc opens during play."
)]
struct Cli {
    /// The server to join
    #[arg(value_name = "HOST[:PORT]", conflicts_with_all = ["solo", "level", "monsters", "seed"])]
    server: Option<Address>,
    /// Host a private match in this process, and join it
    #[arg(long)]
    solo: bool,
    /// Open the menu, as with no arguments
    #[arg(long, conflicts_with_all = ["server", "solo", "level", "monsters", "seed"])]
    menu: bool,
    /// What the server calls you [default: as in the settings]
    #[arg(long, value_name = "TEXT")]
    name: Option<String>,
    /// The password of the server that is named
    #[arg(long, env = "RAVELIN_PASSWORD", value_name = "TEXT", hide_env_values = true)]
    password: Option<String>,
    /// Where the settings, your identity, the keys of known servers and downloads live
    #[arg(long, value_name = "DIR", default_value_os_t = default_data_folder(), global = true)]
    data: PathBuf,
    /// A folder that is laid over the default content, for solo play and previews
    #[arg(long, value_name = "DIR", global = true)]
    content: Option<PathBuf>,
    /// Join even if the server's key has changed, and remember the new one
    #[arg(long)]
    trust_new_key: bool,
    /// How much the graphics may cost [default: as in the settings]
    #[arg(long, value_enum, global = true)]
    quality: Option<Quality>,
    /// Save a PNG picture once the world is drawn, and exit
    #[arg(long, value_name = "FILE", global = true)]
    screenshot: Option<PathBuf>,
    #[command(flatten, next_help_heading = "Solo play")]
    hosting: Hosting,
    #[command(flatten, next_help_heading = "Measuring")]
    measuring: benchmark::Options,
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Render pictures of each character, landmark and screen
    Gallery(gallery::Gallery),
    /// Show a character with its clips and sockets, or a level, and follow the files as they are saved
    Preview(preview::Preview),
}

#[derive(Args)]
struct Hosting {
    /// A level in the content, or a glTF or RON file [default: valley]
    #[arg(long, value_name = "ID|FILE")]
    level: Option<String>,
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
    window::silence_driver();
    let destination = cli.screenshot.map(Destination::check).transpose()?;
    let (darkroom, preview) = match cli.command {
        Some(Command::Gallery(gallery)) => match gallery.prepare()? {
            None => return Ok(AppExit::Success),
            darkroom => (darkroom, None),
        },
        Some(Command::Preview(preview)) => {
            (None, Some(preview.prepare(cli.content.clone(), cli.data.clone())?))
        }
        None => (None, None),
    };
    // The pools are process-wide, and a server or a session would size them for itself alone.
    TaskPoolOptions::default().create_default_pools();

    let (mut app, failure) = (App::new(), Failure::default());
    let settings = match darkroom {
        // Its pictures are the same for everyone, and leave the player's file alone.
        Some(_) => {
            Settings { quality: cli.quality.unwrap_or(Quality::Medium), ..Settings::default() }
        }
        None => {
            let flags = Flags { name: cli.name, quality: cli.quality };
            let (store, settings) = Store::open(&cli.data, flags);
            if let Some(complaint) = store.peek_complaint() {
                eprintln!("warning: {}", hud::plain(&complaint));
            }
            app.insert_resource(store);
            settings
        }
    };
    let Hosting { level, monsters, seed } = cli.hosting;
    let is_solo = cli.solo || level.is_some() || monsters.is_some() || seed.is_some();
    let level = level.unwrap_or(DEFAULT_LEVEL.into());
    let (content, data) = (cli.content.clone(), Some(cli.data.clone()));
    let solo = Venue::Solo(Solo { content, data, level, monsters, seed });
    let remote = |address| Remote {
        address,
        folder: cli.data.clone(),
        trusts_any_key: cli.trust_new_key,
        password: cli.password.unwrap_or_default(),
    };
    let venue =
        cli.server.map(remote).map(Venue::Server).or(is_solo.then_some(solo)).filter(|_| !cli.menu);

    let mut menu = Menu::new(cli.data, &settings);
    menu.content = cli.content;
    if darkroom.is_some() || preview.is_some() {
        menu.reset([]);
    } else if let Some(venue) = venue {
        app.insert_resource(Joining::start_before_window(venue.clone(), settings.name.clone())?);
        menu.expect_match(venue);
    } else {
        app.init_resource::<Backdrop>();
        menu.reset([Screen::Title]);
    }
    app.insert_resource(failure.clone()).insert_resource(settings).insert_resource(menu);
    models::serve(&mut app);
    window::open(&mut app)?;
    app.add_plugins((
        (window::plugin, settings::plugin, menus::plugin),
        link::plugin,
        models::plugin,
        loading::plugin,
        landscape::plugin,
        player::plugin,
        actors::plugin,
        effects::plugin,
        hud::plugin,
        sound::plugin,
        sketch::plugin,
        frugal::plugin,
    ));
    if let Some(darkroom) = darkroom {
        app.add_plugins(darkroom);
    }
    if let Some(preview) = preview {
        app.add_plugins(preview);
    }
    benchmark::install(&mut app, cli.measuring);
    if let Some(destination) = destination {
        app.insert_resource(destination).add_plugins(screenshot::plugin);
    }
    let exit = app.run();
    failure.check().map(|()| exit)
}
