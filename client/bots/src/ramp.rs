//! Finds the most players that a server holds: more bots at each step, and then halves of the gap.

use serde::Serialize;

use crate::door::Trouble;
use crate::summary::Summary;
use crate::thresholds::{Cause, Verdict};

/// It narrows down until the gap is this part of what holds, or one bot.
const PRECISION: usize = 32;

/// One number of bots, played and judged.
#[derive(Clone, Debug, Serialize)]
pub struct Step {
    pub bots: usize,
    pub held: bool,
    /// If it did not hold.
    pub cause: Option<Cause>,
    pub failures: Vec<String>,
    pub thresholds: Vec<Verdict>,
    pub summary: Summary,
}

#[derive(Clone, Debug, Serialize)]
pub struct Ramp {
    pub most_players: usize,
    pub limit: Cause,
    pub explanation: String,
    pub steps: Vec<Step>,
    /// It ended because no bot could join.
    #[serde(skip)]
    pub has_lost_server: bool,
}

/// What a ramp needs of a server and its bots.
pub(crate) trait Rig {
    /// Returns how many play now, and what has kept out any others.
    fn resize(&mut self, count: usize) -> (usize, Option<Trouble>);
    /// `None` on an interrupt.
    fn play(&mut self, bots: usize) -> Option<Step>;
}

impl Step {
    pub(crate) fn new(
        bots: usize,
        summary: Summary,
        thresholds: Vec<Verdict>,
        trouble: Option<Trouble>,
    ) -> Step {
        let failed = thresholds.iter().filter(|it| !it.passed);
        let mut faults: Vec<_> = failed.map(|it| (it.blames, it.message.clone())).collect();
        faults.extend(trouble.map(|it| (it.cause, it.message.trim_end_matches('.').into())));
        if summary.saturated {
            // Late bots spoil all that they measure, but the server times its ticks itself.
            let is_servers_word =
                |it: &&(Cause, _)| it.0 == Cause::Tick && summary.server.is_some();
            let place = faults.iter().take_while(is_servers_word).count();
            let late = summary.late_frames * 100.0;
            let message = format!("the bots began {late:.0}% of their frames late");
            faults.insert(place, (Cause::Bots, message));
        }
        let cause = faults.first().map(|it| it.0);
        let failures = faults.into_iter().map(|it| it.1).collect();
        Step { bots, held: cause.is_none(), cause, failures, thresholds, summary }
    }

    pub fn outcome(&self) -> String {
        self.failures.first().map_or("held".into(), |why| format!("failed: {why}"))
    }
}

impl Cause {
    /// Whether a server may hold more than a ramp that ended so has shown.
    pub fn is_not_the_servers(self) -> bool {
        matches!(self, Cause::Bots | Cause::Sockets | Cause::Count | Cause::Interrupted)
    }

    fn in_words(self) -> &'static str {
        match self {
            Cause::Tick => "The limit is the server's tick",
            Cause::MaxPlayers => "The limit is the server's max_players",
            Cause::AddressLimit => {
                "The limit is the server's for one address, which --load-test-key lifts"
            }
            Cause::Bandwidth => "The limit is the network's bandwidth or delay",
            Cause::Quality => "The limit is the quality of play",
            Cause::Connections => "The limit is in joining or staying connected",
            Cause::Bots | Cause::Sockets => "The limit is the bots themselves, not the server",
            Cause::Count => "No limit was met: the ramp reached --count",
            Cause::Interrupted => "The ramp was interrupted",
        }
    }
}

impl Ramp {
    /// From `first` bots, which is also the least that a step adds, up to `most`.
    pub(crate) fn climb(rig: &mut impl Rig, first: usize, mut most: usize) -> Ramp {
        let (mut held, mut steps) = (0, Vec::<Step>::new());
        // The least count that has failed and why, and what stops the ramp at `most`.
        let (mut failed, mut ceiling) = (None::<(usize, Cause, String)>, (Cause::Count, None));
        let (limit, detail) = loop {
            let wanted = match &failed {
                _ if held >= most => break ceiling,
                None => held + first.max(held / 2),
                Some((bots, ..)) if bots - held > (held / PRECISION).max(1) => held.midpoint(*bots),
                Some((bots, cause, why)) => {
                    break (*cause, Some(format!("at a count of {bots}, {why}")));
                }
            };
            let mut count = wanted.min(most);
            let (playing, refusal) = rig.resize(count);
            // Any other trouble may pass, so it only fails the step.
            if let Some(it) = refusal.filter(|it| it.cause != Cause::Connections || playing == 0) {
                // A full server's own words are advice for a player.
                let words = Some(it.message).filter(|_| it.cause != Cause::MaxPlayers);
                ceiling = (it.cause, words.map(|words| words.trim_end_matches('.').to_owned()));
                (count, most) = (playing, playing);
                if count <= held {
                    break ceiling;
                }
            }
            let Some(step) = rig.play(count) else { break (Cause::Interrupted, None) };
            // One hiccup should not decide, so a count fails only the second time.
            let is_second_try = steps.last().is_some_and(|last| last.bots == count);
            match step.cause {
                None => held = count,
                Some(cause) if is_second_try => {
                    failed = Some((count, cause, step.failures[0].clone()));
                }
                Some(_) => {}
            }
            steps.push(step);
        };
        let detail = detail.map(|detail| format!(": {detail}")).unwrap_or_default();
        let explanation = format!("{}{detail}.", limit.in_words());
        Ramp { most_players: held, limit, explanation, steps, has_lost_server: most == 0 }
    }

    /// The largest step that held, or else the last.
    pub fn best(&self) -> Option<&Step> {
        self.steps.iter().rfind(|step| step.held).or(self.steps.last())
    }

    pub fn finding(&self) -> String {
        let at_least = if self.limit.is_not_the_servers() { "at least " } else { "" };
        match self.most_players {
            0 => "No step held.".into(),
            1 => format!("The server holds {at_least}1 player."),
            most => format!("The server holds {at_least}{most} players."),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::server::ServerSummary;

    struct Model {
        /// With more bots than this, its tick is too slow.
        capacity: usize,
        seats: usize,
        /// The step that fails whatever its size, and the one that is interrupted.
        hiccup: usize,
        interrupt: usize,
        played: usize,
    }

    const ROOMY: Model = Model { capacity: 9999, seats: 9999, hiccup: 0, interrupt: 0, played: 0 };

    fn slow_tick() -> Vec<Verdict> {
        let (flag, message) = ("min-tick-rate", "it is slow".into());
        vec![Verdict {
            flag,
            bound: 58.0,
            value: None,
            passed: false,
            message,
            blames: Cause::Tick,
        }]
    }

    impl Rig for Model {
        fn resize(&mut self, count: usize) -> (usize, Option<Trouble>) {
            let full = Trouble { cause: Cause::MaxPlayers, message: "it is full.".into() };
            (count.min(self.seats), (count > self.seats).then_some(full))
        }

        fn play(&mut self, bots: usize) -> Option<Step> {
            self.played += 1;
            let is_slow = bots > self.capacity || self.played == self.hiccup;
            let verdicts = if is_slow { slow_tick() } else { Vec::new() };
            let step = Step::new(bots, Summary::default(), verdicts, None);
            (self.played != self.interrupt).then_some(step)
        }
    }

    fn found(mut model: Model) -> (usize, Cause) {
        let ramp = Ramp::climb(&mut model, 32, 1000);
        assert!(ramp.steps.len() <= 24, "{}", ramp.steps.len());
        (ramp.most_players, ramp.limit)
    }

    #[test]
    fn any_capacity_is_found_to_within_a_thirty_second() {
        for capacity in 0..950 {
            let (most, limit) = found(Model { capacity, ..ROOMY });
            assert!((capacity - capacity / PRECISION..=capacity).contains(&most), "{capacity}");
            assert_eq!(limit, Cause::Tick);
        }
    }

    #[test]
    fn a_full_server_is_the_limit_only_if_it_holds_when_full() {
        for seats in [1, 32, 64, 100] {
            assert_eq!(found(Model { seats, ..ROOMY }), (seats, Cause::MaxPlayers));
        }
        assert_eq!(found(Model { seats: 60, capacity: 50, ..ROOMY }), (50, Cause::Tick));
    }

    #[test]
    fn one_hiccup_does_not_decide() {
        assert_eq!(found(Model { hiccup: 2, ..ROOMY }), (1000, Cause::Count));
    }

    #[test]
    fn an_interrupt_keeps_what_has_held() {
        assert_eq!(found(Model { interrupt: 3, ..ROOMY }), (64, Cause::Interrupted));
    }

    #[test]
    fn late_bots_take_the_blame_unless_the_server_itself_says_that_it_is_slow() {
        let cause = |server, verdicts| {
            let summary = Summary { saturated: true, server, ..Summary::default() };
            Step::new(1, summary, verdicts, None).cause
        };

        assert_eq!(cause(None, slow_tick()), Some(Cause::Bots));
        assert_eq!(cause(Some(ServerSummary::default()), Vec::new()), Some(Cause::Bots));
        assert_eq!(cause(Some(ServerSummary::default()), slow_tick()), Some(Cause::Tick));
    }
}
