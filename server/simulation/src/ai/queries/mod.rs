//! Answers environment queries in the order of their asking, within a budget for each tick.

mod candidates;
mod measures;

use std::collections::VecDeque;

use bevy_ecs::prelude::*;
use ravelin_shared::content::brain::{Spot, Test};
use ravelin_shared::content::{Brain, Query as Question};
use ravelin_shared::ids::{ActorId, QueryId};
use ravelin_shared::navigation::Search;
use ravelin_shared::time::{Tick, Ticks};

use super::blackboard::{Blackboard, Mark};
use super::{Agent, Parts, Situation, Wake, health_in};
use crate::actors::{Actors, Dead};
use crate::combat::Vitals;
use crate::crowd::Crowd;
use crate::items::Supplies;
use crate::players::Hero;
use crate::squads::{Comrade, Squad, Squads};
use crate::{Now, Stage};

/// A candidate or a face of the mesh counts as 1, and a ray as [`measures::RAY`].
const TICK_BUDGET: usize = 2500;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Verdict {
    Chosen,
    /// It failed no test that it was put to.
    Outscored,
    /// By the query's test in this place.
    Dropped(usize),
}

#[derive(Clone, Copy, Debug)]
pub struct Scored {
    pub mark: Mark,
    pub score: f32,
    pub verdict: Verdict,
}

/// Those who wait for an answer.
#[derive(Resource, Default)]
pub struct Inquiries(VecDeque<Entity>);

/// One AI's questions.
pub struct Inquiry {
    /// Of a `Find`.
    asked: Option<QueryId>,
    was_found: Option<bool>,
    is_queued: bool,
    /// When each query that its brain keeps asking is next due.
    due: Box<[Tick]>,
    /// The last query, and what it made of each candidate, best first.
    pub last: Option<QueryId>,
    pub scores: Vec<Scored>,
}

impl Inquiry {
    pub fn new(brain: &Brain, now: Tick) -> Inquiry {
        let (asked, was_found, last, scores) = Default::default();
        let due = vec![now; brain.keeps_asking.len()].into();
        Inquiry { asked, was_found, is_queued: false, due, last, scores }
    }

    pub fn ask(&mut self, query: QueryId) {
        (self.asked, self.was_found) = (Some(query), None);
    }

    pub fn take_answer(&mut self) -> Option<bool> {
        self.was_found.take()
    }

    pub fn queue_up(&mut self, entity: Entity, queue: &mut Inquiries, now: Tick) {
        if !self.is_queued
            && (self.asked.is_some() || self.due.iter().any(|it| now.has_reached(*it)))
        {
            self.is_queued = true;
            queue.0.push_back(entity);
        }
    }
}

struct Asker<'a> {
    it: &'a Situation<'a>,
    board: &'a Blackboard,
    squad: Option<&'a Squad>,
    supplies: &'a Supplies,
    gun_threat: &'a dyn Fn(ActorId) -> Option<f32>,
    random: &'a mut fastrand::Rng,
    search: &'a mut Search,
    work: &'a mut usize,
}

impl Asker<'_> {
    fn passes(&mut self, test: Test, scored: &mut Scored) -> bool {
        let value = self.measure(test.measure(), &scored.mark);
        match (test, value) {
            (Test::Weigh(_, weight), Ok(value)) => scored.score += weight * value,
            (Test::Weigh(..), Err(measures::Void::UnknownSpot)) => {}
            (Test::Needs(_), Ok(value)) => return value != 0.0,
            (Test::Lacks(_), Ok(value)) => return value == 0.0,
            (Test::AtLeast(_, least), Ok(value)) => return value >= least,
            (Test::AtMost(_, most), Ok(value)) => return value <= most,
            (_, Err(_)) => return false,
        }
        true
    }

    /// Puts a candidate to the tests that are deferred, or to those that are not.
    fn examine(&mut self, query: &Question, deferred: bool, scored: &mut Scored) -> bool {
        let mut tests =
            query.tests.iter().enumerate().filter(|(_, it)| it.is_deferred() == deferred);
        let failed = tests.find(|(_, test)| !self.passes(**test, scored));
        scored.verdict = failed.map_or(scored.verdict, |(place, _)| Verdict::Dropped(place));
        failed.is_none()
    }

    fn best(&mut self, query: &Question, scores: &mut Vec<Scored>) -> Option<Mark> {
        scores.clear();
        for mark in self.candidates(query) {
            let mut scored = Scored { mark, score: 0.0, verdict: Verdict::Outscored };
            self.examine(query, false, &mut scored);
            scores.push(scored);
        }
        *self.work += scores.len() * (1 + query.tests.len() / 2);
        let is_dropped = |it: &Scored| it.verdict != Verdict::Outscored;
        scores.sort_by(|a, b| is_dropped(a).cmp(&is_dropped(b)).then(b.score.total_cmp(&a.score)));
        scores.iter_mut().filter(|it| !is_dropped(it)).find_map(|scored| {
            self.examine(query, true, scored).then(|| {
                scored.verdict = Verdict::Chosen;
                scored.mark
            })
        })
    }
}

pub fn answer(
    (stage, now, crowd, actors): (Res<Stage>, Res<Now>, Res<Crowd>, Res<Actors>),
    (mut queue, mut squads, supplies): (ResMut<Inquiries>, ResMut<Squads>, Res<Supplies>),
    mut search: Local<Search>,
    mut agents: Query<(&mut Agent, &mut Wake, Parts, Option<&Comrade>), Without<Dead>>,
    (vitals, heroes): (Query<&Vitals>, Query<&Hero>),
) {
    let (now, content, mut work) = (now.0, &*stage.content, 0);
    let health_of = |id| health_in(&actors, &vitals, id);
    let gun_threat = |id| {
        let firearm = heroes.get(actors.entity(id)?).ok()?.kit.gun_in_hand()?;
        content[firearm.item]
            .gun()
            .filter(|_| !firearm.is_used_up())
            .map(|gun| measures::threat_of(gun, content))
    };
    while let Some(entity) = queue.0.pop_front_if(|_| work < TICK_BUDGET) {
        let Ok((agent, mut wake, parts, comrade)) = agents.get_mut(entity) else { continue };
        let it = Situation::new(parts, (&stage, &crowd, now), &health_of);
        let Agent { board, inquiry, random, senses, .. } = agent.into_inner();
        let mut squad = comrade.and_then(|comrade| squads.of(comrade));
        let Inquiry { asked, was_found, is_queued, due, last, scores } = inquiry;
        let standing =
            it.brain.keeps_asking.iter().zip(due).filter(|(_, due)| now.has_reached(**due));
        let standing = standing.map(|((query, period), due)| {
            *due = now.next_turn_of(it.id.index(), *period);
            (*query, false)
        });
        for (id, is_awaited) in standing.chain(asked.take().map(|query| (query, true))) {
            let (query, before) = (&content[id], board.get(content[id].into));
            let mut asker = Asker {
                it: &it,
                board,
                squad: squad.as_deref(),
                supplies: &supplies,
                gun_threat: &gun_threat,
                random,
                search: &mut search,
                work: &mut work,
            };
            let best = asker.best(query, scores);
            match (query.into, best) {
                (Spot::LastSeen, Some(mark)) => senses.learn(mark, now, board),
                (Spot::Home, Some(mark)) => board.set(Spot::Home, Some(mark.fixed())),
                (Spot::LastSeen | Spot::Home, None) => {}
                (spot, best) => board.set(spot, best),
            }
            if let Some(squad) = squad.as_mut().filter(|_| query.into == Spot::Point) {
                squad.claim(it.id, best.map(|mark| mark.hull.feet));
            }
            *last = Some(id);
            *was_found = if is_awaited { Some(best.is_some()) } else { *was_found };
            if is_awaited
                || before.map(|it| it.subject) != board.get(query.into).map(|it| it.subject)
            {
                wake.0 = now + Ticks(1);
            }
        }
        *is_queued = false;
    }
}
