//! What is drawn over the world. Sizes are for a window 720 high, and scale with it.

mod crosshair;
mod death;
mod health_bars;
mod hint;
mod hurt;
mod kit;
mod notices;
mod vitals;
pub mod widgets;

use bevy::prelude::*;
pub use hint::CONTROLS;

pub(super) fn plugin(app: &mut App) {
    app.add_plugins((
        crosshair::plugin,
        death::plugin,
        health_bars::plugin,
        hint::plugin,
        hurt::plugin,
        kit::plugin,
        notices::plugin,
        vitals::plugin,
    ))
    .add_systems(Update, fit_window);
}

fn fit_window(window: Single<&Window>, mut scale: ResMut<UiScale>) {
    let wanted = (window.height() / 720.0).min(window.width() / 960.0).max(0.5);
    if scale.0 != wanted {
        scale.0 = wanted;
    }
}
