//! Fitting a level's view into a window of any size.

use glam::{Affine2, UVec2, Vec2};

use crate::collision::Aabb;
use crate::level::{Filter, Game};

/// Where a level's view lies in a window, between black bars.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Letterbox {
    /// The window's pixels that show the view. Its edges are whole numbers.
    pub area: Aabb,
    /// The window's pixels to one of the view's.
    pub scale: f32,
}

impl Letterbox {
    /// Where a game's view lies in a window of this many pixels.
    pub(crate) fn of(game: &Game, window: UVec2) -> Self {
        Self::new(game.size, window, game.filter == Filter::Pixelated)
    }

    /// The largest fit, centred. With `whole_scale` it is magnified by a whole number only, as pixel art needs.
    pub fn new(view: Vec2, window: UVec2, whole_scale: bool) -> Self {
        let (view, window) = (view.max(Vec2::ONE), window.max(UVec2::ONE).as_vec2());
        let fit = (window / view).min_element();
        let scale = if whole_scale && fit > 1.0 { fit.floor() } else { fit };
        let size = (view * scale).round().max(Vec2::ONE);
        let min = ((window - size) / 2.0).floor();
        Self { area: Aabb { min, max: min + size }, scale }
    }

    /// The point of the view under a pixel of the window. Over the bars it lies outside the view.
    pub fn to_view(self, window_px: Vec2) -> Vec2 {
        (window_px - self.area.min) / self.scale
    }

    /// From the view's pixels to the window's.
    pub fn to_window(self) -> Affine2 {
        Affine2::from_translation(self.area.min) * Affine2::from_scale(Vec2::splat(self.scale))
    }

    /// The parts of the window that the view leaves over.
    pub(super) fn bars(&self, window: UVec2) -> impl Iterator<Item = Aabb> {
        let (Aabb { min, max }, end) = (self.area, window.as_vec2());
        let corners = [
            (Vec2::ZERO, end.with_y(min.y)),
            (Vec2::new(0.0, max.y), end),
            (Vec2::ZERO, end.with_x(min.x)),
            (Vec2::new(max.x, 0.0), end),
        ];
        corners.into_iter().filter(|(min, max)| min.cmplt(*max).all()).map(|(min, max)| Aabb { min, max })
    }
}

#[cfg(test)]
mod tests {
    use glam::{uvec2, vec2};

    use super::*;

    const VIEW: Vec2 = vec2(800.0, 600.0);

    #[test]
    fn the_mouse_hits_the_same_point_at_any_window_size() {
        for window in [uvec2(800, 600), uvec2(1920, 1080), uvec2(400, 1000), uvec2(3840, 2160)] {
            for whole_scale in [false, true] {
                let middle = Letterbox::new(VIEW, window, whole_scale).to_view(window.as_vec2() / 2.0);
                assert!(middle.abs_diff_eq(VIEW / 2.0, 0.001), "{middle} in {window}");
            }
        }
    }

    #[test]
    fn pixel_art_is_magnified_by_whole_numbers() {
        let scale = |window| Letterbox::new(VIEW, window, true).scale;
        assert_eq!([uvec2(1920, 1080), uvec2(3840, 2160), uvec2(400, 400)].map(scale), [1.0, 3.0, 0.5]);
    }

    #[test]
    fn a_window_with_no_pixels_still_maps() {
        assert!(Letterbox::new(VIEW, UVec2::ZERO, true).to_view(Vec2::ONE).is_finite());
    }
}
