//! Hides the world until all of it can be drawn, and tells how far off that is.

use bevy::camera::visibility::NoFrustumCulling;
use bevy::prelude::*;
use bevy::render::render_resource::PipelineCache;
use bevy::render::{MainWorld, RenderApp};

use crate::hud::widgets::{layer, overlay};
use crate::link::{Begin, Joining, Lasting, MatchApp, Stage};
use crate::models::Models;
use crate::palette;

/// A model takes a few frames to get from being spawned to asking for its shaders.
const CALM_FRAMES: u32 = 4;

pub(super) fn plugin(app: &mut App) {
    app.init_state::<Phase>()
        .init_match_resource::<Progress>()
        .add_systems(OnEnter(Phase::Idle), (open_blind_eye, lower_curtain))
        .add_systems(Begin, lower_curtain)
        .add_systems(OnEnter(Phase::Shaders), rehearse_models)
        .add_systems(Update, count_models.run_if(in_state(Phase::Models)))
        .add_systems(Update, (keep_in_view, await_shaders).run_if(in_state(Phase::Shaders)));
    app.sub_app_mut(RenderApp).add_systems(ExtractSchedule, count_shaders);
}

#[derive(States, Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Phase {
    /// There is no match.
    #[default]
    Idle,
    Models,
    /// The world is there, behind the curtain.
    Shaders,
    Playing,
}

/// Drawn behind the curtain, so that its shaders are ready when it first appears in play. It is
/// tiny, since a preview has no curtain.
#[derive(Component)]
#[require(DespawnOnEnter<Phase> = DespawnOnEnter(Phase::Playing), Transform = Transform::from_scale(Vec3::splat(1e-3)))]
pub struct Rehearsal;

#[derive(Resource, Default)]
pub struct Progress {
    /// Each from 0 to 1.
    pub models: f32,
    pub shaders: f32,
    /// Shaders that were compiled before this match's.
    older_shaders: Option<usize>,
    /// Frames in a row that have had the world in them and no shader left to compile.
    calm_frames: u32,
}

#[derive(Component)]
struct Curtain;

impl Progress {
    /// Whether everything can be drawn.
    pub fn is_warm(&self) -> bool {
        self.calm_frames >= CALM_FRAMES
    }
}

pub fn has_models(phase: Res<State<Phase>>) -> bool {
    matches!(phase.get(), Phase::Shaders | Phase::Playing)
}

/// Without a camera, nothing would be drawn between matches.
fn open_blind_eye(mut commands: Commands) {
    let camera = Camera { clear_color: palette::CURTAIN.into(), ..default() };
    commands.spawn((Camera2d, camera, Msaa::Off, Lasting, DespawnOnExit(Phase::Idle)));
}

fn lower_curtain(mut commands: Commands, lowered: Query<(), With<Curtain>>) {
    if lowered.is_empty() {
        let (backing, lift) = (BackgroundColor(palette::CURTAIN), DespawnOnEnter(Phase::Playing));
        commands.spawn((Curtain, Lasting, overlay(), backing, layer::CURTAIN, lift));
    }
}

fn rehearse_models(mut commands: Commands, stage: Res<Stage>, models: Models) {
    for model in stage.content.bullets.iter().map(|bullet| &bullet.model) {
        commands.spawn((Rehearsal, models.scene(model)));
    }
}

fn keep_in_view(
    mut commands: Commands,
    rehearsed: Query<Entity, With<Rehearsal>>,
    children: Query<&Children>,
) {
    for root in &rehearsed {
        for part in children.iter_descendants(root).chain([root]) {
            commands.entity(part).try_insert_if_new(NoFrustumCulling);
        }
    }
}

fn count_models(
    mut events: MessageReader<AssetEvent<Gltf>>,
    stage: Res<Stage>,
    mut progress: ResMut<Progress>,
) {
    let loaded = events.read().filter(|it| matches!(it, AssetEvent::Added { .. })).count();
    let all = stage.content.files.iter().filter(|(path, _)| path.ends_with(".glb")).count();
    progress.models = (progress.models + loaded as f32 / all.max(1) as f32).min(1.0);
}

fn count_shaders(pipelines: Res<PipelineCache>, mut world: ResMut<MainWorld>) {
    let has_world = *world.resource::<State<Phase>>().get() == Phase::Shaders;
    let Some(mut progress) = world.get_resource_mut::<Progress>() else { return };
    let (all, waiting) = (pipelines.pipelines().count(), pipelines.waiting_pipelines().count());
    let done = all.saturating_sub(waiting);
    let older = *progress.older_shaders.get_or_insert(done);
    if has_world {
        progress.calm_frames = if waiting == 0 { progress.calm_frames + 1 } else { 0 };
        // More may yet be asked for, so each calm frame that is still due counts as one too.
        let calm = progress.calm_frames.min(CALM_FRAMES) as usize;
        let share = (done.saturating_sub(older) + calm) as f32
            / (all.saturating_sub(older) + CALM_FRAMES as usize) as f32;
        (progress.models, progress.shaders) = (1.0, progress.shaders.max(share));
    }
}

/// The curtain lifts as soon as the player is in the world, where they can be hurt.
fn await_shaders(
    (joining, progress): (Option<Res<Joining>>, Res<Progress>),
    mut phase: ResMut<NextState<Phase>>,
) {
    if joining.is_none() && progress.is_warm() {
        phase.set(Phase::Playing);
    }
}
