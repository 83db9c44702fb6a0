// Puts a puppet's vertex where its joints take it.

#define_import_path ravelin::skinning

struct Vertex {
    @builtin(instance_index) instance: u32,
    @location(0) position: vec3<f32>,
    @location(1) normal: vec3<f32>,
    @location(2) uv: vec2<f32>,
    @location(3) colour: vec4<f32>,
    @location(4) glow: vec3<f32>,
    @location(5) joints: vec4<u32>,
    @location(6) weights: vec4<f32>,
#ifdef VERTEX_TANGENTS
    @location(7) tangent: vec4<f32>,
#endif
}

// One for each instance: where it stands, two frames of joints, and how far it is from one to the other.
struct Strings {
    place: mat3x4<f32>,
    first: u32,
    second: u32,
    share: f32,
    flash: f32,
}

// Each column of a matrix holds a row.
@group(#{MATERIAL_BIND_GROUP}) @binding(100) var<storage> joints: array<mat3x4<f32>>;
@group(#{MATERIAL_BIND_GROUP}) @binding(101) var<storage> strings: array<Strings>;

struct Skinned {
    position: vec4<f32>,
    // From the mesh to the world, for directions.
    turn: mat3x3<f32>,
    flash: f32,
}

fn rows_in(frame: u32, bound: vec4<u32>, weights: vec4<f32>) -> mat3x4<f32> {
    var rows = joints[frame + bound.x] * weights.x;
    // Most vertices have one joint. A loop skips the rest even where a branch would not.
    var rest = weights.yzw;
    var others = bound.yzw;
    while any(rest > vec3(0.0)) {
        rows += joints[frame + others.x] * rest.x;
        rest = vec3(rest.yz, 0.0);
        others = others.yzx;
    }
    return rows;
}

fn linear(rows: mat3x4<f32>) -> mat3x3<f32> {
    return mat3x3(rows[0].xyz, rows[1].xyz, rows[2].xyz);
}

fn skin(vertex: Vertex) -> Skinned {
    let pulled = strings[vertex.instance];
    var rows = rows_in(pulled.first, vertex.joints, vertex.weights);
    if pulled.share > 0.0 {
        rows += (rows_in(pulled.second, vertex.joints, vertex.weights) - rows) * pulled.share;
    }
    let position = vec4(vec4(vec4(vertex.position, 1.0) * rows, 1.0) * pulled.place, 1.0);
    let turn = transpose(linear(rows) * linear(pulled.place));
    return Skinned(position, turn, pulled.flash);
}

// Right for a joint that is stretched or mirrored too.
fn turn_normal(turn: mat3x3<f32>, normal: vec3<f32>) -> vec3<f32> {
    let across = mat3x3(cross(turn[1], turn[2]), cross(turn[2], turn[0]), cross(turn[0], turn[1]));
    return normalize(across * normal) * sign(dot(turn[0], across[0]));
}
