//! The chat line. While it is open, it takes the keyboard from the game.

use bevy::input::keyboard::{Key, KeyboardInput};
use bevy::prelude::*;
use ravelin_shared::protocol::post::{MAX_CHAT_CHARS, Petition, tidy_chat};

use super::Reading;
use crate::entry::{Edit, Entry, Typist, clipboard};
use crate::link::Outbox;
use crate::menus::Menu;
use crate::settings::{Action, Binding, Bindings, Settings};

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<ChatLine>()
        .add_systems(Update, (compose, take_keys).chain().in_set(Reading::Chat));
}

#[derive(Resource, Default)]
pub struct ChatLine {
    /// `None` while it is closed.
    draft: Option<Entry>,
    /// What an input method has yet to commit.
    composing: String,
}

impl ChatLine {
    /// What has been typed before the caret and after it, and whether it is selected, if it is open.
    pub fn words(&self) -> Option<([String; 2], bool)> {
        let draft = self.draft.as_ref()?;
        let [before, after] = draft.halves(MAX_CHAT_CHARS);
        Some(([before + &self.composing, after], draft.is_selected))
    }

    pub fn is_open(&self) -> bool {
        self.draft.is_some()
    }

    fn edit(&mut self, edit: Edit) {
        if let Some(draft) = &mut self.draft {
            draft.edit(edit, MAX_CHAT_CHARS);
        }
    }

    /// Returns the line that the key sends, if any.
    fn press(
        &mut self,
        press: &KeyboardInput,
        typist: &Typist,
        controls: &Bindings,
    ) -> Option<String> {
        let is_enter = press.logical_key == Key::Enter && !press.repeat;
        let Some(draft) = &self.draft else {
            let mut actions = controls.actions_of(Binding::key(press.key_code));
            let opens = !press.repeat && actions.any(|action| action == Action::Chat);
            self.draft = opens.then(default);
            return None;
        };
        match press.logical_key {
            _ if is_enter => return tidy_chat(&std::mem::take(self).draft?.text()),
            Key::Escape => *self = default(),
            // The key that opened it may still be down.
            _ if press.repeat && *draft == Entry::default() => {}
            _ => self.edit(typist.edit(press, clipboard)?),
        }
        None
    }
}

fn compose(mut events: MessageReader<Ime>, mut line: ResMut<ChatLine>) {
    for event in events.read() {
        match event {
            Ime::Preedit { value, .. } if line.is_open() => line.composing.clone_from(value),
            Ime::Commit { value, .. } => line.edit(Edit::Insert(value.clone())),
            _ => line.composing.clear(),
        }
    }
}

fn take_keys(
    (mut events, mut keys): (MessageReader<KeyboardInput>, ResMut<ButtonInput<KeyCode>>),
    (mouse, menu, settings): (Res<ButtonInput<MouseButton>>, Res<Menu>, Res<Settings>),
    (mut line, outbox): (ResMut<ChatLine>, Option<ResMut<Outbox>>),
    window: Single<&mut Window>,
    mut typist: Local<Typist>,
) {
    let presses = events.read().filter_map(|stroke| {
        typist.note(stroke);
        stroke.state.is_pressed().then_some((stroke, *typist))
    });
    let presses = Vec::from_iter(presses);
    let mut takes_text = window.into_inner().map_unchanged(|window| &mut window.ime_enabled);
    let Some(mut outbox) = outbox.filter(|_| !menu.is_open()) else {
        *line = default();
        takes_text.set_if_neq(menu.field().is_some());
        return;
    };
    let clicks = mouse.get_just_pressed().map(|button| Binding::Mouse(*button));
    if clicks.flat_map(|it| settings.controls.actions_of(it)).any(|it| it == Action::Chat) {
        line.draft.get_or_insert_default();
    }
    let (mut typed, mut played) = (Vec::new(), Vec::new());
    for (press, typist) in presses {
        if !line.is_open() && press.key_code == KeyCode::Escape {
            // It opens the menu, and the rest are for that.
            played.push(press.key_code);
            break;
        }
        if line.is_open() { &mut typed } else { &mut played }.push(press.key_code);
        outbox.0.extend(line.press(press, &typist, &settings.controls).map(Petition::Chat));
    }
    // A slow frame may hold a key twice: once as a letter, and once for the game.
    typed.into_iter().filter(|key| !played.contains(key)).for_each(|key| keys.reset(key));
    if line.is_open() {
        keys.release_all();
    }
    takes_text.set_if_neq(line.is_open());
}

#[cfg(test)]
mod tests {
    use bevy::input::{ButtonState, InputPlugin};

    use super::*;

    fn key(key_code: KeyCode, logical_key: Key) -> KeyboardInput {
        let text = if let Key::Character(text) = &logical_key { Some(text.clone()) } else { None };
        let (state, window) = (ButtonState::Pressed, Entity::PLACEHOLDER);
        KeyboardInput { key_code, logical_key, state, text, repeat: false, window }
    }

    fn letter(key_code: KeyCode, text: &str) -> KeyboardInput {
        key(key_code, Key::Character(text.into()))
    }

    fn enter() -> KeyboardInput {
        key(KeyCode::Enter, Key::Enter)
    }

    /// What is sent, and the keys that the game sees, when these all come in one frame.
    fn frame(presses: &[KeyboardInput]) -> (Vec<Petition>, Vec<KeyCode>) {
        let mut app = App::new();
        app.add_plugins((InputPlugin, plugin))
            .add_message::<Ime>()
            .init_resource::<Outbox>()
            .init_resource::<Menu>()
            .init_resource::<Settings>();
        app.world_mut().spawn(Window::default());
        app.world_mut().write_message_batch(presses.to_vec());
        app.update();
        let keys = app.world().resource::<ButtonInput<KeyCode>>().get_just_pressed();
        let keys = keys.copied().filter(|key| *key != KeyCode::Enter).collect();
        (app.world().resource::<Outbox>().0.clone(), keys)
    }

    #[test]
    fn what_is_typed_is_sent_and_does_not_reach_the_game() {
        let (before, after) = (letter(KeyCode::KeyZ, "z"), letter(KeyCode::KeyW, "ц"));
        let (sent, keys) = frame(&[before.clone(), enter(), after, before, enter()]);

        assert_eq!((sent, keys), (vec![Petition::Chat("цz".into())], vec![KeyCode::KeyZ]));
    }

    #[test]
    fn a_tap_counts_in_the_frame_that_typed_the_same_key() {
        let tap = || letter(KeyCode::KeyP, "p");

        assert_eq!(frame(&[enter(), tap(), enter(), tap()]).1, [KeyCode::KeyP]);
    }

    #[test]
    fn escape_cancels_the_line_and_nothing_else() {
        let escape = key(KeyCode::Escape, Key::Escape);

        assert_eq!(frame(&[enter(), letter(KeyCode::KeyG, "g"), escape, enter()]), default());
    }

    #[test]
    fn a_blank_line_is_not_sent() {
        assert_eq!(frame(&[enter(), letter(KeyCode::Space, " "), enter()]), default());
    }

    #[test]
    fn a_held_key_opens_the_line_once_and_types_nothing() {
        for opener in [enter(), letter(KeyCode::KeyT, "t")] {
            let mut line = ChatLine::default();
            line.press(&opener, &default(), &default());
            line.press(&KeyboardInput { repeat: true, ..opener }, &default(), &default());

            assert_eq!(line.words(), Some(default()));
        }
    }

    #[test]
    fn a_line_is_measured_and_erased_in_characters() {
        let mut line = ChatLine::default();
        line.press(&enter(), &default(), &default());
        line.edit(Edit::Insert("語".repeat(MAX_CHAT_CHARS + 5)));
        line.press(&key(KeyCode::Backspace, Key::Backspace), &default(), &default());

        assert_eq!(line.words().unwrap().0[0], "語".repeat(MAX_CHAT_CHARS - 1));
    }
}
