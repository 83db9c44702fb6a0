//! The actors as anyone near them can see them.

use bevy_ecs::prelude::*;
use glam::Vec3;
use ravelin_shared::angle::{Pitch, Yaw};
use ravelin_shared::content::Character;
use ravelin_shared::ids::{ActorId, Kind};
use ravelin_shared::kit::Gear;
use ravelin_shared::pose::{Act, Action, Stance};
use ravelin_shared::protocol::look::Look;

use crate::abilities::Flash;
use crate::actors::{Actors, Body, Figure, Orders};
use crate::combat::{Acting, Flight, Vitals};
use crate::fixtures::{Fixed, Heard};
use crate::items::{Loose, Lying};
use crate::players::Hero;
use crate::{Simulation, Stage};

#[derive(Clone, Copy, Debug)]
pub struct Sight {
    pub id: ActorId,
    pub kind: Kind,
    pub position: Vec3,
    pub velocity: Vec3,
    pub look: Look,
    pub gear: Gear,
    pub seen_from: f32,
}

impl Simulation {
    /// Every actor that can be seen.
    pub fn survey(&mut self) -> Vec<Sight> {
        let mut sights = Vec::new();
        self.survey_into(&mut sights);
        sights
    }

    /// Every actor's index is below this.
    pub fn index_span(&self) -> usize {
        self.world.resource::<Actors>().span()
    }

    /// The survey, in place of what is in a list.
    pub fn survey_into(&mut self, sights: &mut Vec<Sight>) {
        sights.clear();
        self.world.run_system_cached_with(fill, sights).expect("its resources are always there");
    }
}

fn fill(
    InMut(sights): InMut<Vec<Sight>>,
    (stage, heard): (Res<Stage>, Res<Heard>),
    characters: Query<((&Figure, &Body, &Orders), (&Vitals, &Acting, Option<&Hero>))>,
    (flights, fixtures, flashes): (Query<&Flight>, Query<&Fixed>, Query<&Flash>),
    items: Query<(&Lying, Option<&Loose>)>,
) {
    let content = &*stage.content;
    characters.iter().for_each(|((figure, body, orders), (vitals, acting, hero))| {
        let (kind, motion, is_dead) = (&content[figure.kind], &body.0, vitals.health == 0.0);
        let stance = if is_dead { Stance::Dead } else { motion.stance() };
        // A monster aims a throw with its eyes alone, and its corpse stays where it fell.
        let pitch = hero.map(|_| orders.0.pitch).unwrap_or_default();
        let velocity = if kind.ai.is_some() && is_dead { Vec3::ZERO } else { motion.velocity };
        let (yaw, health) =
            (motion.ride.map_or(orders.0.yaw, |it| it.yaw), vitals.health / kind.hit_points);
        sights.push(Sight {
            id: figure.id,
            kind: Kind::Character(figure.kind),
            position: motion.position,
            velocity,
            look: Look::new(yaw, pitch, health, stance, acting.action),
            gear: hero.map(|hero| hero.gear).unwrap_or_default(),
            seen_from: kind.seen_from,
        });
    });

    let mut show = |id: ActorId, kind, position, velocity, look| {
        let (gear, seen_from) = (Gear::default(), Character::VIEW_DISTANCE);
        sights.push(Sight { id, kind, position, velocity, look, gear, seen_from });
    };
    for flight in &flights {
        let Flight { id, kind, position, velocity, exploded, .. } = *flight;
        let stance = if velocity == Vec3::ZERO { Stance::Standing } else { Stance::Airborne };
        let end = exploded.map(|started| Action { act: Act::Die, started });
        let look = Look::new(Yaw::default(), Pitch::default(), 1.0, stance, end);
        show(id, Kind::Bullet(kind), position, velocity, look);
    }
    for flash in &flashes {
        let began = Action { act: Act::Shoot, started: flash.began };
        let look = Look::new(flash.yaw, Pitch::default(), 1.0, Stance::Standing, Some(began));
        show(flash.id, Kind::Flash(flash.ability), flash.position, Vec3::ZERO, look);
    }
    for fixed in &fixtures {
        let Fixed { id, kind, position, velocity, yaw } = *fixed;
        let look = Look::after(yaw, heard.by_kind.get(&kind).copied());
        show(id, Kind::Fixture(kind), position, velocity, look);
    }
    for (lying, loose) in items.iter().filter(|(lying, _)| lying.taken.is_none()) {
        let Lying { id, item, position, .. } = *lying;
        match loose {
            Some(it) => {
                show(id, Kind::Loose(item), position, it.velocity, Look::tumbled(it.rotation))
            }
            None => show(id, Kind::Pickup(item), position, Vec3::ZERO, Look::usual()),
        }
    }
}
