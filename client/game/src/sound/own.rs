//! The player's own feet, hands and engine, as predicted.

use bevy::prelude::*;
use ravelin_shared::command::Buttons;
use ravelin_shared::content::{Content, Maker};
use ravelin_shared::kit::{Deed, Kit};
use ravelin_shared::level::Liquid;

use super::others::rev;
use super::voice::LoopId;
use super::{Cue, Sounds};
use crate::effects::Beat;
use crate::link::{MatchApp, Paused, Seen, Stage, Wanted};
use crate::player::{Footfall, Gait, RELOAD_BEATS};

/// A landing at this speed, in m/s, is as loud as any.
const HARD_LANDING: f32 = 10.0;

pub(super) fn plugin(app: &mut App) {
    app.init_match_resource::<Before>()
        .add_systems(Update, (tread, handle, hum).in_set(Beat::Answer));
}

/// As of the frame before.
#[derive(Resource, Default)]
struct Before {
    kit: Option<Kit>,
    was_firing: bool,
}

fn tread((stage, seen, gait): (Res<Stage>, Res<Seen>, Res<Gait>), mut sounds: Sounds) {
    let Some(footfall) = gait.footfall else { return };
    let is_wet = stage.level.depth_in(Liquid::Water, seen.player.position).is_some();
    let (cue, volume) = match footfall {
        Footfall::Plunge => (Cue::HitWater, 1.3),
        _ if is_wet => (Cue::Wade, 1.0),
        Footfall::Step => (Cue::Step, gait.pace.clamp(0.4, 1.3)),
        Footfall::Jump => (Cue::Jump, 1.0),
        Footfall::Landing(speed) => (Cue::Land, (speed / HARD_LANDING).min(1.0)),
    };
    sounds.sound(Maker::Character(&stage.player().id), cue, |note| note.volume *= volume);
}

fn handle(
    (stage, seen, wanted): (Res<Stage>, Res<Seen>, Res<Wanted>),
    mut before: ResMut<Before>,
    mut sounds: Sounds,
) {
    let (content, kit) = (&*stage.content, seen.player.kit);
    let is_firing = wanted.0.tapped.unwrap_or(wanted.0.held).buttons.has(Buttons::FIRE);
    let has_pulled = !std::mem::replace(&mut before.was_firing, is_firing) && is_firing;
    let last = before.kit.replace(kit).unwrap_or(kit);
    if !seen.player.own.is_alive() {
        return;
    }
    for item in content.items.iter().filter(|it| kit.is_running(it) != last.is_running(it)) {
        let pitch = if kit.is_running(item) { 1.0 } else { 0.7 };
        sounds.sound(Maker::Item(&item.id), Cue::Switch, |note| note.pitch *= pitch);
    }
    for deed in &seen.deeds {
        match deed {
            Deed::Refused(_) => sounds.play(Cue::Refusal),
            Deed::Swing(item) => {
                let blade = stage.player().item_blades.get(item);
                let delay = blade.map_or(0.0, |blade| blade.poses[0].age.seconds());
                sounds.sound(Maker::Item(&content[*item].id), Cue::Swing, |it| it.delay = delay);
            }
            _ => {}
        }
    }
    let in_hand = kit.selected().map_or(Maker::Anything, |item| Maker::Item(&content[item].id));
    for cue in handling(&last, &kit, has_pulled && seen.deeds.is_empty(), content) {
        sounds.play_own(in_hand, cue);
    }
}

/// What is heard of the weapon in hand between two frames, apart from its attacks.
fn handling(last: &Kit, kit: &Kit, has_pulled: bool, content: &Content) -> Vec<Cue> {
    let was_reloading = last.reloaded(content).filter(|_| last.selected() == kit.selected());
    let rounds = |kit: &Kit| kit.gun_in_hand().map(|gun| gun.rounds);
    let is_done = was_reloading.is_some() && rounds(kit) > rounds(last);
    let passed = was_reloading.unwrap_or(0.0)..kit.reloaded(content).unwrap_or(f32::from(is_done));
    let beats = RELOAD_BEATS.into_iter().zip([Cue::Unload, Cue::Load, Cue::Cock]);
    let mut cues: Vec<_> = beats.filter(|(beat, _)| passed.contains(beat)).map(|it| it.1).collect();

    let is_spent = kit.selected().is_some_and(|item| kit.amount(item, content) == Some(0.0));
    if kit.selected() != last.selected() {
        cues.push(Cue::Draw);
    } else if rounds(kit) == Some(0) && (has_pulled || rounds(last) > Some(0)) {
        cues.push(Cue::DryFire);
    } else if has_pulled && is_spent {
        cues.push(Cue::Refusal);
    }
    cues
}

fn hum((stage, seen, paused): (Res<Stage>, Res<Seen>, Res<Paused>), mut sounds: Sounds) {
    if paused.0 {
        return;
    }
    let (content, player) = (&stage.content, &seen.player);
    for item in content.items.iter().filter(|item| player.kit.is_running(item)) {
        sounds.sound(Maker::Item(&item.id), Cue::Running, |note| note.held = Some(LoopId(0)));
    }
    let ridden = player.motion.ride.map(|ride| &content[ride.vehicle]);
    if let Some((fixture, vehicle)) = ridden.and_then(|it| Some((it, it.vehicle()?))) {
        let speed = player.motion.velocity.length();
        sounds.sound(Maker::Fixture(&fixture.id), Cue::Running, |note| rev(note, vehicle, speed));
    }
}

#[cfg(test)]
mod tests {
    use ravelin_shared::command::Command;

    use super::*;

    #[test]
    fn an_emptied_gun_clicks_and_its_reload_has_three_beats_at_any_frame_rate() {
        let content = Content::embedded().unwrap();
        for ticks_a_frame in [1, 7, 50] {
            let (mut kit, mut cues) = (content[content.player].kit.unwrap(), Vec::new());
            let magazines = |kit: &Kit| kit.gun_in_hand().unwrap().magazines;
            let full = magazines(&kit);
            while magazines(&kit) == full {
                let last = kit;
                for _ in 0..ticks_a_frame {
                    kit.step(&Command { buttons: Buttons::FIRE, ..default() }, &content);
                }
                cues.extend(handling(&last, &kit, false, &content));
            }

            cues.sort();
            assert_eq!(cues, [Cue::DryFire, Cue::Unload, Cue::Load, Cue::Cock], "{ticks_a_frame}");
        }
    }
}
