//! The level, and the sky that lights it.

mod ground;
mod sky;

use bevy::prelude::*;

pub(super) fn plugin(app: &mut App) {
    app.add_plugins((ground::plugin, sky::plugin));
}
