//! The menus and the controls together, worked by made-up events with no window.

use bevy::input::gamepad::{
    GamepadConnection, GamepadConnectionEvent, RawGamepadAxisChangedEvent,
    RawGamepadButtonChangedEvent, RawGamepadEvent,
};
use bevy::input::keyboard::{Key, KeyboardInput};
use bevy::input::{ButtonState, InputPlugin};
use bevy::prelude::*;
use bevy::state::app::StatesPlugin;
use bevy::time::{TimePlugin, TimeUpdateStrategy};
use bevy::window::WindowEvent;
use ravelin_client::Input;
use ravelin_shared::command::Buttons;
use ravelin_shared::content::Content;
use ravelin_shared::level::Level;
use ravelin_shared::time::TICK;

use super::options::Group;
use super::state::Order;
use super::{Menu, Screen, input};
use crate::failure::Failure;
use crate::link::{self, Seen, Stage, Venue, Wanted};
use crate::loading::Phase;
use crate::player::{self, Look};
use crate::quality::Quality;
use crate::settings::{Action, Binding, Place, Settings};

use GamepadButton::{DPadDown, DPadRight, DPadUp, East, RightTrigger, South, Start};

struct Desk {
    app: App,
    pad: Entity,
}

impl Desk {
    /// In a match on flat ground, with these screens open.
    fn with(screens: impl IntoIterator<Item = Screen>) -> Desk {
        let (mut app, settings) = (App::new(), Settings::default());
        let mut menu = Menu::new("unused".into(), &settings);
        menu.reset(screens);
        app.add_plugins((TimePlugin, StatesPlugin, InputPlugin, WindowPlugin::default()))
            .add_plugins((link::plugin, player::hands, input::plugin))
            .init_state::<Phase>()
            .init_resource::<Failure>()
            .insert_resource(TimeUpdateStrategy::ManualDuration(TICK))
            .insert_resource(settings)
            .insert_resource(menu);
        let content = Content::embedded().unwrap();
        let level = Level::from_content(&content, "flat").unwrap().into();
        let stage = Stage { content: content.into(), level };
        link::begin(app.world_mut(), stage.clone(), Seen::stand_in(&stage, default()));

        let pad = app.world_mut().spawn_empty().id();
        let plugged =
            GamepadConnection::Connected { name: "pad".into(), vendor_id: None, product_id: None };
        app.world_mut().write_message(GamepadConnectionEvent::new(pad, plugged));
        app.update();
        Desk { app, pad }
    }

    fn hold(&mut self, button: GamepadButton, value: f32) {
        let change = RawGamepadButtonChangedEvent::new(self.pad, button, value);
        self.app.world_mut().write_message(RawGamepadEvent::Button(change));
        self.app.update();
    }

    fn tap(&mut self, buttons: &[GamepadButton]) {
        buttons
            .iter()
            .for_each(|it| [1.0, 0.0].into_iter().for_each(|value| self.hold(*it, value)));
    }

    fn lean(&mut self, axis: GamepadAxis, value: f32, frames: u32) {
        let change = RawGamepadAxisChangedEvent::new(self.pad, axis, value);
        self.app.world_mut().write_message(RawGamepadEvent::Axis(change));
        (0..frames).for_each(|_| self.app.update());
    }

    /// All within one frame, and each let go again.
    fn strike(&mut self, keys: &[(KeyCode, Key)]) {
        for (key_code, key) in keys.iter().cloned() {
            for state in [ButtonState::Pressed, ButtonState::Released] {
                let text = if let Key::Character(text) = &key { Some(text.clone()) } else { None };
                let (logical_key, window) = (key.clone(), Entity::PLACEHOLDER);
                let stroke =
                    KeyboardInput { key_code, logical_key, state, text, repeat: false, window };
                self.app.world_mut().write_message(stroke.clone());
                self.app.world_mut().write_message(WindowEvent::KeyboardInput(stroke));
            }
        }
        self.app.update();
    }

    fn get<R: Resource>(&self) -> &R {
        self.app.world().resource()
    }

    /// As the session would get it.
    fn input(&self) -> Input {
        let intent = self.get::<Wanted>().0;
        intent.tapped.unwrap_or(intent.held)
    }

    fn ordered_address(&self) -> Option<String> {
        let Some(Order::Launch(Venue::Server(it))) = &self.get::<Menu>().order else { return None };
        Some(it.address.to_string())
    }
}

const ENTER: (KeyCode, Key) = (KeyCode::Enter, Key::Enter);
const ESCAPE: (KeyCode, Key) = (KeyCode::Escape, Key::Escape);
const DOWN: (KeyCode, Key) = (KeyCode::ArrowDown, Key::ArrowDown);
const PAGE_UP: (KeyCode, Key) = (KeyCode::PageUp, Key::PageUp);

fn letters(key: KeyCode, text: &str) -> (KeyCode, Key) {
    (key, Key::Character(text.into()))
}

#[test]
fn a_gamepad_walks_looks_sprints_and_fires() {
    let mut desk = Desk::with([]);
    desk.lean(GamepadAxis::LeftStickY, 1.0, 1);
    desk.lean(GamepadAxis::RightStickX, 1.0, 10);
    desk.tap(&[GamepadButton::LeftThumb]);
    desk.hold(GamepadButton::RightTrigger2, 1.0);

    assert_eq!(desk.input().movement, glam::Vec2::Y);
    assert_eq!(desk.input().buttons, Buttons::FIRE | Buttons::SPRINT);
    assert!(desk.input().yaw.forward().x > 0.3, "it turns to the right");

    desk.lean(GamepadAxis::LeftStickY, 0.1, 1);
    assert_eq!((desk.input().movement, desk.input().buttons), (default(), Buttons::FIRE));
}

#[test]
fn inverting_turns_the_stick_upside_down() {
    for (is_inverted, sign) in [(false, 1.0), (true, -1.0)] {
        let mut desk = Desk::with([]);
        desk.app.world_mut().resource_mut::<Settings>().invert_look = is_inverted;
        desk.lean(GamepadAxis::RightStickY, 1.0, 10);

        assert!(desk.get::<Look>().pitch * sign > 0.2);
    }
}

#[test]
fn a_gamepad_takes_the_next_weapon() {
    let mut desk = Desk::with([]);
    desk.hold(GamepadButton::North, 1.0);
    let (kit, next) = (desk.get::<Seen>().player.kit, desk.input().select.unwrap());

    assert!(
        Some(next) != kit.selected() && kit.amount(next, &desk.get::<Stage>().content).is_some()
    );
}

#[test]
fn the_button_that_resumes_does_not_jump() {
    let mut desk = Desk::with([]);
    desk.tap(&[Start]);
    desk.lean(GamepadAxis::LeftStickX, 0.5, 1);
    assert_eq!(desk.get::<Menu>().screen(), Some(&Screen::Pause));
    assert_eq!(desk.input().movement, glam::Vec2::ZERO);

    desk.hold(South, 1.0);
    assert_eq!((desk.get::<Menu>().screen(), desk.input().buttons), (None, Buttons::NONE));
    desk.app.update();
    assert_eq!(desk.input().buttons, Buttons::NONE);
}

#[test]
fn a_gamepad_changes_a_setting_and_comes_back() {
    let mut desk = Desk::with([Screen::Title]);
    desk.tap(&[DPadDown, DPadDown, South, RightTrigger, DPadRight, East]);

    assert_eq!(desk.get::<Settings>().quality, Quality::High);
    assert_eq!(desk.get::<Menu>().screen(), Some(&Screen::Title));
}

#[test]
fn a_held_stick_moves_once_and_then_repeats() {
    let mut desk = Desk::with([Screen::Title]);
    desk.lean(GamepadAxis::LeftStickY, -1.0, 20);
    assert_eq!(desk.get::<Menu>().focus(), (1, 0));

    desk.lean(GamepadAxis::LeftStickY, -1.0, 8);
    assert_eq!(desk.get::<Menu>().focus(), (2, 0));
}

#[test]
fn a_gamepad_types_an_address_and_joins() {
    let mut desk = Desk::with([Screen::Title]);
    desk.tap(&[DPadDown, South, South]);
    desk.tap(&[DPadDown, South, DPadRight, South, South, GamepadButton::West, East]);
    desk.tap(&[DPadUp, South]);

    assert_eq!(desk.ordered_address().as_deref(), Some("ab:27500"));
}

#[test]
fn a_whole_form_can_be_typed_within_one_slow_frame() {
    let mut desk = Desk::with([Screen::Title]);
    let (address, name) = (letters(KeyCode::KeyH, "here:9"), letters(KeyCode::KeyA, " \u{202e}語"));
    desk.strike(&[DOWN, ENTER, address, (KeyCode::Tab, Key::Tab), name, ENTER]);

    assert_eq!(desk.ordered_address().as_deref(), Some("here:9"));
    assert_eq!(desk.get::<Settings>().name, "語", "what is typed replaces the selected name");
}

#[test]
fn a_bad_address_is_explained_and_not_tried() {
    let mut desk = Desk::with([Screen::Title, Screen::Join]);
    desk.strike(&[letters(KeyCode::KeyH, "two words"), DOWN, ENTER]);
    let menu = desk.get::<Menu>();

    assert_eq!((&menu.order, menu.focus()), (&None, (0, 0)));
    assert!(menu.remark.as_ref().unwrap().contains("HOST:PORT"));
}

#[test]
fn a_rebound_key_works_and_the_old_one_does_not() {
    let mut desk = Desk::with([]);
    desk.strike(&[ESCAPE, DOWN, ENTER, PAGE_UP, DOWN, ENTER, letters(KeyCode::KeyI, "i")]);
    desk.strike(&[ESCAPE, ESCAPE]);
    assert!(!desk.get::<Menu>().is_open());

    desk.strike(&[letters(KeyCode::KeyI, "i")]);
    assert_eq!(desk.input().movement, glam::Vec2::Y);
    desk.strike(&[letters(KeyCode::KeyW, "w")]);
    assert_eq!(desk.input().movement, glam::Vec2::ZERO);
}

#[test]
fn a_gamepad_rebinds_its_own_buttons() {
    let mut desk = Desk::with([Screen::Settings]);
    desk.tap(&[GamepadButton::LeftTrigger, DPadDown, GamepadButton::DPadLeft, South, East]);
    let controls = &desk.get::<Settings>().controls;

    assert_eq!(controls.at(Action::Forward, Place::Pad), Some(Binding::Pad(East)));
    assert_eq!(desk.get::<Menu>().screen(), Some(&Screen::Settings));
}

#[test]
fn escape_closes_the_chat_line_before_it_pauses() {
    let mut desk = Desk::with([]);
    desk.strike(&[ENTER]);
    desk.strike(&[ESCAPE]);
    assert!(!desk.get::<Menu>().is_open());

    desk.strike(&[ESCAPE]);
    assert!(desk.get::<Menu>().is_open());
}

#[test]
fn every_action_can_be_rebound() {
    let mut controls = Settings::default().controls;
    for action in Group::ALL.into_iter().flat_map(Group::actions) {
        for place in [Place::Pad, Place::Second, Place::First] {
            controls.bind(action, place, None);
        }
    }
    let left = ron::to_string(&controls).unwrap();

    assert!(!["Key", "Mouse", "Wheel", "Pad"].iter().any(|kind| left.contains(kind)), "{left}");
}

#[test]
fn nothing_of_a_match_is_left_for_the_next() {
    let mut desk = Desk::with([]);
    desk.lean(GamepadAxis::RightStickY, 1.0, 10);
    let world = desk.app.world_mut();
    let (prop, lasting) = (
        world.spawn(Transform::default()).id(),
        world.spawn((Node::default(), link::Lasting)).id(),
    );
    let stage = world.resource::<Stage>().clone();
    link::begin(world, stage.clone(), Seen::stand_in(&stage, default()));

    assert!(world.get_entity(prop).is_err() && world.get_entity(lasting).is_ok());
    assert_eq!(world.resource::<Look>().pitch, 0.0);
}
