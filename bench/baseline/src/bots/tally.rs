//! Counts what one bot receives and sees.

use bevy::prelude::*;
use lightyear::prelude::*;

use crate::protocol::Position;

/// The IPv4 and UDP headers of one datagram.
const HEADER_BYTES: usize = 28;

pub(super) fn plugin(app: &mut App) {
    // Between the socket and netcode, the link holds datagrams just as they arrived.
    let count_bytes = count_bytes.after(LinkSystems::Receive).before(ConnectionSystems::Receive);
    app.init_resource::<Tally>()
        .add_systems(PreUpdate, count_bytes)
        .add_systems(Last, (count_actors, count_updates, count_rollbacks));
}

/// Running totals.
#[derive(Resource, Default)]
pub(super) struct Tally {
    pub frames: usize,
    /// On the wire, headers included.
    pub bytes: usize,
    /// Summed over frames. The bot's own player is not among them.
    pub visible_actors: usize,
    /// Frames in which the server's state for the bot's own player advanced.
    pub updates: usize,
    pub rollbacks: usize,
}

fn count_bytes(mut link: Single<&mut Link>, mut tally: ResMut<Tally>) {
    // The queue cannot be read in place, so it is turned once round.
    for _ in 0..link.recv.len() {
        let datagram = link.recv.pop().expect("each datagram taken is put back");
        tally.bytes += datagram.len() + HEADER_BYTES;
        link.recv.push_raw(datagram);
    }
}

fn count_actors(actors: Query<(), (With<Interpolated>, With<Position>)>, mut tally: ResMut<Tally>) {
    tally.frames += 1;
    tally.visible_actors += actors.count();
}

fn count_updates(
    players: Query<(), (With<Predicted>, Changed<ConfirmHistory>)>,
    mut tally: ResMut<Tally>,
) {
    tally.updates += players.count();
}

fn count_rollbacks(
    metrics: Res<PredictionMetrics>,
    mut seen: Local<u32>,
    mut tally: ResMut<Tally>,
) {
    tally.rollbacks += (metrics.rollbacks - *seen) as usize;
    *seen = metrics.rollbacks;
}
