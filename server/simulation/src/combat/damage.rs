//! Turns hits into wounds, knockback and death.

use bevy_ecs::prelude::*;
use glam::{Vec3, Vec3Swizzles};
use ravelin_shared::angle::Yaw;
use ravelin_shared::content::{Character, Side, Trigger};
use ravelin_shared::ids::ActorId;
use ravelin_shared::pose::Act;

use super::Acting;
use super::rewards::{Kill, Kills};
use crate::abilities::{Casts, Statuses};
use crate::actors::{Actors, Body, Dead, Figure};
use crate::ai::Frights;
use crate::events::{Event, Events};
use crate::items::{Dropped, Drops};
use crate::monsters::{Attention, Mind};
use crate::players::{Hero, Player};
use crate::{Now, Simulation, Stage};

/// Less health than this is what rounding leaves of none.
const NO_HEALTH: f32 = 1e-4;

#[derive(Component)]
pub struct Vitals {
    pub health: f32,
    pub armor: f32,
    /// The share of each hit that counts. A match lowers it for its objectives.
    pub exposure: f32,
}

impl Vitals {
    pub fn full(kind: &Character) -> Vitals {
        Vitals { health: kind.hit_points, armor: kind.armor, exposure: 1.0 }
    }

    fn suffer(&mut self, amount: f32, armor_share: f32) {
        let absorbed = (amount * armor_share).min(self.armor);
        self.armor -= absorbed;
        let health = self.health - (amount - absorbed);
        self.health = if health < NO_HEALTH { 0.0 } else { health };
    }
}

pub struct Hit {
    victim: ActorId,
    /// Who did it, and the point from which it pushes.
    source: Option<(ActorId, Vec3)>,
    amount: f32,
    meets_armor: bool,
    /// It is not lessened by the toughness that a larger team gives its victim.
    is_exact: bool,
}

impl Hit {
    pub fn from_attack(victim: ActorId, attacker: ActorId, origin: Vec3, amount: f32) -> Hit {
        Hit { victim, source: Some((attacker, origin)), amount, meets_armor: true, is_exact: false }
    }

    /// A fall or a burn. Armor is of no use against it.
    pub fn from_world(victim: ActorId, amount: f32) -> Hit {
        Hit { victim, source: None, amount, meets_armor: false, is_exact: false }
    }
}

#[derive(Resource, Default)]
pub struct Hits(pub Vec<Hit>);

pub fn apply_hits(
    mut commands: Commands,
    (stage, now, actors): (Res<Stage>, Res<Now>, Res<Actors>),
    (mut hits, mut events, mut drops): (ResMut<Hits>, ResMut<Events>, ResMut<Drops>),
    mut victims: Query<(
        &Figure,
        &mut Vitals,
        &mut Body,
        &mut Acting,
        Option<(&mut Mind, &mut Attention)>,
    )>,
    (mut frights, mut kills): (ResMut<Frights>, ResMut<Kills>),
    (mut casts, mut statuses): (ResMut<Casts>, ResMut<Statuses>),
    figures: Query<&Figure>,
    mut heroes: Query<&mut Hero>,
) {
    let (content, now) = (&stage.content, now.0);
    for Hit { victim: target, source, amount, meets_armor, is_exact } in hits.0.drain(..) {
        let Some(entity) = actors.entity(target) else { continue };
        let Ok((figure, mut vitals, mut body, mut acting, mind)) = victims.get_mut(entity) else {
            continue;
        };
        let kind = &content[figure.kind];
        if vitals.health == 0.0 || kind.immune || vitals.exposure == 0.0 {
            continue;
        }
        let is_attack_on_human = kind.side == Side::Humans && source.is_some();
        let difficulty = if is_attack_on_human { content.rules.damage_to_humans } else { 1.0 };
        let amount = if is_exact { amount } else { amount * vitals.exposure * difficulty };
        vitals.suffer(
            statuses.absorb(target, amount),
            if meets_armor { content.rules.armor_share } else { 0.0 },
        );

        let away = source.and_then(|(_, origin)| (body.0.position - origin).xz().try_normalize());
        body.0.knockback += away.unwrap_or_default() * amount * kind.knockback;
        if let Ok(mut hero) = heroes.get_mut(entity) {
            hero.hurt_from = away.map(|away| Yaw::towards(-away));
            hero.suffered += amount.min(kind.hit_points);
            if vitals.health == 0.0 {
                hero.score.deaths += 1;
                hero.kit.slacken();
                // A player in a match may yet be revived, with its kit.
                if !(stage.is_besieged && figure.kind == content.player) {
                    drops.0.extend(hero.let_go(&body.0));
                }
            }
        }
        let source = source.map(|(id, _)| id);
        let attacker = source.and_then(|id| actors.entity(id));
        let enemy = attacker
            .and_then(|it| figures.get(it).ok())
            .filter(|it| content[it.kind].side != kind.side);
        events.0.push(Event::Damage { target, source, amount });

        if vitals.health > 0.0 {
            if !acting.is_attacking(kind, now) && (source.is_some() || amount >= 1.0) {
                acting.begin(Act::Hurt, now);
            }
            if let (Some((mut mind, mut attention)), Some(enemy)) = (mind, enemy) {
                mind.provoke(enemy.id, &mut attention, now);
            }
            casts.trigger(target, kind, Trigger::Hurt);
            frights.0.extend(kind.has_brain().then_some((target, source)));
            continue;
        }
        acting.begin(Act::Die, now);
        commands.entity(entity).insert(Dead { since: now });
        drops.0.extend(
            kind.loot.iter().map(|item| Dropped::Loot { item: *item, feet: body.0.position }),
        );
        events.0.push(Event::Death { target, source });
        casts.trigger(target, kind, Trigger::Death);
        enemy.iter().for_each(|it| casts.trigger(it.id, &content[it.kind], Trigger::Kill));
        kills.0.push(Kill {
            kind: figure.kind,
            feet: body.0.position,
            killer: enemy.map(|it| (it.id, it.kind)),
        });
    }
}

/// Health and spare magazines for one of the living.
pub struct Mend {
    pub who: ActorId,
    pub health: f32,
    pub magazines: u8,
}

#[derive(Resource, Default)]
pub struct Mends(pub Vec<Mend>);

pub fn apply_mends(
    (stage, actors, mut mends): (Res<Stage>, Res<Actors>, ResMut<Mends>),
    mut living: Query<(&Figure, &mut Vitals, Option<&mut Hero>), Without<Dead>>,
) {
    for Mend { who, health, magazines } in mends.0.drain(..) {
        let found = actors.entity(who).and_then(|entity| living.get_mut(entity).ok());
        let Some((figure, mut vitals, hero)) = found else { continue };
        vitals.health = (vitals.health + health).min(stage.content[figure.kind].hit_points);
        hero.into_iter().for_each(|mut hero| hero.kit.add_magazines(magazines, &stage.content));
    }
}

pub fn clear_corpses(
    mut commands: Commands,
    (stage, now): (Res<Stage>, Res<Now>),
    mut actors: ResMut<Actors>,
    corpses: Query<(Entity, &Figure, &Dead), Without<Player>>,
) {
    if stage.options.keeps_corpses {
        return;
    }
    for (entity, figure, dead) in &corpses {
        let stays = stage.is_besieged
            && (stage.content[figure.kind].is_structure() || figure.kind == stage.content.player);
        if !stays && now.0.has_reached(dead.since + stage.content.rules.corpse_time) {
            actors.release(figure.id);
            commands.entity(entity).despawn();
        }
    }
}

impl Simulation {
    /// Takes effect at once, and whatever side `from` is on.
    pub fn damage(&mut self, victim: ActorId, amount: f32, from: Option<ActorId>) {
        let source = from.and_then(|id| Some((id, self.report(id)?.position)));
        self.world.resource_mut::<Hits>().0.push(Hit {
            victim,
            source,
            amount,
            meets_armor: true,
            is_exact: true,
        });
        self.settle();
    }
}
