//! Compares each actor with how it was in the frame before, and says what has happened.

use bevy::prelude::*;
use ravelin_client::Sighting;
use ravelin_shared::content::{Character, Content};
use ravelin_shared::ids::Kind;
use ravelin_shared::pose::{Act, Action, Stance};
use ravelin_shared::time::{Moment, Ticks};

use super::Beat;
use crate::link::{MatchApp, Seen, Stage};

/// An act that is older than this many ticks began before its actor came into view.
const STALE: f32 = 30.0;
/// Steps are told of within this many of a character's heights.
const EARSHOT: f32 = 12.0;
/// Slower than this, in m/s, a bullet or a vehicle is at rest.
const STILL: f32 = 0.5;

pub(super) fn plugin(app: &mut App) {
    app.add_message::<Happening>()
        .init_match_resource::<Watch>()
        .add_systems(Update, watch.in_set(Beat::Notice));
}

#[derive(Message, Clone, Copy)]
pub struct Happening {
    pub actor: Sighting,
    pub change: Change,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Change {
    Began(Act),
    /// Its wind-up is over: the blade comes down, or the bullet leaves the hand.
    Released(Act),
    Wounded,
    Died,
    Stepped,
    Jumped,
    Landed,
    Exploded,
    /// A bullet has gone while in flight.
    Spent,
    Cast,
    /// In every frame that a vehicle moves.
    Drove,
}

#[derive(Resource, Default)]
struct Watch {
    /// By slot, each with the share of a step that it has taken.
    known: Vec<Option<(Sighting, f32)>>,
    /// The bullets that were in flight, and the moment, in the frame before.
    flying: Vec<Sighting>,
    moment: Moment,
}

fn watch(
    (stage, seen, time): (Res<Stage>, Res<Seen>, Res<Time<Real>>),
    mut watch: ResMut<Watch>,
    mut happenings: MessageWriter<Happening>,
) {
    let now = (seen.moment, time.delta_secs());
    watch.look(&stage.content, &seen.actors, seen.player.position, now, |actor, change| {
        happenings.write(Happening { actor: *actor, change });
    });
}

impl Watch {
    fn look(
        &mut self,
        content: &Content,
        actors: &[Sighting],
        viewer: glam::Vec3,
        (moment, seconds): (Moment, f32),
        mut tell: impl FnMut(&Sighting, Change),
    ) {
        let (mut gone, then) =
            (std::mem::take(&mut self.flying), std::mem::replace(&mut self.moment, moment));
        // Those that are still here will be put back.
        gone.iter().for_each(|bullet| self.known[bullet.slot.index()] = None);
        for actor in actors {
            let slot = actor.slot.index();
            if slot >= self.known.len() {
                self.known.resize(slot + 1, None);
            }
            let known = self.known[slot].as_ref().filter(|it| it.0.id == actor.id);
            let (last, mut stride) = (known.map(|it| &it.0), known.map_or(0.0, |it| it.1));
            let is_new = |it: &Action| last.is_none_or(|last| last.action != Some(*it));
            let begun = actor
                .action
                .filter(|it| is_new(it) && (last.is_some() || moment.since(it.started) < STALE));
            let mut tell = |change| tell(actor, change);
            match actor.kind {
                Kind::Character(kind) => {
                    let kind = &content[kind];
                    begun.into_iter().for_each(|it| tell(Change::Began(it.act)));
                    if let Some(act) =
                        actor.action.and_then(|it| released(kind, actor, it, (then, moment)))
                    {
                        tell(Change::Released(act));
                    }
                    last.and_then(|last| difference(last, actor)).into_iter().for_each(&mut tell);
                    let is_afoot = matches!(actor.stance, Stance::Standing | Stance::Swimming);
                    if is_afoot
                        && actor.position.distance_squared(viewer) < (EARSHOT * kind.height).powi(2)
                    {
                        let speed = actor.velocity.with_y(0.0).length();
                        stride += speed * seconds / step_length(kind, speed);
                        if stride >= 1.0 {
                            // By chance, or those who set off together would march in step.
                            stride = fastrand::f32() * 0.1;
                            tell(Change::Stepped);
                        }
                    }
                }
                Kind::Bullet(_) if begun.is_some() => tell(Change::Exploded),
                Kind::Bullet(_) if actor.action.is_none() && actor.velocity.length() > STILL => {
                    self.flying.push(*actor);
                }
                Kind::Flash(_) if begun.is_some() => tell(Change::Cast),
                Kind::Fixture(_) if actor.velocity.length() > STILL => tell(Change::Drove),
                _ => {}
            }
            self.known[slot] = Some((*actor, stride));
        }
        gone.retain(|bullet| self.known[bullet.slot.index()].is_none_or(|it| it.0.id != bullet.id));
        gone.iter().for_each(|bullet| tell(bullet, Change::Spent));
    }
}

/// In metres. Steps lengthen with speed, as well as quicken.
pub fn step_length(kind: &Character, speed: f32) -> f32 {
    0.4 * kind.height + 0.2 * speed
}

/// The attack, if its wind-up ended between two moments.
fn released(
    kind: &Character,
    actor: &Sighting,
    action: Action,
    (then, now): (Moment, Moment),
) -> Option<Act> {
    let wind_up: Ticks = match action.act {
        Act::Throw => kind.throw.as_ref()?.release,
        Act::Swing | Act::Strike => {
            kind.blade.as_ref().or(kind.item_blades.values().next())?.poses[0].age
        }
        _ => return None,
    };
    let due = action.started + wind_up;
    let is_due = then.since(due) < 0.0 && (0.0..STALE).contains(&now.since(due));
    (is_due && actor.stance != Stance::Dead).then_some(action.act)
}

fn difference(last: &Sighting, now: &Sighting) -> Option<Change> {
    match (last.stance, now.stance) {
        (Stance::Dead, _) => None,
        (_, Stance::Dead) => Some(Change::Died),
        _ if now.health < last.health => Some(Change::Wounded),
        (Stance::Airborne, Stance::Airborne) => None,
        (_, Stance::Airborne) => (now.velocity.y > 1.0).then_some(Change::Jumped),
        (Stance::Airborne, _) => Some(Change::Landed),
        _ => None,
    }
}

#[cfg(test)]
pub mod tests {
    use ravelin_shared::ids::{ActorId, BulletId};
    use ravelin_shared::protocol::table::Slot;
    use ravelin_shared::time::{TICK_SECONDS, Tick};

    use super::*;

    pub fn standing(content: &Content, kind: &str, position: glam::Vec3) -> Sighting {
        Sighting {
            slot: Slot(3),
            id: ActorId::new(7, 0),
            kind: Kind::Character(content.character_named(kind).unwrap()),
            position,
            velocity: glam::Vec3::ZERO,
            yaw: default(),
            pitch: default(),
            health: 1.0,
            stance: Stance::Standing,
            action: None,
            gear: default(),
        }
    }

    /// What is told over a hundred ticks from tick 100 on, of an actor that is so at each.
    fn story(at: impl Fn(Sighting, u32) -> Option<Sighting>) -> Vec<Change> {
        let (content, mut watch, mut told) =
            (Content::embedded().unwrap(), Watch::default(), Vec::new());
        for tick in 100..200 {
            let actor = at(standing(&content, "swordsman", glam::Vec3::X), tick);
            let now = (Tick(tick).into(), TICK_SECONDS);
            watch.look(&content, actor.as_slice(), glam::Vec3::ZERO, now, |_, it| told.push(it));
        }
        told
    }

    fn since(act: Act, tick: u32, now: u32) -> Option<Action> {
        (now >= tick).then_some(Action { act, started: Tick(tick) })
    }

    #[test]
    fn a_swing_is_told_once_as_it_begins_and_once_as_it_falls() {
        let told =
            story(|actor, tick| Some(Sighting { action: since(Act::Swing, 110, tick), ..actor }));

        assert_eq!(told, [Change::Began(Act::Swing), Change::Released(Act::Swing)]);
    }

    #[test]
    fn a_corpse_that_comes_into_view_is_no_news() {
        let told = story(|actor, tick| {
            Some(Sighting {
                action: since(Act::Die, 10, tick),
                stance: Stance::Dead,
                health: 0.0,
                ..actor
            })
        });

        assert_eq!(told, []);
    }

    #[test]
    fn a_wound_is_told_but_not_a_weaker_newcomer_in_the_same_slot() {
        let told = story(|actor, tick| match tick {
            ..120 => Some(actor),
            120..150 => Some(Sighting { health: 0.5, ..actor }),
            _ => Some(Sighting { health: 0.2, id: ActorId::new(8, 0), ..actor }),
        });

        assert_eq!(told, [Change::Wounded]);
    }

    #[test]
    fn only_those_nearby_are_heard_to_step() {
        let steps = |metres| {
            let (position, velocity) = (glam::Vec3::X * metres, glam::Vec3::X * 2.0);
            story(|actor, _| Some(Sighting { position, velocity, ..actor })).len()
        };

        assert!((2..=3).contains(&steps(5.0)));
        assert_eq!(steps(50.0), 0);
    }

    #[test]
    fn a_bullet_explodes_or_is_spent_but_not_both() {
        let ends = |blast: u32| {
            story(|actor, tick| {
                let (kind, action) = (Kind::Bullet(BulletId(0)), since(Act::Die, blast, tick));
                (tick < 150).then_some(Sighting { kind, action, velocity: glam::Vec3::X, ..actor })
            })
        };

        assert_eq!((ends(130), ends(900)), (vec![Change::Exploded], vec![Change::Spent]));
    }
}
