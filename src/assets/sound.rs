//! WAV and Ogg Vorbis.

use std::io::Cursor;
use std::sync::Arc;

use kira::sound::static_sound::StaticSoundData;

use super::budget::Budget;
use super::damaged;
use crate::source::Problem;

/// A decoded sound or piece of music.
#[derive(Debug)]
pub struct Sound {
    /// A hash of its file.
    pub key: u64,
    /// Its samples, ready to play and cheap to clone.
    pub data: StaticSoundData,
}

impl Sound {
    pub(super) fn decode(key: u64, bytes: Arc<[u8]>, budget: &Budget) -> Result<Self, Problem> {
        let sound = Self { key, data: StaticSoundData::from_cursor(Cursor::new(bytes)).map_err(damaged)? };
        budget.spend(sound.bytes())?;
        Ok(sound)
    }

    pub(super) fn bytes(&self) -> u64 {
        size_of_val(&*self.data.frames) as u64
    }
}
