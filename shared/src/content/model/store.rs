//! Copies the accessors that are used into one new buffer: dense, checked, and in types that Bevy reads.

use std::collections::BTreeMap;
use std::mem::take;

use gltf::json::accessor::{ComponentType, GenericComponentType, Type};
use gltf::json::buffer::View;
use gltf::json::validation::Checked::Valid;
use gltf::json::{Accessor, Buffer, Index, Root};
use serde::Deserialize;

use super::limits::{self, is_sane};
use super::sources::Sources;
use super::{Draft, damaged, not_finite};

/// What an accessor is used as.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Role {
    /// So many to an element.
    Floats(usize),
    Positions,
    Colours,
    Joints,
    Weights,
    Indices,
    Times,
    Rotations,
}

impl Role {
    fn fits(self, shape: Type) -> bool {
        match (self, shape) {
            (_, Type::Mat2 | Type::Mat3) => false,
            (Role::Floats(width), _) => shape.multiplicity() == width,
            (Role::Positions | Role::Colours, Type::Vec3) => true,
            (Role::Colours | Role::Joints | Role::Weights | Role::Rotations, Type::Vec4) => true,
            (Role::Indices | Role::Times, Type::Scalar) => true,
            _ => false,
        }
    }

    /// Whether its integers stand for fractions, whatever the file says.
    fn is_fraction(self) -> bool {
        matches!(self, Role::Colours | Role::Weights | Role::Rotations)
    }

    /// The type to keep it in.
    fn component(self, given: ComponentType) -> ComponentType {
        use ComponentType::{F32, I8, I16, U8, U16, U32};
        match (self, given) {
            (Role::Colours | Role::Weights | Role::Joints | Role::Indices, U8 | U16) => given,
            (Role::Rotations, I8 | I16) => given,
            (Role::Joints, _) => U16,
            (Role::Indices, _) => U32,
            _ => F32,
        }
    }
}

pub(super) struct Store<'a> {
    pub sources: Sources<'a>,
    given: Vec<Accessor>,
    /// The new index of each given accessor, in each role.
    kept: BTreeMap<(usize, Role), Index<Accessor>>,
    accessors: Vec<Accessor>,
    views: Vec<View>,
    binary: Vec<u8>,
    changed: bool,
}

fn missing(index: Index<Accessor>) -> String {
    damaged(format!("it names accessor {index}, which is not there"))
}

fn count(accessor: &Accessor) -> usize {
    usize::try_from(accessor.count.0).unwrap_or(usize::MAX)
}

/// Before there is a store.
pub(super) fn count_of(root: &Root, index: Index<Accessor>) -> Result<usize, String> {
    root.get(index).map(count).ok_or_else(|| missing(index))
}

impl<'a> Store<'a> {
    /// Takes the accessors out of the description.
    pub fn new(root: &mut Root, sources: Sources<'a>) -> Store<'a> {
        let (kept, accessors, views, binary) = Default::default();
        let given = take(&mut root.accessors);
        Store { sources, given, kept, accessors, views, binary, changed: false }
    }

    /// The elements of an accessor that has not been kept yet.
    pub fn count(&self, index: Index<Accessor>) -> Result<usize, String> {
        self.given.get(index.value()).map(count).ok_or_else(|| missing(index))
    }

    /// Copies an accessor, points `index` at the copy, and counts its elements.
    pub fn keep(
        &mut self,
        index: &mut Index<Accessor>,
        role: Role,
        user: &str,
    ) -> Result<usize, String> {
        let (count, key) = (self.count(*index)?, (index.value(), role));
        if !self.kept.contains_key(&key) {
            let copy = self.copy(self.given[index.value()].clone(), role, user)?;
            self.kept.insert(key, copy);
        }
        *index = self.kept[&key];
        Ok(count)
    }

    fn copy(&mut self, given: Accessor, role: Role, user: &str) -> Result<Index<Accessor>, String> {
        let (from, shape) = match (given.component_type, given.type_) {
            (Valid(from), Valid(shape)) if role.fits(shape) && count(&given) > 0 => (from.0, shape),
            _ => return Err(damaged(format!("{user} has data of the wrong type"))),
        };
        let (to, width) = (role.component(from), shape.multiplicity());
        let room = count(&given).saturating_mul(width * to.size().max(from.size()));
        limits::check_bytes(self.binary.len().saturating_add(room))?;

        let mut data = self.elements(&given, width * from.size(), user)?;
        let normalized = role.is_fraction() && to != ComponentType::F32;
        self.changed |= from != to || normalized != given.normalized;
        if from != to {
            data = convert(&data, (from, to), given.normalized || role.is_fraction());
        }
        let mut accessor = describe(to, shape, count(&given));
        accessor.normalized = normalized;
        if to == ComponentType::F32 && !floats(&data).all(is_sane) {
            return Err(not_finite(user));
        }
        if role == Role::Times && !floats(&data).is_sorted() {
            return Err(damaged(format!("the times of {user} go backwards")));
        }
        if matches!(role, Role::Positions | Role::Times) {
            let (low, high) = bounds(&data, width);
            self.changed |= role == Role::Positions && !states(&given, &low, &high);
            (accessor.min, accessor.max) = (Some(low.into()), Some(high.into()));
        }
        self.add(accessor, &data)
    }

    /// End to end, each of `size` bytes, with the sparse ones laid over them.
    fn elements(&mut self, given: &Accessor, size: usize, user: &str) -> Result<Vec<u8>, String> {
        let mut gather = |view, offset: u64, count: usize, size: usize| {
            let (data, stride) = self.sources.view(view)?;
            let stride = stride.unwrap_or(size);
            let span = count.saturating_sub(1).saturating_mul(stride).saturating_add(size);
            let data =
                usize::try_from(offset).ok().and_then(|start| data.get(start..)?.get(..span));
            let data = data.filter(|_| stride >= size);
            let data =
                data.ok_or_else(|| damaged(format!("{user} reads past the end of its data")))?;
            if stride == size {
                return Ok::<_, String>(data.to_vec());
            }
            Ok(data.chunks(stride).flat_map(|element| &element[..size]).copied().collect())
        };
        let mut data = match given.buffer_view {
            Some(view) => {
                gather(view, given.byte_offset.unwrap_or_default().0, count(given), size)?
            }
            None => vec![0; count(given) * size],
        };
        if let Some(sparse) = given.sparse.as_ref().filter(|sparse| sparse.count.0 > 0) {
            let wrong = || damaged(format!("{user} has sparse data that does not fit"));
            let (indices, values) = (&sparse.indices, &sparse.values);
            let Valid(kind) = indices.component_type else { return Err(wrong()) };
            if sparse.count.0 > given.count.0 {
                return Err(wrong());
            }
            let (changes, width) = (sparse.count.0 as usize, kind.0.size());
            let places = gather(indices.buffer_view, indices.byte_offset.0, changes, width)?;
            let values = gather(values.buffer_view, values.byte_offset.0, changes, size)?;
            for (place, value) in places.chunks(width).map(integer).zip(values.chunks(size)) {
                data.chunks_mut(size).nth(place as usize).ok_or_else(wrong)?.copy_from_slice(value);
            }
        }
        self.changed |= given.sparse.is_some() || given.buffer_view.is_none();
        Ok(data)
    }

    /// The components of a kept accessor, as their bits.
    pub fn integers(&self, index: Index<Accessor>) -> impl Iterator<Item = u32> {
        let accessor = &self.accessors[index.value()];
        let view = &self.views[accessor.buffer_view.expect("what is kept has a view").value()];
        let data = &self.binary[view.byte_offset.unwrap_or_default().0 as usize..];
        let size = accessor.component_type.unwrap().0.size();
        data[..view.byte_length.0 as usize].chunks_exact(size).map(integer)
    }

    pub fn add_indices(&mut self, indices: &[u32]) -> Result<Index<Accessor>, String> {
        let data: Vec<u8> = indices.iter().flat_map(|index| index.to_le_bytes()).collect();
        self.add(describe(ComponentType::U32, Type::Scalar, indices.len()), &data)
    }

    fn add(&mut self, accessor: Accessor, data: &[u8]) -> Result<Index<Accessor>, String> {
        let buffer_view = Some(self.add_view(data)?);
        Ok(Index::push(&mut self.accessors, Accessor { buffer_view, ..accessor }))
    }

    pub fn add_view(&mut self, data: &[u8]) -> Result<Index<View>, String> {
        limits::check_bytes(self.binary.len() + data.len())?;
        let view = View {
            buffer: Index::new(0),
            byte_length: data.len().into(),
            byte_offset: Some(self.binary.len().into()),
            byte_stride: None,
            name: None,
            target: None,
            extensions: None,
            extras: None,
        };
        self.binary.extend_from_slice(data);
        self.binary.resize(self.binary.len().next_multiple_of(4), 0);
        Ok(Index::push(&mut self.views, view))
    }

    /// Puts the new lists in the description, and gives the buffer.
    pub fn finish(self, Draft { root, changed }: &mut Draft) -> Vec<u8> {
        *changed |= self.changed || !self.sources.is_whole;
        (root.accessors, root.buffer_views) = (self.accessors, self.views);
        if !self.binary.is_empty() {
            let byte_length = self.binary.len().into();
            root.buffers =
                vec![Buffer { byte_length, name: None, uri: None, extensions: None, extras: None }];
        }
        self.binary
    }
}

fn describe(component: ComponentType, shape: Type, count: usize) -> Accessor {
    Accessor {
        buffer_view: None,
        byte_offset: None,
        count: count.into(),
        component_type: Valid(GenericComponentType(component)),
        extensions: None,
        extras: None,
        type_: Valid(shape),
        min: None,
        max: None,
        name: None,
        normalized: false,
        sparse: None,
    }
}

fn integer(bytes: &[u8]) -> u32 {
    bytes.iter().rev().fold(0, |value, byte| value << 8 | u32::from(*byte))
}

fn floats(data: &[u8]) -> impl Iterator<Item = f32> {
    data.as_chunks().0.iter().map(|bytes| f32::from_le_bytes(*bytes))
}

fn convert(data: &[u8], (from, to): (ComponentType, ComponentType), is_fraction: bool) -> Vec<u8> {
    let mut converted = Vec::with_capacity(data.len() / from.size() * to.size());
    for bits in data.chunks_exact(from.size()).map(integer) {
        let (value, one): (f64, f64) = match from {
            ComponentType::I8 => ((bits as i8).into(), i8::MAX.into()),
            ComponentType::U8 => (bits.into(), u8::MAX.into()),
            ComponentType::I16 => ((bits as i16).into(), i16::MAX.into()),
            ComponentType::U16 => (bits.into(), u16::MAX.into()),
            ComponentType::U32 => (bits.into(), u32::MAX.into()),
            ComponentType::F32 => (f32::from_bits(bits).into(), 1.0),
        };
        let real = if is_fraction { (value / one).max(-1.0) } else { value };
        match to {
            ComponentType::U16 => converted.extend((value as u16).to_le_bytes()),
            ComponentType::U32 => converted.extend((value as u32).to_le_bytes()),
            _ => converted.extend((real as f32).to_le_bytes()),
        }
    }
    converted
}

fn bounds(data: &[u8], width: usize) -> (Vec<f32>, Vec<f32>) {
    let (mut low, mut high) = (vec![f32::MAX; width], vec![f32::MIN; width]);
    for (value, column) in floats(data).zip((0..width).cycle()) {
        (low[column], high[column]) = (low[column].min(value), high[column].max(value));
    }
    (low, high)
}

/// Whether an accessor's bounds are near enough those of its data. Bevy culls by them.
fn states(given: &Accessor, low: &[f32], high: &[f32]) -> bool {
    [(&given.min, low), (&given.max, high)].into_iter().all(|(stated, actual)| {
        let stated = stated.as_ref().and_then(|it| <[f32; 3]>::deserialize(it).ok());
        let is_near = |(a, b): (&f32, &f32)| (a - b).abs() <= 1e-4 * (1.0 + b.abs());
        stated.is_some_and(|stated| stated.iter().zip(actual).all(is_near))
    })
}
