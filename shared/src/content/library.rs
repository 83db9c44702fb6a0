//! The definitions of one load, each read once and with what it extends worked in.

use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use super::files::BENEATH;
use super::rig::Rigs;
use super::text::{Document, Slip};
use super::{Fault, Faults, Files};
use crate::typed::closest;

/// Of definitions that each extend the next.
const MAX_ANCESTORS: usize = 16;
/// Of all definitions together. Many short ones can each extend a long one.
const MAX_TEXT_BYTES: usize = 16 << 20;

pub(super) struct Library {
    pub files: Files,
    pub rigs: RefCell<Rigs>,
    pages: RefCell<BTreeMap<String, Rc<Page>>>,
    text_bytes: Cell<usize>,
}

pub(super) struct Page {
    pub document: Result<Document, Slip>,
    /// The paths of what it extends, nearest first.
    ancestors: Vec<String>,
}

/// A file's name, without folder or extension.
pub(super) fn id_of(path: &str) -> &str {
    let name = path.rsplit('/').next().unwrap_or_default();
    name.strip_suffix(".ron").unwrap_or(name)
}

impl Library {
    pub fn new(files: Files) -> Library {
        Library {
            files: files.unread(),
            rigs: RefCell::default(),
            pages: RefCell::default(),
            text_bytes: Cell::new(0),
        }
    }

    pub fn page(&self, path: &str) -> Rc<Page> {
        if let Some(page) = self.pages.borrow().get(path) {
            return page.clone();
        }
        let mut ancestors = Vec::new();
        let page = Rc::new(Page { document: self.read(path, &mut ancestors), ancestors });
        self.pages.borrow_mut().insert(path.into(), page.clone());
        page
    }

    fn read(&self, path: &str, ancestors: &mut Vec<String>) -> Result<Document, Slip> {
        let (document, mut parent) = self.read_alone(path)?;
        let (line, mut line_of_descent) = (document.extends_line, vec![document]);
        while let Some(next) = parent {
            let is_cycle = next == path || ancestors.contains(&next);
            ancestors.push(next.clone());
            if is_cycle || ancestors.len() > MAX_ANCESTORS {
                let ids = std::iter::once(path).chain(ancestors.iter().map(String::as_str));
                let ids = ids.map(id_of).collect::<Vec<_>>().join(" extends ");
                return Err(match is_cycle {
                    true => (line, format!("this is a cycle: {ids}. Remove one `extends`.")),
                    false => (line, format!("`extends` can go {MAX_ANCESTORS} deep at most.")),
                });
            }
            let (older, above) = self.read_alone(&next).map_err(|(_, why)| (line, why))?;
            line_of_descent.push(older);
            parent = above;
        }
        let eldest = line_of_descent.pop().expect("it holds the definition itself");
        line_of_descent.into_iter().try_rfold(eldest, |parent, mut child| {
            child.inherit(&parent).map(|()| child).map_err(|(_, why)| (line, why))
        })
    }

    /// With the path of what it extends.
    fn read_alone(&self, path: &str) -> Result<(Document, Option<String>), Slip> {
        let bytes = self.files.find(path).map_err(|why| (1, format!("this file {why}.")))?;
        let bytes = bytes.ok_or((1, "this file is missing.".into()))?;
        self.text_bytes.update(|it| it + bytes.len().min(Document::MAX_BYTES));
        if self.text_bytes.get() > MAX_TEXT_BYTES {
            let most = MAX_TEXT_BYTES >> 20;
            return Err((
                1,
                format!("the definitions together are over {most} MB, which is the most."),
            ));
        }
        let mut document = Document::new(&bytes)?;
        let Some(id) = document.take_parent()? else { return Ok((document, None)) };
        let beneath = format!("{BENEATH}{path}");
        if id == id_of(path) && self.files.get(&beneath).is_some() {
            return Ok((document, Some(beneath)));
        }
        let folder = path.split('/').next().unwrap_or_default();
        let siblings = || self.files.definitions_in(folder);
        match siblings().find(|it| id_of(it) == id) {
            Some(parent) => Ok((document, Some(parent.into()))),
            None => {
                let hint = closest(&id, siblings().map(id_of).chain([id_of(path)]));
                Err((
                    document.extends_line,
                    format!("there is no {id:?} in {folder} to extend.{hint}"),
                ))
            }
        }
    }

    /// In order, each once, and without those that a definition only has from what it extends.
    pub fn sorted(&self, faults: Faults) -> Faults {
        let pages = self.pages.borrow();
        let all: BTreeSet<Fault> = faults.0.into_iter().chain(self.files.faults.clone()).collect();
        let said: BTreeSet<(&str, &str)> = all.iter().map(|it| (&*it.file, &*it.message)).collect();
        let is_echo = |fault: &Fault| {
            let Some(page) = pages.get(&fault.file) else { return false };
            let line = page.document.as_ref().map_or(fault.line, |it| it.extends_line);
            let has_it = |path: &String| said.contains(&(&**path, &*fault.message));
            fault.line == line
                && !page.ancestors.contains(&fault.file)
                && page.ancestors.iter().any(has_it)
        };
        Faults(all.iter().filter(|fault| !is_echo(fault)).cloned().collect())
    }
}
