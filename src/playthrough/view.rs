//! What there is to draw.

use std::sync::Arc;

use super::Particles;
use crate::level::Game;
use crate::sim::{Entity, World};

/// The game as it stands between two ticks.
#[derive(Clone, Copy)]
pub struct View<'a> {
    pub(crate) game: &'a Arc<Game>,
    pub(crate) world: &'a World,
    /// What each visible entity that shows text says now, in order of sprite and row.
    pub(crate) captions: &'a [(Entity, String)],
    pub(crate) particles: &'a Particles,
    /// Changes whenever the game or the world is replaced, after which the tables' revisions start afresh.
    pub(crate) epoch: u64,
}
