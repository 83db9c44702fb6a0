//! Shows the area of an ability that has fired, in its colour: a wall of light sweeps out to its
//! edge, and shards rise from all the ground that it covers.

use std::f32::consts::TAU;

use bevy::prelude::*;
use ravelin_shared::content::Area;
use ravelin_shared::ids::Kind;

use super::glare::{Flare, Glare};
use super::motes::{Facing, Mote, Motes};
use super::{Beat, Canvas, Change, Happening, LONGEST_FRAME, Shape, Tint, anywhere, between};
use crate::convert::{ToBevy, ToRules};
use crate::link::{MatchApp, Seen, Stage};
use crate::player::Eye;

const MOST_WAVES: usize = 10;
const SIDES: usize = 32;
/// In seconds.
const LIFE: f32 = 0.75;
/// In metres, as are the next two. One with no area gets a ring round its caster.
const AURA: f32 = 1.5;
const WALL: f32 = 1.5;
/// The ground is sought this far above and below the caster's middle.
const RELIEF: (f32, f32) = (1.0, 8.0);

pub(super) fn plugin(app: &mut App) {
    app.init_match_resource::<Waves>()
        .add_systems(Update, (cast, sweep).chain().in_set(Beat::Answer));
}

struct Wave {
    /// On the ground, as are the points of its edge.
    origin: Vec3,
    edge: [Vec3; SIDES],
    tint: Tint,
    /// As a share of its life.
    age: f32,
}

#[derive(Resource, Default)]
struct Waves(Vec<Wave>);

/// Seen from above, with the caster at the origin and facing -Y: the middle of an area, and the
/// point of its edge that lies in a direction from there.
fn outline(area: Option<Area>, way: Vec2) -> (Vec2, Vec2) {
    let (middle, offset) = match area {
        None => (0.0, way * AURA),
        Some(Area::Sphere { radius }) => (0.0, way * radius),
        Some(Area::Capsule { radius, length }) => {
            (length / 2.0, way * radius + Vec2::Y * way.y.signum() * length / 2.0)
        }
        Some(Area::Box { size, ahead }) => {
            (ahead, way / way.abs().max_element() * size.to_bevy().xz() / 2.0)
        }
    };
    (Vec2::NEG_Y * middle, Vec2::NEG_Y * middle + offset)
}

fn cast(
    (stage, seen, mut happenings): (Res<Stage>, Res<Seen>, MessageReader<Happening>),
    (mut waves, mut motes, mut glare): (ResMut<Waves>, ResMut<Motes>, ResMut<Glare>),
    mut eye: Single<&mut Eye>,
) {
    let solids = stage.level.solids(seen.player.own.open_doors);
    for Happening { actor, change } in happenings.read() {
        let (Kind::Flash(id), Change::Cast, true) =
            (actor.kind, change, waves.0.len() < MOST_WAVES)
        else {
            continue;
        };
        let (ability, caster) = (&stage.content[id], actor.position.to_bevy());
        let on_ground = |point: Vec2| {
            let above = caster + actor.yaw.rotation().to_bevy() * point.extend(RELIEF.0).xzy();
            let drop = solids.cast_ray(above.to_rules(), glam::Vec3::NEG_Y, RELIEF.0 + RELIEF.1);
            above - Vec3::Y * drop.unwrap_or(2.0 * RELIEF.0)
        };
        let bearing = |side: usize| Vec2::from_angle(side as f32 / SIDES as f32 * TAU);
        let edge = std::array::from_fn(|side| on_ground(outline(ability.area, bearing(side)).1));
        let (origin, middle) = (on_ground(Vec2::ZERO), on_ground(outline(ability.area, Vec2::X).0));
        let colour = Color::srgb_from_array(ability.colour.to_array());
        let (tint, reach) = (Tint::fiery(colour), ability.area.map_or(AURA, Area::reach));
        let pale = Tint::fiery(colour.mix(&Color::WHITE, 0.3));
        let inside = || {
            let side = fastrand::usize(..SIDES);
            let rim: Vec3 = Vec3::lerp(edge[side], edge[(side + 1) % SIDES], fastrand::f32());
            middle.lerp(
                rim,
                if ability.area.is_some() { fastrand::f32().sqrt() } else { between(0.7, 1.0) },
            )
        };
        motes.add_many(60, || {
            let at = inside();
            let radius = between(0.015, 0.035) * at.distance(eye.head).clamp(1.0, 9.0).sqrt();
            let shard = Mote::new(Shape::Shard, at, radius, tint, between(0.5, 1.0));
            let (velocity, age) = (
                Vec3::Y * between(2.0, 6.0) + anywhere() * 0.5,
                -0.15 * at.distance(origin) / reach,
            );
            Mote {
                velocity,
                age,
                drag: 1.8,
                facing: Facing::Trailing(0.09),
                tint: (pale, tint),
                ..shard
            }
        });
        if ability.area.is_some() {
            motes.add_many(22, || {
                let at = inside() + Vec3::Y * 0.3;
                let velocity = (at - origin).normalize_or_zero() * 3.0 + Vec3::Y * 2.0;
                let puff = Mote::puff(at, velocity, between(0.25, 0.45), tint, 0.55);
                Mote {
                    age: -0.15 * at.distance(origin) / reach,
                    tint: (tint, tint.faded(0.6)),
                    ..puff
                }
            });
            let nearness = 1.0 - caster.distance(eye.head) / (2.0 * reach);
            eye.jolt(0.5 * nearness);
        }
        glare.offers.push(Flare {
            position: middle + Vec3::Y * 3.0,
            reach: (reach * 2.0).clamp(8.0, 20.0),
            colour,
            life: LIFE,
        });
        waves.0.push(Wave { origin, edge, tint, age: 0.0 });
    }
}

fn sweep((mut waves, mut canvas, time): (ResMut<Waves>, ResMut<Canvas>, Res<Time<Real>>)) {
    waves.0.retain_mut(|wave| {
        let spread = 0.2.lerp(1.0, EaseFunction::QuinticOut.sample_clamped(wave.age));
        let (tint, up) =
            (wave.tint.faded(1.0 - wave.age * wave.age), Vec3::Y * WALL * (1.0 - 0.6 * wave.age));
        let at = |side: usize, share: f32| {
            wave.origin.lerp(wave.edge[side % SIDES], spread * share) + Vec3::Y * 0.08
        };
        for side in 0..SIDES {
            let (a, b) = (at(side, 1.0), at(side + 1, 1.0));
            canvas.quad([a, b, b + up, a + up], Shape::Veil, tint.faded(0.85));
            canvas.quad([a, b, at(side + 1, 0.65), at(side, 0.65)], Shape::Veil, tint.faded(0.6));
        }
        wave.age += time.delta_secs().min(LONGEST_FRAME) / LIFE;
        wave.age < 1.0
    });
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_outline_reaches_as_far_as_its_area_ahead_and_behind() {
        let ends = |area| [Vec2::NEG_Y, Vec2::Y].map(|way| -outline(Some(area), way).1.y);

        assert_eq!(ends(Area::Sphere { radius: 5.0 }), [5.0, -5.0]);
        assert_eq!(ends(Area::Capsule { radius: 2.0, length: 12.0 }), [14.0, -2.0]);
        assert_eq!(ends(Area::Box { size: glam::vec3(6.0, 5.0, 7.0), ahead: 3.5 }), [7.0, 0.0]);
    }
}
