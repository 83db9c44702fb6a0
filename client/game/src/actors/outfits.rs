//! Gives a figure its model, its tint, and what it wears and holds.

use bevy::ecs::system::SystemParam;
use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use bevy::world_serialization::WorldInstanceReady;
use ravelin_shared::content::Socket;
use ravelin_shared::ids::CharacterId;
use ravelin_shared::kit::Gear;
use ravelin_shared::pose::Stance;

use super::Actor;
use super::figures::Figure;
use crate::convert::ToBevy;
use crate::hud::widgets::shown;
use crate::link::{MatchApp, Stage, Step};
use crate::models::Models;

pub(super) fn plugin(app: &mut App) {
    app.init_match_resource::<Tints>()
        .add_observer(give_body)
        .add_observer(dress)
        .add_systems(Update, (change_gear, free_hands).chain().in_set(Step::Place));
}

/// The parts of a figure's model that the game moves. It has one once it is dressed.
#[derive(Component)]
pub struct Rig {
    pub player: Option<Entity>,
    pub upper_body: Option<Entity>,
    /// On the socket that holds its gun.
    pub gun: Option<Entity>,
    /// What it was last seen to carry, and the models of that.
    gear: (Gear, Vec<Entity>),
}

/// Figures of a kind share their materials, so that they are drawn together.
#[derive(Resource, Default, Deref, DerefMut)]
struct Tints(HashMap<(CharacterId, AssetId<StandardMaterial>), Handle<StandardMaterial>>);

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
    (figures, skeletons): (Query<&Figure>, Skeletons),
    players: Query<(), With<AnimationPlayer>>,
    mut skins: Query<&mut MeshMaterial3d<StandardMaterial>>,
    (mut materials, mut tints): (ResMut<Assets<StandardMaterial>>, ResMut<Tints>),
) {
    let Ok(figure) = figures.get(ready.entity) else { return };
    let kind = &stage.content[figure.kind];
    let parts = || skeletons.children.iter_descendants(ready.entity);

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
    let upper_body = skeletons.bone(ready.entity, &kind.body.upper_body);
    for item in &kind.attachments {
        if let Some(place) = skeletons.socket(ready.entity, &kind.body.sockets[&item.socket]) {
            commands.spawn((models.scene(&item.model), place));
        }
    }
    commands.entity(ready.entity).insert(Rig { player, upper_body, gun: None, gear: default() });
}

fn change_gear(
    mut commands: Commands,
    (stage, models, skeletons): (Res<Stage>, Models, Skeletons),
    mut figures: Query<(Entity, &Actor, &Figure, &mut Rig)>,
) {
    for (entity, actor, figure, mut rig) in figures.iter_mut().filter(|it| it.1.gear != it.3.gear.0)
    {
        rig.gear.1.drain(..).for_each(|old| commands.entity(old).despawn());
        let (content, sockets) = (&stage.content, &stage.content[figure.kind].body.sockets);
        let carried = actor.gear.on_sockets(content).filter_map(|(item, socket)| {
            let place = skeletons.socket(entity, sockets.get(socket)?)?;
            Some(commands.spawn((models.scene(&content[item].model), place)).id())
        });
        rig.gear = (actor.gear, carried.collect());
        // What is in hand comes first.
        rig.gun = actor.gear.in_hand(content).and(rig.gear.1.first().copied());
    }
}

/// A driver's hands are on the wheel.
fn free_hands(figures: Query<(&Actor, &Rig)>, mut guns: Query<&mut Visibility>) {
    for (actor, rig) in &figures {
        if let Some(mut gun) = rig.gun.and_then(|gun| guns.get_mut(gun).ok()) {
            gun.set_if_neq(shown(actor.stance != Stance::Seated));
        }
    }
}

#[derive(SystemParam)]
struct Skeletons<'w, 's> {
    children: Query<'w, 's, &'static Children>,
    names: Query<'w, 's, &'static Name, Without<Mesh3d>>,
}

impl Skeletons<'_, '_> {
    fn bone(&self, figure: Entity, name: &str) -> Option<Entity> {
        self.children
            .iter_descendants(figure)
            .find(|part| self.names.get(*part).is_ok_and(|it| **it == *name))
    }

    /// What puts a model on a socket.
    fn socket(&self, figure: Entity, socket: &Socket) -> Option<(Transform, ChildOf)> {
        let place = Transform::from_translation(socket.offset.to_bevy());
        Some((
            place.with_rotation(socket.rotation().to_bevy()),
            ChildOf(self.bone(figure, &socket.bone)?),
        ))
    }
}
