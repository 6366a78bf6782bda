//! One frame's point of view: the moment between two ticks, and the way from each space to the target's pixels.

use glam::{Affine2, FloatExt, Mat2, Vec2};

use super::batch::nearest_whole;
use super::list::Plane;
use super::{Letterbox, Scene};
use crate::collision::{Transform, direction};
use crate::level::Sprite;
use crate::playthrough::View;
use crate::sim::{Camera, Table};

pub(super) struct Stage<'a> {
    pub view: View<'a>,
    pub letterbox: Letterbox,
    /// How far before the latest tick the frame lies, in ticks.
    pub lag: f32,
    camera: Camera,
    shake: Vec2,
}

/// The space that something lives in, as it is seen.
#[derive(Clone, Copy)]
pub(super) struct Space {
    pub plane: Plane,
    /// From its points to the target's pixels.
    pub ground: Affine2,
    /// In an isometric world, from its points to those of `upright`.
    pub projection: Option<Mat2>,
    /// The lens for pictures that face the viewer.
    pub upright: Affine2,
}

impl<'a> Stage<'a> {
    pub fn new(scene: &Scene, view: View<'a>, letterbox: Letterbox) -> Self {
        let lag = 1.0 - scene.progress.clamp(0.0, 1.0);
        let mut camera = scene.camera.unwrap_or(view.world.camera);
        camera.centre = earlier(camera.centre, camera.last_centre, lag);
        camera.zoom = camera.zoom.lerp(camera.last_zoom, lag);
        let shake = if scene.camera.is_some() { Vec2::ZERO } else { view.particles.shake() };
        Self { view, letterbox, lag, camera, shake }
    }

    /// The world, scrolled by `parallax`.
    pub fn world(&self, parallax: Vec2) -> Space {
        let origin = self.camera.to_view(self.view.game, Vec2::ZERO, parallax) + self.shake;
        let to_view = Affine2::from_mat2_translation(Mat2::from_diagonal(Vec2::splat(self.camera.zoom)), origin);
        let (upright, projection) = (self.letterbox.to_window() * to_view, self.view.game.projection);
        let ground = upright * Affine2::from_mat2(projection.unwrap_or(Mat2::IDENTITY));
        Space { plane: Plane::World, ground, projection, upright }
    }

    pub fn hud(&self) -> Space {
        let lens = self.letterbox.to_window();
        Space { plane: Plane::Hud, ground: lens, projection: None, upright: lens }
    }

    pub fn space_of(&self, sprite: &Sprite) -> Space {
        if sprite.hud { self.hud() } else { self.world(sprite.parallax) }
    }

    /// Where an entity stands at this moment.
    pub fn transform(&self, table: &Table, row: usize) -> Transform {
        let position = earlier(table.position[row], table.last_position[row], self.lag);
        let angle_deg = earlier_angle(table.angle[row], table.last_angle[row], self.lag);
        Transform { position, scale: table.signed_scale(row), angle_deg }
    }
}

impl Space {
    /// The target's pixels to one of an upright picture's.
    #[inline(always)]
    pub fn zoom(&self) -> f32 {
        self.upright.matrix2.x_axis.x
    }
}

/// Exactly `now` for what has not moved, and for no lag.
#[inline(always)]
pub(super) fn earlier(now: Vec2, before: Vec2, lag: f32) -> Vec2 {
    now + (before - now) * lag
}

/// The same for degrees, by the shorter way round.
#[inline(always)]
pub(super) fn earlier_angle(now: f32, before: f32, lag: f32) -> f32 {
    let back = before - now;
    now + (back - nearest_whole(back * (1.0 / 360.0)).1 * 360.0) * lag
}

/// The same transform as a matrix.
#[inline]
pub(super) fn affine(transform: &Transform) -> Affine2 {
    let right = direction(transform.angle_deg.into()).as_vec2();
    Affine2::from_cols(right * transform.scale.x, right.perp() * transform.scale.y, transform.position)
}
