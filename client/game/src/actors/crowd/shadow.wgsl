// A puppet's depth, for shadows.

#import bevy_pbr::{prepass_io::VertexOutput, view_transformations::position_world_to_clip}
#import ravelin::skinning::{Vertex, skin}

@vertex
fn vertex(in: Vertex) -> VertexOutput {
    let skinned = skin(in);
    var out: VertexOutput;
    out.world_position = skinned.position;
    out.position = position_world_to_clip(skinned.position.xyz);
    out.uv = in.uv;
    out.color = in.colour;
#ifdef UNCLIPPED_DEPTH_ORTHO_EMULATION
    out.unclipped_depth = out.position.z;
    out.position.z = min(out.position.z, 1.0);
#endif
    return out;
}
