//! Gives each puppet its meshes, and changes them with its gear and its distance.

use bevy::camera::visibility::NoAutoAabb;
use bevy::mesh::MeshTag;
use bevy::platform::collections::HashSet;
use bevy::prelude::*;
use ravelin_shared::kit::Gear;

use super::Puppet;
use super::shapes::ERRORS;
use super::strings::MAX_PUPPETS;
use super::wardrobe::{Piece, Wardrobe};
use crate::link::{MatchApp, Stage, Step};
use crate::loading::Rehearsal;

/// How far a level of detail may stray on screen, in pixels.
const TOLERANCE: f32 = 1.25;
/// It goes back to a finer level only when it looks this much larger than when it left it.
const SLACK: f32 = 1.1;
/// A puppet is near if it is taller than this share of the screen.
const NEAR: f32 = 0.07;

pub(super) fn plugin(app: &mut App) {
    let systems = (rehearse.run_if(resource_added::<Wardrobe>), dress, measure).chain();
    app.init_match_resource::<Tags>()
        .add_observer(undress)
        .add_systems(Update, systems.run_if(resource_exists::<Wardrobe>).after(Step::Show));
}

/// A puppet's first piece is on its own entity, and any more are on its children.
#[derive(Component)]
pub struct Dressed {
    /// Its place in the buffer of strings.
    pub tag: u32,
    pub is_near: bool,
    level: usize,
    /// Its gear, and whether its hands are free.
    worn: (Gear, bool),
    pieces: Vec<(Entity, Piece)>,
}

#[derive(Resource, Default)]
struct Tags {
    free: Vec<u32>,
    count: u32,
}

impl Tags {
    fn take(&mut self) -> Option<u32> {
        if self.free.is_empty() && self.count < MAX_PUPPETS {
            self.free.push(self.count);
            self.count += 1;
        }
        self.free.pop()
    }
}

fn rehearse(mut commands: Commands, wardrobe: Res<Wardrobe>) {
    let mut shown = HashSet::new();
    for piece in wardrobe.pieces().filter(|piece| shown.insert(piece.cloth.id())) {
        let look = (Mesh3d(piece.levels[0].clone()), MeshMaterial3d(piece.cloth.clone()));
        commands.spawn((Rehearsal, look, NoAutoAabb));
    }
}

/// The coarsest level that looks right on a body that is `pixels` tall.
fn level_for(pixels: f32, current: usize) -> usize {
    let suits = |level: &usize| {
        ERRORS[*level] * pixels <= TOLERANCE * if *level <= current { SLACK } else { 1.0 }
    };
    (0..ERRORS.len()).rfind(suits).unwrap_or(0)
}

/// Where each camera is, and how tall a metre at a metre's distance is: in screens, and in pixels.
fn viewers(cameras: &Query<(&Camera, &GlobalTransform), With<Camera3d>>) -> Vec<(Vec3A, Vec2)> {
    let active = cameras.iter().filter(|(camera, _)| camera.is_active).map(|(camera, place)| {
        let pixels = camera.physical_viewport_size().map_or(0.0, |size| size.y as f32);
        let lens = camera.clip_from_view();
        // An orthographic camera draws the far as large as the near.
        let screens = if lens.w_axis.w == 0.0 { lens.y_axis.y / 2.0 } else { 1e6 };
        (place.translation_vec3a(), Vec2::new(screens, screens * pixels))
    });
    active.collect()
}

fn measure(
    (stage, cameras): (Res<Stage>, Query<(&Camera, &GlobalTransform), With<Camera3d>>),
    mut puppets: Query<(&Puppet, &Transform, &Visibility, &mut Dressed)>,
    mut meshes: Query<&mut Mesh3d>,
) {
    let viewers = viewers(&cameras);
    for (puppet, transform, visibility, mut dressed) in &mut puppets {
        if visibility == Visibility::Hidden {
            continue;
        }
        let (mut size, feet) = (Vec2::ZERO, Vec3A::from(transform.translation));
        let kind = &stage.content[puppet.kind];
        for (eye, lens) in &viewers {
            size = size.max(lens * kind.height / (eye.distance(feet) - kind.radius).max(0.01));
        }
        let level = level_for(size.y, dressed.level);
        dressed.is_near = size.x > NEAR;
        if std::mem::replace(&mut dressed.level, level) != level {
            for (entity, piece) in &dressed.pieces {
                if let Ok(mut mesh) = meshes.get_mut(*entity) {
                    mesh.0 = piece.levels[level].clone();
                }
            }
        }
    }
}

fn dress(
    mut commands: Commands,
    (stage, wardrobe, mut tags): (Res<Stage>, Res<Wardrobe>, ResMut<Tags>),
    puppets: Query<(Entity, &Puppet, Option<&Dressed>), Or<(Changed<Puppet>, Without<Dressed>)>>,
) {
    for (entity, puppet, dressed) in &puppets {
        let worn = (puppet.gear, puppet.has_free_hands);
        if dressed.is_some_and(|dressed| dressed.worn == worn) {
            continue;
        }
        let Some(tag) = dressed.map(|it| it.tag).or_else(|| tags.take()) else { continue };
        let (level, is_near) = dressed.map_or((0, true), |it| (it.level, it.is_near));
        for (old, _) in dressed.iter().flat_map(|it| &it.pieces).filter(|it| it.0 != entity) {
            commands.entity(*old).despawn();
        }

        let (content, outfit) = (&stage.content, wardrobe.outfit(puppet.kind));
        // What is in hand comes first.
        let in_hand = puppet.gear.in_hand(content).filter(|item| content[*item].socket.is_some());
        let put_away = usize::from(puppet.has_free_hands && in_hand.is_some());
        let carried = (puppet.gear.on_sockets(content).skip(put_away))
            .filter_map(|(item, socket)| outfit.gear.get(&(item, socket.to_owned())));
        let pieces = outfit.body.iter().chain(carried.flatten()).zip(0..).map(|(piece, nth)| {
            let look = (Mesh3d(piece.levels[level].clone()), MeshMaterial3d(piece.cloth.clone()));
            let look = (look, MeshTag(tag), outfit.bounds, NoAutoAabb);
            let bearer = match nth {
                0 if !outfit.body.is_empty() => commands.entity(entity).insert(look).id(),
                _ => commands.spawn((look, ChildOf(entity))).id(),
            };
            (bearer, piece.clone())
        });
        let pieces = pieces.collect();
        commands.entity(entity).insert(Dressed { tag, is_near, level, worn, pieces });
    }
}

fn undress(
    removed: On<Remove, Puppet>,
    mut commands: Commands,
    (puppets, tags): (Query<&Dressed>, Option<ResMut<Tags>>),
) {
    let (Ok(dressed), Some(mut tags)) = (puppets.get(removed.entity), tags) else { return };
    tags.free.push(dressed.tag);
    for (bearer, _) in dressed.pieces.iter().filter(|it| it.0 != removed.entity) {
        commands.entity(*bearer).try_despawn();
    }
    commands
        .entity(removed.entity)
        .try_remove::<(Dressed, Mesh3d, MeshMaterial3d<super::material::Cloth>)>();
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn detail_falls_with_size_and_does_not_flicker_at_a_border() {
        let border = TOLERANCE / ERRORS[1];

        assert_eq!((level_for(1000.0, 3), level_for(1.0, 0)), (0, 3));
        assert_eq!((level_for(border * 0.99, 0), level_for(border * 1.01, 0)), (1, 0));
        assert_eq!((level_for(border * 1.01, 1), level_for(border * 1.2, 1)), (1, 0));
    }
}
