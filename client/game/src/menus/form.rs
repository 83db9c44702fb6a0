//! What the player types to join a server. A new field is a variant here, and a line in `read`.

use std::collections::BTreeMap;

use ravelin_client::join::Address;
use ravelin_shared::protocol::join::{MAX_NAME_CHARS, MAX_PASSWORD_BYTES, check_name};

use super::page::{Act, Cell, Face, Row};
use crate::entry::{Edit, Entry};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Field {
    Address,
    Name,
    Password,
}

pub struct Spec {
    pub label: &'static str,
    example: &'static str,
    most_chars: usize,
    /// It shows as dots.
    is_masked: bool,
}

#[derive(Default)]
pub struct Form(BTreeMap<Field, Entry>);

impl Field {
    /// In the order of the form.
    pub const ALL: [Field; 3] = [Field::Address, Field::Name, Field::Password];

    pub fn spec(self) -> Spec {
        let (label, example, most_chars, is_masked) = match self {
            Field::Address => ("Address", "host, or host:port", 260, false),
            Field::Name => ("Your name", "what the others see", MAX_NAME_CHARS, false),
            Field::Password => ("Password", "if the server has one", MAX_PASSWORD_BYTES, true),
        };
        Spec { label, example, most_chars, is_masked }
    }
}

impl Form {
    pub fn get(&self, field: Field) -> String {
        self.0.get(&field).map(Entry::text).unwrap_or_default()
    }

    pub fn set(&mut self, field: Field, text: &str) {
        self.0.remove(&field);
        self.edit(field, Edit::Insert(text.into()));
    }

    pub fn edit(&mut self, field: Field, edit: Edit) {
        self.0.entry(field).or_default().edit(edit, field.spec().most_chars);
    }

    /// Selects what is in the field that has just been entered, and in no other.
    pub fn enter(&mut self, field: Option<Field>) {
        self.0.values_mut().for_each(|entry| entry.is_selected = false);
        field.into_iter().for_each(|field| self.edit(field, Edit::SelectAll));
    }

    pub fn row(&self, field: Field) -> Row {
        let (spec, entry) = (field.spec(), self.0.get(&field).cloned().unwrap_or_default());
        let shown = if spec.is_masked { entry.masked() } else { entry };
        Row::labelled(spec.label, Cell(Face::Field(shown, spec.example), Act::Edit(field)))
    }

    /// The address and the name, or the field that is wrong and why.
    pub fn read(&self) -> Result<(Address, String), (Field, String)> {
        let address = self.get(Field::Address).parse();
        let address =
            address.map_err(|why| (Field::Address, format!("For the address, {why}.")))?;
        let name = self.get(Field::Name);
        let name = check_name(&name).map_err(|_| (Field::Name, "Give yourself a name.".into()))?;
        Ok((address, name.into()))
    }
}
