//! In a solo match, a key draws what the AI nearby senses and plans.

use bevy::prelude::*;
use ravelin_server::Ink;

use crate::convert::ToBevy;
use crate::hud::Panels;
use crate::link::{Connection, Seen, Step};
use crate::palette;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Update, draw.in_set(Step::Show));
}

fn draw(
    (panels, seen): (Res<Panels>, Res<Seen>),
    connection: Option<NonSend<Connection>>,
    mut gizmos: Gizmos,
) {
    let host = connection.as_ref().and_then(|it| it.host.as_ref()).filter(|_| panels.sketch);
    for (from, to, ink) in host.into_iter().flat_map(|host| host.sketch(seen.player.position)) {
        gizmos.line(from.to_bevy(), to.to_bevy(), colour(ink));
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
