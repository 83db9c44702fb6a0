//! Works the menu from the keyboard, the mouse and gamepads. A slow frame may hold many events, so
//! they are taken one by one, in the order that they came.

use bevy::input::gamepad::GamepadButtonStateChangedEvent;
use bevy::input::keyboard::{Key, KeyboardInput};
use bevy::prelude::*;
use bevy::window::WindowEvent;

use super::draw::{Rail, Target};
use super::options::Turn;
use super::page::Face;
use super::state::{Menu, Nudge, Screen};
use crate::entry::{Edit, Typist, clipboard};
use crate::link::Reception;
use crate::player::{Actions, Keycaps, Reading};
use crate::settings::{Binding, Place, Settings};

/// A held stick or arrow moves again after the first of these seconds, and then after each second.
const REPEAT: (f32, f32) = (0.4, 0.09);
const LEAN: f32 = 0.6;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Update, listen.in_set(Reading::Menu));
}

#[derive(Default)]
struct Hands {
    /// In the window's own pixels.
    pointer: Vec2,
    /// The slider that the mouse holds.
    dragged: Option<Rect>,
    typist: Typist,
    /// Where a gamepad has been pushing, and the seconds until that counts again.
    push: (IVec2, f32),
}

type Areas<'w, 's, T> =
    Query<'w, 's, (&'static T, &'static ComputedNode, &'static UiGlobalTransform)>;

fn listen(
    (mut events, mut buttons): (
        MessageReader<WindowEvent>,
        MessageReader<GamepadButtonStateChangedEvent>,
    ),
    (mut keys, mut mouse): (ResMut<ButtonInput<KeyCode>>, ResMut<ButtonInput<MouseButton>>),
    (mut pads, window): (Query<&mut Gamepad>, Single<&Window>),
    (targets, rails): (Areas<Target>, Areas<Rail>),
    (mut menu, mut chosen, mut actions): (ResMut<Menu>, ResMut<Settings>, ResMut<Actions>),
    (keycaps, time, reception): (Res<Keycaps>, Res<Time<Real>>, Option<Res<Reception>>),
    mut hands: Local<Hands>,
) {
    // Others follow changes to the settings, so those are touched only if they do change.
    let mut settings = None;
    let mut hear = |menu: &mut Menu, nudge| {
        menu.hear(nudge, settings.get_or_insert_with(|| chosen.clone()), &keycaps);
    };
    let mut has_been_open = menu.is_open();
    for event in events.read() {
        if let WindowEvent::KeyboardInput(stroke) = event {
            hands.typist.note(stroke);
        }
        let nudges = match event {
            WindowEvent::KeyboardInput(stroke) if !menu.is_open() => {
                // If it closed the chat line, it is no longer among the keys.
                let is_escape = stroke.key_code == KeyCode::Escape && stroke.state.is_pressed();
                if is_escape && keys.clear_just_pressed(KeyCode::Escape) && !stroke.repeat {
                    menu.push(Screen::Pause);
                }
                vec![]
            }
            WindowEvent::WindowFocused(focus) if !focus.focused => {
                (hands.dragged, hands.typist) = default();
                if !menu.is_open() && reception.is_some() {
                    menu.push(Screen::Pause);
                }
                vec![]
            }
            WindowEvent::KeyboardInput(stroke) => Vec::from_iter(hands.strike(stroke, &menu)),
            WindowEvent::Ime(Ime::Commit { value, .. }) => {
                vec![Nudge::Edit(Edit::Insert(value.clone()))]
            }
            WindowEvent::CursorMoved(moved) => {
                hands.pointer = moved.position * window.scale_factor();
                // A mouse that is brushed must not take the focus from someone who is typing.
                let over = hands.over(&targets).filter(|_| menu.field().is_none());
                Vec::from_iter(hands.drag().or(over.map(|(target, _)| Nudge::Point(target.0))))
            }
            WindowEvent::MouseButtonInput(click) if !click.state.is_pressed() => {
                hands.dragged = None;
                vec![]
            }
            WindowEvent::MouseButtonInput(_) if awaits_pad(&menu) => vec![Nudge::Back],
            WindowEvent::MouseButtonInput(click) if menu.awaited.is_some() => {
                vec![Nudge::Press(Binding::Mouse(click.button))]
            }
            WindowEvent::MouseButtonInput(click) => hands.click(click.button, &targets, &rails),
            WindowEvent::MouseWheel(wheel) if wheel.y != 0.0 => {
                vec![Nudge::Press(if wheel.y > 0.0 {
                    Binding::WheelUp
                } else {
                    Binding::WheelDown
                })]
            }
            _ => vec![],
        };
        has_been_open |= menu.is_open();
        nudges.into_iter().for_each(|nudge| hear(&mut menu, nudge));
    }
    let push = pads.iter().map(push_of).find(|push| *push != IVec2::ZERO).unwrap_or_default();
    let mut is_push_spent = false;
    for press in buttons.read().filter(|it| it.state.is_pressed()) {
        if !menu.is_open() && press.button == GamepadButton::Start {
            menu.push(Screen::Pause);
        } else if let Some(nudge) = nudge_of(press.button, &menu) {
            is_push_spent = true;
            hear(&mut menu, nudge);
        }
        has_been_open |= menu.is_open();
    }
    if hands.is_due(push, time.delta_secs()) && !is_push_spent {
        hear(&mut menu, Nudge::Move(-push.y, push.x));
    }

    if let Some(settings) = settings {
        chosen.set_if_neq(settings);
    }
    actions.is_muted = has_been_open;
    if has_been_open && !menu.is_open() {
        // Whatever closed it is still down, and must not jump or fire.
        keys.reset_all();
        mouse.reset_all();
        pads.iter_mut().for_each(|mut pad| pad.digital_mut().reset_all());
    }
}

fn awaits_pad(menu: &Menu) -> bool {
    menu.awaited.is_some_and(|(_, place)| place == Place::Pad)
}

fn nudge_of(button: GamepadButton, menu: &Menu) -> Option<Nudge> {
    Some(match button {
        GamepadButton::Start => Nudge::Back,
        _ if awaits_pad(menu) => Nudge::Press(Binding::Pad(button)),
        GamepadButton::South => Nudge::Accept,
        GamepadButton::East => Nudge::Back,
        GamepadButton::West => Nudge::Edit(Edit::Backspace),
        GamepadButton::LeftTrigger => Nudge::Flip(-1),
        GamepadButton::RightTrigger => Nudge::Flip(1),
        GamepadButton::DPadUp => Nudge::Move(-1, 0),
        GamepadButton::DPadDown => Nudge::Move(1, 0),
        GamepadButton::DPadLeft => Nudge::Move(0, -1),
        GamepadButton::DPadRight => Nudge::Move(0, 1),
        _ => return None,
    })
}

/// Rightwards and upwards, along one axis only.
fn push_of(pad: &Gamepad) -> IVec2 {
    let lean = pad.left_stick() + pad.dpad();
    let along = if lean.x.abs() > lean.y.abs() { Vec2::X } else { Vec2::Y };
    if lean.abs().max_element() < LEAN { IVec2::ZERO } else { (lean.signum() * along).as_ivec2() }
}

fn area(node: &ComputedNode, place: &UiGlobalTransform) -> Rect {
    Rect::from_center_size(place.translation, node.size)
}

impl Hands {
    fn strike(&self, stroke: &KeyboardInput, menu: &Menu) -> Option<Nudge> {
        let is_fresh = !stroke.repeat;
        Some(match stroke.logical_key {
            _ if !stroke.state.is_pressed() => return None,
            Key::Escape if is_fresh => Nudge::Back,
            _ if menu.awaited.is_some() => {
                return is_fresh.then(|| Nudge::Press(Binding::key(stroke.key_code)));
            }
            Key::ArrowUp => Nudge::Move(-1, 0),
            Key::ArrowDown => Nudge::Move(1, 0),
            Key::ArrowLeft => Nudge::Move(0, -1),
            Key::ArrowRight => Nudge::Move(0, 1),
            Key::Tab => Nudge::Step(if self.typist.is_shifted { -1 } else { 1 }),
            Key::PageUp => Nudge::Flip(-1),
            Key::PageDown => Nudge::Flip(1),
            Key::Enter if is_fresh => Nudge::Accept,
            Key::Space if is_fresh && menu.field().is_none() => Nudge::Accept,
            _ => Nudge::Edit(self.typist.edit(stroke, clipboard)?),
        })
    }

    fn over<'a>(&self, targets: &'a Areas<Target>) -> Option<(&'a Target, Rect)> {
        let mut areas = targets.iter().map(|(target, node, place)| (target, area(node, place)));
        areas.find(|(_, area)| area.contains(self.pointer))
    }

    fn drag(&self) -> Option<Nudge> {
        let rail = self.dragged?;
        Some(Nudge::Turn(Turn::To((self.pointer.x - rail.min.x) / rail.width().max(1.0))))
    }

    fn click(
        &mut self,
        button: MouseButton,
        targets: &Areas<Target>,
        rails: &Areas<Rail>,
    ) -> Vec<Nudge> {
        let Some((Target(spot, face), cell)) = self.over(targets) else { return vec![] };
        let deed = match (button, face) {
            (MouseButton::Right, Face::Key(_)) => Some(Nudge::Edit(Edit::Delete)),
            (MouseButton::Left, Face::Slider(..)) => {
                let rail = rails.iter().find(|(rail, ..)| rail.0 == *spot);
                self.dragged = rail.map(|(_, node, place)| area(node, place));
                self.drag()
            }
            (MouseButton::Left, Face::Choice(_)) => {
                let is_back = self.pointer.x < cell.min.x + cell.width() / 4.0;
                Some(Nudge::Turn(Turn::By(if is_back { -1 } else { 1 })))
            }
            (MouseButton::Left, Face::Field(..)) => None,
            (MouseButton::Left, _) => Some(Nudge::Accept),
            _ => None,
        };
        [Nudge::Point(*spot)].into_iter().chain(deed).collect()
    }

    fn is_due(&mut self, push: IVec2, seconds: f32) -> bool {
        let (last, wait) = self.push;
        let (is_due, wait) = match wait - seconds {
            _ if push != last => (true, REPEAT.0),
            ..=0.0 => (true, REPEAT.1),
            wait => (false, wait),
        };
        self.push = (push, wait);
        is_due && push != IVec2::ZERO
    }
}
