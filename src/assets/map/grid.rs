//! Where the cells of each orientation lie.

use glam::{Affine2, DVec2, IVec2, Mat2, Vec2};

use crate::assets::damaged;
use crate::assets::xml::Element;
use crate::collision::{Aabb, Shape};
use crate::source::Problem;

/// A lattice of cells, of which every other row or column may be shifted.
#[derive(Clone, Debug)]
pub struct Grid {
    /// The outline of a cell, about its middle.
    pub shape: Shape,
    /// From a cell's foot to its middle.
    pub middle: Vec2,
    /// The size of the box around a cell.
    pub cell: Vec2,
    pub(super) orientation: Orientation,
    /// From the coordinates that objects are saved in to the picture's.
    pub(super) object_space: Affine2,
    feet: Affine2,
    cells: Affine2,
    stagger: Option<Stagger>,
    /// Which way each axis runs while drawing.
    direction: IVec2,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Orientation {
    Orthogonal,
    Oblique,
    Isometric,
    Staggered,
    Hexagonal,
}

/// The cells whose coordinate along `axis` has this `parity` are moved by `shift`.
#[derive(Clone, Copy, Debug)]
struct Stagger {
    axis: usize,
    parity: i32,
    shift: Vec2,
}

impl Grid {
    pub(super) fn read(map: Element) -> Result<Self, Problem> {
        use Orientation::*;
        let orientations = [
            ("orthogonal", Orthogonal),
            ("isometric", Isometric),
            ("staggered", Staggered),
            ("hexagonal", Hexagonal),
            ("oblique", Oblique),
        ];
        let orientation = map.choose("orientation", &orientations)?;
        let cell = map.size("tilewidth", "tileheight")?.as_vec2();
        let mut object_space = Affine2::IDENTITY;
        let (mut stagger, mut direction) = (None, IVec2::ONE);
        let (feet, outline) = match orientation {
            Orthogonal | Oblique => {
                let orders =
                    [("right-down", [1, 1]), ("right-up", [1, -1]), ("left-down", [-1, 1]), ("left-up", [-1, -1])];
                direction = map.choose("renderorder", &orders)?.into();
                let skew = if orientation == Oblique { map.pair("skewx", "skewy", Vec2::ZERO)? } else { Vec2::ZERO };
                let (across, down) = (cell.with_y(skew.y), cell.with_x(skew.x));
                object_space = Affine2::from_cols(across / cell.x, down / cell.y, Vec2::ZERO);
                (Affine2::from_cols(across, down, down), vec![-down, across - down, across, Vec2::ZERO])
            }
            Isometric => {
                object_space = isometric(cell, map.need("height")?);
                let foot = object_space.translation + Vec2::new(-cell.x / 2.0, cell.y);
                (Affine2::from_mat2_translation(object_space.matrix2 * cell.y, foot), hexagon(cell, Vec2::ZERO))
            }
            Staggered | Hexagonal => {
                let axis = map.choose("staggeraxis", &[("y", 1), ("x", 0)])?;
                let side =
                    Vec2::AXES[axis] * if orientation == Hexagonal { map.number("hexsidelength", 0.0)? } else { 0.0 };
                // Tiled keeps to whole pixels here, by rounding down: once the cell, and now its slanted parts.
                let kept = if version(map)[..] < [1, 10, 1][..] { Vec2::ZERO } else { side };
                let cell = ((cell - kept) / 2.0).trunc() * 2.0 + kept;
                let mut step = cell;
                step[axis] = ((cell - side)[axis] / 2.0).trunc() + side[axis];
                let parity = map.choose("staggerindex", &[("odd", 1), ("even", 0)])?;
                stagger = Some(Stagger { axis, parity, shift: Vec2::AXES[1 - axis] * cell / 2.0 });
                (Affine2::from_mat2_translation(Mat2::from_diagonal(step), cell.with_x(0.0)), hexagon(cell, side))
            }
        };
        let middle = super::outline::bounds(&outline).centre();
        let outline = Vec::from_iter(outline.iter().map(|corner| corner - middle));
        let shape = super::outline::polygon(&outline).ok().filter(|_| feet.matrix2.determinant() != 0.0);
        let shape = shape.ok_or_else(|| map.blame(damaged("its cells have no area")))?;
        Ok(Self { shape, middle, cell, orientation, object_space, feet, cells: feet.inverse(), stagger, direction })
    }

    /// The point of a cell on which the bottom left corner of its tile stands.
    #[inline]
    pub fn foot(&self, cell: IVec2) -> Vec2 {
        let shift = self.stagger.filter(|stagger| stagger.shifts(cell)).map_or(Vec2::ZERO, |stagger| stagger.shift);
        self.feet.transform_point2(cell.as_vec2()) + shift
    }

    /// Where Tiled exports the pictures of a layer that spans the cells from `min` to `max`, measured from their feet,
    /// for each [`parity`]. They `reach` so far right of their feet, and below.
    ///
    /// It walks an isometric grid from the diamond under the top left of all that, by half a cell rounded down. So
    /// with an odd size, where the walk starts decides which way each row is rounded.
    pub(super) fn nudges(&self, min: IVec2, max: IVec2, reach: Vec2) -> [Vec2; 2] {
        let mut nudges = [Vec2::ZERO; 2];
        let Some(top) = self.isometric_top().filter(|_| self.cell % 2.0 != Vec2::ZERO) else { return nudges };
        let (low, high, half) = (min.as_vec2(), max.as_vec2() + 1.0, (self.cell / 2.0).floor());
        let corner = (Vec2::new(low.x - high.y, low.x + low.y) * self.cell / 2.0).trunc() - reach;
        let corner = corner + Vec2::X * self.cell.x;
        let cells = corner.as_dvec2() / self.cell.as_dvec2();
        let first = DVec2::new(cells.y + cells.x, cells.y - cells.x).floor().as_ivec2();
        let foot = self.foot(first) + Vec2::X * (self.cell.x / 2.0 - half.x);
        let within = corner + top - foot;
        let (is_above, is_left) = (-within.y > half.y, within.x < half.x);
        let (beside, step) = if is_left { (IVec2::Y, -half.x) } else { (IVec2::X, half.x) };
        let lift = if is_above { self.cell.y / 2.0 - half.y } else { 0.0 };
        for (cell, x) in [(first, foot.x), (first.wrapping_add(beside), foot.x + step)] {
            nudges[parity(cell)] = Vec2::new(x.trunc() - self.foot(cell).x, lift);
        }
        nudges
    }

    /// The top corner of the first cell, if the grid is isometric.
    pub fn isometric_top(&self) -> Option<Vec2> {
        (self.orientation == Orientation::Isometric).then_some(self.object_space.translation)
    }

    /// An isometric grid as seen from above. `to_world` must make upright squares of its diamonds.
    #[must_use]
    pub fn flattened(&self, to_world: &Affine2) -> Self {
        let corners = super::outline::bounds(&Vec::from_iter(
            hexagon(self.cell, Vec2::ZERO).iter().map(|&corner| to_world.matrix2 * corner),
        ));
        let feet = *to_world * self.feet;
        Self {
            shape: Shape::rect(Vec2::ZERO, corners.size()),
            middle: corners.centre(),
            feet,
            cells: feet.inverse(),
            ..self.clone()
        }
    }

    /// Whether pictures that all stay within one box of this size about their feet can never overlap.
    pub fn keeps_apart(&self, size: Vec2) -> bool {
        self.orientation == Orientation::Orthogonal && size.cmple(self.cell).all()
    }

    /// Sorts cells into the order in which Tiled draws them.
    #[inline]
    pub fn draw_order(&self, cell: IVec2) -> [i32; 3] {
        match (self.orientation, self.stagger) {
            (Orientation::Isometric, _) => [cell.x.wrapping_add(cell.y), 0, cell.x],
            (_, Some(stagger)) => [cell.y, stagger.shifts(cell).into(), cell.x],
            _ => [cell.y * self.direction.y, 0, cell.x * self.direction.x],
        }
    }

    /// The least and greatest coordinates of the cells whose feet may lie in `area`.
    #[inline]
    pub(super) fn span(&self, area: &Aabb) -> (IVec2, IVec2) {
        /// Covers rounding in the inverse transform: f32 errs by a tenth of a pixel at the farthest coordinates.
        const SLACK_PX: f32 = 0.5;
        let area = area.swept(self.stagger.map_or(Vec2::ZERO, |stagger| -stagger.shift)).grown(SLACK_PX);
        let span = transformed(&area, &self.cells);
        (span.min.ceil().as_ivec2(), span.max.floor().as_ivec2())
    }

    /// A box around the feet of all the cells from `min` to `max`.
    pub(super) fn feet_bounds(&self, min: IVec2, max: IVec2) -> Aabb {
        let bounds = transformed(&Aabb { min: min.as_vec2(), max: max.as_vec2() }, &self.feet);
        bounds.swept(self.stagger.map_or(Vec2::ZERO, |stagger| stagger.shift))
    }
}

impl Stagger {
    fn shifts(&self, cell: IVec2) -> bool {
        cell[self.axis] & 1 == self.parity
    }
}

/// Tells apart the two sets of rows, as seen on screen, of an isometric grid.
#[inline]
pub(super) fn parity(cell: IVec2) -> usize {
    ((cell.x ^ cell.y) & 1) as usize
}

/// The version of Tiled that saved a map, or else of its format.
fn version(map: Element) -> Vec<u32> {
    let numbers = |name| Some(Vec::from_iter(map.text(name)?.split('.').map_while(|part| part.parse().ok())));
    // Snapshots of Tiled gave their date instead.
    let of_tiled = numbers("tiledversion").filter(|numbers| numbers.first().is_some_and(|&first| first < 2000));
    of_tiled.or(numbers("version")).unwrap_or_default()
}

/// Projects the objects of an isometric grid that has `rows` rows. Their unit is the cell's height, along both axes.
pub(super) fn isometric(cell: Vec2, rows: u32) -> Affine2 {
    let across = Vec2::new(cell.x / cell.y, 1.0) / 2.0;
    Affine2::from_cols(across, across.with_x(-across.x), Vec2::new((rows as f32 * cell.x / 2.0).floor(), 0.0))
}

/// Fills a box of `size` above and right of the origin, with flat sides as long as `side`: a diamond if they are 0.
fn hexagon(size: Vec2, side: Vec2) -> Vec<Vec2> {
    let (half, side) = (size / 2.0, side.clamp(Vec2::ZERO, size) / 2.0);
    let corners = [(-side.x, -half.y), (side.x, -half.y), (half.x, -side.y), (half.x, side.y)].map(Vec2::from);
    let mut outline: Vec<_> = corners.into_iter().chain(corners.map(|corner| -corner)).collect();
    outline.dedup();
    outline.iter().map(|corner| corner + half.with_y(-half.y)).collect()
}

#[inline]
fn transformed(area: &Aabb, transform: &Affine2) -> Aabb {
    let (a, b) = (transform.x_axis * area.min.x, transform.x_axis * area.max.x);
    let (c, d) = (transform.y_axis * area.min.y, transform.y_axis * area.max.y);
    Aabb { min: a.min(b) + c.min(d), max: a.max(b) + c.max(d) }.moved(transform.translation)
}
