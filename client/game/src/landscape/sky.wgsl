#import bevy_pbr::{forward_io::VertexOutput, mesh_view_bindings::{globals, view}}
#import ravelin::outdoors::{hash, noise}

struct Sky {
    paints: mat4x4<f32>,
    belt: vec4<f32>,
    disc: vec4<f32>,
    stars: f32,
    moon: f32,
}

@group(#{MATERIAL_BIND_GROUP}) @binding(0) var<uniform> sky: Sky;

const HORIZON = 0;
const ZENITH = 1;
const CLOUD = 2;
const DISC = 3;
// In radians.
const DISC_RADIUS = 0.04;
// Cells from the zenith to the horizon, of which some hold a star.
const STAR_CELLS = 46.0;

fn starlight(way: vec3<f32>) -> f32 {
    let chart = way.xz / (1.0 + way.y) * STAR_CELLS;
    let cell = floor(chart);
    let luck = hash(cell);
    let place = 0.2 + 0.6 * vec2(hash(cell + 71.0), hash(cell + 37.0));
    let size = 0.04 + 0.06 * luck * luck * luck * luck;
    let twinkle = 0.8 + 0.2 * sin(globals.time * 3.0 + 90.0 * luck);
    let star = saturate(1.6 - 1.6 * distance(chart - cell, place) / size);
    return star * twinkle * smoothstep(0.55, 1.0, luck) * smoothstep(0.05, 0.3, way.y);
}

// Colours are mixed as sRGB, for an even gradient.
@fragment
fn fragment(in: VertexOutput) -> @location(0) vec4<f32> {
    let way = normalize(in.world_position.xyz - view.world_position);
    let low = mix(sky.paints[HORIZON].rgb, sky.belt.rgb, smoothstep(0.02, 0.34, way.y));
    let air = mix(low, sky.paints[ZENITH].rgb, smoothstep(0.2, 0.72, way.y));
    let offset = way - sky.disc.xyz;
    let off = length(offset);
    let glow = sky.disc.w * mix(0.75, 0.35, sky.moon) / (1.0 + 5.0 * off + 40.0 * off * off);
    var colour = mix(air, sky.paints[DISC].rgb, glow);

#ifdef VERTEX_COLORS
    let lit = 0.5 + 0.28 * dot(normalize(in.world_normal), sky.disc.xyz * sky.disc.w) + 0.45 * in.color.r;
    let shade = mix(sky.paints[CLOUD].rgb, mix(sky.belt.rgb, sky.paints[ZENITH].rgb, 0.7), 0.5);
    let cloud = mix(shade, sky.paints[CLOUD].rgb, saturate(lit)) + 0.3 * glow * sky.paints[DISC].rgb;
    colour = mix(colour, cloud, 0.6 + 0.35 * smoothstep(0.15, 0.45, way.y));
#else
    if sky.stars > 0.0 {
        let belt = dot(way, vec3(0.6, 0.45, -0.66));
        let dust = saturate(1.0 - 14.0 * belt * belt) * noise(way.xz * 9.0 + 20.0);
        colour += sky.stars * (starlight(way) * vec3(0.9, 0.92, 1.0) + dust * vec3(0.07, 0.06, 0.11));
    }
    if off < DISC_RADIUS {
        let seas = smoothstep(0.5, 0.58, noise((offset.xz + offset.yy * vec2(0.5, -0.9)) * 55.0 + 9.0));
        let face = mix(sky.paints[DISC].rgb + 0.15, sky.paints[DISC].rgb * (1.0 - 0.16 * seas), sky.moon);
        colour = mix(colour, face, sky.disc.w * saturate(25.0 * (1.0 - off / DISC_RADIUS)));
    }
#endif
    return vec4(pow(colour, vec3(2.2)), 1.0);
}
