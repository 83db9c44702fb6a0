//! Where the nodes of a level's model are, and their triangles.

use glam::{Mat4, Vec3};
use gltf::Node;

use super::limits;
use crate::content::model::Model;

/// Nodes with the first prefix are drawn but not solid, and those with the second are solid but not
/// drawn. So are their children.
const DECOR: &str = "decor";
const INVISIBLE: &str = "invisible";

/// Of a packed file, whose nodes form trees and whose meshes are sound lists of triangles.
pub(crate) struct Scene {
    model: Model,
    /// The nodes that it shows, each before its children.
    order: Vec<usize>,
    /// By node.
    placings: Vec<Option<Placing>>,
    is_bone: Vec<bool>,
}

#[derive(Clone, Copy)]
struct Placing {
    place: Mat4,
    is_decor: bool,
    is_invisible: bool,
}

impl Scene {
    /// An error follows the level's name.
    pub fn read(bytes: &[u8], placement: Mat4) -> Result<Scene, String> {
        let model = Model::parse(bytes)?;
        let scene = model.0.default_scene().ok_or("has no scene")?;
        let root = Placing { place: placement, is_decor: false, is_invisible: false };
        let mut due: Vec<_> = scene.nodes().map(|node| (node, root)).collect();
        let (mut order, mut placings) = (Vec::new(), vec![None; model.0.nodes().len()]);
        due.reverse();
        while let Some((node, above)) = due.pop() {
            let starts_with = |prefix: &str| {
                let start = node.name().and_then(|name| name.get(..prefix.len()));
                start.is_some_and(|it| it.eq_ignore_ascii_case(prefix))
            };
            let placing = Placing {
                place: above.place * Mat4::from_cols_array_2d(&node.transform().matrix()),
                is_decor: above.is_decor || starts_with(DECOR),
                is_invisible: above.is_invisible || starts_with(INVISIBLE),
            };
            placings[node.index()] = Some(placing);
            order.push(node.index());
            let first = due.len();
            due.extend(node.children().map(|child| (child, placing)));
            due[first..].reverse();
        }
        let mut is_bone = vec![false; placings.len()];
        model.0.skins().flat_map(|skin| skin.joints()).for_each(|it| is_bone[it.index()] = true);
        Ok(Scene { model, order, placings, is_bone })
    }

    pub fn node_count(&self) -> usize {
        self.placings.len()
    }

    /// Each before its children.
    pub fn nodes(&self) -> impl Iterator<Item = Node<'_>> {
        self.order.iter().filter_map(|index| self.model.0.nodes().nth(*index))
    }

    pub fn place_of(&self, node: &Node) -> Mat4 {
        self.placings[node.index()].map_or(Mat4::IDENTITY, |it| it.place)
    }

    /// A light or a bone is no marker, whatever it is called.
    pub fn can_mark(&self, node: &Node) -> bool {
        node.light().is_none() && !self.is_bone[node.index()]
    }

    pub fn invisible_nodes(&self) -> impl Iterator<Item = usize> {
        let is_invisible = |it: &usize| self.placings[*it].is_some_and(|it| it.is_invisible);
        self.order.iter().copied().filter(is_invisible)
    }

    /// In the order of the file.
    pub fn solid_nodes(&self, markers: &[usize]) -> Vec<Node<'_>> {
        let solid = self.model.0.nodes().filter(|node| {
            self.placings[node.index()].is_some_and(|it| !it.is_decor)
                && markers.binary_search(&node.index()).is_err()
        });
        solid.collect()
    }

    /// Of the triangles of some nodes. It reads no vertex.
    pub fn count(nodes: &[Node]) -> usize {
        let primitives = nodes.iter().filter_map(Node::mesh).flat_map(|mesh| mesh.primitives());
        let corners =
            primitives.filter_map(|it| it.indices().or(it.get(&gltf::Semantic::Positions)));
        corners.map(|accessor| accessor.count() / 3).sum()
    }

    /// Round the meshes of some nodes, in the game's space and then moved by `frame`.
    pub fn bounds(&self, nodes: &[Node], frame: Mat4) -> Option<(Vec3, Vec3)> {
        limits::bounds(
            self.triangles(nodes).into_iter().flatten().map(|it| frame.transform_point3(it)),
        )
    }

    /// In the game's space, anticlockwise from the front, and without those that have no area.
    pub fn triangles(&self, nodes: &[Node]) -> Vec<[Vec3; 3]> {
        let mut all = Vec::with_capacity(Scene::count(nodes));
        for node in nodes {
            let place = self.place_of(node);
            let is_mirrored = place.determinant() < 0.0;
            for primitive in node.mesh().iter().flat_map(|mesh| mesh.primitives()) {
                let reader = primitive.reader(self.model.buffers());
                let positions = reader.read_positions().into_iter().flatten();
                let points: Vec<_> =
                    positions.map(|it| place.transform_point3(it.into())).collect();
                let corners = match reader.read_indices() {
                    Some(indices) => indices.into_u32().map(|it| points[it as usize]).collect(),
                    None => points,
                };
                let triangles = corners.as_chunks().0.iter();
                let triangles = triangles.filter(|[a, b, c]| (b - a).cross(c - a) != Vec3::ZERO);
                all.extend(
                    triangles.map(|&[a, b, c]| if is_mirrored { [c, b, a] } else { [a, b, c] }),
                );
            }
        }
        all
    }
}
