//! The flash at a muzzle, and what flies from where a shot, a blade or a foot lands.

use bevy::prelude::*;
use ravelin_shared::angle;
use ravelin_shared::ids::Kind;
use ravelin_shared::level::Liquid;

use super::glare::{Flare, Glare};
use super::motes::{Facing, Mote, Motes};
use super::{
    Beat, Canvas, Change, Happening, Impact, Shape, Shot, Surface, Tint, anywhere, between,
};
use crate::convert::ToBevy;
use crate::link::{Seen, Stage};
use crate::palette::{self, effects as hue};
use crate::player::{Eye, Footfall, Gait};

/// How long a bullet's hole stays, in seconds, and how far off the surface, in metres.
const HOLE_LIFE: f32 = 9.0;
const LIFT: f32 = 0.015;
/// What flies grows by its own size with every so many metres from the camera, to stay legible.
const GROWTH: f32 = 22.0;
/// Within this many metres it shrinks, or it would hide the fight.
const CLOSE: f32 = 4.0;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Update, (flash_muzzles, scatter, ripple).in_set(Beat::Answer));
}

/// For one frame. `size` is 1 for a rifle, and `turn` is in radians.
pub fn muzzle_flash(
    canvas: &mut Canvas,
    eye: &Transform,
    (muzzle, way): (Vec3, Vec3),
    size: f32,
    turn: f32,
) {
    let ahead = |metres: f32| muzzle + way * metres * size;
    let (flame, heart) = (Tint::fiery(hue::FIRE[1]), Tint::fiery(hue::FIRE[0]));
    canvas.sprite(eye, ahead(0.09), (0.36 * size, 0.0), Shape::Glow, flame.faded(0.7));
    canvas.sprite(eye, ahead(0.08), (0.2 * size, turn), Shape::Star, flame);
    canvas.line(eye, [ahead(0.55), muzzle], 0.06 * size, Shape::Streak, heart);
    canvas.sprite(eye, ahead(0.04), (0.12 * size, turn + 0.6), Shape::Star, heart);
}

fn flash_muzzles(
    (stage, mut shots): (Res<Stage>, MessageReader<Shot>),
    (mut motes, mut canvas, mut glare): (ResMut<Motes>, ResMut<Canvas>, ResMut<Glare>),
    eye: Single<(&Eye, &Transform)>,
) {
    for shot in shots.read() {
        let way = angle::direction(shot.aim.0, shot.aim.1).to_bevy();
        let size = stage.content[shot.volley.gun].hold.kick.sqrt();
        let position = shot.muzzle + way * 0.7;
        glare.offers.push(Flare { position, reach: 7.0 * size, colour: hue::LAMP, life: 0.08 });
        // The first person's flash is on its own gun.
        if !shot.is_own || eye.0.is_outside() {
            let growth = 1.3 + shot.muzzle.distance(eye.1.translation) / GROWTH;
            muzzle_flash(&mut canvas, eye.1, (shot.muzzle, way), size * growth, between(0.0, 6.0));
        }
        if motes.has_room() {
            motes.add_many((size * size) as usize, || {
                let velocity = way * between(1.5, 4.0) + anywhere() * 0.4;
                Mote::puff(
                    shot.muzzle + way * 0.2,
                    velocity,
                    0.1 * size,
                    Tint::matte(hue::WISP),
                    0.45,
                )
            });
        }
    }
}

fn scatter(
    (stage, mut impacts, mut motes): (Res<Stage>, MessageReader<Impact>, ResMut<Motes>),
    eye: Single<&Transform, With<Eye>>,
) {
    for &Impact { point, normal, surface, weight } in impacts.read() {
        let distance = point.distance(eye.translation);
        let size = (1.0 + distance / GROWTH) * (distance / CLOSE).clamp(0.35, 1.0);
        let count = |most: f32| (most * weight).ceil() as usize;
        let thrown =
            |speed: f32| (normal + anywhere() * 0.85 + Vec3::Y * 0.3) * speed * between(0.5, 1.0);
        let at = point + normal * 0.05;
        let (chips, dust, sparks) = match surface {
            Surface::Earth => (hue::SOIL, Some(palette::DUST), 0.0),
            Surface::Stone | Surface::Structure => (hue::GRIT, Some(hue::GRIT), 3.0),
            Surface::Metal => (hue::SMOKE, None, 9.0),
            Surface::Flesh(kind) => {
                let hide = Color::srgb_from_array(stage.content[kind].tint.to_array());
                (hide.mix(&hue::HIDE, 0.5), None, 4.0)
            }
            Surface::Liquid(liquid) => {
                splash(&mut motes, point, liquid, size * weight.sqrt());
                continue;
            }
        };
        motes.add_many(count(5.0), || {
            Mote::chip(at, thrown(4.0), between(0.025, 0.05) * size, chips)
        });
        motes.add_many(count(sparks), || Mote::spark(at, thrown(8.0), 0.01 * size, palette::FLASH));
        if sparks > 0.0 {
            let radius = 0.2 * size * weight.sqrt();
            motes.add(Mote::new(
                Shape::Star,
                at + normal * 0.1,
                radius,
                Tint::fiery(palette::FLASH),
                0.07,
            ));
        }
        if let Some(dust) = dust {
            let tint = Tint::matte(dust).faded(0.75);
            motes.add_many(count(3.0), || {
                Mote::puff(at + normal * 0.1, thrown(2.2), between(0.12, 0.24) * size, tint, 0.55)
            });
        }
        if matches!(surface, Surface::Earth | Surface::Stone) && motes.has_room() {
            let hole = Mote::new(
                Shape::Puff,
                point + normal * LIFT,
                0.045,
                Tint::matte(hue::SCORCH),
                HOLE_LIFE,
            );
            motes.add(Mote { facing: Facing::Flat(normal), ..hole });
        }
    }
}

fn splash(motes: &mut Motes, point: Vec3, liquid: Liquid, size: f32) {
    let tint =
        if liquid == Liquid::Water { Tint::matte(hue::FOAM) } else { Tint::fiery(hue::FIRE[1]) };
    motes.add(Mote::ring(point + Vec3::Y * LIFT, Vec3::Y, 0.8 * size, tint, 0.7));
    motes.add_many(9, || {
        let velocity = (Vec3::Y * between(2.0, 5.0) + anywhere() * 0.8) * size.sqrt();
        let drop =
            Mote::new(Shape::Shard, point, between(0.025, 0.06) * size, tint, between(0.35, 0.6));
        Mote { velocity, gravity: 14.0, facing: Facing::Trailing(0.05), ..drop }
    });
}

/// Feet stir water, and landings and wheels raise dust.
fn ripple(
    (stage, seen, gait): (Res<Stage>, Res<Seen>, Res<Gait>),
    (mut happenings, mut motes, time): (MessageReader<Happening>, ResMut<Motes>, Res<Time<Real>>),
) {
    let own = gait.footfall.map(|it| (seen.player.position, it != Footfall::Step));
    let is_due = fastrand::f32() < 14.0 * time.delta_secs();
    let others = happenings.read().filter_map(|it| match (it.change, it.actor.kind) {
        (Change::Stepped, _) => Some((it.actor.position, false)),
        (Change::Landed, _) => Some((it.actor.position, true)),
        (Change::Drove, Kind::Fixture(_)) if is_due => Some((it.actor.position, true)),
        _ => None,
    });
    for (feet, is_heavy) in own.into_iter().chain(others) {
        let point = feet.to_bevy();
        match stage.level.depth_in(Liquid::Water, feet) {
            _ if !motes.has_room() => {}
            Some(depth) if is_heavy => {
                splash(&mut motes, point + Vec3::Y * depth, Liquid::Water, 1.8)
            }
            Some(depth) => {
                let tint = Tint::matte(hue::FOAM).faded(0.6);
                motes.add(Mote::ring(point + Vec3::Y * (depth + LIFT), Vec3::Y, 1.1, tint, 1.0));
            }
            None if is_heavy => motes.add_many(3, || {
                let tint = Tint::matte(palette::DUST).faded(0.45);
                Mote::puff(point + Vec3::Y * 0.15, anywhere().with_y(0.1) * 2.5, 0.3, tint, 0.55)
            }),
            None => {}
        }
    }
}
