// Copies a frame that was drawn elsewhere to its target.

@group(0) @binding(3) var frame: texture_2d<f32>;

// One triangle that covers the target.
@vertex
fn cover(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
    return vec4(vec2f(vec2(index & 1u, index >> 1u)) * 4.0 - 1.0, 0.0, 1.0);
}

@fragment
fn copy(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    return textureLoad(frame, vec2i(pixel.xy), 0);
}

// For a target that expects linear light, so that it shows the same colours as any other.
@fragment
fn decode(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    let srgb = textureLoad(frame, vec2i(pixel.xy), 0).rgb;
    return vec4(select(pow((srgb + 0.055) / 1.055, vec3(2.4)), srgb / 12.92, srgb <= vec3(0.04045)), 1.0);
}
