//! What a query's tests measure of a candidate.

use glam::{Vec3, Vec3Swizzles};
use ravelin_shared::angle::lift;
use ravelin_shared::content::brain::Measure;
use ravelin_shared::content::{Bullet, Content, Gun};
use ravelin_shared::hull::Hull;
use ravelin_shared::ids::{ActorId, CharacterId};
use ravelin_shared::time::Ticks;

use super::Asker;
use crate::ai::actions::comrade_in_the_way;
use crate::ai::blackboard::{Mark, Subject};
use crate::ai::reach::Walk;

/// The work of a ray through the level.
pub const RAY: usize = 12;
/// In metres.
const MOST_ROOM: f32 = 8.0;
const THREAT_RADIUS: f32 = 10.0;
/// It stops a little off a point, in metres, and cover must allow for that.
const COVER_SLACK: f32 = 0.15;

/// Why a measure has no value.
pub enum Void {
    UnknownSpot,
    Unreachable,
}

fn harm_of(bullet: &Bullet) -> f32 {
    bullet.damage + bullet.blast.map_or(0.0, |blast| blast.damage)
}

pub fn threat_of(gun: &Gun, content: &Content) -> f32 {
    let harm = gun.launches.map_or(gun.damage, |bullet| harm_of(&content[bullet]));
    harm * f32::from(gun.pellets) / gun.interval.seconds()
}

impl Asker<'_> {
    pub(super) fn measure(&mut self, measure: Measure, mark: &Mark) -> Result<f32, Void> {
        let (it, feet) = (self.it, mark.hull.feet);
        let hull_at = |spot| self.board.get(spot).map(|mark| mark.hull).ok_or(Void::UnknownSpot);
        // At a point, it is the asker who would stand there.
        let body =
            if mark.character().is_some() { mark.hull } else { Hull::of(it.kind, feet, false) };
        let walk = Walk { kind: it.kind, kit: it.kit, from: it.walker.place };
        Ok(match measure {
            Measure::Distance(spot) => hull_at(spot)?.feet.distance(feet),
            Measure::Way => {
                *self.work += RAY;
                walk.has_way_to(feet, it.stage).into()
            }
            Measure::Walk => {
                walk.length_to(feet, self.search, it.stage, self.work).ok_or(Void::Unreachable)?
            }
            Measure::Sight(spot) => self.is_clear(body.eyes(), hull_at(spot)?.eyes()).into(),
            Measure::Cover(spot) => self.is_covered(feet, hull_at(spot)?.eyes()).into(),
            Measure::ClearShot(spot) => {
                let line = (body.eyes(), hull_at(spot)?.middle());
                *self.work += RAY / 2;
                (!comrade_in_the_way((it.id, it.kind.side), line, 0.02, it.crowd)).into()
            }
            Measure::Room => {
                let others = it
                    .crowd
                    .around(it.kind.side, feet, MOST_ROOM)
                    .filter(|other| other.id != it.id);
                let claims = self.squad.into_iter().flat_map(|squad| squad.claims_beside(it.id));
                *self.work += 2;
                let places = others.map(|other| other.hull.feet).chain(claims);
                places.map(|at| at.distance(feet)).fold(MOST_ROOM, f32::min)
            }
            Measure::Threat => match mark.subject {
                Subject::Character(id, kind) => self.threat(id, kind),
                Subject::Place | Subject::Item(_) => {
                    let near = it.crowd.around(it.kind.side.enemy(), feet, THREAT_RADIUS);
                    let near = near.filter(|enemy| enemy.hull.feet.distance(feet) <= THREAT_RADIUS);
                    *self.work += 4;
                    near.map(|enemy| self.threat(enemy.id, enemy.kind)).sum()
                }
            },
            Measure::Health => match mark.subject {
                Subject::Character(id, kind) => {
                    (it.health_of)(id) / it.stage.content[kind].hit_points
                }
                Subject::Place | Subject::Item(_) => 0.0,
            },
            Measure::Chance => self.random.f32(),
        })
    }

    fn is_clear(&mut self, from: Vec3, to: Vec3) -> bool {
        *self.work += RAY;
        self.it.stage.solids().is_clear(from, to)
    }

    /// The top of the head and both shoulders must be hidden, and the middle of the body too.
    fn is_covered(&mut self, feet: Vec3, shooter: Vec3) -> bool {
        let body = Hull::of(self.it.kind, feet, true);
        let across = (feet - shooter).xz().normalize_or_zero().perp();
        let side = lift(across * (body.radius + COVER_SLACK), 0.0);
        let (top, shoulders) =
            (feet + Vec3::Y * body.height, feet + Vec3::Y * (body.height - body.radius));
        let points = [top, shoulders + side, shoulders - side, body.middle()];
        !points.into_iter().any(|point| self.is_clear(shooter, point))
    }

    /// The most damage that it can do in a second.
    fn threat(&self, id: ActorId, kind: CharacterId) -> f32 {
        let (content, kind) = (&*self.it.stage.content, &self.it.stage.content[kind]);
        let blade = kind.blade.as_ref().map_or(0.0, |blade| blade.damage);
        let bullet = kind.throw.as_ref().map_or(0.0, |throw| harm_of(&content[throw.bullet]));
        let timeout = kind.ai.as_ref().map_or(Ticks(1), |ai| ai.attack_timeout.max(Ticks(1)));
        let gun = kind.kit.and_then(|_| (self.gun_threat)(id)).unwrap_or(0.0);
        gun.max(blade.max(bullet) / timeout.seconds())
    }
}
