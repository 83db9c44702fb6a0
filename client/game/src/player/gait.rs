//! The player's stride, which the view, the hands and the sound of steps all keep time with.

use std::f32::consts::{PI, TAU};

use bevy::prelude::*;
use ravelin_shared::content::Character;
use ravelin_shared::movement::{Motion, Support};

use crate::effects::step_length;
use crate::link::{MatchApp, Seen, Stage, Step, in_match};

/// In m/s: a slower fall is only a step down, and a slower rise is no jump.
const GENTLE: f32 = 2.5;
const PACE_RATE: f32 = 9.0;
/// The knees give this many metres for each m/s of a landing, up to the second number.
const GIVE: (f32, f32) = (0.016, 0.24);
/// Seconds to the lowest point.
const BEND: f32 = 0.08;

pub(super) fn plugin(app: &mut App) {
    app.init_match_resource::<Gait>()
        .add_systems(Update, walk.after(Step::Exchange).before(Step::Place).run_if(in_match));
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Footfall {
    Step,
    Jump,
    /// At so many m/s.
    Landing(f32),
    /// Into deep water.
    Plunge,
}

#[derive(Resource, Default)]
pub struct Gait {
    /// In radians. A foot falls at 0 and at half a turn.
    pub phase: f32,
    /// Speed over the ground as a share of a walk's, smoothed.
    pub pace: f32,
    /// In this frame.
    pub footfall: Option<Footfall>,
    last: Motion,
    /// The latest landing's depth, and the seconds since it.
    landing: (f32, f32),
}

impl Gait {
    /// How far the knees have given after a landing, in metres.
    pub fn dip(&self) -> f32 {
        let time = self.landing.1 / BEND;
        self.landing.0 * time * (1.0 - time).exp()
    }

    /// Sideways and upwards, each within about 1 at a walk.
    pub fn bob(&self) -> Vec2 {
        Vec2::new(self.phase.cos(), self.phase.sin().abs() - 0.6) * self.pace.min(1.6)
    }

    fn advance(&mut self, motion: Motion, kind: &Character, seconds: f32) {
        let last = std::mem::replace(&mut self.last, motion);
        let is_falling = |it: &Motion| it.airborne && it.support == Support::Ground;
        let is_afoot =
            motion.ride.is_none() && (motion.support == Support::Water || !motion.airborne);
        let speed = if is_afoot { motion.velocity.with_y(0.0).length() } else { 0.0 };
        let phase = self.phase + PI * speed * seconds / step_length(kind, speed);
        let has_stepped = (phase / PI).floor() > (self.phase / PI).floor();
        self.phase = phase % TAU;
        self.pace.smooth_nudge(&(speed / kind.speed.max(1.0)), PACE_RATE, seconds);
        self.landing.1 += seconds;

        let fall = -last.velocity.y;
        self.footfall = match (is_falling(&last), is_falling(&motion)) {
            (true, false) if fall > GENTLE && motion.support == Support::Water => {
                Some(Footfall::Plunge)
            }
            (true, false) if fall > GENTLE && !motion.airborne => {
                self.landing = ((fall * GIVE.0).min(GIVE.1), 0.0);
                Some(Footfall::Landing(fall))
            }
            (false, true) if !last.airborne && motion.velocity.y > GENTLE => Some(Footfall::Jump),
            _ => has_stepped.then_some(Footfall::Step),
        };
    }
}

fn walk((stage, seen, time): (Res<Stage>, Res<Seen>, Res<Time<Real>>), mut gait: ResMut<Gait>) {
    gait.advance(seen.player.motion, stage.player(), time.delta_secs());
}

#[cfg(test)]
mod tests {
    use ravelin_shared::content::Content;

    use super::*;

    /// Each motion lasts a hundredth of a second.
    fn footfalls(gait: &mut Gait, motions: impl IntoIterator<Item = Motion>) -> Vec<Footfall> {
        let content = Content::embedded().unwrap();
        let falls = motions.into_iter().filter_map(|motion| {
            gait.advance(motion, &content[content.player], 0.01);
            gait.footfall
        });
        falls.collect()
    }

    fn moving(x: f32, y: f32) -> Motion {
        Motion { velocity: glam::vec3(x, y, 0.0), airborne: y != 0.0, ..default() }
    }

    #[test]
    fn steps_quicken_with_speed_and_stop_in_the_air() {
        let steps =
            |motion| footfalls(&mut Gait { last: motion, ..default() }, [motion; 1000]).len();

        assert_eq!(
            [moving(0.0, 0.0), moving(4.5, 0.0), moving(7.0, 0.0), moving(7.0, -1.0)].map(steps),
            [0, 27, 33, 0]
        );
    }

    #[test]
    fn a_jump_ends_in_a_dip_that_passes() {
        let (mut gait, still) = (Gait::default(), moving(0.0, 0.0));
        let jump = [moving(0.0, 6.0), moving(0.0, -6.0)].into_iter().chain([still; 9]);

        assert_eq!(footfalls(&mut gait, jump), [Footfall::Jump, Footfall::Landing(6.0)]);
        assert!(gait.dip() > 0.09);
        footfalls(&mut gait, [still; 100]);
        assert!(gait.dip() < 1e-3);
    }
}
