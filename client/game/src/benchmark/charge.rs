//! A server and a session over loopback, on virtual time. The level's horde fills the player's view
//! and charges, and the player fires into it.

use std::net::{Ipv4Addr, UdpSocket};
use std::time::Duration;

use anyhow::{Context, Result};
use glam::Vec3Swizzles;
use ravelin_client::{Input, Seat, Session};
use ravelin_net::wire::Udp;
use ravelin_server::game::{Applicant, Game, Setup};
use ravelin_server::level::open_arena;
use ravelin_shared::angle::{Yaw, lift};
use ravelin_shared::command::Buttons;
use ravelin_shared::content::{Character, Content};
use ravelin_shared::ids::ActorId;
use ravelin_shared::level::DEFAULT_LEVEL;
use ravelin_shared::protocol::identity::PlayerId;
use ravelin_shared::time::{TICK, TICKS_PER_SECOND};
use ravelin_simulation::Placement;

/// To each side of straight ahead, in radians. The usual field of view takes it all in.
const SPREAD: f32 = 0.78;
/// In metres.
const RANGE: (f32, f32) = (6.0, Character::VIEW_DISTANCE - 2.0);
/// There are this many times as many as must be in view, since a newcomer takes time to be told of.
const SURPLUS: f32 = 1.05;
/// Before the first frame, so that the view fills and the first of them arrive.
const SECONDS_AHEAD: u32 = 5;

pub struct Charge {
    pub session: Session,
    game: Game,
    now: Duration,
    random: fastrand::Rng,
    monsters: Vec<ActorId>,
    wanted: usize,
}

impl Charge {
    pub fn begin(in_view: usize) -> Result<Charge> {
        let mut content = Content::embedded()?;
        let player = &mut content.characters[usize::from(content.player.0)];
        (player.hit_points, player.knockback) = (1e6, 0.0);
        let arena = open_arena(content, DEFAULT_LEVEL)?;

        let socket = UdpSocket::bind((Ipv4Addr::LOCALHOST, 0))?;
        let address = socket.local_addr()?;
        let setup = Setup { monsters: Some(0), seed: 1, threads: 1 };
        let mut game = Game::new(arena.clone(), &setup, Box::new(Udp::serve(socket)?));
        let hash = game.simulation.arena().level.hash;
        let token = game.admit(Applicant::guest(PlayerId(0), "Player".into(), hash))?;
        let (content, level) = (arena.content.clone(), arena.level.clone());
        let seat = Seat { address, token, content, level };
        let session = Session::new(seat, Box::new(Udp::reach(address)?))?;
        let (now, random) = (Duration::ZERO, fastrand::Rng::with_seed(1));
        let mut charge = Charge { session, game, now, random, monsters: Vec::new(), wanted: 0 };

        charge.run_for(1)?;
        let player = charge.session.player().context("the benchmark's server does not answer")?;
        charge.game.simulation.teleport(player.own.id, arena.level.plan.spawn)?;
        charge.run_for(1)?;
        charge.wanted = (in_view as f32 * SURPLUS).ceil() as usize + 10;
        charge.run_for(SECONDS_AHEAD)?;
        Ok(charge)
    }

    fn run_for(&mut self, seconds: u32) -> Result<()> {
        (0..seconds * TICKS_PER_SECOND).try_for_each(|_| {
            self.tick();
            self.exchange(|_| ())
        })
    }

    /// The client's part of a frame.
    pub fn exchange<T>(&mut self, look: impl FnOnce(&mut Session) -> T) -> Result<T> {
        self.session.receive(self.now)?;
        let seen = look(&mut self.session);
        self.session.play(&Input { buttons: Buttons::FIRE, ..Input::default() });
        Ok(seen)
    }

    /// The server's part.
    pub fn tick(&mut self) {
        self.muster();
        self.now += TICK;
        self.game.tick(self.now);
    }

    /// Replaces those that have died or left the view.
    fn muster(&mut self) {
        let Some(player) = self.session.player() else { return };
        let (simulation, random) = (&mut self.game.simulation, &mut self.random);
        let is_ahead = |position: glam::Vec3| {
            let way = (position - player.position).xz();
            way.length() <= RANGE.1 && way.angle_to(Yaw::default().forward()).abs() <= SPREAD
        };
        self.monsters.retain(|id| {
            let Some(monster) = simulation.report(*id) else { return false };
            if !is_ahead(monster.position) {
                simulation.remove(*id);
            }
            monster.health > 0.0 && is_ahead(monster.position)
        });

        let arena = simulation.arena().clone();
        for _ in self.monsters.len()..self.wanted {
            let kind =
                *random.choice(&arena.level.plan.horde.kinds).expect("it is checked at load");
            let way = Yaw::from_radians(SPREAD * (2.0 * random.f32() - 1.0)).forward();
            let feet =
                player.position + lift(way * (RANGE.1 * random.f32().sqrt()).max(RANGE.0), 0.0);
            let at = Placement { feet, yaw: Yaw::towards(-way), radius: 0.0 };
            if let Ok(id) = simulation.spawn(kind, at) {
                // A scratch tells it who its enemy is, from any distance.
                simulation.damage(id, 1e-3, Some(player.own.id));
                self.monsters.push(id);
            }
        }
    }
}
