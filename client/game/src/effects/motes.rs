//! Particles: a fixed number of them, moved on the CPU and painted onto the canvas.

use std::f32::consts::TAU;

use bevy::prelude::*;

use super::{Beat, Canvas, LONGEST_FRAME, Shape, Tint};
use crate::link::MatchApp;
use crate::player::Eye;

const MOST: usize = 1500;
/// Past this many, only what matters is added.
const CROWDED: usize = 1000;
/// Nothing is smaller than this share of its distance, or it would not show.
const LEAST_ANGLE: f32 = 0.0016;

pub(super) fn plugin(app: &mut App) {
    app.init_match_resource::<Motes>().add_systems(Update, paint.in_set(Beat::Paint));
}

#[derive(Clone, Copy, Default)]
pub enum Facing {
    #[default]
    Camera,
    /// It is drawn out along its way, back to where it was so many seconds ago.
    Trailing(f32),
    /// It lies on a surface with this normal.
    Flat(Vec3),
}

#[derive(Clone, Copy)]
pub struct Mote {
    pub shape: Shape,
    pub facing: Facing,
    pub position: Vec3,
    pub velocity: Vec3,
    /// Downwards, in m/s².
    pub gravity: f32,
    /// Its speed falls by a factor of e this many times a second.
    pub drag: f32,
    /// At the start and at the end, as is the next. Most of the growth comes early.
    pub radius: (f32, f32),
    pub tint: (Tint, Tint),
    /// In seconds, as is the next. A negative age is a wait.
    pub life: f32,
    pub age: f32,
    /// In radians, and radians a second.
    pub turn: f32,
    pub spin: f32,
}

impl Mote {
    /// It stays where it is, and keeps its size and its tint until it fades.
    pub fn new(shape: Shape, position: Vec3, radius: f32, tint: Tint, life: f32) -> Mote {
        Mote {
            shape,
            facing: Facing::Camera,
            position,
            velocity: Vec3::ZERO,
            gravity: 0.0,
            drag: 0.0,
            radius: (radius, radius),
            tint: (tint, tint),
            life,
            age: 0.0,
            turn: fastrand::f32() * TAU,
            spin: 0.0,
        }
    }

    /// A solid bit that tumbles and falls.
    pub fn chip(position: Vec3, velocity: Vec3, radius: f32, colour: Color) -> Mote {
        let chip =
            Mote::new(Shape::Chip, position, radius, Tint::matte(colour), super::between(0.4, 0.7));
        Mote { velocity, gravity: 14.0, spin: super::between(-14.0, 14.0), ..chip }
    }

    pub fn spark(position: Vec3, velocity: Vec3, radius: f32, colour: Color) -> Mote {
        let spark = Mote::new(
            Shape::Streak,
            position,
            radius,
            Tint::fiery(colour),
            super::between(0.15, 0.4),
        );
        Mote { velocity, facing: Facing::Trailing(0.035), gravity: 9.0, drag: 2.0, ..spark }
    }

    /// Smoke, dust or flame, which swells to `radius` as it slows and drifts up.
    pub fn puff(position: Vec3, velocity: Vec3, radius: f32, tint: Tint, life: f32) -> Mote {
        let puff =
            Mote::new(Shape::Puff, position, radius, tint, life * super::between(0.75, 1.25));
        let (turn, spin) = (super::between(-0.4, 0.4), super::between(-0.6, 0.6));
        Mote {
            velocity,
            radius: (radius * 0.4, radius),
            gravity: -1.5,
            drag: 4.5,
            turn,
            spin,
            ..puff
        }
    }

    /// A wave that spreads over a surface.
    pub fn ring(position: Vec3, normal: Vec3, radius: f32, tint: Tint, life: f32) -> Mote {
        let ring = Mote::new(Shape::Ring, position, radius, tint, life);
        Mote { facing: Facing::Flat(normal), radius: (radius * 0.2, radius), ..ring }
    }

    fn advance(&mut self, seconds: f32) {
        self.age += seconds;
        let seconds = seconds.min(self.age.max(0.0));
        self.velocity.y -= self.gravity * seconds;
        self.velocity /= 1.0 + self.drag * seconds;
        self.position += self.velocity * seconds;
        self.turn += self.spin * seconds;
    }

    fn paint(&self, canvas: &mut Canvas, eye: &Transform) {
        let (share, distance) = (self.age / self.life, self.position.distance(eye.translation));
        let radius = self.radius.1.lerp(self.radius.0, (1.0 - share).powi(3));
        let (from, to) = self.tint;
        let tint = Tint {
            colour: from.colour.mix(&to.colour, share),
            shine: from.shine.lerp(to.shine, share),
        };
        let tint = tint.faded(1.0 - share.powi(3));
        let seen = radius.max(distance * LEAST_ANGLE);
        // One that would fill the view thins out, or the player would be blind inside a cloud.
        let extent = match self.facing {
            Facing::Trailing(seconds) => 3.0 * seen + self.velocity.length() * seconds,
            _ => seen,
        };
        let near = tint.faded((distance / extent / 3.0 - 0.7).clamp(0.0, 1.0));
        match self.facing {
            Facing::Camera if near.colour.alpha == 0.0 => {}
            Facing::Camera => {
                canvas.sprite(eye, self.position, (seen, self.turn), self.shape, near)
            }
            Facing::Trailing(seconds) => {
                let tail = self.position - self.velocity * seconds;
                canvas.line(eye, [tail, self.position], seen, self.shape, near);
            }
            Facing::Flat(normal) => {
                let x = Quat::from_axis_angle(normal, self.turn) * normal.any_orthonormal_vector();
                canvas.patch(
                    self.position,
                    [x * radius, normal.cross(x) * radius],
                    self.shape,
                    tint,
                );
            }
        }
    }
}

#[derive(Resource, Default)]
pub struct Motes {
    live: Vec<Mote>,
    /// Where the next one goes when all are taken.
    oldest: usize,
}

impl Motes {
    /// It takes another's place if it must.
    pub fn add(&mut self, mote: Mote) {
        if self.live.len() < MOST {
            self.live.push(mote);
        } else {
            self.live[self.oldest] = mote;
            self.oldest = (self.oldest + 1) % MOST;
        }
    }

    pub fn add_many(&mut self, count: usize, mut make: impl FnMut() -> Mote) {
        (0..count).for_each(|_| self.add(make()));
    }

    /// Whether there is room for trimmings.
    pub fn has_room(&self) -> bool {
        self.live.len() < CROWDED
    }

    /// Painting comes first, so that even the slowest frame shows a new one.
    fn paint(&mut self, canvas: &mut Canvas, eye: &Transform, seconds: f32) {
        self.live.retain_mut(|mote| {
            if mote.age >= 0.0 {
                mote.paint(canvas, eye);
            }
            mote.advance(seconds.min(LONGEST_FRAME));
            mote.age < mote.life
        });
    }
}

fn paint(
    (mut motes, mut canvas, time): (ResMut<Motes>, ResMut<Canvas>, Res<Time<Real>>),
    eye: Single<&Transform, With<Eye>>,
) {
    motes.paint(&mut canvas, &eye, time.delta_secs());
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_flood_is_bounded_keeps_the_newest_and_dies_away() {
        let (mut motes, mut canvas) = (Motes::default(), Canvas::default());
        motes.add_many(10 * MOST, || Mote::chip(Vec3::X, Vec3::Y, 0.1, Color::WHITE));
        motes.add(Mote::spark(Vec3::X, Vec3::Y, 0.1, Color::WHITE));

        assert_eq!((motes.live.len(), motes.has_room()), (MOST, false));
        assert!(motes.live.iter().any(|mote| mote.shape == Shape::Streak));
        (0..60).for_each(|_| motes.paint(&mut canvas, &Transform::IDENTITY, 1.0 / 60.0));
        assert!(motes.live.is_empty());
    }
}
