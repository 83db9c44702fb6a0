//! The console over Valve's Source RCON protocol.

use std::io::{self, ErrorKind};
use std::net::IpAddr;
use std::sync::Arc;
use std::time::Duration;

use tokio::io::{AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::net::{TcpListener, TcpStream};
use tokio::time::timeout;

use super::guard::Lock;
use super::{Office, Rank, accept};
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

struct Line(BufReader<TcpStream>);

impl Line {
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
    accept(listener, MAX_CALLERS, |socket, from| {
        attend(socket, from.ip().to_canonical(), password, office.clone())
    })
    .await
}

async fn attend(
    socket: TcpStream,
    from: IpAddr,
    password: Password,
    office: Arc<Office>,
) -> io::Result<()> {
    socket.set_nodelay(true)?;
    let (mut line, mut is_trusted) = (Line(BufReader::new(socket)), false);
    loop {
        let Packet { id, kind, body } =
            timeout(if is_trusted { IDLE } else { PATIENCE }, line.read()).await??;
        match kind {
            AUTH => {
                is_trusted =
                    office.try_password(Lock::Rcon, from, &body, Some(password)) == Some(true);
                // A Source server sends an empty response first. Other games do not, so clients do
                // without it, and some lose the verdict if it follows one too closely.
                line.write(if is_trusted { id } else { REFUSED }, AUTH_RESPONSE, &[&[]]).await?;
            }
            _ if !is_trusted => line.write(REFUSED, AUTH_RESPONSE, &[&[]]).await?,
            COMMAND => {
                let text = match office.obey(&body, Rank::Host, &format!("RCON at {from}")).await {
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
