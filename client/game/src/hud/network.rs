//! The network graph, and a warning while the server is silent.

use std::collections::VecDeque;

use bevy::prelude::*;

use super::Panels;
use super::widgets::{GUTTER, card, label, lay_out, plate, shown, strip, tinted, write};
use crate::link::{Begin, MatchApp, Reception, Step};
use crate::palette;

/// The least seconds in a sample, and how many samples show.
const INTERVAL: f32 = 0.25;
const SAMPLES: usize = 48;
const GRAPH: Vec2 = Vec2::new(192.0, 18.0);
/// In seconds.
const WORRYING_SILENCE: f32 = 1.5;

struct Gauge {
    title: &'static str,
    unit: &'static str,
    /// The graph is as tall as this, or as its highest sample.
    scale: f32,
    worrying: f32,
}

/// In the order of a [`Sample`].
const GAUGES: [Gauge; 6] = [
    Gauge { title: "Round trip", unit: "ms", scale: 150.0, worrying: 250.0 },
    Gauge { title: "Snapshot loss", unit: "%", scale: 20.0, worrying: 5.0 },
    Gauge { title: "Snapshot age", unit: "ms", scale: 100.0, worrying: 150.0 },
    Gauge { title: "Down", unit: "kB/s", scale: 10.0, worrying: f32::MAX },
    Gauge { title: "Up", unit: "kB/s", scale: 5.0, worrying: f32::MAX },
    Gauge { title: "Corrections", unit: "/s", scale: 8.0, worrying: 1.0 },
];

type Sample = [f32; GAUGES.len()];

pub(super) fn plugin(app: &mut App) {
    app.init_match_resource::<History>()
        .add_systems(Begin, draw)
        .add_systems(Update, ((record, plot).chain(), warn).in_set(Step::Show));
}

#[derive(Resource, Default)]
pub struct History {
    /// The newest first.
    samples: VecDeque<Sample>,
    /// As of the last sample, and the seconds since.
    last: Option<Reception>,
    seconds: f32,
}

#[derive(Component)]
struct Board;

#[derive(Component)]
struct Figure(usize);

/// Of a gauge, and so many samples ago.
#[derive(Component)]
struct Bar(usize, usize);

#[derive(Component)]
struct Warning;

impl History {
    pub fn note(&mut self, now: Reception, seconds: f32) {
        self.seconds += seconds;
        let last = *self.last.get_or_insert(now);
        if self.seconds < INTERVAL {
            return;
        }
        let seconds = std::mem::take(&mut self.seconds);
        let rate = |count: fn(&Reception) -> u64| (count(&now) - count(&last)) as f32 / seconds;
        let (missed, heard) = (rate(|it| it.pulse.missed), rate(|it| it.counts.snapshots));
        self.samples.push_front([
            now.pulse.round_trip.as_secs_f32() * 1e3,
            100.0 * missed / (missed + heard).max(f32::EPSILON),
            now.pulse.silence.as_secs_f32() * 1e3,
            rate(|it| it.counts.traffic.down) / 1e3,
            rate(|it| it.counts.traffic.up) / 1e3,
            rate(|it| it.counts.corrections),
        ]);
        self.samples.truncate(SAMPLES);
        self.last = Some(now);
    }

    /// Over the last few seconds.
    fn mean(&self, gauge: usize) -> f32 {
        let recent = self.samples.iter().take(SAMPLES / 4);
        recent.clone().map(|sample| sample[gauge]).sum::<f32>() / recent.len().max(1) as f32
    }
}

fn draw(mut commands: Commands) {
    let corner = Node { left: px(GUTTER), top: px(GUTTER), row_gap: px(3), ..card() };
    commands.spawn((Board, corner, BackgroundColor(palette::PANEL))).with_children(|board| {
        for (nth, gauge) in GAUGES.iter().enumerate() {
            let margin = UiRect::top(px(if nth > 0 { 4 } else { 0 }));
            let row = Node { justify_content: JustifyContent::SpaceBetween, margin, ..default() };
            board.spawn((
                row,
                children![
                    tinted(gauge.title, 13.0, palette::FAINT),
                    (label("", 13.0), Figure(nth))
                ],
            ));
            let graph = Node {
                width: px(GRAPH.x),
                height: px(GRAPH.y),
                flex_direction: FlexDirection::RowReverse,
                align_items: AlignItems::End,
                ..default()
            };
            board.spawn((graph, BackgroundColor(palette::WELL))).with_children(|graph| {
                for age in 0..SAMPLES {
                    graph.spawn((
                        Bar(nth, age),
                        Node { width: px(GRAPH.x / SAMPLES as f32), ..default() },
                    ));
                }
            });
        }
    });
    commands.spawn((Node { top: px(112), ..strip() }, children![(Warning, plate(18.0))]));
}

fn record(
    (reception, time): (Option<Res<Reception>>, Res<Time<Real>>),
    mut history: ResMut<History>,
) {
    if let Some(reception) = reception {
        history.note(*reception, time.delta_secs());
    }
}

fn plot(
    (history, panels): (Res<History>, Res<Panels>),
    mut board: Single<&mut Node, (With<Board>, Without<Bar>)>,
    mut figures: Query<(&Figure, &mut Text)>,
    mut bars: Query<(&Bar, &mut Node, &mut BackgroundColor)>,
) {
    lay_out(&mut board, panels.network);
    if !panels.network {
        return;
    }
    for (&Figure(nth), mut text) in &mut figures {
        let (mean, unit) = (history.mean(nth), GAUGES[nth].unit);
        write(&mut text, format!("{mean:.*} {unit}", usize::from(unit != "ms")));
    }
    let tops: Sample = std::array::from_fn(|nth| {
        history.samples.iter().map(|sample| sample[nth]).fold(GAUGES[nth].scale, f32::max)
    });
    for (&Bar(nth, age), node, mut colour) in &mut bars {
        let value = history.samples.get(age).map_or(0.0, |sample| sample[nth]);
        node.map_unchanged(|node| &mut node.height).set_if_neq(percent(100.0 * value / tops[nth]));
        let is_worrying = value > GAUGES[nth].worrying;
        colour.set_if_neq(if is_worrying { palette::DANGER } else { palette::COMRADE }.into());
    }
}

fn warn(
    reception: Option<Res<Reception>>,
    warning: Single<(&mut Text, &mut TextColor, &mut Visibility), With<Warning>>,
) {
    let (mut text, mut colour, mut visibility) = warning.into_inner();
    let silence = reception.map_or(0.0, |it| it.pulse.silence.as_secs_f32());
    visibility.set_if_neq(shown(silence > WORRYING_SILENCE));
    if silence > WORRYING_SILENCE {
        write(&mut text, format!("Connection problem: nothing from the server for {silence:.0} s"));
        colour.set_if_neq(TextColor(palette::DANGER));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counts_become_rates_whatever_the_frame_rate() {
        for frames_a_second in [2, 60] {
            let (mut history, mut now) = (History::default(), Reception::default());
            history.note(now, 0.0);
            for _ in 0..frames_a_second * 5 {
                now.counts.snapshots += 540 / frames_a_second;
                now.pulse.missed += 60 / frames_a_second;
                now.counts.traffic.down += 6000 / frames_a_second;
                history.note(now, 1.0 / frames_a_second as f32);
            }

            assert!((history.mean(1) - 10.0).abs() < 0.01 && (history.mean(3) - 6.0).abs() < 0.01);
        }
    }
}
