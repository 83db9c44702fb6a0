//! Actions with a kit. The trigger is pulled for one tick at a time, so each shot is aimed afresh.

use glam::Vec3;
use ravelin_shared::command::Buttons;
use ravelin_shared::content::brain::{Flag, Spot};
use ravelin_shared::content::{Gun, Side};
use ravelin_shared::ids::{ActorId, ItemId};
use ravelin_shared::kit::stray;

use super::{Outcome, Turn};
use crate::combat::launch_velocity;
use crate::crowd::Crowd;

/// A shot keeps this far from a comrade's body, in metres.
const BERTH: f32 = 0.25;
/// It aims at where its enemy was this many ticks ago, so that running across its fire pays.
const AIM_LAG: f32 = 5.0;

/// Whether a shot from `eyes`, of a cone that widens by `spread` a metre, would touch one of a side.
pub fn comrade_in_the_way(
    (shooter, side): (ActorId, Side),
    (eyes, target): (Vec3, Vec3),
    spread: f32,
    crowd: &Crowd,
) -> bool {
    let (direction, length) = (target - eyes).normalize_and_length();
    crowd.living_along(side, eyes, target, BERTH + spread * length).any(|other| {
        let along = (other.hull.middle() - eyes).dot(direction);
        let margin = BERTH + spread * along;
        other.id != shooter
            && along > 0.0
            && other.hull.is_beside(eyes, direction, margin)
            && other.hull.cast(eyes, direction, length, margin).is_some()
    })
}

impl<'a> Turn<'a> {
    /// Its gun, and the part of its enemy that it can see, if that is in range.
    fn target(&self) -> Option<(&'a Gun, Vec3)> {
        let (it, enemy) =
            (self.it, self.it.crowd.member(self.board.get(Spot::Enemy)?.character()?)?);
        let enemy = it.crowd.hull_rewound(enemy, AIM_LAG).unwrap_or(enemy.hull);
        let gun = it.stage.content[it.kit?.gun_in_hand()?.item].gun()?;
        let point = enemy.feet + Vec3::Y * enemy.height * self.senses.aim_height;
        let can_shoot = self.board.is(Flag::SeesEnemy) && self.board.is(Flag::Armed);
        (can_shoot && point.distance(it.hull.eyes()) <= gun.range).then_some((gun, point))
    }

    fn is_screened(&self, gun: &Gun, point: Vec3) -> bool {
        let (it, eyes) = (self.it, self.it.hull.eyes());
        // A miss flies on, which matters only if it can hurt a comrade.
        let beyond = eyes + (point - eyes).normalize_or_zero() * gun.range;
        let end = if it.stage.content.rules.friendly_fire { beyond } else { point };
        let spread = libm::tanf(gun.spread.to_radians());
        comrade_in_the_way((it.id, it.kind.side), (eyes, end), spread, it.crowd)
    }

    pub(super) fn shoot(&mut self) -> Outcome {
        self.intent.manner.fires = true;
        match self.target() {
            Some((gun, point)) if !self.is_screened(gun, point) => Outcome::Running,
            _ => Outcome::Failure,
        }
    }

    pub(super) fn open_fire(&mut self) {
        let Some((gun, point)) = self.target() else { return };
        let (it, eyes) = (self.it, self.it.hull.eyes());
        (self.intent.look, self.intent.is_brisk) = (Some(point), true);
        let better = it.kit.and_then(|kit| kit.gun_for(point.distance(eyes), &it.stage.content));
        self.intent.select =
            better.filter(|gun| it.kit.is_some_and(|kit| kit.selected() != Some(*gun)));
        self.habits.burst.1.take_if(|resumes| it.now.has_reached(*resumes));
        if self.habits.burst.1.is_some()
            || self.intent.select.is_some()
            || !it.now.has_reached(self.senses.in_sight_since + it.ai.reaction)
            || !it.kit.is_some_and(|kit| kit.can_fire())
        {
            return;
        }
        let content = &it.stage.content;
        let aim = gun.launches.map_or(point - eyes, |bullet| {
            let speed = content[bullet].impulse / content[bullet].mass;
            launch_velocity(point - eyes, speed, content.rules.gravity)
        });
        let point = eyes
            + stray(aim.normalize_or(Vec3::X), it.ai.aim_error, self.random) * point.distance(eyes);
        if self.is_screened(gun, point) {
            return;
        }
        self.intent.look = Some(point);
        self.intent.buttons |= Buttons::FIRE;
        let (shots, (most, pause)) = (self.habits.burst.0 + 1, it.ai.burst);
        self.habits.burst = if shots < most { (shots, None) } else { (0, Some(it.now + pause)) };
    }

    pub(super) fn reload(&mut self, is_new: bool) -> Outcome {
        match self.press(Buttons::RELOAD, is_new) {
            Outcome::Success if self.board.is(Flag::Reloading) => Outcome::Running,
            outcome => outcome,
        }
    }

    pub(super) fn discard(&mut self, is_new: bool) -> Outcome {
        if let Some(kit) = self.it.kit.filter(|_| is_new) {
            let Some(spent) = kit.guns().find(|gun| gun.is_used_up()) else {
                return Outcome::Failure;
            };
            self.intent.select = Some(spent.item).filter(|_| kit.gun_in_hand() != Some(*spent));
        }
        self.press(Buttons::PUT_DOWN, is_new)
    }

    pub(super) fn select(&mut self, item: ItemId, is_new: bool) -> Outcome {
        if is_new {
            let content = &self.it.stage.content;
            if !self.it.kit.is_some_and(|kit| { *kit }.select(item, content)) {
                return Outcome::Failure;
            }
            self.intent.select = Some(item);
        }
        self.press(Buttons::NONE, is_new)
    }
}
