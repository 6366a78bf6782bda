//! Finds the pairs of convex pieces worth asking about, by descending two shapes' trees together.

use glam::DVec2;

use super::EPSILON;
use super::pair::PiecePair;
use super::piece::Piece;
use super::placed::Placed;
use super::shape::Part;
use super::tree::{Content, Node};

/// The margin that ends a search.
pub(crate) const ENOUGH: f64 = f64::NEG_INFINITY;

impl Placed<'_> {
    /// Visits at least every pair of pieces that come within `margin` while this shape moves by `motion`.
    ///
    /// `visit` returns the margin for the rest of the search, so it can narrow it, or end it with [`ENOUGH`].
    #[inline]
    pub(crate) fn pairs(&self, other: &Placed, motion: DVec2, margin: f64, mut visit: impl FnMut(&PiecePair) -> f64) {
        if self.is_empty() || other.is_empty() {
            return;
        }
        let (ours, theirs) = (&self.geometry.tree.nodes[..], &other.geometry.tree.nodes[..]);
        if let (Some(ours), Some(theirs)) = (self.piece(&ours[0]), other.piece(&theirs[0])) {
            visit(&PiecePair { ours, theirs });
            return;
        }
        Descent::new(self, other, motion, margin, &mut visit).descend(ours, theirs);
    }

    /// The node as one piece, unless it holds several.
    #[inline]
    fn piece(&self, node: &Node) -> Option<Piece<'_>> {
        match node.content {
            Content::Solid(radius) => Some(Piece::rounded(self, node.centre, node.half, radius.into())),
            Content::Convex(index) => Some(Piece::polygon(self, &self.geometry.tree.polygons[index as usize])),
            Content::Branch(_) | Content::Patch(_) => None,
        }
    }

    /// Visits a solid node for each run of pixels in a patch.
    pub(super) fn runs(&self, patch: &Node, mut visit: impl FnMut(Node)) {
        let Content::Patch(part) = patch.content else { return };
        let Part::Pixels(mask, top_left) = &self.geometry.parts[part as usize] else { return };
        let [min, max] = [patch.min(), patch.max()].map(|corner| (corner - top_left).round().as_uvec2());
        for y in min.y..max.y {
            for run in mask.runs(y, min.x..max.x) {
                let corner = |x: u32, y: u32| top_left + DVec2::new(x.into(), y.into());
                visit(Node::spanning(corner(run.start, y), corner(run.end, y + 1), Content::Solid(0.0)));
            }
        }
    }
}

/// Boxes are compared in our frame: scaled, but neither turned nor moved.
struct Descent<'a> {
    ours: &'a Placed<'a>,
    theirs: &'a Placed<'a>,
    /// Their x axis.
    turn: DVec2,
    /// Their position, half way through the move.
    offset: DVec2,
    half_motion: DVec2,
    /// The unit vector across the move, or zero without one.
    across: DVec2,
    margin: f64,
    visit: &'a mut dyn FnMut(&PiecePair) -> f64,
}

/// `vector` as seen from a frame whose x axis is `axis`.
#[inline]
pub(super) fn unturned(vector: DVec2, axis: DVec2) -> DVec2 {
    DVec2::new(axis.dot(vector), axis.perp_dot(vector))
}

impl<'a> Descent<'a> {
    fn new(
        ours: &'a Placed,
        theirs: &'a Placed,
        motion: DVec2,
        margin: f64,
        visit: &'a mut dyn FnMut(&PiecePair) -> f64,
    ) -> Self {
        let half_motion = unturned(motion * 0.5, ours.axis);
        let offset = unturned(theirs.position - ours.position, ours.axis) - half_motion;
        let across = if motion == DVec2::ZERO { DVec2::ZERO } else { half_motion.perp().normalize_or_zero() };
        Self { ours, theirs, turn: unturned(theirs.axis, ours.axis), offset, half_motion, across, margin, visit }
    }

    /// A lower bound on the gap between two nodes throughout the move, from the axes that could separate them.
    #[inline(always)]
    fn gap(&self, ours: &Node, theirs: &Node) -> f64 {
        let between = self.turn.rotate(theirs.centre * self.theirs.scale) + self.offset - ours.centre * self.ours.scale;
        let (a, b) = (ours.half * self.ours.scale.abs(), theirs.half * self.theirs.scale.abs());
        let slant = self.turn.abs();
        let spread = |half: DVec2| half * slant.x + DVec2::new(half.y, half.x) * slant.y;
        let on_ours = between.abs() - a - spread(b) - self.half_motion.abs();
        let on_theirs =
            unturned(between, self.turn).abs() - b - spread(a) - unturned(self.half_motion, self.turn).abs();
        let gap = on_ours.max(on_theirs).max_element();
        if self.across == DVec2::ZERO {
            return gap;
        }
        gap.max(
            self.across.dot(between).abs() - self.across.abs().dot(a) - unturned(self.across, self.turn).abs().dot(b),
        )
    }

    /// Each slice starts with the root of a subtree.
    fn descend(&mut self, ours: &[Node], theirs: &[Node]) {
        let girth = |node: &Node, placed: &Placed| node.half.dot(placed.scale.abs());
        let children = match (ours[0].content, theirs[0].content) {
            (Content::Branch(second), content)
                if !matches!(content, Content::Branch(_))
                    || girth(&ours[0], self.ours) >= girth(&theirs[0], self.theirs) =>
            {
                [(&ours[1..], theirs), (&ours[second as usize..], theirs)]
            }
            (_, Content::Branch(second)) => [(ours, &theirs[1..]), (ours, &theirs[second as usize..])],
            _ => return self.meet_leaves(&ours[0], &theirs[0]),
        };
        let gaps = [self.gap(&children[0].0[0], &children[0].1[0]), self.gap(&children[1].0[0], &children[1].1[0])];
        // The nearer pair goes first: it is the likelier to end or narrow the search.
        let nearer = usize::from(gaps[1] < gaps[0]);
        for child in [nearer, 1 - nearer] {
            if gaps[child] > self.margin + EPSILON {
                return;
            }
            self.descend(children[child].0, children[child].1);
        }
    }

    fn meet_leaves(&mut self, our_leaf: &Node, their_leaf: &Node) {
        let (our_shape, their_shape) = (self.ours, self.theirs);
        match (our_shape.piece(our_leaf), their_shape.piece(their_leaf)) {
            (Some(ours), Some(theirs)) => self.margin = (self.visit)(&PiecePair { ours, theirs }),
            (None, _) => our_shape.runs(our_leaf, |run| self.meet_leaves_if_near(&run, their_leaf)),
            (_, None) => their_shape.runs(their_leaf, |run| self.meet_leaves_if_near(our_leaf, &run)),
        }
    }

    fn meet_leaves_if_near(&mut self, ours: &Node, theirs: &Node) {
        if self.gap(ours, theirs) <= self.margin + EPSILON {
            self.meet_leaves(ours, theirs);
        }
    }
}
