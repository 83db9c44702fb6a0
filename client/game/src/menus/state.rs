//! Which screens are open, where the focus is, and what each nudge does to them.

use std::path::PathBuf;

use bevy::prelude::*;
use ravelin_client::join::Address;
use ravelin_shared::level::DEFAULT_LEVEL;
use ravelin_shared::protocol::join::Fingerprint;

use super::form::{Field, Form};
use super::options::{Group, HORDES, Tab, Turn, round};
use super::page::{Act, Cell, Face, Page, Spot};
use crate::entry::Edit;
use crate::link::{Remote, Solo, Venue};
use crate::player::Keycaps;
use crate::settings::{Action, Binding, Place, Settings};

#[derive(Clone, Debug, PartialEq)]
pub enum Screen {
    Title,
    Solo,
    Join,
    Keyboard(Field),
    Settings,
    Pause,
    Loading { share: f32, step: String },
    Notice { title: &'static str, words: String, may_retry: bool },
    NewKey(Fingerprint),
}

/// What the keyboard, the mouse and a gamepad all come down to.
#[derive(Clone, Debug, PartialEq)]
pub enum Nudge {
    /// So many rows down, and cells to the right.
    Move(i32, i32),
    /// To the next cell in reading order, or the one before.
    Step(i32),
    Flip(i32),
    Accept,
    Back,
    Point(Spot),
    Turn(Turn),
    Edit(Edit),
    /// For the binding that is awaited.
    Press(Binding),
}

/// What the menu wants of the rest of the game.
#[derive(Clone, Debug, PartialEq)]
pub enum Order {
    Launch(Venue),
    Leave,
    Quit,
}

#[derive(Resource)]
pub struct Menu {
    /// The last is showing. Each has its own focus.
    stack: Vec<(Screen, Spot)>,
    /// The data folder.
    folder: PathBuf,
    /// What solo play lays over the default content.
    pub content: Option<PathBuf>,
    /// Of the match that is on, or was last tried.
    pub venue: Option<Venue>,
    pub order: Option<Order>,
    pub(super) form: Form,
    pub tab: Tab,
    pub(super) group: Group,
    pub(super) horde: u32,
    pub(super) awaited: Option<(Action, Place)>,
    /// Shows until the next nudge.
    pub(super) remark: Option<String>,
    /// The field that typing goes to.
    field: Option<Field>,
}

impl Default for Menu {
    fn default() -> Menu {
        let (stack, folder, venue, order, form, tab, group, awaited, remark, field) = default();
        Menu {
            stack,
            folder,
            content: None,
            venue,
            order,
            form,
            tab,
            group,
            horde: HORDES[1],
            awaited,
            remark,
            field,
        }
    }
}

impl Menu {
    /// Closed, and with the player's name in the form.
    pub fn new(folder: PathBuf, settings: &Settings) -> Menu {
        let mut menu = Menu { folder, ..default() };
        menu.form.set(Field::Name, &settings.name);
        menu
    }

    pub fn is_open(&self) -> bool {
        !self.stack.is_empty()
    }

    pub fn screen(&self) -> Option<&Screen> {
        self.stack.last().map(|(screen, _)| screen)
    }

    pub fn focus(&self) -> Spot {
        self.stack.last().map(|(_, focus)| *focus).unwrap_or_default()
    }

    pub fn field(&self) -> Option<Field> {
        self.field
    }

    pub fn push(&mut self, screen: Screen) {
        let focus = if matches!(screen, Screen::Keyboard(_)) { (1, 0) } else { (0, 0) };
        self.field = match screen {
            Screen::Join => Some(Field::ALL[0]),
            Screen::Keyboard(field) => Some(field),
            _ => None,
        };
        self.stack.push((screen, focus));
        (self.awaited, self.remark) = default();
    }

    /// Puts these in place of whatever is open.
    pub fn reset(&mut self, screens: impl IntoIterator<Item = Screen>) {
        self.stack.clear();
        (self.awaited, self.field) = default();
        screens.into_iter().for_each(|screen| self.push(screen));
    }

    pub fn hear(&mut self, nudge: Nudge, settings: &mut Settings, keycaps: &Keycaps) {
        let Some(page) = self.page(settings, keycaps) else { return };
        if let Some((action, place)) = self.awaited {
            return self.capture(nudge, (action, place), settings);
        }
        let focus = page.within(self.focus());
        if nudge != Nudge::Point(focus) {
            self.remark = None;
        }
        let Cell(face, act) = page.cell(focus).clone();
        match (nudge, act) {
            (Nudge::Move(0, by), Act::Turn(dial)) => {
                dial.turn(Turn::By(by), settings, &mut self.horde)
            }
            (Nudge::Turn(turn), Act::Turn(dial)) => dial.turn(turn, settings, &mut self.horde),
            (Nudge::Move(0, by), Act::Edit(field)) => {
                self.form.edit(field, Edit::Move(by as isize))
            }
            (Nudge::Move(down, right), _) => self.shift(&page, (down, right)),
            (Nudge::Step(by), _) => {
                let rows = page.rows.iter().enumerate();
                let spots =
                    rows.flat_map(|(nth, row)| (0..row.cells.len()).map(move |it| (nth, it)));
                self.look_at(round(&Vec::from_iter(spots), focus, by));
            }
            (Nudge::Flip(by), _) if self.screen() == Some(&Screen::Settings) => {
                self.tab = round(&Tab::ALL, self.tab, by);
                self.look_at((1, 0));
            }
            (Nudge::Point(spot), _) => self.look_at(spot),
            (Nudge::Accept, _) if matches!(face, Face::Slider(..)) => {}
            (Nudge::Accept, act) => self.act(act, settings, keycaps),
            (Nudge::Back, _) => self.act(Act::Back, settings, keycaps),
            (Nudge::Edit(Edit::Backspace | Edit::Delete), Act::Bind(action, place)) => {
                settings.controls.bind(action, place, None);
            }
            (Nudge::Edit(edit), _) if let Some(field) = self.field => self.form.edit(field, edit),
            _ => {}
        }
        self.find_field(settings, keycaps);
    }

    fn find_field(&mut self, settings: &Settings, keycaps: &Keycaps) {
        let act = self.page(settings, keycaps).map(|page| page.cell(self.focus()).1.clone());
        let field = match (self.screen(), act) {
            (Some(&Screen::Keyboard(field)), _) | (_, Some(Act::Edit(field))) => Some(field),
            _ => None,
        };
        if std::mem::replace(&mut self.field, field) != field {
            self.form.enter(field);
        }
    }

    fn look_at(&mut self, spot: Spot) {
        if let Some((_, focus)) = self.stack.last_mut() {
            *focus = spot;
        }
    }

    fn shift(&mut self, page: &Page, (down, right): (i32, i32)) {
        let (from, column) = page.within(self.focus());
        let step =
            |place, by: i32, count: usize| (place as i32 + by).rem_euclid(count as i32) as usize;
        let row = step(from, down, page.rows.len());
        let cells = &page.rows[row].cells;
        let open_tab = cells.iter().position(|cell| matches!(cell.0, Face::Tab(_, true)));
        let column = match open_tab {
            Some(tab) => tab,
            None if cells.len() == page.rows[from].cells.len() => column,
            None => 0,
        };
        let column = step(column, right, cells.len());
        self.look_at((row, column));
        match cells[column].1 {
            Act::Show(tab) => self.tab = tab,
            Act::ShowGroup(group) => self.group = group,
            _ => {}
        }
    }

    fn capture(&mut self, nudge: Nudge, (action, place): (Action, Place), settings: &mut Settings) {
        match nudge {
            Nudge::Press(binding) if binding.is_pad() == (place == Place::Pad) => {
                let loser = settings.controls.bind(action, place, Some(binding));
                self.remark = loser.map(|it| format!("That was taken from \"{}\".", it.title()));
            }
            Nudge::Back => {}
            _ => return,
        }
        self.awaited = None;
    }

    fn act(&mut self, act: Act, settings: &mut Settings, keycaps: &Keycaps) {
        let (content, data) = (self.content.clone(), Some(self.folder.clone()));
        let solo = |monsters| {
            Venue::Solo(Solo { content, data, level: DEFAULT_LEVEL.into(), monsters, seed: None })
        };
        match act {
            Act::Open(screen) => self.push(screen),
            Act::Back => match self.screen() {
                Some(Screen::Title) => {}
                Some(Screen::Loading { .. }) => self.order = Some(Order::Leave),
                _ => drop(self.stack.pop()),
            },
            Act::Leave => self.order = Some(Order::Leave),
            Act::Quit => self.order = Some(Order::Quit),
            Act::Siege => self.order = Some(Order::Launch(solo(None))),
            Act::Horde => self.order = Some(Order::Launch(solo(Some(self.horde)))),
            Act::Edit(_) if self.screen() != Some(&Screen::Join) => drop(self.stack.pop()),
            Act::Edit(field) if keycaps.is_pad => self.push(Screen::Keyboard(field)),
            Act::Join | Act::Edit(_) => self.submit(settings),
            Act::JoinRecent(nth) => {
                self.form.set(Field::Address, &settings.recent_servers[nth]);
                self.submit(settings);
            }
            Act::Retry => self.retry(),
            Act::Trust(key) => {
                let Some(Venue::Server(remote)) = &self.venue else { return };
                match remote.trust(key) {
                    Ok(()) => self.retry(),
                    Err(error) => self.remark = Some(super::sentence(&error)),
                }
            }
            Act::Show(tab) => self.tab = tab,
            Act::ShowGroup(group) => self.group = group,
            Act::Turn(dial) => dial.turn(Turn::By(1), settings, &mut self.horde),
            Act::Type(letter) => {
                self.hear(Nudge::Edit(Edit::Insert(letter.into())), settings, keycaps)
            }
            Act::Erase => self.hear(Nudge::Edit(Edit::Backspace), settings, keycaps),
            Act::Bind(action, place) => self.awaited = Some((action, place)),
            Act::ResetControls => {
                settings.controls = default();
                self.remark = Some("The controls are as they came.".into());
            }
            Act::ResetHints => {
                (settings.hints, settings.learned) = (true, default());
                self.remark = Some("Each hint will show once more.".into());
            }
        }
    }

    fn submit(&mut self, settings: &mut Settings) {
        match self.form.read() {
            Ok((address, name)) => {
                settings.name = name;
                // It leaves the form, so that it cannot go to the next server by mistake.
                let password = self.form.get(Field::Password);
                self.form.set(Field::Password, "");
                let remote = Remote {
                    address,
                    folder: self.folder.clone(),
                    trusts_any_key: false,
                    password,
                };
                self.order = Some(Order::Launch(Venue::Server(remote)));
            }
            Err((field, why)) => self.point_out(field, why),
        }
    }

    fn point_out(&mut self, field: Field, why: String) {
        self.look_at((Field::ALL.iter().position(|it| *it == field).unwrap_or_default(), 0));
        (self.field, self.remark) = (Some(field), Some(why));
    }

    /// On the form for joining.
    pub(super) fn ask_password(&mut self, address: &Address, was_wrong: bool) {
        self.form.set(Field::Address, &address.to_string());
        let why =
            if was_wrong { "That password is wrong." } else { "This server needs a password." };
        self.point_out(Field::Password, why.into());
    }

    /// Goes to the last match's venue again.
    pub(super) fn retry(&mut self) {
        // The flag was for the key that the server had then.
        if let Some(Venue::Server(remote)) = &mut self.venue {
            remote.trusts_any_key = false;
        }
        self.order = self.venue.clone().map(Order::Launch);
    }
}
