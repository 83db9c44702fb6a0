//! A folder on disk. Nothing outside it is read through it, since what is read is sent to players.

use std::fs::{self, DirEntry, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use bytes::Bytes;

use super::{Files, composed};

/// Past this many files and folders, it is not a folder of content.
const MAX_ENTRIES: usize = 50_000;
/// Links can make a folder endless.
const MAX_DEPTH: usize = 16;

#[derive(Clone)]
pub struct Shelf {
    /// With its links resolved.
    root: PathBuf,
    /// Where it stands in the content: empty, or ending in a slash.
    prefix: &'static str,
}

impl Shelf {
    pub fn new(folder: &Path, prefix: &'static str) -> io::Result<Shelf> {
        let root = folder.canonicalize()?;
        fs::read_dir(&root)?;
        Ok(Shelf { root, prefix })
    }

    /// The paths of its files, in order, without the hidden ones and those that editors leave.
    pub fn walk(&self) -> io::Result<Vec<String>> {
        let (mut paths, mut seen) = (Vec::new(), 0);
        let mut folders = vec![(self.root.clone(), self.prefix.to_owned())];
        while let Some((folder, prefix)) = folders.pop() {
            for entry in fs::read_dir(folder)? {
                let (entry, too_many) = (entry?, seen == MAX_ENTRIES);
                if too_many {
                    let why = format!(
                        "it has over {MAX_ENTRIES} files. Name the folder that holds only content"
                    );
                    return Err(io::Error::other(why));
                }
                let (name, place) = (name_of(&entry), entry.path());
                seen += 1;
                if name.starts_with(['.', '_', '#', '~']) || name == "lost+found" {
                    continue;
                } else if !place.is_dir() {
                    paths.push(format!("{prefix}{name}"));
                } else if prefix.matches('/').count() < MAX_DEPTH {
                    folders.push((place, format!("{prefix}{name}/")));
                }
            }
        }
        paths.sort_unstable();
        Ok(paths)
    }

    /// The files among which a mistyped path may be.
    pub fn near(&self, path: &str) -> Vec<String> {
        if self.prefix.is_empty() {
            return self.walk().unwrap_or_default();
        }
        let folder = &path[..path.rfind('/').map_or(0, |at| at + 1)];
        let entries = self.place_of(folder).and_then(|place| fs::read_dir(place).ok());
        let entries = entries.into_iter().flatten().flatten().take(MAX_ENTRIES);
        entries.map(|entry| format!("{folder}{}", name_of(&entry))).collect()
    }

    /// `path` is tidy. An error finishes a sentence that begins with it.
    pub fn read(&self, path: &str) -> Result<Option<Bytes>, String> {
        let Some(place) = self.place_of(path) else { return Ok(None) };
        let unreadable = |error: io::Error| format!("cannot be read ({error})");
        let place = place.canonicalize().map_err(unreadable)?;
        if !place.starts_with(&self.root) {
            return Err("is a link out of its folder. Copy the file in".into());
        }
        let about = place.metadata().map_err(unreadable)?;
        if !about.is_file() {
            return Err("is not a file".into());
        }
        let most = Files::MAX_FILE_BYTES as u64;
        if about.len() > most {
            let (size, most) = (about.len().div_ceil(1 << 20), most >> 20);
            return Err(format!("is {size} MB, and the most is {most} MB. Make it smaller"));
        }
        let mut bytes = Vec::with_capacity(about.len() as usize);
        File::open(place)
            .and_then(|it| it.take(most).read_to_end(&mut bytes))
            .map_err(unreadable)?;
        Ok(Some(bytes.into()))
    }

    fn place_of(&self, path: &str) -> Option<PathBuf> {
        let mut parts = path.strip_prefix(self.prefix)?.split('/');
        parts.try_fold(self.root.clone(), |folder, part| {
            let place = folder.join(part);
            if part.is_ascii() {
                return place.symlink_metadata().is_ok().then_some(place);
            }
            let mut entries = fs::read_dir(folder).ok()?.flatten();
            entries.find(|entry| name_of(entry) == part).map(|entry| entry.path())
        })
    }
}

fn name_of(entry: &DirEntry) -> String {
    composed(&entry.file_name().to_string_lossy())
}
