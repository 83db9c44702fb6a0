//! The game's faces: PT Sans, and Libertinus Serif for display. Names and chat take the scripts that
//! those lack from the computer's fonts.

use std::env;
use std::path::{Path, PathBuf};

use bevy::asset::uuid_handle;
use bevy::prelude::*;
use bevy::text::FontCx;
use fontique::{Collection, Script};

pub const DISPLAY: Handle<Font> = uuid_handle!("6f1d2c7a-53b0-4f0e-9a41-0c5e7b1d8b01");
pub const PROSE: Handle<Font> = uuid_handle!("6f1d2c7a-53b0-4f0e-9a41-0c5e7b1d8b02");
/// Links may lead in circles.
const MAX_DEPTH: u32 = 5;
const FOLDERS: [&str; 4] =
    ["/usr/share/fonts", "/usr/local/share/fonts", "/System/Library/Fonts", "/Library/Fonts"];
/// Each under the folder that a variable names.
const FOLDERS_UNDER: [(&str, &str); 3] =
    [("WINDIR", "Fonts"), ("HOME", ".local/share/fonts"), ("HOME", "Library/Fonts")];

pub(super) fn plugin(app: &mut App) {
    let serif = typst_assets::fonts().nth(1).expect("its second is Libertinus Serif Bold");
    let faces = [
        (Handle::default(), lb_fonts::PT_SANS_BOLD),
        (PROSE, lb_fonts::PT_SANS_REGULAR),
        (DISPLAY, serif),
    ];
    let mut fonts = app.world_mut().resource_mut::<Assets<Font>>();
    for (handle, file) in faces {
        fonts.insert(&handle, Font::from_bytes(file.into())).expect("a fixed id is always valid");
    }
    app.add_systems(Startup, add_fallbacks);
}

fn add_fallbacks(mut context: ResMut<FontCx>) {
    let fonts = &mut context.collection;
    let under = FOLDERS_UNDER
        .iter()
        .filter_map(|(variable, folder)| Some(PathBuf::from(env::var_os(variable)?).join(folder)));
    for folder in FOLDERS.map(PathBuf::from).into_iter().chain(under) {
        load(fonts, &folder, MAX_DEPTH);
    }
    let mut names: Vec<String> = fonts.family_names().map(str::to_owned).collect();
    // Plain faces come first, and they have the shortest names.
    names.sort_by_cached_key(|name| (!name.contains("Sans"), name.len(), name.clone()));
    let families: Vec<_> = names.iter().filter_map(|name| fonts.family_id(name)).collect();
    // Fontique tries the fallbacks for Han after those of any other script.
    fonts.set_fallbacks(Script::from_bytes(*b"Hani"), families.into_iter());
}

/// File by file, because fontique's time for one call grows with the square of its fonts.
fn load(fonts: &mut Collection, path: &Path, depth: u32) {
    if path.is_file() {
        fonts.load_fonts_from_paths([path]);
    } else if let (Ok(entries), 1..) = (path.read_dir(), depth) {
        entries.flatten().for_each(|entry| load(fonts, &entry.path(), depth - 1));
    }
}
