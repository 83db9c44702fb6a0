//! A real server and real clients together.

mod joining;
mod prediction;
mod replication;
mod roster;
mod siege;
mod table;
