//! WAV and Ogg Vorbis.

use std::io::Cursor;
use std::sync::Arc;

use kira::Frame;
use kira::sound::static_sound::{StaticSoundData, StaticSoundSettings};
use symphonia::core::codecs::CodecParameters;
use symphonia::core::errors::Error;
use symphonia::core::formats::TrackType;
use symphonia::core::io::MediaSourceStream;
use xxhash_rust::xxh3::xxh3_64;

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
    /// Decodes packet by packet, not with kira's loader, so that a small file of endless silence meets the budget.
    pub(super) fn decode(bytes: Arc<[u8]>, budget: &Budget) -> Result<Self, Problem> {
        let (key, is_wav) = (xxh3_64(&bytes), bytes.starts_with(b"RIFF"));
        let stream = MediaSourceStream::new(Box::new(Cursor::new(bytes)), Default::default());
        let probed =
            symphonia::default::get_probe().probe(&Default::default(), stream, Default::default(), Default::default());
        let mut reader = probed.map_err(refused)?;
        let track = reader.default_track(TrackType::Audio).ok_or_else(unsupported)?;
        let Some(CodecParameters::Audio(parameters)) = &track.codec_params else { return Err(unsupported()) };
        let sample_rate =
            parameters.sample_rate.filter(|&rate| rate > 0).ok_or_else(|| damaged("it has no sample rate"))?;
        let mut decoder =
            symphonia::default::get_codecs().make_audio_decoder(parameters, &Default::default()).map_err(refused)?;

        let (id, mut frames, mut samples) = (track.id, Vec::new(), Vec::<f32>::new());
        // A WAV that was written to a pipe does not say how long it is.
        let is_open_ended = is_wav && track.num_frames.is_none();
        let end =
            |error| if is_open_ended && matches!(error, Error::IoError(_)) { Ok(None) } else { Err(refused(error)) };
        while let Some(packet) = reader.next_packet().or_else(end)? {
            if packet.track_id != id {
                continue;
            }
            let buffer = decoder.decode(&packet).map_err(refused)?;
            budget.spend((buffer.frames() * size_of::<Frame>()) as u64)?;
            // The samples are copied once at the end.
            budget.afford(size_of_val(&frames[..]) as u64)?;
            buffer.copy_to_vec_interleaved(&mut samples);
            match buffer.spec().channels().count() {
                1 => frames.extend(samples.iter().copied().map(Frame::from_mono)),
                2 => frames.extend(samples.as_chunks().0.iter().map(|&[left, right]| Frame::new(left, right))),
                count => {
                    return Err(Problem::new(format!("it has {count} channels")).help("export it as mono or stereo"));
                }
            }
        }
        if frames.is_empty() {
            return Err(damaged("it has no samples"));
        }
        let data = StaticSoundData {
            sample_rate,
            frames: frames.into(),
            settings: StaticSoundSettings::default(),
            slice: None,
        };
        Ok(Self { key, data })
    }

    pub(super) fn bytes(&self) -> u64 {
        size_of_val(&*self.data.frames) as u64
    }
}

fn refused(error: Error) -> Problem {
    match error {
        Error::Unsupported(_) => unsupported(),
        Error::ResetRequired => Problem::new("it is several sounds joined end to end").help("export it as one"),
        _ => damaged(error),
    }
}

fn unsupported() -> Problem {
    Problem::new("it is not a sound in a known format").help("export it as WAV (PCM) or Ogg Vorbis")
}
