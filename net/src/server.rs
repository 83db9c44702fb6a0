//! The server's end. It knows only the peers that it has invited, so a stranger costs one lookup.

use std::collections::{BTreeMap, HashMap};
use std::time::Duration;

use bevy_ecs::prelude::*;
use bytes::Bytes;
use lightyear::link::server::ServerLinkPlugin;
use lightyear::netcode::NetcodeServerError;
use lightyear::prelude::server::NetcodeServerPlugin;

use crate::desks::Desks;
use crate::guard::{Claim, Signature, Tag};
use crate::peer::Peer;
use crate::stack::Stack;
use crate::wire::{Route, Wire};
use crate::{PeerId, Traffic};

/// The most queries that are passed on in a tick, and the longest.
const MAX_QUERIES: usize = 64;
const MAX_QUERY_BYTES: usize = 64;
/// Valve's queries start so, and no netcode packet does.
const QUERY_PREFIX: [u8; 4] = [0xff; 4];

#[derive(Debug, PartialEq)]
pub enum Event {
    Connected(PeerId),
    Message(PeerId, Bytes),
    /// It left, fell silent, or never came.
    Gone(PeerId),
    /// A server browser's datagram, whole. Nothing vouches for its sender.
    Query(Route, Vec<u8>),
}

pub struct Server {
    wire: Box<dyn Wire>,
    stack: Stack,
    desks: Desks,
    now: Duration,
    last_id: u64,
    peers: BTreeMap<PeerId, Peer>,
    by_tag: HashMap<Tag, PeerId>,
    traffic: Traffic,
    dropped: u64,
}

impl Server {
    pub fn new(wire: Box<dyn Wire>) -> Server {
        let (stack, desks) = (Stack::new((ServerLinkPlugin, NetcodeServerPlugin)), Desks::new());
        let (now, last_id, peers, by_tag, traffic, dropped) = Default::default();
        Server { wire, stack, desks, now, last_id, peers, by_tag, traffic, dropped }
    }

    /// How many links still take memory, those that have ended included.
    pub fn links(&self) -> usize {
        self.desks.remembered()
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

    /// Returns a connect token that is good for one connection, made within
    /// [`TIMEOUT`](crate::TIMEOUT). The caller limits how many there are.
    pub fn invite(&mut self) -> (PeerId, Vec<u8>) {
        self.last_id += 1;
        let id = PeerId(self.last_id);
        loop {
            let token = self.desks.token_for(id);
            let signature = Signature::of_token(&token);
            if *self.by_tag.entry(signature.seal.tag()).or_insert(id) == id {
                self.peers.insert(id, Peer::new(signature, self.now));
                return (id, token.to_vec());
            }
        }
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
                self.by_tag.remove(&peer.signature.seal.tag());
                peer.line.inspect(|(line, _)| self.desks.close(*line, &mut self.stack.world));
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
            let admitted = Claim::of(datagram).and_then(|(tag, claim)| {
                let peer = self.peers.get_mut(self.by_tag.get(&tag)?)?;
                Some((peer.admit(route, claim, || self.desks.open(&mut self.stack.world))?, claim))
            });
            match admitted {
                Some((line, Claim::Request(_))) => self.stack.take_datagram(line.link, datagram),
                Some((line, Claim::Tagged(packet))) => self.stack.take_datagram(line.link, packet),
                None => self.dropped += 1,
            }
        });
    }

    /// Queues a message that fits one datagram.
    pub fn send(&mut self, to: PeerId, message: Vec<u8>) {
        if let Some((line, _)) = self.peers.get(&to).and_then(|peer| peer.line) {
            self.stack.queue_message(line.link, message);
        }
    }

    pub fn flush(&mut self) {
        self.stack.encrypt();
        self.give_datagrams();
    }

    /// Tells every client that the server has stopped.
    pub fn stop(&mut self) {
        self.flush();
        self.desks.stop(&mut self.stack.world);
        self.give_datagrams();
    }

    fn give_datagrams(&mut self) {
        for (line, route) in self.peers.values().filter_map(|peer| peer.line) {
            self.stack.give_datagrams(line.link, |datagram| {
                self.traffic.down += route.bytes_on_wire(datagram);
                self.wire.send(self.now, route, datagram);
            });
        }
    }
}
