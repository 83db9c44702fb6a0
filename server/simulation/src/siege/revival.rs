//! A comrade who holds interact beside a dead player brings it back, with its kit.

use bevy_ecs::prelude::*;
use ravelin_shared::command::Buttons;
use ravelin_shared::protocol::snapshot::Offer;
use ravelin_shared::standing::Percent;
use ravelin_shared::time::Ticks;

use crate::Stage;
use crate::actors::{Actors, Body, Dead, Figure, Orders};
use crate::combat::{Acting, Vitals};
use crate::crowd::Crowd;
use crate::players::Hero;
use crate::usable::{REACH, User};

/// How it stands with a dead player.
#[derive(Clone, Copy, Default)]
pub struct Revival {
    /// For how long somebody has held on.
    pub held: Ticks,
    is_held: bool,
    /// It has chosen not to wait.
    pub gives_up: bool,
}

impl Revival {
    pub fn progress(&self, stage: &Stage) -> Percent {
        Percent::of(
            stage
                .running_match()
                .map_or(0.0, |plan| self.held.0 as f32 / plan.revive_time.0 as f32),
        )
    }
}

pub fn offer(
    (stage, crowd, actors): (Res<Stage>, Res<Crowd>, Res<Actors>),
    mut dead: Query<(&Figure, &Body, &mut Hero), With<Dead>>,
    mut comrades: Query<(&Body, &Orders, &mut User), Without<Dead>>,
) {
    for (figure, body, mut hero) in dead.iter_mut().filter(|it| it.0.kind == stage.content.player) {
        let (side, chest) =
            (stage.content[figure.kind].side, body.hull(figure, &stage.content).middle());
        hero.revival.is_held = false;
        for near in crowd.around(side, chest, REACH) {
            let comrade = actors.entity(near.id).and_then(|entity| comrades.get_mut(entity).ok());
            let Some((its_body, orders, mut user)) = comrade else { continue };
            let gap = near.hull.gap_to_point(chest);
            if gap <= REACH
                && its_body.0.ride.is_none()
                && stage.solids().is_clear(near.hull.middle(), chest)
            {
                // It comes before any gun or door that is as near.
                user.consider(
                    Offer::Revive(hero.revival.progress(&stage)),
                    None,
                    gap - 2.0 * REACH,
                );
                hero.revival.is_held |= orders.0.buttons.has(Buttons::INTERACT);
            }
        }
    }
}

pub fn revive(
    mut commands: Commands,
    stage: Res<Stage>,
    mut dead: Query<(Entity, &Figure, &mut Hero, &mut Vitals), With<Dead>>,
) {
    let Some(plan) = stage.running_match() else { return };
    for (entity, figure, mut hero, mut vitals) in &mut dead {
        hero.revival.held = Ticks(if hero.revival.is_held { hero.revival.held.0 + 1 } else { 0 });
        if hero.revival.held >= plan.revive_time {
            (hero.revival, vitals.health) =
                (Revival::default(), stage.content[figure.kind].hit_points * plan.revive_health);
            commands.entity(entity).remove::<Dead>().insert(Acting::default());
        }
    }
}
