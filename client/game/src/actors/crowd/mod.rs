//! Draws characters, thousands at a time. `docs/rendering.md` gives the design.
//!
//! Spawn a [`Puppet`] with a `Transform`, and write to its [`Pose`] up to `Step::Show`. It has no
//! entities for its joints: [`Sockets`] says where things are on it.

mod detail;
mod draws;
mod frames;
mod material;
mod parts;
mod pose;
mod shapes;
mod skeleton;
mod strings;
mod tailor;
#[cfg(test)]
mod tests;
mod wardrobe;

use bevy::camera::visibility::NoCpuCulling;
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
pub use pose::{Cue, Pose};
use ravelin_shared::content::{Body, Character};
use ravelin_shared::ids::CharacterId;
use ravelin_shared::kit::Gear;

use crate::convert::ToBevy;
use crate::link::Stage;
use wardrobe::Wardrobe;

pub(super) fn plugin(app: &mut App) {
    app.add_plugins((draws::plugin, material::plugin, strings::plugin, wardrobe::plugin));
}

/// A character's body, in its tint and with all that it wears. It faces +Z, and its kind's scale
/// is for its `Transform` to give, as [`Puppet::stand`] does.
#[derive(Component)]
#[require(Transform, Visibility, NoCpuCulling, Pose)]
pub struct Puppet {
    kind: CharacterId,
    /// What it carries, if its kind has a kit.
    pub gear: Gear,
    /// Leaves out the item in hand.
    pub has_free_hands: bool,
    /// How brightly a hit shows, from 0 to 1. It fades by itself.
    flash: f32,
}

impl Puppet {
    /// With what its kind starts with.
    pub fn new(kind: CharacterId, stage: &Stage) -> Puppet {
        let kit = stage.content[kind].kit.as_ref();
        let gear = kit.map(|kit| Gear::of(kit, &stage.content)).unwrap_or_default();
        Puppet { kind, gear, has_free_hands: false, flash: 0.0 }
    }

    /// At its kind's size. `yaw` is in radians, and 0 faces -Z.
    pub fn stand(kind: &Character, feet: Vec3, yaw: f32) -> Transform {
        let rotation = Quat::from_rotation_y(yaw) * Body::MODEL_TO_CHARACTER.to_bevy();
        Transform { translation: feet, rotation, scale: Vec3::splat(kind.scale) }
    }

    /// Lights it up for an instant, by a `strength` from 0 to 1. A figure does so by itself when
    /// the server says that it is hurt.
    pub fn flash(&mut self, strength: f32) {
        self.flash = self.flash.max(strength);
    }
}

/// Finds places on puppets that have no parent. A system that also writes to `Transform`s needs
/// `Without<Puppet>` on those.
#[derive(SystemParam)]
pub struct Sockets<'w, 's> {
    stage: Res<'w, Stage>,
    wardrobe: Option<Res<'w, Wardrobe>>,
    puppets: Query<'w, 's, (&'static Puppet, &'static Pose, &'static Transform)>,
}

impl Sockets<'_, '_> {
    /// Where a model on that socket would be, in the world.
    pub fn find(&self, puppet: Entity, socket: &str) -> Option<Transform> {
        let (puppet, pose, transform) = self.puppets.get(puppet).ok()?;
        let socket = self.stage.content[puppet.kind].body.sockets.get(socket)?;
        let place = self.wardrobe.as_ref()?.skeleton(puppet.kind).socket(socket, pose);
        let (scale, rotation, translation) = place.to_scale_rotation_translation();
        let place = Transform::from_translation(translation.to_bevy());
        Some(*transform * place.with_rotation(rotation.to_bevy()).with_scale(scale.to_bevy()))
    }

    /// The foremost point of the item in its hand, in the world.
    pub fn muzzle(&self, puppet: Entity) -> Option<Vec3> {
        let item = self.puppets.get(puppet).ok()?.0.gear.in_hand(&self.stage.content)?;
        let grip = self.find(puppet, self.stage.content[item].socket.as_deref()?)?;
        Some(grip * self.wardrobe.as_ref()?.tip(item).to_bevy())
    }
}
