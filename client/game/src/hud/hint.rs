//! Lists the controls while the cursor is free, and for a moment after it is taken.

use bevy::prelude::*;
use bevy::window::CursorOptions;

use super::widgets::{label, panel, shown};
use crate::link::Begin;
use crate::palette;

pub const CONTROLS: &str = "\
Click to look, Esc to let go. Arrows turn too.
WASD move  Space jump  Shift sprint  C crouch
Left mouse or F fire  R reload  E use  G drop
Numbers: items  Q other gun  Z X V B abilities
Enter chat  Middle mouse or P ping  Tab scores
F3 in solo play: what the AI is up to";

/// In seconds.
const LINGER: f32 = 6.0;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Begin, draw).add_systems(Update, show);
}

#[derive(Component, Default)]
struct Hint {
    seconds_grabbed: f32,
}

fn draw(mut commands: Commands) {
    commands.spawn((
        Hint::default(),
        Node { left: px(20), top: px(20), ..panel() },
        BackgroundColor(palette::PANEL),
        children![label(CONTROLS, 13.0)],
    ));
}

fn show(
    (cursor, time): (Single<&CursorOptions>, Res<Time<Real>>),
    hint: Single<(&mut Hint, &mut Visibility)>,
) {
    let (mut hint, mut visibility) = hint.into_inner();
    if !cursor.visible {
        hint.seconds_grabbed += time.delta_secs();
    }
    visibility.set_if_neq(shown(cursor.visible || hint.seconds_grabbed < LINGER));
}
