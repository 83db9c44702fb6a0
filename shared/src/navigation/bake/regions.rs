//! Divides a tile's ground into regions that never lie over themselves, in one sweep.
//!
//! Runs of ground along X are stacked into strips, as in Recast's monotone partition. Strips are
//! then joined wherever that is sure to be safe. All cuts are along X, so both sides of one trace the
//! same line.

use std::ops::Range;

use rerecast::{CompactHeightfield, RegionId};

use super::{MIN_ISLAND, Why, voxels};

/// rerecast's directions.
const WEST: u8 = 0;
const NORTH: u8 = 3;
const NONE: usize = usize::MAX;

/// A run of ground, or what it has been joined into.
#[derive(Clone, Copy)]
struct Piece {
    area: u32,
    lowest: u16,
    highest: u16,
    /// Some of it has other ground over or under it.
    is_stacked: bool,
    /// It may go on in the next tile.
    is_at_edge: bool,
}

impl Piece {
    fn and(self, other: Piece) -> Piece {
        Piece {
            area: self.area + other.area,
            lowest: self.lowest.min(other.lowest),
            highest: self.highest.max(other.highest),
            is_stacked: self.is_stacked || other.is_stacked,
            is_at_edge: self.is_at_edge || other.is_at_edge,
        }
    }
}

/// Disjoint sets of runs.
#[derive(Clone, Default)]
struct Sets {
    parents: Vec<usize>,
    pieces: Vec<Piece>,
}

impl Sets {
    fn root(&mut self, mut run: usize) -> usize {
        while self.parents[run] != run {
            self.parents[run] = self.parents[self.parents[run]];
            run = self.parents[run];
        }
        run
    }

    fn join_if(&mut self, (a, b): (usize, usize), suits: impl Fn(Piece) -> bool) {
        let (a, b) = (self.root(a), self.root(b));
        let both = self.pieces[a].and(self.pieces[b]);
        if a != b && suits(both) {
            (self.parents[a.max(b)], self.pieces[a.min(b)]) = (a.min(b), both);
        }
    }
}

/// Gives each span its region. Those outside `inner`, on either axis, are the tile's border.
pub fn divide(ground: &mut CompactHeightfield, inner: Range<u16>) -> Result<(), Why> {
    let (runs, mut regions, links) = find_runs(ground, &inner);
    let (mut islands, mut counts) = (regions.clone(), vec![[0; 2]; regions.pieces.len()]);
    for (south, north) in &links {
        islands.join_if((*south, *north), |_| true);
        counts[*south][0] += 1;
        counts[*north][1] += 1;
    }
    for link in links.iter().filter(|it| counts[it.0][0] == 1 && counts[it.1][1] == 1) {
        regions.join_if(*link, |_| true);
    }
    for link in links {
        regions
            .join_if(link, |it| !it.is_stacked || it.highest - it.lowest < ground.walkable_height);
    }

    let (mut ids, mut count) = (vec![RegionId::NONE; counts.len()], 0);
    for run in 0..ids.len() {
        let (root, island) = (regions.root(run), islands.root(run));
        let island = islands.pieces[island];
        if root != run {
            ids[run] = ids[root];
        } else if island.is_at_edge || island.area >= MIN_ISLAND.into() {
            count += 1;
            ids[run] = RegionId::from(count);
        }
        if count >= RegionId::BORDER_REGION.bits() {
            return Err("its ground is in too many small pieces".into());
        }
    }
    ground.max_region = RegionId::from(count);
    for (x, z) in voxels::columns(ground.width, ground.height) {
        // Each side is a region of its own, so that an outline has a corner where the tile does.
        let sides = [z < inner.start, z >= inner.end, x < inner.start, x >= inner.end];
        let border = (1..).zip(sides).find(|it| it.1).map(|it| RegionId::BORDER_REGION + it.0);
        for index in ground.cell_at(x, z).index_range() {
            if ground.areas[index].is_walkable() {
                ground.spans[index].region = border.unwrap_or_else(|| ids[runs[index]]);
            }
        }
    }
    Ok(())
}

/// Each span's run, the runs, and each pair of runs that meet, with the southern one first.
fn find_runs(
    ground: &CompactHeightfield,
    inner: &Range<u16>,
) -> (Vec<usize>, Sets, Vec<(usize, usize)>) {
    let (mut runs, mut sets) = (vec![NONE; ground.spans.len()], Sets::default());
    let (mut links, mut last_links) = (Vec::new(), Vec::new());
    for (x, z) in inner.clone().flat_map(|z| inner.clone().map(move |x| (x, z))) {
        let walkable =
            || ground.cell_at(x, z).index_range().filter(|it| ground.areas[*it].is_walkable());
        let is_stacked = walkable().nth(1).is_some();
        let is_at_edge = [x, z].iter().any(|it| *it == inner.start || it + 1 == inner.end);
        for index in walkable() {
            let span = &ground.spans[index];
            let [west, north] = [WEST, NORTH].map(|way| {
                let beside = |layer| ground.con_indices(x.into(), z.into(), way, layer).2;
                span.con(way).map_or(NONE, |layer| runs[beside(layer)])
            });
            let piece = Piece { area: 1, lowest: span.y, highest: span.y, is_stacked, is_at_edge };
            let run = if west == NONE { sets.pieces.len() } else { west };
            if west == NONE {
                sets.parents.push(run);
                sets.pieces.push(piece);
                last_links.push(NONE);
            } else {
                sets.pieces[run] = sets.pieces[run].and(piece);
            }
            runs[index] = run;
            if std::mem::replace(&mut last_links[run], north) != north && north != NONE {
                links.push((run, north));
            }
        }
    }
    (runs, sets, links)
}
