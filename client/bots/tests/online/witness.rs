//! Remembers the last moments of the server's truth, and says where a client differs from it.

use std::collections::{HashMap, HashSet, VecDeque};

use ravelin_shared::content::Character;
use ravelin_shared::time::Tick;

use crate::table::*;

/// News takes a round trip and a half if it is lost once. This allows for more, in ticks.
const GRACE: i32 = 60;
/// In ticks: how far behind the server a client may draw. The worst link here takes 12 to cross.
const MAX_LAG: i32 = 36;

#[derive(Default)]
pub struct Witness {
    truths: VecDeque<(Tick, HashMap<ActorId, Vec3>)>,
    /// For each client, where it has lately predicted itself, and its count of placings.
    predictions: Vec<VecDeque<(Vec3, u8)>>,
    /// Each client and actor that differed at the last look.
    suspects: HashSet<(usize, ActorId)>,
}

#[derive(Debug, Default, PartialEq)]
pub struct Differences {
    /// Actors that have been in view for a second and are not drawn.
    pub missing: usize,
    /// Actors that have been gone for a second and are.
    pub ghosts: usize,
    /// Actors that are drawn over two metres from anywhere that they have been in that second.
    pub misplaced: usize,
    /// Clients that draw too far in the past.
    pub behind: usize,
    /// Clients whose character the server has over two metres from all that they predicted.
    pub astray: usize,
}

impl Witness {
    /// Call it after each tick.
    pub fn watch(&mut self, table: &mut Table) {
        let truth = table.game.truth();
        self.truths.push_front((truth.tick, truth.actors.into_iter().collect()));
        self.truths.truncate((GRACE + MAX_LAG) as usize + 1);
        self.predictions.resize(table.sessions.len(), VecDeque::new());
        for (session, recent) in table.sessions.iter().zip(&mut self.predictions) {
            session.player().inspect(|it| recent.push_front((it.motion.position, it.own.placings)));
            recent.truncate(GRACE as usize);
        }
    }

    /// How many actors differed at the last look, over all clients.
    pub fn suspects(&self) -> usize {
        self.suspects.len()
    }

    /// Over all clients. On a lossy link some news has always just been lost, so an actor counts only
    /// if it differed at the last look too. It also says how many drawn actors it has checked.
    pub fn differences(&mut self, table: &Table) -> (Differences, usize) {
        let (mut found, mut checked) = (Differences::default(), 0);
        let earlier = std::mem::take(&mut self.suspects);
        for (nth, (session, predictions)) in
            table.sessions.iter().zip(&self.predictions).enumerate()
        {
            let mut count = |actor: &ActorId, differs: bool| {
                self.suspects.extend(differs.then_some((nth, *actor)));
                usize::from(differs && earlier.contains(&(nth, *actor)))
            };
            let lag = self.truths[0].0.since(session.moment().tick);
            if !(0..=MAX_LAG).contains(&lag) {
                found.behind += 1;
                continue;
            }
            let second =
                || self.truths.range(lag as usize..=(lag + GRACE) as usize).map(|it| &it.1);
            let id = session.player().unwrap().own.id;
            let own = table.game.simulation.own(id).unwrap();
            // One that has only just been put elsewhere has yet to hear of that, or to look round.
            if predictions.iter().all(|(_, placings)| *placings == own.placings) {
                let is_near = |(at, _): &(Vec3, u8)| at.distance(own.motion.position) < 2.0;
                found.astray += usize::from(!predictions.iter().any(is_near));
            }

            let drawn: HashMap<_, _> = session.actors().map(|it| (it.id, it.position)).collect();
            checked += drawn.len();
            for (actor, at) in &drawn {
                let mut places = second().filter_map(|truth| truth.get(actor)).peekable();
                match places.peek() {
                    None => found.ghosts += count(actor, !self.truths[0].1.contains_key(actor)),
                    Some(_) => {
                        found.misplaced += count(actor, places.all(|it| it.distance(*at) > 2.0))
                    }
                }
            }
            let stayed_in_view = |actor: &ActorId| {
                second().all(|truth| {
                    truth
                        .get(actor)
                        .is_some_and(|at| at.distance(truth[&id]) < Character::VIEW_DISTANCE)
                })
            };
            let undrawn =
                second().next().unwrap().keys().filter(|it| **it != id && !drawn.contains_key(it));
            found.missing += undrawn.map(|it| count(it, stayed_in_view(it))).sum::<usize>();
        }
        (found, checked)
    }
}
