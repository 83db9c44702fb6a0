// Light, haze and noise, for all that is in the open. The light is matte, and as bright as Bevy's
// standard material has it, so that figures belong on the ground.

#define_import_path ravelin::outdoors

#import bevy_pbr::{
    clustered_forward as clusters,
    mesh_view_bindings as scene,
    mesh_view_types::DIRECTIONAL_LIGHT_FLAGS_SHADOWS_ENABLED_BIT,
    shadows::fetch_directional_shadow,
    view_transformations::position_world_to_view,
}

const INVERSE_PI = 0.31831;
// What a face takes of the ambient light if it looks at the sky, and if at the ground.
const FROM_SKY = vec3(0.48, 0.5, 0.52);
const FROM_GROUND = vec3(0.36, 0.3, 0.22);
const DAZZLE = 14.0;

// From 0 to 1, for a whole-numbered point.
fn hash(cell: vec2<f32>) -> f32 {
    var mixed = fract(cell.xyx * 0.1031);
    mixed += dot(mixed, mixed.yzx + 33.33);
    return fract((mixed.x + mixed.y) * mixed.z);
}

// From 0 to 1, with features about 1 across.
fn noise(point: vec2<f32>) -> f32 {
    let cell = floor(point);
    let blend = smoothstep(vec2(0.0), vec2(1.0), point - cell);
    let near = mix(hash(cell), hash(cell + vec2(1.0, 0.0)), blend.x);
    let far = mix(hash(cell + vec2(0.0, 1.0)), hash(cell + 1.0), blend.x);
    return mix(near, far, blend.y);
}

fn towards_sun() -> vec3<f32> {
    return scene::lights.directional_lights[0].direction_to_light;
}

fn sunlight() -> vec3<f32> {
    return scene::lights.directional_lights[0].color.rgb * scene::view.exposure * INVERSE_PI;
}

// All the light on a surface. `sunshine` is the share of the sun's that the clouds let by.
fn light(point: vec3<f32>, normal: vec3<f32>, pixel: vec2<f32>, sunshine: f32) -> vec3<f32> {
    let depth = position_world_to_view(point).z;
    let facing = dot(normal, towards_sun());
    var direct = max(facing, 0.0) * sunshine;
    let flags = scene::lights.directional_lights[0].flags;
    if direct > 0.0 && (flags & DIRECTIONAL_LIGHT_FLAGS_SHADOWS_ENABLED_BIT) != 0u {
        direct *= fetch_directional_shadow(0u, vec4(point, 1.0), normal, depth, pixel);
    }
    // The sky is brighter towards the sun, which keeps facets apart in the shade.
    let ambient = mix(FROM_GROUND, FROM_SKY, 0.6 + 0.4 * normal.y) * (1.0 + 0.16 * facing);
    var fires = vec3(0.0);

    let cluster = clusters::view_fragment_cluster_index(pixel, depth, false);
    let range = clusters::unpack_clusterable_object_index_ranges(cluster);
    for (var i = range.first_point_light_index_offset; i < range.first_spot_light_index_offset; i++) {
        let lamp = &scene::clustered_lights.data[clusters::get_clusterable_object_id(i)];
        let way = (*lamp).position_radius.xyz - point;
        let squared = dot(way, way) + 1e-4;
        let share = squared * (*lamp).color_inverse_square_range.w;
        let window = saturate(1.0 - share * share);
        // A fire is no point: it reaches a little round corners, and does not burn out what is near.
        let slant = saturate(0.75 * dot(normal, way) * inverseSqrt(squared) + 0.25);
        let strength = window * window * slant * INVERSE_PI / (squared + 6.0);
        fires += (*lamp).color_inverse_square_range.rgb * strength;
    }
    fires *= scene::view.exposure;
    // An eye in firelight sees little of the night's blue, which would add up with it to pink.
    let dazzle = 1.0 / (1.0 + DAZZLE * fires.r);
    let sky = scene::lights.ambient_color.rgb * ambient * scene::view.exposure + sunlight() * direct;
    return fires + min(sky, mix(vec3(sky.r, sky.g, sky.r), sky, dazzle));
}

// The colour of the air at the horizon, and in `a` the share of a point that it hides.
fn haze(point: vec3<f32>) -> vec4<f32> {
#ifdef DISTANCE_FOG
    let span = scene::fog.be.xy;
    let share = (distance(point, scene::view.world_position) - span.x) / (span.y - span.x);
    return vec4(scene::fog.base_color.rgb, saturate(share));
#else
    return vec4(0.0);
#endif
}

fn through_haze(colour: vec3<f32>, point: vec3<f32>) -> vec3<f32> {
    let air = haze(point);
    return mix(colour, air.rgb, air.a);
}
