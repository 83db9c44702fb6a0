//! Which item each action selects.

use bevy::prelude::*;
use ravelin_shared::content::{Content, Role};
use ravelin_shared::ids::ItemId;
use ravelin_shared::kit::Kit;

use super::Actions;
use crate::settings::Action;

/// The one that a gamepad would start or stop, having no number keys.
#[derive(Resource, Default)]
pub struct ChosenPowerUp(pub Option<ItemId>);

impl ChosenPowerUp {
    /// What this frame's actions take in hand, start or stop.
    pub(super) fn select(
        &mut self,
        actions: &Actions,
        kit: &Kit,
        content: &Content,
    ) -> Option<ItemId> {
        let all = numbered(content);
        let carried = all.iter().filter(|id| kit.amount(**id, content).is_some());
        let (powers, weapons): (Vec<ItemId>, _) =
            carried.partition(|id| matches!(content[**id].role, Role::PowerUp(_)));
        let steps = |action| actions.presses(action) as isize;
        self.0 = step(&powers, self.0, steps(Action::ChoosePowerUp));

        let number =
            (1..=u8::MAX).zip(&all).find(|(nth, _)| actions.was_pressed(Action::Item(*nth)));
        let turns = steps(Action::NextWeapon) - steps(Action::PreviousWeapon);
        let other_gun = kit.guns().last().filter(|_| actions.was_pressed(Action::OtherGun));
        (number.map(|(_, id)| *id))
            .or(other_gun.map(|gun| gun.item))
            .or(step(&weapons, kit.selected(), turns).filter(|_| turns != 0))
            .or(self.0.filter(|_| actions.was_pressed(Action::UsePowerUp)))
    }
}

/// Round the ring from an item, or from the first if that is not in it.
fn step(ring: &[ItemId], from: Option<ItemId>, steps: isize) -> Option<ItemId> {
    let place = ring.iter().position(|id| Some(*id) == from).unwrap_or_default() as isize;
    Some(ring[(place + steps).checked_rem_euclid(ring.len() as isize)? as usize])
}

/// From key 1 on: melee weapons, guns, then power-ups, with the starting kit first among each.
pub fn numbered(content: &Content) -> Vec<ItemId> {
    let start = content[content.player].kit.unwrap_or_default();
    let rank = |id: ItemId| match content[id].role {
        Role::Melee(_) => Some(0),
        Role::Gun(_) => Some(1),
        Role::PowerUp(_) => Some(2),
        Role::Vital(_) | Role::Key | Role::Ammo { .. } => None,
    };
    let mut items: Vec<ItemId> = content.item_ids().filter(|id| rank(*id).is_some()).collect();
    items.sort_by_key(|id| (rank(*id), start.amount(*id, content).is_none()));
    items
}
