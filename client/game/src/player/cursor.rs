//! Takes the mouse during play, and gives it back for a menu or another window.

use bevy::prelude::*;
use bevy::window::{CursorGrabMode, CursorOptions, WindowFocused};

use super::Reading;
use crate::link::Reception;
use crate::menus::Menu;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Update, grab.after(Reading::Menu).before(Reading::Actions));
}

fn grab(
    (mut keys, mut mouse): (ResMut<ButtonInput<KeyCode>>, ResMut<ButtonInput<MouseButton>>),
    (menu, reception): (Res<Menu>, Option<Res<Reception>>),
    mut focus: MessageReader<WindowFocused>,
    (mut cursor, mut is_away): (Single<&mut CursorOptions>, Local<bool>),
) {
    if let Some(change) = focus.read().last() {
        *is_away = !change.focused;
        if *is_away {
            // Their releases will go to another window.
            keys.release_all();
            mouse.reset_all();
        }
    }
    *is_away &= !mouse.just_pressed(MouseButton::Left);
    let is_free = *is_away || menu.is_open() || reception.is_none();
    if cursor.visible != is_free {
        cursor.visible = is_free;
        cursor.grab_mode = if is_free { CursorGrabMode::None } else { CursorGrabMode::Locked };
    }
}
