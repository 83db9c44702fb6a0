//! With no match to play, a bot roams, picks a monster that it can see, and shoots at the middle of where it is drawn.

use std::time::Duration;

use glam::{Vec2, Vec3, Vec3Swizzles};
use ravelin_client::{Input, Player, Session, Sighting};
use ravelin_shared::angle::{Pitch, Yaw};
use ravelin_shared::command::Buttons;
use ravelin_shared::hull::Hull;
use ravelin_shared::ids::{ActorId, Kind};
use ravelin_shared::level::Liquid;
use ravelin_shared::pose::Stance;
use ravelin_shared::protocol::table::Slot;

use crate::campaign::Campaign;
use crate::outfit;
use crate::pilot::Chart;

/// Between losing a target and picking the next.
const REACTION: Duration = Duration::from_millis(300);
/// An enemy this near, in metres, comes before all others.
const THREAT: f32 = 6.0;
/// A bot turns back this far from the edge of the level, or from where it is to gather.
const BORDER: f32 = 15.0;
const ELBOW_ROOM: f32 = 6.0;

pub struct Brain {
    random: fastrand::Rng,
    gathers: bool,
    /// Over the ground. Zero while it stands.
    heading: Vec2,
    gait: Buttons,
    leg_ends: Duration,
    target: Option<(Slot, ActorId)>,
    next_look: Duration,
    throng: Throng,
    campaign: Campaign,
}

/// The enemies in view at the last look.
#[derive(Default)]
struct Throng {
    count: usize,
    /// The sum of the ways to them, over the ground.
    pull: Vec2,
    /// The highest count of any look.
    most: usize,
}

impl Throng {
    fn note(&mut self, ways: impl Iterator<Item = Vec2>) {
        (self.count, self.pull) =
            ways.fold((0, Vec2::ZERO), |(count, sum), way| (count + 1, sum + way));
        self.most = self.most.max(self.count);
    }

    /// Bots live longest on ground that they have cleared. If they stayed there, all would gather
    /// on it in the end, and the load would fade.
    fn way_to_more(&self) -> Option<Vec2> {
        self.pull.try_normalize().filter(|_| self.count * 2 < self.most)
    }
}

impl Brain {
    /// One that `gathers` stays near the level's spawn.
    pub fn new(seed: u64, gathers: bool, chart: Chart) -> Brain {
        let (heading, gait, leg_ends, target, next_look, throng) = Default::default();
        Brain {
            random: fastrand::Rng::with_seed(seed),
            gathers,
            heading,
            gait,
            leg_ends,
            target,
            next_look,
            throng,
            campaign: Campaign::new(chart),
        }
    }

    pub fn think(&mut self, session: &Session, now: Duration) -> Input {
        let Some(player) = session.player() else { return Input::default() };
        if let Some(standing) = player.own.standing.filter(|_| !self.gathers) {
            return self.campaign.think((session, &player, &standing), &mut self.random, now);
        }
        if !player.own.is_alive() {
            return Input::default();
        }
        let buttons = self.roam(session, &player, now);
        let content = session.content();
        let eyes = player.motion.eyes(&content[content.player]);
        let aim = self.aim(session, eyes, now).map(|point| point - eyes);
        let (select, handling) =
            outfit::handle(&player, aim.map(Vec3::length), content, &mut self.random);
        let input = match aim {
            Some(aim) => {
                let (yaw, pitch) = (Yaw::towards(aim.xz()), Pitch::towards(aim));
                Input { yaw, pitch, ..Input::default() }
            }
            None => Input { yaw: Yaw::towards(self.heading), ..Input::default() },
        };
        // A flier comes down before its belt runs out.
        let climb = match player.kit.boost(content).flies {
            true if outfit::is_running_low(&player.kit, content) => Buttons::CROUCH,
            true => Buttons::JUMP.when(!player.motion.airborne),
            false => Buttons::NONE,
        };
        Input {
            movement: input.yaw.relative(self.heading),
            buttons: buttons | handling | climb,
            select,
            ..input
        }
    }

    fn roam(&mut self, session: &Session, player: &Player, now: Duration) -> Buttons {
        let (here, level) = (player.motion.position.xz(), session.level());
        let (low, high) = level.geometry.bounds();
        let (ahead, home) = (here + self.heading * BORDER, level.plan.spawn.xz() - here);
        let is_hot = level
            .plan
            .pools
            .iter()
            .any(|pool| pool.liquid == Liquid::Lava && pool.covers(here + self.heading * 3.0));
        let is_leaving = (is_hot && level.depth_in(Liquid::Lava, player.motion.position).is_none())
            || ahead.cmplt(low.xz()).any()
            || ahead.cmpgt(high.xz()).any();
        let is_stuck = self.heading != Vec2::ZERO && player.motion.velocity.length() < 0.5;
        if now < self.leg_ends && !is_leaving && !(is_stuck && self.random.u8(..20) == 0) {
            return self.gait
                | Buttons::JUMP.when(self.heading != Vec2::ZERO && self.random.u16(..600) == 0);
        }
        self.leg_ends = now + Duration::from_secs_f32(2.0 + 4.0 * self.random.f32());
        let any_way = Yaw(self.random.u16(..)).forward();
        if let Some(way) = outfit::way_to_supplies(session, player)
            .filter(|_| !is_stuck && !is_leaving && self.random.u8(..4) > 0)
        {
            let seconds = way.length() / session.content()[session.content().player].speed;
            (self.heading, self.gait, self.leg_ends) = (
                way.normalize_or_zero(),
                Buttons::NONE,
                now + Duration::from_secs_f32(seconds.clamp(0.2, 2.0)),
            );
            return self.gait;
        }
        (self.heading, self.gait) = match self.random.u8(..10) {
            _ if self.gathers && home.length() > BORDER => {
                let detour = if is_stuck { any_way * 2.0 } else { Vec2::ZERO };
                ((home.normalize() + detour).normalize_or_zero(), Buttons::SPRINT)
            }
            _ if let Some(way) = self.throng.way_to_more()
                && !(self.gathers || is_stuck || is_leaving) =>
            {
                (way, Buttons::SPRINT)
            }
            0..2 => (Vec2::ZERO, Buttons::NONE),
            2 => (any_way, Buttons::CROUCH),
            3..5 => (any_way, Buttons::SPRINT),
            _ => (any_way, Buttons::NONE),
        };
        self.gait
    }

    /// With nobody to fight, it steps away from a comrade who is about to be walked into.
    fn give_way(&mut self, session: &Session, eyes: Vec3, now: Duration) {
        let player = Kind::Character(session.content().player);
        let mut comrades = session
            .actors()
            .filter(|actor| actor.kind == player)
            .map(|actor| (eyes - actor.position).xz());
        if let Some(away) =
            comrades.find(|away| away.length() < ELBOW_ROOM).filter(|_| !self.gathers)
        {
            (self.heading, self.leg_ends) =
                (away.normalize_or(Vec2::X), now + Duration::from_secs(1));
        }
    }

    /// The point to shoot at.
    fn aim(&mut self, session: &Session, eyes: Vec3, now: Duration) -> Option<Vec3> {
        let is_in_sight = |point: &Vec3| session.solids().is_clear(eyes, *point);
        if let Some((slot, id)) = self.target {
            let target = session.actor_in(slot).filter(|actor| actor.id == id);
            let point =
                target.and_then(|actor| middle_of_enemy(session, &actor)).filter(is_in_sight);
            if point.is_none() {
                (self.target, self.next_look) = (None, now + REACTION);
            }
            return point;
        }
        if now >= self.next_look {
            self.next_look = now + REACTION;
            let reach = session
                .player()
                .map_or(0.0, |player| outfit::longest_reach(&player.kit, session.content()));
            let mut enemies: Vec<_> = session
                .actors()
                .filter_map(|actor| {
                    Some(((actor.slot, actor.id), middle_of_enemy(session, &actor)?))
                })
                .collect();
            self.throng.note(enemies.iter().map(|(_, point)| (point - eyes).xz()));
            enemies.retain(|(_, point)| point.distance(eyes) <= reach);
            if enemies.is_empty() {
                self.give_way(session, eyes, now);
            }
            let nearest =
                enemies.iter().min_by(|a, b| a.1.distance(eyes).total_cmp(&b.1.distance(eyes)));
            let threat = nearest.filter(|(_, point)| point.distance(eyes) < THREAT);
            let others = (0..4).filter_map(|_| self.random.choice(&enemies));
            let pick = threat.into_iter().chain(others).find(|(_, point)| is_in_sight(point));
            self.target = pick.map(|(who, _)| *who);
        }
        None
    }
}

/// `None` for a comrade, a corpse or a bullet.
pub fn middle_of_enemy(session: &Session, actor: &Sighting) -> Option<Vec3> {
    let (content, Kind::Character(kind)) = (session.content(), actor.kind) else { return None };
    let is_enemy =
        content[kind].side != content[content.player].side && actor.stance != Stance::Dead;
    is_enemy.then(|| {
        Hull::of(&content[kind], actor.position, actor.stance == Stance::Crouched).middle()
    })
}
