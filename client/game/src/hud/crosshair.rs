//! The crosshair, which is where the next shot would land and as wide as its spread, and the
//! marker that confirms a hit.

use std::f32::consts::{FRAC_PI_2, FRAC_PI_4};

use bevy::prelude::*;
use ravelin_shared::kit::Deed;

use super::widgets::{centre, shown};
use crate::convert::ToRules;
use crate::effects::{Beat, Confirmed, LONGEST_FRAME, reach_of_shot};
use crate::link::{Begin, Seen, Stage};
use crate::palette;
use crate::player::{Eye, Look};

/// How long the marker shows, in seconds.
const HIT: f32 = 0.2;
const KILL: f32 = 0.45;
/// In pixels: the least gap in the middle, and what a shot adds to it.
const GAP: f32 = 5.0;
const BLOOM: f32 = 4.0;
/// How quickly it closes again, and how quickly it slides to a new depth in the third person.
const RECOVERY_RATE: f32 = 12.0;
const SLIDE_RATE: f32 = 30.0;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Begin, draw)
        .add_systems(Update, (aim, mark, arrange).chain().in_set(Beat::Answer));
}

#[derive(Component, Default)]
struct Crosshair {
    /// In pixels. There is none without a gun.
    gap: Option<f32>,
    bloom: f32,
    is_on_enemy: bool,
    /// One over the distance to what it is on, since that is what moves it across the screen.
    nearness: f32,
    /// What the marker confirms, with the share of its time that is left.
    marked: Option<(Confirmed, f32)>,
}

/// The lines point away from the middle, at so many radians.
#[derive(Component, Clone, Copy)]
enum Stroke {
    Dot,
    Sight(f32),
    Marker(f32),
}

fn draw(mut commands: Commands) {
    commands.spawn((Crosshair::default(), centre(), Visibility::Hidden)).with_children(
        |crosshair| {
            let quarters = (0..4u8).map(|quarter| f32::from(quarter) * FRAC_PI_2);
            let lines = quarters
                .flat_map(|it| [(Stroke::Sight(it), 7.0), (Stroke::Marker(it + FRAC_PI_4), 10.0)]);
            for (stroke, length) in lines.chain([(Stroke::Dot, 2.0)]) {
                let (left, top, width, height) = (px(-length / 2.0), px(-1), px(length), px(2));
                crosshair.spawn((
                    stroke,
                    Node { left, top, width, height, border_radius: BorderRadius::MAX, ..centre() },
                    BackgroundColor(palette::TEXT),
                    Outline::new(px(1), px(0), palette::CURTAIN.with_alpha(0.6)),
                ));
            }
        },
    );
}

fn aim(
    (stage, seen, look): (Res<Stage>, Res<Seen>, Res<Look>),
    (time, scale, window): (Res<Time<Real>>, Res<UiScale>, Single<&Window>),
    eye: Single<(&Eye, &Projection, &Transform)>,
    crosshair: Single<(&mut Crosshair, &mut UiTransform, &mut Visibility)>,
) {
    let ((mut crosshair, mut transform, mut visibility), (eye, projection, camera)) =
        (crosshair.into_inner(), *eye);
    let (content, player, seconds) = (&*stage.content, &seen.player, time.delta_secs());
    visibility.set_if_neq(shown(
        player.own.is_alive() && player.motion.ride.is_none() && !seen.is_over(),
    ));
    // In pixels, the offset of what lies at 45 degrees.
    let focal = projection.get_clip_from_view().y_axis.y * window.height() / scale.0 / 2.0;
    let gun = player.kit.selected().and_then(|item| content[item].gun());
    crosshair.bloom.smooth_nudge(&0.0, RECOVERY_RATE, seconds);
    for deed in &seen.deeds {
        if let Deed::Fire(volley) = deed {
            crosshair.bloom = BLOOM * content[volley.gun].hold.kick;
        }
    }
    // It does not shrink with a small window, where its lines would be under a pixel wide.
    let size = scale.0.recip().max(1.0);
    crosshair.gap =
        gun.map(|gun| (gun.spread.to_radians().tan() * focal / size).max(GAP) + crosshair.bloom);

    let way = look.rotation() * Vec3::NEG_Z;
    let ray = (eye.head.to_rules(), way.to_rules(), gun.map_or(10.0, |gun| gun.range));
    let solids = stage.level.solids(player.own.open_doors);
    let (distance, victim) = reach_of_shot(content, solids, &seen.actors, content.player, ray);
    crosshair.is_on_enemy = victim.is_some() && gun.is_some();
    crosshair.nearness.smooth_nudge(&distance.max(0.3).recip(), SLIDE_RATE, seconds);
    let target = eye.head + way / crosshair.nearness.max(1e-3);
    let ahead = look.rotation().inverse() * (target - camera.translation);
    let offset = if eye.is_outside() { ahead.xy() * focal / -ahead.z } else { Vec2::ZERO };
    let placed = UiTransform::from_translation(Val2::px(offset.x, -offset.y));
    transform.set_if_neq(UiTransform { scale: Vec2::splat(size), ..placed });
}

fn mark(
    time: Res<Time<Real>>,
    mut confirmed: MessageReader<Confirmed>,
    mut crosshair: Single<&mut Crosshair>,
) {
    let fade = |(what, left): (Confirmed, f32)| {
        let life = if what == Confirmed::Kill { KILL } else { HIT };
        (what, left - time.delta_secs().min(LONGEST_FRAME) / life)
    };
    crosshair.marked = crosshair.marked.map(fade).filter(|it| it.1 > 0.0);
    for &what in confirmed.read() {
        if what == Confirmed::Kill || !matches!(crosshair.marked, Some((Confirmed::Kill, 0.5..))) {
            crosshair.marked = Some((what, 1.0));
        }
    }
}

fn arrange(
    crosshair: Single<&Crosshair>,
    mut strokes: Query<(&Stroke, &mut UiTransform, &mut BackgroundColor, &mut Visibility)>,
) {
    let plain = if crosshair.is_on_enemy { palette::DANGER } else { palette::TEXT };
    for (stroke, mut transform, mut background, mut visibility) in &mut strokes {
        // Its angle, its distance from the middle, its size and its colour.
        let look = match *stroke {
            Stroke::Dot => Some((0.0, 0.0, 1.0, plain)),
            Stroke::Sight(angle) => crosshair.gap.map(|gap| (angle, gap + 3.5, 1.0, plain)),
            Stroke::Marker(angle) => crosshair.marked.map(|(what, left)| {
                let (size, colour) = if what == Confirmed::Kill {
                    (1.6, palette::HEALTH)
                } else {
                    (1.0, palette::TEXT)
                };
                (angle, size * (17.0 - 5.0 * left * left), size * left.sqrt().max(0.3), colour)
            }),
        };
        visibility.set_if_neq(shown(look.is_some()));
        let Some((angle, distance, size, colour)) = look else { continue };
        let place = Vec2::from_angle(angle) * distance;
        let translation = Val2::px(place.x, place.y);
        transform.set_if_neq(UiTransform {
            translation,
            scale: Vec2::splat(size),
            rotation: Rot2::radians(angle),
        });
        background.set_if_neq(BackgroundColor(colour));
    }
}
