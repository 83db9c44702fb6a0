//! Gets a seat on a server, and takes it once the level is ready to be drawn.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Instant;

use anyhow::{Context, Result};
use ravelin_client::Joiner;
use ravelin_client::join::{Address, Cache, Download, Identity, KnownServers};
use ravelin_net::TIMEOUT;
use ravelin_net::wire::Udp;
use ravelin_shared::content::Content;
use ravelin_shared::protocol::join::Fingerprint;

use super::clock::Clock;
use super::joining::Booking;
use super::keeper::Keeper;
use super::{Connection, Stage};

#[derive(Clone, Debug, PartialEq)]
pub struct Remote {
    pub address: Address,
    /// The data folder, which has the player's identity, the known servers' keys and the cache.
    pub folder: PathBuf,
    pub trusts_any_key: bool,
    pub password: String,
}

impl Remote {
    pub fn book(self, name: String, download: Arc<Download>) -> Result<Booking> {
        let known = KnownServers::in_folder(&self.folder).trusting_new_keys(self.trusts_any_key);
        let mut joiner = Joiner::new(Content::embedded()?.into(), known);
        joiner.identity = Some(Identity::in_folder(&self.folder)?);
        joiner.passes.password = self.password;
        (joiner.cache, joiner.download) = (Cache::in_folder(&self.folder), download);
        let (booked, mut seat) = (Instant::now(), joiner.join(&self.address, &name)?);
        let stage = Stage { content: seat.content.clone(), level: seat.level.clone() };
        Ok(Booking::new(stage, move || {
            // A seat is held for a short while only, and a slow machine takes longer to load.
            if booked.elapsed() > TIMEOUT / 2 {
                seat = joiner.join(&self.address, &name)?;
            }
            let wire = Udp::reach(seat.address).context("cannot open a UDP socket")?;
            let keeper = Keeper::start(seat, Box::new(wire), Clock::start())?;
            Ok(Connection { keeper, host: None })
        }))
    }

    /// Pins this key and no other, since it is the one that the player has seen.
    pub fn trust(&self, key: Fingerprint) -> Result<()> {
        Ok(KnownServers::in_folder(&self.folder).pin(&self.address, key)?)
    }
}
