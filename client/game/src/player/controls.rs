//! Reads the keyboard and the mouse.

use std::f32::consts::TAU;

use bevy::input::keyboard::KeyboardInput;
use bevy::input::mouse::AccumulatedMouseMotion;
use bevy::prelude::*;
use bevy::window::{CursorGrabMode, CursorOptions, WindowFocused};
use ravelin_client::Input;
use ravelin_shared::angle::{Pitch, Yaw};
use ravelin_shared::command::Buttons;

use crate::convert::ToRules;
use crate::link::{Begin, Intent, MatchApp, Seen, Stage, Step, Wanted};
use crate::settings::Settings;

/// In radians for each count of the mouse.
const SENSITIVITY: f32 = 0.0022;
/// In radians a second.
const TURN_SPEED: f32 = 2.0;
/// The most seconds of turning that a tap and a slow frame are worth, so that arrows can still aim.
const TAP_TURN: f32 = 0.04;
const FRAME_TURN: f32 = 0.25;
const MAX_PITCH: f32 = 1.55;

/// Each with its direction: rightwards and forwards, or for a turn leftwards and upwards.
const MOVES: [(KeyCode, Vec2); 4] = [
    (KeyCode::KeyW, Vec2::Y),
    (KeyCode::KeyS, Vec2::NEG_Y),
    (KeyCode::KeyA, Vec2::NEG_X),
    (KeyCode::KeyD, Vec2::X),
];
const TURNS: [(KeyCode, Vec2); 4] = [
    (KeyCode::ArrowLeft, Vec2::X),
    (KeyCode::ArrowRight, Vec2::NEG_X),
    (KeyCode::ArrowUp, Vec2::new(0.0, 0.5)),
    (KeyCode::ArrowDown, Vec2::new(0.0, -0.5)),
];
const BUTTONS: [(KeyCode, Buttons); 10] = [
    (KeyCode::KeyR, Buttons::RELOAD),
    (KeyCode::KeyE, Buttons::INTERACT),
    (KeyCode::KeyG, Buttons::PUT_DOWN),
    (KeyCode::KeyF, Buttons::FIRE),
    (KeyCode::Space, Buttons::JUMP),
    (KeyCode::ShiftLeft, Buttons::SPRINT),
    (KeyCode::ShiftRight, Buttons::SPRINT),
    (KeyCode::ControlLeft, Buttons::CROUCH),
    (KeyCode::ControlRight, Buttons::CROUCH),
    (KeyCode::KeyC, Buttons::CROUCH),
];
/// In the order of [`Buttons::ABILITIES`], each with what the HUD calls it.
pub const ABILITY_KEYS: [(KeyCode, &str); Buttons::ABILITIES.len()] =
    [(KeyCode::KeyZ, "Z"), (KeyCode::KeyX, "X"), (KeyCode::KeyV, "V"), (KeyCode::KeyB, "B")];

const DIGITS: [KeyCode; 9] = {
    use KeyCode::*;
    [Digit1, Digit2, Digit3, Digit4, Digit5, Digit6, Digit7, Digit8, Digit9]
};

pub(super) fn plugin(app: &mut App) {
    app.init_match_resource::<Look>()
        .add_systems(Begin, face_inwards)
        .add_systems(Update, (turn, grab_cursor, read_keys).chain().in_set(Step::Control));
}

/// Where the player looks, in radians.
#[derive(Resource, Default)]
pub struct Look {
    pub yaw: f32,
    pub pitch: f32,
}

impl Look {
    pub fn rotation(&self) -> Quat {
        Quat::from_euler(EulerRot::YXZ, self.yaw, self.pitch, 0.0)
    }
}

/// A player who starts near an edge would otherwise be looking at nothing, and in a match at the
/// wall of the keep.
fn face_inwards(stage: Res<Stage>, seen: Res<Seen>, mut look: ResMut<Look>) {
    let (low, high) = stage.level.geometry.bounds();
    let goal = seen.player.own.standing.map_or(low.midpoint(high), |standing| standing.marker);
    let inwards = goal - seen.player.position;
    if inwards.with_y(0.0).length() > low.distance(high) / 20.0 {
        look.yaw = Yaw::towards([inwards.x, inwards.z].into()).radians();
    }
}

fn turn(
    (keys, mut presses): (Res<ButtonInput<KeyCode>>, MessageReader<KeyboardInput>),
    (mouse, cursor): (Res<AccumulatedMouseMotion>, Single<&CursorOptions>),
    (time, settings): (Res<Time<Real>>, Res<Settings>),
    mut look: ResMut<Look>,
) {
    let mut turn =
        if cursor.visible { Vec2::ZERO } else { -mouse.delta * SENSITIVITY * settings.sensitivity };
    let presses = presses.read().filter(|it| it.state.is_pressed() && !it.repeat);
    // Those that went to the chat line are no longer among the keys.
    let presses: Vec<_> = presses.filter(|it| keys.just_pressed(it.key_code)).collect();
    for (key, direction) in TURNS {
        let seconds = match presses.iter().filter(|press| press.key_code == key).count() {
            0 if keys.pressed(key) => time.delta_secs().min(FRAME_TURN),
            taps => time.delta_secs().min(TAP_TURN) * taps as f32,
        };
        turn += direction * TURN_SPEED * seconds;
    }
    look.yaw = (look.yaw + turn.x).rem_euclid(TAU);
    look.pitch = (look.pitch + turn.y).clamp(-MAX_PITCH, MAX_PITCH);
}

fn grab_cursor(
    (mut keys, mut mouse): (ResMut<ButtonInput<KeyCode>>, ResMut<ButtonInput<MouseButton>>),
    mut focus: MessageReader<WindowFocused>,
    mut cursor: Single<&mut CursorOptions>,
) {
    let has_lost_focus = focus.read().last().is_some_and(|change| !change.focused);
    if has_lost_focus {
        // Their releases will go to another window.
        keys.release_all();
        mouse.reset_all();
    }
    if has_lost_focus || keys.just_pressed(KeyCode::Escape) {
        (cursor.grab_mode, cursor.visible) = (CursorGrabMode::None, true);
    } else if cursor.visible && mouse.just_pressed(MouseButton::Left) {
        (cursor.grab_mode, cursor.visible) = (CursorGrabMode::Locked, false);
    }
}

fn read_keys(
    (keys, mouse): (Res<ButtonInput<KeyCode>>, Res<ButtonInput<MouseButton>>),
    (stage, seen, look): (Res<Stage>, Res<Seen>, Res<Look>),
    mut wanted: ResMut<Wanted>,
) {
    let digit = DIGITS.iter().position(|key| keys.just_pressed(*key));
    let other_gun = seen.player.kit.guns().last().filter(|_| keys.just_pressed(KeyCode::KeyQ));
    let select = digit.and_then(|place| super::numbered(&stage.content).get(place).copied());
    let select = select.or(other_gun.map(|gun| gun.item));
    let read = |with_taps: bool| {
        let is_down = |key| keys.pressed(key) || (with_taps && keys.just_pressed(key));
        let is_firing = mouse.pressed(MouseButton::Left)
            || (with_taps && mouse.just_pressed(MouseButton::Left));
        let movement: Vec2 = MOVES.iter().filter(|it| is_down(it.0)).map(|it| it.1).sum();
        let abilities = ABILITY_KEYS.into_iter().map(|(key, _)| key).zip(Buttons::ABILITIES);
        let buttons =
            BUTTONS.into_iter().chain(abilities).map(|(key, button)| button.when(is_down(key)));
        Input {
            movement: movement.to_rules(),
            yaw: Yaw::from_radians(look.yaw),
            pitch: Pitch::from_radians(look.pitch),
            buttons: buttons.fold(Buttons::FIRE.when(is_firing), |all, button| all | button),
            select: select.filter(|_| with_taps),
        }
    };
    let (held, tapped) = (read(false), read(true));
    let has_taps =
        (held.movement, held.buttons) != (tapped.movement, tapped.buttons) || select.is_some();
    wanted.0 = Intent { held, tapped: has_taps.then_some(tapped) };
}
