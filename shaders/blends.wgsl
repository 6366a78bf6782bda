// Follows quads.wgsl. The blend modes that need to see what lies behind, from the W3C's Compositing and Blending.
// A frame is opaque, so each gives its mixed colour the quad's alpha, to be laid over the frame like any other.

@group(0) @binding(3) var backdrop: texture_2d<f32>;

// Copies what lies behind a quad, since a pass cannot read the texture that it draws to.
@fragment
fn keep(vertex: Vertex) -> @location(0) vec4f {
    return textureLoad(backdrop, vec2i(vertex.clip.xy), 0);
}

// Far below one step of a byte. Dividing by this instead of 0 gives the special cases of dodge and burn.
const TINY = 1e-6;

// Two straight colours, and the alpha of the upper.
struct Meeting {
    under: vec3f,
    over: vec3f,
    alpha: f32,
}

fn meet(vertex: Vertex) -> Meeting {
    let own = textureSampleLevel(atlas, atlas_sampler, vertex.uv, 0.0) * vertex.tint;
    return Meeting(textureLoad(backdrop, vec2i(vertex.clip.xy), 0).rgb, saturate(own.rgb / max(own.a, TINY)), own.a);
}

// Multiplies where `light` is dark, and screens where it is bright.
fn lit(base: vec3f, light: vec3f) -> vec3f {
    return select(1.0 - 2.0 * (1.0 - base) * (1.0 - light), 2.0 * base * light, light <= vec3(0.5));
}

@fragment
fn overlay(vertex: Vertex) -> @location(0) vec4f {
    let m = meet(vertex);
    return vec4(lit(m.over, m.under), 1.0) * m.alpha;
}

@fragment
fn hard_light(vertex: Vertex) -> @location(0) vec4f {
    let m = meet(vertex);
    return vec4(lit(m.under, m.over), 1.0) * m.alpha;
}

@fragment
fn darken(vertex: Vertex) -> @location(0) vec4f {
    let m = meet(vertex);
    return vec4(min(m.under, m.over), 1.0) * m.alpha;
}

@fragment
fn lighten(vertex: Vertex) -> @location(0) vec4f {
    let m = meet(vertex);
    return vec4(max(m.under, m.over), 1.0) * m.alpha;
}

@fragment
fn difference(vertex: Vertex) -> @location(0) vec4f {
    let m = meet(vertex);
    return vec4(abs(m.under - m.over), 1.0) * m.alpha;
}

@fragment
fn color_dodge(vertex: Vertex) -> @location(0) vec4f {
    let m = meet(vertex);
    return vec4(saturate(m.under / max(1.0 - m.over, vec3(TINY))), 1.0) * m.alpha;
}

@fragment
fn color_burn(vertex: Vertex) -> @location(0) vec4f {
    let m = meet(vertex);
    return vec4(1.0 - saturate((1.0 - m.under) / max(m.over, vec3(TINY))), 1.0) * m.alpha;
}

@fragment
fn soft_light(vertex: Vertex) -> @location(0) vec4f {
    let m = meet(vertex);
    let lifted = select(sqrt(m.under), ((16.0 * m.under - 12.0) * m.under + 4.0) * m.under, m.under <= vec3(0.25));
    let room = select(lifted - m.under, m.under * (1.0 - m.under), m.over <= vec3(0.5));
    return vec4(m.under + (2.0 * m.over - 1.0) * room, 1.0) * m.alpha;
}
