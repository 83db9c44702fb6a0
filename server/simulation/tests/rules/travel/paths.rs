use ravelin_shared::level::{DoorId, OpenDoors};
use ravelin_shared::navigation::{NavMesh, Search};

use crate::game::*;

#[test]
fn any_two_places_in_the_valley_are_joined_by_a_path_that_can_be_walked() {
    let (mesh, mut random, mut search) =
        (&VALLEY.mesh, fastrand::Rng::with_seed(6), Search::default());
    let mut open = OpenDoors::default();
    open.toggle(DoorId(0));
    for _ in 0..100 {
        let (mut place, goal) = (mesh.random_place(&mut random), mesh.random_place(&mut random));
        let path = mesh.path(&mut search, place, goal, usize::MAX, VALLEY.level.solids(open));
        assert!(path.complete);
        for point in path.points {
            place = mesh.slide(place, point - place.point);
        }
        assert_near(place.point.distance(goal.point), 0.0, 0.01);
    }
}

#[test]
fn a_path_to_where_nobody_can_walk_says_that_it_is_partial() {
    let game = Game::among(&[block(vec3(-3.0, 0.0, -16.0), vec3(3.0, 2.0, -10.0))]);

    let (points, is_complete) = game.simulation.arena().mesh.route_between(
        &mut Search::default(),
        Vec3::ZERO,
        vec3(0.0, 2.0, -12.0),
        game.simulation.solids(),
    );

    assert!(!is_complete);
    assert_near(points.last().unwrap().z, -9.4, 0.4);
}

const SIDE: i32 = 14;

/// A square of 1 m tiles, with some left out.
struct Tiles(Vec<(i32, i32)>);

impl Tiles {
    fn random(random: &mut fastrand::Rng) -> Tiles {
        let all = (0..SIDE * SIDE).map(|nth| (nth % SIDE, nth / SIDE));
        let mut tiles = Tiles(all.filter(|_| random.f32() > 0.2).collect());
        // Tiles that touch only at a corner are not joined, which the reference cannot tell.
        let is_pinched = |tiles: &Tiles, (x, z): (i32, i32)| {
            let [a, b, c, d] = tiles.around(x, z);
            a == d && b == c && a != b
        };
        while let Some((x, z)) = Tiles::vertices().find(|it| is_pinched(&tiles, *it)) {
            tiles.0.extend([(x - 1, z - 1), (x, z - 1), (x - 1, z), (x, z)]);
            tiles.0.sort_unstable();
            tiles.0.dedup();
        }
        tiles
    }

    fn vertices() -> impl Iterator<Item = (i32, i32)> {
        (0..=SIDE).flat_map(|x| (0..=SIDE).map(move |z| (x, z)))
    }

    fn around(&self, x: i32, z: i32) -> [bool; 4] {
        [(x - 1, z - 1), (x, z - 1), (x - 1, z), (x, z)].map(|it| self.0.contains(&it))
    }

    fn mesh(&self) -> NavMesh {
        let triangles = self.0.iter().flat_map(|(x, z)| {
            let [a, b, c, d] = [(0, 0), (1, 0), (1, 1), (0, 1)]
                .map(|(east, south)| vec3((x + east) as f32, 0.0, (z + south) as f32));
            if (x * 7 + z * 3) % 5 < 2 { [[a, b, c], [a, c, d]] } else { [[b, a, d], [b, c, d]] }
        });
        NavMesh::from_triangles(&triangles.collect::<Vec<_>>()).unwrap()
    }

    /// Between two crossings of the grid, a line is on one tile or along an edge.
    fn is_clear(&self, from: Vec2, to: Vec2) -> bool {
        let crossings = (0..=SIDE).flat_map(|line| ((line as f32 - from) / (to - from)).to_array());
        let mut shares: Vec<_> =
            crossings.filter(|it| (0.0..1.0).contains(it)).chain([0.0, 1.0]).collect();
        shares.sort_by(f32::total_cmp);
        shares.windows(2).all(|pair| {
            let middle = from.lerp(to, pair[0].midpoint(pair[1]));
            [(1.0, 1.0), (1.0, -1.0), (-1.0, 1.0), (-1.0, -1.0)].into_iter().any(|nudge| {
                self.0.contains(&(middle + Vec2::from(nudge) * 1e-4).floor().as_ivec2().into())
            })
        })
    }

    /// Dijkstra's search over every clear line between corners.
    fn shortest(&self, from: Vec2, to: Vec2) -> Option<f32> {
        let juts = |(x, z): &(i32, i32)| self.around(*x, *z).iter().filter(|it| **it).count() == 3;
        let corners = Tiles::vertices().filter(juts).map(|(x, z)| Vec2::new(x as f32, z as f32));
        let mut open: Vec<_> = corners.chain([to]).map(|it| (it, f32::INFINITY)).collect();
        let (mut here, mut length) = (from, 0.0_f32);
        while here != to && length.is_finite() {
            for (point, least) in &mut open {
                if length + here.distance(*point) < *least && self.is_clear(here, *point) {
                    *least = length + here.distance(*point);
                }
            }
            open.sort_by(|a, b| b.1.total_cmp(&a.1));
            (here, length) = open.pop()?;
        }
        length.is_finite().then_some(length)
    }

    /// Half of them are on the grid's vertices, where lines graze corners and run along walls.
    fn point(&self, random: &mut fastrand::Rng) -> Vec2 {
        let (x, z) = *random.choice(&self.0).unwrap();
        let within = if random.bool() { Vec2::ZERO } else { Vec2::new(random.f32(), random.f32()) };
        Vec2::new(x as f32, z as f32) + within
    }
}

#[test]
fn a_path_with_no_corner_room_is_the_shortest_that_there_is() {
    let (game, mut random) = (Game::flat(), fastrand::Rng::with_seed(1));
    let mut search = Search::with_corner_room(0.0);
    for _ in 0..20 {
        let tiles = Tiles::random(&mut random);
        let mesh = tiles.mesh();
        for _ in 0..20 {
            let [from, to] = [0, 1].map(|_| tiles.point(&mut random));
            let [start, goal] = [from, to].map(|it| vec3(it.x, 0.0, it.y));

            let (points, is_complete) =
                mesh.route_between(&mut search, start, goal, game.simulation.solids());

            let length = points.windows(2).map(|leg| leg[0].distance(leg[1])).sum();
            let shortest = tiles.shortest(from, to);
            assert_eq!(is_complete, shortest.is_some(), "from {from} to {to}");
            assert_near(length, shortest.unwrap_or(length), 1e-3);
        }
    }
}

#[test]
fn a_path_keeps_its_room_from_a_corner() {
    let game = Game::among(&[wall(-2.0, 3.0, 1.0)]);
    let corners = |room| {
        let (mesh, solids) = (&game.simulation.arena().mesh, game.simulation.solids());
        mesh.route_between(&mut Search::with_corner_room(room), Vec3::X, Vec3::Z * -6.0, solids).0
    };

    assert_near(corners(0.0)[1].distance(corners(0.4)[1]), 0.4, 0.01);
}

#[test]
fn a_search_stops_at_its_budget_and_can_be_taken_up_again() {
    let (mesh, solids) = (&VALLEY.mesh, VALLEY.level.solids(OpenDoors::default()));
    let mut search = Search::default();
    let mut random = fastrand::Rng::with_seed(2);
    let places: Vec<_> = (0..50).map(|_| mesh.random_place(&mut random)).collect();
    let from = places[0];
    let to = *places.iter().max_by_key(|it| it.point.distance(from.point) as u32).unwrap();
    let whole = mesh.path(&mut search, from, to, usize::MAX, solids);

    let part = mesh.path(&mut search, from, to, 50, solids);
    assert!(!part.complete && part.work == 50);
    assert!(part.points.last().unwrap().distance(to.point) < from.point.distance(to.point));

    while !search.advance(mesh, 50) {}
    assert_eq!(search.path(mesh).points, whole.points);
}

#[test]
fn the_edges_round_a_point_are_given_once_each_with_the_boundary_marked() {
    let [a, b, c, d] = [Vec3::ZERO, Vec3::X * 9.0, vec3(9.0, 3.0, 9.0), vec3(0.0, 3.0, 9.0)];
    let mesh = NavMesh::from_triangles(&[[a, b, c], [a, c, d]]).unwrap();

    let edges: Vec<_> = mesh.edges_around(vec3(8.0, 0.0, 7.5), 1.2).collect();

    assert_eq!(edges.len(), 2);
    for (([from, to], is_boundary), expected) in
        edges.into_iter().zip([(b, c, true), (c, a, false)])
    {
        assert!(from.distance(expected.0) + to.distance(expected.1) < 1e-3);
        assert_eq!(is_boundary, expected.2);
    }
}
