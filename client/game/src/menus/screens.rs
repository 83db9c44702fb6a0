//! What is on each screen.

use super::form::Field;
use super::options::{self, Dial};
use super::page::{Act, Cell, Face, Frame, Page, Row};
use super::state::{Menu, Screen};
use crate::link::Venue;
use crate::player::Keycaps;
use crate::settings::{Place, Settings};

/// For typing with a gamepad.
const KEYBOARD: [&str; 7] = [
    "1234567890",
    "abcdefghij",
    "klmnopqrst",
    "uvwxyz.:-_",
    "ABCDEFGHIJ",
    "KLMNOPQRST",
    "UVWXYZ[]!?",
];

impl Menu {
    /// `None` while it is closed.
    pub fn page(&self, settings: &Settings, keycaps: &Keycaps) -> Option<Page> {
        let mut page = match self.screen()? {
            Screen::Title => title(),
            Screen::Solo => self.solo(settings),
            Screen::Join => self.join(settings),
            Screen::Keyboard(field) => self.keyboard(*field),
            Screen::Settings => options::page(self, settings, keycaps),
            Screen::Pause => self.pause(),
            Screen::Loading { share, step } => self.loading(*share, step),
            Screen::Notice { title, words, may_retry } => {
                let retry = may_retry.then(|| Cell::button("Try again", Act::Retry));
                dialog(title, words, [Cell::button("OK", Act::Back)].into_iter().chain(retry))
            }
            Screen::NewKey(key) => {
                let digits = key.to_string();
                let (first, second) = digits.split_at(digits.len() / 2);
                let words = format!(
                    "{} is not using the key that it had last time, so it may be an impostor. Its \
                     host sees the key when the server starts. Go on only if that is this one:\n\n\
                     {first}\n{second}",
                    self.place()
                );
                let trust = Cell::button("Trust this key and join", Act::Trust(*key));
                dialog(
                    "The server's key has changed",
                    &words,
                    [Cell::button("Cancel", Act::Back), trust],
                )
            }
        };
        let help = match (&page.cell(self.focus()).1, self.awaited) {
            (_, Some((_, Place::Pad))) => "Press a button on the gamepad. Start or Esc cancels.",
            (_, Some(_)) => "Press a key or a mouse button, or turn the wheel. Esc cancels.",
            (Act::Bind(..), _) if keycaps.is_pad => "A changes it, and X clears it.",
            (Act::Bind(..), _) => {
                "Click or press Enter to change it. Delete or a right click clears it."
            }
            (Act::Edit(_), _) if keycaps.is_pad && self.screen() == Some(&Screen::Join) => {
                "Press A to type."
            }
            (Act::Turn(dial), _) => dial.words().1,
            _ => "",
        };
        page.is_note_grave = self.remark.is_some();
        page.note = self.remark.clone().unwrap_or_else(|| help.into());
        Some(page)
    }

    fn solo(&self, settings: &Settings) -> Page {
        let card =
            |title: &str, words: &str, act| Cell(Face::Card(title.into(), words.into()), act);
        let siege = "Hold the keep against the waves. Win three keys from the horde's outposts, \
                     then break its gate.";
        let horde = "No goal and no end: only you, what you can pick up, and a valley full of \
                     monsters.";
        let rows = vec![
            Row::of([card("Siege", siege, Act::Siege), card("Endless horde", horde, Act::Horde)]),
            Dial::Horde.row(settings, self.horde),
            Row::of([Cell::button("Back", Act::Back)]),
        ];
        Page { title: "Play solo".into(), rows, ..Page::default() }
    }

    fn join(&self, settings: &Settings) -> Page {
        let mut rows = Vec::from(Field::ALL.map(|field| self.form.row(field)));
        rows.extend(settings.recent_servers.iter().enumerate().map(|(nth, address)| {
            let label = if nth == 0 { "Recent servers" } else { " " };
            Row::labelled(label, Cell(Face::Key(address.clone()), Act::JoinRecent(nth)))
        }));
        rows.push(Row::of([Cell::button("Join", Act::Join), Cell::button("Back", Act::Back)]));
        Page { title: "Join a server".into(), rows, ..Page::default() }
    }

    fn keyboard(&self, field: Field) -> Page {
        let key = |letter: char| Cell(Face::Key(letter.into()), Act::Type(letter));
        let mut rows = vec![self.form.row(field)];
        rows.extend(KEYBOARD.map(|letters| Row::of(letters.chars().map(key))));
        rows.push(Row::of([
            Cell::button("Done", Act::Back),
            Cell::button("Space", Act::Type(' ')),
            Cell::button("Erase", Act::Erase),
        ]));
        Page { title: field.spec().label.into(), rows, ..Page::default() }
    }

    fn pause(&self) -> Page {
        let (title, words) = match self.venue {
            Some(Venue::Server(_)) => ("Menu", format!("The game goes on at {}.", self.place())),
            _ => ("Paused", String::new()),
        };
        let rows = column([
            ("Resume", Act::Back),
            ("Settings", Act::Open(Screen::Settings)),
            ("Leave the match", Act::Leave),
            ("Quit", Act::Quit),
        ]);
        Page { frame: Frame::Side, title: title.into(), words, rows, ..Page::default() }
    }

    fn loading(&self, share: f32, step: &str) -> Page {
        let (title, words) = (self.place(), step.into());
        let rows = column([("Cancel", Act::Leave)]);
        Page { frame: Frame::Loading(share), title, words, rows, ..Page::default() }
    }

    fn place(&self) -> String {
        match &self.venue {
            Some(Venue::Server(remote)) => remote.address.to_string(),
            _ => "Solo play".into(),
        }
    }
}

fn title() -> Page {
    let rows = column([
        ("Play solo", Act::Open(Screen::Solo)),
        ("Join a server", Act::Open(Screen::Join)),
        ("Settings", Act::Open(Screen::Settings)),
        ("Quit", Act::Quit),
    ]);
    let words = "Hold the keep. Break the gate.".into();
    Page { frame: Frame::Cover, words, rows, ..Page::default() }
}

fn column<const N: usize>(buttons: [(&str, Act); N]) -> Vec<Row> {
    buttons.map(|(words, act)| Row::of([Cell::button(words, act)])).into()
}

fn dialog(title: &str, words: &str, buttons: impl IntoIterator<Item = Cell>) -> Page {
    Page {
        title: title.into(),
        words: words.into(),
        rows: vec![Row::of(buttons)],
        ..Page::default()
    }
}
