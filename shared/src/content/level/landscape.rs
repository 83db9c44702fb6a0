//! A level's `landscape`: a height map, strokes of a brush, and what the ground is made of.

use bytes::Bytes;
use glam::{UVec2, Vec2, Vec3};
use serde::Deserialize;

use super::{Fault, Source};
use crate::level::{HeightMap, Relief, limits};
use crate::typed::closest;

/// Along the longer side, unless `cell` asks for more.
const USUAL_CELLS: f32 = 512.0;
const MAX_MATERIALS: usize = 32;

#[derive(Clone, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Landscape {
    /// Of its longer side, in metres. Its middle is at the origin.
    pub size: f32,
    /// The side of a square of two triangles, in metres.
    cell: Option<f32>,
    map: Option<String>,
    /// In metres: the height of the map's black, or of the bare plain, and white's height over that.
    pub base: f32,
    pub height: f32,
    pub seed: u32,
    pub strokes: Vec<Stroke>,
    /// The first is everywhere, and each lies over those before it.
    pub materials: Vec<Material>,
    #[serde(skip)]
    pub picture: Option<Bytes>,
    /// Along X and Z: how many there are, and the metres that they cover.
    #[serde(skip)]
    pub cells: UVec2,
    #[serde(skip)]
    pub extent: Vec2,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
pub enum Brush {
    Raise,
    Lower,
    Flatten,
    Smooth,
    Roughen,
    Paint,
}

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Stroke {
    pub brush: Brush,
    /// It has one of these two, as (x, z).
    at: Option<Vec2>,
    #[serde(default)]
    along: Vec<Vec2>,
    /// From edge to edge, in metres.
    pub size: f32,
    /// Metres for a brush that moves the ground, and otherwise the share of the way that it goes.
    #[serde(default = "one")]
    pub strength: f32,
    /// The share of its size that has the full strength.
    hardness: Option<f32>,
    /// What `Flatten` goes to. Without it, the ground's at each of the stroke's points.
    pub height: Option<f32>,
    /// Any brush can lay one.
    pub material: Option<String>,
}

/// It lies where all of its conditions hold. With none, it lies only where a stroke paints it.
#[derive(Clone, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Material {
    #[serde(default)]
    pub name: String,
    pub colour: Colour,
    /// A second colour, which it has in places.
    pub patches: Option<Colour>,
    /// Heights, in metres.
    pub above: Option<f32>,
    pub below: Option<f32>,
    /// Slopes, in degrees.
    pub steeper: Option<f32>,
    pub flatter: Option<f32>,
    /// In a pool, and on its banks up to this many metres over it.
    pub shore: Option<f32>,
}

/// Linear, and written as `"#rrggbb"` in sRGB.
#[derive(Clone, Copy, Debug, Default, Deserialize)]
#[serde(try_from = "String")]
pub struct Colour(pub Vec3);

impl Colour {
    pub fn of(rgb: u32) -> Colour {
        let [_, channels @ ..] = rgb.to_be_bytes();
        Colour(Vec3::from_array(channels.map(|channel| match f32::from(channel) / 255.0 {
            dark @ ..=0.04045 => dark / 12.92,
            light => libm::powf((light + 0.055) / 1.055, 2.4),
        })))
    }
}

impl TryFrom<String> for Colour {
    type Error = String;

    fn try_from(text: String) -> Result<Colour, String> {
        let digits = Some(text.trim().trim_start_matches('#')).filter(|it| it.len() == 6);
        let rgb = digits.and_then(|it| u32::from_str_radix(it, 16).ok());
        rgb.map(Colour::of)
            .ok_or_else(|| format!("{text:?} is no colour. Write one like \"#7fa046\""))
    }
}

fn one() -> f32 {
    1.0
}

impl Default for Landscape {
    fn default() -> Landscape {
        let material = |name: &str, colour, patches| Material {
            name: name.into(),
            colour: Colour::of(colour),
            patches: Some(Colour::of(patches)),
            ..Material::default()
        };
        Landscape {
            size: 256.0,
            cell: None,
            map: None,
            base: 0.0,
            height: 40.0,
            seed: 0,
            strokes: Vec::new(),
            materials: vec![
                material("grass", 0x628c41, 0xa3ab50),
                Material { shore: Some(0.7), ..material("sand", 0xe3cd94, 0xcbb786) },
                Material { steeper: Some(38.0), ..material("rock", 0x7d787d, 0x9a8672) },
                material("dirt", 0xbf9a66, 0xb0805c),
                material("ash", 0x5d4c48, 0x3a3336),
                material("snow", 0xf4ead2, 0xe2e4ea),
            ],
            picture: None,
            cells: UVec2::ONE,
            extent: Vec2::ONE,
        }
    }
}

impl Landscape {
    pub(super) fn checked(mut self, source: &mut Source) -> Option<Landscape> {
        let (known_faults, side) = (source.fault_count(), limits::MAX_SIDE);
        source.check_range("size", self.size, 8.0..=side);
        source.check_range("base", self.base, -side..=side);
        source.check_range("height", self.height, 0.0..=side);
        let pixels = self.map.clone().and_then(|path| self.open_map(&path, source));
        let gaps = pixels.map_or(Vec2::ONE, |it| (it - 1).as_vec2());
        let finest = pixels.map_or(1.0, |_| (self.size / gaps.max_element()).clamp(0.25, 2.0));
        let cell = self.cell.unwrap_or(finest.max(self.size / USUAL_CELLS));
        if source.fault_count() == known_faults {
            source.check_range("cell", cell, (self.size / limits::MAX_CELLS).max(0.25)..=self.size);
        }
        self.extent = gaps / gaps.max_element() * self.size;
        self.cells = (self.extent / cell).round().as_uvec2().max(UVec2::ONE);

        if !(1..=MAX_MATERIALS).contains(&self.materials.len()) {
            source.fault("materials", format!("a landscape has 1 to {MAX_MATERIALS} materials."));
            return None;
        }
        self.materials.iter().for_each(|material| material.check(source));
        for (stroke, place) in self.strokes.iter().zip(source.places_in("strokes", "brush")) {
            stroke.check(&self.materials, place, source);
        }
        if source.fault_count() > known_faults {
            return None;
        }
        let (work, most) = (Relief::work(&self), limits::MAX_BRUSHWORK);
        if work > most {
            let why = format!(
                "the strokes pass over {work} cells, and the most is {most}. Use fewer strokes, \
                 or a larger `cell`."
            );
            source.fault("strokes", why);
        }
        Some(self)
    }

    fn open_map(&mut self, path: &str, source: &mut Source) -> Option<UVec2> {
        self.picture = Some(source.file(&source.locate(path))?);
        let size = HeightMap::size_of(self.picture.as_ref()?);
        size.map_err(|why| source.fault("map", format!("{path} {why}."))).ok()
    }
}

impl Stroke {
    /// One at least.
    pub fn points(&self) -> &[Vec2] {
        if self.along.is_empty() { self.at.as_slice() } else { &self.along }
    }

    pub fn hardness(&self) -> f32 {
        let is_soft = matches!(self.brush, Brush::Raise | Brush::Lower);
        self.hardness.unwrap_or(if is_soft { 0.0 } else { 0.5 })
    }

    fn check(&self, materials: &[Material], (file, line): (String, usize), source: &mut Source) {
        let (side, reach) = (limits::MAX_SIDE, limits::MAX_COORDINATE);
        let complain = |why: &str| source.report(Fault { file, line, message: why.into() });
        if self.at.is_some() != self.along.is_empty() {
            complain("a stroke needs `at: (x, z)` or `along: [(x, z), (x, z)]`, and not both.");
        } else if self.brush == Brush::Paint && self.material.is_none() {
            complain("`Paint` needs a `material`.");
        } else if self.brush != Brush::Flatten && self.height.is_some() {
            complain("only `Flatten` has a `height`. The others go by their `strength`.");
        }
        let field = if self.at.is_some() { "at" } else { "along" };
        let coordinates = self.points().iter().flat_map(Vec2::to_array);
        coordinates.for_each(|it| source.check_range(field, it, -reach..=reach));
        let is_share = matches!(self.brush, Brush::Flatten | Brush::Smooth | Brush::Paint);
        source.check_range("strength", self.strength, 0.0..=if is_share { 1.0 } else { side });
        source.check_range("size", self.size, 0.1..=reach);
        source.check_range("hardness", self.hardness(), 0.0..=1.0);
        self.height.inspect(|it| source.check_range("height", *it, -side..=side));
        let names = || materials.iter().map(|it| &*it.name);
        if let Some(name) = self.material.as_ref().filter(|name| !names().any(|it| it == *name)) {
            let hint = match closest(name, names()) {
                hint if hint.is_empty() => {
                    format!(" There are: {}.", Vec::from_iter(names()).join(", "))
                }
                hint => hint,
            };
            source.fault(&format!("{name:?}"), format!("there is no material {name:?}.{hint}"));
        }
    }
}

impl Material {
    fn check(&self, source: &mut Source) {
        let reach = limits::MAX_COORDINATE;
        for (field, value, range) in [
            ("above", self.above, -reach..=reach),
            ("below", self.below, -reach..=reach),
            ("steeper", self.steeper, 0.0..=90.0),
            ("flatter", self.flatter, 0.0..=90.0),
            ("shore", self.shore, 0.0..=100.0),
        ] {
            value.inspect(|it| source.check_range(field, *it, range));
        }
    }
}
