//! What is drawn over the world. Sizes are for a window 720 high, and scale with it.

mod abilities;
mod banner;
mod canvas;
mod chart;
mod chat;
mod crosshair;
mod death;
mod edge;
mod fonts;
mod health_bars;
mod hint;
mod hurt;
pub mod icons;
mod kit;
mod map;
mod markers;
mod network;
mod notices;
mod objective;
mod pins;
mod plain;
mod results;
mod scores;
mod skyline;
mod swatches;
mod vignette;
mod vitals;
pub mod widgets;

use bevy::prelude::*;
pub use hint::{Lesson, Teacher};
pub use network::History;
pub use plain::plain;

use crate::link::{MatchApp, Step};
use crate::menus::Menu;
use crate::player::Actions;
use crate::settings::Action;

/// The room that the HUD and the menus are laid out in. A window of another shape has more.
const ROOM: Vec2 = Vec2::new(1200.0, 720.0);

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
    .add_plugins((
        chart::plugin,
        icons::plugin,
        map::plugin,
        network::plugin,
        results::plugin,
        vignette::plugin,
        widgets::plugin,
    ))
    .init_match_resource::<Panels>()
    .add_systems(Update, (fit_window, open_panels.in_set(Step::Control)));
}

/// Which of those that a key opens are open.
#[derive(Resource, Default)]
pub struct Panels {
    pub map: bool,
    pub network: bool,
    pub scores: bool,
    pub sketch: bool,
}

fn open_panels(
    (actions, menu): (Res<Actions>, Res<Menu>),
    mut panels: ResMut<Panels>,
    mut was_held: Local<bool>,
) {
    let flips = |action| actions.presses(action) % 2 == 1;
    panels.map = (panels.map ^ flips(Action::Map)) && !menu.is_open();
    panels.network ^= flips(Action::Network);
    panels.sketch ^= flips(Action::Sketch);
    // A tap within one slow frame shows them for that frame.
    let is_held = actions.is_held(Action::Scores) || actions.was_pressed(Action::Scores);
    if std::mem::replace(&mut *was_held, is_held) != is_held {
        panels.scores = is_held;
    }
}

fn fit_window(window: Single<&Window>, mut scale: ResMut<UiScale>) {
    let wanted = (window.size() / ROOM).min_element().max(0.2);
    if scale.0 != wanted {
        scale.0 = wanted;
    }
}
