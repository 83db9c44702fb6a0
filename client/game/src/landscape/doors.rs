//! Doors sink into the ground while they are open.

use bevy::prelude::*;
use ravelin_shared::content::Body;
use ravelin_shared::level::DoorId;

use crate::convert::ToBevy;
use crate::link::{Seen, Stage, Step};
use crate::loading::Phase;
use crate::models::Models;

/// In seconds. It is short because a door is solid, or not, at once.
const TRAVEL: f32 = 0.3;
/// How far under the threshold an open door's top is, in metres.
const CLEARANCE: f32 = 0.02;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(OnEnter(Phase::Shaders), hang).add_systems(Update, slide.in_set(Step::Place));
}

#[derive(Component)]
struct Leaf {
    id: DoorId,
    /// From 0 when closed to 1 when open.
    sunk: f32,
}

fn hang(mut commands: Commands, stage: Res<Stage>, models: Models) {
    for (door, id) in stage.level.plan.doors.iter().zip((0..).map(DoorId)) {
        commands.spawn((
            Leaf { id, sunk: 0.0 },
            models.scene(&stage.content[door.fixture].model),
            Transform::from_rotation((door.yaw.rotation() * Body::MODEL_TO_CHARACTER).to_bevy()),
        ));
    }
}

fn slide(
    (stage, seen, time): (Res<Stage>, Res<Seen>, Res<Time<Real>>),
    mut leaves: Query<(&mut Leaf, &mut Transform)>,
) {
    for (mut leaf, transform) in &mut leaves {
        let door = &stage.level.plan.doors[usize::from(leaf.id.0)];
        let way = if seen.player.own.open_doors.has(leaf.id) { 1.0 } else { -1.0 };
        leaf.sunk = (leaf.sunk + way * time.delta_secs() / TRAVEL).clamp(0.0, 1.0);
        let feet = door.feet.to_bevy() - Vec3::Y * (door.kind.size.y + CLEARANCE) * leaf.sunk;
        transform.map_unchanged(|it| &mut it.translation).set_if_neq(feet);
    }
}
