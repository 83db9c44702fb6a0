//! Gets a seat on a server, and takes it once the level is ready to be drawn.

use std::fs::{self, File};
use std::io::Write;
use std::path::PathBuf;
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use ravelin_client::Joiner;
use ravelin_client::join::{Address, JoinError, KnownServers, Why};
use ravelin_net::TIMEOUT;
use ravelin_net::wire::Udp;
use ravelin_shared::content::Content;
use ravelin_shared::protocol::join::{Fingerprint, Refusal};

use super::clock::Clock;
use super::joining::Booking;
use super::keeper::Keeper;
use super::{Connection, Stage};

/// Between requests for a seat, while our own lapsed one may be what fills the server.
const RETRY: Duration = Duration::from_secs(1);

#[derive(Clone, Debug, PartialEq)]
pub struct Remote {
    pub address: Address,
    /// The data folder, which has the known servers' keys.
    pub folder: PathBuf,
    pub trusts_any_key: bool,
}

impl Remote {
    pub fn book(self, name: String) -> Result<Booking> {
        let known = KnownServers::in_folder(&self.folder).trusting_new_keys(self.trusts_any_key);
        let mut joiner = Joiner::new(Content::embedded()?.into(), known);
        let (mut seat, booked) = (joiner.join(&self.address, &name)?, Instant::now());
        let stage = Stage { content: seat.content.clone(), level: seat.level.clone() };
        Ok(Booking::new(stage, move || {
            // A seat is held for a short while only, and a slow machine takes longer to load.
            while booked.elapsed() > TIMEOUT / 2 {
                let may_be_held = booked.elapsed() < TIMEOUT + RETRY;
                match joiner.join(&self.address, &name) {
                    Err(JoinError { why: Why::Refused(Refusal::Full(_)), .. }) if may_be_held => {
                        thread::sleep(RETRY);
                    }
                    fresh => {
                        seat = fresh?;
                        break;
                    }
                }
            }
            let wire = Udp::reach(seat.address).context("cannot open a UDP socket")?;
            let keeper = Keeper::start(seat, Box::new(wire), Clock::start())?;
            Ok(Connection { keeper, host: None })
        }))
    }

    /// Pins this key and no other, since it is the one that the player has seen.
    pub fn trust(&self, key: Fingerprint) -> Result<()> {
        let path = self.folder.join("known_servers");
        let line = format!("\n{} {key}\n", self.address);
        fs::create_dir_all(&self.folder)
            .and_then(|()| File::options().create(true).append(true).open(&path))
            .and_then(|mut file| file.write_all(line.as_bytes()))
            .with_context(|| format!("cannot write the key to {}", path.display()))
    }
}
