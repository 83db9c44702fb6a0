//! Asks a server for a seat, over TLS.

mod address;
mod cache;
mod download;
mod identity;
mod known;
mod tls;

use std::io::{self, Read, Write};
use std::net::SocketAddr;
use std::path::PathBuf;
use std::sync::Arc;

pub use address::Address;
pub use cache::Cache;
use download::Collector;
pub use download::Download;
pub use identity::{Identity, IdentityError};
pub use known::KnownServers;
use ravelin_shared::content::{Content, Faults, Hash};
use ravelin_shared::level::{Level, LevelError};
use ravelin_shared::protocol::join::{
    Answer, Fingerprint, MAX_PASSWORD_BYTES, Passes, Preamble, Refusal, Request, Welcome, frame,
};
use ravelin_shared::protocol::manifest::{Excess, Manifest};
use ravelin_shared::protocol::{self, VERSION};

/// Where a player's files live unless they say otherwise.
pub fn default_data_folder() -> PathBuf {
    dirs::data_dir().unwrap_or_default().join("ravelin")
}

/// All that a [`Session`](crate::Session) needs. It must connect within a few seconds.
pub struct Seat {
    pub address: SocketAddr,
    pub token: Vec<u8>,
    pub content: Arc<Content>,
    pub level: Arc<Level>,
}

#[derive(Debug, thiserror::Error)]
#[error("cannot join {address}: {why}.")]
pub struct JoinError {
    pub address: Address,
    pub why: Why,
}

#[derive(Debug, thiserror::Error)]
pub enum Why {
    #[error("no host has that name. Check its spelling")]
    UnknownHost,
    #[error(
        "it does not answer ({0}). Check the address, that the server is running, and that its port is open for TCP and UDP"
    )]
    Unreachable(io::ErrorKind),
    #[error("what answers there is not a Ravelin server. Check the port")]
    NotRavelin,
    #[error("it broke off ({0}). Check the port, and try again")]
    BrokenOff(io::ErrorKind),
    #[error(
        "it speaks protocol version {0}, and this program speaks {VERSION}. Install the same release of Ravelin as its host"
    )]
    OtherVersion(u32),
    #[error(
        "its key has changed, so it may be an impostor. If its host confirms the key {0}, join again with --trust-new-key"
    )]
    ChangedKey(Fingerprint),
    #[error("its key cannot be checked against {} ({error}). Choose another folder with --data", path.display())]
    KnownServers { path: PathBuf, error: io::Error },
    #[error(transparent)]
    Refused(#[from] Refusal),
    #[error("its level is unusable: {}", .0.to_string().trim_end_matches('.'))]
    Level(#[from] LevelError),
    #[error("its content is refused: {0}")]
    Excess(#[from] Excess),
    #[error("its content is unusable: {}", first_of(.0))]
    Content(#[from] Faults),
    #[error("it has sent a file that is not the one that it listed")]
    FalseFile,
    #[error("its content keeps changing. Try again")]
    Restless,
    #[error("the download was cancelled")]
    Cancelled,
}

fn first_of(faults: &Faults) -> String {
    faults.0.first().map(|it| it.to_string().trim_end_matches('.').to_owned()).unwrap_or_default()
}

impl From<io::Error> for Why {
    fn from(error: io::Error) -> Why {
        match error.kind() {
            io::ErrorKind::InvalidData => Why::NotRavelin,
            // A socket's timeout has this kind on Unix.
            io::ErrorKind::WouldBlock => Why::BrokenOff(io::ErrorKind::TimedOut),
            kind => Why::BrokenOff(kind),
        }
    }
}

/// Seats that one joiner gets share their content and level.
#[derive(Clone)]
pub struct Joiner {
    /// Without one, each seat is for a new player.
    pub identity: Option<Identity>,
    pub passes: Passes,
    pub cache: Cache,
    pub download: Arc<Download>,
    content: Arc<Content>,
    content_hash: Hash,
    known: KnownServers,
    level: Option<Arc<Level>>,
}

impl Joiner {
    pub fn new(content: Arc<Content>, known: KnownServers) -> Joiner {
        let (identity, passes, cache, download, level) = Default::default();
        let content_hash = Manifest::of(&content.files).hash();
        Joiner { identity, passes, cache, download, content_hash, content, known, level }
    }

    /// Blocks until the server has answered.
    pub fn join(&mut self, address: &Address, name: &str) -> Result<Seat, JoinError> {
        self.get_seat(address, name).map_err(|why| JoinError { address: address.clone(), why })
    }

    fn get_seat(&mut self, address: &Address, name: &str) -> Result<Seat, Why> {
        /// One for the content, one for what the cache turns out to lack, one for the seat, and
        /// two for a `reload` in between.
        const MAX_CALLS: usize = 5;
        let (cache, download, mut collector) = (self.cache.clone(), self.download.clone(), None);
        for _ in 0..MAX_CALLS {
            let (address, welcome, stream) = self.ask(address, name)?;
            let (manifest, level) = match welcome {
                Welcome::Content { manifest, level } => (manifest, level),
                Welcome::Seat { token, level } => {
                    let level = match self.level.take().filter(|known| known.name == level) {
                        Some(known) => known,
                        None => Level::from_content(&self.content, &level)?.into(),
                    };
                    self.level = Some(level.clone());
                    return Ok(Seat { address, token, content: self.content.clone(), level });
                }
            };
            let collector = collector
                .get_or_insert_with(|| Collector::new(&self.content.files, &cache, &download));
            if let Some(files) = collector.collect(&manifest, stream)? {
                let content = Content::load(files)?;
                // A large level takes longer to build than a seat is held.
                self.level = Some(Level::from_content(&content, &level)?.into());
                (self.content, self.content_hash) = (content.into(), manifest.hash());
            }
        }
        Err(Why::Restless)
    }

    fn ask(
        &mut self,
        address: &Address,
        name: &str,
    ) -> Result<(SocketAddr, Welcome, impl Read + Write + use<>), Why> {
        let name = protocol::join::check_name(name)?.to_owned();
        let passes = self.passes.clone();
        if passes.password.len().max(passes.load_test_key.len()) > MAX_PASSWORD_BYTES {
            return Err(Refusal::WrongPassword.into());
        }
        let socket = address.connect()?;
        let peer = socket.peer_addr()?;
        let (mut stream, key) = tls::shake_hands(socket)?;
        self.known.check(address, key)?;

        let secret = self.identity.unwrap_or_else(Identity::random).secret_for(key);
        stream.write_all(&frame(&Request { name, secret, passes, content: self.content_hash }))?;
        stream.flush()?;
        let answer = read_answer(&mut stream)?;
        self.known.remember(address, key)?;
        Ok((peer, answer?, stream))
    }
}

fn read_answer(stream: &mut impl Read) -> Result<Answer, Why> {
    let mut preamble = [0; Preamble::BYTES];
    stream.read_exact(&mut preamble)?;
    let Preamble { version, length } = Preamble::parse(&preamble).ok_or(Why::NotRavelin)?;
    if version != VERSION {
        return Err(Why::OtherVersion(version));
    }
    if length as usize > Welcome::MAX_BYTES {
        return Err(Why::NotRavelin);
    }
    let mut body = vec![0; length as usize];
    stream.read_exact(&mut body)?;
    Ok(protocol::decode::<Answer, { Welcome::MAX_BYTES }>(&body).map_err(|_| Why::NotRavelin)?.0)
}
