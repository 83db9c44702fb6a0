#import bevy_pbr::forward_io::VertexOutput

const TAU: f32 = 6.2831853;

// Which of so many sides of a polygon a point is towards, as that side's outward direction.
fn facet(point: vec2<f32>, sides: f32) -> vec2<f32> {
    let angle = round(atan2(point.y, point.x + 1e-6) / TAU * sides) * TAU / sides;
    return vec2(cos(angle), sin(angle));
}

// The colour is premultiplied. The shape's number is in the fours of u, in the order of `Shape`.
@fragment
fn fragment(in: VertexOutput) -> @location(0) vec4<f32> {
    let shape = round(in.uv.x / 4.0);
    let point = vec2(in.uv.x - shape * 4.0, in.uv.y);
    let pixel = max(fwidth(point), vec2(1e-4));
    let radius = length(point);
    var cover = 0.0;
    var shade = 1.0;
    switch i32(shape) {
        case 0: {
            cover = max(1.0 - radius, 0.0);
            cover *= cover;
        }
        case 1: {
            let side = facet(point, 7.0);
            let out = dot(point, side);
            cover = (0.88 - out) / pixel.x;
            let is_rim = dot(point - vec2(-0.1, 0.16), side) > 0.42;
            shade = select(1.05, 0.9 + 0.13 * side.y, is_rim);
        }
        case 2: {
            let width = min(0.5 + 0.5 * point.x, (1.0 - point.x) * 12.0);
            cover = min((width - abs(point.y)) * 2.5, 1.0);
        }
        case 3: {
            let side = facet(point, 5.0);
            cover = (0.95 - dot(point, side) - 3.6 * abs(point.x * side.y - point.y * side.x)) / pixel.x;
            shade = 1.0 + 1.2 * max(0.6 - radius, 0.0);
        }
        case 4: {
            cover = (0.45 - dot(point, facet(point, 3.0))) / pixel.x;
            shade = select(0.65, 1.0, point.y > 0.0);
        }
        case 5: {
            cover = min((1.0 - radius) * 50.0, 1.0) * pow(min(radius, 1.0), 9.0);
        }
        case 6: {
            let height = 0.5 - 0.5 * point.y;
            cover = height * height;
        }
        case 8: {
            cover = 1.6 - 1.6 * abs(point.x);
        }
        case 9: {
            cover = 1.0 - smoothstep(0.45, 1.0, radius);
        }
        default: {
            cover = (0.9 - abs(point.x) - abs(point.y)) / pixel.x;
            shade = select(0.8, 1.1, point.y > 0.0);
        }
    }
    return vec4(in.color.rgb * shade, in.color.a) * saturate(cover);
}
