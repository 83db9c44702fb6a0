//! One file of the default content is edited, a definition or a model. The content is refused with
//! its faults, or it loads and a game runs on it.

use std::collections::BTreeMap;
use std::sync::{Arc, LazyLock};

use glam::Vec3;
use ravelin_shared::command::{Buttons, Command};
use ravelin_shared::content::{Content, Files};
use ravelin_shared::ids::CharacterId;
use ravelin_shared::level::Level;
use ravelin_simulation::{Arena, Options, Placement, Simulation};

use crate::edits::edit;
use crate::{Target, pieces};

pub const DEFINITIONS: Target = Target {
    name: "content",
    seeds: || seeds(paths(".ron").len()),
    run: |input| run(&paths(".ron"), input),
};
pub const MODELS: Target = Target {
    name: "models",
    seeds: || seeds(EDITED_MODELS.len()),
    run: |input| run(&EDITED_MODELS, input),
};

/// A character, a weapon, an item, a door, a vehicle and a level.
const EDITED_MODELS: [&str; 7] = [
    "models/swordsman.glb",
    "models/totem.glb",
    "models/sword.glb",
    "models/rifle.glb",
    "models/door.glb",
    "models/buggy.glb",
    "levels/valley.glb",
];
const MAX_EDITS: usize = 8;

const HILL: &str = r##"(spawn: (1.0, 0.0, 2.0), landscape: (size: 32.0, cell: 1.0, base: 1.0, seed: 3,
    strokes: [
        (brush: Raise, at: (4.0, 4.0), size: 12.0, strength: 2.0, hardness: 0.2),
        (brush: Flatten, along: [(-8.0, 0.0), (8.0, 1.0)], size: 4.0, height: 1.0),
        (brush: Roughen, at: (0.0, 0.0), size: 20.0, strength: 0.3, material: "rock"),
        (brush: Smooth, at: (0.0, 0.0), size: 9.0, strength: 0.5),
    ],
    materials: [(name: "grass", colour: "#7fa046"), (name: "rock", colour: "#777777", steeper: 30.0)],
))"##;

/// The default content with small levels, which are quick to build.
static FILES: LazyLock<BTreeMap<String, Vec<u8>>> = LazyLock::new(|| {
    let mut files: BTreeMap<_, _> =
        Files::embedded().iter().map(|(path, bytes)| (path.to_owned(), bytes.to_vec())).collect();
    files.remove("levels/valley.nav");
    files.insert("levels/valley.glb".into(), files["models/door.glb"].clone());
    files.insert("levels/hill.ron".into(), HILL.into());
    files.insert("levels/yard.ron".into(), "(ground: Flat(30.0))".into());
    files
});

fn paths(ending: &str) -> Vec<&'static str> {
    FILES.keys().map(String::as_str).filter(|path| path.ends_with(ending)).collect()
}

/// The first byte picks the file. Each piece after it is an edit, whose first two bytes say where.
fn run(paths: &[&str], input: &[u8]) -> bool {
    let Some((file, edits)) = input.split_first() else { return false };
    let path = paths[usize::from(*file) % paths.len()];
    let is_model = path.ends_with(".glb");
    let (mut text, mut binary) =
        if is_model { unpack(&FILES[path]) } else { (FILES[path].clone(), Vec::new()) };
    for (how, piece) in pieces::cut(edits).take(MAX_EDITS) {
        let Some((place, with)) = piece.split_first_chunk() else { continue };
        let place = usize::from(u16::from_le_bytes(*place));
        match binary.len() / 4 {
            words @ 1.. if how >= 192 => {
                binary[place % words * 4..].iter_mut().zip(with).for_each(|(old, new)| *old = *new)
            }
            _ => _ = edit(&mut text, how, place, with),
        }
    }
    let bytes = if is_model { pack(text, &binary) } else { text };

    let others = FILES.iter().map(|(path, bytes)| (path.clone(), bytes.as_slice().into()));
    match Content::load(Files::from_iter(others).with(path, bytes)) {
        Ok(content) => play(content.into(), path),
        Err(faults) => {
            assert!(!faults.to_string().is_empty());
            return false;
        }
    };
    true
}

fn play(content: Arc<Content>, edited: &str) -> Option<()> {
    // Baking a level takes up to a minute, and has tests of its own.
    if let Some(file) = edited.strip_prefix("levels/") {
        return Level::from_content(&content, file.split_once('.')?.0).ok().map(drop);
    }
    let level = Level::from_content(&content, "yard").ok()?;
    let arena = Arena::new(content.clone(), level.into()).ok()?;
    let mut simulation = Simulation::new(arena.into(), Options::default());
    let player = simulation.add_player().ok()?;
    let at = Placement { feet: Vec3::ZERO, radius: 6.0, ..Placement::default() };
    (0..content.characters.len() as u16)
        .for_each(|kind| _ = simulation.spawn(CharacterId(kind), at));
    content.item_ids().for_each(|item| simulation.give(player, item));
    for tick in 0..90 {
        let select = content.item_ids().nth(tick / 6).filter(|_| tick % 6 == 0);
        let buttons = Buttons::FIRE | Buttons::JUMP | Buttons::ANY_ABILITY;
        simulation.command(player, Command { buttons, select, ..Command::default() });
        simulation.tick();
    }
    assert!(simulation.survey().iter().all(|sight| sight.position.is_finite()));
    Some(())
}

/// The JSON of a binary glTF file, and its other chunk with the header.
fn unpack(model: &[u8]) -> (Vec<u8>, Vec<u8>) {
    let length = u32::from_le_bytes(*model[12..].first_chunk().unwrap());
    let (json, binary) = model[20..].split_at(length as usize);
    (json.into(), binary.into())
}

fn pack(mut json: Vec<u8>, binary: &[u8]) -> Vec<u8> {
    json.resize(json.len().next_multiple_of(4), b' ');
    let sizes = [2, 20 + json.len() + binary.len(), json.len()].map(|it| (it as u32).to_le_bytes());
    [b"glTF", sizes.as_flattened(), b"JSON", &json, binary].concat()
}

/// Each has edits that change nothing, for a mutation to work on.
fn seeds(files: usize) -> Vec<Vec<u8>> {
    let edits = pieces::join([(2, [1, 0, 1, 0]), (3, [2, 0, 2, 0]), (2, [9, 0, 9, 0])]);
    (0..files as u8).map(|file| [&[file], &edits[..]].concat()).collect()
}
