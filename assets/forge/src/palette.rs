//! The colours that all the art shares.

use glam::DVec3;

/// A colour as `0xRRGGBB` in sRGB.
#[derive(Clone, Copy)]
pub struct Paint(u32);

impl Paint {
    pub fn linear(self) -> DVec3 {
        let [_, channels @ ..] = self.0.to_be_bytes();
        DVec3::from_array(channels.map(|channel| match f64::from(channel) / 255.0 {
            dark @ ..=0.04045 => dark / 12.92,
            light => libm::pow((light + 0.055) / 1.055, 2.4),
        }))
    }
}

pub const MOSS: Paint = Paint(0x55803f);
pub const GRASS: Paint = Paint(0x7fa046);
pub const HAY: Paint = Paint(0xb9b257);
pub const DIRT: Paint = Paint(0xbf9a66);
pub const CLAY: Paint = Paint(0xb0805c);
pub const ROCK: Paint = Paint(0x94897f);
pub const SANDSTONE: Paint = Paint(0xd9c5a0);
pub const SAND: Paint = Paint(0xe3cd94);
pub const SILT: Paint = Paint(0x7f8a6a);

pub const BARK: Paint = Paint(0x6f4e37);
pub const PINE: Paint = Paint(0x3a6b4a);
pub const LEAF: Paint = Paint(0x6f9c3f);
pub const GOLD: Paint = Paint(0xe6b03e);
pub const RUST: Paint = Paint(0xd2702f);
pub const POPPY: Paint = Paint(0xc8452f);
pub const CREAM: Paint = Paint(0xf4ead2);

pub const COAT: Paint = Paint(0x35788c);
pub const CANVAS: Paint = Paint(0xc4b28a);
pub const SKIN: Paint = Paint(0xe2a77e);
pub const HIDE: Paint = Paint(0xe4dccd);
pub const HORN: Paint = Paint(0x5d4c48);
pub const LEATHER: Paint = Paint(0x68442d);
pub const WALNUT: Paint = Paint(0x9a5c32);
pub const BRASS: Paint = Paint(0xd8a748);
pub const STEEL: Paint = Paint(0xbcc4c8);
pub const IRON: Paint = Paint(0x5c636c);
pub const BASALT: Paint = Paint(0x4a434b);
pub const SOOT: Paint = Paint(0x2b2629);
pub const EMBER: Paint = Paint(0xffc94d);

// The horde's flesh and cloth. The defenders wear none of them.
pub const BLOOD: Paint = Paint(0x9c2b30);
pub const BRICK: Paint = Paint(0xc0603f);
pub const PLUM: Paint = Paint(0x6b3f80);
pub const SLATE: Paint = Paint(0x4d5378);
pub const BILE: Paint = Paint(0xb0ab5a);
/// These are for what glows.
pub const WINE: Paint = Paint(0x54102c);
pub const CRIMSON: Paint = Paint(0xb81c1c);
pub const FLAME: Paint = Paint(0xff7424);
pub const VENOM: Paint = Paint(0xa8f03c);
