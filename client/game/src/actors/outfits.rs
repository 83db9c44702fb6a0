//! Gives a figure its model, its tint, and what it wears and holds.

use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use bevy::world_serialization::WorldInstanceReady;
use ravelin_shared::ids::CharacterId;

use super::figures::Figure;
use crate::convert::ToBevy;
use crate::link::Stage;
use crate::models::Models;

pub(super) fn plugin(app: &mut App) {
    app.add_observer(give_body).add_observer(dress);
}

/// The parts of a figure's model that the game moves. It has one once it is dressed.
#[derive(Component)]
pub struct Rig {
    pub player: Option<Entity>,
    pub upper_body: Option<Entity>,
    /// On the socket that holds its gun.
    pub gun: Option<Entity>,
}

/// Figures of a kind share their materials, so that they are drawn together.
type Tints = HashMap<(CharacterId, AssetId<StandardMaterial>), Handle<StandardMaterial>>;

fn give_body(
    added: On<Add, Figure>,
    mut commands: Commands,
    (stage, models): (Res<Stage>, Models),
    figures: Query<&Figure>,
) {
    let Ok(figure) = figures.get(added.entity) else { return };
    commands.entity(added.entity).insert(models.scene(&stage.content[figure.kind].body.model));
}

fn dress(
    ready: On<WorldInstanceReady>,
    mut commands: Commands,
    (stage, models): (Res<Stage>, Models),
    (figures, children, names): (Query<&Figure>, Query<&Children>, Query<&Name, Without<Mesh3d>>),
    players: Query<(), With<AnimationPlayer>>,
    mut skins: Query<&mut MeshMaterial3d<StandardMaterial>>,
    (mut materials, mut tints): (ResMut<Assets<StandardMaterial>>, Local<Tints>),
) {
    let Ok(figure) = figures.get(ready.entity) else { return };
    let kind = &stage.content[figure.kind];
    let parts = || children.iter_descendants(ready.entity);
    let bone = |name: &str| parts().find(|part| names.get(*part).is_ok_and(|it| **it == *name));

    for part in parts() {
        let Ok(mut skin) = skins.get_mut(part) else { continue };
        let tinted = tints.entry((figure.kind, skin.id())).or_insert_with(|| {
            let mut material = materials.get(skin.id()).cloned().unwrap_or_default();
            let colour =
                material.base_color.to_linear().to_vec4() * kind.tint.to_bevy().extend(1.0);
            material.base_color = LinearRgba::from_vec4(colour).into();
            materials.add(material)
        });
        skin.0 = tinted.clone();
    }

    let player = parts().find(|part| players.contains(*part));
    let mut rig = Rig { player, upper_body: bone(&kind.body.upper_body), gun: None };
    for item in &kind.attachments {
        let socket = &kind.body.sockets[&item.socket];
        let Some(bone) = bone(&socket.bone) else { continue };
        let place = Transform::from_translation(socket.offset.to_bevy())
            .with_rotation(socket.rotation().to_bevy());
        let entity = commands.spawn((models.scene(&item.model), place, ChildOf(bone))).id();
        if kind.gun.as_ref().is_some_and(|gun| gun.model == item.model) {
            rig.gun = Some(entity);
        }
    }
    commands.entity(ready.entity).insert(rig);
}
