//! A line of text that is being typed, and the keys that edit it. The menus and the chat share it.

use bevy::input::keyboard::{Key, KeyboardInput};
use bevy::prelude::*;

use crate::hud::plain;

#[derive(Clone, Debug, PartialEq)]
pub enum Edit {
    Insert(String),
    /// The character before the caret, and the one after it.
    Backspace,
    Delete,
    /// Moves the caret so many characters on, as far as the text goes.
    Move(isize),
    SelectAll,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Entry {
    letters: Vec<char>,
    /// How many of them are before it.
    caret: usize,
    /// All of it is, so the next thing typed takes its place.
    pub is_selected: bool,
}

impl Entry {
    /// The text stays within `most` characters.
    pub fn edit(&mut self, edit: Edit, most: usize) {
        let (was_selected, length) = (std::mem::take(&mut self.is_selected), self.letters.len());
        let (erased, text) = match edit {
            Edit::SelectAll => return (self.caret, self.is_selected) = (length, length > 0),
            Edit::Move(by) if was_selected => return self.caret = if by < 0 { 0 } else { length },
            Edit::Move(by) => return self.caret = self.caret.saturating_add_signed(by).min(length),
            Edit::Insert(text) => (self.caret..self.caret, text),
            Edit::Backspace => (self.caret.saturating_sub(1)..self.caret, String::new()),
            Edit::Delete => (self.caret..length.min(self.caret + 1), String::new()),
        };
        let erased = if was_selected { 0..length } else { erased };
        let room = most.saturating_sub(length - erased.len());
        let added = Vec::from_iter(plain(&text).chars().take(room));
        self.caret = erased.start + added.len();
        self.letters.splice(erased, added);
    }

    pub fn text(&self) -> String {
        self.letters.iter().collect()
    }

    /// What is before the caret and what is after it: `most` characters in all, at most.
    pub fn halves(&self, most: usize) -> [String; 2] {
        let (before, after) = self.letters.split_at(self.caret);
        let ahead = after.len().min(most.saturating_sub(before.len()).max(most / 4));
        [&before[before.len().saturating_sub(most - ahead)..], &after[..ahead]]
            .map(String::from_iter)
    }

    /// With a dot for each character.
    pub fn masked(&self) -> Entry {
        Entry { letters: vec!['•'; self.letters.len()], ..*self }
    }
}

/// Follows the modifiers event by event, since a slow frame may hold a whole shortcut.
#[derive(Clone, Copy, Default)]
pub struct Typist {
    pub is_shifted: bool,
    /// Ctrl, or a Mac's Cmd.
    is_commanding: bool,
}

impl Typist {
    /// It must hear every stroke, whether or not a line is open.
    pub fn note(&mut self, stroke: &KeyboardInput) {
        match stroke.logical_key {
            Key::Shift => self.is_shifted = stroke.state.is_pressed(),
            Key::Control | Key::Super => self.is_commanding = stroke.state.is_pressed(),
            _ => {}
        }
    }

    /// What a key that has gone down does to a line. `paste` gives what has been copied.
    pub fn edit(&self, press: &KeyboardInput, paste: fn() -> Option<String>) -> Option<Edit> {
        // On a layout with no Latin letters, a shortcut goes by the place of its key.
        let is = |letter: &str, place| match &press.logical_key {
            Key::Character(text) if text.is_ascii() => text.eq_ignore_ascii_case(letter),
            _ => press.key_code == place,
        };
        let is_paste = press.logical_key == Key::Paste
            || (self.is_shifted && press.logical_key == Key::Insert)
            || (self.is_commanding && is("v", KeyCode::KeyV));
        Some(match press.logical_key {
            // A line that is copied whole brings its end along.
            _ if is_paste => Edit::Insert(paste()?.trim().into()),
            Key::Backspace => Edit::Backspace,
            Key::Delete => Edit::Delete,
            Key::ArrowLeft => Edit::Move(-1),
            Key::ArrowRight => Edit::Move(1),
            Key::Home => Edit::Move(isize::MIN),
            Key::End => Edit::Move(isize::MAX),
            _ if self.is_commanding => is("a", KeyCode::KeyA).then_some(Edit::SelectAll)?,
            _ => Edit::Insert(
                press.text.as_deref().filter(|it| !it.contains(char::is_control))?.into(),
            ),
        })
    }
}

/// The text that the desktop holds, if any.
pub fn clipboard() -> Option<String> {
    arboard::Clipboard::new().and_then(|mut it| it.get_text()).ok()
}

#[cfg(test)]
mod tests {
    use bevy::input::ButtonState;

    use super::*;

    fn after(edits: impl IntoIterator<Item = Edit>) -> Entry {
        let mut entry = Entry::default();
        edits.into_iter().for_each(|edit| entry.edit(edit, 8));
        entry
    }

    fn typed(text: &str) -> Edit {
        Edit::Insert(text.into())
    }

    #[test]
    fn edits_happen_at_the_caret_and_keep_to_the_limit() {
        let edits =
            [typed("aб語de"), Edit::Move(-2), Edit::Backspace, Edit::Delete, typed("1234567")];

        assert_eq!(after(edits).halves(20), ["aб12345", "e"]);
        assert_eq!(after([Edit::Backspace, Edit::Delete, Edit::Move(-1)]), Entry::default());
    }

    #[test]
    fn what_is_selected_gives_way_to_typing_but_not_to_the_arrows() {
        let then = |edit| after([typed("old"), Edit::SelectAll, edit]).halves(20);

        assert_eq!(then(typed("new")), ["new", ""]);
        assert_eq!(then(Edit::Delete), ["", ""]);
        assert_eq!(then(Edit::Move(-1)), ["", "old"]);
    }

    #[test]
    fn a_narrow_view_keeps_the_caret_in_it() {
        let view = |by| after([typed("12345678"), Edit::Move(by)]).halves(4);

        assert_eq!(
            [view(0), view(-2), view(isize::MIN)],
            [["5678", ""], ["456", "7"], ["", "1234"]]
        );
    }

    #[test]
    fn control_and_v_paste_on_any_layout() {
        let press = |key_code, logical_key| {
            let (state, window) = (ButtonState::Pressed, Entity::PLACEHOLDER);
            KeyboardInput {
                key_code,
                logical_key,
                state,
                text: Some("v".into()),
                repeat: false,
                window,
            }
        };
        let edit = |typist: &Typist, letter: &str| {
            typist.edit(&press(KeyCode::KeyV, Key::Character(letter.into())), || {
                Some(" host:1\n".into())
            })
        };
        let mut typist = Typist::default();
        assert_eq!(edit(&typist, "v"), Some(typed("v")));

        typist.note(&press(KeyCode::ControlLeft, Key::Control));

        assert_eq!(
            ["v", "м", "k"].map(|it| edit(&typist, it)),
            [Some(typed("host:1")), Some(typed("host:1")), None]
        );
    }
}
