//! Marks places in the world, through walls: the objective, fallen comrades and pings.

use std::collections::VecDeque;
use std::f32::consts::FRAC_PI_4;

use bevy::prelude::*;
use ravelin_shared::ids::Kind;
use ravelin_shared::pose::Stance;
use ravelin_shared::protocol::post::Notice;

use super::widgets::{centre, lay_out, plate, shown, write};
use super::{edge, plain};
use crate::convert::{ToBevy, ToRules};
use crate::link::{Begin, MatchApp, Seen, Stage, Step};
use crate::palette;
use crate::player::Eye;

const MOST_PINGS: usize = 8;
const MOST_FALLEN: usize = 4;
/// In seconds.
const PING: f32 = 6.0;
/// In metres, as is the next.
const FALLEN_RANGE: f32 = 60.0;
/// A mark is this far over a place on the ground.
const LIFT: f32 = 1.0;
/// How far marks keep from the window's edges, which is clear of every panel but the chat.
const MARGIN: Vec2 = Vec2::new(60.0, 190.0);
/// Within this of the crosshair a mark fades and loses its caption, so as not to hide a target.
const AIMING: f32 = 60.0;
const SIZE: f32 = 14.0;
/// Of the room for a caption.
const WIDTH: f32 = 400.0;

pub(super) fn plugin(app: &mut App) {
    app.init_match_resource::<Pings>()
        .add_systems(Begin, draw)
        .add_systems(Update, (hear_pings, gather.pipe(place)).chain().in_set(Step::Show));
}

#[derive(Clone)]
struct Mark {
    at: Vec3,
    title: String,
    colour: Color,
}

/// Oldest first, each with when it goes, on the frame clock.
#[derive(Resource, Default)]
pub struct Pings(VecDeque<(Mark, f32)>);

impl Pings {
    /// Each with whose it is.
    pub fn places(&self) -> impl Iterator<Item = (glam::Vec3, &str)> {
        self.0.iter().map(|(mark, _)| (mark.at.to_rules(), mark.title.as_str()))
    }
}

/// Its children are a sign and the room for a caption.
#[derive(Component)]
struct Marker;

fn draw(mut commands: Commands) {
    for _ in 0..1 + MOST_FALLEN + MOST_PINGS {
        let absolute = Node { position_type: PositionType::Absolute, ..default() };
        let sign = Node {
            left: px(-SIZE / 2.0),
            top: px(-SIZE / 2.0),
            width: px(SIZE),
            height: px(SIZE),
            border: UiRect::all(px(4)),
            ..absolute.clone()
        };
        let caption = Node {
            left: px(-WIDTH / 2.0),
            top: px(SIZE - 2.0),
            width: px(WIDTH),
            justify_content: JustifyContent::Center,
            ..absolute
        };
        commands.spawn((
            Marker,
            centre(),
            ZIndex(-1),
            children![sign, (caption, children![plate(13.0)])],
        ));
    }
}

fn hear_pings((seen, time): (Res<Seen>, Res<Time<Real>>), mut pings: ResMut<Pings>) {
    let now = time.elapsed_secs();
    for notice in &seen.notices {
        if let Notice::Ping { name, at } = notice
            && at.is_finite()
        {
            let mark = Mark { at: at.to_bevy(), title: plain(name), colour: palette::COMRADE };
            pings.0.push_back((mark, now + PING));
        }
    }
    while pings.0.len() > MOST_PINGS || pings.0.front().is_some_and(|(_, until)| *until < now) {
        pings.0.pop_front();
    }
}

fn gather(stage: Res<Stage>, seen: Res<Seen>, pings: Res<Pings>) -> Vec<Mark> {
    let mut marks = Vec::new();
    if let Some(standing) =
        seen.player.own.standing.filter(|_| !seen.is_over() && seen.player.own.is_alive())
    {
        let over = |place: glam::Vec3, title: &str, colour| Mark {
            at: place.to_bevy() + Vec3::Y * LIFT,
            title: title.into(),
            colour,
        };
        marks.push(over(standing.marker, "", palette::GOAL));

        let distance = |place: &glam::Vec3| place.distance(seen.player.position);
        let comrades =
            seen.actors.iter().filter(|it| it.kind == Kind::Character(stage.content.player));
        let fallen = comrades.filter(|it| it.stance == Stance::Dead).map(|it| it.position);
        let mut fallen: Vec<_> = fallen.filter(|place| distance(place) < FALLEN_RANGE).collect();
        fallen.sort_by(|a, b| distance(a).total_cmp(&distance(b)));
        marks.extend(
            fallen.iter().take(MOST_FALLEN).map(|it| over(*it, "Revive", palette::REVIVAL)),
        );
    }
    marks.extend(pings.0.iter().map(|(mark, _)| mark.clone()));
    marks
}

fn place(
    In(marks): In<Vec<Mark>>,
    (window, scale): (Single<&Window>, Res<UiScale>),
    eye: Single<(&Projection, &Transform), With<Eye>>,
    mut markers: Query<(&mut UiTransform, &mut Visibility, &Children), With<Marker>>,
    mut signs: Query<(&mut UiTransform, &mut BorderColor), Without<Marker>>,
    (rooms, mut captions): (Query<&Children>, Query<(&mut Text, &mut TextColor, &mut Node)>),
) {
    let ((projection, eye), half) = (*eye, window.size() / scale.0 / 2.0);
    let focal = projection.get_clip_from_view().y_axis.y * half.y;
    let mut marks = marks.into_iter();
    for (mut transform, mut visibility, children) in &mut markers {
        let mark = marks.next();
        visibility.set_if_neq(shown(mark.is_some()));
        let Some(Mark { at, title, colour }) = mark else { continue };
        let place = eye.rotation.inverse() * (at - eye.translation);
        let spot = edge::spot(place, focal, (half - MARGIN).max(Vec2::ONE));
        transform.translation = Val2::px(spot.offset.x, spot.offset.y);
        let clearance = (spot.offset.length() / AIMING).min(1.0);
        let colour = colour.with_alpha(0.3.lerp(1.0, clearance));

        if let Ok((mut sign, mut border)) = signs.get_mut(children[0]) {
            // A diamond, or at the edge only its corner that points the way.
            let (angle, back) =
                if spot.is_beyond { (spot.offset.to_angle(), Color::NONE) } else { (0.0, colour) };
            sign.rotation = Rot2::radians(angle + FRAC_PI_4);
            *border = BorderColor { top: colour, right: colour, bottom: back, left: back };
        }
        if let Ok((mut text, mut tint, mut node)) =
            rooms.get(children[1]).and_then(|room| captions.get_mut(room[0]))
        {
            lay_out(&mut node, clearance >= 1.0);
            let gap = if title.is_empty() { "" } else { "\n" };
            write(&mut text, format!("{title}{gap}{:.0} m", place.length()));
            tint.set_if_neq(TextColor(colour));
        }
    }
}
