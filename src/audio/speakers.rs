//! The sound device.

use std::io::Write;
use std::path::Path;
use std::sync::mpsc::{self, Sender};
use std::thread;

use maudio::MaResult;
use maudio::audio::sample_rate::SampleRate;
use maudio::backend::Backend;
use maudio::context::ContextBuilder;
use maudio::device::Device;
use maudio::device::device_builder::{DeviceBuilder, DeviceBuilderOps};

use super::mixer::{Mixer, Output};
use super::{CHANNELS, SAMPLE_RATE};
use crate::sim::{Effect, Voice};

/// Every back end of a desktop system. Left to itself, miniaudio would fall back on a silent one and tell nobody.
const BACKENDS: [Backend; 9] = {
    use Backend::*;
    [Wasapi, DSound, CoreAudio, Sndio, Audio4, Oss, PulseAudio, Alsa, Jack]
};

/// The default sound device. It is opened when the first sound is asked for, and on a thread of its own, since a sound
/// server can take seconds to answer.
#[derive(Default)]
pub(crate) struct Speakers {
    /// The device stays open until the sender is dropped.
    open: Option<(Mixer, Sender<()>)>,
}

impl Speakers {
    /// Plays the sounds and music among one tick's effects. With no device, it says so once.
    pub(crate) fn hear(&mut self, effects: &[Effect]) {
        if effects.iter().any(|effect| matches!(effect, Effect::Sound(_) | Effect::Music(_))) {
            self.open.get_or_insert_with(open).0.hear(effects);
        }
    }

    /// Holds all that is playing where it is, or lets it go on.
    pub(crate) fn pause(&mut self, is_paused: bool) {
        self.open.iter_mut().for_each(|(mixer, _)| mixer.pause(is_paused));
    }

    /// Takes up a game at another point in time, at which `music` plays.
    pub(crate) fn resume(&mut self, music: Option<&Voice>) {
        self.open.iter_mut().for_each(|(mixer, _)| mixer.resume(music));
    }
}

fn open() -> (Mixer, Sender<()>) {
    let (mixer, output) = Mixer::new();
    let (keep_open, closed) = mpsc::channel();
    thread::spawn(move || match start_device(output) {
        Ok(_device) => _ = closed.recv(),
        Err(error) => _ = writeln!(std::io::stderr(), "note: playing without sound: no sound device opens ({error})"),
    });
    (mixer, keep_open)
}

fn start_device(mut output: Output) -> MaResult<Device<f32>> {
    let backends = BACKENDS.into_iter().filter(|backend| !matches!(backend, Backend::Alsa) || alsa_has_a_chance());
    let context = ContextBuilder::new().preferred_backends(backends).build()?;
    let mut device = DeviceBuilder::playback()
        .f32()
        .context(&context)
        .playback_channels(CHANNELS.into())
        .sample_rate(SampleRate::try_from(SAMPLE_RATE)?)
        .with_callback(move |_, samples| output.fill(samples))?;
    device.device_start()?;
    Ok(device)
}

/// With no card and no settings of the user's, ALSA only fills the terminal with complaints.
fn alsa_has_a_chance() -> bool {
    let settings = std::env::home_dir().unwrap_or_default().join(".asoundrc");
    [Path::new("/dev/snd"), Path::new("/etc/asound.conf"), &settings].iter().any(|path| path.exists())
        || std::env::var_os("ALSA_CONFIG_PATH").is_some()
}
