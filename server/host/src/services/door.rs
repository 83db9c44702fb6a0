//! Answers players who ask for a seat over TLS.

use std::collections::HashMap;
use std::io::{self, ErrorKind};
use std::net::IpAddr;
use std::sync::{Arc, Weak};
use std::time::Duration;

use ipnet::IpNet;
use ravelin_shared::protocol::join::{
    Answer, Preamble, Refusal, Request, Welcome, check_name, frame,
};
use ravelin_shared::protocol::{self, VERSION};
use tokio::io::{AsyncRead, AsyncReadExt, AsyncWriteExt};
use tokio::net::{TcpListener, TcpStream};
use tokio::time::timeout;
use tokio_rustls::TlsAcceptor;

use super::{Office, accept};
use crate::allowance::household;
use crate::ticker::{Host, Stopped};

const MAX_CALLERS: usize = 256;
/// So that no one address can fill the door, whatever the limit on its players.
const MAX_CALLERS_AT_ADDRESS: usize = 64;
/// For a caller to say what it wants, and to take each piece of the answer.
const PATIENCE: Duration = Duration::from_secs(5);
const PIECE_BYTES: usize = 64 << 10;

enum Denial {
    Refused(Refusal),
    Stopped,
}

impl From<Refusal> for Denial {
    fn from(refusal: Refusal) -> Denial {
        Denial::Refused(refusal)
    }
}

impl From<Stopped> for Denial {
    fn from(_: Stopped) -> Denial {
        Denial::Stopped
    }
}

pub async fn serve(listener: TcpListener, tls: TlsAcceptor, office: Arc<Office>) {
    // Each caller holds its address's ticket.
    let mut tickets: HashMap<IpNet, Weak<()>> = HashMap::new();
    accept(listener, MAX_CALLERS, |socket, from| {
        let from = from.ip().to_canonical();
        tickets.retain(|_, ticket| ticket.strong_count() > 0);
        let ticket = tickets.get(&household(from)).and_then(Weak::upgrade).unwrap_or_default();
        tickets.insert(household(from), Arc::downgrade(&ticket));
        let has_room = from.is_loopback() || Arc::strong_count(&ticket) <= MAX_CALLERS_AT_ADDRESS;
        let (tls, office) = (tls.clone(), office.clone());
        async move {
            let _held = ticket;
            if has_room { attend(socket, from, tls, &office).await } else { Ok(()) }
        }
    })
    .await
}

async fn attend(
    socket: TcpStream,
    from: IpAddr,
    tls: TlsAcceptor,
    office: &Office,
) -> io::Result<()> {
    socket.set_nodelay(true)?;
    let hear = async {
        let mut stream = tls.accept(socket).await?;
        io::Result::Ok((read_request(&mut stream).await?, stream))
    };
    let (request, mut stream) = timeout(PATIENCE, hear).await??;
    let answer = match request {
        None => Preamble { version: VERSION, length: 0 }.to_bytes().into(),
        Some(request) => match answer(request, from, office).await {
            Ok(answer) => answer,
            Err(Denial::Stopped) => return Ok(()),
            Err(Denial::Refused(refusal)) => {
                office.metrics.count_refusal(&refusal);
                frame(&Answer::Err(refusal)).into()
            }
        },
    };
    for piece in answer.chunks(PIECE_BYTES) {
        timeout(PATIENCE, stream.write_all(piece)).await??;
    }
    timeout(PATIENCE, stream.shutdown()).await?
}

async fn answer(request: Request, from: IpAddr, office: &Office) -> Result<Arc<[u8]>, Denial> {
    let (name, id) = (check_name(&request.name)?, request.secret.player());
    let is_load_test = office.check_passes(id, from, &request.passes).inspect_err(|why| {
        if matches!(why, Refusal::NotAllowed(_) | Refusal::Banned(_)) {
            tracing::info!("{name:?} from {from}, with id {id}, is turned away: {why}");
        }
    })?;
    let current = office.levels.current();
    let level = &current.arena.level;
    if request.content != office.levels.content_hash {
        return Err(Refusal::OtherContent.into());
    }
    if let Some(download) = current.download.as_ref().filter(|_| request.level != Some(level.hash))
    {
        return Ok(download.clone());
    }
    // What they earned on a visit that has only just ended must be in their profile.
    let store = office.store.clone();
    let look = move |host: &mut Host| {
        store.keep(host.game.take_finished_visits());
        host.game.check_room((id, from), is_load_test)
    };
    office.errands.ask(look).await??;
    let applicant = office.introduce((id, from), name, level.hash, is_load_test).await;
    let token = office.errands.ask(|host| host.game.admit(applicant)).await??;
    let (level_name, level_hash) = (level.name.clone(), level.hash);
    Ok(frame(&Answer::Ok(Welcome::Seat { token, level_name, level_hash })).into())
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
