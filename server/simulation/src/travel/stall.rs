//! Notices a walker that gets nowhere. It steps aside, first one way and then the other, and in the
//! end gives up for a while.

use glam::{Vec2, Vec3Swizzles};
use ravelin_shared::time::{Tick, Ticks};

use super::{Trip, Way};

/// Getting this many strides from where it was counts as progress. A step aside is shorter.
const PROGRESS: f32 = 5.0;
/// It steps aside each time that this long passes with no progress, and for so long.
const PATIENCE: Ticks = Ticks(120);
const SIDESTEP: Ticks = Ticks(18);
/// It gives up after this long with no progress, and tries again after that long.
const GIVES_UP: Ticks = Ticks(480);
const RETRIES: Ticks = Ticks(660);
/// One that has not asked the way for this long was standing on purpose.
const PAUSE: Ticks = Ticks(30);

#[derive(Default)]
pub struct Stall {
    /// Where it last made progress.
    anchor: Vec2,
    /// How long it has tried since then.
    spent: Ticks,
    asked: Tick,
}

impl Stall {
    /// Something has changed, so one that has given up tries again.
    pub fn hope(&mut self) {
        if self.spent >= GIVES_UP {
            self.spent = Ticks(0);
        }
    }

    /// The way to take in place of `way`. Time spent waiting for a search is not held against it.
    pub fn watch(&mut self, way: Way, is_waiting: bool, trip: &Trip, now: Tick) -> Way {
        let elapsed = Ticks(now.since(std::mem::replace(&mut self.asked, now)) as u32);
        let (at, is_within) =
            (trip.from.point, |offset: Vec2, it: f32| offset.length_squared() < it * it);
        let point = match way {
            Way::Towards(point)
                if elapsed <= PAUSE
                    && self.spent < RETRIES
                    && is_within(at - self.anchor, trip.stride * PROGRESS)
                    && !(point == trip.goal.xz()
                        && is_within(at - point, trip.stride + trip.kind.radius)) =>
            {
                point
            }
            _ => {
                (self.anchor, self.spent) = (at, Ticks(0));
                return way;
            }
        };
        if is_waiting {
            return way;
        }
        self.spent.0 += elapsed.0;
        let (round, into) = (self.spent.0 / PATIENCE.0, Ticks(self.spent.0 % PATIENCE.0));
        if self.spent >= GIVES_UP {
            Way::Blocked
        } else if round > 0 && into < SIDESTEP {
            let ahead = (point - at).normalize_or(Vec2::X);
            let aside = if round % 2 == 1 { ahead.perp() } else { -ahead.perp() };
            Way::Towards(at + (aside - ahead / 2.0) * trip.stride * PROGRESS)
        } else {
            way
        }
    }
}
