//! What carries datagrams: a UDP socket, or a stand-in for tests and load runs.

mod impaired;
mod memory;
mod udp;

use std::net::{IpAddr, SocketAddr};
use std::time::Duration;

pub use impaired::{Impaired, Impairment};
pub use memory::{Hub, Plug};
pub use udp::Udp;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Route {
    pub remote: SocketAddr,
    /// A host with several addresses must answer from the one that was called.
    pub local: Option<IpAddr>,
}

impl Route {
    pub fn to(remote: SocketAddr) -> Route {
        Route { remote, local: None }
    }

    /// A datagram's size with its IP and UDP headers.
    pub fn bytes_on_wire(&self, datagram: &[u8]) -> u64 {
        datagram.len() as u64 + if self.remote.is_ipv4() { 28 } else { 48 }
    }
}

/// Neither method blocks, and a datagram that cannot be sent is lost.
pub trait Wire: Send {
    fn receive(&mut self, now: Duration, take: &mut dyn FnMut(Route, &[u8]));
    fn send(&mut self, now: Duration, route: Route, datagram: &[u8]);
}
