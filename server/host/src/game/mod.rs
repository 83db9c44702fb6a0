//! One tick of a hosted match: commands in, the simulation, snapshots out.
//!
//! It reads no clock and opens no socket, so tests run it on virtual time.

mod archive;
mod atlas;
mod chatter;
mod interest;
mod queue;
mod view;
mod vista;

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use chatter::Allowance;
use queue::Queue;
use ravelin_net::wire::Wire;
use ravelin_net::{Event as NetEvent, PeerId, Server};
use ravelin_shared::content::{Character, Side};
use ravelin_shared::ids::ActorId;
use ravelin_shared::protocol::Channel;
use ravelin_shared::protocol::audit::Truth;
use ravelin_shared::protocol::commands::Commands;
use ravelin_shared::protocol::join::Refusal;
use ravelin_shared::protocol::post::Mailbox;
use ravelin_shared::protocol::snapshot::{Own, SNAPSHOT_INTERVAL};
use ravelin_simulation::{Arena, Event, Options, Simulation, in_batches};
use view::View;
use vista::Vista;

pub use crate::status::Census;

#[derive(Clone, Debug)]
pub struct Setup {
    /// In place of the level's own number. Players are then spread over the level too.
    pub monsters: Option<u32>,
    pub max_players: u32,
    pub seed: u64,
    pub threads: usize,
}

struct Client {
    name: String,
    actor: ActorId,
    /// Which of the ticks in a snapshot interval is this client's.
    turn: usize,
    queue: Queue,
    view: View,
    mailbox: Mailbox,
    speech: Allowance,
    requests: Allowance,
}

pub struct Game {
    pub simulation: Simulation,
    net: Server,
    /// The names of those who have a seat and have yet to connect.
    expected: BTreeMap<PeerId, String>,
    clients: BTreeMap<PeerId, Client>,
    vista: Vista,
    census: Census,
    broadcasts: Allowance,
}

impl Game {
    pub fn new(arena: Arc<Arena>, setup: &Setup, wire: Box<dyn Wire>) -> Game {
        let has_match = setup.monsters.is_none() && arena.match_plan().is_some();
        let usual = if has_match {
            0
        } else {
            arena.count_at(arena.level.plan.monsters_per_hectare).max(1)
        };
        let options = Options {
            seed: setup.seed,
            threads: setup.threads,
            horde: setup.monsters.unwrap_or(usual),
            spreads_players: setup.monsters.is_some(),
            is_furnished: !has_match,
            waits_for_players: true,
            keeps_corpses: false,
        };
        let census = Census {
            level: arena.level.name.clone(),
            max_players: setup.max_players,
            ..Census::default()
        };
        let (vista, mut simulation) = (Vista::new(&arena), Simulation::new(arena, options));
        if has_match {
            simulation.start_match().expect("it has a plan");
        }
        let (expected, clients) = Default::default();
        Game {
            simulation,
            net: Server::new(wire),
            expected,
            clients,
            vista,
            census,
            broadcasts: Allowance::BROADCASTS,
        }
    }

    /// Holds a seat, and returns the connect token for it.
    pub fn admit(&mut self, name: String) -> Result<Vec<u8>, Refusal> {
        if self.expected.len() + self.clients.len() >= self.census.max_players as usize {
            return Err(Refusal::Full(self.census.max_players));
        }
        let (peer, token) = self.net.invite();
        self.expected.insert(peer, name);
        Ok(token)
    }

    /// `now` counts from any fixed start. Returns what happened in the simulation.
    pub fn tick(&mut self, now: Duration) -> Vec<Event> {
        let mut news = Vec::new();
        self.net.receive(now, |event| news.push(event));
        news.into_iter().for_each(|event| self.hear(event));
        for client in self.clients.values_mut() {
            client.queue.release(|command| self.simulation.command(client.actor, command));
        }
        self.simulation.tick();
        self.census.tick += 1;
        self.send_snapshots();
        self.send_post(now);
        self.net.flush();

        let events = self.simulation.take_events();
        for event in &events {
            if let Event::Match(outcome) = event {
                tracing::info!("The match is {}", format!("{outcome:?}").to_lowercase());
            }
            if let Event::Death { target, .. } = event {
                let content = &self.simulation.arena().content;
                let Some(dead) = self.simulation.report(*target) else { continue };
                self.census.monster_deaths += u64::from(content[dead.kind].side == Side::Horde);
                self.census.player_deaths += u64::from(dead.kind == content.player);
            }
        }
        events
    }

    fn hear(&mut self, event: NetEvent) {
        match event {
            NetEvent::Connected(peer) => self.seat(peer),
            NetEvent::Message(peer, message) => drop(self.read(peer, &message)),
            NetEvent::Gone(peer) => {
                self.expected.remove(&peer);
                if let Some(client) = self.clients.remove(&peer) {
                    self.simulation.remove(client.actor);
                    tracing::info!("{:?} left", client.name);
                }
            }
        }
    }

    /// What cannot be read is ignored.
    fn read(&mut self, peer: PeerId, message: &[u8]) -> Option<()> {
        let client = self.clients.get_mut(&peer)?;
        match Channel::split(message).ok()? {
            (Channel::Play, message) => {
                let Commands { receipt, first, commands } = Commands::decode(message).ok()?;
                client.view.acknowledge(receipt);
                client.queue.accept(first, commands);
            }
            (Channel::Post, message) => {
                for petition in client.mailbox.open(message).ok()? {
                    chatter::hear(
                        (peer, petition),
                        &mut self.clients,
                        &mut self.broadcasts,
                        &self.simulation,
                    );
                }
            }
        }
        Some(())
    }

    fn send_post(&mut self, now: Duration) {
        self.broadcasts.refill();
        for (peer, client) in &mut self.clients {
            client.speech.refill();
            client.requests.refill();
            client
                .mailbox
                .collect(now)
                .into_iter()
                .for_each(|message| self.net.send(*peer, message));
        }
    }

    fn seat(&mut self, peer: PeerId) {
        let Some(name) = self.expected.remove(&peer) else { return };
        let actor = match self.simulation.add_player() {
            Ok(actor) => actor,
            Err(error) => return tracing::warn!("{name:?} cannot play: {error}"),
        };
        tracing::info!("{name:?} joined");
        let load =
            |turn: &usize| self.clients.values().filter(|client| client.turn == *turn).count();
        let turn = (0..SNAPSHOT_INTERVAL.0 as usize).min_by_key(load).unwrap_or_default();
        let (queue, view, mailbox) = Default::default();
        self.clients.insert(
            peer,
            Client {
                name,
                actor,
                turn,
                queue,
                view,
                mailbox,
                speech: Allowance::SPEECH,
                requests: Allowance::SCORES,
            },
        );
    }

    fn send_snapshots(&mut self) {
        if self.clients.is_empty() {
            return;
        }
        self.vista.refresh(&mut self.simulation);
        let now = self.simulation.now();
        let due = self
            .clients
            .iter_mut()
            .filter(|(_, client)| now.is_turn_of(client.turn, SNAPSHOT_INTERVAL));
        let mut due: Vec<(PeerId, Own, &mut Client)> = due
            .filter_map(|(peer, client)| Some((*peer, self.simulation.own(client.actor)?, client)))
            .collect();
        if due.is_empty() {
            return;
        }
        // Neighbours see the same actors, which are then still in the cache.
        due.sort_by_key(|(_, own, _)| {
            let cell = (own.motion.position / Character::VIEW_DISTANCE).as_ivec3();
            (cell.z, cell.x)
        });
        let write = |clients: &mut [(PeerId, Own, &mut Client)]| -> Vec<_> {
            let each = clients.iter_mut();
            each.map(|(peer, own, it)| {
                (*peer, it.view.snapshot(&self.vista, *own, it.queue.last_run()))
            })
            .collect()
        };
        for (peer, snapshot) in in_batches(&mut due, write).into_iter().flatten() {
            self.net.send(peer, snapshot);
        }
    }

    pub fn census(&mut self) -> Census {
        Census {
            players: self.clients.len(),
            monsters: self.simulation.monster_count(),
            ..self.census.clone()
        }
    }

    pub fn truth(&mut self) -> Truth {
        let actors = self.simulation.survey().into_iter().map(|sight| (sight.id, sight.position));
        Truth { tick: self.simulation.now(), actors: actors.collect() }
    }

    /// Tells the players that the server has stopped.
    pub fn stop(mut self) {
        self.net.stop();
    }
}
