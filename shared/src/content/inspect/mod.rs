//! Lists what a model has, and writes a first definition for it, which it tries before it gives it.

mod anatomy;
mod listing;
mod sockets;
mod states;
mod words;

use bytes::Bytes;
use glam::{EulerRot, Quat, Vec3};

use self::anatomy::Anatomy;
use self::listing::{listing, number, triple};
use self::sockets::Guess;
use self::words::{WEAPONS, Words};
use super::rig::{Animation, Rig};
use super::{Ai, Character, Clip, ClipEvent, Content, Files};
use crate::hull::Hull;

/// The default content's weapon that a new monster starts with.
const WEAPON: &str = "sword";
/// From a weapon's grip to its tip, in metres.
const BLADE: f32 = 1.0;
/// How many of a model's own attacks are tried, before one is made up.
const TRIES: usize = 4;
/// In metres. A blow must land this much beyond its range, since targets move.
const MARGIN: f32 = 0.1;
const LEAST_RANGE: f32 = 0.2;
const TRIAL: &str = "inspected";

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Purpose {
    Character,
    Weapon,
}

pub struct Inspection {
    pub purpose: Purpose,
    /// A definition, under comments that list the model's size, bones, meshes and clips.
    pub text: String,
}

/// `model` has been packed, and will be at `path` in the content. `size` is a character's height or
/// a weapon's length from its grip, in metres. The error finishes a sentence that begins with the
/// file's name.
pub fn inspect(
    (path, model): (&str, Bytes),
    purpose: Option<Purpose>,
    size: Option<f32>,
) -> Result<Inspection, String> {
    let rig = Rig::parse(&model)?;
    let bounds = rig.bounds(&rig.pieces, &rig.pose(&Animation::default(), 0.0));
    let empty = || "has no triangles to show. Export it with its meshes".to_owned();
    let bounds = bounds.filter(|it| (it.1 - it.0).max_element().is_normal()).ok_or_else(empty)?;
    let purpose = purpose.unwrap_or_else(|| guess_purpose(path, &rig, bounds.1 - bounds.0));
    let definition = match purpose {
        Purpose::Weapon => weapon(path, bounds, size.unwrap_or(BLADE)),
        Purpose::Character => {
            let first = [Clip::Idle, Clip::Walk, Clip::Run].map(|it| states::candidates(&rig, it));
            let idle = first.iter().flatten().next().map(|name| rig.clips[*name].clone());
            let anatomy = Anatomy::of(&rig, &idle.unwrap_or_default(), size).ok_or_else(empty)?;
            character(path, &anatomy, &Files::embedded().with(path, model))?
        }
    };
    Ok(Inspection { purpose, text: format!("{}\n{definition}", listing(path, &rig)) })
}

fn guess_purpose(path: &str, rig: &Rig, size: Vec3) -> Purpose {
    let is_still = rig.clips.is_empty() && !rig.pieces.iter().any(|piece| piece.is_skinned);
    let (longest, thinnest) = (size.max_element(), size.min_element());
    let is_slender = size.element_sum() < 1.4 * longest && thinnest < 0.1 * longest;
    let is_named = Words::of(path.rsplit('/').next().unwrap_or(path)).names(WEAPONS);
    if is_still && (is_slender || is_named) { Purpose::Weapon } else { Purpose::Character }
}

/// Its longest side goes along the socket's Y, away from its origin, and its next along Z.
fn weapon(path: &str, (low, high): (Vec3, Vec3), length: f32) -> String {
    let (size, middle) = (high - low, low.midpoint(high));
    let long = size.max_position();
    let along = Vec3::AXES[long] * if middle[long] < -0.02 * size[long] { -1.0 } else { 1.0 };
    let broad = Vec3::AXES[(size * (Vec3::ONE - along.abs())).max_position()];
    let turn: Quat = super::body::frame(along, broad).inverse();
    // An origin that is not in the hilt is no grip.
    let butt = middle - along * size[long] / 2.0;
    let is_gripped = (-0.1..0.4).contains(&(-butt.dot(along) / size[long]))
        && middle.reject_from(along).length() < 0.3 * size[long];
    let grip = if is_gripped { Vec3::ZERO } else { butt + along * 0.15 * size[long] };
    let scale = length / (butt + along * size[long] - grip).dot(along);
    let degrees = Vec3::from(turn.to_euler(EulerRot::XYZ)).map(f32::to_degrees);
    let fields = [
        Some(format!("model: {path:?}")),
        Some(format!("socket: {:?}", super::Weapon::SOCKET)),
        Some(format!("scale: {}", format!("{scale:.2e}").parse().unwrap_or(scale))),
        vector("rotation", degrees, 0),
        vector("offset", turn * -grip * scale, 3),
        Some("damage: 1".into()),
    ];
    let fields: String = fields.iter().flatten().map(|field| format!("    {field},\n")).collect();
    format!("// The box that hurts is the one round the model.\n(\n{fields})\n")
}

/// `None` if it would be all zeros.
fn vector(field: &str, value: Vec3, decimals: i32) -> Option<String> {
    Some(format!("{field}: {}", triple(value, decimals))).filter(|it| !it.ends_with("(0, 0, 0)"))
}

/// Takes the first of the model's attacks that lands on a player, and makes one up if none does.
fn character(path: &str, anatomy: &Anatomy, files: &Files) -> Result<String, String> {
    let own = states::candidates(anatomy.rig, Clip::Swing).into_iter().take(TRIES).map(Some);
    let mut draft =
        Draft { path, anatomy, swing: None, events: None, range: Ai::default().attack_range };
    for swing in own.chain([None]) {
        draft.swing = swing;
        let trial = files.clone().with(&format!("characters/{TRIAL}.ron"), draft.text());
        let content = match Content::load(trial) {
            Ok(content) => content,
            Err(_) if swing.is_some() => continue,
            Err(faults) => {
                return Err(format!(
                    "makes no character as it is: {}",
                    faults.0[0].message.trim_end_matches('.')
                ));
            }
        };
        let kind = &content[content.character_named(TRIAL).expect("it has loaded")];
        let mut ranges = (0..)
            .map(|less| draft.range - MARGIN * less as f32)
            .take_while(|it| *it > LEAST_RANGE - 0.01);
        let lands = |gap: f32| lands(kind, &content[content.player], gap);
        if let Some(range) = ranges.find(|range| lands(range + MARGIN) && lands(range / 2.0)) {
            let events = &kind.body.clips[&Clip::Swing].events;
            draft.events = Some((events[&ClipEvent::Swing], events[&ClipEvent::Rest]));
            draft.range = range;
            break;
        }
    }
    Ok(draft.text())
}

/// Whether its blow touches a target that stands so far in front of it.
fn lands(kind: &Character, target: &Character, gap: f32) -> bool {
    let hull = Hull::of(target, Vec3::NEG_Z * (kind.radius + gap + target.radius), false);
    kind.blade.as_ref().is_some_and(|blade| blade.first_touch(&hull).is_some())
}

struct Draft<'a> {
    path: &'a str,
    anatomy: &'a Anatomy<'a>,
    swing: Option<&'a str>,
    events: Option<(f32, f32)>,
    range: f32,
}

impl Draft<'_> {
    fn text(&self) -> String {
        let (it, names) = (self.anatomy, &self.anatomy.rig.names);
        let is_long = it.size.z > it.size.y;
        let radius = if is_long { it.size.z / 4.0 } else { it.size.y * 0.4 / 1.8 }.clamp(0.1, 5.0);
        let radius = (radius * 20.0).round() / 20.0;
        let height = it.size.y.clamp(2.0 * radius, 20.0);
        let hidden: Vec<_> = it.hidden.iter().map(|node| &names[*node]).collect();
        let body = [
            Some(format!("model: {:?}", self.path)),
            Some(format!("scale: {}", it.fit.scale.x)),
            Some(format!("facing: {}", it.facing + 0.0)),
            (it.tilt != 0.0).then(|| format!("tilt: {}", it.tilt)),
            vector("offset", it.fit.translation, 3),
            (!hidden.is_empty()).then(|| format!("hide: {hidden:?}")),
            it.spine().map(|node| format!("upper_body: {:?}", names[node])),
        ];
        let lines = |all: Vec<String>, depth: usize| -> String {
            let comma = |line: &str| if line.starts_with("//") { "" } else { "," };
            all.iter()
                .map(|line| format!("{}{line}{}\n", "    ".repeat(depth), comma(line)))
                .collect()
        };
        let sockets = it.sockets().into_iter().map(|(name, guess)| self.socket(name, &guess));
        format!(
            "(\n    side: Horde,\n    tags: [\"monster\"],\n    radius: {radius},\n    height: {},\n    \
             hit_points: 20,\n    speed: 2,\n    ai: (weapon: {WEAPON:?}, base_damage: 1, attack_range: {}),\n    \
             body: (\n{}        sockets: {{\n{}        }},\n        clips: {{\n{}        }},\n    ),\n)\n",
            number(height, 2),
            number(self.range, 2),
            lines(body.into_iter().flatten().collect(), 2),
            lines(sockets.collect(), 3),
            lines(self.clips(), 3),
        )
    }

    fn socket(&self, name: &str, guess: &Guess) -> String {
        let rig = self.anatomy.rig;
        let fields = [
            (guess.node != rig.root()).then(|| format!("bone: {:?}", rig.names[guess.node])),
            vector("offset", guess.offset, 2),
            vector("rotation", guess.degrees, 0),
            ((guess.scale - 1.0).abs() > 0.1).then(|| format!("scale: {}", number(guess.scale, 1))),
        ];
        format!("{name:?}: ({})", fields.into_iter().flatten().collect::<Vec<_>>().join(", "))
    }

    fn clips(&self) -> Vec<String> {
        let mut states = states::states(self.anatomy);
        states.retain(|it| it.0 != Clip::Swing);
        states.extend(self.swing.map(|name| (Clip::Swing, name)));
        states.sort();
        let lines = states.iter().map(|&(state, name)| {
            let speed = states::speed(self.anatomy, state, &self.anatomy.rig.clips[name]);
            let more = match (speed, self.events.filter(|_| state == Clip::Swing)) {
                (Some(speed), _) => format!(", speed: {}", number(speed.max(0.1), 1)),
                (_, Some((swing, rest))) => {
                    format!(", events: {{Swing: {}, Rest: {}}}", number(swing, 3), number(rest, 3))
                }
                _ => String::new(),
            };
            format!("{state:?}: (name: {name:?}{more})")
        });
        let has = |state: Clip| {
            states.iter().any(|it| it.0 == state || (state, it.0) == (Clip::Walk, Clip::Run))
        };
        let made =
            [Clip::Idle, Clip::Walk, Clip::Swing, Clip::Dead].into_iter().filter(|it| !has(*it));
        lines
            .chain(
                made.map(|state| format!("// No clip suits {state:?}, so the game makes one up.")),
            )
            .collect()
    }
}
