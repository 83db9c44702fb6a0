//! Finds the nodes of a level's model that mark something, and where they put it.

use std::collections::BTreeMap;

use glam::{Mat4, Vec2, Vec3, Vec3Swizzles, Vec4Swizzles};
use gltf::Node;

use super::names::{Ids, Name, Shape, Sign};
use super::places::{Places, Role};
use super::{Fault, Kinds, Source};
use crate::angle::{Yaw, lift};
use crate::level::{Liquid, Pool, Scene, limits};

/// A mesh that is lower than this share of its width is a sheet.
const SHEET: f32 = 0.05;
/// A liquid lies this far over its node, in metres, so that one drawn on a floor covers it.
const FILM: f32 = 0.02;
/// A mesh that is at least this tall, in metres, gives a pool a bottom, this far under its own.
const VOLUME: f32 = 0.5;

struct Marker<'a> {
    node: Node<'a>,
    place: Mat4,
    /// The nodes that have its meshes. Some exporters put those in children.
    parts: Vec<Node<'a>>,
    /// Round those meshes, in the game's space.
    bounds: Option<(Vec3, Vec3)>,
}

/// Each with its number and its copy, by whether it is a route and then by its name.
type Lines<'a> = BTreeMap<(bool, String), Vec<(Option<u32>, u32, Marker<'a>)>>;

/// Returns the nodes whose meshes are markers, in order.
pub(super) fn read(
    scene: &Scene,
    (path, source): (&str, &mut Source),
    kinds: Kinds,
    places: &mut Places,
) -> Vec<usize> {
    let (ids, mut lines, mut hidden) = (Ids::of(kinds), Lines::new(), Vec::new());
    let mut is_taken = vec![false; scene.node_count()];
    let mut complain = |node: &Node, why: String| {
        source.report(Fault::in_whole(path, format!("{} {why}", label(node))));
    };
    let mut add = |role, marker: &Marker| {
        places.add(role, marker.feet(), label(&marker.node), (path.into(), 1));
    };
    let mut pools = Vec::new();
    for node in scene.nodes().filter(|node| node.name().is_some() && scene.can_mark(node)) {
        if is_taken[node.index()] {
            continue;
        }
        let name = name_of(&node);
        // Most names are nothing like a marker's, and their meshes need not be read.
        if [Shape::Empty, Shape::Sheet, Shape::Solid]
            .iter()
            .all(|it| name.sign(*it, &ids) == Ok(None))
        {
            continue;
        }
        let marker = Marker::of(node.clone(), scene);
        let sign = name.sign(marker.shape(), &ids);
        if marker.parts.is_empty() && node.children().len() > 0 {
            // A group is no marker, but a line's may hold its points, whatever they are called.
            let is_point = |it: &Node| it.mesh().is_none() && it.children().len() == 0;
            if let Ok(Some(sign @ (Sign::Lane(_) | Sign::Route(_)))) = sign {
                let key = (matches!(sign, Sign::Route(_)), format!("{}.", node.index()));
                for child in node.children().filter(|it| is_point(it) && scene.can_mark(it)) {
                    let name = name_of(&child);
                    is_taken[child.index()] = true;
                    let point = (name.number(), name.copy, Marker::of(child, scene));
                    lines.entry(key.clone()).or_default().push(point);
                }
            }
            continue;
        }
        let Some(sign) = sign.map_err(|why| complain(&node, why)).ok().flatten() else { continue };
        hidden.extend(marker.parts.iter().map(Node::index));
        marker.parts.iter().for_each(|part| is_taken[part.index()] = true);
        match sign {
            Sign::Spawn => add(Role::Spawn, &marker),
            Sign::MonsterSpawn => add(Role::MonsterSpawn, &marker),
            Sign::HideSpot => add(Role::HideSpot, &marker),
            Sign::Thing(id) => {
                let is_door = name.starts_with("door");
                add(Role::Thing(id, marker.yaw(scene, is_door)), &marker);
            }
            Sign::Pool(liquid) => match marker.pool(liquid, scene) {
                Some(pool) => pools.push(pool),
                None => complain(&node, "is too small, large or far for a pool.".into()),
            },
            Sign::Lane(ref line) | Sign::Route(ref line) => {
                let key = (matches!(sign, Sign::Route(_)), line.clone());
                lines.entry(key).or_default().push((name.number(), name.copy, marker));
            }
        }
    }
    for ((is_route, _), mut points) in numbered_apart(lines) {
        points.sort_by_key(|(number, copy, _)| (*number, *copy));
        if let [(_, _, only)] = &points[..] {
            let why = "is the only point of its line. Duplicate it for each further point.";
            complain(&only.node, why.into());
        }
        for (nth, (_, _, marker)) in points.iter().enumerate() {
            let is_first = nth == 0;
            add(if is_route { Role::Route { is_first } } else { Role::Lane { is_first } }, marker);
        }
    }
    places.pools.extend(pools);
    hidden.sort_unstable();
    hidden
}

/// `lane_1` and `lane_2` are two points, unless they have copies, which makes them two lanes.
fn numbered_apart(mut lines: Lines) -> Lines {
    for is_route in [false, true] {
        let Some(points) = lines.remove(&(is_route, String::new())) else { continue };
        let are_apart = points.iter().any(|(number, copy, _)| number.is_some() && *copy > 0);
        for point in points {
            let name = point.0.filter(|_| are_apart).map(|it| it.to_string()).unwrap_or_default();
            lines.entry((is_route, name)).or_default().push(point);
        }
    }
    lines
}

fn name_of(node: &Node) -> Name {
    Name::new(node.name().unwrap_or_default())
}

fn label(node: &Node) -> String {
    format!("the node {:?}", node.name().unwrap_or_default())
}

impl<'a> Marker<'a> {
    fn of(node: Node<'a>, scene: &Scene) -> Marker<'a> {
        let is_part = |child: &Node| {
            let is_namesake =
                child.name().is_none_or(|it| it.starts_with(node.name().unwrap_or("")));
            child.mesh().is_some() && child.children().len() == 0 && is_namesake
        };
        let parts: Vec<_> = match node.mesh() {
            Some(_) => vec![node.clone()],
            None if node.children().all(|it| is_part(&it)) => node.children().collect(),
            None => Vec::new(),
        };
        let bounds = scene.bounds(&parts, Mat4::IDENTITY);
        Marker { place: scene.place_of(&node), node, parts, bounds }
    }

    fn shape(&self) -> Shape {
        match self.bounds.map(|(low, high)| high - low) {
            None => Shape::Empty,
            Some(size) if size.y < SHEET * size.xz().max_element() => Shape::Sheet,
            Some(_) => Shape::Solid,
        }
    }

    /// An empty's own place, or the middle of a mesh's underside.
    fn feet(&self) -> Vec3 {
        let middle = self.bounds.map(|(low, high)| low.midpoint(high).with_y(low.y));
        middle.unwrap_or(self.place.w_axis.xyz())
    }

    /// Along the node's -Z, or by its X if it stands on end.
    fn heading(&self) -> Yaw {
        let [x, z] = [self.place.x_axis, self.place.z_axis].map(|it| it.xyz().normalize_or_zero());
        Yaw::towards(if z.y.abs() < 0.7 { -z.xz() } else { -x.xz().perp() })
    }

    /// The middle of its meshes, and half of their size across and along its heading.
    fn footprint(&self, scene: &Scene) -> Option<(Vec2, Vec2)> {
        let turn = self.heading().rotation();
        let (low, high) = scene.bounds(&self.parts, Mat4::from_quat(turn.inverse()))?;
        Some(((turn * low.midpoint(high)).xz(), (high - low).xz() / 2.0))
    }

    /// The way through a door's mesh is the way in which that is thin.
    fn yaw(&self, scene: &Scene, is_door: bool) -> Yaw {
        let is_sideways = is_door && self.footprint(scene).is_some_and(|it| it.1.x < it.1.y * 0.9);
        Yaw(self.heading().0.wrapping_add(u16::from(is_sideways) << 14))
    }

    fn pool(&self, liquid: Liquid, scene: &Scene) -> Option<Pool> {
        let pool = match self.bounds.zip(self.footprint(scene)) {
            None => {
                let radius = self.place.x_axis.xyz().length();
                Pool::round(liquid, self.feet() + Vec3::Y * FILM, radius)
            }
            Some(((low, high), (middle, half))) => {
                let (centre, forward) = (lift(middle, high.y + FILM), self.heading().forward());
                let pool = Pool::shaped(liquid, centre, &scene.triangles(&self.parts));
                let pool = pool.filter(|it| it.outline.len() <= Pool::MAX_TRIANGLES);
                let halves = [forward.perp() * half.x, forward * half.y];
                let depth = Some(high.y - low.y).filter(|it| *it >= VOLUME).map(|it| it + VOLUME);
                Pool { depth, ..pool.unwrap_or_else(|| Pool::oblong(liquid, centre, halves)) }
            }
        };
        let reach = limits::MAX_COORDINATE;
        Some(pool).filter(|it| (0.05..=reach).contains(&it.radius) && it.centre.length() <= reach)
    }
}
