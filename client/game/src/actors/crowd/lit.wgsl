// Lights a puppet as the standard material would, with the glow of its vertices and of a hit.

#import bevy_pbr::{
    forward_io::VertexOutput,
    mesh_types::MESH_FLAGS_SHADOW_RECEIVER_BIT,
    pbr_fragment::pbr_input_from_standard_material,
    pbr_functions::{alpha_discard, apply_pbr_lighting, main_pass_post_lighting_processing},
    pbr_types::STANDARD_MATERIAL_FLAGS_UNLIT_BIT,
    view_transformations::position_world_to_clip,
}
#import ravelin::skinning::{Vertex, skin, turn_normal}

// A figure that is hit goes this far towards this colour, and its edges further.
const FLASH = vec3(1.0, 0.72, 0.5);
const FLASH_SHARE = 0.12;

struct Fragment {
    @builtin(position) position: vec4<f32>,
    @location(0) world_position: vec4<f32>,
    @location(1) normal: vec3<f32>,
    @location(2) uv: vec2<f32>,
    @location(3) colour: vec4<f32>,
    // The flash is in `w`.
    @location(4) glow: vec4<f32>,
#ifdef VERTEX_TANGENTS
    @location(5) tangent: vec4<f32>,
#endif
}

@vertex
fn vertex(in: Vertex) -> Fragment {
    let skinned = skin(in);
    var out: Fragment;
    out.position = position_world_to_clip(skinned.position.xyz);
    out.world_position = skinned.position;
    out.normal = turn_normal(skinned.turn, in.normal);
    out.uv = in.uv;
    out.colour = in.colour;
    out.glow = vec4(in.glow, skinned.flash);
#ifdef VERTEX_TANGENTS
    out.tangent = vec4(normalize(skinned.turn * in.tangent.xyz), in.tangent.w);
#endif
    return out;
}

@fragment
fn fragment(in: Fragment, @builtin(front_facing) is_front: bool) -> @location(0) vec4<f32> {
    var standard: VertexOutput;
    standard.position = in.position;
    standard.world_position = in.world_position;
    standard.world_normal = in.normal;
    standard.uv = in.uv;
    standard.color = in.colour;
#ifdef VERTEX_TANGENTS
    standard.world_tangent = in.tangent;
#endif

    var surface = pbr_input_from_standard_material(standard, is_front);
    surface.flags = MESH_FLAGS_SHADOW_RECEIVER_BIT;
    surface.material.base_color = alpha_discard(surface.material, surface.material.base_color);
    surface.material.emissive *= vec4(in.glow.rgb, 1.0);
    var colour = surface.material.base_color;
    if (surface.material.flags & STANDARD_MATERIAL_FLAGS_UNLIT_BIT) == 0u {
        colour = apply_pbr_lighting(surface);
    }
    let edge = 1.0 - abs(dot(surface.N, surface.V));
    let flash = in.glow.w * mix(FLASH_SHARE, 1.0, edge * edge);
    colour = vec4(mix(colour.rgb, FLASH, flash), colour.a);
    return main_pass_post_lighting_processing(surface, colour);
}
