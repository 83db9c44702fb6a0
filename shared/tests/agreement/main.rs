//! Content and the wire format.

mod abilities;
mod bodies;
mod brains;
mod content;
mod extends;
mod faults;
mod figurine;
mod folders;
mod gltf_file;
mod models;
mod post;
mod protocol;
mod rays;
mod sounds;
