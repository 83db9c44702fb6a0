//! The server's end. It knows only the peers that it has invited, so a stranger costs one lookup.

use std::collections::{BTreeMap, HashMap};
use std::net::{Ipv4Addr, SocketAddr};
use std::time::Duration;

use bevy_ecs::prelude::*;
use bytes::Bytes;
use lightyear::link::server::ServerLinkPlugin;
use lightyear::netcode::{ConnectToken, Key, NetcodeServerError, generate_key};
use lightyear::prelude::server::{NetcodeConfig, NetcodeServer, NetcodeServerPlugin, Start, Stop};
use lightyear::prelude::{Link, LinkOf, Linked, RemoteId};

use crate::guard::{self, Seal};
use crate::stack::{PROTOCOL_ID, Stack};
use crate::wire::{Route, Wire};
use crate::{TIMEOUT, Traffic};

/// The most datagrams that one peer gets decrypted in a tick. Clients send one every other tick.
const MAX_DATAGRAMS: u32 = 64;

/// The most queries that are passed on in a tick, and the longest.
const MAX_QUERIES: usize = 64;
const MAX_QUERY_BYTES: usize = 64;
/// Valve's queries start so, and no netcode packet does.
const QUERY_PREFIX: [u8; 4] = [0xff; 4];

/// One invitation, and the connection that follows from it. Never used again.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct PeerId(u64);

#[derive(Debug, PartialEq)]
pub enum Event {
    Connected(PeerId),
    Message(PeerId, Bytes),
    /// It left, fell silent, or never came.
    Gone(PeerId),
    /// A server browser's datagram, whole. Nothing vouches for its sender.
    Query(Route, Vec<u8>),
}

struct Peer {
    seal: Seal,
    invited: Duration,
    /// Set by the first request that bears the seal.
    link: Option<(Entity, Route)>,
    is_connected: bool,
    is_dismissed: bool,
    datagrams: u32,
}

pub struct Server {
    wire: Box<dyn Wire>,
    stack: Stack,
    entity: Entity,
    key: Key,
    now: Duration,
    last_id: u64,
    peers: BTreeMap<PeerId, Peer>,
    by_seal: HashMap<Seal, PeerId>,
    by_address: HashMap<SocketAddr, PeerId>,
    traffic: Traffic,
    dropped: u64,
}

impl Server {
    pub fn new(wire: Box<dyn Wire>) -> Server {
        let (mut stack, key) =
            (Stack::new((ServerLinkPlugin, NetcodeServerPlugin)), generate_key());
        let netcode = NetcodeServer::new(NetcodeConfig {
            // The caller limits its invitations.
            max_clients: usize::MAX,
            private_key: key,
            protocol_id: PROTOCOL_ID,
            // Behind NAT, a server does not know the address that its clients use.
            server_addr_check: false,
            ..NetcodeConfig::default()
        });
        let entity = stack.world.spawn((netcode, Linked)).id();
        stack.world.trigger(Start { entity });
        let (peers, by_seal, by_address) = Default::default();
        Server {
            wire,
            stack,
            entity,
            key,
            now: Duration::ZERO,
            last_id: 0,
            peers,
            by_seal,
            by_address,
            traffic: Traffic::default(),
            dropped: 0,
        }
    }

    pub fn traffic(&self) -> Traffic {
        self.traffic
    }

    /// How many datagrams were not let in: those of strangers, the malformed, and floods.
    pub fn dropped(&self) -> u64 {
        self.dropped
    }

    /// It is reported gone by the next `receive`, and is not told.
    pub fn dismiss(&mut self, id: PeerId) {
        self.peers.get_mut(&id).into_iter().for_each(|peer| peer.is_dismissed = true);
    }

    /// Answers an [`Event::Query`], at once and in the clear.
    pub fn answer(&mut self, route: Route, datagram: &[u8]) {
        self.traffic.down += route.bytes_on_wire(datagram);
        self.wire.send(self.now, route, datagram);
    }

    /// Returns a connect token that is good for one connection, made within [`TIMEOUT`].
    pub fn invite(&mut self) -> (PeerId, Vec<u8>) {
        self.last_id += 1;
        let (id, unused_address) =
            (PeerId(self.last_id), SocketAddr::from((Ipv4Addr::LOCALHOST, 1)));
        let token = ConnectToken::build(unused_address, PROTOCOL_ID, id.0, self.key)
            // Invitations expire on our clock, which no change of date upsets.
            .expire_seconds(-1)
            .timeout_seconds(TIMEOUT.as_secs() as i32)
            .generate()
            .expect("the token names one address");
        let token = token.try_into_bytes().expect("a token fits its own size");
        let seal = Seal::of_token(&token);
        let peer = Peer {
            seal,
            invited: self.now,
            link: None,
            is_connected: false,
            is_dismissed: false,
            datagrams: 0,
        };
        self.peers.insert(id, peer);
        self.by_seal.insert(seal, id);
        (id, token.to_vec())
    }

    /// Reads what has arrived by `now`, which counts from any fixed start.
    pub fn receive(&mut self, now: Duration, mut handle: impl FnMut(Event)) {
        self.now = now;
        self.take_datagrams(&mut handle);
        self.stack.decrypt(now);
        self.stack.world.resource_mut::<Messages<NetcodeServerError>>().clear();

        self.peers.retain(|id, peer| {
            let is_present = peer.report(*id, now, &mut self.stack, &mut handle);
            if !is_present {
                self.by_seal.remove(&peer.seal);
                if let Some((link, route)) = peer.link {
                    self.by_address.remove(&route.remote);
                    self.stack.world.try_despawn(link).ok();
                }
                handle(Event::Gone(*id));
            }
            is_present
        });
    }

    fn take_datagrams(&mut self, handle: &mut impl FnMut(Event)) {
        let mut queries = 0;
        self.wire.receive(self.now, &mut |route, datagram| {
            self.traffic.up += route.bytes_on_wire(datagram);
            let is_query = datagram.starts_with(&QUERY_PREFIX) && datagram.len() <= MAX_QUERY_BYTES;
            if is_query && queries < MAX_QUERIES {
                queries += 1;
                return handle(Event::Query(route, datagram.into()));
            }
            let at_address = self.by_address.get(&route.remote);
            let id = match Seal::of_request(datagram) {
                Some(seal) => {
                    self.by_seal.get(&seal).filter(|id| at_address.is_none_or(|it| it == *id))
                }
                None => at_address.filter(|_| guard::suits_server(datagram)),
            };
            let Some((id, peer)) = id.and_then(|id| Some((*id, self.peers.get_mut(id)?))) else {
                self.dropped += 1;
                return;
            };
            let (link, its_route) = *peer.link.get_or_insert_with(|| {
                self.by_address.insert(route.remote, id);
                let link = (Link::default(), Linked, LinkOf { server: self.entity });
                (self.stack.world.spawn(link).id(), route)
            });
            if its_route.remote == route.remote && peer.datagrams < MAX_DATAGRAMS {
                peer.datagrams += 1;
                self.stack.take_datagram(link, datagram);
            } else {
                self.dropped += 1;
            }
        });
    }

    /// Queues a message that fits one datagram.
    pub fn send(&mut self, to: PeerId, message: Vec<u8>) {
        if let Some((link, _)) = self.peers.get(&to).and_then(|peer| peer.link) {
            self.stack.queue_message(link, message);
        }
    }

    pub fn flush(&mut self) {
        self.stack.encrypt();
        self.give_datagrams();
    }

    /// Tells every client that the server has stopped.
    pub fn stop(&mut self) {
        self.flush();
        self.stack.world.trigger(Stop { entity: self.entity });
        self.give_datagrams();
    }

    fn give_datagrams(&mut self) {
        for (link, route) in self.peers.values().filter_map(|peer| peer.link) {
            self.stack.give_datagrams(link, |datagram| {
                self.traffic.down += route.bytes_on_wire(datagram);
                self.wire.send(self.now, route, datagram);
            });
        }
    }
}

impl Peer {
    /// Says whether the peer is still there, or still expected.
    fn report(
        &mut self,
        id: PeerId,
        now: Duration,
        stack: &mut Stack,
        handle: &mut impl FnMut(Event),
    ) -> bool {
        if self.is_dismissed {
            return false;
        }
        self.datagrams = 0;
        let remote =
            self.link.and_then(|(link, _)| Some((link, stack.world.get::<RemoteId>(link)?.0)));
        let Some((link, remote)) = remote else {
            self.link.inspect(|(link, _)| stack.read_messages(*link, drop));
            return !self.is_connected && now < self.invited + TIMEOUT;
        };
        // A peer with two invitations could answer one's challenge on the other's link.
        if remote != lightyear::prelude::PeerId::Netcode(id.0) {
            return false;
        }
        if !std::mem::replace(&mut self.is_connected, true) {
            handle(Event::Connected(id));
        }
        stack.read_messages(link, |message| handle(Event::Message(id, message)));
        true
    }
}
