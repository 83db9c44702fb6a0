//! Gives Bevy the content's models from memory, and loads them all before play.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use anyhow::{anyhow, bail};
use bevy::asset::RecursiveDependencyLoadState;
use bevy::asset::io::memory::{Dir, MemoryAssetReader};
use bevy::asset::io::{AssetSourceBuilder, AssetSourceId};
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

use crate::failure::stop_on_error;
use crate::link::{Begin, MatchApp, Stage};
use crate::loading::Phase;
use crate::mipmaps::add_mipmaps;

/// The level's model, which may be the host's own and so no part of the content.
pub const LEVEL: &str = "the level.glb";

pub(super) fn plugin(app: &mut App) {
    app.clear_after_match::<Handles>()
        .add_systems(Begin, load)
        .add_systems(Update, await_models.pipe(stop_on_error).run_if(in_state(Phase::Models)));
}

#[derive(Resource)]
struct Handles(BTreeMap<String, Handle<Gltf>>);

/// The files that Bevy can read. Each match has a folder of its own, since Bevy knows a model by its
/// path, and other content may have other bytes there.
#[derive(Resource)]
struct Shelf {
    root: Dir,
    matches: u32,
}

/// Every model that the match can show, by path. Of use once [`Phase::Models`] is over.
#[derive(SystemParam)]
pub struct Models<'w> {
    handles: Res<'w, Handles>,
    files: Res<'w, Assets<Gltf>>,
}

impl Models<'_> {
    pub fn file(&self, path: &str) -> &Gltf {
        self.files.get(&self.handles.0[path]).expect("every model has loaded")
    }

    pub fn scene(&self, path: &str) -> WorldAssetRoot {
        WorldAssetRoot(scene_of(self.file(path)).expect("it was checked at load").clone())
    }
}

/// Must come before Bevy's asset plugin, which fixes the sources.
pub fn serve(app: &mut App) {
    let root = Dir::default();
    app.insert_resource(Shelf { root: root.clone(), matches: 0 });
    let source =
        AssetSourceBuilder::new(move || Box::new(MemoryAssetReader { root: root.clone() }));
    app.register_asset_source(AssetSourceId::Default, source);
}

fn files(Stage { content, level }: &Stage) -> BTreeMap<&str, Vec<u8>> {
    let bodies = content.characters.iter().map(|kind| &kind.body.model);
    let worn = content.characters.iter().flat_map(|kind| &kind.attachments).map(|it| &it.model);
    let bullets = content.bullets.iter().map(|bullet| &bullet.model);
    let items = content.items.iter().map(|item| &item.model);
    let fixtures = content.fixtures.iter().flat_map(|fixture| fixture.models());
    let ground = level.drawing().map(|bytes| (LEVEL, bytes.to_vec()));
    let paths: BTreeSet<&str> = bodies
        .chain(worn)
        .chain(bullets)
        .chain(items)
        .chain(content.rules.hands.models())
        .chain(content.items.iter().flat_map(|item| &item.hold.refill))
        .map(String::as_str)
        .chain(fixtures)
        .collect();
    let packed = |path| content.files.model(path).expect("models are checked at load").into();
    paths.into_iter().map(|path| (path, packed(path))).chain(ground).collect()
}

fn scene_of(file: &Gltf) -> Option<&Handle<WorldAsset>> {
    file.default_scene.as_ref().or(file.scenes.first())
}

fn load(
    mut commands: Commands,
    (stage, server): (Res<Stage>, Res<AssetServer>),
    mut shelf: ResMut<Shelf>,
) {
    shelf.root.remove_dir(Path::new(&shelf.matches.to_string()));
    shelf.matches += 1;
    let handles = files(&stage).into_iter().enumerate().map(|(nth, (path, bytes))| {
        // Bevy reads meanings into a `#` or an extension in a path.
        let place = format!("{}/{nth}.glb", shelf.matches);
        shelf.root.insert_asset(Path::new(&place), bytes);
        (path.to_owned(), server.load(place))
    });
    commands.insert_resource(Handles(handles.collect()));
}

fn await_models(
    models: Models,
    server: Res<AssetServer>,
    (mut images, mut phase): (ResMut<Assets<Image>>, ResMut<NextState<Phase>>),
) -> anyhow::Result<()> {
    for (path, handle) in &models.handles.0 {
        let path = path.trim_end_matches(".glb");
        match server.recursive_dependency_load_state(handle) {
            RecursiveDependencyLoadState::Failed(error) => bail!("cannot draw {path}: {error}"),
            RecursiveDependencyLoadState::Loaded => {}
            _ => return Ok(()),
        }
        let scene = models.files.get(handle).and_then(scene_of);
        scene.ok_or_else(|| anyhow!("cannot draw {path}, as it has no scene. Export it again."))?;
    }
    let is_a_models =
        |id: &AssetId<Image>| server.get_path(*id).is_some_and(|it| it.label().is_some());
    for id in Vec::from_iter(images.ids().filter(is_a_models)) {
        images.get_mut(id).iter_mut().for_each(|image| add_mipmaps(image));
    }
    phase.set(Phase::Shaders);
    Ok(())
}
