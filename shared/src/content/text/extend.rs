//! `extends: "id"`: a definition takes from another whatever it does not say itself.

use std::collections::BTreeMap;

use super::outline::{Entry, Group};
use super::{Document, Edit, Slip};

impl Document {
    /// Takes `extends` out of the text, and returns the id that it names.
    pub fn take_parent(&mut self) -> Result<Option<String>, Slip> {
        let Some(root) = self.outline()? else { return Ok(None) };
        let Some(entry) = root.field(&self.text, "extends") else { return Ok(None) };
        self.extends_line = self.line_of(entry.span().start);
        let id = ron::from_str(&self.text[entry.value.clone()]).map_err(|_| {
            let why = "extends takes one id in straight double quotes, as in: extends: \"grunt\",";
            (self.extends_line, why.to_owned())
        })?;
        self.edit(vec![(entry.span(), String::new(), false)]);
        Ok(Some(id))
    }

    pub fn inherit(&mut self, parent: &Document) -> Result<(), Slip> {
        let (Some(own), Ok(Some(theirs))) = (self.outline()?, parent.outline()) else {
            return Ok(());
        };
        let mut merger = Merger { own: &self.text, theirs: &parent.text, edits: Vec::new() };
        merger.merge(&own, &theirs);
        let edits = merger.edits;
        self.edit(edits);
        if self.len() > Document::MAX_BYTES {
            return Err((self.extends_line, Document::too_long()));
        }
        Ok(())
    }
}

struct Merger<'a> {
    own: &'a str,
    theirs: &'a str,
    edits: Vec<Edit>,
}

impl Merger<'_> {
    /// Both groups are fields, or both are a map's entries.
    fn merge(&mut self, own: &Group, theirs: &Group) {
        let mut unsaid: BTreeMap<_, _> =
            theirs.entries.iter().map(|entry| (entry.key_in(self.theirs), entry)).collect();
        let place = self.edits.len();
        for entry in &own.entries {
            match unsaid.remove(&entry.key_in(self.own)) {
                Some(_) if self.own[entry.value.clone()] == *"None" => {
                    self.edits.push((entry.span(), String::new(), false));
                }
                Some(other) => self.merge_values(entry, other),
                None => {}
            }
        }
        let texts = unsaid.values().map(|it| &self.theirs[it.span().start..it.value.end]);
        let inherited: String = texts.map(|text| text.replace('\n', " ") + ",").collect();
        self.edits.insert(place, (own.open + 1..own.open + 1, inherited, true));
    }

    /// A list, a tuple, a number or another variant takes the old one's place whole.
    fn merge_values(&mut self, own: &Entry, theirs: &Entry) {
        let (Some(mine), Some(other)) = (&own.group, &theirs.group) else { return };
        let head = |text: &str, entry: &Entry, group: &Group| {
            text[entry.value.start..=group.open].replace(char::is_whitespace, "")
        };
        let opening = head(self.own, own, mine);
        if opening != head(self.theirs, theirs, other) || opening.ends_with('[') {
            return;
        }
        match (&mine.entries[..], &other.entries[..]) {
            (mine_all, others) if mine_all.iter().chain(others).all(|it| it.key.is_some()) => {
                self.merge(mine, other);
            }
            // A variant round some fields, such as `Gun((damage: 2))`.
            ([only], [other]) if self.own[only.value.clone()].starts_with(['(', '{']) => {
                self.merge_values(only, other);
            }
            _ => {}
        }
    }
}
