//! Guesses how a model stands, how large it should be, and where its hands, head and back are.
//!
//! Once it is upright, its front is towards +Z and its left towards +X.

use std::collections::BTreeSet;

use glam::{Affine3A, Quat, Vec3};

use super::words::{WEAPONS, Words};
use crate::content::body::upright;
use crate::content::rig::{Animation, Bearing, Rig, bounds_of};

/// In metres: how tall it is made, or how long if it is longer than it is tall.
const HEIGHT: f32 = 1.8;
const LENGTH: f32 = 2.0;
/// A model whose height is within these is taken to be in metres already.
const LIFE_SIZE: (f32, f32) = (1.5, 2.1);
const HANDS: &[&str] = &["hand", "palm", "fist", "paw", "claw", "wrist"];
const FINGERS: &[&str] = &["finger", "thumb", "index", "middle", "ring", "pinky", "little"];
const SLOTS: &[&str] = &["slot", "socket", "weapon", "grip", "attach", "prop", "hold", "item"];

pub struct Anatomy<'a> {
    pub rig: &'a Rig,
    /// As in a body's definition.
    pub facing: f32,
    pub tilt: f32,
    pub fit: Bearing,
    pub hidden: BTreeSet<usize>,
    /// The right and the left. Either may be a whole arm.
    pub hands: [Option<usize>; 2],
    /// The rest are in metres, as it stands still.
    pub pose: Vec<Affine3A>,
    /// Each vertex that shows, with the node that carries it.
    pub points: Vec<(Vec3, usize)>,
    pub size: Vec3,
}

impl<'a> Anatomy<'a> {
    /// `None` if it has nothing to show.
    pub fn of(rig: &'a Rig, idle: &Animation, height: Option<f32>) -> Option<Anatomy<'a>> {
        let (facing, tilt) = stance(rig, &rig.pose(idle, 0.0));
        let fit = Bearing { rotation: upright(facing, tilt), ..Bearing::IDENTITY };
        let (hidden, hands, pose, points, size) = Default::default();
        let mut it = Anatomy { rig, facing, tilt, fit, hidden, hands, pose, points, size };
        it.measure(idle)?;
        // The pose that it was modelled in is symmetrical, but need not be the size of its clips.
        let (rest, idling) = (Animation::default(), it.size.y);
        let is_alike = it.measure(&rest).is_some()
            && (0.7..1.5).contains(&(it.size.y / idling))
            && stance(rig, &rig.pose(&rest, 0.0)) == (facing, tilt);
        let plain = if is_alike { &rest } else { idle };
        it.measure(plain)?;
        it.hands = [-1.0, 1.0].map(|side| it.find_hand(side));
        it.hidden = it.find_spares();

        let (low, high) = it.measure(idle)?;
        let (size, middle) = (high - low, low.midpoint(high));
        let scale = match height {
            Some(height) => height / size.y.max(size.max_element() / 20.0),
            None if size.z > size.y => LENGTH / size.z.max(size.x / 2.0),
            None if (LIFE_SIZE.0..=LIFE_SIZE.1).contains(&size.y) => 1.0,
            None => HEIGHT / size.y.max(size.x / 2.0),
        };
        // To three figures, as it is printed.
        let scale: f32 = format!("{scale:.2e}").parse().ok()?;
        let beyond =
            |value: f32, slack: f32| if value.abs() > slack { -value * scale } else { 0.0 };
        let across = 0.3 * size.x.max(size.z);
        it.fit.scale = Vec3::splat(scale);
        it.fit.translation = Vec3::new(
            beyond(middle.x, across),
            beyond(low.y, 0.03 * size.y),
            beyond(middle.z, across),
        );
        it.measure(plain)?;
        it.size = size * scale;
        Some(it)
    }

    /// A clip of the model, in metres and upright.
    pub fn fitted(&self, clip: &Animation) -> Animation {
        clip.clone().with_still(self.rig.root(), self.fit)
    }

    fn measure(&mut self, idle: &Animation) -> Option<(Vec3, Vec3)> {
        self.pose = self.rig.pose(&self.fitted(idle), 0.0);
        let shown = self.rig.shown(&self.hidden);
        self.points = shown.flat_map(|piece| self.rig.points(piece, &self.pose)).collect();
        let (low, high) = bounds_of(self.points.iter().map(|it| it.0))?;
        self.size = high - low;
        self.size.max_element().is_normal().then_some((low, high))
    }

    pub fn words(&self, node: usize) -> Words {
        Words::of(&self.rig.names[node])
    }

    pub fn place(&self, node: usize) -> Vec3 {
        self.pose[node].translation.into()
    }

    /// By node, the box round the vertices that it and its children carry.
    pub fn boxes(&self) -> Vec<Option<(Vec3, Vec3)>> {
        let mut own = vec![Vec::new(); self.pose.len()];
        self.points.iter().for_each(|(point, node)| own[*node].push(*point));
        let mut all = vec![None; own.len()];
        for (node, points) in own.into_iter().enumerate() {
            let Some((low, high)) = bounds_of(points.into_iter()) else { continue };
            for above in self.rig.lineage(node) {
                let (a, b): (Vec3, Vec3) = all[above].unwrap_or((low, high));
                all[above] = Some((a.min(low), b.max(high)));
            }
        }
        all
    }

    /// By name if it can, and else the end of what sticks out on that side. Helpers for posing are
    /// often named as hands, but carry no vertices.
    fn find_hand(&self, side: f32) -> Option<usize> {
        let (boxes, root) = (self.boxes(), self.rig.root());
        let ((low, _), middle) = (boxes[root]?, self.rig.middle(&self.pose).x);
        let outwards = |node: usize| {
            let (from, to) = boxes[node]?;
            Some(side * (from.midpoint(to).x - middle) / self.size.y)
        };
        let limbs = || {
            (0..root).filter(|node| {
                let named = self.words(*node).side();
                outwards(*node).is_some_and(|it| named == side || (named == 0.0 && it > 0.03))
            })
        };
        let depth = |node: &usize| self.rig.lineage(*node).count();
        let named = |parts: &'static [&str]| {
            limbs().filter(move |node| {
                let words = self.words(*node);
                words.holds(parts)
                    && !words.has(FINGERS)
                    && !words.holds(&["twist", "armature", "armor"])
            })
        };
        let is_hind = |node: &usize| self.words(*node).has(&["back", "hind", "rear"]);
        let hand = named(HANDS)
            .min_by_key(|it| (is_hind(it), self.words(*it).holds(&["wrist"]), depth(it)));
        let unnamed = limbs().filter(|node| {
            let is_raised = boxes[*node].is_some_and(|it| it.0.y > low.y + 0.15 * self.size.y);
            is_raised && outwards(*node) > Some(0.1) && !self.words(*node).has(WEAPONS)
        });
        hand.or_else(|| named(&["arm"]).max_by_key(depth)).or_else(|| {
            unnamed
                .max_by(|a, b| outwards(*a).unwrap_or(0.0).total_cmp(&outwards(*b).unwrap_or(0.0)))
        })
    }

    /// A node under a hand that is there to hold things.
    pub fn slot_of(&self, hand: usize) -> Option<usize> {
        (0..self.rig.root()).find(|node| {
            let has_mesh = || self.rig.pieces.iter().any(|piece| piece.node == *node);
            *node != hand
                && self.words(*node).holds(SLOTS)
                && self.rig.is_under(*node, hand)
                && !has_mesh()
        })
    }

    /// What it holds already, which would look as if it could hurt. It keeps one shield.
    fn find_spares(&self) -> BTreeSet<usize> {
        let (rig, mut has_shield) = (self.rig, false);
        let has_skin = rig.pieces.iter().any(|piece| piece.is_skinned);
        let spares = rig.pieces.iter().filter(|piece| {
            let words = self.words(piece.node);
            let [right, left] = self.hands.map(|hand| {
                hand.is_some_and(|it| it != piece.node && rig.is_under(piece.node, it))
            });
            if left && words.has(&["shield"]) {
                return std::mem::replace(&mut has_shield, true);
            }
            let is_loose =
                has_skin && !piece.is_skinned && !words.has(HANDS) && !words.has(FINGERS);
            let is_minor = piece.triangles * 2 < rig.pieces.iter().map(|it| it.triangles).sum();
            let is_weapon = words.names(WEAPONS) && is_minor;
            if piece.is_skinned { is_weapon } else { (right || left) && (is_loose || is_weapon) }
        });
        spares.map(|piece| piece.node).collect()
    }

    pub fn head(&self) -> Option<usize> {
        let boxes = self.boxes();
        let heads = (0..self.rig.root())
            .filter(|it| boxes[*it].is_some() && self.words(*it).has(&["head"]));
        heads.min_by_key(|node| self.rig.lineage(*node).count())
    }

    /// The first bone on the way to the hand that carries no foot.
    pub fn spine(&self) -> Option<usize> {
        let (rig, hand) = (self.rig, self.hands[0].or(self.head())?);
        let ground = self.points.iter().map(|it| it.0.y).fold(f32::MAX, f32::min);
        let soles = self.points.iter().filter(|it| it.0.y < ground + 0.02 * self.size.y);
        let feet: BTreeSet<usize> = soles.map(|it| it.1).collect();
        let is_upper = |node: &usize| !feet.iter().any(|foot| rig.is_under(*foot, *node));
        let spine = self.rig.lineage(hand).take_while(is_upper).last()?;
        (self.place(spine).x.abs() < 0.05 * self.size.y && spine != self.rig.root())
            .then_some(spine)
    }
}

/// A body's `facing` and `tilt` for a pose, to the nearest quarter turn, from the names of its bones.
pub fn stance(rig: &Rig, pose: &[Affine3A]) -> (f32, f32) {
    let bones: BTreeSet<usize> = rig.joints.iter().map(|joint| joint.node).collect();
    let middle = |belongs: &dyn Fn(Words) -> bool| {
        let chosen = bones.iter().filter(|node| belongs(Words::of(&rig.names[**node])));
        let places: Vec<Vec3> = chosen.map(|node| pose[*node].translation.into()).collect();
        (!places.is_empty()).then(|| places.iter().sum::<Vec3>() / places.len() as f32)
    };
    let head = middle(&|it| it.has(&["head"]));
    let up = head
        .zip(middle(&|it| it.has(&["foot", "toe"])))
        .map_or(Vec3::Y, |(head, feet)| head - feet);
    let tilt = if up.z.abs() > 6.0 * up.y.abs() { -90.0 * up.z.signum() } else { 0.0 };
    let raise = Quat::from_rotation_x(tilt.to_radians());

    let sides = middle(&|it| it.side() > 0.0).zip(middle(&|it| it.side() < 0.0));
    let by_sides = sides.map(|(left, right)| (raise * (left - right)).cross(Vec3::Y));
    // A beast's head is at its front.
    let by_head = head.zip(middle(&|_| true)).map(|(head, all)| raise * (head - all));
    let front = by_sides.or(by_head.filter(|it| it.with_y(0.0).length() > it.y.abs()));
    let angle = front.map_or(0.0, |front| libm::atan2f(front.x, front.z).to_degrees());
    (((angle / 90.0).round() * 90.0).rem_euclid(360.0), tilt)
}
