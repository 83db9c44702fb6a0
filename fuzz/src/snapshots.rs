//! A server sends any bytes as snapshots, letters and farewells. The client either gives up on it, or
//! goes on with a world that can be drawn.

use std::time::Duration;

use glam::Vec2;
use ravelin_client::{Input, Seat, Session};
use ravelin_net::wire::Hub;
use ravelin_net::{Event, PeerId, Server};
use ravelin_server::console::Order;
use ravelin_shared::command::Buttons;
use ravelin_shared::protocol::MAX_MESSAGE_BYTES;
use ravelin_shared::protocol::farewell::{Farewell, Reason};
use ravelin_shared::protocol::post::Petition;
use ravelin_shared::time::TICK;

use crate::rig::{Rig, STEP, VALLEY};
use crate::{Target, pieces};

pub const TARGET: Target = Target { name: "snapshots", seeds, run };

const MAX_PIECES: usize = 24;

/// A real client, and a server with nothing above the link.
struct Stage {
    server: Server,
    peer: PeerId,
    session: Session,
    now: Duration,
    is_connected: bool,
}

impl Stage {
    fn new() -> Stage {
        let (hub, content, level) = (Hub::default(), VALLEY.content.clone(), VALLEY.level.clone());
        let plug = hub.plug();
        let (address, mut server) = (plug.address, Server::new(Box::new(plug)));
        let (peer, token) = server.invite();
        let session = Session::new(Seat { address, token, content, level }, Box::new(hub.plug()));
        let mut stage = Stage {
            server,
            peer,
            session: session.unwrap(),
            now: Duration::ZERO,
            is_connected: false,
        };
        while !stage.is_connected {
            stage.frame(STEP).unwrap();
        }
        // The client hears of it a frame later.
        stage.frame(STEP).unwrap();
        stage.session.send(&Petition::Chat("Hello".into()));
        stage.session.send(&Petition::Scores);
        stage
    }

    /// Returns what the client has sent, unless it has given up.
    fn frame(&mut self, passed: Duration) -> Option<Vec<Vec<u8>>> {
        self.now += passed;
        self.server.flush();
        self.session.receive(self.now).inspect_err(|lost| drop(lost.to_string())).ok()?;
        let buttons = Buttons::FIRE | Buttons::JUMP | Buttons::ANY_ABILITY;
        self.session.play(&Input { movement: Vec2::Y, buttons, ..Input::default() });
        let mut sent = Vec::new();
        self.server.receive(self.now, |event| match event {
            Event::Message(_, message) => sent.push(message.to_vec()),
            event => self.is_connected |= matches!(event, Event::Connected(_)),
        });
        Some(sent)
    }
}

fn run(input: &[u8]) -> bool {
    let (mut stage, content) = (Stage::new(), &VALLEY.content);
    for (ticks, piece) in pieces::cut(input).take(MAX_PIECES) {
        stage.server.send(stage.peer, piece[..piece.len().min(MAX_MESSAGE_BYTES)].into());
        if stage.frame(TICK * u32::from(ticks % 8)).is_none() {
            break;
        }
        for actor in stage.session.actors() {
            assert!(actor.position.is_finite() && content.has(actor.kind));
            actor.gear.on_sockets(content).for_each(drop);
        }
        if let Some(player) = stage.session.player() {
            assert!(player.position.is_finite() && player.kit.suits(content));
            assert!(player.own.health.is_finite() && player.own.armor.is_finite());
        }
    }
    stage.session.counts().snapshots > 0
}

/// What a real game sends to a real client, with the messages passed between their two links.
fn overhear(monsters: Option<u32>, lines: &[&str]) -> Vec<u8> {
    let (mut rig, mut stage, mut heard) = (Rig::new(&VALLEY, monsters), Stage::new(), Vec::new());
    let mut client = rig.seat("me", rig.hub.plug());
    for line in lines {
        rig.game.obey(Order::read(line).unwrap().unwrap()).unwrap();
    }
    for tick in 0..30 {
        if tick == 27 {
            let player = rig.game.players()[0].id;
            rig.game.dismiss(player, &Farewell::Kicked(Reason("enough".into())));
        }
        rig.tick(TICK);
        client.receive(rig.now, |message| {
            stage.server.send(stage.peer, message.to_vec());
            heard.push((3, message));
        });
        stage.frame(TICK).into_iter().flatten().for_each(|message| client.send(message));
        client.flush();
    }
    pieces::join(heard)
}

fn seeds() -> Vec<Vec<u8>> {
    let fight = [
        "teleport me 0 0 0",
        "give me grenade_launcher",
        "give me nitro",
        "select me nitro",
        "spawn slinger 4 0 0 --count 3 --radius 2",
        "drop shotgun 0 2 0",
        "use me shockwave",
    ];
    vec![overhear(None, &[]), overhear(Some(0), &fight), overhear(None, &["damage me 1e6"])]
}
