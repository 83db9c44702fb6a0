//! Starts the swing, throw or taunt that a command asks for, if the character is ready for it.

use bevy_ecs::prelude::*;
use ravelin_shared::command::Buttons;
use ravelin_shared::content::Character;
use ravelin_shared::ids::{ActorId, ItemId};
use ravelin_shared::pose::{Act, Action};
use ravelin_shared::time::{Tick, Ticks};

use crate::abilities::Casts;
use crate::actors::{Dead, Figure, Orders};
use crate::{Now, Stage};

#[derive(Component, Default)]
pub struct Acting {
    pub action: Option<Action>,
    last_attack: Option<Tick>,
}

/// Every attack that has yet to finish hurting, so that nobody else need be looked at.
#[derive(Resource, Default)]
pub struct Attackers {
    pub swings: Vec<Swing>,
    pub throws: Vec<(Entity, Tick)>,
}

pub struct Swing {
    pub holder: Entity,
    /// Unless it is a monster's own blade.
    pub item: Option<ItemId>,
    pub started: Tick,
    pub victims: Vec<ActorId>,
}

impl Attackers {
    pub fn swing(&mut self, holder: Entity, item: Option<ItemId>, started: Tick) {
        self.swings.push(Swing { holder, item, started, victims: Vec::new() });
    }
}

impl Acting {
    pub fn begin(&mut self, act: Act, now: Tick) {
        self.action = Some(Action { act, started: now });
    }

    /// The act whose clip is playing.
    pub fn current(&self, kind: &Character, now: Tick) -> Option<Act> {
        let Action { act, started } = self.action?;
        (Ticks(now.since(started) as u32) < kind.duration_of(act)).then_some(act)
    }

    pub fn is_attacking(&self, kind: &Character, now: Tick) -> bool {
        self.current(kind, now).is_some_and(Act::is_attack)
    }

    /// Whether it is winding up a throw.
    pub fn is_aiming(&self, kind: &Character, now: Tick) -> bool {
        let throws = self.action.filter(|action| action.act == Act::Throw).zip(kind.throw.as_ref());
        throws.is_some_and(|(action, throw)| !now.has_reached(action.started + throw.release))
    }

    #[inline]
    pub fn is_rested(&self, kind: &Character, now: Tick) -> bool {
        self.last_attack.is_none_or(|started| Ticks(now.since(started) as u32) >= rest_of(kind))
    }
}

/// The timeout, but never so short that an attack would cut off the one before.
fn rest_of(kind: &Character) -> Ticks {
    let swing = kind.blade.as_ref().and_then(|blade| blade.poses.last()).map(|pose| pose.age);
    let throw = kind.throw.as_ref().map(|throw| throw.release);
    kind.ai.as_ref().map(|monster| monster.attack_timeout).max(swing).max(throw).unwrap_or_default()
}

pub fn begin_acts(
    (stage, now): (Res<Stage>, Res<Now>),
    (mut attackers, mut casts): (ResMut<Attackers>, ResMut<Casts>),
    mut characters: Query<(Entity, &Figure, &Orders, &mut Acting), Without<Dead>>,
) {
    let now = now.0;
    characters.iter_mut().for_each(|(entity, figure, Orders(command), mut acting)| {
        if !command
            .buttons
            .has(Buttons::MELEE | Buttons::FIRE | Buttons::TAUNT | Buttons::ANY_ABILITY)
        {
            return;
        }
        let kind = &stage.content[figure.kind];
        if kind.ai.is_some() {
            casts.press(figure.id, command.buttons, kind, u32::MAX);
        }
        let wants = |button| command.buttons.has(button) && acting.is_rested(kind, now);
        let act = match &kind.blade {
            Some(blade) if wants(Buttons::MELEE) => {
                attackers.swing(entity, None, now);
                blade.act
            }
            _ if kind.throw.is_some() && wants(Buttons::FIRE) => {
                attackers.throws.push((entity, now));
                Act::Throw
            }
            _ if command.buttons.has(Buttons::TAUNT)
                && acting.current(kind, now).is_none_or(|act| act == Act::Hurt) =>
            {
                Act::Taunt
            }
            _ => return,
        };
        acting.begin(act, now);
        if act.is_attack() {
            acting.last_attack = Some(now);
        }
    });
}
