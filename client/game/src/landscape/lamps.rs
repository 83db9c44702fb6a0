//! The point lights in a level's model are fires. They flicker, they show as the day goes, and only
//! the nearest few cast light, since every pixel pays for each.

use bevy::prelude::*;
use bevy::world_serialization::WorldInstanceReady;

use super::glimmer::{Mote, Motes};
use super::land::Terrain;
use super::{Lighting, Lights};
use crate::hud::widgets::shown;
use crate::player::Eye;
use crate::quality::Quality;
use crate::settings::Settings;

/// A fire's halo, and the climb of its sparks, as shares of its light's range.
const HALO: f32 = 0.16;
const CLIMB: f32 = 0.2;
const SPARKS: u32 = 5;

pub(super) fn plugin(app: &mut App) {
    app.add_observer(kindle).add_systems(Update, burn.in_set(Lights::Shine));
}

#[derive(Component)]
pub struct Lamp {
    pub place: Vec3,
    /// At its brightest, in lumens.
    pub intensity: f32,
}

fn kindle(
    ready: On<WorldInstanceReady>,
    mut commands: Commands,
    (terrain, children): (Query<(), With<Terrain>>, Query<&Children>),
    (lights, places): (Query<&PointLight>, TransformHelper),
    mut motes: Motes,
) {
    if !terrain.contains(ready.entity) {
        return;
    }
    let mut glimmers = Vec::new();
    for part in children.iter_descendants(ready.entity) {
        let Ok(light) = lights.get(part) else { continue };
        let place = places.compute_global_transform(part).unwrap_or_default().translation();
        commands.entity(part).insert(Lamp { place, intensity: light.intensity });
        glimmers.push(Mote::halo(place, light.color, HALO * light.range));
        // Each takes its luck from its place.
        let homes = (0..SPARKS).map(|spark| place + Vec3::Y * 0.01 * spark as f32);
        glimmers.extend(homes.map(|home| Mote::spark(home, light.color, CLIMB * light.range)));
    }
    motes.release(&glimmers);
}

fn burn(
    (settings, lighting, time): (Res<Settings>, Res<Lighting>, Res<Time<Real>>),
    eye: Single<&Transform, With<Eye>>,
    mut lamps: Query<(&Lamp, &mut PointLight, &mut Visibility)>,
) {
    let most = match settings.quality {
        Quality::Low => 4,
        Quality::Medium => 8,
        Quality::High => 20,
    };
    // A great fire counts as nearer than it is.
    let remoteness =
        |lamp: &Lamp, range: f32| lamp.place.distance(eye.translation) / range.max(0.1);
    let limit = limit(lamps.iter().map(|it| remoteness(it.0, it.1.range)).collect(), most);
    for (lamp, mut light, mut visibility) in &mut lamps {
        let share = lighting.firelight * share(remoteness(lamp, light.range), limit);
        visibility.set_if_neq(shown(share > 0.0));
        if share > 0.0 {
            let phase = time.elapsed_secs_wrapped() * 9.0 + lamp.place.element_sum();
            let flicker = 0.9 + 0.06 * phase.sin() + 0.04 * (phase * 2.3).sin();
            light.intensity = lamp.intensity * share * flicker;
        }
    }
}

/// How remote the first lamp is that there is no room for.
fn limit(mut remoteness: Vec<f32>, most: usize) -> f32 {
    remoteness.sort_unstable_by(f32::total_cmp);
    remoteness.get(most).copied().unwrap_or(f32::INFINITY)
}

/// A lamp has faded out by the time that another takes its turn.
fn share(remoteness: f32, limit: f32) -> f32 {
    (4.0 * (1.0 - remoteness / limit.max(1e-3))).clamp(0.0, 1.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn along_a_row_of_lamps_few_are_lit_and_none_pops() {
        let shares = |step: u16| {
            let away = (0..20).map(|lamp| (lamp as f32 - f32::from(step) / 100.0).abs());
            let limit = limit(away.clone().collect(), 4);
            away.map(|it| share(it, limit)).collect::<Vec<_>>()
        };
        for step in 0..2000 {
            let (now, next) = (shares(step), shares(step + 1));

            assert!((3..=4).contains(&now.iter().filter(|it| **it > 0.0).count()));
            assert!(now.iter().zip(next).all(|(a, b)| (a - b).abs() < 0.05));
        }
    }
}
