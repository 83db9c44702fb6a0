#import bevy_ui::ui_vertex_output::UiVertexOutput

// The strength is in `x`, and in `y` the share of it that reaches the middle.
@group(1) @binding(0) var<uniform> wound: vec4<f32>;

// It is blended as `rgb * (a + what is behind)`: a red filter, with a little red light behind it.
@fragment
fn fragment(in: UiVertexOutput) -> @location(0) vec4<f32> {
    let out = length(in.uv * 2.0 - 1.0);
    let depth = wound.x * mix(smoothstep(0.7, 1.35, out), 1.0, wound.y);
    let clear = max(1.0 - 0.94 * depth, 0.0);
    return vec4(1.0 - 0.5 * depth, pow(clear, 3.8), pow(clear, 5.0), 0.3 * depth);
}
