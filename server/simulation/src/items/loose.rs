//! Guns that nobody holds fall and tumble under rapier, until they lie still.

use bevy_ecs::prelude::*;
use glam::{Quat, Vec3};
use rapier3d::prelude::*;
use ravelin_shared::angle::Yaw;
use ravelin_shared::ids::ActorId;
use ravelin_shared::kit::Firearm;
use ravelin_shared::level::DoorId;
use ravelin_shared::time::{TICK_SECONDS, Tick, Ticks};

use super::Lying;
use crate::{Now, Stage};

pub const HALF_SIZE: Vec3 = Vec3::new(0.04, 0.1, 0.35);
/// A gun that has been this slow for this long, in m/s and rad/s, is taken out of the physics.
const STILL: (f32, Ticks) = (0.15, Ticks(6));
/// So is one that never settles, or has fallen off the level.
const MAX_TUMBLE: Ticks = Ticks::from_seconds(10.0);
/// Guns meet the level and not each other, so that a heap costs no more than a scattering.
const GUNS: Group = Group::GROUP_2;

#[derive(Component)]
pub struct Loose {
    pub firearm: Firearm,
    pub rotation: Quat,
    pub velocity: Vec3,
    /// Who let go of it, until they have stepped away.
    pub shunned_by: Option<ActorId>,
    /// While it moves.
    body: Option<RigidBodyHandle>,
    dropped: Tick,
    last_moved: Tick,
}

impl Loose {
    pub fn is_moving(&self) -> bool {
        self.body.is_some()
    }
}

/// With a collider for each door.
#[derive(Resource)]
pub struct Physics(PhysicsWorld, Vec<ColliderHandle>);

impl Physics {
    pub fn new(stage: &Stage) -> Physics {
        let mut world = PhysicsWorld::new();
        (world.gravity, world.integration_parameters.dt) =
            (Vec3::NEG_Y * stage.content.rules.gravity, TICK_SECONDS);
        world.insert(
            RigidBodyBuilder::fixed(),
            ColliderBuilder::new(stage.level.geometry.shape()).friction(1.0),
        );
        let doors = stage.level.plan.doors.iter().map(|door| {
            let (half, pose) =
                (door.kind.size / 2.0, Pose::from_parts(door.centre(), door.yaw.rotation()));
            world.insert_collider(
                ColliderBuilder::cuboid(half.x, half.y, half.z).position(pose),
                None,
            )
        });
        let doors = doors.collect();
        Physics(world, doors)
    }

    pub fn toss(
        &mut self,
        firearm: Firearm,
        (from, velocity): (Vec3, Vec3),
        shunned_by: Option<ActorId>,
        now: Tick,
        random: &mut fastrand::Rng,
    ) -> Loose {
        // It starts on its side, as it will lie.
        let rotation =
            Yaw(random.u16(..)).rotation() * Quat::from_xyzw(0.0, 0.0, 1.0, 1.0).normalize();
        let spin = Vec3::from_array([(); 3].map(|()| random.f32() * 4.0 - 2.0));
        let body = RigidBodyBuilder::dynamic()
            .pose(Pose::from_parts(from, rotation))
            .linvel(velocity)
            .angvel(spin)
            .angular_damping(2.0)
            .ccd_enabled(true);
        let groups = InteractionGroups::all().with_memberships(GUNS).with_filter(!GUNS);
        let shape = ColliderBuilder::cuboid(HALF_SIZE.x, HALF_SIZE.y, HALF_SIZE.z)
            .friction(1.0)
            .collision_groups(groups);
        let body = Some(self.0.insert(body, shape).0);
        Loose { firearm, rotation, velocity, shunned_by, body, dropped: now, last_moved: now }
    }

    pub fn release(&mut self, loose: &mut Loose) {
        loose.velocity = Vec3::ZERO;
        loose.body.take().map(|body| self.0.remove_body(body));
    }
}

pub fn tumble(
    (stage, now): (Res<Stage>, Res<Now>),
    mut physics: ResMut<Physics>,
    mut guns: Query<(&mut Lying, &mut Loose)>,
) {
    // The level is a body too.
    if physics.0.bodies.len() == 1 {
        return;
    }
    let Physics(world, doors) = &mut *physics;
    for (id, door) in (0..).map(DoorId).zip(doors) {
        if world.colliders[*door].is_enabled() == stage.open_doors.has(id) {
            world.colliders[*door].set_enabled(!stage.open_doors.has(id));
        }
    }
    world.step();
    for (mut lying, mut loose) in &mut guns {
        let Some(body) = loose.body.and_then(|body| physics.0.bodies.get_mut(body)) else {
            continue;
        };
        // rapier lets a thin, fast body through a thin floor now and then.
        if !stage.solids().is_clear(lying.position, body.translation()) {
            body.set_translation(lying.position, true);
            body.set_linvel(Vec3::ZERO, true);
        }
        (lying.position, loose.rotation, loose.velocity) =
            (body.translation(), *body.rotation(), body.linvel());
        if body.linvel().length().max(body.angvel().length()) > STILL.0 {
            loose.last_moved = now.0;
        }
        if now.0.has_reached(loose.last_moved + STILL.1)
            || now.0.has_reached(loose.dropped + MAX_TUMBLE)
        {
            physics.release(&mut loose);
        }
    }
}
