//! The tiles of a map as colliders.

use glam::{UVec2, Vec2};

use crate::collision::{Aabb, Shape, Transform};

/// The tiles of one layer and class. They never move, and a cell's index serves as its row.
pub struct TileSolids {
    /// With a cell's index, tells the tile apart from every other in the level. Below 2^31.
    pub first_key: u32,
    origin: Vec2,
    cell: Vec2,
    cells: UVec2,
    /// For each cell, an index into `shapes`.
    tiles: Vec<Option<u16>>,
    shapes: Vec<Shape>,
}

impl TileSolids {
    /// Visits, in order, every solid cell whose collider may touch `area`.
    pub fn near(&self, area: Aabb, mut visit: impl FnMut(u32)) {
        let first = ((area.min - self.origin) / self.cell - 1.0).as_uvec2();
        let end = ((area.max - self.origin) / self.cell + 1.0).as_uvec2().min(self.cells);
        for y in first.y..end.y {
            let row = (first.x..end.x).map(|x| y * self.cells.x + x);
            row.filter(|&cell| self.tiles[cell as usize].is_some()).for_each(&mut visit);
        }
    }

    /// Contains every collider.
    pub fn bounds(&self) -> Aabb {
        Aabb { min: self.origin, max: self.origin + self.cell * self.cells.as_vec2() }
    }

    /// The collider of a cell, and where it stands.
    pub fn body(&self, cell: u32) -> Option<(&Shape, Transform)> {
        let corner = UVec2::new(cell % self.cells.x, cell / self.cells.x).as_vec2();
        let position = self.origin + (corner + 0.5) * self.cell;
        let shape = &self.shapes[usize::from(self.tiles[cell as usize]?)];
        Some((shape, Transform { position, scale: Vec2::ONE, angle_deg: 0.0 }))
    }
}
