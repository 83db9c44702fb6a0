//! Gathers a frame's quads, and draws them from back to front as one mesh with no texture.

use bevy::asset::{RenderAssetUsages, embedded_asset};
use bevy::camera::visibility::NoFrustumCulling;
use bevy::light::NotShadowCaster;
use bevy::mesh::{Indices, MeshVertexBufferLayoutRef, PrimitiveTopology};
use bevy::pbr::{MaterialPipeline, MaterialPipelineKey};
use bevy::prelude::*;
use bevy::render::render_resource::{
    AsBindGroup, RenderPipelineDescriptor, SpecializedMeshPipelineError,
};
use bevy::shader::ShaderRef;

use super::Beat;
use crate::landscape::Lighting;
use crate::link::{Begin, MatchApp, in_match};
use crate::player::Eye;

const MOST_QUADS: usize = 3000;
const CORNERS: [Vec2; 4] = [Vec2::NEG_ONE, Vec2::new(1.0, -1.0), Vec2::ONE, Vec2::new(-1.0, 1.0)];
/// The light on smoke and dust in full night.
const MOONLIGHT: Vec3 = Vec3::new(0.06, 0.075, 0.15);

pub(super) fn plugin(app: &mut App) {
    embedded_asset!(app, "canvas.wgsl");
    app.add_plugins(MaterialPlugin::<Ink>::default())
        .init_match_resource::<Canvas>()
        .add_systems(Begin, stretch)
        .add_systems(Update, show.after(Beat::Paint).run_if(in_match));
}

/// What the shader cuts out of a quad.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Shape {
    /// Soft and round.
    #[default]
    Glow,
    /// A faceted ball.
    Puff,
    /// Widest near the end of its first axis.
    Streak,
    Star,
    Chip,
    Ring,
    /// Solid along its first edge, and fading to the opposite one.
    Veil,
    Shard,
    /// Brightest along its second axis.
    Beam,
    /// Round and solid, with a soft edge.
    Blot,
}

#[derive(Clone, Copy, Default)]
pub struct Tint {
    pub colour: LinearRgba,
    /// At 0 it is lit by the day and hides what is behind it. At 1 it shines, and only adds light.
    pub shine: f32,
}

impl Tint {
    pub fn matte(colour: Color) -> Tint {
        Tint { colour: colour.into(), shine: 0.0 }
    }

    /// Pure light would be lost against a bright sky, so this hides some of it too.
    pub fn fiery(colour: Color) -> Tint {
        Tint { colour: colour.into(), shine: 0.35 }
    }

    pub fn faded(mut self, opacity: f32) -> Tint {
        self.colour.alpha *= opacity;
        self
    }
}

struct Quad {
    corners: [Vec3; 4],
    shape: Shape,
    tint: Tint,
}

/// What is painted on it shows for one frame.
#[derive(Resource, Default)]
pub struct Canvas(Vec<Quad>);

impl Canvas {
    pub fn quad(&mut self, corners: [Vec3; 4], shape: Shape, tint: Tint) {
        if self.0.len() < MOST_QUADS {
            self.0.push(Quad { corners, shape, tint });
        }
    }

    /// Each axis reaches from the centre to an edge.
    pub fn patch(&mut self, centre: Vec3, [x, y]: [Vec3; 2], shape: Shape, tint: Tint) {
        self.quad(CORNERS.map(|corner| centre + x * corner.x + y * corner.y), shape, tint);
    }

    /// Faces the camera, turned by so many radians.
    pub fn sprite(
        &mut self,
        eye: &Transform,
        centre: Vec3,
        (radius, turn): (f32, f32),
        shape: Shape,
        tint: Tint,
    ) {
        let x = Vec2::from_angle(turn) * radius;
        self.patch(centre, [x, x.perp()].map(|it| eye.rotation * it.extend(0.0)), shape, tint);
    }

    /// From the tail to the head, with its flat side to the camera.
    pub fn line(
        &mut self,
        eye: &Transform,
        [tail, head]: [Vec3; 2],
        radius: f32,
        shape: Shape,
        tint: Tint,
    ) {
        let across = (head - tail).cross(tail - eye.translation).normalize_or_zero() * radius;
        self.patch(tail.midpoint(head), [(head - tail) / 2.0, across], shape, tint);
    }
}

#[derive(Asset, TypePath, AsBindGroup, Clone, Default)]
struct Ink {}

impl Material for Ink {
    fn fragment_shader() -> ShaderRef {
        "embedded://ravelin/effects/canvas.wgsl".into()
    }

    fn alpha_mode(&self) -> AlphaMode {
        AlphaMode::Premultiplied
    }

    /// After all else that can be seen through, such as water.
    fn depth_bias(&self) -> f32 {
        1e5
    }

    fn enable_prepass() -> bool {
        false
    }

    fn specialize(
        _: &MaterialPipeline,
        descriptor: &mut RenderPipelineDescriptor,
        _: &MeshVertexBufferLayoutRef,
        _: MaterialPipelineKey<Ink>,
    ) -> Result<(), SpecializedMeshPipelineError> {
        descriptor.primitive.cull_mode = None;
        Ok(())
    }
}

#[derive(Component)]
struct Sheet {
    is_blank: bool,
}

/// It is drawn from the start, blank, so its shader is ready before play.
fn stretch(
    mut commands: Commands,
    (mut meshes, mut inks): (ResMut<Assets<Mesh>>, ResMut<Assets<Ink>>),
) {
    let look = (Mesh3d(meshes.add(mesh_of(&[], |_| Vec4::ZERO))), MeshMaterial3d(inks.add(Ink {})));
    commands.spawn((Sheet { is_blank: true }, look, NoFrustumCulling, NotShadowCaster));
    // Were the sheet the only mesh of its layout, Bevy would free and remake its slab every frame.
    commands.spawn((Mesh3d(meshes.add(mesh_of(&[], |_| Vec4::ZERO))), Visibility::Hidden));
}

fn show(
    (mut canvas, mut meshes, lighting): (ResMut<Canvas>, ResMut<Assets<Mesh>>, Res<Lighting>),
    eye: Single<&Transform, With<Eye>>,
    sheet: Single<(&mut Sheet, &Mesh3d)>,
) {
    let ((mut sheet, mesh), quads) = (sheet.into_inner(), &mut canvas.0);
    if std::mem::replace(&mut sheet.is_blank, quads.is_empty()) && quads.is_empty() {
        return;
    }
    let distance =
        |quad: &Quad| quad.corners[0].midpoint(quad.corners[2]).distance(eye.translation);
    // The bits of a positive float sort as it does.
    quads.sort_by_cached_key(|quad| std::cmp::Reverse(distance(quad).to_bits()));
    let (daylight, (near, far)) = (Vec3::ONE.lerp(MOONLIGHT, lighting.darkness), lighting.haze);
    let colour = |quad: &Quad| {
        let Tint { colour, shine } = quad.tint;
        let opacity = colour.alpha * ((far - distance(quad)) / (far - near)).clamp(0.0, 1.0);
        let light = daylight.lerp(Vec3::ONE, (shine * 4.0).min(1.0));
        (colour.to_vec3() * light).extend(1.0 - shine) * opacity
    };
    if let Some(mut mesh) = meshes.get_mut(mesh) {
        *mesh = mesh_of(quads, colour);
    }
    quads.clear();
}

fn mesh_of(quads: &[Quad], colour: impl Fn(&Quad) -> Vec4) -> Mesh {
    // Bevy cannot hold a mesh with no vertices.
    let blank = [Quad { corners: default(), shape: default(), tint: default() }];
    let quads = if quads.is_empty() { &blank } else { quads };
    let count = quads.len() * CORNERS.len();
    let (mut points, mut cuts, mut colours) =
        (Vec::with_capacity(count), Vec::with_capacity(count), Vec::with_capacity(count));
    let mut indices = Vec::with_capacity(quads.len() * 6);
    for quad in quads {
        let first = points.len() as u16;
        indices.extend([first, first + 1, first + 2, first, first + 2, first + 3]);
        points.extend(quad.corners.map(|it| it.to_array()));
        cuts.extend(CORNERS.map(|it| [it.x + 4.0 * f32::from(quad.shape as u8), it.y]));
        colours.extend([colour(quad).to_array(); 4]);
    }
    Mesh::new(PrimitiveTopology::TriangleList, RenderAssetUsages::default())
        .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, points)
        .with_inserted_attribute(Mesh::ATTRIBUTE_UV_0, cuts)
        .with_inserted_attribute(Mesh::ATTRIBUTE_COLOR, colours)
        .with_inserted_indices(Indices::U16(indices))
}
