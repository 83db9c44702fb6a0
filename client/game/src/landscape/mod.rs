//! The level, and the sky that lights it. `docs/art.md` says what a level's model can ask for.

mod clouds;
mod doors;
mod glimmer;
mod grass;
mod ground;
mod lamps;
mod land;
mod lighting;
mod pools;
mod sky;
mod sun;

use bevy::asset::RenderAssetUsages;
use bevy::mesh::PrimitiveTopology;
use bevy::prelude::*;
use bevy::shader::load_shader_library;
pub use lighting::{Lighting, Lights};

pub(super) fn plugin(app: &mut App) {
    load_shader_library!(app, "outdoors.wgsl");
    app.add_plugins((
        doors::plugin,
        glimmer::plugin,
        grass::plugin,
        ground::plugin,
        lamps::plugin,
        land::plugin,
        lighting::plugin,
        pools::plugin,
        sky::plugin,
    ));
}

/// Triangles, from three corners each and four numbers for each corner.
fn coloured(corners: Vec<Vec3>, colours: Vec<Vec4>) -> Mesh {
    Mesh::new(PrimitiveTopology::TriangleList, RenderAssetUsages::default())
        .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, corners)
        .with_inserted_attribute(Mesh::ATTRIBUTE_COLOR, colours)
}
