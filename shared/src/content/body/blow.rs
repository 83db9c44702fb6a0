//! Makes sure that a body has a clip and events for an attack. If its model has none, the arm that
//! holds the socket is raised and brought down on a target, while the whole body lunges.

use std::sync::Arc;

use glam::{Affine3A, FloatExt, Mat3, Mat3A, Quat, Vec3};

use super::file::events_of;
use super::{Body, Clip, ClipEvent, ClipUse, Socket};
use crate::content::rig::{Animation, Bearing};

/// In seconds: it is wound up, starts to fall, has fallen, starts to recover, and is done.
const RAISED: f32 = 0.36;
const FALLS: f32 = 0.44;
const FALLEN: f32 = 0.66;
const RECOVERS: f32 = 0.74;
const DONE: f32 = 1.05;
/// How high the arm and the blade point when wound up, in radians above the level.
const ARM_RAISED: f32 = 1.75;
const BLADE_RAISED: f32 = 2.4;
/// The least and the most that it lunges, and how far its tip goes into the target, in metres.
const LUNGE: (f32, f32) = (0.1, 1.0);
const BITE: f32 = 0.2;
/// A bone within this share of the height from the body's middle is no part of an arm.
const TRUNK: f32 = 0.045;

/// An attack that a character needs. Places are in the body's space.
pub struct Blow<'a> {
    pub state: Clip,
    pub socket: &'a str,
    /// The far end of the weapon, from the socket.
    pub tip: Vec3,
    /// The nearest point of the target's middle.
    pub target: Vec3,
}

impl Body {
    /// The socket must be one that it has.
    pub(in crate::content) fn ensure_blow(self: &mut Arc<Body>, blow: &Blow) {
        let socket = &self.sockets[blow.socket];
        let given = self.clips.get(&blow.state).filter(|clip| clip.seconds > 0.0);
        let clip = match given.cloned() {
            Some(it) if events_of(blow.state).iter().all(|event| it.events.contains_key(event)) => {
                return;
            }
            Some(mut clip) => {
                self.find_events(blow.state, &mut clip, socket, blow.tip);
                clip
            }
            None => self.make_blow(blow, socket),
        };
        Arc::make_mut(self).clips.insert(blow.state, clip);
    }

    fn make_blow(&self, blow: &Blow, socket: &Socket) -> ClipUse {
        let mut motion = self.held(blow.state, DONE);
        let shoulder = self.shoulder(socket.node);
        if let Some(shoulder) = shoulder {
            motion = self.with_arm(motion, blow, socket, shoulder);
        }
        // With no arm, the body does it all.
        let vigour = if shoulder.is_some() { 1.0 } else { 3.0 };
        let side = self.socket_at(socket, &motion, 0.0).translation.x.signum();
        let lunging = |distance: f32| {
            motion.clone().with_motion(self.rig.root(), |time| {
                let (effort, fall) = beat(time);
                let turn =
                    Quat::from_rotation_y(side * 0.15_f32.lerp(-0.08, fall) * vigour * effort)
                        * Quat::from_rotation_x((-0.12_f32).lerp(0.12, fall) * vigour * effort);
                self.fit.moved(turn, Vec3::Z * (-0.08_f32).lerp(distance, fall) * effort)
            })
        };
        let reach = self.socket_at(socket, &lunging(0.0), FALLEN).transform_point3(blow.tip).z;
        let short = if blow.state == Clip::Throw { 0.0 } else { blow.target.z + BITE - reach };
        let events = events_of(blow.state).iter().map(|event| match event {
            ClipEvent::Swing => (*event, FALLS),
            ClipEvent::Rest => (*event, FALLEN),
            ClipEvent::Release => (*event, FALLS.midpoint(FALLEN)),
        });
        ClipUse {
            events: events.collect(),
            ..ClipUse::made(lunging(short.clamp(LUNGE.0, LUNGE.1)))
        }
    }

    /// The bone at which the limb that holds `hand` leaves the trunk.
    fn shoulder(&self, hand: usize) -> Option<usize> {
        let (pose, height) = (self.rig.pose(&self.rest(), 0.0), self.bounds.1.y - self.bounds.0.y);
        let middle = self.rig.middle(&pose).x;
        let is_limb = |node: &usize| {
            *node != self.rig.root() && (pose[*node].translation.x - middle).abs() > TRUNK * height
        };
        self.rig.lineage(hand).take_while(is_limb).last()
    }

    fn with_arm(
        &self,
        motion: Animation,
        blow: &Blow,
        socket: &Socket,
        shoulder: usize,
    ) -> Animation {
        let pose = self.rig.pose(&motion, 0.0);
        let (grip, pivot) =
            (pose[socket.node] * socket.place, Vec3::from(pose[shoulder].translation));
        let way = blow.target + Vec3::Z * 2.0 * BITE - pivot;
        let ahead = way.with_y(0.0).normalize_or(Vec3::Z);
        let low = (libm::atan2f(way.y, way.with_y(0.0).length()) - 0.2).clamp(-1.1, 0.0);
        let raise = |angle: f32| Quat::from_axis_angle(ahead.cross(Vec3::Y), angle);
        let arm = (Vec3::from(grip.translation) - pivot).normalize_or(Vec3::NEG_Y);
        let blade = grip.transform_vector3(blow.tip).try_normalize();

        let blade_at = |fall: f32| raise(BLADE_RAISED.lerp(low, fall));
        let has_wrist = socket.node != shoulder;
        let arm_at = |fall: f32| match blade {
            // The blade is fixed to the arm, so the arm goes where that takes it.
            Some(blade) if !has_wrist => {
                blade_at(fall) * aligning((blade, arm), (ahead, Vec3::NEG_Y))
            }
            _ => raise(ARM_RAISED.lerp(low, fall)) * Quat::from_rotation_arc(arm, ahead),
        };
        let eased = |turn_at: &dyn Fn(f32) -> Quat, time: f32| {
            let (effort, fall) = beat(time);
            Quat::IDENTITY.slerp(turn_at(fall), effort)
        };
        let turned = |node: usize, turn: Quat| {
            let above = self.rig.parent(node).map_or(Affine3A::IDENTITY, |parent| pose[parent]);
            let local = above.matrix3.inverse() * Mat3A::from_quat(turn) * above.matrix3;
            let bearing = self.rig.bearing_at(node, &motion, 0.0);
            Bearing { rotation: Quat::from_mat3a(&local).normalize() * bearing.rotation, ..bearing }
        };

        let swung =
            motion.clone().with_motion(shoulder, |time| turned(shoulder, eased(&arm_at, time)));
        let Some(blade) = blade.filter(|_| has_wrist) else { return swung };
        let level = aligning((blade, grip.transform_vector3(Vec3::Z)), (ahead, Vec3::NEG_Y));
        let wrist_at = |fall: f32| arm_at(fall).inverse() * blade_at(fall) * level;
        swung.with_motion(socket.node, |time| turned(socket.node, eased(&wrist_at, time)))
    }
}

/// How far it has left its idle pose, and how far the blow has fallen, each from 0 to 1.
fn beat(time: f32) -> (f32, f32) {
    let ramp = |from: f32, to: f32| {
        let share = ((time - from) / (to - from)).clamp(0.0, 1.0);
        share * share * (3.0 - 2.0 * share)
    };
    (ramp(0.0, RAISED) - ramp(RECOVERS, DONE), ramp(FALLS, FALLEN))
}

/// A frame whose Y is along the first direction, and whose Z is as near the second as can be.
pub fn frame(along: Vec3, towards: Vec3) -> Quat {
    let y = along.normalize_or(Vec3::Y);
    let x = y.cross(towards).try_normalize().unwrap_or_else(|| y.any_orthonormal_vector());
    Quat::from_mat3(&Mat3::from_cols(x, y, x.cross(y)))
}

/// Turns one direction onto another, and a second as near to its own as can be.
fn aligning(from: (Vec3, Vec3), to: (Vec3, Vec3)) -> Quat {
    frame(to.0, to.1) * frame(from.0, from.1).inverse()
}
