//! Writes one client's snapshots, and makes good those that were lost.

use std::collections::VecDeque;

use ravelin_shared::protocol::commands::CommandNumber;
use ravelin_shared::protocol::receipt::Receipt;
use ravelin_shared::protocol::snapshot::{Header, Own, SNAPSHOT_INTERVAL, SnapshotWriter};
use ravelin_shared::protocol::table::Slot;
use ravelin_shared::time::{Tick, Ticks};

use super::atlas::{Brief, Range};
use super::interest::{Desk, Interest, News, State};
use super::triage;
use super::vista::Vista;

/// For this long after a loss, the news that matters most is told twice if there is room. It then
/// need not wait a round trip when the next snapshot is lost.
const CAUTION: Ticks = Ticks::from_seconds(10.0);
/// A snapshot counts as lost once one that is this much newer has arrived.
const OVERTAKEN: Ticks = Ticks(2 * SNAPSHOT_INTERVAL.0);
/// A change of velocity that would leave an actor far off course within a round trip, in m/s.
const SHARP: f32 = 2.5;
/// In bits: what a repeat takes, and how short of full a crowded snapshot aims.
const ECHO_BITS: usize = 110;
const MARGIN_BITS: isize = 48;

#[derive(Default)]
pub struct View {
    interest: Interest,
    /// The snapshots that no receipt has told of yet, each with the slots that it changed.
    in_doubt: VecDeque<(Tick, Vec<Slot>)>,
    receipt: Option<Receipt>,
    last_sent: Option<Tick>,
    last_lost: Option<Tick>,
    /// How many bits less its crowded snapshots take than was reckoned.
    slack: isize,
}

impl View {
    pub fn acknowledge(&mut self, receipt: Receipt) {
        if self.receipt.is_none_or(|known| receipt.newest.has_reached(known.newest))
            && self.last_sent.is_some_and(|sent| sent.has_reached(receipt.newest))
        {
            self.receipt = Some(receipt);
        }
    }

    pub fn warm(&self) {
        self.interest.warm();
    }

    pub fn snapshot(
        &mut self,
        vista: &Vista,
        own: Own,
        last_command: CommandNumber,
        desk: &mut Desk,
    ) -> Vec<u8> {
        let tick = vista.tick;
        if self.last_sent.replace(tick) != Some(tick - SNAPSHOT_INTERVAL) {
            self.interest.doubt_all();
        }
        self.settle(tick);
        self.interest.gather(vista, &own, desk);

        let header = Header { tick, last_command, own };
        let mut writer = SnapshotWriter::new(&header, vista.gravity);
        let room = writer.spare_bits().saturating_add_signed(self.slack);
        let is_crowded = desk.news.iter().map(triage::cost_of).sum::<usize>() > room;
        if is_crowded {
            triage::sift(desk, room, &self.interest, vista);
        }
        let Desk { news, rest, .. } = desk;
        let uncommon = news.iter().filter(|it| !matches!(it.state, State::InStep | State::Vacated));
        let is_new_to_wait = |it: &&News| it.state == State::InStep && !it.is_confirmation();
        for it in uncommon.chain(rest.iter().filter(is_new_to_wait)) {
            self.interest.warm_for(it, vista);
        }

        let (mut told, mut count, mut overflow) = (vec![Slot(0); news.len()], 0, 0);
        for it in news.iter() {
            let fits = self.interest.write(it, &mut writer, vista);
            if !fits {
                rest.push(*it);
                overflow += triage::cost_of(it);
            }
            told[count] = it.slot;
            count += usize::from(fits & !it.is_confirmation());
        }
        told.truncate(count);
        self.in_doubt.push_back((tick, told));
        for it in rest.drain(..).filter(|it| !it.is_confirmation()) {
            self.interest.pass_over(&it, vista);
        }

        if is_crowded || overflow > 0 {
            let unused = writer.spare_bits() as isize - overflow as isize;
            self.slack = (self.slack + (unused - MARGIN_BITS) / 2).clamp(-3000, 3000);
        }
        if overflow == 0 && self.last_lost.is_some_and(|at| !tick.has_reached(at + CAUTION)) {
            self.echo(news, writer.spare_bits() / ECHO_BITS, vista);
        }
        writer.finish()
    }

    fn settle(&mut self, now: Tick) {
        let is_settled = |(tick, _): &mut (Tick, _)| {
            now.has_reached(*tick + Receipt::REACH)
                || self.receipt.is_some_and(|it| {
                    it.includes(*tick) || it.newest.has_reached(*tick + OVERTAKEN)
                })
        };
        while let Some((tick, slots)) = self.in_doubt.pop_front_if(is_settled) {
            if !self.receipt.is_some_and(|receipt| receipt.includes(tick)) {
                self.interest.lose(tick, &slots);
                self.last_lost = Some(now);
            }
        }
    }

    /// For near actors, and any that came, went or turned sharply.
    fn echo(&mut self, news: &[News], mut room: usize, vista: &Vista) {
        for it in news.iter().filter(|it| !it.is_confirmation()) {
            let is_whole = matches!(it.state, State::Unknown | State::Vacated);
            let swerve = f32::from(self.interest.sight(it.slot, vista).0.swerve());
            let is_sharp = swerve * Brief::SWERVE_STEP >= SHARP;
            if is_whole || is_sharp || self.interest.range_of(it.slot) == Range::Near {
                room -= usize::from(self.interest.echo(it.slot, room > 0));
            }
        }
    }
}
