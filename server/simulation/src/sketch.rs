//! Lines that show a designer what the AI near a point is up to.

use std::f32::consts::TAU;

use bevy_ecs::prelude::*;
use glam::{BVec3, Vec3};
use ravelin_shared::angle::{Yaw, lift};
use ravelin_shared::content::Character;
use ravelin_shared::content::brain::Spot;
use ravelin_shared::time::Ticks;

use crate::actors::{Body, Dead, Figure, Orders};
use crate::ai::{Agent, Verdict};
use crate::combat::Acting;
use crate::travel::Route;
use crate::{Simulation, Stage};

/// In metres.
const RADIUS: f32 = 40.0;
/// Only the nearest are shown, so that a horde's lines can still be told apart.
const MAX_CHARACTERS: usize = 5;
/// Lines on the ground float this far above it, in steps of this length.
const LIFT: f32 = 0.08;
const STEP: f32 = 1.5;

/// What a line stands for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Ink {
    Mesh,
    MeshEdge,
    Lane,
    HideSpot,
    Sight,
    AttackRange,
    Blade,
    Path,
    /// From its eyes to the enemy that it has detected.
    Enemy,
    /// A candidate of its last query, from 0 for the worst to 1 for the best.
    Scored(f32),
    Chosen,
    Dropped,
}

#[derive(Clone, Copy, Debug)]
pub struct Stroke {
    pub from: Vec3,
    pub to: Vec3,
    pub ink: Ink,
}

struct Pen<'a> {
    stage: &'a Stage,
    strokes: Vec<Stroke>,
}

impl Pen<'_> {
    fn line(&mut self, from: Vec3, to: Vec3, ink: Ink) {
        self.strokes.push(Stroke { from, to, ink });
    }

    fn post(&mut self, at: Vec3, height: f32, ink: Ink) {
        self.line(at, at + Vec3::Y * height, ink);
    }

    /// Joins points with a line that follows the ground.
    fn trace(&mut self, points: impl IntoIterator<Item = Vec3>, ink: Ink) {
        let mut last: Option<Vec3> = None;
        for point in points {
            let start = last.unwrap_or(point);
            let steps = (start.with_y(point.y).distance(point) / STEP).ceil().max(1.0);
            for step in 1..=steps as usize {
                let at = start.lerp(point, step as f32 / steps).with_y(last.unwrap_or(point).y);
                let floor = self.stage.mesh.floors.under(at, STEP);
                let at = at.with_y(floor.map_or(at.y, |(_, height)| height) + LIFT);
                last.replace(at).into_iter().for_each(|from| self.line(from, at, ink));
            }
        }
    }

    /// A whole turn makes a circle, and less makes a cone.
    fn sector(&mut self, centre: Vec3, radius: f32, (facing, angle): (Yaw, f32), ink: Ink) {
        const SEGMENTS: u8 = 32;
        let rim = (0..=SEGMENTS).map(|nth| {
            let turn = angle * (f32::from(nth) / f32::from(SEGMENTS) - 0.5);
            centre + lift(Yaw::from_radians(facing.radians() + turn).forward() * radius, 0.0)
        });
        let apex = (angle < TAU).then_some(centre);
        self.trace(apex.into_iter().chain(rim).chain(apex), ink);
    }

    /// Where the blade is while it hurts.
    fn blade(
        &mut self,
        kind: &Character,
        acting: &Acting,
        (feet, facing): (Vec3, Yaw),
        age: Ticks,
    ) {
        let is_swung = |blade: &&ravelin_shared::content::Blade| {
            acting.action.is_some_and(|it| it.act == blade.act)
        };
        let Some(blade) = kind.blade.as_ref().filter(is_swung) else { return };
        let Some(pose) = blade.poses_at(age).last() else { return };
        let corner = |bits: u8| {
            let is_high = BVec3::new(bits & 1 != 0, bits & 2 != 0, bits & 4 != 0);
            let offset = pose.rotation * Vec3::select(is_high, blade.half_size, -blade.half_size);
            feet + facing.rotation() * (pose.centre + offset)
        };
        for (bits, axis) in (0..8).flat_map(|bits| [1, 2, 4].map(|axis| (bits, axis))) {
            if bits & axis == 0 {
                self.line(corner(bits), corner(bits | axis), Ink::Blade);
            }
        }
    }

    fn mind(&mut self, agent: &Agent) {
        if let (Some(me), Some(enemy)) = (agent.mark(Spot::Me), agent.mark(Spot::Enemy)) {
            self.line(me.hull.eyes(), enemy.hull.middle(), Ink::Enemy);
        }
        let kept = agent.scores().iter().filter(|it| !matches!(it.verdict, Verdict::Dropped(_)));
        let (worst, best) = kept
            .fold((f32::MAX, f32::MIN), |(low, high), it| (low.min(it.score), high.max(it.score)));
        for scored in agent.scores() {
            let share = (scored.score - worst) / (best - worst).max(1e-6);
            let (height, ink) = match scored.verdict {
                Verdict::Chosen => (2.5, Ink::Chosen),
                Verdict::Outscored => (0.5 + share, Ink::Scored(share)),
                Verdict::Dropped(_) => (0.3, Ink::Dropped),
            };
            self.post(scored.mark.hull.feet, height, ink);
        }
    }
}

impl Simulation {
    pub fn sketch(&mut self, centre: Vec3) -> Vec<Stroke> {
        let mut query = self.world.query_filtered::<(
            (&Figure, &Body, &Orders, &Acting),
            (&Route, Option<&Agent>),
        ), Without<Dead>>();
        let stage = self.world.resource::<Stage>();
        let mut pen = Pen { stage, strokes: Vec::new() };
        for (ends, is_wall) in stage.mesh.edges_around(centre, RADIUS) {
            pen.trace(ends, if is_wall { Ink::MeshEdge } else { Ink::Mesh });
        }
        stage.landmarks.lanes.iter().for_each(|lane| pen.trace(lane.iter().copied(), Ink::Lane));
        for route in &stage.landmarks.routes {
            pen.trace(route.iter().chain(route.first()).copied(), Ink::Lane);
        }
        stage.landmarks.hide_spots.iter().for_each(|at| pen.post(*at, 1.2, Ink::HideSpot));

        let distance = |body: &Body| body.0.position.distance(centre);
        let mut near: Vec<_> =
            query.iter(&self.world).filter(|(it, _)| distance(it.1) <= RADIUS).collect();
        near.sort_by(|(a, _), (b, _)| distance(a.1).total_cmp(&distance(b.1)));
        for ((figure, body, orders, acting), (route, agent)) in
            near.into_iter().take(MAX_CHARACTERS)
        {
            let (kind, feet, facing) = (&stage.content[figure.kind], body.0.position, orders.0.yaw);
            let Some(ai) = &kind.ai else { continue };
            let cone = if agent.is_some() { ai.sight_cone.to_radians() } else { TAU };
            pen.sector(feet, ai.sight_range, (facing, cone), Ink::Sight);
            pen.sector(feet, kind.radius + ai.attack_range, (facing, TAU), Ink::AttackRange);
            // A straight way has no corners, so its heading stands for it.
            let ahead = route.is_straight().then(|| feet + lift(orders.0.heading() * 2.0, 0.0));
            let corners = route.corners().map(|corner| lift(corner, feet.y));
            pen.trace([feet].into_iter().chain(corners).chain(ahead), Ink::Path);
            let age = acting.action.map_or(0, |action| self.now().since(action.started));
            pen.blade(kind, acting, (feet, facing), Ticks(age as u32));
            agent.into_iter().for_each(|agent| pen.mind(agent));
        }
        pen.strokes
    }
}
