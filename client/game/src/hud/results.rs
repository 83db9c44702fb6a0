//! The verdict on a match, and the player's own figures, over the scoreboard.

use bevy::prelude::*;
use ravelin_shared::standing::Outcome;

use super::scores::accuracy;
use super::widgets::{clock, heading, label, lay_out, rule, tinted, write};
use crate::link::{Seen, Step};
use crate::palette;
use crate::player::Legend;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Update, (write_results, clear_away).in_set(Step::Show));
}

/// A part of the HUD that goes while the player is dead, and once a match is over.
#[derive(Component)]
pub struct ForFighting;

/// It shows only once a match is over.
#[derive(Component)]
struct Part;

#[derive(Component)]
enum Reading {
    Verdict,
    Story,
    Kills,
    Accuracy,
    Deaths,
    Experience,
    Next,
}

fn column() -> Node {
    Node { flex_direction: FlexDirection::Column, align_items: AlignItems::Center, ..default() }
}

pub fn head() -> impl Bundle {
    let tile = |reading, words| {
        let node = Node {
            width: px(126),
            padding: UiRect::all(px(6)),
            border_radius: BorderRadius::all(px(4)),
            ..column()
        };
        (
            node,
            BackgroundColor(palette::WELL),
            children![(label("", 30.0), reading), tinted(words, 12.0, palette::FAINT)],
        )
    };
    let tiles = children![
        tile(Reading::Kills, "KILLS"),
        tile(Reading::Accuracy, "HITS"),
        tile(Reading::Deaths, "DEATHS"),
        tile(Reading::Experience, "EXPERIENCE"),
    ];
    (
        Part,
        Node { row_gap: px(4), ..column() },
        children![
            (heading("", 64.0, palette::GOAL), Reading::Verdict),
            (label("", 18.0), Reading::Story),
            rule(300.0),
            (Node { column_gap: px(8), ..default() }, tiles),
        ],
    )
}

pub fn foot() -> impl Bundle {
    (Part, column(), children![(tinted("", 16.0, palette::FAINT), Reading::Next)])
}

fn clear_away(seen: Res<Seen>, mut parts: Query<&mut Node, With<ForFighting>>) {
    let can_fight = seen.player.own.is_alive() && !seen.is_over();
    parts.iter_mut().for_each(|mut node| lay_out(&mut node, can_fight));
}

fn write_results(
    (seen, legend): (Res<Seen>, Legend),
    mut parts: Query<&mut Node, With<Part>>,
    mut lines: Query<(&Reading, &mut Text, &mut TextColor)>,
) {
    let end = seen.player.own.standing.and_then(|it| Some((it.outcome?, clock(it.seconds))));
    parts.iter_mut().for_each(|mut node| lay_out(&mut node, end.is_some()));
    let (Some(((outcome, wait), time)), score) = (end, seen.player.own.score) else { return };
    let (verdict, story, tint) = match outcome {
        Outcome::Won => ("Victory", format!("Won in {time}"), palette::GOAL),
        Outcome::Lost => ("Defeat", format!("The keep fell after {time}"), palette::HEALTH),
    };
    for (reading, mut text, mut colour) in &mut lines {
        let words = match reading {
            Reading::Verdict => {
                colour.set_if_neq(TextColor(tint));
                verdict.into()
            }
            Reading::Story => story.clone(),
            Reading::Kills => score.kills.to_string(),
            Reading::Accuracy => accuracy(score),
            Reading::Deaths => score.deaths.to_string(),
            Reading::Experience => score.experience.to_string(),
            Reading::Next => {
                format!("The next match starts in {wait} s. {} opens the menu.", legend.menu())
            }
        };
        write(&mut text, words);
    }
}
