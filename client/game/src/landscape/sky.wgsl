#import bevy_pbr::forward_io::VertexOutput

// The horizon, the zenith, the clouds and the sun.
@group(#{MATERIAL_BIND_GROUP}) @binding(0) var<uniform> paints: mat4x4<f32>;

@fragment
fn fragment(in: VertexOutput) -> @location(0) vec4<f32> {
    // Mixed as sRGB, for an even gradient.
    return vec4(pow((paints * in.color).rgb, vec3(2.2)), 1.0);
}
