//! Writes one client's snapshots, and keeps track of which of them arrived.

use std::cmp::Reverse;

use ravelin_shared::protocol::commands::CommandNumber;
use ravelin_shared::protocol::ledger::{Change, Ledger, Receipt};
use ravelin_shared::protocol::snapshot::{Header, Own, SNAPSHOT_INTERVAL, SnapshotWriter};
use ravelin_shared::time::Tick;

use super::interest::{Interest, News};
use super::vista::Vista;

/// A slot's number takes about this many bits.
const SLOT_BITS: usize = 5;
/// More changes than this seldom fit, so writing them all is not worth a try.
const MAX_CHANGES: usize = 400;

#[derive(Default)]
pub struct View {
    interest: Interest,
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
        if receipt.newest.since(books.receipt.newest) > 0
            && books.last_sent.has_reached(receipt.newest)
        {
            books.receipt = receipt;
        }
    }

    pub fn snapshot(&mut self, vista: &Vista, own: Own, last_command: CommandNumber) -> Vec<u8> {
        let (tick, before) = (vista.tick, vista.tick - SNAPSHOT_INTERVAL);
        let Books { ledger, receipt, last_sent } = self.books.get_or_insert_with(|| {
            let receipt = Receipt { base: before, newest: before, arrived: 0 };
            Books { ledger: Ledger::new(before), receipt, last_sent: tick }
        });
        ledger.settle(receipt.newest, |tick, changes| {
            if !receipt.includes(tick) {
                self.interest.note_lost(changes, tick);
            }
            receipt.includes(tick)
        });
        // After a long silence nothing is sent that a receipt could not vouch for.
        let news = if receipt.reaches(tick) {
            self.interest.gather(vista, &own, ledger.base())
        } else {
            News::default()
        };

        let header = Header { tick, base_age: tick.since(ledger.base()) as u32, last_command, own };
        ledger.settled().warm(&news.changes);
        let urgency = |change: &Change| self.interest.urgency(change, vista, ledger.settled());
        let writer = || SnapshotWriter::new(&header, ledger.settled(), vista.gravity);
        let (snapshot, changes) = write_most_urgent(news, urgency, writer);
        self.interest.note_sent(&changes, tick);
        ledger.record(tick, changes);
        *last_sent = tick;
        snapshot
    }
}

/// Returns a snapshot, and the changes that it holds.
fn write_most_urgent<'a>(
    News { changes: news, on_course }: News,
    urgency: impl Fn(&Change) -> f32,
    writer: impl Fn() -> SnapshotWriter<'a>,
) -> (Vec<u8>, Vec<Change>) {
    // Says how many fitted, unless all did.
    let write = |changes: &[Change]| {
        let (mut writer, mut confirmed) = (writer(), on_course.iter().copied().peekable());
        for (fitted, change) in changes.iter().enumerate() {
            let mut earlier = std::iter::from_fn(|| confirmed.next_if(|slot| *slot < change.slot));
            if !(earlier.all(|slot| writer.confirm(slot)) && writer.push(change)) {
                return Err(fitted);
            }
        }
        if confirmed.all(|slot| writer.confirm(slot)) {
            Ok(writer.finish())
        } else {
            Err(changes.len().saturating_sub(1))
        }
    };
    if news.len() <= MAX_CHANGES
        && let Ok(snapshot) = write(&news)
    {
        return (snapshot, news);
    }

    // The bits of a positive number sort as the number does.
    let mut ranked: Vec<_> =
        news.iter().map(|it| Reverse(urgency(it).to_bits())).zip(0u32..).collect();
    ranked.sort_unstable();
    let mut scales = writer();
    let mut room = scales.spare_bits().checked_sub(on_course.len() * (SLOT_BITS + 1));
    let fitting = ranked.iter().take_while(|(_, index)| {
        room = room
            .and_then(|room| room.checked_sub(scales.cost_of(&news[*index as usize]) + SLOT_BITS));
        room.is_some()
    });
    let mut count = fitting.count();
    loop {
        let mut chosen: Vec<u32> = ranked[..count].iter().map(|(_, index)| *index).collect();
        chosen.sort_unstable();
        let changes: Vec<Change> = chosen.iter().map(|index| news[*index as usize]).collect();
        match write(&changes) {
            Ok(snapshot) => return (snapshot, changes),
            // Slots that are far apart take more bits than was allowed for.
            Err(fitted) if count > 0 => count = fitted,
            Err(_) => return (writer().finish(), Vec::new()),
        }
    }
}
