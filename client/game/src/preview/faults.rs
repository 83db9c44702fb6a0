//! Says what is wrong with the files, over the last content that was good.

use bevy::prelude::*;

use super::Exhibit;
use crate::hud::plain;
use crate::hud::widgets::{GUTTER, card, layer, paragraph, tinted};
use crate::link::Lasting;
use crate::palette;

/// The rest are on standard error.
const MAX_LINES: usize = 8;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Complaint>()
        .add_systems(Update, show.run_if(resource_changed::<Complaint>));
}

/// A fault on each line.
#[derive(Resource, Default)]
pub struct Complaint(pub Option<String>);

#[derive(Component)]
struct Notice;

fn show(mut commands: Commands, complaint: Res<Complaint>, old: Query<Entity, With<Notice>>) {
    old.iter().for_each(|notice| commands.entity(notice).despawn());
    let Some(text) = &complaint.0 else { return };
    let title = match text.lines().count() {
        1 => "1 fault".into(),
        count => format!("{count} faults"),
    };
    let node = Node { right: px(GUTTER), top: px(GUTTER), width: percent(60), ..card() };
    let backing = BackgroundColor(palette::PANEL);
    commands.spawn((Notice, Exhibit, Lasting, node, backing, layer::MENU)).with_children(
        |notice| {
            let title = format!("{title}. This is the last content that was good.");
            notice.spawn(tinted(&title, 17.0, palette::DANGER));
            for line in text.lines().take(MAX_LINES) {
                notice.spawn(paragraph(&plain(line), 15.0, palette::TEXT));
            }
        },
    );
}
