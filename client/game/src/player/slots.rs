//! Which number key selects which item.

use ravelin_shared::content::{Content, Role};
use ravelin_shared::ids::ItemId;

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
