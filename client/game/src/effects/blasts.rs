//! Explosions, the fall of a structure, and the burst that marks any other death.

use bevy::prelude::*;
use ravelin_shared::content::Character;
use ravelin_shared::ids::Kind;

use super::glare::{Flare, Glare};
use super::motes::{Facing, Mote, Motes};
use super::{Beat, Change, Happening, Shape, Tint, anywhere, between, shots};
use crate::convert::{ToBevy, ToRules};
use crate::link::{Seen, Stage};
use crate::palette::{self, effects as hue};
use crate::player::Eye;

/// In seconds.
const SCORCH_LIFE: f32 = 14.0;
/// A blast is felt within this many of its radii.
const FELT: f32 = 4.0;
/// In metres. Deaths further off leave nothing.
const DEATH_RANGE: f32 = 45.0;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Update, answer.in_set(Beat::Answer));
}

fn answer(
    (stage, seen, mut happenings): (Res<Stage>, Res<Seen>, MessageReader<Happening>),
    (mut motes, mut glare): (ResMut<Motes>, ResMut<Glare>),
    mut eye: Single<&mut Eye>,
) {
    for Happening { actor, change } in happenings.read() {
        let (at, distance) =
            (actor.position.to_bevy(), actor.position.to_bevy().distance(eye.head));
        match (actor.kind, change) {
            (Kind::Bullet(kind), Change::Exploded) => {
                let Some(radius) = stage.content[kind].blast.map(|it| it.radius) else { continue };
                explode(&mut motes, at, radius);
                scorch(&mut motes, (&stage, &seen), at, radius);
                let position = at + Vec3::Y * radius * 0.3;
                glare.offers.push(Flare {
                    position,
                    reach: radius * 4.0,
                    colour: hue::LAMP,
                    life: 0.5,
                });
                eye.jolt(1.0 - distance / (radius * FELT));
            }
            (Kind::Character(kind), Change::Died) if stage.content[kind].is_structure() => {
                collapse(&mut motes, at, &stage.content[kind]);
                eye.jolt(1.0 - distance / (stage.content[kind].height * FELT));
            }
            (Kind::Character(kind), Change::Died) if distance < DEATH_RANGE && motes.has_room() => {
                perish(&mut motes, at, &stage.content[kind]);
            }
            _ => {}
        }
    }
}

fn upwards() -> Vec3 {
    let way = anywhere();
    way.with_y(way.y.abs())
}

fn explode(motes: &mut Motes, at: Vec3, radius: f32) {
    let [heart, flame, ember] = hue::FIRE.map(|colour| Tint { shine: 0.25, ..Tint::fiery(colour) });
    let middle = at + Vec3::Y * radius * 0.1;
    motes.add(Mote::new(Shape::Glow, middle, radius * 0.9, Tint::fiery(hue::FIRE[1]), 0.25));
    motes.add(Mote::new(Shape::Star, middle, radius * 0.6, heart, 0.09));
    motes.add(Mote::ring(at + Vec3::Y * 0.25, Vec3::Y, radius, Tint::fiery(hue::FIRE[0]), 0.4));
    for (count, speed, size, tint, life) in
        [(14, 1.7, 0.24, (heart, flame), 0.45), (12, 2.6, 0.17, (flame, ember), 0.55)]
    {
        motes.add_many(count, || {
            let (way, size) = (upwards() * radius, radius * size * between(0.7, 1.2));
            Mote {
                tint,
                drag: 6.0,
                ..Mote::puff(middle + way * 0.08, way * speed, size, flame, life)
            }
        });
    }
    motes.add_many(12, || {
        let (way, smoke) = (upwards() * radius, Tint::matte(hue::SMOKE));
        let puff =
            Mote::puff(middle + way * 0.33, way * 0.7, radius * between(0.16, 0.27), smoke, 1.5);
        Mote {
            age: -between(0.25, 0.4),
            gravity: -7.0,
            tint: (smoke, Tint::matte(hue::GRIT).faded(0.3)),
            ..puff
        }
    });
    motes.add_many(26, || {
        let spark = Mote::spark(at, upwards() * radius * between(2.0, 4.5), 0.035, hue::FIRE[0]);
        Mote { life: between(0.4, 0.9), tint: (heart, ember), ..spark }
    });
    motes.add_many(14, || {
        let velocity = (upwards() + Vec3::Y * 0.6) * between(5.0, 9.0);
        Mote {
            life: 1.1,
            ..Mote::chip(at + velocity * 0.12, velocity, between(0.08, 0.18), hue::SOIL)
        }
    });
}

fn scorch(motes: &mut Motes, (stage, seen): (&Stage, &Seen), at: Vec3, radius: f32) {
    let (solids, above, down) = (
        stage.level.solids(seen.player.own.open_doors),
        at.to_rules() + glam::Vec3::Y * 0.2,
        glam::Vec3::NEG_Y,
    );
    if let Some(drop) = solids.cast_ray(above, down, radius / 3.0) {
        let (point, normal, _) = shots::ground(solids, above + down * drop, down);
        let place = (point + normal * 0.05).to_bevy();
        let mark =
            Mote::new(Shape::Glow, place, radius * 0.4, Tint::matte(hue::SCORCH), SCORCH_LIFE);
        motes.add(Mote { facing: Facing::Flat(normal.to_bevy()), ..mark });
    }
}

fn collapse(motes: &mut Motes, feet: Vec3, kind: &Character) {
    let bulk = (kind.radius * kind.height).sqrt();
    // The dust rolls out along the ground as the stones land, and leaves the fall in view.
    motes.add_many(44, || {
        let way = anywhere().with_y(0.0).normalize_or_zero();
        let (size, tint) = (bulk * between(0.1, 0.22), Tint::matte(palette::DUST).faded(0.6));
        let from = feet + way * kind.radius + Vec3::Y * size * between(0.6, 1.4);
        let puff = Mote::puff(from, way * bulk * between(1.0, 3.0), size, tint, 2.0);
        Mote { age: -between(0.0, 0.16 * kind.height), ..puff }
    });
    motes.add_many(30, || {
        let from = feet + anywhere() * kind.radius + Vec3::Y * kind.height * between(0.3, 1.0);
        Mote {
            life: 1.3,
            ..Mote::chip(from, upwards() * 6.0, bulk * between(0.04, 0.1), hue::GRIT)
        }
    });
}

fn perish(motes: &mut Motes, feet: Vec3, kind: &Character) {
    let (chest, size) = (feet + Vec3::Y * kind.height * 0.6, kind.radius);
    motes.add_many(4, || {
        Mote::puff(
            chest,
            anywhere() * 2.5,
            size * between(0.5, 0.9),
            Tint::matte(hue::SMOKE).faded(0.55),
            0.5,
        )
    });
    motes.add_many(7, || {
        let ember = Mote::new(
            Shape::Shard,
            chest,
            size * 0.1,
            Tint::fiery(hue::FIRE[1]),
            between(0.5, 1.0),
        );
        Mote { velocity: anywhere() * 4.0, drag: 4.0, gravity: -5.0, spin: 5.0, ..ember }
    });
}
