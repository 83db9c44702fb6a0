//! Plays the sound of a pickup.

use bevy::prelude::*;

use crate::link::{MatchApp, Seen, Stage, Step};

pub(super) fn plugin(app: &mut App) {
    app.init_match_resource::<Chime>().add_systems(Update, chime.in_set(Step::Show));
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
