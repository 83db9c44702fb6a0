//! Judges hitscan shots against the world as each shooter saw it.

use bevy_ecs::prelude::*;
use glam::Vec3;
use ravelin_shared::time::{Moment, TICK_SECONDS};

use super::{Hit, Hits, exposed_to};
use crate::Stage;
use crate::actors::{Actors, Figure};
use crate::crowd::Crowd;
use crate::players::Hero;

/// How far knocks and pushes may have moved a target beyond its own speed, in metres.
const SHOVE: f32 = 2.0;

pub struct Shot {
    pub shooter: Figure,
    pub origin: Vec3,
    pub direction: Vec3,
    pub view: Option<Moment>,
}

#[derive(Resource, Default)]
pub struct Shots(pub Vec<Shot>);

pub fn judge_shots(
    (stage, crowd, actors): (Res<Stage>, Res<Crowd>, Res<Actors>),
    (mut shots, mut hits): (ResMut<Shots>, ResMut<Hits>),
    mut heroes: Query<&mut Hero>,
) {
    let content = &stage.content;
    let top_speed =
        content.characters.iter().map(|kind| kind.speed.max(kind.sprint_speed)).fold(0.0, f32::max);
    for Shot { shooter, origin, direction, view } in shots.0.drain(..) {
        let kind = &content[shooter.kind];
        let gun = kind.gun.as_ref().expect("only a character with a gun shoots");
        let range =
            stage.level.geometry.cast_ray(origin, direction, gun.range).unwrap_or(gun.range);
        let rewind = view.map_or(0.0, |view| crowd.rewind_to(view));
        let (end, drift) = (origin + direction * range, top_speed * rewind * TICK_SECONDS + SHOVE);

        let victim = exposed_to(kind.side, &content.rules)
            .flat_map(|side| crowd.along(side, origin, end, drift))
            .filter(|member| member.id != shooter.id)
            .filter(|member| member.hull.is_beside(origin, direction, drift))
            .filter_map(|member| {
                let seen = crowd.hull_rewound(member, rewind)?;
                Some((member.id, seen.cast(origin, direction, range, 0.0)?))
            })
            .min_by(|a, b| a.1.total_cmp(&b.1));
        hits.0.extend(
            victim.map(|(victim, _)| Hit::from_attack(victim, shooter.id, origin, gun.damage)),
        );

        if let Some(mut hero) =
            actors.entity(shooter.id).and_then(|entity| heroes.get_mut(entity).ok())
        {
            hero.score.shots = hero.score.shots.wrapping_add(1);
            hero.score.hits = hero.score.hits.wrapping_add(victim.is_some().into());
        }
    }
}
