//! Plays a character's clips, opposite a player who stands at its attack range.

use std::f32::consts::PI;

use anyhow::{Context, Result};
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use ravelin_shared::content::{Blade, Character, Clip, ClipEvent, ClipUse};
use ravelin_shared::hull::Hull;
use ravelin_shared::ids::{CharacterId, ItemId};
use ravelin_shared::kit::{Gear, Kit};
use ravelin_shared::time::{TICK_SECONDS, Ticks};

use super::{Preview, Subject, guides, orbit, panel};
use crate::actors::crowd::{Pose, Puppet};
use crate::convert::ToBevy;
use crate::link::{Stage, Step};
use crate::loading::{Phase, has_models};
use crate::screenshot::Destination;

/// A clip that plays once holds its end for so many seconds before it plays again.
const ENCORE: f32 = 0.4;
/// Further than this, in metres, is no range for a blade, and a target there would spoil the view.
const MAX_GAP: f32 = 6.0;

pub(super) fn plugin(app: &mut App) {
    let is_due = || |it: Option<Res<Subject>>| matches!(it.as_deref(), Some(Subject::Kind(_)));
    let show = (play, guides::draw, guides::label, panel::write).chain().run_if(has_models);
    app.init_resource::<orbit::Orbit>()
        .init_resource::<Playback>()
        .add_systems(OnEnter(Phase::Shaders), (seat, guides::spawn, panel::spawn).run_if(is_due()))
        .add_systems(
            Update,
            (orbit::steer.in_set(Step::Control), show.in_set(Step::Show)).run_if(is_due()),
        );
}

/// It outlives a reload, so that an edit shows at the same moment of the same clip.
#[derive(Resource, Default)]
pub struct Playback {
    /// `None` until there has been a character.
    clip: Option<Clip>,
    pub seconds: f32,
    pub is_paused: bool,
    pub is_bare: bool,
    /// How many times it has been handed the next item.
    turns: usize,
}

/// The puppet that is on show.
#[derive(Component)]
pub struct Shown;

#[derive(SystemParam)]
pub struct Sitter<'w> {
    stage: Res<'w, Stage>,
    subject: Res<'w, Subject>,
}

impl Sitter<'_> {
    fn id(&self) -> CharacterId {
        match *self.subject {
            Subject::Kind(id) => id,
            Subject::Level => self.stage.content.player,
        }
    }

    pub fn kind(&self) -> &Character {
        &self.stage.content[self.id()]
    }

    /// A player who is just within the range at which it starts to swing.
    pub fn target(&self) -> Option<Hull> {
        let (kind, player) = (self.kind(), self.stage.player());
        let gap = kind.blade.as_ref().and(kind.ai.as_ref())?.attack_range;
        let feet = glam::Vec3::NEG_Z * (kind.radius + gap + player.radius);
        (gap <= MAX_GAP).then(|| Hull::of(player, feet, false))
    }

    pub fn clip(&self, playback: &Playback) -> (Clip, &ClipUse) {
        let clips = &self.kind().body.clips;
        let clip = playback.clip.filter(|it| clips.contains_key(it)).unwrap_or(Clip::Idle);
        (clip, &clips[&clip])
    }

    /// The item that it has been handed, and its kit with that in use.
    pub fn handed(&self, playback: &Playback) -> Option<(Option<ItemId>, Kit)> {
        let (content, mut kit) = (&*self.stage.content, self.kind().kit?);
        let shown = content.item_ids().filter(|item| content[*item].socket.is_some());
        let choices: Vec<_> = shown.map(Some).chain([None]).collect();
        let item = choices[playback.turns.checked_sub(1)? % choices.len()];
        if let Some(item) = item {
            kit = Kit::default();
            kit.take(item, content);
            kit.select(item, content);
        }
        Some((item, kit))
    }

    /// The blade that the server sweeps during the clip that plays.
    pub fn blade(&self, playback: &Playback) -> Option<&Blade> {
        let (kind, item) = (self.kind(), self.handed(playback).and_then(|it| it.0));
        let blade = item.and_then(|item| kind.item_blades.get(&item)).or(kind.blade.as_ref());
        blade.filter(|blade| blade.act.clip() == self.clip(playback).0)
    }

    pub fn item_name(&self, playback: &Playback) -> Option<&str> {
        Some(&self.stage.content[self.handed(playback)?.0?].id)
    }
}

impl Playback {
    /// The tick of the clip that it shows.
    pub fn age(&self) -> Ticks {
        Ticks((self.seconds / TICK_SECONDS).round() as u32)
    }
}

pub fn first_clip(preview: &Preview, kind: &Character) -> Result<Clip> {
    let Some(wanted) = &preview.clip else {
        let blade = kind.blade.as_ref().map(|blade| blade.act.clip());
        return Ok(blade.or(kind.throw.as_ref().map(|_| Clip::Throw)).unwrap_or(Clip::Idle));
    };
    let states = || kind.body.clips.keys().map(|clip| (*clip, format!("{clip:?}")));
    states().find(|it| it.1.eq_ignore_ascii_case(wanted)).map(|it| it.0).with_context(|| {
        let names: Vec<_> = states().map(|it| it.1).collect();
        format!("{} has no state {wanted:?}. It has: {}.", kind.id, names.join(", "))
    })
}

/// The middle of a blow, or the release of a throw.
fn climax(used: &ClipUse) -> f32 {
    let event = |event| used.events.get(&event).copied();
    let blow = event(ClipEvent::Swing).zip(event(ClipEvent::Rest)).map(|(a, b)| a.midpoint(b));
    blow.or(event(ClipEvent::Release)).unwrap_or(used.seconds / 2.0)
}

fn seat(
    mut commands: Commands,
    (sitter, preview, picture): (Sitter, Res<Preview>, Option<Res<Destination>>),
    mut playback: ResMut<Playback>,
) {
    let (stage, kind) = (&*sitter.stage, sitter.kind());
    if playback.clip.is_none() {
        playback.clip = first_clip(&preview, kind).ok();
        let at = preview.at.or(picture.map(|_| climax(sitter.clip(&playback).1)));
        (playback.seconds, playback.is_paused) = (at.unwrap_or(0.0), at.is_some());
    }
    commands.spawn((Shown, Puppet::new(sitter.id(), stage), Puppet::stand(kind, Vec3::ZERO, 0.0)));
    if let Some(target) = sitter.target() {
        let puppet = Puppet::new(stage.content.player, stage);
        let place = Puppet::stand(stage.player(), target.feet.to_bevy(), PI);
        commands.spawn((puppet, place)).entry::<Puppet>().and_modify(|mut it| it.gear = default());
    }
}

fn play(
    (keys, time, sitter): (Res<ButtonInput<KeyCode>>, Res<Time<Real>>, Sitter),
    mut playback: ResMut<Playback>,
    shown: Single<(&mut Puppet, &mut Pose), With<Shown>>,
) {
    let axis =
        |less, more| isize::from(keys.just_pressed(more)) - isize::from(keys.just_pressed(less));
    let turn = axis(KeyCode::ArrowUp, KeyCode::ArrowDown);
    if turn != 0 {
        let clips: Vec<Clip> = sitter.kind().body.clips.keys().copied().collect();
        let place = clips.binary_search(&sitter.clip(&playback).0).unwrap_or(0) as isize;
        playback.clip = Some(clips[(place + turn).rem_euclid(clips.len() as isize) as usize]);
        playback.seconds = 0.0;
    }
    playback.is_paused ^= keys.just_pressed(KeyCode::Space);
    playback.is_bare ^= keys.just_pressed(KeyCode::KeyG);
    playback.turns += usize::from(keys.just_pressed(KeyCode::KeyI));

    let ((clip, used), step) =
        (sitter.clip(&playback), axis(KeyCode::ArrowLeft, KeyCode::ArrowRight));
    if step != 0 {
        let age = playback.age().0.saturating_add_signed(step as i32);
        (playback.seconds, playback.is_paused) = (age as f32 * TICK_SECONDS, true);
    }
    if playback.is_paused {
        playback.seconds = playback.seconds.min(used.seconds);
    } else {
        let pause = if clip >= Clip::Swing { ENCORE } else { 0.0 };
        let length = (used.seconds + pause).max(TICK_SECONDS);
        playback.seconds = (playback.seconds + time.delta_secs()) % length;
    }

    let (mut puppet, mut pose) = shown.into_inner();
    *pose = Pose { is_exact: true, ..Pose::at(clip, playback.seconds.min(used.seconds)) };
    if let Some((_, kit)) = sitter.handed(&playback) {
        puppet.gear = Gear::of(&kit, &sitter.stage.content);
    }
}
