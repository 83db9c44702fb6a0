//! A real server and real clients together.

mod joining;
mod prediction;
mod replication;
mod siege;
mod table;
