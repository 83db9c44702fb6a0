//! Joining through a port forwarder, which gives the server another port and the client another.

use std::io;
use std::net::{Shutdown, SocketAddr, TcpListener, TcpStream, UdpSocket};
use std::thread;
use std::time::{Duration, Instant};

use ravelin_client::Joiner;
use ravelin_client::join::KnownServers;
use ravelin_net::wire::Udp;
use ravelin_shared::content::Content;

use crate::joining::{ANY, host};
use crate::table::*;

fn forward_one_call(listener: TcpListener, server: SocketAddr) -> io::Result<()> {
    let (outer, inner) = (listener.accept()?.0, TcpStream::connect(server)?);
    let pour = |mut from: &TcpStream, mut to: &TcpStream| {
        io::copy(&mut from, &mut to).and_then(|_| to.shutdown(Shutdown::Write)).ok();
    };
    thread::scope(|scope| {
        scope.spawn(|| pour(&outer, &inner));
        pour(&inner, &outer);
    });
    Ok(())
}

fn socket(address: &str) -> UdpSocket {
    let socket = UdpSocket::bind(address).unwrap();
    socket.set_nonblocking(true).unwrap();
    socket
}

#[test]
fn a_player_joins_through_a_forwarder_and_stays_when_that_takes_another_port() {
    let data = tempfile::tempdir().unwrap();
    let (server, door) = (host(data.path(), ANY, "flat"), TcpListener::bind(ANY).unwrap());
    let (public, private) = (door.local_addr().unwrap(), server.address);
    let outer = socket(&public.to_string());
    thread::spawn(move || forward_one_call(door, private));
    let mut joiner = Joiner::new(Content::embedded().unwrap().into(), KnownServers::in_memory());
    let seat = joiner.join(&public.into(), "ann").unwrap();
    let mut session = Session::new(seat, Box::new(Udp::reach(public).unwrap())).unwrap();
    let (start, mut client, mut buffer) = (Instant::now(), public, [0; 1500]);

    for inner in [(); 3].map(|()| socket(ANY)) {
        let wanted = session.counts().snapshots + 10;
        while session.counts().snapshots < wanted {
            assert!(start.elapsed() < Duration::from_secs(60));
            session.receive(start.elapsed()).unwrap();
            session.play(&Input::default());
            while let Ok((length, from)) = outer.recv_from(&mut buffer) {
                client = from;
                inner.send_to(&buffer[..length], private).unwrap();
            }
            while let Ok(length) = inner.recv(&mut buffer) {
                outer.send_to(&buffer[..length], client).unwrap();
            }
            thread::sleep(TICK);
        }
    }

    let census = server.remote().with_game(|game| game.census()).unwrap();
    assert!(census.players == 1 && census.disconnects.is_empty());
}
