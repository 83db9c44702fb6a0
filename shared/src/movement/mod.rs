//! One tick of a character's movement. The server runs this, and a client predicts with it.

mod body;
mod effort;

use body::Body;
use glam::{Vec2, Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use crate::angle::{Yaw, lift};
use crate::command::{Buttons, Command};
use crate::content::{Character, Content};
use crate::hull::Hull;
use crate::ids::FixtureId;
use crate::level::{Liquid, Solids};
use crate::pose::Stance;
use crate::standing::Percent;
use crate::time::TICK_SECONDS;

/// In m/s. With the next, it bounds the work of one step.
const MAX_FALL_SPEED: f32 = 55.0;
const MAX_KNOCKBACK: f32 = 60.0;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Motion {
    /// At the feet.
    pub position: Vec3,
    pub velocity: Vec3,
    /// Speed over the ground from hits, in m/s. It halves every tick.
    pub knockback: Vec2,
    pub airborne: bool,
    pub crouched: bool,
    pub support: Support,
    pub ride: Option<Ride>,
}

/// What holds a character up.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Support {
    #[default]
    Ground,
    Water,
    /// A power-up.
    Lift,
}

/// The vehicle that a character drives, and which way that points.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Ride {
    pub vehicle: FixtureId,
    pub yaw: Yaw,
}

/// What running power-ups do to movement.
#[derive(Clone, Copy, Debug)]
pub struct Boost {
    /// Multiplies it.
    pub speed: f32,
    pub flies: bool,
}

impl Boost {
    pub const NONE: Boost = Boost { speed: 1.0, flies: false };
    pub const MAX_SPEED: f32 = 4.0;

    /// With what behaviours do to the speed.
    pub fn at(self, pace: Percent) -> Boost {
        Boost { speed: (self.speed * pace.share()).min(Boost::MAX_SPEED), ..self }
    }
}

impl Motion {
    pub fn at(position: Vec3) -> Motion {
        Motion { position, ..Motion::default() }
    }

    pub fn height(&self, character: &Character) -> f32 {
        character.height_when(self.crouched)
    }

    pub fn eyes(&self, character: &Character) -> Vec3 {
        Hull::of(character, self.position, self.crouched).eyes()
    }

    pub fn stance(&self) -> Stance {
        match self.support {
            _ if self.ride.is_some() => Stance::Seated,
            Support::Water => Stance::Swimming,
            Support::Ground if self.airborne => Stance::Airborne,
            _ if self.crouched => Stance::Crouched,
            _ => Stance::Standing,
        }
    }

    /// What the hands can do of a command. A driver's are on the wheel.
    pub fn allows(&self, command: &Command) -> Command {
        let busy = (Buttons::FIRE | Buttons::PUT_DOWN).when(self.ride.is_some());
        Command { buttons: Buttons(command.buttons.0 & !busy.0), ..*command }
    }

    /// Whether a step from here takes a bounded time.
    pub fn is_plausible(&self) -> bool {
        self.position.length() < 1e6 && self.velocity.length() < 1e3 && self.knockback.is_finite()
    }

    /// This tick's knockback. Half of it is left for the next.
    pub fn take_knockback(&mut self) -> Vec2 {
        if self.knockback == Vec2::ZERO {
            return Vec2::ZERO;
        }
        let knockback = self.knockback.clamp_length_max(MAX_KNOCKBACK);
        let spent = knockback.length_squared() < 1e-4;
        self.knockback = if spent { Vec2::ZERO } else { knockback / 2.0 };
        knockback
    }
}

/// Runs one command. `push` is the speed that other bodies impose.
///
/// Returns the speed at which the character landed, if it did.
pub fn step(
    motion: &mut Motion,
    command: &Command,
    (push, boost): (Vec2, Boost),
    character: &Character,
    content: &Content,
    solids: Solids,
) -> Option<f32> {
    let (rules, depth) =
        (&content.rules, solids.level.depth_in(Liquid::Water, motion.position).unwrap_or(0.0));
    let (radius, heights) =
        match motion.ride.and_then(|ride| Some((ride, content[ride.vehicle].vehicle()?))) {
            Some((ride, vehicle)) => {
                effort::at_the_wheel(motion, ride, command, boost, depth, vehicle);
                (vehicle.radius, [vehicle.radius * 2.0 + rules.step_height; 2])
            }
            None => {
                effort::on_foot(motion, command, boost, depth, character);
                (character.radius, [false, true].map(|crouched| character.height_when(crouched)))
            }
        };
    if solids.level.plan.ceiling.is_some_and(|ceiling| motion.position.y >= ceiling) {
        motion.velocity.y = motion.velocity.y.min(0.0);
    }
    // Averaging over the tick puts a jump on the very parabola that clients extrapolate.
    let rising = motion.velocity.y;
    if motion.airborne && motion.support == Support::Ground {
        motion.velocity.y = (rising - rules.gravity * TICK_SECONDS).max(-MAX_FALL_SPEED);
    }
    let over_ground = motion.velocity.xz() + motion.take_knockback() + push;
    let travel = lift(over_ground, (rising + motion.velocity.y) / 2.0) * TICK_SECONDS;

    let reach = Vec3::new(radius, rules.step_height, radius) + travel.length();
    let top = motion.position + reach.with_y(heights[0] + travel.length());
    let nearby = solids.triangles_in(motion.position - reach, top);
    let body = Body { radius, heights, rules, nearby: &nearby };

    // Afloat or aloft, the same button descends.
    let can_crouch =
        motion.ride.is_none() && (motion.support == Support::Ground || !motion.airborne);
    motion.crouched = (command.buttons.has(Buttons::CROUCH) && can_crouch)
        || (motion.crouched && !body.has_room_to_stand(motion.position));

    // No part of the move is long enough to carry a sphere's centre through a wall.
    let parts = (travel.length() / (radius / 2.0)).ceil().max(1.0);
    let mut part = travel / parts;
    let mut landing = None;
    for _ in 0..parts as usize {
        let (was_airborne, falling) = (motion.airborne, -motion.velocity.y);
        body.advance(motion, part);
        if was_airborne && !motion.airborne {
            landing = Some(falling);
            part.y = 0.0;
        }
    }
    landing.filter(|_| motion.support != Support::Water)
}
