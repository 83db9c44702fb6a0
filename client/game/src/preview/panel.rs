//! Lists a character's clips, and shows the one that plays on a time line with its events.

use bevy::prelude::*;
use ravelin_shared::content::{Clip, ClipEvent};
use ravelin_shared::time::TICK_SECONDS;

use super::Exhibit;
use super::figure::{Playback, Sitter};
use crate::hud::plain;
use crate::hud::widgets::{self, GUTTER, card, heading, label, tinted};
use crate::palette;

const KEYS: &str = "Up, Down: clip     Space: pause     Left, Right: step     \
                    Drag or W A S D: orbit     Wheel or Q E: zoom     G: guides     Esc: quit";

#[derive(Component)]
pub enum Line {
    Clip(Clip),
    Moment,
    Verdict,
}

/// A mark on the time line.
#[derive(Component)]
pub enum Mark {
    Now,
    /// From the first event to the last.
    Events,
}

pub fn spawn(mut commands: Commands, sitter: Sitter) {
    let (kind, backing) = (sitter.kind(), BackgroundColor(palette::PANEL));
    let corner = Node { left: px(GUTTER), top: px(GUTTER), max_width: percent(34), ..card() };
    commands.spawn((Exhibit, corner, backing)).with_children(|list| {
        list.spawn(heading(&plain(&kind.id), 24.0, palette::TEXT));
        for (clip, used) in &kind.body.clips {
            let words = format!("{clip:?}: {}, {:.2} s", plain(&used.name), used.seconds);
            list.spawn((Line::Clip(*clip), label(&words, 14.0)));
        }
    });
    let mark = |mark, colour| {
        let (position_type, height, min_width) = (PositionType::Absolute, percent(100), px(3));
        (mark, Node { position_type, height, min_width, ..default() }, BackgroundColor(colour))
    };
    let marks = children![mark(Mark::Events, palette::HEALTH), mark(Mark::Now, palette::TEXT)];
    let keys = if kind.kit.is_some() { format!("{KEYS}     I: next item") } else { KEYS.into() };
    commands.spawn((
        (Exhibit, backing),
        Node { left: px(GUTTER), right: px(GUTTER), bottom: px(GUTTER), ..card() },
        children![
            (
                Node { justify_content: JustifyContent::SpaceBetween, ..default() },
                children![(Line::Moment, label("", 15.0)), (Line::Verdict, label("", 15.0))],
            ),
            (Node { height: px(10), ..default() }, BackgroundColor(palette::WELL), marks),
            tinted(&keys, 13.0, palette::FAINT),
        ],
    ));
}

/// Whether the blow that plays would land, and the colour to say so in.
fn verdict(sitter: &Sitter, playback: &Playback) -> Option<(String, Color)> {
    let (blade, target) = (sitter.blade(playback)?, sitter.target()?);
    let range = sitter.kind().ai.as_ref()?.attack_range;
    Some(match blade.first_touch(&target) {
        Some(age) => {
            let seconds = age.0 as f32 * TICK_SECONDS;
            (
                format!("Hits a player at its attack_range, {range} m, at {seconds:.2} s"),
                palette::REVIVAL,
            )
        }
        None => (format!("Misses a player at its attack_range, {range} m"), palette::DANGER),
    })
}

pub fn write(
    (sitter, playback): (Sitter, Res<Playback>),
    mut lines: Query<(&Line, &mut Text, &mut TextColor)>,
    mut marks: Query<(&Mark, &mut Node)>,
) {
    let (clip, used) = sitter.clip(&playback);
    let now = playback.seconds.min(used.seconds);
    for (line, mut text, mut colour) in &mut lines {
        match line {
            Line::Clip(it) => colour.0 = if *it == clip { palette::GOAL } else { palette::FAINT },
            Line::Moment => {
                let event =
                    |(event, at): (&ClipEvent, &f32)| format!("     {event:?} at {at:.2} s");
                let events: String = used.events.iter().map(event).collect();
                let item = sitter.item_name(&playback).map(|it| format!("     With {}", plain(it)));
                let state = if playback.is_paused { ", paused" } else { "" };
                let words =
                    format!("{clip:?} {now:.2} s{state}{events}{}", item.unwrap_or_default());
                widgets::write(&mut text, words);
            }
            Line::Verdict => {
                let (words, shade) = verdict(&sitter, &playback).unwrap_or_default();
                widgets::write(&mut text, words);
                colour.0 = shade;
            }
        }
    }
    let share = |seconds: f32| percent(100.0 * seconds / used.seconds.max(TICK_SECONDS));
    let times = || used.events.values().copied();
    let span = times().reduce(f32::min).zip(times().reduce(f32::max));
    for (mark, mut node) in &mut marks {
        let span = if matches!(mark, Mark::Now) { Some((now, now)) } else { span };
        widgets::lay_out(&mut node, span.is_some());
        let (from, to) = span.unwrap_or_default();
        (node.left, node.width) = (share(from), share(to - from));
    }
}
