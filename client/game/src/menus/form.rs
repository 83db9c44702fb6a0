//! What the player types to join a server. A new field is a variant here, and a line in `read`.

use std::collections::BTreeMap;

use ravelin_client::join::Address;
use ravelin_shared::protocol::join::{MAX_NAME_CHARS, MAX_PASSWORD_BYTES, check_name};

use super::page::{Act, Cell, Face, Row};
use crate::hud::plain;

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
pub struct Form(BTreeMap<Field, String>);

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
    pub fn get(&self, field: Field) -> &str {
        self.0.get(&field).map_or("", String::as_str)
    }

    pub fn set(&mut self, field: Field, text: &str) {
        self.0.remove(&field);
        self.append(field, text);
    }

    pub fn append(&mut self, field: Field, more: &str) {
        let text = self.0.entry(field).or_default();
        let room = field.spec().most_chars - text.chars().count();
        text.extend(plain(more).chars().take(room));
    }

    pub fn erase(&mut self, field: Field) {
        self.0.entry(field).or_default().pop();
    }

    pub fn row(&self, field: Field) -> Row {
        let (spec, text) = (field.spec(), self.get(field));
        let shown = if spec.is_masked { "•".repeat(text.chars().count()) } else { text.into() };
        Row::labelled(spec.label, Cell(Face::Field(shown, spec.example), Act::Edit(field)))
    }

    /// The address and the name, or the field that is wrong and why.
    pub fn read(&self) -> Result<(Address, String), (Field, String)> {
        let address = self.get(Field::Address).parse();
        let address =
            address.map_err(|why| (Field::Address, format!("For the address, {why}.")))?;
        let name = check_name(self.get(Field::Name));
        let name = name.map_err(|_| (Field::Name, "Give yourself a name.".into()))?;
        Ok((address, name.into()))
    }
}
