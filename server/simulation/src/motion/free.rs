//! Runs the commands of characters that move freely, through the step that clients predict with.

use bevy_ecs::prelude::*;
use glam::Vec2;
use ravelin_shared::movement;
use ravelin_shared::pose::Act;

use super::Pushed;
use crate::actors::{Body, Dead, Figure, Orders};
use crate::combat::{Acting, Hit, Hits, Shot, Shots};
use crate::players::{Hero, Player};
use crate::{Now, Stage};

/// A character this far below all of the level, in metres, has fallen off it.
const ABYSS: f32 = 50.0;

pub fn run_commands(
    (stage, now): (Res<Stage>, Res<Now>),
    (mut shots, mut hits): (ResMut<Shots>, ResMut<Hits>),
    mut heroes: Query<(
        (&Figure, &Pushed, Has<Dead>),
        (&mut Hero, &mut Body, &mut Orders, &mut Acting),
        Option<&mut Player>,
    )>,
) {
    let (rules, geometry) = (&stage.content.rules, &stage.level.geometry);
    let abyss = geometry.bounds().0.y - ABYSS;
    for ((figure, pushed, is_dead), (mut hero, mut body, mut orders, mut acting), player) in
        &mut heroes
    {
        let (kind, motion) = (&stage.content[figure.kind], &mut body.0);
        let standing_order = (player.is_none() && motion.position.y > abyss).then_some(orders.0);
        let given = player.into_iter().flat_map(|player| player.into_inner().0.drain(..));
        for command in given.chain(standing_order) {
            let (command, push) =
                if is_dead { (command.idle(), Vec2::ZERO) } else { (command, pushed.speed) };
            if !is_dead {
                orders.0 = command;
            }
            if kind.gun.as_ref().is_some_and(|gun| hero.trigger.step(&command, gun)) {
                let (origin, direction) = (motion.eyes(kind), command.line_of_sight());
                shots.0.push(Shot { shooter: *figure, origin, direction, view: command.view });
                acting.begin(Act::Shoot, now.0);
            }
            let landing = movement::step(motion, &command, push, kind, rules, geometry);
            let excess = landing.map_or(0.0, |speed| speed - rules.safe_landing_speed);
            if excess > 0.01 {
                hits.0.push(Hit::from_fall(figure.id, excess * rules.fall_damage));
            }
        }
        if motion.position.y <= abyss && !is_dead {
            hits.0.push(Hit::from_fall(figure.id, kind.hit_points));
        }
    }
}
