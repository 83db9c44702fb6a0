//! Everything about an actor that is drawn, apart from where it is.

use std::f32::consts::TAU;

use glam::{EulerRot, Quat};

use super::Malformed;
use super::bits::{BitReader, BitWriter};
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

    #[inline(always)]
    pub(super) fn write(&self, writer: &mut BitWriter, known: &Look, now: Tick) {
        if writer.flag(self.yaw != known.yaw) {
            writer.signed(self.turn_from(known).into(), 3);
        }
        if !writer.flag(Look { yaw: known.yaw, ..*self } != *known) {
            return;
        }
        if writer.flag(self.pitch != known.pitch) {
            writer.bits(self.pitch as u32, 16 - PITCH_SHIFT);
        }
        if writer.flag(self.health != known.health) {
            writer.bits(self.health.into(), HEALTH_BITS);
        }
        if writer.flag(self.doing != known.doing) {
            writer.bits(self.doing.into(), 6);
        }
        if self.action().is_some() && writer.flag(self.started != known.started) {
            writer.unsigned(now.since(self.started) as u32, 2);
        }
    }

    pub(super) fn read(reader: &mut BitReader, known: &Look, now: Tick) -> Result<Look, Malformed> {
        let mut look = *known;
        if reader.flag()? {
            look.yaw = known.yaw.wrapping_add(reader.signed(3)? as u8) % (1 << YAW_BITS);
        }
        if !reader.flag()? {
            return Ok(look);
        }
        if reader.flag()? {
            look.pitch =
                ((reader.bits(16 - PITCH_SHIFT)? << PITCH_SHIFT) as i16 >> PITCH_SHIFT) as i8;
        }
        if reader.flag()? {
            look.health = reader.bits(HEALTH_BITS)? as u8;
        }
        if reader.flag()? {
            look.doing = reader.bits(6)? as u8;
        }
        if look.action().is_none() {
            look.started = Tick::default();
        } else if reader.flag()? {
            look.started = now - Ticks(reader.unsigned(2)?);
        }
        Ok(look)
    }
}
