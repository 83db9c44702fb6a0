//! Takes a walker round the bodies in its way.
//!
//! What they cost it of its speed, it spends in the nearest free direction. It keeps to one side
//! until it is clear, so it follows the edge of a crowd, and does not dither between two bodies.

use glam::Vec2;
use ravelin_shared::ids::ActorId;

use super::Walker;
use super::jostle::Contact;

/// The turns that it tries, as (cos, sin): sixteenths of a circle. The last backs out from between
/// two bodies that touch.
const TURNS: [Vec2; 5] = [
    Vec2::new(0.924, 0.383),
    Vec2::new(0.707, 0.707),
    Vec2::new(0.383, 0.924),
    Vec2::new(0.0, 1.0),
    Vec2::new(-0.383, 0.924),
];
/// A direction is free of a body if the cosine of the angle to it is less, or is below zero
/// if the two are pressed together.
const GLANCING: f32 = 0.2;
/// It starts to brake at this overlap, in metres, and has stopped at that. Without braking, the back
/// of a crowd would press the front into one spot.
const BRAKES: f32 = -0.1;
const STOPS: f32 = 0.02;
/// A hindrance that is not worth a turn.
const NEGLIGIBLE: f32 = 0.05;
/// After facing someone who comes the other way for this many looks, it squeezes past, and loses no
/// more than that much of its speed.
const STANDOFF: u8 = 10;
const SQUEEZE: f32 = 0.6;
/// A turn needs this much ground, in metres.
const ROOM: f32 = 0.3;
/// For how many looks it keeps to its side once nobody is in its way.
const MEMORY: i8 = 4;

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Swerve {
    /// How much of its speed it loses to those ahead, in 255ths.
    hindrance: u8,
    /// Which of the turns it takes, counted from 1, with the side as its sign. Zero is none.
    turn: i8,
    /// The side that it keeps to as its sign, and for how many more looks.
    lean: i8,
    /// Counts up while it faces someone who comes the other way, and down again after.
    standoff: u8,
}

impl Swerve {
    /// The velocity that it takes in place of the one that it wishes for, and no faster.
    pub fn steer(self, wish: Vec2) -> Vec2 {
        if self.hindrance == 0 {
            return wish;
        }
        let aside = if self.turn == 0 { Vec2::ZERO } else { turned(wish, self.turn) };
        wish.lerp(aside, f32::from(self.hindrance) / 255.0)
    }

    /// The same for any two that steer alike.
    #[inline]
    pub fn effect(self) -> u16 {
        u16::from_le_bytes([self.hindrance, self.turn.cast_unsigned()])
    }

    pub fn is_hindered(self) -> bool {
        self.hindrance > 0
    }

    /// One that squeezes past is pushed aside, but not back.
    pub fn brace(self, wish: Vec2, push: Vec2) -> Vec2 {
        if self.standoff >= STANDOFF && push.dot(wish) < 0.0 {
            push.reject_from(wish)
        } else {
            push
        }
    }

    /// After a look that finds nobody in the way.
    pub fn faded(self) -> Swerve {
        let (lean, standoff) = (self.lean - self.lean.signum(), self.standoff.saturating_sub(1));
        Swerve { lean, standoff, ..Swerve::default() }
    }

    /// `wish` is the velocity that it would have alone. `is_open` says whether a step is clear of walls.
    pub fn next<'a>(
        self,
        wish: Vec2,
        contacts: &[Contact],
        walker_of: impl Fn(ActorId) -> Option<&'a Walker>,
        is_open: impl Fn(Vec2) -> bool,
    ) -> Swerve {
        let ((heading, speed), mut worst, mut hindrance) =
            (wish.normalize_and_length(), None, NEGLIGIBLE);
        for contact in contacts {
            let closing = -contact.away.dot(heading);
            let nearness = (contact.overlap - BRAKES) / (STOPS - BRAKES);
            if closing * nearness <= hindrance {
                continue;
            }
            // One that is moving off is less of a hindrance, so a column keeps its pace.
            let velocity = if contact.overlap < 0.0 { contact.velocity } else { Vec2::ZERO };
            let loss = (closing + contact.away.dot(velocity).min(0.0) / speed) * nearness;
            if loss > hindrance {
                (worst, hindrance) = (Some(contact), loss);
            }
        }
        let Some(blocker) = worst else { return self.faded() };
        let free_turn = |side: i8| {
            let is_free = |turn: &i8| {
                let way = turned(heading, *turn);
                contacts
                    .iter()
                    .all(|it| -it.away.dot(way) < if it.overlap > STOPS { 0.0 } else { GLANCING })
            };
            let mut turns = (1..=TURNS.len() as i8).map(|turn| turn * side);
            turns.find(is_free).filter(|turn| is_open(turned(heading, *turn) * ROOM))
        };
        // Two that meet head on both take the same hand, and so part.
        let nearer_side = if heading.perp_dot(blocker.away) > -0.02 { 1 } else { -1 };
        let other =
            Some(blocker.id).filter(|_| blocker.velocity.dot(heading) < 0.5).and_then(walker_of);
        let is_oncoming = other.is_some_and(|it| it.wish().normalize_or_zero().dot(heading) < -0.3);
        let side = if self.lean == 0 || is_oncoming { nearer_side } else { self.lean.signum() };
        let turn = free_turn(side).or_else(|| free_turn(-side)).unwrap_or(0);

        let standoff = if is_oncoming {
            (self.standoff + 1).min(2 * STANDOFF)
        } else {
            self.standoff.saturating_sub(1)
        };
        let is_squeezing = is_oncoming && standoff >= STANDOFF;
        Swerve {
            hindrance: (hindrance.min(if is_squeezing { SQUEEZE } else { 1.0 }) * 255.0) as u8,
            turn,
            lean: if turn == 0 { side } else { turn.signum() } * MEMORY,
            standoff,
        }
    }
}

fn turned(heading: Vec2, turn: i8) -> Vec2 {
    let by = TURNS[usize::from(turn.unsigned_abs()) - 1];
    heading * by.x + heading.perp() * by.y * f32::from(turn.signum())
}
