//! Gives each client a player, which it predicts and the others interpolate.

use bevy::prelude::*;
use fastrand::Rng;
use lightyear::prelude::server::*;
use lightyear::prelude::*;

use super::interest::View;
use crate::level;
use crate::protocol::{Health, Yaw};

pub(super) fn plugin(app: &mut App) {
    app.insert_resource(SpawnPoints(Rng::with_seed(2)))
        .add_observer(replicate_to_link)
        .add_observer(spawn_player)
        .add_systems(FixedUpdate, level::move_players);
}

#[derive(Resource)]
struct SpawnPoints(Rng);

fn replicate_to_link(link: On<Add, LinkOf>, mut commands: Commands) {
    commands.entity(link.entity).insert(ReplicationSender);
}

fn spawn_player(
    link: On<Add, Connected>,
    clients: Query<&RemoteId, With<ClientOf>>,
    mut spawn_points: ResMut<SpawnPoints>,
    mut commands: Commands,
) {
    let Ok(&RemoteId(client)) = clients.get(link.entity) else { return };
    commands.spawn((
        level::random_position(&mut spawn_points.0),
        Yaw(0.0),
        Health::FULL,
        View::default(),
        Replicate::to_clients(NetworkTarget::All),
        PredictionTarget::to_clients(NetworkTarget::Single(client)),
        InterpolationTarget::to_clients(NetworkTarget::AllExceptSingle(client)),
        ControlledBy { owner: link.entity, lifetime: Lifetime::SessionBased },
    ));
}
