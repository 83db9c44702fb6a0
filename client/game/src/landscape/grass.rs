//! Grows grass and flowers round the eye, wherever the turf is green, and sets fireflies over it.

use bevy::light::NotShadowCaster;
use bevy::mesh::{Indices, VertexAttributeValues};
use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use fastrand::Rng;

use super::glimmer::{Mote, Motes};
use super::land::Land;
use crate::link::{MatchApp, Step};
use crate::palette;
use crate::player::Eye;
use crate::quality::Quality;
use crate::settings::Settings;

/// The side of the squares in which it is grown and cleared, in metres.
const TILE: f32 = 12.0;
/// To a square metre of the greenest turf.
const TUFTS: f32 = 3.6;
const FIREFLIES: f32 = 0.02;
/// The share of tufts that flower.
const FLOWERING: f32 = 0.05;
/// Nothing grows where the normal rises less than this.
const STEEPEST: f32 = 0.8;

pub(super) fn plugin(app: &mut App) {
    app.init_match_resource::<Meadow>()
        .add_systems(Update, (survey, tend).chain().in_set(Step::Show));
}

/// A mesh that grass may grow on.
#[derive(Component)]
pub struct Turf;

/// A triangle's corners in the world, each with its colour.
#[derive(Clone, Copy)]
struct Sod([(Vec3, Vec3); 3]);

#[derive(Resource, Default)]
struct Meadow {
    sods: HashMap<IVec2, Vec<Sod>>,
    grown: HashMap<IVec2, Entity>,
    material: Handle<Land>,
    reach: f32,
}

impl Sod {
    /// Twice its area long.
    fn normal(&self) -> Vec3 {
        let [a, b, c] = self.0.map(|corner| corner.0);
        (b - a).cross(c - a)
    }

    /// Places and their colours, `density` to the square metre where it is wholly green.
    fn strew(&self, density: f32, random: &mut Rng) -> Vec<(Vec3, Vec3)> {
        // A triangle as large as a field is left bare in part, rather than stall a frame.
        let count = (self.normal().length() / 2.0).min(TILE * TILE) * density + random.f32();
        let spots = (0..count as u32).filter_map(|_| {
            let (across, out) = (random.f32(), random.f32().sqrt());
            let [a, b, c] = self.0;
            let colour = a.1.lerp(b.1.lerp(c.1, across), out);
            (random.f32() < greenness(colour))
                .then(|| (a.0.lerp(b.0.lerp(c.0, across), out), colour))
        });
        spots.collect()
    }
}

/// From 0 for earth, sand and stone to 1 for grass and hay.
fn greenness(colour: Vec3) -> f32 {
    let over = |other: f32, from: f32, to: f32| {
        f32::inverse_lerp(from, to, colour.y / other.max(1e-3)).clamp(0.0, 1.0)
    };
    over(colour.x, 0.82, 1.0) * over(colour.z, 2.2, 2.8)
}

fn survey(
    mut commands: Commands,
    turf: Query<(Entity, &Mesh3d), With<Turf>>,
    (places, mut meadow): (TransformHelper, ResMut<Meadow>),
    mut motes: Motes,
) {
    let (mut fireflies, random) = (Vec::new(), &mut Rng::with_seed(0));
    for (entity, mesh) in &turf {
        commands.entity(entity).remove::<Turf>();
        let place = places.compute_global_transform(entity).unwrap_or_default();
        for sod in motes.meshes.get(mesh).map_or(Vec::new(), |mesh| sods(mesh, &place)) {
            let tile = (sod.0[0].0.xz() / TILE).floor().as_ivec2();
            meadow.sods.entry(tile).or_default().push(sod);
            let spots = sod.strew(FIREFLIES, random).into_iter();
            fireflies.extend(spots.map(|spot| Mote::firefly(spot.0)));
        }
    }
    motes.release(&fireflies);
}

fn sods(mesh: &Mesh, place: &GlobalTransform) -> Vec<Sod> {
    let (Some(points), Some(VertexAttributeValues::Float32x4(colours))) = (
        mesh.attribute(Mesh::ATTRIBUTE_POSITION).and_then(VertexAttributeValues::as_float3),
        mesh.attribute(Mesh::ATTRIBUTE_COLOR),
    ) else {
        return Vec::new();
    };
    let order = mesh.indices().map_or((0..points.len()).collect(), |it| Vec::from_iter(it.iter()));
    let corners = order.into_iter().map_while(|index| {
        Some((*place * Vec3::from(*points.get(index)?), Vec4::from(*colours.get(index)?).xyz()))
    });
    let corners: Vec<_> = corners.collect();
    let is_fertile = |sod: &Sod| {
        sod.normal().normalize().y > STEEPEST && sod.0.iter().any(|it| greenness(it.1) > 0.0)
    };
    corners.as_chunks().0.iter().copied().map(Sod).filter(is_fertile).collect()
}

fn tend(
    mut commands: Commands,
    (settings, eye): (Res<Settings>, Single<&Transform, With<Eye>>),
    (mut meshes, mut lands): (ResMut<Assets<Mesh>>, ResMut<Assets<Land>>),
    mut meadow: ResMut<Meadow>,
) {
    let reach = match settings.quality {
        Quality::Low => 14.0,
        Quality::Medium => 30.0,
        Quality::High => 48.0,
    };
    let Meadow { sods, grown, material, reach: old_reach } = &mut *meadow;
    if std::mem::replace(old_reach, reach) != reach {
        *material = lands.add(Land { reach, ..default() });
        grown.drain().for_each(|(_, tile)| commands.entity(tile).despawn());
    }
    let centre = eye.translation.xz() / TILE;
    let gap = |tile: IVec2| (tile.as_vec2() + 0.5).distance(centre) * TILE - reach;
    for (_, tile) in grown.extract_if(|tile, _| gap(*tile) > 1.5 * TILE) {
        commands.entity(tile).despawn();
    }
    let span = (reach / TILE) as i32 + 1;
    let around = (-span..=span).flat_map(|x| (-span..=span).map(move |z| ivec2(x, z)));
    for tile in around.map(|it| it + centre.floor().as_ivec2()).filter(|it| gap(*it) < 0.7 * TILE) {
        let Some(sods) = sods.get(&tile) else { continue };
        grown.entry(tile).or_insert_with(|| {
            let seed = tile.x as u64 ^ (tile.y as u64) << 32;
            let mesh = grow(sods, &mut Rng::with_seed(seed)).map(|it| Mesh3d(meshes.add(it)));
            let look = (mesh.unwrap_or_default(), MeshMaterial3d(material.clone()));
            commands.spawn((look, NotShadowCaster)).id()
        });
    }
}

/// `None` if nothing comes up.
fn grow(sods: &[Sod], random: &mut Rng) -> Option<Mesh> {
    let (mut corners, mut colours, mut normals) = (Vec::new(), Vec::new(), Vec::new());
    for sod in sods {
        for (root, turf) in sod.strew(TUFTS, random) {
            // It grows in drifts. None is so tall as to hide what lies in it.
            let drift = (root.x * 0.7 + (root.z * 0.45).sin() * 2.0).sin() * (root.z * 0.6).sin();
            let height = 0.22 + 0.14 * drift + 0.12 * random.f32();
            let tint =
                (turf * vec3(1.5, 1.38, 1.1) * (0.85 + 0.3 * random.f32())).extend(1.0 - height);
            let mut way = Vec2::from_angle(random.f32() * 7.0);
            let mut tip = root;
            for _ in 0..3 {
                way = Vec2::from_angle(2.1).rotate(way);
                let (out, side) = (vec3(way.x, 0.0, way.y), vec3(-way.y, 0.0, way.x) * 0.05);
                let foot = root + out * 0.04 - Vec3::Y * 0.03;
                tip = foot
                    + (out * 0.7 * random.f32() + Vec3::Y) * height * (0.8 + 0.5 * random.f32());
                corners.extend([foot - side, foot + side, tip]);
                colours.extend([(turf * 0.72).extend(1.0), (turf * 0.72).extend(1.0), tint]);
            }
            if random.f32() < FLOWERING * (1.0 + 2.0 * drift) {
                let bed = (root.x * 0.13).sin() + (root.z * 0.11).cos() + 2.0;
                let petal = palette::PETALS[bed as usize % palette::PETALS.len()].to_linear();
                for turn in [0.0, 1.05] {
                    let point = |it: f32| Quat::from_rotation_y(turn + it) * vec3(0.05, 0.0, 0.0);
                    corners.extend(
                        [0.0, 2.1, 4.2].map(|it| tip + Quat::from_rotation_x(0.6) * point(it)),
                    );
                    colours.extend([petal.to_vec3().extend(tint.w); 3]);
                }
            }
        }
        // It is lit as the ground is, and so melts into it.
        normals.resize(corners.len(), sod.normal().normalize());
    }
    let both_sides =
        (0..corners.len() as u32 / 3).flat_map(|it| [0, 1, 2, 2, 1, 0].map(|at| 3 * it + at));
    let indices = Indices::U32(both_sides.collect());
    (!corners.is_empty()).then(|| {
        let mesh = super::coloured(corners, colours).with_inserted_indices(indices);
        mesh.with_inserted_attribute(Mesh::ATTRIBUTE_NORMAL, normals)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn blades_on(colour: Color, rise: f32) -> usize {
        let corners = vec![Vec3::ZERO, vec3(0.0, rise, 10.0), vec3(10.0, 0.0, 0.0)];
        let turf = super::super::coloured(corners, vec![colour.to_linear().to_vec4(); 3]);
        let sods = sods(&turf, &GlobalTransform::IDENTITY);
        grow(&sods, &mut Rng::with_seed(1)).map_or(0, |mesh| mesh.count_vertices() / 3)
    }

    #[test]
    fn grass_keeps_off_roads_stone_and_cliffs() {
        assert!(blades_on(palette::TURF[1], 0.0) > 300);
        assert_eq!(blades_on(palette::TURF[1], 10.0), 0);
        assert_eq!(blades_on(Color::srgb(0.75, 0.6, 0.4), 0.0), 0);
        assert_eq!(blades_on(Color::srgb(0.5, 0.5, 0.5), 0.0), 0);
    }
}
