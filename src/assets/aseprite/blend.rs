//! Aseprite's blend modes, with its integer rounding, so that a frame matches its export.

use std::array;

use aseprite_loader::binary::blend_mode::BlendMode;
use glam::DVec3;

/// Red, green, blue and straight alpha.
pub(super) type Color = [u8; 4];

/// Lays `source` over `backdrop`.
pub(super) fn blend(mode: BlendMode, backdrop: Color, source: Color, opacity: u8) -> Color {
    let alpha = times(source[3], opacity);
    let plain = over(backdrop, source, alpha);
    if mode == BlendMode::Normal || backdrop[3] == 0 {
        return plain;
    }
    // The mode counts only as far as there is a backdrop to mix with.
    let mixed = over(backdrop, mix(mode, backdrop, source), alpha);
    towards(towards(plain, mixed, backdrop[3]), mixed, times(backdrop[3], alpha))
}

/// The product of two shares of 255.
pub(super) fn times(a: u8, b: u8) -> u8 {
    scaled(a.into(), b.into()) as u8
}

fn scaled(value: i32, share: i32) -> i32 {
    let product = value * share + 128;
    ((product >> 8) + product) >> 8
}

fn over(backdrop: Color, source: Color, alpha: u8) -> Color {
    let total = i32::from(alpha) + i32::from(backdrop[3]) - i32::from(times(backdrop[3], alpha));
    array::from_fn(|channel| {
        let (below, above) = (i32::from(backdrop[channel]), i32::from(source[channel]));
        (if channel == 3 { total } else { below + (above - below) * i32::from(alpha) / total.max(1) }) as u8
    })
}

fn towards(from: Color, to: Color, share: u8) -> Color {
    array::from_fn(|channel| {
        let (from, to) = (i32::from(from[channel]), i32::from(to[channel]));
        (from + scaled(to - from, share.into())) as u8
    })
}

/// What an opaque `source` makes of an opaque `backdrop`.
fn mix(mode: BlendMode, backdrop: Color, source: Color) -> Color {
    let [below, above] = [backdrop, source].map(|[r, g, b, _]| DVec3::new(r.into(), g.into(), b.into()) / 255.0);
    let color = match mode {
        BlendMode::Hue => with_luminosity(with_saturation(above, below), below),
        BlendMode::Saturation => with_luminosity(with_saturation(below, above), below),
        BlendMode::Color => with_luminosity(above, below),
        BlendMode::Luminosity => with_luminosity(below, above),
        _ => {
            return array::from_fn(|channel| mix_channel(mode, backdrop[channel].into(), source[channel].into()) as u8);
        }
    };
    (color * 255.0).extend(0.0).to_array().map(|channel| channel as u8)
}

fn mix_channel(mode: BlendMode, below: i32, above: i32) -> i32 {
    let screen = |a: i32, b: i32| a + b - scaled(a, b);
    let hard_light = |a: i32, b: i32| if b < 128 { scaled(a, 2 * b) } else { screen(a, 2 * b - 255) };
    let divide = |a: i32, b: i32| match a {
        0 => 0,
        _ if a >= b => 255,
        _ => (a * 255 + b / 2) / b,
    };
    match mode {
        BlendMode::Multiply => scaled(below, above),
        BlendMode::Screen => screen(below, above),
        BlendMode::Overlay => hard_light(above, below),
        BlendMode::Darken => below.min(above),
        BlendMode::Lighten => below.max(above),
        BlendMode::ColorDodge => divide(below, 255 - above),
        BlendMode::ColorBurn => 255 - divide(255 - below, above),
        BlendMode::HardLight => hard_light(below, above),
        BlendMode::SoftLight => (soft_light(f64::from(below) / 255.0, f64::from(above) / 255.0) * 255.0 + 0.5) as i32,
        BlendMode::Difference => (below - above).abs(),
        BlendMode::Exclusion => below + above - 2 * scaled(below, above),
        BlendMode::Addition => (below + above).min(255),
        BlendMode::Subtract => (below - above).max(0),
        BlendMode::Divide => divide(below, above),
        _ => above,
    }
}

// The rest follows the W3C's "Compositing and Blending", as Aseprite does.

fn soft_light(below: f64, above: f64) -> f64 {
    let lightened = if below <= 0.25 { ((16.0 * below - 12.0) * below + 4.0) * below } else { below.sqrt() };
    below + (2.0 * above - 1.0) * if above <= 0.5 { below * (1.0 - below) } else { lightened - below }
}

fn with_saturation(color: DVec3, model: DVec3) -> DVec3 {
    let spread = |color: DVec3| color.max_element() - color.min_element();
    if spread(color) > 0.0 { (color - color.min_element()) * spread(model) / spread(color) } else { DVec3::ZERO }
}

fn with_luminosity(color: DVec3, model: DVec3) -> DVec3 {
    let luminosity = |color: DVec3| color.dot(DVec3::new(0.3, 0.59, 0.11));
    let grey = luminosity(model);
    let away = color - luminosity(color);
    // Fades towards grey just enough to stay within 0 to 1.
    let fade = (grey / away.min_element().abs()).min((1.0 - grey) / away.max_element().abs()).min(1.0);
    grey + away * fade
}
