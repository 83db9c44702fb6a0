//! The first person: the controls, the eyes and the gun in hand.

mod controls;
mod eye;
mod gun;

use bevy::prelude::*;
pub use controls::Look;
pub use eye::Eye;

pub(super) fn plugin(app: &mut App) {
    app.add_plugins((controls::plugin, eye::plugin, gun::plugin));
}
