//! Actions with a character's own weapon or bullet.

use ravelin_shared::command::Buttons;
use ravelin_shared::content::brain::{Flag, Spot};
use ravelin_shared::time::Ticks;

use super::{Outcome, Turn};
use crate::ai::Mode;
use crate::ai::blackboard::{Mark, Subject};
use crate::combat::Mend;

/// A worker may be jostled this far out of attack range, in metres.
const STRETCH: f32 = 0.5;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Phase {
    #[default]
    Idle,
    Deploy,
    Firing,
    Stow,
}

impl Turn<'_> {
    /// Whether its attack has gone too far to be interrupted.
    pub fn is_committed(&self) -> bool {
        matches!(self.habits.phase, Phase::Deploy | Phase::Firing)
    }

    /// Stowing goes on beside whatever it does next.
    pub fn finish_stowing(&mut self) {
        let it = self.it;
        if self.habits.phase == Phase::Stow {
            if it.now.has_reached(self.habits.stowed) {
                self.enter(Phase::Idle);
            } else {
                self.wake_at(self.habits.stowed);
            }
        }
        self.board.set_flag(Flag::Rested, self.is_rested());
    }

    fn is_rested(&self) -> bool {
        self.habits.phase == Phase::Idle && self.it.acting.is_rested(self.it.kind, self.it.now)
    }

    fn enter(&mut self, phase: Phase) {
        let from = std::mem::replace(&mut self.habits.phase, phase);
        self.tell(Mode::Phase(from), Mode::Phase(phase));
    }

    fn pick(&mut self, at: Spot) -> bool {
        let mark = self.board.get(at).filter(|mark| self.it.can_hurt(mark) && self.is_rested());
        self.habits.target = mark.and_then(|mark| mark.character());
        mark.is_some()
    }

    fn track(&mut self) -> Option<Mark> {
        let target = self.habits.target.and_then(|id| self.it.crowd.member(id)).map(Mark::of);
        (self.intent.look, self.intent.is_brisk) = (target.map(|it| it.hull.middle()), true);
        target
    }

    /// Starts a blow or a throw, and lasts until that can hurt no more.
    fn loose(&mut self, is_new: bool) -> Outcome {
        let (kind, target) = (self.it.kind, self.track());
        let is_close = target.is_some_and(|target| self.it.is_in_attack_range(&target));
        let (button, time) = match (&kind.blade, &kind.throw) {
            (blade, Some(throw)) if blade.is_none() || !is_close => (Buttons::FIRE, throw.release),
            (blade, _) => {
                let last = blade.as_ref().and_then(|blade| blade.poses.last());
                (Buttons::MELEE, last.map(|pose| pose.age).unwrap_or_default())
            }
        };
        self.intent.buttons |= button.when(is_new);
        self.last(Ticks(time.0 + 1), is_new)
    }

    /// It waits until it is rested, and keeps pace with a target that moves.
    pub(super) fn hit(&mut self, at: Spot, is_new: bool) -> Outcome {
        let (it, is_waiting) = (self.it, is_new || self.habits.target.is_none());
        let Some(mark) = self.board.get(at).filter(|mark| !is_waiting || it.can_hurt(mark)) else {
            return if is_waiting { Outcome::Failure } else { self.loose(false) };
        };
        if it.kind.blade.is_some() && mark.gap_from(&it.hull) <= it.ai.attack_range + STRETCH {
            self.intent.heading =
                (self.drift_of(&mark) / it.kind.speed.max(0.1)).clamp_length_max(1.0);
        }
        if is_waiting && !self.pick(at) {
            self.intent.is_brisk = self.face(at);
            return Outcome::Running;
        }
        self.loose(is_waiting)
    }

    pub(super) fn attack(
        &mut self,
        at: Spot,
        (deploy, stow): (Ticks, Ticks),
        is_new: bool,
    ) -> Outcome {
        if is_new {
            if !self.pick(at) {
                return Outcome::Failure;
            }
            self.enter(Phase::Deploy);
        }
        let is_deploying = self.habits.phase == Phase::Deploy;
        if is_deploying {
            self.track();
            if self.last(deploy, is_new) == Outcome::Running {
                return Outcome::Running;
            }
            self.enter(Phase::Firing);
        }
        let outcome = self.loose(is_deploying);
        if outcome == Outcome::Success {
            self.habits.stowed = self.it.now + stow;
            self.enter(Phase::Stow);
            self.finish_stowing();
        }
        outcome
    }

    pub(super) fn repair(&mut self, spot: Spot, rate: f32) -> Outcome {
        let (it, Some(mark)) = (self.it, self.board.get(spot)) else { return Outcome::Failure };
        let Subject::Character(who, kind) = mark.subject else { return Outcome::Failure };
        if mark.gap_from(&it.hull) > it.ai.attack_range + STRETCH {
            return Outcome::Failure;
        }
        if (it.health_of)(who) >= it.stage.content[kind].hit_points {
            return Outcome::Success;
        }
        self.face(spot);
        // The swing is for show, unless it could hurt the very thing that it mends.
        let swings = self.is_rested() && !it.stage.content.rules.friendly_fire;
        self.intent.buttons |= Buttons::MELEE.when(swings);
        self.mends.push(Mend { who, health: rate * self.elapsed.seconds(), magazines: 0 });
        Outcome::Running
    }
}
