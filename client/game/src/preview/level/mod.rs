//! Flies over a level, with its markers and its navigation mesh shown.

mod flight;
mod marks;
mod survey;

use bevy::asset::RenderAssetUsages;
use bevy::light::NotShadowCaster;
use bevy::mesh::PrimitiveTopology;
use bevy::prelude::*;
pub use survey::Survey;

use super::{Exhibit, Subject};
use crate::hud::plain;
use crate::hud::widgets::{GUTTER, card, heading, label, paragraph, shown, tinted};
use crate::landscape::{Lighting, Lights};
use crate::link::{Stage, Step};
use crate::loading::{Phase, has_models};
use crate::palette::{self, sketch};

const KEYS: &str = "W A S D, Q E: fly     Drag or arrows: look     Wheel, Shift: speed     \
                    Tab: next marker     H: whole level     N: mesh     M: markers     Esc: quit";
/// The mesh is drawn this far over the ground, in metres.
const LIFT: f32 = 0.12;
/// How much of the ground it hides.
const OPACITY: f32 = 0.5;
/// The rest are on standard error.
const MAX_FAULTS: usize = 5;

pub(super) fn plugin(app: &mut App) {
    let is_due = || resource_exists_and_equals(Subject::Level);
    let show = (switch, marks::draw, marks::name).chain().run_if(has_models);
    app.init_resource::<flight::Flight>()
        .init_resource::<Layers>()
        .add_systems(OnEnter(Phase::Shaders), (lay_mesh, marks::spawn, describe).run_if(is_due()))
        .add_systems(
            Update,
            (
                flight::steer.in_set(Step::Control),
                clear_air.in_set(Lights::Goggles),
                show.in_set(Step::Show),
            )
                .run_if(is_due()),
        );
}

#[derive(Resource, Default)]
pub struct Layers {
    hides_mesh: bool,
    hides_markers: bool,
}

#[derive(Component)]
struct Overlay;

fn lay_mesh(
    mut commands: Commands,
    survey: Res<Survey>,
    (mut meshes, mut materials): (ResMut<Assets<Mesh>>, ResMut<Assets<StandardMaterial>>),
) {
    let faces = survey.faces.iter().flat_map(|(corners, is_mainland)| {
        let colour = if *is_mainland { sketch::MESH } else { sketch::SCORES[0] };
        corners.map(|it| (it, colour.with_alpha(OPACITY)))
    });
    let edges = survey.edges.iter().flat_map(|(ends, is_boundary)| {
        ends.map(|it| {
            (it + Vec3::Y * 0.02, if *is_boundary { sketch::MESH_EDGE } else { sketch::MESH })
        })
    });
    let (alpha_mode, cull_mode) = (AlphaMode::Blend, None);
    let material =
        materials.add(StandardMaterial { unlit: true, alpha_mode, cull_mode, ..default() });
    for (topology, vertices) in [
        (PrimitiveTopology::TriangleList, Vec::from_iter(faces)),
        (PrimitiveTopology::LineList, Vec::from_iter(edges)),
    ] {
        let vertices =
            vertices.into_iter().map(|it| (it.0 + Vec3::Y * LIFT, it.1.to_linear().to_vec4()));
        let (places, colours): (Vec<_>, Vec<_>) = vertices.unzip();
        if places.is_empty() {
            continue;
        }
        let mesh = Mesh::new(topology, RenderAssetUsages::default())
            .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, places)
            .with_inserted_attribute(Mesh::ATTRIBUTE_COLOR, colours);
        commands.spawn((
            Overlay,
            Mesh3d(meshes.add(mesh)),
            MeshMaterial3d(material.clone()),
            NotShadowCaster,
        ));
    }
}

fn describe(mut commands: Commands, (stage, survey): (Res<Stage>, Res<Survey>)) {
    let backing = BackgroundColor(palette::PANEL);
    // Text that wraps needs a set width for the card to grow round it.
    let width = if survey.faults.is_empty() { Val::Auto } else { percent(34) };
    let corner = Node { left: px(GUTTER), top: px(GUTTER), width, ..card() };
    commands.spawn((Exhibit, corner, backing)).with_children(|list| {
        list.spawn(heading(&plain(&stage.level.name), 24.0, palette::TEXT));
        survey.facts.iter().for_each(|fact| _ = list.spawn(label(fact, 14.0)));
        for fault in survey.faults.iter().take(MAX_FAULTS) {
            list.spawn(paragraph(&plain(fault), 14.0, palette::DANGER));
        }
    });
    let foot = Node { left: px(GUTTER), right: px(GUTTER), bottom: px(GUTTER), ..card() };
    commands.spawn((Exhibit, foot, backing, children![tinted(KEYS, 13.0, palette::FAINT)]));
}

fn switch(
    (keys, mut layers): (Res<ButtonInput<KeyCode>>, ResMut<Layers>),
    mut overlays: Query<&mut Visibility, With<Overlay>>,
) {
    layers.hides_mesh ^= keys.just_pressed(KeyCode::KeyN);
    layers.hides_markers ^= keys.just_pressed(KeyCode::KeyM);
    overlays.iter_mut().for_each(|mut it| _ = it.set_if_neq(shown(!layers.hides_mesh)));
}

/// The game's haze would hide a large level from as far away as shows all of it.
fn clear_air(stage: Res<Stage>, mut lighting: ResMut<Lighting>) {
    let (low, high) = stage.level.geometry.bounds();
    let (start, end) = &mut lighting.haze;
    // Under water it starts behind the eyes.
    if *start > 0.0 {
        (*start, *end) = (*start + 0.7 * low.distance(high), *end + 2.0 * low.distance(high));
    }
}
