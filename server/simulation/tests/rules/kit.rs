//! Items in a [`Game`], by their ids in the content.

use ravelin_shared::kit::{Firearm, Gear};
use ravelin_simulation::Placement;

use crate::game::*;

impl Game {
    pub fn item(&self, id: &str) -> ItemId {
        self.simulation.arena().content.item_named(id).unwrap()
    }

    pub fn give(&mut self, player: ActorId, item: &str) {
        self.simulation.give(player, self.item(item));
    }

    /// By a command, which takes a tick.
    pub fn select(&mut self, player: ActorId, item: &str) {
        self.press(player, Command { select: Some(self.item(item)), ..Command::default() });
    }

    pub fn lay(&mut self, item: &str, feet: Vec3) -> ActorId {
        self.simulation
            .spawn_pickup(self.item(item), Placement { feet, ..Placement::default() })
            .unwrap()
    }

    pub fn drop(&mut self, gun: &str, feet: Vec3) -> ActorId {
        let firearm =
            Firearm::full(self.item(gun), &self.simulation.arena().content[self.item(gun)]);
        self.simulation
            .drop_gun(firearm.unwrap(), Placement { feet, ..Placement::default() })
            .unwrap()
    }

    pub fn is_active(&mut self, item: ActorId) -> bool {
        self.simulation.item_reports().iter().any(|report| report.id == item && report.is_active)
    }

    pub fn amount(&self, player: ActorId, item: &str) -> f32 {
        self.report(player).kit.amount(self.item(item), &self.simulation.arena().content).unwrap()
    }

    pub fn carried(&self, player: ActorId) -> Vec<String> {
        let (content, kit) = (&self.simulation.arena().content, self.report(player).kit);
        content
            .item_ids()
            .filter(|id| kit.amount(*id, content).is_some())
            .map(|id| content[id].id.clone())
            .collect()
    }

    pub fn selected(&self, player: ActorId) -> String {
        self.simulation.arena().content[self.report(player).kit.selected().unwrap()].id.clone()
    }

    /// What others see on its sockets.
    pub fn shown(&self, player: ActorId) -> Vec<String> {
        let content = &self.simulation.arena().content;
        let gear = Gear::of(&self.report(player).kit, content);
        gear.on_sockets(content)
            .map(|(id, socket)| format!("{} on {socket}", content[id].id))
            .collect()
    }
}
