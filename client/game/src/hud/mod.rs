//! What is drawn over the world. Sizes are for a window 720 high, and scale with it.

mod abilities;
mod banner;
mod chat;
mod crosshair;
mod death;
mod edge;
mod fonts;
mod health_bars;
mod hint;
mod hurt;
mod kit;
mod markers;
mod notices;
mod objective;
mod scores;
mod vitals;
pub mod widgets;

use bevy::prelude::*;
pub use hint::CONTROLS;

pub(super) fn plugin(app: &mut App) {
    app.add_plugins((
        abilities::plugin,
        banner::plugin,
        chat::plugin,
        crosshair::plugin,
        death::plugin,
        fonts::plugin,
        health_bars::plugin,
        hint::plugin,
        hurt::plugin,
        kit::plugin,
        markers::plugin,
        notices::plugin,
        objective::plugin,
        scores::plugin,
        vitals::plugin,
    ))
    .add_systems(Update, fit_window);
}

fn fit_window(window: Single<&Window>, mut scale: ResMut<UiScale>) {
    let wanted = (window.height() / 720.0).min(window.width() / 1160.0).max(0.5);
    if scale.0 != wanted {
        scale.0 = wanted;
    }
}
