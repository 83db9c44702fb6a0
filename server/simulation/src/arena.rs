//! What never changes during a match. Simulations can share one.

use std::sync::Arc;

use ravelin_shared::content::{Character, Content, MatchPlan};
use ravelin_shared::level::{Floors, Level};
use ravelin_shared::navigation::{BakeError, NavMesh, SizeClass};

pub struct Arena {
    pub content: Arc<Content>,
    pub level: Arc<Level>,
    /// For bodies of a player's size.
    pub mesh: NavMesh,
    /// For each other size of AI in the content.
    others: Vec<(SizeClass, NavMesh)>,
}

impl Arena {
    pub fn new(content: Arc<Content>, level: Arc<Level>) -> Result<Arena, BakeError> {
        let floors = Arc::new(Floors::new(&level.geometry));
        let mesh_of = |class| {
            let mesh = NavMesh::for_level(&content, &level, class, floors.clone())?;
            // Any other kind that fits nowhere merely cannot be spawned.
            let is_needed = class == SizeClass::STANDARD
                || level
                    .plan
                    .horde
                    .kinds
                    .iter()
                    .any(|kind| SizeClass::of(&content[*kind]) == class);
            if is_needed && mesh.is_empty() {
                return Err(BakeError::no_room(&level, class));
            }
            Ok((class, mesh))
        };
        let classes = SizeClass::used_by(&content).into_iter();
        let mut others = classes.map(mesh_of).collect::<Result<Vec<_>, _>>()?;
        let (_, mesh) = others.remove(0);
        Ok(Arena { content, level, mesh, others })
    }

    /// The mesh that a kind walks on. A place on one mesh means nothing on another.
    #[inline]
    pub fn mesh_for(&self, kind: &Character) -> &NavMesh {
        let other = self.others.iter().find(|(class, _)| *class == SizeClass::of(kind));
        other.map_or(&self.mesh, |(_, mesh)| mesh)
    }

    pub fn match_plan(&self) -> Option<&MatchPlan> {
        self.content.match_of(&self.level.plan)
    }

    /// How many things the walkable ground holds at so many to a hectare.
    pub fn count_at(&self, per_hectare: f32) -> u32 {
        (per_hectare * self.mesh.area() / 10_000.0).round() as u32
    }
}
