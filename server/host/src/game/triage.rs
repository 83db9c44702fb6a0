//! Picks the news that goes first, when not all of it fits one datagram.

use std::hint::select_unpredictable;

use ravelin_shared::protocol::snapshot::{MAX_NEAR, SNAPSHOT_INTERVAL};

use super::atlas::{Brief, Point, Range, stir};
use super::desk::{Desk, News, State, pick};
use super::vista::TOLERANCES;

/// A client ranks its neighbours a little differently, so a few more are served than must be.
const NEAR_COUNT: usize = MAX_NEAR + MAX_NEAR / 10;

/// By range. A near actor that is astray is the more easily seen.
const WEIGHTS: [f32; 2] = [6.0, 1.0];

/// Leaves in `news` what is worth most for its bits, up to `room` of those, and moves the
/// others to `rest`.
pub fn sift(desk: &mut Desk, mut room: usize) {
    let Desk { viewer, briefs, news, rest, nearest, ranks, .. } = desk;
    ranks.clear();
    ranks.extend(news.iter().map(|it| rank_of(it, &briefs[it.slot.index()], *viewer)));
    let movers = news.iter().zip(0..).map(|(it, place)| {
        let brief = &briefs[it.slot.index()];
        let is_near = (it.state != State::Vacated) & (it.range == Range::Near);
        ((brief.point.square_to(*viewer), place), is_near & (brief.stir() & stir::MOVES != 0))
    });
    pick(nearest, news.len(), movers);
    if nearest.len() > NEAR_COUNT {
        nearest.select_nth_unstable(NEAR_COUNT);
    }
    nearest.iter().take(NEAR_COUNT).for_each(|(_, place)| ranks[*place as usize] = u8::MAX);

    let mut costs = [0; 256];
    news.iter().zip(&*ranks).for_each(|(it, rank)| costs[usize::from(*rank)] += it.bits());
    let mut fits = |rank: &u8| room.checked_sub(costs[usize::from(*rank)]).map(|left| room = left);
    let last = (0..=u8::MAX).rev().find(|rank| fits(rank).is_none()).unwrap_or_default();

    // Each goes to both lists, and stays in one.
    rest.clone_from(news);
    let (mut kept, mut passed) = (0, 0);
    for (place, rank) in ranks.iter().enumerate() {
        let it = news[place];
        let is_squeezed_in = (*rank == last) & (room >= it.bits());
        room -= it.bits() * usize::from(is_squeezed_in);
        let goes = (*rank > last) | is_squeezed_in;
        (news[kept], rest[passed]) = (it, it);
        (kept, passed) =
            (kept + usize::from(goes), passed + usize::from(!goes & !it.is_confirmation()));
    }
    news.truncate(kept);
    rest.truncate(passed);
}

/// It grows while news waits, so that none waits for ever.
#[inline(always)]
fn rank_of(news: &News, brief: &Brief, viewer: Point) -> u8 {
    const LEAST: f32 = 1.0 / 256.0;
    const PER_TOLERANCE: [f32; 2] = [1.0 / TOLERANCES[0].metres, 1.0 / TOLERANCES[1].metres];
    let waited = f32::from(news.wait.snapshots);
    // Roughly how far off the client will be, in tolerances.
    let swerve = f32::from(news.wait.swerve.max(brief.swerve())) * Brief::SWERVE_STEP;
    let error =
        swerve * (waited + 1.0) * SNAPSHOT_INTERVAL.seconds() * PER_TOLERANCE[news.range as usize];
    let worth = (1.0 + error) * WEIGHTS[news.range as usize];
    let worth = select_unpredictable(news.state == State::Vacated, 30.0, worth);
    let of_stranger = 4.0 + 200.0 / (brief.point.square_to(viewer).metres() + 1.0);
    let worth = select_unpredictable(news.state == State::Unknown, of_stranger, worth)
        + waited * (1.0 / 7.0);
    // The bits of a positive number rise with its logarithm. This gives 16 ranks to each doubling.
    let steps = (worth / news.bits() as f32).to_bits().saturating_sub(LEAST.to_bits()) >> 19;
    steps.clamp(1, 254) as u8 * u8::from(!news.is_confirmation())
}
