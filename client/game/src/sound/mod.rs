//! Everything that is heard. A system plays a cue through [`Sounds`], in a match or out of one:
//! `sounds.play(Cue::Click)`. The content says which sound answers it.

mod ambience;
mod bank;
mod device;
mod menus;
mod mixer;
mod news;
mod others;
mod own;
mod voice;

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use ravelin_client::Sighting;
pub use ravelin_shared::content::Cue;
use ravelin_shared::content::Maker;
use ravelin_shared::ids::Kind;
use ravelin_shared::level::Liquid;

use self::bank::Bank;
use self::device::Device;
use self::voice::{Bus, Ears, Note};
use crate::convert::{ToBevy, ToRules};
use crate::link::{Seen, Stage};
use crate::loading::Phase;
use crate::player::Eye;
use crate::settings::Settings;

/// Notes kept from one frame. The mixer has fewer voices than this.
const MOST_NOTES: usize = 48;
/// A ray to a sound stops this many metres short, since many sounds are on a surface.
const SKIN: f32 = 0.6;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Score>()
        .add_plugins((ambience::plugin, bank::plugin, device::plugin))
        .add_plugins((menus::plugin, news::plugin, others::plugin, own::plugin))
        .add_systems(PostUpdate, perform);
}

/// What this frame asks for.
#[derive(Resource, Default)]
struct Score {
    ears: Ears,
    notes: Vec<Note>,
}

#[derive(SystemParam)]
pub struct Sounds<'w> {
    /// There is none without a device, and then nothing is played.
    bank: Option<ResMut<'w, Bank>>,
    score: Option<ResMut<'w, Score>>,
}

impl Sounds<'_> {
    /// Plays it in both ears alike.
    pub fn play(&mut self, cue: Cue) {
        self.sound(Maker::Anything, cue, |_| ());
    }

    fn play_own(&mut self, maker: Maker, cue: Cue) {
        self.sound(maker, cue, |_| ());
    }

    fn play_at(&mut self, maker: Maker, cue: Cue, place: Vec3) {
        self.sound(maker, cue, |note| note.place = Some(place));
    }

    fn sound(&mut self, maker: Maker, cue: Cue, adjust: impl FnOnce(&mut Note)) {
        let Some(mut note) = self.bank.as_mut().and_then(|bank| bank.note(maker, cue)) else {
            return;
        };
        adjust(&mut note);
        if let Some(score) = self.score.as_mut().filter(|score| note.claim(&score.ears) > 0.0) {
            score.notes.push(note);
        }
    }
}

fn perform(
    (mut score, device, settings): (ResMut<Score>, Option<Res<Device>>, Res<Settings>),
    (stage, seen, phase): (Option<Res<Stage>>, Option<Res<Seen>>, Res<State<Phase>>),
    eye: Option<Single<(&Eye, &Transform)>>,
) {
    let Score { ears, notes } = &mut *score;
    let Some(device) = device else { return notes.clear() };
    let world = stage.as_deref().zip(seen.as_deref()).filter(|_| *phase.get() == Phase::Playing);
    *ears = Ears::default();
    if let (Some((stage, _)), Some(eye)) = (world, eye) {
        let is_submerged =
            stage.level.depth_in(Liquid::Water, eye.1.translation.to_rules()).is_some();
        *ears = Ears { position: eye.0.head, rotation: eye.1.rotation, is_submerged };
    }

    notes.sort_by(|a, b| b.claim(ears).total_cmp(&a.claim(ears)));
    bank::thin(notes, MOST_NOTES);
    if let Some((stage, seen)) = world {
        let (solids, from) =
            (stage.level.solids(seen.player.own.open_doors), ears.position.to_rules());
        for note in notes.iter_mut().filter(|note| note.held.is_none()) {
            let Some(place) = note.place else { continue };
            let (way, distance) =
                (place.to_rules() + glam::Vec3::Y * SKIN - from).normalize_and_length();
            note.is_hidden =
                distance > SKIN && solids.cast_ray(from, way, distance - SKIN).is_some();
        }
    }
    // Squared, because the ear hears a slider's middle as half only then.
    let volume = |bus: f32| (settings.master_volume * bus).powi(2);
    let mut mixer = device.mixer();
    mixer.set_volume(Bus::Effects, volume(settings.effects_volume));
    mixer.set_volume(Bus::Ambience, volume(settings.ambience_volume));
    mixer.conduct(*ears, notes.drain(..));
}

/// Where an actor's sounds come from: above its feet, or the ground would hide them.
fn mouth(stage: &Stage, actor: &Sighting) -> Vec3 {
    let height = match actor.kind {
        Kind::Character(kind) => stage.content[kind].height * 0.7,
        _ => 0.0,
    };
    actor.position.to_bevy() + Vec3::Y * height
}
