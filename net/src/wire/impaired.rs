//! Makes a wire slow and lossy, the same way for the same seed.

use std::collections::VecDeque;
use std::time::Duration;

use super::{Route, Wire};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Impairment {
    pub round_trip: Duration,
    /// Each datagram is up to this much early or late, so some overtake others.
    pub jitter: Duration,
    /// The chance of losing a datagram, each way, from 0 to 1.
    pub loss: f32,
}

/// Datagrams on their way, in the order in which they are due.
#[derive(Default)]
struct Transit(VecDeque<(Duration, Route, Vec<u8>)>);

impl Transit {
    fn hold(&mut self, due: Option<Duration>, route: Route, datagram: &[u8]) {
        let Some(due) = due else { return };
        let place = self.0.partition_point(|(other, ..)| *other <= due);
        self.0.insert(place, (due, route, datagram.to_vec()));
    }

    fn release(&mut self, now: Duration, mut pass: impl FnMut(Route, &[u8])) {
        while let Some((_, route, datagram)) = self.0.pop_front_if(|(due, ..)| *due <= now) {
            pass(route, &datagram);
        }
    }
}

impl Impairment {
    /// When a datagram that leaves `now` arrives, if it does.
    fn arrival(&self, now: Duration, random: &mut fastrand::Rng) -> Option<Duration> {
        let delay = self.round_trip / 2 + self.jitter.mul_f32(random.f32() * 2.0);
        (random.f32() >= self.loss).then(|| now + delay.saturating_sub(self.jitter))
    }
}

pub struct Impaired<W: Wire> {
    wire: W,
    impairment: Impairment,
    random: fastrand::Rng,
    incoming: Transit,
    outgoing: Transit,
}

impl<W: Wire> Impaired<W> {
    pub fn new(wire: W, impairment: Impairment, seed: u64) -> Impaired<W> {
        let (incoming, outgoing) = Default::default();
        Impaired { wire, impairment, random: fastrand::Rng::with_seed(seed), incoming, outgoing }
    }

    fn send_due(&mut self, now: Duration) {
        self.outgoing.release(now, |route, datagram| self.wire.send(now, route, datagram));
    }
}

impl<W: Wire> Wire for Impaired<W> {
    fn receive(&mut self, now: Duration, take: &mut dyn FnMut(Route, &[u8])) {
        self.send_due(now);
        self.wire.receive(now, &mut |route, datagram| {
            self.incoming.hold(self.impairment.arrival(now, &mut self.random), route, datagram);
        });
        self.incoming.release(now, take);
    }

    fn send(&mut self, now: Duration, route: Route, datagram: &[u8]) {
        self.outgoing.hold(self.impairment.arrival(now, &mut self.random), route, datagram);
        self.send_due(now);
    }
}

impl<W: Wire> Drop for Impaired<W> {
    /// What has been sent still arrives, a goodbye included.
    fn drop(&mut self) {
        self.send_due(Duration::MAX);
    }
}
