//! A UDP socket that reads many datagrams in one system call.

use std::io::{self, ErrorKind, IoSliceMut};
use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr, UdpSocket};
use std::time::Duration;

use quinn_udp::{BATCH_SIZE, RecvMeta, Transmit, UdpSocketState};

use super::{Route, Wire};

/// The kernel may join many datagrams from one sender in a single buffer.
const BUFFER_BYTES: usize = 1 << 16;
/// Asked of the kernel, which may give less. It holds a stalled tick's datagrams.
const KERNEL_BUFFER_BYTES: usize = 8 << 20;
/// A flood must not keep `receive` from returning.
const MAX_BATCHES: usize = 256;

pub struct Udp {
    socket: UdpSocket,
    state: UdpSocketState,
    buffers: Vec<u8>,
}

impl Udp {
    pub fn serve(socket: UdpSocket) -> io::Result<Udp> {
        let udp = Udp::new(socket, BATCH_SIZE)?;
        // Some systems refuse a large size outright, and their default then has to do.
        udp.state.set_recv_buffer_size((&udp.socket).into(), KERNEL_BUFFER_BYTES).ok();
        udp.state.set_send_buffer_size((&udp.socket).into(), KERNEL_BUFFER_BYTES).ok();
        Ok(udp)
    }

    /// A socket on any free port, from which `server` can be reached.
    pub fn reach(server: SocketAddr) -> io::Result<Udp> {
        let any: SocketAddr = match server {
            SocketAddr::V4(_) => (Ipv4Addr::UNSPECIFIED, 0).into(),
            SocketAddr::V6(_) => (Ipv6Addr::UNSPECIFIED, 0).into(),
        };
        Udp::new(UdpSocket::bind(any)?, BATCH_SIZE.min(2))
    }

    fn new(socket: UdpSocket, batch: usize) -> io::Result<Udp> {
        let state = UdpSocketState::new((&socket).into())?;
        Ok(Udp { socket, state, buffers: vec![0; batch * BUFFER_BYTES] })
    }
}

impl Wire for Udp {
    fn receive(&mut self, _: Duration, take: &mut dyn FnMut(Route, &[u8])) {
        let mut buffers: Vec<_> =
            self.buffers.chunks_mut(BUFFER_BYTES).map(IoSliceMut::new).collect();
        let mut metas = [RecvMeta::default(); BATCH_SIZE];
        for _ in 0..MAX_BATCHES {
            let count = match self.state.recv((&self.socket).into(), &mut buffers, &mut metas) {
                Ok(count) => count,
                Err(error) if error.kind() == ErrorKind::WouldBlock => return,
                // News that an earlier datagram bounced.
                Err(_) => continue,
            };
            for (buffer, meta) in buffers.iter().zip(&metas[..count]) {
                for datagram in buffer[..meta.len].chunks(meta.stride.max(1)) {
                    take(Route { remote: meta.addr, local: meta.dst_ip }, datagram);
                }
            }
            if count < buffers.len() {
                return;
            }
        }
    }

    fn send(&mut self, _: Duration, route: Route, contents: &[u8]) {
        let Route { remote: destination, local: src_ip } = route;
        let transmit = Transmit { destination, ecn: None, contents, segment_size: None, src_ip };
        self.state.try_send((&self.socket).into(), &transmit).ok();
    }
}
