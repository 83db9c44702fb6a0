//! One tick of a hosted match: commands in, the simulation, snapshots out.
//!
//! It reads no clock and opens no socket, so tests run it on virtual time.

mod atlas;
mod browser;
mod chatter;
mod desk;
mod interest;
mod outbox;
mod queue;
mod recording;
mod roster;
mod triage;
mod view;
mod vista;

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use browser::Browsers;
use desk::Desk;
use queue::Queue;
use ravelin_net::wire::Wire;
use ravelin_net::{Event as NetEvent, PeerId, Server};
use ravelin_shared::command::Command;
use ravelin_shared::content::{Character, Side};
use ravelin_shared::protocol::Channel;
use ravelin_shared::protocol::audit::Truth;
use ravelin_shared::protocol::commands::Commands;
use ravelin_shared::protocol::farewell::Farewell;
use ravelin_shared::protocol::identity::PlayerId;
use ravelin_shared::protocol::post::Mailbox;
use ravelin_shared::protocol::snapshot::{Own, SNAPSHOT_INTERVAL};
use ravelin_shared::time::{TICK, Tick, Ticks};
use ravelin_simulation::{Arena, Event, Laps, Options, Simulation, in_batches};
pub use roster::{Applicant, Player};
use roster::{Member, Roster};
use view::View;
use vista::Vista;

use crate::allowance::Allowance;
use crate::console::Names;
use crate::replay::Recorder;
pub use crate::status::Census;

#[derive(Clone, Debug)]
pub struct Setup {
    /// In place of the level's own number. Players are then spread over the level too.
    pub monsters: Option<u32>,
    pub seed: u64,
    pub threads: usize,
}

impl Setup {
    pub const MAX_MONSTERS: u32 = 100_000;
}

/// What the server says of itself, and how many it seats. They may change during a match.
#[derive(Clone, Debug)]
pub struct Terms {
    pub name: String,
    pub max_players: u32,
    pub max_per_address: u32,
    /// It has a password or a list of players.
    pub is_private: bool,
}

impl Default for Terms {
    fn default() -> Terms {
        Terms { name: "Ravelin".into(), max_players: 512, max_per_address: 16, is_private: false }
    }
}

struct Client {
    member: Member,
    /// How long after a snapshot's tick it gets its own.
    turn: Ticks,
    queue: Queue,
    view: View,
    mailbox: Mailbox,
    speech: Allowance,
    requests: Allowance,
    last_heard: Duration,
    /// When it last moved, turned, pressed or said anything.
    last_active: Duration,
    last_command: Command,
}

impl Client {
    fn new(member: Member, turn: Ticks, now: Duration) -> Client {
        let (queue, view, mailbox, speech, requests, last_command) = Default::default();
        let (last_heard, last_active) = (now, now);
        Client {
            member,
            turn,
            queue,
            view,
            mailbox,
            speech,
            requests,
            last_heard,
            last_active,
            last_command,
        }
    }
}

pub struct Game {
    pub simulation: Simulation,
    pub terms: Terms,
    setup: Setup,
    net: Server,
    now: Duration,
    clients: BTreeMap<PeerId, Client>,
    roster: Roster,
    names: Names,
    recorder: Recorder,
    vista: Vista,
    census: Census,
    broadcasts: Allowance,
    orders: Vec<(PlayerId, String)>,
    browsers: Browsers,
    laps: Laps,
}

/// When the tick after the one that was `due` should run, now that this one has ended.
pub fn next_tick_due(due: Duration, now: Duration) -> Duration {
    /// A host that is further behind than this gives up on the lost time.
    const MAX_LAG: Duration = Duration::from_millis(500);
    (due + TICK).max(now.saturating_sub(MAX_LAG))
}

pub(crate) fn start_simulation(arena: Arc<Arena>, setup: &Setup) -> Simulation {
    let has_match = setup.monsters.is_none() && arena.match_plan().is_some();
    let usual =
        if has_match { 0 } else { arena.count_at(arena.level.plan.monsters_per_hectare).max(1) };
    let options = Options {
        seed: setup.seed,
        threads: setup.threads,
        horde: setup.monsters.unwrap_or(usual),
        spreads_players: setup.monsters.is_some(),
        is_furnished: !has_match,
        waits_for_players: true,
        keeps_corpses: false,
    };
    let mut simulation = Simulation::new(arena, options);
    if has_match {
        simulation.start_match().expect("it has a plan");
    }
    simulation
}

impl Game {
    pub fn new(arena: Arc<Arena>, setup: &Setup, wire: Box<dyn Wire>) -> Game {
        let (terms, now, clients, roster, broadcasts, orders, laps) = Default::default();
        Game {
            census: Census { level: arena.level.name.clone(), ..Census::default() },
            vista: Vista::new(&arena),
            simulation: start_simulation(arena, setup),
            setup: setup.clone(),
            net: Server::new(wire),
            names: Names::default(),
            recorder: Recorder::default(),
            browsers: Browsers::new(),
            terms,
            now,
            clients,
            roster,
            broadcasts,
            orders,
            laps,
        }
    }

    pub fn report_steps_to(&mut self, laps: Laps) {
        self.simulation.report_steps_to(laps.clone());
        self.laps = laps;
    }

    /// The players are told to join again.
    pub fn change_level(&mut self, arena: Arc<Arena>) {
        self.record_check();
        self.dismiss_all(&Farewell::NextLevel);
        self.setup.seed = self.setup.seed.wrapping_add(1);
        (self.census.level, self.vista) = (arena.level.name.clone(), Vista::new(&arena));
        self.simulation = start_simulation(arena, &self.setup);
        self.simulation.report_steps_to(self.laps.clone());
        self.names = Names::default();
        self.record_stage();
    }

    /// For content with the same level and match. The players are told to join again, and their
    /// characters wait for them.
    pub fn change_content(&mut self, arena: Arc<Arena>) {
        self.suspend_all(&Farewell::NextLevel);
        self.vista = Vista::new(&arena);
        self.adopt(arena);
        for actor in self.roster.absent().collect::<Vec<_>>() {
            self.shelter(actor, true);
        }
    }

    /// `now` counts from any fixed start. Returns what happened in the simulation.
    pub fn tick(&mut self, now: Duration) -> Vec<Event> {
        if self.simulation.now().has_reached(Tick::HORIZON) {
            tracing::info!("The level has run for 207 days, and starts afresh");
            self.change_level(self.simulation.arena().clone());
        }
        let passed = now.saturating_sub(self.now);
        self.listen(now);
        let mut commands = Vec::with_capacity(self.clients.len());
        for Client { queue, member, last_active, last_command, .. } in self.clients.values_mut() {
            queue.release(passed, |command| {
                if command != last_command.idle() {
                    *last_active = now;
                }
                *last_command = command;
                commands.push((member.actor, command));
            });
        }
        commands.extend(self.roster.absent().map(|actor| (actor, Command::default())));
        self.laps.end("receive");
        self.simulate(commands);
        self.census.tick += 1;
        self.send_snapshots();
        self.laps.end("snapshots");
        for (peer, client) in &mut self.clients {
            client.mailbox.collect(now).into_iter().for_each(|it| self.net.send(*peer, it));
        }
        self.net.flush();
        self.laps.end("send");

        let events = self.simulation.take_events();
        self.take_note(&events);
        events
    }

    /// In place of a tick on an empty server: it answers browsers, and the world stands still.
    pub fn doze(&mut self, now: Duration) {
        self.listen(now);
    }

    fn listen(&mut self, now: Duration) {
        let mut news = Vec::new();
        self.now = now;
        self.net.receive(now, |event| news.push(event));
        for event in news {
            match event {
                NetEvent::Connected(peer) => self.seat(peer),
                NetEvent::Message(peer, message) => drop(self.read(peer, &message)),
                NetEvent::Gone(peer) => self.lose(peer),
                NetEvent::Query(route, query) => drop(self.answer_browser(route, &query)),
            }
        }
        self.see_off();
    }

    fn take_note(&mut self, events: &[Event]) {
        for event in events {
            if let Event::Match(outcome) = event {
                tracing::info!("The match is {}", format!("{outcome:?}").to_lowercase());
                self.credit(*outcome);
            }
            if let Event::Death { target, .. } = event {
                let content = &self.simulation.arena().content;
                let Some(dead) = self.simulation.report(*target) else { continue };
                self.census.monster_deaths += u64::from(content[dead.kind].side == Side::Horde);
                self.census.player_deaths += u64::from(dead.kind == content.player);
            }
        }
    }

    /// What cannot be read is ignored.
    fn read(&mut self, peer: PeerId, message: &[u8]) -> Option<()> {
        let client = self.clients.get_mut(&peer)?;
        client.last_heard = self.now;
        match Channel::split(message).ok()? {
            (Channel::Play, message) => {
                let Commands { receipt, first, commands } = Commands::decode(message).ok()?;
                client.view.acknowledge(receipt);
                client.queue.accept(first, commands);
            }
            (Channel::Post, message) => {
                let petitions = client.mailbox.open(message).ok()?;
                petitions.into_iter().for_each(|petition| self.hear_petition(peer, petition));
            }
            (Channel::Farewell, _) => {}
        }
        Some(())
    }

    /// The first turn's news is the freshest, so a small server uses no other. A large one gives it
    /// fewer clients than the rest, since its tick also works out the tracks.
    fn next_turn(&self) -> Ticks {
        const FEW: usize = 64;
        const HANDICAP: usize = 100;
        let count = |turn: Ticks| self.clients.values().filter(|it| it.turn == turn).count();
        let load = |turn: &Ticks| match (turn.0, count(*turn)) {
            (0, ..FEW) => 0,
            (0, count) => count + HANDICAP,
            (_, count) => count,
        };
        (0..SNAPSHOT_INTERVAL.0).map(Ticks).min_by_key(load).unwrap_or_default()
    }

    fn send_snapshots(&mut self) {
        if self.clients.is_empty() {
            return;
        }
        let now = self.simulation.now();
        if now.is_turn_of(0, SNAPSHOT_INTERVAL) {
            self.vista.refresh(&mut self.simulation);
        }
        let due = self.clients.iter_mut().filter(|(_, it)| self.vista.tick + it.turn == now);
        let mut due: Vec<(PeerId, Own, &mut Client)> = due
            .filter_map(|(peer, client)| {
                Some((*peer, self.simulation.own(client.member.actor)?, client))
            })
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
            let (mut desk, mut snapshots) = (Desk::default(), Vec::with_capacity(clients.len()));
            for place in 0..clients.len() {
                clients.get(place + 1).inspect(|(.., next)| next.view.warm());
                let (peer, own, it) = &mut clients[place];
                let send = |snapshot| snapshots.push((*peer, snapshot));
                it.view.serve(&self.vista, (*own, it.queue.last_run()), &mut desk, send);
            }
            snapshots
        };
        for (peer, snapshot) in in_batches(&mut due, write).into_iter().flatten() {
            self.net.send(peer, snapshot);
        }
    }

    pub fn census(&mut self) -> Census {
        Census {
            name: self.terms.name.clone(),
            max_players: self.terms.max_players,
            sent_bytes: self.net.traffic().down,
            received_bytes: self.net.traffic().up,
            dropped_datagrams: self.net.dropped(),
            players: self.clients.len(),
            monsters: self.simulation.monster_count(),
            entities: self.simulation.entity_count(),
            links: self.net.links(),
            ..self.census.clone()
        }
    }

    pub fn truth(&mut self) -> Truth {
        let actors = self.simulation.survey().into_iter().map(|sight| (sight.id, sight.position));
        Truth { tick: self.simulation.now(), actors: actors.collect() }
    }

    /// Tells the players that the server has stopped.
    pub fn stop(&mut self) {
        self.close_recording();
        self.dismiss_all(&Farewell::Shutdown);
        self.see_off();
        self.net.stop();
    }
}
