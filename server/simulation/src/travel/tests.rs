//! What [`Route::next`] tells its caller, which cannot be seen from outside the simulation.

use std::sync::{Arc, LazyLock};

use glam::vec3;
use ravelin_shared::content::Content;
use ravelin_shared::ids::ActorId;
use ravelin_shared::level::Level;

use super::*;
use crate::actors::{Actors, Figure, Orders};
use crate::monsters::Mind;
use crate::motion::Walker;
use crate::{Arena, Options, Placement, Simulation};

static VALLEY: LazyLock<Arc<Arena>> = LazyLock::new(|| {
    let content = Content::embedded().unwrap();
    let level = Level::from_content(&content, "valley").unwrap();
    Arena::new(content.into(), level.into()).unwrap().into()
});
const DOOR: DoorId = DoorId(0);
const BEFORE_VAULT: Vec3 = vec3(14.0, 0.0, -8.0);
const IN_VAULT: Vec3 = vec3(25.5, 0.0, -16.0);

/// A walker with no mind, which goes wherever its route says.
struct Traveller {
    simulation: Simulation,
    id: ActorId,
    entity: Entity,
    goal: Vec3,
    opens: OpenDoors,
    is_held: bool,
}

impl Traveller {
    fn new(feet: Vec3, goal: Vec3) -> Traveller {
        let mut simulation = Simulation::new(VALLEY.clone(), Options::default());
        let kind = VALLEY.content.character_named("brute").unwrap();
        let id = simulation.spawn(kind, Placement { feet, ..Placement::default() }).unwrap();
        let entity = simulation.world.resource::<Actors>().entity(id).unwrap();
        simulation.world.entity_mut(entity).remove::<Mind>();
        Traveller { simulation, id, entity, goal, opens: OpenDoors::default(), is_held: false }
    }

    fn think(&mut self) -> Way {
        let now = self.simulation.now();
        let way = self.simulation.world.resource_scope(|world, stage: Mut<Stage>| {
            let mut walker = world.entity_mut(self.entity);
            let kind = &stage.content[walker.get::<Figure>().unwrap().kind];
            let from = walker.get::<Walker>().unwrap().place;
            let trip =
                Trip { kind, from, goal: self.goal, stride: kind.speed * 0.1, opens: self.opens };
            let way = walker.get_mut::<Route>().unwrap().next(trip, &stage, now);
            let heading = match way {
                Way::Towards(point) if !self.is_held => (point - from.point).normalize_or_zero(),
                _ => Vec2::ZERO,
            };
            walker.get_mut::<Orders>().unwrap().0.move_along(heading);
            way
        });
        (0..6).for_each(|_| self.simulation.tick());
        way
    }

    /// The first answer within so long that is not to walk on.
    fn walk(&mut self, seconds: usize) -> Option<Way> {
        (0..seconds * 10).map(|_| self.think()).find(|way| !matches!(way, Way::Towards(_)))
    }

    fn toggle_door(&mut self) {
        self.simulation.world.resource_mut::<Stage>().open_doors.toggle(DOOR);
    }

    fn distance_to(&self, point: Vec3) -> f32 {
        self.simulation.report(self.id).unwrap().position.distance(point)
    }
}

#[test]
fn a_walker_with_the_key_is_sent_through_the_door_once_it_is_in_reach() {
    let mut traveller = Traveller::new(BEFORE_VAULT, IN_VAULT);
    traveller.opens.toggle(DOOR);

    assert_eq!(traveller.walk(10), Some(Way::Through(DOOR)));
    assert!(traveller.distance_to(VALLEY.level.plan.doors[0].feet) < 3.5);

    traveller.toggle_door();
    assert_eq!(traveller.walk(5), None);
    assert!(traveller.distance_to(IN_VAULT) < 0.5);
}

#[test]
fn a_walker_with_the_key_passes_a_door_that_is_not_on_its_way() {
    let mut traveller = Traveller::new(vec3(22.0, 0.0, -10.0), vec3(22.0, 0.0, -18.0));
    traveller.opens.toggle(DOOR);

    assert_eq!(traveller.walk(5), None);
}

#[test]
fn a_walker_without_the_key_is_blocked_until_the_door_opens() {
    for goal in [IN_VAULT, vec3(24.5, 0.0, -14.0)] {
        let mut traveller = Traveller::new(BEFORE_VAULT, goal);
        assert_eq!(traveller.walk(7), Some(Way::Blocked));
        let work = traveller.simulation.search_work();
        assert!((0..200).all(|_| traveller.think() == Way::Blocked));
        assert_eq!(traveller.simulation.search_work(), work);

        traveller.toggle_door();

        assert_eq!(traveller.walk(10), None);
        assert!(traveller.distance_to(goal) < 0.5);
    }
}

#[test]
fn a_door_that_closes_across_a_path_ends_it() {
    let mut traveller = Traveller::new(BEFORE_VAULT, IN_VAULT);
    traveller.toggle_door();
    assert_eq!(traveller.walk(1), None);

    traveller.toggle_door();

    assert_eq!(traveller.walk(6), Some(Way::Blocked));
}

#[test]
fn a_blocked_walker_sets_out_again_when_its_goal_moves() {
    let mut traveller = Traveller::new(BEFORE_VAULT, IN_VAULT);
    assert_eq!(traveller.walk(10), Some(Way::Blocked));

    traveller.goal = vec3(40.0, 0.0, -14.0);
    traveller.goal = VALLEY.mesh.feet_at(VALLEY.mesh.locate(traveller.goal).unwrap());

    assert_eq!(traveller.walk(20), None);
    assert!(traveller.distance_to(traveller.goal) < 0.5);
}

#[test]
fn a_goal_far_off_the_mesh_is_neared_and_then_blocked() {
    let mut traveller = Traveller::new(Vec3::ZERO, vec3(-55.0, -4.0, 35.0));

    assert_eq!(traveller.walk(60), Some(Way::Blocked));
    assert!(traveller.distance_to(traveller.goal) < 25.0);
}

#[test]
fn a_stuck_walker_steps_aside_then_gives_up_and_later_tries_again() {
    let mut traveller = Traveller::new(Vec3::ZERO, Vec3::X * 6.0);
    traveller.is_held = true;

    let ways: Vec<_> = (0..120).map(|_| traveller.think()).collect();

    let aside = |way: &Way| if let Way::Towards(point) = way { point.y } else { 0.0 };
    assert!(ways[..19].iter().all(|way| *way == Way::Towards(Vec2::X * 6.0)));
    assert!(aside(&ways[21]) * aside(&ways[41]) < 0.0);
    assert!(
        !ways[..79].contains(&Way::Blocked) && ways[81..109].iter().all(|it| *it == Way::Blocked)
    );
    assert_eq!(ways[119], Way::Towards(Vec2::X * 6.0));
}

#[test]
fn a_route_is_small() {
    assert!(size_of::<Route>() <= 48);
}
