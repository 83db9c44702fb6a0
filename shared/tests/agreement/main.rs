//! Content and the wire format.

mod content;
mod protocol;
