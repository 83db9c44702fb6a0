//! Draws the level's model, or a chequered field if it has none.

use bevy::light::NotShadowCaster;
use bevy::prelude::*;

use super::land::{Land, Terrain};
use crate::link::Stage;
use crate::loading::Phase;
use crate::models::{self, Models};
use crate::palette;

/// In metres. Tiles grow on a field that would need more than `MAX_TILES` along a side.
const TILE: f32 = 2.0;
const MAX_TILES: u32 = 128;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(OnEnter(Phase::Shaders), lay_ground);
}

fn lay_ground(
    mut commands: Commands,
    (stage, models): (Res<Stage>, Models),
    (mut meshes, mut materials): (ResMut<Assets<Mesh>>, ResMut<Assets<Land>>),
) {
    match stage.level.plan.flat_side {
        Some(side) => {
            let turf = materials.add(Land::default());
            commands.spawn((Mesh3d(meshes.add(field(side))), MeshMaterial3d(turf), NotShadowCaster))
        }
        None => commands.spawn((Terrain, models.scene(models::LEVEL))),
    };
}

fn field(side: f32) -> Mesh {
    const CORNERS: [(u32, u32); 6] = [(0, 0), (0, 1), (1, 1), (0, 0), (1, 1), (1, 0)];
    let tiles = ((side / TILE) as u32).min(MAX_TILES);
    let along = |line: u32| (line as f32 / tiles as f32 - 0.5) * side;
    let (mut positions, mut colours) = (Vec::new(), Vec::new());
    let (mut random, [dark, light]) = (fastrand::Rng::with_seed(0), palette::TURF);
    for (x, z) in (0..tiles * tiles).map(|tile| (tile % tiles, tile / tiles)) {
        let shade = ((x + z) % 2) as f32 * 0.6 + random.f32() * 0.4;
        positions.extend(CORNERS.map(|(dx, dz)| vec3(along(x + dx), 0.0, along(z + dz))));
        colours.extend([dark.mix(&light, shade).to_linear().to_vec4(); 6]);
    }
    super::coloured(positions, colours).with_computed_flat_normals()
}
