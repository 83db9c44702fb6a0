//! Reads and writes `settings.ron`.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};

use ravelin_shared::private_file;
use serde::de::Error;
use serde::{Deserialize, Deserializer};

use super::Settings;

pub const VERSION: u32 = 1;
/// Far more than any settings take.
const MAX_BYTES: u64 = 1 << 20;

pub struct Reading {
    pub settings: Settings,
    /// What the player should be told.
    pub complaint: Option<String>,
    /// False if writing would lose a file that could not be read.
    pub may_write: bool,
}

enum Fault {
    Newer(u32),
    Damaged(String),
}

/// All that every version of the file has in common.
#[derive(Deserialize)]
#[serde(rename = "Settings")]
struct Versioned {
    #[serde(deserialize_with = "whole")]
    version: u32,
}

/// Takes `2.0` for `2`.
pub fn whole<'de, D: Deserializer<'de>>(deserializer: D) -> Result<u32, D::Error> {
    let number = f64::deserialize(deserializer)?;
    let is_whole = number >= 0.0 && number.fract() == 0.0;
    is_whole.then_some(number as u32).ok_or_else(|| Error::custom("expected a whole number"))
}

pub fn read(path: &Path) -> Reading {
    let (mut bytes, name) = (Vec::new(), path.display());
    let fresh =
        |complaint, may_write| Reading { settings: Settings::default(), complaint, may_write };
    let unsaved = |why: String| {
        fresh(
            Some(format!("{why} The usual settings apply, and changes will not be saved.")),
            false,
        )
    };
    match File::open(path).and_then(|file| file.take(MAX_BYTES).read_to_end(&mut bytes)) {
        Err(error) if error.kind() == ErrorKind::NotFound => return fresh(None, true),
        Err(error) => return unsaved(format!("{name} cannot be read ({}).", error.kind())),
        Ok(_) => {}
    }
    match parse(&bytes) {
        Ok(settings) => Reading { settings, complaint: None, may_write: true },
        Err(Fault::Newer(version)) => unsaved(format!(
            "{name} is from a newer Ravelin: its format is {version}, and this one reads {VERSION}."
        )),
        Err(Fault::Damaged(why)) => match set_aside(path) {
            Ok(aside) => {
                let kept = format!("It is kept as {aside}, and the usual settings apply.");
                fresh(Some(format!("{name} is damaged at {why}. {kept}")), true)
            }
            Err(_) => unsaved(format!("{name} is damaged at {why}.")),
        },
    }
}

fn parse(bytes: &[u8]) -> Result<Settings, Fault> {
    // A byte order mark, if there is one, says which encoding it really is.
    let text = encoding_rs::UTF_8.decode(bytes).0;
    if let Ok(Versioned { version }) = ron::from_str(&text)
        && version > VERSION
    {
        return Err(Fault::Newer(version));
    }
    ron::from_str(&text).map(Settings::tidied).map_err(|error| {
        let line = error.span.start.line;
        let words = text.lines().nth(line - 1).unwrap_or_default().trim().chars().take(60);
        Fault::Damaged(format!("line {line} ({})", String::from_iter(words)))
    })
}

/// Returns its new name, which no earlier damaged file has.
fn set_aside(path: &Path) -> io::Result<String> {
    let mut names = (1..).map(|nth| format!("settings.damaged-{nth}.ron"));
    let is_free = |name: &String| path.with_file_name(name).symlink_metadata().is_err();
    let name = names.find(is_free).expect("there is always another number");
    fs::rename(path, path.with_file_name(&name)).map(|()| name)
}

/// The file is either as it was or wholly new, whenever the power fails.
pub fn write(path: &Path, settings: &Settings) -> io::Result<()> {
    // A link to the file stays a link.
    let path = path.canonicalize().unwrap_or_else(|_| PathBuf::from(path));
    let layout = ron::ser::PrettyConfig::new().compact_arrays(true);
    let text = ron::ser::to_string_pretty(settings, layout).map_err(io::Error::other)?;
    private_file::replace(&path, format!("{text}\n").as_bytes())
}

#[cfg(test)]
mod tests {
    use bevy::prelude::*;

    use super::super::{Action, Binding, Place};
    use super::*;

    fn read_bytes(bytes: impl AsRef<[u8]>) -> (Reading, tempfile::TempDir) {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join("settings.ron"), bytes).unwrap();
        (read(&folder.path().join("settings.ron")), folder)
    }

    #[test]
    fn what_is_written_is_read_back() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("new/settings.ron");
        let mut settings =
            Settings { name: "\"語\\ سلام".into(), sensitivity: 1.7, ..default() };
        settings.controls.bind(Action::Ability(2), Place::Second, Some(Binding::WheelUp));
        settings.controls.bind(Action::Jump, Place::First, None);
        settings.note_server(&"::1".parse().unwrap());
        write(&path, &settings).unwrap();

        assert_eq!(read(&path).settings, settings);
        assert_eq!(path.parent().unwrap().read_dir().unwrap().count(), 1);
    }

    #[test]
    fn any_editors_spelling_of_a_file_reads_the_same() {
        let clean = "(\n    version: 1,\n    sensitivity: 2.0,\n    window_width: 800,\n)\n";
        let utf16 = format!("\u{feff}{clean}").encode_utf16().flat_map(u16::to_le_bytes).collect();
        let spellings: [Vec<u8>; 6] = [
            clean.into(),
            format!("\u{feff}{clean}").into(),
            clean.replace('\n', "\r\n").into(),
            clean.replace("2.0", "2").into(),
            clean.replace("800", "800.0").replace("1,", "1.0,").into(),
            utf16,
        ];
        for bytes in spellings {
            let Reading { settings, complaint, .. } = read_bytes(&bytes).0;

            assert_eq!(complaint, None);
            assert_eq!(settings, Settings { sensitivity: 2.0, window_width: 800, ..default() });
        }
    }

    #[test]
    fn each_damaged_file_is_named_and_kept_aside() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("settings.ron");
        let damaged: [&[u8]; 4] = [b"(\nquality: Ultra)", b"", b"\xff\0\x80", b"(sensitivty: 2)"];
        for (nth, bytes) in (1..).zip(damaged) {
            fs::write(&path, bytes).unwrap();
            let (reading, aside) = (read(&path), format!("settings.damaged-{nth}.ron"));
            let (complaint, line) = (reading.complaint.unwrap(), if nth == 1 { 2 } else { 1 });

            assert!(complaint.contains(&format!("damaged at line {line} ")), "{complaint}");
            assert!(complaint.contains(&aside) && reading.may_write);
            assert_eq!(fs::read(folder.path().join(aside)).unwrap(), bytes);
            assert_eq!(reading.settings, Settings::default());
        }
    }

    #[test]
    fn a_newer_file_is_left_alone() {
        let (reading, folder) = read_bytes("(version: 2, motion_blur: Some(3))");

        assert!(reading.complaint.unwrap().contains("newer") && !reading.may_write);
        assert!(folder.path().join("settings.ron").exists());
    }

    #[test]
    fn wild_values_are_brought_within_bounds() {
        let text = r#"(field_of_view: 1e9, master_volume: NaN, window_width: 0, name: "",
            recent_servers: ["not a host", "A"], controls: {Jump: [Key(KeyW)]})"#;
        let settings = read_bytes(text).0.settings;

        assert_eq!((settings.field_of_view, settings.master_volume), (100.0, 0.8));
        assert_eq!((settings.window_width, &*settings.name), (240, "Player"));
        assert_eq!(settings.recent_servers, ["a:27500"]);
        assert_eq!(settings.controls.at(Action::Forward, Place::First), None);
        assert_eq!(
            settings.controls.at(Action::Back, Place::First),
            Some(Binding::Key(KeyCode::KeyS))
        );
    }
}
