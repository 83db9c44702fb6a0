//! A blot under each figure nearby, at a quality where the sun casts no shadows.

use bevy::prelude::*;
use ravelin_shared::ids::Kind;
use ravelin_shared::level::Geometry;
use ravelin_shared::pose::Stance;

use super::{Beat, Canvas, Shape, Tint};
use crate::convert::{ToBevy, ToRules};
use crate::link::{Seen, Stage};
use crate::palette;
use crate::player::Eye;
use crate::settings::Settings;

const MOST: usize = 200;
/// In metres: where blots have faded out, how far under a figure one shows, and its gap to the ground.
const RANGE: f32 = 45.0;
const DROP: f32 = 4.0;
const LIFT: f32 = 0.04;
/// As a share of the figure's radius.
const SIZE: f32 = 1.7;

pub(super) fn plugin(app: &mut App) {
    let is_wanted = |settings: Res<Settings>| !settings.quality.has_shadows();
    app.add_systems(Update, paint.in_set(Beat::Paint).run_if(is_wanted));
}

fn paint(
    (stage, seen, mut canvas): (Res<Stage>, Res<Seen>, ResMut<Canvas>),
    eye: Single<(&Eye, &Transform)>,
) {
    let others = seen.actors.iter().filter_map(|actor| {
        let Kind::Character(id) = actor.kind else { return None };
        let kind = &stage.content[id];
        (actor.stance != Stance::Dead && !kind.is_structure()).then_some((actor.position, kind))
    });
    let own = eye.0.is_outside().then(|| (seen.player.position, stage.player()));
    let figures = others.chain(own).filter_map(|(feet, kind)| {
        let (feet, size) = (feet.to_bevy(), kind.radius * SIZE);
        let offset = feet - eye.1.translation;
        let away = offset.length();
        (away < RANGE && offset.dot(*eye.1.forward()) > -size).then_some((away, feet, size))
    });
    let mut figures = Vec::from_iter(figures);
    if figures.len() > MOST {
        figures.select_nth_unstable_by(MOST, |a, b| a.0.total_cmp(&b.0));
    }
    for (away, feet, size) in figures.into_iter().take(MOST) {
        let Some((centre, axes)) = footprint(&stage.level.geometry, feet, size) else { continue };
        let opacity = (4.0 * (1.0 - away / RANGE)).min(1.0) * (1.0 - (feet.y - centre.y) / DROP);
        canvas.patch(
            centre,
            axes,
            Shape::Blot,
            Tint::matte(palette::effects::SHADOW).faded(opacity),
        );
    }
}

/// A square on the ground under `feet`, which follows its slope: the centre and the two half sides.
fn footprint(geometry: &Geometry, feet: Vec3, size: f32) -> Option<(Vec3, [Vec3; 2])> {
    let ground = |above: Vec3, reach: f32| {
        let from = above + Vec3::Y * size;
        Some(from - Vec3::Y * geometry.cast_ray(from.to_rules(), glam::Vec3::NEG_Y, size + reach)?)
    };
    let centre = ground(feet, DROP)?;
    // Past a brink it stays level.
    let axes = [Vec3::X * size, Vec3::Z * size]
        .map(|level| ground(centre + level, size).map_or(level, |edge| edge - centre));
    Some((centre + Vec3::Y * LIFT, axes))
}

#[cfg(test)]
mod tests {
    use ravelin_shared::content::Content;
    use ravelin_shared::level::Level;

    use super::*;

    #[test]
    fn a_blot_stays_on_the_ground_under_a_jump_and_is_gone_under_a_flight() {
        let level = Level::from_content(&Content::embedded().unwrap(), "flat").unwrap();
        let under = |height| footprint(&level.geometry, vec3(3.0, height, 1.0), 0.5).map(|it| it.0);

        assert!(under(1.5).unwrap().distance(vec3(3.0, LIFT, 1.0)) < 1e-3);
        assert_eq!(under(DROP + 1.0), None);
    }
}
