//! `queries/*.ron`: questions about the surroundings, whose answer is the best point or actor.

use serde::Deserialize;

use super::{Keys, Named, Spot};
use crate::content::{Catalogue, Item, Source, each};

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Query {
    #[serde(skip)]
    pub id: String,
    #[serde(default)]
    pub around: Spot,
    pub candidates: Vec<Candidates>,
    #[serde(default)]
    pub tests: Vec<Test>,
    /// Where the answer goes.
    #[serde(default = "point")]
    pub into: Spot,
}

fn point() -> Spot {
    Spot::Point
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
pub enum Allegiance {
    Comrades,
    Enemies,
}

/// Each radius is in metres.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub enum Candidates {
    /// The spot itself.
    Here,
    /// The ends of straight walks in evenly spaced directions. A wall cuts one short.
    Ring {
        radius: f32,
        count: u8,
    },
    /// Points at the foot of obstacles.
    Walls {
        radius: f32,
    },
    HideSpots {
        radius: f32,
    },
    /// Dead players who can be revived.
    Fallen {
        radius: f32,
    },
    /// Pickups of these items.
    Pickups {
        radius: f32,
        kinds: Vec<Named>,
    },
    /// With no kinds, all of them.
    Characters {
        radius: f32,
        side: Allegiance,
        #[serde(default)]
        kinds: Vec<Named>,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
pub enum Measure {
    /// In metres, in a straight line.
    Distance(Spot),
    /// The length of the path from the asker. A candidate with none is dropped.
    Walk,
    /// 1 if there is any such path, however long.
    Way,
    /// 1 if there is a line of sight between eyes at the two, and otherwise 0.
    Sight(Spot),
    /// 1 if the level hides all of the crouching asker there from a shooter at the spot.
    Cover(Spot),
    /// 1 if no comrade is in the way of a shot from there at the spot.
    ClearShot(Spot),
    /// Metres to the nearest comrade, or to where one is going. At most 8.
    Room,
    /// Damage a second: a character's own, or that of the enemies within 10 m of a point.
    Threat,
    /// A character's share of its hit points.
    Health,
    /// From 0 to 1.
    Chance,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
pub enum Test {
    /// Keeps the candidates for which it is 1, or anything but 0.
    Needs(Measure),
    Lacks(Measure),
    AtLeast(Measure, f32),
    AtMost(Measure, f32),
    /// Adds this many times the measure to the score.
    Weigh(Measure, f32),
}

impl Test {
    pub fn measure(self) -> Measure {
        let (Test::Needs(measure)
        | Test::Lacks(measure)
        | Test::AtLeast(measure, _)
        | Test::AtMost(measure, _)
        | Test::Weigh(measure, _)) = self;
        measure
    }

    /// Whether it can wait until a candidate is the best that is left: it is dear, and scores nothing.
    pub fn is_deferred(self) -> bool {
        use Measure::*;
        matches!(self.measure(), Walk | Way | Sight(_) | Cover(_) | ClearShot(_))
            && !matches!(self, Test::Weigh(..))
    }
}

impl Query {
    pub fn reads(&self) -> Keys {
        self.tests.iter().fold(self.around.into(), |keys, test| match test.measure() {
            Measure::Distance(spot)
            | Measure::Sight(spot)
            | Measure::Cover(spot)
            | Measure::ClearShot(spot) => keys | spot,
            _ => keys,
        })
    }
}

pub fn load(
    source: &mut Source,
    characters: &Catalogue<()>,
    items: &Catalogue<Item>,
) -> Option<Query> {
    let mut query = Query { id: source.id().to_owned(), ..source.parse()? };
    if !matches!(query.into, Spot::Point | Spot::Goal | Spot::LastSeen | Spot::Home) {
        source.fault("into", "an answer goes into Point, Goal, LastSeen or Home.".into());
    }
    if query.candidates.is_empty() {
        source.fault("candidates", "a query needs candidates.".into());
    }
    let mut found = Vec::new();
    for candidates in &mut query.candidates {
        match candidates {
            Candidates::Here => {}
            Candidates::Ring { count: 0, .. } => {
                source.fault("Ring", "a ring needs at least one point.".into())
            }
            Candidates::Walls { radius } => source.check_range("Walls", *radius, 0.0..=50.0),
            Candidates::Ring { radius, .. }
            | Candidates::HideSpots { radius }
            | Candidates::Fallen { radius } => source.check_range("radius", *radius, 0.0..=1500.0),
            Candidates::Pickups { radius, kinds } => {
                source.check_range("radius", *radius, 0.0..=1500.0);
                found.extend(kinds.iter_mut().map(|kind| source.resolve("item", kind, items)));
            }
            Candidates::Characters { radius, kinds, .. } => {
                source.check_range("radius", *radius, 0.0..=1500.0);
                found
                    .extend(kinds.iter_mut().map(|it| source.resolve("character", it, characters)));
            }
        }
    }
    for test in &query.tests {
        match test {
            Test::Weigh(_, weight) => source.check_range("Weigh", *weight, -1e6..=1e6),
            Test::AtLeast(_, bound) => source.check_range("AtLeast", *bound, 0.0..=1e6),
            Test::AtMost(_, bound) => source.check_range("AtMost", *bound, 0.0..=1e6),
            Test::Needs(_) | Test::Lacks(_) => {}
        }
    }
    // Filters that are cheap go first, so that fewer candidates are weighed.
    query.tests.sort_by_key(|test| (test.is_deferred(), matches!(test, Test::Weigh(..))));
    each(found).map(|_| query)
}
