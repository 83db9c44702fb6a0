//! The one way in which guns, doors and vehicles are offered and used.
//!
//! Each of those offers itself to the characters within reach. A character keeps the nearest offer,
//! and if it interacts, whatever made that offer carries it out.

use bevy_ecs::prelude::*;
use ravelin_shared::protocol::snapshot::Offer;

use crate::motion::Walker;
use crate::schedule::Step;

/// From a body's surface, in metres.
pub const REACH: f32 = 1.8;

pub fn plugin(_: &mut World, schedule: &mut Schedule) {
    schedule.add_systems(withdraw_offers.in_set(Step::Prepare));
}

#[derive(Component, Default)]
pub struct User {
    /// It is offered things this tick. An AI is only when it thinks.
    pub is_alert: bool,
    /// It has asked to, this tick.
    pub interacts: bool,
    /// With the entity that made it, if one did, and its distance.
    nearest: Option<(Offer, Option<Entity>, f32)>,
}

impl User {
    pub fn consider(&mut self, offer: Offer, from: Option<Entity>, gap: f32) {
        if gap <= REACH && self.nearest.is_none_or(|(.., least)| gap < least) {
            self.nearest = Some((offer, from, gap));
        }
    }

    pub fn offer(&self) -> Option<Offer> {
        self.nearest.map(|(offer, ..)| offer)
    }

    /// The offer that it takes up this tick.
    pub fn accepted(&self) -> Option<(Offer, Option<Entity>)> {
        self.nearest.filter(|_| self.interacts).map(|(offer, from, _)| (offer, from))
    }
}

fn withdraw_offers(mut users: Query<(&mut User, Has<Walker>)>) {
    users
        .iter_mut()
        .for_each(|(mut user, is_ai)| *user = User { is_alert: !is_ai, ..User::default() });
}
