//! `matches/*.ron`: what is defended, the objectives in their order, and the director's waves.

use std::collections::BTreeMap;

use glam::Vec3;
use serde::Deserialize;

use super::{Catalogue, Character, Item, Named, Role, Source, each};
use crate::ids::CharacterId;
use crate::time::Ticks;

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields, rename = "Match")]
pub struct MatchPlan {
    /// The match is lost when this dies.
    pub keep: Post,
    /// They start at the keep, and come back there out of sight.
    pub allies: Muster,
    /// How long the dead can be revived, how long that takes, and the share of health that it gives.
    pub respawn_time: Ticks,
    pub revive_time: Ticks,
    pub revive_health: f32,
    /// Players this near to a kill share its experience.
    pub sharing_radius: f32,
    pub results_time: Ticks,
    /// An objective is as hard as the number of players to this power.
    pub scaling: f32,
    /// The match is won when the last is met.
    pub objectives: Vec<Objective>,
    pub director: Director,
}

/// One character in one place.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Post {
    pub kind: Named,
    /// For the console.
    pub name: Option<String>,
    pub at: Vec3,
    /// In degrees.
    #[serde(default)]
    pub yaw: f32,
}

/// Kinds, each with a number.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(from = "BTreeMap<String, u16>")]
pub struct Mix {
    by_name: BTreeMap<String, u16>,
    /// Each as many times as its number.
    pub kinds: Vec<CharacterId>,
}

impl From<BTreeMap<String, u16>> for Mix {
    fn from(by_name: BTreeMap<String, u16>) -> Mix {
        Mix { by_name, kinds: Vec::new() }
    }
}

impl Mix {
    const MAX_SHARE: u16 = 1000;

    pub(super) fn resolve(&mut self, source: &mut Source, characters: &Catalogue<Character>) {
        for (id, count) in &self.by_name {
            source.check_range(id, f32::from(*count), 0.0..=f32::from(Mix::MAX_SHARE));
            let Some((place, kind)) = source.find("character", id, characters) else { continue };
            if kind.ai.is_none() {
                source.fault(id, format!("{id:?} has no `ai` section, and here it needs one."));
            }
            self.kinds.extend(std::iter::repeat_n(
                CharacterId(place),
                usize::from(*count.min(&Mix::MAX_SHARE)),
            ));
        }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.by_name.values().all(|count| *count == 0)
    }
}

/// Characters that keep coming.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Muster {
    /// Each with its share.
    pub kinds: Mix,
    pub every: Ticks,
    /// How many come each time, and the most that are alive at once.
    pub count: f32,
    pub most: f32,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Objective {
    /// As the HUD writes it.
    pub title: String,
    pub at: Vec3,
    pub radius: f32,
    pub task: Task,
    /// Until the players have this key, what is to be destroyed cannot be hurt.
    pub needs: Option<Named>,
    /// These two are there from the start. A champion is as tough as the objective is hard.
    #[serde(default)]
    pub guards: Mix,
    #[serde(default)]
    pub champions: Mix,
    /// They come while players are near.
    #[serde(default)]
    pub reinforcements: Muster,
    /// Reinforcements come out of the place itself, in plain sight.
    #[serde(default)]
    pub is_portal: bool,
    /// A key that it gives up. It is met once that is taken.
    pub gives: Option<Named>,
    /// The share of the keep's health that meeting it brings back.
    #[serde(default)]
    pub relief: f32,
}

#[derive(Clone, Debug, Deserialize)]
pub enum Task {
    /// Kill this many of its guards and reinforcements.
    Rout(f32),
    /// Have a player within its radius for this long in all.
    Hold(Ticks),
    Destroy(Vec<Post>),
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Director {
    /// The longest that each phase lasts.
    pub build_up: Ticks,
    pub peak: Ticks,
    pub fade: Ticks,
    pub rest: Ticks,
    /// Stress is the damage that a player takes on average, in full healths, and halves in this time.
    pub stress_half_life: Ticks,
    /// The stress that ends the build-up, and that under which the fade ends.
    pub peak_stress: f32,
    pub calm_stress: f32,
    /// Multiplies the counts during a peak.
    pub peak_factor: f32,
    /// Down each lane, and how many more each time for each minute of the match.
    pub waves: Muster,
    pub growth: f32,
    /// Waves grow with the number of players to this power.
    pub scaling: f32,
    /// They come for the players, wherever those are.
    pub hunters: Muster,
}

struct Checker<'a, 'b> {
    source: &'a mut Source<'b>,
    characters: &'a Catalogue<Character>,
    items: &'a Catalogue<Item>,
}

impl Checker<'_, '_> {
    fn post(&mut self, post: &mut Post) -> Option<()> {
        self.source.check_range("at", post.at.length(), 0.0..=4096.0);
        self.source.resolve("character", &mut post.kind, self.characters)?;
        let kind = self.characters[&post.kind.name].as_ref()?;
        if kind.immune {
            self.source
                .fault(&kind.id, format!("{:?} is immune, so the match could never end.", kind.id));
        }
        Some(())
    }

    fn muster(&mut self, muster: &mut Muster) {
        muster.kinds.resolve(self.source, self.characters);
        if !muster.kinds.is_empty() {
            self.source.check_range("every", muster.every.seconds(), 0.1..=3600.0);
        }
        self.source.check_range("count", muster.count, 0.0..=1000.0);
        self.source.check_range("most", muster.most, 0.0..=100_000.0);
    }

    fn key(&mut self, key: &mut Named) -> Option<()> {
        self.source.resolve("item", key, self.items)?;
        if !matches!(self.items[&key.name].as_ref()?.role, Role::Key) {
            self.source.fault(&key.name, format!("{:?} is no key.", key.name));
        }
        Some(())
    }

    /// `given` are the keys of the objectives before it.
    fn objective(&mut self, objective: &mut Objective, given: &[String]) -> Option<()> {
        self.source.check_range("at", objective.at.length(), 0.0..=4096.0);
        self.source.check_range("radius", objective.radius, 1.0..=200.0);
        self.source.check_range("relief", objective.relief, 0.0..=1.0);
        objective.guards.resolve(self.source, self.characters);
        objective.champions.resolve(self.source, self.characters);
        self.muster(&mut objective.reinforcements);
        let keys =
            each(objective.needs.iter_mut().chain(&mut objective.gives).map(|key| self.key(key)));
        if let Some(key) =
            objective.needs.as_ref().filter(|key| keys.is_some() && !given.contains(&key.name))
        {
            self.source.fault(&key.name, format!("no earlier objective gives {:?}.", key.name));
        }
        let Muster { kinds, count, most, .. } = &objective.reinforcements;
        match &mut objective.task {
            Task::Rout(_) if kinds.is_empty() || *count == 0.0 || *most < 1.0 => self
                .source
                .fault("Rout", "a rout needs reinforcements, or it may run out of enemies.".into()),
            Task::Rout(count) => self.source.check_range("Rout", *count, 1.0..=1e6),
            Task::Hold(time) => self.source.check_range("Hold", time.seconds(), 0.1..=3600.0),
            Task::Destroy(posts) => drop(each(posts.iter_mut().map(|post| self.post(post)))?),
        }
        keys.map(drop)
    }
}

pub(super) fn load(
    source: &mut Source,
    characters: &Catalogue<Character>,
    items: &Catalogue<Item>,
) -> Option<MatchPlan> {
    let mut plan: MatchPlan = source.parse()?;
    source.check_range("objectives", plan.objectives.len() as f32, 1.0..=100.0);
    source.check_range("revive_health", plan.revive_health, 0.01..=1.0);
    source.check_range("sharing_radius", plan.sharing_radius, 0.0..=1000.0);
    let director = &mut plan.director;
    for (field, time) in [
        ("respawn_time", plan.respawn_time),
        ("revive_time", plan.revive_time),
        ("results_time", plan.results_time),
        ("stress_half_life", director.stress_half_life),
    ] {
        source.check_range(field, time.seconds(), 0.1..=240.0);
    }
    for (field, value) in [
        ("scaling", plan.scaling),
        ("scaling", director.scaling),
        ("peak_stress", director.peak_stress),
        ("calm_stress", director.calm_stress),
        ("peak_factor", director.peak_factor),
        ("growth", director.growth),
    ] {
        source.check_range(field, value, 0.0..=if field == "scaling" { 1.5 } else { 100.0 });
    }
    let mut checker = Checker { source, characters, items };
    [&mut plan.allies, &mut director.waves, &mut director.hunters]
        .into_iter()
        .for_each(|it| checker.muster(it));
    let (mut outcomes, mut given) = (vec![checker.post(&mut plan.keep)], Vec::new());
    for objective in &mut plan.objectives {
        outcomes.push(checker.objective(objective, &given));
        given.extend(objective.gives.iter().map(|key| key.name.clone()));
    }
    each(outcomes).map(|_| plan)
}
