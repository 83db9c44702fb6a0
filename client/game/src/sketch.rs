//! In a solo match, F3 draws what the AI nearby senses and plans.

use bevy::prelude::*;
use ravelin_server::{Ink, Sketcher};

use crate::convert::ToBevy;
use crate::link::{MatchApp, Seen, Step};
use crate::palette;

pub(super) fn plugin(app: &mut App) {
    app.clear_after_match::<Sketch>()
        .add_systems(Update, draw.run_if(resource_exists::<Sketch>).in_set(Step::Show));
}

#[derive(Resource)]
pub struct Sketch(pub Sketcher);

fn draw(
    (keys, seen): (Res<ButtonInput<KeyCode>>, Res<Seen>),
    mut sketch: ResMut<Sketch>,
    mut is_on: Local<bool>,
    mut gizmos: Gizmos,
) {
    *is_on ^= keys.just_pressed(KeyCode::F3);
    if !*is_on {
        return;
    }
    for stroke in sketch.0.around(seen.player.position) {
        gizmos.line(stroke.from.to_bevy(), stroke.to.to_bevy(), colour(stroke.ink));
    }
}

fn colour(ink: Ink) -> Color {
    use palette::sketch::*;
    match ink {
        Ink::Mesh => MESH,
        Ink::MeshEdge => MESH_EDGE,
        Ink::Lane | Ink::HideSpot => LANDMARK,
        Ink::Sight => SIGHT,
        Ink::AttackRange | Ink::Blade | Ink::Enemy => HARM,
        Ink::Path | Ink::Chosen => PLAN,
        Ink::Scored(share) => SCORES[0].mix(&SCORES[1], share),
        Ink::Dropped => DROPPED,
    }
}
