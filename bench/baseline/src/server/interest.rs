//! Shows each client the actors near its player, through lightyear's per-entity visibility.
//!
//! Rooms would give a blocky view with more actors in it, and lightyear tests a client against
//! every entity whenever its rooms change. Both end in the same table of hidden entities.

use std::mem;

use bevy::ecs::entity::EntityHashSet;
use bevy::prelude::*;
use bevy::time::common_conditions::on_timer;
use lightyear::prelude::*;

use crate::level::SIDE;
use crate::protocol::{Position, SEND_INTERVAL};

/// In metres.
const VIEW_RADIUS: f32 = 60.0;
/// In metres.
const CELL_SIDE: f32 = 32.0;
const CELLS_PER_SIDE: usize = (SIDE / CELL_SIDE) as usize;

pub(super) fn plugin(app: &mut App) {
    // Visibility matters only when something is sent, and this timer keeps step with the sends.
    let refresh = (fill_grid, update_views).chain().run_if(on_timer(SEND_INTERVAL));
    app.insert_resource(Grid(vec![Vec::new(); CELLS_PER_SIDE * CELLS_PER_SIDE]))
        .add_systems(Update, (hide_at_first, refresh).chain());
}

/// The other actors that this player's client is shown.
#[derive(Component, Default)]
pub(super) struct View(EntityHashSet);

/// Every actor and its place on the ground, by cell, row after row.
#[derive(Resource)]
struct Grid(Vec<Vec<(Entity, Vec2)>>);

impl Grid {
    /// The column and row of a place. The outermost cells reach past the level's edge.
    fn cell(place: Vec2) -> (usize, usize) {
        let along = |metres: f32| ((metres / CELL_SIDE) as usize).min(CELLS_PER_SIDE - 1);
        (along(place.x), along(place.y))
    }

    fn in_view_of(&self, centre: Vec2) -> impl Iterator<Item = Entity> {
        let (left, top) = Self::cell(centre - VIEW_RADIUS);
        let (right, bottom) = Self::cell(centre + VIEW_RADIUS);
        (top..=bottom)
            .flat_map(move |row| &self.0[row * CELLS_PER_SIDE..][left..=right])
            .flatten()
            .filter(move |(_, place)| place.distance_squared(centre) <= VIEW_RADIUS * VIEW_RADIUS)
            .map(|&(actor, _)| actor)
    }
}

/// lightyear shows everything to everyone until told otherwise, but a [`View`] starts empty.
fn hide_at_first(
    newcomers: Query<(Entity, &ControlledBy), Added<View>>,
    players: Query<(Entity, &ControlledBy), With<View>>,
    actors: Query<Entity, With<Position>>,
    mut commands: Commands,
) {
    for (newcomer, client) in &newcomers {
        for actor in actors.iter().filter(|&actor| actor != newcomer) {
            commands.lose_visibility(actor, client.owner);
        }
        for (_, other_client) in players.iter().filter(|&(player, _)| player != newcomer) {
            commands.lose_visibility(newcomer, other_client.owner);
        }
    }
}

fn fill_grid(mut grid: ResMut<Grid>, actors: Query<(Entity, &Position)>) {
    grid.0.iter_mut().for_each(Vec::clear);
    for (actor, position) in &actors {
        let place = position.0.xz();
        let (column, row) = Grid::cell(place);
        grid.0[row * CELLS_PER_SIDE + column].push((actor, place));
    }
}

fn update_views(
    grid: Res<Grid>,
    mut players: Query<(Entity, &Position, &ControlledBy, &mut View)>,
    mut before: Local<EntityHashSet>,
    mut commands: Commands,
) {
    for (player, position, client, mut view) in &mut players {
        mem::swap(&mut *before, &mut view.0);
        for actor in grid.in_view_of(position.0.xz()).filter(|&actor| actor != player) {
            view.0.insert(actor);
            if !before.remove(&actor) {
                commands.gain_visibility(actor, client.owner);
            }
        }
        for actor in before.drain() {
            commands.lose_visibility(actor, client.owner);
        }
    }
}
