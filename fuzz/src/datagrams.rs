//! Made-up, damaged and repeated datagrams reach both ends of a link, from the handshake on.
//! Neither end takes one for a message, answers a stranger, or loses the connection.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use ravelin_net::wire::{Hub, Plug, Route, Wire};
use ravelin_net::{Client, Event, Server};
use ravelin_shared::time::TICK;

use crate::rig::STEP;
use crate::{Target, pieces};

pub const TARGET: Target = Target { name: "datagrams", seeds, run };

/// Few enough that they cannot hold up the handshake until it times out.
const MAX_PIECES: usize = 32;

/// A wire that keeps what it sends.
#[derive(Clone)]
struct Tap(Plug, Arc<Mutex<Vec<Vec<u8>>>>);

impl Wire for Tap {
    fn receive(&mut self, now: Duration, take: &mut dyn FnMut(Route, &[u8])) {
        self.0.receive(now, take);
    }

    fn send(&mut self, now: Duration, route: Route, datagram: &[u8]) {
        self.1.lock().unwrap().push(datagram.into());
        self.0.send(now, route, datagram);
    }
}

struct Link {
    server: Server,
    client: Client,
    now: Duration,
    /// How many messages each end has sent, and the last that the server and the client have had.
    sent: u8,
    heard: [u8; 2],
}

impl Link {
    fn step(&mut self, peer: ravelin_net::PeerId, passed: Duration) {
        (self.now, self.sent) = (self.now + passed, self.sent + 1);
        let mut hear = |end: usize, message: &[u8]| {
            assert!(message.len() == 1 && (self.heard[end] + 1..=self.sent).contains(&message[0]));
            self.heard[end] = message[0];
        };
        self.client.receive(self.now, |message| hear(1, &message));
        self.client.send(vec![self.sent]);
        self.client.flush();
        self.server.receive(self.now, |event| match event {
            Event::Message(_, message) => hear(0, &message),
            Event::Gone(_) => panic!("the connection was lost"),
            Event::Connected(_) | Event::Query(..) => {}
        });
        self.server.send(peer, vec![self.sent]);
        self.server.flush();
    }
}

fn run(input: &[u8]) -> bool {
    let hub = Hub::default();
    let [near, far] = [(); 2].map(|()| Tap(hub.plug(), Arc::default()));
    let (mut neighbour, mut stranger) = (hub.plug(), hub.plug_at([127, 0, 0, 2].into()));
    let (mut server, to_server) = (Server::new(Box::new(far.clone())), Route::to(far.0.address));
    let (peer, token) = server.invite();
    let client = Client::new(Box::new(near.clone()), far.0.address, &token).unwrap();
    let mut link = Link { server, client, now: Duration::ZERO, sent: 0, heard: [0; 2] };
    link.step(peer, TICK);

    for (how, piece) in pieces::cut(input).take(MAX_PIECES) {
        let datagram = {
            let real = if how % 4 == 3 { &far } else { &near }.1.lock().unwrap();
            let chosen = &real[usize::from(*piece.first().unwrap_or(&0)) % real.len()];
            let damage = piece.iter().skip(1).chain(std::iter::repeat(&0));
            let damaged = chosen.iter().zip(damage).map(|(byte, flip)| byte ^ flip);
            match how / 4 % 4 {
                0 => piece.to_vec(),
                // It ends as the latest did, and so with the client's tag.
                1 => [piece, real[real.len() - 1].last_chunk::<4>().unwrap()].concat(),
                2 => damaged.collect(),
                _ => damaged.take(piece.len()).collect(),
            }
        };
        match how % 4 {
            0 => near.0.clone().send(link.now, to_server, &datagram),
            1 => neighbour.send(link.now, to_server, &datagram),
            2 => stranger.send(link.now, to_server, &datagram),
            _ => far.0.clone().send(link.now, Route::to(near.0.address), &datagram),
        }
        match how / 16 % 8 {
            0..4 => {}
            4..6 => link.step(peer, TICK),
            6 => link.step(peer, STEP),
            _ => near.0.move_port(),
        }
    }

    (0..8).for_each(|_| link.step(peer, STEP));
    assert_eq!(link.heard, [link.sent, link.sent - 1]);
    stranger.receive(link.now, &mut |_, _| panic!("a stranger was answered"));
    pieces::cut(input).count() as u64 > link.server.dropped()
}

fn seeds() -> Vec<Vec<u8>> {
    let packet = |prefix: u8| [vec![prefix], vec![0; 40]].concat();
    let each_way = |how: u8| (0..16).map(move |nth| (how + nth, packet(0x10 + nth % 7)));
    let replays = (0..24).map(|nth| (6 * 16 + 8 + nth % 4, vec![nth / 4]));
    let odd = [(0, vec![0; 1078]), (2, b"\xff\xff\xff\xffT".to_vec()), (4 * 16 + 4, packet(0x85))];
    let mut seeds = [0, 4 * 16, 6 * 16, 7 * 16].map(|how| pieces::join(each_way(how))).to_vec();
    seeds.extend([pieces::join(replays), pieces::join(odd)]);
    seeds
}
