//! Hides the world until all of it can be drawn.

use bevy::camera::visibility::NoFrustumCulling;
use bevy::prelude::*;
use bevy::render::render_resource::PipelineCache;
use bevy::render::{MainWorld, RenderApp};

use crate::hud::widgets::{label, overlay};
use crate::link::{Begin, Lasting, MatchApp, Stage};
use crate::models::Models;
use crate::palette;

/// A model takes a few frames to get from being spawned to asking for its shaders.
const CALM_FRAMES: u32 = 4;
/// Time for the server to tell of everyone in view, in seconds.
const LEAST_WAIT: f32 = 0.75;

pub(super) fn plugin(app: &mut App) {
    app.init_state::<Phase>()
        .init_resource::<CalmFrames>()
        .init_match_resource::<Waited>()
        .add_systems(OnEnter(Phase::Idle), open_blind_eye)
        .add_systems(Begin, lower_curtain)
        .add_systems(OnEnter(Phase::Shaders), rehearse_models)
        .add_systems(Update, (keep_in_view, await_shaders).run_if(in_state(Phase::Shaders)));
    app.sub_app_mut(RenderApp).add_systems(ExtractSchedule, count_calm_frames);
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

/// Drawn behind the curtain, so that its shaders are ready when it first appears in play.
#[derive(Component)]
#[require(DespawnOnEnter<Phase> = DespawnOnEnter(Phase::Playing))]
pub struct Rehearsal;

/// Frames in a row that have had the world in them and no shader left to compile.
#[derive(Resource, Default)]
struct CalmFrames(u32);

/// Seconds since the models came.
#[derive(Resource, Default)]
struct Waited(f32);

pub fn has_models(phase: Res<State<Phase>>) -> bool {
    matches!(phase.get(), Phase::Shaders | Phase::Playing)
}

/// Without a camera, nothing would be drawn between matches.
fn open_blind_eye(mut commands: Commands) {
    let camera = Camera { clear_color: palette::CURTAIN.into(), ..default() };
    commands.spawn((Camera2d, camera, Msaa::Off, Lasting, DespawnOnExit(Phase::Idle)));
}

fn lower_curtain(mut commands: Commands) {
    commands.spawn((
        overlay(),
        BackgroundColor(palette::CURTAIN),
        GlobalZIndex(1),
        DespawnOnEnter(Phase::Playing),
        children![label("RAVELIN", 64.0), label("Loading...", 18.0)],
    ));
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
            commands.entity(part).insert_if_new(NoFrustumCulling);
        }
    }
}

fn count_calm_frames(pipelines: Res<PipelineCache>, mut world: ResMut<MainWorld>) {
    let is_calm = *world.resource::<State<Phase>>().get() == Phase::Shaders
        && pipelines.waiting_pipelines().next().is_none();
    let mut calm = world.resource_mut::<CalmFrames>();
    calm.0 = if is_calm { calm.0 + 1 } else { 0 };
}

fn await_shaders(
    calm: Res<CalmFrames>,
    time: Res<Time<Real>>,
    mut waited: ResMut<Waited>,
    mut phase: ResMut<NextState<Phase>>,
) {
    waited.0 += time.delta_secs();
    if calm.0 >= CALM_FRAMES && waited.0 >= LEAST_WAIT {
        phase.set(Phase::Playing);
    }
}
