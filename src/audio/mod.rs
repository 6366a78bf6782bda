//! Plays the sounds that a tick asked for.

mod mixer;
mod speakers;

pub(crate) use speakers::Speakers;

/// Frames a second. The device resamples if it runs at another rate.
const SAMPLE_RATE: u32 = 48_000;
/// Left and right.
const CHANNELS: u16 = 2;
