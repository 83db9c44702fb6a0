//! The level, and the sky that lights it.

mod doors;
mod ground;
mod lighting;
mod pools;
mod sky;

use bevy::prelude::*;
pub use lighting::{Lighting, Lights};

pub(super) fn plugin(app: &mut App) {
    app.add_plugins((doors::plugin, ground::plugin, lighting::plugin, pools::plugin, sky::plugin));
}
