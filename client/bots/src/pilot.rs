//! Steers a bot along the navigation mesh, through any door that it has the key to.

use std::sync::{Arc, OnceLock};
use std::time::Duration;

use glam::{Vec2, Vec3, Vec3Swizzles};
use ravelin_client::{Player, Session};
use ravelin_shared::command::Buttons;
use ravelin_shared::navigation::{Bakery, NavMesh, Search, SizeClass};
use ravelin_shared::protocol::snapshot::Offer;

const PATH_LIFE: Duration = Duration::from_millis(1500);
/// In metres: a goal that has moved so far is a new one, and a corner so near is reached.
const DRIFT: f32 = 2.0;
const ARRIVAL: f32 = 0.5;
/// Having moved less than this in a path's life, it is stuck.
const HEADWAY: f32 = 0.8;
const DETOUR: Duration = Duration::from_millis(700);

/// The level's mesh, made by the first bot that needs it.
pub type Chart = Arc<OnceLock<Option<NavMesh>>>;

pub struct Pilot {
    chart: Chart,
    search: Search,
    /// The next is last.
    corners: Vec<Vec2>,
    /// For which goal, from where, and when.
    planned: Option<(Vec3, Vec3, Duration)>,
    pub is_reachable: bool,
    /// A way out of being stuck, and its end.
    detour: (Vec2, Duration),
}

impl Pilot {
    pub fn new(chart: Chart) -> Pilot {
        let (search, corners, planned, detour) = Default::default();
        Pilot { chart, search, corners, planned, is_reachable: true, detour }
    }

    /// The way to go, which is zero at the goal, and what to press on the way.
    pub fn steer(
        &mut self,
        goal: Vec3,
        (session, player): (&Session, &Player),
        random: &mut fastrand::Rng,
        now: Duration,
    ) -> (Vec2, Buttons) {
        let here = player.motion.position;
        if self
            .planned
            .is_none_or(|(old, _, at)| old.distance(goal) > DRIFT || now >= at + PATH_LIFE)
        {
            let is_stuck = !self.corners.is_empty()
                && self.planned.is_some_and(|(_, from, at)| {
                    now >= at + PATH_LIFE && from.distance(here) < HEADWAY
                });
            if is_stuck {
                self.detour =
                    (Vec2::from_angle(random.f32() * std::f32::consts::TAU), now + DETOUR);
            }
            self.plan(goal, session, player);
            self.planned = Some((goal, here, now));
        }
        if now < self.detour.1 {
            return (self.detour.0, Buttons::JUMP);
        }
        while self.corners.pop_if(|corner| corner.distance(here.xz()) < ARRIVAL).is_some() {}
        let Some(corner) = self.corners.last() else { return (Vec2::ZERO, Buttons::NONE) };
        let is_barred =
            matches!(player.own.offer, Some(Offer::Door(door)) if !player.own.open_doors.has(door));
        // A door acts once for each press, so the button goes up and down.
        let knocks = is_barred && now.subsec_millis() % 500 < 100;
        ((*corner - here.xz()).normalize_or_zero(), Buttons::INTERACT.when(knocks))
    }

    fn plan(&mut self, goal: Vec3, session: &Session, player: &Player) {
        let (content, level) = (session.content(), session.level());
        let mesh = self.chart.get_or_init(|| {
            let meshes =
                NavMesh::for_classes(content, level, &[SizeClass::STANDARD], &Bakery::default());
            meshes.ok()?.pop()
        });
        let mut open = player.own.open_doors;
        for (id, door) in level.doors().filter(|(id, _)| !player.own.open_doors.has(*id)) {
            if door.kind.needs.is_none_or(|key| player.kit.amount(key, content).is_some()) {
                open.toggle(id);
            }
        }
        let path = mesh.as_ref().and_then(|mesh| {
            let (from, to) = (mesh.locate(player.motion.position)?, mesh.locate(goal)?);
            let path = mesh.path(&mut self.search, from, to, usize::MAX, level.solids(open));
            let is_at_goal = mesh.feet_at(to).distance(goal) < 1.2;
            Some((path.points, path.complete && is_at_goal))
        });
        // Off the mesh, in water say, it can only head straight there.
        (self.corners, self.is_reachable) = path.unwrap_or((vec![goal.xz()], false));
        self.corners.reverse();
    }
}
