//! Selecting, firing, reloading and swinging: what one command does to a kit.

use std::f32::consts::TAU;

use glam::Vec3;

use super::Kit;
use crate::angle::{self, Pitch, Yaw};
use crate::command::{Buttons, Command};
use crate::content::{Content, Gun, Melee, Role};
use crate::ids::ItemId;
use crate::time::Ticks;

/// How long a weapon takes to bring out.
const DRAW: Ticks = Ticks::from_seconds(0.25);

/// What a command set off.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Deed {
    Fire(Volley),
    Swing(ItemId),
    /// It selected something that is not carried, or is used up.
    Refused(ItemId),
    /// These two are for the server to carry out.
    Interact,
    PutDown,
}

/// One pull of a trigger.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Volley {
    pub gun: ItemId,
    pub seed: u8,
}

impl Volley {
    /// The way of each pellet.
    pub fn directions(
        self,
        gun: &Gun,
        yaw: Yaw,
        pitch: Pitch,
    ) -> impl Iterator<Item = Vec3> + use<> {
        let (aim, mut random) =
            (angle::direction(yaw, pitch), fastrand::Rng::with_seed(self.seed.into()));
        let spread = gun.spread;
        (0..gun.pellets).map(move |_| stray(aim, spread, &mut random))
    }
}

/// A unit direction at most so many degrees off another.
pub fn stray(aim: Vec3, degrees: f32, random: &mut fastrand::Rng) -> Vec3 {
    let ((across, up), widest) = (aim.any_orthonormal_pair(), libm::tanf(degrees.to_radians()));
    let (sin, cos) = libm::sincosf(random.f32() * TAU);
    (aim + (across * cos + up * sin) * widest * random.f32().sqrt()).normalize()
}

impl Kit {
    /// Runs one command.
    pub fn step(&mut self, command: &Command, content: &Content) -> Option<Deed> {
        self.wait = self.wait.saturating_sub(1);
        self.drain_power_ups();
        self.recover_swings(content);
        let is_handling = command.buttons.has(Buttons::INTERACT | Buttons::PUT_DOWN);
        let was_handling = std::mem::replace(&mut self.was_handling, is_handling);
        let wanted = command.select.filter(|id| usize::from(id.0) < content.items.len());
        if let Some(lacking) = wanted.filter(|id| !self.select(*id, content)) {
            return Some(Deed::Refused(lacking));
        }
        if is_handling && !was_handling {
            return Some(if command.buttons.has(Buttons::INTERACT) {
                Deed::Interact
            } else {
                Deed::PutDown
            });
        }
        let id = self.selected()?;
        match &content[id].role {
            Role::Gun(gun) => self.work_gun(command, gun, content),
            Role::Melee(melee) => self.swing(command, id, melee, content),
            _ => None,
        }
    }

    /// Takes a weapon in hand, or starts or stops a power-up. False if there is none to be had.
    pub fn select(&mut self, id: ItemId, content: &Content) -> bool {
        let Some(amount) = self.amount(id, content) else {
            return matches!(content[id].role, Role::Vital(_));
        };
        match (&content[id].role, content[id].slot) {
            (Role::PowerUp(_), _) if amount == 0.0 => return false,
            (Role::PowerUp(_), Some(slot)) => self.running ^= 1 << slot,
            (Role::Melee(_), _) if self.melee_in_hand != Some(id) => self.wield(Some(id)),
            // Of two guns of one kind, this brings out the other.
            (Role::Gun(_), _) if self.guns[1].is_some_and(|gun| gun.item == id) => {
                self.guns.swap(0, 1);
                self.wield(None);
            }
            (Role::Gun(_), _) if self.melee_in_hand.is_some() => self.wield(None),
            _ => {}
        }
        true
    }

    /// Brings out a melee weapon, or else the first gun. The last attack's wait still runs.
    pub(super) fn wield(&mut self, melee: Option<ItemId>) {
        (self.melee_in_hand, self.reload, self.wait) = (melee, 0, self.wait.max(DRAW.0 as u16));
    }

    pub(super) fn wield_any_melee(&mut self, content: &Content) {
        let mut carried = content.item_ids().filter(|id| self.amount(*id, content).is_some());
        if let Some(melee) = carried.find(|id| matches!(content[*id].role, Role::Melee(_))) {
            self.wield(Some(melee));
        }
    }

    fn work_gun(&mut self, command: &Command, gun: &Gun, content: &Content) -> Option<Deed> {
        let stowed_is_loaded = self.guns[1].is_some_and(|gun| !gun.is_used_up());
        let firearm = self.guns[0].as_mut()?;
        let wants_reload = firearm.rounds == 0
            || (command.buttons.has(Buttons::RELOAD) && firearm.rounds < gun.magazine);
        if self.reload > 0 {
            self.reload -= 1;
            if self.reload == 0 {
                (firearm.rounds, firearm.magazines) =
                    (gun.magazine, firearm.magazines.saturating_sub(1));
            }
        } else if wants_reload && firearm.magazines > 0 {
            self.reload = gun.reload.0 as u16;
        } else if firearm.is_used_up() && stowed_is_loaded {
            self.guns.swap(0, 1);
            self.wield(None);
        } else if command.buttons.has(Buttons::FIRE) && self.wait == 0 {
            if firearm.is_used_up() {
                self.wield_any_melee(content);
                return None;
            }
            firearm.rounds -= 1;
            (self.wait, self.shots) = (gun.interval.0 as u16, self.shots.wrapping_add(1));
            return Some(Deed::Fire(Volley { gun: firearm.item, seed: self.shots }));
        }
        None
    }

    fn swing(
        &mut self,
        command: &Command,
        id: ItemId,
        melee: &Melee,
        content: &Content,
    ) -> Option<Deed> {
        let stock = &mut self.amounts[content[id].slot?];
        if !command.buttons.has(Buttons::FIRE) || self.wait > 0 || *stock == 0 {
            return None;
        }
        *stock -= 1;
        (self.wait, self.rest) = (melee.interval.0 as u16, 0);
        Some(Deed::Swing(id))
    }

    fn recover_swings(&mut self, content: &Content) {
        let mut tired = content.items.iter().filter_map(|item| match (&item.role, item.slot) {
            (Role::Melee(melee), Some(slot))
                if self.held >> slot & 1 == 1 && self.amounts[slot] < melee.stock =>
            {
                Some((slot, melee.recovery))
            }
            _ => None,
        });
        let Some((slot, recovery)) = tired.next() else { return };
        self.rest = self.rest.saturating_add(1);
        if Ticks(self.rest.into()) >= recovery {
            (self.amounts[slot], self.rest) = (self.amounts[slot] + 1, 0);
        }
    }

    fn drain_power_ups(&mut self) {
        for (slot, amount) in self.amounts.iter_mut().enumerate() {
            if self.running >> slot & 1 == 1 {
                *amount = amount.saturating_sub(1);
                self.running &= !(u16::from(*amount == 0) << slot);
            }
        }
    }
}
