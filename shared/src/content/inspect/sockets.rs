//! Guesses the sockets that the default weapons and items use.

use glam::{Affine3A, EulerRot, Quat, Vec3};

use super::anatomy::{Anatomy, stance};
use crate::content::body::{frame, unscaled, upright};
use crate::content::rig::{Animation, bounds_of};

/// How wide a head the default helmets fit, in metres.
const HEAD: f32 = 0.28;
/// With no wrist to aim it, a blade leans this far along the arm, for each unit across it.
const LEAN: f32 = 0.6;
/// How a gun hangs on the back, in degrees about X, Y and Z.
const SLUNG: [f32; 3] = [-90.0, -35.0, 90.0];

/// As in a body's definition.
#[derive(Clone)]
pub struct Guess {
    pub node: usize,
    pub offset: Vec3,
    pub degrees: Vec3,
    pub scale: f32,
}

impl Anatomy<'_> {
    pub fn sockets(&self) -> Vec<(&'static str, Guess)> {
        let (boxes, root) = (self.boxes(), self.rig.root());
        let [right, left] = [(self.hands[0], -1.0), (self.hands[1], 1.0)].map(|(hand, side)| {
            let beside = self.size * Vec3::new(side * 0.5, 0.5, 0.25);
            let raised = frame(Vec3::new(0.0, 1.0, 1.0), Vec3::NEG_Y);
            hand.map_or(self.socket(root, beside, raised), |hand| self.grip(hand, &boxes))
        });

        let crown = Vec3::Y * (self.size.y - HEAD / 2.0);
        let head = self.head().and_then(|node| Some((node, boxes[node]?)));
        let (head, (low, high)) = head.unwrap_or((root, (crown - HEAD / 2.0, crown + HEAD / 2.0)));
        let scale = ((high - low).min_element() / HEAD).clamp(0.5, 4.0);
        let on_head = |place| Guess { scale, ..self.socket(head, place, Quat::IDENTITY) };

        let spine = self.spine().unwrap_or(root);
        let hips = self.rig.parent(spine).unwrap_or(root);
        let waist = if spine == root { Vec3::Y * self.size.y / 2.0 } else { self.place(spine) };
        let chest = waist.lerp(low.midpoint(high).with_y(low.y), 0.6);
        let level = self.points.iter().filter(|it| (it.0.y - chest.y).abs() < 0.15 * self.size.y);
        let back = level.map(|it| it.0.z).fold(chest.z, f32::min).max(chest.z - 0.4);
        let [x, y, z] = SLUNG.map(f32::to_radians);
        vec![
            ("right_hand", right.clone()),
            ("left_hand", left),
            ("grip", right),
            ("head", on_head(low.midpoint(high))),
            ("eyes", on_head(low.midpoint(high).with_z(high.z))),
            ("belt", self.socket(hips, waist, Quat::IDENTITY)),
            (
                "back",
                self.socket(spine, chest.with_z(back), Quat::from_euler(EulerRot::XYZ, x, y, z)),
            ),
        ]
    }

    /// From where it is as the figure stands.
    fn socket(&self, node: usize, place: Vec3, turn: Quat) -> Guess {
        let seen =
            unscaled(self.pose[node]).inverse() * Affine3A::from_rotation_translation(turn, place);
        let degrees = degrees(Quat::from_mat3a(&seen.matrix3));
        Guess { node, offset: seen.translation.into(), degrees, scale: 1.0 }
    }

    /// A blade runs along a socket's Y, with its edge towards Z.
    fn grip(&self, hand: usize, boxes: &[Option<(Vec3, Vec3)>]) -> Guess {
        let (rig, slot) = (self.rig, self.slot_of(hand));
        let node = slot.unwrap_or(hand);
        // From here on, places are as the node sees them.
        let inwards = unscaled(self.pose[node]).inverse();
        let is_hand: Vec<bool> = (0..=rig.root()).map(|it| rig.is_under(it, hand)).collect();
        let flesh = self.points.iter().filter(|it| is_hand[it.1]);
        let flesh: Vec<Vec3> = flesh.map(|it| inwards.transform_point3(it.0)).collect();
        let length = flesh.iter().map(|point| point.length()).fold(0.0, f32::max);
        let middle_beyond = |share: f32| {
            let far = flesh.iter().copied().filter(|point| point.length() >= share * length);
            bounds_of(far).map_or(Vec3::ZERO, |(low, high)| low.midpoint(high))
        };
        let (middle, end) = (middle_beyond(0.0), middle_beyond(0.75));
        let has_wrist =
            slot.is_some() || self.words(hand).holds(&["hand", "palm", "fist", "paw", "wrist"]);
        let above = rig
            .lineage(hand)
            .map(|it| self.place(it))
            .find(|it| it.distance(self.place(hand)) > 0.05);
        let arm = match above.filter(|_| has_wrist) {
            Some(elbow) => inwards.transform_vector3(self.place(hand) - elbow),
            None => end,
        };
        let arm = arm.try_normalize().unwrap_or(inwards.transform_vector3(Vec3::NEG_Y));
        let offset = match (slot, has_wrist) {
            (Some(_), _) => Vec3::ZERO,
            (None, true) => middle,
            (None, false) => 0.9 * end,
        };

        // A thumb points forwards in the pose that a figure is modelled in.
        let rest = rig.pose(&Animation::default(), 0.0);
        let (facing, tilt) = stance(rig, &rest);
        let from_rest = unscaled(Affine3A::from_quat(upright(facing, tilt)) * rest[node]).inverse();
        let across = |way: Vec3| Some(from_rest.transform_vector3(way).reject_from(arm));
        let thumb = across(Vec3::Z).filter(|it| it.length() > 0.3).or(across(Vec3::Y));
        let thumb = thumb.unwrap_or_default().normalize_or_zero();
        let is_foot = boxes[hand].is_some_and(|it| it.0.y < 0.08 * self.size.y);
        let lean = if is_foot { -LEAN } else { LEAN * f32::from(!has_wrist) };
        let blade = self.spare_blade(node).unwrap_or(thumb + lean * arm);
        Guess { node, offset, degrees: degrees(frame(blade, arm)), scale: 1.0 }
    }

    /// Which way a weapon that the node already holds points, as the node sees it.
    fn spare_blade(&self, node: usize) -> Option<Vec3> {
        let (rig, inwards) = (self.rig, unscaled(self.pose[node]).inverse());
        let held = rig
            .pieces
            .iter()
            .filter(|it| self.hidden.contains(&it.node) && rig.is_under(it.node, node));
        held.into_iter().find_map(|piece| {
            let points = rig.points(piece, &self.pose).map(|it| inwards.transform_point3(it.0));
            let (low, high) = bounds_of(points)?;
            let (size, axis) = (high - low, (high - low).max_position());
            let is_long = size[axis] > size.element_sum() - size[axis];
            is_long.then(|| Vec3::AXES[axis] * low.midpoint(high)[axis].signum())
        })
    }
}

fn degrees(turn: Quat) -> Vec3 {
    Vec3::from(turn.normalize().to_euler(EulerRot::XYZ)).map(f32::to_degrees)
}
