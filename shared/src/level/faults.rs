//! Finds what is wrong with a level that shows only once its ground is built.

use glam::Vec3Swizzles;

use super::{Level, Liquid};
use crate::content::{Claim, Content, Fault, Faults, LevelPlan, Need};
use crate::navigation::{BakeError, Bakery, NavMesh, Place, SizeClass};

/// Of one level. More would only repeat that its ground is elsewhere.
const MAX_FAULTS: usize = 20;

impl Level {
    /// Of every level in the content. It bakes each mesh that the content lacks.
    pub fn faults(content: &Content) -> Faults {
        Level::faults_with(content, &Bakery::default())
    }

    pub fn faults_with(content: &Content, bakery: &Bakery) -> Faults {
        let of_level = |(id, plan): (&String, &LevelPlan)| {
            let faults = Level::from_content(content, id).map_err(|it| it.to_string());
            let faults = faults.and_then(|level| {
                let classes = level.needed_classes(content);
                let meshes = NavMesh::for_classes(content, &level, &classes, bakery);
                let meshes = meshes.map_err(|it| it.to_string())?;
                match classes.iter().zip(&meshes).find(|(_, mesh)| mesh.is_empty()) {
                    Some((class, _)) => Err(BakeError::no_room(&level, *class).to_string()),
                    None => Ok(level.misplaced(content, &meshes[0])),
                }
            });
            let (file, line) = plan.blame.clone();
            faults.unwrap_or_else(|message| vec![Fault { file, line, message }])
        };
        Faults(content.levels.iter().flat_map(of_level).collect())
    }

    /// The sizes that must fit somewhere for a match to be played, with the standard one first.
    pub fn needed_classes(&self, content: &Content) -> Vec<SizeClass> {
        let horde = || self.plan.horde.kinds.iter().map(|kind| SizeClass::of(&content[*kind]));
        let mut classes = SizeClass::used_by(content);
        classes.retain(|class| *class == SizeClass::STANDARD || horde().any(|it| it == *class));
        classes
    }

    /// A fault for each thing that has no ground where it is put, on the standard mesh.
    pub fn misplaced(&self, content: &Content, mesh: &NavMesh) -> Vec<Fault> {
        let posts = content.match_of(&self.plan).into_iter().flat_map(|plan| {
            let objectives = plan.objectives.iter().map(|it| (&it.title, it.at));
            objectives.chain([(&plan.keep.kind.name, plan.keep.at)]).map(|(name, at)| Claim {
                what: format!("the match's {name:?}"),
                at,
                need: Need::Floor,
                blame: self.plan.blame.clone(),
            })
        });
        let mut last = None;
        let faults = self.plan.claims.iter().cloned().chain(posts).filter_map(|claim| {
            let place = mesh.ground_at(claim.at);
            let before = std::mem::replace(&mut last, place);
            self.lack(&claim, mesh, (before, place)).map(|why| claim.fault(&why))
        });
        faults.take(MAX_FAULTS).collect()
    }

    fn lack(
        &self,
        claim: &Claim,
        mesh: &NavMesh,
        (before, place): (Option<Place>, Option<Place>),
    ) -> Option<String> {
        let Some((_, height)) = mesh.floors.under(claim.at, 0.5) else {
            let (low, high) = self.geometry.bounds();
            return Some(format!(
                "has no ground under it. The level lies from {:.1} to {:.1} along X, and from \
                 {:.1} to {:.1} along Z",
                low.x, high.x, low.z, high.z
            ));
        };
        let is_in = |liquid| self.depth_in(liquid, claim.at.with_y(height)).is_some();
        match (claim.need, place) {
            (Need::Floor, _) => None,
            (_, None) if is_in(Liquid::Lava) || is_in(Liquid::Water) => {
                Some("is in a pool. Move it to the bank".into())
            }
            (_, None) => {
                let hint = mesh.locate(claim.at).map(|near| mesh.feet_at(near).xz());
                let hint =
                    hint.map(|it| format!(", such as ({:.1}, {:.1}) in X and Z", it.x, it.y));
                let hint = hint.unwrap_or_default();
                Some(format!("is not on walkable ground. Move it to open, level ground{hint}"))
            }
            (Need::Reachable, Some(place)) => before
                .filter(|before| !mesh.are_joined(*before, place))
                .map(|_| "cannot be reached on foot from the point before it. Join the two".into()),
            (Need::Walkable, Some(_)) => None,
        }
    }
}
