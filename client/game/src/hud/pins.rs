//! What is marked on the map.

use std::cmp::Ordering;
use std::f32::consts::FRAC_PI_4;

use bevy::prelude::*;
use ravelin_shared::ids::Kind;
use ravelin_shared::pose::Stance;
use ravelin_shared::standing::Standing;

use super::icons;
use super::markers::Pings;
use crate::link::{Seen, Stage};
use crate::palette;
use crate::player::Look;

pub struct Pin {
    /// In metres of x and z.
    pub at: Vec2,
    pub shape: Shape,
    pub colour: Color,
    pub yaw: f32,
    pub caption: String,
    /// It stays at the map's edge when it is beyond it.
    pub is_held: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Shape {
    /// Each with its size.
    Arrow(f32),
    Dot(f32),
    Square(f32),
    Diamond(f32),
    Emblem(f32),
}

type Sign = (Shape, Color);

const YOU: Sign = (Shape::Arrow(22.0), Color::WHITE);
const COMRADE: Sign = (Shape::Arrow(17.0), palette::COMRADE);
const FALLEN: Sign = (Shape::Dot(11.0), palette::REVIVAL);
const ALLY: Sign = (Shape::Dot(7.0), palette::COMRADE);
const TOWER: Sign = (Shape::Square(8.0), palette::KEEP);
const KEEP: Sign = (Shape::Emblem(26.0), Color::WHITE);
const PING: Sign = (Shape::Diamond(10.0), palette::COMRADE);
const GOAL: Sign = (Shape::Diamond(13.0), palette::GOAL);

impl Shape {
    /// A sign that is centred has its middle at its parent's corner.
    pub fn dress(self, sign: &mut EntityCommands, colour: Color, is_centred: bool) {
        let (Shape::Arrow(size)
        | Shape::Dot(size)
        | Shape::Square(size)
        | Shape::Diamond(size)
        | Shape::Emblem(size)) = self;
        let mut node = Node { width: px(size), height: px(size), ..default() };
        if is_centred {
            (node.position_type, node.left, node.top) =
                (PositionType::Absolute, px(-size / 2.0), px(-size / 2.0));
        }
        let (mut backing, mut edge) = (Color::NONE, Color::NONE);
        let picture = if let Shape::Emblem(_) = self { icons::EMBLEM } else { icons::ARROW };
        let mut image = ImageNode::new(picture).with_color(colour);
        if !matches!(self, Shape::Arrow(_) | Shape::Emblem(_)) {
            (node.border, backing, edge, image.color) =
                (UiRect::all(px(1)), colour, palette::CURTAIN, Color::NONE);
        }
        if let Shape::Dot(_) = self {
            node.border_radius = BorderRadius::MAX;
        }
        let turn = UiTransform::from_rotation(self.lean());
        sign.insert((node, image, BackgroundColor(backing), BorderColor::all(edge), turn));
    }

    pub fn lean(self) -> Rot2 {
        Rot2::radians(if let Shape::Diamond(_) = self { FRAC_PI_4 } else { 0.0 })
    }
}

/// What the signs on this level mean.
pub fn key(stage: &Stage) -> Vec<(Shape, Color, &'static str)> {
    let (has_match, has_lanes) = (stage.match_plan().is_some(), !stage.level.plan.lanes.is_empty());
    let all = [
        (YOU, "You", true),
        (COMRADE, "Comrades in range", true),
        (FALLEN, "A fallen comrade", true),
        (ALLY, "Allies", has_match),
        (PING, "A ping", true),
        ((Shape::Emblem(20.0), KEEP.1), "The keep", has_match),
        (TOWER, "Its towers", has_match),
        (GOAL, "The objective", has_match),
        ((Shape::Arrow(17.0), palette::chart::LANE), "The horde's lanes", has_lanes),
    ];
    all.into_iter()
        .filter(|it| it.2)
        .map(|((shape, colour), words, _)| (shape, colour, words))
        .collect()
}

pub fn objective_colour(nth: usize, standing: &Standing) -> Color {
    match nth.cmp(&standing.objective.into()) {
        Ordering::Less => palette::REVIVAL,
        Ordering::Equal => palette::GOAL,
        Ordering::Greater => palette::FAINT,
    }
}

/// Those that matter most come first.
pub fn gather(
    (stage, seen, look): (Res<Stage>, Res<Seen>, Res<Look>),
    pings: Res<Pings>,
) -> Vec<Pin> {
    let pin = |(shape, colour): Sign, at: glam::Vec3| Pin {
        at: Vec2::new(at.x, at.z),
        shape,
        colour,
        yaw: 0.0,
        caption: String::new(),
        is_held: false,
    };
    let mut pins = vec![Pin { yaw: look.yaw, is_held: true, ..pin(YOU, seen.player.position) }];
    let siege = stage.match_plan().zip(seen.player.own.standing);
    if let Some((plan, standing)) = siege {
        let caption = |nth: usize| (nth + 1).to_string();
        let now = usize::from(standing.objective);
        pins.push(Pin { caption: caption(now), is_held: true, ..pin(GOAL, standing.marker) });
        for (nth, objective) in plan.objectives.iter().enumerate().filter(|it| it.0 != now) {
            let sign = (Shape::Diamond(10.0), objective_colour(nth, &standing).with_alpha(1.0));
            pins.push(Pin { caption: caption(nth), ..pin(sign, objective.at) });
        }
        pins.push(Pin { is_held: true, ..pin(KEEP, plan.keep.at) });
    }
    pins.extend(pings.places().map(|(at, name)| Pin {
        caption: name.into(),
        is_held: true,
        ..pin(PING, at)
    }));

    let friends = seen.actors.iter().filter_map(|actor| {
        let Kind::Character(id) = actor.kind else { return None };
        let (kind, is_dead) = (&stage.content[id], actor.stance == Stance::Dead);
        let (rank, sign, yaw) = match id == stage.content.player {
            true if is_dead => (0, FALLEN, 0.0),
            true => (1, COMRADE, actor.yaw.radians()),
            false if is_dead || kind.side != stage.player().side => return None,
            false if kind.is_structure() => (2, TOWER, 0.0),
            false => (3, ALLY, 0.0),
        };
        let metres = actor.position.distance(seen.player.position) as u32;
        Some(((rank, metres), Pin { yaw, ..pin(sign, actor.position) }))
    });
    let mut friends = Vec::from_iter(friends);
    friends.sort_by_key(|(order, _)| *order);
    pins.extend(friends.into_iter().map(|(_, pin)| pin));
    pins
}
