//! A real server and real clients together.

mod cheats;
mod faults;
mod forwarder;
mod joining;
mod outages;
mod prediction;
mod replay;
mod replication;
mod roster;
mod siege;
mod table;
mod uptime;
mod witness;
