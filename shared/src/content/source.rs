//! Reads one definition, and says what is wrong with it and where.

use std::cell::RefCell;
use std::ops::RangeInclusive;

use bytes::Bytes;
use serde::de::DeserializeOwned;

use super::files::tidy;
use super::library::{Library, id_of};
use super::rig::Rigs;
use super::text::Document;
use super::{Catalogue, Fault, Faults, Files, Named};
use crate::typed::closest;

/// Nobody reads more than this of one file, and finding the line of each takes a pass over it.
const MAX_FAULTS: usize = 100;

pub(super) struct Source<'a> {
    library: &'a Library,
    path: &'a str,
    faults: &'a mut Faults,
    earlier_faults: usize,
    /// As parsing has left it, if that had anything to mend.
    mended: Option<Document>,
}

impl<'a> Source<'a> {
    pub fn new(library: &'a Library, path: &'a str, faults: &'a mut Faults) -> Source<'a> {
        Source { library, path, earlier_faults: faults.0.len(), faults, mended: None }
    }

    /// The file's name, without folder or extension.
    pub fn id(&self) -> &'a str {
        id_of(self.path)
    }

    pub fn files(&self) -> &'a Files {
        &self.library.files
    }

    pub fn rigs(&self) -> &'a RefCell<Rigs> {
        &self.library.rigs
    }

    pub fn fault_count(&self) -> usize {
        self.faults.0.len()
    }

    fn is_full(&self) -> bool {
        self.fault_count() - self.earlier_faults >= MAX_FAULTS
    }

    /// After a fault it still gives what it can, so that the checks that follow find theirs.
    pub fn parse<T: DeserializeOwned>(&mut self) -> Option<T> {
        let mut slips = Vec::new();
        let page = self.library.page(self.path);
        let mut document = page.document.clone().map_err(|slip| slips.push(slip)).ok();
        let parsed = document.as_mut().and_then(|document| document.parse(&mut slips));
        self.mended = document.filter(|_| !slips.is_empty());
        slips.into_iter().for_each(|(line, message)| self.fault_at(line, message));
        parsed
    }

    /// Whether the file's own text has a word.
    pub fn has(&self, word: &str) -> bool {
        let page = self.library.page(self.path);
        page.document.as_ref().is_ok_and(|it| it.places_of(word).next().is_some())
    }

    /// Reports a fault on the first line that holds `near` as a whole word, and that has not had
    /// this same fault.
    pub fn fault(&mut self, near: &str, message: String) {
        self.fault_before(near, |_| false, message);
    }

    /// Of the places where `near` stands, it prefers one that the wrong value follows.
    fn fault_before(&mut self, near: &str, is_wrong: impl Fn(&str) -> bool, message: String) {
        let page = self.library.page(self.path);
        let (Ok(document), false) = (&page.document, self.is_full()) else { return };
        let document = self.mended.as_ref().unwrap_or(document);
        let all = || document.places_of(near);
        let mut places: Vec<_> =
            all().filter(|(_, rest)| is_wrong(rest)).take(MAX_FAULTS).collect();
        if places.is_empty() {
            places.extend(all().take(MAX_FAULTS));
        }
        let own = &self.faults.0[self.earlier_faults..];
        let repeats = own.iter().filter(|it| it.message == message).count();
        // A field may be named by a check that looks at it more than once.
        let place = places.get(if near.starts_with('"') { repeats } else { 0 }).or(places.last());
        let line = place.map_or(document.extends_line.max(1), |(at, _)| document.line_of(*at));
        self.fault_at(line, message);
    }

    /// The file and the first line that holds a word, for a fault that shows only later.
    pub fn place_of(&self, word: &str) -> (String, usize) {
        let page = self.library.page(self.path);
        let line = page.document.as_ref().map_or(1, |document| {
            let first = document.places_of(word).next();
            first.map_or(document.extends_line.max(1), |(at, _)| document.line_of(at))
        });
        (self.path.to_owned(), line)
    }

    /// The place of each entry of a list, from a field that each has once. Past the first few, whose
    /// lines each take a pass over the file to find, it is the list's own.
    pub fn places_in(
        &self,
        list: &str,
        field: &str,
    ) -> impl Iterator<Item = (String, usize)> + use<> {
        let (page, whole) = (self.library.page(self.path), self.place_of(list));
        let lines =
            page.document.iter().flat_map(|it| it.places_of(field).map(|(at, _)| it.line_of(at)));
        let lines = lines.take(2 * MAX_FAULTS).map(|line| (self.path.to_owned(), line));
        Vec::from_iter(lines).into_iter().chain(std::iter::repeat(whole))
    }

    /// A fault that has its place already, which may be in a file that this one names.
    pub fn report(&mut self, fault: Fault) {
        if !self.is_full() {
            self.faults.0.push(fault);
        }
    }

    fn fault_at(&mut self, line: usize, message: String) {
        self.faults.0.push(Fault { file: self.path.to_owned(), line, message });
    }

    pub fn check_range(&mut self, field: &str, value: f32, range: RangeInclusive<f32>) {
        if range.contains(&value) {
            return;
        }
        // A time has been rounded to a tick.
        let is_it =
            |it: f32| it == value || (it - value).abs() < 0.01 || it.is_nan() && value.is_nan();
        let is_wrong = |rest: &str| {
            let words = rest.split(|it: char| it.is_whitespace() || "()[]{},".contains(it));
            words.filter_map(|word| word.parse().ok()).any(is_it)
        };
        let (low, high) = range.into_inner();
        self.fault_before(
            field,
            is_wrong,
            format!("{field} must be from {low} to {high}, not {value}."),
        );
    }

    /// A file that is this one's neighbour, or else the path as it is, from the content's root.
    pub fn locate(&self, path: &str) -> String {
        let beside = tidy(&format!("{}/../{path}", self.path)).filter(|_| !path.starts_with('/'));
        beside.filter(|it| self.is_there(it)).unwrap_or_else(|| path.into())
    }

    /// The neighbour that has this file's name and one of the extensions.
    pub fn beside(&self, extensions: &[&str]) -> Option<String> {
        // A level from outside the content has its file's whole name as its id.
        let named = self.path.strip_suffix(".ron")?;
        let stem = named.strip_suffix(".ron").unwrap_or(named);
        let mut paths =
            extensions.iter().flat_map(|it| [it.to_string(), it.to_uppercase()]).map(|it| {
                let extension = format!(".{it}");
                if stem.ends_with(&extension) { stem.into() } else { format!("{stem}{extension}") }
            });
        paths.find(|path| self.is_there(path))
    }

    /// One that cannot be read is there, and its reader will say why.
    fn is_there(&self, path: &str) -> bool {
        !matches!(self.files().find(path), Ok(None))
    }

    /// The bytes of another file, which this one names.
    pub fn file(&mut self, path: &str) -> Option<Bytes> {
        let why = match self.files().find(path) {
            Ok(Some(bytes)) => return Some(bytes),
            _ if self.is_full() => return None,
            Ok(None) => match self.files().hint(path) {
                hint if hint.is_empty() => {
                    format!("there is no file {path:?}. Paths start at the content's folder.")
                }
                hint => format!("there is no file {path:?}.{hint}"),
            },
            Err(why) => format!("{path} {why}."),
        };
        self.file_fault(path, why);
        None
    }

    /// A glTF file that this one names, in its checked and binary form.
    pub fn model(&mut self, path: &str) -> Option<Bytes> {
        self.file(path)?;
        self.files().model(path).map_err(|why| self.file_fault(path, format!("{path} {why}."))).ok()
    }

    pub fn file_fault(&mut self, path: &str, message: String) {
        let name = path.rsplit(['/', '\\']).next().unwrap_or(path);
        self.fault(name, message);
    }

    pub fn resolve<T>(
        &mut self,
        what: &str,
        named: &mut Named,
        catalogue: &Catalogue<T>,
    ) -> Option<()> {
        named.place = self.find(what, &named.name, catalogue)?.0;
        Some(())
    }

    /// Another definition, which this one names, with its place in its catalogue.
    pub fn find<'c, T>(
        &mut self,
        what: &str,
        id: &str,
        catalogue: &'c Catalogue<T>,
    ) -> Option<(u16, &'c T)> {
        if let Some(found) = catalogue.get(id) {
            let place = catalogue.keys().position(|known| known == id)?;
            return Some((place as u16, found.as_ref()?));
        }
        if !self.is_full() {
            let known = || catalogue.keys().map(String::as_str);
            let hint = match closest(id, known()) {
                hint if hint.is_empty() && !catalogue.is_empty() => {
                    let more = if catalogue.len() > 24 { ", …" } else { "." };
                    format!(" There are: {}{more}", known().take(24).collect::<Vec<_>>().join(", "))
                }
                hint => hint,
            };
            self.fault(&format!("{id:?}"), format!("there is no {what} {id:?}.{hint}"));
        }
        None
    }
}

/// `Some` if every one is, but it goes on to the end, so that each has its faults reported.
pub(super) fn each<T>(outcomes: impl IntoIterator<Item = Option<T>>) -> Option<Vec<T>> {
    outcomes.into_iter().collect::<Vec<_>>().into_iter().collect()
}
