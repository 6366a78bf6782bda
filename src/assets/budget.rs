//! Limits on what decoding may allocate, checked before it does.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use glam::UVec2;

use super::Frame;
use crate::source::Problem;

/// The longest side of any picture, in pixels.
pub(super) const LONGEST_SIDE: u32 = 16_384;
/// The most bytes that all decoded assets may take.
const MOST_BYTES: u64 = 2 << 30;

/// How many bytes the decoded assets take.
#[derive(Debug, Default)]
pub(super) struct Budget(AtomicU64);

impl Budget {
    pub(super) fn spend(&self, bytes: u64) -> Result<(), Problem> {
        self.0.try_update(Relaxed, Relaxed, |spent| within_limit(spent, bytes)).map(drop).map_err(|_| exceeded())
    }

    /// Checks that there is room for `bytes` that will soon be freed.
    pub(super) fn afford(&self, bytes: u64) -> Result<(), Problem> {
        within_limit(self.0.load(Relaxed), bytes).map(drop).ok_or_else(exceeded)
    }

    pub(super) fn spend_on_frames(&self, size: UVec2, count: u64) -> Result<(), Problem> {
        check_size(size)?;
        self.spend(frame_bytes(size).saturating_mul(count))
    }

    pub(super) fn reset(&self, spent: u64) {
        self.0.store(spent, Relaxed);
    }
}

fn within_limit(spent: u64, bytes: u64) -> Option<u64> {
    spent.checked_add(bytes).filter(|&total| total <= MOST_BYTES)
}

fn exceeded() -> Problem {
    Problem::new(format!("decoded, the assets would pass the limit of {} GiB", MOST_BYTES >> 30))
        .help("use fewer or smaller pictures and maps, or shorter sounds")
}

/// Refuses a picture that is empty or too large.
pub(super) fn check_size(size: UVec2) -> Result<(), Problem> {
    let claim = format!("it is {} x {} pixels", size.x, size.y);
    match (size.min_element(), size.max_element()) {
        (0, _) => Err(Problem::new(claim).help("a picture needs at least one pixel")),
        (_, ..=LONGEST_SIDE) => Ok(()),
        _ => Err(Problem::new(format!("{claim}, past the limit of {LONGEST_SIDE} a side")).help("shrink or split it")),
    }
}

/// What a frame takes, counting its record twice for the allocator's share: tiny frames cost far more than their pixels.
pub(super) fn frame_bytes(size: UVec2) -> u64 {
    4 * u64::from(size.x) * u64::from(size.y) + 2 * size_of::<Frame>() as u64
}
