//! Decides what is heard, and mixes it to samples. It knows no device.

use std::collections::VecDeque;
use std::convert::Infallible;
use std::time::Duration;

use kira::backend::{Backend, Renderer};
use kira::sound::PlaybackState;
use kira::sound::static_sound::{StaticSoundData, StaticSoundHandle};
use kira::track::{TrackBuilder, TrackHandle};
use kira::{AudioManager, AudioManagerSettings, Decibels, Tween};

use super::{CHANNELS, SAMPLE_RATE};
use crate::sim::{Effect, Voice};

/// The most sounds heard at once, besides the music. One more takes the place of the oldest.
const MOST_VOICES: usize = 32;
/// The most copies of one sound that a tick starts. They are in phase, so more would only add up to clipping.
const MOST_COPIES: usize = 2;
/// Mixing takes time in proportion to the pitch, and six octaves either way leave nothing to recognise.
const MOST_PITCH: f32 = 64.0;
/// Anything louder clips already; the bound keeps the samples finite.
const MOST_VOLUME: f32 = 100.0;
/// Long enough that stopping a sound does not click.
const FADE: Duration = Duration::from_millis(10);

/// Turns effects into voices.
pub(super) struct Mixer {
    _manager: AudioManager<Handover>,
    sounds: TrackHandle,
    /// Apart, so that no number of sounds can crowd the music out.
    music_track: TrackHandle,
    is_paused: bool,
    /// Oldest first.
    voices: VecDeque<StaticSoundHandle>,
    /// The key of its sound, and its voice.
    music: Option<(u64, StaticSoundHandle)>,
}

/// The half of a [`Mixer`] that lives where samples are wanted.
pub(super) struct Output(Renderer);

impl Output {
    /// Writes the next samples, left and right in turn.
    pub(super) fn fill(&mut self, samples: &mut [f32]) {
        self.0.on_start_processing();
        self.0.process(samples, CHANNELS);
    }
}

impl Mixer {
    pub(super) fn new() -> (Self, Output) {
        let Ok(mut manager) = AudioManager::<Handover>::new(AudioManagerSettings::default());
        let output = Output(manager.backend_mut().0.take().expect("a new manager has started its back end"));
        // Voices that are fading out still take room.
        let track = || TrackBuilder::new().sound_capacity(4 * MOST_VOICES);
        let [sounds, music_track] = [(); 2].map(|()| manager.add_sub_track(track()).expect("a new manager has room"));
        (
            Self { _manager: manager, sounds, music_track, is_paused: false, voices: VecDeque::new(), music: None },
            output,
        )
    }

    /// Plays the sounds and music among one tick's effects.
    pub(super) fn hear(&mut self, effects: &[Effect]) {
        let mut started = Vec::new();
        let mut music = None;
        for effect in effects {
            match effect {
                Effect::Sound(voice) if !self.is_paused && has_room(&started, voice.sound.key) => {
                    started.push(voice.sound.key);
                    self.start(voice);
                }
                Effect::Music(voice) => music = Some(voice),
                _ => {}
            }
        }
        if let Some(voice) = music {
            self.set_music(voice.as_ref());
        }
    }

    /// Holds all that is playing where it is, or lets it go on. Sounds that are asked for meanwhile are dropped.
    pub(super) fn pause(&mut self, is_paused: bool) {
        if std::mem::replace(&mut self.is_paused, is_paused) != is_paused {
            for track in [&mut self.sounds, &mut self.music_track] {
                if is_paused { track.pause(fade()) } else { track.resume(fade()) }
            }
        }
    }

    /// Stops every sound, and plays `music`.
    pub(super) fn resume(&mut self, music: Option<&Voice>) {
        self.voices.drain(..).for_each(|mut voice| voice.stop(fade()));
        self.set_music(music);
    }

    fn start(&mut self, voice: &Voice) {
        let Ok(handle) = self.sounds.play(data(voice)) else { return };
        self.voices.retain(|voice| voice.state() != PlaybackState::Stopped);
        self.voices.push_back(handle);
        if self.voices.len() > MOST_VOICES
            && let Some(mut oldest) = self.voices.pop_front()
        {
            oldest.stop(fade());
        }
    }

    fn set_music(&mut self, voice: Option<&Voice>) {
        if let (Some(voice), Some((key, playing))) = (voice, &mut self.music)
            && voice.sound.key == *key
        {
            playing.set_volume(loudness(voice), fade());
            playing.set_playback_rate(rate(voice), fade());
            return;
        }
        if let Some((_, mut old)) = self.music.take() {
            old.stop(fade());
        }
        // A loop of no length would never end.
        self.music = voice.filter(|voice| voice.sound.data.num_frames() > 0).and_then(|voice| {
            let handle = self.music_track.play(data(voice).loop_region(..)).ok()?;
            Some((voice.sound.key, handle))
        });
    }
}

/// Whether a tick that has `started` the sounds with these keys may start one more.
fn has_room(started: &[u64], key: u64) -> bool {
    started.len() < MOST_VOICES && started.iter().filter(|&&other| other == key).count() < MOST_COPIES
}

fn data(voice: &Voice) -> StaticSoundData {
    voice.sound.data.volume(loudness(voice)).playback_rate(rate(voice))
}

fn loudness(voice: &Voice) -> Decibels {
    Decibels((20.0 * voice.volume.min(MOST_VOLUME).log10()).max(Decibels::SILENCE.0))
}

fn rate(voice: &Voice) -> f64 {
    voice.pitch.clamp(MOST_PITCH.recip(), MOST_PITCH).into()
}

fn fade() -> Tween {
    Tween { duration: FADE, ..Tween::default() }
}

/// A kira back end that only hands its renderer over.
struct Handover(Option<Renderer>);

impl Backend for Handover {
    type Settings = ();
    type Error = Infallible;

    fn setup((): (), _buffer_size: usize) -> Result<(Self, u32), Infallible> {
        Ok((Self(None), SAMPLE_RATE))
    }

    fn start(&mut self, renderer: Renderer) -> Result<(), Infallible> {
        self.0 = Some(renderer);
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use kira::Frame;

    use super::*;
    use crate::assets::Sound;

    /// Frames in a tenth of a second.
    const TENTH: usize = SAMPLE_RATE as usize / 10;

    /// A sound whose every sample is `level`.
    fn steady(key: u64, level: f32, frames: usize) -> Voice {
        let frames = vec![Frame::from_mono(level); frames].into();
        let data = StaticSoundData { sample_rate: SAMPLE_RATE, frames, settings: Default::default(), slice: None };
        Voice { sound: Arc::new(Sound { key, data }), volume: 1.0, pitch: 1.0 }
    }

    /// The left channel of the next `frames`.
    fn listen(output: &mut Output, frames: usize) -> Vec<f32> {
        let mut samples = vec![0.0; frames * 2];
        output.fill(&mut samples);
        samples.into_iter().step_by(2).collect()
    }

    #[track_caller]
    fn assert_settles_at(output: &mut Output, expected: f32) {
        let level = listen(output, TENTH)[TENTH / 2];
        assert!((level - expected).abs() < 1e-3, "the level is {level}, not {expected}");
    }

    #[test]
    fn volume_scales_a_sound_and_pitch_shortens_it() {
        let (mut mixer, mut output) = Mixer::new();
        mixer.hear(&[Effect::Sound(Voice { volume: 0.5, pitch: 2.0, ..steady(0, 0.8, TENTH) })]);
        let heard = listen(&mut output, TENTH).iter().filter(|level| (*level - 0.4).abs() < 1e-3).count();
        assert!(heard.abs_diff(TENTH / 2) < 8, "{heard} frames at half the level");
        assert_settles_at(&mut output, 0.0);
    }

    #[test]
    fn music_loops_until_it_is_replaced_or_stopped() {
        let (mut mixer, mut output) = Mixer::new();
        for (music, level) in [(Some(steady(0, 0.5, 100)), 0.5), (Some(steady(1, 0.2, 100)), 0.2), (None, 0.0)] {
            mixer.hear(&[Effect::Music(music)]);
            assert_settles_at(&mut output, level);
            assert_settles_at(&mut output, level);
        }
    }

    #[test]
    fn the_same_music_changes_volume_without_starting_over() {
        let (mut mixer, mut output) = Mixer::new();
        let music = steady(0, 0.5, 10 * TENTH);
        mixer.hear(&[Effect::Music(Some(music.clone()))]);
        assert_settles_at(&mut output, 0.5);
        mixer.hear(&[Effect::Music(Some(Voice { volume: 0.5, ..music }))]);
        assert_settles_at(&mut output, 0.25);
        let seconds = mixer.music.unwrap().1.position();
        assert!(seconds > 0.09, "{seconds}");
    }

    #[test]
    fn past_the_cap_new_sounds_replace_the_oldest_and_spare_the_music() {
        let (mut mixer, mut output) = Mixer::new();
        mixer.hear(&[Effect::Music(Some(steady(u64::MAX, 0.1, 100)))]);
        for level in [0.01, 0.02] {
            mixer.hear(&(0..100).map(|key| Effect::Sound(steady(key, level, 10 * TENTH))).collect::<Vec<_>>());
            assert_settles_at(&mut output, 0.1 + level * MOST_VOICES as f32);
        }
    }

    #[test]
    fn a_pause_holds_the_music_and_a_rewind_drops_the_sounds() {
        let (mut mixer, mut output) = Mixer::new();
        let music = steady(0, 0.5, 100);
        mixer.hear(&[Effect::Music(Some(music.clone())), Effect::Sound(steady(1, 0.2, 100 * TENTH))]);
        for (is_paused, level) in [(true, 0.0), (false, 0.7)] {
            mixer.pause(is_paused);
            assert_settles_at(&mut output, level);
        }
        mixer.resume(Some(&music));
        assert_settles_at(&mut output, 0.5);
    }

    #[test]
    fn a_thousand_copies_in_one_tick_do_not_clip() {
        let (mut mixer, mut output) = Mixer::new();
        mixer.hear(&vec![Effect::Sound(steady(0, 0.3, TENTH)); 1000]);
        assert_settles_at(&mut output, 0.6);
    }

    #[test]
    fn extreme_voices_give_finite_samples() {
        let (mut mixer, mut output) = Mixer::new();
        for (volume, pitch, frames) in
            [(0.0, 1.0, 9), (f32::INFINITY, f32::INFINITY, 1), (1.0, 1e-30, 9), (1.0, 1.0, 0)]
        {
            let voice = Voice { volume, pitch, ..steady(frames as u64, 0.5, frames) };
            mixer.hear(&[Effect::Sound(voice.clone()), Effect::Music(Some(voice))]);
            assert!(listen(&mut output, 1000).iter().all(|level| level.is_finite()), "{volume} {pitch} {frames}");
        }
    }
}
