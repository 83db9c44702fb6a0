//! A real server and real clients, joined in memory and run on virtual time.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use ravelin_net::wire::{Hub, Plug, Route, Wire};
use ravelin_net::{Client, Event, PeerId, Server, State, TIMEOUT};
use ravelin_shared::protocol::MAX_MESSAGE_BYTES;
use ravelin_shared::time::TICK;

/// A wire that keeps a copy of what it sends.
#[derive(Clone)]
struct Tap {
    plug: Plug,
    sent: Arc<Mutex<Vec<Vec<u8>>>>,
}

impl Tap {
    fn new(hub: &Hub) -> Tap {
        Tap { plug: hub.plug(), sent: Arc::default() }
    }

    fn take(&self) -> Vec<Vec<u8>> {
        std::mem::take(&mut self.sent.lock().unwrap())
    }

    fn forge(&self, to: &Tap, datagram: &[u8]) {
        self.plug.clone().send(Duration::ZERO, Route::to(to.plug.address), datagram);
    }
}

impl Wire for Tap {
    fn receive(&mut self, now: Duration, take: &mut dyn FnMut(Route, &[u8])) {
        self.plug.receive(now, take);
    }

    fn send(&mut self, now: Duration, route: Route, datagram: &[u8]) {
        self.sent.lock().unwrap().push(datagram.to_vec());
        self.plug.send(now, route, datagram);
    }
}

struct Net {
    hub: Hub,
    server: Server,
    server_tap: Tap,
    clients: Vec<(Client, Tap)>,
    now: Duration,
    events: Vec<Event>,
    heard: Vec<Vec<u8>>,
}

impl Net {
    fn new() -> Net {
        let (hub, clients, now, events, heard) = Default::default();
        let server_tap = Tap::new(&hub);
        Net {
            server: Server::new(Box::new(server_tap.clone())),
            server_tap,
            hub,
            clients,
            now,
            events,
            heard,
        }
    }

    fn with_client() -> (Net, PeerId) {
        let mut net = Net::new();
        let (peer, token) = net.server.invite();
        net.dial(&token);
        net.run(TICK * 30);
        assert_eq!(std::mem::take(&mut net.events), [Event::Connected(peer)]);
        (net, peer)
    }

    fn dial(&mut self, token: &[u8]) {
        let tap = Tap::new(&self.hub);
        let client =
            Client::new(Box::new(tap.clone()), self.server_tap.plug.address, token).unwrap();
        self.clients.push((client, tap));
    }

    fn run(&mut self, length: Duration) {
        let end = self.now + length;
        while self.now < end {
            self.now += TICK;
            for (client, _) in &mut self.clients {
                client.receive(self.now, |message| self.heard.push(message.to_vec()));
                client.flush();
            }
            self.server.receive(self.now, |event| self.events.push(event));
            self.server.flush();
        }
    }

    fn assert_still_talks(&mut self, peer: PeerId) {
        self.clients[0].0.send(b"up".to_vec());
        self.server.send(peer, b"down".to_vec());
        self.run(TICK * 3);
        self.events.retain(|event| !matches!(event, Event::Query(..)));
        assert_eq!(std::mem::take(&mut self.events), [Event::Message(peer, b"up".to_vec().into())]);
        assert_eq!(std::mem::take(&mut self.heard), [b"down"]);
    }
}

#[test]
fn the_longest_message_goes_encrypted_in_one_datagram_and_nothing_else_is_sent() {
    let (mut net, peer) = Net::with_client();
    net.server_tap.take();
    for _ in 0..60 {
        net.server.send(peer, vec![7; MAX_MESSAGE_BYTES]);
        net.clients[0].0.send(vec![1]);
        net.run(TICK * 3);
    }

    let sent = net.server_tap.take();
    assert_eq!((sent.len(), net.heard.len()), (60, 60));
    // With its IP and UDP headers, within the least that IPv6 allows of a path.
    assert!(
        sent.iter()
            .all(|datagram| datagram.len() + 48 <= 1280
                && !datagram.windows(8).any(|it| it == [7; 8]))
    );
}

#[test]
fn no_datagram_upsets_either_side() {
    let (mut net, peer) = Net::with_client();
    let (client, server, stranger) =
        (net.clients[0].1.clone(), net.server_tap.clone(), Tap::new(&net.hub));
    let (real, mut random) = ([client.take(), server.take()].concat(), fastrand::Rng::with_seed(1));
    for prefix in 0..=255 {
        let lengths = [0, 1, 8, 16, 17, 24, 25, 300, 1077, 1224, 1225, 3000];
        let made_up = lengths.into_iter().flat_map(|length| {
            [0x00, 0xff].map(|fill| [vec![prefix], vec![fill; length]].concat())
        });
        let damaged = real.iter().map(|datagram| {
            let mut copy = datagram.clone();
            match random.u8(..3) {
                0 => copy[0] = prefix,
                1 => copy[random.usize(..datagram.len())] = prefix,
                _ => copy.truncate(random.usize(..datagram.len())),
            }
            copy
        });
        for datagram in made_up.chain(damaged) {
            for (from, to) in [(&client, &server), (&server, &client), (&stranger, &server)] {
                from.forge(to, &datagram);
            }
        }
        net.run(TICK);
    }

    net.assert_still_talks(peer);
    stranger.plug.clone().receive(net.now, &mut |_, _| panic!("a stranger was answered"));
}

#[test]
fn a_replayed_datagram_is_not_delivered_again() {
    let (mut net, peer) = Net::with_client();
    net.assert_still_talks(peer);

    for datagram in net.clients[0].1.take() {
        net.clients[0].1.forge(&net.server_tap, &datagram);
    }

    net.assert_still_talks(peer);
}

#[test]
fn a_copy_of_an_old_datagram_from_another_port_diverts_nothing() {
    let (mut net, peer) = Net::with_client();
    let stranger = Tap::new(&net.hub);
    net.assert_still_talks(peer);

    for datagram in net.clients[0].1.take() {
        stranger.forge(&net.server_tap, &datagram);
    }
    net.server.receive(net.now, drop);
    net.server.send(peer, b"down".to_vec());
    net.server.flush();

    stranger.plug.clone().receive(net.now, &mut |_, _| panic!("a stranger was answered"));
}

#[test]
fn a_token_is_good_for_one_connection() {
    let mut net = Net::new();
    let (peer, token) = net.server.invite();
    net.dial(&token);
    net.run(TICK * 30);
    net.dial(&token);
    net.run(TICK * 30);
    net.clients.remove(0);
    net.run(TIMEOUT);

    assert_eq!(net.events, [Event::Connected(peer), Event::Gone(peer)]);
    assert_eq!(net.clients[0].0.state(), State::Unanswered);
}

#[test]
fn an_unused_invitation_expires() {
    let mut net = Net::new();
    let (peer, _) = net.server.invite();

    net.run(TIMEOUT + TICK);

    assert_eq!(net.events, [Event::Gone(peer)]);
}

#[test]
fn a_goodbye_is_heard_at_once_on_either_side() {
    let (mut net, peer) = Net::with_client();
    net.clients.clear();
    net.run(TICK * 2);
    assert_eq!(net.events, [Event::Gone(peer)]);

    let (mut net, _) = Net::with_client();
    net.server.stop();
    for tick in 1..4 {
        net.clients[0].0.receive(net.now + TICK * tick, drop);
    }
    assert_eq!(net.clients[0].0.state(), State::Closed);
}

#[test]
fn silence_times_out_on_either_side() {
    let (mut net, peer) = Net::with_client();
    let (mut client, _) = net.clients.remove(0);
    client.receive(net.now, drop);

    client.receive(net.now + TIMEOUT + TICK * 30, drop);
    client.receive(net.now + TIMEOUT + TICK * 31, drop);
    net.run(TIMEOUT + TICK * 30);

    assert_eq!((client.state(), &net.events[..]), (State::TimedOut, &[Event::Gone(peer)][..]));
}

#[test]
fn a_client_is_followed_to_another_port_at_any_time() {
    for moved_on in 0..30 {
        let mut net = Net::new();
        let (peer, token) = net.server.invite();
        net.dial(&token);
        net.run(TICK * moved_on);
        net.clients[0].1.plug.move_port();
        net.run(TICK * 40);

        assert_eq!(std::mem::take(&mut net.events), [Event::Connected(peer)]);
        net.assert_still_talks(peer);
    }
}

#[test]
fn a_forged_datagram_or_one_from_another_address_moves_nobody() {
    let (mut net, peer) = Net::with_client();
    let (client, neighbour) = (net.clients[0].1.clone(), Tap::new(&net.hub));
    let far = Tap { plug: net.hub.plug_at([127, 0, 0, 2].into()), sent: Arc::default() };

    for mut datagram in client.take() {
        far.forge(&net.server_tap, &datagram);
        datagram[5] ^= 1;
        neighbour.forge(&net.server_tap, &datagram);
    }
    net.server.receive(net.now, drop);

    net.server.send(peer, b"early".to_vec());
    net.server.flush();
    for mut plug in [neighbour.plug, far.plug] {
        plug.receive(net.now, &mut |_, _| panic!("a stranger was answered"));
    }
    net.run(TICK);
    assert_eq!(net.heard, [b"early"]);
}

#[test]
fn handshakes_that_are_left_half_done_are_forgotten() {
    let (mut net, peer) = Net::with_client();
    for _ in 0..10 {
        for _ in 0..32 {
            let token = net.server.invite().1;
            net.dial(&token);
        }
        net.run(TICK);
        net.clients[1..].iter().for_each(|(_, tap)| tap.plug.set_cut(true));
        net.clients.truncate(1);
    }
    let most = net.server.links();

    net.run(TIMEOUT + TICK);

    assert!(net.events.drain(..).all(|event| matches!(event, Event::Gone(it) if it != peer)));
    assert_eq!((most, net.server.links()), (321, 33));
    net.assert_still_talks(peer);
}

#[test]
fn a_client_that_floods_is_cut_down_and_the_next_is_heard() {
    let (mut net, flooder) = Net::with_client();
    let (other, token) = net.server.invite();
    net.dial(&token);
    net.run(TICK * 30);

    for _ in 0..60 {
        (0..500).for_each(|_| net.clients[0].0.send(vec![0]));
        net.clients[1].0.send(vec![1]);
        net.run(TICK);
    }

    let count = |peer| {
        net.events
            .iter()
            .filter(|it| matches!(it, Event::Message(from, _) if *from == peer))
            .count()
    };
    assert_eq!((count(flooder), count(other)), (64 + 59 * 3, 60));
}
