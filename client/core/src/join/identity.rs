//! What makes a player the same player from one day to the next.

use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use ravelin_shared::private_file;
use ravelin_shared::protocol::identity::Secret;
use ravelin_shared::protocol::join::Fingerprint;

#[derive(Clone, Copy)]
pub struct Identity([u8; 32]);

#[derive(Debug, thiserror::Error)]
pub enum IdentityError {
    #[error("cannot keep your identity in {} ({}). Choose another folder with --data", .0.display(), .1)]
    Unusable(PathBuf, io::Error),
    #[error("{} is damaged. Restore it, or delete it to start again as a new player", .0.display())]
    Damaged(PathBuf),
}

impl Identity {
    pub fn random() -> Identity {
        let mut bytes = [0; 32];
        getrandom::fill(&mut bytes).expect("every system that can run TLS has randomness");
        Identity(bytes)
    }

    /// It is made on first use.
    pub fn in_folder(folder: &Path) -> Result<Identity, IdentityError> {
        let path = folder.join("identity");
        let read = fs::read(&path).or_else(|error| {
            if error.kind() != ErrorKind::NotFound {
                return Err(error);
            }
            let hex = blake3::Hash::from(Identity::random().0).to_hex();
            private_file::create(&path, format!("{hex}\n").as_bytes())?;
            fs::read(&path)
        });
        let bytes = read.map_err(|error| IdentityError::Unusable(path.clone(), error))?;
        let hash = blake3::Hash::from_hex(encoding_rs::UTF_8.decode(&bytes).0.trim());
        hash.map(|hash| Identity(hash.into())).map_err(|_| IdentityError::Damaged(path))
    }

    /// One of many players that a program plays.
    pub fn numbered(&self, number: usize) -> Identity {
        Identity(blake3::keyed_hash(&self.0, &(number as u64).to_le_bytes()).into())
    }

    pub fn secret_for(&self, server: Fingerprint) -> Secret {
        Secret(blake3::keyed_hash(&self.0, server.as_bytes()).into())
    }
}
