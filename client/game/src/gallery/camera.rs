//! A match with no server, seen from a tripod, without the HUD or anything in hand.

use bevy::camera::visibility::VisibilitySystems;
use bevy::prelude::*;
use ravelin_client::Sighting;
use ravelin_shared::day::time_of_day;
use ravelin_shared::time::Tick;

use crate::convert::ToRules;
use crate::link::{self, MatchApp, Seen, Stage, Step};
use crate::player::Eye;

pub fn plugin(app: &mut App) {
    let is_standing = resource_exists::<Tripod>;
    app.clear_after_match::<Tripod>()
        .clear_after_match::<Studio>()
        .add_systems(Update, aim.after(Step::Place).before(Step::Show).run_if(is_standing))
        .add_systems(
            PostUpdate,
            clear_view.before(VisibilitySystems::VisibilityPropagate).run_if(is_standing),
        );
}

#[derive(Resource, Clone, Copy)]
pub struct Tripod {
    pub place: Transform,
    /// From top to bottom, in degrees.
    pub field_of_view: f32,
    /// As a share of the day, from dawn.
    pub time: f32,
}

/// There for one picture only.
#[derive(Component)]
pub struct Exhibit;

/// The match that is on is the gallery's own, and serves for the next picture.
#[derive(Resource)]
struct Studio;

impl Tripod {
    pub fn new(from: Vec3, at: Vec3, time: f32) -> Tripod {
        let place = Transform::from_translation(from).looking_at(at, Vec3::Y);
        Tripod { place, field_of_view: 50.0, time }
    }

    /// Looks at `actors` on `stage`.
    pub fn stand(self, world: &mut World, stage: &Stage, actors: Vec<Sighting>) {
        let rules = &stage.content.rules;
        let to_come = (self.time - time_of_day(Tick(0), rules)).rem_euclid(1.0);
        let moment = Tick((to_come * rules.day.0 as f32) as u32).into();
        let seen =
            Seen { moment, actors, ..Seen::stand_in(stage, self.place.translation.to_rules()) };
        if world.contains_resource::<Studio>() {
            world.insert_resource(seen);
        } else {
            link::begin(world, stage.clone(), seen);
            world.insert_resource(Studio);
        }
        world.insert_resource(self);
    }
}

/// Clears away what the last picture needed.
pub fn strike(world: &mut World) {
    let exhibits = Vec::from_iter(world.query_filtered::<Entity, With<Exhibit>>().iter(world));
    exhibits.into_iter().for_each(|exhibit| _ = world.despawn(exhibit));
}

fn aim(tripod: Res<Tripod>, mut eye: Single<(&mut Transform, &mut Projection), With<Eye>>) {
    *eye.0 = tripod.place;
    if let Projection::Perspective(lens) = &mut *eye.1 {
        lens.fov = tripod.field_of_view.to_radians();
    }
}

fn clear_view(
    eye: Single<Entity, With<Eye>>,
    mut things: Query<(&mut Visibility, Option<&ChildOf>, Has<Node>), Without<Exhibit>>,
) {
    for (mut visibility, parent, is_node) in &mut things {
        if parent.map_or(is_node, |parent| parent.parent() == *eye) {
            visibility.set_if_neq(Visibility::Hidden);
        }
    }
}
