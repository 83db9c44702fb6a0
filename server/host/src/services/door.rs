//! Answers players who ask for a seat over TLS.

use std::collections::HashMap;
use std::io::{self, ErrorKind};
use std::net::IpAddr;
use std::sync::{Arc, Mutex, Weak};
use std::time::Duration;

use ipnet::IpNet;
use ravelin_shared::protocol::join::{
    Answer, Preamble, Refusal, Request, Welcome, check_name, frame,
};
use ravelin_shared::protocol::manifest::Wanted;
use ravelin_shared::protocol::{self, VERSION};
use serde::de::DeserializeOwned;
use tokio::io::{AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt};
use tokio::net::{TcpListener, TcpStream};
use tokio::time::timeout;
use tokio_rustls::TlsAcceptor;

use super::callers::{Progress, accept};
use super::{Loaded, Office};
use crate::allowance::household;
use crate::ticker::{Host, Stopped};

const MAX_CALLERS: usize = 512;
/// So that no one address can fill the door, whatever the limit on its players.
const MAX_CALLERS_AT_ADDRESS: usize = 64;
/// For a caller to say what it wants, and to take each piece of the answer.
const PATIENCE: Duration = Duration::from_secs(5);
const PIECE_BYTES: usize = 64 << 10;

enum Reply {
    Seat(Welcome),
    /// The caller lacks this level's content.
    Content(Arc<Loaded>),
}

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
    let tickets = Mutex::new(HashMap::<IpNet, Weak<()>>::new());
    accept(listener, MAX_CALLERS, move |socket, from, progress| {
        let mut tickets = tickets.lock().expect("nothing panics while it is held");
        let from = from.ip().to_canonical();
        tickets.retain(|_, ticket| ticket.strong_count() > 0);
        let ticket = tickets.get(&household(from)).and_then(Weak::upgrade).unwrap_or_default();
        tickets.insert(household(from), Arc::downgrade(&ticket));
        let has_room = from.is_loopback() || Arc::strong_count(&ticket) <= MAX_CALLERS_AT_ADDRESS;
        let (tls, office) = (tls.clone(), office.clone());
        async move {
            let _held = ticket;
            if has_room { attend(socket, (from, &progress), tls, &office).await } else { Ok(()) }
        }
    })
    .await
}

async fn attend(
    socket: TcpStream,
    (from, progress): (IpAddr, &Progress),
    tls: TlsAcceptor,
    office: &Office,
) -> io::Result<()> {
    socket.set_nodelay(true)?;
    let hear = async {
        let mut stream = tls.accept(socket).await?;
        io::Result::Ok((read::<Request, { Request::MAX_BYTES }>(&mut stream).await?, stream))
    };
    let (request, mut stream) = timeout(PATIENCE, hear).await??;
    progress.mark_known();
    match request {
        None => send(&mut stream, &Preamble { version: VERSION, length: 0 }.to_bytes()).await?,
        Some(request) => match answer(request, from, office).await {
            Ok(Reply::Seat(seat)) => send(&mut stream, &frame(&Answer::Ok(seat))).await?,
            Ok(Reply::Content(level)) => hand_over(&mut stream, &level).await?,
            Err(Denial::Stopped) => return Ok(()),
            Err(Denial::Refused(refusal)) => {
                office.metrics.count_refusal(&refusal);
                send(&mut stream, &frame(&Answer::Err(refusal))).await?;
            }
        },
    }
    timeout(PATIENCE, stream.shutdown()).await?
}

/// A caller names files by their places in the listing, so it can have no others.
async fn hand_over(
    stream: &mut (impl AsyncRead + AsyncWrite + Unpin),
    level: &Loaded,
) -> io::Result<()> {
    /// Decoding counts what a set takes in memory.
    const MAX_BYTES: usize = 4 * Wanted::MAX_BYTES;
    send(stream, &level.listing).await?;
    let wanted = timeout(PATIENCE, read::<Wanted, MAX_BYTES>(stream)).await??.unwrap_or_default();
    let files = (0..).zip(level.arena.content.files.iter()).filter(|(it, _)| wanted.0.contains(it));
    for bytes in Vec::from_iter(files.map(|(_, (_, bytes))| bytes)) {
        send(stream, bytes).await?;
    }
    Ok(())
}

async fn send(stream: &mut (impl AsyncWrite + Unpin), bytes: &[u8]) -> io::Result<()> {
    for piece in bytes.chunks(PIECE_BYTES) {
        timeout(PATIENCE, stream.write_all(piece)).await??;
    }
    timeout(PATIENCE, stream.flush()).await?
}

async fn answer(request: Request, from: IpAddr, office: &Office) -> Result<Reply, Denial> {
    let (name, id) = (check_name(&request.name)?, request.secret.player());
    let is_load_test = office.check_passes(id, from, &request.passes).inspect_err(|why| {
        if matches!(why, Refusal::NotAllowed(_) | Refusal::Banned(_)) {
            tracing::info!("{name:?} from {from}, with id {id}, is turned away: {why}");
        }
    })?;
    let current = office.levels.current();
    if request.content != current.hash {
        return Ok(Reply::Content(current));
    }
    // What they earned on a visit that has only just ended must be in their profile.
    let store = office.store.clone();
    let look = move |host: &mut Host| {
        store.keep(host.game.take_finished_visits());
        host.game.check_room((id, from), is_load_test)
    };
    office.errands.ask(look).await??;
    let (arena, level) = (current.arena.clone(), &current.arena.level);
    let applicant = office.introduce((id, from), name, level.hash, is_load_test).await;
    let admit = move |host: &mut Host| {
        Arc::ptr_eq(&arena, host.game.simulation.arena()).then(|| host.game.admit(applicant))
    };
    Ok(match office.errands.ask(admit).await? {
        Some(token) => Reply::Seat(Welcome::Seat { token: token?, level: level.name.clone() }),
        // The level or the content has changed meanwhile.
        None => Reply::Content(office.levels.current()),
    })
}

/// `None` if it is in another version of the protocol.
async fn read<T: DeserializeOwned, const MAX_BYTES: usize>(
    stream: &mut (impl AsyncRead + Unpin),
) -> io::Result<Option<T>> {
    let mut preamble = [0; Preamble::BYTES];
    stream.read_exact(&mut preamble).await?;
    let preamble = Preamble::parse(&preamble).ok_or(ErrorKind::InvalidData)?;
    // Even another version's request is read, since closing on unread bytes could lose the answer.
    let mut body = vec![0; (preamble.length as usize).min(MAX_BYTES)];
    stream.read_exact(&mut body).await?;
    if preamble.version != VERSION {
        return Ok(None);
    }
    let (request, _) = protocol::decode::<_, MAX_BYTES>(&body).map_err(io::Error::other)?;
    Ok(Some(request))
}
