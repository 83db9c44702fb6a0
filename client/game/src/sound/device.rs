//! Opens the audio device and feeds it from the mixer. Without one, the game is silent.

use std::num::NonZero;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use bevy::prelude::*;
use rodio::cpal::{BufferSize, StreamError};
use rodio::{ChannelCount, DeviceSinkBuilder, MixerDeviceSink, SampleRate, Source};

use super::bank::Bank;
use super::mixer::{BLOCK, Mixer};

/// Frames that the device asks for at once: about 11 ms, where rodio's own choice is 50 ms.
const PERIOD: u32 = 512;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(PreStartup, open).add_systems(Last, watch.run_if(resource_exists::<Device>));
}

#[derive(Resource)]
pub struct Device {
    mixer: Arc<Mutex<Mixer>>,
    is_lost: Arc<AtomicBool>,
    /// It plays until this is dropped.
    _sink: MixerDeviceSink,
}

impl Device {
    pub fn mixer(&self) -> MutexGuard<'_, Mixer> {
        lock(&self.mixer)
    }
}

fn lock(mixer: &Mutex<Mixer>) -> MutexGuard<'_, Mixer> {
    mixer.lock().unwrap_or_else(PoisonError::into_inner)
}

fn open(world: &mut World) {
    // ALSA would write a page of its own to the terminal.
    #[cfg(target_os = "linux")]
    let _muted = alsa::Output::local_error_handler();
    let is_lost = Arc::new(AtomicBool::new(false));
    let flag = is_lost.clone();
    let on_error = move |error| {
        if matches!(error, StreamError::DeviceNotAvailable | StreamError::StreamInvalidated) {
            flag.store(true, Ordering::Relaxed);
        }
    };
    let sink = DeviceSinkBuilder::from_default_device().and_then(|device| {
        let device = device.with_buffer_size(BufferSize::Fixed(PERIOD));
        device.with_error_callback(on_error).open_sink_or_fallback()
    });
    let Ok(mut sink) = sink.or_else(|_| DeviceSinkBuilder::open_default_sink()) else {
        eprintln!("note: there is no audio device, so the game is silent.");
        world.remove_resource::<Bank>();
        return;
    };
    sink.log_on_drop(false);
    let rate = sink.config().sample_rate();
    let mixer = Arc::new(Mutex::new(Mixer::new(rate.get())));
    sink.mixer().add(Feed { mixer: mixer.clone(), rate, block: [Vec2::ZERO; BLOCK], next: 0 });
    world.insert_resource(Device { mixer, is_lost, _sink: sink });
}

/// When headphones are pulled out, the system usually has another device to offer.
fn watch(mut commands: Commands, device: Res<Device>) {
    if device.is_lost.load(Ordering::Relaxed) {
        commands.remove_resource::<Device>();
        commands.queue(open);
    }
}

/// Left and right in turn, without end.
struct Feed {
    mixer: Arc<Mutex<Mixer>>,
    rate: SampleRate,
    block: [Vec2; BLOCK],
    next: usize,
}

impl Iterator for Feed {
    type Item = f32;

    fn next(&mut self) -> Option<f32> {
        if self.next == 2 * BLOCK {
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
