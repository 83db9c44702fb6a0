//! What an effect does to its target, once.

use bevy_ecs::prelude::*;
use glam::Vec3Swizzles;
use ravelin_shared::command::Command;
use ravelin_shared::content::Effect;
use ravelin_shared::ids::{AbilityId, BehaviourId, BulletId, CharacterId};
use ravelin_shared::time::TICKS_PER_SECOND;

use super::{Casts, Statuses, statuses};
use crate::actors::{Actors, Body};
use crate::combat::{Hit, Hits, Launch, Launches, Mend, Mends, exposed_to, launch_velocity};
use crate::crowd::{Crowd, Member};
use crate::spawn::{self, Footing};
use crate::{Dice, Stage};

/// What is spawned appears within this many metres of the target's body.
const SPAWN_RADIUS: f32 = 2.5;

/// Whoever an effect comes from.
#[derive(Clone, Copy)]
pub struct Origin {
    pub member: Member,
    pub command: Command,
}

pub fn apply(world: &mut World, effects: &[Effect], origin: &Origin, target: &Member) {
    let (arena, caster) = (world.resource::<Stage>().arena.clone(), &origin.member);
    let (content, side) = (&*arena.content, arena.content[caster.kind].side);
    // Like any attack, harm passes through comrades.
    let is_exposed = target.id == caster.id
        || exposed_to(side, &content.rules).any(|it| it == content[target.kind].side);
    for effect in effects {
        match effect {
            Effect::Damage(_) | Effect::Push(_) if !is_exposed => {}
            Effect::Start(it) if !is_exposed && content[BehaviourId(it.place)].is_harmful() => {}
            Effect::Damage(amount) => world.resource_mut::<Hits>().0.push(Hit::from_attack(
                target.id,
                caster.id,
                caster.hull.feet,
                *amount,
            )),
            Effect::Heal(health) => world.resource_mut::<Mends>().0.push(Mend {
                who: target.id,
                health: *health,
                magazines: 0,
            }),
            Effect::Push(_) if content[target.kind].knockback == 0.0 => {}
            Effect::Push(metres) => {
                let away = (target.hull.feet - caster.hull.feet)
                    .xz()
                    .normalize_or(origin.command.yaw.forward());
                let entity = world.resource::<Actors>().entity(target.id);
                if let Some(mut body) = entity.and_then(|entity| world.get_mut::<Body>(entity)) {
                    // Knockback halves every tick, so it adds up to two ticks' worth.
                    body.0.knockback += away * *metres * TICKS_PER_SECOND as f32 / 2.0;
                }
            }
            Effect::Tag(list) => {
                world.resource_mut::<Statuses>().retag(target.id, |tags| tags | list.tags)
            }
            Effect::Untag(list) => {
                world.resource_mut::<Statuses>().retag(target.id, |tags| tags.without(list.tags))
            }
            Effect::Spawn(kind, count) => {
                for _ in 0..*count {
                    let (kind, radius) =
                        (CharacterId(kind.place), target.hull.radius + SPAWN_RADIUS);
                    let feet = spawn::scatter(
                        target.hull.feet,
                        radius,
                        &mut world.resource_mut::<Dice>().0,
                    );
                    let footing = Footing::near(&arena, kind, feet);
                    footing
                        .and_then(|it| {
                            spawn::character(world, kind, it, origin.command.yaw).map(drop)
                        })
                        .ok();
                }
                world.resource_mut::<Crowd>().is_stale = true;
            }
            Effect::Launch(bullet) => {
                let (kind, position) = (BulletId(bullet.place), caster.hull.eyes());
                let speed = content[kind].impulse / content[kind].mass;
                let velocity = match target.id == caster.id {
                    true => origin.command.line_of_sight() * speed,
                    false => launch_velocity(
                        target.hull.middle() - position,
                        speed,
                        content.rules.gravity,
                    ),
                };
                world.resource_mut::<Launches>().0.push(Launch {
                    kind,
                    owner: (caster.id, side),
                    position,
                    velocity,
                });
            }
            Effect::Start(behaviour) => {
                statuses::start(world, BehaviourId(behaviour.place), *origin, target.id)
            }
            Effect::Use(ability) => {
                world.resource_mut::<Casts>().0.push((target.id, AbilityId(ability.place)))
            }
        }
    }
}
