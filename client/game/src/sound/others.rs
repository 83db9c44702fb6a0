//! The sounds of everyone and everything else, each from where it is.

use bevy::prelude::*;
use ravelin_shared::content::{Maker, Vehicle};
use ravelin_shared::ids::Kind;
use ravelin_shared::level::Liquid;
use ravelin_shared::pose::Act;

use super::voice::{LoopId, Note};
use super::{Cue, Sounds, mouth};
use crate::convert::ToBevy;
use crate::effects::{Beat, Change, Happening, Impact, Shot, Surface};
use crate::link::{Seen, Stage};

/// An engine's pitch at a standstill and flat out.
const REVS: (f32, f32) = (0.8, 2.1);

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Update, (voice_actors, voice_shots, slide_doors).in_set(Beat::Answer));
}

fn voice_actors(stage: Res<Stage>, mut happenings: MessageReader<Happening>, mut sounds: Sounds) {
    let content = &stage.content;
    for Happening { actor, change } in happenings.read() {
        let (maker, place) = match actor.kind {
            Kind::Character(kind) => (Maker::Character(&content[kind].id), mouth(&stage, actor)),
            Kind::Bullet(kind) => (Maker::Bullet(&content[kind].id), actor.position.to_bevy()),
            Kind::Flash(kind) => (Maker::Ability(&content[kind].name), actor.position.to_bevy()),
            Kind::Fixture(kind) => {
                let Some(vehicle) = content[kind].vehicle() else { continue };
                sounds.sound(Maker::Fixture(&content[kind].id), Cue::Running, |note| {
                    rev(note, vehicle, actor.velocity.length());
                    note.place = Some(actor.position.to_bevy());
                    note.held = Some(LoopId(actor.id.index() + 1));
                });
                continue;
            }
            Kind::Pickup(_) | Kind::Loose(_) => continue,
        };
        let is_wet = || stage.level.depth_in(Liquid::Water, actor.position).is_some();
        let cue = match change {
            Change::Began(Act::Taunt) => Cue::Taunt,
            Change::Began(Act::Swing | Act::Strike | Act::Throw) => Cue::WindUp,
            Change::Released(Act::Throw) => Cue::Throw,
            Change::Released(_) => Cue::Swing,
            Change::Wounded => Cue::Hurt,
            Change::Died => Cue::Death,
            Change::Stepped | Change::Landed if is_wet() => Cue::Wade,
            Change::Stepped => Cue::Step,
            Change::Jumped => Cue::Jump,
            Change::Landed => Cue::Land,
            Change::Exploded => Cue::Explode,
            Change::Spent => Cue::Fizzle,
            Change::Cast => Cue::Cast,
            Change::Began(_) | Change::Drove => continue,
        };
        sounds.play_at(maker, cue, place);
    }
}

/// Makes it a loop, higher and louder with the speed in m/s.
pub fn rev(note: &mut Note, vehicle: &Vehicle, speed: f32) {
    let share = (speed / vehicle.speed).min(1.0);
    note.pitch *= REVS.0.lerp(REVS.1, share);
    note.volume *= 0.6.lerp(1.0, share);
    note.held = Some(LoopId(0));
}

fn voice_shots(
    stage: Res<Stage>,
    (mut shots, mut impacts): (MessageReader<Shot>, MessageReader<Impact>),
    mut sounds: Sounds,
) {
    for shot in shots.read() {
        let place = (!shot.is_own).then_some(shot.muzzle);
        sounds.sound(Maker::Item(&stage.content[shot.volley.gun].id), Cue::Fire, |it| {
            it.place = place
        });
    }
    for impact in impacts.read() {
        let cue = match impact.surface {
            Surface::Flesh(_) => Cue::HitFlesh,
            Surface::Earth => Cue::HitEarth,
            Surface::Stone | Surface::Structure => Cue::HitStone,
            Surface::Metal => Cue::HitMetal,
            Surface::Liquid(Liquid::Water) => Cue::HitWater,
            Surface::Liquid(Liquid::Lava) => Cue::HitLava,
        };
        sounds.sound(Maker::Anything, cue, |note| {
            note.place = Some(impact.point);
            note.volume *= impact.weight.sqrt();
        });
    }
}

fn slide_doors((stage, seen): (Res<Stage>, Res<Seen>), mut sounds: Sounds) {
    let (now, before) = (seen.player.own.open_doors, seen.before.open_doors);
    for (_, door) in stage.level.doors().filter(|(id, _)| now.has(*id) != before.has(*id)) {
        let maker = Maker::Fixture(&stage.content[door.fixture].id);
        sounds.play_at(maker, Cue::Slide, door.centre().to_bevy());
    }
}
