//! A screen of the menu as plain data: rows of cells, each with a look and something that it does.

use ravelin_shared::protocol::join::Fingerprint;

use super::form::Field;
use super::options::{Dial, Group, Tab};
use super::state::Screen;
use crate::entry::Entry;
use crate::settings::{Action, Place};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Page {
    pub frame: Frame,
    pub title: String,
    /// Under the title.
    pub words: String,
    pub rows: Vec<Row>,
    /// Under the rows: help, or what is wrong.
    pub note: String,
    pub is_note_grave: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Frame {
    /// Down the left of the picture, with the game's name or else the title.
    Cover,
    Side,
    /// A panel in the middle, or one that hangs from the top.
    #[default]
    Dialog,
    Sheet,
    /// With a bar that is so full, from 0 to 1.
    Loading(f32),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Row {
    pub label: String,
    pub cells: Vec<Cell>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Cell(pub Face, pub Act);

#[derive(Clone, Debug, PartialEq)]
pub enum Face {
    Button(String),
    /// A heading, and a few words on it.
    Card(String, String),
    /// With whether it is the open one.
    Tab(String, bool),
    Choice(String),
    /// With how far along it is, from 0 to 1.
    Slider(String, f32),
    /// With what shows while it is empty.
    Field(Entry, &'static str),
    Key(String),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Act {
    Open(Screen),
    Back,
    Leave,
    Quit,
    Siege,
    Horde,
    Join,
    /// By its place among the recent servers.
    JoinRecent(usize),
    Retry,
    Trust(Fingerprint),
    Show(Tab),
    ShowGroup(Group),
    Turn(Dial),
    Edit(Field),
    Type(char),
    Erase,
    Bind(Action, Place),
    ResetControls,
    ResetHints,
}

/// A row, and a cell in it.
pub type Spot = (usize, usize);

impl Row {
    pub fn of(cells: impl IntoIterator<Item = Cell>) -> Row {
        Row { label: String::new(), cells: cells.into_iter().collect() }
    }

    pub fn labelled(label: &str, cell: Cell) -> Row {
        Row { label: label.into(), cells: vec![cell] }
    }
}

impl Cell {
    pub fn button(words: &str, act: Act) -> Cell {
        Cell(Face::Button(words.into()), act)
    }
}

impl Page {
    /// The spot that is nearest to this one.
    pub fn within(&self, (row, column): Spot) -> Spot {
        let row = row.min(self.rows.len() - 1);
        (row, column.min(self.rows[row].cells.len() - 1))
    }

    pub fn cell(&self, spot: Spot) -> &Cell {
        let (row, column) = self.within(spot);
        &self.rows[row].cells[column]
    }
}
