mod crowds;
mod doors;
mod hunt;
mod paths;
mod sizes;
mod trips;
