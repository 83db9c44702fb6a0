//! The way into a match: find out its level, load that, and only then connect, so that nobody is
//! attacked behind the loading screen. Whatever waits does so on a thread of its own.

use std::sync::Arc;
use std::thread::{self, JoinHandle};
use std::time::Duration;

use anyhow::{Result, anyhow};
use bevy::prelude::*;
use ravelin_client::join::Download;
use ravelin_shared::protocol::join::check_name;

use super::keeper::Intent;
use super::solo::Baking;
use super::{Connection, Reception, Remote, Seen, Solo, Stage, begin};
use crate::failure::stop_on_error;
use crate::loading::Progress;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(First, advance.pipe(stop_on_error).run_if(resource_exists::<Joining>));
}

#[derive(Clone, Debug, PartialEq)]
pub enum Venue {
    Server(Remote),
    Solo(Solo),
}

/// A match that will have the player.
pub struct Booking {
    stage: Stage,
    connect: Box<dyn FnOnce() -> Result<Connection> + Send + Sync>,
}

/// Removing it gives up.
#[derive(Resource)]
pub enum Joining {
    Asking(JoinHandle<Result<Booking>>, Transfer),
    Booked(Booking),
    Loading(Booking),
    Connecting(JoinHandle<Result<Connection>>),
}

/// Dropping it stops the download, if there is one.
#[derive(Default, Deref)]
pub struct Transfer(#[deref] Arc<Download>, Baking);

impl Transfer {
    pub fn baked(&self) -> Option<f32> {
        *self.1.lock().ok()?
    }
}

impl Drop for Transfer {
    fn drop(&mut self) {
        self.0.cancel();
    }
}

impl Venue {
    /// Blocks until the server has answered, or the level has been read.
    fn book(self, name: &str, download: Arc<Download>, baking: Baking) -> Result<Booking> {
        match self {
            Venue::Server(remote) => remote.book(name.into(), download),
            Venue::Solo(solo) => {
                solo.book(check_name(name).map_err(|why| anyhow!("{why}."))?.into(), baking)
            }
        }
    }
}

impl Booking {
    pub(super) fn new(
        stage: Stage,
        connect: impl FnOnce() -> Result<Connection> + Send + Sync + 'static,
    ) -> Booking {
        Booking { stage, connect: Box::new(connect) }
    }

    /// Blocks until the server has placed the player.
    pub(super) fn connect(self) -> Result<Connection> {
        (self.connect)()
    }
}

impl Joining {
    pub fn start(venue: Venue, name: String) -> Joining {
        let transfer = Transfer::default();
        let (download, baking) = (transfer.0.clone(), transfer.1.clone());
        Joining::Asking(thread::spawn(move || venue.book(&name, download, baking)), transfer)
    }

    /// Waits for the answer, since a refusal needs no window. A download does, to show how it goes.
    pub fn start_before_window(venue: Venue, name: String) -> Result<Joining> {
        let mut joining = Joining::start(venue, name);
        loop {
            joining = match joining {
                Joining::Asking(thread, _) if thread.is_finished() => {
                    return outcome(thread).map(Joining::Booked);
                }
                Joining::Asking(_, ref transfer)
                    if transfer.bytes().is_none() && transfer.baked().is_none() =>
                {
                    joining
                }
                downloading => return Ok(downloading),
            };
            thread::sleep(Duration::from_millis(5));
        }
    }
}

fn advance(world: &mut World) -> Result<()> {
    let Some(joining) = world.remove_resource() else { return Ok(()) };
    let next = match joining {
        Joining::Asking(thread, _) if thread.is_finished() => Joining::Booked(outcome(thread)?),
        Joining::Booked(booking) => {
            let stage = booking.stage.clone();
            let seen = Seen::stand_in(&stage, stage.level.plan.spawn);
            begin(world, stage, seen);
            Joining::Loading(booking)
        }
        Joining::Loading(booking) if world.resource::<Progress>().is_warm() => {
            Joining::Connecting(thread::spawn(|| booking.connect()))
        }
        Joining::Connecting(thread) if thread.is_finished() => {
            return arrive(world, outcome(thread)?);
        }
        waiting => waiting,
    };
    world.insert_resource(next);
    Ok(())
}

fn outcome<T>(thread: JoinHandle<Result<T>>) -> Result<T> {
    thread.join().map_err(|_| anyhow!("the game has failed while joining. Try again."))?
}

fn arrive(world: &mut World, mut connection: Connection) -> Result<()> {
    let (stage, seen) = connection.keeper.frame(Intent::default(), |session| {
        let stage = Stage { content: session.content().clone(), level: session.level().clone() };
        (stage, Seen::of(session, None))
    })?;
    if Arc::ptr_eq(&stage.level, &world.resource::<Stage>().level) {
        world.insert_resource(seen);
    } else {
        // The server has moved on to another level, or other content, meanwhile.
        begin(world, stage, seen);
    }
    world.insert_resource(Reception::default());
    world.insert_non_send(connection);
    Ok(())
}
