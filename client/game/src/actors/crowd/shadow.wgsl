// A puppet's depth, for shadows and for any prepass.

#import bevy_pbr::{prepass_io::VertexOutput, view_transformations::position_world_to_clip}
#import ravelin::skinning::{Vertex, skin, turn_normal}

@vertex
fn vertex(in: Vertex) -> VertexOutput {
    let skinned = skin(in);
    var out: VertexOutput;
    out.world_position = skinned.position;
    out.position = position_world_to_clip(skinned.position.xyz);
    out.uv = in.uv;
    out.color = in.colour;
    out.instance_index = in.instance;
#ifdef UNCLIPPED_DEPTH_ORTHO_EMULATION
    out.unclipped_depth = out.position.z;
    out.position.z = min(out.position.z, 1.0);
#endif
#ifdef NORMAL_PREPASS_OR_DEFERRED_PREPASS
    out.world_normal = turn_normal(skinned.turn, in.normal);
#endif
#ifdef MOTION_VECTOR_PREPASS
    out.previous_world_position = skinned.position;
#endif
    return out;
}
