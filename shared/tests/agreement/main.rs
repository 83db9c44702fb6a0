//! Content and the wire format.

mod abilities;
mod brains;
mod content;
mod post;
mod protocol;
mod rays;
mod sounds;
