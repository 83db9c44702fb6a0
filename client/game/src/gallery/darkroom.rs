//! Takes the pictures one after another, and saves them.

use std::path::PathBuf;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};
use std::{thread, vec};

use anyhow::{Context, Result, ensure};
use bevy::camera::CameraUpdateSystems;
use bevy::prelude::*;
use bevy::render::render_resource::PipelineCache;
use bevy::render::view::screenshot::{Screenshot, ScreenshotCaptured};
use bevy::render::{Render, RenderApp, RenderSystems};
use bevy::window::{PrimaryWindow, WindowMode};

use super::Picture;
use crate::failure::Failure;
use crate::loading::Phase;

/// A picture waits for so many frames with nothing loading, and for so many seconds, in which
/// actors grow into view. Drawing is most of the cost, so the cameras are off for these.
const BLIND_FRAMES: u32 = 4;
const BLIND_SECONDS: f32 = 0.5;
const BLIND_PAUSE: Duration = Duration::from_millis(60);

#[derive(Resource)]
pub struct Darkroom {
    folder: PathBuf,
    waiting: vec::IntoIter<Picture>,
    /// The file and the size of the picture that is set up.
    sitting: Option<(PathBuf, UVec2)>,
    step: Step,
    /// The cameras that are switched off for now.
    capped: Vec<Entity>,
}

#[derive(Clone, Copy, PartialEq)]
enum Step {
    /// Frames so far, and when the first was.
    Settling(u32, Instant),
    /// One frame is drawn. If it finds a shader missing, it is thrown away.
    Ready,
    Exposed,
}

impl Step {
    fn start() -> Step {
        Step::Settling(0, Instant::now())
    }
}

/// Whether the last frame left any shader to compile. The renderer shares it.
#[derive(Resource, Clone, Default)]
struct Compiling(Arc<AtomicBool>);

impl Darkroom {
    pub fn plugin(folder: PathBuf, pictures: Vec<Picture>) -> impl Plugin {
        let (waiting, step) = (pictures.into_iter(), Step::start());
        let darkroom = Darkroom { folder, waiting, sitting: None, step, capped: Vec::new() };
        // A plugin cannot give away what it holds.
        let darkroom = Mutex::new(Some(darkroom));
        move |app: &mut App| {
            let darkroom = darkroom.lock().ok().and_then(|mut it| it.take());
            let compiling = Compiling::default();
            app.insert_resource(darkroom.expect("a plugin is added once"))
                .insert_resource(compiling.clone())
                .add_plugins(super::camera::plugin)
                .add_systems(First, set_up_next)
                .add_systems(PostUpdate, (fit_window, expose).before(CameraUpdateSystems));
            app.sub_app_mut(RenderApp)
                .insert_resource(compiling)
                .add_systems(Render, check_shaders.in_set(RenderSystems::Cleanup));
        }
    }
}

fn set_up_next(world: &mut World) {
    let mut darkroom = world.resource_mut::<Darkroom>();
    if darkroom.sitting.is_some() {
        return;
    }
    let Some(Picture { name, size, set_up }) = darkroom.waiting.next() else {
        world.write_message(AppExit::Success);
        return;
    };
    darkroom.sitting = Some((darkroom.folder.join(format!("{name}.png")), size));
    darkroom.step = Step::start();
    super::camera::strike(world);
    set_up(world);
}

/// Whatever the settings say.
fn fit_window(darkroom: Res<Darkroom>, mut window: Single<&mut Window, With<PrimaryWindow>>) {
    if let Some((_, size)) = darkroom.sitting.as_ref().filter(|it| it.1 != window.physical_size()) {
        window.mode = WindowMode::Windowed;
        window.resolution.set_scale_factor_override(Some(1.0));
        window.resolution.set_physical_resolution(size.x, size.y);
    }
}

fn check_shaders(pipelines: Res<PipelineCache>, compiling: Res<Compiling>) {
    compiling.0.store(pipelines.waiting_pipelines().next().is_some(), Relaxed);
}

fn expose(
    mut commands: Commands,
    (mut darkroom, compiling, phase): (ResMut<Darkroom>, Res<Compiling>, Res<State<Phase>>),
    mut cameras: Query<(Entity, &mut Camera)>,
) {
    let is_loading = !matches!(phase.get(), Phase::Idle | Phase::Playing);
    darkroom.step = match darkroom.step {
        _ if is_loading || compiling.0.load(Relaxed) => Step::start(),
        Step::Ready | Step::Exposed => Step::Exposed,
        Step::Settling(BLIND_FRAMES.., since) if since.elapsed().as_secs_f32() > BLIND_SECONDS => {
            Step::Ready
        }
        Step::Settling(frames, since) => {
            thread::sleep(BLIND_PAUSE);
            Step::Settling(frames + 1, since)
        }
    };
    let Darkroom { step, capped, .. } = &mut *darkroom;
    // Loading draws, to find out which shaders there are.
    if *step == Step::Ready || *phase.get() == Phase::Shaders {
        let mut uncapped = cameras.iter_many_mut(capped.drain(..));
        while let Some((_, mut camera)) = uncapped.fetch_next() {
            camera.is_active = true;
        }
    } else {
        for (entity, mut camera) in cameras.iter_mut().filter(|it| it.1.is_active) {
            camera.is_active = false;
            capped.push(entity);
        }
    }
    if *step == Step::Ready {
        commands.spawn(Screenshot::primary_window()).observe(develop);
    }
}

fn develop(
    captured: On<ScreenshotCaptured>,
    (mut darkroom, failure, compiling): (ResMut<Darkroom>, Res<Failure>, Res<Compiling>),
    mut exit: MessageWriter<AppExit>,
) {
    if matches!(darkroom.step, Step::Settling(..)) || compiling.0.load(Relaxed) {
        return;
    }
    let Some((path, size)) = &darkroom.sitting else { return };
    let saved = save(captured.image.clone(), path, *size);
    match saved.with_context(|| format!("cannot write {}", path.display())) {
        Ok(()) => {
            println!("{}", path.display());
            darkroom.sitting = None;
        }
        Err(error) => _ = exit.write(failure.record(format!("{error:#}"))),
    }
}

fn save(image: Image, path: &std::path::Path, size: UVec2) -> Result<()> {
    let UVec2 { x, y } = size;
    ensure!(
        image.size() == size,
        "the desktop allows no window of {x}×{y}. Run it under xvfb-run."
    );
    Ok(image.try_into_dynamic()?.to_rgb8().save(path)?)
}
