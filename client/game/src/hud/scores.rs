//! The scoreboard: while Tab is held, and under the results once a match is over.

use bevy::prelude::*;
use ravelin_shared::protocol::post::{Notice, Petition, Row};
use ravelin_shared::protocol::snapshot::Score;
use ravelin_shared::standing::Outcome;

use super::widgets::{clock, label, lay_out, overlay, panel, shown, tinted, write};
use crate::link::{Begin, Outbox, Seen, Step};
use crate::palette;

/// Between requests for the scores, in seconds.
const REFRESH: f32 = 1.0;
/// Each with its width.
const COLUMNS: [(&str, f32); 6] =
    [("#", 40.0), ("NAME", 220.0), ("KILLS", 56.0), ("DEATHS", 76.0), ("HITS", 56.0), ("XP", 64.0)];
const NAME: usize = 1;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Begin, draw).add_systems(
        Update,
        (open.in_set(Step::Control), (fill_table, write_results).in_set(Step::Show)),
    );
}

#[derive(Component)]
struct Board;

#[derive(Component)]
struct Table;

#[derive(Component)]
enum Results {
    Verdict,
    Time,
    Next,
}

fn draw(mut commands: Commands) {
    commands.spawn((
        Board,
        overlay(),
        Visibility::Hidden,
        // Over the rest of the HUD, markers too, and under the loading screen.
        ZIndex(2),
        children![(
            Node {
                position_type: PositionType::Relative,
                align_items: AlignItems::Center,
                padding: UiRect::all(px(16)),
                row_gap: px(10),
                ..panel()
            },
            BackgroundColor(palette::CURTAIN.with_alpha(0.97)),
            children![
                (label("", 48.0), Results::Verdict),
                (label("", 17.0), Results::Time),
                (
                    Table,
                    Node { flex_direction: FlexDirection::Column, row_gap: px(3), ..default() },
                    children![label("Fetching the scores...", 15.0)]
                ),
                (label("", 17.0), Results::Next),
            ],
        )],
    ));
}

fn open(
    (keys, seen, time): (Res<ButtonInput<KeyCode>>, Res<Seen>, Res<Time<Real>>),
    mut board: Single<&mut Visibility, With<Board>>,
    mut outbox: ResMut<Outbox>,
    mut next_request: Local<f32>,
) {
    let is_open = keys.pressed(KeyCode::Tab) || seen.is_over();
    board.set_if_neq(shown(is_open));
    if is_open && time.elapsed_secs() >= *next_request {
        *next_request = time.elapsed_secs() + REFRESH;
        outbox.0.push(Petition::Scores);
    }
}

fn fill_table(mut commands: Commands, seen: Res<Seen>, table: Single<Entity, With<Table>>) {
    let newest = seen.notices.iter().rev().find_map(|notice| match notice {
        Notice::Scores { players, rows } => Some((*players, rows)),
        _ => None,
    });
    let Some((players, rows)) = newest else { return };
    commands.entity(*table).despawn_children().with_children(|table| {
        add_row(table, COLUMNS.map(|(heading, _)| heading.into()), palette::FAINT);
        for row in rows {
            add_row(table, cells(row), if row.is_own { palette::FLASH } else { palette::TEXT });
        }
        if players as usize > rows.len() {
            table.spawn(tinted(&format!("{players} players in all"), 13.0, palette::FAINT));
        }
    });
}

fn cells(row: &Row) -> [String; COLUMNS.len()] {
    let Score { kills, deaths, shots, hits, experience } = row.score;
    let accuracy = (u64::from(hits) * 100).checked_div(shots.into());
    [
        row.rank.to_string(),
        row.name.clone(),
        kills.to_string(),
        deaths.to_string(),
        accuracy.map_or("-".into(), |share| format!("{}%", share.min(100))),
        experience.to_string(),
    ]
}

fn add_row(table: &mut ChildSpawnerCommands, cells: [String; COLUMNS.len()], colour: Color) {
    table.spawn(Node { height: px(20), ..default() }).with_children(|row| {
        for (column, (words, (_, width))) in cells.iter().zip(COLUMNS).enumerate() {
            let justify_content =
                if column > NAME { JustifyContent::End } else { JustifyContent::Start };
            row.spawn((
                Node { width: px(width), justify_content, overflow: Overflow::clip(), ..default() },
                children![(tinted(words, 15.0, colour), TextLayout::no_wrap())],
            ));
        }
    });
}

fn write_results(
    seen: Res<Seen>,
    mut lines: Query<(&Results, &mut Text, &mut TextColor, &mut Node)>,
) {
    let end = seen.player.own.standing.and_then(|it| Some((it.outcome?, clock(it.seconds))));
    for (line, mut text, mut colour, mut node) in &mut lines {
        lay_out(&mut node, end.is_some());
        let Some(((outcome, wait), time)) = &end else { continue };
        let (words, tint) = match (line, outcome) {
            (Results::Verdict, Outcome::Won) => ("Victory".into(), palette::GOAL),
            (Results::Verdict, Outcome::Lost) => ("Defeat".into(), palette::HEALTH),
            (Results::Time, Outcome::Won) => (format!("Won in {time}"), palette::TEXT),
            (Results::Time, Outcome::Lost) => {
                (format!("The keep fell after {time}"), palette::TEXT)
            }
            (Results::Next, _) => (format!("Next match in {wait} s"), palette::TEXT),
        };
        write(&mut text, words);
        colour.set_if_neq(TextColor(tint));
    }
}
