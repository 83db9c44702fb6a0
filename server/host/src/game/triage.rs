//! Picks the news that goes first, when not all of it fits one datagram.

use ravelin_shared::protocol::snapshot::{MAX_NEAR, SNAPSHOT_INTERVAL};

use super::atlas::{Brief, Range, Square, stir};
use super::interest::{Desk, Interest, News, State};
use super::vista::{TOLERANCES, Vista};

/// A client ranks its neighbours a little differently, so a few more are served than must be.
const NEAR_COUNT: usize = MAX_NEAR + MAX_NEAR / 10;

/// Roughly how many bits some news takes, with its slot's number.
#[inline]
pub fn cost_of(news: &News) -> usize {
    5 + match news.state {
        State::InStep => news.parcel.bits() as usize,
        State::Empty | State::Vacated => 4,
        State::Turned(_) | State::Behind => 42,
        State::Unknown => 100,
    }
}

/// Leaves in `news` what is worth most for its bits, up to `room` of those, and moves the
/// others to `rest`.
pub fn sift(
    Desk { news, rest, .. }: &mut Desk,
    mut room: usize,
    interest: &Interest,
    vista: &Vista,
) {
    let sights = news.iter().map(|it| (it, interest.sight(it.slot, vista)));
    let movers = sights.map(|(it, (brief, distance))| {
        let is_near = it.state != State::Vacated && interest.range_of(it.slot) == Range::Near;
        if is_near && brief.stir() & stir::MOVES != 0 { distance } else { Square::ANY }
    });
    let movers: Vec<Square> = movers.collect();
    let mut nearest: Vec<Square> = movers.iter().copied().filter(|it| *it < Square::ANY).collect();
    let limit = match nearest.len() > NEAR_COUNT {
        true => *nearest.select_nth_unstable(NEAR_COUNT).1,
        false => Square::ANY,
    };

    let mut costs = [0; 256];
    let ranks = news.iter().zip(movers).map(|(it, distance)| {
        let rank = if distance < limit { u8::MAX } else { rank_of(it, interest, vista) };
        costs[usize::from(rank)] += cost_of(it);
        rank
    });
    let mut ranks = ranks.collect::<Vec<u8>>().into_iter();
    let mut fits = |rank: &u8| room.checked_sub(costs[usize::from(*rank)]).map(|left| room = left);
    let last = (0..=u8::MAX).rev().find(|rank| fits(rank).is_none()).unwrap_or_default();
    news.retain(|it| {
        let rank = ranks.next().unwrap_or_default();
        let is_squeezed_in = rank == last && room >= cost_of(it);
        room -= cost_of(it) * usize::from(is_squeezed_in);
        if rank <= last && !is_squeezed_in {
            rest.push(*it);
        }
        rank > last || is_squeezed_in
    });
}

/// It grows while news waits, so that none waits for ever.
#[inline]
fn rank_of(news: &News, interest: &Interest, vista: &Vista) -> u8 {
    if news.is_confirmation() {
        return 0;
    }
    let (brief, distance) = interest.sight(news.slot, vista);
    let (waited, swerve) = match news.state {
        State::InStep | State::Turned(_) => (0.0, brief.swerve()),
        _ => (interest.entry(news.slot).waited.into(), interest.entry(news.slot).swerve),
    };
    let worth = waited / 7.0
        + match news.state {
            State::Empty | State::Vacated => 30.0,
            State::Unknown => 4.0 + 200.0 / (distance.metres() + 1.0),
            // Roughly how far off the client will be, in tolerances.
            State::InStep | State::Turned(_) | State::Behind => {
                let seconds = (waited + 1.0) * SNAPSHOT_INTERVAL.seconds();
                let tolerance = TOLERANCES[interest.range_of(news.slot) as usize].metres;
                1.0 + f32::from(swerve) * Brief::SWERVE_STEP * seconds / tolerance
            }
        };
    // The bits of a positive number rise with its logarithm. This gives 16 ranks to each doubling.
    const LEAST: f32 = 1.0 / 256.0;
    let steps = (worth / cost_of(news) as f32).to_bits().saturating_sub(LEAST.to_bits()) >> 19;
    steps.clamp(1, 254) as u8
}
