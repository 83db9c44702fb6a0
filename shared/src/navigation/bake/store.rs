//! Keeps baked meshes on disk, each in a file that is named by its key and starts with a checksum.

use std::cmp::Reverse;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use super::Baked;
use crate::content::Hash;
use crate::{private_file, protocol};

/// Past either, the files that have gone longest unused are removed.
const MAX_FILES: usize = 256;
const MAX_BYTES: u64 = 256 << 20;
const EXTENSION: &str = "nav";

fn path_of(folder: &Path, key: Hash) -> PathBuf {
    folder.join(format!("{}.{EXTENSION}", blake3::Hash::from(key)))
}

/// `None` if it is missing or damaged.
pub fn read(folder: &Path, key: Hash) -> Option<Baked> {
    let (file, mut bytes) = (File::open(path_of(folder, key)).ok()?, Vec::new());
    (&file).take(MAX_BYTES).read_to_end(&mut bytes).ok()?;
    let (_, body) = bytes.split_first_chunk().filter(|(sum, body)| blake3::hash(body) == **sum)?;
    let (baked, _) = protocol::decode::<Baked, { Baked::MAX_BYTES }>(body).ok()?;
    // It counts as new again. A cache that cannot be written to still serves.
    let writable = File::options().append(true).open(path_of(folder, key));
    writable.and_then(|file| file.set_modified(SystemTime::now())).ok();
    (baked.key == key).then_some(baked)
}

pub fn write(folder: &Path, meshes: &[Baked]) -> io::Result<()> {
    for baked in meshes {
        let body = protocol::encode(baked);
        let bytes = [blake3::hash(&body).as_bytes(), &body[..]].concat();
        private_file::replace(&path_of(folder, baked.key), &bytes)?;
    }
    let paths = fs::read_dir(folder)?.filter_map(|entry| Some(entry.ok()?.path()));
    let ours = paths.filter(|path| path.extension().is_some_and(|it| it == EXTENSION));
    let mut files: Vec<_> = ours.filter_map(|path| Some((path.metadata().ok()?, path))).collect();
    files.sort_by_key(|(facts, _)| Reverse(facts.modified().ok()));
    let mut total = 0;
    for (nth, (facts, path)) in files.iter().enumerate() {
        total += facts.len();
        if nth >= MAX_FILES || total > MAX_BYTES {
            // Another program may be tidying too.
            fs::remove_file(path).ok();
        }
    }
    Ok(())
}
