//! Downloaded files. Each is named by its hash, so no path that a server gives touches the disk.

use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use bytes::Bytes;
use ravelin_shared::protocol::manifest::Listing;

/// Past this, the files that have gone longest unused are removed.
const MAX_BYTES: u64 = 2 << 30;
/// Small files take up more of a disk than they hold.
const BLOCK_BYTES: u64 = 64 << 10;

/// The default keeps nothing. One that cannot be written costs only a download, so it says nothing.
#[derive(Clone, Debug, Default)]
pub struct Cache(Option<PathBuf>);

impl Cache {
    pub fn in_folder(data: &Path) -> Cache {
        Cache(Some(data.join("cache").join("content")))
    }

    fn place_of(&self, listing: &Listing) -> Option<PathBuf> {
        Some(self.0.as_ref()?.join(blake3::Hash::from(listing.hash).to_hex().as_str()))
    }

    /// Quick, since a server waits on it. The file may yet prove to be damaged.
    pub(super) fn has(&self, listing: &Listing) -> bool {
        let about = self.place_of(listing).and_then(|place| place.metadata().ok());
        about.is_some_and(|it| it.len() == u64::from(listing.bytes))
    }

    pub(super) fn read(&self, listing: &Listing) -> Option<Bytes> {
        let (file, mut bytes) = (File::open(self.place_of(listing)?).ok()?, Vec::new());
        (&file).take(listing.bytes.into()).read_to_end(&mut bytes).ok()?;
        file.set_modified(SystemTime::now()).ok();
        (blake3::hash(&bytes) == listing.hash).then(|| bytes.into())
    }

    /// A write that is cut short does no harm, since every read checks the hash.
    pub(super) fn write(&self, listing: &Listing, bytes: &[u8]) {
        let Some((folder, place)) = self.0.as_ref().zip(self.place_of(listing)) else { return };
        fs::create_dir_all(folder).and_then(|()| fs::write(place, bytes)).ok();
    }

    pub(super) fn trim(&self) {
        self.trim_to(MAX_BYTES);
    }

    fn trim_to(&self, most: u64) {
        let entries = self.0.iter().flat_map(fs::read_dir).flatten().flatten();
        let mut files = Vec::from_iter(entries.filter_map(|entry| {
            let about = entry.metadata().ok()?;
            Some((about.modified().ok()?, about.len().max(BLOCK_BYTES), entry.path()))
        }));
        files.sort_unstable();
        let mut kept = 0;
        for (_, bytes, place) in files.into_iter().rev() {
            kept += bytes;
            if kept > most {
                fs::remove_file(place).ok();
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    #[test]
    fn a_full_cache_keeps_what_was_used_last() {
        let data = tempfile::tempdir().unwrap();
        let cache = Cache::in_folder(data.path());
        let listings = [0, 1, 2].map(|byte| {
            let listing =
                Listing { path: String::new(), hash: blake3::hash(&[byte]).into(), bytes: 1 };
            cache.write(&listing, &[byte]);
            let file = File::open(cache.place_of(&listing).unwrap()).unwrap();
            file.set_modified(SystemTime::UNIX_EPOCH + Duration::from_secs(byte.into())).unwrap();
            listing
        });

        cache.read(&listings[0]).unwrap();
        cache.trim_to(2 * BLOCK_BYTES);

        assert_eq!(listings.map(|it| cache.has(&it)), [true, false, true]);
    }
}
