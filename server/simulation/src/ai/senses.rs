//! Sight, hearing and memory: what goes on the blackboard from the world.

use bevy_ecs::prelude::*;
use glam::Vec3Swizzles;
use ravelin_shared::angle::{Yaw, lift};
use ravelin_shared::content::brain::{Flag, Spot};
use ravelin_shared::hull::Hull;
use ravelin_shared::ids::ActorId;
use ravelin_shared::time::{Tick, Ticks};

use super::Situation;
use super::blackboard::{Blackboard, Mark};
use crate::crowd::Member;

/// Between looks round.
pub const SCAN_PERIOD: Ticks = Ticks(12);
/// Between looks its eyes follow an enemy, unless that moves further than this, in metres.
const LEAP: f32 = 4.0;
const NOISE_LIFE: Ticks = Ticks(30);
const FRIGHT_LIFE: Ticks = Ticks(30);
/// Of the enemies in its cone, it looks for this many of the nearest and one of the rest.
const MAX_LOOKS: usize = 3;
/// How far to either side of its path a body still counts as in it, in metres.
const PATH_WIDTH: f32 = 0.3;
/// After this, nothing can tell how long it has been quiet.
const LONG_AGO: Ticks = Ticks::from_seconds(86_400.0);

/// When each character last shot or sprinted, by index.
#[derive(Resource, Default)]
pub struct Noises(Vec<Option<(ActorId, Tick)>>);

impl Noises {
    pub fn make(&mut self, who: ActorId, now: Tick) {
        if self.0.len() <= who.index() {
            self.0.resize(who.index() + 1, None);
        }
        self.0[who.index()] = Some((who, now));
    }

    fn is_loud(&self, who: ActorId, now: Tick) -> bool {
        let noise = self.0.get(who.index()).copied().flatten();
        noise.is_some_and(|(maker, at)| maker == who && !now.has_reached(at + NOISE_LIFE))
    }
}

#[derive(Default)]
pub struct Senses {
    scanned: Option<Tick>,
    /// When it last had any news of any enemy.
    informed: Option<Tick>,
    /// Since when that enemy has been in sight.
    pub in_sight_since: Tick,
    /// The part of it that shows, as a share of its height.
    pub aim_height: f32,
    frightened: Option<Tick>,
    /// Until then, being shot at does not count.
    pub unshaken_until: Option<Tick>,
}

impl Senses {
    /// It was hit or nearly hit. It knows where from, if that was by an enemy.
    pub fn frighten(&mut self, enemy: Option<&Member>, board: &mut Blackboard, now: Tick) {
        if self.unshaken_until.is_none_or(|until| now.has_reached(until)) {
            self.frightened = Some(now);
        }
        if let Some(enemy) = enemy.filter(|_| !board.is(Flag::SeesEnemy)) {
            self.learn(Mark::of(enemy), now, board);
        }
    }

    pub fn calm_down(&mut self, until: Tick, board: &mut Blackboard) {
        (self.frightened, self.unshaken_until) = (None, Some(until));
        board.set_flag(Flag::ShotAt, false);
    }

    /// News of where an enemy was at some time. It is dropped unless it is the latest.
    pub fn learn(&mut self, mark: Mark, at: Tick, board: &mut Blackboard) {
        if self.informed.is_none_or(|informed| at.since(informed) > 0) {
            self.informed = Some(at);
            board.set(Spot::LastSeen, Some(mark.fixed()));
        }
    }

    pub fn update(
        &mut self,
        board: &mut Blackboard,
        (facing, noises): (Yaw, &Noises),
        random: &mut fastrand::Rng,
        it: &Situation,
    ) {
        let now = it.now;
        let marked = board.get(Spot::Enemy);
        let known = marked.and_then(|mark| it.crowd.member(mark.character()?));
        let has_vanished = marked.is_some_and(|mark| {
            known.is_none_or(|enemy| enemy.hull.feet.distance(mark.hull.feet) > LEAP)
        });
        if has_vanished {
            board.set_flag(Flag::SeesEnemy, false);
        }
        if has_vanished || self.scanned.is_none_or(|at| now.has_reached(at + SCAN_PERIOD)) {
            self.scanned = Some(now);
            self.scan(board, (facing, noises), random, it);
        } else if let Some(enemy) = known.filter(|_| board.is(Flag::SeesEnemy)) {
            board.set(Spot::Enemy, Some(Mark::of(enemy)));
        }

        self.frightened.take_if(|at| now.has_reached(*at + FRIGHT_LIFE));
        self.unshaken_until.take_if(|until| now.has_reached(*until));
        board.set_flag(Flag::ShotAt, self.frightened.is_some());
        self.informed.take_if(|at| now.has_reached(*at + LONG_AGO));
        let quiet = self.informed.map(|at| Ticks(now.since(at) as u32));
        board.set_quiet(quiet);
        if quiet.is_some_and(|quiet| quiet >= it.ai.grudge) {
            board.set(Spot::LastSeen, None);
        }
        if it.brain.reads.overlaps(Spot::Ahead) {
            board.set(Spot::Ahead, first_in_path(facing, it).map(Mark::of));
        }
    }

    fn scan(
        &mut self,
        board: &mut Blackboard,
        (facing, noises): (Yaw, &Noises),
        random: &mut fastrand::Rng,
        it: &Situation,
    ) {
        let (ai, feet, now) = (it.ai, it.hull.feet, it.now);
        let partner = board.get(Spot::Partner).and_then(|mark| mark.character());
        let (mut ahead, mut heard, mut cone) = (Vec::new(), None::<(f32, &Member)>, None);
        it.crowd.visit(it.kind.side.enemy(), feet, ai.sight_range.max(ai.hearing), |enemy| {
            if it.stage.content[enemy.kind].immune {
                return;
            }
            let (offset, distance) = (enemy.hull.feet - feet, enemy.hull.feet.distance(feet));
            if distance <= heard.map_or(ai.hearing, |(least, _)| least)
                && noises.is_loud(enemy.id, now)
            {
                heard = Some((distance, enemy));
            }
            if distance > ai.sight_range {
                return;
            }
            let (forward, edge) = *cone.get_or_insert_with(|| {
                (facing.forward(), libm::cosf(ai.sight_cone.to_radians() / 2.0))
            });
            // The cone is widened by the body's own width, which matters only up close.
            if offset.xz().dot(forward) + enemy.hull.radius / 2.0 >= offset.xz().length() * edge {
                ahead.push((if Some(enemy.id) == partner { -1.0 } else { distance }, enemy));
            }
        });

        let seen = first_in_sight(&mut ahead, random, it);
        let was_seen = board.is(Flag::SeesEnemy);
        board.set_flag(Flag::SeesEnemy, seen.is_some());
        if let Some(enemy) = seen {
            let shows_middle = it.stage.solids().is_clear(it.hull.eyes(), enemy.hull.middle());
            self.aim_height = if shows_middle { 0.55 } else { Hull::EYES };
            self.in_sight_since = if was_seen { self.in_sight_since } else { now };
        }
        let enemy = seen.or(heard.map(|(_, enemy)| enemy)).map(Mark::of);
        board.set(Spot::Enemy, enemy);
        if let Some(enemy) = enemy {
            // Its own senses beat any other news of this tick.
            self.informed = None;
            self.learn(enemy, now, board);
        }
    }
}

/// Of enemies in the cone, each with its rank.
fn first_in_sight<'a>(
    ranked: &mut Vec<(f32, &'a Member)>,
    random: &mut fastrand::Rng,
    it: &Situation,
) -> Option<&'a Member> {
    let order = |a: &(f32, &Member), b: &(f32, &Member)| a.0.total_cmp(&b.0);
    if ranked.len() > MAX_LOOKS + 1 {
        ranked.select_nth_unstable_by(MAX_LOOKS, order);
        let any = random.usize(MAX_LOOKS..ranked.len());
        ranked.swap(MAX_LOOKS, any);
        ranked.truncate(MAX_LOOKS + 1);
    }
    ranked.sort_unstable_by(order);
    let mut enemies = ranked.iter().map(|(_, enemy)| *enemy);
    enemies.find(|enemy| it.stage.solids().is_clear(it.hull.eyes(), enemy.hull.eyes()))
}

/// The nearest enemy straight ahead, unless a comrade or the level comes before it.
fn first_in_path<'a>(facing: Yaw, it: &Situation<'a>) -> Option<&'a Member> {
    let (feet, forward) = (it.hull.feet, facing.forward());
    let nearest = |side, range: f32, margin: f32| {
        let end = feet + lift(forward, 0.0) * range;
        let in_path = it.crowd.living_along(side, feet, end, margin).filter_map(|other| {
            let offset = (other.hull.feet - feet).xz();
            let (along, aside) = (offset.dot(forward), offset.perp_dot(forward).abs());
            let is_in_path =
                along > 0.0 && aside <= other.hull.radius + margin && other.id != it.id;
            is_in_path.then_some((along - other.hull.radius, other))
        });
        in_path.filter(|(distance, _)| *distance <= range).min_by(|a, b| a.0.total_cmp(&b.0))
    };
    let (distance, enemy) = nearest(it.kind.side.enemy(), it.ai.sight_range, PATH_WIDTH)?;
    let is_first = nearest(it.kind.side, distance, 0.0).is_none()
        && it.stage.solids().is_clear(it.hull.eyes(), enemy.hull.middle());
    is_first.then_some(enemy)
}
