//! Vehicles, which lean with the ground, and scenery, which changes with world events.

use bevy::prelude::*;
use ravelin_shared::content::{Body, Character};
use ravelin_shared::ids::FixtureId;
use ravelin_shared::level::Geometry;
use ravelin_shared::protocol::look::Look;
use ravelin_shared::protocol::snapshot::Offer;

use super::Actor;
use super::presence::Presence;
use crate::convert::{ToBevy, ToRules};
use crate::link::{Seen, Stage, Step};
use crate::models::Models;
use crate::player::Heading;

const LEAN_RATE: f32 = 10.0;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Update, (change_model, place).in_set(Step::Place));
}

#[derive(Component)]
#[require(Visibility, Presence)]
pub struct Prop {
    kind: FixtureId,
    /// The path of the model that it has.
    model: Option<String>,
    lean: Quat,
}

impl Prop {
    pub fn new(kind: FixtureId) -> Prop {
        Prop { kind, model: None, lean: Quat::IDENTITY }
    }
}

fn change_model(
    mut commands: Commands,
    (stage, models): (Res<Stage>, Models),
    mut props: Query<(Entity, &Actor, &mut Prop)>,
) {
    for (entity, actor, mut prop) in &mut props {
        let model = stage.content[prop.kind].model_after(Look::event(actor.health));
        if prop.model.as_deref() != model {
            prop.model = model.map(str::to_owned);
            commands.entity(entity).despawn_children();
            if let Some(model) = model {
                commands.spawn((models.scene(model), ChildOf(entity)));
            }
        }
    }
}

fn place(
    (stage, seen, time): (Res<Stage>, Res<Seen>, Res<Time<Real>>),
    mut heading: ResMut<Heading>,
    mut props: Query<(&Actor, &Presence, &mut Prop, &mut Transform)>,
) {
    for (actor, presence, mut prop, mut transform) in &mut props {
        let driven = heading.yaw.filter(|_| seen.player.own.offer == Some(Offer::Leave(actor.id)));
        let (feet, yaw) = match driven {
            Some(yaw) => (seen.player.position.to_bevy(), yaw),
            None => (actor.position.to_bevy(), actor.yaw.radians()),
        };
        let facing = Quat::from_rotation_y(yaw) * Body::MODEL_TO_CHARACTER.to_bevy();
        if let Some(vehicle) = stage.content[prop.kind].vehicle() {
            let up = slope(&stage.level.geometry, feet, facing, vehicle.radius);
            let lean = Quat::from_rotation_arc(Vec3::Y, up);
            prop.lean.smooth_nudge(&lean, LEAN_RATE, time.delta_secs());
        }
        if driven.is_some() {
            heading.lean = prop.lean;
        }
        let size = presence.size(feet, &seen, Character::VIEW_DISTANCE);
        transform.set_if_neq(Transform {
            translation: feet,
            rotation: prop.lean * facing,
            scale: Vec3::splat(size),
        });
    }
}

/// Which way is up from the ground at four points round the feet. High in the air, it is level.
pub fn slope(ground: &Geometry, feet: Vec3, facing: Quat, radius: f32) -> Vec3 {
    let [front, back, left, right] = [Vec3::Z, Vec3::NEG_Z, Vec3::X, Vec3::NEG_X].map(|way| {
        let above = feet + (facing * way + Vec3::Y) * radius;
        let drop = ground.cast_ray(above.to_rules(), glam::Vec3::NEG_Y, 2.0 * radius);
        above - Vec3::Y * drop.unwrap_or(2.0 * radius)
    });
    (front - back).cross(left - right).normalize_or(Vec3::Y)
}
