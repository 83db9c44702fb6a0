//! What the screen calls each key and button.

use bevy::ecs::system::SystemParam;
use bevy::input::keyboard::{Key, KeyboardInput};
use bevy::platform::collections::HashMap;
use bevy::prelude::*;

use super::Reading;
use crate::settings::{Action, Binding, Place, Settings};

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Keycaps>().add_systems(Update, watch.before(Reading::Chat));
}

#[derive(Resource, Default)]
pub struct Keycaps {
    /// Whether a gamepad was used more lately than the keyboard and the mouse.
    pub is_pad: bool,
    /// A key is bound by its place. Its letter depends on the layout, and shows once it is struck.
    letters: HashMap<KeyCode, char>,
}

#[derive(SystemParam)]
pub struct Legend<'w> {
    pub keycaps: Res<'w, Keycaps>,
    pub settings: Res<'w, Settings>,
}

impl Legend<'_> {
    /// On the device in hand. `None` if nothing there does it.
    pub fn bound(&self, action: Action) -> Option<String> {
        let stick = match action {
            Action::Forward | Action::Back | Action::Left | Action::Right => Some("Left stick"),
            _ => None,
        };
        let place = if self.keycaps.is_pad { Place::Pad } else { Place::First };
        let name = self.settings.controls.at(action, place).map(|it| self.keycaps.name(it));
        name.or(stick.filter(|_| self.keycaps.is_pad).map(str::to_owned))
    }

    pub fn of(&self, action: Action) -> String {
        self.bound(action).unwrap_or_else(|| "No key".into())
    }

    pub fn of_all(&self, actions: &[Action]) -> String {
        let mut names: Vec<String> = actions.iter().map(|action| self.of(*action)).collect();
        names.dedup();
        names.join(" ")
    }

    /// The key that opens the menu is not for binding.
    pub fn menu(&self) -> &'static str {
        if self.keycaps.is_pad { "Start" } else { "Esc" }
    }
}

impl Keycaps {
    pub fn name(&self, binding: Binding) -> String {
        let name = match binding {
            Binding::Key(key) => {
                return self.letters.get(&key).map_or_else(|| key_name(key), char::to_string);
            }
            Binding::Mouse(MouseButton::Left) => "Left mouse",
            Binding::Mouse(MouseButton::Right) => "Right mouse",
            Binding::Mouse(MouseButton::Middle) => "Middle mouse",
            Binding::Mouse(MouseButton::Back) => "Mouse 4",
            Binding::Mouse(MouseButton::Forward) => "Mouse 5",
            Binding::Mouse(MouseButton::Other(number)) => return format!("Mouse {number}"),
            Binding::WheelUp => "Wheel up",
            Binding::WheelDown => "Wheel down",
            Binding::Pad(button) => match button {
                GamepadButton::South => "A",
                GamepadButton::East => "B",
                GamepadButton::West => "X",
                GamepadButton::North => "Y",
                GamepadButton::LeftTrigger => "LB",
                GamepadButton::RightTrigger => "RB",
                GamepadButton::LeftTrigger2 => "LT",
                GamepadButton::RightTrigger2 => "RT",
                GamepadButton::LeftThumb => "L3",
                GamepadButton::RightThumb => "R3",
                GamepadButton::DPadUp => "Up",
                GamepadButton::DPadDown => "Down",
                GamepadButton::DPadLeft => "Left",
                GamepadButton::DPadRight => "Right",
                other => return format!("{other:?}"),
            },
        };
        name.into()
    }
}

fn key_name(key: KeyCode) -> String {
    let name = match key {
        KeyCode::ShiftLeft => "Shift",
        KeyCode::ControlLeft => "Ctrl",
        KeyCode::AltLeft => "Alt",
        KeyCode::AltRight => "Right Alt",
        KeyCode::Unidentified(_) => "Unnamed key",
        _ => &format!("{key:?}"),
    };
    let bare = ["Key", "Digit", "Arrow"].iter().find_map(|prefix| name.strip_prefix(prefix));
    bare.unwrap_or(name).replace("Numpad", "Num ")
}

fn watch(
    (mut strokes, mouse): (MessageReader<KeyboardInput>, Res<ButtonInput<MouseButton>>),
    pads: Query<&Gamepad>,
    mut keycaps: ResMut<Keycaps>,
) {
    let is_used = |pad: &Gamepad| {
        let lean = pad.left_stick().length().max(pad.right_stick().length());
        lean > 0.5 || pad.get_just_pressed().next().is_some()
    };
    keycaps.is_pad |= pads.iter().any(is_used);
    keycaps.is_pad &= mouse.get_just_pressed().len() == 0;
    for stroke in strokes.read() {
        keycaps.is_pad = false;
        if let Key::Character(text) = &stroke.logical_key
            && let Some(letter) = text.chars().next().filter(char::is_ascii_alphabetic)
        {
            keycaps.letters.insert(stroke.key_code, letter.to_ascii_uppercase());
        }
    }
}
