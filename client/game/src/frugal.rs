//! Turns off what costs the engine more each frame than it gives this game.

use bevy::ecs::schedule::{ScheduleCleanupPolicy, SingleThreadedExecutor};
use bevy::light::cluster::GlobalClusterSettings;
use bevy::prelude::*;
use bevy::render::batching::gpu_preprocessing::write_indirect_parameters_buffers;
use bevy::render::view::NoIndirectDrawing;
use bevy::render::{Render, RenderApp};
use bevy::sprite_render::{SpriteAssetEvents, extract_sprite_events};

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

pub(super) fn plugin(app: &mut App) {
    // Culling on the graphics card takes several passes for each view, and there are few meshes.
    app.register_required_components::<Camera3d, NoIndirectDrawing>()
        .add_systems(Startup, cluster_lights_here)
        .init_schedule(Update);
    run_in_turn(app.world_mut());

    // The window leaves out the sprite renderer. This much of it keeps the HUD's pictures fresh.
    let renderer = app.sub_app_mut(RenderApp);
    renderer
        .init_resource::<SpriteAssetEvents>()
        .add_systems(ExtractSchedule, (extract_sprite_events, drop_indirect_upload));
    run_in_turn(renderer.world_mut());
}

/// No view draws indirectly, yet this would hand dozens of empty buffers to other threads.
/// The shadows of a lamp would be drawn indirectly, but only the sun casts any.
fn drop_indirect_upload(world: &mut World, mut frames: Local<u8>) {
    *frames = frames.saturating_add(1);
    // Removing a system sets up all the others, which the first frame is sure to have done.
    if *frames == 2 {
        world.schedule_scope(Render, |world, schedule| {
            let only = ScheduleCleanupPolicy::RemoveSystemsOnly;
            // An engine that lacks it has nothing to remove.
            _ = schedule.remove_systems_in_set(write_indirect_parameters_buffers, world, only);
        });
    }
}

/// There are few lights, too.
fn cluster_lights_here(mut clusters: ResMut<GlobalClusterSettings>) {
    clusters.gpu_clustering = None;
}

/// A frame has hundreds of systems, and most take less time than handing one to a thread.
/// The few that are heavy share out their own work.
fn run_in_turn(world: &mut World) {
    for (_, schedule) in world.resource_mut::<Schedules>().iter_mut() {
        schedule.set_executor(SingleThreadedExecutor::new());
    }
}
