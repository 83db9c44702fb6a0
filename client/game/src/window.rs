//! Starts the engine: the window, the renderer and the log.

use std::num::NonZero;
use std::panic::{self, AssertUnwindSafe};

use anyhow::anyhow;
use bevy::asset::AssetMetaCheck;
use bevy::log::{Level, LogPlugin};
use bevy::prelude::*;
use bevy::render::error_handler::{RenderErrorHandler, RenderErrorPolicy};
use bevy::render::pipelined_rendering::PipelinedRenderingPlugin;
use bevy::winit::EventLoopProxyWrapper;

use crate::failure::Failure;

/// Failures from these are reported once, in the game's own words. `RUST_LOG` brings them back.
const QUIET: &str = "bevy_asset=off,bevy_render::error_handler=off,rodio=off,wgpu=off";

pub fn open(app: &mut App) -> anyhow::Result<()> {
    let window = Window {
        title: "Ravelin".into(),
        desired_maximum_frame_latency: NonZero::new(1),
        ..default()
    };
    let filter = format!("{QUIET},{}", ravelin_net::LOG_FILTER);
    let engine = DefaultPlugins
        .set(WindowPlugin { primary_window: Some(window), ..default() })
        .set(LogPlugin { level: Level::ERROR, filter, ..default() })
        .set(AssetPlugin { meta_check: AssetMetaCheck::Never, ..default() })
        // It would put a whole frame between the mouse and the screen.
        .disable::<PipelinedRenderingPlugin>()
        .disable::<GilrsPlugin>();

    // A panic is Bevy's only way to say that there is no display or no graphics driver.
    let hook = panic::take_hook();
    panic::set_hook(Box::new(|_| {}));
    let started = panic::catch_unwind(AssertUnwindSafe(|| _ = app.add_plugins(engine)));
    panic::set_hook(hook);

    let has_display = app.world().contains_resource::<EventLoopProxyWrapper>();
    app.insert_resource(RenderErrorHandler(|error, world, _| {
        let (kind, advice) = (&error.ty, "Update its driver, or try --quality low");
        let reason = format!("the graphics card has failed ({kind:?}). {advice}.");
        world.write_message(world.resource::<Failure>().record(reason));
        RenderErrorPolicy::StopRendering
    }));
    started.map_err(|panic| {
        let detail = panic.downcast_ref::<String>().map_or("", String::as_str);
        match detail.split_once(" could not be loaded") {
            _ if has_display => anyhow!(
                "cannot start the graphics. Install a driver for Vulkan, Metal or DirectX 12."
            ),
            Some((library, _)) => anyhow!("cannot open a window. {library} is not installed."),
            None => anyhow!(
                "cannot open a window, as there is no display. Run from a desktop, or under xvfb-run."
            ),
        }
    })
}
