//! Content and the wire format.

mod brains;
mod content;
mod protocol;
