//! The key that each server had when it was first joined.
//!
//! The file has an address and a fingerprint on each line. It is only ever added to, so programs
//! that share it cannot undo each other's changes. The last line for an address counts.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use ravelin_shared::protocol::join::Fingerprint;

use super::{Address, Why};

#[derive(Clone)]
pub struct KnownServers {
    path: Option<PathBuf>,
    lines: String,
    trusts_new_keys: bool,
}

impl KnownServers {
    /// Forgotten when the program ends.
    pub fn in_memory() -> KnownServers {
        KnownServers { path: None, lines: String::new(), trusts_new_keys: false }
    }

    pub fn in_folder(folder: &Path) -> KnownServers {
        KnownServers { path: Some(folder.join("known_servers")), ..KnownServers::in_memory() }
    }

    /// Whether a changed key replaces the old one, and is not refused.
    pub fn trusting_new_keys(self, trusts_new_keys: bool) -> KnownServers {
        KnownServers { trusts_new_keys, ..self }
    }

    /// In place of any that the address had.
    pub fn pin(&mut self, address: &Address, key: Fingerprint) -> Result<(), Why> {
        self.read()?;
        self.remember(address, key)
    }

    fn read(&mut self) -> Result<(), Why> {
        if let Some(path) = &self.path {
            self.lines = match fs::read(path) {
                Ok(bytes) => encoding_rs::UTF_8.decode(&bytes).0.into(),
                Err(error) if error.kind() == ErrorKind::NotFound => String::new(),
                Err(error) => return Err(Why::KnownServers { path: path.clone(), error }),
            };
        }
        Ok(())
    }

    pub(super) fn check(&mut self, address: &Address, key: Fingerprint) -> Result<(), Why> {
        self.read()?;
        match self.pinned(address) {
            Some(pinned) if pinned != Some(key) && !self.trusts_new_keys => {
                Err(Why::ChangedKey(key))
            }
            _ => Ok(()),
        }
    }

    pub(super) fn remember(&mut self, address: &Address, key: Fingerprint) -> Result<(), Why> {
        if self.pinned(address) == Some(Some(key)) {
            return Ok(());
        }
        let gap = if self.lines.is_empty() || self.lines.ends_with('\n') { "" } else { "\n" };
        let line = format!("{gap}{address} {key}\n");
        self.lines += &line;
        let Some(path) = &self.path else { return Ok(()) };
        append(path, &line).map_err(|error| Why::KnownServers { path: path.clone(), error })
    }

    /// A line whose fingerprint is damaged still pins its address, to no key at all.
    fn pinned(&self, address: &Address) -> Option<Option<Fingerprint>> {
        self.lines.lines().rev().find_map(|line| {
            let mut words = line.split_whitespace();
            (words.next()?.parse().as_ref() == Ok(address))
                .then(|| Fingerprint::parse(words.next()?))
        })
    }
}

fn append(path: &Path, line: &str) -> io::Result<()> {
    fs::create_dir_all(path.parent().expect("the file is in a folder"))?;
    File::options().create(true).append(true).open(path)?.write_all(line.as_bytes())
}
