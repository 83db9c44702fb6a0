//! A number that stands for the state of the world, so that a replay can be held to its recording.

use std::fmt;

use glam::Vec3;
use ravelin_shared::ids::ActorId;
use ravelin_shared::protocol::encode;

use crate::actors::{Body, Figure, Orders};
use crate::combat::{Flight, Vitals};
use crate::fixtures::Fixed;
use crate::items::Lying;
use crate::players::Hero;
use crate::{Dice, Simulation};

/// It is quick, and finds accidents. It is no proof against a forger.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Digest(pub u64);

impl fmt::Display for Digest {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{:016x}", self.0)
    }
}

impl Digest {
    fn add(&mut self, word: u64) {
        self.0 = (self.0 ^ word).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(29);
    }

    fn add_pair(&mut self, high: u32, low: u32) {
        self.add(u64::from(high) << 32 | u64::from(low));
    }

    fn add_bytes(&mut self, bytes: &[u8]) {
        bytes.iter().for_each(|byte| self.add((*byte).into()));
    }

    fn add_actor(&mut self, id: ActorId, position: Vec3, velocity: Vec3) {
        self.add_pair(id.index() as u32, id.generation());
        (0..3).for_each(|axis| self.add_pair(position[axis].to_bits(), velocity[axis].to_bits()));
    }
}

impl Simulation {
    /// Of the tick, the dice, the match, the doors, and each actor's place, speed, health and kit.
    /// What an AI has in mind shows once it acts on that.
    pub fn digest(&mut self) -> Digest {
        let mut digest = Digest(self.world.resource::<Dice>().0.get_seed());
        digest.add_bytes(&encode(&(self.now(), self.standing(), self.solids().open)));
        let world = &mut self.world;
        let mut characters = world.query::<(&Figure, &Body, &Orders, &Vitals, Option<&Hero>)>();
        characters.iter(world).for_each(|(figure, Body(motion), orders, vitals, hero)| {
            digest.add_actor(figure.id, motion.position, motion.velocity);
            digest.add_pair(figure.kind.0.into(), orders.0.yaw.0.into());
            digest.add_pair(vitals.health.to_bits(), vitals.armor.to_bits());
            hero.inspect(|hero| digest.add_bytes(&encode(&(hero.kit, hero.score))));
        });
        for it in world.query::<&Flight>().iter(world) {
            digest.add_actor(it.id, it.position, it.velocity);
        }
        for it in world.query::<&Fixed>().iter(world) {
            digest.add_actor(it.id, it.position, it.velocity);
        }
        for it in world.query::<&Lying>().iter(world) {
            digest.add_actor(it.id, it.position, Vec3::ZERO);
            digest.add_pair(it.item.0.into(), it.taken.is_some().into());
        }
        digest
    }
}
