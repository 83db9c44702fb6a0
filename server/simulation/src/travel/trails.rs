//! Keeps the paths that long searches found, so that others with the same goal need only join one.

use std::collections::VecDeque;

use glam::Vec3;
use ravelin_shared::level::OpenDoors;
use ravelin_shared::navigation::{Place, SizeClass};

use super::plan::will_do;

const MAX_TRAILS: usize = 128;
/// A walker joins a trail that passes this near, in metres.
const REACH: f32 = 32.0;
/// It makes for a corner this far along from the nearest one, in metres, so it joins at a slant.
const LEAD: f32 = 12.0;

/// What a search is for.
#[derive(Clone, Copy)]
pub struct Quest {
    pub class: SizeClass,
    pub from: Place,
    pub goal: Vec3,
    pub passable: OpenDoors,
}

#[derive(Clone)]
pub struct Trail {
    pub quest: Quest,
    /// The end is first.
    pub corners: Vec<Place>,
    pub is_complete: bool,
}

/// The one that was used last is first.
#[derive(Default)]
pub struct Trails(VecDeque<Trail>);

impl Trails {
    pub fn keep(&mut self, trail: Trail) {
        self.0.truncate(MAX_TRAILS - 1);
        self.0.push_front(trail);
    }

    /// The nearest trail that serves a quest, from the corner to make for onwards.
    pub fn near(&mut self, quest: &Quest) -> Option<Trail> {
        let serving = self.0.iter().enumerate().filter(|(_, Trail { quest: old, .. })| {
            (old.class, old.passable) == (quest.class, quest.passable)
                && will_do(old.goal, quest.goal, quest.from)
        });
        let corners = serving.flat_map(|(index, trail)| {
            let distances = trail.corners.iter().map(|it| it.point.distance(quest.from.point));
            distances.enumerate().map(move |(corner, distance)| (index, corner, distance))
        });
        let (index, nearest, distance) =
            corners.filter(|it| it.2 <= REACH).min_by(|a, b| a.2.total_cmp(&b.2))?;

        let trail = self.0.remove(index).expect("it was found just now");
        let (mut next, mut lead) = (nearest, 0.0);
        while next > 0 && lead < LEAD.max(distance) {
            lead += trail.corners[next].point.distance(trail.corners[next - 1].point);
            next -= 1;
        }
        let rest = Trail { corners: trail.corners[..=next].to_vec(), ..trail };
        self.0.push_front(trail);
        Some(rest)
    }
}
