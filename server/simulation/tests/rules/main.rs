//! The rules of the game, each tested by its behaviour on virtual time.

mod bullets;
mod game;
mod horde;
mod melee;
mod monsters;
mod movement;
mod rifle;
mod wounds;
