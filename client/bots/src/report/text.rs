//! The report in words. The page has the same rows.

use std::fmt;

use super::Report;
use crate::ramp::Step;
use crate::spread::Spread;

/// A dash stands for a figure that was not measured.
fn figure(value: Option<f64>, decimals: usize) -> String {
    value.map_or("-".into(), |value| format!("{value:.decimals$}"))
}

fn percent(share: Option<f64>) -> String {
    share.map_or("-".into(), |share| format!("{:.2}%", share * 100.0))
}

pub(super) const PERCENTILES: [&str; 4] = ["p50", "p90", "p99", "max"];
pub(super) const STEP_COLUMNS: [&str; 6] =
    ["Bots", "Ticks/s", "Tick p99", "Trip p99", "Top kB/s", "Busy %"];

pub(super) fn step_row(Step { bots, summary, .. }: &Step) -> [String; 6] {
    let measured = |value: f64| (summary.seconds > 0.0).then_some(value);
    [
        bots.to_string(),
        figure(measured(summary.ticks_per_second()), 1),
        figure(summary.tick_ms().map(|it| it.p99), 1),
        figure(summary.round_trip_ms.map(|it| it.p99), 0),
        figure(measured(summary.down_bytes_per_second_max / 1e3), 1),
        figure(measured(summary.busy * 100.0), 0),
    ]
}

impl Report {
    /// Each with its heading.
    pub(super) fn rows(&self) -> Vec<(&'static str, String)> {
        let it = &self.summary;
        let cut = if self.interrupted && self.ramp.is_none() { ", then interrupted" } else { "" };
        let (joined, dropped, seconds) = (it.joined, it.dropped, it.seconds);
        let mut rows = vec![(
            "Bots",
            format!("{joined} joined, {dropped} dropped, {seconds:.0} s played{cut}"),
        )];
        rows.extend(
            (!self.link.is_empty()).then(|| ("Link", format!("made worse by {}", self.link))),
        );
        if seconds == 0.0 {
            return rows;
        }
        let (kills, deaths, shots, hit) = (it.kills, it.deaths, it.shots, percent(it.hit_rate()));
        let (down, most) =
            (it.down_bytes_per_second_mean / 1e3, it.down_bytes_per_second_max / 1e3);
        let (update, track) =
            (figure(it.bytes_per_update_mean, 2), figure(it.bytes_per_new_track_mean, 2));
        let (snapshots, lost) = (it.snapshots_per_second_mean, percent(Some(it.snapshots_lost)));
        let near = it.near_update_hz().map_or("nothing moved within 20 m".into(), |hertz| {
            format!("{hertz:.1} a second of each moving actor within 20 m")
        });
        let hit = if shots == 0 { String::new() } else { format!(", {hit} hit") };
        rows.extend([
            ("Fighting", format!("{kills} kills, {deaths} deaths, {shots} shots{hit}")),
            ("In view", format!("{:.0} actors", it.visible_actors_mean)),
            ("Down", format!("{down:.1} kB/s a bot, {most:.1} at most")),
            (
                "An update",
                format!("{update} bytes, or {track} over only those that bring a change"),
            ),
            ("Up", format!("{:.1} kB/s a bot", it.up_bytes_per_second_mean / 1e3)),
            ("Snapshots", format!("{snapshots:.1} a second, {lost} lost or overtaken")),
            ("Near news", near),
            (
                "Corrections",
                format!(
                    "{:.2} a minute over 5 cm, hits and pushes included",
                    it.corrections_per_minute_mean
                ),
            ),
        ]);
        let rate = format!("{:.1} ticks a second", it.ticks_per_second());
        if let Some(server) = &it.server {
            let (mean, p99, late) = (server.tick_ms_mean, server.tick_ms_p99, server.late_ticks);
            let near = percent(server.drawn_within_10_cm_inside_20_m);
            let far = percent(server.drawn_within_50_cm_beyond);
            let known = percent(server.known_within_60_m);
            let memory = server.resident_bytes_max.map(|it| format!(", {} MB", it / 1_000_000));
            let (players, monsters, memory) =
                (server.players, server.monsters, memory.unwrap_or_default());
            let steps = self.steps_by_cost();
            let steps = steps.iter().take(4).map(|(step, time)| format!("{step} {time:.2} ms"));
            rows.extend([
                ("Server", format!("{rate}, {players} players, {monsters} monsters{memory}")),
                ("Tick", format!("mean {mean:.2} ms, worst 10 s p99 {p99:.2} ms, {late} late")),
                ("Slowest", steps.collect::<Vec<_>>().join(", ")),
                ("Drawn", format!("{near} within 10 cm inside 20 m, {far} within 50 cm beyond")),
                ("Known", format!("{known} of the actors within 60 m")),
            ]);
        } else {
            rows.push(("Server", format!("{rate}, going by its snapshots")));
        }
        let core = match it.threads {
            ..=1 => "a core".into(),
            threads => format!("a core, on the busiest of {threads} threads"),
        };
        rows.push(("Own load", format!("{:.0}% of {core}", it.busy * 100.0)));
        rows
    }

    /// The steps of the server's tick, each with its mean in milliseconds, the slowest first.
    pub(super) fn steps_by_cost(&self) -> Vec<(&str, f64)> {
        let steps = self.summary.server.iter().flat_map(|server| &server.step_ms_mean);
        let mut steps: Vec<_> = steps.map(|(step, time)| (step.as_str(), *time)).collect();
        steps.sort_by(|a, b| b.1.total_cmp(&a.1));
        steps
    }

    /// Those that were measured, each with its [`PERCENTILES`].
    pub(super) fn spreads(&self) -> Vec<(&'static str, [String; 4])> {
        let it = &self.summary;
        let spreads = [
            ("Server tick, ms", it.tick_ms(), 1.0),
            ("Round trip, ms", it.round_trip_ms, 1.0),
            ("Snapshot age, ms", it.snapshot_age_ms, 1.0),
            ("Corrections a minute", it.corrections_per_minute, 1.0),
            ("Correction, cm", it.correction_cm, 1.0),
            ("Down, kB/s", it.down_bytes_per_second, 1e3),
        ];
        let row = |(name, spread, unit): (_, Option<Spread>, f64)| {
            let Spread { p50, p90, p99, max } = spread?;
            Some((name, [p50, p90, p99, max].map(|value| format!("{:.1}", value / unit))))
        };
        spreads.into_iter().filter_map(row).collect()
    }
}

fn columns(cells: &[impl fmt::Display]) -> String {
    cells.iter().map(|cell| format!("{cell:>9}")).collect()
}

/// It leaves the failures to the caller, since they belong on standard error.
impl fmt::Display for Report {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.rows().iter().try_for_each(|(heading, text)| writeln!(out, "{heading:13}{text}"))?;
        let spreads = self.spreads();
        if !spreads.is_empty() {
            writeln!(out, "\n{:20}{}", "", columns(&PERCENTILES))?;
            spreads.iter().try_for_each(|(name, it)| writeln!(out, "{name:20}{}", columns(it)))?;
        }
        if let Some(ramp) = &self.ramp {
            writeln!(out, "\n{}", columns(&STEP_COLUMNS))?;
            for step in &ramp.steps {
                writeln!(out, "{}  {}", columns(&step_row(step)), step.outcome())?;
            }
            writeln!(out, "\n{} {}", ramp.finding(), ramp.explanation)?;
        } else if !self.thresholds.is_empty() {
            writeln!(out)?;
            for verdict in &self.thresholds {
                let outcome = if verdict.passed { "Passed" } else { "FAILED" };
                writeln!(out, "{outcome:13}{}", verdict.message)?;
            }
        }
        if self.summary.dropped > 0 && !self.passed {
            let dropped = self.summary.dropped;
            writeln!(out, "\n{:13}{dropped} dropped, and the figures end when they did", "FAILED")?;
        }
        self.warnings.iter().try_for_each(|warning| writeln!(out, "\nWarning: {warning}"))
    }
}
