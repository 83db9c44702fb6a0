//! Writes one client's snapshots, and keeps track of which of them arrived.

use std::cmp::Reverse;

use ravelin_shared::protocol::commands::CommandNumber;
use ravelin_shared::protocol::ledger::{Ledger, Receipt};
use ravelin_shared::protocol::snapshot::{Header, Own, SNAPSHOT_INTERVAL, SnapshotWriter};
use ravelin_shared::time::{Tick, Ticks};

use super::interest::{Interest, News, Told};
use super::vista::Vista;

/// A slot's number takes about this many bits.
const SLOT_BITS: usize = 4;
/// More news than this seldom fits, so writing it all is not worth a try.
const MAX_NEWS: usize = 500;
/// Receipts that leap this far show an outage. Waiting a round trip to learn of each further loss
/// would drag the recovery out, so for so many snapshots, spare room repeats the news that is in doubt.
const OUTAGE: Ticks = Ticks(6 * SNAPSHOT_INTERVAL.0);
const REPEATS: u8 = 30;

#[derive(Default)]
pub struct View {
    interest: Interest,
    repeats_left: u8,
    /// From the first snapshot on.
    books: Option<Books>,
}

struct Books {
    ledger: Ledger<Told>,
    receipt: Receipt,
    last_sent: Tick,
}

impl View {
    pub fn acknowledge(&mut self, receipt: Receipt) {
        let Some(books) = &mut self.books else { return };
        if receipt.newest.since(books.receipt.newest) > 0
            && books.last_sent.has_reached(receipt.newest)
        {
            if receipt.newest.has_reached(books.receipt.newest + OUTAGE) {
                self.repeats_left = REPEATS;
            }
            books.receipt = receipt;
        }
    }

    /// `news` is room to work in, which is still in the cache from the client before.
    pub fn snapshot(
        &mut self,
        vista: &Vista,
        own: Own,
        last_command: CommandNumber,
        news: &mut Vec<News>,
    ) -> Vec<u8> {
        self.interest.warm();
        let (tick, before) = (vista.tick, vista.tick - SNAPSHOT_INTERVAL);
        let Books { ledger, receipt, last_sent } = self.books.get_or_insert_with(|| {
            let receipt = Receipt { base: before, newest: before, arrived: 0 };
            Books { ledger: Ledger::new(before), receipt, last_sent: tick }
        });
        ledger.settle(receipt.newest, |tick, told| {
            self.interest.settle(told, receipt.includes(tick))
        });
        // After a long silence nothing is sent that a receipt could not vouch for.
        let can_tell = receipt.reaches(tick) && !ledger.is_full();
        if can_tell {
            self.interest.is_recovering = self.repeats_left > 0;
            self.interest.gather(vista, &own, news);
            self.repeats_left = self.repeats_left.saturating_sub(1);
        } else {
            news.clear()
        }

        let header = Header { tick, base_age: tick.since(ledger.base()) as u32, last_command, own };
        let whole = (news.len() <= MAX_NEWS).then(|| write(&header, news, vista).ok()).flatten();
        let snapshot =
            whole.unwrap_or_else(|| write_most_urgent(&header, news, &mut self.interest, vista));

        let mut told = Vec::with_capacity(news.len());
        told.extend(news.iter().filter(|it| !it.is_confirmation).map(|it| it.told));
        self.interest.note_sent(&told);
        ledger.record(tick, told);
        *last_sent = tick;
        snapshot
    }
}

/// `Err` says how much of the news would have fitted.
fn write(header: &Header, news: &[News], vista: &Vista) -> Result<Vec<u8>, usize> {
    let mut writer = SnapshotWriter::new(header, vista.gravity);
    match news.iter().position(|it| !writer.push(it.told.slot, it.update(vista))) {
        Some(fitted) => Err(fitted),
        None => Ok(writer.finish()),
    }
}

/// Leaves in `news` only what the snapshot holds.
fn write_most_urgent(
    header: &Header,
    news: &mut Vec<News>,
    interest: &mut Interest,
    vista: &Vista,
) -> Vec<u8> {
    // The bits of a positive number sort as the number does.
    let urgencies = news.iter().map(|it| Reverse(interest.urgency(it, vista).to_bits()));
    let mut ranked: Vec<_> = urgencies.zip(0u32..).collect();
    ranked.sort_unstable();
    let mut scales = SnapshotWriter::new(header, vista.gravity);
    let mut room = Some(scales.spare_bits());
    let fitting = ranked.iter().take_while(|(_, index)| {
        let cost = scales.cost_of(news[*index as usize].update(vista)) + SLOT_BITS;
        room = room.and_then(|room| room.checked_sub(cost));
        room.is_some()
    });
    let mut count = fitting.count();
    loop {
        let mut is_chosen = vec![false; news.len()];
        ranked[..count].iter().for_each(|(_, index)| is_chosen[*index as usize] = true);
        let chosen: Vec<News> =
            news.iter().zip(is_chosen).filter(|it| it.1).map(|it| *it.0).collect();
        match write(header, &chosen, vista) {
            Ok(snapshot) => {
                ranked[count..]
                    .iter()
                    .for_each(|(_, index)| interest.note_passed_over(&news[*index as usize]));
                *news = chosen;
                return snapshot;
            }
            // Slots that are far apart take more bits than was allowed for.
            Err(fitted) => count = fitted,
        }
    }
}
