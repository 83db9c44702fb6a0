//! Whether an AI can get somewhere, and by how long a walk.

use glam::{Vec3, Vec3Swizzles};
use ravelin_shared::content::Character;
use ravelin_shared::kit::Kit;
use ravelin_shared::level::OpenDoors;
use ravelin_shared::navigation::{Place, Search};

use crate::Stage;

/// In a search's own measure of work.
const SEARCH_BUDGET: usize = 600;
/// Something this far off the mesh, in metres, can still be touched from it.
const OFF_MESH: f32 = 1.0;
const OFF_MESH_HEIGHT: f32 = 2.0;

/// The doors that are open, or that it can open. That takes hands, and so a kit.
pub fn passable_doors(kit: Option<&Kit>, stage: &Stage) -> OpenDoors {
    let mut doors = stage.open_doors;
    for (id, door) in stage.level.doors().filter(|(id, _)| !stage.open_doors.has(*id)) {
        let has_key =
            |kit: &Kit| door.kind.needs.is_none_or(|key| kit.amount(key, &stage.content).is_some());
        if kit.is_some_and(has_key) {
            doors.toggle(id);
        }
    }
    doors
}

pub struct Walk<'a> {
    pub kind: &'a Character,
    pub kit: Option<&'a Kit>,
    pub from: Place,
}

impl Walk<'_> {
    pub fn has_way_to(&self, goal: Vec3, stage: &Stage) -> bool {
        let mesh = stage.mesh_for(self.kind);
        mesh.locate(goal)
            .is_some_and(|to| mesh.reaches(self.from, to, passable_doors(self.kit, stage)))
    }

    /// `None` if a short search finds no way. It adds the faces that it looked at to `work`.
    pub fn length_to(
        &self,
        goal: Vec3,
        search: &mut Search,
        stage: &Stage,
        work: &mut usize,
    ) -> Option<f32> {
        let (mesh, from) = (stage.mesh_for(self.kind), self.from);
        let solids = stage.level.solids(passable_doors(self.kit, stage));
        let is_beside = |place: &Place| {
            place.point.distance(goal.xz()) < OFF_MESH
                && (mesh.feet_at(*place).y - goal.y).abs() < OFF_MESH_HEIGHT
        };
        *work += 4;
        if is_beside(&mesh.cast_through(from, goal.xz() - from.point, solids.open).place) {
            return Some(from.point.distance(goal.xz()));
        }
        let to =
            mesh.locate(goal).filter(|to| is_beside(to) && mesh.reaches(from, *to, solids.open))?;
        let path = mesh.path(search, from, to, SEARCH_BUDGET, solids);
        *work += path.work;
        let starts = std::iter::once(&from.point).chain(&path.points);
        path.complete.then(|| starts.zip(&path.points).map(|(a, b)| a.distance(*b)).sum())
    }
}
