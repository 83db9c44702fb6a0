//! `--benchmark`: times the client's frames while a crowd charges at the player, first as the game
//! draws it and then with stock Bevy skinning. `docs/performance.md` gives the method.
//!
//! Time is virtual and a frame is one tick, so a frame does the work that it would at 60 a second
//! however long the rasteriser takes. The server ticks between frames, while the meter is stopped.

mod charge;
mod meter;
mod stock;

use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use bevy::prelude::*;
use bevy::render::RenderApp;
use bevy::render::render_resource::PollType;
use bevy::render::renderer::{RenderAdapterInfo, RenderDevice, RenderGraph, RenderGraphSystems};
use bevy::time::TimeUpdateStrategy;
use bevy::window::{PresentMode, PrimaryWindow};
use bevy::winit::WinitSettings;
use ravelin_shared::content::Side;
use ravelin_shared::ids::Kind;
use ravelin_shared::pose::Stance;
use ravelin_shared::time::TICK;

use crate::convert::ToBevy;
use crate::failure::stop_on_error;
use crate::link::{Seen, Stage, Step, begin};
use crate::loading::Phase;
use crate::menus::{Backdrop, Menu};
use crate::player::{Eye, Look};
use crate::settings::{Settings, Store};
use charge::Charge;
use meter::Meter;

/// Frames that are not timed, while the crowd is spawned and its shaders compile.
const WARM_UP: usize = 10;

#[derive(clap::Args, Resource, Clone)]
pub struct Options {
    /// Time the frames with this many monsters in view, beside stock Bevy skinning, and exit
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=10_000))]
    #[arg(conflicts_with_all = ["server", "solo", "menu", "level", "monsters", "seed", "screenshot"])]
    benchmark: Option<u16>,
    /// How many frames of each to time
    #[arg(long, value_name = "N", default_value_t = 60, requires = "benchmark")]
    #[arg(value_parser = clap::value_parser!(u16).range(1..))]
    frames: u16,
    /// The height of the benchmark's window
    #[arg(long, value_name = "PIXELS", default_value_t = 1080, requires = "benchmark")]
    #[arg(value_parser = clap::value_parser!(u16).range(90..=4320))]
    height: u16,
}

/// If it is asked for, it takes the place of the menu, and of all the settings but the quality.
pub fn install(app: &mut App, options: Options) {
    if options.benchmark.is_none() {
        return;
    }
    let world = app.world_mut();
    world.remove_resource::<Store>();
    world.remove_resource::<Backdrop>();
    world.resource_mut::<Menu>().reset([]);
    let quality = world.resource::<Settings>().quality;
    app.insert_resource(options)
        .insert_resource(Settings { quality, ..default() })
        // Loading waits on the clock.
        .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs(1)))
        .add_systems(OnEnter(Phase::Playing), |mut pace: ResMut<TimeUpdateStrategy>| {
            *pace = TimeUpdateStrategy::ManualDuration(TICK);
        })
        .insert_resource(WinitSettings::continuous())
        .add_plugins(stock::plugin)
        .add_systems(Startup, size_window)
        .add_systems(First, between_frames.pipe(stop_on_error))
        .add_systems(Update, exchange.pipe(stop_on_error).in_set(Step::Exchange));

    let stopwatch = Stopwatch::default();
    app.insert_resource(stopwatch.clone());
    let (render, submit) = (RenderGraphSystems::Render, RenderGraphSystems::Submit);
    app.sub_app_mut(RenderApp).insert_resource(stopwatch).add_systems(
        RenderGraph,
        (start_stopwatch.after(render).before(submit.clone()), await_device.after(submit)),
    );
}

/// When the frame's commands were handed to the device, and how long it took over them.
#[derive(Resource, Clone, Default)]
struct Stopwatch(std::sync::Arc<std::sync::Mutex<(Option<Instant>, Duration)>>);

impl Stopwatch {
    fn lock(&self) -> std::sync::MutexGuard<'_, (Option<Instant>, Duration)> {
        self.0.lock().expect("nothing panics while it holds the lock")
    }
}

fn start_stopwatch(stopwatch: Res<Stopwatch>) {
    stopwatch.lock().0 = Some(Instant::now());
}

fn await_device(device: Res<RenderDevice>, stopwatch: Res<Stopwatch>) {
    // A lost device is reported by the renderer.
    _ = device.poll(PollType::wait_indefinitely());
    let mut times = stopwatch.lock();
    times.1 = times.0.take().map(|start| start.elapsed()).unwrap_or_default();
}

struct Run {
    charge: Charge,
    meter: Meter,
    /// Of the way of drawing that is being timed.
    samples: Vec<Sample>,
    /// The game's own mean, once it is known.
    ours: Option<f64>,
}

struct Sample {
    /// In milliseconds, as is the next.
    cpu: f64,
    device: f64,
    in_view: usize,
}

fn size_window(options: Res<Options>, mut window: Single<&mut Window, With<PrimaryWindow>>) {
    let height = u32::from(options.height);
    window.resolution.set_physical_resolution(height * 16 / 9, height);
    window.present_mode = PresentMode::AutoNoVsync;
}

fn between_frames(world: &mut World) -> Result<()> {
    let options = world.resource::<Options>().clone();
    let wanted = usize::from(options.benchmark.unwrap_or_default());
    let Some(mut run) = world.remove_non_send::<Run>() else { return set_up(world, wanted) };
    if *world.resource::<State<Phase>>().get() == Phase::Playing {
        let cpu = run.meter.stop().as_secs_f64() * 1e3;
        let device = world.resource::<Stopwatch>().lock().1.as_secs_f64() * 1e3;
        run.samples.push(Sample { cpu, device, in_view: world.run_system_cached(count_in_view)? });
        if run.samples.len() == WARM_UP + usize::from(options.frames) {
            let timed = &std::mem::take(&mut run.samples)[WARM_UP..];
            let mean = report(if run.ours.is_none() { "Ravelin" } else { "Stock" }, timed);
            let fewest = timed.iter().map(|it| it.in_view).min().unwrap_or_default();
            ensure!(fewest >= wanted, "only {fewest} monsters were in view, so it does not count.");
            match run.ours.replace(mean) {
                None => world.insert_resource(stock::Stock::default()),
                Some(ours) => {
                    println!("Stock takes {:.1} times the CPU.", mean / ours);
                    world.write_message(AppExit::Success);
                }
            }
        }
        run.charge.tick();
    }
    run.meter.start()?;
    world.insert_non_send(run);
    Ok(())
}

fn set_up(world: &mut World, monsters: usize) -> Result<()> {
    let adapter = &world.resource::<RenderAdapterInfo>().0;
    let is_software = format!("{:?}", adapter.device_type) == "Cpu";
    let meter = Meter::new(is_software)?;
    println!("Drawn by {}. Milliseconds a frame:", adapter.name);
    println!(
        "{:8}{:>10}{:>10}{:>10}{:>10}{:>10}",
        "", "CPU mean", "median", "worst", "Device", "In view"
    );

    let mut charge = Charge::begin(monsters)?;
    let (content, level) = (charge.session.content().clone(), charge.session.level().clone());
    let mut seen = Seen::of(&mut charge.session, None);
    // They come once the level has loaded, which is much quicker without them.
    seen.actors.clear();
    begin(world, Stage { content, level }, seen);
    world.insert_non_send(Run { charge, meter, samples: Vec::new(), ours: None });
    Ok(())
}

fn exchange(
    run: Option<NonSendMut<Run>>,
    phase: Res<State<Phase>>,
    (mut seen, mut look): (ResMut<Seen>, ResMut<Look>),
) -> Result<()> {
    (look.yaw, look.pitch) = (0.0, 0.0);
    if let Some(mut run) = run.filter(|_| *phase.get() == Phase::Playing) {
        *seen = run.charge.exchange(|session| Seen::of(session, Some(&seen)))?;
    }
    Ok(())
}

/// Living monsters whose middles are on the screen.
fn count_in_view(
    (stage, seen): (Res<Stage>, Res<Seen>),
    eye: Single<(&Camera, &GlobalTransform), With<Eye>>,
) -> usize {
    let middles = seen.actors.iter().filter_map(|actor| {
        let Kind::Character(kind) = actor.kind else { return None };
        let kind = &stage.content[kind];
        let counts = kind.side == Side::Horde && actor.stance != Stance::Dead;
        counts.then(|| actor.position.to_bevy() + Vec3::Y * kind.height / 2.0)
    });
    let points = middles.filter_map(|middle| eye.0.world_to_ndc(eye.1, middle));
    points.filter(|point| point.abs().max_element() <= 1.0 && point.z > 0.0).count()
}

/// Prints a row, and returns its mean.
fn report(name: &str, samples: &[Sample]) -> f64 {
    let mean = |of: fn(&Sample) -> f64| samples.iter().map(of).sum::<f64>() / samples.len() as f64;
    let (cpu, device, in_view) =
        (mean(|it| it.cpu), mean(|it| it.device), mean(|it| it.in_view as f64));
    let mut sorted: Vec<_> = samples.iter().map(|it| it.cpu).collect();
    sorted.sort_by(f64::total_cmp);
    let (median, worst) = (sorted[sorted.len() / 2], sorted[sorted.len() - 1]);
    println!("{name:8}{cpu:10.2}{median:10.2}{worst:10.2}{device:10.2}{in_view:10.0}");
    cpu
}
