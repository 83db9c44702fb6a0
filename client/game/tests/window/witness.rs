//! A server on loopback, and a second player on it who tells the test what happens there.

use std::collections::HashMap;
use std::net::SocketAddr;
use std::time::Instant;

use glam::Vec3;
use ravelin_client::join::KnownServers;
use ravelin_client::{Input, Joiner, Session};
use ravelin_net::wire::Udp;
use ravelin_server::game::Setup;
use ravelin_server::settings::Password;
use ravelin_server::{Running, Settings};
use ravelin_shared::content::Content;
use ravelin_shared::ids::ActorId;
use ravelin_shared::protocol::audit::Truth;
use ravelin_shared::protocol::post::{Notice, Petition, Row};

use crate::desktop::until;

pub const ANY_PORT: &str = "127.0.0.1:0";

/// With a new key, on flat ground with no monsters.
pub fn host(bind: SocketAddr) -> Server {
    host_with(bind, None)
}

pub fn host_with(bind: SocketAddr, password: Option<&str>) -> Server {
    let data = tempfile::tempdir().unwrap();
    let setup = Setup { monsters: Some(0), seed: 1, threads: 1 };
    let mut settings = Settings::private(data.path(), "flat", setup);
    (settings.bind, settings.admin, settings.policy.terms.max_players) =
        (bind, ANY_PORT.parse().ok(), 2);
    settings.policy.password = password.map(Password::new);
    Server { running: ravelin_server::start(settings).unwrap(), _data: data }
}

pub struct Server {
    running: Running,
    _data: tempfile::TempDir,
}

impl std::ops::Deref for Server {
    type Target = Running;

    fn deref(&self) -> &Running {
        &self.running
    }
}

pub struct Witness {
    session: Session,
    start: Instant,
    admin: SocketAddr,
    rows: Vec<Row>,
    pub said: Vec<String>,
}

impl Witness {
    pub fn on(server: &Running) -> Witness {
        let mut joiner =
            Joiner::new(Content::embedded().unwrap().into(), KnownServers::in_memory());
        let seat = joiner.join(&server.address.into(), "Witness").unwrap();
        let wire = Udp::reach(seat.address).unwrap();
        let session = Session::new(seat, Box::new(wire)).unwrap();
        let (start, admin) = (Instant::now(), server.admin.unwrap());
        let mut witness = Witness { session, start, admin, rows: Vec::new(), said: Vec::new() };
        until("the witness to join", || witness.listen().row("Witness").map(drop));
        witness
    }

    pub fn listen(&mut self) -> &Witness {
        self.session.receive(self.start.elapsed()).unwrap();
        for notice in self.session.take_notices() {
            match notice {
                Notice::Scores { rows, .. } => self.rows = rows,
                Notice::Chat { text, .. } => self.said.push(text),
                _ => {}
            }
        }
        self.session.send(&Petition::Scores);
        self.session.play(&Input::default());
        self
    }

    pub fn row(&self, name: &str) -> Option<&Row> {
        self.rows.iter().find(|row| row.name == name)
    }

    /// Of every actor, as the server has them.
    pub fn places(&self) -> HashMap<ActorId, Vec3> {
        let reply = minreq::get(format!("http://{}/positions", self.admin)).send().unwrap();
        let truth =
            ravelin_shared::protocol::decode::<Truth, { Truth::MAX_BYTES }>(reply.as_bytes());
        truth.unwrap().0.actors.into_iter().collect()
    }
}
