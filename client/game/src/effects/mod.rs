//! What answers a shot, a blow, a blast or an ability. All of it is drawn as one mesh.
//!
//! [`watch`] and [`shots`] turn each frame's world into messages, which the sounds and the HUD
//! read too. The rest answer them with [`motes`], or paint straight onto the [`Canvas`].

mod abilities;
mod blasts;
mod canvas;
mod confirm;
mod glare;
mod impacts;
mod missiles;
mod motes;
mod shadows;
mod shots;
mod watch;

use bevy::prelude::*;
pub use canvas::{Canvas, Shape, Tint};
pub use confirm::Confirmed;
pub use impacts::muzzle_flash;
pub use shots::{Impact, Shot, Surface, reach_of_shot};
pub use watch::{Change, Happening, step_length};

use crate::link::Step;
use crate::loading::Phase;

/// A slower frame than this, in seconds, counts as this long, so that it still shows each effect.
pub const LONGEST_FRAME: f32 = 0.06;

pub(super) fn plugin(app: &mut App) {
    let beats = (Beat::Notice, Beat::Judge, Beat::Answer, Beat::Paint);
    app.configure_sets(Update, beats.chain().after(Step::Show).run_if(in_state(Phase::Playing)))
        .add_plugins((canvas::plugin, confirm::plugin, glare::plugin, motes::plugin))
        .add_plugins((shadows::plugin, shots::plugin, watch::plugin))
        .add_plugins((abilities::plugin, blasts::plugin, impacts::plugin, missiles::plugin));
}

/// They follow `Step::Show`, in order, so that what happens in a frame is answered in that frame.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub enum Beat {
    Notice,
    Judge,
    Answer,
    Paint,
}

fn between(low: f32, high: f32) -> f32 {
    low.lerp(high, fastrand::f32())
}

/// A random direction.
fn anywhere() -> Vec3 {
    let (height, bearing) = (between(-1.0, 1.0), between(0.0, std::f32::consts::TAU));
    (Vec2::from_angle(bearing) * (1.0 - height * height).sqrt()).extend(height).xzy()
}
