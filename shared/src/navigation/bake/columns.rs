//! Finds the ground in a tile's voxels that a size of body has room on, and how it is joined.
//!
//! rerecast's own filters compare every floor of a column with every floor of the next. This goes up
//! both together.

use rerecast::{AreaType, CompactCell, CompactHeightfield, CompactSpan, Heightfield};

use super::{SizeClass, Why, voxels};

/// In the order of rerecast's directions, as (x, z).
const WAYS: [(i16, i16); 4] = [(-1, 0), (0, 1), (1, 0), (0, -1)];

/// The air between two solid spans, in voxels.
#[derive(Clone, Copy)]
struct Gap {
    floor: i32,
    ceiling: i32,
    is_walkable: bool,
}

pub struct Columns {
    width: u16,
    depth: u16,
    /// Of each column in turn, upwards from one that is under everything.
    gaps: Vec<Gap>,
    starts: Vec<usize>,
}

impl Columns {
    pub fn of(solid: &Heightfield) -> Columns {
        let (mut gaps, mut starts) = (Vec::new(), vec![0]);
        for (x, z) in voxels::columns(solid.width, solid.height) {
            let mut gap = Gap { floor: i32::MIN / 2, ceiling: i32::MAX / 2, is_walkable: false };
            for span in std::iter::successors(solid.span_at(x, z), |it| Some(solid.span(it.next?)))
            {
                gaps.push(Gap { ceiling: span.min.into(), ..gap });
                (gap.floor, gap.is_walkable) = (span.max.into(), span.area.is_walkable());
            }
            gaps.push(gap);
            starts.push(gaps.len());
        }
        Columns { width: solid.width, depth: solid.height, gaps, starts }
    }

    fn index(&self, x: u16, z: u16) -> usize {
        usize::from(z) * usize::from(self.width) + usize::from(x)
    }

    /// It leaves out the ground beside a drop, since a voxel there may overhang it, and the outermost
    /// columns.
    pub fn ground(&self, class: SizeClass, climb: u16) -> Result<CompactHeightfield, Why> {
        // Of two floors that are within a step, only one can then have room over it.
        let (height, climb) = (i32::from(class.height), i32::from(climb.min(class.height - 1)));
        let mut cells = vec![CompactCell::default(); self.starts.len() - 1];
        // Each gap's place among those of its column that are kept, and each kept one's neighbours.
        let (mut layers, mut kept) = (vec![None; self.gaps.len()], Vec::new());
        for (x, z) in voxels::columns(self.width - 2, self.depth - 2).map(|(x, z)| (x + 1, z + 1)) {
            let (column, first) = (self.index(x, z), kept.len());
            let mut around = WAYS.map(|(east, south)| {
                self.starts[self.index(x.wrapping_add_signed(east), z.wrapping_add_signed(south))]
            });
            let gaps = (self.starts[column]..self.starts[column + 1]).map(|it| (it, self.gaps[it]));
            for (index, gap) in
                gaps.filter(|(_, it)| it.is_walkable && it.ceiling - it.floor >= height)
            {
                for next in &mut around {
                    while self.gaps[*next].ceiling < gap.floor + height {
                        *next += 1;
                    }
                }
                if around.iter().all(|next| self.gaps[*next].floor >= gap.floor - climb) {
                    layers[index] = Some(voxels::check_floors(kept.len() - first + 1)? - 1);
                    kept.push((gap, around));
                }
            }
            cells[column].set_index(first as u32);
            cells[column].set_count((kept.len() - first) as u8);
        }
        let spans = kept.iter().map(|(gap, around)| {
            let mut span = CompactSpan { y: gap.floor as u16, ..CompactSpan::default() };
            for (way, next) in (0..).zip(*around) {
                let floor = self.gaps[next].floor;
                let is_joined = floor <= gap.floor + climb && gap.ceiling >= floor + height;
                span.set_con(way, layers[next].filter(|_| is_joined));
            }
            span
        });
        Ok(CompactHeightfield {
            width: self.width,
            height: self.depth,
            walkable_height: class.height,
            cells,
            spans: spans.collect(),
            areas: vec![AreaType::DEFAULT_WALKABLE; kept.len()],
            ..CompactHeightfield::default()
        })
    }
}
