//! A network inside the process, which delivers at once. A test can cut a wire, or move it.

use std::collections::HashMap;
use std::net::{IpAddr, Ipv4Addr, SocketAddr};
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Duration;

use super::{Route, Wire};

/// Like a socket, a wire that is not read loses what comes after so many datagrams.
const MAX_WAITING: usize = 1 << 13;

struct Socket {
    /// As others see it.
    address: SocketAddr,
    inbox: Vec<(SocketAddr, Vec<u8>)>,
    is_cut: bool,
}

#[derive(Default)]
struct Network {
    sockets: Vec<Socket>,
    by_address: HashMap<SocketAddr, usize>,
    last_port: u16,
}

impl Network {
    fn assign(&mut self, ip: IpAddr, socket: usize) -> SocketAddr {
        self.last_port = self.last_port.checked_add(1).expect("a test has fewer than 65,536 ports");
        let address = SocketAddr::new(ip, self.last_port);
        self.by_address.insert(address, socket);
        address
    }
}

#[derive(Clone, Default)]
pub struct Hub(Arc<Mutex<Network>>);

impl Hub {
    /// A wire with a port of its own.
    pub fn plug(&self) -> Plug {
        self.plug_at(Ipv4Addr::LOCALHOST.into())
    }

    pub fn plug_at(&self, ip: IpAddr) -> Plug {
        let mut network = self.network();
        let socket = network.sockets.len();
        let address = network.assign(ip, socket);
        network.sockets.push(Socket { address, inbox: Vec::new(), is_cut: false });
        Plug { hub: self.clone(), socket, address }
    }

    fn network(&self) -> MutexGuard<'_, Network> {
        self.0.lock().expect("nothing panics while it holds the lock")
    }
}

/// A clone is the same wire.
#[derive(Clone)]
pub struct Plug {
    hub: Hub,
    socket: usize,
    /// Until it moves.
    pub address: SocketAddr,
}

impl Plug {
    /// While it is cut, all that it sends or is sent is lost.
    pub fn set_cut(&self, is_cut: bool) {
        self.hub.network().sockets[self.socket].is_cut = is_cut;
    }

    /// Does what a router does that has forgotten it: its old port leads nowhere.
    pub fn move_port(&self) {
        let mut network = self.hub.network();
        let old = network.sockets[self.socket].address;
        network.by_address.remove(&old);
        network.sockets[self.socket].address = network.assign(old.ip(), self.socket);
    }
}

impl Wire for Plug {
    fn receive(&mut self, _: Duration, take: &mut dyn FnMut(Route, &[u8])) {
        let inbox = std::mem::take(&mut self.hub.network().sockets[self.socket].inbox);
        inbox.into_iter().for_each(|(from, datagram)| take(Route::to(from), &datagram));
    }

    fn send(&mut self, _: Duration, route: Route, datagram: &[u8]) {
        let Network { sockets, by_address, .. } = &mut *self.hub.network();
        let Socket { address: from, is_cut, .. } = sockets[self.socket];
        if let Some(to) = by_address.get(&route.remote).map(|to| &mut sockets[*to])
            && !(is_cut || to.is_cut || to.inbox.len() >= MAX_WAITING)
        {
            to.inbox.push((from, datagram.to_vec()));
        }
    }
}
