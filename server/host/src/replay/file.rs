//! A recording as bytes: a signature, then frames. Each frame is a length, its complement, a checksum
//! and an entry, so a file that is cut off anywhere is good up to there, and differs from a damaged one.

use std::io::{self, Read};

use ravelin_shared::content::Files;
use ravelin_shared::protocol;

use super::Entry;

pub(super) const MAGIC: &[u8; 15] = b"RAVELIN REPLAY\n";
pub(super) const FORMAT: u8 = 1;
const MAX_ENTRY_BYTES: usize = Files::MAX_FILE_BYTES + 64;

#[derive(Debug, thiserror::Error)]
pub enum BadRecording {
    #[error(transparent)]
    Unreadable(#[from] io::Error),
    #[error("it is not a Ravelin recording. Make one with --record FILE")]
    Foreign,
    #[error("it is in format {0}, and this program reads {FORMAT}. Use the release that made it")]
    OtherFormat(u8),
    #[error("it is damaged at byte {0}. Get another copy of it")]
    Damaged(u64),
}

fn checksum(body: &[u8]) -> [u8; 4] {
    *blake3::hash(body).as_bytes().first_chunk().expect("a hash is the longer")
}

pub fn frame(body: &[u8]) -> Vec<u8> {
    let length = body.len() as u32;
    [&length.to_le_bytes(), &(!length).to_le_bytes(), &checksum(body), body].concat()
}

/// Gives the entries, up to the first that is cut off.
pub struct Reader<R> {
    source: R,
    offset: u64,
}

impl<R: Read> Reader<R> {
    pub fn new(source: R) -> Result<Reader<R>, BadRecording> {
        let mut reader = Reader { source, offset: 0 };
        match reader.take(MAGIC.len() + 1)?.as_deref().and_then(|it| it.strip_prefix(MAGIC)) {
            Some([FORMAT]) => Ok(reader),
            Some([format]) => Err(BadRecording::OtherFormat(*format)),
            _ => Err(BadRecording::Foreign),
        }
    }

    /// `None` if there are not so many. Memory is taken only for bytes that are there.
    fn take(&mut self, count: usize) -> io::Result<Option<Vec<u8>>> {
        let mut bytes = Vec::new();
        self.offset += self.source.by_ref().take(count as u64).read_to_end(&mut bytes)? as u64;
        Ok(Some(bytes).filter(|bytes| bytes.len() == count))
    }

    pub fn next_entry(&mut self) -> Result<Option<Entry>, BadRecording> {
        let damaged = BadRecording::Damaged(self.offset);
        let head = self.take(12)?;
        let Some((&[length, complement, sum], _)) = head.as_deref().map(<[u8]>::as_chunks) else {
            return Ok(None);
        };
        let [length, complement] = [length, complement].map(u32::from_le_bytes);
        let (is_whole, length) = (length == !complement, length as usize);
        if !is_whole || length > MAX_ENTRY_BYTES {
            return Err(damaged);
        }
        let Some(body) = self.take(length)? else { return Ok(None) };
        match protocol::decode::<Entry, MAX_ENTRY_BYTES>(&body) {
            Ok((entry, [])) if sum == checksum(&body) => Ok(Some(entry)),
            _ => Err(damaged),
        }
    }
}
