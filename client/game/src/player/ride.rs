//! Turns the view with the vehicle that the player drives.

use std::f32::consts::{PI, TAU};

use bevy::prelude::*;

use super::Look;
use crate::link::{MatchApp, Seen, Step, in_match};

/// A vehicle turns once a tick, and frames may come faster. This evens it out.
const FOLLOW_RATE: f32 = 40.0;

pub(super) fn plugin(app: &mut App) {
    app.init_match_resource::<Heading>()
        .add_systems(Update, steer.after(Step::Exchange).before(Step::Place).run_if(in_match));
}

/// Of the vehicle that the player drives.
#[derive(Resource, Default)]
pub struct Heading {
    /// In radians. `None` on foot.
    pub yaw: Option<f32>,
    /// How it leans with the ground, which carries the driver's head along.
    pub lean: Quat,
}

fn steer(
    (seen, time): (Res<Seen>, Res<Time<Real>>),
    (mut heading, mut look): (ResMut<Heading>, ResMut<Look>),
) {
    heading.yaw = seen.player.motion.ride.map(|ride| {
        let wanted = ride.yaw.radians();
        let Some(last) = heading.yaw else {
            look.yaw = wanted;
            return wanted;
        };
        let behind = (wanted - last + PI).rem_euclid(TAU) - PI;
        let turn = behind * (1.0 - (-FOLLOW_RATE * time.delta_secs()).exp());
        look.yaw += turn;
        (last + turn).rem_euclid(TAU)
    });
}
