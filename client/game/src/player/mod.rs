//! The first person: the controls, the eyes and the weapon in hand.

mod controls;
mod eye;
mod goggles;
mod gun;
mod ping;
mod ride;
mod slots;
mod typing;

use bevy::prelude::*;
pub use controls::{ABILITY_KEYS, Look};
pub use eye::Eye;
pub use ride::Heading;
pub use slots::numbered;
pub use typing::ChatLine;

pub(super) fn plugin(app: &mut App) {
    app.add_plugins((
        controls::plugin,
        eye::plugin,
        goggles::plugin,
        gun::plugin,
        ping::plugin,
        ride::plugin,
        typing::plugin,
    ));
}
