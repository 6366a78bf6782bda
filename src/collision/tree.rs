//! A shape as a tree of boxes with convex leaves, so that a query looks only at the pieces near it.

use glam::{DVec2, UVec2};

use super::mask::Mask;
use super::polygon;
use super::shape::Part;

/// Masks with more pixels than this keep [`Content::Patch`] leaves, or a noisy one would need a node for every pixel.
const FULLY_SPLIT_PIXELS: u64 = 512 * 512;
/// The longest side of a patch, in pixels.
const PATCH_SIDE: u32 = 32;

/// A box in the shape's own space, tight around its content.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Node {
    pub centre: DVec2,
    pub half: DVec2,
    pub content: Content,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Content {
    /// The node after this one, and the one this many places after it.
    Branch(u32),
    /// The whole box, with its corners rounded by this radius.
    Solid(f32),
    /// One of [`Tree::polygons`].
    Convex(u32),
    /// The pixels within the box, of the shape's part with this index.
    Patch(u32),
}

/// The root comes first. A shape that covers nothing has no nodes.
#[derive(Debug, PartialEq)]
pub(super) struct Tree {
    pub nodes: Vec<Node>,
    pub polygons: Vec<Vec<DVec2>>,
}

impl Node {
    pub fn spanning(min: DVec2, max: DVec2, content: Content) -> Self {
        Self { centre: (min + max) * 0.5, half: (max - min) * 0.5, content }
    }

    pub fn min(&self) -> DVec2 {
        self.centre - self.half
    }

    pub fn max(&self) -> DVec2 {
        self.centre + self.half
    }
}

impl Tree {
    pub fn new(parts: &[Part]) -> Self {
        let mut polygons = Vec::new();
        let mut subtrees = Vec::new();
        for (index, part) in parts.iter().enumerate() {
            match part {
                Part::Rounded(rounded) => subtrees.push(vec![Node {
                    centre: rounded.centre.as_dvec2(),
                    half: rounded.half.as_dvec2() + f64::from(rounded.radius),
                    content: Content::Solid(rounded.radius),
                }]),
                Part::Polygon(outline) => {
                    for piece in polygon::convex_pieces(outline) {
                        let (min, max) = span(piece.iter().copied());
                        subtrees.push(vec![Node::spanning(min, max, Content::Convex(polygons.len() as u32))]);
                        polygons.push(piece);
                    }
                }
                Part::Pixels(mask, top_left) => {
                    let mut pixels = Pixels { mask, top_left: *top_left, part: index as u32, nodes: Vec::new() };
                    pixels.split(UVec2::ZERO, mask.size());
                    subtrees.push(pixels.nodes);
                }
            }
        }
        subtrees.retain(|subtree| !subtree.is_empty());
        let mut nodes = Vec::new();
        join(&mut subtrees, &mut nodes);
        Self { nodes, polygons }
    }
}

/// The least and greatest coordinates among `points`.
#[inline]
pub(super) fn span(points: impl Iterator<Item = DVec2>) -> (DVec2, DVec2) {
    points.fold((DVec2::INFINITY, DVec2::NEG_INFINITY), |(min, max), point| (min.min(point), max.max(point)))
}

/// Appends one tree over all of `subtrees`, halving them across their longer side.
fn join(subtrees: &mut [Vec<Node>], nodes: &mut Vec<Node>) {
    if subtrees.len() <= 1 {
        return nodes.extend(subtrees.iter().flatten());
    }
    let (min, max) = span(subtrees.iter().flat_map(|subtree| [subtree[0].min(), subtree[0].max()]));
    let axis = (max - min).max_position();
    subtrees.sort_by(|a, b| a[0].centre[axis].total_cmp(&b[0].centre[axis]));
    let (first, second) = subtrees.split_at_mut(subtrees.len() / 2);
    let root = nodes.len();
    nodes.push(Node::spanning(min, max, Content::Branch(0)));
    join(first, nodes);
    nodes[root].content = Content::Branch((nodes.len() - root) as u32);
    join(second, nodes);
}

/// A mask on its way to becoming a tree.
struct Pixels<'a> {
    mask: &'a Mask,
    top_left: DVec2,
    part: u32,
    nodes: Vec<Node>,
}

impl Pixels<'_> {
    /// Appends the tree for the pixels within `min..max`, halving until each rectangle is all solid.
    fn split(&mut self, min: UVec2, max: UVec2) {
        let Some((min, max, full)) = self.mask.trim(min, max) else { return };
        let root = self.nodes.len();
        let corner = |pixel: UVec2| self.top_left + pixel.as_dvec2();
        self.nodes.push(Node::spanning(corner(min), corner(max), Content::Solid(0.0)));
        if full {
            return;
        }
        let (size, whole) = (max - min, self.mask.size());
        if u64::from(whole.x) * u64::from(whole.y) > FULLY_SPLIT_PIXELS && size.max_element() <= PATCH_SIDE {
            self.nodes[root].content = Content::Patch(self.part);
            return;
        }
        let axis = size.max_position();
        let (mut first_max, mut second_min) = (max, min);
        first_max[axis] = min[axis] + size[axis] / 2;
        second_min[axis] = first_max[axis];
        self.split(min, first_max);
        self.nodes[root].content = Content::Branch((self.nodes.len() - root) as u32);
        self.split(second_min, max);
    }
}
