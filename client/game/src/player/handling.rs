//! How the weapon in hand moves: its switch, sway, bob, recoil, reload and swing.

use bevy::prelude::*;
use ravelin_shared::content::Content;
use ravelin_shared::ids::ItemId;
use ravelin_shared::kit::{Deed, Kit};

use super::Gait;
use super::poses::{self, Pose, pose};

/// Seconds to put a weapon away and to bring one out. Together they are the wait before it fires.
const SWITCH: (f32, f32) = (0.09, 0.16);
const RECOVERY_RATE: f32 = 13.0;
const SWAY_RATE: f32 = 10.0;
/// The weapon trails the view by this many seconds, and by no more than this many radians.
const SWAY: (f32, f32) = (0.022, 0.09);
/// In seconds: how long a flash shows, and how long after a shot the gun stays up in a sprint.
const FLASH: f32 = 0.045;
const ALERT: f32 = 0.7;

#[derive(Default)]
pub struct Handling {
    /// What is in view. It lags behind the kit while the last weapon is put away.
    pub item: Option<ItemId>,
    /// From 0 when it is out of view to 1.
    raised: f32,
    /// It must be put away before another of its kind comes out.
    is_stale: bool,
    last_kit: Kit,
    /// Seconds since the last shot, and into a swing.
    shot: Option<f32>,
    pub swing: Option<f32>,
    /// How far the swing before had got when this one began.
    last_swing: Option<f32>,
    /// The share of a reload that is done.
    pub reload: Option<f32>,
    /// In kicks, and fading.
    recoil: f32,
    sprint: f32,
    /// Radians up and to the left.
    sway: Vec2,
    clock: f32,
}

/// What one frame brings.
pub struct Frame<'a> {
    pub seconds: f32,
    pub kit: Kit,
    pub has_free_hands: bool,
    pub deeds: &'a [Deed],
    /// How far the view has turned, in radians up and to the left.
    pub turn: Vec2,
    pub gait: &'a Gait,
}

impl Handling {
    pub fn advance(&mut self, frame: &Frame, content: &Content) {
        let Frame { seconds, kit, .. } = *frame;
        self.switch(frame);
        self.clock = (self.clock + seconds) % std::f32::consts::TAU;
        (self.shot, self.swing) =
            (self.shot.map(|it| it + seconds), self.swing.map(|it| it + seconds));
        self.recoil.smooth_nudge(&0.0, RECOVERY_RATE, seconds);
        let drag = (-frame.turn / seconds.max(1e-4) * SWAY.0).clamp_length_max(SWAY.1);
        self.sway.smooth_nudge(&drag, SWAY_RATE, seconds);

        // The kit counts in ticks, and frames may come faster.
        let length =
            kit.selected().and_then(|it| content[it].gun()).map_or(1.0, |it| it.reload.seconds());
        let smoothed = |share: f32| {
            self.reload
                .map_or(share, |last| (last + seconds / length).clamp(share - 0.02, share + 0.02))
        };
        self.reload = kit.reloaded(content).filter(|_| self.item == kit.selected()).map(smoothed);

        let is_busy = self.shot.is_some_and(|it| it < ALERT) || self.reload.is_some();
        self.sprint.smooth_nudge(&f32::from(frame.gait.pace > 1.25 && !is_busy), 9.0, seconds);
        for deed in frame.deeds {
            let item = match *deed {
                Deed::Fire(volley) => {
                    let kick = content[volley.gun].hold.kick;
                    (self.shot, self.recoil) = (Some(0.0), (self.recoil + kick).min(1.5 * kick));
                    volley.gun
                }
                Deed::Swing(item) => {
                    self.last_swing = self.swing.replace(0.0);
                    item
                }
                _ => continue,
            };
            // However slow the frames, a weapon is up and on target as it attacks.
            (self.item, self.raised, self.sprint, self.is_stale) = (Some(item), 1.0, 0.0, false);
        }
    }

    fn switch(&mut self, frame: &Frame) {
        let last = std::mem::replace(&mut self.last_kit, frame.kit);
        let (old, new) = (Vec::from_iter(last.guns()), Vec::from_iter(frame.kit.guns()));
        self.is_stale |= old != new && old.len() == 2 && old.iter().rev().eq(&new);
        let (wanted, mut seconds) =
            (frame.kit.selected().filter(|_| frame.has_free_hands), frame.seconds);
        if wanted != self.item || self.is_stale {
            self.raised -= seconds / SWITCH.0;
            if self.raised > 0.0 {
                return;
            }
            seconds = -self.raised * SWITCH.0;
            (self.item, self.raised, self.is_stale) = (wanted, 0.0, false);
            (self.swing, self.last_swing) = (None, None);
        }
        self.raised = (self.raised + seconds / SWITCH.1).min(1.0);
    }

    pub fn is_flashing(&self) -> bool {
        self.shot.is_some_and(|age| age < FLASH)
    }

    /// `cut` is when a melee weapon starts and stops hurting, and `ago` looks back along a swing.
    pub fn pose(&self, gait: &Gait, cut: Option<(f32, f32)>, ago: f32) -> Pose {
        let held = match cut {
            Some(cut) => {
                let ages = self.last_swing.into_iter().chain(self.swing.map(|age| age - ago));
                ages.fold(poses::BLADE, |from, age| poses::swing(from, age, cut))
            }
            None => {
                let reload = self.reload.map(poses::reload).unwrap_or_default();
                poses::GUN
                    + reload
                    + poses::RECOIL.times(self.recoil)
                    + poses::SPRINTING.times(self.sprint)
            }
        };
        let (bob, sway, breath) =
            (gait.bob() * (1.0 + self.sprint), self.sway, (2.0 * self.clock).sin());
        let carried = pose(
            [
                0.008 * bob.x - 0.15 * sway.y,
                0.009 * bob.y + 0.12 * sway.x + 0.002 * breath - 0.25 * gait.dip(),
                0.0,
            ],
            [sway.x - 0.01 * bob.y - 0.4 * gait.dip(), sway.y + 0.008 * bob.x, 0.8 * sway.y],
        );
        held + carried + poses::STOWED.times((1.0 - self.raised).powi(2))
    }
}

#[cfg(test)]
mod tests {
    use ravelin_shared::kit::Volley;

    use super::*;

    struct Bench {
        content: Content,
        kit: Kit,
        handling: Handling,
    }

    impl Bench {
        fn ready() -> Bench {
            let content = Content::embedded().unwrap();
            let mut bench =
                Bench { kit: content[content.player].kit.unwrap(), content, handling: default() };
            bench.pass(1.0, &[], Vec2::ZERO);
            bench
        }

        fn pass(&mut self, seconds: f32, deeds: &[Deed], turn: Vec2) -> Pose {
            let gait = &Gait::default();
            let frame = Frame { seconds, kit: self.kit, has_free_hands: true, deeds, turn, gait };
            self.handling.advance(&frame, &self.content);
            self.handling.pose(gait, None, 0.0)
        }
    }

    #[test]
    fn a_gun_kicks_and_flashes_in_the_frame_of_its_shot_and_then_settles() {
        let mut bench = Bench::ready();
        let shot = Deed::Fire(Volley { gun: bench.kit.selected().unwrap(), seed: 0 });

        assert!(bench.pass(0.5, &[shot], Vec2::ZERO).place.z > poses::GUN.place.z + 0.03);
        assert!(bench.handling.is_flashing());
        assert!(bench.pass(0.5, &[], Vec2::ZERO).place.distance(poses::GUN.place) < 0.005);
        assert!(!bench.handling.is_flashing());
    }

    #[test]
    fn one_weapon_goes_down_before_the_next_comes_up() {
        let mut bench = Bench::ready();
        let (gun, sword) = (bench.kit.selected(), bench.content.item_named("melee"));
        bench.kit.select(sword.unwrap(), &bench.content);

        assert!(bench.pass(0.08, &[], Vec2::ZERO).place.y < poses::GUN.place.y - 0.2);
        assert_eq!(bench.handling.item, gun);
        bench.pass(0.18, &[], Vec2::ZERO);
        assert_eq!((bench.handling.item, bench.handling.raised), (sword, 1.0));
    }

    #[test]
    fn a_swing_begins_where_the_last_one_has_got_to() {
        let mut bench = Bench::ready();
        let sword = bench.content.item_named("melee").unwrap();
        bench.kit.select(sword, &bench.content);
        let mut after = |seconds, deeds: &[Deed]| {
            bench.pass(seconds, deeds, Vec2::ZERO);
            bench.handling.pose(&default(), Some((0.45, 0.68)), 0.0).place
        };

        after(1.0, &[Deed::Swing(sword)]);
        let (before, next) = (after(0.72, &[]), after(0.001, &[Deed::Swing(sword)]));

        assert!(before.distance(poses::BLADE.place) > 0.3 && before.distance(next) < 0.01);
    }

    #[test]
    fn a_gun_trails_a_turn_but_only_so_far() {
        let lag = Bench::ready().pass(0.5, &[], Vec2::Y * 100.0).turn.y - poses::GUN.turn.y;

        assert!((-SWAY.1..-0.05).contains(&lag), "{lag}");
    }
}
