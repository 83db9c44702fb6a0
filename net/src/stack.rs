//! The layers of lightyear that both sides use, in a world of their own and stepped by hand.

use std::time::Duration;

use bevy_app::{App, Plugins, PostUpdate, PreUpdate};
use bevy_ecs::error::{FallbackErrorHandler, ignore};
use bevy_ecs::prelude::*;
use bevy_ecs::schedule::SingleThreadedExecutor;
use bevy_tasks::{ComputeTaskPool, TaskPoolBuilder};
use bevy_time::{Real, Time};
use bytes::Bytes;
use lightyear::connection::ConnectionSystems;
use lightyear::prelude::{Link, LocalTimeline, NetworkDirection};
use lightyear::transport::plugin::{TransportPlugin, TransportSystems};
use lightyear::transport::prelude::*;

/// Packets of another protocol fail to decrypt.
pub const PROTOCOL_ID: u64 = u64::from_le_bytes(*b"RAVELIN\0");

/// The first byte of a transport packet that holds whole, uncompressed messages.
const DATA: u8 = 0;

struct Unreliable;

pub struct Stack {
    pub world: World,
}

impl Stack {
    pub fn new<M>(side: impl Plugins<M>) -> Stack {
        ComputeTaskPool::get_or_init(|| TaskPoolBuilder::new().num_threads(1).build());
        let mut app = App::empty();
        app.init_resource::<Time<Real>>().init_resource::<LocalTimeline>();
        app.init_resource::<ChannelRegistry>().init_resource::<Schedules>();
        // lightyear despawns links that we have already dropped.
        app.insert_resource(FallbackErrorHandler(ignore));
        app.add_plugins(TransportPlugin).add_plugins(side);
        let settings =
            ChannelSettings { mode: ChannelMode::UnorderedUnreliable, ..Default::default() };
        app.add_channel::<Unreliable>(settings).add_direction(NetworkDirection::Bidirectional);
        app.add_systems(
            PreUpdate,
            accept_only_data.after(ConnectionSystems::Receive).before(TransportSystems::Receive),
        );
        app.add_systems(
            PostUpdate,
            send_only_data.after(TransportSystems::Send).before(ConnectionSystems::Send),
        );
        app.finish();

        let mut world = std::mem::take(app.world_mut());
        for (_, schedule) in world.resource_mut::<Schedules>().iter_mut() {
            schedule.set_executor(SingleThreadedExecutor::new());
        }
        Stack { world }
    }

    pub fn new_transport() -> Transport {
        // Nothing is resent, and this spares the work of reporting late packets as lost.
        let patient =
            PacketNackSettings { minimum_timeout: Duration::from_secs(1), ..Default::default() };
        Transport::default().with_packet_nack_settings(patient)
    }

    pub fn take_datagram(&mut self, link: Entity, datagram: &[u8]) {
        if let Some(mut link) = self.world.get_mut::<Link>(link) {
            link.recv.push_raw(datagram.into());
        }
    }

    /// Decrypts and unpacks the datagrams that were taken.
    pub fn unpack(&mut self, now: Duration) {
        let mut time = self.world.resource_mut::<Time<Real>>();
        let passed = now.saturating_sub(time.elapsed());
        time.advance_by(passed);
        self.world.run_schedule(PreUpdate);
    }

    pub fn read_messages(&mut self, link: Entity, mut read: impl FnMut(Bytes)) {
        let Some(mut transport) = self.world.get_mut::<Transport>(link) else { return };
        for channel in transport.channel_receives_mut() {
            while let Some((_, message, _)) = channel.read_message() {
                read(message);
            }
        }
    }

    pub fn queue_message(&mut self, link: Entity, message: Vec<u8>) {
        debug_assert!(message.len() <= ravelin_shared::protocol::MAX_MESSAGE_BYTES);
        if let Some(mut transport) = self.world.get_mut::<Transport>(link) {
            // It fails only before the link is connected, when there is nobody to tell.
            transport.send_mut::<Unreliable>(message.into()).ok();
        }
    }

    /// Packs and encrypts the messages that were queued.
    pub fn pack(&mut self) {
        self.world.run_schedule(PostUpdate);
        self.world.clear_trackers();
    }

    pub fn give_datagrams(&mut self, link: Entity, mut send: impl FnMut(&[u8])) {
        if let Some(mut link) = self.world.get_mut::<Link>(link) {
            link.send.drain().for_each(|datagram| send(&datagram));
        }
    }
}

/// lightyear allocates whatever a fragment's header asks for, and we send no fragments.
fn accept_only_data(mut links: Query<&mut Link>) {
    for mut link in &mut links {
        for _ in 0..link.recv.len() {
            if let Some(packet) = link.recv.pop().filter(|packet| packet.first() == Some(&DATA)) {
                link.recv.push_raw(packet);
            }
        }
    }
}

/// Bare acknowledgements would be half of all packets, and data packets carry the same news.
fn send_only_data(mut links: Query<&mut Link>) {
    for mut link in &mut links {
        for _ in 0..link.send.len() {
            if let Some(packet) = link.send.pop().filter(|packet| packet.first() == Some(&DATA)) {
                link.send.push(packet);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use lightyear::prelude::{Client, Linked};

    use super::*;

    /// A peer with a valid token can put anything inside the encryption.
    #[test]
    fn no_decrypted_packet_upsets_the_transport() {
        let (mut stack, mut random) = (Stack::new(()), fastrand::Rng::with_seed(1));
        let link =
            stack.world.spawn((Link::default(), Linked, Client, Stack::new_transport())).id();
        let mut delivered = 0;
        for tick in 0..50_000 {
            let header = std::iter::once(random.u8(..8).saturating_sub(3));
            let mut packet: Vec<u8> = header.chain((0..12).map(|_| random.u8(..))).collect();
            // Mostly small numbers, so that some name the channel and a length that fits.
            packet.extend(
                (0..random.usize(..24))
                    .map(|_| if random.u8(..4) > 0 { random.u8(..3) } else { random.u8(..) }),
            );
            packet.truncate(random.usize(..80));

            stack.take_datagram(link, &packet);
            stack.unpack(Duration::from_millis(tick));
            stack.read_messages(link, |message| {
                assert!(message.len() < packet.len());
                delivered += 1;
            });
        }
        assert!(delivered > 100, "{delivered}");
    }
}
