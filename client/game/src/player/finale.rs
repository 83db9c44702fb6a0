//! Once a match is decided, the camera goes to watch the fall of whatever decided it.

use std::f32::consts::TAU;

use bevy::prelude::*;
use ravelin_shared::content::{Post, Task};
use ravelin_shared::ids::{CharacterId, Kind};
use ravelin_shared::standing::Outcome;

use super::boom;
use crate::convert::ToBevy;
use crate::link::{Seen, Stage};

/// As shares of the structure's height: how high the camera looks, and how far back and up it is.
const AIM: f32 = 0.42;
const OFFSET: Vec3 = Vec3::new(0.0, 0.2, 1.9);
/// It looks this many radians to the right, so that the ruin is clear of the results.
const ASIDE: f32 = 0.47;
/// Sides that it may watch from.
const SIDES: u8 = 8;

/// `None` during play, or if nothing has fallen within the player's sight.
pub fn view(stage: &Stage, seen: &Seen) -> Option<Transform> {
    let (outcome, _) = seen.player.own.standing?.outcome?;
    let post = fallen(stage, outcome)?;
    let id = CharacterId(post.kind.place);
    let kind = &stage.content[id];
    let ruin = seen.actors.iter().find(|it| {
        it.kind == Kind::Character(id) && (it.position - post.at).with_y(0.0).length() < kind.radius
    })?;
    let aim = ruin.position.to_bevy() + Vec3::Y * AIM * kind.height;
    let solids = stage.level.solids(seen.player.own.open_doors);
    let offsets = (0..SIDES).rev().map(|side| {
        let bearing = post.yaw.to_radians() + TAU * (0.53 + f32::from(side) / f32::from(SIDES));
        let offset = Quat::from_rotation_y(bearing) * OFFSET * kind.height;
        (boom::free_share(solids, aim, offset), offset)
    });
    // Of those with the most room, the last is before its front.
    let (share, offset) = offsets.max_by(|a, b| a.0.total_cmp(&b.0))?;
    let mut view = Transform::from_translation(aim + offset * share).looking_to(-offset, Vec3::Y);
    view.rotate_y(-ASIDE);
    Some(view)
}

/// The keep, or what the last objective was to destroy.
pub fn fallen(stage: &Stage, outcome: Outcome) -> Option<&Post> {
    let plan = stage.match_plan()?;
    match (outcome, &plan.objectives.last()?.task) {
        (Outcome::Lost, _) => Some(&plan.keep),
        (Outcome::Won, Task::Destroy(targets)) => targets.last(),
        (Outcome::Won, _) => None,
    }
}

#[cfg(test)]
mod tests {
    use ravelin_shared::content::Content;
    use ravelin_shared::level::{DEFAULT_LEVEL, Level};
    use ravelin_shared::standing::{Percent, Pressure, Standing};

    use super::*;

    #[test]
    fn the_keep_falls_on_the_left_of_the_view_wherever_the_player_is() {
        let content = Content::embedded().unwrap();
        let level = Level::from_content(&content, DEFAULT_LEVEL).unwrap().into();
        let stage = Stage { content: content.into(), level };
        let mut seen = Seen::stand_in(&stage, glam::Vec3::X * 150.0);
        seen.actors = crate::menus::parade(&stage, 0.0);
        let mut view_at = |outcome| {
            seen.player.own.standing = Some(Standing {
                round: 0,
                seconds: 0,
                objective: 0,
                progress: Percent(0),
                is_key_due: false,
                marker: default(),
                keep: Percent(0),
                pressure: Pressure::BuildUp,
                outcome,
            });
            view(&stage, &seen)
        };

        assert_eq!(view_at(None), None);
        let view = view_at(Some((Outcome::Lost, 9))).unwrap();
        let keep = stage.match_plan().unwrap().keep.at.to_bevy() - view.translation;
        assert!(keep.dot(*view.left()) > 5.0 && keep.dot(*view.forward()) > 10.0, "{keep}");
    }
}
