//! Pictures, shapes and lines, each turned into a quad in the target's pixels.

use glam::{Affine2, Mat2, Vec2, Vec4, Vec4Swizzles};
use xxhash_rust::xxh3::Xxh3Default;

use super::atlas::{Art, Atlas, Detail, Key, Rim, Stamp};
use super::list::{List, Order, Plane, Quad, Tint};
use crate::assets::{Blend, Frame};
use crate::collision::{Aabb, Shape, Transform};

/// Corners are rounded to this fraction of a pixel, as a rasteriser would. Their sums and differences are then exact,
/// so quads that share a corner in the world share it on screen, and no gap opens between tiles.
const FINE_GRID_PX: f32 = 1.0 / 256.0;
/// A thinner line would break up.
const THINNEST_LINE_PX: f32 = 1.0;

/// How something is drawn, wherever it is.
#[derive(Clone, Copy, Debug)]
pub(super) struct Ink {
    /// From the space that it is placed in to the target's pixels.
    pub lens: Affine2,
    pub order: Order,
    pub tint: Tint,
}

/// A frame in the making.
pub(super) struct Canvas {
    pub atlas: Atlas,
    pub list: List,
    /// The target's pixels that can be drawn to. What lies wholly outside costs nothing.
    pub area: Aabb,
    /// Whether texels show as squares, and upright art keeps to whole pixels.
    pub pixelated: bool,
}

impl Canvas {
    pub fn new(atlas: Atlas) -> Self {
        Self { atlas, list: List::default(), area: Aabb::default(), pixelated: false }
    }

    /// Gives a blend mode to all that `draw` puts in `plane`.
    #[inline(always)]
    pub fn blending(&mut self, plane: Plane, blend: Blend, draw: impl FnOnce(&mut Self)) {
        let first = self.list.len(plane);
        draw(self);
        self.list.blend_from(plane, first, blend);
    }

    /// The upright box around all that `lens` brings into sight.
    pub fn in_sight(&self, lens: &Affine2) -> Aabb {
        transformed(self.area, &lens.inverse())
    }

    /// Draws a frame. `placement` takes its pixels, from its top left, to the space of `ink`; it may flip and shear.
    pub fn picture(&mut self, frame: &Frame, placement: &Affine2, ink: &Ink) {
        let whole = Aabb { min: Vec2::ZERO, max: frame.size.as_vec2() };
        let to_target = ink.lens * *placement;
        if transformed(whole, &to_target).meets(&self.area)
            && let Some(stamp) = self.picture_stamp(frame, &to_target.matrix2)
        {
            self.stamp(&stamp, placement, ink);
        }
    }

    /// The copy of a frame that suits the way it is `stretched` on its way to the target.
    #[inline]
    pub fn picture_stamp(&mut self, frame: &Frame, stretched: &Mat2) -> Option<Stamp> {
        self.rimmed_stamp(frame, scale_squared(stretched), Rim::Hard)
    }

    /// The same for a scale, given as its square, and with a choice of rim.
    pub fn rimmed_stamp(&mut self, frame: &Frame, scale_squared: Vec2, rim: Rim) -> Option<Stamp> {
        let detail = Detail::nearest(scale_squared).at_most_full();
        self.atlas.stamp(Key::Picture(frame.key, detail, rim), || Art::picture(frame, detail, rim))
    }

    /// Likewise for a filled shape, which may then be `turned` by other than quarter turns.
    pub fn shape_stamp(&mut self, shape: &Shape, scale_squared: Vec2, turned: bool) -> Option<Stamp> {
        if let Some(plain) = shape.rounded_box().filter(|plain| plain.radius == 0.0 && !turned) {
            return Some(Stamp { rect: Aabb::around(plain.centre, plain.half), ..self.solid()? });
        }
        let (mut contents, detail) = (Xxh3Default::new(), Detail::enough(scale_squared));
        match shape.rounded_box() {
            Some(plain) => contents.update(bytemuck::bytes_of(&[plain.centre, plain.half, Vec2::splat(plain.radius)])),
            None => shape.at(&Transform::IDENTITY).triangles(|corners| contents.update(bytemuck::bytes_of(&corners))),
        }
        self.atlas.stamp(Key::Shape(contents.digest(), detail), || Art::shape(shape, detail))
    }

    fn solid(&mut self) -> Option<Stamp> {
        self.atlas.stamp(Key::Solid, || Some(Art::solid()))
    }

    /// Repeats a frame as far as can be seen, along those of its own `axes` that are set.
    pub fn pattern(&mut self, frame: &Frame, axes: [bool; 2], placement: &Affine2, ink: &Ink) {
        /// Repeats smaller than this on screen are magnified to it: they are a flat colour either way.
        const SMALLEST_REPEAT_PX: f32 = 0.5;
        let repeat_px = scale_squared(&(ink.lens * *placement).matrix2).map(f32::sqrt) * frame.size.as_vec2();
        let magnified = Vec2::select(axes.into(), (SMALLEST_REPEAT_PX / repeat_px).max(Vec2::ONE), Vec2::ONE);
        let placement = *placement * Affine2::from_scale(magnified);
        let to_target = ink.lens * placement;
        let seen = self.in_sight(&to_target);
        if !(seen.min.is_finite() && seen.max.is_finite()) {
            return;
        }
        let detail = Detail::nearest(scale_squared(&to_target.matrix2)).at_most_full();
        let art = || Some(Art::pattern(frame, axes, detail));
        let Some(stamp) = self.atlas.stamp(Key::Pattern(frame.key, axes, detail), art) else { return };
        let step = stamp.rect.max;
        let [columns, rows] = [0, 1].map(|axis| match axes[axis] {
            true => (seen.min[axis] / step[axis]).floor() as i32..(seen.max[axis] / step[axis]).ceil() as i32,
            false => 0..1,
        });
        for row in rows {
            for column in columns.clone() {
                let cell = Vec2::new(column as f32, row as f32);
                let rect = Aabb { min: cell * step, max: (cell + 1.0) * step };
                self.stamp(&Stamp { rect, ..stamp }, &placement, ink);
            }
        }
    }

    /// Fills a rectangle of the space of `ink`.
    pub fn rectangle(&mut self, rect: Aabb, ink: &Ink) {
        if let Some(solid) = self.solid() {
            self.stamp(&Stamp { rect, ..solid }, &Affine2::IDENTITY, ink);
        }
    }

    /// Fills a rectangle of the target's pixels, with corners rounded by a whole number of them.
    pub fn rounded_rectangle(&mut self, rect: Aabb, radius: f32, ink: &Ink) {
        let radius = radius.min(rect.size().min_element() / 2.0).floor().max(1.0);
        let disc = self.shape_stamp(&Shape::circle(Vec2::ZERO, radius), Vec2::ONE, false);
        let Some(Stamp { texels: [left, top, right, bottom], .. }) = disc else { return };
        // Three strips each way: the disc's halves with their clear border, and between them its middle, stretched.
        let strips = |low: f32, high: f32, first: u16, last: u16| {
            let (middle, [near, far]) = (first.midpoint(last), [low + radius, high - radius]);
            [(low - 1.0, near, first, middle), (near, far, middle, middle), (far, high + 1.0, middle, last)]
        };
        for (min_y, max_y, top, bottom) in strips(rect.min.y, rect.max.y, top, bottom) {
            for (min_x, max_x, left, right) in strips(rect.min.x, rect.max.x, left, right) {
                let rect = Aabb { min: Vec2::new(min_x, min_y), max: Vec2::new(max_x, max_y) };
                self.stamp(&Stamp { rect, texels: [left, top, right, bottom] }, &Affine2::IDENTITY, ink);
            }
        }
    }

    /// Draws a line between two points of the space of `ink`, `width_px` of the target's pixels wide.
    pub fn line(&mut self, ends: [Vec2; 2], width_px: f32, ink: &Ink) {
        let [from, to] = ends.map(|end| ink.lens.transform_point2(end));
        let Some(line) = self.atlas.stamp(Key::Line, || Some(Art::line())) else { return };
        let across = (to - from).normalize_or_zero().perp() * width_px.max(THINNEST_LINE_PX);
        self.stamp(&line, &Affine2::from_cols(to - from, across, from), &Ink { lens: Affine2::IDENTITY, ..*ink });
    }

    /// Draws art that is in the atlas. `placement` takes its `rect` to the space of `ink`.
    #[inline(always)]
    pub fn stamp(&mut self, stamp: &Stamp, placement: &Affine2, ink: &Ink) {
        if !(is_diagonal(&placement.matrix2) && is_diagonal(&ink.lens.matrix2)) {
            return self.stamp_turned(stamp, placement, ink);
        }
        // The same sums as there, on all four sides at once.
        let twice = |pair: Vec2| Vec4::from((pair, pair));
        let through = |sides: Vec4, Affine2 { matrix2, translation }: &Affine2| {
            sides * Vec4::from(matrix2.to_cols_array()).xwxw() + twice(*translation)
        };
        let sides = through(through(Vec4::from((stamp.rect.min, stamp.rect.max)), placement), &ink.lens);
        let sides = snap(sides, self.square_grid());
        let (low, high) = (sides.min(sides.zwxy()), sides.max(sides.zwxy()));
        if (low.cmplt(twice(self.area.max)) & high.cmpgt(twice(self.area.min))).all() {
            let size = sides.zw() - sides.xy();
            let edges = [size.with_y(0.0), size.with_x(0.0)];
            self.list.push(ink.order, Quad { corner: sides.xy(), edges, texels: stamp.texels, tint: ink.tint });
        }
    }

    /// What the corners of an upright quad are rounded to. Between whole pixels, which of two texels is the
    /// nearest would be left to rounding, and pixel art would wobble as it moves.
    #[inline(always)]
    fn square_grid(&self) -> f32 {
        if self.pixelated { 1.0 } else { FINE_GRID_PX }
    }

    fn stamp_turned(&mut self, stamp: &Stamp, placement: &Affine2, ink: &Ink) {
        if let (covered, true) = Screen::of(self, &ink.lens).cover(stamp.rect, Axes::of(placement)) {
            self.list.push(ink.order, covered.quad(stamp.texels, ink.tint));
        }
    }
}

/// An affine transform in plain floats, which can be one lane of a batch.
#[derive(Clone, Copy)]
pub(super) struct Axes {
    pub right: Vec2,
    pub down: Vec2,
    pub at: Vec2,
}

impl Axes {
    #[inline(always)]
    pub fn of(transform: &Affine2) -> Self {
        Self { right: transform.matrix2.x_axis, down: transform.matrix2.y_axis, at: transform.translation }
    }

    #[inline(always)]
    pub fn point(self, point: Vec2) -> Vec2 {
        self.right * point.x + self.down * point.y + self.at
    }

    /// The square of how much each axis is stretched.
    #[inline(always)]
    pub fn scale_squared(self) -> Vec2 {
        Vec2::new(self.right.length_squared(), self.down.length_squared())
    }

    /// Whether upright edges stay upright, as they do in flips and quarter turns.
    #[inline(always)]
    pub fn is_square(self) -> bool {
        ((self.right.y == 0.0) & (self.down.x == 0.0)) | ((self.right.x == 0.0) & (self.down.y == 0.0))
    }

    /// The quad that this makes of the unit square.
    #[inline(always)]
    pub fn quad(self, texels: [u16; 4], tint: Tint) -> Quad {
        Quad { corner: self.at, edges: [self.right, self.down], texels, tint }
    }
}

/// A canvas as it is seen through one lens.
#[derive(Clone, Copy)]
pub(super) struct Screen {
    lens: Axes,
    area: Aabb,
    square_grid: f32,
}

impl Screen {
    #[inline(always)]
    pub fn of(canvas: &Canvas, lens: &Affine2) -> Self {
        Self { lens: Axes::of(lens), area: canvas.area, square_grid: canvas.square_grid() }
    }

    /// The target's pixels that a placed rectangle covers, and whether any of them can be seen.
    #[inline(always)]
    pub fn cover(self, Aabb { min, max }: Aabb, placement: Axes) -> (Axes, bool) {
        let corner = self.lens.point(placement.point(min));
        let right = self.lens.point(placement.point(min.with_x(max.x)));
        let down = self.lens.point(placement.point(min.with_y(max.y)));
        let is_square = Axes { right: right - corner, down: down - corner, at: corner }.is_square();
        let grid = if is_square { self.square_grid } else { FINE_GRID_PX };
        let at = snap(corner, grid);
        let (right, down) = (snap(right, grid) - at, snap(down, grid) - at);
        let (middle, half) = (at + (right + down) * 0.5, (right.abs() + down.abs()) * 0.5);
        let (low, high, Aabb { min, max }) = (middle - half, middle + half, self.area);
        (Axes { right, down, at }, (low.x < max.x) & (low.y < max.y) & (high.x > min.x) & (high.y > min.y))
    }
}

/// Rounds to a multiple of `grid`, which is a power of two.
#[inline(always)]
fn snap<V>(value: V, grid: f32) -> V
where
    V: std::ops::Add<f32, Output = V> + std::ops::Sub<f32, Output = V>,
{
    /// Halves are common, and must all round the same way for a quad to keep its size.
    const TIE_BREAK: f32 = 0.003;
    // Floats of this size are spaced `grid` apart. Unlike `round`, this is a vector instruction on every processor.
    let coarse = grid * 1.5 * (1 << 23) as f32;
    value + grid * TIE_BREAK + coarse - coarse
}

/// The square of how much each axis is stretched.
#[inline]
pub(super) fn scale_squared(matrix: &Mat2) -> Vec2 {
    Axes::of(&Affine2::from_mat2(*matrix)).scale_squared()
}

#[inline]
fn is_diagonal(matrix: &Mat2) -> bool {
    matrix.x_axis.y == 0.0 && matrix.y_axis.x == 0.0
}

/// The upright box around a transformed one.
#[inline]
pub(super) fn transformed(rect: Aabb, transform: &Affine2) -> Aabb {
    Aabb::around(transform.transform_point2(rect.centre()), transform.matrix2.abs() * (rect.size() / 2.0))
}
