//! The first person: the controls, the eyes and the weapon in hand.

mod controls;
mod eye;
mod goggles;
mod gun;
mod ride;
mod slots;

use bevy::prelude::*;
pub use controls::Look;
pub use eye::Eye;
pub use ride::Heading;
pub use slots::numbered;

pub(super) fn plugin(app: &mut App) {
    app.add_plugins((controls::plugin, eye::plugin, goggles::plugin, gun::plugin, ride::plugin));
}
