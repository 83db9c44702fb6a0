//! A real game in memory, on virtual time.

use std::cell::Cell;
use std::net::SocketAddr;
use std::sync::{Arc, LazyLock};
use std::time::Duration;

use ravelin_net::wire::{Hub, Plug};
use ravelin_net::{Client, State};
use ravelin_server::game::{Applicant, Game, Setup};
use ravelin_server::level::open_arena;
use ravelin_shared::content::Content;
use ravelin_shared::protocol::identity::PlayerId;
use ravelin_simulation::Arena;

/// netcode takes one step of its handshake in this time.
pub const STEP: Duration = Duration::from_millis(110);

fn arena(level: &str) -> Arc<Arena> {
    open_arena(Content::embedded().unwrap(), level).unwrap()
}

pub static FLAT: LazyLock<Arc<Arena>> = LazyLock::new(|| arena("flat"));
pub static VALLEY: LazyLock<Arc<Arena>> = LazyLock::new(|| arena("valley"));

pub struct Rig {
    pub game: Game,
    pub hub: Hub,
    pub address: SocketAddr,
    pub now: Duration,
    players: u128,
}

impl Rig {
    pub fn new(arena: &Arc<Arena>, monsters: Option<u32>) -> Rig {
        let hub = Hub::default();
        let (plug, setup) = (hub.plug(), Setup { monsters, seed: 1, threads: 1 });
        let (address, game) = (plug.address, Game::new(arena.clone(), &setup, Box::new(plug)));
        Rig { game, hub, address, now: Duration::ZERO, players: 0 }
    }

    /// One game lasts through a few inputs, which saves time and lets them build on each other.
    pub fn lend<T>(arena: &Arc<Arena>, monsters: u32, work: impl FnOnce(&mut Rig) -> T) -> T {
        const USES: u32 = 32;
        thread_local!(static KEPT: Cell<Option<(Rig, u32)>> = const { Cell::new(None) });
        let is_fit = |(rig, uses): &(Rig, u32)| {
            *uses < USES && Arc::ptr_eq(rig.game.simulation.arena(), arena)
        };
        let kept = KEPT.take().filter(is_fit);
        let (mut rig, uses) = kept.unwrap_or_else(|| (Rig::new(arena, Some(monsters)), 0));
        let outcome = work(&mut rig);
        KEPT.set(Some((rig, uses + 1)));
        outcome
    }

    /// A new player, with nothing above the link.
    pub fn seat(&mut self, name: &str, plug: Plug) -> Client {
        self.players += 1;
        let level = self.game.simulation.arena().level.hash;
        let token = self.game.admit(Applicant::guest(PlayerId(self.players), name.into(), level));
        let mut client = Client::new(Box::new(plug), self.address, &token.unwrap()).unwrap();
        while client.state() == State::Connecting {
            client.flush();
            self.tick(STEP);
            client.receive(self.now, drop);
        }
        assert_eq!(client.state(), State::Connected);
        client
    }

    pub fn tick(&mut self, passed: Duration) {
        self.now += passed;
        self.game.tick(self.now);
    }
}
