#import bevy_pbr::{
    forward_io::Vertex,
    mesh_view_bindings::{globals, view},
    view_transformations::position_world_to_clip,
}
#import ravelin::outdoors::{hash, haze}

@group(#{MATERIAL_BIND_GROUP}) @binding(0) var<uniform> firelight: vec4<f32>;

// A mote is seen from this many of its radii away.
const SIGHT = 500.0;

struct Fragment {
    @builtin(position) pixel: vec4<f32>,
    @location(0) corner: vec2<f32>,
    @location(1) colour: vec3<f32>,
    @location(2) centre: vec3<f32>,
}

@vertex
fn vertex(in: Vertex) -> Fragment {
    let radius = in.normal.x;
    let roam = in.normal.y;
    let climb = in.normal.z;
    let luck = hash(floor(in.position.xz * 64.0) + floor(in.position.y * 512.0));
    let time = globals.time * (0.7 + 0.6 * luck) + 100.0 * luck;

    var stray = roam * sin(vec3(0.53, 0.71, 0.43) * time) * vec3(1.0, 0.5, 1.0);
    var strength = 0.92 + 0.08 * sin(11.0 * time);
    if climb > 0.0 {
        let age = fract(time * 0.5);
        stray = (stray + vec3(0.0, climb, 0.0)) * age;
        strength = 1.0 - age;
    } else if roam > 0.0 {
        strength = 2.0 * smoothstep(-0.3, 0.8, sin(1.1 * time));
    }
    let centre = in.position + stray;
    let to_eye = view.world_position - centre;
    let away = length(to_eye);
    strength *= mix(in.color.a, 1.0, firelight.x);
    strength *= smoothstep(1.0, 3.0, away / radius) * (1.0 - smoothstep(0.6, 1.0, away / radius / SIGHT));

    // It is drawn from in front of its fire, or the wall behind would cut it.
    let facing = view.world_from_view * vec4(in.uv * radius * step(0.004, strength), 0.0, 0.0);
    var out: Fragment;
    out.pixel = position_world_to_clip(centre + facing.xyz + to_eye / away * 0.6 * radius);
    out.corner = in.uv;
    out.centre = centre;
    out.colour = in.color.rgb * strength;
    return out;
}

@fragment
fn fragment(in: Fragment) -> @location(0) vec4<f32> {
    let core = saturate(1.0 - length(in.corner));
    let hidden = haze(in.centre).a;
    return vec4(in.colour * core * core * core * (1.0 - hidden * hidden), 0.0);
}
