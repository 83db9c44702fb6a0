//! A server and its players in one process, joined in memory and run on virtual time.

use std::sync::{Arc, LazyLock};
use std::time::Duration;

pub use glam::{Vec2, Vec3, Vec3Swizzles};
pub use ravelin_bots::brain::Brain;
use ravelin_client::Seat;
pub use ravelin_client::{Input, Session};
use ravelin_net::wire::{Hub, Impaired, Impairment};
use ravelin_server::game::{Game, Setup};
use ravelin_server::level::open_arena;
use ravelin_shared::content::Content;
pub use ravelin_shared::ids::ActorId;
pub use ravelin_shared::time::{TICK, Ticks};
use ravelin_simulation::{Arena, Event, Placement};

fn arena(level: &str) -> Arc<Arena> {
    open_arena(Content::embedded().unwrap(), level).unwrap()
}

pub static VALLEY: LazyLock<Arc<Arena>> = LazyLock::new(|| arena("valley"));
pub static FLAT: LazyLock<Arc<Arena>> = LazyLock::new(|| arena("flat"));

pub const PERFECT: Impairment =
    Impairment { round_trip: Duration::ZERO, jitter: Duration::ZERO, loss: 0.0 };
pub const POOR: Impairment = Impairment {
    round_trip: Duration::from_millis(150),
    jitter: Duration::from_millis(20),
    loss: 0.02,
};

pub struct Table {
    pub game: Game,
    pub sessions: Vec<Session>,
    pub now: Duration,
}

impl Table {
    /// It returns once every player has a full view.
    pub fn new(arena: &Arc<Arena>, monsters: u32, players: u64, link: Impairment) -> Table {
        let hub = Hub::default();
        let (plug, setup) =
            (hub.plug(), Setup { monsters: Some(monsters), max_players: 64, seed: 1, threads: 1 });
        let (address, game) = (plug.address, Game::new(arena.clone(), &setup, Box::new(plug)));
        let mut table = Table { game, sessions: Vec::new(), now: Duration::ZERO };
        for seed in 0..players {
            let token = table.game.admit(format!("player {seed}")).unwrap();
            let seat =
                Seat { address, token, content: arena.content.clone(), level: arena.level.clone() };
            table
                .sessions
                .push(Session::new(seat, Box::new(Impaired::new(hub.plug(), link, seed))).unwrap());
        }
        table.idle(2.0);
        table
    }

    /// One frame for each player, and then one tick.
    pub fn tick(&mut self, mut play: impl FnMut(usize, &Session, Duration) -> Input) -> Vec<Event> {
        self.now += TICK;
        for (index, session) in self.sessions.iter_mut().enumerate() {
            session.receive(self.now).unwrap();
            session.play(&play(index, session, self.now));
        }
        self.game.tick(self.now)
    }

    pub fn idle(&mut self, seconds: f32) {
        ticks(seconds).for_each(|_| drop(self.tick(|_, _, _| Input::default())));
    }

    pub fn brains(&self) -> Vec<Brain> {
        (0..self.sessions.len() as u64).map(|seed| Brain::new(seed, false)).collect()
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
