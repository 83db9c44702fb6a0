//! One whole lightyear client that roams. Replication allows one client to an App.

use std::net::{Ipv4Addr, SocketAddr};

use bevy::prelude::*;
use bevy::state::app::StatesPlugin;
use fastrand::Rng;
use lightyear::prelude::client::input::InputSystems;
use lightyear::prelude::client::*;
use lightyear::prelude::input::native::{ActionState, InputMarker};
use lightyear::prelude::*;

use super::tally::{self, Tally};
use crate::level::{self, Wanderer};
use crate::protocol::{self, Position, Steering, TICK};

pub(super) struct Bot {
    app: App,
    link: Entity,
}

/// Present once this client has its player and a synchronised clock, and so sends inputs.
#[derive(Resource)]
struct Joined;

impl Bot {
    pub(super) fn connect(server: SocketAddr, client_id: u64) -> anyhow::Result<Self> {
        let mut app = App::new();
        app.add_plugins((MinimalPlugins, StatesPlugin))
            .add_plugins(ClientPlugins { tick_duration: TICK })
            .add_plugins((protocol::plugin, tally::plugin))
            .insert_resource(PredictionManager::default())
            .add_observer(take_control)
            .add_systems(FixedPreUpdate, steer.in_set(InputSystems::WriteClientInputs))
            .add_systems(FixedUpdate, level::move_players)
            .add_systems(Update, mark_joined.run_if(not(resource_exists::<Joined>)));
        app.finish();
        app.cleanup();

        // The key and protocol id are the server's defaults.
        let authentication = Authentication::Manual {
            server_addr: server,
            client_id,
            private_key: default(),
            protocol_id: 0,
        };
        let world = app.world_mut();
        let link = world
            .spawn((
                Client,
                ReplicationReceiver,
                NetcodeClient::new(authentication, NetcodeConfig::default())?,
                UdpIo::default(),
                LocalAddr((Ipv4Addr::LOCALHOST, 0).into()),
                PeerAddr(server),
                Wanderer::new(Rng::with_seed(client_id)),
            ))
            .id();
        world.trigger(Connect { entity: link });
        world.flush();
        Ok(Self { app, link })
    }

    pub(super) fn update(&mut self) {
        self.app.update();
    }

    pub(super) fn has_joined(&self) -> bool {
        self.app.world().contains_resource::<Joined>()
    }

    pub(super) fn was_dropped(&self) -> bool {
        self.has_joined() && !self.app.world().entity(self.link).contains::<Connected>()
    }

    pub(super) fn tally(&self) -> &Tally {
        self.app.world().resource()
    }

    pub(super) fn reset_tally(&mut self) {
        self.app.insert_resource(Tally::default());
    }

    /// Tells the server, which would otherwise keep sending until its timeout.
    pub(super) fn leave(mut self) {
        self.app.world_mut().trigger(Disconnect { entity: self.link });
        self.app.update();
    }
}

fn take_control(player: On<Add, Controlled>, mut commands: Commands) {
    commands.entity(player.entity).insert(InputMarker::<Steering>::default());
}

fn mark_joined(
    players: Query<(), With<InputMarker<Steering>>>,
    clock: Res<LocalTimelineSync>,
    mut commands: Commands,
) {
    if clock.is_synced() && !players.is_empty() {
        commands.insert_resource(Joined);
    }
}

fn steer(
    mut wanderer: Single<&mut Wanderer>,
    player: Single<(&Position, &mut ActionState<Steering>), With<InputMarker<Steering>>>,
) {
    let (position, mut steering) = player.into_inner();
    steering.0 = Steering::Run { yaw: wanderer.steer(*position).0 };
}
