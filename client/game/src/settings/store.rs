//! Saves the settings whenever they change, on a thread of its own.

use std::path::Path;
use std::sync::mpsc::{self, Sender};
use std::sync::{Arc, Mutex};
use std::thread::{self, JoinHandle};

use bevy::prelude::*;

use super::{Settings, file};
use crate::quality::Quality;

pub(super) fn plugin(app: &mut App) {
    let is_due = resource_exists::<Store>.and_then(resource_changed::<Settings>);
    let save = |settings: Res<Settings>, mut store: ResMut<Store>| store.save(&settings);
    app.add_systems(Last, save.run_if(is_due));
}

/// These beat the file, and stay out of it unless the player changes them.
#[derive(Default)]
pub struct Flags {
    pub name: Option<String>,
    pub quality: Option<Quality>,
}

/// Dropping it waits for the last write.
#[derive(Resource)]
pub struct Store {
    flags: Flags,
    saved: Settings,
    writer: Option<(Sender<Settings>, JoinHandle<()>)>,
    complaint: Arc<Mutex<Option<String>>>,
}

impl Store {
    pub fn open(folder: &Path, flags: Flags) -> (Store, Settings) {
        let path = folder.join("settings.ron");
        let file::Reading { settings: saved, complaint, may_write } = file::read(&path);
        let settings = Settings {
            name: flags.name.clone().unwrap_or_else(|| saved.name.clone()),
            quality: flags.quality.unwrap_or(saved.quality),
            ..saved.clone()
        };
        let complaint = Arc::new(Mutex::new(complaint));
        let writer = may_write.then(|| {
            let ((sender, drafts), complaint) = (mpsc::channel(), complaint.clone());
            let thread = thread::spawn(move || {
                let mut has_complained = false;
                for first in &drafts {
                    let latest = drafts.try_iter().last().unwrap_or(first);
                    if let Err(error) = file::write(&path, &latest)
                        && !std::mem::replace(&mut has_complained, true)
                    {
                        let (name, kind) = (path.display(), error.kind());
                        *complaint.lock().expect("nothing panics with it") = Some(format!(
                            "{name} cannot be written ({kind}), so changes last until you quit. \
                             Choose another folder with --data."
                        ));
                    }
                }
            });
            (sender, thread)
        });
        (Store { flags, saved, writer, complaint }, settings)
    }

    pub fn peek_complaint(&self) -> Option<String> {
        self.complaint.lock().ok()?.clone()
    }

    /// What has gone wrong with the file. Each comes once.
    pub fn take_complaint(&self) -> Option<String> {
        self.complaint.lock().ok()?.take()
    }

    fn save(&mut self, settings: &Settings) {
        let (mut kept, Flags { name, quality }) = (settings.clone(), &mut self.flags);
        name.take_if(|name| *name != settings.name);
        quality.take_if(|quality| *quality != settings.quality);
        if name.is_some() {
            kept.name.clone_from(&self.saved.name);
        }
        if quality.is_some() {
            kept.quality = self.saved.quality;
        }
        if let Some((sender, _)) = self.writer.as_ref().filter(|_| kept != self.saved) {
            sender.send(kept.clone()).expect("the writer runs until the store goes");
        }
        self.saved = kept;
    }
}

impl Drop for Store {
    fn drop(&mut self) {
        if let Some((sender, thread)) = self.writer.take() {
            drop(sender);
            // A panic on that thread has been reported already.
            _ = thread.join();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn after(folder: &Path, flags: Flags, change: impl FnOnce(&mut Settings)) -> Settings {
        let (mut store, mut settings) = Store::open(folder, flags);
        change(&mut settings);
        store.save(&settings);
        drop(store);
        Store::open(folder, Flags::default()).1
    }

    #[test]
    fn flags_beat_the_file_and_stay_out_of_it_until_the_player_changes_them() {
        let folder = tempfile::tempdir().unwrap();
        let flags = || Flags { name: Some("Bo".into()), quality: Some(Quality::Low) };
        after(folder.path(), Flags::default(), |it| it.name = "Ann".into());

        let kept = after(folder.path(), flags(), |it| {
            assert_eq!((&*it.name, it.quality), ("Bo", Quality::Low));
            it.invert_look = true;
        });
        assert_eq!((&*kept.name, kept.quality, kept.invert_look), ("Ann", Quality::Medium, true));

        let kept = after(folder.path(), flags(), |it| it.quality = Quality::High);
        assert_eq!((&*kept.name, kept.quality), ("Ann", Quality::High));
    }

    #[test]
    fn a_folder_that_is_a_file_is_complained_of_once() {
        let file = tempfile::NamedTempFile::new().unwrap();
        let (store, settings) = Store::open(file.path(), Flags::default());

        assert!(store.take_complaint().unwrap().contains("will not be saved"));
        assert_eq!((store.take_complaint(), settings), (None, Settings::default()));
    }
}
