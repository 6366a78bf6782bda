//! The quads as the GPU has them, and which of them it has yet to be sent. So scenery that stays as it is on screen is
//! uploaded once.

use std::ops::Range;

use super::list::Quad;

#[derive(Default)]
pub(super) struct Instances {
    /// From back to front.
    quads: Vec<Quad>,
    /// For each block of them, whether it has changed since it was last sent.
    changed: Vec<bool>,
}

impl Instances {
    /// How many quads are compared and sent together. They fit in the nearest cache.
    pub const BLOCK: usize = 256;

    pub fn all(&self) -> &[Quad] {
        &self.quads
    }

    /// Puts `quads` in place of those from `first` on, which may be the end.
    pub fn write(&mut self, first: usize, quads: &[Quad]) {
        let (range, bytes) = (first..first + quads.len(), bytemuck::cast_slice::<Quad, u8>);
        if self.quads.get(range.clone()).is_none_or(|old| bytes(old) != bytes(quads)) {
            self.quads.resize(self.quads.len().max(range.end), bytemuck::Zeroable::zeroed());
            self.change(range).copy_from_slice(quads);
        }
    }

    /// Some of them, which then count as changed.
    pub fn change(&mut self, range: Range<usize>) -> &mut [Quad] {
        self.changed.resize(self.quads.len().div_ceil(Self::BLOCK), false);
        self.changed[range.start / Self::BLOCK..range.end.div_ceil(Self::BLOCK)].fill(true);
        &mut self.quads[range]
    }

    pub fn truncate(&mut self, len: usize) {
        self.quads.truncate(len);
        self.changed.truncate(len.div_ceil(Self::BLOCK));
    }

    /// Hands `send` each stretch that has changed, after the index of its first quad.
    pub fn send_changes(&mut self, mut send: impl FnMut(usize, &[Quad])) {
        let mut first = 0;
        for blocks in self.changed.chunk_by(|a, b| a == b) {
            let end = self.quads.len().min(first + blocks.len() * Self::BLOCK);
            if blocks[0] {
                send(first, &self.quads[first..end]);
            }
            first = end;
        }
        self.changed.fill(false);
    }
}
