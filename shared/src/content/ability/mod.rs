//! `abilities/*.ron` and `behaviours/*.ron`. An ability decides whether to fire and on whom, an
//! effect does something once, and a behaviour lasts on its target.

mod loading;

use glam::Vec3;
pub(super) use loading::{Names, load_all};
use serde::Deserialize;

use super::Named;
use super::tags::{TagList, TagQuery};
use crate::day::WorldEvent;
use crate::time::Ticks;

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Ability {
    /// What other files and the console call it.
    pub name: String,
    /// As the HUD writes it.
    pub title: String,
    /// Of the flash that shows its area when it fires.
    #[serde(default = "white")]
    pub colour: Vec3,
    pub area: Option<Area>,
    /// How long the area stays.
    #[serde(default)]
    pub duration: Ticks,
    pub validators: Vec<Validator>,
    #[serde(default)]
    pub cooldown_delay: Ticks,
    #[serde(default)]
    pub cooldown: Ticks,
    /// It starts by itself when this happens to a character that has it.
    pub on: Option<Trigger>,
}

fn white() -> Vec3 {
    Vec3::ONE
}

/// It follows the caster's middle, and turns with it.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub enum Area {
    Sphere {
        radius: f32,
    },
    /// From the caster, straight ahead.
    Capsule {
        radius: f32,
        length: f32,
    },
    /// Width, height and depth, with its centre so far ahead.
    Box {
        size: Vec3,
        #[serde(default)]
        ahead: f32,
    },
}

impl Area {
    /// How far it gets from the caster's middle.
    pub fn reach(self) -> f32 {
        match self {
            Area::Sphere { radius } => radius,
            Area::Capsule { radius, length } => radius + length,
            Area::Box { size, ahead } => size.length() / 2.0 + ahead.abs(),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
pub enum Trigger {
    Hurt,
    Death,
    Kill,
    World(WorldEvent),
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Validator {
    /// An empty one fires at once, on whoever is there.
    #[serde(default)]
    pub query: TagQuery,
    /// How many actors must match.
    #[serde(default = "one")]
    pub count: u32,
    #[serde(default)]
    pub on_targets: Vec<Effect>,
    #[serde(default)]
    pub on_caster: Vec<Effect>,
}

fn one() -> u32 {
    1
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub enum Effect {
    Damage(f32),
    Heal(f32),
    /// Away from the caster, by about this many metres.
    Push(f32),
    /// For the rest of its life.
    Tag(TagList),
    Untag(TagList),
    /// So many characters, round the target.
    Spawn(Named, u8),
    /// A bullet from the caster: at the target, or straight ahead if that is the caster.
    Launch(Named),
    Start(Named),
    /// The target starts an ability.
    Use(Named),
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct Behaviour {
    #[serde(skip)]
    pub id: String,
    /// As the HUD writes it.
    pub title: String,
    pub lasts: Ticks,
    /// Between its effects.
    pub every: Ticks,
    pub effects: Vec<Effect>,
    /// Multiplies the target's speed.
    pub speed: f32,
    /// It absorbs this much damage, and then ends.
    pub shield: f32,
    /// The target has these while it lasts.
    pub tags: TagList,
}

impl Default for Behaviour {
    fn default() -> Behaviour {
        let (id, title, effects, tags) = Default::default();
        let (lasts, every) = (Ticks::from_seconds(5.0), Ticks::from_seconds(1.0));
        Behaviour { id, title, lasts, every, effects, speed: 1.0, shield: 0.0, tags }
    }
}

impl Behaviour {
    pub fn is_harmful(&self) -> bool {
        self.speed < 1.0 || self.effects.iter().any(|it| matches!(it, Effect::Damage(_)))
    }
}

impl Ability {
    /// How long clients are shown that one has fired.
    pub const FLASH: Ticks = Ticks(30);

    pub fn downtime(&self) -> Ticks {
        Ticks(self.cooldown_delay.0 + self.cooldown.0)
    }

    /// It fires whatever is there.
    pub fn is_sure(&self) -> bool {
        self.validators.iter().any(|validator| validator.query.is_empty())
    }

    fn effects(&self) -> impl Iterator<Item = &Effect> {
        self.validators.iter().flat_map(|it| it.on_targets.iter().chain(&it.on_caster))
    }
}
