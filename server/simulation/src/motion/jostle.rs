//! Pushes overlapping characters apart.

use bevy_ecs::prelude::*;
use glam::{Vec2, Vec3Swizzles};
use ravelin_shared::angle::Yaw;
use ravelin_shared::command::Command;
use ravelin_shared::content::Side;
use ravelin_shared::time::Ticks;

use super::Walker;
use crate::actors::{Body, Dead, Figure, Orders};
use crate::crowd::{Crowd, Member};
use crate::{Now, Stage};

/// A monster keeps a push for this long. In that time it moves half of the overlap.
const PERIOD: Ticks = Ticks(3);
/// One that touched nobody looks again after this long.
const IDLE_PERIOD: Ticks = Ticks(6);
/// In m/s for each metre of overlap.
const STIFFNESS: f32 = 10.0;
const MAX_SPEED: f32 = 4.0;
/// Bodies that overlap by less, in metres, are at rest.
const SLACK: f32 = 0.01;
/// Bounds the work in a heap of bodies.
const MAX_CONTACTS: usize = 12;

/// A walker stops when the one that it walks at pushes back this hard, in m/s.
const BRAKING: f32 = 1.0;

#[derive(Component, Clone, Copy, Default, PartialEq)]
pub struct Pushed {
    /// The speed that other bodies impose, in m/s.
    pub speed: Vec2,
    /// How much of its own speed a walker loses to those ahead, from 0 to 1. Without this, the back
    /// of a crowd would press the front into one spot.
    pub hindrance: f32,
}

pub fn push_apart(
    (stage, now, crowd): (Res<Stage>, Res<Now>, Res<Crowd>),
    mut characters: Query<(&Figure, &Body, &Orders, &mut Pushed, Has<Walker>), Without<Dead>>,
) {
    characters.par_iter_mut().for_each(|(figure, body, orders, mut pushed, is_walker)| {
        let is_turn = |period| now.0.is_turn_of(figure.id.index(), period);
        if is_walker && !(is_turn(PERIOD) && (pushed.speed != Vec2::ZERO || is_turn(IDLE_PERIOD))) {
            return;
        }
        let kind = &stage.content[figure.kind];
        let this = Member { id: figure.id, hull: body.hull(figure, &stage.content) };
        // What no blow can move, no enemy can shove aside.
        let sides = if kind.knockback == 0.0 { &[kind.side][..] } else { &Side::BOTH };
        *pushed = total_push(&this, &orders.0, sides, &crowd);
        pushed.speed = pushed.speed.clamp_length_max(MAX_SPEED);
    });
}

fn total_push(this: &Member, command: &Command, sides: &[Side], crowd: &Crowd) -> Pushed {
    let (mut total, mut contacts, mut heading) = (Pushed::default(), 0, None);
    for side in sides {
        for row in crowd.rows_around(*side, this.hull.feet, this.hull.radius) {
            for push in row.iter().filter_map(|other| push(this, other)) {
                let against = -push.dot(*heading.get_or_insert_with(|| command.heading()));
                total.hindrance = total.hindrance.max(against / BRAKING).min(1.0);
                (total.speed, contacts) = (total.speed + push, contacts + 1);
                if contacts == MAX_CONTACTS {
                    return total;
                }
            }
        }
    }
    total
}

#[inline(always)]
fn push(this: &Member, other: &Member) -> Option<Vec2> {
    let (offset, reach) = (this.hull.feet - other.hull.feet, this.hull.radius + other.hull.radius);
    let overlaps = offset.xz().length_squared() < (reach - SLACK) * (reach - SLACK)
        && (-this.hull.height..other.hull.height).contains(&offset.y);
    if !overlaps || this.id == other.id {
        return None;
    }
    // Two in the very same spot part along a line that both work out from their ids.
    let away = offset.xz().try_normalize().unwrap_or_else(|| {
        let line =
            Yaw(((this.id.index() + other.id.index()) as u16).wrapping_mul(40_503)).forward();
        if this.id < other.id { line } else { -line }
    });
    Some(away * (reach - offset.xz().length()) * STIFFNESS)
}
