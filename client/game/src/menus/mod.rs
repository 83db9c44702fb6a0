//! The title screen and every other menu, and the way from them into a match and back.
//!
//! A screen is a function to a `Page` of plain data. `state` moves about on pages, `input` feeds it
//! and `draw` shows it, so every screen works alike by keyboard, mouse and gamepad.

mod backdrop;
mod cells;
mod draw;
mod flow;
mod form;
mod input;
mod options;
mod page;
mod screens;
mod state;
#[cfg(test)]
mod tests;

pub use backdrop::{Backdrop, armed, before_end, parade};
use bevy::prelude::*;
pub use options::Tab;
pub use state::{Menu, Screen};

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Menu>().add_plugins((
        backdrop::plugin,
        draw::plugin,
        flow::plugin,
        input::plugin,
    ));
}

/// Errors are worded to follow "error: ".
pub fn sentence(error: &anyhow::Error) -> String {
    let words = format!("{error:#}");
    let mut letters = words.trim_end_matches('.').chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).chain(['.']).collect()
}
