//! Behind the title: the default level in the morning, as its first wave marches on the keep. It is
//! a match with no server, so everything is drawn as in play.

use std::f32::consts::TAU;
use std::thread::{self, JoinHandle};

use anyhow::{Result, anyhow};
use bevy::prelude::*;
use glam::Vec3Swizzles;
use ravelin_client::Sighting;
use ravelin_shared::angle::Yaw;
use ravelin_shared::content::Content;
use ravelin_shared::ids::{ActorId, CharacterId, Kind};
use ravelin_shared::kit::Gear;
use ravelin_shared::level::{DEFAULT_LEVEL, Level};
use ravelin_shared::pose::Stance;
use ravelin_shared::protocol::table::Slot;
use ravelin_shared::time::{Moment, TICKS_PER_SECOND, Tick};

use crate::convert::ToBevy;
use crate::failure::Failure;
use crate::link::{self, Lasting, MatchApp, Seen, Stage, Step};
use crate::player::Eye;

/// From the keep, in metres: how far out and up the camera is, and how high it looks.
const DISTANCE: f32 = 37.0;
const HEIGHT: f32 = 3.3;
const AIM: f32 = 3.6;
/// The camera drifts this many radians to each side of its bearing, and back, in so many seconds.
const BEARING: f32 = 0.5;
const DRIFT: (f32, f32) = (0.035, 60.0);
/// It looks this many radians to the left, so that the keep stands clear of the menu.
const ASIDE: f32 = 0.27;
/// Where the defenders stand: metres to the right of the camera's line to the keep, and before it.
const DEFENDERS: [(f32, f32); 4] = [(1.5, 6.0), (-1.3, 8.0), (3.6, 8.6), (0.4, 11.0)];
const MARCHERS: usize = 36;
/// How near to the keep they get and how far off they start, in metres.
const MARCH: (f32, f32) = (12.0, 62.0);

pub(super) fn plugin(app: &mut App) {
    let is_up = || resource_exists::<Backdrop>.and_then(link::in_match);
    app.init_match_resource::<Age>()
        .add_systems(First, raise.run_if(resource_exists::<Backdrop>))
        .add_systems(Update, people.in_set(Step::Exchange).run_if(is_up()))
        .add_systems(Update, film.after(Step::Place).before(Step::Show).run_if(is_up()))
        .add_systems(PostUpdate, hide_hud.before(bevy::ui::UiSystems::Prepare).run_if(is_up()));
}

/// While this exists, the match is only a picture.
#[derive(Resource)]
pub struct Backdrop(Option<JoinHandle<Result<Stage>>>);

/// In seconds.
#[derive(Resource, Default)]
struct Age(f32);

impl Default for Backdrop {
    fn default() -> Backdrop {
        Backdrop(Some(thread::spawn(|| {
            let content = Content::embedded()?;
            let level = Level::from_content(&content, DEFAULT_LEVEL)?.into();
            Ok(Stage { content: content.into(), level })
        })))
    }
}

impl Backdrop {
    /// At once, for a stage that has been read already.
    pub fn show(world: &mut World, stage: Stage) {
        let seen = Seen::stand_in(&stage, centre(&stage));
        link::begin(world, stage, seen);
        world.insert_resource(Backdrop(None));
    }
}

fn raise(world: &mut World) {
    let Some(thread) = world.resource_mut::<Backdrop>().0.take_if(|it| it.is_finished()) else {
        return;
    };
    match thread.join().unwrap_or_else(|_| Err(anyhow!("cannot read the game's own content."))) {
        Ok(stage) => Backdrop::show(world, stage),
        Err(error) => {
            let exit = world.resource::<Failure>().record(format!("{error:#}"));
            world.write_message(exit);
        }
    }
}

fn centre(stage: &Stage) -> glam::Vec3 {
    stage.match_plan().map_or(stage.level.plan.spawn, |plan| plan.keep.at)
}

/// Where it is, and what it faces.
fn camera(stage: &Stage, age: f32) -> (glam::Vec3, glam::Vec3) {
    let (across, along) = (BEARING + DRIFT.0 * (age / DRIFT.1 * TAU).sin()).sin_cos();
    let place = glam::Vec3::new(across * DISTANCE, HEIGHT, along * DISTANCE);
    (centre(stage) + place, centre(stage) + glam::Vec3::Y * AIM)
}

fn people(
    (stage, time): (Res<Stage>, Res<Time<Real>>),
    mut age: ResMut<Age>,
    mut seen: ResMut<Seen>,
) {
    age.0 += time.delta_secs();
    seen.moment = Moment::after(Tick(0), f64::from(age.0) * f64::from(TICKS_PER_SECOND));
    seen.actors = parade(&stage, age.0);
}

/// The keep, its defenders and a wave on each lane, so many seconds into their march.
pub fn parade(stage: &Stage, age: f32) -> Vec<Sighting> {
    let plan = &stage.level.plan;
    let posted = plan.placed_characters.iter().map(|&(kind, at, yaw)| (kind, at, yaw, 0.0));
    let keep = stage
        .match_plan()
        .map(|plan| &plan.keep)
        .map(|it| (CharacterId(it.kind.place), it.at, Yaw::from_radians(it.yaw.to_radians()), 0.0));
    let marchers = plan.lanes.iter().flat_map(|lane| marchers(stage, lane, age));
    let all = keep.into_iter().chain(posted).chain(defenders(stage)).chain(marchers).enumerate();
    let sightings = all.map(|(nth, (kind, position, yaw, speed))| Sighting {
        slot: Slot(nth as u16),
        id: ActorId::new(nth, 0),
        kind: Kind::Character(kind),
        position,
        velocity: yaw.rotation() * glam::Vec3::NEG_Z * speed,
        yaw,
        pitch: default(),
        health: 1.0,
        stance: Stance::Standing,
        action: None,
        gear: armed(stage, kind),
    });
    sightings.collect()
}

/// What a kind carries in a picture. One that must find its gun in a match is lent the player's.
pub fn armed(stage: &Stage, kind: CharacterId) -> Gear {
    let kit = stage.content[kind].kit;
    let kit = kit.and_then(|own| if own.selected().is_some() { kit } else { stage.player().kit });
    kit.map(|kit| Gear::of(&kit, &stage.content)).unwrap_or_default()
}

/// With its kind, its place, its facing and its speed.
type Extra = (CharacterId, glam::Vec3, Yaw, f32);

/// Players and their allies, with their backs to the camera.
fn defenders(stage: &Stage) -> impl Iterator<Item = Extra> {
    let (place, aim) = camera(stage, 0.0);
    let ahead = (aim - place).xz().normalize();
    let ally = stage.match_plan().and_then(|plan| plan.allies.kinds.kinds.first().copied());
    let kinds = [stage.content.player, ally.unwrap_or(stage.content.player)].into_iter().cycle();
    kinds.zip(DEFENDERS).map(move |(kind, (right, forwards))| {
        let step = ahead.perp() * right + ahead * forwards;
        let feet = ground(stage, place + glam::Vec3::new(step.x, 0.0, step.y));
        (kind, feet, Yaw::towards(ahead - ahead.perp() * (0.5 - right * 0.3)), 0.0)
    })
}

fn ground(stage: &Stage, above: glam::Vec3) -> glam::Vec3 {
    let drop = stage.level.geometry.cast_ray(above, glam::Vec3::NEG_Y, 8.0);
    above - glam::Vec3::Y * drop.unwrap_or_default()
}

fn marchers(stage: &Stage, lane: &[glam::Vec3], age: f32) -> Vec<Extra> {
    let kinds = stage.match_plan().map_or(&[][..], |plan| &plan.director.waves.kinds.kinds);
    let marchers = kinds.iter().cycle().step_by(7).take(MARCHERS).enumerate();
    let place = |(nth, kind): (usize, &CharacterId)| {
        let (speed, way) = (stage.content[*kind].speed / 2.0, MARCH.1 - MARCH.0);
        let walked = (age * speed + way * nth as f32 / MARCHERS as f32) % way;
        let (point, heading) = before_end(lane, MARCH.1 - walked)?;
        let side = heading.perp() * [-1.6, 0.3, 1.7, -0.6][nth % 4];
        let feet = ground(stage, point + glam::Vec3::new(side.x, 2.0, side.y));
        Some((*kind, feet, Yaw::towards(heading), speed))
    };
    marchers.filter_map(place).collect()
}

/// The point so many metres before the end of a lane, and which way it runs there.
pub fn before_end(lane: &[glam::Vec3], mut metres: f32) -> Option<(glam::Vec3, glam::Vec2)> {
    lane.array_windows().rev().find_map(|&[from, to]| {
        let (left, heading) = (metres, (to - from).xz().normalize_or_zero());
        metres -= from.distance(to);
        (metres <= 0.0).then(|| (to.move_towards(from, left), heading))
    })
}

fn film(
    (stage, age): (Res<Stage>, Res<Age>),
    eye: Single<(&mut Transform, &mut Visibility), With<Eye>>,
) {
    let ((mut transform, mut hands), (place, aim)) = (eye.into_inner(), camera(&stage, age.0));
    *transform = Transform::from_translation(place.to_bevy()).looking_at(aim.to_bevy(), Vec3::Y);
    transform.rotate_y(ASIDE);
    hands.set_if_neq(Visibility::Hidden);
}

fn hide_hud(mut roots: Query<&mut Node, (Without<ChildOf>, Without<Lasting>)>) {
    for node in &mut roots {
        node.map_unchanged(|node| &mut node.display).set_if_neq(Display::None);
    }
}
