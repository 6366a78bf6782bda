//! What the view shows of the world.

use glam::{Mat2, Vec2};

use super::World;
use crate::level::{Game, TICK_RATE};

/// Where the view looks.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    /// The world point in the middle of the view.
    pub centre: Vec2,
    /// 2 shows everything twice as large.
    pub zoom: f32,
    /// The centre a tick ago, for interpolation.
    pub last_centre: Vec2,
    /// The zoom then.
    pub last_zoom: f32,
}

impl Camera {
    /// The camera before it has followed anything.
    pub(crate) fn new(game: &Game) -> Self {
        let (centre, zoom) = (game.size / 2.0, game.camera.zoom);
        Self { centre, zoom, last_centre: centre, last_zoom: zoom }
    }

    pub(super) fn begin_tick(&mut self) {
        (self.last_centre, self.last_zoom) = (self.centre, self.zoom);
    }

    /// The view pixel, from the top left, at which a world point shows. Parallax is measured from the camera's
    /// default place, where every layer lines up with the world.
    #[inline]
    pub(crate) fn to_view(self, game: &Game, point: Vec2, parallax: Vec2) -> Vec2 {
        let middle = game.size / 2.0;
        let from_centre = point - (middle + (self.centre - middle) * parallax);
        middle + game.projection.map_or(from_centre, |projection| projection * from_centre) * self.zoom
    }

    /// The world point that shows at a view pixel.
    pub(crate) fn to_world(self, game: &Game, pixel: Vec2) -> Vec2 {
        self.centre + game.projection.unwrap_or(Mat2::IDENTITY).inverse() * ((pixel - game.size / 2.0) / self.zoom)
    }
}

/// Moves the camera towards what it follows, all the way if `snap`, and keeps it within its bounds.
pub(super) fn follow(game: &Game, world: &mut World, snap: bool) {
    let plan = &game.camera;
    if let Some(entity) = plan.follow.and_then(|tag| world.oldest(game, tag)) {
        let goal = world.tables[entity.sprite].position[entity.row as usize] + plan.offset;
        let left = match snap || plan.smoothing == 0.0 {
            true => 0.0,
            false => libm::expf(-(world.time_scale / TICK_RATE) as f32 / plan.smoothing),
        };
        world.camera.centre = goal + (world.camera.centre - goal) * left;
    }
    if let Some(bounds) = plan.bounds {
        // An isometric view is no rectangle of the world, so there only its middle is kept inside.
        let reach = if game.projection.is_some() { Vec2::ZERO } else { game.size / 2.0 / world.camera.zoom };
        let middle = (bounds.min + bounds.max) / 2.0;
        world.camera.centre =
            world.camera.centre.clamp((bounds.min + reach).min(middle), (bounds.max - reach).max(middle));
    }
}
