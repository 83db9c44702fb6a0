//! The actors as anyone near them can see them.

use bevy_ecs::prelude::*;
use glam::Vec3;
use ravelin_shared::angle::{Pitch, Yaw};
use ravelin_shared::content::Character;
use ravelin_shared::ids::{ActorId, Kind};
use ravelin_shared::kit::Gear;
use ravelin_shared::pose::{Act, Action, Stance};
use ravelin_shared::protocol::look::Look;
use ravelin_shared::time::Ticks;

use crate::abilities::Flash;
use crate::actors::{Actors, Body, Figure, Orders};
use crate::combat::{Acting, Flight, Vitals};
use crate::fixtures::{Fixed, Heard};
use crate::items::{Loose, Lying};
use crate::players::Hero;
use crate::{Now, Simulation, Stage};

/// An actor that keeps its course and its look is still reported this often.
const PERIOD: Ticks = Ticks(6);

#[derive(Clone, Copy, Debug)]
pub struct Sight {
    pub id: ActorId,
    pub kind: Kind,
    pub position: Vec3,
    pub velocity: Vec3,
    pub look: Look,
    pub gear: Gear,
    pub seen_from: f32,
    /// How long it may go on on its course before it is next among the changes.
    pub holds_for: Ticks,
}

#[derive(Default)]
pub struct Changes {
    /// The indices of those that can no longer be seen. Some may have a new holder in `sights`.
    pub gone: Vec<usize>,
    pub sights: Vec<Sight>,
    /// Every index is below this.
    pub span: usize,
}

impl Simulation {
    /// Every actor that can be seen.
    pub fn survey(&mut self) -> Vec<Sight> {
        let mut changes = Changes::default();
        // Being a system of its own, it leaves the other's record of what has changed alone.
        let survey = self.world.run_system_cached_with(fill::<false>, (&mut changes, true));
        survey.expect("its resources are there from the start");
        changes.sights
    }

    /// What is new since the last call, and the rest too if `is_whole`. Most of a horde keeps its
    /// course on any one tick.
    pub fn survey_changes(&mut self, changes: &mut Changes, is_whole: bool) {
        let mut actors = self.world.resource_mut::<Actors>();
        (changes.gone, changes.span) = (actors.take_released(), actors.span());
        changes.sights.clear();
        let survey = self.world.run_system_cached_with(fill::<true>, (changes, is_whole));
        survey.expect("its resources are there from the start");
    }
}

fn fill<const FOR_CHANGES: bool>(
    (InMut(changes), In(is_whole)): (InMut<Changes>, In<bool>),
    (stage, now, heard): (Res<Stage>, Res<Now>, Res<Heard>),
    characters: Query<((&Figure, Ref<Body>, Ref<Orders>), (&Vitals, Ref<Acting>, Option<&Hero>))>,
    (flights, fixtures): (Query<Ref<Flight>>, Query<Ref<Fixed>>),
    flashes: Query<Ref<Flash>>,
    items: Query<(Ref<Lying>, Option<&Loose>)>,
) {
    let (now, Changes { gone, sights, .. }) = (now.0, changes);
    let is_due = |turn: usize| is_whole | now.is_turn_of(turn, PERIOD);
    let rest = |turn: usize| Ticks(now.next_turn_of(turn, PERIOD).since(now) as u32 - 1);
    let (content, rests) = (&*stage.content, std::array::from_fn::<_, { Figure::TURNS }, _>(rest));
    let due_turns = std::array::from_fn::<_, { Figure::TURNS }, _>(is_due);
    characters.iter().for_each(|((figure, body, orders), (vitals, acting, hero))| {
        if !(due_turns[figure.turn()]
            | body.is_changed()
            | orders.is_changed()
            | acting.is_changed())
        {
            return;
        }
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
            // Those who carry things or move freely are among the changes on every tick.
            holds_for: if hero.is_some() { Ticks(0) } else { rests[figure.turn()] },
        });
    });

    let mut show = |id: ActorId, kind, position, velocity, look| {
        let (gear, seen_from, holds_for) =
            (Gear::default(), Character::VIEW_DISTANCE, rest(id.index()));
        sights.push(Sight { id, kind, position, velocity, look, gear, seen_from, holds_for });
    };
    for flight in flights.iter().filter(|it| it.is_changed() || is_due(it.id.index())) {
        let Flight { id, kind, position, velocity, exploded, .. } = *flight;
        let stance = if velocity == Vec3::ZERO { Stance::Standing } else { Stance::Airborne };
        let end = exploded.map(|started| Action { act: Act::Die, started });
        let look = Look::new(Yaw::default(), Pitch::default(), 1.0, stance, end);
        show(id, Kind::Bullet(kind), position, velocity, look);
    }
    for flash in flashes.iter().filter(|it| is_whole || it.is_changed()) {
        let began = Action { act: Act::Shoot, started: flash.began };
        let look = Look::new(flash.yaw, Pitch::default(), 1.0, Stance::Standing, Some(began));
        show(flash.id, Kind::Flash(flash.ability), flash.position, Vec3::ZERO, look);
    }
    for fixed in fixtures.iter().filter(|it| it.is_changed() || is_due(it.id.index())) {
        let Fixed { id, kind, position, velocity, yaw } = *fixed;
        let look = Look::after(yaw, heard.by_kind.get(&kind).copied());
        show(id, Kind::Fixture(kind), position, velocity, look);
    }
    for (lying, loose) in items.iter().filter(|(it, _)| it.is_changed() || is_due(it.id.index())) {
        let Lying { id, item, position, taken, .. } = *lying;
        match loose {
            _ if taken.is_some() => gone.push(id.index()),
            Some(it) => {
                show(id, Kind::Loose(item), position, it.velocity, Look::tumbled(it.rotation))
            }
            None => show(id, Kind::Pickup(item), position, Vec3::ZERO, Look::usual()),
        }
    }
}
