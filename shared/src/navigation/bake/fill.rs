//! Fills one region's outline with triangles, and leaves its holes open.

use std::cmp::Reverse;

use glam::{U16Vec3, Vec2, Vec3, Vec3Swizzles};
use spade::{
    ConstrainedDelaunayTriangulation, FloatTriangulation, HasPosition, Point2,
    PositionInTriangulation, Triangulation,
};

use super::{CELL, Triangles};
use crate::level::Floors;
use crate::navigation::face::ground_near;

/// An outline or a hole, in voxels.
pub type Ring = Vec<U16Vec3>;

/// Floors that are closer than this, in metres, are as good as one.
const SAME_FLOOR: f32 = 0.3;

struct Corner(U16Vec3);

impl HasPosition for Corner {
    type Scalar = f32;

    fn position(&self) -> Point2<f32> {
        Point2::new(self.0.x.into(), self.0.z.into())
    }
}

pub struct Sheet {
    mesh: ConstrainedDelaunayTriangulation<Corner>,
    edges: Vec<[Vec2; 2]>,
}

impl Sheet {
    pub fn within(rings: &[Ring]) -> Sheet {
        let mut sheet = Sheet { mesh: Triangulation::new(), edges: Vec::new() };
        let mut edges = Vec::new();
        for ring in rings {
            let insert = |corner: &U16Vec3| {
                sheet.mesh.insert(Corner(*corner)).expect("voxel coordinates are small integers")
            };
            let ring: Vec<_> = ring.iter().map(insert).collect();
            edges.extend(ring.iter().copied().zip(ring.iter().copied().cycle().skip(1)));
        }
        for (from, to) in edges {
            // Simplified outlines can cross. Of two edges that do, the first stays.
            sheet.mesh.try_add_constraint(from, to);
            sheet.edges.push([from, to].map(|it| sheet.mesh.vertex(it).data().0.xz().as_vec2()));
        }
        sheet
    }

    /// A face's heights choose among the floors at a point. Where they would choose the wrong one,
    /// such as the plain that runs on under a hill, this adds a corner from the true `samples`.
    pub fn pinned(mut self, samples: &mut [U16Vec3], origin: Vec3, floors: &Floors) -> Sheet {
        // Far apart first, since each pin may spare those round it.
        samples.sort_by_key(|it| Reverse((it.x | it.z).trailing_zeros()));
        for sample in samples.iter().chain(&*samples) {
            let point = Corner(*sample).position();
            let heights = self.mesh.barycentric();
            let Some(rough) = heights.interpolate(|it| it.data().0.y.into(), point) else {
                continue;
            };
            let floor_near = |y| ground_near(origin + sample.as_vec3().with_y(y) * CELL, floors).y;
            let is_wrong = (rough - f32::from(sample.y)).abs() >= 1.0
                && (floor_near(rough) - floor_near(sample.y.into())).abs() > SAME_FLOOR;
            if is_wrong && self.is_free(point) {
                self.mesh.insert(Corner(*sample)).expect("voxel coordinates are small integers");
            }
        }
        self
    }

    /// A corner on the outline would be one that the region beyond it lacks.
    fn is_free(&self, point: Point2<f32>) -> bool {
        match self.mesh.locate(point) {
            PositionInTriangulation::OnFace(_) => true,
            PositionInTriangulation::OnEdge(edge) => {
                !self.mesh.is_constraint_edge(edge.as_undirected())
            }
            _ => false,
        }
    }

    pub fn triangles(&self) -> Triangles {
        let is_inside = |point: Vec2| {
            let crossed = self.edges.iter().filter(|[a, b]| {
                (a.y > point.y) != (b.y > point.y)
                    && ((b - a).perp_dot(point - a) > 0.0) == (b.y > a.y)
            });
            crossed.count() % 2 == 1
        };
        let faces = self.mesh.inner_faces().map(|face| face.vertices().map(|it| it.data().0));
        faces
            .filter(|face| is_inside(face.iter().map(|it| it.xz().as_vec2()).sum::<Vec2>() / 3.0))
            .collect()
    }
}
