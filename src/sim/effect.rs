//! What a tick asks of the world outside the simulation.

use std::sync::Arc;

use glam::Vec2;

use super::read::narrow;
use crate::assets::Sound;
use crate::level::ParticleStyle;
use crate::source::Diagnostic;

/// Something that a tick wants heard, seen or told. None of it changes the state.
#[derive(Clone)]
pub enum Effect {
    /// Play a sound once.
    Sound(Voice),
    /// Loop this music in place of any other, or stop the music. The same music again only changes its volume and pitch.
    Music(Option<Voice>),
    /// Emit particles.
    Burst(Burst),
    /// Shake the view.
    Shake {
        /// How far, in px, at first.
        strength: f32,
        /// How long it takes to die down.
        seconds: f32,
    },
    /// A line for standard error.
    Log(String),
    /// A warning, or as an error a limit that was passed. Each comes once.
    Report(Diagnostic),
}

/// A sound, and how to play it.
#[derive(Clone)]
pub struct Voice {
    pub(crate) sound: Arc<Sound>,
    /// Multiplies the amplitude. Not negative.
    pub volume: f32,
    /// Multiplies the speed. Above 0.
    pub pitch: f32,
}

impl Voice {
    pub(crate) fn new(sound: Arc<Sound>, volume: f64, pitch: f64) -> Self {
        /// Six octaves either way, beyond which a sound is a rumble or a click.
        const PITCH: f32 = 64.0;
        Self { sound, volume: narrow(volume).max(0.0), pitch: narrow(pitch).clamp(1.0 / PITCH, PITCH) }
    }
}

/// Particles thrown out from a point.
#[derive(Clone)]
pub struct Burst {
    pub(crate) style: Arc<ParticleStyle>,
    pub(crate) at: Vec2,
    /// It came from a `hud` entity: it lives in the view and ignores `time_scale`.
    pub(crate) hud: bool,
    pub(crate) z: f32,
    pub(crate) count: u32,
    /// Each particle draws its px a second, its seconds and its width in px from these ranges.
    pub(crate) speed: [f32; 2],
    pub(crate) life: [f32; 2],
    pub(crate) size: [f32; 2],
    /// They leave within `spread / 2` degrees of `heading`.
    pub(crate) heading: f32,
    pub(crate) spread: f32,
    /// Px a second squared, downwards.
    pub(crate) gravity: f32,
    /// As in the `Drag` behaviour.
    pub(crate) drag: f32,
}
