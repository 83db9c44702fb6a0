//! Hosts a private match on a thread of its own. It opens no socket, and its clock can be stopped.

use std::path::PathBuf;
use std::sync::mpsc::{self, Receiver, Sender, TryRecvError};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::Result;
use glam::Vec3;
use ravelin_client::Seat;
use ravelin_net::wire::Hub;
use ravelin_server::Ink;
use ravelin_server::baking::bakery;
use ravelin_server::game::{Applicant, Game, Setup, next_tick_due};
use ravelin_server::level::{open_content, survey_arena};
use ravelin_shared::protocol::identity::PlayerId;

use super::clock::Clock;
use super::joining::Booking;
use super::keeper::Keeper;
use super::{Connection, Stage};

#[derive(Clone, Debug, PartialEq)]
pub struct Solo {
    /// Laid over the default content.
    pub content: Option<PathBuf>,
    /// Where its navigation mesh is kept.
    pub data: Option<PathBuf>,
    /// An id in the content, or a glTF file.
    pub level: String,
    /// An endless horde of so many, in place of the level's match.
    pub monsters: Option<u32>,
    pub seed: Option<u64>,
}

/// Dropping it stops the match.
pub struct Host {
    /// Places to sketch the AI round.
    wishes: Sender<Vec3>,
    sketch: Arc<Mutex<Vec<Stroke>>>,
}

/// The share of a navigation mesh that has been baked, once that has taken long enough to show.
pub type Baking = Arc<Mutex<Option<f32>>>;

pub type Stroke = (Vec3, Vec3, Ink);

impl Solo {
    pub fn book(self, name: String, baking: Baking) -> Result<Booking> {
        let (mut bakery, began) = (bakery(self.data.as_deref()), Instant::now());
        let in_terminal = bakery.progress.take();
        bakery.progress = Some(Arc::new(move |level, share| {
            in_terminal.iter().for_each(|show| show(level, share));
            *baking.lock().expect("it only holds a number") =
                Some(share).filter(|_| began.elapsed().as_secs() > 1);
        }));
        let arena = survey_arena(open_content(self.content.as_deref())?, &self.level, &bakery)?;
        let arena = Arc::new(arena.playable()?);
        let stage = Stage { content: arena.content.clone(), level: arena.level.clone() };
        let seed = self.seed.unwrap_or_else(|| fastrand::u64(..));
        let setup = Setup { monsters: self.monsters, seed, threads: 1 };
        Ok(Booking::new(stage.clone(), move || {
            let hub = Hub::default();
            let plug = hub.plug();
            let (address, mut game) = (plug.address, Game::new(arena, &setup, Box::new(plug)));
            let Stage { content, level } = stage;
            let token = game.admit(Applicant::guest(PlayerId(0), name, level.hash))?;
            let seat = Seat { address, token, content, level };
            let clock = Clock::start();
            let host = Host::start(game, clock.clone())?;
            let keeper = Keeper::start(seat, Box::new(hub.plug()), clock)?;
            // The world waits until it is on screen.
            keeper.clock().set_running(false);
            Ok(Connection { keeper, host: Some(host) })
        }))
    }
}

impl Host {
    fn start(game: Game, clock: Clock) -> Result<Host> {
        let ((wishes, heard), sketch) = (mpsc::channel(), Arc::default());
        let board = Arc::clone(&sketch);
        thread::Builder::new()
            .name("tick".into())
            .spawn(move || run(game, &clock, &heard, &board))?;
        Ok(Host { wishes, sketch })
    }

    /// The last lines that were drawn of what the AI is up to. The next will be round `centre`.
    pub fn sketch(&self, centre: Vec3) -> Vec<Stroke> {
        // It fails only if the match has stopped, which the session reports.
        _ = self.wishes.send(centre);
        self.sketch.lock().map(|lines| lines.clone()).unwrap_or_default()
    }
}

fn run(mut game: Game, clock: &Clock, wishes: &Receiver<Vec3>, sketch: &Mutex<Vec<Stroke>>) {
    let mut due = Duration::ZERO;
    loop {
        if clock.now() >= due {
            game.tick(clock.now());
            for (player, _) in game.take_orders() {
                game.tell(Some(player), "Solo play has no console.");
            }
            due = next_tick_due(due, clock.now());
        }
        match wishes.try_recv() {
            Ok(first) => {
                let strokes = game.simulation.sketch(wishes.try_iter().last().unwrap_or(first));
                let lines = strokes.iter().map(|it| (it.from, it.to, it.ink)).collect();
                *sketch.lock().expect("copying lines does not panic") = lines;
            }
            Err(TryRecvError::Empty) => {}
            Err(TryRecvError::Disconnected) => return,
        }
        thread::sleep(due.saturating_sub(clock.now()));
    }
}

#[cfg(test)]
mod tests {
    use ravelin_shared::time::TICK;

    use super::super::Intent;
    use super::*;

    #[test]
    fn a_pause_stops_the_world_and_play_goes_on_after_it() {
        let solo = Solo {
            content: None,
            data: None,
            level: "flat".into(),
            monsters: Some(5),
            seed: Some(1),
        };
        let mut connection = solo.book("Ann".into(), Baking::default()).unwrap().connect().unwrap();
        let mut snapshots_after = |is_running, wait| {
            connection.keeper.clock().set_running(is_running);
            thread::sleep(wait);
            connection.keeper.frame(Intent::default(), |it| it.counts().snapshots).unwrap()
        };

        // The host may have ticks to catch up on.
        let mut paused = snapshots_after(false, Duration::ZERO);
        let has_stopped = (0..20).any(|_| {
            let count = snapshots_after(false, TICK * 12);
            std::mem::replace(&mut paused, count) == count
        });

        assert!(has_stopped);
        assert!((0..3000).any(|_| snapshots_after(true, TICK) > paused + 5));
    }

    #[test]
    fn a_paused_match_can_be_left() {
        let solo = Solo {
            content: None,
            data: None,
            level: "flat".into(),
            monsters: Some(0),
            seed: Some(1),
        };
        let mut connection = solo.book("Ann".into(), Baking::default()).unwrap().connect().unwrap();
        connection.keeper.clock().set_running(false);
        connection.keeper.frame(Intent::default(), |_| ()).unwrap();
        let (done, heard) = mpsc::channel();

        thread::spawn(move || {
            drop(connection);
            done.send(())
        });

        assert!(heard.recv_timeout(Duration::from_secs(60)).is_ok());
    }
}
