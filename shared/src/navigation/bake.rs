//! Turns a level's triangles into walkable ones.
//!
//! rerecast finds the walkable regions and their outlines. Its own triangulation fails on a region
//! with a hole in it, so spade does that last step.

use std::collections::BTreeMap;

use glam::{U16Vec3, UVec3, Vec2, Vec3, Vec3A, Vec3Swizzles};
use rerecast::{Aabb3d, AreaType, BuildContoursFlags, Contour, HeightfieldBuilder, TriMesh};
use serde::{Deserialize, Serialize};
use spade::{ConstrainedDelaunayTriangulation, Point2, Triangulation};

use super::size::{CELL, SizeClass};
use crate::content::{Content, Ground, Hash, Rules};
use crate::level::{Floor, Level};
use crate::protocol;

/// In voxels of ground. Smaller islands are dropped, and smaller regions join a neighbour.
const MIN_ISLAND: u16 = 64;
const MIN_REGION: u16 = 400;
/// How far an outline may stray, and how long its edges may be, in voxels.
const MAX_ERROR: f32 = 1.1;
const MAX_EDGE: u16 = 48;

#[derive(Debug, thiserror::Error)]
#[error("level {level} {why}.")]
pub struct BakeError {
    level: String,
    why: String,
}

impl BakeError {
    /// For a level whose mesh for a class that it needs is empty.
    pub fn no_room(level: &Level, class: SizeClass) -> BakeError {
        let (width, height) = (class.radius() * 2.0, class.height());
        let why = format!(
            "has no ground that is level and wide enough to walk on, for a body {width} m wide \
             and {height:.1} m tall"
        );
        BakeError { level: level.name.clone(), why }
    }
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct Baked {
    /// Of the level and the settings that it was baked from.
    key: Hash,
    origin: Vec3,
    /// In voxels, and anticlockwise in (x, z).
    triangles: Vec<[U16Vec3; 3]>,
}

impl Baked {
    const MAX_BYTES: usize = 64 << 20;

    /// Where the content keeps a level's meshes.
    pub fn path_for(level: &Level) -> String {
        format!("levels/{}.nav", level.name)
    }

    /// What to keep there: a mesh for each class that the content uses.
    pub fn file_for(content: &Content, level: &Level) -> Result<Vec<u8>, BakeError> {
        let classes = SizeClass::used_by(content).into_iter();
        let meshes = classes.map(|class| Baked::bake(&content.rules, level, class));
        Ok(protocol::encode(&meshes.collect::<Result<Vec<_>, _>>()?))
    }

    /// The mesh in the content, unless the level or the rules have changed since it was baked.
    pub fn shipped(content: &Content, level: &Level, class: SizeClass) -> Option<Baked> {
        let bytes = content.files.get(&Baked::path_for(level))?;
        let (meshes, _) = protocol::decode::<Vec<Baked>, { Baked::MAX_BYTES }>(bytes).ok()?;
        meshes.into_iter().find(|baked| baked.key == key(&content.rules, level, class))
    }

    pub(super) fn bake(rules: &Rules, level: &Level, class: SizeClass) -> Result<Baked, BakeError> {
        let fail = |why: String| BakeError { level: level.name.clone(), why };
        let triangles = match level.plan.ground {
            Ground::Flat(side) => square(side, class),
            Ground::Model(_) => {
                let contours = outline(rules, level, class)
                    .map_err(|error| fail(format!("cannot be given a navigation mesh: {error}")))?;
                let mut regions = BTreeMap::<_, Vec<Contour>>::new();
                for contour in contours {
                    regions.entry(contour.region).or_default().push(contour);
                }
                regions.values().flat_map(|contours| triangulate(contours)).collect()
            }
        };
        Ok(Baked { key: key(rules, level, class), origin: level.geometry.bounds().0, triangles })
    }

    pub(super) fn triangles(&self) -> impl Iterator<Item = [Vec3; 3]> {
        let in_metres = |corner: U16Vec3| self.origin + corner.as_vec3() * CELL;
        self.triangles.iter().map(move |corners| corners.map(in_metres))
    }
}

fn key(rules: &Rules, level: &Level, class: SizeClass) -> Hash {
    let settings = (CELL, class.radius, class.height, MIN_ISLAND, MIN_REGION, MAX_ERROR, MAX_EDGE);
    blake3::hash(&protocol::encode(&(
        level.hash,
        &level.plan.pools,
        rules.step_height,
        rules.max_slope,
        settings,
    )))
    .into()
}

fn square(side: f32, class: SizeClass) -> Vec<[U16Vec3; 3]> {
    let (low, high) = (class.radius, ((side / CELL.x) as u16).saturating_sub(class.radius));
    if low >= high {
        return Vec::new();
    }
    let corners = [(low, low), (high, low), (high, high), (low, high)];
    let [a, b, c, d] = corners.map(|(x, z)| U16Vec3::new(x, 0, z));
    vec![[a, b, c], [a, c, d]]
}

fn outline(
    rules: &Rules,
    level: &Level,
    class: SizeClass,
) -> Result<Vec<Contour>, Box<dyn std::error::Error>> {
    let mut mesh = TriMesh::default();
    for triangle in level.geometry.triangles() {
        let is_walkable =
            Floor::new(&triangle)
                .is_some_and(|floor| floor.slope().length() <= rules.max_gradient())
                && !level.plan.pools.iter().any(|pool| {
                    triangle.vertices().iter().any(|corner| pool.is_shunned_at(*corner))
                });
        mesh.indices.push(UVec3::new(0, 1, 2) + mesh.vertices.len() as u32);
        mesh.vertices.extend([triangle.a, triangle.b, triangle.c].map(Vec3A::from));
        mesh.area_types.push(if is_walkable {
            AreaType::DEFAULT_WALKABLE
        } else {
            AreaType::NOT_WALKABLE
        });
    }
    let (min, max) = level.geometry.bounds();
    let aabb = Aabb3d { min, max: max + Vec3::Y };
    let climb = (rules.step_height / CELL.y).round() as u16;

    let mut voxels = HeightfieldBuilder { aabb, cell_size: CELL.x, cell_height: CELL.y }.build()?;
    voxels.populate_from_trimesh(mesh, class.height, climb)?;
    let mut ground = voxels.into_compact(class.height, climb)?;
    ground.erode_walkable_area(class.radius);
    ground.build_distance_field();
    ground.build_regions(0, MIN_ISLAND, MIN_REGION)?;
    Ok(ground.build_contours(MAX_ERROR, MAX_EDGE, BuildContoursFlags::default()).contours)
}

/// Fills one region's outline, and leaves its holes open.
fn triangulate(contours: &[Contour]) -> Vec<[U16Vec3; 3]> {
    let mut mesh = ConstrainedDelaunayTriangulation::<Point2<f32>>::new();
    let (mut corners, mut edges) = (BTreeMap::new(), Vec::new());
    for contour in contours {
        let ring = contour.vertices.iter().map(|(corner, _)| {
            let point = Point2::new(corner.x.into(), corner.z.into());
            let handle = mesh.insert(point).expect("voxel coordinates are small integers");
            corners.insert(handle, *corner);
            handle
        });
        let ring: Vec<_> = ring.collect();
        edges.extend(ring.iter().copied().zip(ring.iter().copied().cycle().skip(1)));
    }
    for (from, to) in &edges {
        // Simplified outlines can cross. Of two edges that do, the first stays.
        mesh.try_add_constraint(*from, *to);
    }

    let is_inside = |point: Vec2| {
        let ends =
            edges.iter().map(|(a, b)| (corners[a].xz().as_vec2(), corners[b].xz().as_vec2()));
        let crossed = ends.filter(|(a, b)| {
            (a.y > point.y) != (b.y > point.y) && ((b - a).perp_dot(point - a) > 0.0) == (b.y > a.y)
        });
        crossed.count() % 2 == 1
    };
    mesh.inner_faces()
        .map(|face| face.vertices().map(|vertex| corners[&vertex.fix()]))
        .filter(|face| {
            is_inside(face.iter().map(|corner| corner.xz().as_vec2()).sum::<Vec2>() / 3.0)
        })
        .collect()
}
