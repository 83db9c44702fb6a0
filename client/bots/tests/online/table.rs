//! A server and its players in one process, joined in memory and run on virtual time.

use std::net::SocketAddr;
use std::sync::{Arc, LazyLock};
use std::time::Duration;

pub use glam::{Vec2, Vec3, Vec3Swizzles};
pub use ravelin_bots::brain::Brain;
use ravelin_bots::pilot::Chart;
pub use ravelin_client::{Input, Session};
use ravelin_client::{Lost, Seat};
use ravelin_net::Client;
use ravelin_net::wire::{Hub, Impaired, Impairment, Plug};
use ravelin_server::game::{Applicant, Game, Setup};
use ravelin_server::level::open_arena;
use ravelin_shared::content::Content;
pub use ravelin_shared::ids::ActorId;
use ravelin_shared::protocol::identity::PlayerId;
use ravelin_shared::standing::Standing;
pub use ravelin_shared::time::{TICK, Ticks};
use ravelin_simulation::{Arena, Event, Placement};

fn arena(level: &str) -> Arc<Arena> {
    open_arena(Content::embedded().unwrap(), level).unwrap()
}

pub static VALLEY: LazyLock<Arc<Arena>> = LazyLock::new(|| arena("valley"));
pub static FLAT: LazyLock<Arc<Arena>> = LazyLock::new(|| arena("flat"));

pub const PERFECT: Impairment = Impairment::NONE;
pub const POOR: Impairment = Impairment {
    round_trip: Duration::from_millis(150),
    jitter: Duration::from_millis(20),
    loss: 0.02,
    ..PERFECT
};
pub const BAD: Impairment = Impairment {
    round_trip: Duration::from_millis(300),
    jitter: Duration::from_millis(50),
    loss: 0.1,
    ..PERFECT
};
pub const AWFUL: Impairment = Impairment { burst: 3.0, duplicates: 0.1, reordering: 0.1, ..BAD };

pub struct Table {
    pub game: Game,
    pub sessions: Vec<Session>,
    /// Of every connection so far, in order.
    pub plugs: Vec<Plug>,
    pub now: Duration,
    hub: Hub,
    address: SocketAddr,
    seed: u64,
}

impl Table {
    /// It returns once every player has a full view.
    pub fn new(arena: &Arc<Arena>, monsters: u32, players: u64, link: Impairment) -> Table {
        Table::hosting(arena, (Some(monsters), 1), players, link)
    }

    /// With the valley's match.
    pub fn siege(players: u64, seed: u64, link: Impairment) -> Table {
        Table::hosting(&VALLEY, (None, seed), players, link)
    }

    /// Before its first tick.
    pub fn empty(arena: &Arc<Arena>, (monsters, seed): (Option<u32>, u64)) -> Table {
        let (hub, setup) = (Hub::default(), Setup { monsters, seed, threads: 1 });
        let (plug, (sessions, plugs, now)) = (hub.plug(), Default::default());
        let (address, game) = (plug.address, Game::new(arena.clone(), &setup, Box::new(plug)));
        Table { game, sessions, plugs, now, hub, address, seed }
    }

    fn hosting(
        arena: &Arc<Arena>,
        setup: (Option<u32>, u64),
        players: u64,
        link: Impairment,
    ) -> Table {
        let mut table = Table::empty(arena, setup);
        (0..players).for_each(|_| table.join(link));
        table.idle(2.0);
        table
    }

    pub fn join(&mut self, link: Impairment) {
        let session = self.connect(self.applicant(self.sessions.len()), link);
        self.sessions.push(session);
    }

    pub fn applicant(&self, number: usize) -> Applicant {
        let level = self.game.simulation.arena().level.hash;
        Applicant::guest(PlayerId(number as u128), format!("player {number}"), level)
    }

    pub fn connect(&mut self, applicant: Applicant, link: Impairment) -> Session {
        let (seed, arena) = (applicant.id.0 as u64, self.game.simulation.arena().clone());
        let (content, level) = (arena.content.clone(), arena.level.clone());
        let seat = Seat {
            address: self.address,
            token: self.game.admit(applicant).unwrap(),
            content,
            level,
        };
        let plug = self.plugs.push_mut(self.hub.plug()).clone();
        Session::new(seat, Box::new(Impaired::new(plug, link, seed))).unwrap()
    }

    /// A player with nothing above the link.
    pub fn bare_link(&mut self, number: usize) -> Client {
        let token = self.game.admit(self.applicant(number)).unwrap();
        Client::new(Box::new(self.hub.plug()), self.address, &token).unwrap()
    }

    /// Plays a session that is not at the table until it ends.
    pub fn end_of(&mut self, mut session: Session) -> Option<Lost> {
        ticks(3.0).find_map(|_| {
            self.tick(|_, _, _| Input::default());
            session.play(&Input::default());
            session.receive(self.now).err()
        })
    }

    /// Lets bots play until the match is settled, and tells `note` of each event on the way.
    pub fn play_out(&mut self, mut note: impl FnMut(&Table, Event)) -> Standing {
        let mut brains = self.brains();
        loop {
            let events = self.tick(|index, session, now| brains[index].think(session, now));
            events.into_iter().for_each(|event| note(self, event));
            let standing = self.game.simulation.standing().unwrap();
            if standing.outcome.is_some() || standing.seconds >= 3600 {
                return standing;
            }
        }
    }

    /// One frame for each player, and then one tick.
    pub fn tick(&mut self, play: impl FnMut(usize, &Session, Duration) -> Input) -> Vec<Event> {
        self.play(play);
        self.game.tick(self.now)
    }

    pub fn play(&mut self, mut play: impl FnMut(usize, &Session, Duration) -> Input) {
        self.now += TICK;
        for (index, session) in self.sessions.iter_mut().enumerate() {
            session.receive(self.now).unwrap();
            session.play(&play(index, session, self.now));
        }
    }

    pub fn idle(&mut self, seconds: f32) {
        ticks(seconds).for_each(|_| drop(self.tick(|_, _, _| Input::default())));
    }

    pub fn brains(&self) -> Vec<Brain> {
        let (chart, first) = (Chart::default(), (self.seed - 1) * 1000);
        (0..self.sessions.len() as u64)
            .map(|nth| Brain::new(first + nth, false, chart.clone()))
            .collect()
    }

    pub fn id(&self, player: usize) -> ActorId {
        self.sessions[player].player().unwrap().own.id
    }

    pub fn position(&self, actor: ActorId) -> Vec3 {
        self.game.simulation.report(actor).unwrap().position
    }

    pub fn spawn(&mut self, kind: &str, feet: Vec3, radius: f32) -> ActorId {
        let kind = self.game.simulation.arena().content.character_named(kind).unwrap();
        self.game
            .simulation
            .spawn(kind, Placement { feet, radius, ..Placement::default() })
            .unwrap()
    }

    /// Moves a player, and waits for its client to learn of that.
    pub fn place(&mut self, player: usize, feet: Vec3) {
        self.game.simulation.teleport(self.id(player), feet).unwrap();
        self.idle(1.0);
    }
}

pub fn ticks(seconds: f32) -> std::ops::Range<u32> {
    0..Ticks::from_seconds(seconds).0
}
