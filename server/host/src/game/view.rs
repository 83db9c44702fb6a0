//! Writes one client's snapshots, and keeps track of which of them arrived.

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
        let is_fresh = receipt.newest.since(books.ledger.base()) > 0
            && books.last_sent.has_reached(receipt.newest);
        if !is_fresh {
            return;
        }
        books.receipt = receipt;
        books.ledger.settle(receipt.newest, |tick, changes| {
            if !receipt.includes(tick) {
                self.interest.note_lost(changes, tick);
            }
            receipt.includes(tick)
        });
    }

    pub fn snapshot(&mut self, vista: &Vista, own: Own, last_command: CommandNumber) -> Vec<u8> {
        let (tick, before) = (vista.tick, vista.tick - SNAPSHOT_INTERVAL);
        let Books { ledger, receipt, last_sent } = self.books.get_or_insert_with(|| {
            let receipt = Receipt { base: before, newest: before, arrived: 0 };
            Books { ledger: Ledger::new(before), receipt, last_sent: tick }
        });
        // After a long silence nothing is sent that a receipt could not vouch for.
        let news = if receipt.reaches(tick) {
            self.interest.gather(vista, &own, ledger)
        } else {
            Vec::new()
        };

        let header = Header { tick, base_age: tick.since(ledger.base()) as u32, last_command, own };
        let (snapshot, changes) = write_most_urgent(&news, || {
            SnapshotWriter::new(&header, ledger.settled(), vista.gravity)
        });
        self.interest.note_sent(&changes, vista);
        ledger.record(tick, changes);
        *last_sent = tick;
        snapshot
    }
}

/// Returns a snapshot, and the changes that it holds.
fn write_most_urgent<'a>(
    news: &[News],
    writer: impl Fn() -> SnapshotWriter<'a>,
) -> (Vec<u8>, Vec<Change>) {
    // Says how many fitted, unless all did.
    let write = |changes: Vec<Change>| {
        let mut writer = writer();
        match changes.iter().position(|change| !writer.push(change)) {
            None => Ok((writer.finish(), changes)),
            Some(fitted) => Err(fitted),
        }
    };
    if news.len() <= MAX_CHANGES
        && let Ok(all) = write(news.iter().map(|it| it.change).collect())
    {
        return all;
    }

    let mut ranked: Vec<(u32, u32)> =
        (0..).zip(news).map(|(index, it)| (!it.urgency.to_bits(), index)).collect();
    ranked.sort_unstable();
    let mut scales = writer();
    let mut room = Some(scales.spare_bits());
    let fitting = ranked.iter().take_while(|(_, index)| {
        room = room.and_then(|room| {
            room.checked_sub(scales.cost_of(&news[*index as usize].change) + SLOT_BITS)
        });
        room.is_some()
    });
    let mut count = fitting.count();
    loop {
        let mut chosen: Vec<u32> = ranked[..count].iter().map(|(_, index)| *index).collect();
        chosen.sort_unstable();
        match write(chosen.iter().map(|index| news[*index as usize].change).collect()) {
            Ok(most) => return most,
            // Slots that are far apart take more bits than was allowed for.
            Err(fitted) => count = fitted,
        }
    }
}
