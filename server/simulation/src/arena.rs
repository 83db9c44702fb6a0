//! What never changes during a match. Simulations can share one.

use std::sync::Arc;

use glam::{Vec2, Vec3};
use ravelin_shared::content::{Character, Content, MatchPlan};
use ravelin_shared::level::{Level, OpenDoors};
use ravelin_shared::navigation::{BakeError, Bakery, NavMesh, Place, SizeClass};

pub struct Arena {
    pub content: Arc<Content>,
    pub level: Arc<Level>,
    /// For bodies of a player's size.
    pub mesh: NavMesh,
    /// For each other size of AI in the content.
    others: Vec<(SizeClass, NavMesh)>,
    /// Those of the level's spawns that are on walkable ground.
    pub spawns: Vec<Place>,
    /// The first of those, or else the mainland by the origin, or else its middle.
    pub home: Vec3,
}

impl Arena {
    /// One that a match can be played in.
    pub fn new(content: Arc<Content>, level: Arc<Level>) -> Result<Arena, BakeError> {
        Arena::survey(content, level, &Bakery::default())?.playable()
    }

    /// It may have no walkable ground, and then it serves only for what needs none.
    pub fn survey(
        content: Arc<Content>,
        level: Arc<Level>,
        bakery: &Bakery,
    ) -> Result<Arena, BakeError> {
        let classes = SizeClass::used_by(&content);
        let meshes = NavMesh::for_classes(&content, &level, &classes, bakery)?;
        let mut others: Vec<_> = classes.into_iter().zip(meshes).collect();
        let (_, mesh) = others.remove(0);
        let spawns: Vec<_> =
            level.plan.spawns.iter().filter_map(|it| mesh.ground_at(*it)).collect();
        let found = || mesh.locate_on_mainland(Vec3::ZERO).or_else(|| mesh.heart());
        let home = spawns.first().copied().or_else(found).map_or(Vec3::ZERO, |it| mesh.feet_at(it));
        Ok(Arena { content, level, mesh, others, spawns, home })
    }

    pub fn playable(self) -> Result<Arena, BakeError> {
        self.check_room().map(|()| self)
    }

    /// Players and the horde must have room. Any other kind that fits nowhere merely cannot be spawned.
    pub fn check_room(&self) -> Result<(), BakeError> {
        let mut needed = self.level.needed_classes(&self.content).into_iter();
        let cramped = needed.find(|class| self.mesh_of(*class).is_empty());
        cramped.map_or(Ok(()), |class| Err(BakeError::no_room(&self.level, class)))
    }

    /// As far from a place as a straight walk goes towards an offset.
    pub(crate) fn beside(mesh: &NavMesh, place: Place, offset: Vec2) -> Place {
        mesh.cast_through(place, offset, OpenDoors::default()).place
    }

    /// The mesh that a kind walks on. A place on one mesh means nothing on another.
    #[inline]
    pub fn mesh_for(&self, kind: &Character) -> &NavMesh {
        self.mesh_of(SizeClass::of(kind))
    }

    #[inline]
    fn mesh_of(&self, class: SizeClass) -> &NavMesh {
        let other = self.others.iter().find(|other| other.0 == class);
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
