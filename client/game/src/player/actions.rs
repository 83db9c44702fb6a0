//! Turns keys, the mouse and gamepads into the actions that they are bound to.

use bevy::input::keyboard::KeyboardInput;
use bevy::input::mouse::AccumulatedMouseScroll;
use bevy::prelude::*;

use super::Reading;
use crate::settings::{Action, Binding, Settings};

/// A stick that leans less than this is at rest.
const DEAD_ZONE: f32 = 0.15;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Actions>().add_systems(Update, gather.in_set(Reading::Actions));
}

/// What the player does in this frame.
#[derive(Resource, Default)]
pub struct Actions {
    held: Vec<Action>,
    /// Once for each press, since a slow frame may hold several.
    presses: Vec<Action>,
    /// Each is rightwards and forwards, and at most 1 long.
    pub walk_stick: Vec2,
    pub look_stick: Vec2,
    /// Set while something else has the controls, and cleared each frame.
    pub is_muted: bool,
}

impl Actions {
    pub fn is_held(&self, action: Action) -> bool {
        self.held.contains(&action)
    }

    pub fn presses(&self, action: Action) -> usize {
        self.presses.iter().filter(|it| **it == action).count()
    }

    pub fn was_pressed(&self, action: Action) -> bool {
        self.presses.contains(&action)
    }
}

fn gather(
    (keys, mut strokes): (Res<ButtonInput<KeyCode>>, MessageReader<KeyboardInput>),
    (mouse, wheel): (Res<ButtonInput<MouseButton>>, Res<AccumulatedMouseScroll>),
    (pads, settings): (Query<&Gamepad>, Res<Settings>),
    mut actions: ResMut<Actions>,
) {
    let strokes = strokes.read().filter(|it| it.state.is_pressed() && !it.repeat);
    // Those that went to the chat line are no longer among the keys.
    let struck = strokes.map(|it| it.key_code).filter(|key| keys.just_pressed(*key));
    let turned =
        [(wheel.delta.y > 0.0, Binding::WheelUp), (wheel.delta.y < 0.0, Binding::WheelDown)];
    let presses = (struck.map(Binding::key))
        .chain(mouse.get_just_pressed().copied().map(Binding::Mouse))
        .chain(turned.into_iter().filter_map(|(is_turned, way)| is_turned.then_some(way)))
        .chain(pads.iter().flat_map(Gamepad::get_just_pressed).copied().map(Binding::Pad));
    let held = (keys.get_pressed().copied().map(Binding::key))
        .chain(mouse.get_pressed().copied().map(Binding::Mouse))
        .chain(pads.iter().flat_map(Gamepad::get_pressed).copied().map(Binding::Pad));
    let stick = |read: fn(&Gamepad) -> Vec2| {
        pads.iter().map(read).map(past_dead_zone).sum::<Vec2>().clamp_length_max(1.0)
    };
    let gathered = Actions {
        held: held.flat_map(|it| settings.controls.actions_of(it)).collect(),
        presses: presses.flat_map(|it| settings.controls.actions_of(it)).collect(),
        walk_stick: stick(Gamepad::left_stick),
        look_stick: stick(Gamepad::right_stick),
        is_muted: false,
    };
    *actions = if actions.is_muted { Actions::default() } else { gathered };
}

fn past_dead_zone(stick: Vec2) -> Vec2 {
    stick.normalize_or_zero() * ((stick.length() - DEAD_ZONE) / (1.0 - DEAD_ZONE)).clamp(0.0, 1.0)
}
