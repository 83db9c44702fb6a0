//! Opens the audio device and feeds it from the mixer. Without one, the game is silent.

use std::num::NonZero;
use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use bevy::prelude::*;
use rodio::cpal::{BufferSize, StreamError};
use rodio::{ChannelCount, DeviceSinkBuilder, MixerDeviceSink, SampleRate, Source};

use super::bank::Bank;
use super::mixer::{BLOCK, Mixer};

/// Frames that the device asks for at once: about 11 ms, where rodio's own choice is 50 ms.
const PERIOD: u32 = 512;
/// A device that has had this many faults in a row is as good as gone.
const MOST_FAULTS: u32 = 50;
/// If one goes this soon after it was opened, the next would do no better.
const PROBATION: Duration = Duration::from_secs(3);

pub(super) fn plugin(app: &mut App) {
    app.add_systems(PreStartup, open).add_systems(Last, watch.run_if(resource_exists::<Device>));
}

#[derive(Resource)]
pub struct Device {
    mixer: Arc<Mutex<Mixer>>,
    faults: Arc<AtomicU32>,
    opened: Instant,
    /// It plays until this is dropped.
    sink: Option<MixerDeviceSink>,
}

impl Drop for Device {
    /// Closing waits for the device's thread, which never returns from a write that keeps failing.
    fn drop(&mut self) {
        let sink = self.sink.take();
        std::thread::spawn(move || {
            hush();
            drop(sink);
        });
    }
}

impl Device {
    pub fn mixer(&self) -> MutexGuard<'_, Mixer> {
        lock(&self.mixer)
    }
}

fn lock(mixer: &Mutex<Mixer>) -> MutexGuard<'_, Mixer> {
    mixer.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Keeps ALSA from writing pages of its own to the terminal, on this thread.
fn hush() {
    #[cfg(target_os = "linux")]
    drop(alsa::Output::local_error_handler());
}

fn fall_silent(world: &mut World, why: &str) {
    eprintln!("note: {why}, so the game is silent.");
    world.remove_resource::<Bank>();
}

fn open(world: &mut World) {
    hush();
    let faults = Arc::new(AtomicU32::new(0));
    let count = faults.clone();
    let on_error = move |error| {
        let is_gone =
            matches!(error, StreamError::DeviceNotAvailable | StreamError::StreamInvalidated);
        let weight = if is_gone { MOST_FAULTS } else { 1 };
        // The device's thread tries again at once, and would take a whole core.
        if count.fetch_add(weight, Ordering::Relaxed) >= MOST_FAULTS {
            std::thread::sleep(Duration::from_millis(100));
        }
    };
    let sink = DeviceSinkBuilder::from_default_device().and_then(|device| {
        let device = device.with_buffer_size(BufferSize::Fixed(PERIOD));
        device.with_error_callback(on_error).open_sink_or_fallback()
    });
    let Ok(mut sink) = sink.or_else(|_| DeviceSinkBuilder::open_default_sink()) else {
        return fall_silent(world, "there is no audio device");
    };
    sink.log_on_drop(false);
    let rate = sink.config().sample_rate();
    let mixer = Arc::new(Mutex::new(Mixer::new(rate.get())));
    sink.mixer().add(Feed {
        mixer: mixer.clone(),
        faults: faults.clone(),
        rate,
        block: [Vec2::ZERO; BLOCK],
        next: 0,
        is_hushed: false,
    });
    world.insert_resource(Device { mixer, faults, opened: Instant::now(), sink: Some(sink) });
}

/// When headphones are pulled out, the system usually has another device to offer.
fn watch(mut commands: Commands, device: Res<Device>) {
    if device.faults.load(Ordering::Relaxed) >= MOST_FAULTS {
        commands.remove_resource::<Device>();
        match device.opened.elapsed() < PROBATION {
            true => commands.queue(|it: &mut World| fall_silent(it, "the audio device has failed")),
            false => commands.queue(open),
        }
    }
}

/// Left and right in turn, without end.
struct Feed {
    mixer: Arc<Mutex<Mixer>>,
    faults: Arc<AtomicU32>,
    rate: SampleRate,
    block: [Vec2; BLOCK],
    next: usize,
    is_hushed: bool,
}

impl Iterator for Feed {
    type Item = f32;

    fn next(&mut self) -> Option<f32> {
        if self.next == 2 * BLOCK {
            if !std::mem::replace(&mut self.is_hushed, true) {
                hush();
            }
            self.faults.store(0, Ordering::Relaxed);
            (self.block, self.next) = (lock(&self.mixer).render(), 0);
        }
        self.next += 1;
        Some(self.block[(self.next - 1) / 2][(self.next - 1) % 2])
    }
}

impl Source for Feed {
    fn current_span_len(&self) -> Option<usize> {
        None
    }

    fn channels(&self) -> ChannelCount {
        NonZero::new(2).expect("two is not zero")
    }

    fn sample_rate(&self) -> SampleRate {
        self.rate
    }

    fn total_duration(&self) -> Option<Duration> {
        None
    }
}
