//! Every figure. Each has one thing that tells it by its outline alone.
//!
//! The horde is spiked and ragged, in red, violet, bone and black, and its eyes glow. The
//! defenders are upright and rounded, and each wears the same blue.

mod beasts;
mod folk;
mod soldier;
mod troops;
mod undead;

use super::manner::Manner;
use crate::mesh::Mesh;

pub type Figure = (Mesh, Manner);
type Build = fn() -> Figure;

pub const ALL: [(&str, Build); 18] = [
    ("models/bloater.glb", beasts::bloater),
    ("models/brute.glb", beasts::brute),
    ("models/dummy.glb", folk::dummy),
    ("models/engineer.glb", folk::engineer),
    ("models/fiend.glb", beasts::fiend),
    ("models/grunt.glb", troops::grunt),
    ("models/humanoid.glb", || (soldier::mesh(), Manner::UPRIGHT)),
    ("models/marauder.glb", troops::marauder),
    ("models/raider.glb", troops::raider),
    ("models/ranger.glb", folk::ranger),
    ("models/reaver.glb", undead::reaver),
    ("models/sentry.glb", troops::sentry),
    ("models/shaman.glb", undead::shaman),
    ("models/slinger.glb", undead::slinger),
    ("models/stalker.glb", beasts::stalker),
    ("models/swordsman.glb", undead::swordsman),
    ("models/villager.glb", folk::villager),
    ("models/warlord.glb", troops::warlord),
];
