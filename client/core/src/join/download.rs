//! Gets together the files of a server's content: those at hand, those in the cache, and the rest
//! from the server.

use std::collections::{HashMap, HashSet};
use std::io::{Read, Write};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};

use bytes::Bytes;
use ravelin_shared::content::{Files, Hash};
use ravelin_shared::protocol::join::frame;
use ravelin_shared::protocol::manifest::{Listing, Manifest, Wanted};

use super::{Cache, Why};

const PIECE_BYTES: usize = 64 << 10;

/// How far a download has got, for another thread to show.
#[derive(Debug, Default)]
pub struct Download {
    done: AtomicU64,
    total: AtomicU64,
    is_cancelled: AtomicBool,
}

impl Download {
    /// The bytes that have come and that are to come in all, once one has begun.
    pub fn bytes(&self) -> Option<(u64, u64)> {
        Some((self.done.load(Relaxed), self.total.load(Relaxed))).filter(|(_, total)| *total > 0)
    }

    pub fn cancel(&self) {
        self.is_cancelled.store(true, Relaxed);
    }
}

pub(super) struct Collector<'a> {
    at_hand: HashMap<Hash, Bytes>,
    /// Files of the cache that are not what their names say.
    damaged: HashSet<Hash>,
    cache: &'a Cache,
    download: &'a Download,
}

impl<'a> Collector<'a> {
    pub fn new(held: &Files, cache: &'a Cache, download: &'a Download) -> Collector<'a> {
        let built_in = Files::embedded();
        let all = built_in.iter().chain(held.iter());
        let at_hand = all.map(|(_, bytes)| (blake3::hash(bytes).into(), bytes.clone())).collect();
        Collector { at_hand, damaged: HashSet::new(), cache, download }
    }

    /// `None` if the cache has let it down, so that it must ask again.
    pub fn collect(
        &mut self,
        manifest: &Manifest,
        mut stream: impl Read + Write,
    ) -> Result<Option<Files>, Why> {
        manifest.check()?;
        let (mut wanted, mut asked) = (Wanted::default(), HashSet::new());
        for (place, listing) in (0..).zip(&manifest.0) {
            let is_cached = !self.damaged.contains(&listing.hash) && self.cache.has(listing);
            if !self.at_hand.contains_key(&listing.hash) && !is_cached && asked.insert(listing.hash)
            {
                wanted.0.insert(place);
            }
        }
        stream.write_all(&frame(&wanted))?;
        stream.flush()?;

        let coming = || wanted.0.iter().map(|place| &manifest.0[usize::from(*place)]);
        self.download.done.store(0, Relaxed);
        self.download.total.store(coming().map(|it| u64::from(it.bytes)).sum(), Relaxed);
        let outcome = coming().try_for_each(|listing| self.receive(listing, &mut stream));
        drop(stream);
        let files = outcome.is_ok().then(|| self.gather(manifest)).flatten();
        // What has come is kept even after a failure, so that the next try starts further on.
        for listing in coming() {
            self.at_hand.get(&listing.hash).inspect(|bytes| self.cache.write(listing, bytes));
        }
        self.cache.trim();
        outcome.map(|()| files)
    }

    fn receive(&mut self, listing: &Listing, stream: &mut impl Read) -> Result<(), Why> {
        let mut bytes = vec![0; listing.bytes as usize];
        for piece in bytes.chunks_mut(PIECE_BYTES) {
            if self.download.is_cancelled.load(Relaxed) {
                return Err(Why::Cancelled);
            }
            stream.read_exact(piece)?;
            self.download.done.fetch_add(piece.len() as u64, Relaxed);
        }
        if blake3::hash(&bytes) != listing.hash {
            return Err(Why::FalseFile);
        }
        self.at_hand.insert(listing.hash, bytes.into());
        Ok(())
    }

    fn gather(&mut self, manifest: &Manifest) -> Option<Files> {
        let files = manifest.0.iter().map(|listing| {
            let bytes =
                self.at_hand.get(&listing.hash).cloned().or_else(|| self.cache.read(listing));
            match &bytes {
                Some(bytes) => drop(self.at_hand.insert(listing.hash, bytes.clone())),
                None => drop(self.damaged.insert(listing.hash)),
            }
            // A false size would get many copies of a large file past the limit.
            Some((listing.path.clone(), bytes.filter(|it| it.len() == listing.bytes as usize)?))
        });
        files.collect::<Vec<_>>().into_iter().collect()
    }
}
