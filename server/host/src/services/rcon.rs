//! The console over Valve's Source RCON protocol.

use std::io::{self, ErrorKind};
use std::net::IpAddr;
use std::sync::Arc;
use std::time::Duration;

use tokio::io::{AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt, BufReader};
use tokio::net::{TcpListener, TcpStream};
use tokio::time::timeout;

use super::callers::{Progress, accept};
use super::guard::Lock;
use super::{Office, Rank};
use crate::settings::Password;

const AUTH: i32 = 3;
const AUTH_RESPONSE: i32 = 2;
const COMMAND: i32 = 2;
const RESPONSE: i32 = 0;
/// In place of the request's id.
const REFUSED: i32 = -1;
/// A size counts the id, the kind, the body and two zeros.
const OVERHEAD: usize = 10;
const MAX_BODY: usize = 4096;

const MAX_CALLERS: usize = 32;
/// For the password and for each answer to be taken, and between commands.
const PATIENCE: Duration = Duration::from_secs(5);
const IDLE: Duration = Duration::from_secs(30 * 60);

struct Packet {
    id: i32,
    kind: i32,
    body: String,
}

struct Line<S>(BufReader<S>);

impl<S: AsyncRead + AsyncWrite + Unpin> Line<S> {
    async fn read(&mut self) -> io::Result<Packet> {
        let length = (self.0.read_u32_le().await? as usize).checked_sub(OVERHEAD);
        let length = length.filter(|length| *length <= MAX_BODY).ok_or(ErrorKind::InvalidData)?;
        let (id, kind) = (self.0.read_i32_le().await?, self.0.read_i32_le().await?);
        let mut body = vec![0; length + 2];
        self.0.read_exact(&mut body).await?;
        Ok(Packet { id, kind, body: String::from_utf8_lossy(&body[..length]).into() })
    }

    /// A packet for each body, all in one write.
    async fn write(&mut self, id: i32, kind: i32, bodies: &[&[u8]]) -> io::Result<()> {
        let packets = bodies.iter().flat_map(|body| {
            let head = [(body.len() + OVERHEAD) as i32, id, kind].map(i32::to_le_bytes);
            [head.as_flattened(), body, &[0, 0]].concat()
        });
        timeout(PATIENCE, self.0.write_all(&packets.collect::<Vec<u8>>())).await?
    }
}

pub async fn serve(listener: TcpListener, password: Password, office: Arc<Office>) {
    accept(listener, MAX_CALLERS, move |socket, from, progress| {
        attend(socket, from.ip().to_canonical(), progress, password, office.clone())
    })
    .await
}

async fn attend(
    socket: TcpStream,
    from: IpAddr,
    progress: Arc<Progress>,
    password: Password,
    office: Arc<Office>,
) -> io::Result<()> {
    socket.set_nodelay(true)?;
    let (office, who) = (&*office, &format!("RCON at {from}"));
    let is_password = |guess: &str| {
        let is_right = office.try_password(Lock::Rcon, from, guess, Some(password)) == Some(true);
        is_right.then(|| progress.mark_known()).is_some()
    };
    let obey = |line: String| async move { office.obey(&line, Rank::Host, who).await };
    converse(socket, is_password, obey).await
}

/// Speaks RCON with one caller, until it hangs up or goes wrong.
pub async fn converse<F: Future<Output = anyhow::Result<String>>>(
    stream: impl AsyncRead + AsyncWrite + Unpin,
    mut is_password: impl FnMut(&str) -> bool,
    mut obey: impl FnMut(String) -> F,
) -> io::Result<()> {
    let (mut line, mut is_trusted) = (Line(BufReader::new(stream)), false);
    loop {
        let Packet { id, kind, body } =
            timeout(if is_trusted { IDLE } else { PATIENCE }, line.read()).await??;
        match kind {
            AUTH => {
                is_trusted = is_password(&body);
                // A Source server sends an empty response first. Other games do not, so clients do
                // without it, and some lose the verdict if it follows one too closely.
                line.write(if is_trusted { id } else { REFUSED }, AUTH_RESPONSE, &[&[]]).await?;
            }
            _ if !is_trusted => line.write(REFUSED, AUTH_RESPONSE, &[&[]]).await?,
            COMMAND => {
                let text = match obey(body).await {
                    Ok(lines) => lines,
                    Err(error) => format!("error: {error:#}\n"),
                };
                // Clients take a piece that is not full for the last.
                let pieces =
                    text.as_bytes().chunks(MAX_BODY).chain(text.is_empty().then_some(&[][..]));
                line.write(id, RESPONSE, &pieces.collect::<Vec<_>>()).await?;
            }
            // Clients send an empty response after a command, and its echo marks the end of the answer.
            _ => line.write(id, RESPONSE, &[&[], &[0, 1, 0, 0]]).await?,
        }
        if !is_trusted {
            return Ok(());
        }
    }
}
