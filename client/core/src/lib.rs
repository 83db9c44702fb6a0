//! A Ravelin client with no window: it joins, sends commands, predicts and interpolates.
//!
//! A [`Joiner`] gets a [`Seat`] over TLS, and a [`Session`] plays from it. A session reads no clock
//! and starts no thread, so many fit in one process.

mod clock;
pub mod join;
mod prediction;
mod pulse;
mod reel;
mod scene;
mod session;

pub use join::{Joiner, Seat};
pub use prediction::{CORRECTION_DISTANCE, Player};
pub use pulse::Pulse;
pub use scene::{NearNews, Sighting};
pub use session::{Counts, Input, Lost, Session};
