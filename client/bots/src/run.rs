//! A whole run, of one size or as a ramp, from the first join to its report.

use std::net::SocketAddr;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use anyhow::Result;
use ravelin_net::wire::Impairment;

pub use crate::door::Cast;
use crate::door::Trouble;
use crate::load::Load;
use crate::progress::Progress;
use crate::ramp::{Ramp, Rig, Step};
use crate::report::Report;
use crate::thresholds::{Cause, Thresholds};

pub struct Plan {
    pub admin: Option<SocketAddr>,
    pub threads: usize,
    /// In a ramp, this is the most, and the times are those of each step.
    pub count: usize,
    pub warm_up: Duration,
    pub length: Duration,
    /// The size of the first step, if it is a ramp.
    pub ramp: Option<usize>,
    pub thresholds: Thresholds,
}

/// It fails only if it cannot begin. Once `interrupt` is set, it reports on what has been played.
pub fn run(
    cast: Cast,
    plan: &Plan,
    progress: Progress,
    interrupt: Arc<AtomicBool>,
) -> Result<Report> {
    let (address, link) = (cast.server.to_string(), cast.impairment);
    let threads = plan.threads.min(plan.count);
    let mut load = Load::start(cast, (threads, plan.admin), progress, interrupt)?;
    let mut report = match plan.ramp {
        None => hold(&mut load, plan),
        Some(first) => {
            ramp(Ramp::climb(&mut Steps { load: &mut load, plan, link }, first, plan.count))
        }
    };
    report.interrupted = load.is_interrupted();
    if report.summary.seconds == 0.0 && report.failures.is_empty() {
        report.failures.push("the run was interrupted before anything was measured.".into());
    }
    let is_empty = report.summary.dropped == 0
        && report.summary.server.as_ref().is_some_and(|it| it.players == 0 && load.playing() > 0);
    if is_empty || load.has_wrong_admin() {
        let why = "the admin port does not know these bots, so its figures are another server's. Check --admin.";
        report.failures.insert(0, why.into());
        report.thresholds.clear();
    } else if load.recognised.all > 0 && load.recognised.good == 0 {
        let doubt = "The admin port did not know these bots at the one check that there was time for, so it may be another server's. Check --admin.";
        report.warnings.push(doubt.into());
    }
    let missed = load.missed_readings;
    report.warnings.extend((missed > 0).then(|| {
        format!("The admin port left {missed} of its polls unanswered, so the server's figures cover only part of the run.")
    }));
    let (passed, level, series) = (report.failures.is_empty(), load.level.take(), load.series);
    Ok(Report { address, link: flags_for(link), passed, level, series, ..report })
}

fn flags_for(link: Impairment) -> String {
    let ms = |span: Duration| span.as_secs_f32() * 1e3;
    let flags = [
        ("latency", ms(link.round_trip)),
        ("jitter", ms(link.jitter)),
        ("loss", link.loss * 100.0),
        ("burst", if link.burst > 1.0 { link.burst } else { 0.0 }),
        ("duplicates", link.duplicates * 100.0),
        ("reordering", link.reordering * 100.0),
        ("stall", ms(link.stall)),
    ];
    let given = flags.into_iter().filter(|(_, value)| *value > 0.0);
    let words = given.map(|(flag, value)| format!("--{flag} {}", (value * 100.0).round() / 100.0));
    Vec::from_iter(words).join(" ")
}

fn hold(load: &mut Load, plan: &Plan) -> Report {
    load.resize(plan.count);
    if load.playing() > 0 && !load.is_interrupted() {
        load.progress.note(&format!("{} playing", load.playing()));
    }
    load.warm_up(plan.warm_up);
    let summary = load.measure(plan.length, "");
    let thresholds =
        if summary.seconds > 0.0 { plan.thresholds.judge(&summary) } else { Vec::new() };
    let mut failures = Vec::from_iter(load.trouble.take().map(|trouble| trouble.message));
    failures.extend(thresholds.iter().filter(|it| !it.passed).map(|it| format!("{}.", it.message)));
    if summary.saturated && !thresholds.is_empty() {
        failures.push("the bots ran late, so this run cannot vouch for any threshold.".into());
    }
    let warnings = Vec::from_iter(summary.saturation());
    Report { summary, thresholds, failures, warnings, ..Report::default() }
}

fn ramp(ramp: Ramp) -> Report {
    let (summary, thresholds) =
        ramp.best().map(|it| (it.summary.clone(), it.thresholds.clone())).unwrap_or_default();
    let late = ramp.steps.iter().rfind(|step| !step.held).filter(|_| ramp.limit == Cause::Bots);
    let remedy = late.filter(|it| it.summary.saturated).map(|it| it.summary.remedy());
    let warnings = remedy.map(|it| format!("The bots ran late before the server did. {it}."));
    // A server that has stopped taking anyone has not got through the ramp.
    let fault = match ramp.most_players {
        0 => Some("no step held"),
        _ => ramp.has_lost_server.then_some("the ramp has lost the server"),
    };
    let failure = fault.map(|fault| format!("{fault}. {}", ramp.explanation));
    let (failures, warnings) = (Vec::from_iter(failure), Vec::from_iter(warnings));
    Report { summary, thresholds, failures, warnings, ramp: Some(ramp), ..Report::default() }
}

struct Steps<'a> {
    load: &'a mut Load,
    plan: &'a Plan,
    link: Impairment,
}

impl Rig for Steps<'_> {
    fn resize(&mut self, count: usize) -> (usize, Option<Trouble>) {
        self.load.resize(count);
        // One that only fails the step is left for that.
        let refusal = self.load.trouble.take_if(|it| it.cause != Cause::Connections);
        (self.load.playing(), refusal.or_else(|| self.load.trouble.clone()))
    }

    fn play(&mut self, bots: usize) -> Option<Step> {
        let Steps { load, plan, link } = self;
        load.warm_up(plan.warm_up);
        let summary = load.measure(plan.length, "Step, ");
        if load.is_interrupted() || load.has_wrong_admin() {
            return None;
        }
        let thresholds = match summary.seconds > 0.0 {
            true => plan.thresholds.judge_step(&summary, link),
            false => Vec::new(),
        };
        let step = Step::new(bots, summary, thresholds, load.trouble.take());
        load.progress.note(&format!("The step of {bots} {}", step.outcome()));
        Some(step)
    }
}
