//! The rules of the game, each tested by its behaviour on virtual time.

mod abilities;
mod brains;
mod bullets;
mod game;
mod guns;
mod horde;
mod inventory;
mod kit;
mod lanes;
mod levels;
mod melee;
mod minds;
mod monsters;
mod movement;
mod pickups;
mod rifle;
mod sentries;
mod siege;
mod squads;
mod succession;
mod travel;
mod world;
mod wounds;
