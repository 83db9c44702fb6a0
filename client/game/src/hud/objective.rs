//! How the match stands: the objective, the keep's health and the clock.

use bevy::prelude::*;
use ravelin_shared::ids::ItemId;
use ravelin_shared::standing::Standing;

use super::widgets::{
    GUTTER, card, clock, fill, fill_to, heading, label, shown, strip, tinted, track, write,
};
use crate::link::{Begin, Seen, Stage, Step};
use crate::palette;

/// How long the keep's bar flashes once it drops, in seconds, and how many times.
const ALARM: f32 = 1.5;
const BEATS: f32 = 3.0;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Begin, draw)
        .add_systems(Update, (show, write_words, fill_bars, raise_alarm).in_set(Step::Show));
}

#[derive(Component)]
struct Board;

#[derive(Component, Clone, Copy)]
enum Reading {
    Task,
    Progress,
    Keep,
    Clock,
    Distance,
}

/// The keep's row.
#[derive(Component, Default)]
struct Alarm {
    seconds_left: f32,
}

/// What the players are to do now.
pub fn task(stage: &Stage, standing: &Standing) -> String {
    let objective = stage.objective(standing);
    match objective.gives.as_ref().filter(|_| standing.is_key_due) {
        Some(key) => format!("Take the {}", stage.content[ItemId(key.place)].name),
        None => objective.title.clone(),
    }
}

fn draw(mut commands: Commands) {
    let row = || Node {
        align_items: AlignItems::Center,
        column_gap: px(8),
        border_radius: BorderRadius::all(px(3)),
        ..default()
    };
    let cell = |width| Node { width: px(width), ..default() };
    let bar = |reading, colour| (track(220.0, 6.0), children![(fill(colour), reading)]);
    let figure = |reading| (label("", 13.0), reading, cell(36));
    let aside =
        |reading| (tinted("", 13.0, palette::FAINT), TextLayout::no_wrap(), reading, cell(38));
    commands.spawn((
        Board,
        Node { top: px(GUTTER), ..strip() },
        children![(
            Node {
                position_type: PositionType::Relative,
                align_items: AlignItems::Center,
                row_gap: px(0),
                padding: UiRect::axes(px(16), px(6)),
                ..card()
            },
            BackgroundColor(palette::PANEL),
            children![
                (heading("", 19.0, palette::TEXT), Reading::Task),
                (
                    row(),
                    children![
                        (tinted("GOAL", 11.0, palette::FAINT), cell(34)),
                        bar(Reading::Progress, palette::GOAL),
                        figure(Reading::Progress),
                        aside(Reading::Distance),
                    ],
                ),
                (
                    row(),
                    Alarm::default(),
                    children![
                        (tinted("KEEP", 11.0, palette::FAINT), cell(34)),
                        bar(Reading::Keep, palette::KEEP),
                        figure(Reading::Keep),
                        aside(Reading::Clock),
                    ],
                ),
            ],
        )],
    ));
}

fn show(seen: Res<Seen>, mut board: Single<&mut Visibility, With<Board>>) {
    board.set_if_neq(shown(seen.player.own.standing.is_some() && !seen.is_over()));
}

fn write_words((stage, seen): (Res<Stage>, Res<Seen>), mut texts: Query<(&Reading, &mut Text)>) {
    let Some(standing) = &seen.player.own.standing else { return };
    for (reading, mut text) in &mut texts {
        let words = match reading {
            Reading::Task => task(&stage, standing),
            Reading::Progress => format!("{}%", standing.progress.0),
            Reading::Keep => format!("{}%", standing.keep.0),
            Reading::Distance => format!("{:.0} m", standing.marker.distance(seen.player.position)),
            Reading::Clock => clock(standing.seconds),
        };
        write(&mut text, words);
    }
}

fn fill_bars(seen: Res<Seen>, mut bars: Query<(&Reading, &mut Node), Without<Text>>) {
    let Some(standing) = &seen.player.own.standing else { return };
    for (reading, mut node) in &mut bars {
        let level = if let Reading::Keep = reading { standing.keep } else { standing.progress };
        fill_to(&mut node, level.share());
    }
}

fn raise_alarm(
    (seen, time): (Res<Seen>, Res<Time<Real>>),
    row: Single<(&mut Alarm, &mut BackgroundColor)>,
) {
    let (mut alarm, mut colour) = row.into_inner();
    let pair = seen.player.own.standing.zip(seen.before.standing);
    alarm.seconds_left = match pair {
        Some((now, before)) if now.keep < before.keep => ALARM,
        _ => (alarm.seconds_left - time.delta_secs()).max(0.0),
    };
    let beat = ((ALARM - alarm.seconds_left) / ALARM * BEATS).fract();
    let glow = if alarm.seconds_left > 0.0 { 1.0 - 0.8 * beat } else { 0.0 };
    colour.set_if_neq(palette::HEALTH.with_alpha(glow).into());
}
