//! The rules of the game, each tested by its behaviour on virtual time.

mod bullets;
mod game;
mod guns;
mod horde;
mod inventory;
mod kit;
mod melee;
mod monsters;
mod movement;
mod pickups;
mod rifle;
mod travel;
mod world;
mod wounds;
