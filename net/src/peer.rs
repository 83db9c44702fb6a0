//! One invitation: where its datagrams may come from, and how many.

use std::time::Duration;

use lightyear::prelude::RemoteId;

use crate::desks::Line;
use crate::guard::{Claim, Signature};
use crate::stack::Stack;
use crate::wire::Route;
use crate::{Event, TIMEOUT};

/// A peer gets this many datagrams decrypted at once, and so many more with each tick. A client
/// sends one every other tick, and now and then a letter.
const BURST: u32 = 64;
const DATAGRAMS_PER_TICK: u32 = 3;

/// One invitation, and the connection that follows from it. Never used again.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct PeerId(pub(crate) u64);

pub struct Peer {
    pub signature: Signature,
    invited: Duration,
    /// Set by the first request that bears the seal.
    pub line: Option<(Line, Route)>,
    /// The sequence number of the datagram that last moved it to another port.
    moved_by: Option<u64>,
    /// The last packet from its own port. It is checked only when one comes from another.
    latest: Vec<u8>,
    is_connected: bool,
    pub is_dismissed: bool,
    allowance: u32,
}

impl Peer {
    pub fn new(signature: Signature, invited: Duration) -> Peer {
        let (line, moved_by, latest, is_connected, is_dismissed) = Default::default();
        Peer {
            signature,
            invited,
            line,
            moved_by,
            latest,
            is_connected,
            is_dismissed,
            allowance: BURST,
        }
    }

    /// The line for a datagram that names this peer, unless it is to be dropped.
    ///
    /// A peer may move to another port, as it does when a router forgets it. It may not move to
    /// another address, which would get it past a ban, or let it aim its snapshots at a stranger.
    pub fn admit(
        &mut self,
        from: Route,
        claim: Claim,
        open: impl FnOnce() -> Line,
    ) -> Option<Line> {
        match claim {
            Claim::Request(seal) if seal != self.signature.seal => return None,
            Claim::Request(_) if self.line.is_none() => self.line = Some((open(), from)),
            _ => {}
        }
        let (line, route) = self.line.as_mut().filter(|it| it.1.remote.ip() == from.remote.ip())?;
        self.allowance = self.allowance.checked_sub(1)?;
        if route.remote != from.remote {
            self.moved_by = match claim {
                Claim::Request(_) if self.is_connected => return None,
                Claim::Request(_) => self.moved_by,
                // One that was overtaken must not move it back, nor a copy of an old one away.
                Claim::Tagged(packet) => {
                    let newest = self.moved_by.max(self.signature.verify(&self.latest));
                    Some(self.signature.verify(packet).filter(|it| Some(*it) > newest)?)
                }
            };
            *route = from;
        }
        if let Claim::Tagged(packet) = claim {
            packet.clone_into(&mut self.latest);
        }
        Some(*line)
    }

    /// Says whether the peer is still there, or still expected.
    pub fn report(
        &mut self,
        id: PeerId,
        now: Duration,
        stack: &mut Stack,
        handle: &mut impl FnMut(Event),
    ) -> bool {
        if self.is_dismissed {
            return false;
        }
        self.allowance = (self.allowance + DATAGRAMS_PER_TICK).min(BURST);
        let link = self.line.map(|(line, _)| line.link);
        let remote = link.and_then(|link| Some((link, stack.world.get::<RemoteId>(link)?.0)));
        let Some((link, remote)) = remote else {
            link.inspect(|link| stack.read_messages(*link, drop));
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
