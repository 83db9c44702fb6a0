//! The crosshair, and the marker that confirms a hit.

use std::f32::consts::FRAC_PI_2;

use bevy::prelude::*;

use super::widgets::{centre, shown};
use crate::link::{Begin, Seen, Step};
use crate::palette;

/// How long the marker shows, in seconds.
const HIT: f32 = 0.15;
const KILL: f32 = 0.35;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Begin, draw).add_systems(Update, (hide_in_death, mark_hits).in_set(Step::Show));
}

#[derive(Component)]
struct Crosshair;

#[derive(Component, Default)]
struct Marker {
    seconds_left: f32,
}

fn draw(mut commands: Commands) {
    commands.spawn((Crosshair, centre())).with_children(|crosshair| {
        for quarter in 0..4 {
            let angle = quarter as f32 * FRAC_PI_2;
            crosshair.spawn(stroke(angle, 8.0, 6.0));
            crosshair.spawn((stroke(angle + FRAC_PI_2 / 2.0, 15.0, 10.0), Marker::default()));
        }
    });
}

/// A line that points away from the centre, with its middle `distance` out.
fn stroke(angle: f32, distance: f32, length: f32) -> impl Bundle {
    let corner = Vec2::from_angle(angle) * distance - Vec2::new(length / 2.0, 1.0);
    (
        Node {
            left: px(corner.x),
            top: px(corner.y),
            width: px(length),
            height: px(2),
            ..centre()
        },
        UiTransform::from_rotation(Rot2::radians(angle)),
        BackgroundColor(palette::TEXT),
        Outline::new(px(1), px(0), palette::CURTAIN.with_alpha(0.8)),
    )
}

fn hide_in_death(seen: Res<Seen>, mut crosshair: Single<&mut Visibility, With<Crosshair>>) {
    crosshair.set_if_neq(shown(seen.player.own.is_alive() && !seen.is_over()));
}

fn mark_hits(
    (seen, time): (Res<Seen>, Res<Time<Real>>),
    mut markers: Query<(&mut Marker, &mut Visibility, &mut BackgroundColor)>,
) {
    let (now, before) = (seen.player.own.score, seen.before.score);
    for (mut marker, mut visibility, mut colour) in &mut markers {
        marker.seconds_left -= time.delta_secs();
        if now.kills != before.kills {
            (marker.seconds_left, colour.0) = (KILL, palette::HEALTH);
        } else if now.hits != before.hits && marker.seconds_left < HIT {
            (marker.seconds_left, colour.0) = (HIT, palette::TEXT);
        }
        visibility.set_if_neq(shown(marker.seconds_left > 0.0));
    }
}
