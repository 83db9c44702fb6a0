//! The layers of lightyear that both sides use, in a world of their own and stepped by hand.
//!
//! Its transport layer is left out. Each message is one datagram and is never resent, so that
//! layer's channels and acknowledgements would only cost time and bytes.

use std::time::Duration;

use bevy_app::{App, Plugins, PostUpdate, PreUpdate};
use bevy_ecs::error::{FallbackErrorHandler, ignore};
use bevy_ecs::prelude::*;
use bevy_ecs::schedule::SingleThreadedExecutor;
use bevy_tasks::{ComputeTaskPool, TaskPoolBuilder};
use bevy_time::{Real, Time};
use bytes::Bytes;
use lightyear::prelude::{Connected, Link};

/// Packets of another protocol fail to decrypt.
pub const PROTOCOL_ID: u64 = u64::from_le_bytes(*b"RAVELIN\0");

/// netcode works on a link's two queues in place: datagrams become messages, and back.
pub struct Stack {
    pub world: World,
}

impl Stack {
    pub fn new<M>(side: impl Plugins<M>) -> Stack {
        ComputeTaskPool::get_or_init(|| TaskPoolBuilder::new().num_threads(1).build());
        let mut app = App::empty();
        app.init_resource::<Time<Real>>().init_resource::<Schedules>();
        // lightyear despawns links that we have already dropped.
        app.insert_resource(FallbackErrorHandler(ignore));
        app.add_plugins(side).finish();

        let mut world = std::mem::take(app.world_mut());
        for (_, schedule) in world.resource_mut::<Schedules>().iter_mut() {
            schedule.set_executor(SingleThreadedExecutor::new());
        }
        Stack { world }
    }

    pub fn take_datagram(&mut self, link: Entity, datagram: &[u8]) {
        if let Some(mut link) = self.world.get_mut::<Link>(link) {
            link.recv.push_raw(datagram.into());
        }
    }

    /// Decrypts the datagrams that were taken.
    pub fn decrypt(&mut self, now: Duration) {
        let mut time = self.world.resource_mut::<Time<Real>>();
        let passed = now.saturating_sub(time.elapsed());
        time.advance_by(passed);
        self.world.run_schedule(PreUpdate);
    }

    /// It must follow every `decrypt`, or what is left would be taken for datagrams.
    pub fn read_messages(&mut self, link: Entity, mut read: impl FnMut(Bytes)) {
        if let Some(mut link) = self.world.get_mut::<Link>(link) {
            link.recv.drain().for_each(|message| read(message.freeze()));
        }
    }

    /// Without a connection there is no key, and so nothing is queued.
    pub fn queue_message(&mut self, link: Entity, message: Vec<u8>) {
        debug_assert!(message.len() <= ravelin_shared::protocol::MAX_MESSAGE_BYTES);
        let link = self.world.get_entity_mut(link).ok().filter(|link| link.contains::<Connected>());
        if let Some(mut link) = link.and_then(|link| link.into_mut::<Link>()) {
            link.send.push(message.into());
        }
    }

    /// Encrypts the messages that were queued.
    pub fn encrypt(&mut self) {
        self.world.run_schedule(PostUpdate);
        self.world.clear_trackers();
    }

    pub fn give_datagrams(&mut self, link: Entity, mut send: impl FnMut(&[u8])) {
        if let Some(mut link) = self.world.get_mut::<Link>(link) {
            link.send.drain().for_each(|datagram| send(&datagram));
        }
    }
}
