//! Spreads links over several netcode servers, so that each can be thrown away.
//!
//! netcode never forgets a handshake that was left half done, and keeps a little of every
//! connection that has ended. So each of its servers takes only a few links, and goes with the last.

use bevy_ecs::prelude::*;
use lightyear::netcode::{ConnectToken, Key, generate_key};
use lightyear::prelude::server::{NetcodeConfig, NetcodeServer, Start, Stop};
use lightyear::prelude::{Link, LinkOf, Linked};

use crate::stack::PROTOCOL_ID;
use crate::{PeerId, TIMEOUT};

/// A player who stays keeps what is left of this many, at most. Each is under 3 kB.
const LINKS_PER_DESK: usize = 32;

struct Desk {
    server: Entity,
    opened: usize,
    closed: usize,
}

/// One peer's place in lightyear's world.
#[derive(Clone, Copy)]
pub struct Line {
    pub link: Entity,
    server: Entity,
}

pub struct Desks {
    key: Key,
    /// Only the last can have room.
    desks: Vec<Desk>,
}

impl Desks {
    pub fn new() -> Desks {
        Desks { key: generate_key(), desks: Vec::new() }
    }

    /// Any desk takes it.
    pub fn token_for(&self, peer: PeerId) -> [u8; 2048] {
        let unused_address = std::net::SocketAddr::from((std::net::Ipv4Addr::LOCALHOST, 1));
        let token = ConnectToken::build(unused_address, PROTOCOL_ID, peer.0, self.key)
            // Invitations expire on our clock, which no change of date upsets.
            .expire_seconds(-1)
            .timeout_seconds(TIMEOUT.as_secs() as i32)
            .generate()
            .expect("the token names one address");
        token.try_into_bytes().expect("a token fits its own size")
    }

    pub fn open(&mut self, world: &mut World) -> Line {
        if self.desks.last().is_none_or(|desk| desk.opened == LINKS_PER_DESK) {
            let netcode = NetcodeServer::new(NetcodeConfig {
                private_key: self.key,
                protocol_id: PROTOCOL_ID,
                // Behind NAT, a server does not know the address that its clients use.
                server_addr_check: false,
                ..NetcodeConfig::default()
            });
            let server = world.spawn((netcode, Linked)).id();
            world.trigger(Start { entity: server });
            self.desks.push(Desk { server, opened: 0, closed: 0 });
        }
        let Desk { server, opened, .. } = self.desks.last_mut().expect("one has room");
        *opened += 1;
        let link = world.spawn((Link::default(), Linked, LinkOf { server: *server })).id();
        Line { link, server: *server }
    }

    pub fn close(&mut self, line: Line, world: &mut World) {
        world.try_despawn(line.link).ok();
        self.desks.retain_mut(|desk| {
            desk.closed += usize::from(desk.server == line.server);
            desk.closed < LINKS_PER_DESK || !world.despawn(desk.server)
        });
    }

    /// How many links, past and present, netcode may still know of.
    pub fn remembered(&self) -> usize {
        self.desks.iter().map(|desk| desk.opened).sum()
    }

    /// Queues a goodbye on every link.
    pub fn stop(&self, world: &mut World) {
        self.desks.iter().for_each(|desk| world.trigger(Stop { entity: desk.server }));
    }
}
