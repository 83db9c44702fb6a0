//! The bytes of the content, by path: the default ones, and those of folders that are laid over them.

mod shelf;

use std::collections::BTreeMap;
use std::io;
use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard};

use bytes::Bytes;
use shelf::Shelf;

use super::{Fault, model};
use crate::typed::{closest, composed};

/// The folders of definitions, and the definitions that stand alone.
pub(super) const FOLDERS: [&str; 12] = [
    "abilities",
    "behaviours",
    "bodies",
    "brains",
    "bullets",
    "characters",
    "fixtures",
    "items",
    "levels",
    "matches",
    "queries",
    "weapons",
];
const SINGLES: [&str; 3] = ["rules.ron", "sounds.ron", "tags.ron"];
/// A definition moves here when another takes its path, since that one may extend it.
pub(super) const BENEATH: &str = "default/";

#[derive(Clone, Default)]
pub struct Files {
    held: BTreeMap<String, Bytes>,
    /// Their files are read when a definition names them. The last goes first.
    shelves: Vec<Shelf>,
    /// The glTF files in `levels/`.
    grounds: Vec<String>,
    /// What was wrong with a folder's definitions before any was parsed.
    pub(super) faults: Vec<Fault>,
    ledger: Arc<Mutex<Ledger>>,
}

/// What one load has read.
#[derive(Default)]
struct Ledger {
    files: BTreeMap<String, Bytes>,
    bytes: usize,
    models: BTreeMap<String, Result<Bytes, String>>,
    model_bytes: usize,
}

impl Files {
    pub const MAX_FILE_BYTES: usize = 64 << 20;
    /// These two are of all the files that the content uses.
    pub const MAX_BYTES: usize = 512 << 20;
    pub const MAX_COUNT: usize = 4096;
    pub const MAX_PATH_BYTES: usize = 240;
    /// Where [`Files::with_level`] puts a level's own folder.
    pub const OWN_LEVEL: &str = "levels/own/";

    pub fn embedded() -> Files {
        ravelin_assets::files().map(|(path, bytes)| (path, Bytes::from_static(bytes))).collect()
    }

    /// The default content, under a folder if there is one.
    pub fn open(folder: Option<&Path>) -> io::Result<Files> {
        let Some(folder) = folder else { return Ok(Files::embedded()) };
        Files::embedded().with_folder(folder).map_err(|error| {
            let why = format!("cannot read the content folder {}: {error}", folder.display());
            io::Error::new(error.kind(), why)
        })
    }

    /// Adds a file, or replaces the one at that path.
    pub fn with(mut self, path: &str, bytes: impl Into<Vec<u8>>) -> Files {
        self.lay(path.to_owned(), bytes.into().into());
        self
    }

    /// Adds a folder that is laid out like `assets/`.
    pub fn with_folder(mut self, folder: &Path) -> io::Result<Files> {
        let shelf = Shelf::new(folder, "")?;
        for path in shelf.walk()? {
            let lower = path.to_lowercase();
            let folder = path.split_once('/').map(|(first, _)| first);
            let is_placed = folder.map_or(SINGLES.contains(&&*lower), |it| FOLDERS.contains(&it));
            let outcome = match lower.rsplit_once('.') {
                Some((_, "ron")) if is_placed => shelf.read(&path).transpose().map(|bytes| {
                    bytes.map(|it| self.lay(format!("{}ron", &path[..path.len() - 3]), it))
                }),
                Some((_, "ron")) => Some(Err(misplaced(&path))),
                Some((rest, "txt")) if rest.ends_with(".ron") => {
                    Some(Err("ends in .txt, so it is not read. Rename it".into()))
                }
                Some((_, "glb" | "gltf")) if folder == Some("levels") => {
                    self.grounds.push(path);
                    continue;
                }
                _ => None,
            };
            if let Some(Err(why)) = outcome {
                self.faults.push(Fault::in_whole(&path, format!("this file {why}.")));
            }
        }
        self.shelves.push(shelf);
        Ok(self)
    }

    /// Adds a level from anywhere on disk: a glTF file with any RON file of its name, or a RON file
    /// alone. Its id, which is returned, is the file's name.
    pub fn with_level(mut self, file: &Path) -> io::Result<(Files, String)> {
        let file = file.canonicalize()?;
        let (Some(folder), Some(name), true) = (file.parent(), file.file_name(), file.is_file())
        else {
            return Err(io::Error::other("it is not a file"));
        };
        let (shelf, id) =
            (Shelf::new(folder, Files::OWN_LEVEL)?, composed(&name.to_string_lossy()));
        let (stem, extension) = id.rsplit_once('.').unwrap_or((&id, ""));
        if !["glb", "gltf", "ron"].contains(&&*extension.to_lowercase()) {
            return Err(io::Error::other(
                "it is not a .glb, .gltf or .ron file. Export it as glTF 2.0",
            ));
        }
        let plan = shelf.read(&format!("{}{stem}.ron", Files::OWN_LEVEL));
        let plan = plan.map_err(|why| io::Error::other(format!("{stem}.ron {why}")))?;
        self.lay(format!("{}{id}.ron", Files::OWN_LEVEL), plan.unwrap_or(BARE));
        self.shelves.push(shelf);
        Ok((self, id))
    }

    fn lay(&mut self, path: String, bytes: Bytes) {
        self.ledger = Arc::default();
        let old = self.held.insert(path.clone(), bytes.clone());
        if let Some(old) = old.filter(|old| *old != bytes && path.ends_with(".ron")) {
            self.held.entry(format!("{BENEATH}{path}")).or_insert(old);
        }
    }

    /// A file of content that has loaded.
    pub fn get(&self, path: &str) -> Option<&[u8]> {
        self.held.get(&tidy(path)?).map(AsRef::as_ref)
    }

    pub fn iter(&self) -> impl Iterator<Item = (&str, &Bytes)> {
        self.held.iter().map(|(path, bytes)| (path.as_str(), bytes))
    }

    /// Counts a file as used. `None` if there is none. An error finishes a sentence that begins
    /// with its path.
    pub fn find(&self, path: &str) -> Result<Option<Bytes>, String> {
        let path = tidy(path).ok_or("is outside the content's folder. Move it in")?;
        if let Some(bytes) = self.ledger().files.get(&path) {
            return Ok(Some(bytes.clone()));
        }
        let mut shelves = self.shelves.iter().rev().filter(|_| !path.ends_with(".ron"));
        let shelved = shelves.find_map(|shelf| shelf.read(&path).transpose()).transpose()?;
        let Some(bytes) = shelved.or_else(|| self.held.get(&path).cloned()) else {
            return Ok(None);
        };
        self.enter(path, bytes).map(Some)
    }

    fn enter(&self, path: String, bytes: Bytes) -> Result<Bytes, String> {
        let mut ledger = self.ledger();
        if path.len() > Files::MAX_PATH_BYTES {
            return Err(format!("has a path of over {} bytes. Rename it", Files::MAX_PATH_BYTES));
        }
        ledger.bytes += bytes.len();
        if ledger.bytes > Files::MAX_BYTES {
            return Err(too_much());
        }
        ledger.files.insert(path, bytes.clone());
        Ok(bytes)
    }

    /// ` Closest: "path".`, for a file that is not there.
    pub fn hint(&self, path: &str) -> String {
        let path = tidy(path).unwrap_or_default();
        let name_of = |path: &str| path.rsplit('/').next().unwrap_or_default().to_lowercase();
        let shelved = self.shelves.iter().flat_map(|shelf| shelf.near(&path));
        let known: Vec<String> = shelved.chain(self.held.keys().cloned()).collect();
        match known.iter().find(|it| name_of(it) == name_of(&path)) {
            Some(moved) => format!(" Closest: {moved:?}."),
            None => closest(&path, known.iter().map(String::as_str)),
        }
    }

    /// A glTF file with all that it names, as one checked binary file. An error finishes a sentence
    /// that begins with its path.
    pub fn model(&self, path: &str) -> Result<Bytes, String> {
        let path = tidy(path).ok_or("is outside the content's folder. Move it in")?;
        if let Some(known) = self.ledger().models.get(&path) {
            return known.clone();
        }
        let folder = &path[..path.rfind('/').map_or(0, |at| at + 1)];
        let beside = |name: &str| {
            let path = if is_absolute(name) { name.to_owned() } else { format!("{folder}{name}") };
            self.find(&path)?.ok_or_else(|| {
                let hint = self.hint(&path);
                match hint.strip_suffix('.') {
                    Some(hint) => format!("is not there.{hint}"),
                    None => "is not there. Copy it with the model".into(),
                }
            })
        };
        let bytes = self.find(&path)?.ok_or("is not there")?;
        let packed = model::pack(bytes, beside);
        // Many small models can each name one large buffer.
        let mut ledger = self.ledger();
        ledger.model_bytes += packed.as_ref().map_or(0, Bytes::len);
        let packed = if ledger.model_bytes > Files::MAX_BYTES { Err(too_much()) } else { packed };
        ledger.models.entry(path).or_insert(packed).clone()
    }

    pub(super) fn definitions_in(&self, folder: &str) -> impl Iterator<Item = &str> {
        self.held.keys().map(String::as_str).filter(move |path| {
            path.ends_with(".ron") && path.split_once('/').is_some_and(|(first, _)| first == folder)
        })
    }

    /// A load starts afresh, whatever a clone of these files has read.
    pub(super) fn unread(self) -> Files {
        Files { ledger: Arc::default(), ..self }
    }

    /// Gives an empty definition to each glTF file in `levels/` that nothing has read, and returns
    /// the paths of those.
    pub(super) fn define_bare_levels(&mut self) -> Vec<String> {
        let grounds = std::mem::take(&mut self.grounds);
        let unnamed = grounds.iter().filter(|path| !self.ledger().files.contains_key(*path));
        let stems = unnamed.filter_map(|path| path.rsplit_once('.'));
        let mut plans: Vec<String> = stems.map(|(stem, _)| format!("{stem}.ron")).collect();
        plans.retain(|plan| {
            !self.held.contains_key(plan) && self.held.insert(plan.clone(), BARE).is_none()
        });
        plans
    }

    /// Only what has been read, and the files that the program carries.
    pub(super) fn used(mut self) -> Result<Files, Fault> {
        self.held.retain(|path, _| !path.starts_with(BENEATH));
        self.held.extend(std::mem::take(&mut self.ledger.lock().expect(UNPOISONED).files));
        let bytes: usize = self.held.values().map(Bytes::len).sum();
        if self.held.len() > Files::MAX_COUNT || bytes > Files::MAX_BYTES {
            let largest = self.held.iter().max_by_key(|(_, bytes)| bytes.len());
            let path = largest.map_or("", |(path, _)| path);
            return Err(Fault::in_whole(path, format!("this file {}.", too_much())));
        }
        self.ledger().bytes = 0;
        Ok(Files { held: self.held, ledger: self.ledger, ..Files::default() })
    }

    fn ledger(&self) -> MutexGuard<'_, Ledger> {
        self.ledger.lock().expect(UNPOISONED)
    }
}

const UNPOISONED: &str = "keeping a ledger does not panic";
/// The definition of a level that has none.
const BARE: Bytes = Bytes::from_static(b"()");

impl FromIterator<(String, Bytes)> for Files {
    fn from_iter<T: IntoIterator<Item = (String, Bytes)>>(files: T) -> Files {
        Files { held: files.into_iter().collect(), ..Files::default() }
    }
}

fn too_much() -> String {
    let (count, megabytes) = (Files::MAX_COUNT, Files::MAX_BYTES >> 20);
    format!("takes the content past {count} files or {megabytes} MB, which is the most. Use less")
}

fn misplaced(path: &str) -> String {
    let hint = match path.split_once('/') {
        Some((folder, _)) => closest(folder, FOLDERS),
        None => closest(path, SINGLES),
    };
    format!(
        "is not where definitions go.{hint} Move it into one of {}, or start its name with _ to have it passed over",
        FOLDERS.join(", ")
    )
}

fn is_absolute(path: &str) -> bool {
    path.starts_with(['/', '\\']) || path.contains(':')
}

/// The one spelling of a path. `None` if it leaves the content.
pub fn tidy(path: &str) -> Option<String> {
    let mut parts = Vec::new();
    for part in path.split(['/', '\\']) {
        match part {
            "" | "." => {}
            ".." => drop(parts.pop()?),
            _ => parts.push(part),
        }
    }
    (!is_absolute(path)).then(|| composed(&parts.join("/")))
}
