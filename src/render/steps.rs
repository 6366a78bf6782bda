//! Splits a frame's quads into draws, by their blend modes. A frame that uses none is one step.
//!
//! Most modes are worked out by a shader from a copy of what lies behind. Quads that overlap cannot share that copy,
//! since each blends with those before it, so such a step is split again into waves of quads that lie apart.

use std::ops::{ControlFlow, Range};

use glam::Vec2;

use super::instances::Instances;
use super::list::Quad;
use super::pipelines::Job;
use crate::assets::Blend;
use crate::collision::{Aabb, Index};

/// The most quads that are sorted into waves together. It bounds the search among quads that all overlap.
const MOST_COMPARED: usize = 2048;

/// Each costs two passes, so a pile of a million particles would take minutes. What comes after is drawn as `Normal`.
const MOST_WAVES: usize = 4096;

/// Quads that are drawn together.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Step {
    pub blend: Blend,
    pub quads: Range<usize>,
}

impl Step {
    /// Gives the next `count` quads a blend mode.
    pub fn append(steps: &mut Vec<Self>, blend: Blend, count: usize) {
        let start = steps.last().map_or(0, |last| last.quads.end);
        match steps.last_mut() {
            Some(last) if last.blend == blend || count == 0 => last.quads.end += count,
            _ => steps.push(Self { blend, quads: start..start + count }),
        }
    }

    pub fn needs_backdrop(&self) -> bool {
        Job::Blend(self.blend).needs_backdrop()
    }
}

/// Splits each step that needs a backdrop into waves. Quads that overlap keep their order.
pub(super) fn into_waves(steps: &mut Vec<Step>, quads: &mut Instances) {
    if !steps.iter().any(Step::needs_backdrop) {
        return;
    }
    let mut waves_left = MOST_WAVES;
    for step in std::mem::take(steps) {
        if !step.needs_backdrop() {
            Step::append(steps, step.blend, step.quads.len());
            continue;
        }
        let mut start = step.quads.start;
        for count in
            quads.change(step.quads.clone()).chunks_mut(MOST_COMPARED).flat_map(sort_into_waves).take(waves_left)
        {
            steps.push(Step { blend: step.blend, quads: start..start + count });
            (start, waves_left) = (start + count, waves_left - 1);
        }
        Step::append(steps, Blend::Normal, step.quads.end - start);
    }
}

/// Puts each quad in the first wave after all the earlier ones that it overlaps. Returns how many each wave has.
fn sort_into_waves(quads: &mut [Quad]) -> Vec<usize> {
    let bounds = |quad: &Quad| Aabb::around(quad.corner, Vec2::ZERO).swept(quad.edges[0]).swept(quad.edges[1]);
    let boxes = Vec::from_iter(quads.iter().map(bounds));
    let (index, mut waves) = (Index::new(&boxes), Vec::<(usize, Quad)>::with_capacity(quads.len()));
    for (own, &quad) in boxes.iter().zip(&*quads) {
        let mut wave = 0;
        _ = index.meeting(*own, &mut |other| {
            let Aabb { min, max } = boxes[other as usize];
            // Quads that only touch never share a pixel.
            if let Some((earlier, _)) =
                waves.get(other as usize).filter(|_| (min.cmplt(own.max) & max.cmpgt(own.min)).all())
            {
                wave = wave.max(earlier + 1);
            }
            ControlFlow::Continue(())
        });
        waves.push((wave, quad));
    }
    waves.sort_by_key(|&(wave, _)| wave);
    quads.iter_mut().zip(&waves).for_each(|(slot, &(_, quad))| *slot = quad);
    waves.chunk_by(|a, b| a.0 == b.0).map(<[_]>::len).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pile_that_needs_too_many_waves_ends_as_normal() {
        let (mut quads, mut steps, count) = (Instances::default(), Vec::new(), MOST_WAVES + 900);
        quads.write(0, &vec![Quad { edges: [Vec2::X, Vec2::Y], ..bytemuck::Zeroable::zeroed() }; count]);
        Step::append(&mut steps, Blend::Overlay, count);
        into_waves(&mut steps, &mut quads);
        assert_eq!(steps[MOST_WAVES..], [Step { blend: Blend::Normal, quads: MOST_WAVES..count }]);
    }
}
