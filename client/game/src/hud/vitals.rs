//! The player's health, armor and kills.

use bevy::prelude::*;

use super::widgets::{fill, fill_to, label, panel, track, write};
use crate::link::{Begin, Seen, Stage, Step};
use crate::palette;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Begin, draw).add_systems(Update, (fill_bars, write_numbers).in_set(Step::Show));
}

#[derive(Component, Clone, Copy)]
enum Reading {
    Health,
    Armor,
    Kills,
}

impl Reading {
    fn of(self, seen: &Seen) -> f32 {
        let own = &seen.player.own;
        match self {
            Reading::Health => own.health,
            Reading::Armor => own.armor,
            Reading::Kills => own.score.kills as f32,
        }
    }
}

/// The reading at which it is full.
#[derive(Component)]
struct Bar(f32);

fn draw(mut commands: Commands, stage: Res<Stage>) {
    commands.spawn((
        Node { left: px(20), bottom: px(20), ..panel() },
        BackgroundColor(palette::PANEL),
        children![
            gauge("HEALTH", Reading::Health, stage.player().hit_points, palette::HEALTH),
            gauge("ARMOR", Reading::Armor, stage.player().armor, palette::ARMOR),
        ],
    ));
    commands.spawn((
        Node { right: px(20), top: px(20), align_items: AlignItems::Center, ..panel() },
        BackgroundColor(palette::PANEL),
        children![label("KILLS", 13.0), (label("", 30.0), Reading::Kills)],
    ));
}

fn gauge(name: &str, reading: Reading, full: f32, colour: Color) -> impl Bundle {
    (
        Node { align_items: AlignItems::Center, column_gap: px(10), ..default() },
        children![
            (label(name, 13.0), Node { width: px(50), ..default() }),
            (track(200.0, 14.0), children![(fill(colour), reading, Bar(full))],),
            (label("", 20.0), reading, Node { min_width: px(38), ..default() }),
        ],
    )
}

fn fill_bars(seen: Res<Seen>, mut bars: Query<(&Reading, &Bar, &mut Node)>) {
    for (reading, Bar(full), mut node) in &mut bars {
        let share = (reading.of(&seen) / full.max(f32::EPSILON)).min(1.0);
        fill_to(&mut node, share);
    }
}

fn write_numbers(seen: Res<Seen>, mut numbers: Query<(&Reading, &mut Text)>) {
    for (reading, mut text) in &mut numbers {
        write(&mut text, reading.of(&seen).ceil().to_string());
    }
}
