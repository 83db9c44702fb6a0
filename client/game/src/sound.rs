//! Plays the sound of a pickup, if there is anything to play it on.

use std::{env, fs};

use bevy::prelude::*;

use crate::link::{Seen, Stage, Step};

pub(super) fn plugin(app: &mut App) {
    if app.is_plugin_added::<bevy::audio::AudioPlugin>() {
        app.init_resource::<Chime>().add_systems(Update, chime.in_set(Step::Show));
    }
}

/// ALSA writes its complaints straight to the terminal, so it is not asked for what is not there.
pub fn has_device() -> bool {
    let is_playback = |name: &str| name.starts_with("pcm") && name.ends_with('p');
    let mut devices = fs::read_dir("/dev/snd").into_iter().flatten().flatten();
    !cfg!(target_os = "linux")
        || env::var_os("PULSE_SERVER").is_some()
        || devices.any(|device| device.file_name().to_str().is_some_and(is_playback))
}

#[derive(Resource)]
struct Chime(Handle<AudioSource>);

impl FromWorld for Chime {
    fn from_world(world: &mut World) -> Chime {
        let content = &world.resource::<Stage>().content;
        let file = content.files.get(&content.rules.pickup_sound);
        let bytes = file.expect("paths are checked at load").into();
        Chime(world.add_asset(AudioSource { bytes }))
    }
}

fn chime(
    mut commands: Commands,
    (seen, chime): (Res<Seen>, Res<Chime>),
    unplayed: Query<Entity, (With<AudioPlayer>, Without<AudioSink>)>,
) {
    if seen.picked_up().is_some() {
        // They would pile up if the device did not open.
        unplayed.iter().for_each(|sound| commands.entity(sound).despawn());
        commands.spawn((AudioPlayer(chime.0.clone()), PlaybackSettings::DESPAWN));
    }
}
