//! What never changes during a match. Simulations can share one.

use std::sync::Arc;

use ravelin_shared::content::{Character, Content};
use ravelin_shared::level::Level;
use ravelin_shared::navigation::{BakeError, NavMesh};

pub struct Arena {
    pub content: Arc<Content>,
    pub level: Arc<Level>,
    /// For bodies of a player's size.
    pub mesh: NavMesh,
}

impl Arena {
    pub fn new(content: Arc<Content>, level: Arc<Level>) -> Result<Arena, BakeError> {
        Ok(Arena { mesh: NavMesh::for_level(&content, &level)?, content, level })
    }

    /// The mesh that a kind walks on. A place on one mesh means nothing on another.
    pub fn mesh_for(&self, _: &Character) -> &NavMesh {
        &self.mesh
    }

    /// How many things the walkable ground holds at so many to a hectare.
    pub fn count_at(&self, per_hectare: f32) -> u32 {
        (per_hectare * self.mesh.area() / 10_000.0).round() as u32
    }
}
