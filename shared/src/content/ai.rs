//! The `ai` section of a character: its senses, its own weapons, and the brain that runs it.

use serde::Deserialize;

use super::{Brain, Catalogue, Named, Source};
use crate::ids::BrainId;
use crate::time::Ticks;

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct Ai {
    pub(super) weapon: Option<String>,
    pub(super) bullet: Option<String>,
    pub(super) loot: Vec<String>,
    /// With no weapon and no bullet, it uses its hand.
    pub(super) strikes: bool,
    pub base_damage: f32,
    pub attack_timeout: Ticks,
    pub sight_range: f32,
    /// Between body surfaces, as is the next.
    pub attack_range: f32,
    /// From here a monster throws while it closes in.
    pub fire_range: Option<f32>,
    /// How long it remembers an enemy that it cannot sense.
    pub grudge: Ticks,
    pub experience: u32,
    /// Without one it is a plain monster, and the rest is of no use.
    brain: Option<Named>,
    /// From edge to edge, in degrees.
    pub sight_cone: f32,
    /// How far it hears shots and sprinting.
    pub hearing: f32,
    /// It shares guns and sightings with its comrades, and is paired with a rival.
    pub squad: bool,
    /// The furthest that its aim strays, in degrees.
    pub aim_error: f32,
    /// From first seeing an enemy to the first shot.
    pub reaction: Ticks,
    /// How many shots it fires in a row, and how long it then holds its fire.
    pub burst: (u8, Ticks),
}

impl Default for Ai {
    fn default() -> Ai {
        Ai {
            weapon: None,
            bullet: None,
            loot: Vec::new(),
            strikes: true,
            base_damage: 1.0,
            attack_timeout: Ticks::from_seconds(1.5),
            sight_range: 15.0,
            attack_range: 0.6,
            fire_range: None,
            grudge: Ticks::from_seconds(45.0),
            experience: 0,
            brain: None,
            sight_cone: 120.0,
            hearing: 25.0,
            squad: false,
            aim_error: 2.5,
            reaction: Ticks::from_seconds(0.3),
            burst: (4, Ticks::from_seconds(0.7)),
        }
    }
}

impl Ai {
    pub fn brain(&self) -> Option<BrainId> {
        self.brain.as_ref().map(|brain| BrainId(brain.place))
    }

    pub(super) fn check(&mut self, source: &mut Source, brains: &Catalogue<Brain>) -> Option<()> {
        let sight = self.sight_range;
        source.check_range("base_damage", self.base_damage, 0.0..=1e6);
        source.check_range("sight_range", sight, 0.1..=200.0);
        source.check_range("sight_cone", self.sight_cone, 1.0..=360.0);
        source.check_range("hearing", self.hearing, 0.0..=200.0);
        source.check_range("aim_error", self.aim_error, 0.0..=45.0);
        source.check_range("burst", self.burst.0.into(), 1.0..=255.0);
        let ranges = [("attack_range", Some(self.attack_range)), ("fire_range", self.fire_range)];
        for (field, range) in ranges {
            if let Some(range) =
                range.filter(|range| *range < 0.0 || (0.1..=*range).contains(&sight))
            {
                let rule = format!("must be at least 0 and below sight_range ({sight})");
                let near = if source.has(field) { field } else { "sight_range" };
                source.fault(
                    near,
                    format!("{field} ({range}) {rule}. Lower it, or raise sight_range."),
                );
            }
        }
        if self.fire_range.is_some() && self.bullet.is_none() {
            source.fault("fire_range", "fire_range needs a bullet to fire.".into());
        }
        if self.squad && self.brain.is_none() {
            source.fault("squad", "only an AI with a brain can be in a squad.".into());
        }
        self.brain.iter_mut().try_for_each(|brain| source.resolve("brain", brain, brains))
    }
}
