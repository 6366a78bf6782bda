//! Shapes as lines and triangles, for drawing them as they really are.

use glam::{DVec2, UVec2, Vec2};

use super::mask::Mask;
use super::piece::Piece;
use super::placed::Placed;
use super::shape::Part;
use super::tree::{Content, Node};

impl Placed<'_> {
    /// Visits both ends of each line of the outline. Curves become short lines, and masks follow their pixels' edges.
    pub fn outline(&self, mut line: impl FnMut(Vec2, Vec2)) {
        if self.is_empty() {
            return;
        }
        for part in &self.geometry.parts {
            let piece = match part {
                Part::Rounded(rounded) => {
                    let half = rounded.half.as_dvec2() + f64::from(rounded.radius);
                    self.drawn(rounded.centre.as_dvec2(), half, rounded.radius)
                }
                Part::Polygon(points) => Piece::polygon(self, points),
                Part::Pixels(mask, top_left) => {
                    let world =
                        |corner: UVec2| (self.position + self.matrix() * (top_left + corner.as_dvec2())).as_vec2();
                    pixel_edges(mask, |from, to| line(world(from), world(to)));
                    continue;
                }
            };
            sides(&piece).for_each(|[from, to]| line(from, to));
        }
    }

    /// Visits triangles that together cover the shape. Only a compound's can overlap.
    pub fn triangles(&self, mut triangle: impl FnMut([Vec2; 3])) {
        if self.is_empty() {
            return;
        }
        let mut fan = |piece: Piece| {
            let hub = (piece.origin + piece.corner(0)).as_vec2();
            sides(&piece).filter(|side| !side.contains(&hub)).for_each(|[from, to]| triangle([hub, from, to]));
        };
        for node @ &Node { centre, half, content } in &self.geometry.tree.nodes {
            match content {
                Content::Branch(_) => {}
                Content::Solid(radius) => fan(self.drawn(centre, half, radius)),
                Content::Convex(index) => fan(Piece::polygon(self, &self.geometry.tree.polygons[index as usize])),
                Content::Patch(_) => self.runs(node, |run| fan(self.drawn(run.centre, run.half, 0.0))),
            }
        }
    }

    /// A box, circle or capsule with no radius left to draw.
    fn drawn(&self, centre: DVec2, half: DVec2, radius: f32) -> Piece<'static> {
        if radius > 0.0 {
            Piece::oval(self, centre, half, radius.into())
        } else {
            Piece::rounded(self, centre, half, 0.0)
        }
    }
}

fn sides(piece: &Piece) -> impl Iterator<Item = [Vec2; 2]> {
    let world = |index: usize| (piece.origin + piece.corner(index % piece.len())).as_vec2();
    (0..piece.len()).map(move |index| [world(index), world(index + 1)]).filter(|[from, to]| from != to)
}

/// Visits each longest straight line that has a solid pixel on just one side.
fn pixel_edges(mask: &Mask, mut line: impl FnMut(UVec2, UVec2)) {
    for (along, across) in [(UVec2::X, UVec2::Y), (UVec2::Y, UVec2::X)] {
        for level in 0..=mask.size().dot(across) {
            let mut start = None;
            for corner in (0..=mask.size().dot(along)).map(|step| across * level + along * step) {
                let before = corner.wrapping_sub(across);
                if mask.get(corner.x, corner.y) != mask.get(before.x, before.y) {
                    start.get_or_insert(corner);
                } else if let Some(start) = start.take() {
                    line(start, corner);
                }
            }
        }
    }
}
