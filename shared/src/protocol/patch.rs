//! How a track differs from where an earlier one has led.
//!
//! A patch can be read without that earlier track. So a client that has missed a snapshot can still
//! read the next ones, and is wrong only about the actors whose news it missed.

use glam::IVec3;

use super::Malformed;
use super::bits::{BitReader, BitSink};
use super::look::Retouch;
use super::snapshot::SNAPSHOT_INTERVAL;
use super::track::{Grain, Track};
use crate::kit::Gear;
use crate::time::{Tick, Ticks};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Patch {
    turn: Option<Turn>,
    look: Retouch,
    gear: Option<Gear>,
}

/// A new course, in the steps of its grain.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Turn {
    grain: Grain,
    /// How many snapshots ago it began.
    age: u32,
    moved: IVec3,
    /// `None` is a halt.
    sped: Option<IVec3>,
}

/// How much a patch has to say, which decides how it is written.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Scope {
    /// What has changed since the last snapshot.
    Fresh,
    /// What has changed since an older one.
    Late,
    /// All about a stranger, who is taken to stand at the viewer's feet.
    Whole,
}

impl Scope {
    /// The Golomb orders for a position and a velocity, over the ground and in height. Each is
    /// about the number of bits in a usual difference.
    #[inline(always)]
    fn orders(self, grain: Grain, is_abrupt: bool) -> [[u32; 2]; 2] {
        let [of_position, of_velocity] = match (self, grain) {
            (Scope::Whole, Grain::Fine) => [[11, 7], [4, 2]],
            (Scope::Whole, Grain::Coarse) => [[8, 5], [3, 1]],
            (_, Grain::Fine) => [[1, 0], [3, 1]],
            (_, Grain::Coarse) => [[0, 0], [3, 0]],
        };
        [of_position, if is_abrupt { [5, 5] } else { of_velocity }]
    }
}

impl Turn {
    /// Its tick, and where the known track has led by then.
    #[inline(always)]
    fn start(&self, known: &Track, now: Tick, gravity: f32) -> (Tick, [IVec3; 2]) {
        let tick = now - Ticks(self.age.wrapping_mul(SNAPSHOT_INTERVAL.0));
        let (at, velocity) = (known.position_at(tick, gravity), known.velocity_at(tick, gravity));
        (tick, self.grain.steps_in(at, velocity))
    }
}

impl Patch {
    /// `now` is the tick of the snapshot that it goes in.
    #[inline(always)]
    pub fn between(known: &Track, track: &Track, now: Tick, gravity: f32) -> Patch {
        let turn = (!track.goes_with(known)).then(|| {
            let (([position, velocity], grain), moves) = (track.steps(), !track.is_still());
            let age = if moves { now.since(track.tick()) as u32 / SNAPSHOT_INTERVAL.0 } else { 0 };
            let turn = Turn { grain, age, moved: IVec3::ZERO, sped: None };
            let (_, assumed) = turn.start(known, now, gravity);
            let sped = moves.then(|| velocity.wrapping_sub(assumed[1]));
            Turn { moved: position.wrapping_sub(assumed[0]), sped, ..turn }
        });
        let gear = Some(track.gear).filter(|gear| *gear != known.gear);
        Patch { turn, look: Retouch::between(&known.look, &track.look, now), gear }
    }

    #[inline]
    pub fn apply(&self, known: &Track, now: Tick, gravity: f32) -> Track {
        let mut track = self.turn.map_or(*known, |turn| {
            let (tick, [position, velocity]) = turn.start(known, now, gravity);
            let velocity = turn.sped.map_or(IVec3::ZERO, |sped| velocity.wrapping_add(sped));
            known.with_steps(tick, [position.wrapping_add(turn.moved), velocity], turn.grain)
        });
        (track.look, track.gear) =
            (self.look.apply(known.look, now), self.gear.unwrap_or(known.gear));
        track
    }

    pub(super) fn is_fresh(&self) -> bool {
        self.turn.is_none_or(|turn| turn.age == 0)
    }

    /// It starts with a form: no turn, a rare one, a fine one or a coarse one. The rare are halts and
    /// abrupt turns.
    #[inline(always)]
    pub(super) fn write(&self, sink: &mut impl BitSink, scope: Scope) {
        match self.turn {
            None => sink.bits(0, 2),
            Some(Turn { grain, age, moved, sped }) => {
                let (is_coarse, is_abrupt) = (grain == Grain::Coarse, sped.is_some_and(is_abrupt));
                if sped.is_some() && !is_abrupt {
                    sink.bits(2 + u32::from(is_coarse), 2);
                } else {
                    sink.bits(1, 2);
                    sink.optional(is_abrupt.then_some(is_coarse.into()), 1);
                }
                let [of_position, of_velocity] = scope.orders(grain, is_abrupt);
                if let Some(sped) = sped {
                    write_steps(sink, sped, of_velocity);
                    if scope != Scope::Fresh {
                        sink.unsigned(age, 2);
                    }
                }
                write_steps(sink, moved.wrapping_sub(drift_of(sped)), of_position);
            }
        }
        self.look.write_turn(sink);
        if sink.flag(!self.look.only_turns() || self.gear.is_some()) {
            self.look.write_rest(sink);
            sink.optional(self.gear.map(|gear| gear.0.into()), 16);
        }
    }

    #[inline(always)]
    pub(super) fn read(reader: &mut BitReader, scope: Scope) -> Result<Patch, Malformed> {
        let mut patch = Patch { turn: None, look: Retouch::default(), gear: None };
        if let form @ 1.. = reader.bits(2)? {
            let abrupt = if form == 1 { reader.optional(1)? } else { None };
            let grain = if form == 3 || abrupt == Some(1) { Grain::Coarse } else { Grain::Fine };
            let [of_position, of_velocity] = scope.orders(grain, abrupt.is_some());
            let moves = form > 1 || abrupt.is_some();
            let sped = if moves { Some(read_steps(reader, of_velocity)?) } else { None };
            let age = if moves && scope != Scope::Fresh { reader.unsigned(2)? } else { 0 };
            let moved = read_steps(reader, of_position)?.wrapping_add(drift_of(sped));
            patch.turn = Some(Turn { grain, age, moved, sped });
        }
        patch.look.read_turn(reader)?;
        if reader.flag()? {
            patch.look.read_rest(reader)?;
            patch.gear = reader.optional(16)?.map(|bits| Gear(bits as u16));
        }
        Ok(patch)
    }
}

/// A throw, a bounce or a jump, whose numbers are far larger than a walker's.
#[inline(always)]
fn is_abrupt(sped: IVec3) -> bool {
    (sped.y.unsigned_abs() >= 14) | (sped.x.unsigned_abs().max(sped.z.unsigned_abs()) >= 60)
}

/// How far a change of velocity has usually taken an actor off its track by the time that it is
/// told. In either grain it is about an eighth as many steps.
#[inline(always)]
fn drift_of(sped: Option<IVec3>) -> IVec3 {
    sped.unwrap_or_default().wrapping_add(IVec3::splat(4)) >> 3
}

#[inline(always)]
fn write_steps(sink: &mut impl BitSink, steps: IVec3, [across, up]: [u32; 2]) {
    sink.signed(steps.x, across);
    sink.signed(steps.y, up);
    sink.signed(steps.z, across);
}

#[inline(always)]
fn read_steps(reader: &mut BitReader, [across, up]: [u32; 2]) -> Result<IVec3, Malformed> {
    Ok(IVec3::new(reader.signed(across)?, reader.signed(up)?, reader.signed(across)?))
}
