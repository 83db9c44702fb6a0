//! Each frame, tells the vertex shader where each puppet that shows is, and which joint matrices it
//! has. Most point at baked frames, and the rest get matrices of their own for the frame.

use bevy::camera::visibility::VisibilitySystems;
use bevy::light::{CascadeShadowConfig, DirectionalLightShadowMap};
use bevy::prelude::*;
use bevy::render::render_resource::{Buffer, BufferDescriptor, BufferUsages};
use bevy::render::renderer::{RenderDevice, RenderQueue};
use bytemuck::{Pod, Zeroable};

use super::detail::Passes;
use super::draws::{Draws, Uploads};
use super::frames::Frames;
use super::skeleton::Rows;
use super::wardrobe::{PieceId, Wardrobe};
use super::{Pose, Puppet};
use crate::link::{MatchApp, Stage};
use crate::player::Eye;

/// Twice as many as the actors that a server can tell of.
const MAX_INSTANCES: usize = 1 << 16;
/// A puppet is near if it is taller than this share of the screen.
const NEAR: f32 = 0.15;
/// How long a hit shows, in seconds.
const FLASH: f32 = 0.14;
/// Instances are sorted by depth in steps of this many metres.
const DEPTH_STEP: f32 = 1.0 / 32.0;

pub(super) fn plugin(app: &mut App) {
    let pull = pull.after(VisibilitySystems::VisibilityPropagate);
    app.clear_after_match::<Buffers>()
        .add_systems(PostUpdate, pull.run_if(resource_exists::<Buffers>));
}

/// As in `skinning.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Strings {
    place: [[f32; 4]; 3],
    first: u32,
    second: u32,
    share: f32,
    flash: f32,
}

#[derive(Resource)]
pub struct Buffers {
    pub joints: Buffer,
    pub strings: Buffer,
    frames: Frames,
}

impl Buffers {
    pub fn new(device: &RenderDevice, queue: &RenderQueue, baked: Vec<Rows>) -> Buffers {
        let buffer = |label, size: usize| {
            device.create_buffer(&BufferDescriptor {
                label: Some(label),
                size: size as u64,
                usage: BufferUsages::STORAGE | BufferUsages::COPY_DST,
                mapped_at_creation: false,
            })
        };
        let joints = buffer("joints", (baked.len() + Frames::MAX_FRESH) * size_of::<Rows>());
        let strings = buffer("strings", MAX_INSTANCES * size_of::<Strings>());
        queue.write_buffer(&joints, 0, bytemuck::cast_slice(&baked));
        Buffers { joints, strings, frames: Frames::new(baked) }
    }
}

/// Room to work in.
#[derive(Default)]
struct Lists {
    /// One for each puppet.
    pulled: Vec<Strings>,
    /// One for each piece of each: the piece, the depth and the puppet, packed to sort quickly.
    keys: Vec<u64>,
    /// These two are in the order of the keys.
    instances: Vec<Strings>,
    depths: Vec<f32>,
}

fn pull(
    (stage, time, mut uploads): (Res<Stage>, Res<Time<Real>>, ResMut<Uploads>),
    (mut wardrobe, mut buffers, mut draws): (ResMut<Wardrobe>, ResMut<Buffers>, ResMut<Draws>),
    (eye, map): (
        Single<(&Camera, &Projection, &GlobalTransform), With<Eye>>,
        Res<DirectionalLightShadowMap>,
    ),
    suns: Query<(&DirectionalLight, &CascadeShadowConfig)>,
    mut puppets: Query<(&mut Puppet, &Pose, &GlobalTransform, &InheritedVisibility)>,
    mut lists: Local<Lists>,
) {
    let (Lists { pulled, keys, instances, depths }, (camera, projection, eye)) =
        (&mut *lists, *eye);
    let (wardrobe, Buffers { joints, strings, frames }) = (&mut *wardrobe, &mut *buffers);
    // How much of the screen's height a metre takes at a metre's depth.
    let lens = projection.get_clip_from_view().y_axis.y / 2.0;
    let (origin, forward) = (eye.translation_vec3a(), Vec3A::from(*eye.forward()));
    let fading = time.delta_secs() / FLASH;
    frames.begin();
    pulled.clear();
    keys.clear();
    for (mut puppet, pose, place, visibility) in &mut puppets {
        let flash = puppet.flash;
        if flash > 0.0 {
            puppet.flash = (flash - fading).max(0.0);
        }
        if !visibility.get() {
            continue;
        }
        let depth = (place.translation_vec3a() - origin).dot(forward);
        let is_near = stage.content[puppet.kind].height * lens > NEAR * depth;
        let between = frames.find(wardrobe.skeleton(puppet.kind), pose, is_near);
        let rows = Mat4::from(place.affine()).transpose();
        let place = [rows.x_axis.to_array(), rows.y_axis.to_array(), rows.z_axis.to_array()];

        let key = u64::from((depth / DEPTH_STEP) as u16) << 32 | pulled.len() as u64;
        wardrobe.dress(&puppet, &stage.content, |piece| keys.push(u64::from(piece.0) << 48 | key));
        let (first, second, share) = (between.from, between.to, between.share);
        pulled.push(Strings { place, first, second, share, flash });
    }

    keys.truncate(MAX_INSTANCES);
    keys.sort_unstable();
    let pixels = camera.physical_viewport_size().map_or(0.0, |size| size.y as f32);
    let shadows = suns.iter().find(|sun| sun.0.shadow_maps_enabled).map(|sun| sun.1);
    let passes = Passes::new(lens * pixels, shadows, map.size);
    instances.clear();
    draws.0.clear();
    for alike in keys.chunk_by(|a, b| a >> 48 == b >> 48) {
        depths.clear();
        depths.extend(alike.iter().map(|key| f32::from((key >> 32) as u16) * DEPTH_STEP));
        let piece = wardrobe.piece(PieceId((alike[0] >> 48) as u16));
        passes.plan(piece, instances.len() as u32, depths, &mut draws.0);
        instances.extend(alike.iter().map(|key| pulled[*key as u32 as usize]));
    }

    let (first_fresh, fresh) = frames.fresh();
    let offset = (first_fresh * size_of::<Rows>()) as u64;
    uploads.0 = vec![
        (joints.clone(), offset, bytemuck::cast_slice(fresh).into()),
        (strings.clone(), 0, bytemuck::cast_slice(instances).into()),
    ];
}
