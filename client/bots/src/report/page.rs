//! The report as one HTML file that needs no other, and runs no script.

use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::Report;
use super::plot::Plot;
use super::text::{PERCENTILES, STEP_COLUMNS, step_row};
use crate::ramp::Ramp;
use crate::summary::{Sample, Summary};

/// A line's name, and how its height is read.
type Line<'a, T> = (&'static str, &'a dyn Fn(&T) -> Option<f64>);

impl Report {
    pub fn page(&self) -> String {
        let name = self.summary.server.as_ref().map_or(&self.address, |server| &server.name);
        let spreads = self.spreads();
        let page = html! {
            (DOCTYPE)
            html lang="en" {
                head {
                    meta charset="utf-8";
                    meta name="viewport" content="width=device-width, initial-scale=1";
                    meta http-equiv="Content-Security-Policy"
                        content="default-src 'none'; style-src 'unsafe-inline'";
                    title { "Load test of " (name) }
                    style { (PreEscaped(include_str!("page.css"))) }
                }
                body {
                    h1 { "Load test of " (name) }
                    p.aside {
                        (self.address)
                        @if let Some(level) = &self.level { ", level " (level) }
                        ", with ravelin-bots " (env!("CARGO_PKG_VERSION"))
                    }
                    (self.outcome())
                    @if let Some(ramp) = &self.ramp { (self.ramp_section(ramp)) }
                    h2 {
                        @match self.ramp.as_ref().and_then(Ramp::best) {
                            Some(step) => { "At " (step.bots) " bots" }
                            None => "Figures",
                        }
                    }
                    .pair {
                        table { @for (heading, text) in self.rows() { tr { th { (heading) } td { (text) } } } }
                        @if !spreads.is_empty() {
                            table.numbers {
                                tr { th {} @for heading in PERCENTILES { th { (heading) } } }
                                @for (name, cells) in &spreads {
                                    tr { th { (name) } @for cell in cells { td { (cell) } } }
                                }
                            }
                        }
                    }
                    @if !self.thresholds.is_empty() {
                        h2 { "Thresholds" }
                        table {
                            @for it in &self.thresholds {
                                tr { th { (mark(it.passed, "Passed")) } td { (it.message) } }
                            }
                        }
                    }
                    (self.ticks_section())
                    (self.series_section())
                }
            }
        };
        page.into_string() + "\n"
    }

    fn outcome(&self) -> Markup {
        html! {
            .note.good[self.passed].bad[!self.passed] {
                @match &self.ramp {
                    _ if !self.passed => {
                        b { "Failed" }
                        ul { @for failure in &self.failures { li { (failure) } } }
                    }
                    Some(ramp) => { b { (ramp.finding()) } " " (ramp.explanation) }
                    None if self.thresholds.is_empty() => {
                        b { "No bot was refused or dropped." } " No threshold was set."
                    }
                    None => b { "Every threshold was met." },
                }
            }
            @for warning in &self.warnings { .note.doubt { (warning) } }
        }
    }

    fn bound(&self, flag: &str) -> Option<f64> {
        Some(self.thresholds.iter().find(|it| it.flag == flag)?.bound)
    }

    fn ramp_section(&self, ramp: &Ramp) -> Markup {
        // Of two tries at one size, the second is the one that counts.
        let mut steps: Vec<_> = ramp.steps.iter().rev().collect();
        steps.sort_by_key(|step| step.bots);
        steps.dedup_by_key(|step| step.bots);
        steps.retain(|step| step.summary.seconds > 0.0);
        let steps: Vec<_> = steps.iter().map(|it| (it.bots as f64, &it.summary)).collect();
        let plot = |title, flag, lines: &[Line<Summary>]| {
            let (lines, threshold) = (trace(&steps, lines), self.bound(flag));
            Plot { title, across: "Bots", lines, threshold, shaded: Vec::new() }.figure()
        };
        html! {
            @if !ramp.steps.is_empty() {
                h2 { "Steps" }
                table.numbers.steps {
                    tr { @for heading in STEP_COLUMNS { th { (heading) } } th {} }
                    @for step in &ramp.steps {
                        tr {
                            @for cell in step_row(step) { td { (cell) } }
                            td.words { (mark(step.held, "Held")) " " (step.failures.join("; ")) }
                        }
                    }
                }
                .plots {
                    (plot("Server tick, ms", "max-tick-p99", &[
                        ("mean", &|it| Some(it.server.as_ref()?.tick_ms_mean)),
                        ("p99", &|it| Some(it.tick_ms()?.p99)),
                    ]))
                    (plot("Ticks a second", "min-tick-rate", &[("", &|it| Some(it.ticks_per_second()))]))
                    (plot("Round trip, ms", "max-round-trip", &[
                        ("p50", &|it| Some(it.round_trip_ms?.p50)),
                        ("p99", &|it| Some(it.round_trip_ms?.p99)),
                    ]))
                    (plot("Down, kB/s a bot", "max-down", &[
                        ("mean", &|it| Some(it.down_bytes_per_second_mean / 1e3)),
                        ("most", &|it| Some(it.down_bytes_per_second_max / 1e3)),
                    ]))
                }
            }
        }
    }

    fn ticks_section(&self) -> Markup {
        let Some(server) = &self.summary.server else { return html! {} };
        let buckets = &server.tick_histogram;
        let used = buckets.iter().rposition(|it| it.ticks > 0).map_or(0, |last| last + 1);
        let buckets = buckets[..used].iter().skip_while(|it| it.ticks == 0).map(|it| {
            let name = it.up_to_ms.map_or("longer".into(), |bound| format!("up to {bound} ms"));
            (name, it.ticks as f64, it.ticks.to_string())
        });
        let steps = self.steps_by_cost();
        let steps = steps.iter().map(|(step, ms)| (step.to_string(), *ms, format!("{ms:.3}")));
        html! {
            h2 { "The server's tick" }
            .pair {
                (bars("Ticks, by the time that they took", buckets.collect()))
                (bars("Mean time of each step, ms", steps.collect()))
            }
        }
    }

    fn series_section(&self) -> Markup {
        let samples: Vec<_> = self.series.iter().map(|sample| (sample.t, sample)).collect();
        let (mut shaded, mut from) = (Vec::new(), 0.0);
        for stretch in self.series.chunk_by(|a, b| a.measured == b.measured) {
            let last = &stretch[stretch.len() - 1];
            shaded.extend((!last.measured).then_some((from, last.t)));
            from = last.t;
        }
        let plot = |title, flag, lines: &[Line<Sample>]| {
            let (lines, threshold) = (trace(&samples, lines), self.bound(flag));
            Plot { title, across: "Seconds", lines, threshold, shaded: shaded.clone() }.figure()
        };
        html! {
            @if !samples.is_empty() {
                h2 { "Second by second" }
                @if !shaded.is_empty() { p.aside { "Grey is joining and warming up, which no figure counts." } }
                .plots {
                    (plot("Bots playing", "", &[("", &|it| Some(it.bots as f64))]))
                    (plot("Ticks a second", "min-tick-rate", &[("", &|it| Some(it.ticks_per_second))]))
                    (plot("Server tick, ms", "max-tick-p99", &[
                        ("mean", &|it| it.tick_ms_mean),
                        ("p99", &|it| Some(it.tick_ms?.p99)),
                    ]))
                    (plot("Round trip, ms", "max-round-trip", &[
                        ("p50", &|it| Some(it.round_trip_ms?.p50)),
                        ("p99", &|it| Some(it.round_trip_ms?.p99)),
                    ]))
                    (plot("Snapshot age, ms", "max-snapshot-age", &[
                        ("p50", &|it| Some(it.snapshot_age_ms?.p50)),
                        ("p99", &|it| Some(it.snapshot_age_ms?.p99)),
                    ]))
                    (plot("Down, kB/s a bot", "max-down", &[
                        ("p50", &|it| Some(it.down_bytes_per_second?.p50 / 1e3)),
                        ("max", &|it| Some(it.down_bytes_per_second?.max / 1e3)),
                    ]))
                    (plot("Updates a second", "min-near-updates", &[
                        ("near actors", &|it| it.near_update_hz),
                        ("snapshots", &|it| Some(it.snapshots_per_second)),
                    ]))
                    (plot("Corrections a minute", "max-corrections", &[
                        ("", &|it| Some(it.corrections_per_minute)),
                    ]))
                    (plot("Actors in view", "", &[("", &|it| Some(it.visible_actors))]))
                    (plot("The bots' own load, %", "max-busy", &[("", &|it| Some(it.busy * 100.0))]))
                }
            }
        }
    }
}

fn trace<T>(along: &[(f64, &T)], lines: &[Line<T>]) -> Vec<(&'static str, Vec<(f64, f64)>)> {
    let points = |line: &Line<T>| {
        along.iter().filter_map(|(across, it)| Some((*across, line.1(it)?))).collect()
    };
    lines.iter().map(|line| (line.0, points(line))).collect()
}

fn mark(is_good: bool, praise: &str) -> Markup {
    html! { @if is_good { b.good { (praise) } } @else { b.bad { "Failed" } } }
}

/// Each row has a name, a length, and that length in words.
fn bars(title: &str, rows: Vec<(String, f64, String)>) -> Markup {
    let longest = rows.iter().map(|row| row.1).fold(f64::MIN_POSITIVE, f64::max);
    html! {
        table.numbers {
            caption { (title) }
            @for (name, length, words) in &rows {
                tr {
                    th { (name) }
                    td { (words) }
                    td.bar { div style={ "width: " (format!("{:.1}", length / longest * 100.0)) "%" } {} }
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::server::ServerSummary;

    #[test]
    fn a_servers_words_stay_text_and_the_page_fetches_nothing() {
        let markup = || "</title><script src=x>".to_owned();
        let step_ms_mean = [(markup(), 1.0)].into();
        let server = ServerSummary { name: markup(), step_ms_mean, ..ServerSummary::default() };
        let report = Report {
            level: Some(markup()),
            summary: Summary { seconds: 1.0, server: Some(server), ..Summary::default() },
            failures: vec![markup()],
            series: vec![Sample { t: 1.0, ..Sample::default() }],
            ..Report::default()
        };

        let page = report.page();

        assert!(
            page.contains("<h1>Load test of &lt;/title&gt;&lt;script") && page.contains("<svg")
        );
        assert!(["<script", "href", "url(", "@import"].iter().all(|it| !page.contains(it)));
    }
}
