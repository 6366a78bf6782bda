//! How a picture's colours meet those behind it.

/// The separable blend modes of the W3C's Compositing and Blending, and its `plus-lighter`: all that Tiled has.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Blend {
    #[default]
    Normal,
    Additive,
    Multiply,
    Screen,
    Overlay,
    Darken,
    Lighten,
    ColorDodge,
    ColorBurn,
    HardLight,
    SoftLight,
    Difference,
    Exclusion,
}

impl Blend {
    /// Each with its word in a level, and its word in a Tiled map.
    pub const NAMES: [(Self, &str, &str); 13] = [
        (Self::Normal, "Normal", "normal"),
        (Self::Additive, "Additive", "add"),
        (Self::Multiply, "Multiply", "multiply"),
        (Self::Screen, "Screen", "screen"),
        (Self::Overlay, "Overlay", "overlay"),
        (Self::Darken, "Darken", "darken"),
        (Self::Lighten, "Lighten", "lighten"),
        (Self::ColorDodge, "ColorDodge", "color-dodge"),
        (Self::ColorBurn, "ColorBurn", "color-burn"),
        (Self::HardLight, "HardLight", "hard-light"),
        (Self::SoftLight, "SoftLight", "soft-light"),
        (Self::Difference, "Difference", "difference"),
        (Self::Exclusion, "Exclusion", "exclusion"),
    ];
}
