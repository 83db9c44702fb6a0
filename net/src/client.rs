//! The client's end.

use std::net::SocketAddr;
use std::time::Duration;

use bevy_ecs::prelude::*;
use bytes::Bytes;
use lightyear::netcode::client::{self, ClientState};
use lightyear::prelude::client::{NetcodeClient, NetcodeClientPlugin};
use lightyear::prelude::{Connect, Disconnect, Linked};

use crate::guard::{self, Seal, Tag};
use crate::stack::Stack;
use crate::wire::{Route, Wire};

/// With nothing to read, netcode runs only this often. Hundreds of bots may share a core.
const IDLE_PERIOD: Duration = Duration::from_millis(100);

#[derive(Debug, thiserror::Error)]
#[error("the connect token is malformed")]
pub struct BadToken;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum State {
    Connecting,
    Connected,
    /// No handshake came about.
    Unanswered,
    /// The server fell silent.
    TimedOut,
    /// One side said goodbye.
    Closed,
}

/// Bytes so far, with IP and UDP headers. Down is from the server.
#[derive(Clone, Copy, Debug, Default)]
pub struct Traffic {
    pub down: u64,
    pub up: u64,
}

pub struct Client {
    wire: Box<dyn Wire>,
    server: SocketAddr,
    stack: Stack,
    link: Entity,
    tag: Tag,
    /// When `receive` was first called, and when last.
    times: Option<(Duration, Duration)>,
    /// When netcode last read and last sent, and whether it may have something to send.
    stepped: Duration,
    flushed: Duration,
    has_mail: bool,
    state: State,
    traffic: Traffic,
}

impl Client {
    pub fn new(wire: Box<dyn Wire>, server: SocketAddr, token: &[u8]) -> Result<Client, BadToken> {
        let tag = Seal::of_token(token.try_into().map_err(|_| BadToken)?).tag();
        let inner = client::Client::new(token).map_err(|_| BadToken)?;
        let mut stack = Stack::new(NetcodeClientPlugin);
        let link = stack.world.spawn((NetcodeClient { inner }, Linked)).id();
        stack.world.trigger(Connect { entity: link });
        stack.world.flush();
        let ((times, stepped, flushed, has_mail, traffic), state) =
            (Default::default(), State::Connecting);
        Ok(Client {
            wire,
            server,
            stack,
            link,
            tag,
            times,
            stepped,
            flushed,
            has_mail,
            state,
            traffic,
        })
    }

    pub fn state(&self) -> State {
        self.state
    }

    fn ask_state(&self) -> State {
        let netcode =
            self.stack.world.get::<NetcodeClient>(self.link).expect("it is never removed");
        match netcode.inner.state() {
            ClientState::SendingConnectionRequest | ClientState::SendingChallengeResponse => {
                State::Connecting
            }
            ClientState::Connected => State::Connected,
            ClientState::ConnectTokenExpired
            | ClientState::ConnectionRequestTimedOut
            | ClientState::ChallengeResponseTimedOut
            | ClientState::ConnectionDenied => State::Unanswered,
            ClientState::ConnectionTimedOut => State::TimedOut,
            ClientState::Disconnected => State::Closed,
        }
    }

    pub fn traffic(&self) -> Traffic {
        self.traffic
    }

    /// Reads what has arrived by `now`, which counts from any fixed start.
    pub fn receive(&mut self, now: Duration, read: impl FnMut(Bytes)) {
        let start = self.times.map_or(now, |(start, _)| start);
        self.times = Some((start, now));
        let known = self.traffic.down;
        self.wire.receive(now, &mut |route, datagram| {
            let is_from_server =
                (route.remote.ip(), route.remote.port()) == (self.server.ip(), self.server.port());
            if is_from_server && guard::suits_client(datagram) {
                self.traffic.down += route.bytes_on_wire(datagram);
                self.stack.take_datagram(self.link, datagram);
            }
        });
        let is_due = self.state != State::Connected || now >= self.stepped + IDLE_PERIOD;
        if is_due || self.traffic.down > known {
            self.stack.decrypt(now - start);
            self.stack.read_messages(self.link, read);
            // While messages go out, they keep the link alive and netcode adds nothing of its own.
            self.has_mail |= is_due || now >= self.flushed + IDLE_PERIOD;
            (self.stepped, self.state) = (now, self.ask_state());
        }
    }

    /// Queues a message that fits one datagram.
    pub fn send(&mut self, message: Vec<u8>) {
        self.has_mail = true;
        self.stack.queue_message(self.link, message);
    }

    pub fn flush(&mut self) {
        if !std::mem::take(&mut self.has_mail) {
            return;
        }
        self.stack.encrypt();
        let (route, now) = (Route::to(self.server), self.times.unwrap_or_default().1);
        self.flushed = now;
        self.stack.give_datagrams(self.link, |packet| {
            let datagram = self.tag.put_on(packet);
            self.traffic.up += route.bytes_on_wire(&datagram);
            self.wire.send(now, route, &datagram);
        });
    }
}

impl Drop for Client {
    /// Says goodbye, so that the seat is free at once.
    fn drop(&mut self) {
        self.stack.world.trigger(Disconnect { entity: self.link });
        self.stack.world.flush();
        self.has_mail = true;
        self.flush();
    }
}
