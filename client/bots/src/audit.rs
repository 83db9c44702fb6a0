//! Compares what a client draws with where the server had everything on that tick.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use glam::Vec3;
use ravelin_client::Session;
use ravelin_shared::content::Character;
use ravelin_shared::ids::ActorId;
use ravelin_shared::protocol::audit::Truth;
use ravelin_shared::protocol::snapshot::{NEAR, SNAPSHOT_INTERVAL};
use ravelin_shared::time::Tick;

/// In metres: how close a drawn position should be inside [`NEAR`], and beyond it.
const BOUNDS: (f32, f32) = (0.1, 0.5);

#[derive(Clone, Copy, Debug, Default)]
pub struct Share {
    pub good: u64,
    pub all: u64,
}

impl Share {
    pub fn count(&mut self, is_good: bool) {
        self.good += u64::from(is_good);
        self.all += 1;
    }

    pub fn add(&mut self, other: Share) {
        self.good += other.good;
        self.all += other.all;
    }

    /// `None` with nothing counted.
    pub fn value(self) -> Option<f64> {
        (self.all > 0).then(|| self.good as f64 / self.all as f64)
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Accuracy {
    pub near: Share,
    pub far: Share,
    /// Of the actors within the view distance.
    pub known: Share,
}

/// One tick's truth, held against each client as it comes to draw that tick.
#[derive(Clone)]
pub struct Audit {
    pub tick: Tick,
    places: Arc<HashMap<ActorId, Vec3>>,
    /// For each client that has been checked, who it lacked. They may have been born since its
    /// last snapshot, so they count as unknown only if the next one lacks them too.
    lacking: HashMap<ActorId, HashSet<ActorId>>,
}

impl Audit {
    pub fn new(truth: Truth) -> Audit {
        Audit {
            tick: truth.tick,
            places: Arc::new(truth.actors.into_iter().collect()),
            lacking: HashMap::new(),
        }
    }

    /// Whether it is of the world that a client plays in, and not another server's.
    pub fn knows(&self, session: &Session) -> Option<bool> {
        /// More than any delay accounts for, in ticks and in metres.
        const LEEWAY: (u32, f32) = (600, 40.0);
        let own = session.player()?.own;
        let is_beside = |place: &Vec3| place.distance(own.motion.position) < LEEWAY.1;
        let is_recent = self.tick.since(session.moment().tick).unsigned_abs() < LEEWAY.0;
        Some(is_recent && self.places.get(&own.id).is_some_and(is_beside))
    }

    /// Call it on every frame.
    pub fn check(&mut self, session: &Session, accuracy: &mut Accuracy) -> Option<()> {
        let (own, drawn) = (session.player()?.own.id, session.moment().tick);
        if drawn == self.tick && !self.lacking.contains_key(&own) {
            let lacking = self.compare(session, own, accuracy)?;
            self.lacking.insert(own, lacking);
        } else if drawn.has_reached(self.tick + SNAPSHOT_INTERVAL) {
            let lacking = self.lacking.remove(&own).filter(|lacking| !lacking.is_empty())?;
            accuracy.known.good +=
                session.actors().filter(|actor| lacking.contains(&actor.id)).count() as u64;
        }
        Some(())
    }

    fn compare(
        &self,
        session: &Session,
        own: ActorId,
        accuracy: &mut Accuracy,
    ) -> Option<HashSet<ActorId>> {
        let viewer = *self.places.get(&own)?;
        let in_view = self
            .places
            .iter()
            .filter(|(_, place)| place.distance(viewer) <= Character::VIEW_DISTANCE);
        let mut lacking: HashSet<ActorId> =
            in_view.map(|(id, _)| *id).filter(|id| *id != own).collect();
        accuracy.known.all += lacking.len() as u64;
        for actor in session.actors_at(self.tick.into()) {
            accuracy.known.good += u64::from(lacking.remove(&actor.id));
            let Some(place) = self.places.get(&actor.id) else { continue };
            match place.distance(actor.position) {
                error if place.distance(viewer) <= NEAR => accuracy.near.count(error <= BOUNDS.0),
                error => accuracy.far.count(error <= BOUNDS.1),
            }
        }
        Some(lacking)
    }
}
