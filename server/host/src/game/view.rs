//! Writes one client's snapshots.

use ravelin_shared::protocol::MAX_MESSAGE_BYTES;
use ravelin_shared::protocol::commands::CommandNumber;
use ravelin_shared::protocol::receipt::Receipt;
use ravelin_shared::protocol::snapshot::{Header, Own, SNAPSHOT_INTERVAL, SnapshotWriter};
use ravelin_shared::time::Tick;

use super::desk::{Desk, News, State, pick};
use super::interest::Interest;
use super::outbox::Outbox;
use super::triage;
use super::vista::Vista;

/// How many bits short of full a crowded snapshot aims.
const MARGIN_BITS: isize = 48;

#[derive(Default)]
pub struct View {
    interest: Interest,
    outbox: Outbox,
    last_sent: Option<Tick>,
    /// How many bits less its crowded snapshots take than was reckoned.
    slack: isize,
}

impl View {
    pub fn acknowledge(&mut self, receipt: Receipt) {
        if self.last_sent.is_some_and(|sent| sent.has_reached(receipt.newest)) {
            self.outbox.acknowledge(receipt);
        }
    }

    pub fn warm(&self) {
        self.interest.warm();
    }

    /// Sends a new snapshot, after any old ones that are due again.
    pub fn serve(
        &mut self,
        vista: &Vista,
        (own, last_command): (Own, CommandNumber),
        desk: &mut Desk,
        mut send: impl FnMut(Vec<u8>),
    ) {
        let tick = vista.tick;
        let follows_on = self.last_sent.replace(tick) == Some(tick - SNAPSHOT_INTERVAL);
        // After a long outage it is shorter to tell the whole view anew.
        let retelling = MAX_MESSAGE_BYTES + self.interest.count() * News::WHOLE_BITS / 8;
        if !(self.outbox.settle(tick, retelling) && follows_on) {
            self.interest.doubt_all();
        }
        self.outbox.repeat(tick, &mut send);
        let snapshot = self.write(vista, &Header { tick, last_command, own }, desk);
        self.outbox.keep(tick, &snapshot);
        send(snapshot);
    }

    fn write(&mut self, vista: &Vista, header: &Header, desk: &mut Desk) -> Vec<u8> {
        self.interest.gather(vista, &header.own, desk);
        let mut writer = SnapshotWriter::new(header, vista.gravity, self.outbox.room());
        let room = writer.spare_bits().saturating_add_signed(self.slack);
        let is_crowded = desk.news.iter().map(News::bits).sum::<usize>() > room;
        if is_crowded {
            triage::sift(desk, room);
        }
        let Desk { briefs, news, rest, places, .. } = desk;
        let needs_track = |it: &News| (it.state != State::InStep) & (it.state != State::Vacated);
        pick(places, news.len(), (0..).zip(news.iter().map(needs_track)));
        let newly_behind = rest.iter().filter(|it| it.state == State::InStep);
        for it in places.iter().map(|place| &news[*place as usize]).chain(newly_behind) {
            self.interest.warm_for(it, vista);
        }

        let mut overflow = 0;
        for it in news.iter() {
            if !self.interest.write(it, &mut writer, vista) {
                rest.extend(Some(*it).filter(|it| !it.is_confirmation()));
                overflow += it.bits();
            }
        }
        for it in rest.drain(..) {
            self.interest.pass_over(&it, briefs[it.slot.index()].swerve(), vista);
        }

        if is_crowded || overflow > 0 {
            let unused = writer.spare_bits() as isize - overflow as isize;
            self.slack = (self.slack + (unused - MARGIN_BITS) / 2).clamp(-3000, 3000);
        }
        writer.finish()
    }
}
