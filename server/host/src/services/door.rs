//! Answers players who ask for a seat over TLS.

use std::io::{self, ErrorKind};
use std::sync::Arc;
use std::time::Duration;

use ravelin_shared::content::Hash;
use ravelin_shared::protocol::join::{
    Answer, Preamble, Refusal, Request, Welcome, check_name, frame,
};
use ravelin_shared::protocol::{self, VERSION};
use ravelin_simulation::Arena;
use tokio::io::{AsyncRead, AsyncReadExt, AsyncWriteExt};
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::mpsc::Sender;
use tokio::task::JoinSet;
use tokio::time::{sleep, timeout};
use tokio_rustls::TlsAcceptor;

use super::{Errand, ask};

const MAX_CALLERS: usize = 256;
/// For a caller to say what it wants, and to take each piece of the answer.
const PATIENCE: Duration = Duration::from_secs(5);
const PIECE_BYTES: usize = 64 << 10;

pub struct Door {
    tls: TlsAcceptor,
    arena: Arc<Arena>,
    content: Hash,
    /// The answer that holds the level, if that is the host's own.
    level_answer: Option<Arc<[u8]>>,
    errands: Sender<Errand>,
}

impl Door {
    pub fn new(tls: Arc<rustls::ServerConfig>, arena: Arc<Arena>, errands: Sender<Errand>) -> Door {
        let level = &arena.level;
        let own_model =
            level.model.as_ref().filter(|_| !arena.content.levels.contains_key(&level.name));
        let level_answer = own_model.map(|model| {
            frame(&Answer::Ok(Welcome::Level { name: level.name.clone(), model: model.to_vec() }))
                .into()
        });
        Door { tls: tls.into(), content: arena.content.files.hash(), level_answer, arena, errands }
    }

    pub async fn serve(self, listener: TcpListener) {
        let (door, mut callers) = (Arc::new(self), JoinSet::new());
        loop {
            while callers.try_join_next().is_some() {}
            if callers.len() >= MAX_CALLERS {
                callers.join_next().await;
            }
            match listener.accept().await {
                Ok((socket, _)) => drop(callers.spawn(door.clone().attend(socket))),
                // Out of file descriptors, most likely, and spinning would free none.
                Err(_) => sleep(Duration::from_millis(100)).await,
            }
        }
    }

    async fn attend(self: Arc<Door>, socket: TcpStream) -> io::Result<()> {
        socket.set_nodelay(true)?;
        let hear = async {
            let mut stream = self.tls.accept(socket).await?;
            io::Result::Ok((read_request(&mut stream).await?, stream))
        };
        let (request, mut stream) = timeout(PATIENCE, hear).await??;
        let answer = match request {
            Some(request) => self.answer(request).await.ok_or(ErrorKind::BrokenPipe)?,
            None => Preamble { version: VERSION, length: 0 }.to_bytes().into(),
        };
        for piece in answer.chunks(PIECE_BYTES) {
            timeout(PATIENCE, stream.write_all(piece)).await??;
        }
        timeout(PATIENCE, stream.shutdown()).await?
    }

    async fn answer(&self, request: Request) -> Option<Arc<[u8]>> {
        let level = &self.arena.level;
        let token = match check_name(&request.name) {
            Err(refusal) => Err(refusal),
            Ok(_) if request.content != self.content => Err(Refusal::OtherContent),
            Ok(_) if self.level_answer.is_some() && request.level != Some(level.hash) => {
                return self.level_answer.clone();
            }
            Ok(name) => ask(&self.errands, |reply| Errand::Admit(name.into(), reply)).await?,
        };
        let seat =
            |token| Welcome::Seat { token, level_name: level.name.clone(), level_hash: level.hash };
        Some(frame(&token.map(seat)).into())
    }
}

/// `None` if it is in another version of the protocol.
async fn read_request(stream: &mut (impl AsyncRead + Unpin)) -> io::Result<Option<Request>> {
    let mut preamble = [0; Preamble::BYTES];
    stream.read_exact(&mut preamble).await?;
    let preamble = Preamble::parse(&preamble).ok_or(ErrorKind::InvalidData)?;
    // Even another version's request is read, since closing on unread bytes could lose the answer.
    let mut body = vec![0; (preamble.length as usize).min(Request::MAX_BYTES)];
    stream.read_exact(&mut body).await?;
    if preamble.version != VERSION {
        return Ok(None);
    }
    let (request, _) =
        protocol::decode::<_, { Request::MAX_BYTES }>(&body).map_err(io::Error::other)?;
    Ok(Some(request))
}
