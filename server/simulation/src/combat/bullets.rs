//! Bullets and grenades: they fly, bounce, come to rest, and can be kicked until they expire.

use bevy_ecs::prelude::*;
use glam::{Vec3, Vec3Swizzles};
use ravelin_shared::angle::lift;
use ravelin_shared::cache::Conveyor;
use ravelin_shared::content::{Bullet, Side};
use ravelin_shared::ids::{ActorId, BulletId};
use ravelin_shared::level::{Solids, Walls};
use ravelin_shared::time::{TICK_SECONDS, Tick, Ticks};

use super::acts::Attackers;
use super::{Hit, Hits, NEAR_MISS, blast, exposed_to};
use crate::actors::{Actors, Body, Dead, Figure, Orders};
use crate::ai::Frights;
use crate::crowd::{Crowd, Member};
use crate::events::{Event, Events};
use crate::{Now, Stage, in_batches};

/// One look at the level serves this much of a flight.
const LOOK_AHEAD: Ticks = Ticks(6);
/// The part of its speed along a surface that a bullet keeps in a bounce.
const GRIP: f32 = 0.55;
/// Slower than this, in m/s, it stays on the floor that it hits.
const REST_SPEED: f32 = 2.0;
/// How far off a surface a bounce leaves it, in metres.
const CLEARANCE: f32 = 0.005;
const KICK_PERIOD: Ticks = Ticks(3);
/// A kicked bullet leaves this much faster than the foot, and with this upward speed in m/s.
const KICK: (f32, f32) = (1.8, 2.5);

const AFTERMATH: Ticks = Ticks(24);

pub struct Launch {
    pub kind: BulletId,
    pub owner: (ActorId, Side),
    pub position: Vec3,
    pub velocity: Vec3,
}

#[derive(Resource, Default)]
pub struct Launches(pub Vec<Launch>);

#[derive(Component)]
pub struct Flight {
    pub id: ActorId,
    pub kind: BulletId,
    pub position: Vec3,
    /// Zero at rest.
    pub velocity: Vec3,
    owner: (ActorId, Side),
    /// It has come to rest, and no longer hurts what it touches.
    is_spent: bool,
    /// When it went off. It stays a moment, so that clients can show that.
    pub exploded: Option<Tick>,
    expires: Tick,
    /// What it may meet, and for how much longer that holds.
    ahead: (Walls, Ticks),
}

impl Flight {
    fn position_after(&self, seconds: f32, gravity: f32) -> Vec3 {
        self.position + (self.velocity - Vec3::Y * (gravity * seconds / 2.0)) * seconds
    }

    /// Starts to fetch what it will meet.
    #[inline]
    fn warm(&self, solids: Solids) {
        if self.ahead.1 == Ticks(0) {
            let end = self.position + self.velocity * LOOK_AHEAD.seconds();
            solids.level.geometry.warm(self.position.min(end), self.position.max(end));
        }
    }

    fn advance(&mut self, bullet: &Bullet, gravity: f32, solids: Solids) {
        if self.ahead.1 == Ticks(0) {
            let seconds = LOOK_AHEAD.seconds();
            let margin = bullet.radius + gravity * seconds * seconds / 8.0;
            let end = self.position_after(seconds, gravity);
            solids.find_walls(self.position, end, margin, &mut self.ahead.0);
            self.ahead.1 = LOOK_AHEAD;
        }
        let end = self.position_after(TICK_SECONDS, gravity);
        self.velocity.y -= gravity * TICK_SECONDS;
        let impact = self.ahead.0.cast_ball(self.position, end, bullet.radius);
        self.ahead.1 = Ticks(if impact.is_some() { 0 } else { self.ahead.1.0 - 1 });
        let Some(impact) = impact else {
            self.position = end;
            return;
        };
        self.position = self.position.lerp(end, impact.share) + impact.normal * CLEARANCE;
        let into = impact.normal * self.velocity.dot(impact.normal).min(0.0);
        self.velocity = (self.velocity - into) * GRIP - into * bullet.bounce;
        if self.velocity.length() < REST_SPEED && impact.normal.y > 0.7 {
            (self.velocity, self.is_spent) = (Vec3::ZERO, true);
        }
    }
}

/// The flatter of the two throws that reach a point, or the longest throw if none does.
pub fn launch_velocity(offset: Vec3, speed: f32, gravity: f32) -> Vec3 {
    let (across, squared) = (offset.xz().length(), speed * speed);
    let spare =
        squared * squared - gravity * (gravity * across * across + 2.0 * offset.y * squared);
    let rise = if spare >= 0.0 { squared - spare.sqrt() } else { gravity * across };
    lift(offset.xz() * gravity, rise).normalize_or(Vec3::Y) * speed
}

pub fn release(
    (stage, now): (Res<Stage>, Res<Now>),
    (mut attackers, mut launches): (ResMut<Attackers>, ResMut<Launches>),
    throwers: Query<(&Figure, &Body, &Orders), Without<Dead>>,
) {
    attackers.throws.retain(|(entity, started)| {
        let Ok((figure, Body(motion), Orders(command))) = throwers.get(*entity) else {
            return false;
        };
        let kind = &stage.content[figure.kind];
        let throw = kind.throw.as_ref().expect("only a character with a bullet starts a throw");
        if !now.0.has_reached(*started + throw.release) {
            return true;
        }
        let bullet = &stage.content[throw.bullet];
        // The hand may be through a wall, and the bullet stays on the body's side of it.
        let (chest, hand) = (
            motion.position + Vec3::Y * kind.height / 2.0,
            motion.position + command.yaw.rotation() * throw.muzzle,
        );
        let walls = stage.solids().walls_along(chest, hand, bullet.radius);
        let position = match walls.cast_ball(chest, hand, bullet.radius) {
            Some(impact) => chest.lerp(hand, impact.share) + impact.normal * CLEARANCE,
            None => hand,
        };
        let offset = motion.eyes(kind) + command.focus_offset() - position;
        let velocity =
            launch_velocity(offset, bullet.impulse / bullet.mass, stage.content.rules.gravity);

        launches.0.push(Launch {
            kind: throw.bullet,
            owner: (figure.id, kind.side),
            position,
            velocity,
        });
        false
    });
}

pub fn launch(
    mut commands: Commands,
    (stage, now): (Res<Stage>, Res<Now>),
    (mut launches, mut actors, mut events): (ResMut<Launches>, ResMut<Actors>, ResMut<Events>),
) {
    for Launch { kind, owner, position, velocity } in launches.0.drain(..) {
        let mut entity = commands.spawn_empty();
        let Some(id) = actors.admit(entity.id()) else {
            entity.despawn();
            continue;
        };
        let (expires, (is_spent, exploded, ahead)) =
            (now.0 + stage.content[kind].lifetime, Default::default());
        entity.insert(Flight {
            id,
            kind,
            position,
            velocity,
            owner,
            is_spent,
            exploded,
            expires,
            ahead,
        });
        events.0.push(Event::Projectile { source: owner.0 });
    }
}

/// What some bullets have done in a tick.
#[derive(Default)]
struct Effects {
    hits: Vec<Hit>,
    frights: Frights,
    ended: Vec<(Entity, ActorId)>,
}

pub fn fly(
    mut commands: Commands,
    (stage, now, crowd): (Res<Stage>, Res<Now>, Res<Crowd>),
    (mut actors, mut hits, mut frights): (ResMut<Actors>, ResMut<Hits>, ResMut<Frights>),
    mut flights: Query<(Entity, &mut Flight)>,
) {
    let (stage, crowd, now) = (&*stage, &*crowd, now.0);
    type Due<'a> = (Entity, &'a mut Flight);
    let proceed = |(entity, flight): &mut Due, effects: &mut Effects| {
        let (bullet, from) = (&stage.content[flight.kind], flight.position);
        let mut hit = None;
        if flight.velocity != Vec3::ZERO {
            let owner = (!flight.is_spent).then_some(flight.owner);
            flight.advance(bullet, stage.content.rules.gravity, stage.solids());
            let way = (from, flight.position);
            hit =
                owner.and_then(|it| first_hit(it, way, bullet, stage, crowd, &mut effects.frights));
        } else if flight.exploded.is_none() {
            kick(from, bullet, crowd).into_iter().for_each(|it| flight.velocity = it);
        }
        if hit.is_none() && !now.has_reached(flight.expires) {
            return;
        }
        effects.hits.extend(hit.filter(|_| bullet.damage > 0.0));
        if let Some(blast) = bullet.blast.filter(|_| flight.exploded.is_none()) {
            effects.hits.extend(blast::hits(blast, flight.position, flight.owner, (stage, crowd)));
            (flight.velocity, flight.exploded, flight.expires) =
                (Vec3::ZERO, Some(now), now + AFTERMATH);
        } else {
            effects.ended.push((*entity, flight.id));
        }
    };
    // Those that fly and those that lie go apart, so that each loop takes the same branches.
    let [mut due, mut lying] = [(); 2].map(|()| Vec::<Due>::with_capacity(flights.iter().len()));
    for (entity, flight) in &mut flights {
        if flight.velocity != Vec3::ZERO {
            due.push((entity, flight.into_inner()));
        } else if now.is_turn_of(flight.id.index(), KICK_PERIOD) | now.has_reached(flight.expires) {
            lying.push((entity, flight.into_inner()));
        }
    }
    due.append(&mut lying);
    let batches = in_batches(&mut due, |batch| {
        let mut effects = Effects::default();
        let prepare = |(_, flight): &&mut Due| match flight.velocity == Vec3::ZERO {
            true => crowd.warm(flight.position),
            false => flight.warm(stage.solids()),
        };
        let mut conveyor = Conveyor::new(prepare, |it| proceed(it, &mut effects));
        for it in batch {
            match it.1.velocity == Vec3::ZERO {
                true => crowd.warm_index(it.1.position),
                false => it.1.ahead.0.warm(),
            }
            conveyor.push(it);
        }
        drop(conveyor);
        effects
    });
    for effects in batches {
        hits.0.extend(effects.hits);
        frights.0.extend(effects.frights.0);
        for (entity, id) in effects.ended {
            actors.release(id);
            commands.entity(entity).despawn();
        }
    }
}

/// The velocity that a passing foot gives a bullet at rest.
fn kick(at: Vec3, bullet: &Bullet, crowd: &Crowd) -> Option<Vec3> {
    let mut foot = None;
    for side in Side::BOTH {
        crowd.visit(side, at, bullet.radius, |member| {
            let is_level = (at.y - member.hull.feet.y).abs() < member.hull.radius * 2.0;
            foot = foot.or(Some(member.velocity()).filter(|it| is_level && it.length() > 0.5));
        });
    }
    let speed = foot?;
    Some(lift(speed * KICK.0, KICK.1))
}

fn first_hit(
    (thrower, side): (ActorId, Side),
    (from, to): (Vec3, Vec3),
    bullet: &Bullet,
    stage: &Stage,
    crowd: &Crowd,
    frights: &mut Frights,
) -> Option<Hit> {
    let (direction, length) = (to - from).normalize_and_length();
    let mut first = None::<(&Member, f32)>;
    for side in exposed_to(side, &stage.content.rules) {
        crowd.visit(side, from, length + bullet.radius + NEAR_MISS, |member| {
            if member.id == thrower {
                return;
            }
            if stage.content[member.kind].has_brain() && member.hull.gap_to_point(to) <= NEAR_MISS {
                frights.0.push((member.id, Some(thrower)));
            }
            if member.hull.is_beside(from, direction, bullet.radius)
                && let Some(at) = member.hull.cast(from, direction, length, bullet.radius)
                && first.is_none_or(|(_, least)| at < least)
            {
                first = Some((member, at));
            }
        });
    }
    let (victim, _) = first?;
    Some(Hit::from_attack(victim.id, thrower, victim.hull.feet - direction, bullet.damage))
}
