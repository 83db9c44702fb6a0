//! Starts the engine, and keeps its window as the settings ask and the screen allows.

use std::num::NonZero;
use std::panic::{self, AssertUnwindSafe};

use anyhow::anyhow;
use bevy::asset::AssetMetaCheck;
use bevy::log::{Level, LogPlugin};
use bevy::prelude::*;
use bevy::render::error_handler::{RenderErrorHandler, RenderErrorPolicy};
use bevy::render::pipelined_rendering::PipelinedRenderingPlugin;
use bevy::window::{Monitor, PresentMode, WindowDestroyed, WindowMode, WindowResizeConstraints};
use bevy::winit::EventLoopProxyWrapper;

use crate::failure::Failure;
use crate::settings::{SIDES, Settings, Store};

/// Failures from these are reported once, in the game's own words. `RUST_LOG` brings them back.
const QUIET: &str = "bevy_asset=off,bevy_gilrs=off,gilrs=off,bevy_render::error_handler=off,bevy_render::view::window=off,rodio=off,wgpu=off";
const LOST: &str = "the window was lost. Start the game again.";

pub(super) fn plugin(app: &mut App) {
    // A window that only takes pictures is as large as they need.
    app.add_systems(Update, (follow_settings.run_if(resource_exists::<Store>), notice_loss));
}

/// What the settings say of the window, with its size in the desktop's pixels, which may be scaled.
#[derive(Clone, Copy, PartialEq)]
struct Shape {
    size: UVec2,
    mode: WindowMode,
    pacing: PresentMode,
}

impl Shape {
    fn of(settings: &Settings, screen: UVec2) -> Shape {
        let wanted = UVec2::new(settings.window_width, settings.window_height).as_vec2();
        let fit = (screen.as_vec2() / wanted).min_element().min(1.0);
        let full = WindowMode::BorderlessFullscreen(MonitorSelection::Current);
        Shape {
            size: (wanted * fit).round().as_uvec2(),
            mode: if settings.full_screen { full } else { WindowMode::Windowed },
            pacing: if settings.vsync { PresentMode::AutoVsync } else { PresentMode::AutoNoVsync },
        }
    }
}

/// Only a change counts, so the player may still drag the window to any size.
fn follow_settings(
    (settings, screens): (Res<Settings>, Query<&Monitor>),
    mut window: Single<&mut Window>,
    mut last: Local<Option<Shape>>,
) {
    let sizes =
        screens.iter().map(|it| (it.physical_size().as_dvec2() / it.scale_factor).as_uvec2());
    let sizes = sizes.filter(|size| size.min_element() > 0);
    let shape = Shape::of(&settings, sizes.max_by_key(|size| size.y).unwrap_or(UVec2::MAX));
    let Shape { size, mode, pacing } = shape;
    let last = last.replace(shape);
    if last != Some(shape) {
        (window.mode, window.present_mode) = (mode, pacing);
    }
    if last.is_none_or(|it| (it.size, it.mode) != (size, mode)) && mode == WindowMode::Windowed {
        window.resolution.set(size.x as f32, size.y as f32);
    }
}

/// Closing a window takes its entity first. One that is destroyed with that still there was lost.
fn notice_loss(
    mut commands: Commands,
    mut destroyed: MessageReader<WindowDestroyed>,
    (windows, failure): (Query<(), With<Window>>, Res<Failure>),
) {
    for lost in destroyed.read().filter(|it| windows.contains(it.window)) {
        commands.entity(lost.window).despawn();
        commands.write_message(failure.record(LOST.into()));
    }
}

/// The engine panics if a window goes in the middle of a frame, in one of these source files.
fn is_about_the_window(file: &str) -> bool {
    let file = file.replace('\\', "/");
    file.ends_with("src/view/window/mod.rs") || file.contains("platform_impl/linux/")
}

/// Mesa's layer for choosing a card asks for Wayland even under X11, and with no `XDG_RUNTIME_DIR`
/// that prints errors which mean nothing. A program cannot safely change its own environment, so
/// this one starts afresh with the layer off, unless a card has been chosen through it.
pub fn silence_driver() {
    #[cfg(target_os = "linux")]
    {
        use std::os::unix::process::CommandExt;
        use std::{env, process};

        const OFF: &str = "NODEVICE_SELECT";
        let reasons_to_stay = [OFF, "XDG_RUNTIME_DIR", "MESA_VK_DEVICE_SELECT", "DRI_PRIME"];
        if reasons_to_stay.iter().all(|name| env::var_os(name).is_none())
            && let Ok(game) = env::current_exe()
        {
            // If that fails, the noise is the only harm.
            _ = process::Command::new(game).args(env::args_os().skip(1)).env(OFF, "1").exec();
        }
    }
}

pub fn open(app: &mut App) -> anyhow::Result<()> {
    let Shape { size, pacing, .. } = Shape::of(app.world().resource(), UVec2::MAX);
    let (least, most) = (*SIDES.start() as f32, *SIDES.end() as f32);
    let window = Window {
        resolution: size.into(),
        present_mode: pacing,
        resize_constraints: WindowResizeConstraints {
            min_width: least,
            min_height: least,
            max_width: most,
            max_height: most,
        },
        title: "Ravelin".into(),
        desired_maximum_frame_latency: NonZero::new(1),
        ..default()
    };
    let filter = format!("{QUIET},{}", ravelin_net::LOG_FILTER);
    let engine = DefaultPlugins
        .set(WindowPlugin { primary_window: Some(window), ..default() })
        .set(LogPlugin { level: Level::ERROR, filter, ..default() })
        .set(AssetPlugin { meta_check: AssetMetaCheck::Never, ..default() })
        // Nothing is a sprite, and its systems would run each frame.
        .disable::<bevy::sprite_render::SpriteRenderPlugin>()
        // It would put a whole frame between the mouse and the screen.
        .disable::<PipelinedRenderingPlugin>()
        // The game has a mixer of its own.
        .disable::<bevy::audio::AudioPlugin>();

    // A panic is Bevy's only way to say that there is no display or no graphics driver.
    let hook = panic::take_hook();
    panic::set_hook(Box::new(|_| {}));
    let started = panic::catch_unwind(AssertUnwindSafe(|| _ = app.add_plugins(engine)));
    panic::set_hook(Box::new(move |panic| {
        if panic.location().is_some_and(|place| is_about_the_window(place.file())) {
            // Unwinding would take the renderer through more calls on the dead window.
            eprintln!("error: {LOST}");
            std::process::exit(1);
        }
        hook(panic);
    }));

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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_window_shrinks_to_the_screen_and_keeps_its_shape() {
        let on = |width, height| Shape::of(&Settings::default(), UVec2::new(width, height)).size;

        assert_eq!([on(1920, 1080), on(800, 600)], [UVec2::new(1280, 720), UVec2::new(800, 450)]);
    }
}
