//! Makes the player's actions into a look and an input for the server.

use std::f32::consts::TAU;

use bevy::input::mouse::AccumulatedMouseMotion;
use bevy::prelude::*;
use bevy::window::CursorOptions;
use ravelin_client::Input;
use ravelin_shared::angle::{Pitch, Yaw};
use ravelin_shared::command::Buttons;

use super::Actions;
use super::slots::ChosenPowerUp;
use crate::convert::ToRules;
use crate::link::{Intent, MatchApp, Reception, Seen, Stage, Step, Wanted};
use crate::settings::{Action, Settings};

/// In radians for each count of the mouse.
const SENSITIVITY: f32 = 0.0022;
/// In radians a second: for keys, and for a stick at full lean.
const TURN_SPEED: f32 = 2.0;
const STICK_SPEED: Vec2 = Vec2::new(3.4, 2.2);
/// The most seconds of turning that a tap and a slow frame are worth, so that arrows can still aim.
const TAP_TURN: f32 = 0.04;
const FRAME_TURN: f32 = 0.25;
const MAX_PITCH: f32 = 1.55;

/// Each with its direction: rightwards and forwards, or for a turn leftwards and upwards.
const MOVES: [(Action, Vec2); 4] = [
    (Action::Forward, Vec2::Y),
    (Action::Back, Vec2::NEG_Y),
    (Action::Left, Vec2::NEG_X),
    (Action::Right, Vec2::X),
];
const TURNS: [(Action, Vec2); 4] = [
    (Action::TurnLeft, Vec2::X),
    (Action::TurnRight, Vec2::NEG_X),
    (Action::LookUp, Vec2::new(0.0, 0.5)),
    (Action::LookDown, Vec2::new(0.0, -0.5)),
];
const BUTTONS: [(Action, Buttons); 7] = [
    (Action::Reload, Buttons::RELOAD),
    (Action::Use, Buttons::INTERACT),
    (Action::Drop, Buttons::PUT_DOWN),
    (Action::Fire, Buttons::FIRE),
    (Action::Jump, Buttons::JUMP),
    (Action::Sprint, Buttons::SPRINT),
    (Action::Crouch, Buttons::CROUCH),
];

pub(super) fn plugin(app: &mut App) {
    let face = face_inwards.run_if(resource_added::<Reception>);
    app.init_match_resource::<Look>()
        .init_match_resource::<ChosenPowerUp>()
        .add_systems(Update, (face, turn, change_view, command).chain().in_set(Step::Control));
}

/// Where the player looks, in radians.
#[derive(Resource, Clone, Copy, Default)]
pub struct Look {
    pub yaw: f32,
    pub pitch: f32,
}

impl Look {
    pub fn rotation(&self) -> Quat {
        Quat::from_euler(EulerRot::YXZ, self.yaw, self.pitch, 0.0)
    }
}

/// Where the player stood and looked when the server changed its content or its level.
#[derive(Resource)]
pub struct Interrupted(pub glam::Vec3, pub Look);

/// A player who starts near an edge would otherwise be looking at nothing, and in a match at the
/// wall of the keep.
fn face_inwards(
    mut commands: Commands,
    (stage, seen, before): (Res<Stage>, Res<Seen>, Option<Res<Interrupted>>),
    mut look: ResMut<Look>,
) {
    commands.remove_resource::<Interrupted>();
    if let Some(before) = before.filter(|it| it.0.distance(seen.player.position) < 5.0) {
        *look = before.1;
        return;
    }
    let (low, high) = stage.level.geometry.bounds();
    let goal = seen.player.own.standing.map_or(low.midpoint(high), |standing| standing.marker);
    let inwards = goal - seen.player.position;
    if inwards.with_y(0.0).length() > low.distance(high) / 20.0 {
        look.yaw = Yaw::towards([inwards.x, inwards.z].into()).radians();
    }
}

fn turn(
    (mouse, cursor): (Res<AccumulatedMouseMotion>, Single<&CursorOptions>),
    (actions, time, settings): (Res<Actions>, Res<Time<Real>>, Res<Settings>),
    mut look: ResMut<Look>,
) {
    let seconds = time.delta_secs().min(FRAME_TURN);
    // Squared, so that a small lean aims finely.
    let lean = actions.look_stick * actions.look_stick.length() * Vec2::new(-1.0, 1.0);
    let mut turn = lean * STICK_SPEED * settings.stick_sensitivity * seconds;
    if !cursor.visible {
        turn -= mouse.delta * SENSITIVITY * settings.sensitivity;
    }
    if settings.invert_look {
        turn.y = -turn.y;
    }
    for (action, direction) in TURNS {
        let seconds = match actions.presses(action) {
            0 if actions.is_held(action) => seconds,
            taps => seconds.min(TAP_TURN) * taps as f32,
        };
        turn += direction * TURN_SPEED * seconds;
    }
    look.yaw = (look.yaw + turn.x).rem_euclid(TAU);
    look.pitch = (look.pitch + turn.y).clamp(-MAX_PITCH, MAX_PITCH);
}

fn change_view(actions: Res<Actions>, mut settings: ResMut<Settings>) {
    if actions.presses(Action::View) % 2 == 1 {
        settings.third_person ^= true;
    }
}

fn command(
    (stage, seen, look, actions): (Res<Stage>, Res<Seen>, Res<Look>, Res<Actions>),
    (mut wanted, mut chosen): (ResMut<Wanted>, ResMut<ChosenPowerUp>),
    mut is_running: Local<bool>,
) {
    // A thumb cannot keep a stick both pressed and leaning, so one press lasts until it rests.
    *is_running =
        (*is_running || actions.was_pressed(Action::Sprint)) && actions.walk_stick != Vec2::ZERO;
    let select = chosen.select(&actions, &seen.player.kit, &stage.content);
    let read = |with_taps: bool| {
        let is_down =
            |action| actions.is_held(action) || (with_taps && actions.was_pressed(action));
        let movement: Vec2 = MOVES.iter().filter(|it| is_down(it.0)).map(|it| it.1).sum();
        let abilities = (0..).map(Action::ability).zip(Buttons::ABILITIES);
        let buttons =
            BUTTONS.into_iter().chain(abilities).map(|(action, it)| it.when(is_down(action)));
        Input {
            movement: (movement + actions.walk_stick).clamp(Vec2::NEG_ONE, Vec2::ONE).to_rules(),
            yaw: Yaw::from_radians(look.yaw),
            pitch: Pitch::from_radians(look.pitch),
            buttons: buttons.fold(Buttons::SPRINT.when(*is_running), |all, button| all | button),
            select: select.filter(|_| with_taps),
        }
    };
    let (held, tapped) = (read(false), read(true));
    let has_taps =
        (held.movement, held.buttons) != (tapped.movement, tapped.buttons) || select.is_some();
    wanted.0 = Intent { held, tapped: has_taps.then_some(tapped) };
}
