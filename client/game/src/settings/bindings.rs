//! What the player can do, and which keys and buttons do it.

use std::collections::BTreeMap;

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Action {
    Forward,
    Back,
    Left,
    Right,
    Jump,
    Sprint,
    Crouch,
    TurnLeft,
    TurnRight,
    LookUp,
    LookDown,
    View,
    Fire,
    Reload,
    Use,
    Drop,
    OtherGun,
    NextWeapon,
    PreviousWeapon,
    ChoosePowerUp,
    UsePowerUp,
    /// These two count from 1.
    Ability(u8),
    Item(u8),
    Chat,
    Ping,
    Scores,
    Map,
    Network,
    Sketch,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Binding {
    Key(KeyCode),
    Mouse(MouseButton),
    WheelUp,
    WheelDown,
    Pad(GamepadButton),
}

/// An action has two bindings on the keyboard or the mouse, and one on a gamepad.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    First,
    Second,
    Pad,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Bindings(BTreeMap<Action, Vec<Binding>>);

impl Action {
    pub fn ability(slot: usize) -> Action {
        Action::Ability(slot as u8 + 1)
    }

    pub fn title(self) -> String {
        let title = match self {
            Action::Forward => "Forward",
            Action::Back => "Back",
            Action::Left => "Left",
            Action::Right => "Right",
            Action::Jump => "Jump",
            Action::Sprint => "Sprint",
            Action::Crouch => "Crouch",
            Action::TurnLeft => "Turn left",
            Action::TurnRight => "Turn right",
            Action::LookUp => "Look up",
            Action::LookDown => "Look down",
            Action::View => "First or third person",
            Action::Fire => "Fire or swing",
            Action::Reload => "Reload",
            Action::Use => "Use or revive",
            Action::Drop => "Put the gun down",
            Action::OtherGun => "Other gun",
            Action::NextWeapon => "Next weapon",
            Action::PreviousWeapon => "Previous weapon",
            Action::ChoosePowerUp => "Choose a power-up",
            Action::UsePowerUp => "Start or stop it",
            Action::Ability(nth) => return format!("Ability {nth}"),
            Action::Item(nth) => return format!("Item {nth}"),
            Action::Chat => "Chat",
            Action::Ping => "Ping",
            Action::Scores => "Scores",
            Action::Map => "Map",
            Action::Network => "Network graph",
            Action::Sketch => "Show the AI's mind",
        };
        title.into()
    }
}

impl Binding {
    /// The right-hand modifiers count as the left-hand ones.
    pub fn key(key: KeyCode) -> Binding {
        Binding::Key(match key {
            KeyCode::ShiftRight => KeyCode::ShiftLeft,
            KeyCode::ControlRight => KeyCode::ControlLeft,
            KeyCode::NumpadEnter => KeyCode::Enter,
            key => key,
        })
    }

    pub fn is_pad(self) -> bool {
        matches!(self, Binding::Pad(_))
    }
}

impl Place {
    pub const ALL: [Place; 3] = [Place::First, Place::Second, Place::Pad];
}

impl Default for Bindings {
    fn default() -> Bindings {
        use Binding::{Key, Mouse, Pad, WheelDown, WheelUp};
        use GamepadButton as Button;
        use KeyCode::*;
        let fixed = [
            (Action::Forward, vec![Key(KeyW)]),
            (Action::Back, vec![Key(KeyS)]),
            (Action::Left, vec![Key(KeyA)]),
            (Action::Right, vec![Key(KeyD)]),
            (Action::Jump, vec![Key(Space), Pad(Button::South)]),
            (Action::Sprint, vec![Key(ShiftLeft), Pad(Button::LeftThumb)]),
            (Action::Crouch, vec![Key(KeyC), Key(ControlLeft), Pad(Button::East)]),
            (Action::TurnLeft, vec![Key(ArrowLeft)]),
            (Action::TurnRight, vec![Key(ArrowRight)]),
            (Action::LookUp, vec![Key(ArrowUp)]),
            (Action::LookDown, vec![Key(ArrowDown)]),
            (Action::View, vec![Key(KeyH)]),
            (Action::Fire, vec![Mouse(MouseButton::Left), Key(KeyF), Pad(Button::RightTrigger2)]),
            (Action::Reload, vec![Key(KeyR), Pad(Button::West)]),
            (Action::Use, vec![Key(KeyE), Pad(Button::LeftTrigger2)]),
            (Action::Drop, vec![Key(KeyG)]),
            (Action::OtherGun, vec![Key(KeyQ)]),
            (Action::NextWeapon, vec![WheelDown, Pad(Button::North)]),
            (Action::PreviousWeapon, vec![WheelUp]),
            (Action::ChoosePowerUp, vec![Pad(Button::LeftTrigger)]),
            (Action::UsePowerUp, vec![Pad(Button::RightTrigger)]),
            (Action::Ability(1), vec![Key(KeyZ), Pad(Button::DPadUp)]),
            (Action::Ability(2), vec![Key(KeyX), Pad(Button::DPadRight)]),
            (Action::Ability(3), vec![Key(KeyV), Pad(Button::DPadDown)]),
            (Action::Ability(4), vec![Key(KeyB), Pad(Button::DPadLeft)]),
            (Action::Chat, vec![Key(Enter), Key(KeyT)]),
            (Action::Ping, vec![Key(KeyP), Mouse(MouseButton::Middle), Pad(Button::RightThumb)]),
            (Action::Scores, vec![Key(Tab)]),
            (Action::Map, vec![Key(KeyM), Pad(Button::Select)]),
            (Action::Network, vec![Key(KeyN)]),
            (Action::Sketch, vec![Key(F3)]),
        ];
        let digits = [Digit1, Digit2, Digit3, Digit4, Digit5, Digit6, Digit7, Digit8, Digit9];
        let items = (1..).zip(digits).map(|(nth, key)| (Action::Item(nth), vec![Key(key)]));
        Bindings(fixed.into_iter().chain(items).collect())
    }
}

impl Bindings {
    pub fn at(&self, action: Action, place: Place) -> Option<Binding> {
        let bound = self.0.get(&action)?.iter().copied();
        let mut of_kind = bound.filter(|it| it.is_pad() == (place == Place::Pad));
        of_kind.nth(usize::from(place == Place::Second))
    }

    pub fn actions_of(&self, binding: Binding) -> impl Iterator<Item = Action> {
        self.0.iter().filter(move |(_, bound)| bound.contains(&binding)).map(|(action, _)| *action)
    }

    /// Returns the other action that had the binding until now.
    pub fn bind(
        &mut self,
        action: Action,
        place: Place,
        binding: Option<Binding>,
    ) -> Option<Action> {
        let loser = binding.and_then(|it| self.actions_of(it).find(|other| *other != action));
        let kept = Place::ALL.map(|other| match other == place {
            true => binding,
            false => self.at(action, other).filter(|it| Some(*it) != binding),
        });
        self.0.values_mut().for_each(|bound| bound.retain(|it| Some(*it) != binding));
        self.0.insert(action, kept.into_iter().flatten().collect());
        loser
    }

    /// An action that a file leaves out gets those of its usual bindings that are free.
    pub(super) fn fill_gaps(&mut self) {
        for (action, mut usual) in Bindings::default().0 {
            usual.retain(|binding| self.actions_of(*binding).next().is_none());
            self.0.entry(action).or_insert(usual);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_key_that_is_bound_anew_leaves_its_old_action() {
        let (mut bindings, r) = (Bindings::default(), Binding::Key(KeyCode::KeyR));

        assert_eq!(bindings.bind(Action::Jump, Place::First, Some(r)), Some(Action::Reload));
        assert_eq!(Vec::from_iter(bindings.actions_of(r)), [Action::Jump]);
        assert_eq!(bindings.actions_of(Binding::Key(KeyCode::Space)).count(), 0);
        assert_eq!(bindings.at(Action::Jump, Place::Pad), Some(Binding::Pad(GamepadButton::South)));
    }

    #[test]
    fn no_usual_binding_does_two_things() {
        let bindings = Bindings::default();
        for binding in bindings.0.values().flatten() {
            assert_eq!(bindings.actions_of(*binding).count(), 1, "{binding:?}");
        }
    }
}
