//! A network inside the process, which delivers at once and loses nothing.

use std::collections::HashMap;
use std::net::{Ipv4Addr, SocketAddr};
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Duration;

use super::{Route, Wire};

type Inboxes = HashMap<SocketAddr, Vec<(SocketAddr, Vec<u8>)>>;

#[derive(Clone, Default)]
pub struct Hub(Arc<Mutex<Inboxes>>);

impl Hub {
    /// A wire with an address of its own.
    pub fn plug(&self) -> Plug {
        let mut inboxes = self.inboxes();
        let address = SocketAddr::from((Ipv4Addr::LOCALHOST, inboxes.len() as u16 + 1));
        inboxes.insert(address, Vec::new());
        Plug { hub: self.clone(), address }
    }

    fn inboxes(&self) -> MutexGuard<'_, Inboxes> {
        self.0.lock().expect("nothing panics while it holds the lock")
    }
}

/// A clone sends from the same address.
#[derive(Clone)]
pub struct Plug {
    hub: Hub,
    pub address: SocketAddr,
}

impl Wire for Plug {
    fn receive(&mut self, _: Duration, take: &mut dyn FnMut(Route, &[u8])) {
        let inbox = self.hub.inboxes().insert(self.address, Vec::new());
        for (from, datagram) in inbox.into_iter().flatten() {
            take(Route::to(from), &datagram);
        }
    }

    fn send(&mut self, _: Duration, route: Route, datagram: &[u8]) {
        if let Some(inbox) = self.hub.inboxes().get_mut(&route.remote) {
            inbox.push((self.address, datagram.to_vec()));
        }
    }
}
