//! Hosts and joins on a thread of its own, so that the window stays alive meanwhile.

use std::net::Ipv4Addr;
use std::thread::{self, JoinHandle};

use anyhow::{Context, Result, anyhow};
use bevy::prelude::*;
use ravelin_client::Joiner;
use ravelin_client::join::{Address, KnownServers};
use ravelin_server::Running;
use ravelin_server::game::Setup;
use ravelin_shared::content::Content;

use super::keeper::{Intent, Keeper};
use super::{Connection, Seen, Stage, begin};
use crate::failure::stop_on_error;
use crate::sketch::Sketch;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(First, arrive.pipe(stop_on_error).run_if(resource_exists::<Joining>));
}

pub enum Venue {
    Server(Address, KnownServers),
    Solo { level: String, monsters: Option<u32>, seed: Option<u64> },
}

#[derive(Resource)]
pub struct Joining(JoinHandle<Result<Connection>>);

impl Joining {
    pub fn start(venue: Venue, name: String) -> Joining {
        Joining(thread::spawn(move || {
            let (address, known, server) = match venue {
                Venue::Server(address, known) => (address, known, None),
                Venue::Solo { level, monsters, seed } => {
                    let server = host(level, monsters, seed)?;
                    (server.address.into(), KnownServers::in_memory(), Some(server))
                }
            };
            let seat = Joiner::new(Content::embedded()?.into(), known).join(&address, &name)?;
            Ok(Connection { keeper: Keeper::start(seat)?, server })
        }))
    }
}

fn host(level: String, monsters: Option<u32>, seed: Option<u64>) -> Result<Running> {
    // The server reads its key once, as it starts.
    let folder = tempfile::tempdir().context("cannot make a temporary folder for solo play")?;
    let seed = seed.unwrap_or_else(|| fastrand::u64(..));
    ravelin_server::start(ravelin_server::Settings {
        name: "Solo".into(),
        bind: (Ipv4Addr::LOCALHOST, 0).into(),
        admin: None,
        data: folder.path().into(),
        level,
        setup: Setup { monsters, max_players: 1, seed, threads: 1 },
    })
}

fn arrive(world: &mut World) -> Result<()> {
    if !world.resource::<Joining>().0.is_finished() {
        return Ok(());
    }
    let Joining(thread) = world.remove_resource().expect("it was there just now");
    let mut connection = thread.join().map_err(|_| anyhow!("joining has failed."))??;
    let (stage, seen) = connection.keeper.frame(Intent::default(), |session| {
        let stage = Stage { content: session.content().clone(), level: session.level().clone() };
        (stage, Seen::of(session, None))
    })?;
    begin(world, stage, seen);
    if let Some(server) = &connection.server {
        world.insert_resource(Sketch(server.sketcher()));
    }
    world.insert_non_send(connection);
    Ok(())
}
