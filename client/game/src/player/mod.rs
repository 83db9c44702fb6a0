//! The first person: the controls, the eyes and the weapon in hand.

mod actions;
mod boom;
mod controls;
mod cursor;
mod eye;
mod finale;
mod gait;
mod goggles;
mod gun;
mod handling;
mod keycaps;
mod ping;
mod poses;
mod ride;
mod slots;
mod typing;
mod wounds;

pub use actions::Actions;
use bevy::prelude::*;
pub use controls::{Interrupted, Look};
pub use eye::Eye;
pub use finale::fallen;
pub use gait::{Footfall, Gait};
pub use keycaps::{Keycaps, Legend};
pub use poses::RELOAD_BEATS;
pub use ride::Heading;
pub use slots::{ChosenPowerUp, numbered};
pub use typing::ChatLine;

use crate::link::Step;

/// Who gets the keys and buttons, in order. Each may keep some from the rest.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub enum Reading {
    Chat,
    Menu,
    Actions,
}

pub(super) fn plugin(app: &mut App) {
    app.add_plugins((hands, eye::plugin, goggles::plugin, gun::plugin, ping::plugin, ride::plugin));
}

/// The controls alone, which need no renderer.
pub fn hands(app: &mut App) {
    let order = (Reading::Chat, Reading::Menu, Reading::Actions);
    app.configure_sets(Update, order.chain().before(Step::Control)).add_plugins((
        actions::plugin,
        controls::plugin,
        cursor::plugin,
        keycaps::plugin,
        typing::plugin,
    ));
}
