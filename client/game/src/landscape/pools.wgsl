#import bevy_pbr::{
    forward_io::Vertex,
    mesh_functions::get_world_from_local,
    mesh_view_bindings::{globals, view},
    view_transformations::position_world_to_clip,
}
#import ravelin::outdoors::{hash, haze, light, noise, sunlight, through_haze, towards_sun}

struct Surface {
    first: vec4<f32>,
    second: vec4<f32>,
    is_lava: u32,
}

@group(#{MATERIAL_BIND_GROUP}) @binding(0) var<uniform> surface: Surface;

// In metres.
const SWELL = 0.045;
const PLATE = 1.5;

struct Fragment {
    @builtin(position) pixel: vec4<f32>,
    @location(0) point: vec3<f32>,
    @location(1) depth: f32,
}

@vertex
fn vertex(in: Vertex) -> Fragment {
    var out: Fragment;
    out.point = (get_world_from_local(in.instance_index) * vec4(in.position, 1.0)).xyz;
    let beat = 6.28 * hash(floor(out.point.xz * 8.0));
    // A film on a floor must not sink through it.
    let rise = max(SWELL * sin(1.2 * globals.time + beat), -0.5 * abs(in.color.r));
    out.point.y += rise;
    out.depth = in.color.r + rise;
    out.pixel = position_world_to_clip(out.point);
    return out;
}

// Plates of crust drift on the melt, which shows between them.
fn lava(in: Fragment) -> vec3<f32> {
    let point = in.point.xz / PLATE + 0.03 * globals.time;
    var nearest = vec2(9.0);
    for (var i = 0; i < 9; i++) {
        let cell = floor(point) + vec2(f32(i % 3 - 1), f32(i / 3 - 1));
        let centre = cell + 0.5 + 0.38 * sin(0.25 * globals.time + 6.28 * vec2(hash(cell), hash(cell + 19.0)));
        let away = distance(point, centre);
        nearest = vec2(min(nearest.x, away), clamp(away, nearest.x, nearest.y));
    }
    let heat = noise(point * 0.45 - 0.1 * globals.time) * smoothstep(-0.1, 0.5, in.depth);
    let gap = (nearest.y - nearest.x) / (0.1 + 0.75 * heat);
    let melt = mix(surface.second.rgb, surface.first.rgb, smoothstep(0.0, 0.8, gap));
    let crust = surface.first.rgb * (0.03 + 0.3 / (1.0 + gap * gap * gap)) + 0.008;
    return mix(melt, crust, smoothstep(0.85, 1.0, gap));
}

fn water(in: Fragment, facet: vec3<f32>) -> vec4<f32> {
    let to_eye = normalize(view.world_position - in.point);
    // The swell is slight, so its facets are tipped further than they lie.
    let normal = normalize(facet * sign(facet.y) * vec3(2.2, 1.0, 2.2));
    let deep = smoothstep(0.0, 3.0, in.depth);
    let ripple = noise(in.point.xz * 1.1 + 0.25 * globals.time);
    let lapping = 0.5 + 0.5 * sin(in.depth * 16.0 + 1.4 * globals.time + 4.0 * ripple);
    let foam = max(step(in.depth, 0.04 + 0.08 * ripple), step(0.75 + 0.5 * in.depth, lapping) * 0.6);

    let shine = light(in.point, normal, in.pixel.xy, 1.0);
    var colour = mix(surface.first.rgb, surface.second.rgb, deep) * shine;
    let glancing = pow(1.0 - abs(dot(normal, to_eye)), 5.0);
    colour = mix(colour, haze(in.point).rgb, 0.6 * glancing);
    let glint = dot(reflect(-to_eye, normal), towards_sun());
    colour += sunlight() * (0.25 * smoothstep(0.8, 1.0, glint) + smoothstep(0.985, 0.995, glint));
    let opacity = mix(0.45 + 0.42 * deep, 1.0, glancing);
    return mix(vec4(colour, opacity), vec4(0.85 * shine, 0.9), foam);
}

@fragment
fn fragment(in: Fragment) -> @location(0) vec4<f32> {
    let facet = normalize(cross(dpdy(in.point), dpdx(in.point)));
    if surface.is_lava != 0u {
        return vec4(through_haze(lava(in), in.point), 1.0);
    }
    let colour = water(in, facet);
    return vec4(through_haze(colour.rgb, in.point), colour.a);
}
