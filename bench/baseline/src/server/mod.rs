//! The server: listens on loopback, ticks for a set time and sleeps in between.

mod interest;
mod monsters;
mod players;

use std::net::{Ipv4Addr, SocketAddr};
use std::process::ExitCode;
use std::time::Duration;

use anyhow::ensure;
use bevy::app::ScheduleRunnerPlugin;
use bevy::ecs::error::{self, FallbackErrorHandler};
use bevy::prelude::*;
use bevy::state::app::StatesPlugin;
use bevy::time::common_conditions::once_after_real_delay;
use lightyear::prelude::server::*;
use lightyear::prelude::*;

use crate::protocol::{self, SEND_INTERVAL, TICK};

/// Netcode's default of 256 would turn larger runs away. The limit itself costs nothing.
const MAX_CLIENTS: usize = 4096;

#[derive(clap::Args)]
pub struct Options {
    /// The UDP port to listen on, at 127.0.0.1.
    #[arg(long)]
    port: u16,
    /// How many monsters walk the level.
    #[arg(long)]
    monsters: u32,
    /// How long to run before exiting.
    #[arg(long)]
    seconds: u64,
}

pub fn run(options: &Options) -> anyhow::Result<ExitCode> {
    let lifetime = Duration::from_secs(options.seconds);
    let mut app = App::new();
    app.add_plugins((MinimalPlugins.set(ScheduleRunnerPlugin::run_loop(TICK)), StatesPlugin))
        .add_plugins(ServerPlugins { tick_duration: TICK })
        .add_plugins((protocol::plugin, monsters::plugin, players::plugin, interest::plugin))
        .insert_resource(ReplicationMetadata::new(SEND_INTERVAL))
        .add_systems(Last, exit.run_if(once_after_real_delay(lifetime)));
    app.finish();
    app.cleanup();

    monsters::spawn(app.world_mut(), options.monsters);
    listen(app.world_mut(), (Ipv4Addr::LOCALHOST, options.port).into())?;
    println!("ready");

    Ok(if app.run().is_success() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn listen(world: &mut World, address: SocketAddr) -> anyhow::Result<()> {
    // The default key is all zeros, which does for loopback. Packets are encrypted all the same.
    let netcode = NetcodeServer::new(NetcodeConfig::default().with_max_clients(MAX_CLIENTS));
    let entity = world.spawn((netcode, LocalAddr(address), ServerUdpIo::default())).id();
    // A port in use would otherwise be a panic.
    world.insert_resource(FallbackErrorHandler(error::error));
    world.trigger(Start { entity });
    world.flush();
    world.remove_resource::<FallbackErrorHandler>();
    ensure!(
        world.entity(entity).contains::<Linked>(),
        "cannot listen on {address}. Try another --port."
    );
    Ok(())
}

fn exit(mut exits: MessageWriter<AppExit>) {
    exits.write(AppExit::Success);
}
