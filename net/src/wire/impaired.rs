//! Makes a wire as bad as a real network, the same way for the same seed.

use std::collections::VecDeque;
use std::ops::Range;
use std::time::Duration;

use super::{Route, Wire};

/// A datagram that goes astray is up to this much later than the rest.
const DETOUR: Duration = Duration::from_millis(200);
/// The mean time from one stall to the next.
const STALL_PERIOD: Duration = Duration::from_secs(10);
/// Like a router, it loses what comes while it holds so many datagrams.
const MAX_HELD: usize = 4096;

/// Chances are from 0 to 1, and hold each way.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Impairment {
    pub round_trip: Duration,
    /// Each datagram is up to this much early or late, so some overtake others.
    pub jitter: Duration,
    /// The share of datagrams that is lost.
    pub loss: f32,
    /// They are lost in runs of this mean length. Up to 1, each is lost on its own.
    pub burst: f32,
    /// The chance that a datagram arrives twice.
    pub duplicates: f32,
    /// The chance that one arrives after several that were sent later.
    pub reordering: f32,
    /// About every ten seconds, nothing moves for this long, and then all arrives at once.
    pub stall: Duration,
}

impl Impairment {
    pub const NONE: Impairment = Impairment {
        round_trip: Duration::ZERO,
        jitter: Duration::ZERO,
        loss: 0.0,
        burst: 0.0,
        duplicates: 0.0,
        reordering: 0.0,
        stall: Duration::ZERO,
    };

    fn chance_of_loss(&self, follows_loss: bool) -> f32 {
        match follows_loss {
            _ if self.burst <= 1.0 || self.loss >= 1.0 => self.loss,
            true => 1.0 - 1.0 / self.burst,
            false => self.loss / (1.0 - self.loss) / self.burst,
        }
    }
}

/// What both ways of a wire share.
struct Weather {
    impairment: Impairment,
    random: fastrand::Rng,
    /// The one that is on, or else the next.
    stall: Option<Range<Duration>>,
}

impl Weather {
    fn happens(&mut self, chance: f32) -> bool {
        chance > 0.0 && self.random.f32() < chance
    }

    /// When a datagram that leaves `now` arrives, unless it is lost.
    fn arrival(&mut self, now: Duration) -> Duration {
        let Impairment { round_trip, jitter, reordering, .. } = self.impairment;
        let delay = round_trip / 2 + jitter.mul_f32(self.random.f32() * 2.0);
        let detour = self.happens(reordering).then(|| DETOUR.mul_f32(self.random.f32()));
        self.first_free(now) + delay.saturating_sub(jitter) + detour.unwrap_or_default()
    }

    fn first_free(&mut self, now: Duration) -> Duration {
        if self.impairment.stall.is_zero() {
            return now;
        }
        let stall = self.stall.take().filter(|stall| now < stall.end).unwrap_or_else(|| {
            let start = now + STALL_PERIOD.mul_f32(0.5 + self.random.f32());
            start..start + self.impairment.stall
        });
        let stall = self.stall.insert(stall);
        if stall.contains(&now) { stall.end } else { now }
    }
}

/// One way of a wire.
#[derive(Default)]
struct Transit {
    /// In the order in which they are due.
    held: VecDeque<(Duration, Route, Vec<u8>)>,
    has_lost_last: bool,
}

impl Transit {
    fn hold(&mut self, weather: &mut Weather, now: Duration, route: Route, datagram: &[u8]) {
        let due = weather.arrival(now);
        let chance = weather.impairment.chance_of_loss(self.has_lost_last);
        self.has_lost_last = weather.random.f32() < chance;
        if self.has_lost_last || self.held.len() >= MAX_HELD {
            return;
        }
        let again = weather.happens(weather.impairment.duplicates).then(|| weather.arrival(now));
        for due in [due].into_iter().chain(again) {
            let place = self.held.partition_point(|(other, ..)| *other <= due);
            self.held.insert(place, (due, route, datagram.to_vec()));
        }
    }

    fn release(&mut self, now: Duration, mut pass: impl FnMut(Route, &[u8])) {
        while let Some((_, route, datagram)) = self.held.pop_front_if(|(due, ..)| *due <= now) {
            pass(route, &datagram);
        }
    }
}

pub struct Impaired<W: Wire> {
    wire: W,
    weather: Weather,
    incoming: Transit,
    outgoing: Transit,
}

impl<W: Wire> Impaired<W> {
    pub fn new(wire: W, impairment: Impairment, seed: u64) -> Impaired<W> {
        let weather = Weather { impairment, random: fastrand::Rng::with_seed(seed), stall: None };
        Impaired { wire, weather, incoming: Transit::default(), outgoing: Transit::default() }
    }

    fn send_due(&mut self, now: Duration) {
        self.outgoing.release(now, |route, datagram| self.wire.send(now, route, datagram));
    }
}

impl<W: Wire> Wire for Impaired<W> {
    fn receive(&mut self, now: Duration, take: &mut dyn FnMut(Route, &[u8])) {
        self.send_due(now);
        self.wire.receive(now, &mut |route, datagram| {
            self.incoming.hold(&mut self.weather, now, route, datagram);
        });
        self.incoming.release(now, take);
    }

    fn send(&mut self, now: Duration, route: Route, datagram: &[u8]) {
        self.outgoing.hold(&mut self.weather, now, route, datagram);
        self.send_due(now);
    }
}

impl<W: Wire> Drop for Impaired<W> {
    /// What has been sent still arrives, a goodbye included.
    fn drop(&mut self) {
        self.send_due(Duration::MAX);
    }
}
