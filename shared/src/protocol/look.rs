//! Everything about an actor that is drawn, apart from where it is.

use std::f32::consts::TAU;

use glam::{EulerRot, Quat};

use super::Malformed;
use super::bits::{BitReader, BitSink};
use crate::angle::{Pitch, Yaw};
use crate::day::WorldEvent;
use crate::pose::{Act, Action, Stance};
use crate::time::{Tick, Ticks};

const YAW_BITS: u32 = 7;
const PITCH_SHIFT: u32 = 10;
const HEALTH_BITS: u32 = 5;
const FULL_HEALTH: f32 = ((1 << HEALTH_BITS) - 1) as f32;
const NO_ACT: u8 = Act::ALL.len() as u8;

/// Plain integers in eight bytes, because a server compares millions a second.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Look {
    yaw: u8,
    pitch: i8,
    health: u8,
    /// The stance in three bits, and the act above them.
    doing: u8,
    started: Tick,
}

impl Look {
    /// `health` is from 0 to 1.
    #[inline]
    pub fn new(
        yaw: Yaw,
        pitch: Pitch,
        health: f32,
        stance: Stance,
        action: Option<Action>,
    ) -> Look {
        Look {
            yaw: (yaw.0.wrapping_add(1 << (15 - YAW_BITS)) >> (16 - YAW_BITS)) as u8,
            pitch: (pitch.0.saturating_add(1 << (PITCH_SHIFT - 1)) >> PITCH_SHIFT) as i8,
            // Rounds up, so that only the dead show none.
            health: (health.clamp(0.0, 1.0) * FULL_HEALTH + 0.999) as u8,
            doing: action.map_or(NO_ACT, |action| action.act as u8) << 3 | stance as u8,
            started: action.map(|action| action.started).unwrap_or_default(),
        }
    }

    /// For a thing that can lie any way up. It has no health, so its roll goes there.
    pub fn tumbled(rotation: Quat) -> Look {
        let (yaw, pitch, roll) = rotation.to_euler(EulerRot::YXZ);
        let roll = (roll / TAU).rem_euclid(1.0) - 0.5 / FULL_HEALTH;
        Look::new(Yaw::from_radians(yaw), Pitch::from_radians(pitch), roll, Stance::Standing, None)
    }

    /// For a fixture. It has no health, so the last event that it reacted to goes there.
    pub fn after(yaw: Yaw, event: Option<WorldEvent>) -> Look {
        Look {
            health: event.map_or(FULL_HEALTH as u8, |event| event as u8),
            ..Look::new(yaw, Pitch::default(), 1.0, Stance::Standing, None)
        }
    }

    /// Of a look that is [`Look::after`] one.
    pub fn event(health: f32) -> Option<WorldEvent> {
        WorldEvent::ALL.get((health * FULL_HEALTH).round() as usize).copied()
    }

    /// Of a look that is [`Look::tumbled`].
    pub fn rotation(yaw: Yaw, pitch: Pitch, health: f32) -> Quat {
        Quat::from_euler(EulerRot::YXZ, yaw.radians(), pitch.radians(), health * TAU)
    }

    /// What both sides assume of an actor that is new to them.
    pub fn usual() -> Look {
        Look::new(Yaw::default(), Pitch::default(), 1.0, Stance::Standing, None)
    }

    #[inline]
    pub fn yaw(&self) -> Yaw {
        Yaw(u16::from(self.yaw) << (16 - YAW_BITS))
    }

    #[inline]
    pub fn pitch(&self) -> Pitch {
        Pitch(i16::from(self.pitch) << PITCH_SHIFT)
    }

    #[inline]
    pub fn health(&self) -> f32 {
        f32::from(self.health) / FULL_HEALTH
    }

    #[inline]
    pub fn stance(&self) -> Stance {
        Stance::ALL.get(usize::from(self.doing % 8)).copied().unwrap_or_default()
    }

    #[inline]
    pub fn action(&self) -> Option<Action> {
        Act::ALL
            .get(usize::from(self.doing >> 3))
            .map(|act| Action { act: *act, started: self.started })
    }

    /// Whether the two differ, apart from a turn of at most `slack` steps.
    #[inline]
    pub fn differs_from(&self, other: &Look, slack: u8) -> bool {
        (self.turn_from(other).unsigned_abs().max(self.pitch.abs_diff(other.pitch)) > slack)
            | (self.health != other.health)
            | (self.doing != other.doing)
            | (self.started != other.started)
    }

    #[inline]
    fn turn_from(&self, other: &Look) -> i8 {
        (self.yaw.wrapping_sub(other.yaw) << (8 - YAW_BITS)) as i8 >> (8 - YAW_BITS)
    }

    /// This look, but facing as another does on each axis on which that is at most `slack` steps off.
    #[inline]
    pub fn facing_as(self, other: &Look, slack: u8) -> Look {
        let yaw = if self.turn_from(other).unsigned_abs() > slack { self.yaw } else { other.yaw };
        let pitch = if self.pitch.abs_diff(other.pitch) > slack { self.pitch } else { other.pitch };
        Look { yaw, pitch, ..self }
    }
}

/// How one look differs from another.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Retouch {
    turn: i8,
    pitch: Option<i8>,
    health: Option<u8>,
    doing: Option<u8>,
    /// How long ago the act began.
    age: Option<Ticks>,
}

impl Retouch {
    #[inline(always)]
    pub fn between(known: &Look, look: &Look, now: Tick) -> Retouch {
        let has_begun = look.action().is_some() && look.started != known.started;
        Retouch {
            turn: look.turn_from(known),
            pitch: Some(look.pitch).filter(|it| *it != known.pitch),
            health: Some(look.health).filter(|it| *it != known.health),
            doing: Some(look.doing).filter(|it| *it != known.doing),
            age: has_begun.then(|| Ticks(now.since(look.started) as u32)),
        }
    }

    #[inline]
    pub fn apply(&self, known: Look, now: Tick) -> Look {
        let look = Look {
            yaw: known.yaw.wrapping_add_signed(self.turn) % (1 << YAW_BITS),
            pitch: self.pitch.unwrap_or(known.pitch),
            health: self.health.unwrap_or(known.health),
            doing: self.doing.unwrap_or(known.doing),
            started: self.age.map_or(known.started, |age| now - age),
        };
        Look { started: look.action().map(|it| it.started).unwrap_or_default(), ..look }
    }

    #[inline(always)]
    pub fn only_turns(&self) -> bool {
        *self == Retouch { turn: self.turn, ..Retouch::default() }
    }

    #[inline(always)]
    pub fn write_turn(&self, sink: &mut impl BitSink) {
        if sink.flag(self.turn != 0) {
            sink.signed(self.turn.into(), 4);
        }
    }

    #[inline(always)]
    pub fn read_turn(&mut self, reader: &mut BitReader) -> Result<(), Malformed> {
        self.turn = if reader.flag()? { reader.signed(4)? as i8 } else { 0 };
        Ok(())
    }

    #[inline(always)]
    pub fn write_rest(&self, sink: &mut impl BitSink) {
        sink.optional(self.pitch.map(|pitch| pitch as u32), 16 - PITCH_SHIFT);
        sink.optional(self.health.map(u32::from), HEALTH_BITS);
        sink.optional(self.doing.map(u32::from), 6);
        if sink.flag(self.age.is_some()) {
            sink.unsigned(self.age.unwrap_or_default().0, 2);
        }
    }

    #[inline]
    pub fn read_rest(&mut self, reader: &mut BitReader) -> Result<(), Malformed> {
        let pitch = reader.optional(16 - PITCH_SHIFT)?;
        self.pitch = pitch.map(|bits| ((bits << PITCH_SHIFT) as i16 >> PITCH_SHIFT) as i8);
        self.health = reader.optional(HEALTH_BITS)?.map(|bits| bits as u8);
        self.doing = reader.optional(6)?.map(|bits| bits as u8);
        self.age = reader.flag()?.then(|| reader.unsigned(2)).transpose()?.map(Ticks);
        Ok(())
    }
}
