//! Bounds on a run's figures. One table gives their flags, their messages and a ramp's defaults.

use clap::{Arg, ArgMatches, Args, Command, FromArgMatches};
use ravelin_net::wire::Impairment;
use ravelin_shared::typed::number;
use serde::Serialize;

use crate::summary::Summary;

/// What keeps a server from holding more players.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Cause {
    Tick,
    MaxPlayers,
    AddressLimit,
    Bandwidth,
    /// Corrections, drawn positions or the hit rate.
    Quality,
    /// Bots failed to join or were dropped.
    Connections,
    Bots,
    Sockets,
    /// These two are no limit of the server's: the ramp reached `--count`, or was interrupted.
    Count,
    Interrupted,
}

struct Gauge {
    /// It starts with `max` or `min`.
    flag: &'static str,
    /// The value's name in the help, and its unit in a message.
    unit: (&'static str, &'static str),
    figure: &'static str,
    read: fn(&Summary) -> Option<f64>,
    needs_admin: bool,
    blames: Cause,
    /// For a ramp. It allows for what the bots' own links are told to do.
    usual: Option<fn(&Impairment) -> f64>,
}

/// The most that an impaired link holds a datagram back beyond its usual delay, both ways.
fn unevenness_ms(link: &Impairment) -> f64 {
    let detours = if link.reordering > 0.0 { 400.0 } else { 0.0 };
    // One snapshot in a hundred ends a run of losses about this long.
    let lost_in_a_row = (link.loss * 20.0).ceil() * link.burst.max(1.0).powi(2);
    (link.jitter * 2 + link.stall).as_secs_f64() * 1e3 + detours + f64::from(lost_in_a_row) * 50.0
}

/// The share of snapshots that an impaired link may lose, or let a newer one overtake.
fn losses(link: &Impairment) -> f64 {
    let overtaken = (1.0 - 0.025 / link.jitter.as_secs_f64()).max(0.0);
    (f64::from(link.loss * 1.5 + link.reordering) + overtaken).min(1.0)
}

const PLAIN: Gauge = Gauge {
    flag: "",
    unit: ("MS", " ms"),
    figure: "",
    read: |_| None,
    needs_admin: false,
    blames: Cause::Bandwidth,
    usual: None,
};

/// A slow server spoils the later figures too, so the first that fails is the one to blame.
static GAUGES: [Gauge; 12] = [
    Gauge {
        flag: "max-tick-p99",
        figure: "the p99 of the server's ticks",
        read: |it| Some(it.tick_ms()?.p99),
        needs_admin: true,
        blames: Cause::Tick,
        usual: Some(|_| 16.7),
        ..PLAIN
    },
    Gauge {
        flag: "min-tick-rate",
        unit: ("HZ", " a second"),
        figure: "the server's rate of ticks",
        read: |it| Some(it.ticks_per_second()),
        blames: Cause::Tick,
        usual: Some(|link| 58.0 * (1.0 - link.stall.as_secs_f64() / 10.0)),
        ..PLAIN
    },
    Gauge {
        flag: "max-down",
        unit: ("KB", " kB/s"),
        figure: "the traffic to the bot that got most",
        read: |it| Some(it.down_bytes_per_second_max / 1e3),
        ..PLAIN
    },
    Gauge {
        flag: "max-bytes-per-update",
        unit: ("N", " bytes"),
        figure: "the mean cost of an actor update",
        read: |it| it.bytes_per_update_mean,
        ..PLAIN
    },
    Gauge {
        flag: "max-snapshot-loss",
        unit: ("PERCENT", "%"),
        figure: "the share of snapshots lost",
        read: |it| Some(it.snapshots_lost * 100.0),
        usual: Some(|link| 2.0 + losses(link) * 100.0),
        ..PLAIN
    },
    Gauge {
        flag: "max-round-trip",
        figure: "the p99 of the round trip",
        read: |it| Some(it.round_trip_ms?.p99),
        usual: Some(|link| 250.0 + link.round_trip.as_secs_f64() * 1e3 + unevenness_ms(link)),
        ..PLAIN
    },
    Gauge {
        flag: "max-snapshot-age",
        figure: "the p99 of the newest snapshot's age",
        read: |it| Some(it.snapshot_age_ms?.p99),
        usual: Some(|link| 150.0 + unevenness_ms(link)),
        ..PLAIN
    },
    Gauge {
        flag: "min-near-updates",
        unit: ("HZ", " a second"),
        figure: "the rate of updates of near actors",
        read: Summary::near_update_hz,
        usual: Some(|link| 18.0 * (1.0 - losses(link)) * (1.0 - link.stall.as_secs_f64() / 10.0)),
        ..PLAIN
    },
    Gauge {
        flag: "max-corrections",
        unit: ("N", " a minute"),
        figure: "a bot's mean rate of corrections",
        read: |it| Some(it.corrections_per_minute_mean),
        blames: Cause::Quality,
        ..PLAIN
    },
    Gauge {
        flag: "min-drawn",
        unit: ("PERCENT", "%"),
        figure: "the share of actors drawn in place",
        read: |it| {
            let server = it.server.as_ref()?;
            let shares = [server.drawn_within_10_cm_inside_20_m, server.drawn_within_50_cm_beyond];
            Some(shares.into_iter().flatten().reduce(f64::min)? * 100.0)
        },
        needs_admin: true,
        blames: Cause::Quality,
        ..PLAIN
    },
    Gauge {
        flag: "min-hit-rate",
        unit: ("PERCENT", "%"),
        figure: "the share of shots that hit",
        read: |it| Some(it.hit_rate()? * 100.0),
        blames: Cause::Quality,
        ..PLAIN
    },
    Gauge {
        flag: "max-busy",
        unit: ("PERCENT", "%"),
        figure: "the load on the bots' busiest thread",
        read: |it| Some(it.busy * 100.0),
        blames: Cause::Bots,
        ..PLAIN
    },
];

/// One threshold, held against one run.
#[derive(Clone, Debug, Serialize)]
pub struct Verdict {
    pub flag: &'static str,
    pub bound: f64,
    /// `None` if the run gave nothing to measure, which fails.
    pub value: Option<f64>,
    pub passed: bool,
    pub message: String,
    #[serde(skip)]
    pub blames: Cause,
}

/// The bounds that were given, in the table's order.
#[derive(Clone, Debug, Default)]
pub struct Thresholds([Option<f64>; GAUGES.len()]);

/// Without the noise that an `f32` leaves.
fn rounded(value: f64) -> f64 {
    (value * 1e3).round() / 1e3
}

impl Gauge {
    fn judge(&self, bound: f64, summary: &Summary) -> Verdict {
        let Gauge { flag, figure, blames, unit: (_, unit), .. } = *self;
        let (value, is_ceiling) = ((self.read)(summary), flag.starts_with("max"));
        let passed = value.is_some_and(|it| if is_ceiling { it <= bound } else { it >= bound });
        let relation = match (passed, is_ceiling) {
            (true, _) => "within",
            (false, true) => "over",
            (false, false) => "under",
        };
        let message = match value {
            Some(value) => format!("{figure} is {value:.2}{unit}, {relation} --{flag} {bound}"),
            None => format!("the run gave no measure of {figure}, which --{flag} needs"),
        };
        Verdict { flag, bound, value, passed, message, blames }
    }
}

impl Thresholds {
    pub fn judge(&self, summary: &Summary) -> Vec<Verdict> {
        let given = GAUGES.iter().zip(self.0);
        given.filter_map(|(gauge, bound)| Some(gauge.judge(bound?, summary))).collect()
    }

    /// The usual bound stands in for each that was not given, where there is a figure to hold it to.
    pub fn judge_step(&self, summary: &Summary, link: &Impairment) -> Vec<Verdict> {
        let usual = |gauge: &Gauge| (gauge.read)(summary).and(gauge.usual).map(|it| it(link));
        let bounds = std::array::from_fn(|it| self.0[it].or(usual(&GAUGES[it]).map(rounded)));
        Thresholds(bounds).judge(summary)
    }
}

impl Args for Thresholds {
    fn augment_args(command: Command) -> Command {
        command.args(GAUGES.iter().map(|gauge| {
            let side = if gauge.flag.starts_with("max") { "over" } else { "under" };
            let usual = gauge.usual.map(|it| format!(" [in a ramp: {}]", it(&Impairment::NONE)));
            let (figure, usual) = (gauge.figure, usual.unwrap_or_default());
            let arg = Arg::new(gauge.flag)
                .long(gauge.flag)
                .value_name(gauge.unit.0)
                .value_parser(number(0.0..=if gauge.unit.1 == "%" { 100.0 } else { 1e6 }))
                .help(format!("Fail if {figure} is {side} this{usual}"))
                .help_heading("Thresholds");
            if gauge.needs_admin { arg.requires("admin") } else { arg }
        }))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Thresholds::augment_args(command)
    }
}

impl FromArgMatches for Thresholds {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Thresholds, clap::Error> {
        let given = |gauge: &Gauge| Some(rounded((*matches.get_one::<f32>(gauge.flag)?).into()));
        Ok(Thresholds(GAUGES.each_ref().map(given)))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Thresholds::from_arg_matches(matches).map(|new| *self = new)
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;
    use crate::spread::Spread;

    fn given(flags: &str) -> Thresholds {
        let command = Thresholds::augment_args(Command::new("bots").arg(Arg::new("admin")));
        let matches = command.no_binary_name(true).get_matches_from(flags.split_whitespace());
        Thresholds::from_arg_matches(&matches).unwrap()
    }

    fn failures(verdicts: Vec<Verdict>) -> Vec<String> {
        verdicts.into_iter().filter(|it| !it.passed).map(|it| it.message).collect()
    }

    fn run_with_round_trip(milliseconds: f64) -> Summary {
        Summary {
            ticks_per_second_seen: 60.0,
            down_bytes_per_second_max: 26_000.0,
            round_trip_ms: Some(Spread::by(|_| milliseconds)),
            ..Summary::default()
        }
    }

    #[test]
    fn each_failure_is_named_and_so_is_a_figure_that_is_missing() {
        let thresholds =
            given("--max-round-trip 99.9 --max-down 26 --min-tick-rate 61 --min-hit-rate 50");

        assert_eq!(
            failures(thresholds.judge(&run_with_round_trip(100.0))),
            [
                "the server's rate of ticks is 60.00 a second, under --min-tick-rate 61",
                "the p99 of the round trip is 100.00 ms, over --max-round-trip 99.9",
                "the run gave no measure of the share of shots that hit, which --min-hit-rate needs",
            ]
        );
    }

    #[test]
    fn only_a_ramp_has_defaults_and_they_allow_for_an_impaired_link() {
        let (run, none) = (run_with_round_trip(400.0), Impairment::NONE);
        let slow = Impairment { round_trip: Duration::from_millis(300), ..none };

        assert!(given("").judge(&run).is_empty());
        assert_eq!(failures(given("").judge_step(&run, &none)).len(), 1);
        assert!(failures(given("").judge_step(&run, &slow)).is_empty());
        assert!(failures(given("--max-round-trip 500").judge_step(&run, &none)).is_empty());
    }
}
