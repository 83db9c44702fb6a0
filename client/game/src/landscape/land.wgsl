#import bevy_pbr::{
    forward_io::Vertex,
    mesh_functions::{get_world_from_local, mesh_normal_local_to_world},
    mesh_view_bindings::{globals, view},
    view_transformations::position_world_to_clip,
}
#import ravelin::outdoors::{hash, light, noise, through_haze}

struct Land {
    colour: vec4<f32>,
    glow: vec4<f32>,
    facets: f32,
    reach: f32,
}

@group(#{MATERIAL_BIND_GROUP}) @binding(0) var<uniform> land: Land;

// How far the wind moves a vertex with no alpha, and how far grass sinks out of sight, in metres.
const SWAY = 0.3;
const SINKING = 0.7;

struct Fragment {
    @builtin(position) pixel: vec4<f32>,
    // Where it would be with no wind, as it is in the shadow map.
    @location(0) point: vec3<f32>,
    @location(1) normal: vec3<f32>,
    // The sunshine is in `a`.
    @location(2) colour: vec4<f32>,
    @location(3) @interpolate(flat) facet: vec3<f32>,
}

@vertex
fn vertex(in: Vertex, @builtin(vertex_index) index: u32) -> Fragment {
    var out: Fragment;
    let time = globals.time;
    out.point = (get_world_from_local(in.instance_index) * vec4(in.position, 1.0)).xyz;
    var moved = out.point;
    let looseness = 1.0 - in.color.a;
    if looseness > 0.0 {
        let along = dot(moved, vec3(0.35, 0.2, 0.22));
        let gust = sin(1.3 * time - along) + 0.35 * sin(3.1 * time - 4.3 * along);
        var wind = vec3(0.8, 0.0, 0.5) * gust;
        if any(land.glow.rgb > vec3(0.0)) {
            wind = 0.6 * sin(vec3(7.3, 11.0, 8.9) * time + 9.0 * moved.yzx) * vec3(1.0, 1.6, 1.0);
        }
        moved += wind * looseness * SWAY;
    }
    if land.reach > 0.0 {
        let away = distance(moved.xz, view.world_position.xz);
        moved.y -= SINKING * smoothstep(0.55 * land.reach, land.reach, away);
    }
    out.pixel = position_world_to_clip(moved);
    out.normal = mesh_normal_local_to_world(in.normal, in.instance_index);
    let cloud = noise(out.point.xz / 45.0 - time * vec2(0.035, 0.02));
    out.colour = vec4(in.color.rgb * land.colour.rgb, 1.0 - 0.4 * smoothstep(0.6, 0.78, cloud));
    out.facet = out.colour.rgb * (0.9 + 0.2 * hash(vec2(f32(index % 251u), f32(index % 241u))));
    return out;
}

@fragment
fn fragment(in: Fragment) -> @location(0) vec4<f32> {
    let paint = mix(in.colour.rgb, in.facet, land.facets);
    var colour = paint * light(in.point, normalize(in.normal), in.pixel.xy, in.colour.a);
    if any(land.glow.rgb > vec3(0.0)) {
        // Fire shows through haze that hides what is round it.
        let fire = land.glow.rgb + 0.15 * colour;
        return vec4(mix(fire, through_haze(fire, in.point), 0.5), 1.0);
    }
    return vec4(through_haze(colour, in.point), 1.0);
}
