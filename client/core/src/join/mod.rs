//! Asks a server for a seat, over TLS.

mod address;
mod identity;
mod known;
mod tls;

use std::io::{self, Read, Write};
use std::net::SocketAddr;
use std::path::PathBuf;
use std::sync::Arc;

pub use address::Address;
pub use identity::{Identity, IdentityError};
pub use known::KnownServers;
use ravelin_shared::content::{Content, Hash};
use ravelin_shared::level::{Level, LevelError};
use ravelin_shared::protocol::join::{
    Answer, Fingerprint, MAX_PASSWORD_BYTES, Passes, Preamble, Refusal, Request, Welcome, frame,
};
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
pub struct Joiner {
    /// Without one, each seat is for a new player.
    pub identity: Option<Identity>,
    pub passes: Passes,
    content: Arc<Content>,
    content_hash: Hash,
    known: KnownServers,
    level: Option<Arc<Level>>,
}

impl Joiner {
    pub fn new(content: Arc<Content>, known: KnownServers) -> Joiner {
        let (identity, passes, level) = Default::default();
        Joiner { identity, passes, content_hash: content.files.hash(), content, known, level }
    }

    /// Blocks until the server has answered.
    pub fn join(&mut self, address: &Address, name: &str) -> Result<Seat, JoinError> {
        self.get_seat(address, name).map_err(|why| JoinError { address: address.clone(), why })
    }

    fn get_seat(&mut self, address: &Address, name: &str) -> Result<Seat, Why> {
        let mut reply = self.ask(address, name)?;
        if let (_, Welcome::Level { name: level, model }) = reply {
            self.level = Some(Level::from_model(&self.content, &level, model.into())?.into());
            reply = self.ask(address, name)?;
        }
        let (address, Welcome::Seat { token, level_name, level_hash }) = reply else {
            return Err(Why::NotRavelin);
        };
        let level = match self.level.take().filter(|level| level.hash == level_hash) {
            Some(level) => level,
            None => Level::from_content(&self.content, &level_name)?.into(),
        };
        self.level = Some(level.clone());
        Ok(Seat { address, token, content: self.content.clone(), level })
    }

    fn ask(&mut self, address: &Address, name: &str) -> Result<(SocketAddr, Welcome), Why> {
        let name = protocol::join::check_name(name)?.to_owned();
        let passes = self.passes.clone();
        if passes.password.len().max(passes.load_test_key.len()) > MAX_PASSWORD_BYTES {
            return Err(Refusal::WrongPassword.into());
        }
        let socket = address.connect()?;
        let peer = socket.peer_addr()?;
        let (mut stream, key) = tls::shake_hands(socket)?;
        self.known.check(address, key)?;

        let level = self.level.as_ref().map(|level| level.hash);
        let secret = self.identity.unwrap_or_else(Identity::random).secret_for(key);
        stream.write_all(&frame(&Request {
            name,
            secret,
            passes,
            content: self.content_hash,
            level,
        }))?;
        stream.flush()?;
        let answer = read_answer(&mut stream)?;
        self.known.remember(address, key)?;
        Ok((peer, answer?))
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
