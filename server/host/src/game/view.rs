//! What one client is told: who is in its view, and whose news is worth the bytes.
//!
//! The client carries each actor on along its last track. The server does the same, and sends a new
//! track when the two have drifted further apart than the eye would forgive at that distance.

use glam::{Vec3, Vec3Swizzles};
use ravelin_shared::content::Character;
use ravelin_shared::ids::ActorId;
use ravelin_shared::protocol::commands::CommandNumber;
use ravelin_shared::protocol::ledger::{Change, Ledger, Receipt, Slot};
use ravelin_shared::protocol::snapshot::{
    Header, MAX_NEAR, NEAR, Own, SNAPSHOT_INTERVAL, SnapshotWriter,
};
use ravelin_shared::protocol::track::Track;
use ravelin_shared::time::Tick;
use ravelin_simulation::Sight;

use super::vista::Vista;

/// In metres past an actor's view distance. The first gives news time to arrive, and the gap to
/// the second keeps an actor on the edge from coming and going.
const ENTER_MARGIN: f32 = 4.0;
const LEAVE_MARGIN: f32 = 8.0;
/// The client is a little ahead of where the server has it, so "near" reaches a little further.
const NEAR_REACH: f32 = NEAR + 2.0;
const NEAR_COUNT: usize = MAX_NEAR + MAX_NEAR / 10;
/// How far off course an actor may be, in metres: when near, and at the view distance.
const TOLERANCE: (f32, f32) = (0.035, 0.25);
/// A slot's number takes about this many bits.
const SLOT_BITS: usize = 5;

#[derive(Clone, Copy, Default)]
struct Entry {
    /// Who belongs in the slot.
    actor: Option<ActorId>,
    /// What the client was last told of the slot, and when.
    sent: Option<Track>,
    told: Tick,
    /// That snapshot never arrived.
    is_lost: bool,
}

struct News {
    change: Change,
    urgency: f32,
}

#[derive(Default)]
pub struct View {
    entries: Vec<Entry>,
    /// By actor index.
    has_slot: Vec<bool>,
    /// From the first snapshot on.
    books: Option<Books>,
}

struct Books {
    ledger: Ledger,
    receipt: Receipt,
    last_sent: Tick,
}

impl View {
    pub fn acknowledge(&mut self, receipt: Receipt) {
        let Some(books) = &mut self.books else { return };
        let is_fresh = receipt.newest.since(books.ledger.base()) > 0
            && books.last_sent.has_reached(receipt.newest);
        if !is_fresh {
            return;
        }
        books.receipt = receipt;
        books.ledger.settle(receipt.newest, |tick, changes| {
            let arrived = receipt.includes(tick);
            for change in if arrived { &[] } else { changes } {
                let entry = &mut self.entries[change.slot.index()];
                entry.is_lost |= entry.told == tick;
            }
            arrived
        });
    }

    pub fn snapshot(&mut self, vista: &Vista, own: Own, last_command: CommandNumber) -> Vec<u8> {
        let (tick, before) = (vista.tick, vista.tick - SNAPSHOT_INTERVAL);
        let mut books = self.books.take().unwrap_or_else(|| {
            let receipt = Receipt { base: before, newest: before, arrived: 0 };
            Books { ledger: Ledger::new(before), receipt, last_sent: tick }
        });
        let header =
            Header { tick, base_age: tick.since(books.ledger.base()) as u32, last_command, own };
        // After a long silence nothing is sent that a receipt could not vouch for.
        let news = if books.receipt.reaches(tick) {
            self.gather(vista, &own, &books.ledger)
        } else {
            Vec::new()
        };

        let writer = || SnapshotWriter::new(&header, books.ledger.settled(), vista.gravity);
        let (snapshot, changes) = write_most_urgent(news, writer);
        for change in &changes {
            let entry = &mut self.entries[change.slot.index()];
            (entry.sent, entry.told, entry.is_lost) = (change.track, tick, false);
        }
        books.ledger.record(tick, changes);
        self.books = Some(Books { last_sent: tick, ..books });
        snapshot
    }

    /// Everything worth telling, in no order.
    fn gather(&mut self, vista: &Vista, own: &Own, ledger: &Ledger) -> Vec<News> {
        let viewer = own.motion.position;
        let (mut news, mut near, mut free) = (Vec::with_capacity(256), Vec::new(), Vec::new());
        self.has_slot.resize(vista.sights.len(), false);
        for (slot, entry) in (0..=u16::MAX).map(Slot).zip(&mut self.entries) {
            let Some((sight, distance)) =
                entry.actor.and_then(|id| still_in_view(vista.get(id)?, viewer))
            else {
                if let Some(gone) = entry.actor.take() {
                    self.has_slot[gone.index()] = false;
                }
                free.push(slot);
                continue;
            };
            let urgency = entry.urgency(sight, distance, vista);
            if distance <= NEAR_REACH && entry.sent.is_some_and(|sent| sent.is_moving()) {
                near.push((slot, sight, distance, urgency));
            } else if urgency >= 1.0 {
                news.push(News::of(slot, sight, vista.tick, urgency));
            }
        }

        if near.len() > NEAR_COUNT {
            near.select_nth_unstable_by(NEAR_COUNT, |a, b| a.2.total_cmp(&b.2));
        }
        for (rank, (slot, sight, _, urgency)) in near.into_iter().enumerate() {
            let (sent, is_due) = (self.entries[slot.index()].sent, rank < NEAR_COUNT);
            if is_due && urgency < 1.0 && sent.as_ref() == ledger.settled().get(slot) {
                news.push(News { change: Change { slot, track: sent }, urgency: f32::INFINITY });
            } else if is_due || urgency >= 1.0 {
                news.push(News::of(
                    slot,
                    sight,
                    vista.tick,
                    if is_due { f32::INFINITY } else { urgency },
                ));
            }
        }

        free.reverse();
        self.seat_newcomers(vista, own, &mut free, &mut news);
        let to_clear = free.into_iter().filter(|slot| {
            let entry = &self.entries[slot.index()];
            entry.sent.is_some() || entry.is_lost
        });
        news.extend(
            to_clear.map(|slot| News { change: Change { slot, track: None }, urgency: 10.0 }),
        );
        news
    }

    /// `free` has the lowest slot last.
    fn seat_newcomers(
        &mut self,
        vista: &Vista,
        own: &Own,
        free: &mut Vec<Slot>,
        news: &mut Vec<News>,
    ) {
        let (viewer, mut newcomers) = (own.motion.position, Vec::new());
        vista.scan(viewer.xz(), ENTER_MARGIN, |id, is_in_view| {
            if is_in_view & !self.has_slot[id.index()] {
                newcomers.push(id);
            }
        });
        for sight in newcomers.into_iter().filter(|id| *id != own.id).filter_map(|id| vista.get(id))
        {
            if free.is_empty() && self.entries.len() < Slot::COUNT {
                free.push(Slot(self.entries.len() as u16));
                self.entries.push(Entry::default());
            }
            let Some(slot) = free.pop() else { return };
            let entry = &mut self.entries[slot.index()];
            (entry.actor, self.has_slot[sight.id.index()]) = (Some(sight.id), true);
            let urgency = entry.urgency(sight, sight.position.xz().distance(viewer.xz()), vista);
            news.push(News::of(slot, sight, vista.tick, urgency));
        }
    }
}

/// With its distance over the ground.
#[inline]
fn still_in_view(sight: &Sight, viewer: Vec3) -> Option<(&Sight, f32)> {
    let distance = sight.position.xz().distance(viewer.xz());
    (distance <= sight.seen_from + LEAVE_MARGIN).then_some((sight, distance))
}

impl Entry {
    /// Below 1 the client needs no news. It grows while news waits, so that none waits for ever.
    #[inline]
    fn urgency(&self, sight: &Sight, distance: f32, vista: &Vista) -> f32 {
        let Some(sent) = self.sent.as_ref().filter(|sent| sent.id == sight.id && !self.is_lost)
        else {
            return 2.0 + 3.0 * Character::VIEW_DISTANCE / (distance + 1.0);
        };
        let farness = (distance - NEAR_REACH).max(0.0) / (Character::VIEW_DISTANCE - NEAR_REACH);
        let tolerance = TOLERANCE.0 + (TOLERANCE.1 - TOLERANCE.0) * farness.min(1.0);
        let drift =
            sent.position_at(vista.tick, vista.gravity).distance(sight.position) / tolerance;
        if sight.look.differs_from(&sent.look, 1 + (farness * 6.0) as u8) {
            drift + 1.0 + (vista.tick.since(self.told) as f32 / 30.0).min(4.0)
        } else {
            drift
        }
    }
}

impl News {
    fn of(slot: Slot, sight: &Sight, tick: Tick, urgency: f32) -> News {
        let track =
            Track::new(sight.id, sight.kind, tick, sight.position, sight.velocity, sight.look);
        News { change: Change { slot, track: Some(track) }, urgency }
    }
}

/// Returns a snapshot, and the changes that it holds.
fn write_most_urgent<'a>(
    mut news: Vec<News>,
    writer: impl Fn() -> SnapshotWriter<'a>,
) -> (Vec<u8>, Vec<Change>) {
    let write = |news: &[News]| {
        let mut order: Vec<(Slot, usize)> = news.iter().map(|it| it.change.slot).zip(0..).collect();
        order.sort_by_key(|(slot, _)| *slot);
        let (mut writer, mut changes) = (writer(), Vec::with_capacity(news.len()));
        changes.extend(
            order.iter().map(|(_, index)| news[*index].change).take_while(|it| writer.push(it)),
        );
        (writer.finish(), changes)
    };
    let all = write(&news);
    if all.1.len() == news.len() {
        return all;
    }
    news.sort_unstable_by(|a, b| b.urgency.total_cmp(&a.urgency));
    let mut scales = writer();
    let mut room = Some(scales.spare_bits());
    let fitting = news.iter().take_while(|it| {
        room = room.and_then(|room| room.checked_sub(scales.cost_of(&it.change) + SLOT_BITS));
        room.is_some()
    });
    let mut count = fitting.count();
    loop {
        // Slots that are far apart take more bits than was allowed for.
        let most = write(&news[..count]);
        if most.1.len() == count {
            return most;
        }
        count = most.1.len();
    }
}
