//! The files of a server's content, for a client that lacks some.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use crate::content::{Files, Hash, tidy};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Manifest(pub Vec<Listing>);

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Listing {
    pub path: String,
    pub hash: Hash,
    pub bytes: u32,
}

/// A client's answer: places in the manifest. Those files then follow in order, with no framing.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Wanted(pub BTreeSet<u16>);

impl Wanted {
    pub const MAX_BYTES: usize = 16 + 3 * Files::MAX_COUNT;
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum Excess {
    #[error("it has over {} files", Files::MAX_COUNT)]
    Count,
    #[error("it has a file of over {} MB, or over {} MB in all", Files::MAX_FILE_BYTES >> 20, Files::MAX_BYTES >> 20)]
    Size,
    #[error("it has a path that is too long, repeats, or leaves its folder")]
    Path,
}

impl Manifest {
    pub const MAX_BYTES: usize = Files::MAX_COUNT * (Files::MAX_PATH_BYTES + 128);

    pub fn of(files: &Files) -> Manifest {
        let listings = files.iter().map(|(path, bytes)| Listing {
            path: path.into(),
            hash: blake3::hash(bytes).into(),
            bytes: bytes.len() as u32,
        });
        Manifest(listings.collect())
    }

    /// Identifies the content.
    pub fn hash(&self) -> Hash {
        blake3::hash(&super::encode(self)).into()
    }

    /// It comes from a stranger, so this goes before any download.
    pub fn check(&self) -> Result<(), Excess> {
        let sizes = || self.0.iter().map(|it| u64::from(it.bytes));
        let is_plain = |path: &String| {
            path.len() <= Files::MAX_PATH_BYTES && tidy(path).as_ref() == Some(path)
        };
        if self.0.len() > Files::MAX_COUNT {
            Err(Excess::Count)
        } else if sizes().any(|it| it > Files::MAX_FILE_BYTES as u64)
            || sizes().sum::<u64>() > Files::MAX_BYTES as u64
        {
            Err(Excess::Size)
        } else if !self.0.iter().all(|it| is_plain(&it.path))
            || !self.0.is_sorted_by(|a, b| a.path < b.path)
        {
            Err(Excess::Path)
        } else {
            Ok(())
        }
    }
}
