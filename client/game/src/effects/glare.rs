//! One lamp, which goes to the brightest flash. At night it lights the ground round a shot.

use bevy::prelude::*;

use super::{Beat, LONGEST_FRAME};
use crate::landscape::Lighting;
use crate::link::{Begin, MatchApp};
use crate::palette;
use crate::player::Eye;

/// In lumens for each square metre of reach.
const BRIGHTNESS: f32 = 2400.0;
/// The share of that by day, when more would bleach the ground.
const BY_DAY: f32 = 0.3;

pub(super) fn plugin(app: &mut App) {
    app.init_match_resource::<Glare>()
        .add_systems(Begin, hang)
        .add_systems(Update, shine.in_set(Beat::Paint));
}

#[derive(Clone, Copy)]
pub struct Flare {
    pub position: Vec3,
    /// In metres.
    pub reach: f32,
    pub colour: Color,
    /// In seconds.
    pub life: f32,
}

#[derive(Resource, Default)]
pub struct Glare {
    /// With the share of it that is left.
    lit: Option<(Flare, f32)>,
    pub offers: Vec<Flare>,
}

#[derive(Component)]
struct Lamp;

fn hang(mut commands: Commands) {
    commands.spawn((Lamp, PointLight { color: palette::FLASH, ..default() }, Visibility::Hidden));
}

fn shine(
    (mut glare, time, lighting): (ResMut<Glare>, Res<Time<Real>>, Res<Lighting>),
    eye: Single<&Eye>,
    lamp: Single<(&mut PointLight, &mut Transform, &mut Visibility), With<Lamp>>,
) {
    let (Glare { lit, offers }, (mut light, mut transform, mut visibility)) =
        (&mut *glare, lamp.into_inner());
    let worth = |(flare, left): &(Flare, f32)| {
        left * flare.reach / flare.position.distance(eye.head).max(5.0)
    };
    let rivals = offers.drain(..).map(|flare| (flare, 1.0)).chain(lit.filter(|it| it.1 > 0.0));
    *lit = rivals.max_by(|a, b| worth(a).total_cmp(&worth(b)));
    visibility.set_if_neq(if lit.is_some() { Visibility::Inherited } else { Visibility::Hidden });
    if let Some((flare, left)) = lit {
        (light.color, light.range, transform.translation) =
            (flare.colour, flare.reach, flare.position);
        light.intensity =
            BRIGHTNESS * BY_DAY.lerp(1.0, lighting.darkness) * (flare.reach * *left).powi(2);
        *left -= time.delta_secs().min(LONGEST_FRAME) / flare.life;
    }
}
