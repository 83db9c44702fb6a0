//! The player's health and armor.

use bevy::prelude::*;

use super::results::ForFighting;
use super::widgets::{GUTTER, card, fill, fill_to, label, tinted, track, write};
use crate::link::{Begin, Seen, Stage, Step};
use crate::palette;

const WIDTH: f32 = 210.0;
/// How quickly the pale part of a bar, which shows what was just lost, catches up.
const TRAIL_RATE: f32 = 2.5;
/// Under this share, the figure warns.
const LOW: f32 = 0.3;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Begin, draw).add_systems(Update, (fill_bars, write_numbers).in_set(Step::Show));
}

#[derive(Component, Clone, Copy, PartialEq)]
enum Reading {
    Health,
    Armor,
}

impl Reading {
    /// The figure, and its share of the most.
    fn of(self, stage: &Stage, seen: &Seen) -> (f32, f32) {
        let (own, kind) = (&seen.player.own, stage.player());
        let (now, most) = match self {
            Reading::Health => (own.health, kind.hit_points),
            Reading::Armor => (own.armor, kind.armor),
        };
        (now, (now / most.max(f32::EPSILON)).min(1.0))
    }
}

/// The share that it shows.
#[derive(Component, Default)]
struct Trail(f32);

fn draw(mut commands: Commands) {
    commands.spawn((
        ForFighting,
        Node {
            left: px(GUTTER),
            bottom: px(GUTTER),
            padding: UiRect::axes(px(14), px(8)),
            row_gap: px(0),
            ..card()
        },
        BackgroundColor(palette::PANEL),
        children![
            gauge("ARMOR", Reading::Armor, (20.0, 6.0), palette::ARMOR),
            gauge("HEALTH", Reading::Health, (36.0, 14.0), palette::HEALTH),
        ],
    ));
}

fn gauge(
    name: &str,
    reading: Reading,
    (size, thickness): (f32, f32),
    colour: Color,
) -> impl Bundle {
    let trail = Node { position_type: PositionType::Absolute, height: percent(100), ..default() };
    let bar = children![
        (trail, BackgroundColor(palette::TEXT), reading, Trail::default()),
        (fill(colour), reading),
    ];
    (
        Node { align_items: AlignItems::Center, column_gap: px(12), ..default() },
        children![
            (
                Node { width: px(60), justify_content: JustifyContent::End, ..default() },
                children![(label("", size), reading)],
            ),
            (
                Node { flex_direction: FlexDirection::Column, ..default() },
                children![tinted(name, 11.0, palette::FAINT), (track(WIDTH, thickness), bar)],
            ),
        ],
    )
}

fn fill_bars(
    (stage, seen, time): (Res<Stage>, Res<Seen>, Res<Time<Real>>),
    mut bars: Query<(&Reading, &mut Node, Option<&mut Trail>), Without<Text>>,
) {
    for (reading, mut node, trail) in &mut bars {
        let mut share = reading.of(&stage, &seen).1;
        if let Some(mut trail) = trail {
            trail.0.smooth_nudge(&share, TRAIL_RATE, time.delta_secs());
            trail.0 = if trail.0 < share + 0.004 { share } else { trail.0 };
            share = trail.0;
        }
        fill_to(&mut node, share);
    }
}

fn write_numbers(
    (stage, seen): (Res<Stage>, Res<Seen>),
    mut numbers: Query<(&Reading, &mut Text, &mut TextColor)>,
) {
    for (reading, mut text, mut colour) in &mut numbers {
        let (figure, share) = reading.of(&stage, &seen);
        write(&mut text, figure.ceil().to_string());
        let is_low = *reading == Reading::Health && share < LOW;
        colour.set_if_neq(TextColor(if is_low { palette::DANGER } else { palette::TEXT }));
    }
}
