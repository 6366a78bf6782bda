// Everything on screen is one instanced draw of these quads.
// Colours are premultiplied and stay in gamma space; a tint with an alpha of 0 adds light.

struct Sizes {
    // From the target's pixels to clip space, and from the atlas's texels to texture coordinates.
    per_pixel: vec2f,
    per_texel: vec2f,
}

@group(0) @binding(0) var<uniform> sizes: Sizes;
@group(0) @binding(1) var atlas: texture_2d<f32>;
@group(0) @binding(2) var atlas_sampler: sampler;

// As `Quad` in src/render/list.rs.
struct Quad {
    @location(0) corner: vec2f,
    @location(1) edges: vec4f,
    @location(2) texels: vec4u,
    @location(3) tint: vec4f,
}

struct Vertex {
    @builtin(position) clip: vec4f,
    @location(0) uv: vec2f,
    @location(1) @interpolate(flat, either) tint: vec4f,
}

@vertex
fn place(@builtin(vertex_index) index: u32, quad: Quad) -> Vertex {
    let far = vec2((index & 1u) != 0u, (index & 2u) != 0u);
    let unit = vec2f(far);
    let pixel = quad.corner + unit.x * quad.edges.xy + unit.y * quad.edges.zw;
    let texel = vec2f(select(quad.texels.xy, quad.texels.zw, far));
    return Vertex(vec4(pixel * sizes.per_pixel + vec2(-1.0, 1.0), 0.0, 1.0), texel * sizes.per_texel, quad.tint);
}

@fragment
fn tinted(vertex: Vertex) -> @location(0) vec4f {
    return textureSampleLevel(atlas, atlas_sampler, vertex.uv, 0.0) * vertex.tint;
}

// For frames in which every tint is white.
@fragment
fn untinted(vertex: Vertex) -> @location(0) vec4f {
    return textureSampleLevel(atlas, atlas_sampler, vertex.uv, 0.0);
}
