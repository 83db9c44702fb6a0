//! Offers what lies on the ground to those who touch it, or who interact within reach of it.

use bevy_ecs::prelude::*;
use glam::{Vec3, Vec3Swizzles};
use ravelin_shared::content::{Character, Content, Role, Vital};
use ravelin_shared::ids::{ActorId, ItemId};
use ravelin_shared::kit::{Firearm, Taken};
use ravelin_shared::protocol::snapshot::Offer;

use super::{Dropped, Drops, Loose, Lying, Supplies, Supply};
use crate::actors::{Actors, Body, Dead, Figure};
use crate::combat::Vitals;
use crate::events::{Event, Events};
use crate::players::Hero;
use crate::squads::Comrade;
use crate::usable::{REACH, User};
use crate::{Now, Simulation, Stage};

/// From a body's surface, in metres.
const TOUCH: f32 = 0.8;

/// What a pickup of an item does for a character.
fn take(
    item: ItemId,
    hero: &mut Hero,
    vitals: &mut Vitals,
    kind: &Character,
    content: &Content,
) -> Taken {
    let (level, most) = match content[item].role {
        Role::Vital(Vital::Health) => (&mut vitals.health, kind.hit_points),
        Role::Vital(Vital::Armor) => (&mut vitals.armor, kind.armor),
        _ => return hero.kit.take(item, content),
    };
    if std::mem::replace(level, most) < most { Taken::Yes } else { Taken::No }
}

fn note_pickup(who: ActorId, item: ItemId, hero: &mut Hero, events: &mut Events) {
    hero.picked_up = Some((item, hero.picked_up.map_or(0, |(_, count)| count.wrapping_add(1))));
    events.0.push(Event::Pickup { who, item });
}

pub fn offer_items(
    (stage, now, supplies): (Res<Stage>, Res<Now>, Res<Supplies>),
    mut events: ResMut<Events>,
    mut items: Query<(&mut Lying, Option<&mut Loose>)>,
    mut heroes: Query<
        (&Figure, &Body, &mut Hero, &mut Vitals, &mut User, Option<&Comrade>),
        Without<Dead>,
    >,
) {
    let content = &*stage.content;
    for (figure, body, mut hero, mut vitals, mut user, comrade) in &mut heroes {
        let kind = &content[figure.kind];
        if !user.is_alert || kind.kit.is_none() {
            continue;
        }
        let hull = body.hull(figure, content);
        let is_for_it = |supply: &&Supply| {
            match content[supply.item].role {
                Role::Gun(_) => comrade.is_none_or(|it| it.gun == Some(supply.id)),
                // A match could not be won if an AI walked off with one.
                Role::Key => kind.ai.is_none() || !stage.is_besieged,
                _ => true,
            }
        };
        for &Supply { entity, position: at, .. } in
            supplies.around(hull.feet.xz(), hull.radius + REACH).filter(is_for_it)
        {
            let (gap, above) = (hull.gap_to_point(at), at + Vec3::Y * 0.3);
            if gap > REACH || !stage.solids().is_clear(hull.middle(), above) {
                continue;
            }
            let (mut lying, mut loose) = items.get_mut(entity).expect("it was filed just now");
            if lying.taken.is_some() {
                continue;
            }
            let outcome = match &mut loose {
                Some(loose) => {
                    loose.shunned_by.take_if(|by| *by == figure.id && gap > REACH - TOUCH);
                    let wants = loose.shunned_by != Some(figure.id) && !loose.firearm.is_used_up();
                    if wants
                        && gap <= TOUCH
                        && hero.kit.has_free_place()
                        && hero.kit.grab(loose.firearm).is_none()
                    {
                        Taken::Yes
                    } else {
                        Taken::OnlyBySwap
                    }
                }
                None if gap <= TOUCH => take(lying.item, &mut hero, &mut vitals, kind, content),
                None if { hero.kit }.take(lying.item, content) == Taken::OnlyBySwap => {
                    Taken::OnlyBySwap
                }
                None => Taken::No,
            };
            match outcome {
                Taken::Yes => {
                    lying.taken = Some(now.0);
                    note_pickup(figure.id, lying.item, &mut hero, &mut events);
                }
                // An AI interacts only to open a door.
                Taken::OnlyBySwap if kind.ai.is_none() => {
                    user.consider(Offer::Gun(lying.item), Some(entity), gap)
                }
                Taken::OnlyBySwap | Taken::No => {}
            }
        }
    }
}

pub fn swap_guns(
    (stage, now): (Res<Stage>, Res<Now>),
    (mut events, mut drops): (ResMut<Events>, ResMut<Drops>),
    mut items: Query<(&mut Lying, Option<&Loose>)>,
    mut heroes: Query<(&Figure, &Body, &User, &mut Hero)>,
) {
    for (figure, body, user, mut hero) in &mut heroes {
        let Some((Offer::Gun(item), Some(entity))) = user.accepted() else { continue };
        let Some((mut lying, loose)) =
            items.get_mut(entity).ok().filter(|(it, _)| it.taken.is_none())
        else {
            continue;
        };
        let firearm =
            loose.map(|loose| loose.firearm).or(Firearm::full(item, &stage.content[item]));
        if let Some(firearm) = hero.kit.grab(firearm.expect("only guns are offered")) {
            let from = body.hull(figure, &stage.content).middle();
            drops.0.push(Dropped::Gun { firearm, from, velocity: Vec3::ZERO, by: Some(figure.id) });
        }
        lying.taken = Some(now.0);
        note_pickup(figure.id, item, &mut hero, &mut events);
    }
}

/// Why a character did not take or select an item.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Refusal {
    Dead,
    /// It is of a kind that carries nothing.
    CannotCarry,
    NotNeeded,
    NoFreePlace,
    Lacks,
}

impl Simulation {
    /// As a pickup would, except that a gun goes to a free place before it refills one.
    pub fn give(&mut self, who: ActorId, item: ItemId) {
        self.with_carrier(who, item, |hero, vitals, kind, content, events| {
            let is_stowed =
                Firearm::full(item, &content[item]).is_some_and(|firearm| hero.kit.stow(firearm));
            match if is_stowed { Taken::Yes } else { take(item, hero, vitals, kind, content) } {
                Taken::Yes => note_pickup(who, item, hero, events),
                Taken::No => return Err(Refusal::NotNeeded),
                Taken::OnlyBySwap => return Err(Refusal::NoFreePlace),
            }
            Ok(())
        });
        crate::siege::take_note(&mut self.world);
    }

    pub fn select(&mut self, who: ActorId, item: ItemId) {
        self.with_carrier(who, item, |hero, _, _, content, _| {
            if hero.kit.select(item, content) { Ok(()) } else { Err(Refusal::Lacks) }
        });
    }

    fn with_carrier(
        &mut self,
        who: ActorId,
        item: ItemId,
        act: impl FnOnce(
            &mut Hero,
            &mut Vitals,
            &Character,
            &Content,
            &mut Events,
        ) -> Result<(), Refusal>,
    ) {
        let (content, entity) = (&self.arena.content, self.world.resource::<Actors>().entity(who));
        let is_dead = entity.is_some_and(|entity| self.world.entity(entity).contains::<Dead>());
        self.world.resource_scope(|world, mut events: Mut<Events>| {
            let mut living =
                world.query_filtered::<(&Figure, &mut Hero, &mut Vitals), Without<Dead>>();
            let outcome = match entity.and_then(|entity| living.get_mut(world, entity).ok()) {
                Some((figure, mut hero, mut vitals)) if content[figure.kind].kit.is_some() => {
                    act(&mut hero, &mut vitals, &content[figure.kind], content, &mut events)
                }
                _ if is_dead => Err(Refusal::Dead),
                _ => Err(Refusal::CannotCarry),
            };
            events.0.extend(outcome.err().map(|why| Event::Refused { who, item, why }));
        });
    }
}
