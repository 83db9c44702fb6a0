//! Fires guns, and judges hitscan shots against the world as each shooter saw it.

use bevy_ecs::prelude::*;
use glam::Vec3;
use ravelin_shared::command::Command;
use ravelin_shared::content::Side;
use ravelin_shared::ids::ActorId;
use ravelin_shared::kit::Volley;
use ravelin_shared::movement::Boost;
use ravelin_shared::time::TICK_SECONDS;

use super::{Hit, Hits, Launch, Launches, NEAR_MISS, exposed_to};
use crate::Stage;
use crate::actors::{Actors, Figure};
use crate::ai::Frights;
use crate::crowd::Crowd;
use crate::players::Hero;

/// How far knocks and pushes may have moved a target beyond its own speed, in metres.
const SHOVE: f32 = 2.0;

pub struct Shot {
    pub shooter: Figure,
    pub origin: Vec3,
    pub volley: Volley,
    pub command: Command,
}

#[derive(Resource, Default)]
pub struct Shots(pub Vec<Shot>);

pub fn judge_shots(
    (stage, crowd, actors): (Res<Stage>, Res<Crowd>, Res<Actors>),
    (mut shots, mut hits, mut launches): (ResMut<Shots>, ResMut<Hits>, ResMut<Launches>),
    mut frights: ResMut<Frights>,
    mut heroes: Query<&mut Hero>,
) {
    let content = &stage.content;
    let top_speeds = Side::BOTH.map(|side| top_speed(side, &stage));
    for Shot { shooter, origin, volley, command } in shots.0.drain(..) {
        let gun = content[volley.gun].gun().expect("only a gun is fired");
        let (owner, directions) = (
            (shooter.id, content[shooter.kind].side),
            volley.directions(gun, command.yaw, command.pitch),
        );
        if let Some(kind) = gun.launches {
            let speed = content[kind].impulse / content[kind].mass;
            launches.0.extend(directions.map(|way| Launch {
                kind,
                owner,
                position: origin,
                velocity: way * speed,
            }));
            continue;
        }
        let rewind = command.view.map_or(0.0, |view| crowd.rewind_to(view));
        let drifts = top_speeds.map(|speed| speed * rewind * TICK_SECONDS + SHOVE);
        let victims = directions.filter_map(|way| {
            first_victim(
                owner,
                (origin, way, gun.range),
                (rewind, drifts),
                &stage,
                &crowd,
                &mut frights,
            )
        });
        let before = hits.0.len();
        hits.0
            .extend(victims.map(|victim| Hit::from_attack(victim, shooter.id, origin, gun.damage)));

        if let Some(mut hero) =
            actors.entity(shooter.id).and_then(|entity| heroes.get_mut(entity).ok())
        {
            hero.score.shots = hero.score.shots.wrapping_add(1);
            hero.score.hits = hero.score.hits.wrapping_add((hits.0.len() > before).into());
        }
    }
}

/// `drifts` is how far one of each side can have moved since the shooter saw it.
fn first_victim(
    (shooter, side): (ActorId, Side),
    (origin, direction, range): (Vec3, Vec3, f32),
    (rewind, drifts): (f32, [f32; 2]),
    stage: &Stage,
    crowd: &Crowd,
    frights: &mut Frights,
) -> Option<ActorId> {
    let range = stage.solids().cast_ray(origin, direction, range).unwrap_or(range);
    // Each with the least distance at which it could be touched.
    let mut beside = Vec::new();
    for side in exposed_to(side, &stage.content.rules) {
        let drift = drifts[side as usize];
        crowd.along(side, origin, origin + direction * range, drift).for_each(|member| {
            if member.id != shooter && member.hull.is_beside(origin, direction, drift) {
                beside.push((member.hull.gap_to_point(origin) - drift - NEAR_MISS, member));
            }
        });
    }
    beside.sort_by(|a, b| a.0.total_cmp(&b.0));
    let (mut first, mut passed) = (None::<(ActorId, f32)>, Vec::new());
    for (least, member) in beside {
        let reach = first.map_or(range, |(_, distance)| distance);
        if least > reach {
            break;
        }
        let Some(hull) = crowd.hull_rewound(member, rewind) else { continue };
        first = hull.cast(origin, direction, reach, 0.0).map(|at| (member.id, at)).or(first);
        if stage.content[member.kind].has_brain() {
            passed.extend(hull.cast(origin, direction, reach, NEAR_MISS).map(|at| (member.id, at)));
        }
    }
    let missed = passed.into_iter().filter(|(_, at)| first.is_none_or(|(_, end)| *at <= end));
    frights.0.extend(missed.map(|(id, _)| (id, Some(shooter))));
    first.map(|(victim, _)| victim)
}

fn top_speed(side: Side, stage: &Stage) -> f32 {
    let kinds = stage.content.characters.iter().filter(|kind| kind.side == side);
    let speeds = kinds
        .map(|kind| kind.speed.max(kind.sprint_speed) * kind.kit.map_or(1.0, |_| Boost::MAX_SPEED));
    speeds.fold(0.0, f32::max)
}
