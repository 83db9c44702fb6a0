//! Loads again, on a thread of its own, whenever files have changed and come to rest.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::{Duration, SystemTime};

/// Looking works on every file system, and with editors that save by renaming.
const PERIOD: Duration = Duration::from_millis(250);
/// Of files and folders in one look. Links can make a folder endless.
const MAX_ENTRIES: usize = 50_000;

/// Each file with its size, and when it was saved.
type Look = Vec<(PathBuf, u64, Option<SystemTime>)>;

/// The thread stops when the last of these goes.
pub struct Watcher<T>(Arc<Mutex<Option<T>>>);

impl<T> Clone for Watcher<T> {
    fn clone(&self) -> Self {
        Watcher(self.0.clone())
    }
}

impl<T: Send + 'static> Watcher<T> {
    /// Loads once, and then follows all that is in `folder`, and all that lies beside `file`.
    pub fn start(
        folder: Option<PathBuf>,
        file: Option<PathBuf>,
        load: impl Fn() -> T + Send + 'static,
    ) -> io::Result<(T, Watcher<T>)> {
        let beside = file.and_then(|it| Some(it.canonicalize().ok()?.parent()?.to_owned()));
        let look = move || {
            let mut found = folder.as_deref().map(|it| look(it, true)).unwrap_or_default();
            found.extend(beside.iter().flat_map(|it| look(it, false)));
            found
        };
        let (mut changes, first) = (Changes::new(look()), load());
        let watcher = Watcher(Arc::default());
        let latest = Arc::downgrade(&watcher.0);
        thread::Builder::new().name("watch".into()).spawn(move || {
            while let Some(latest) = latest.upgrade() {
                thread::sleep(PERIOD);
                if changes.have_settled(look()) {
                    Watcher(latest).offer(load());
                }
            }
        })?;
        Ok((first, watcher))
    }

    pub fn offer(&self, loaded: T) {
        *self.0.lock().expect("swapping does not panic") = Some(loaded);
    }

    /// The latest load, once.
    pub fn take(&self) -> Option<T> {
        self.0.lock().expect("swapping does not panic").take()
    }
}

struct Changes {
    loaded: Look,
    last: Look,
}

impl Changes {
    fn new(look: Look) -> Changes {
        Changes { loaded: look.clone(), last: look }
    }

    /// A file that is still being written differs from one look to the next.
    fn have_settled(&mut self, look: Look) -> bool {
        let is_due = look == self.last && look != self.loaded;
        if is_due {
            self.loaded = look.clone();
        }
        self.last = look;
        is_due
    }
}

fn look(folder: &Path, is_deep: bool) -> Look {
    const READ: [&str; 11] =
        ["ron", "glb", "gltf", "bin", "png", "jpg", "jpeg", "wav", "txt", "r16", "raw"];
    let (mut found, mut folders, mut seen) = (Look::new(), vec![folder.to_owned()], 0);
    while let Some(folder) = folders.pop() {
        for entry in fs::read_dir(folder).into_iter().flatten().flatten().take(MAX_ENTRIES - seen) {
            seen += 1;
            let (path, is_hidden) = (entry.path(), entry.file_name().as_encoded_bytes()[0] == b'.');
            let extension = path.extension().unwrap_or_default();
            match path.metadata() {
                _ if is_hidden => {}
                Ok(about) if about.is_dir() => folders.extend(is_deep.then_some(path)),
                Ok(about) if READ.iter().any(|it| extension.eq_ignore_ascii_case(it)) => {
                    found.push((path, about.len(), about.modified().ok()));
                }
                _ => {}
            }
        }
    }
    found.sort();
    found
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_save_is_due_once_when_it_has_come_to_rest_and_a_swap_file_never() {
        let folder = tempfile::tempdir().unwrap();
        fs::create_dir(folder.path().join("bodies")).unwrap();
        let mut changes = Changes::new(look(folder.path(), true));
        let mut after = |name: &str| {
            fs::write(folder.path().join(name), "()").unwrap();
            [(); 3].map(|()| changes.have_settled(look(folder.path(), true)))
        };

        assert_eq!(after("bodies/ogre.ron"), [false, true, false]);
        assert_eq!(after("bodies/.ogre.ron.swp"), [false; 3]);
    }
}
