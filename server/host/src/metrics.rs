//! What `/metrics` reports, for Prometheus.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use prometheus_client::encoding::text::encode;
use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::Gauge;
use prometheus_client::metrics::histogram::Histogram;
use prometheus_client::registry::{Metric, Registry};
use ravelin_shared::protocol::join::Refusal;
use ravelin_shared::time::TICK;
use ravelin_simulation::Laps;

use crate::status::Census;

/// In milliseconds.
const TICK_BUCKETS: [f64; 23] = [
    0.25, 0.5, 1.0, 1.5, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0, 8.0, 9.0, 10.0, 11.5, 13.0, 15.0, 16.7,
    20.0, 25.0, 33.0, 50.0, 100.0, 250.0,
];

/// Labels are never anything that a player has chosen.
type Labelled<M> = Family<[(&'static str, &'static str); 1], M>;

pub struct Metrics {
    registry: Registry,
    ticks: Histogram,
    late_ticks: Counter,
    steps: Labelled<Counter<f64, AtomicU64>>,
    /// When the last step ended.
    lap: Mutex<Instant>,
    refusals: Labelled<Counter>,
    disconnects: Labelled<Counter>,
    gauges: [Gauge; 6],
    memory: Gauge,
    counts: [Counter; 5],
    store: [Gauge; 2],
}

fn add<M: Metric + Clone + Default>(registry: &mut Registry, (name, help): (&str, &str)) -> M {
    let metric = M::default();
    registry.register(name, help, metric.clone());
    metric
}

fn resident_bytes() -> Option<i64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let kibibytes = status.split_once("VmRSS:")?.1.split_whitespace().next()?;
    Some(kibibytes.parse::<i64>().ok()? << 10)
}

impl Metrics {
    pub fn new() -> Metrics {
        let mut registry = Registry::with_prefix("ravelin");
        let (ticks, to) = (Histogram::new(TICK_BUCKETS.map(|it| it / 1e3)), &mut registry);
        to.register("tick_seconds", "Time of each tick, network included", ticks.clone());
        Metrics {
            ticks,
            late_ticks: add(to, ("late_ticks", "Ticks that took longer than a tick lasts")),
            steps: add(to, ("step_seconds", "Time spent in each step of the tick")),
            lap: Instant::now().into(),
            refusals: add(to, ("refused_joins", "Requests for a seat that were refused")),
            disconnects: add(to, ("disconnects", "Connections that have ended")),
            gauges: [
                ("players", "Connected players"),
                ("max_players", "The most that may connect"),
                ("monsters", "Living enemy AI of every kind"),
                ("entities", "All that the simulation holds, alive or not"),
                ("links", "Connections that take memory, those that have lately ended included"),
                ("overloaded", "Whether the server cannot keep its pace"),
            ]
            .map(|it| add(to, it)),
            memory: add(to, ("resident_bytes", "The process's memory on Linux, and elsewhere 0")),
            counts: [
                ("monster_deaths", "Deaths on the horde's side"),
                ("player_deaths", "Deaths of players"),
                ("sent_bytes", "Sent over UDP, with headers"),
                ("received_bytes", "Received over UDP, with headers"),
                (
                    "dropped_datagrams",
                    "Datagrams not let in: from strangers, malformed or too many",
                ),
            ]
            .map(|it| add(to, it)),
            store: [
                ("store_up", "Whether the last exchange with the database worked"),
                ("unsaved_records", "Records that wait for the database"),
            ]
            .map(|it| add(to, it)),
            registry,
        }
    }

    /// The time since the last call.
    pub fn lap(&self) -> Duration {
        let now = Instant::now();
        now - std::mem::replace(
            &mut *self.lap.lock().expect("nothing panics while it is held"),
            now,
        )
    }

    pub fn laps(self: Arc<Metrics>) -> Laps {
        Laps::new(move |step| {
            _ = self.steps.get_or_create(&[("step", step)]).inc_by(self.lap().as_secs_f64())
        })
    }

    pub fn count_tick(&self, took: Duration) {
        self.ticks.observe(took.as_secs_f64());
        self.late_ticks.inc_by((took > TICK).into());
    }

    pub fn count_refusal(&self, refusal: &Refusal) {
        let reason = match refusal {
            Refusal::Full(_) => "full",
            Refusal::BadName => "bad_name",
            Refusal::NeedsPassword => "needs_password",
            Refusal::WrongPassword | Refusal::WrongLoadTestKey => "wrong_password",
            Refusal::TooManyGuesses | Refusal::TooManyJoins => "too_often",
            Refusal::Crowded(_) => "crowded_address",
            Refusal::NotAllowed(_) => "not_allowed",
            Refusal::Banned(_) => "banned",
        };
        self.refusals.get_or_create(&[("reason", reason)]).inc();
    }

    pub fn render(&self, census: Option<Census>, (is_store_up, unsaved): (bool, usize)) -> String {
        let set = |counter: &Counter, count| counter.inner().store(count, Ordering::Relaxed);
        if let Some(it) = census {
            let gauges = [
                it.players,
                it.max_players as usize,
                it.monsters,
                it.entities,
                it.links,
                it.overloaded.into(),
            ];
            let counts = [
                it.monster_deaths,
                it.player_deaths,
                it.sent_bytes,
                it.received_bytes,
                it.dropped_datagrams,
            ];
            self.gauges.iter().zip(gauges).for_each(|(gauge, value)| _ = gauge.set(value as i64));
            self.counts.iter().zip(counts).for_each(|(counter, count)| set(counter, count));
            for (reason, count) in it.disconnects {
                set(&self.disconnects.get_or_create(&[("reason", reason)]), count);
            }
        }
        self.memory.set(resident_bytes().unwrap_or_default());
        self.store[0].set(is_store_up.into());
        self.store[1].set(unsaved as i64);
        let mut text = String::new();
        encode(&mut text, &self.registry).expect("a string takes any text");
        text
    }
}
