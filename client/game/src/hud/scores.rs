//! The scoreboard: at a key, beside the pause menu, and under the results once a match is over.

use bevy::prelude::*;
use ravelin_shared::protocol::post::{Notice, Petition, Row};
use ravelin_shared::protocol::snapshot::Score;

use super::widgets::{lay_out, layer, overlay, sheet, tinted};
use super::{Panels, plain, results};
use crate::link::{Begin, MatchApp, Outbox, Seen, Step};
use crate::menus::{Menu, Screen};
use crate::palette;
use crate::settings::Settings;

/// Between requests for the scores, in seconds.
const REFRESH: f32 = 1.0;
/// Each with its width.
const COLUMNS: [(&str, f32); 6] =
    [("#", 36.0), ("NAME", 216.0), ("KILLS", 56.0), ("DEATHS", 72.0), ("HITS", 64.0), ("XP", 64.0)];
const NAME: usize = 1;
/// What the pause menu takes of the window's left.
const MENU_WIDTH: f32 = 440.0;
/// What is left of it for the fall that has ended a match, in per cent.
const RUIN_WIDTH: f32 = 48.0;

pub(super) fn plugin(app: &mut App) {
    app.init_match_resource::<Scores>()
        .add_systems(Begin, draw)
        .add_systems(Update, (open, fill_table).in_set(Step::Show));
}

#[derive(Resource, Default)]
struct Scores {
    players: u32,
    rows: Vec<Row>,
    /// On the frame clock, in seconds.
    next_request: f32,
}

#[derive(Component)]
struct Board;

/// With the rows that it shows.
#[derive(Component, Default)]
struct Table(Vec<Row>);

fn draw(mut commands: Commands) {
    let column =
        |gap| Node { flex_direction: FlexDirection::Column, row_gap: px(gap), ..default() };
    let parts = children![results::head(), (Table::default(), column(1)), results::foot()];
    let board = sheet(Node { align_items: AlignItems::Center, ..column(14) });
    commands.spawn((Board, overlay(), layer::SCORES, children![(board, parts)]));
}

fn open(
    (panels, menu): (Res<Panels>, Res<Menu>),
    (seen, time): (Res<Seen>, Res<Time<Real>>),
    mut board: Single<&mut Node, With<Board>>,
    (mut scores, mut outbox): (ResMut<Scores>, ResMut<Outbox>),
) {
    let is_paused = menu.screen() == Some(&Screen::Pause);
    let is_open = is_paused || (!menu.is_open() && (panels.scores || seen.is_over()));
    lay_out(&mut board, is_open);
    let room = match is_paused {
        true => px(MENU_WIDTH),
        false => percent(if seen.is_over() { RUIN_WIDTH } else { 0.0 }),
    };
    board.reborrow().map_unchanged(|node| &mut node.padding.left).set_if_neq(room);
    if is_open && time.elapsed_secs() >= scores.next_request {
        scores.next_request = time.elapsed_secs() + REFRESH;
        outbox.0.push(Petition::Scores);
    }
}

fn fill_table(
    mut commands: Commands,
    (seen, settings): (Res<Seen>, Res<Settings>),
    mut scores: ResMut<Scores>,
    table: Single<(Entity, &mut Table)>,
) {
    for notice in &seen.notices {
        if let Notice::Scores { players, rows } = notice {
            (scores.players, scores.rows) = (*players, rows.clone());
        }
    }
    // The player's own is known without asking, even from a server that stands still.
    let score = seen.player.own.score;
    if scores.rows.is_empty() {
        scores.rows.push(Row { rank: 1, name: settings.name.clone(), score, is_own: true });
    }
    scores.rows.iter_mut().filter(|row| row.is_own).for_each(|row| row.score = score);

    let (entity, mut shown) = table.into_inner();
    if shown.0 == scores.rows {
        return;
    }
    shown.0.clone_from(&scores.rows);
    commands.entity(entity).despawn_children().with_children(|table| {
        add_row(
            table,
            COLUMNS.map(|(heading, _)| heading.into()),
            12.0,
            (palette::FAINT, Color::NONE),
        );
        for row in &scores.rows {
            let look = if row.is_own {
                (palette::GOAL, palette::LIT)
            } else {
                (palette::TEXT, palette::WELL)
            };
            add_row(table, cells(row), 16.0, look);
        }
        if scores.players as usize > scores.rows.len() {
            table.spawn(tinted(
                &format!("{} players in all", scores.players),
                13.0,
                palette::FAINT,
            ));
        }
    });
}

pub fn accuracy(Score { shots, hits, .. }: Score) -> String {
    let share = (u64::from(hits) * 100).checked_div(shots.into());
    share.map_or("-".into(), |share| format!("{}%", share.min(100)))
}

fn cells(row: &Row) -> [String; COLUMNS.len()] {
    let Score { kills, deaths, experience, .. } = row.score;
    let [rank, kills, deaths, experience] =
        [row.rank, kills, deaths, experience].map(|it| it.to_string());
    [rank, plain(&row.name), kills, deaths, accuracy(row.score), experience]
}

fn add_row(
    table: &mut ChildSpawnerCommands,
    cells: [String; COLUMNS.len()],
    size: f32,
    (ink, backing): (Color, Color),
) {
    let row = Node { height: px(24), padding: UiRect::horizontal(px(10)), ..default() };
    table.spawn((row, BackgroundColor(backing))).with_children(|row| {
        for (column, (words, (_, width))) in cells.iter().zip(COLUMNS).enumerate() {
            let cell = Node {
                width: px(width),
                justify_content: if column > NAME {
                    JustifyContent::End
                } else {
                    JustifyContent::Start
                },
                align_items: AlignItems::Center,
                overflow: Overflow::clip(),
                ..default()
            };
            row.spawn((cell, children![(tinted(words, size, ink), TextLayout::no_wrap())]));
        }
    });
}
