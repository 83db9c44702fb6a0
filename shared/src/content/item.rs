//! `items/*.ron`: everything that can be picked up.

use serde::Deserialize;

use super::{Bullet, Catalogue, Hold, Source, Weapon};
use crate::ids::BulletId;
use crate::kit::{Gear, Kit};
use crate::time::Ticks;

/// A kit counts its timers in 16 bits.
const MAX_SECONDS: f32 = 1000.0;

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Item {
    #[serde(skip)]
    pub id: String,
    /// As the HUD writes it.
    pub name: String,
    pub model: String,
    /// Where it shows on whoever holds or wears it.
    pub socket: Option<String>,
    /// How long a pickup of it takes to return. With zero it never does.
    #[serde(default)]
    pub respawn: Ticks,
    pub role: Role,
    /// In the first person.
    #[serde(default)]
    pub hold: Hold,
    /// Its place among a kit's amounts, if it is a melee weapon, a key or a power-up.
    #[serde(skip)]
    pub slot: Option<usize>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub enum Role {
    Melee(Melee),
    Gun(Gun),
    /// Sets it to the most that the character can have.
    Vital(Vital),
    Key,
    PowerUp(PowerUp),
    /// Adds this many to each gun that is carried.
    Ammo {
        magazines: u8,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
pub enum Vital {
    Health,
    Armor,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Melee {
    pub weapon: String,
    /// On top of the weapon's own.
    pub damage: f32,
    /// Between swings.
    pub interval: Ticks,
    /// How many swings it has, and the rest that brings one back.
    pub stock: u16,
    pub recovery: Ticks,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct Gun {
    /// Of each pellet.
    pub damage: f32,
    pub pellets: u8,
    pub range: f32,
    /// The furthest that a pellet strays from the aim, in degrees.
    pub spread: f32,
    /// Between shots.
    pub interval: Ticks,
    /// Rounds in a magazine, and the spare magazines of a full gun.
    pub magazine: u16,
    pub magazines: u8,
    pub reload: Ticks,
    bullet: Option<String>,
    /// What it launches, if it is no hitscan gun.
    #[serde(skip)]
    pub launches: Option<BulletId>,
}

impl Default for Gun {
    fn default() -> Gun {
        let (interval, reload) = (Ticks::from_seconds(0.5), Ticks::from_seconds(1.5));
        let (bullet, launches) = (None, None);
        Gun {
            damage: 1.0,
            pellets: 1,
            range: 100.0,
            spread: 0.0,
            interval,
            magazine: 10,
            magazines: 3,
            reload,
            bullet,
            launches,
        }
    }
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct PowerUp {
    pub lasts: Ticks,
    /// Multiplies the wearer's speed.
    pub speed: f32,
    pub flies: bool,
    pub lights: bool,
}

impl Default for PowerUp {
    fn default() -> PowerUp {
        PowerUp { lasts: Ticks::from_seconds(30.0), speed: 1.0, flies: false, lights: false }
    }
}

impl Gun {
    /// How far it is worth firing, in metres.
    pub fn reach(&self) -> f32 {
        /// A pellet is of use while it stays this close to the aim, and a grenade up to here.
        const PATTERN: f32 = 0.9;
        const LOB: f32 = 14.0;
        self.launches.map_or(self.range.min(PATTERN / self.spread.to_radians()), |_| LOB)
    }
}

impl Item {
    pub fn gun(&self) -> Option<&Gun> {
        if let Role::Gun(gun) = &self.role { Some(gun) } else { None }
    }

    /// Whether it is held in the hand.
    pub fn is_wielded(&self) -> bool {
        matches!(self.role, Role::Gun(_) | Role::Melee(_))
    }

    /// Whether it shows on whoever has it.
    pub fn is_worn(&self) -> bool {
        !self.is_wielded() && self.slot.is_some() && self.socket.is_some()
    }
}

/// How many of each sort the items so far have been.
#[derive(Default)]
pub(super) struct Census {
    slots: usize,
    wielded: usize,
    worn: usize,
}

pub(super) fn load(
    source: &mut Source,
    (weapons, bullets): (&Catalogue<Weapon>, &Catalogue<Bullet>),
    census: &mut Census,
) -> Option<Item> {
    let mut item = Item { id: source.id().to_owned(), ..source.parse()? };
    source.model(&item.model);
    item.hold.check(source);
    let mut is_sound = true;
    let mut check_time =
        |field, time: Ticks| source.check_range(field, time.seconds(), 0.01..=MAX_SECONDS);
    match &mut item.role {
        Role::Melee(melee) => {
            check_time("interval", melee.interval);
            check_time("recovery", melee.recovery);
            source.check_range("damage", melee.damage, 0.0..=1e6);
            is_sound = source.find("weapon", &melee.weapon, weapons).is_some();
            source.check_range("stock", melee.stock.into(), 1.0..=10_000.0);
        }
        Role::Gun(gun) => {
            check_time("interval", gun.interval);
            check_time("reload", gun.reload);
            source.check_range("damage", gun.damage, 0.0..=1e6);
            source.check_range("pellets", gun.pellets.into(), 1.0..=32.0);
            source.check_range("range", gun.range, 0.1..=1000.0);
            source.check_range("spread", gun.spread, 0.0..=45.0);
            source.check_range("magazine", gun.magazine.into(), 1.0..=10_000.0);
            if let Some(id) = &gun.bullet {
                gun.launches = source.find("bullet", id, bullets).map(|it| BulletId(it.0));
            }
        }
        Role::PowerUp(power) => {
            check_time("lasts", power.lasts);
            source.check_range("speed", power.speed, 0.1..=4.0);
        }
        Role::Vital(_) | Role::Key | Role::Ammo { .. } => {}
    }
    if item.is_wielded() && item.socket.is_none() {
        source.fault("role", "a gun or a melee weapon needs a socket to be held on.".into());
    }

    let has_slot = matches!(item.role, Role::Melee(_) | Role::Key | Role::PowerUp(_));
    item.slot = has_slot.then_some(census.slots);
    let sorts = [
        (has_slot, &mut census.slots, Kit::SLOTS, "melee weapons, keys and power-ups"),
        (item.is_wielded(), &mut census.wielded, Gear::MAX_WIELDED, "guns and melee weapons"),
        (item.is_worn(), &mut census.worn, Gear::MAX_WORN, "keys and power-ups with a socket"),
    ];
    for (_, count, most, sort) in sorts.into_iter().filter(|sort| sort.0) {
        *count += 1;
        if *count > most {
            source.fault(
                "role",
                format!("there can be at most {most} {sort}, and this is one more."),
            );
        }
    }
    is_sound.then_some(item)
}
