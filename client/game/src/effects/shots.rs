//! Follows each shot to what it seems to hit, and draws its streak. The server alone judges it.

use bevy::prelude::*;
use ravelin_client::Sighting;
use ravelin_shared::angle::{Pitch, Yaw};
use ravelin_shared::content::Content;
use ravelin_shared::hull::Hull;
use ravelin_shared::ids::{CharacterId, Kind};
use ravelin_shared::kit::Volley;
use ravelin_shared::level::{Liquid, Solids};
use ravelin_shared::pose::Stance;

use super::{Beat, Canvas, LONGEST_FRAME, Shape, Tint};
use crate::convert::{ToBevy, ToRules};
use crate::link::{MatchApp, Seen, Stage};
use crate::palette;
use crate::player::Eye;

/// Pellets followed in one frame. The player's own go first, and then the nearest.
const MOST_PELLETS: usize = 32;
/// In seconds.
const STREAK_LIFE: f32 = 0.085;
/// Half a streak's width, as a share of its distance from the camera and at the least in metres.
const STREAK_ANGLE: f32 = 0.0022;
const STREAK_RADIUS: f32 = 0.009;
/// Ground whose normal rises less than this is bare rock or a wall.
const STEEP: f32 = 0.7;

pub(super) fn plugin(app: &mut App) {
    app.add_message::<Shot>()
        .add_message::<Impact>()
        .init_match_resource::<Streaks>()
        .add_systems(Update, (follow.in_set(Beat::Notice), paint.in_set(Beat::Answer)));
}

#[derive(Message)]
pub struct Shot {
    pub shooter: CharacterId,
    pub is_own: bool,
    pub volley: Volley,
    /// The shot is aimed from the eyes, and drawn from the muzzle.
    pub eyes: Vec3,
    pub aim: (Yaw, Pitch),
    pub muzzle: Vec3,
}

#[derive(Message, Clone, Copy)]
pub struct Impact {
    pub point: Vec3,
    pub normal: Vec3,
    pub surface: Surface,
    /// 1 for a lone bullet, and less for each of many pellets.
    pub weight: f32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Surface {
    Earth,
    Stone,
    /// A door, or someone in armor.
    Metal,
    Structure,
    Flesh(CharacterId),
    Liquid(Liquid),
}

impl Surface {
    pub fn of(kind: CharacterId, content: &Content) -> Surface {
        match &content[kind] {
            it if it.is_structure() => Surface::Structure,
            it if it.armor > 0.0 => Surface::Metal,
            _ => Surface::Flesh(kind),
        }
    }
}

/// Each from the muzzle to its end, with the share of its life that has passed.
#[derive(Resource, Default)]
struct Streaks(Vec<([Vec3; 2], f32)>);

fn follow(
    (stage, seen, mut streaks): (Res<Stage>, Res<Seen>, ResMut<Streaks>),
    (mut shots, mut impacts): (MessageReader<Shot>, MessageWriter<Impact>),
) {
    let (content, solids) = (&*stage.content, stage.level.solids(seen.player.own.open_doors));
    let mut shots: Vec<_> = shots.read().collect();
    shots.sort_by_key(|it| (!it.is_own, it.eyes.distance(seen.player.position.to_bevy()) as u32));
    let pellets = shots.into_iter().filter_map(|shot| {
        let gun = content[shot.volley.gun].gun().filter(|gun| gun.launches.is_none())?;
        Some(shot.volley.directions(gun, shot.aim.0, shot.aim.1).map(move |way| (shot, gun, way)))
    });
    for (shot, gun, way) in pellets.flatten().take(MOST_PELLETS) {
        let ray = (shot.eyes.to_rules(), way, gun.range);
        let (distance, victim) = reach_of_shot(content, solids, &seen.actors, shot.shooter, ray);
        streaks.0.push(([shot.muzzle, shot.eyes + way.to_bevy() * distance], 0.0));
        let (weight, point) = (1.0 / f32::from(gun.pellets).sqrt(), ray.0 + way * distance);
        let hit = match victim {
            Some(kind) => Some((point, -way, Surface::of(kind, content))),
            None => splash(solids, ray.0, point)
                .or_else(|| (distance < gun.range).then(|| ground(solids, point, way))),
        };
        impacts.write_batch(hit.map(|(point, normal, surface)| Impact {
            point: point.to_bevy(),
            normal: normal.to_bevy(),
            surface,
            weight,
        }));
    }
}

/// How far a ray of so many metres gets, and the kind of the living enemy that stops it, if one does.
pub fn reach_of_shot(
    content: &Content,
    solids: Solids,
    actors: &[Sighting],
    shooter: CharacterId,
    (origin, way, range): (glam::Vec3, glam::Vec3, f32),
) -> (f32, Option<CharacterId>) {
    let widest = content.characters.iter().map(|kind| kind.radius).fold(0.0, f32::max);
    let mut first = (solids.cast_ray(origin, way, range).unwrap_or(range), None);
    for actor in actors {
        let across = way.x * (actor.position.z - origin.z) - way.z * (actor.position.x - origin.x);
        let (true, Kind::Character(kind)) = (across.abs() <= widest, actor.kind) else { continue };
        let is_exposed = content.rules.friendly_fire || content[kind].side != content[shooter].side;
        let hull = Hull::of(&content[kind], actor.position, actor.stance == Stance::Crouched);
        if is_exposed && actor.stance != Stance::Dead && hull.is_beside(origin, way, 0.0) {
            // A shot starts inside its shooter.
            let distance = hull.cast(origin, way, first.0, 0.0).filter(|it| *it > 0.0);
            first = distance.map_or(first, |distance| (distance, Some(kind)));
        }
    }
    first
}

/// Where a line goes down into a pool.
fn splash(
    solids: Solids,
    from: glam::Vec3,
    to: glam::Vec3,
) -> Option<(glam::Vec3, glam::Vec3, Surface)> {
    let mut crossed =
        solids.level.plan.pools.iter().filter(|it| (to.y..from.y).contains(&it.centre.y));
    crossed.find_map(|pool| {
        let point = from.lerp(to, (from.y - pool.centre.y) / (from.y - to.y));
        pool.covers(glam::Vec2::new(point.x, point.z)).then_some((
            point,
            glam::Vec3::Y,
            Surface::Liquid(pool.liquid),
        ))
    })
}

/// A point on the level, with the normal that faces a ray, and what the level is made of there.
pub fn ground(
    solids: Solids,
    point: glam::Vec3,
    way: glam::Vec3,
) -> (glam::Vec3, glam::Vec3, Surface) {
    const NEAR: f32 = 0.03;
    let planes = solids.triangles_in(point - NEAR, point + NEAR).into_iter().filter_map(|it| {
        let normal = (it.b - it.a).cross(it.c - it.a).try_normalize()?;
        Some((normal.dot(point - it.a).abs(), normal * -normal.dot(way).signum()))
    });
    let normal = planes.min_by(|a, b| a.0.total_cmp(&b.0)).map_or(-way, |it| it.1);
    let surface = match solids.closed_doors().any(|door| door.distance_to(point) < NEAR) {
        true => Surface::Metal,
        false if normal.y > STEEP => Surface::Earth,
        false => Surface::Stone,
    };
    (point, normal, surface)
}

fn paint(
    (mut streaks, mut canvas, time): (ResMut<Streaks>, ResMut<Canvas>, Res<Time<Real>>),
    eye: Single<&Transform, With<Eye>>,
) {
    streaks.0.retain_mut(|([muzzle, end], age)| {
        // Its tail chases its head, slowly at first, since the near end fills most of the view.
        let ends = [muzzle.lerp(*end, age.powi(3)), *end];
        let across = (*end - *muzzle).cross(*muzzle - eye.translation).normalize_or_zero();
        let [tail, head] = ends
            .map(|it| across * (it.distance(eye.translation) * STREAK_ANGLE).max(STREAK_RADIUS));
        let tint = Tint::fiery(palette::FLASH).faded(1.0 - *age * *age);
        let (start, end) = (ends[0], ends[1]);
        canvas.quad([start - tail, start + tail, end + head, end - head], Shape::Beam, tint);
        *age += time.delta_secs().min(LONGEST_FRAME) / STREAK_LIFE;
        *age < 1.0
    });
}

#[cfg(test)]
mod tests {
    use glam::Vec3;
    use ravelin_shared::level::Level;

    use super::super::watch::tests::standing;
    use super::*;

    #[test]
    fn a_shot_passes_friends_and_corpses_and_stops_at_the_nearest_enemy() {
        let content = Content::embedded().unwrap();
        let level = Level::from_content(&content, "flat").unwrap();
        let at = |kind, metres| standing(&content, kind, Vec3::NEG_Z * metres);
        let corpse = Sighting { stance: Stance::Dead, ..at("slinger", 4.0) };
        let actors = [
            at("ranger", 2.0),
            corpse,
            at("grunt", 20.0),
            at("swordsman", 10.0),
            at("brute", 30.0),
        ];

        let ray = (Vec3::Y, Vec3::NEG_Z, 100.0);
        let (distance, victim) =
            reach_of_shot(&content, level.solids(default()), &actors, content.player, ray);

        assert!((distance - 9.6).abs() < 1e-3);
        assert_eq!(victim, content.character_named("swordsman"));
    }

    #[test]
    fn a_shot_into_a_pool_splashes_at_its_surface_and_one_beside_it_raises_dust() {
        let content = Content::embedded().unwrap();
        let level = Level::from_content(&content, "valley").unwrap();
        let (solids, pool) = (level.solids(default()), &level.plan.pools[0]);
        let down_at = |point: Vec3| splash(solids, point + Vec3::Y * 2.0, point - Vec3::Y * 2.0);
        let above = level.plan.spawn + Vec3::Y * 3.0;
        let floor = above - Vec3::Y * solids.cast_ray(above, Vec3::NEG_Y, 50.0).unwrap();

        let (point, _, surface) = down_at(pool.centre).unwrap();
        assert!(point.distance(pool.centre) < 1e-3 && surface == Surface::Liquid(pool.liquid));
        assert!(down_at(pool.centre + Vec3::X * (pool.radius + 1.0)).is_none());
        assert_eq!(ground(solids, floor, Vec3::NEG_Y).2, Surface::Earth);
    }
}
